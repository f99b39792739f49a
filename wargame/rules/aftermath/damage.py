"""From a bullet's damage group (BDG) to damage: range, then rate factor, then barrier.

The factor's dice are stated. What the factor does is assumed, and the formula is a fan's, so every
measure that comes from `damage_odds` is marked as resting on `GUESS`.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from wargame.kit import Book, Dice, Odds, Total, exact, spoken
from wargame.rules.aftermath.ladder import Rung, band_name
from wargame.rules.aftermath.units import STEPS, Gun, RangeStep, Shelter

GUESS = "damage rules that the section does not print"
_ONE_ROUND = 2
"""Factors are counted in halves, to keep to whole numbers."""


@dataclass(frozen=True)
class _Factor(Total):
    def tell(self, result: int) -> str:
        return f"half of {result} is {result / 2:g}"


@dataclass(frozen=True)
class _Damage(Total):
    bonus: int

    def judge(self, total: int) -> int:
        return total + self.bonus

    def tell(self, result: int) -> str:
        return f"{result - self.bonus} + {self.bonus} = {result} damage"

    def __str__(self) -> str:
        return f"{self.count}D{self.sides}+{self.bonus}" if self.count else "none"


class Bullet(NamedTuple):
    """All that decides damage but the factor."""

    bdg: int
    """At this range."""
    barrier: int
    by_rounds: bool
    """The factor is a number of rounds, and not a multiplier."""
    sides: int
    per_die: int
    per_point: int

    def through(self, halves: int) -> tuple[int, int]:
        """How many blows land, and the BDG that each has left beyond the barrier."""
        if self.by_rounds:
            return (halves + 1) // 2, max(0, self.bdg - self.barrier)
        return 1, max(0, self.bdg * halves // 2 - self.barrier)

    def handful(self, halves: int) -> _Damage:
        blows, bdg = self.through(halves)
        dice = -(-bdg // self.per_die)
        points = (2 * bdg + self.per_point) // (2 * self.per_point)
        return _Damage(blows * dice, self.sides, blows * points)


def _muzzle_bdg(book: Book, gun: Gun, single: bool) -> int:
    if gun.bdg is not None:
        return gun.bdg
    cartridge: str = gun.cartridge
    if cartridge == "usual":
        cartridge = book.value(f"mg.cartridge.{'firearm' if single else gun.weapon.lower()}")
    return book.number(f"mg.bdg.{cartridge.strip('.').replace('.', '-')}")


def fired(book: Book, gun: Gun, step: RangeStep, *, single: bool = False) -> Bullet:
    """The bullet as it arrives at a soft target."""
    muzzle, place = _muzzle_bdg(book, gun, single), STEPS.index(step)
    bdg = muzzle * (100 + book.table("mg.by-step.bdg-percent")[place]) // 100
    if bonus := book.table("mg.by-step.bdg-bonus")[place]:
        bdg += bonus
    if bdg != muzzle:
        rule = "mg.by-step.bdg-bonus" if bonus else "mg.by-step.bdg-percent"
        book.reckon(rule, f"At {step} range, BDG {muzzle} becomes {bdg}.")
    by_rounds = not single and book.reading("mg.factor-meaning") == "rounds"
    formula = (book.number(f"mg.damage.{name}") for name in ("die", "per-die", "per-point"))
    return Bullet(bdg, 0, by_rounds, *formula)


def barrier_of(book: Book, shelter: Shelter) -> int:
    if shelter.barrier is not None:
        value, name = shelter.barrier, "A barrier"
    elif shelter.cover != "none":
        value = book.number(f"mg.barrier.{shelter.cover}")
        name = f"The {spoken(shelter.cover)} barrier"
    else:
        return 0
    book.reckon("mg.barrier", f"{name} takes {value} off the BDG.")
    return value


def cite_factors(book: Book, rungs: Iterable[Rung]) -> None:
    halves = ", ".join(f"{each.factor} at {band_name(each.band)}" for each in rungs)
    book.reckon("mg.factor", f"The rate factor goes by the rate that hits. It is half of {halves}.")


def roll_factor(dice: Dice, factor: str) -> int:
    """The rate factor in halves, from dice such as "2D5". A single round has no dice."""
    if not factor:
        return _ONE_ROUND
    count, _, sides = factor.partition("D")
    return dice.roll("Rate factor", "mg.factor", _Factor(int(count or 1), int(sides)))


def factor_odds(found: Odds[Rung]) -> Odds[int]:
    """The odds of each factor, with 0 for a miss."""
    return found.then(lambda rung: exact(roll_factor, rung.factor) if rung.hit else Odds.certain(0))


def roll_damage(dice: Dice, halves: int, bullet: Bullet) -> int:
    blows, bdg = bullet.through(halves)
    if not bdg:
        dice.say("No BDG gets through, so there is no damage.", "mg.barrier")
    label = f"Damage from {blows} rounds of BDG {bdg}" if blows > 1 else f"Damage from BDG {bdg}"
    return dice.roll(label, "mg.damage.per-die", bullet.handful(halves))


def wounds(dice: Dice, halves: int, bullet: Bullet) -> bool:
    """Whether any damage is done. The amount is for the log and the character sheet."""
    return roll_damage(dice, halves, bullet) > 0


@lru_cache(maxsize=256)
def damage_odds(factors: Odds[int], bullet: Bullet) -> Odds[int]:
    """The odds of `roll_damage`, mixed a handful at a time: a heavy gun has thousands of paths."""
    return factors.map(bullet.handful).then(_handful_odds)


def average(factors: Odds[int], bullet: Bullet) -> float:
    """The mean of `damage_odds`, without the work of finding them."""
    handfuls = factors.map(bullet.handful).fractions().items()
    return sum(
        chance * (each.count * (each.sides + 1) / 2 + each.bonus) for each, chance in handfuls
    )


_handful_odds = lru_cache(maxsize=512)(_Damage.odds)
