"""Widgets for controls: a slider for a number, a list for a choice, boxes for a position."""

from collections import deque
from collections.abc import Callable, Sequence
from math import isclose
from time import monotonic
from typing import Any, NamedTuple

import ipywidgets as w

from wargame.core.fields import NUMERIC, Control
from wargame.views.sharing import picked, with_own_units
from wargame.views.widgets import (
    Widget,
    box,
    caption,
    discard,
    markup,
    plain,
    reveal,
    toggle_class,
    update,
)
from wargame.wording import noted, spoken

Edit = Callable[[str, Any], object]
_MOST_SLIDER_STEPS = 400
_ECHO_SECONDS = 2
_LONG = 36
"""Characters that fit in one column of a form."""


class Row(NamedTuple):
    control: Control
    heading: str = ""
    note: str = ""


class _Input:
    """The widget for one control."""

    def __init__(self, control: Control, edit: Edit) -> None:
        self.control, self._edit, self._showing = control, edit, False
        self.shown: Row | None = None
        self._sent: deque[tuple[float, float]] = deque(maxlen=100)
        self.fields = _fields(control)
        self.widget = self.fields[0]
        if self.fields[1:]:
            kind = "wg-point" if control.kind == "point" else "wg-dial"
            hexes = ["wg-hex"] if kind == "wg-point" and control.item is int else []
            self.widget = w.HBox(self.fields, _dom_classes=[kind, *hexes], **plain())
        self.switch = None
        if control.optional and control.kind != "choice":
            self.switch = w.Checkbox(description_allow_html=True, indent=False, **plain())
            self.widget = box([self.switch, self.widget], "wg-optional")
        for each in filter(None, [*self.fields, self.switch]):
            each.observe(self._moved, "value")

    def _read(self, moved: Widget) -> Any:
        if self.switch and not self.switch.value:
            return None
        if self.control.kind == "point":
            return tuple(each.value for each in self.fields)
        value = (self.fields[0] if moved is self.switch else moved).value
        return int(value) if self.control.kind == "whole" and not value % 1 else value

    def _moved(self, change: Any) -> None:
        if self._showing:
            if isinstance(change.owner, w.FloatSlider):
                # New bounds make the browser send back the old value too, however long it stood.
                self._sent.extend((monotonic(), each) for each in (change.old, change.new))
            return
        if isinstance(change.new, float) and isclose(change.new, change.old, abs_tol=1e-6):
            return
        before, self.shown = self.shown, None
        stands = not self._is_echo(change)
        if stands:
            self._sent.clear()
            stands = self._edit(*picked(self.control, self._read(change.owner))) is not False
        # Words stay, to be mended. A number that was refused must not stand beside the answer.
        if before and not stands and self.control.kind not in ("text", "words"):
            self.show(before)

    def _is_echo(self, change: Any) -> bool:
        """A browser sends back 17.4999… for 17.5, and by then the slider may have moved on."""
        lately = (value for when, value in self._sent if monotonic() - when < _ECHO_SECONDS)
        return change.owner is self.fields[0] and any(
            0 < abs(change.new - v) < 1e-6 for v in lately
        )

    def show(self, row: Row) -> None:
        if row != self.shown:
            self._showing = True
            try:
                self._fill(row.control, row.note)
            finally:
                self._showing = False
            self.control, self.shown = row.control, row

    def _fill(self, control: Control, note: str) -> None:
        unit = {'"': "in"}.get(control.unit, control.unit)
        label = noted(control.label, unit)
        first, value = self.fields[0], control.value
        update(first, description=caption(label, note), tooltip=control.help or None)
        if control.kind in NUMERIC and self.fields[1:]:
            update(self.fields[1], description=caption(label))
        if self.switch:
            update(
                self.switch, description=caption(f"Set {label.lower()}"), value=value is not None
            )
            reveal(self.widget.children[1], value is not None)
            if value is None:
                return
        if control.kind == "point":
            for each, number in zip(self.fields, value, strict=True):
                update(each, value=round(number, 2))
        elif control.kind == "words":
            update(first, value=", ".join(spoken(each) or "-" for each in value))
            toggle_class(first, "wg-long", len(first.value) > _LONG)
        elif control.kind in NUMERIC:
            if self.fields[1:]:
                update(first, min=control.low, max=control.high, value=_on_slider(first, control))
            update(self.fields[-1], value=round(value, 2))
        else:
            update(first, value=value)


