"""A game as its package gives it: its sections, its pieces and the ground that they fight on."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from wargame.core.fields import Control
from wargame.core.ground import Ground
from wargame.core.hints import Minds
from wargame.core.order import Order
from wargame.core.piece import Piece
from wargame.core.rulebook import Book
from wargame.core.ruling import Reason
from wargame.core.section import Section
from wargame.scene import inks


class Lapse(NamedTuple):
    """Something that a unit can no longer keep up."""

    unit: Piece
    changes: dict[str, Any]
    reason: Reason


class Upkeep(NamedTuple):
    """A rule that looks over the whole table whenever anything on it has changed."""

    lapses: Callable[[Sequence[Any], Any, Book], Iterable[Lapse]]
    """Given every unit, and the ground."""
    reads: tuple[str, ...]
    """The fields of the units that it looks at."""
    watches: Callable[[Any], str]
    """The name of the unit, if any, on whose account a unit may lose something."""
    minds: Minds
    """Which others can prevent that. Its test is given the unit that is watched."""


@dataclass(frozen=True)
class Ruleset:
    """A game's `RULES`: its sections, and the kind of ground that its battles are fought on."""

    sections: Sequence[Section[Any]]
    """In reading order."""
    ground: type[Ground]
    ink: inks.Ink = inks.GRASS
    """What its table is painted."""
    upkeep: Upkeep | None = None

    @cached_property
    def orders(self) -> list[tuple[Section[Any], Order[Any]]]:
        return [(section, order) for section in self.sections for order in section.orders]

    @cached_property
    def debts(self) -> list[str]:
        """The fields in which a piece may record a move that it owes."""
        return [order.owed for _, order in self.orders if order.owed]

    @cached_property
    def tallies(self) -> set[str]:
        """The fields that harm only adds to."""
        return {name for _, order in self.orders if order.harm for name in order.harm.tallies}

    @cached_property
    def roles(self) -> dict[str, Control]:
        """Every role, by the name that a unit's `like` gives it: "coc-turrets.firer"."""
        return {
            f"{section.id}.{name}": role
            for section in self.sections
            for name, role in section.roles.items()
        }

    @cached_property
    def kinds(self) -> dict[type[Piece], str]:
        """Each kind of piece, and the first role that it can fill."""
        found: dict[type[Piece], str] = {}
        for like, role in self.roles.items():
            found.setdefault(role.item, like)
        return found
