"""Neutral things to draw. Pages, pictures and handouts are all made from these."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import dist
from typing import Any, Literal, NamedTuple, Self

from shapely.geometry.base import BaseGeometry

from wargame.dice import Throw
from wargame.scene.inks import GRASS, Ink
from wargame.table.angles import Point, ahead, bearing


class Area(NamedTuple):
    """A filled shape: shapely geometry or, which is quicker, the corners of a simple polygon."""

    ink: Ink
    shape: BaseGeometry | Sequence[Point]
    legend: str = ""
    chance: Any = None
    """On an odds map, the exact chance that the ruling gives anywhere inside."""


class Line(NamedTuple):
    """A stroke through the points. A `legend` lists it in the board's key."""

    ink: Ink
    points: Sequence[Point]
    legend: str = ""


class Label(NamedTuple):
    """Text at a point on a board."""

    at: Point
    text: str
    reveals: bool = False
    """It gives the answer away, so a quiz leaves it out."""
    or_above: float = 0
    """If its place is taken, it goes this much higher: to the other side of its piece."""


Shape = Area | Line | Label
"""Anything that is drawn on a `Board`."""


class Later(Sequence[Shape]):
    """Shapes that are worked out only if they are looked at."""

    def __init__(self, shapes: Iterable[Shape]) -> None:
        self._shapes = shapes

    @cached_property
    def _all(self) -> list[Shape]:
        return list(self._shapes)

    def __getitem__(self, index: Any) -> Any:
        return self._all[index]

    def __iter__(self) -> Iterator[Shape]:
        return iter(self._all)

    def __len__(self) -> int:
        return len(self._all)


class Handle(NamedTuple):
    """Dragging it sets the position at `path`."""

    path: str
    at: Point
    radius: float = 0
    """It can be picked up this far from its middle."""

    @property
    def piece(self) -> str:
        return self.path.removesuffix(".at")

    @property
    def kind(self) -> str:
        return "terrain" if "terrain" in self.path.split(".") else "piece"


class Grip(NamedTuple):
    """Dragging it turns something about its pivot."""

    kind: Literal["nose", "barrel", "beam"]
    pivot: Point
    heading: float
    length: float
    sets: Callable[[int, float], Mapping[str, Any]]
    """The piece's fields, and any values, for a grip that is at this heading and distance."""
    piece: str = ""

    @property
    def at(self) -> Point:
        return ahead(self.pivot, self.heading, self.length)

    def towards(self, point: Point) -> dict[str, Any]:
        new = self.sets(round(bearing(self.pivot, point)) % 360, dist(self.pivot, point))
        return {n if n.startswith("values.") else f"{self.piece}.{n}": new[n] for n in new}


class Tool(NamedTuple):
    """What a click on the board does while this tool is chosen: the changes, by path."""

    label: str
    click: Callable[[Point], Mapping[str, Any]]


@dataclass(frozen=True)
class Board:
    """A table, a hex map or a diagram, to scale, with y upwards."""

    bounds: tuple[float, float, float, float]
    """Left, bottom, right, top. Anything beyond is cut off."""
    shapes: Sequence[Shape]
    title: str = ""
    ground: Ink = GRASS
    ruler: str = ""
    """The unit of a ruler along the edges; "" for none."""
    handles: Sequence[Handle] = ()
    grips: Sequence[Grip] = field(default=(), compare=False)
    fixed: bool = False
    """Its pieces can be picked, but the rules do not let a hand move them."""
    out_of_reach: Sequence[Handle] = ()
    """The handles that have been taken away. Labels still keep off their pieces."""
    view: str = ""
    """Its name on the switch, where a scene has several boards."""
    terrain_at: Callable[[Point], str] = field(default=lambda _: "", compare=False)
    """The path of the terrain at a point, if there is any."""
    tools: Sequence[Tool] = field(default=(), compare=False)
    locate: Callable[[Point], Any] | None = field(default=None, compare=False)
    """Turns a point on the board into a position as situations hold it, such as a hex."""

    @property
    def pieces(self) -> list[Handle]:
        return [each for each in (*self.handles, *self.out_of_reach) if each.kind == "piece"]

    def with_only(self, free: Set[str] = frozenset()) -> Self:
        """With no tools, and only the handles and grips that change one of these paths."""
        return replace(
            self,
            handles=[each for each in self.handles if each.path in free],
            out_of_reach=[each for each in self.handles if each.path not in free],
            grips=[each for each in self.grips if free & each.towards(each.at).keys()],
            tools=(),
        )

    def position(self, point: Point) -> Any:
        """Where a piece goes when it is dropped at the point."""
        left, bottom, right, top = self.bounds
        x, y = min(max(point[0], left), right), min(max(point[1], bottom), top)
        return self.locate((x, y)) if self.locate else (round(x, 1), round(y, 1))


class Series(NamedTuple):
    """One line of a chart. Repeat an x to draw a step."""

    name: str
    x: Sequence[float]
    y: Sequence[float]


@dataclass(frozen=True)
class Chart:
    """Lines or bars on one pair of axes."""

    title: str
    x_label: str
    series: Sequence[Series]
    y_label: str = "Chance"
    percent: bool = True
    """The y values are chances from 0 to 1."""
    marker: float | None = None
    """The x of the present situation."""
    bars: bool = False
    """Draw a bar at each whole x, in place of a line."""


@dataclass(frozen=True)
class Grid:
    """A table of text."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    highlight: int | None = None
    """The row that applies now."""


@dataclass(frozen=True)
class Scene:
    """All that a section draws for one situation."""

    boards: Sequence[Board] = ()
    charts: Sequence[Chart] = ()
    grids: Sequence[Grid] = ()
    dice: Sequence[Throw] = ()
    """Dice to show as they would lie on the table."""
    now: str = ""
    """A sentence on how things stand, where the ruling tells only of what may come next."""
