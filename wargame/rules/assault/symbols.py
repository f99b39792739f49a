"""The coloured dice, their symbols, and how defence cancels attack."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import product
from typing import Any, Literal, NamedTuple, TypeVar, get_args

from wargame.kit import Book, Die, Odds, Roll, noted

T = TypeVar("T", bound=Hashable)

Colour = Literal["red", "yellow", "green", "blue"]
COLOURS: tuple[Colour, ...] = get_args(Colour)
"""Strongest first."""
RESTS_ON = "the die faces"

Pool = tuple[Die, ...]


class Symbols(NamedTuple):
    critical: int = 0
    damage: int = 0
    suppression: int = 0

    @property
    def hits(self) -> int:
        return self.critical + self.damage

    @property
    def strongest(self) -> "Symbols":
        """One of its best symbol, and nothing else."""
        best = next((rank for rank, count in enumerate(self) if count), None)
        return Symbols(*(int(rank == best) for rank in range(len(self))))

    def __str__(self) -> str:
        counts = (f"{n} {name}" for name, n in zip(self._fields, self, strict=True) if n)
        return ", ".join(counts) or "nothing"


@cache
def symbols(face: str) -> Symbols:
    return Symbols(*map(face.count, "CDS"))


def pool(book: Book, colours: Iterable[str]) -> Pool:
    """The dice, strongest first, with the faces that are in force."""
    ordered = sorted(colours, key=COLOURS.index)
    return tuple(_die(colour, book.table(f"as.faces.{colour}")) for colour in ordered)


@lru_cache(maxsize=64)
def _die(colour: str, typed: tuple[str, ...]) -> Die:
    # Lower case is allowed, and so are "-" and "blank", which have no C, D or S in them.
    faces = ("".join(sorted(filter("CDS".__contains__, face.upper()))) for face in typed)
    return Die(colour, tuple(faces))


def listed(colours: Iterable[str]) -> str:
    """Dice in words: "1 red, 2 green"."""
    given = list(colours)
    return ", ".join(f"{given.count(each)} {each}" for each in COLOURS if each in given) or "none"


class Cancelling(NamedTuple):
    downwards: bool
    """A defence symbol with none of its own rank to cancel takes one of a lower rank."""
    highest_first: bool
    """Such a critical takes damage before suppression."""

    @classmethod
    def of(cls, book: Book) -> "Cancelling":
        order = book.value("as.cancelling.order")
        return cls(book.value("as.cancelling.downwards"), order == "highest-first")

    def left(self, critical: Any, damage: Any, suppression: Any) -> tuple[Any, Any, Any]:
        """The symbols left, given attack less defence in each rank: numbers, or arrays of them."""
        spare = _above_zero(-critical) * self.downwards
        suppression = _above_zero(suppression - _above_zero(-damage) * self.downwards)
        damage = _above_zero(damage)
        return (
            _above_zero(critical),
            _above_zero(damage - _above_zero(spare - suppression * (not self.highest_first))),
            _above_zero(suppression - _above_zero(spare - damage * self.highest_first)),
        )

    def cancel(self, attack: Symbols, defence: Symbols) -> Symbols:
        return Symbols(*self.left(*(a - d for a, d in zip(attack, defence, strict=True))))


def _above_zero(count: Any) -> Any:
    return count * (count > 0)


@dataclass(frozen=True)
class Handful(Roll[T], ABC):
    """A roll of symbol dice."""

    dice: Pool

    @property
    def pool(self) -> Pool:
        return self.dice

    @abstractmethod
    def judge(self, fallen: list[Symbols]) -> T: ...

    def read(self, faces: Sequence[int]) -> T:
        return self.judge([symbols(die.faces[n]) for die, n in zip(self.pool, faces, strict=True)])

    def odds(self) -> Odds[T]:
        """Tries every fall. The procedures that roll many dice work out their odds die by die."""
        return Odds.of(map(self.read, product(*(range(len(die.faces)) for die in self.pool))))


@dataclass(frozen=True)
class Count(Handful[Symbols]):
    weakened: bool = False
    """Each die counts only its stronger symbol."""

    def judge(self, fallen: list[Symbols]) -> Symbols:
        counted = [each.strongest for each in fallen] if self.weakened else fallen
        return Symbols(*map(sum, zip(*counted, strict=True)))

    def tell(self, result: Symbols) -> str:
        return noted(str(result), self.weakened and "at half strength, one symbol a die")
