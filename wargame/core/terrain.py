"""The open table and the terrain on it, for games that measure in inches."""

from collections import deque
from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from math import hypot
from typing import ClassVar, Literal, NamedTuple

import shapely
from shapely.geometry.base import BaseGeometry

from wargame.core import limits
from wargame.core.fields import Heading, angle, field
from wargame.core.ground import Ground
from wargame.core.model import Model
from wargame.core.piece import Piece
from wargame.core.rulebook import Book
from wargame.core.situation import Situation, keep_apart
from wargame.errors import InputError
from wargame.scene import inks, tokens
from wargame.scene.shapes import Area, Board, Grip, Handle, Label, Line, Shape
from wargame.table import woods
from wargame.table.angles import Point, ahead, at_most
from wargame.table.shapes import polygon
from wargame.table.sight import Block, between, first_in_the_way, shadows

_INKS = {
    "building": inks.BUILDING,
    "smoke": inks.SMOKE,
    "wood": inks.WOOD,
    "hedge": inks.HEDGE,
    "wall": inks.WALL,
    "trench": inks.TRENCH,
    "crater": inks.CRATER,
}
_FENCES = ("hedge", "wall")

Kind = Literal["building", "smoke", "wood", "hedge", "wall", "trench", "crater"]


class Terrain(Model):
    """A rectangle of terrain. Each game says what gives cover, and what stops a move."""

    kind: Kind = field("building", "Kind")
    name: str = field("", "Name", 0, limits.NAME_LENGTH)
    at: Point = field((36.0, 24.0), "Centre", unit='"')
    width: float = field(6.0, "Width", 0.5, limits.TABLE_SIDE, unit='"')
    depth: float = field(4.0, "Depth", 0.5, limits.TABLE_SIDE, unit='"')
    heading: Heading = angle(0.0, "Heading")

    @property
    def block(self) -> Block:
        return Block(self.at, self.heading, self.depth, self.width, self.kind == "building")

    @property
    def outline(self) -> shapely.Polygon:
        return polygon(self.block.corners)

    @property
    def title(self) -> str:
        return self.name or self.kind

    def nearest(self, point: Point) -> Point:
        """The point of it that is nearest to another."""
        x, y = shapely.shortest_line(self.outline, shapely.Point(point)).coords[0]
        return x, y


class Cut(NamedTuple):
    """What cuts a line of sight, and where."""

    terrain: Terrain
    at: Point
    depth: float | None = None
    """For a wood, how much of it sight passes through."""

    @property
    def why(self) -> str:
        """A remark to end a sentence with, where naming the terrain is not enough."""
        return "" if self.depth is None else f' (sight passes through only {self.depth:g}" of wood)'


class Stretch(NamedTuple):
    """Terrain on a path, with the inches to where the path enters it and leaves it."""

    terrain: Terrain
    enters: float
    leaves: float


def _blocks(terrain: Iterable[Terrain]) -> tuple[Block, ...]:
    return tuple([each.block for each in terrain])


class _Layout:
    """Terrain, sorted by what it does. One picture asks about it hundreds of times."""

    def __init__(self, terrain: tuple[Terrain, ...]) -> None:
        self.terrain = terrain
        self.blockers = [each for each in terrain if each.kind in ("building", "smoke")]
        self.solid = _blocks(self.blockers)
        self.woods = [each for each in terrain if each.kind == "wood"]
        self.fences = [each for each in terrain if each.kind in _FENCES]
        self.at = lru_cache(maxsize=256)(self._at)
        self.first_in_the_way = lru_cache(maxsize=4096)(
            partial(first_in_the_way, blocks=self.solid)
        )

    def _at(self, point: Point) -> list[Terrain]:
        return [each for each in self.terrain if each.block.holds(point)]


_LAYOUTS: deque[_Layout] = deque(maxlen=4)


def _layout(terrain: tuple[Terrain, ...]) -> _Layout:
    """Found by identity, since hashing the terrain would take as long as sorting it again."""
    for each in tuple(_LAYOUTS):  # A background job may be adding to it.
        if each.terrain is terrain:
            return each
    _LAYOUTS.appendleft(fresh := _Layout(terrain))
    return fresh


@lru_cache(maxsize=512)
def _shadows(
    eye: Point, blocks: tuple[Block, ...], trees: tuple[Block, ...], most: float, reach: float
) -> BaseGeometry:
    hidden = shadows(eye, blocks, reach)
    return hidden | woods.shadows(eye, trees, most, reach) if trees else hidden


