"""Hexes, in integer arithmetic, so that a line along a hexside is an exact tie.

A hex is (column, row), from (1, 1) at the bottom left. Hexes stand on a point, and even rows lie
half a hex to the right. So the vertices are at headings 0°, 60°, ... and the sides at 30°, 90°, ...

The arithmetic is done on a lattice where a hex is 2 wide and rows are 3 apart. Every centre and
every vertex is a whole number there, and straight lines stay straight.
"""

from collections.abc import Iterator
from math import dist, sqrt
from typing import Literal, get_args

from wargame.table.angles import Point

Hex = tuple[int, int]
"""A hex's column and row."""
_Vector = tuple[int, int]
Direction = Literal["north-east", "east", "south-east", "south-west", "west", "north-west"]
"""The way that one side of a hex faces."""
DIRECTIONS: tuple[Direction, ...] = get_args(Direction)
"""In the order of a hex's sides."""

WIDTH = 3.0
"""A hex's size on a board, side to side: room for a piece from `scene.tokens`."""
_ACROSS, _UP = WIDTH / 2, WIDTH / sqrt(12)

_SIDES = ((1, 3), (2, 0), (1, -3), (-1, -3), (-2, 0), (-1, 3))
_VERTICES = ((0, 2), (1, 1), (1, -1), (0, -2), (-1, -1), (-1, 1))


def _lattice(at: Hex) -> _Vector:
    return 2 * at[0] - at[1] % 2, 3 * at[1]


def _hex(x: int, y: int) -> Hex:
    return (x + 1) // 2, y // 3


def _offset(origin: Hex, target: Hex) -> _Vector:
    (x, y), (to_x, to_y) = _lattice(origin), _lattice(target)
    return to_x - x, to_y - y


def _dot(a: _Vector, b: _Vector) -> int:
    """The true dot product, to scale: the lattice is stretched upwards by √3."""
    return 3 * a[0] * b[0] + a[1] * b[1]


def distance(origin: Hex, target: Hex) -> int:
    """The steps from one hex to another."""
    x, y = _offset(origin, target)
    rows = abs(y) // 3
    return rows + max(0, abs(x) - rows) // 2


def step(at: Hex, side: int, count: int = 1) -> Hex:
    """The hex `count` steps through a side. Sides run clockwise from 0 (30°); 1 is due right."""
    (x, y), (dx, dy) = _lattice(at), _SIDES[side % 6]
    return _hex(x + count * dx, y + count * dy)


def neighbours(at: Hex) -> tuple[Hex, ...]:
    """The six adjacent hexes, by side."""
    return tuple(step(at, side) for side in range(6))


def in_arc(origin: Hex, facing: int, either_side: int, target: Hex) -> bool:
    """Whether a hex's centre is within the arc about the vertex at heading `facing`.

    `either_side` is a multiple of 30°, and the arc's edge counts as inside.
    """
    to, vertex = _offset(origin, target), _VERTICES[facing // 60 % 6]
    # Both sides are cos × |cos|, scaled to whole numbers.
    along, edge = _dot(to, vertex), (4, 3, 1, 0, -1, -3, -4)[either_side // 30]
    return along * abs(along) >= edge * _dot(to, to)


def vertex_towards(origin: Hex, target: Hex) -> int:
    """The heading of the vertex that points most nearly at a hex; of two, the lower."""
    to = _offset(origin, target)
    return 60 * max(range(6), key=lambda vertex: _dot(to, _VERTICES[vertex]))


def between(origin: Hex, target: Hex) -> Iterator[tuple[Hex, ...]]:
    """What the line from centre to centre passes, in order, without its two ends.

    Each entry is one hex that it crosses, or the two whose shared side it runs along. A hex that
    it touches only at a vertex is not passed.
    """
    (x, y), end = _lattice(origin), _lattice(target)
    to = to_x, to_y = end[0] - x, end[1] - y
    # A line meets a hex if it is nearer the centre than the furthest vertex is. One that is
    # parallel to a hexside may be exactly as near.
    reach = abs(to_x) + max(abs(to_x), abs(to_y)) + (abs(to_x) in (0, abs(to_y)))
    # How far a step through each side goes along the line, and how far across it.
    steps = sorted(
        (along, dx, dy, to_x * dy - to_y * dx)
        for dx, dy in _SIDES
        if (along := _dot((dx, dy), to)) > 0
    )
    aside = 0
    while (x, y) != end:
        met = [each for each in steps if -reach < aside + each[3] < reach]
        along, dx, dy, across = met[0]
        if len(met) > 1 and met[1][0] == along:
            yield _hex(x + dx, y + dy), _hex(x + met[1][1], y + met[1][2])
        elif (x + dx, y + dy) != end:
            yield (_hex(x + dx, y + dy),)
        x, y, aside = x + dx, y + dy, aside + across


def centre(at: Hex) -> Point:
    """Where a hex lies on a board."""
    x, y = _lattice(at)
    return x * _ACROSS, y * _UP


def corners(at: Hex) -> list[Point]:
    """A hex's vertices on a board, clockwise from the top. Neighbours share them exactly."""
    x, y = _lattice(at)
    return [((x + dx) * _ACROSS, (y + dy) * _UP) for dx, dy in _VERTICES]


def hex_at(point: Point) -> Hex:
    """The hex that holds a point on a board."""
    guess = round(point[0] / WIDTH), round(point[1] / (3 * _UP))
    return min((guess, *neighbours(guess)), key=lambda each: dist(centre(each), point))


def hex_name(at: Hex) -> str:
    """A hex as it is written in a file: "[3, 4]"."""
    return f"[{at[0]}, {at[1]}]"
