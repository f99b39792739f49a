"""How a battle finds the ways in which a unit could give an order."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from wargame.core.ground import Ground
from wargame.core.piece import Piece
from wargame.core.rulebook import Book


class Battlefield(NamedTuple):
    """A battle as one side sees it. Wrecks are listed too."""

    ground: Ground
    friends: Sequence[Any]
    enemies: Sequence[Any]
    book: Book
    turns_left: int


class Way(NamedTuple):
    """One way for a unit to give an order: who is in each role, and the situation's other keys."""

    cast: Mapping[str, Piece | Sequence[Piece]]
    fields: Mapping[str, Any] = {}
    target: Piece | None = None
    label: str = ""
    """In place of the order's own, where that would not tell this way from the others."""


Ways = Callable[[Any, Battlefield], Iterable[Way]]
"""Lists each `Way` in which a piece might give an order in a battle."""


def unlisted(unit: Piece, field: Battlefield) -> Iterable[Way]:
    """For an order that only a script or an umpire would think of."""
    return ()


def at_each_enemy(actor: str, kind: type[Piece], target: str = "target") -> Ways:
    """The `ways` of an order at any enemy of a kind. `actor` and `target` name the two roles."""

    def ways(unit: Piece, field: Battlefield) -> Iterator[Way]:
        for enemy in field.enemies:
            if isinstance(enemy, kind):
                yield Way({actor: unit, target: enemy}, target=enemy)

    return ways