@lru_cache(maxsize=8)
def _box(width: float, depth: float) -> shapely.Polygon:
    return shapely.box(0, 0, width, depth)


class Table(Model):
    width: float = field(72.0, "Width", 12, limits.TABLE_SIDE, unit='"', step=1)
    depth: float = field(48.0, "Depth", 12, limits.TABLE_SIDE, unit='"', step=1)

    @property
    def outline(self) -> shapely.Polygon:
        return _box(self.width, self.depth)

    @property
    def reach(self) -> float:
        """No two points on the table are further apart."""
        return hypot(self.width, self.depth)

    def to_edge(self, start: Point, heading: float) -> float:
        """How far the table runs from a point, that way."""
        x, y = ahead((0, 0), heading, 1)
        ways = (start[0], x, self.width), (start[1], y, self.depth)
        return min(
            ((side if pace > 0 else 0) - at) / pace for at, pace, side in ways if abs(pace) > 1e-9
        )

    def holds(self, point: Point) -> bool:
        x, y = point
        return at_most(0, min(x, y)) and at_most(x, self.width) and at_most(y, self.depth)


class OpenGround(Ground):
    """An open table and its terrain. Any group in it with an `at` can be dragged."""

    called: ClassVar[str] = "table"

    table: Table = field(Table(), "Table")
    terrain: tuple[Terrain, ...] = field((), "Terrain", 0, limits.TERRAIN)

    def holds(self, at: Point) -> bool:
        return self.table.holds(at)

    def centre(self, at: Point) -> Point:
        return at

    def spots(self) -> Iterator[tuple[str, Point]]:
        """The path and position of each piece, terrain included."""
        for name, held in self.__dict__.items():
            listed = isinstance(held, tuple)
            for index, piece in enumerate(held if listed else (held,)):
                if isinstance(piece, Model) and (at := piece.__dict__.get("at")):
                    yield (f"{name}.{index}.at" if listed else f"{name}.at"), at

    def check(self) -> None:
        spots = list(self.spots())
        for path, at in spots:
            if not self.table.holds(at):
                size = f"x is 0 to {self.table.width:g} and y is 0 to {self.table.depth:g}"
                raise InputError(f"[{at[0]:g}, {at[1]:g}] is off the table, where {size}", path)
        keep_apart(spot for spot in spots if not spot[0].startswith("terrain."))

    def obstacle(self, book: Book, eye: Point, target: Point) -> Cut | None:
        """What cuts the line of sight: the nearest building or smoke, or else too much wood."""
        laid = _layout(self.terrain)
        if cut := laid.first_in_the_way(eye, target):
            return Cut(laid.blockers[cut[0]], cut[1])
        crossed = [each for each in laid.woods if each.block.crossing(eye, target)]
        if not crossed:
            return None
        most = book.length(book.own("sight.wood"))
        if at := woods.too_deep(eye, target, _blocks(crossed), most):
            return Cut(max(crossed, key=lambda each: each.block.holds(at)), at, most)
        return None

    def shadows(self, book: Book, eye: Point, ground: BaseGeometry | None = None) -> BaseGeometry:
        """The ground hidden from the eye. It runs past the table's edge.

        Given the `ground` that matters, it is right only there, and much quicker.
        """
        laid = _layout(self.terrain)
        blocks, trees = laid.solid, _blocks(laid.woods)
        if ground is not None:
            blocks, trees = between(eye, ground, blocks), trees and between(eye, ground, trees)
        most = book.length(book.own("sight.wood")) if trees else 0
        return _shadows(eye, blocks, trees, most, self.table.reach)

    def with_cover(self, at: Point) -> tuple[str, tuple[Terrain, ...]]:
        return "a small wood", (*self.terrain, Terrain(kind="wood", at=at, width=4, depth=4))

    def terrain_at(self, point: Point) -> list[Terrain]:
        return [*_layout(self.terrain).at(point)]

    def sheltering(self, book: Book, at: Point) -> list[Terrain]:
        """The hedges and walls that a piece is close enough behind, for fire that crosses them."""
        return [
            each
            for each in _layout(self.terrain).fences
            if at_most(each.block.distance(at), book.length(book.own("cover.behind")))
        ]

    def cover(self, book: Book, eye: Point, target: Point) -> list[Terrain]:
        """The terrain that a target stands in, and then whatever shelters it from this eye."""
        near = (each for each in self.sheltering(book, target) if not each.block.holds(target))
        return [
            *self.terrain_at(target),
            *(each for each in near if each.block.crossing(eye, target)),
        ]

    def last_crossed(self, eye: Point, target: Point) -> Terrain | None:
        """Of the hedges and walls on a line, the one nearest to the target."""
        crossed = (
            each for each in _layout(self.terrain).fences if each.block.crossing(eye, target)
        )
        return min(crossed, key=lambda each: each.block.distance(target), default=None)

    def covered_by(self, book: Book, eye: Point, terrain: Terrain) -> BaseGeometry:
        """All the ground where this terrain is part of a target's `cover` from the eye."""
        if terrain.kind not in _FENCES:
            return terrain.outline
        near = terrain.outline.buffer(book.length(book.own("cover.behind")), quad_segs=16)
        return near & self.across(eye, terrain)

    def across(self, eye: Point, terrain: Terrain) -> BaseGeometry:
        """All the ground from which a line to the eye touches this terrain."""
        return shadows(eye, (terrain.block,), self.table.reach)

    def stretches(self, start: Point, heading: float) -> Iterator[Stretch]:
        """The terrain that lies straight ahead."""
        end = ahead(start, heading, far := self.table.reach)
        for each in self.terrain:
            if inside := each.block.crossing(start, end):
                yield Stretch(each, *(share * far for share in inside))

    def distance_to(self, block: Block, start: Point, heading: float) -> float | None:
        """How far straight ahead a block is met. None if it is missed, or holds the start."""
        entry = block.entry(start, ahead(start, heading, far := self.table.reach))
        return None if entry is None or block.holds(start) else entry * far

    def barrier(
        self, book: Book, barred: str, start: Point, heading: float, length: float = 0
    ) -> tuple[Terrain, float] | None:
        """What stops a piece of this length that goes straight ahead, and how far it gets.

        `barred` is the value that lists what it cannot enter. It may leave what it is already in.
        """
        stops = (
            (each.terrain, max(0, each.enters - length / 2))
            for each in self.stretches(start, heading)
            if each.terrain.kind in book.table(barred) and not each.terrain.block.holds(start)
        )
        return min(stops, key=lambda stop: stop[1], default=None)

    def sight_line(self, book: Book, eye: Point, target: Point) -> list[Shape]:
        """The line of sight, drawn as cut from where something blocks it."""
        if not (cut := self.obstacle(book, eye, target)):
            return [Line(inks.SIGHT, (eye, target), "Line of sight")]
        return [Line(inks.SIGHT, (eye, cut.at)), Line(inks.BLOCKED, (cut.at, target), "Sight cut")]

    def board(
        self, *shapes: Shape, title: str = "", view: str = "", ground: inks.Ink = inks.GRASS
    ) -> Board:
        """The table to scale, with its terrain, a handle on each piece, and the shapes."""
        terrain: list[Shape] = [
            Area(_INKS[each.kind], each.block.corners, each.kind.capitalize())
            for each in self.terrain
        ]
        names = [Label(each.at, each.name) for each in self.terrain if each.name]
        return Board(
            (0, 0, self.table.width, self.table.depth),
            (*terrain, *shapes, *names),
            title=title,
            view=view,
            ground=ground,
            ruler='"',
            handles=tuple(Handle(path, at, self._radius(path)) for path, at in self.spots()),
            grips=[*self.grips(), *self._terrain_grips()],
            terrain_at=self._path_at,
        )

    def _terrain_grips(self) -> Iterator[Grip]:
        for place, each in enumerate(self.terrain):
            yield tokens.nose(each.at, each.heading, each.depth)._replace(piece=f"terrain.{place}")

    def _radius(self, path: str) -> float:
        held = self.get(path.removesuffix(".at"))
        if isinstance(held, Terrain):
            return min(held.width, held.depth) / 2
        return held.radius if isinstance(held, Piece) else 0

    def _path_at(self, point: Point) -> str:
        """A wall is too thin to hit exactly. Of two that overlap, the later is on top."""
        near = (n for n, each in enumerate(self.terrain) if each.block.distance(point) < 0.75)
        return f"terrain.{last}" if (last := max(near, default=None)) is not None else ""


class OnTable(OpenGround, Situation):
    """A situation on an open table."""
