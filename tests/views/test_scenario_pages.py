import asyncio
from base64 import b64decode
from random import Random

import ipywidgets as w
import pytest
from ipywidgets import IntSlider

import wargame
from tests.play.battle.cases import KILL, duel, every_scenario, fixture, melee
from wargame import Builder, Player
from wargame.core import catalogue
from wargame.files import links, storage
from wargame.play.battle import Action, editing
from wargame.views.scenario import page
from wargame.views.widgets import update


def inputs(widget):
    """Every widget that a reader can see and use."""
    if "wg-hidden" in widget._dom_classes:
        return
    usable = w.Button | w.Checkbox | w.Dropdown | w.Select | w.RadioButtons | w.IntSlider
    if isinstance(widget, usable | w.FloatSlider | w.FloatText | w.IntText) and not widget.disabled:
        yield widget
    for child in getattr(widget, "children", ()):
        yield from inputs(child)


def fiddle(widget, random):
    if isinstance(widget, w.Button):
        widget.click()
    elif isinstance(widget, w.Checkbox):
        widget.value = not widget.value
    elif hasattr(widget, "options"):
        widget.index = random.randrange(len(widget.options))
    elif hasattr(widget, "min"):
        widget.value = random.randint(int(widget.min), min(int(widget.max), int(widget.min) + 6))
    else:
        widget.value = random.randint(-2, 14)


def test_choosing_an_option_and_stepping_back_keeps_the_choice():
    player = Player("coc-duel")
    assert player.options.options[1][0] == "Stand and fire now, at −1: 87.1%, undecided 0.5% (best)"
    player.options.index = 2
    player.buttons["Step"].click()
    assert "The turret turns" in player.story.value and "75.9%" in player.banner.value
    player.buttons["Back"].click()
    assert (player.play.at, player.options.index) == (0, 2)
    player.timeline.value = 1
    assert player.play.now.title == "Turn the turret and wait"


def test_forward_repeats_what_the_umpire_did_and_step_keeps_to_the_script():
    player = Player(duel())
    player.change({"Panther.at": (20, 10)})
    player.buttons["Back"].click()
    player.buttons["Forward"].click()
    assert player.play["Panther"].at == (20, 10)
    player.buttons["Back"].click()
    player.buttons["Step"].click()
    assert (player.play["Panther"].at, player.play.now.due) == ((30, 10), 1)


def test_typed_dice_are_kept_until_there_are_enough():
    player = Player(duel())
    player.dice.value = "6 6"
    player.buttons["Step"].click()
    assert "needs 14 × D6" in player.story.value and player.dice.value == "6 6"
    player.dice.value = "6 9"
    player.buttons["Step"].click()
    assert "has no &#39;9&#39;" in player.banner.value and player.dice.value == "6 9"
    player.dice.value = KILL
    player.buttons["Step"].click()
    assert "Victory for Blue" in player.banner.value and player.dice.value == ""


def test_the_umpire_changes_a_unit_and_an_order_and_the_log_exports():
    player = Player(duel())
    umpire = player.drawers.open("Umpire: move or change a unit, or the terrain")
    umpire.pieces.settings.form.field("unit0.turret").value = 120
    assert "passed over" in player.coming.value
    editor = player.drawers.open("Umpire: change the next order").editor
    editor.form.field("order").value = ("coc-turrets", "hold-fire")
    player.buttons["Step"].click()
    assert player.play["Panther"].turret == 30 and player.instead is None
    link = player.drawers.open("The log").widget.value
    text = b64decode(link.partition("base64,")[2].partition('"')[0]).decode()
    assert "Panther, turret rotation: 120" in text and "The turret turns 90°" in text


def test_the_banner_shows_the_chance_that_the_advice_gave_an_option_with_no_dice():
    player = Player("coc-duel")
    player.options.index = 2
    promised = player.options.options[2][0].split(": ")[-1].split(",")[0]
    player.buttons["Step"].click()
    assert f"The Panther {promised}," in player.banner.value
    assert "Each side takes its own best option" in Player("coc-duel").banner.value


async def settled(page):
    while not page._refining.done():
        await asyncio.sleep(0.01)


@pytest.mark.parametrize("make", [Player, Builder])
def test_a_page_improves_its_estimate_between_gestures_until_it_is_stopped(monkeypatch, make):
    monkeypatch.setattr(page, "_PATIENCE", 0)

    async def visit():
        shown = make(fixture("battle-troop"))
        assert "an estimate from 400 plays" in shown.banner.value
        assert "closes on the nearest" in shown.banner.value
        while "4,000 plays" not in shown.banner.value:
            await asyncio.sleep(0)
        assert not {"wg-hidden", "wg-idle"} & {*shown._working._dom_classes}
        shown.stop.click()
        await asyncio.sleep(0.3)
        assert "4,000 plays" in shown.banner.value and "wg-idle" in shown._working._dom_classes
        shown.guarded(lambda: shown.open(fixture("battle-troop").changed({"turns": 2})))
        await settled(shown)
        assert "40,000 plays" in shown.banner.value

    asyncio.run(visit())


def test_a_large_script_is_played_with_estimates_at_every_step():
    player = Player(melee())
    player.buttons["Step"].click()
    assert "an estimate from" in player.banner.value and "estimates, ±" in player.text()
    player.buttons["Play to the end"].click()
    assert player.play.over and "The end" in player.banner.value


