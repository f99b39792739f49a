"""Placing a board's labels so that none is written over another, at any size."""

from collections.abc import Iterator
from functools import lru_cache
from math import copysign, dist
from typing import NamedTuple

from wargame.scene.shapes import Label
from wargame.table.angles import Point

Bounds = tuple[float, float, float, float]
_LINE = 1.2
_NARROW, _WIDE = frozenset(" ,.:;'\"()/-|fijlrtI"), frozenset("%MWmw—")
_LONG = 12
"""Letter sizes: a third of the board."""
_FURTHEST = 9
"""Lines from where it belongs. A label that has no room nearer than this is left out."""


class Placed(NamedTuple):
    labels: list[Label]
    ruler: tuple[Label, ...]
    """Whichever of its numbers are left clear."""
    leaders: list[tuple[Point, Point]]
    """From each name that has been crowded out, to its piece."""


def letter_size(bounds: Bounds) -> float:
    """The most that letters may be, in the board's own units: 10 px where a phone shows it."""
    left, bottom, right, top = bounds
    return max(right - left, (top - bottom) * 1.3) / 37


@lru_cache(maxsize=1024)
def _letters(text: str) -> float:
    """The width in letter sizes, in as broad a face as a browser is likely to have."""
    return sum(
        0.4 if c in _NARROW else 1 if c in _WIDE else 0.74 if c.isupper() else 0.64 for c in text
    )


def _box(at: Point, half_width: float, size: float, lines: int = 1) -> Bounds:
    rise = lines * size * _LINE / 2
    return at[0] - half_width, at[1] - rise, at[0] + half_width, at[1] + rise


def _lines(label: Label) -> list[str]:
    """A long name has its piece's state on a second line, or it would reach other pieces."""
    name, _, state = label.text.partition(" (")
    long = state and label.or_above and _letters(label.text) > _LONG
    return [name, f"({state}"] if long else [label.text]


def _places(label: Label, half_width: float, size: float, lines: int) -> Iterator[Point]:
    """Ever further from the piece, which lies between the first two."""
    x, away = label.at[0], copysign(size * (_LINE + 0.02), label.or_above)
    y, other = label.at[1] - away * (lines - 1) / 2, label.at[1] + label.or_above
    other += away * (lines - 1) / 2
    yield from ((x + way * half_width / 2, at) for at in (y, other) for way in (0, 1, -1))
    for step in range(1, _FURTHEST):
        yield from ((x + way * half_width * step / 2, at) for at in (y, other) for way in (1, -1))
        yield from ((x, y - step * away), (x, other + step * away))


def _clashes(box: Bounds, taken: list[Bounds]) -> bool:
    west, south, east, north = box
    return any(w < east and west < e and s < north and south < n for w, s, e, n in taken)


@lru_cache(maxsize=64)
def placed(
    labels: tuple[Label, ...], ruler: tuple[Label, ...], pieces: tuple[Point, ...], bounds: Bounds
) -> Placed:
    """Each label in turn takes the nearest place that is free, and wholly on the board."""
    size, (left, bottom, right, top) = letter_size(bounds), bounds
    taken: list[Bounds] = []
    found, leaders = [], []
    for label in labels:
        lines = _lines(label)
        half, rise = max(map(_letters, lines)) * size / 2, len(lines) * size * _LINE / 2
        # A name keeps off the pieces around its own, or it would seem to be theirs.
        own = label.at[0], label.at[1] + label.or_above / 2
        others = [
            _box(at, size / 2, size) for at in pieces if label.or_above and dist(at, own) > size / 2
        ]
        others += [(*own, *own)] if label.or_above else []
        for x, y in _places(label, half, size, len(lines)):
            at = min(max(x, left + half), right - half), min(max(y, bottom + rise), top - rise)
            if not _clashes(box := _box(at, half, size, len(lines)), taken + others):
                taken.append(box)
                far = abs(y - own[1]) > abs(label.or_above) / 2 + rise
                if label.or_above and (x != own[0] or far):
                    leaders.append(((at[0], min(max(own[1], box[1]), box[3])), own))
                for n, text in enumerate(lines):
                    down = (n - (len(lines) - 1) / 2) * size * _LINE
                    found.append(label._replace(at=(at[0], at[1] - down), text=text))
                break
    boxes = (_box(each.at, (_letters(each.text) + 1) * size / 2, size) for each in ruler)
    clear = (n for n, box in zip(ruler, boxes, strict=True) if not _clashes(box, taken))
    return Placed(found, tuple(clear), leaders)
