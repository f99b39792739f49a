"""Standing orders' moves. They keep to points of the compass and to the middle roll of the dice, so
that many plays reach the same places and share their rulings."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import islice, product
from math import dist, inf
from operator import ge, le
from typing import Any, NamedTuple

import numpy as np

from wargame.core.hints import Marches
from wargame.core.ways import Way
from wargame.dice import Odds
from wargame.play.battle.orders import CastOrder
from wargame.play.battle.position import GROUND
from wargame.play.odds.memo import Numbers
from wargame.play.odds.packing import Mask, Patch, Slot, State
from wargame.play.odds.plays import Plays, Which, for_each_kind
from wargame.play.odds.transitions import Question, Stage, Transition
from wargame.play.standing.free import FreeRun
from wargame.table.angles import Point, ahead, bearing, turn

COMPASS = range(0, 360, 45)
_HEADINGS = 3
"""That a unit tries at each speed."""
_RATHER_THAN_TURN = 30
"""Degrees off its way that it puts up with."""
_ABOUT_TURN = 1.0
"""Inches that it is worth to face the right way."""
_AXES = "at.0", "at.1"


class _Step(NamedTuple):
    order: Transition
    start: Point
    nose: Point
    """The furthest that another unit could stop it from."""


class March:
    """One unit's moves."""

    def __init__(
        self, run: FreeRun, name: str, hint: Marches, cast: Callable[[Way], CastOrder]
    ) -> None:
        self._run, self._name, self._hint, self._cast = run, name, hint, cast
        self._unit = unit = run.base.units[name]
        self.open = run.when(name, hint.when)
        self.speeds = len([*hint.ways(unit, None)])
        self._others = [each for each in run.base.units if each != name]
        self._steps: dict[_Step | None, int] = {None: 0}
        self._order, self._question = cache(self._order_for), cache(self._question_for)
        own = run.judge.lose if run.setup.enemy[name] else run.judge.win
        tests = ([t for t in line if t.holder == name and t.path in _AXES] for line in own.lines)
        self.objective = next(filter(None, tests), [])
        """Where its side's victory wants it to be."""

    def _order_for(self, heading: float | None, speed: int) -> Transition:
        run, way = self._run, [*self._hint.ways(self._unit, heading)][speed]
        whole = self._cast(way)
        rolled, slot = run.giving(whole.among(())), run.packing.slots[self._name, "at"]

        def average(state: State) -> Stage:
            stage = rolled.alone(state)
            return stage._replace(odds=middling(stage.odds, slot, state))

        run.given[found := Transition(rolled.looks, average)] = whole
        return found

    @property
    def reads(self) -> Mask:
        return self._order(None, 0).looks | self._order(0, 0).looks

    def _goal(self, enemy: str, state: State, start: Point) -> Point:
        if enemy:
            at: Point = self._run.packing.unit(enemy, state).at
            return at
        goal = list(start)
        for test in self.objective:
            axis, past = _AXES.index(test.path), {ge: max, le: min}.get(test.compare)
            goal[axis] = past(goal[axis], test.wanted) if past else goal[axis]
        return goal[0], goal[1]

    def _steps_nearer(self, enemy: str, state: State) -> Iterator[_Step]:
        """Those that would bring it nearer on an empty table, in the order to try them."""
        run, name = self._run, self._name
        routes = run.routes(state & run.packing.of(GROUND), self._hint.barred(self._unit))
        state |= run.fresh & ~self._looks(enemy)

        def to_go(unit: Any) -> tuple[float, float]:
            length, first = routes.shortest(unit.at, self._goal(enemy, state, unit.at))
            wanted = bearing(unit.at, first) if length else unit.heading
            return length + _ABOUT_TURN * abs(turn(unit.heading, wanted)) / 180, wanted

        unit: Any = run.packing.unit(name, state)
        before, wanted = to_go(unit)
        off = {n: abs(turn(n, wanted)) for n in COMPASS if turn(n, unit.heading)}
        straight_on = {None: abs(turn(unit.heading, wanted)) - _RATHER_THAN_TURN}
        headings = sorted((straight_on | off).items(), key=lambda each: each[1])[:_HEADINGS]
        for speed, (heading, _) in product(range(self.speeds * (0 < before < inf)), headings):
            if (stage := (order := self._order(heading, speed)).alone(state)).refusal is None:
                ends: list[Any] = [
                    run.packing.unit(name, n.over(state)) for n in stage.odds.weights
                ]
                after = max(ends, key=lambda each: dist(unit.at, each.at))
                moved = dist(unit.at, after.at)
                if before - to_go(after)[0] > min(moved / 3, before / 2) + 0.01:
                    nose = ahead(unit.at, after.heading, moved + self._hint.berth(unit))
                    yield _Step(order, unit.at, nose)

    def _looks(self, enemy: str) -> Mask:
        packing = self._run.packing
        return self._run.place(self._name) | packing.of(GROUND) | packing.mask([(enemy, "at")])

    def _question_for(self, enemy: str, attempt: int) -> Question:
        def answer(state: State) -> int:
            step = next(islice(self._steps_nearer(enemy, state), attempt, None), None)
            return self._steps.setdefault(step, len(self._steps))

        return Question(self._looks(enemy), answer)

    def towards(self, plays: Plays, which: Which, enemies: list[str]) -> Numbers:
        """In each play, a move towards the nearest of the enemies that is still fighting or, given
        none, to its objective; 0 if it has no clear way nearer."""
        chosen, left = np.zeros(len(which), np.int64), np.arange(len(which))
        at = {name: _places(plays, name, which) for name in self._run.base.units}
        nearest = np.zeros(len(which), np.int64)
        if enemies:
            fighting = plays.ask_each([self._run.fighting[name] for name in enemies], which)
            gaps = np.where(fighting, [abs(at[name] - at[self._name]) for name in enemies], inf)
            nearest, left = gaps.argmin(axis=0), left[np.any(fighting, axis=0)]
        others = np.array([at[name] for name in self._others]).reshape(-1, len(which))
        berths = np.array([self._hint.berth(self._run.base.units[n]) for n in self._others])
        for attempt in range(self.speeds * _HEADINGS):
            asked = np.array([plays.number(self._question(n, attempt)) for n in enemies or [""]])
            steps = plays.ask(asked[nearest[left]], which[left])
            if not len(left := left[steps > 0]):
                break
            orders, start, nose = self._unpacked(plays, steps[steps > 0])
            (clear,) = (berths < _gaps(start, nose, others[:, left]).T).all(axis=1).nonzero()
            chosen[left[clear]] = plays.if_allowed(orders[clear], which[left[clear]])
            left = left[chosen[left] == 0]
        return chosen

    def _unpacked(self, plays: Plays, steps: Numbers) -> tuple[Numbers, Any, Any]:
        listed = [*self._steps]

        def parts(place: int) -> tuple[complex, ...]:
            step = listed[steps[place]]
            assert step
            return plays.number(step.order), complex(*step.start), complex(*step.nose)

        orders, start, nose = for_each_kind(steps, parts).T
        return orders.real.astype(np.int64), start, nose


def _places(plays: Plays, name: str, which: Which) -> Any:
    """As complex numbers, which NumPy can subtract and measure."""
    return plays.values((name, "at"), which).astype(float).view(complex)[:, 0]


def _gaps(start: Any, end: Any, points: Any) -> Any:
    """How far each point is from the line in its column."""
    seen = (points - start) / (end - start)
    return abs(seen - seen.real.clip(0, 1)) * abs(end - start)


def middling(odds: Odds[Patch], at: Slot, state: State) -> Odds[Patch]:
    """Outcomes that differ only in how far the unit goes, merged into their median."""
    alike: dict[Patch, list[Patch]] = {}
    start = at.value(state)
    for patch in sorted(odds.weights, key=lambda each: dist(start, at.value(each.bits))):
        alike.setdefault(Patch(patch.mask, patch.bits & ~at.mask), []).append(patch)
    merged = {}
    for patches in alike.values():
        running = np.cumsum([odds.weights[each] for each in patches], dtype=object)
        merged[patches[(2 * running >= running[-1]).argmax()]] = running[-1]
    return Odds(merged)
