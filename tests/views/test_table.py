"""The umpire's table, through its widgets."""

import asyncio
import re
from base64 import b64decode
from fractions import Fraction
from html import unescape
from math import dist
from random import Random

import ipywidgets as w
import pytest

import wargame
from tests.play.battle.cases import KILL, duel, every_scenario, fixture, melee
from tests.views.every_order import NEVER_ALLOWED, battle_for
from tests.views.test_tray import words
from wargame import Builder, Player
from wargame.core import catalogue
from wargame.files import links, recent, storage
from wargame.play.battle import Action, editing, moving
from wargame.play.forecasts.chances import Swing
from wargame.play.forecasts.forecast import Forecast
from wargame.play.odds.outlook import Outlook
from wargame.render import narration, umpire
from wargame.views.buttons import Buttons
from wargame.views.widgets import update

every_game = pytest.mark.parametrize("game", list(catalogue.games()))
_BUTTON = re.compile(
    r'<button[^>]* data-press="(\w+)" data-text="([^"]*)"([^>]*)>(.*?)</button>', re.S
)


def in_sight(widget):
    if "wg-hidden" not in widget._dom_classes:
        yield widget
        for child in getattr(widget, "children", ()):
            yield from in_sight(child)


def keys(table):
    """Each button that is drawn as HTML and can be pressed: its words, and how to press it."""
    for each in in_sight(table.widget):
        for press, text, rest, label in (
            _BUTTON.findall(each.html) if isinstance(each, Buttons) else ()
        ):
            if "disabled" not in rest:
                yield words(label), each, {"press": press, "text": unescape(text)}


def press(table, *labels):
    for label in labels:
        _, holder, message = next(each for each in keys(table) if each[0].startswith(label))
        holder.receive(message)
        assert not table.tab.problem


def roll(table, typed):
    table.playing.tray.press("type", typed)
    table.playing.tray.press("enter")


def drag(table, name, to):
    table.board.drag(next(each for each in table.board.handles if each.path == f"{name}.at"), to)


def bar(table):
    return words(table.bar.value)


def reopened(scenario):
    return storage.from_document(storage.to_document(scenario))


def free(scenario):
    return scenario.changed({"steps": ()})


@pytest.fixture
def served(monkeypatch):
    def table(address="", start="coc-duel"):
        monkeypatch.setenv("VOILA_KERNEL_ID", "test")
        monkeypatch.setenv("QUERY_STRING", address[1:] if address.startswith("?") else "")
        opened = Player(start)
        if address.startswith("#"):
            opened.tab.receive({"address": address})
        return opened

    return table


def test_a_fight_is_set_up_from_the_roster_and_its_first_shot_fired():
    table = Builder("coc")
    assert "Add some units" in bar(table)
    for unit, side in (("Sherman", "Blue"), ("Sherman", "Blue"), ("Sd.Kfz. 222", "Orange")):
        table.setting_up.recruit.widget.value = unit
        press(table, f"Add to {side}")
    assert [each.name for each in table.scenario.units] == ["Sherman", "Sherman 2", "SdKfz 222"]
    assert re.search(r"Blue [\d.>]+%", bar(table))
    table.mode.value = "Play"
    press(table, "Sherman", "Fire at SdKfz 222: 83.3% to hit")
    roll(table, "1 2")
    assert "not made" in table.playing.tray.telling
    assert "Fire at SdKfz 222. The main gun has had its one firing" in words(
        table.playing.orders.html
    )
    assert "Has acted this Phase" in table.board.key.value
    press(table, "End the Phase", "Fire at SdKfz 222")


def test_an_orders_button_gives_the_chance_to_kill():
    table = Player(free(duel()))
    press(table, "Panther")
    fates = table.battle.orders("Panther")[0].ruling.odds["target"]
    lost = sum(fates.get(each, 0) for each in ("bailed-out", "knocked-out", "exploded"))
    assert f"to hit, {float(lost):.1%} to kill" in table.playing.orders.html


def test_the_bar_follows_each_roll_of_an_order():
    table = Player(duel(turns=1))
    table.playing.auto.value = False
    before = float(re.search(r"Blue ([\d.]+)%", bar(table))[1])
    press(table, "Step")
    roll(table, "6 6")
    # The first shot needs 5+, so its chance of winning was five sixths of what a hit has.
    assert float(re.search(r"Blue ([\d.]+)%", bar(table))[1]) == pytest.approx(
        before * 6 / 5, abs=0.1
    )
    roll(table, KILL.removeprefix("6 6"))
    assert "Victory for Blue" in bar(table) and "Cromwell:" in table.playing.tray.telling


