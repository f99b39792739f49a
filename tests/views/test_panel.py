from random import Random

import ipywidgets as w
import pytest
from ipywidgets.widgets.widget import _instances as open_widgets

import wargame
from tests.support import every_section, shaken
from wargame.files import sheets
from wargame.forms import controls
from wargame.views.panel import DRAWERS, MORE

ASSUMED = "Change a value"


@pytest.fixture
def panel():
    return wargame.Panel("coc-turrets")


def test_a_slider_changes_the_verdict_and_the_marks(panel):
    before = list(panel.board.describe())
    panel.controls.field("movement_dice").value = 0
    assert "Needs 6+ on 2D6: 72.2%" in panel.verdict.value
    assert list(panel.board.describe()) != before


def test_bad_input_is_refused_in_the_controls_own_words_and_changes_nothing(panel):
    (settings := panel.drawer(MORE)).refresh("target")
    settings.form.field("target.at").value = 99
    assert panel.tab.problem.startswith("Target’s position: [99, 30] is off the table")
    assert (panel.situation, settings.form.field("target.at").value) == (panel.opening, 43.32)
    panel.edit("target.at", panel.situation.firer.at)
    assert "is the same spot as Firer’s position" in panel.tab.problem
    settings.form.field("target.at").value = 40
    assert not panel.tab.problem


def test_a_failure_of_the_workbook_itself_is_shown_too(panel):
    assert not panel.guarded(lambda: 1 / 0)
    assert "ZeroDivisionError" in panel.tab.problem


def test_terrain_is_added_moved_and_removed(panel):
    settings = panel.drawer(MORE)
    settings.adder.widget.value = "Terrain: smoke"
    settings.form.field("terrain.2.at", 0).value = 35
    settings.form.field("terrain.2.at", 1).value = 25
    settings.form.field("terrain.2.depth").value = 2
    assert "the smoke is in the way" in panel.verdict.value
    settings.remove.click()
    assert panel.situation == panel.opening


def test_an_assumed_value_is_changed_where_it_is_listed(panel):
    assumed = panel.drawer(ASSUMED)
    assumed.form.field("values.coc.to-hit.open").value = 6
    assert "Needs 8+ on 2D6: 41.7%" in panel.verdict.value
    assumed.form.field("target.armour").value = 1
    assumed.restore.click()
    assert panel.situation == panel.opening


def test_firing_leaves_the_barrel_on_the_target_and_undo_takes_it_back(panel):
    panel.orders.tray.typed = "1 1"
    panel.orders.buttons["fire"].click()
    assert panel.controls.field("firer.turret").value == pytest.approx(60, abs=0.01)
    panel.undo.click()
    assert panel.situation == panel.opening


def test_a_case_loads_into_its_panel_and_leaves_it_alone_until_then(panel):
    case = panel.case("Standing still", {"movement_dice": 0})
    assert "Needs 6+" in case.text()
    assert panel.situation == panel.opening
    case.load.click()
    assert panel.controls.field("movement_dice").value == 0


def test_a_thousand_moves_make_no_more_widgets(panel):
    panel.drawer(ASSUMED)
    slider = panel.controls.field("firer.turret")
    for degrees in range(-180, 180, 5):
        slider.value = degrees
    slider.value = 0
    before = len(open_widgets)
    for move in range(1, 1001):
        slider.value = move * 7 % 360 - 180
    slider.value = 0
    assert len(open_widgets) == before
    assert panel.situation == panel.opening


@every_section
def test_any_situation_can_be_shown_with_every_drawer_open(id):
    panel, random = wargame.Panel(id), Random(id)
    settings = panel.drawer(MORE)
    for title in parts(panel):
        panel.drawer(title)
        panel.open(situation := shaken(panel.section, random))
        for _, path in settings.part.widget.options:
            settings.part.widget.value = path
        for view in panel.views.options:
            panel.views.value = view
        assert not panel.tab.problem
        assert panel.situation == situation
        assert panel.text().startswith(wargame.resolve(situation).verdict)


def parts(panel):
    titles = [title for group in DRAWERS.values() for title in group]
    own = sheets.kinds_in(panel.section.situation)
    return [title for title in titles if own or title != "Your own units"]


def inputs(widget):
    if isinstance(widget, w.ValueWidget | w.Button) and not isinstance(widget, w.HTML):
        yield widget
    for child in getattr(widget, "children", ()):
        yield from inputs(child)


@every_section
def test_every_control_has_a_label_and_every_handle_can_be_typed(id):
    panel = wargame.Panel(id)
    for title in (MORE, *parts(panel)):
        panel.drawer(title)
    assert not [each for each in inputs(panel.widget) if not each.description]
    typed = {each.path for each in controls.leaves(panel.situation)}
    for board in panel.section.scene(panel.situation).boards:
        assert {handle.path for handle in board.handles} <= typed


@pytest.mark.parametrize(
    ("id", "order", "dice", "swap"),
    [
        ("gw-landship", "every-turn", "6 1 6 6", {"target.unit": "Mk A Whippet"}),
        ("ir-damage", "mishap", "20", {"rig": "uhu"}),
        ("coc-turrets", "fire", "1 1", {"target.unit": "Tiger I"}),
    ],
)
def test_the_last_units_dice_go_when_another_takes_its_place(id, order, dice, swap):
    (panel := wargame.Panel(id)).orders.give(order, dice)
    panel.set({"values": {}})
    assert panel.orders.log
    panel.set(swap)
    assert not panel.orders.log and "come through" not in panel.ruling.verdict
