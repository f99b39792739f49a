"""What every kind of ground has, be it an open table or a hex map."""

from collections.abc import Iterator
from typing import Any, ClassVar

from wargame.core.model import Model
from wargame.core.piece import Piece
from wargame.scene.shapes import Board, Grip, Shape, Tool
from wargame.table.angles import Point


class Ground(Model):
    """A table or a map, and its terrain. A situation that stands on one extends it."""

    called: ClassVar[str]
    """What a player calls it: "table" or "map"."""

    def holds(self, at: Any) -> bool:
        raise NotImplementedError

    def centre(self, at: Any) -> Point:
        """Where a piece that is `at` a position is drawn."""
        raise NotImplementedError

    def spots(self) -> Iterator[tuple[str, Any]]:
        """The path and position of everything that can be dragged."""
        raise NotImplementedError

    def grips(self) -> list[Grip]:
        """Those of every piece."""
        paths = (path.removesuffix(".at") for path, _ in self.spots())
        pieces = ((path, self.get(path)) for path in paths if not path.startswith("terrain."))
        return [
            grip._replace(piece=path)
            for path, piece in pieces
            if isinstance(piece, Piece)
            for grip in piece.grips()
        ]

    def board(self, *shapes: Shape) -> Board:
        raise NotImplementedError

    def with_cover(self, at: Any) -> tuple[str, tuple[Model, ...]]:
        """Some cover in words, and the terrain with that put down at a position."""
        raise NotImplementedError

    def painting(self) -> list[Tool]:
        """Tools that put terrain down with a click, if it is painted and not dragged."""
        return []
