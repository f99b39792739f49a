"""Tasks on the table, which the resolver judges, and examples that are worked with fixed dice."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from wargame.core.fields import Control
from wargame.core.piece import corrected
from wargame.core.ruling import Ruling
from wargame.core.section import Section
from wargame.core.situation import Situation
from wargame.core.teaching import Beat, Example, Goal, Task
from wargame.dice import NeedDice, Replay, Throw
from wargame.errors import InputError
from wargame.forms import controls
from wargame.play.learning.comparing import average
from wargame.play.learning.settings import told
from wargame.wording import percent, spoken

_ROUNDING = 1e-9


def after_orders(
    section: Section[Any], situation: Situation, orders: Sequence[str]
) -> tuple[Situation, list[Throw]]:
    """Each order comes with its dice: "fire 3 4"."""
    log: list[Throw] = []
    for order in orders:
        id, _, typed = order.partition(" ")
        situation = section.carry_out(situation, id, dice := Replay(typed))
        dice.finish()
        log += dice.log
    return situation, log


class Judged(NamedTuple):
    goal: Goal
    met: bool
    verdict: str
    """The resolver's, or why it could give none."""


def judge(section: Section[Any], task: Task, situation: Situation) -> list[Judged]:
    return [_judged(section, goal, situation) for goal in task.goals]


def is_done(section: Section[Any], task: Task, situation: Situation) -> bool:
    return all(each.met for each in judge(section, task, situation))


def _judged(section: Section[Any], goal: Goal, situation: Situation) -> Judged:
    try:
        swapped = dict(zip(goal.swap, map(situation.get, goal.swap[::-1]), strict=True))
        situation = section.change(situation, {**swapped, **goal.suppose}, afresh=False)
        situation, _ = after_orders(section, situation, goal.after)
        ruling = section.resolve(situation, goal.order)
    except InputError as error:
        return Judged(goal, False, error.problem if not goal.after else "")
    if goal.path:
        control = controls.control(section, situation, goal.path)
        return Judged(goal, _within(goal, control.value), f"Now {told(control, control.value)}")
    if not goal.measure:
        return Judged(goal, _meets(goal, ruling) and _within(goal, ruling.chance), ruling.verdict)
    if (measure := ruling.measures.get(goal.measure)) is None:
        return Judged(goal, False, ruling.verdict)
    amount = measure.odds.mean() if goal.outcome is None else measure.odds[goal.outcome]
    only, *others = measure.odds.weights
    if not others:
        now = f"{measure.title}: {spoken(only)}"
    elif goal.outcome is None:
        now = f"{measure.title}: {average(amount)} on average"
    else:
        now = f"{measure.title}: {percent(amount)} for “{spoken(goal.outcome)}”"
    return Judged(goal, _meets(goal, ruling) and _within(goal, amount), now)


def _meets(goal: Goal, ruling: Ruling) -> bool:
    cited = ruling.rules if ruling.allowed else {ruling.reasons[0].rule}
    return (
        ruling.allowed == goal.allowed
        and goal.needs in ("", ruling.needs)
        and (not goal.cites or bool(cited.intersection(goal.cites)))
        and not any(each.rule in goal.without for each in ruling.modifiers)
    )


def _within(goal: Goal, amount: Any) -> bool:
    low, high = goal.at_least, goal.at_most
    return (low is None or amount >= low - _ROUNDING) and (
        high is None or amount <= high + _ROUNDING
    )


def offered(section: Section[Any], task: Task, situation: Situation) -> Iterator[Control]:
    """The controls for what may be changed."""
    for path, label in task.change.items():
        control = replace(controls.control(section, situation, path), label=label)
        if (only := task.only.get(path)) and control.kind == "choice":
            control = replace(control, choices=tuple(only), labels=(), item=None, optional=False)
        elif only:
            control = replace(control, low=only[0], high=only[1])
        yield control


def opening(section: Section[Any], task: Task, base: Situation) -> Situation | None:
    """Its position, from a `base` that may have house rules. None if they spoil the task."""
    try:
        start: Situation = corrected(section.change(base, task.position))
        solved = corrected(section.change(start, task.solution), start)
    except InputError:
        return None
    return start if is_done(section, task, solved) and not is_done(section, task, start) else None


class Stage(NamedTuple):
    """One roll of a worked example."""

    beat: Beat
    order: str
    need: NeedDice | None
    """The dice that it takes, if any."""
    log: Sequence[Throw]
    """What it adds to the log."""
    after: Situation


def stages(section: Section[Any], example: Example) -> Iterator[Stage]:
    situation, order, typed, told = section.change(section.opening, example.position), "", "", 0
    now = situation
    for beat in example.rolls:
        if beat.order:
            situation, order, typed, told = now, beat.order, "", 0
        need, _, _ = _as_far_as(section, situation, order, typed)
        typed += f" {beat.dice}"
        _, log, now = _as_far_as(section, situation, order, typed)
        yield Stage(beat, order, need, log[told:], now)
        told = len(log)


def _as_far_as(
    section: Section[Any], situation: Situation, order: str, typed: str
) -> tuple[NeedDice | None, list[Throw], Situation]:
    try:
        after, log = after_orders(section, situation, [f"{order} {typed}"])
    except NeedDice as need:
        return need, need.log, situation
    return None, log, after