def test_the_page_opens_what_its_link_carries_and_names_a_bad_link(monkeypatch):
    monkeypatch.setenv("VOILA_KERNEL_ID", "test")
    code = links.encode(storage.to_document(duel(title="Linked")))
    monkeypatch.setenv("QUERY_STRING", f"s={code}")
    assert Player("mg-truck").shelf.label == "Linked"
    monkeypatch.setenv("QUERY_STRING", f"s={code[:40]}")
    assert "link" in Player("mg-truck").banner.value


def test_a_duel_built_on_the_page_has_the_odds_of_one_from_a_file():
    builder = Builder("coc")
    builder.ours.click()
    builder.theirs.click()
    builder.pieces.settings.form.field("unit1.unit").value = "Cromwell"
    builder.story.field("turns").value = 3
    builder.steps.buttons["Add a step"].click()
    builder.steps.action.form.field("order").value = ("coc-turrets", "fire")
    builder.steps.buttons["Add a step"].click()
    for each in builder.ends.values():
        each.add.click()
    assert builder.forecast.odds == wargame.resolve(duel()).odds
    builder.dismiss.click()
    assert "still needed by step 1" in builder.banner.value
    builder.member.field("name").value = "Tommy"
    assert builder.scenario.victory.win == ("Tommy.status is not fighting",)
    assert builder.forecast.odds == wargame.resolve(duel()).odds
    builder.undo.click()
    assert builder.scenario.units[1].name == "Their vehicle"


def test_two_units_change_places_between_a_list_of_roles_and_a_single_one():
    builder = Builder("gw-landship-crossing")
    builder.steps.list.index = 2
    builder.steps.action.form.field("target.").value = "Field gun"
    assert builder.scenario.steps[2].cast["guns"] == ["Mk IV"]
    builder.steps.action.form.field("guns.Field gun").value = True
    assert builder.scenario.steps[2].cast["target"] == "Mk IV"


def test_terrain_is_added_to_a_table_and_painted_on_a_map():
    builder = Builder("coc")
    builder.pieces.settings.adder.widget.value = "Terrain: building"
    assert [each.kind for each in builder.scenario.ground.terrain] == ["building"]
    builder = Builder("as")
    builder.table.click((10, 10))
    assert [each.kind for each in builder.scenario.ground.terrain] == ["brush"]


def test_a_step_becomes_a_decision_with_a_declared_change_and_a_condition():
    builder = Builder(duel())
    steps = builder.steps
    steps.buttons["Add an option"].click()
    declarations = steps.action.declarations
    declarations.form.field("field").value = "shock"
    declarations.form.field("verb").value = "changes by"
    list(inputs(declarations.form.widget))[-1].value = 2
    declarations.add.click()
    steps.when.add.click()
    step = builder.scenario.steps[0]
    assert [each.add for each in step.options] == [{}, {"Panther.shock": 2}]
    assert step.when == ("Panther.status is fighting",)
    assert [each.option for each in builder.forecast.advice()] == [1, 2]
    steps.buttons["Remove the option"].click()
    assert builder.forecast.odds == wargame.resolve(duel()).odds


@pytest.mark.parametrize("game", list(catalogue.games()))
def test_no_control_of_the_builder_can_break_it(game, presses=40):
    builder, random = Builder(game), Random(game)
    builder.set({"turns": 2})
    for kind in range(len(builder.kind.options)):
        builder.kind.index = kind
        builder.ours.click()
        builder.theirs.click()
    builder.steps.buttons["Add a step"].click()
    for _ in range(presses):
        parts = [builder.widget, builder.steps.widget]
        parts += [builder.steps.action.form.widget] * bool(builder.scenario.steps)
        found = [each for each in inputs(random.choice(parts)) if each.description != "Start"]
        fiddle(random.choice(found), random)
        assert "The workbook failed" not in builder.banner.value
    assert storage.from_document(storage.to_document(builder.scenario)) == builder.scenario


@every_scenario
def test_no_control_of_the_player_can_break_it(name, presses=15):
    player, random = Player(name), Random(name)
    drawers = [
        player.drawers.open(title).widget
        for title in (
            "Umpire: move or change a unit, or the terrain",
            "Umpire: change the next order",
        )
    ]
    for _ in range(presses):
        found = list(inputs(random.choice(drawers)))
        fiddle(
            random.choice([*found, *[player.buttons["Step"]] * 3, player.buttons["Back"]]), random
        )
        assert "The workbook failed" not in player.banner.value
    again = wargame.Play(storage.from_document(storage.to_document(player.play.saved())))
    assert all(again[each] == player.play[each] for each in again.battle.position.holders)


def test_a_slider_is_sent_its_new_limit_before_a_value_that_needs_it():
    slider, sent = IntSlider(max=0), []
    slider._send = lambda message, **_: sent.append(message["state"])
    update(slider, max=1, value=1)
    assert sent == [{"max": 1}, {"value": 1}]


def test_a_new_night_order_is_cast_with_our_unit_as_the_one_that_acts():
    ours = {"name": "Ours", "fields": {"rig": "sperber", "at": [10, 10]}}
    theirs = {"name": "Theirs", "enemy": True, "fields": {"at": [10, 30]}}
    night, section = (
        wargame.Scenario(game="ir", units=[ours, theirs]),
        wargame.section("ir-sperber"),
    )
    step = editing.ordered(night, Action(), section, "sight", [])
    assert step.cast == {"firer": "Ours", "target": "Theirs"}
