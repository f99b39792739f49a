"""What breaks a lamp, and how it is mended."""

from typing import Literal, NamedTuple

from wargame.kit import Book, Dice, at_most, inches
from wargame.rules.infrared import checks
from wargame.rules.infrared.checks import SIDES, User
from wargame.rules.infrared.units import PORTABLE, SPERBER, UHU, Condition, System

Event = Literal["blast", "prone", "jolt", "heavy-fire", "none"]
REPAIR = "Repair"
EVENTS = {
    "blast": "A blast",
    "prone": "Being forced prone",
    "jolt": "A jolt",
    "heavy-fire": "Heavy fire",
}


class Mishap(NamedTuple):
    event: Event
    calibre: float = 0
    move: float = 0
    bog_check: bool = False


class Hazard(NamedTuple):
    rule: str
    text: str
    table: tuple[str, ...] = ("unharmed",)
    """What each face of the D20 does; or the one result, if there is no roll."""


class Repair(NamedTuple):
    rule: str
    need: int
    half: bool
    actions: int
    every_action: bool
    """Each action has a check of its own."""
    limit: int

    @property
    def text(self) -> str:
        check = f"{'half' if self.half else 'full'} Skill Check"
        if self.actions == 1:
            return f"one action, one {check}"
        return f"two actions, {f'a {check} in each' if self.every_action else f'one {check}'}"


class Lamp(NamedTuple):
    condition: Condition
    repairs: int


def hazard(book: Book, system: System, mishap: Mishap, *, drivers: bool = False) -> Hazard:
    """What a mishap can do to a system's spotlight, or to its driver's light."""
    event, harms = EVENTS[mishap.event], system.value("mishaps")
    if drivers and system is UHU:
        system, harms = SPERBER, "ir.uhu.driver-mishaps"
    rule = "ir.heavy-fire" if mishap.event == "heavy-fire" else system.damage
    if mishap.event not in book.table(harms):
        book.confirm(harms, "A mishap that is not listed for a rig is taken to do nothing to it.")
        return Hazard(rule, f"{event} does nothing to this light.")
    if mishap.event == "heavy-fire":
        least = book.length("ir.heavy-calibre")
        if not at_most(least, mishap.calibre):
            return Hazard(rule, f"Fire of less than {least:g}mm does the light no harm.")
        text = f"Fire of {least:g}mm or more on its mounting destroys it outright."
        return Hazard(rule, text, ("destroyed",))
    if mishap.event == "jolt" and not mishap.bog_check:
        safe = book.length("ir.uhu.safe-move")
        if at_most(mishap.move, safe):
            return Hazard(rule, f"Up to {inches(safe)} in an action, with no Bog Check, is safe.")
    damaged = book.number(system.value("damaged-on"))
    destroyed = _destroyed_on(book, system, "damage")
    table = tuple(
        "destroyed" if face >= destroyed else "damaged" if face >= damaged else "unharmed"
        for face in range(1, SIDES + 1)
    )
    worse = f" and destroys it on {destroyed}+" if destroyed <= SIDES else ""
    return Hazard(rule, f"{event} damages it on {damaged}+{worse}, on a D20.", table)


def _destroyed_on(book: Book, system: System, roll: str) -> int:
    if system is PORTABLE and book.reading("ir.destroyed-roll") == roll:
        return book.number("ir.infantry.destroyed-on")
    return SIDES + 1


def repair(
    book: Book, system: System, skill: int, user: User = "issued", *, drivers: bool = False
) -> Repair:
    rule = system.repair
    if drivers and system is UHU:
        book.cite(rule, "The Uhu driver's light is mended as a Sperber is.")
        system = SPERBER
    if system is PORTABLE:
        checks.user_penalty(book, user, REPAIR, "repairs")
    half = book.value(system.value("repair-check")) == "half"
    need = checks.needed(book, REPAIR, checks.half(book, skill) if half else skill)
    if (destroyed := _destroyed_on(book, system, "repair")) <= SIDES:
        book.cite("ir.fragile", f"A repair roll of {destroyed}+ destroys it.")
        need = min(need, destroyed - 1)
    every_action = system is not UHU or book.reading("ir.uhu-checks") == "each-action"
    actions, limit = (book.number(system.value(name)) for name in ("repair-actions", "repairs"))
    return Repair(rule, need, half, actions, every_action, limit)


def strike(dice: Dice, hazard: Hazard) -> str:
    """The harm that a mishap does."""
    if len(hazard.table) == 1:
        return hazard.table[0]
    return dice.look_up("Damage roll", hazard.rule, hazard.table)


def harmed(condition: Condition, harm: str) -> Condition:
    if harm == "unharmed" or condition == "lost":
        return condition
    return "lost" if harm == "destroyed" else "damaged"


def mendable(lamp: Lamp, repair: Repair) -> bool:
    return lamp.condition in ("damaged", "mending") and lamp.repairs < repair.limit


def mend(dice: Dice, lamp: Lamp, repair: Repair) -> Lamp:
    """One action of repair work."""
    last = repair.actions == 1 or lamp.condition == "mending"
    checked = last or repair.every_action
    if checked and not checks.check(dice, REPAIR, repair.rule, repair.need, "passed", ""):
        dice.say("A failed repair is final: the light is lost.", repair.rule)
        return Lamp("lost", lamp.repairs + 1)
    if not last:
        dice.say("The repair is half done, and must go on in the very next action.", repair.rule)
        return Lamp("mending", lamp.repairs)
    dice.say("The light works again.", repair.rule)
    return Lamp("working", lamp.repairs + 1)
