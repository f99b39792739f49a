"""Moving a unit to a point of the table, by whatever orders its game has for that."""

from collections.abc import Iterator
from math import dist
from typing import Any

from wargame.core.hints import Marches
from wargame.core.order import Order
from wargame.core.rulebook import Book
from wargame.core.section import Section
from wargame.play.battle.battle import Battle
from wargame.play.battle.orders import UnitOrder, cast_for, suits
from wargame.table.angles import Point, bearing, turn

_STRAIGHT_ON = 8
"""Degrees off its heading that a hand is taken not to have meant."""


def _marches(battle: Battle, name: str) -> Iterator[tuple[Section[Any], Order[Any], Marches]]:
    unit = battle.units[name]
    for section, order in battle.scenario.ruleset.orders:
        hint = order.hint
        if (
            isinstance(hint, Marches)
            and suits(section, order, unit)
            and hint.towards(unit, None, 1)
        ):
            yield section, order, hint


def reach(battle: Battle, name: str) -> float | None:
    """The furthest that it could still go this turn. None if the rules here do not move it."""
    unit, book = battle.units[name], Book(battle.scenario)
    hints = (hint for *_, hint in _marches(battle, name))
    return max((hint.reach(unit, book) if unit.fighting else 0 for hint in hints), default=None)


def is_costly(order: UnitOrder) -> bool:
    return isinstance(hint := order.cast.order.hint, Marches) and hint.costly


def towards(battle: Battle, name: str, point: Point) -> list[UnitOrder]:
    """Each way of going there, or as far that way as it can, be it allowed or refused."""
    unit, setup, position = battle.units[name], battle.scenario, battle.position
    heading = round(bearing(unit.get("at"), point)) % 360
    turning = abs(turn(unit.get("heading"), heading)) > _STRAIGHT_ON
    length = round(dist(unit.get("at"), point), 1)
    return [
        UnitOrder(
            cast_for(setup, position, section, order, way), position, None, way.label
        ).heeded()
        for section, order, hint in _marches(battle, name)
        for way in hint.towards(unit, heading if turning else None, length)
    ]
