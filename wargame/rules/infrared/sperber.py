"""ir-sperber: the commander's viewer, the gunner whom he directs, and the cupola LMG."""

from typing import ClassVar, Literal

import shapely
from shapely.geometry.base import BaseGeometry

from wargame.kit import (
    Book,
    Forbidden,
    Plan,
    Section,
    Verdict,
    at_most,
    field,
    in_arc,
    inches,
    rectangle,
)
from wargame.rules.infrared import crew, firing, sighting
from wargame.rules.infrared.night import Common, Crewed, Driver
from wargame.rules.infrared.units import SPERBER, Piece, System

_LMG = "ir.sperber-lmg"


class Sperber(Crewed):
    """A tank with the Sperber Falcon on its cupola."""

    section: ClassVar[str] = "ir-sperber"
    system: ClassVar[System] = SPERBER

    action: Literal["engage", "swing", "sight", "direct", "fire", "fire-lmg", Driver, Common] = (
        field("engage", "Action")
    )
    firer: Piece = field(Piece(kind="vehicle", rig="sperber", at=(12, 24), heading=90), "Tank")


def footprint(book: Book, tank: Piece) -> BaseGeometry:
    """What the LMG's shadow is measured from."""
    if book.value("ir.sperber.shadow-from") == "centre":
        return shapely.Point(tank.at)
    return rectangle(tank.at, tank.heading, tank.length, tank.width)


def fire_lmg(s: Sperber, book: Book) -> Plan:
    tank = s.firer
    if tank.cupola != "lmg":
        raise Forbidden(_LMG, "No LMG is fitted beside the viewer.")
    arc, shadow = book.degrees("ir.sperber.lmg-field"), book.length("ir.sperber.lmg-shadow")
    if not in_arc(tank.at, tank.heading + tank.lamp, arc / 2, s.target.at):
        raise Forbidden(_LMG, f"The target is outside the LMG's {arc:g}° field: swing first.")
    if at_most(footprint(book, tank).distance(shapely.Point(s.target.at)), shadow):
        raise Forbidden(_LMG, f"The target is inside the LMG's {inches(shadow)} shadow.")
    return firing.fire(s, book, lmg=True)


_AT_EACH = crew.at_each_enemy(Sperber)


def resolve(s: Sperber, book: Book) -> Verdict:
    return SECTION.order(s.action).verdict(s, book)


SECTION: Section[Sperber] = Section(
    Sperber,
    resolve,
    orders=(
        crew.engage(Sperber, crew.first_hit, _AT_EACH),
        crew.swing(Sperber, "Swing"),
        crew.order("sight", "Sight", sighting.sight, "firer", ways=_AT_EACH),
        crew.order("direct", "Direct", firing.direct, "firer", ways=_AT_EACH),
        crew.order("fire", "Fire", firing.fire, "firer", ways=_AT_EACH),
        crew.order(
            "fire-lmg",
            "Fire LMG",
            fire_lmg,
            "firer",
            ways=crew.with_small_arms(_AT_EACH, always=True),
        ),
        *crew.drivers_orders(Sperber),
        *crew.common_orders(Sperber),
    ),
    dials=crew.dials(Sperber),
    idle=crew.idle,
    bystanders=crew.BYSTANDERS,
)
