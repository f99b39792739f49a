"""The kinds of roll that a procedure can ask for.

A roll is one handful of dice and the single fact that the rule takes from it. Asking for that fact
("how many 5s or better?") and not for each die is what keeps exact odds quick.
"""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, groupby
from math import comb
from operator import itemgetter, sub
from typing import Generic, TypeVar

from wargame.dice.die import Die, numbered
from wargame.dice.odds import Odds

T = TypeVar("T", bound=Hashable)


class Roll(Generic[T]):
    """A hashable request for dice. A game with odd dice supplies its own."""

    @property
    def pool(self) -> tuple[Die, ...]:
        raise NotImplementedError

    def read(self, faces: Sequence[int]) -> T:
        """The result, given the index of the face that each die shows."""
        raise NotImplementedError

    def odds(self) -> Odds[T]:
        """The distribution of `read` over every way that the pool can fall."""
        raise NotImplementedError

    def tell(self, result: T) -> str:
        """The result in a few words, for the log."""
        raise NotImplementedError

    @property
    def needing(self) -> str:
        """What the player is hoping for: "needing 5+"."""
        return ""

    @property
    def key(self) -> str:
        """What each face means, for a roll on a table."""
        return ""

    @property
    def sums(self) -> range:
        """Where one number says all that matters about a handful, what that number may be."""
        return range(0)

    @property
    def summary(self) -> str:
        """What that number is: "the total"."""
        return ""

    def judge_sum(self, number: int) -> T:
        raise NotImplementedError


@lru_cache(maxsize=1024)
def pool_sum(count: int, sides: int) -> tuple[int, ...]:
    """In how many ways the dice make each total, from the lowest."""
    if not count:
        return (1,)
    # One more die makes each entry the sum of the last `sides`: the difference of two running sums.
    running = list(accumulate(pool_sum(count - 1, sides) + (0,) * (sides - 1)))
    return tuple(map(sub, running, [0] * sides + running))


@lru_cache(maxsize=1024)
def _binomial(count: int, wanted: int, others: int) -> tuple[int, ...]:
    """In how many ways 0, 1, 2... of the dice show a wanted face, given the faces of each sort."""
    return tuple(comb(count, n) * wanted**n * others ** (count - n) for n in range(count + 1))


@dataclass(frozen=True)
class _Numbered(Roll[T]):
    count: int
    sides: int

    @property
    def pool(self) -> tuple[Die, ...]:
        return (numbered(self.sides),) * self.count


@dataclass(frozen=True)
class _Summed(_Numbered[T]):
    """Dice that are judged on their total."""

    def judge(self, total: int) -> T:
        raise NotImplementedError

    def read(self, faces: Sequence[int]) -> T:
        return self.judge(sum(faces) + self.count)

    @property
    def sums(self) -> range:
        return range(self.count, self.count * self.sides + 1) if self.count > 1 else range(0)

    @property
    def summary(self) -> str:
        return "the total"

    def judge_sum(self, number: int) -> T:
        return self.judge(number)

    def odds(self) -> Odds[T]:
        weights: dict[T, int] = {}
        for total, ways in enumerate(pool_sum(self.count, self.sides), self.count):
            result = self.judge(total)
            weights[result] = weights.get(result, 0) + ways
        return Odds(weights)


@dataclass(frozen=True)
class Total(_Summed[int]):
    """Dice that are added up."""

    def judge(self, total: int) -> int:
        return total

    def tell(self, result: int) -> str:
        return f"total {result}"


@dataclass(frozen=True)
class Check(_Summed[bool]):
    need: int
    low: bool

    def judge(self, total: int) -> bool:
        return total <= self.need if self.low else total >= self.need

    @property
    def _score(self) -> str:
        return f"{self.need} or less" if self.low else f"{self.need}+"

    @property
    def needing(self) -> str:
        return f"needing {self._score}" + (" in all" if self.count > 1 else "")

    def tell(self, result: bool) -> str:
        return f"needs {self._score}, {'made' if result else 'not made'}"


@dataclass(frozen=True)
class Successes(_Numbered[int]):
    """A roll for how many of the dice show `need` or more."""

    need: int

    @property
    def needing(self) -> str:
        return f"needing {self.need}+"

    @property
    def sums(self) -> range:
        possible = self.count > 1 and 1 < self.need <= self.sides
        return range(self.count + 1 if possible else 0)

    @property
    def summary(self) -> str:
        return f"how many were {self.need}+"

    def judge_sum(self, number: int) -> int:
        return number

    def read(self, faces: Sequence[int]) -> int:
        return sum(face + 1 >= self.need for face in faces)

    def odds(self) -> Odds[int]:
        wanted = self.read(range(self.sides))
        return Odds(dict(enumerate(_binomial(self.count, wanted, self.sides - wanted))))

    def tell(self, result: int) -> str:
        return f"{result} of {self.count} at {self.need}+"


def _by_face(results: Iterable[str]) -> str:
    """A die's table in one line: "1–3 nothing · 4–5 shock · 6 kill"."""
    runs = []
    for result, run in groupby(enumerate(results, 1), itemgetter(1)):
        first, *more = (face for face, _ in run)
        runs.append(f"{first}–{more[-1]} {result}" if more else f"{first} {result}")
    return " · ".join(runs)


@dataclass(frozen=True)
class LookUp(_Summed[T]):
    table: tuple[T, ...]

    def judge(self, total: int) -> T:
        return self.table[total - 1]

    def tell(self, result: T) -> str:
        return str(result).replace("-", " ")

    @property
    def key(self) -> str:
        return _by_face(map(self.tell, self.table))


@dataclass(frozen=True)
class Tally(_Numbered[tuple[int, ...]]):
    """Each die is looked up on a table, and the results of the `kinds` wanted are counted."""

    table: tuple[str, ...]
    kinds: tuple[str, ...]

    @property
    def key(self) -> str:
        return _by_face(self.table)

    def read(self, faces: Sequence[int]) -> tuple[int, ...]:
        return tuple(map([self.table[face] for face in faces].count, self.kinds))

    def odds(self) -> Odds[tuple[int, ...]]:
        # Each kind in turn takes some of the dice that are left. The rest show none of the kinds.
        ways: dict[tuple[int, ...], int] = {(): 1}
        for kind in self.kinds:
            ways = {
                (*counts, n): so_far * more
                for counts, so_far in ways.items()
                for n, more in enumerate(
                    _binomial(self.count - sum(counts), self.table.count(kind), 1)
                )
            }
        others = sum(entry not in self.kinds for entry in self.table)
        return Odds(
            {counts: n * others ** (self.count - sum(counts)) for counts, n in ways.items()}
        )

    def tell(self, result: tuple[int, ...]) -> str:
        return ", ".join(f"{n} {kind}" for n, kind in zip(result, self.kinds, strict=True))
