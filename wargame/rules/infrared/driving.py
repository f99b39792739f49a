"""Moving in the dark: the driver's own IR, guiding him without it, and the target's move."""

from collections.abc import Callable
from math import dist
from typing import Any

from wargame.kit import (
    DONE,
    Book,
    Forbidden,
    Marches,
    Plan,
    Point,
    Way,
    When,
    at_most,
    inches,
    moved,
    moving,
)
from wargame.rules.infrared import light
from wargame.rules.infrared.night import MOVE, Crewed, Night, acting, of
from wargame.rules.infrared.units import M54, Piece

_ROOM = 0.5
_SHORT_MOVE = 2


def _turned(s: Night, role: str) -> dict[str, Any]:
    return {} if s.turn_to is None else of(role, heading=s.turn_to)


def _destination(s: Night, book: Book, role: str, rule: str) -> tuple[Point, str]:
    """Where a move straight ahead ends, and how far that is in words."""
    piece, length, short = s.after(_turned(s, role)).piece(role), s.move, ""
    stop = s.barrier(book, _barred(role), piece.at, piece.heading) if piece.is_vehicle else None
    if stop and at_most(stop[1], length):
        length, short = round(stop[1], 4) - _ROOM, f", stopping at the {stop[0].title}"
        if at_most(length, 0) or not book.value("ir.stops-short"):
            raise Forbidden(rule, f"The {stop[0].title} is in the way.")
    if not s.table.holds(end := moved(piece.at, piece.heading, length)):
        raise Forbidden(rule, "That move would leave the table.")
    others = (each for each in (*s.ours, *s.theirs) if each is not s.piece(role))
    if any(dist(each.at, end) < _ROOM for each in others):
        raise Forbidden(rule, "That move would end on top of another unit.")
    return end, f"{inches(length)} straight ahead{short}"


def marching(role: str, movers: Callable[[Piece], bool], when: When, **keys: Any) -> Marches:
    """The hint for the order by which these movers move, in this role."""

    def towards(unit: Piece, heading: float | None, length: float) -> list[Way]:
        far = min(max(_ROOM, length), MOVE)
        way = Way(
            {role: unit}, keys | {"move": far, "turn_to": heading}, label=moving(far, heading)
        )
        return [way] if movers(unit) else []

    def reach(unit: Piece, book: Book) -> float:
        return MOVE if unit.actions < book.number("ir.actions-a-turn") else 0

    return Marches(
        when,
        lambda unit, heading: [*towards(unit, heading, MOVE), *towards(unit, heading, _SHORT_MOVE)],
        barred=lambda unit: _barred(role) if unit.is_vehicle else "",
        berth=lambda _: _ROOM,
        towards=towards,
        reach=reach,
    )


def _barred(role: str) -> str:
    return f"ir.impassable.{'target' if role == 'target' else 'driven'}"


def guide(s: Crewed, book: Book) -> Plan:
    piece, changes = s.piece(s.bearer), acting(s, s.bearer, at_viewer=True)
    if light.driver_sees(piece):
        raise Forbidden("ir.direct-driver", "The driver's own IR works, so he needs no guide.")
    if not light.spotlight(book, piece):
        raise Forbidden("ir.direct-driver", "The spotlight is out too: nobody can see the way.")
    who = "commander or the gunner" if s.system is M54 else "commander"
    text = f"The {who} spends an action guiding the driver by the spotlight."
    changes |= of(s.bearer, guided=True, lamp_on=True)
    return Plan("guide", "ir.direct-driver", text, {DONE: changes})


def drive(s: Crewed, book: Book) -> Plan:
    """A move straight ahead, as if by day."""
    turned = _turned(s, s.bearer)
    piece, changes = s.after(turned).piece(s.bearer), acting(s, s.bearer) | turned
    end, how_far = _destination(s, book, s.bearer, "ir.driver")
    if light.driver_sees(piece):
        if not piece.buttoned_up:
            raise Forbidden("ir.driver", "To drive as by day, the driver must be buttoned up.")
        rule, how = "ir.driver", "by his own lamp"
        changes |= of(s.bearer, driver_lamp_on=True)
    else:
        rule, how = "ir.direct-driver", "guided through the spotlight's light"
        if not piece.guided:
            raise Forbidden(rule, "The driver has no working IR: spend an action guiding him.")
        if not light.lit_by(s, book, [piece], end):
            raise Forbidden(rule, "A guided driver must keep inside the spotlight's light.")
    text = f"As if by day, {how}, the driver drives {how_far}."
    return Plan("drive", rule, text, {DONE: changes | of(s.bearer, at=end)})


def target_moves(s: Night, book: Book) -> Plan:
    changes, (end, how_far) = acting(s, "target"), _destination(s, book, "target", "ir.resight")
    changes |= of("target", at=end) | _turned(s, "target")
    return Plan("move", "ir.resight", f"The target moves {how_far}.", {DONE: changes})
