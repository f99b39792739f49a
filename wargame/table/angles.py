"""Points and headings. A heading is in degrees, clockwise from the table's top edge (+y)."""

from math import atan2, cos, degrees, radians, sin

Point = tuple[float, float]
"""A spot on the table, from its bottom left corner."""

TOLERANCE = 1e-6
"""A boundary counts as inside, and so does anything that misses it by a rounding error."""


def at_most(measured: float, limit: float) -> bool:
    """Whether `measured` is within the limit, allowing for a rounding error."""
    return measured <= limit + TOLERANCE


def bearing(origin: Point, target: Point) -> float:
    """The heading from one point to another."""
    return degrees(atan2(target[0] - origin[0], target[1] - origin[1])) % 360


def turn(heading: float, towards: float) -> float:
    """The shortest turn from one heading to another: -180 to 180, positive to the right."""
    return (towards - heading + 180) % 360 - 180


def turn_at_most(heading: float, towards: float, most: float) -> float:
    """Like `turn`, but through no more than `most` degrees."""
    return min(max(turn(heading, towards), -most), most)


def off_axis(origin: Point, heading: float, target: Point) -> float:
    """How many degrees, to either side, a target lies from straight ahead."""
    return abs(turn(heading, bearing(origin, target)))


def in_arc(origin: Point, heading: float, either_side: float, target: Point) -> bool:
    """Whether the target is within `either_side` degrees of the heading, the edge included."""
    return at_most(off_axis(origin, heading, target), either_side)


def ahead(origin: Point, heading: float, forward: float, right: float = 0) -> Point:
    """The point so far forward of, and to the right of, something at `origin`."""
    east, north = sin(radians(heading)), cos(radians(heading))
    return origin[0] + forward * east + right * north, origin[1] + forward * north - right * east


def moved(origin: Point, heading: float, distance: float) -> Point:
    """Where a move ends, without the rounding errors that would part two equal positions."""
    x, y = ahead(origin, heading, distance)
    return round(x, 9), round(y, 9)


def local(origin: Point, heading: float, point: Point) -> Point:
    """The inverse of `ahead`: how far a point is forward and to the right."""
    east, north = sin(radians(heading)), cos(radians(heading))
    dx, dy = point[0] - origin[0], point[1] - origin[1]
    return dx * east + dy * north, dx * north - dy * east
