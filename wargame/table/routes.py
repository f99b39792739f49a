"""The shortest clear way across a table, which bends only at the corners of obstacles."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property
from math import dist, inf
from typing import Any, NamedTuple

import numpy as np
import shapely

from wargame.table.angles import Point
from wargame.table.shapes import corners, polygon
from wargame.table.sight import Block, first_in_the_way

_ROOM = 2.0
"""Inches that a route keeps from a corner."""


class Route(NamedTuple):
    length: float
    """Infinite if there is no way through."""
    first: Point
    """Where its first leg ends."""


class Routes:
    def __init__(self, blocks: Sequence[Block], on_table: Callable[[Point], bool]) -> None:
        """A route may leave a block that it starts in, and enter one that it ends in."""
        self._blocks = tuple(each._replace(hollow=True) for each in blocks)
        wider = (corners(b.centre, b.heading, b.length + _ROOM, b.width + _ROOM) for b in blocks)
        self._bends = [
            bend
            for outline in wider
            for bend in outline
            if on_table(bend) and not any(each.holds(bend) for each in blocks)
        ]
        self._points = np.array(self._bends).reshape(-1, 2)
        self._tree = shapely.STRtree([polygon(each.corners) for each in blocks])
        self._onward = cache(self._to_goal)

    def _legs(self, point: Point) -> Any:
        """The length of a straight leg to each bend; infinite where it is blocked."""
        ends = np.stack([np.broadcast_to(point, self._points.shape), self._points], axis=1)
        legs, blocks = self._tree.query(shapely.linestrings(ends), "intersects")
        holding = self._tree.query(shapely.Point(point), "intersects")
        lengths = np.hypot(*(self._points - point).T)
        lengths[legs[~np.isin(blocks, holding)]] = inf
        return lengths

    @cached_property
    def _between(self) -> Any:
        """The shortest way from each bend to each other, by Floyd's method."""
        lengths = np.array([self._legs(each) for each in self._bends])
        for via in range(len(lengths)):
            lengths = np.minimum(lengths, lengths[:, via, None] + lengths[via])
        return lengths

    def _to_goal(self, goal: Point) -> Any:
        return (self._between + self._legs(goal)).min(axis=1)

    def inside(self, point: Point) -> bool:
        return any(each.holds(point) for each in self._blocks)

    def shortest(self, start: Point, goal: Point) -> Route:
        if not first_in_the_way(start, goal, self._blocks):
            return Route(dist(start, goal), goal)
        if self._bends:
            lengths = np.hypot(*(self._points - start).T) + self._onward(goal)
            for place in lengths.argsort(kind="stable"):
                bend = self._bends[place]
                if bend != start and not first_in_the_way(start, bend, self._blocks):
                    return Route(float(lengths[place]), bend)
        return Route(inf, goal)
