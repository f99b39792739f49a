"""A board sorted into what each ink paints: the common ground of the SVG and the live map."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain
from math import dist
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from wargame.render.labels import letter_size, placed
from wargame.scene.inks import Ink
from wargame.scene.shapes import Area, Board, Grip, Label, Line, Shape
from wargame.table.angles import Point
from wargame.wording import percent

Path = NDArray[np.float64]
"""Rows of x and y, with a row of NaN wherever the pen lifts."""

_LIFT = (np.nan, np.nan)


class Layers(NamedTuple):
    paths: dict[Ink, Path]
    """Lowest first."""
    labels: list[Label]
    legend: dict[str, Ink]
    ruler: tuple[Label, ...]


def layers(board: Board, *, reveal: bool = True) -> Layers:
    """With `reveal` off, whatever gives the answer away is left out."""
    ticks, ruler = _ruler(board.bounds, board.ruler, board.ground.stroke)
    points: dict[Ink, list[Sequence[float]]] = {}
    labels: list[Label] = []
    chances: list[Label] = []
    legend = {}
    for shape in (*board.shapes, *ticks):
        if not reveal and (shape if isinstance(shape, Label) else shape.ink).reveals:
            continue
        if isinstance(shape, Label):
            labels.append(shape)
        elif traced := _traced(shape):
            ink = shape.ink if isinstance(shape, Area) else _pen(shape.ink)
            points.setdefault(ink, []).extend(traced)
            if shape.legend:
                legend[shape.legend] = ink
            # Among hexes, a zone's figure would pass for that of whatever it is beside.
            if isinstance(shape, Area) and shape.chance is not None and not board.locate:
                chances += _chance_labels(shape, board)
    knobs = (_knob(each, board) for each in board.grips)
    pieces = (*(each.at for each in board.pieces), *knobs)
    labels, ruler, leaders = placed((*labels, *chances), ruler, pieces, board.bounds)
    for leader in leaders:  # Just under the pieces, so that it ends at the edge of one.
        points.setdefault(Ink(49, stroke=board.ground.stroke), []).extend([*leader, _LIFT])
    # `fromiter` is several times quicker than `np.array` on a list of pairs.
    flat = {ink: np.fromiter(chain.from_iterable(points[ink]), float) for ink in sorted(points)}
    paths = {ink: numbers.reshape(-1, 2) for ink, numbers in flat.items()}
    return Layers(paths, labels, legend, ruler)


def _knob(grip: Grip, board: Board) -> Point:
    """On a phone a knob stands well off its piece, to leave room for a finger."""
    least = {"nose": 2.4, "barrel": 4.6, "beam": 0}[grip.kind]
    return grip._replace(length=max(grip.length, least * letter_size(board.bounds))).at


def _chance_labels(zone: Area, board: Board) -> Iterator[Label]:
    """The zone's chance, written in each of its parts that has the room."""
    room = (board.bounds[2] - board.bounds[0]) / 22
    if isinstance(zone.shape, BaseGeometry):
        for part in _parts(zone.shape):
            if part.area > room * part.length / 2:
                middle = part.centroid
                middle = middle if part.contains(middle) else part.point_on_surface()
                x, y = shapely.get_coordinates(middle)[0].tolist()
                # It would hide a piece that stood there. The key still has it.
                if all(dist(each.at, (x, y)) > each.radius + room for each in board.pieces):
                    yield Label((x, y), percent(zone.chance), reveals=True)


def _pen(ink: Ink) -> Ink:
    return ink._replace(fill="", stroke=ink.stroke or ink.fill) if ink.fill else ink


def _traced(shape: Area | Line) -> list[Sequence[float]]:
    if isinstance(shape, Line):
        return [*shape.points, _LIFT]
    if not isinstance(shape.shape, BaseGeometry):
        return [*shape.shape, shape.shape[0], _LIFT] if shape.shape else []
    return _rings(shape.shape)


def _rings(ground: BaseGeometry) -> list[Sequence[float]]:
    traced: list[Sequence[float]] = []
    for part in _parts(ground):
        if isinstance(part, shapely.Polygon) and not part.is_empty:
            # Holes must wind against their shell to be left unfilled.
            oriented = shapely.orient_polygons(part, exterior_cw=True)
            holed = shapely.get_num_interior_rings(part)
            for ring in shapely.get_rings(oriented) if holed else [oriented]:
                traced += [*shapely.get_coordinates(ring).tolist(), _LIFT]
    return traced


def _parts(ground: BaseGeometry) -> Iterable[BaseGeometry]:
    """Most zones are one polygon, and `get_parts` is slow to say so."""
    return [ground] if isinstance(ground, shapely.Polygon) else shapely.get_parts(ground)


@lru_cache(maxsize=16)
def _ruler(
    bounds: tuple[float, float, float, float], unit: str, colour: str
) -> tuple[tuple[Shape, ...], tuple[Label, ...]]:
    if not unit:
        return (), ()
    left, bottom, right, top = bounds
    size = max(right - left, top - bottom)
    every = next((step for step in (1, 2, 6, 12, 24, 60) if size <= step * 8), 120)
    small, tick = max(1, every // 12), size / 160
    letter = letter_size(bounds)
    ticks: list[Point] = []
    numbers = []

    def place(along: float, inward: float, upright: bool) -> Point:
        return (left + inward, along) if upright else (along, bottom + inward)

    for upright, start, end in ((False, left, right), (True, bottom, top)):
        for mark in range(int(start // small + 1) * small, int(np.ceil(end)), small):
            length = tick * (2.4 if mark % every == 0 else 1.6 if mark * 2 % every == 0 else 0.9)
            ticks += [_LIFT, place(mark, 0, upright), place(mark, length, upright)]
            if mark % every == 0:
                numbers.append(
                    Label(
                        place(mark, max(tick, letter / 4) * (7 if upright else 5), upright),
                        f"{mark}{unit}",
                    )
                )
    return (Line(Ink(60, stroke=colour, opacity=0.6), ticks[1:]),), tuple(numbers)
