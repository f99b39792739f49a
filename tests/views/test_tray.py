"""An order in the dice tray, and what the page says of it afterwards."""

import re
from html import unescape
from math import dist

import pytest

import wargame
from tests.support import every_section
from wargame.dice import Roller
from wargame.render.layers import layers
from wargame.views.panel import MORE


def words(markup):
    return " ".join(unescape(re.sub("<[^>]*>", " ", markup)).split())


def given(id, order, *typed):
    panel = wargame.Panel(id)
    panel.orders.buttons[order].click()
    for text in typed:
        panel.orders.tray.press("type", text)
        panel.orders.tray.press("enter")
    return panel


def test_each_roll_is_asked_for_in_turn_and_can_be_taken_back():
    panel = given("coc-turrets", "fire")
    assert "Roll 2 dice, needing 7+ in all" in words(panel.orders.tray.asking)
    for face in "34":
        panel.orders.tray.press("face", face)
    assert "Hit. Now 14 dice, needing 5+" in words(panel.orders.tray.asking)
    assert panel.situation == panel.opening
    panel.undo.click()
    assert 'data-face="3"' in panel.orders.tray.asking.partition("wg-keys")[0]
    panel.orders.tray.press("rest")
    assert panel.orders.log[0].faces[0] == "3" and not panel.orders.tray.asking


def test_a_total_or_a_count_does_what_the_faces_would():
    by_faces = given("coc-turrets", "fire", "3 4", "5 " * 4 + "1 " * 10, "6 " + "2 " * 6, "1")
    by_sums = given("coc-turrets", "fire", "7", "4", "1", "1")
    assert by_sums.situation == by_faces.situation
    assert "Cromwell: knocked out." in words(card := by_sums.orders.tray.telling)
    assert card.count("<kbd") == 1  # No face is made up.
    assert "wg-no" not in by_sums.verdict.value and "Next" in by_sums.verdict.value


@pytest.mark.parametrize(
    ("typed", "told"),
    [
        ("13", "the total should be from 2 to 12"),
        ("3 7", "no '7'"),
        ("1 1 1", "were over before '1'"),
    ],
)
def test_dice_that_cannot_be_are_named_and_stay_typed(typed, told):
    panel = given("coc-turrets", "fire", typed)
    assert told in panel.tab.problem and panel.orders.tray.typed == typed
    assert "Roll 2 dice" in words(panel.orders.tray.asking)


def test_a_refused_order_gives_its_reason_whatever_is_typed():
    panel = wargame.Panel("ir-sperber")
    panel.orders.tray.press("type", "7")
    panel.orders.buttons["direct"].click()
    assert panel.tab.problem.startswith("Not allowed.") and "'7'" not in panel.tab.problem
    assert panel.undo.disabled


def test_a_move_in_the_middle_of_an_order_cancels_it_and_says_so():
    (panel := given("coc-turrets", "fire", "9")).edit("movement_dice", 0)
    assert "cancelled" in panel.orders.tray.telling and not panel.orders.tray.asking
    panel.undo.click()
    assert "Now 14 dice" in panel.orders.tray.asking


@pytest.mark.parametrize("id", [each.id for each in wargame.sections() if each.orders])
def test_enter_alone_carries_any_order_through(id):
    panel = given(id, wargame.section(id).orders[0].id)
    for _ in range(500):  # Those that come after the end must not begin another.
        panel.orders.tray.press("enter")
    assert "what happened" in panel.orders.tray.telling and not panel.tab.problem


def test_after_smoke_the_page_says_how_the_line_is_now():
    (panel := wargame.Panel("as-smoke")).orders.give("fire", "DD CD D")
    assert "The line is blocked now" in panel.verdict.value
    for _ in range(4):
        panel.orders.give("end-turn")
    assert not any(each.smoke for each in panel.situation.terrain)
    assert "The line is clear now" in panel.verdict.value


def test_a_landship_is_told_the_turn_on_which_it_was_destroyed():
    (panel := wargame.Panel("gw-landship")).set({"turns": 10})
    panel.orders.give("every-turn", "1 1  " * 4 + "6 1 6 6")
    assert "Destroyed on turn 5" in words(panel.orders.tray.telling)


def test_an_assault_is_headed_by_how_it_ended():
    (panel := wargame.Panel("gw-assault")).orders.give("assault", "1")
    assert "<h4>The infantry will not charge.</h4>" in panel.orders.tray.telling