def test_a_drag_is_a_move_within_the_dice_and_the_umpire_may_overrule_it():
    table = Player(free(duel()))
    x, y = table.battle.units["Panther"].at
    drag(table, "Panther", (x, y + 5))
    press(table, 'Drive up to 5", with 1 die')
    roll(table, "2")
    assert table.battle.units["Panther"].at == (x, y + 3)  # A fast tank adds an inch.
    drag(table, "Panther", (x, y + 8))
    press(table, 'Drive up to 5", with 2 dice')
    roll(table, "6 6")
    assert table.battle.units["Panther"].at == (x, y + 8)
    drag(table, "Panther", (x, y + 12))
    assert "tick “Umpire”" in table.tab.problem and table.battle.units["Panther"].at == (x, y + 8)
    table.playing.umpire.value = True
    drag(table, "Panther", (5, 5))
    assert "The umpire steps in" in table.playing.tray.telling
    table.playing.afresh.click()
    assert table.battle.units["Panther"].dice_spent == 0
    assert wargame.Play(reopened(table.play.saved())).battle == table.battle


@pytest.mark.parametrize(
    ("name", "unit", "most"), [("ir-club", "Sniper", 6), ("gw-club", "Tommies", 6)]
)
def test_a_drag_goes_no_further_than_the_rules_allow(name, unit, most):
    table = Player(name)
    x, y = start = table.battle.units[unit].at
    drag(table, unit, (x - 15, y))
    assert dist(start, table.battle.units[unit].at) == pytest.approx(most)


def test_an_option_has_its_chance_and_the_bar_agrees_with_one_that_rolls_no_dice():
    table = Player("coc-duel")
    assert "Stand and fire now, at −1: 87.1%, undecided 0.5% (best)" in words(
        table.playing.coming.html
    )
    press(table, "Turn the turret and wait: 75.9%")
    assert "The Panther 75.9%" in bar(table)


def test_an_improvised_order_uses_up_no_step_and_can_become_a_choice():
    table = Player(duel())
    press(table, "Panther", "Drive ahead with 1 die")
    assert table.play.now.due == 0 and table.battle.units["Panther"].dice_spent == 1
    press(table, "Make that order a choice")
    assert [each.order for each in table.scenario.steps[0].options][1] == "move"
    assert "Drive ahead with 1 die" in table.playing.coming.html


def test_a_step_that_is_passed_over_says_so_before_and_after():
    table = Player(duel())
    table.set({"Panther.turret": 170})
    assert "will be passed over" in table.playing.coming.html
    press(table, "Step")
    assert "Passed over" in table.playing.tray.telling


def test_going_back_and_playing_on_new_dice_and_another_scenario_can_all_be_undone():
    table = Player("coc-duel")
    press(table, "Turn the turret and wait", "Step")
    played = table.play.saved()
    press(table, "Back", "Back", "Stand and fire", "New dice")
    table.shelf.widget.value = "mg-truck"
    for _ in range(5):
        table.undo.click()
    assert table.play.saved() == played


def test_what_was_played_is_kept_as_a_demonstration_that_can_be_left():
    table = Player(fixture("battle-troop"))
    table.playing.auto.value = True
    press(table, "Sherman 1", "Fire at Panther", "End the Phase", "StuG", "Drive ahead with 2 dice")
    table.set({"Sherman 2.shock": 1})
    ended = table.battle
    (script := table.drawers.open("The script")).keep.click()
    script.steps.words.field("say").value = "An opening shot."
    viewer = Player(reopened(table.scenario))
    press(viewer, "Step")
    assert "An opening shot." in viewer.playing.tray.telling
    press(viewer, "Step", "Step")
    assert viewer.battle == ended
    press(viewer, "Back", "Leave the script", "End the Phase")
    assert viewer.battle.turn == 3 and "estimate" in bar(viewer)
    assert wargame.Play(reopened(viewer.play.saved())).battle == viewer.battle


@pytest.mark.parametrize("side", ["us", "them"])
def test_the_workbook_plays_either_side_and_one_undo_takes_its_go_back(side):
    table = Player(fixture("battle-troop").changed({"turns": 3}))
    table.playing.workbook.widget.value = side
    press(table, "Hint")
    assert "★" in table.playing.orders.html
    assert table.scenario.enemy[table.picked] == (side == "us")
    press(table, "End the Phase")
    actors = {name for each in table.play.past if each.move for name in each.move.order.actors}
    assert {table.scenario.enemy[name] for name in actors} == {side == "them"}
    assert table.battle.turn == 2 or table.play.over
    table.undo.click()
    assert table.play.at == 0


