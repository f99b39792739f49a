"""mg-burst: one burst, from the rate declared to the damage done."""

from typing import ClassVar

from wargame.kit import (
    Book,
    Changes,
    Control,
    Dial,
    Dice,
    Headline,
    Measure,
    Order,
    Procedure,
    Section,
    Situation,
    Verdict,
    field,
    percent,
    those_that_apply,
)
from wargame.rules.aftermath import damage, ladder
from wargame.rules.aftermath.units import FURTHEST, Gun, Shelter


class Burst(Shelter, Gun, Situation):
    """One burst at one target."""

    section: ClassVar[str] = "mg-burst"

    distance: float = field(200.0, "Distance", 0, FURTHEST, unit="m", step=5)


def aim(s: Burst, book: Book) -> tuple[ladder.Ladder, damage.Bullet]:
    step = ladder.step_at(book, s.weapon, s.distance)
    tries = ladder.climb_down(book, s, ladder.needed(book, s.bcs, step))
    damage.cite_factors(book, tries.rungs)
    bullet = damage.fired(book, s, step)
    if not (barrier := damage.barrier_of(book, s)):
        book.confirm("mg.barrier", "A soft target has barrier 0.")
    return tries, bullet._replace(barrier=barrier)


def resolve(s: Burst, book: Book) -> Verdict:
    tries, bullet = aim(s, book)
    found = tries.odds
    factors = damage.factor_odds(found)
    names = {halves: f"{halves / 2:g}" if halves else "miss" for halves in sorted(factors.weights)}
    measures = {
        "rate": ladder.rate_measure(found),
        "rounds": ladder.rounds_measure(book, found.map(lambda rung: rung.spent)),
        "factor": Measure(
            "Rate factor", factors.map(names.get), tuple(names.values()), detail=True
        ),
        "damage": Measure("Damage", damage.damage_odds(factors, bullet), rests_on=damage.GUESS),
    }
    text = f"Needs {tries}: {percent(tries.chance)}"
    return Verdict(text, measures, Headline("to hit", tries.chance), str(tries.need))


def fire(s: Burst, book: Book) -> Procedure[Changes]:
    tries, bullet = aim(s, book)

    def procedure(dice: Dice) -> Changes:
        rung = dice.then(ladder.find_hex, tries)
        if rung.hit:
            dice.then(damage.wounds, damage.roll_factor(dice, rung.factor), bullet)
        return (("rounds", ladder.spend(dice, s.rounds, rung.spent)),)

    return procedure


def _range(s: Burst) -> Control:
    """The distance, on a slider that ends a little beyond this weapon's MAX."""
    most = max(ladder.spans(Book(s), s.weapon)[-1][2] + 100, s.distance)
    return Control("range", "Range", "real", s.distance, 0, most, 25, "m")


SECTION = Section(
    Burst,
    resolve,
    orders=(Order("fire", "Fire", fire),),
    dials={"range": Dial(_range, lambda _, metres: {"distance": metres})},
    idle=lambda s: those_that_apply(
        {"cartridge": s.bdg is not None, "cover": s.barrier is not None}
    ),
)
