"""The roll to hit: its range step, and the ladder of slower rates that each miss leads down."""

from fractions import Fraction
from typing import Literal, NamedTuple

from wargame.kit import Book, Dice, Forbidden, Measure, Odds, counted, exact, spoken
from wargame.rules.aftermath.units import BANDS, STEPS, Band, Gun, RangeStep, Weapon


class Need(NamedTuple):
    score: int
    sides: int

    def __str__(self) -> str:
        return f"{self.score} or less on D{self.sides}"


def spans(book: Book, weapon: Weapon) -> list[tuple[RangeStep, int, int]]:
    """Each step, with the distance that it starts beyond and the last that it includes."""
    found, start = [], 0
    for step, end in zip(STEPS, book.table(f"mg.range.{weapon.lower()}"), strict=True):
        if end > start:
            found.append((step, start, end))
            start = end
    return found


def step_at(book: Book, weapon: Weapon, distance: float) -> RangeStep:
    for step, _, end in spans(book, weapon):
        if distance <= end:
            book.reckon(
                "mg.range", f"{distance:.12g} m is {step} for the {weapon} (up to {end} m)."
            )
            return step
    raise Forbidden("mg.range", f"{distance:.12g} m is beyond the {weapon}'s MAX range of {end} m.")


def needed(book: Book, bcs: int, step: RangeStep) -> Need:
    change = book.table("mg.by-step.bcs")[STEPS.index(step)]
    book.modify("BCS", change, "mg.by-step.bcs", f"{step} range")
    score, sides = bcs + book.total("BCS"), book.number("mg.to-hit.die")
    sure = int(book.value("mg.to-hit.extremes"))
    limited = min(max(score, sure), sides - sure)
    if sure and limited != score:
        book.confirm("mg.to-hit.extremes", f"A 1 always hits and a {sides} always misses.")
    return Need(limited, sides)


class Rung(NamedTuple):
    """Where the ladder ends: the band that found the hex, or "miss"."""

    band: Band | Literal["single-round", "miss"]
    spent: int
    """Rounds fired by then, the misses included."""
    factor: str = ""
    """The rate factor's dice. A single round has none."""

    @property
    def hit(self) -> bool:
        return self.band != "miss"


class Ladder(NamedTuple):
    need: Need
    rungs: tuple[Rung, ...]
    miss: Rung

    @property
    def odds(self) -> Odds[Rung]:
        return exact(find_hex, self)

    @property
    def chance(self) -> Fraction:
        return 1 - self.odds[self.miss]

    def __str__(self) -> str:
        rolls = "one roll" if len(self.rungs) == 1 else f"up to {len(self.rungs)} rolls"
        return f"{self.need}, with {rolls}"


def band_name(band: str) -> str:
    return {"minigun": "minigun rate", "single-round": "one round"}.get(band, f"{spoken(band)} rpm")


def band_of(book: Book, rpm: int) -> Band:
    slow, middling, fast = book.table("mg.rate.edges")
    if rpm < slow:
        return "under-500"
    if rpm < middling or (rpm == middling and book.reading("mg.at-750") == "lower-band"):
        return "500-750"
    if rpm <= fast:
        return "751-1000"
    return "over-1000" if rpm < book.number("mg.rate.minigun") else "minigun"


def rounds_for(book: Book, band: str) -> int:
    """What one action phase or one traverse fires."""
    return book.number(f"mg.ammunition.{band}")


def traverse_limit(book: Book, band: str) -> int:
    return book.number(f"mg.traverse-limit.{band}")


def rung_at(book: Book, band: Band, wasted: int = 0) -> Rung:
    return Rung(band, wasted + rounds_for(book, band), book.value(f"mg.factor.{band}"))


def check_rounds(gun: Gun, wanted: int) -> None:
    if gun.rounds < wanted:
        text = f"That takes {counted(wanted, 'round')}, and the gun has {gun.rounds}."
        raise Forbidden("mg.ammunition", text)


def _bands_tried(book: Book, first: Band) -> list[Band]:
    """He rolls again only while the rate stays above 500."""
    lower = BANDS[BANDS.index("500-750") : BANDS.index(first)]
    if lower and book.reading("mg.retry-band") == "stops":
        lower = lower[1:]
    return [first, *reversed(lower)]


def climb_down(book: Book, gun: Gun, need: Need) -> Ladder:
    """Every roll that the gunner may make, as far as the rule and his ammunition allow."""
    first = band_of(book, gun.rpm)
    book.reckon("mg.rate", f"{gun.rpm} rounds a minute is the {spoken(first)} band.")
    check_rounds(gun, rounds_for(book, first))
    rungs: list[Rung] = []
    wasted = 0
    for band in _bands_tried(book, first):
        if (rung := rung_at(book, band, wasted)).spent > gun.rounds:
            book.cite("mg.ammunition", f"Too few rounds remain to roll at {band_name(band)}.")
            break
        rungs.append(rung)
        wasted = rung.spent if book.value("mg.to-hit.misses-spend") else 0
    again = ", then ".join(spoken(rung.band) for rung in rungs[1:])
    after = f"he rolls again at {again}" if again else "he may not roll again"
    book.confirm("mg.procedure", "The gunner declares his rate, then rolls to hit the hex.")
    book.cite("mg.miss", f"A miss costs him a band, and {after}.")
    return Ladder(need, tuple(rungs), Rung("miss", wasted))


def find_hex(dice: Dice, ladder: Ladder) -> Rung:
    score, sides = ladder.need
    for tried, rung in enumerate(ladder.rungs):
        rule = "mg.miss" if tried else "mg.procedure"
        if dice.passes(f"To hit ({band_name(rung.band)})", rule, score, sides=sides, low=True):
            return rung
    return ladder.miss


def spend(dice: Dice, rounds: int, spent: int) -> int:
    """The rounds left."""
    dice.say(f"{counted(spent, 'round')} fired, {rounds - spent} left.", "mg.ammunition")
    return rounds - spent


def rate_measure(found: Odds[Rung]) -> Measure:
    bands = found.map(lambda rung: rung.band)
    return Measure("The rate that hits", bands, (*reversed(BANDS), "miss"))


def rounds_measure(book: Book, spent: Odds[int]) -> Measure:
    least, most = min(spent.weights), max(spent.weights)
    varied = f"{least} to {most} rounds, {float(spent.mean()):.0f} on average"
    book.cite("mg.ammunition", f"It fires {varied if least < most else counted(most, 'round')}.")
    return Measure("Rounds fired", spent, detail=True)