def test_a_crossing_that_leaves_the_table_says_so():
    (panel := wargame.Panel("gw-movement")).set({"tank.heading": 180})
    assert "The line is off the table" in panel.verdict.value
    for past_the_edge in (False, True):  # It starts 8" from the edge, and makes 6" a turn.
        panel.orders.give("move", "4")
        assert ("shown at the edge" in panel.orders.tray.telling) == past_the_edge


def test_an_order_with_nothing_to_do_gives_the_true_reason():
    (panel := wargame.Panel("coc-suppression")).orders.give("lift")
    assert "no markers to lift" in panel.orders.tray.telling
    (panel := wargame.Panel("ir-damage")).set({"mishaps": 0})
    panel.orders.buttons["run"].click()
    assert "No more mishaps" in panel.tab.problem


def test_a_drive_says_that_it_was_rounded():
    (panel := wargame.Panel("mg-vehicles")).set({"vehicle.speed": 30})
    panel.orders.give("drive")
    assert "3 hexes, rounded up from 2.25." in panel.orders.tray.telling


def test_losses_and_wounds_show_on_the_pieces():
    def drawn(section, changes):
        return section.scene(section.change(section.opening, changes)).boards[0].shapes

    infantry, traverse = wargame.section("coc-infantry"), wargame.section("mg-traverse")
    six, three = (infantry.opening.target.changed({"men": n}).token(enemy=True) for n in (6, 3))
    assert len(six) - len(three) == 3 and "3 men" in three[-1].text
    shapes = drawn(traverse, {"targets.0.status": "wounded"})
    assert [each for each in shapes if getattr(each, "legend", "") == "Wounded"]


def test_each_target_and_each_attacker_has_its_own_verdict():
    shooting = wargame.section("gw-shooting").opening.changed(
        {"guns.0.unit": "A7V", "others": [{"unit": "Infantry", "at": (18, 24)}]}
    )
    split = shooting.changed({"aims": [{"gun": "right MG 1", "target": 2}]})
    assert re.search(
        r"destroy the A7V.*a team or more of the Infantry", wargame.resolve(split).verdict
    )
    charge = wargame.resolve(wargame.section("gw-assault").opening.changed({"attacker": "tank"}))
    ends = charge.odds["end"]
    assert charge.chance == ends["infantry-break-off"] + ends.get("infantry-destroyed", 0) > 0


def test_an_aim_outlasts_other_targets_coming_and_going():
    panel = wargame.Panel("gw-shooting")
    panel.set({"guns.0.unit": "A7V"})
    adder = panel.drawer(MORE).adder.widget
    for unit in ("Infantry", "Field gun"):
        adder.value = f"Other target: {unit}"
    panel.set({"aims": [{"gun": "right MG 1", "target": 3}]})
    adder.value = "Other target: Trench gun"
    panel.set({"others": panel.situation.others[1:]})
    (aim,) = panel.situation.aims
    assert panel.situation.targets[aim.target - 1].unit == "Field gun"


def test_a_suppression_marker_stays_where_it_was_put():
    section = wargame.section("coc-suppression")

    def markers(situation):
        shapes = section.scene(situation).boards[0].shapes
        return [
            each.shape for each in shapes if getattr(each, "legend", "") == "Suppression marker"
        ]

    marked = section.carry_out(
        section.opening.changed({"firing_at": "empty-cover"}), "suppress", Roller()
    )
    moved = marked.changed({"stretch.at": (30, 20), "stretch.frontage": 3})
    assert markers(moved) == markers(marked) != []
    assert not markers(section.carry_out(moved, "lift", Roller()))


@pytest.mark.parametrize(
    ("gone", "back"),
    [
        ({"status": "wrecked", "durability": 0}, {"durability": 5}),
        ({"status": "escaped"}, {"at": (6, 3)}),
    ],
)
def test_a_vehicle_that_is_put_back_can_be_shot_again(gone, back):
    lost = wargame.section("mg-vehicles").opening.changed({"vehicle": gone})
    assert not wargame.resolve(lost).allowed
    assert wargame.resolve(lost.changed({"vehicle": back})).allowed


