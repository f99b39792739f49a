"""One history behind a panel: Undo, the address, Start again, and house rules laid over it."""

import re
from html import unescape
from math import dist

import pytest

import wargame
from tests.files.test_sheets import CLEAN
from tests.views.test_learning import OPEN, set_rule
from wargame.files import house_rules
from wargame.views.panel import MORE

RANGE = "values.ir.sperber.range"


@pytest.fixture
def visit(monkeypatch):
    """Opens a page as Voilà does, at an address."""

    def panel(address="", id="coc-turrets"):
        monkeypatch.setenv("VOILA_KERNEL_ID", "1")
        monkeypatch.setenv("QUERY_STRING", address.removeprefix("?"))
        return wargame.Panel(id)

    return panel


def test_undo_and_redo_take_one_gesture_at_a_time(visit):
    panel = visit()
    assert panel.undo.disabled
    panel.orders.give("fire", "1 1")
    (settings := panel.drawer(MORE)).adder.widget.value = "Terrain: building"
    settings.refresh("terrain.0")
    settings.remove.click()
    panel.undo.click()
    assert [each.title for each in panel.situation.terrain] == ["Barn", "wood", "building"]
    assert round(panel.situation.firer.turret) == 60 and panel.orders.log
    panel.redo.click()
    assert [each.title for each in panel.situation.terrain] == ["wood", "building"]
    assert panel.redo.disabled


def test_a_drag_is_one_step_and_one_that_comes_back_is_none(visit):
    panel = visit()
    for moves in ((10, 20, 30), (40, 50), (60, 50)):
        panel.tab.receive({"held": True})
        for degrees in moves:
            panel.controls.field("firer.turret").value = degrees
    for expected in (30, 0):
        panel.undo.click()
        assert panel.situation.firer.turret == expected
    assert panel.undo.disabled and not panel.tab.address


def test_start_again_keeps_the_rulebooks_numbers_even_after_a_reload(visit):
    panel = visit(id="ir-sperber")
    panel.edit("to_hit", 14)
    panel.edit(RANGE, 20)
    again = visit(panel.tab.address, "ir-sperber")
    assert again.situation == panel.situation
    for each in (panel, again):
        each.reset.click()
        assert each.situation == each.opening.changed({"to_hit": 14})


def test_a_house_rule_is_neither_undone_nor_put_in_the_address(visit):
    set_rule(panel := visit(), OPEN, 6)
    panel.orders.give("fire", "1 1")
    address = panel.tab.address
    set_rule(panel, OPEN, 4)
    assert not wargame.load(address).values
    assert visit(address).situation.values["coc.to-hit.open"] == 4
    panel.undo.click()
    assert (panel.situation.firer.turret, panel.ruling.needs) == (0, "6+ on 2D6")


def test_start_again_leaves_a_friends_rules_behind(visit):
    set_rule(panel := visit(), OPEN, 6)
    panel.open(panel.opening.changed({OPEN: 3, "values.coc.penalty.moving": 0}))
    assert panel.ruling.needs == "4+ on 2D6" and "playing by" not in panel.below.value
    panel.reset.click()
    assert panel.ruling.needs == "8+ on 2D6"


def test_cases_and_a_running_quiz_follow_a_house_rule_set_on_any_page(visit):
    panel = visit()
    case, quiz = panel.case("Standing still", {"movement_dice": 0}), panel.quiz()
    quiz.start.click()
    house_rules.replace(house_rules.HouseRules(values={"coc.to-hit.open": 6}))
    panel.tab.receive({"returned": True})
    assert "Needs 7+" in case.card.value
    assert quiz.sitting.question.situation.values["coc.to-hit.open"] == 6
    case.load.click()
    assert panel.ruling.needs == "7+ on 2D6" and not wargame.load(panel.tab.address).values


def test_another_panels_address_is_no_error(visit):
    (first := visit()).edit("movement_dice", 0)
    second = visit(first.tab.address, "mg-burst")
    assert second.situation == second.opening and "wg-yes" in second.verdict.value


@pytest.mark.parametrize(
    "rest", ["order=nothing&dice=3", "order=fire&dice=9", "order=fire&dice=1+1"]
)
def test_dice_that_were_tampered_with_in_an_address_are_dropped(visit, rest):
    (first := visit()).edit("movement_dice", 0)
    second = visit(f"{first.tab.address}&{rest}")
    assert second.situation == first.situation and not second.orders.tray.asking


@pytest.mark.parametrize(
    ("id", "dial", "typed", "told"),
    [
        ("mg-burst", "range", 260, "260 m is LNG"),
        ("mg-burst", "range", 2010, "2010 m"),
        ("gw-shooting", "distance", 16.2, "ong range"),
    ],
)
def test_a_typed_number_is_ruled_on_as_typed(visit, id, dial, typed, told):
    panel = visit(id=id)
    panel.controls.field(dial, 1).value = typed
    assert told in unescape(re.sub("<.*?>", "", panel.working.value))
    assert panel.controls.field(dial, 1).value == typed


def test_a_dial_that_goes_out_and_back_loses_nothing(visit):
    panel = visit()
    panel.set({"firer.at": (26, 20), "target.at": (66, 20)})
    for bearing in (135, 180, 90):
        panel.controls.field("bearing").value = bearing
    assert dist(panel.situation.firer.at, panel.situation.target.at) == pytest.approx(40)
    crowd = visit(id="mg-traverse")
    for count in (2, 8):
        crowd.controls.field("crowd").value = count
    assert crowd.situation == crowd.opening


def test_a_corrected_unit_takes_its_new_figures_on_the_table(visit):
    panel = visit(id="gw-movement")
    (drawer := panel.drawer("Your own units")).receive("mine.csv", CLEAN.encode())
    panel.controls.field("tank.unit").value = "Hare"
    drawer.receive("mine.csv", CLEAN.replace("Hare,9", "Hare,7").encode())
    assert panel.situation.tank.movement == 7


def test_an_echo_of_a_value_that_has_long_stood_is_not_a_gesture(visit, monkeypatch):
    panel = visit(id="gw-shooting")
    panel.set({"distance": 17.5})
    monkeypatch.setattr("wargame.views.form.monotonic", lambda: 1e12)
    panel.set({"distance": 20})
    panel.controls.field("distance").value = 17.499999999999996
    assert dist(panel.situation.guns[0].at, panel.situation.target.at) == pytest.approx(20)


def test_a_late_echo_of_a_slider_is_not_a_gesture(visit):
    panel = visit(id="gw-shooting")
    for inches in (17.5, 20):
        panel.set({"distance": inches})
    (slider := panel.controls.field("distance")).value = 17.499999999999996
    assert (
        slider.value
        == 20
        == pytest.approx(dist(panel.situation.guns[0].at, panel.situation.target.at))
    )
    slider.value = 19.499999999999996
    assert dist(panel.situation.guns[0].at, panel.situation.target.at) == pytest.approx(19.5)
