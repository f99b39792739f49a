"""The ruling at each value of one numeric control."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from math import ceil, floor, isclose
from typing import TYPE_CHECKING, Any, NamedTuple

from wargame import rules
from wargame.core.fields import NUMERIC, Control
from wargame.core.ruling import Ruling
from wargame.core.section import Section
from wargame.core.situation import Situation
from wargame.errors import InputError, quoted, unknown
from wargame.play.learning.settings import every_control, full_label

if TYPE_CHECKING:
    import pandas as pd

POINTS, MOST_POINTS = 50, 2000
_REACH = 24
"""How far either way to sweep a coordinate, which has no bounds of its own."""


class Sample(NamedTuple):
    value: float
    ruling: Ruling


def numeric_controls(section: Section[Any], situation: Situation) -> dict[str, Control]:
    """All that can be swept, labelled in full. A position is two numbers, "at.0" and "at.1"."""
    found: dict[str, Control] = {}
    for path, control in every_control(section, situation).items():
        named = replace(control, label=full_label(section, situation, control))
        if control.kind in NUMERIC:
            found[path] = named
        elif control.kind == "point" and control.value is not None:
            found |= {each.path: each for each in _coordinates(named)}
    return found


def _coordinates(point: Control) -> Iterator[Control]:
    for place, (axis, at) in enumerate(zip("xy", point.value, strict=True)):
        yield Control(
            f"{point.path}.{place}",
            f"{point.label}, {axis}",
            "whole" if point.item is int else "real",
            at,
            floor(at) - _REACH,
            floor(at) + _REACH,
            unit=point.unit,
        )


def spread(control: Control, low: float | None = None, high: float | None = None) -> list[float]:
    """A control's two ends and round numbers between, about 50 at most."""
    first = next(each for each in (low, control.low, 0) if each is not None)
    last = next(each for each in (high, control.high, first + POINTS) if each is not None)
    if first > last:
        raise InputError(f"cannot run from {first:g} down to {last:g}; swap the ends", "sweep")
    rough = (last - first) / control.step / POINTS
    size = next((n for n in _ROUND if n >= rough), ceil(rough)) * control.step
    inner = (round(n * size, 9) for n in range(floor(first / size), ceil(last / size)))
    stops = dict.fromkeys([first, *(each for each in inner if first < each < last), last])
    return list(dict.fromkeys(map(round, stops))) if control.kind == "whole" else list(stops)


_ROUND = (1, 2, 5, 10, 20, 25, 50, 100, 200, 250, 500)


def sample(section: Section[Any], situation: Situation, path: str, value: float) -> Sample:
    changed = section.change(situation, {path: value})
    if dial := (section.dials or {}).get(path):
        # A dial stops a piece at the table's edge, where the ruling would be for another value.
        reached = dial.read(changed)
        short = abs(reached.value - value) % (360 if reached.unit == "°" else float("inf"))
        if not (isclose(short, 0, abs_tol=0.051) or isclose(short, 360, abs_tol=0.051)):
            raise InputError(f"cannot reach {value:g} here; it stops at {reached.value:g}", path)
    return Sample(value, section.resolve(changed))


def samples(
    section: Section[Any], situation: Situation, path: str, values: Iterable[float]
) -> list[Sample]:
    """A sample at each value, but for any that puts a piece off the table or is out of bounds."""
    found, refusal = [], None
    for value in values:
        try:
            found.append(sample(section, situation, path, value))
        except InputError as error:
            refusal = error
    if refusal and not found:
        raise refusal
    return found


def table(path: str, found: Sequence[Sample]) -> list[dict[str, Any]]:
    """A row for each sample, with a column for each outcome in words and each average."""
    odds = [dict(_odds(each.ruling)) for each in found]
    blank = {name: None if name.endswith(": average") else 0.0 for each in odds for name in each}
    return [
        {
            path: value,
            "allowed": ruling.allowed,
            "chance": float(ruling.chance),
            "needs": ruling.needs,
            "verdict": ruling.verdict,
            **blank,
            **own,
        }
        for (value, ruling), own in zip(found, odds, strict=True)
    ]


def _odds(ruling: Ruling) -> Iterator[tuple[str, float]]:
    for name, measure in ruling.measures.items():
        if measure.numeric:
            yield f"{name}: average", float(measure.odds.mean())
        else:
            yield from ((f"{name}: {outcome}", float(p)) for outcome, p in measure.rows())


def sweep(
    situation: Situation,
    path: str,
    values: Iterable[float] | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> "pd.DataFrame":
    """The ruling at each of `values` for the control at `path`, indexed by the value. With no
    values it covers the control's range, less any that the situation has no room for."""
    import pandas as pd  # Slow to load, and no page needs it.

    section = rules.section(situation.section)
    known = numeric_controls(section, situation)
    if path not in known:
        raise unknown("numeric control", path, known, "path")
    stops = spread(known[path]) if values is None else _checked(values)

    def counted() -> Iterator[float]:
        for done, value in enumerate(stops, start=1):
            yield value
            if progress:
                progress(done, len(stops))

    if values is None:
        found = samples(section, situation, path, counted())
    else:
        found = [sample(section, situation, path, value) for value in counted()]
    return pd.DataFrame(table(path, found)).set_index(path)


def _checked(values: Iterable[float]) -> list[float]:
    try:
        stops = [float(each) for each in islice(values, MOST_POINTS + 1)]
    except (TypeError, ValueError):
        raise InputError(f"should be a list of numbers, not {quoted(values)}", "values") from None
    if not 1 <= len(stops) <= MOST_POINTS:
        raise InputError(f"should hold from 1 to {MOST_POINTS} numbers", "values")
    return [int(each) if each.is_integer() else each for each in stops]