def test_craters_are_a_ground_and_a_long_crossing_has_a_long_table():
    opening = wargame.section("gw-movement").opening
    craters, difficult = (opening.changed({"ground": each}) for each in ("craters", "difficult"))
    assert wargame.resolve(craters).odds == wargame.resolve(difficult).odds
    assert opening.changed({"distance": 72}).table.width > opening.tank.at[0] + 72


@every_section
def test_whatever_is_added_is_of_the_kind_chosen_and_on_free_ground(id):
    panel = wargame.Panel(id)
    adder = panel.drawer(MORE).adder.widget
    for label in [label for _, label in adder.options[1:]][-9:]:
        if label not in dict(adder.options):
            continue  # Its list is full.
        before = dict(panel.situation.spots())
        adder.value = label
        assert not panel.tab.problem, label
        for path, at in dict(panel.situation.spots()).items() - before.items():
            assert at not in before.values(), label
            piece = panel.situation.get(path.removesuffix(".at"))
            if kind := label.partition(": ")[2]:
                assert kind in (
                    piece.get("kind" if "kind" in dict(piece) else "unit").replace("-", " "),
                    dict(piece).get("unit"),
                )


@every_section
def test_a_page_shows_no_id_or_path_and_leads_with_a_few_controls(id):
    panel = wargame.Panel(id)
    if panel.section.orders:
        panel.orders.give(panel.section.orders[0].id, seed=1)
    shown = (panel.verdict.value, panel.working.value, panel.below.value, panel.orders.tray.telling)
    assert not re.findall(r"\b[a-z]{2,}[._][a-z]{2,}\S*", words(" ".join(shown)))
    assert 4 <= len(panel.controls.widget.children) <= 6


def test_the_arithmetic_comes_first_and_what_is_merely_in_order_is_folded():
    shown, _, folded = wargame.Panel("coc-turrets").working.value.partition("<details")
    assert words(shown).startswith("The arithmetic Before modifiers it takes 5+")
    assert "§15.1.1" in shown and "in sight" not in shown and "in sight" in folded


def test_the_tray_says_whose_wound_is_being_rolled():
    assert "Target 1 is hit. Now" in words(given("mg-traverse", "fire", "1").orders.tray.asking)


def test_a_check_is_told_before_what_it_cost():
    (panel := wargame.Panel("ir-uhu")).orders.give("swing")
    panel.orders.give("sight", "3")
    card = words(panel.orders.tray.telling)
    assert "Sighting Check passed. Panther: commander exposed." in card


def test_a_broken_lamp_goes_by_the_rig_that_was_chosen():
    (panel := wargame.Panel("ir-damage")).set({"rig": "sperber"})
    panel.orders.give("mishap", "15")
    assert "Sperber: lamp out" in words(panel.orders.tray.telling)


def test_a_piece_that_is_hit_is_not_offered_a_shot_without_a_word():
    (panel := wargame.Panel("ir-blacklight")).orders.give("shoot-back", "1")
    assert "See your rulebook for the hit that M46 took" in words(panel.verdict.value)


def test_a_face_that_no_die_has_is_not_blamed_on_a_setting():
    assert given("as-indirect", "fire", "6 6 9").tab.problem.startswith("Attack: a red die")


def test_dice_typed_for_a_move_that_takes_none():
    (panel := wargame.Panel("gw-movement")).set({"distance": 3})
    panel.orders.tray.press("type", "5")
    panel.orders.tray.press("enter")
    assert panel.tab.problem == "No dice are needed here; remove '5'"


def test_a_chance_is_not_written_over_a_piece():
    panel = wargame.Panel("coc-infantry")
    panel.set({"target.at": next(t.at for t in panel.situation.terrain if t.kind == "building")})
    chances = [each.at for each in layers(panel.scene.boards[0]).labels if "%" in each.text]
    assert chances and all(dist(at, panel.situation.target.at) > 2 for at in chances)


@pytest.mark.parametrize(
    ("id", "piece", "offered", "moot"),
    [("gw-movement", "tank", "markers", "bogged"), ("ir-infantry", "operator", "weapon", "cupola")],
)
def test_a_piece_is_not_offered_what_its_kind_cannot_have(id, piece, offered, moot):
    (settings := wargame.Panel(id).drawer(MORE)).refresh(piece)
    assert settings.form.field(f"{piece}.{offered}")
    with pytest.raises(KeyError):
        settings.form.field(f"{piece}.{moot}")