def test_there_is_a_word_for_an_order_that_throws_the_game_away():
    table = Player(free(duel(turns=2)))
    table.playing.workbook.widget.value, table.playing.auto.value = "them", True
    press(table, "Panther", "Drive ahead with 3 dice")
    assert (
        "gave away about" in table.playing.word.value
        and "Fire at Cromwell" in table.playing.word.value
    )
    table.undo.click()
    press(table, "Fire at Cromwell")
    assert not table.playing.word.value


def changes(fair):
    return [*map(unescape, re.findall('data-text="(.*?)"', fair.answer.html))]


def test_a_search_for_a_fair_fight_that_is_stopped_keeps_its_best_changes(served):
    async def visit():
        fair = (table := served()).drawers.open("Is it fair?")
        fair.buttons["What would make it even?"].click()
        while not changes(fair)[1:]:
            await asyncio.sleep(0.002)
        fair.stop.click()
        assert fair.status.value.startswith("Stopped") and "The best so far" in fair.answer.html
        before = table.scenario
        fair.answer.receive({"press": "apply", "text": changes(fair)[1]})
        assert table.scenario != before

    asyncio.run(asyncio.wait_for(visit(), 120))


def test_each_answer_about_fairness_is_one_click_to_apply():
    table = Builder(duel())
    fair = table.drawers.open("Is it fair?")
    fair.buttons["What would make it even?"].click()
    fair.answer.receive({"press": "apply", "text": changes(fair)[1]})
    even = wargame.resolve(table.scenario).outlook
    before = wargame.resolve(duel()).outlook
    assert table.scenario.units[1].fields.ap > 7 and even.lose / even.win > before.lose / before.win
    table.undo.click()
    fair.path.widget.value = "Cromwell.unit"
    fair.buttons["Sweep it"].click()
    fair.answer.receive({"press": "apply", "text": "Tiger I"})
    swapped = table.scenario.units[1]
    assert swapped.name == swapped.fields.unit == "Tiger I" and "Tiger I" in table.news.value
    fair.buttons["Map it"].click()
    fair.map.click((5, 5))
    assert table.scenario.units[0].fields.at == (4.5, 4.5)
    fair.buttons["The odds turn by turn"].click()
    assert "These are exact" in fair.answer.html and not table.tab.problem


def test_the_report_is_one_offline_file_named_for_the_game():
    table = Player(free(duel(title="A duel & more")))
    press(table, "Panther", "Fire at Cromwell")
    roll(table, KILL)
    (log := table.drawers.open("Log and report")).make.click()
    name, content = re.search(r'download="(.*?)" href="[^,]*,(.*?)"', log.downloads.value).groups()
    page = b64decode(content).decode()
    assert name == "a-duel-more.html" and not re.search(r'(src|href)="http|<script', page)
    for told in ("Victory for Blue", "Losses", "Turning points", "luck +", "Fire at Cromwell"):
        assert told in page
    assert page.count("The table a") == 2
    assert 'download="a-duel-more.toml"' in table.drawers.open("Share").file.value


def test_a_game_outlasts_a_reload_in_the_middle_of_a_roll_and_is_listed_as_recent(served):
    table = served(start="coc-club")
    table.playing.workbook.widget.value = "them"
    press(table, "Sherman 1", "Drive ahead with 2 dice")
    roll(table, "3 3")
    press(table, "Sherman 3", "Drive ahead with 2 dice")
    table.playing.tray.press("face", "4")
    again = served(table.tab.address)
    assert again.battle == table.battle and again.playing.workbook.path == "them"
    assert again.playing.tray.asking == table.playing.tray.asking != ""
    (later := served()).shelf.widget.value = table.game.name
    assert later.battle == table.battle and later.playing.workbook.path == "them"
    assert later.playing.tray.asking == table.playing.tray.asking
    assert [*recent.titles()] == [table.game.name]


def test_a_link_keeps_its_seed_and_the_address_the_steps_that_were_taken_back(served):
    play = wargame.Play(wargame.scenario("gw-landship-crossing"), seed=77)
    play.step()
    table = served(f"?s={links.encode(storage.to_document(play.saved()))}")
    press(table, "Step", "Back")
    play.step()
    press(again := served(table.tab.address), "Forward")
    assert again.play.seed == 77 and again.battle == play.battle
    assert "cut off" in bar(served("?s=1.eNr"))


