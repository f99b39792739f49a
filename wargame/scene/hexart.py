"""Drawing a hex map. Terrain is a symbol in its hex, so that shading shows around it."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Protocol

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from wargame.scene import inks
from wargame.scene.inks import Ink
from wargame.scene.shapes import Area, Label, Line, Shape
from wargame.scene.tokens import disc
from wargame.table.angles import Point, ahead, bearing, local
from wargame.table.hexes import WIDTH, Hex, centre, corners
from wargame.table.shapes import corners as rectangle
from wargame.wording import spoken


class Patch(Protocol):
    """What is in one hex."""

    at: Hex
    level: int
    smoke: int

    @property
    def kind(self) -> str: ...


class Sight(Protocol):
    """The hexes that count against a line of sight, and the one that blocks it."""

    @property
    def through(self) -> Sequence[Hex]: ...
    @property
    def cut(self) -> Hex | None: ...


_GRID = Ink(27, stroke="#7d8471", opacity=0.45)
_HINDERS = Ink(43, stroke=inks.PURPLE, width=3, reveals=True)
_SMOKE = Ink(37, "#dfe3e8", inks.BLACK, width=1.5)
_CUTS = Ink(44, stroke=inks.RED, width=3, reveals=True)


def _ring(count: int, spread: float, radius: float) -> list[list[Point]]:
    return [disc(each, radius, 8) for each in disc((0, 0), spread, count)]


_TUFT = [(-0.35, -0.2), (-0.4, 0.2), (-0.15, 0), (0, 0.35), (0.15, 0), (0.4, 0.2), (0.35, -0.2)]
_SYMBOLS: dict[str, tuple[Ink, list[list[Point]]]] = {
    "brush": (
        Ink(30, "#a9b24c", "#6b7227"),
        [[(x + dx, y + dy) for dx, dy in _TUFT] for x, y in disc((0, 0), 0.8, 3)],
    ),
    "grove": (Ink(30, "#b5d68f", "#55803a"), _ring(4, 0.85, 0.3)),
    "light-forest": (Ink(30, "#6fae6b", "#3b6b40"), _ring(3, 0.75, 0.52)),
    "heavy-forest": (Ink(30, "#2f6b3c", "#1b4025"), _ring(5, 0.85, 0.52)),
    "low-building": (inks.BUILDING, [rectangle((0, 0), 90, 2.2, 1.3)]),
    "tall-building": (Ink(33, "#7d5a44", "#3d2a1c", width=1.5), [rectangle((0, 0), 90, 2.2, 2)]),
}


def region(hexes: Iterable[Hex]) -> BaseGeometry:
    """The hexes as one shape."""
    return _region(frozenset(hexes))


@lru_cache(maxsize=128)
def _region(hexes: frozenset[Hex]) -> BaseGeometry:
    if not hexes:
        return shapely.Polygon()
    outlines = shapely.polygons(np.array([corners(each) for each in sorted(hexes)]))
    return shapely.coverage_union_all(outlines)


def outline(ink: Ink, at: Hex, legend: str = "") -> Line:
    """A ring just inside a hex, to pick it out."""
    ring = disc(centre(at), WIDTH * 0.52, 6)
    return Line(ink, [*ring, ring[0]], legend)


def name_tag(at: Hex, text: str, heading: float = 0) -> Label:
    """A name just below the piece in a hex, or above one whose nose would be in the way."""
    (x, y), drop = centre(at), WIDTH * 0.52 * (-1 if 110 < heading < 250 else 1)
    return Label((x, y - drop), text, or_above=2 * drop)


def sight_rings(sight: Sight) -> list[Line]:
    """A ring on each hex that affects a line of sight."""
    return [
        outline(_CUTS, at, "Blocks sight")
        if at == sight.cut
        else outline(_HINDERS, at, "Counts against sight")
        for at in sight.through
    ]


def sight_line(eye: Hex, target: Hex, sight: Sight, legend: str = "Line of sight") -> list[Shape]:
    """The line, drawn as cut from where it is blocked, with its rings."""
    start, end = centre(eye), centre(target)
    if sight.cut is None:
        return [Line(inks.SIGHT, (start, end), legend), *sight_rings(sight)]
    heading = bearing(start, end)
    stop = ahead(start, heading, local(start, heading, centre(sight.cut))[0])
    cut = Line(inks.BLOCKED, (stop, end), "Sight cut")
    return [Line(inks.SIGHT, (start, stop), legend), cut, *sight_rings(sight)]


def bounds(columns: int, rows: int) -> tuple[float, float, float, float]:
    """The map, with a margin for its numbers."""
    return -WIDTH * 0.65, -WIDTH * 0.35, WIDTH * (columns + 0.6), centre((1, rows))[1] + WIDTH * 0.7


@lru_cache(maxsize=8)
def grid(columns: int, rows: int) -> tuple[Shape, ...]:
    """Every hexside, with column numbers below and row numbers to the left."""
    shapes: list[Shape] = []
    for row in range(1, rows + 1):
        outlines = [corners((column, row)) for column in range(1, columns + 1)]
        # One stroke a row: over the top of each hex, and down its right side and back.
        points = [outlines[0][3], outlines[0][4], outlines[0][5]]
        points += [each[vertex] for each in outlines for vertex in (0, 1, 2, 1)]
        shapes.append(Line(_GRID, [*points[:-1], outlines[-1][3]]))
        if row == 1:
            shapes.append(Line(_GRID, [each[vertex] for each in outlines for vertex in (3, 2)]))
    every = 1 if max(columns, rows) <= 20 else 5
    for column in range(every, columns + 1, every):
        shapes.append(Label((centre((column, 1))[0], -WIDTH * 0.02), str(column)))
    for row in range(every, rows + 1, every):
        shapes.append(Label((-WIDTH * 0.3, centre((1, row))[1]), str(row)))
    return tuple(shapes)


def ground(patches: Sequence[Patch]) -> list[Shape]:
    """Hills, terrain and smoke."""
    shapes: list[Shape] = []
    for below in range(max((each.level for each in patches), default=0)):
        ink = Ink(28, "#a8793f", "#7a5222", 0.1 + 0.08 * below, 2)
        hill = region(each.at for each in patches if each.level > below)
        shapes.append(Area(ink, hill, f"Level {below + 1}"))
    for each in patches:
        shapes += _symbols(each.at, each.kind, each.smoke)
    return shapes


@lru_cache(maxsize=4096)
def _symbols(at: Hex, kind: str, smoke: int) -> tuple[Area, ...]:
    drawn = [(*_SYMBOLS[kind], spoken(kind).capitalize())] if kind in _SYMBOLS else []
    if smoke:
        puffs = _ring(smoke, 0.75 if smoke > 1 else 0, 0.55)
        drawn.append((_SMOKE, puffs, "Smoke marker"))
    x, y = centre(at)
    return tuple(
        Area(ink, [(x + dx, y + dy) for dx, dy in part], legend)
        for ink, parts, legend in drawn
        for part in parts
    )
