"""ir-uhu: a searchlight that lights targets for other vehicles, and dislikes being driven."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import product
from typing import ClassVar, Literal

from wargame.kit import DONE, Battlefield, Book, Plan, Section, Test, Verdict, Way, field
from wargame.rules.infrared import crew, driving, firing, mending, sighting
from wargame.rules.infrared.mending import Mishap
from wargame.rules.infrared.night import Common, Crewed, Driver, of
from wargame.rules.infrared.units import UHU, Piece, System

_PANTHER = Piece(kind="vehicle", rig="sperber", at=(12, 12), heading=90, lamp_on=False)


class Uhu(Crewed):
    """An Uhu, and a `firer` that shoots by its light."""

    section: ClassVar[str] = "ir-uhu"
    system: ClassVar[System] = UHU
    bearer: ClassVar[str] = "uhu"

    action: Literal["engage", "swing", "sight", "direct", "fire", "swing-firer", Driver, Common] = (
        field("engage", "Action")
    )
    bog_check: bool = field(False, "The move takes a Bog Check")
    uhu: Piece = field(Piece(kind="vehicle", rig="uhu", at=(10, 24), heading=90), "Uhu")
    firer: Piece = field(_PANTHER, "Firer")
    target: Piece = field(Piece(kind="vehicle", at=(54, 24), heading=180), "Target")


def drive(s: Uhu, book: Book) -> Plan:
    move = driving.drive(s, book)
    hazard = mending.hazard(book, UHU, Mishap("jolt", move=s.move, bog_check=s.bog_check))
    book.cite(hazard.rule, hazard.text)
    if s.uhu.spotlight != "working":
        return move
    moved = move.results[DONE]
    damaged = {**moved, **of("uhu", spotlight="damaged")}
    results = {"unharmed": moved, "damaged": damaged}
    test = Test(
        "jolt", "The jolt", "that the searchlight survives the move", (mending.strike, hazard)
    )
    return replace(move, results=results, test=test)


def _by_each_uhu(firer: Piece, field: Battlefield) -> Iterator[Way]:
    uhus = [each for each in field.friends if each.system is UHU]
    for uhu, enemy in product(uhus if firer.system not in (None, UHU) else (), field.enemies):
        yield Way({"uhu": uhu, "firer": firer, "target": enemy}, target=enemy)


def resolve(s: Uhu, book: Book) -> Verdict:
    return SECTION.order(s.action).verdict(s, book)


SECTION: Section[Uhu] = Section(
    Uhu,
    resolve,
    orders=(
        crew.engage(Uhu, crew.first_hit, _by_each_uhu),
        crew.swing(Uhu, "Swing Uhu"),
        crew.order("sight", "Sight", sighting.sight, "firer"),
        crew.order("direct", "Direct", firing.direct, "firer"),
        crew.order("fire", "Fire", firing.fire, "firer"),
        crew.order(
            "swing-firer", "Swing firer's lamp", partial(sighting.swing, role="firer"), "firer"
        ),
        *crew.drivers_orders(Uhu, "Drive Uhu", drive),
        *crew.common_orders(Uhu),
    ),
    dials=crew.dials(Uhu),
    idle=crew.idle,
    bystanders=crew.BYSTANDERS,
)
