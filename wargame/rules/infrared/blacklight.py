"""ir-blacklight: the M54 and the Tabby, whose gunner sights for himself."""

from typing import ClassVar, Literal

from wargame.kit import Book, Forbidden, Plan, Section, Verdict, field
from wargame.rules.infrared import checks, crew, firing, sighting
from wargame.rules.infrared.checks import d20
from wargame.rules.infrared.night import Common, Crewed, Driver, acting, of
from wargame.rules.infrared.units import M54, Piece, System

_AWARENESS, _RULE = "Awareness Check", "ir.m54-awareness"


class Blacklight(Crewed):
    """A vehicle with an M54 Blacklight or a Tabby."""

    section: ClassVar[str] = "ir-blacklight"
    system: ClassVar[System] = M54

    action: Literal[
        "engage",
        "swing",
        "sight",
        "fire",
        "sight-and-fire",
        "awareness",
        "ir-awareness",
        Driver,
        Common,
    ] = field("engage", "Action")
    awareness: int = checks.from_rulebook(10, "Awareness", -5, 30)
    firer: Piece = field(Piece(kind="vehicle", rig="blacklight", at=(12, 24), heading=90), "Tank")


def sight_and_fire(s: Blacklight, book: Book) -> Plan:
    raise Forbidden(M54.fire, "The gunner cannot fire in the action in which he sights.")


def ir_awareness(s: Blacklight, book: Book) -> Plan:
    raise Forbidden(_RULE, "IR gives no Awareness Check: take the ordinary one, in low light.")


def awareness(s: Blacklight, book: Book) -> Plan:
    """It comes before the crew's actions and is not one of them, so nothing is spent."""
    acting(s, "firer")
    if s.firer.aware or s.firer.actions:
        raise Forbidden(_RULE, "The Awareness Check comes once, before the crew's actions.")
    sighting.check_target(s, book, "firer")
    checks.modify(book, _AWARENESS, "ir.penalty.low-light", _RULE, "Low light")
    noticed, taken = {}, of("firer", aware=True)
    if s.contact("firer") in ("none", "lost"):
        noticed = of("firer", contact="by-eye", watching=s.target.name, no_commander=False)
    results = {"noticed": noticed | taken, "unnoticed": taken}
    need = checks.needed(book, _AWARENESS, s.awareness)
    test = d20("awareness", _AWARENESS, "to notice it", _RULE, need, *results)
    text = "The crew takes the ordinary Awareness Check, with no help from IR."
    return Plan("notice", _RULE, text, results, test)


_AT_EACH = crew.at_each_enemy(Blacklight)


def resolve(s: Blacklight, book: Book) -> Verdict:
    return SECTION.order(s.action).verdict(s, book)


SECTION: Section[Blacklight] = Section(
    Blacklight,
    resolve,
    orders=(
        crew.engage(Blacklight, crew.first_hit, _AT_EACH),
        crew.swing(Blacklight, "Turn turret"),
        crew.order("sight", "Sight", sighting.sight, "firer", ways=_AT_EACH),
        crew.order("fire", "Fire", firing.fire, "firer", ways=_AT_EACH),
        crew.order("sight-and-fire", "Sight and fire at once", sight_and_fire, "firer"),
        crew.order("awareness", "Awareness", awareness, "firer", ways=_AT_EACH),
        crew.order("ir-awareness", "IR Awareness", ir_awareness, "firer"),
        *crew.drivers_orders(Blacklight),
        *crew.common_orders(Blacklight),
    ),
    dials=crew.dials(Blacklight),
    idle=crew.idle,
    bystanders=crew.BYSTANDERS,
)
