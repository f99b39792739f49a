"""What an order may tell a battle about itself, so that standing orders know when to give it."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from wargame.core.rulebook import Book
from wargame.core.ways import Way, Ways


class When(NamedTuple):
    """A test on a few of a unit's own fields. It spares the rules many hopeless questions."""

    reads: tuple[str, ...] = ()
    holds: Callable[[Any, Book], object] = lambda unit, book: True


class Routine(NamedTuple):
    """It comes before anything else, as a repair does."""

    when: When
    ways: Ways | None = None
    """In place of the order's own. Every hint's are listed once, as the battle begins."""
    moves: bool = False
    """A unit that holds its ground leaves it out."""


class Attacks(NamedTuple):
    """It can harm the enemy that it is given against."""

    when: When = When()
    ways: Ways | None = None
    near: Callable[[Any, Book, Any, Any], object] = lambda ground, book, unit, target: True
    """A quick test of range or sight. Where it fails, the rules would refuse."""
    bound: When | None = None
    """Gives the name of an enemy that the rules may make it take before any other."""
    drill: bool = False
    """It may have to be given a few times, to swing and sight, before it does."""


def in_sight(ground: Any, book: Book, unit: Any, target: Any) -> bool:
    """A `near` test for `Attacks` on an open table: nothing cuts the line of sight."""
    return not ground.obstacle(book, unit.at, target.at)


class Prepares(NamedTuple):
    """It opens the way for an attack on the same enemy, which one of these clauses refused."""

    clauses: tuple[str, ...]
    ways: Ways | None = None


class Marches(NamedTuple):
    """It takes a unit across an open table."""

    when: When
    ways: Callable[[Any, float | None], Iterable[Way]]
    """On a new heading, or with None straight ahead. The fastest comes first."""
    barred: Callable[[Any], str]
    """The value that lists the terrain which the unit cannot enter."""
    berth: Callable[[Any], float]
    """How far from its centre a unit can stop such a move."""
    towards: Callable[[Any, float | None, float], list[Way]]
    """For a unit that has been dragged: on a heading, and for no more than so many inches."""
    reach: Callable[[Any, Book], float]
    """The furthest that a unit could still go this turn."""
    costly: bool = False
    """A drag may spend the whole move on turning, so the player is always asked first."""


Hint = Routine | Attacks | Prepares | Marches


class Minds(NamedTuple):
    """Which bystanders make a difference. A rule sets `book.asked_bystanders` before it looks at
    any, and then comes out the same without those for whom the `test` is false."""

    test: Callable[..., object]
    """Given the ground, a book, a bystander, and the piece in each role of `reads`."""
    reads: Mapping[str, tuple[str, ...]]
    """The fields that the test looks at, by role."""
    theirs: tuple[str, ...]
    """And of the bystander."""
    cue: tuple[str, ...] = ()
    """Fields of the one acting that the rule reads only to see whether to ask."""
