"""The shapes that rules lay on the table."""

from collections.abc import Iterable, Sequence
from math import ceil, degrees, sqrt

import numpy as np
import shapely
from shapely import Polygon

from wargame.table.angles import Point, ahead

CURVE_ERROR = 0.008
"""How far a drawn curve may stray from the true one, in table units."""


def placed(origin: Point, heading: float, outline: Iterable[Point]) -> list[Point]:
    """An outline given as (forward, right) pairs, laid on the table."""
    return [ahead(origin, heading, forward, right) for forward, right in outline]


def mirrored(half: Sequence[Point], size: float = 1) -> list[Point]:
    """A whole outline from its right-hand half."""
    whole = [*half, *((forward, -right) for forward, right in reversed(half))]
    return [(forward * size, right * size) for forward, right in whole]


def corners(centre: Point, heading: float, length: float, width: float) -> list[Point]:
    """A rectangle's corners, clockwise; `length` lies along the heading."""
    front, right = length / 2, width / 2
    outline = [(front, -right), (front, right), (-front, right), (-front, -right)]
    return placed(centre, heading, outline)


def polygon(points: Iterable[Point]) -> Polygon:
    """The shapely polygon with these corners."""
    # Several times quicker than Polygon(points), which matters on every slider move.
    shape: Polygon = shapely.polygons(np.array(list(points)))  # type: ignore[assignment]
    return shape


def rectangle(centre: Point, heading: float, length: float, width: float) -> Polygon:
    """The `polygon` of a rectangle's `corners`."""
    return polygon(corners(centre, heading, length, width))


def sector(origin: Point, heading: float, either_side: float, radius: float) -> Polygon:
    """An arc of fire out to a range; 180 either side is a full circle."""
    if either_side <= 0 or radius <= 0:
        return Polygon()
    step = min(15, degrees(sqrt(8 * CURVE_ERROR / radius)))
    return _fan(origin, heading, min(either_side, 180), radius, step)


def circle(centre: Point, radius: float) -> Polygon:
    """A `sector` that goes all the way round."""
    return sector(centre, 0, 180, radius)


def wedge(origin: Point, heading: float, either_side: float, reach: float) -> Polygon:
    """An arc of fire with no range limit, covering at least `reach`. Clip it to the table."""
    if either_side <= 0:
        return Polygon()
    return _fan(origin, heading, min(either_side, 180), 2 * reach, 90)


def _fan(origin: Point, heading: float, either_side: float, radius: float, step: float) -> Polygon:
    count = ceil(2 * either_side / step) + 1
    angles = np.radians(np.linspace(heading - either_side, heading + either_side, count))
    rim = np.column_stack([np.sin(angles), np.cos(angles)]) * radius + origin
    ring = rim[:-1] if either_side == 180 else np.vstack([rim, origin])
    shape: Polygon = shapely.polygons(ring)  # type: ignore[assignment]
    return shape