def test_a_handout_of_a_half_played_game_stops_there():
    (play := wargame.Play(wargame.scenario("coc-duel"))).step(option=3)
    assert "1 of 1" in wargame.handout(play.saved())


def test_victory_values_and_words_are_changed_from_menus():
    table = Builder(
        free(duel()).changed({"victory": {"win": (), "lose": (), "last_standing": True}})
    )
    winning = table.setting_up.drawers.open("Winning")
    winning.form.field("ending").value = "own"
    winning.ends["win"].add.click()
    assert table.scenario.victory.win == ("Cromwell.status is not fighting",)
    assert winning.ends["win"].list.options[0][0] == "Cromwell’s status is not fighting"
    rules = table.setting_up.drawers.open("Rules")
    rules.picker.widget.value = "coc.to-hit.open"
    rules.form.field("values.coc.to-hit.open").value = 9
    table.mode.value = "Play"
    table.playing.auto.value = True
    press(table, "Panther", "Fire at Cromwell: 27.8% to hit")
    table.mode.value = "Set up"
    table.setting_up.drawers.open("The story").form.field("title").value = "Renamed"
    assert (table.scenario.title, table.play.at) == ("Renamed", 1)


@every_scenario
def test_no_file_loses_anything_by_being_opened_and_saved(name):
    table = Builder("gw-landship-crossing")
    script = table.drawers.open("The script")
    script.steps.list.index = 1
    table.shelf.widget.value = name
    for step in range(len(table.scenario.steps)):
        script.steps.list.index = step
    assert reopened(table.play.saved()) == wargame.scenario(name)


def test_a_step_becomes_a_decision_with_a_declared_change_and_a_condition():
    table = Builder(duel())
    steps = table.drawers.open("The script").steps
    steps.buttons["Add an option"].click()
    declarations = steps.action.declarations
    declarations.form.field("field").value = "shock"
    declarations.form.field("verb").value = "changes by"
    declarations.form.widget.children[-1].value = 2
    declarations.add.click()
    steps.when.add.click()
    step = table.scenario.steps[0]
    assert [each.add for each in step.options] == [{}, {"Panther.shock": 2}]
    assert step.when == ("Panther.status is fighting",)
    assert declarations.list.options[0][0] == "Panther’s shock changes by 2"
    steps.buttons["Remove the option"].click()
    assert wargame.resolve(table.scenario).odds == wargame.resolve(duel()).odds


def test_two_units_change_places_between_a_list_of_roles_and_a_single_one():
    table = Builder("gw-landship-crossing")
    steps = table.drawers.open("The script").steps
    steps.list.index = 2
    steps.action.form.field("target.").value = "Field gun"
    assert table.scenario.steps[2].cast["guns"] == ["Mk IV"]


@every_game
def test_a_club_battle_is_near_to_even(game):
    scenario = wargame.scenario(f"{game}-club")
    outlook = wargame.resolve(scenario, plays=2000).outlook
    assert not scenario.steps and len(scenario.units) >= 7
    assert all(0.35 < chance < 0.65 for chance in (outlook.win, outlook.lose))


@every_game
def test_every_order_can_be_given(game):
    table = Player(game)
    table.think = lambda: None
    for id, order in editing.orders(table.scenario):
        case = battle_for(id, order)
        table.open(case.scenario)
        table.mode.value, table.playing.auto.value = "Play", True
        table.pick(case.unit)
        if case.button:
            key = next(
                k for k, each in table.playing.listed.items() if each.in_words == case.button
            )
            assert f'data-text="{key}"' in table.playing.orders.html
            table.playing.orders.receive({"press": "order", "text": key})
        else:
            another = table.playing.drawers.open("Another order")
            another.editor.form.field("order").value = id, order
            for path, value in case.details:
                another.editor.details.edit(path, value)
            another.give.click()
        if order in NEVER_ALLOWED:
            assert another.ruling.value in table.tab.problem != "" and not table.play.at
        else:
            given = table.play.past[1].move.order
            assert (given.section.id, given.order.id) == (id, order)


