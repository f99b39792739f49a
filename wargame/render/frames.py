"""The frames of a handout: a situation ruled on again for other settings of its main controls.

Every setting of every control together would be millions of frames. These come in order of worth,
so that a handout can stop at any point: each control alone, coarse steps before fine, and then the
combinations of those that change the answer.
"""

from collections.abc import Iterator, Sequence
from itertools import chain, combinations, product, zip_longest
from math import ceil, floor, prod
from typing import Any, NamedTuple

from markupsafe import Markup

from wargame import rules
from wargame.core import controls
from wargame.core.fields import NUMERIC, Control
from wargame.core.situation import Situation
from wargame.errors import InputError
from wargame.render import html

_MOST_STEPS = 40
_MOST_TOGETHER = 5
_ROUND_STEPS = [n * 10**power for power in range(7) for n in (1, 2, 5)]


class Frame(NamedTuple):
    settings: tuple[Any, ...]
    """What each control really reads in this frame, which may be more than was asked for: choosing
    a unit sets its figures. None where a control does not apply."""
    picture: Markup


def stops(control: Control) -> list[Any]:
    """The settings worth offering, the present one among them."""
    if control.kind == "flag":
        return [False, True]
    if control.kind == "choice":
        return [*[None] * control.optional, *control.choices]
    if control.kind not in NUMERIC or None in (control.low, control.high, control.value):
        return [rounded(control.value)]
    assert control.low is not None and control.high is not None
    low, high, value = control.low, control.high, control.value
    found = _round_numbers(control, low, high)
    if control.unit != "°":
        # A range of 200 on a slider that goes to 5,000 wants finer steps near 200.
        near = min(high, 2 * value - low)
        found += [low, high, *_round_numbers(control, low, near)]
    number = int if control.kind == "whole" else float
    return sorted({rounded(number(n)) for n in (*found, value)})


def _round_numbers(control: Control, low: float, high: float) -> list[float]:
    steps = (control.step, *((5, 15, 45) if control.unit == "°" else _ROUND_STEPS))
    step = next(n for n in steps if n >= control.step and (high - low) / n <= _MOST_STEPS)
    return [n * step for n in range(ceil(low / step), floor(high / step) + 1)]


def rounded(value: Any) -> Any:
    return round(value, 6) if isinstance(value, float) else value


class Frames:
    def __init__(self, situation: Situation) -> None:
        self._section, self._start = rules.section(situation.section), situation
        self.controls = controls.main_controls(self._section, situation)
        self._seen: set[tuple[Any, ...]] = set()
        self._answers: list[set[object]] = [set() for _ in self.controls]
        self.reached: list[list[Any]] = [[] for _ in self.controls]
        """For each control, the other settings that the frames so far have for it alone."""

    def __iter__(self) -> Iterator[Frame]:
        for changes in chain([{}], self._alone(), self._together()):
            try:
                frame = self._frame(changes)
            except InputError:
                continue  # Off the table, say: the page would refuse it too.
            if frame:
                yield frame

    def _alone(self) -> Iterator[dict[int, Any]]:
        sweeps = [
            [{n: stop} for stop in _coarse_first(stops(control))]
            for n, control in enumerate(self.controls)
        ]
        return filter(None, chain.from_iterable(zip_longest(*sweeps)))

    def _together(self) -> Iterator[dict[int, Any]]:
        movable = [n for n, settings in enumerate(self.reached) if settings]
        for size in range(2, _MOST_TOGETHER + 1):
            for group in sorted(combinations(movable, size), key=self._frames_per_answer):
                if not self._overrides_a_unit(group):
                    for settings in product(*(self.reached[n] for n in group)):
                        yield dict(zip(group, settings, strict=True))

    def _frames_per_answer(self, group: Sequence[int]) -> float:
        """Past a few answers, a control counts as mattering no more than any other that does."""
        return prod(len(self.reached[n]) / min(len(self._answers[n]), 3) for n in group)

    def _overrides_a_unit(self, group: Sequence[int]) -> bool:
        """A reader who picks a unit expects that unit's own figures."""
        chosen = [self.controls[n] for n in group]
        pickers = {f"{each.path.rpartition('.')[0]}.unit" for each in chosen if each.figure}
        return any(each.path in pickers for each in chosen)

    def _frame(self, changes: dict[int, Any]) -> Frame | None:
        section = self._section
        situation = section.change(
            self._start, {self.controls[n].path: value for n, value in changes.items()}
        )
        now = {c.path: rounded(c.value) for c in controls.main_controls(section, situation)}
        settings = tuple(now.get(each.path) for each in self.controls)
        if any(settings[n] != value for n, value in changes.items()) or settings in self._seen:
            return None
        ruling = section.resolve(situation)
        picture = html.picture(ruling, section.scene(situation, ruling))
        self._seen.add(settings)
        if len(changes) < 2:
            for n in changes or range(len(self.controls)):
                self._answers[n].add((ruling.allowed, ruling.chance))
            for n, value in changes.items():
                self.reached[n].append(value)
        return Frame(settings, picture)


def _coarse_first(settings: list[Any]) -> list[Any]:
    """The first, then every sixteenth, every eighth and so on."""
    places = sorted(range(len(settings)), key=lambda n: -(n & -n or len(settings)))
    return [settings[n] for n in places]
