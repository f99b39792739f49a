"""Conditions and the umpire's changes, put together from lists with nothing to spell."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import ipywidgets as w
from markupsafe import escape

from wargame.core.fields import NUMERIC, Control
from wargame.play.battle import Action
from wargame.play.battle.conditions import testable, tests_for, tests_in
from wargame.play.battle.position import GROUND, Position
from wargame.views.form import Form, Row
from wargame.views.scenario.pieces import Guard
from wargame.views.widgets import box, button, markup, plain, reveal, row, stack
from wargame.wording import capitalised, spoken


def choice(path: str, label: str, options: Mapping[Any, str], value: Any) -> Control:
    value = value if value in options else next(iter(options))
    labels = tuple(options.values())
    return Control(path, label, "choice", value, choices=tuple(options), labels=labels)


def relist(widget: Any, lines: Sequence[str], index: int | None) -> None:
    """Give a list or a dropdown new lines. Its value is the number of the line chosen."""
    options = tuple((line, number) for number, line in enumerate(lines))
    if options != widget.options:
        widget.options = options
    widget.index = min(index, len(lines) - 1) if lines and index is not None else None


class _Lines:
    """A list of lines, and a form that makes the next from a unit, a field, a verb and a value."""

    _start: Position

    def __init__(self, title: str, guard: Guard) -> None:
        self._guard = guard
        self._picked: dict[str, Any] = {}
        self._usual: dict[str, Any] = {}
        self.form = Form(lambda name, value: guard(lambda: self._pick(name, value)))
        self.list = w.Select(description=title, rows=2, _dom_classes=["wg-list"], **plain())
        self.add = button("Add this", lambda: guard(self._add))
        self.remove = button("Remove the one chosen", lambda: guard(self._remove))
        self._buttons, self._title = row(self.add, self.remove), markup(title)
        self.widget = box(
            [stack(self._title, self.list, self.form.widget, self._buttons)], "wg-next"
        )

    def retitle(self, title: str) -> None:
        self.list.description, self._title.value = title, escape(title)

    def _in_words(self, start: Position, path: str) -> str:
        """ "Panther.shock" as "Panther's shock"."""
        holder, rest = start.split(path)
        known = start.controls(holder)
        control = testable(known).get(rest) or known.get(rest)
        label = _label(control) if control else spoken(rest)
        return f"{capitalised(holder)}’s {label[:1].lower()}{label[1:]}"

    def _fields(self, holder: str) -> Mapping[str, Control]:
        raise NotImplementedError

    def _verbs(self, control: Control) -> list[str]:
        raise NotImplementedError

    def _value(self, control: Control, verb: str) -> Control:
        raise NotImplementedError

    def _add(self) -> None:
        raise NotImplementedError

    def _remove(self) -> None:
        raise NotImplementedError

    def _show(self, start: Position, lines: Sequence[str]) -> None:
        self._start = start
        relist(self.list, lines, len(lines) if self.list.index is None else self.list.index)
        self.list.rows = max(2, min(len(lines), 6))
        for each in (self.list, self.remove):
            reveal(each, bool(lines))
        reveal(self._title, not lines)
        self._ask()

    def _pick(self, name: str, value: Any) -> None:
        self._picked[name] = value
        self._ask()

    def _ask(self) -> None:
        picked = self._usual | self._picked
        holders = {name: name for name in self._start.units} | {GROUND: "Ground"}
        unit = choice("unit", "Unit", holders, picked.get("unit"))
        fields = self._fields(unit.value)
        labels = {path: _label(control) for path, control in fields.items()}
        field = choice("field", "Its", labels, picked.get("field", "status"))
        verbs = {verb: verb for verb in self._verbs(fields[field.value])}
        verb = choice("verb", "Test", verbs, picked.get("verb"))
        value = self._value(fields[field.value], verb.value)
        # A value is remembered only for the question that it answered.
        path = f"value of {unit.value, field.value, value.kind, value.low, value.choices}"
        value = replace(value, path=path, label="Value", value=picked.get(path, value.value))
        self._line = f"{unit.value}.{field.value}", verb.value, value.value
        self.form.show([Row(replace(each, optional=False)) for each in (unit, field, verb, value)])


def _label(control: Control) -> str:
    within = control.path.rpartition(".")[0]
    return f"{within.replace('.', ' ')}: {control.label}" if within else control.label


def _some(control: Control) -> Control:
    """The control with a value, even if the unit has left it unset."""
    blank = control.choices[0] if control.choices else (0, 0) if control.kind == "point" else 0
    return replace(control, value=blank) if control.value is None else control


def _said(value: Any) -> str:
    if isinstance(value, list | tuple):
        return "a new list" if any(isinstance(n, dict) for n in value) else spoken(tuple(value))
    return spoken(value)


def _number(value: float) -> str:
    return spoken(value) if isinstance(value, bool) else f"{value:.12g}"


class Conditions(_Lines):
    def __init__(self, title: str, change: Callable[[list[str]], object], guard: Guard) -> None:
        super().__init__(title, guard)
        self._change, self._lines = change, list[str]()
        self.also = button("Require this too", lambda: guard(self._also))
        self._buttons.children = self.add, self.also, self.remove

    def show(self, start: Position, lines: Sequence[str], **usual: str) -> None:
        """`usual` is the unit and the verb to offer until others are picked."""
        self._lines, self._usual = list(lines), usual
        told = (" and ".join(self._told(start, *test) for test in tests_in(line)) for line in lines)
        self._show(start, [("or " if n else "") + line for n, line in enumerate(told)])
        reveal(self.also, bool(lines))

    def _fields(self, holder: str) -> Mapping[str, Control]:
        known = self._start.controls(holder).items()
        changing = {path: each for path, each in known if not each.figure and "." not in path}
        return testable(changing or dict(known))

    def _verbs(self, control: Control) -> list[str]:
        return tests_for(control)

    def _value(self, control: Control, verb: str) -> Control:
        if control.kind == "words":
            return Control("", "", "whole", len(control.value))
        return _some(control)

    def _told(self, start: Position, path: str, verb: str, value: str) -> str:
        verb = verb if verb.lower().startswith("is") else f"is {verb}"
        return f"{self._in_words(start, path)} {verb} {spoken(value)}"

    def _text(self) -> str:
        path, verb, value = self._line
        return f"{path} {verb} {value if isinstance(value, str) else _number(value)}"

    def _add(self) -> None:
        self._change([*self._lines, self._text()])

    def _also(self) -> None:
        lines = list(self._lines)
        lines[self.list.index] += f" and {self._text()}"
        self._change(lines)

    def _remove(self) -> None:
        self._change([line for n, line in enumerate(self._lines) if n != self.list.index])


class Declarations(_Lines):
    """An action's `set` and `add`."""

    _VERBS = (("set", "becomes"), ("add", "changes by"))

    def __init__(self, change: Callable[[Mapping[str, Any]], object], guard: Guard) -> None:
        super().__init__("First, the umpire declares", guard)
        self._change, self._action = change, Action()

    def show(self, start: Position, action: Action) -> None:
        self._action, verbs = action, dict(self._VERBS)
        lines = [
            f"{self._in_words(start, path)} {verbs[key]} {_said(action.get(key)[path])}"
            for key, path in self._listed()
        ]
        self._show(start, lines)

    def _listed(self) -> list[tuple[str, str]]:
        return [(key, path) for key, _ in self._VERBS for path in self._action.get(key)]

    def _fields(self, holder: str) -> Mapping[str, Control]:
        return self._start.controls(holder)

    def _verbs(self, control: Control) -> list[str]:
        counts = control.kind in (*NUMERIC, "point") and control.value is not None
        return [verb for _, verb in self._VERBS[: 1 + counts]]

    def _value(self, control: Control, verb: str) -> Control:
        if verb == "becomes":
            return _some(control)
        if control.kind == "point":
            return replace(control, value=(0, 0), low=-1)
        return replace(control, value=0, low=None, high=None)

    def _add(self) -> None:
        path, verb, value = self._line
        key = next(key for key, said in self._VERBS if said == verb)
        self._change({key: {**self._action.get(key), path: value}})

    def _remove(self) -> None:
        key, gone = self._listed()[self.list.index]
        self._change({key: {p: v for p, v in self._action.get(key).items() if p != gone}})