def fiddle(table, random):
    usable = (
        w.Button
        | w.ToggleButton
        | w.Checkbox
        | w.Dropdown
        | w.Select
        | w.ToggleButtons
        | w.FloatText
    )
    slow = ("What would", "Sweep it", "Map it", "Scenario", "Make a handout", "Turns")
    found = [
        each for each in in_sight(table.widget) if isinstance(each, usable) and not each.disabled
    ]
    found = [each for each in found if not each.description.startswith(slow)]
    widget = random.choice([*found, *keys(table), *table.board.handles])
    if hasattr(widget, "kind"):
        table.board.drag(widget, (random.uniform(1, 40), random.uniform(1, 30)))
    elif isinstance(widget, tuple):
        widget[1].receive(widget[2])
    elif isinstance(widget, w.Button):
        widget.click()
    elif isinstance(widget, w.Checkbox | w.ToggleButton):
        widget.value = not widget.value
    elif isinstance(widget, w.FloatText):
        widget.value = random.randint(-2, 14)
    elif widget.options:
        widget.index = random.randrange(len(widget.options))
    if table.playing.tray.asking:
        table.playing.tray.press(random.choice(["roll", "rest"]))


@pytest.mark.parametrize("name", [*catalogue.games(), "coc-duel", "gw-a7v", "as-smoke-and-barrage"])
def test_no_control_can_break_it(name, presses=40):
    table, random = Builder(name), Random(name)
    if not table.scenario.units:
        table.revise(table.scenario.changed({"turns": 2}))
        for side in ("Blue", "Orange") * 2:
            table.setting_up.recruit.widget.index = random.randrange(5)
            press(table, f"Add to {side}")
    for count in range(presses):
        if count == presses // 3:
            table.mode.value = "Play"
        fiddle(table, random)
        assert "The workbook failed" not in table.tab.problem
    assert wargame.Play(reopened(table.play.saved())).battle == table.play.battle


def test_the_odds_come_in_the_background_improve_and_can_be_stopped(served):
    async def until(table, text):
        while text not in bar(table):
            await asyncio.sleep(0.002)

    async def visit():
        table = served(start=melee())
        assert "Working out the odds" in bar(table) and "%" not in bar(table)
        await until(table, "an estimate from")
        table.stop.click()
        stopped = bar(table)
        await asyncio.sleep(0.5)
        assert bar(table) == stopped and "40,000" not in stopped
        table.open(fixture("battle-troop").changed({"turns": 2}))
        await until(table, "40,000 plays")

    asyncio.run(asyncio.wait_for(visit(), 120))


def test_a_slider_is_sent_its_new_limit_before_a_value_that_needs_it():
    slider, sent = w.IntSlider(max=0), []
    slider._send = lambda message, **_: sent.append(message["state"])
    update(slider, max=1, value=1)
    assert sent == [{"max": 1}, {"value": 1}]


@pytest.mark.parametrize(("id", "order"), [("ir-sperber", "sight"), ("as-indirect", "fire")])
def test_a_new_order_is_cast_as_ours_at_theirs(id, order):
    scenario = wargame.scenario(f"{id[:2]}-club")
    step = editing.ordered(scenario, Action(), wargame.section(id), order, [])
    assert [scenario.enemy[step.cast[role]] for role in ("firer", "target")] == [False, True]


def test_a_tank_is_cast_to_fire_by_its_own_sides_uhu():
    scenario, tank, *_ = battle_for("ir-uhu", "sight")
    step = editing.ordered(scenario, Action(), wargame.section("ir-uhu"), "fire", [tank])
    assert wargame.Battle(scenario).units[step.cast["uhu"]].rig == "uhu"


def test_a_drag_that_would_only_pivot_says_so_before_the_dice_are_spent():
    table = Player(free(duel()))
    x, y = table.battle.units["Panther"].at
    drag(table, "Panther", (x + 2, y - 9))
    assert not table.play.at and "so it only turns" in table.playing.orders.html


def test_the_reach_of_a_tank_that_has_fired_is_one_dies():
    table = Player(free(duel()))
    press(table, "Panther", "Fire at Cromwell")
    roll(table, "1 1")
    assert 'move, 7"' in unescape(table.board.key.value)


def test_a_demonstration_has_the_odds_of_its_position_and_cannot_be_cut_short_by_keeping_it():
    table = Player(free(duel(turns=3)))
    before = bar(table)
    press(table, "Panther", "Fire at Cromwell")
    roll(table, "1 1")
    press(table, "Drive ahead with 1 die")
    roll(table, "1")
    (script := table.drawers.open("The script")).keep.click()
    assert bar(table) == before
    press(table, "Step")
    assert "wg-hidden" in script.keep._dom_classes


