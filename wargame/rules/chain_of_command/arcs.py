"""coc-arcs (15, 15.1): which of a vehicle's weapons can fire at a target."""

from typing import ClassVar

from wargame.kit import Book, Section, Verdict, bearing_dial, field, those_that_apply
from wargame.rules.chain_of_command import firing, turrets
from wargame.rules.chain_of_command.firing import Band, Firing
from wargame.rules.chain_of_command.units import Choice, Vehicle, Weapon


class Arcs(Firing):
    """One vehicle's weapons, and something to point them at."""

    section: ClassVar[str] = "coc-arcs"

    weapon: Choice = field("heaviest", "Weapon")
    target: Vehicle = field(Vehicle(unit="Cromwell", at=(36, 34), heading=220), "Target")


def bear(s: Arcs, book: Book, weapon: Weapon) -> Band:
    firing.check_fighting(s.firer)
    firing.check_ready(s, book, weapon)
    firing.check_fighting(s.target)
    if turrets.aims_at_hull(book, s.firer, weapon):
        book.figures("target", s.target, "length", "width")
    return turrets.engage(s, book, weapon, s.target.block)


def what_comes_first(band: Band) -> str:
    """What has to happen before the weapon fires."""
    if band.pivot_dice:
        return ", once the driver has pivoted"
    return ", once the turret has turned" if band.turret_turns else ""


def resolve(s: Arcs, book: Book) -> Verdict:
    weapon = firing.chosen(book, s.firer, s.weapon)
    band = bear(s, book, weapon)
    book.confirm("coc.once", "It gets one firing this Phase.")
    return Verdict(
        f"The {weapon.name} can fire at the {s.target.called}{what_comes_first(band)}.", {}
    )


SECTION: Section[Arcs] = Section(
    Arcs,
    resolve,
    dials={"bearing": bearing_dial("firer", "target")},
    idle=lambda s: those_that_apply(
        {"firer.turret": s.firer.turret_speed == "none", "firer.mount": s.firer.mounted == "none"}
    ),
)
