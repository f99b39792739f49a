"""The builder's list of steps, and the editor of the one that is chosen."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import ipywidgets as w

from wargame.core.fields import Control
from wargame.errors import InputError
from wargame.play.battle import Action, Step, editing
from wargame.play.battle.script import Line, Move, Script
from wargame.views.form import Form, Row
from wargame.views.scenario.actions import ActionEditor
from wargame.views.scenario.lines import Conditions, relist
from wargame.views.scenario.pieces import Guard
from wargame.views.widgets import button, plain, reveal, row, stack


class Steps:
    _script: Script

    def __init__(self, change: Callable[[Mapping[str, Any]], object], guard: Guard) -> None:
        """`change` is given changes to the scenario, and is to `show` its script."""
        self._change, self._showing = change, False
        self.list = w.Select(description="Each turn, in order", _dom_classes=["wg-list"], **plain())
        self.option = w.Dropdown(description="Option", **plain())
        for each in (self.list, self.option):
            each.observe(lambda _: self._showing or guard(lambda: change({})), "value")
        presses: dict[str, Callable[[], None]] = {
            "Add a step": self._add,
            "Earlier": partial(self._shift, -1),
            "Later": partial(self._shift, 1),
            "Remove the step": self._remove,
            "Add an option": self._add_option,
            "Remove the option": self._remove_option,
        }
        self.buttons = {
            label: button(label, partial(guard, press), primary=press == self._add)
            for label, press in presses.items()
        }
        self.timing = Form(lambda name, value: guard(lambda: self._time(name, value)))
        self.words = Form(lambda name, value: guard(lambda: self._word(name, value)), wordy=True)
        self.action = ActionEditor(self._put_action, guard)
        self.when = Conditions("Only when", lambda lines: self._alter({"when": lines}), guard)
        *of_steps, add_option, remove_option = self.buttons.values()
        self._editor = stack(
            self.timing.widget,
            row(self.option, add_option, remove_option),
            self.words.widget,
            self.action.widget,
            self.when.widget,
        )
        self.widget = stack(self.list, row(*of_steps), self._editor)

    @property
    def _line(self) -> Line:
        line: Line = self._script.lines[self.list.index]
        return line

    @property
    def move(self) -> Move | None:
        """The action being edited."""
        return None if self.list.index is None else self._line.moves[self.option.index or 0]

    def show(self, script: Script) -> None:
        self._script, self._showing = script, True
        try:
            lines = [_listed(script, n, line) for n, line in enumerate(script.lines, start=1)]
            relist(self.list, lines, self.list.index or 0)
            self.list.rows = max(2, min(len(lines), 10))
            titles = [move.title for move in self._line.moves] if lines else []
            relist(self.option, titles, self.option.index or 0)
        finally:
            self._showing = False
        for each in (self.list, self._editor, *list(self.buttons.values())[1:]):
            reveal(each, bool(lines))
        if move := self.move:
            self._show_step(self._line.step, move)

    def _show_step(self, step: Step, move: Move) -> None:
        s, blank = self._script.scenario, Step.controls()
        for each in (self.option, self.buttons["Remove the option"]):
            reveal(each, bool(step.options))
        span = {"first_turn": step.first_turn, "last_turn": step.last_turn or s.turns}
        high = max(2, s.turns, *span.values())
        rows = [Row(replace(blank[n], value=v, high=high, optional=False)) for n, v in span.items()]
        by = "them" if self._line.theirs else "us"
        whose = replace(blank["by"], value=by, optional=False, labels=(s.us, s.them), help="")
        self.timing.show([*rows, Row(whose)] if step.options else rows)
        texts = [(n, blank[n].label, move.action.get(n)) for n in ("label", "say")]
        if step.options:
            own = [
                (f"step.{n}", f"The decision's {name.lower()}", step.get(n)) for n, name, _ in texts
            ]
            texts = own + [(n, f"This option's {name.lower()}", text) for n, name, text in texts]
        self.words.show([Row(Control(path, name, "text", text)) for path, name, text in texts])
        self.action.show(self._script, move)
        self.when.show(self._script.start.position, step.when)

    def _time(self, name: str, turn: Any) -> None:
        if name == "by":
            self._alter({name: turn})
            return
        step, turns = self._line.step, self._script.scenario.turns
        first, last = step.first_turn, step.last_turn or max(turns, step.first_turn)
        first, last = (turn, max(last, turn)) if name == "first_turn" else (min(first, turn), turn)
        self._alter({"first_turn": first, "last_turn": None if last == turns else last})

    def _word(self, name: str, text: str) -> None:
        assert self.move
        if name.startswith("step."):
            self._alter({name.removeprefix("step."): text})
        else:
            self._put_action(self.move.action.changed({name: text}))

    def _put_action(self, action: Action) -> None:
        option = f".options.{self.option.index}" if self._line.step.options else ""
        self._change({f"steps.{self.list.index}{option}": action})

    def _alter(self, changes: Mapping[str, Any]) -> None:
        self._change({f"steps.{self.list.index}": self._line.step.changed(changes)})

    def _add(self) -> None:
        """A new step repeats the last order from the other side, which is often what is wanted."""
        scenario, step = self._script.scenario, Step()
        last = self._script.lines[-1].moves[0].order if self._script.lines else None
        if last:
            turnabout = [*last.named.values()][::-1]
            step = editing.ordered(scenario, step, last.section, last.order.id, turnabout)
        try:
            self._change({"steps": (*scenario.steps, step)})
        except InputError:
            self._change({"steps": (*scenario.steps, Step())})
        self.list.index = len(scenario.steps)

    def _shift(self, by: int) -> None:
        steps, here = [*self._script.scenario.steps], self.list.index
        if 0 <= here + by < len(steps):
            steps.insert(here + by, steps.pop(here))
            self._change({"steps": steps})
            self.list.index = here + by

    def _remove(self) -> None:
        steps = self._script.scenario.steps
        self._change({"steps": steps[: self.list.index] + steps[self.list.index + 1 :]})

    def _add_option(self) -> None:
        self._change({f"steps.{self.list.index}": editing.with_option(self._line.step)})
        self.option.index = len(self.option.options) - 1

    def _remove_option(self) -> None:
        step = editing.without_option(self._line.step, self.option.index)
        self._change({f"steps.{self.list.index}": step})


def _listed(script: Script, number: int, line: Line) -> str:
    s, step = script.scenario, line.step
    first, last = step.first_turn, step.last_turn or s.turns
    span = f"{first}" if first >= last else f"{first}–{last}"
    return f"{number}. {line.title} [{s.turn_name} {span}]"