def test_a_side_with_no_conditions_of_its_own_still_wins_as_the_last_one_standing():
    victory = {"win": ["Cromwell.shock at least 1"], "lose": [], "last_standing": True}
    battle = wargame.Battle(free(duel()).changed({"victory": victory}))
    assert battle.declare({"Panther.status": "knocked-out"}).result == "lose"


def test_at_night_a_rifle_is_not_offered_a_tank_to_shoot_at():
    table = Builder("ir")
    for unit, side in (("Sperber Panther", "Blue"), ("Sniperscope rifleman", "Orange")):
        table.setting_up.recruit.widget.value = unit
        press(table, f"Add to {side}")
    assert "fire" not in {each.id for each in table.battle.listed("Sniperscope rifleman")}
    assert wargame.resolve(table.scenario, plays=200).outlook.lose == 0


@pytest.mark.parametrize("game", ["coc", "ir", "gw", "as"])  # Aftermath!'s gunners are no target.
def test_a_new_battle_with_the_first_unit_on_offer_can_be_won(game):
    table = Builder(game)
    press(table, "Add to Blue", "Add to Orange")
    assert wargame.resolve(table.scenario, plays=200).outlook.win > 0


def test_a_unit_named_for_its_kind_is_renamed_with_it():
    table = Builder("coc")
    for _ in range(2):
        table.setting_up.recruit.widget.value = "Sherman"
        press(table, "Add to Blue")
    table.setting_up.member.field("name").value = "Betsy"
    table.pick("Sherman")
    table.set({"Sherman.unit": "Cromwell", "Betsy.unit": "Cromwell"})
    assert [*table.battle.units] == ["Cromwell", "Betsy"] and table.picked == "Cromwell"


def test_a_battle_opened_by_name_has_nothing_to_undo(served):
    table = served("?open=coc-club&workbook=them")
    assert "Sherman 1" in table.battle.units and table.undo.disabled
    assert table.playing.workbook.path == "them"


@pytest.mark.parametrize(("game", "invited"), [("coc", True), ("as", False), ("mg", False)])
def test_a_drag_is_invited_only_where_the_rules_allow_one(served, game, invited):
    assert ("Drag a piece" in served(f"?open={game}-first").board.key.value) == invited


def test_the_summary_of_several_orders_gives_what_each_did():
    play = wargame.Play(duel())
    for dice in ("1 1", "1 1"):
        play.step(dice)
    summary = words(umpire.latest(play.scenario, play.past).partition("<details")[0])
    assert summary.count(". Miss.") == 2 and "not made" not in summary


def test_a_tank_that_cannot_move_has_no_reach_and_its_repair_is_told():
    table = wargame.Player("gw-first")
    table.set({"Male 1.markers": 1})
    table.pick("Male 1")
    assert "furthest" not in table.board.key.value
    press(table, "Repair")
    roll(table, "6")
    assert "furthest" in table.board.key.value
    summary = umpire.latest(table.scenario, table.play.past).partition("<details")[0]
    assert "Repair. Male 1: in good order." in words(summary)


def test_roll_for_me_outlasts_a_reload(served):
    (table := served("?open=coc-first")).playing.auto.value = True
    press(table, "End the Phase")
    assert served(table.tab.address).playing.auto.value


def test_a_turn_that_is_thrown_away_is_a_choice_and_no_luck():
    (play := wargame.Play(duel(steps=[], turns=1))).end_turn()
    (swing,) = Forecast(play).review()
    assert swing.before.win > 0 == swing.after.win
    assert (swing.choice, swing.luck, swing.by) == (-swing.before.win, 0, "whoever ended the Turn")


def test_a_clear_choice_is_not_lost_in_the_margins_of_other_peoples():
    def swing(by, before, after):
        chances = (Fraction(each, 100) for each in (before, after, after))
        return Swing("", by, *(Outlook(win, 1 - win, 2_000) for win in chances))

    # Each is good to about 3 points, so sixteen together are good only to 12.
    swings = [swing("Blue", 50, 40), *[swing("Orange", 40, 41), swing("Orange", 41, 40)] * 8]
    told = narration.reckoning(duel(), swings)
    assert "choice by Blue −10 ±3.1" in told and "choice by Orange" not in told


def test_a_wreck_has_no_reach():
    battle = wargame.Battle(duel(steps=[]))
    wrecked = battle.edited(battle.position.declared({"Panther.status": "exploded"}))
    assert moving.reach(battle, "Panther") > 0 == moving.reach(wrecked, "Panther")