def _on_slider(slider: Widget, control: Control) -> float:
    """Left to the browser, rounding to a step would come back as the reader's own move."""
    low, high, step = control.low or 0, control.high or 0, control.step
    steps = min(max(round((control.value - low) / step), 0), int((high - low) / step + 1e-9))
    value = round(low + steps * step, 7)
    # A handle at one end of a full circle is not thrown to the other.
    gap, circle = abs(slider.value - value), control.unit == "°" and high - low >= 359
    stays = isclose(gap % 360 if circle else gap, 0, abs_tol=1e-9)
    return slider.value if stays else value


def _fields(control: Control) -> list[Widget]:
    shared = {"description_allow_html": True, **plain()}
    whole = control.kind == "whole" or control.item is int
    typed = w.IntText if whole else w.FloatText
    if control.kind == "flag":
        return [w.Checkbox(indent=False, **shared)]
    if control.kind == "choice":
        choices = (None, *control.choices) if control.optional else control.choices
        named = control.path.rpartition(".")[2] == "unit"
        labels = control.labels or [each if named else spoken(each) for each in choices]
        return [w.Dropdown(options=list(zip(labels, choices, strict=True)), **shared)]
    if control.kind in ("text", "words"):
        hint = ", ".join(map(spoken, control.choices))
        return [w.Text(continuous_update=False, placeholder=hint, **shared)]
    if control.kind == "point":
        names = ("column", "row") if whole else ("x", "y")
        return [typed(step=control.step, description=name, **shared) for name in names]
    low, high, number = control.low, control.high, w.FloatText(**shared)
    if low is None or high is None or (high - low) / control.step > _MOST_SLIDER_STEPS:
        return [number]
    # A slider's own readout would round what is typed in it to a step.
    slider = w.IntSlider if control.step % 1 == low % 1 == 0 else w.FloatSlider
    return [slider(min=low, max=high, step=control.step, readout=False, **shared), number]


class Form:
    """Shows rows of controls, keeping each widget for as long as its control is listed."""

    def __init__(self, edit: Edit, *, wordy: bool = False) -> None:
        """A `wordy` form puts each label on a line of its own."""
        self._edit = edit
        self._inputs: dict[tuple[Any, ...], _Input] = {}
        self._headings: dict[tuple[str, int], Widget] = {}
        self.widget = box([], "wg-form", *(["wg-wordy"] if wordy else []))

    def show(self, rows: Sequence[Row]) -> None:
        old_inputs, self._inputs = self._inputs, {}
        old_headings, self._headings = self._headings, {}
        children, heading = [], ""
        for row in rows:
            if row.heading != heading:
                heading, place = row.heading, (row.heading, len(self._headings))
                self._headings[place] = old_headings.pop(place, None) or markup(
                    heading, "wg-heading"
                )
                children.append(self._headings[place])
            control = with_own_units(row.control)
            key = control.path, control.kind, control.choices, control.labels, control.optional
            found = old_inputs.pop(key) if key in old_inputs else _Input(control, self._edit)
            self._inputs[key] = found
            found.show(row._replace(control=control))
            children.append(found.widget)
        update(self.widget, children=tuple(children))
        for unused in (*(each.widget for each in old_inputs.values()), *old_headings.values()):
            discard(unused)

    def field(self, path: str, index: int = 0) -> Widget:
        """The widget that a user moves to set a path; `index` 1 is the box beside it."""
        return {key[0]: each for key, each in self._inputs.items()}[path].fields[index]
