"""Conditions in words: "Cromwell.status is not fighting and Panther.shock at most 1"."""

import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from math import isfinite
from operator import eq, ge, le, ne
from typing import Any, NamedTuple, Self

from wargame.core.fields import Control
from wargame.core.model import tidied, value_at
from wargame.errors import InputError, inside, quoted, unknown
from wargame.forms.controls import field_at
from wargame.play.battle import limits
from wargame.play.battle.position import Field, Position
from wargame.play.battle.setup import Result, Setup

TESTS: dict[str, Callable[[Any, Any], bool]] = {
    "is": eq,
    "is not": ne,
    "at least": ge,
    "at most": le,
}
_FLAGS = {"yes": True, "true": True, "no": False, "false": False}
_TEST = re.compile(r"([^.]+\.\S+) (is not|(?:is )?at least|(?:is )?at most|is) (.+)", re.IGNORECASE)
_AXES = {"x": "0", "y": "1"}


def testable(controls: Mapping[str, Control]) -> dict[str, Control]:
    """What a condition can ask about: a position by its x or y, and a list by its length."""
    found = {}
    for path, control in controls.items():
        if control.kind == "point":
            for axis, index in _AXES.items():
                number = control.value[int(index)] if control.value else 0
                label = f"{control.label} {axis}"
                found[f"{path}.{axis}"] = Control(path, label, "real", number)
        elif control.kind == "words":
            found[path] = replace(control, label=f"{control.label}, how many")
        else:
            found[path] = control
    return found


def tests_for(control: Control) -> list[str]:
    return ["is", "is not"] if control.kind in ("flag", "choice", "text") else list(TESTS)


class Test(NamedTuple):
    holder: str
    path: str
    compare: Callable[[Any, Any], bool]
    wanted: Any
    reads: tuple[Field, ...]

    def holds(self, position: Position) -> bool:
        found = value_at(position[self.holder], self.path)
        if found is None:
            return self.compare is ne
        return self.compare(len(found) if isinstance(found, tuple) else found, self.wanted)


class Condition:
    """Holds if all the tests in any one of its lines do."""

    def __init__(self, lines: list[list[Test]]) -> None:
        self.lines = lines
        self.reads = {each for line in lines for test in line for each in test.reads}

    @classmethod
    def written(cls, start: Position, lines: Iterable[str], field: str) -> Self:
        with inside(field):
            return cls([[_test(start, each) for each in _clauses(line)] for line in lines])

    @classmethod
    def all_out(cls, start: Position, names: Iterable[str]) -> Self:
        vitals = {name: tuple((name, each) for each in start.units[name].vitals) for name in names}
        return cls([[Test(name, "fighting", eq, False, reads) for name, reads in vitals.items()]])

    def holds(self, position: Position) -> bool:
        return any(all(test.holds(position) for test in line) for line in self.lines)


class Judge:
    """Who has won. Where both sides could claim it, `us` has lost."""

    def __init__(self, setup: Setup, start: Position) -> None:
        self._victory = victory = setup.victory
        self.win = Condition.written(start, victory.win, "victory.win")
        self.lose = Condition.written(start, victory.lose, "victory.lose")
        sides = [[u.name for u in setup.units if u.enemy == them] for them in (False, True)]
        applies = victory.last_standing and all(sides) and not setup.isolated
        self.last_standing = applies and not (victory.win or victory.lose)
        """It is all that counts, for both sides."""
        if applies and not victory.lose:
            self.lose = Condition.all_out(start, sides[0])
        if applies and not victory.win:
            self.win = Condition.all_out(start, sides[1])
        self.reads = self.win.reads | self.lose.reads

    def result(self, position: Position, *, at_the_end: bool = False) -> Result:
        won, lost = self.win.holds(position), self.lose.holds(position)
        return self.verdict(won=won, lost=lost, at_the_end=at_the_end)

    def verdict(self, *, won: bool, lost: bool, at_the_end: bool) -> Result:
        if not at_the_end and self._victory.judged == "at-the-end":
            return "undecided"
        otherwise = self._victory.otherwise if at_the_end else "undecided"
        return "lose" if lost else "win" if won else otherwise


def tests_in(line: str) -> list[tuple[str, ...]]:
    """The path, the verb and the value of each test in a line that is sound."""
    return [found.groups() for each in _clauses(line) if (found := _TEST.fullmatch(each))]


def _clauses(line: str) -> list[str]:
    if len(line) > limits.TEXT_LENGTH:
        raise InputError(f"is longer than the limit of {limits.TEXT_LENGTH:,} characters")
    return re.split(" and ", " ".join(line.split()), flags=re.IGNORECASE)


def _test(start: Position, text: str) -> Test:
    if not (found := _TEST.fullmatch(text)):
        form = f"UNIT.FIELD, then one of {', '.join(map(repr, TESTS))}, then a value"
        raise InputError(f"cannot read {quoted(text)}; write {form}")
    (holder, path), word = start.split(found[1]), re.sub("^is at", "at", found[2].lower())
    stem, known = re.sub(r"\.[xy]$", "", path), {}
    with suppress(InputError):
        if (plain := field_at(start[holder], stem)).kind not in ("group", "list"):
            known = testable({stem: plain})
    if path not in known:
        raise unknown(f"field of {holder}", path, testable(start.controls(holder)))
    control = known[path]
    if word not in tests_for(control):
        raise InputError(f"{found[1]} is not a number; test it with 'is' or 'is not'")
    if path != control.path:
        path = f"{control.path}.{_AXES[path[-1]]}"
    reads = ((holder, path.partition(".")[0]),)
    return Test(holder, path, TESTS[word], _value(control, found[3]), reads)


def _value(control: Control, text: str) -> Any:
    if control.kind == "flag":
        if text.lower() not in _FLAGS:
            raise InputError(f"{control.path} is yes or no, not {quoted(text)}")
        return _FLAGS[text.lower()]
    if control.kind in ("choice", "text"):
        return tidied(control, text)
    with suppress(ValueError):
        if isfinite(number := float(text)):
            return number
    raise InputError(f"{control.path} is a number, not {quoted(text)}")
