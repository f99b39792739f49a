"""Every order of every section, given by its button, with each unit in each role."""

from random import Random

import pytest

import wargame
from tests.support import shaken
from wargame.core.rulebook import Book
from wargame.core.ruling import Forbidden
from wargame.dice import Roller
from wargame.forms import adding, controls

with_orders = pytest.mark.parametrize("id", [each.id for each in wargame.sections() if each.orders])


def allowed(order, situation):
    try:
        order.plan(situation, Book(situation))
    except Forbidden:
        return False
    return True


def castings(section):
    """The opening with each unit in each role. A game with no roster has rigs or weapons."""
    yield section.opening
    for name, role in section.roles.items():
        start, piece = section.opening, name
        if role.kind == "list":
            start = start if start.get(name) else adding.with_another(start, name)
            piece = f"{name}.0"
        for key in {"unit", "rig", "weapon"} & role.item.controls().keys():
            roster = [each.unit for each in role.item.roster().values()] if key == "unit" else ()
            for choice in roster or role.item.controls()[key].choices:
                yield start.changed({f"{piece}.{key}": choice})


def press_each(panel, situation):
    """Gives the orders that were allowed."""
    given = [order.id for order in panel.section.orders if allowed(order, situation)]
    for id in given:
        panel.open(situation)
        assert "wg-hidden" not in panel.orders.buttons[id]._dom_classes, (id, situation)
        rolled = Roller(id)
        expected = panel.section.carry_out(situation, id, rolled)
        panel.orders.tray.typed = " ".join(face for throw in rolled.log for face in throw.typed)
        panel.orders.buttons[id].click()
        assert not panel.tab.problem, (id, situation)
        assert (panel.situation, panel.orders.log) == (expected, rolled.log)
    return given


@with_orders
def test_with_each_unit_in_each_role_every_legal_order_has_a_button_that_works(id):
    panel = wargame.Panel(id)
    given = [press_each(panel, situation) for situation in castings(panel.section)]
    assert any(panel.section.orders[0].id in each for each in given)


@with_orders
def test_from_any_situation_one_legal_order_can_follow_another(id):
    section, random, given = wargame.section(id), Random(id), set()
    for _ in range(40):
        situation = shaken(section, random)
        for _ in range(6):
            legal = [order for order in section.orders if allowed(order, situation)]
            assert all(order.offered(situation) for order in legal), situation
            if legal:
                given.add((order := random.choice(legal)).id)
                situation = section.carry_out(situation, order.id, Roller(random.randrange(999)))
                assert section.scene(situation).boards
    assert len(given) >= len(section.orders) / 2


@pytest.mark.parametrize("tank", ["Mk IV Female", "Mk IV Male", "Mk A Whippet", "A7V"])
def test_a_tank_has_a_fire_button_and_no_choice_of_bombardment(tank):
    panel = wargame.Panel("gw-shooting")
    panel.set({"guns.0.unit": tank})
    assert "fire" in press_each(panel, panel.situation)
    assert "fire" not in [c.path for c in controls.main_controls(panel.section, panel.situation)]
