"""Standing orders' moves. They keep to points of the compass and to the middle roll of the dice, so
that many plays reach the same places and share their rulings."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import compress, islice, product
from math import dist, inf
from operator import ge, le
from typing import Any, NamedTuple

import numpy as np

from wargame.core.hints import Marches
from wargame.core.ways import Way
from wargame.play.battle.orders import CastOrder
from wargame.play.battle.position import GROUND
from wargame.play.odds.memo import Numbers
from wargame.play.odds.packing import Mask, State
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
_IN_THE_THICK = 24
"""Inches that it is worth to be out of what its route goes round."""
_AXES = "at.0", "at.1"


class _Step(NamedTuple):
    heading: float | None
    speed: int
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
        self._berths = np.array([hint.berth(run.base.units[each]) for each in self._others])
        self._steps: dict[_Step | None, int] = {None: 0}
        self._order, self._question = cache(self._order_for), cache(self._question_for)
        own = run.judge.lose if run.setup.enemy[name] else run.judge.win
        tests = ([t for t in line if t.holder == name and t.path in _AXES] for line in own.lines)
        self.objective = next(filter(None, tests), [])
        """Where its side's victory wants it to be."""

    def _order_for(self, heading: float | None, speed: int, *in_the_way: str) -> Transition:
        run, way = self._run, [*self._hint.ways(self._unit, heading)][speed]
        whole, at = self._cast(way), run.packing.slots[self._name, "at"]
        rolled = run.giving(whole.among(in_the_way))

        def stage(state: State) -> Stage:
            found = rolled.alone(state)
            if in_the_way and all(
                n.over(state) & at.mask == state & at.mask for n in found.odds.weights
            ):
                return Stage(refusal="")
            return found._replace(odds=run.averaged(self._name, found.odds, state))

        found = Transition(rolled.looks, stage)
        run.given[found] = whole, way.label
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
        ground, barred = state & run.packing.of(GROUND), self._hint.barred(self._unit)
        state |= run.fresh & ~self._looks(enemy)

        unit: Any = run.packing.unit(name, state)
        # Nobody sees in smoke, so a unit that wants a shot keeps out, if there is a way round.
        routes = run.routes(ground, barred, True)
        if not enemy or routes.shortest(unit.at, self._goal(enemy, state, unit.at)).length == inf:
            routes = run.routes(ground, barred, False)

        def to_go(unit: Any) -> tuple[float, float]:
            length, first = routes.shortest(unit.at, self._goal(enemy, state, unit.at))
            wanted = bearing(unit.at, first) if length else unit.heading
            length += _IN_THE_THICK * routes.inside(unit.at)
            return length + _ABOUT_TURN * abs(turn(unit.heading, wanted)) / 180, wanted

        before, wanted = to_go(unit)
        if not 0 < before < inf:
            return
        off = {n: abs(turn(n, wanted)) for n in COMPASS if turn(n, unit.heading)}
        straight_on = {None: abs(turn(unit.heading, wanted)) - _RATHER_THAN_TURN}
        headings = sorted((straight_on | off).items(), key=lambda each: each[1])
        if not routes.inside(unit.at):
            headings = headings[:_HEADINGS]
        for speed, (heading, _) in product(range(self.speeds), headings):
            if (stage := self._order(heading, speed).alone(state)).refusal is None:
                ends = (run.packing.unit(name, each.over(state)) for each in stage.odds.weights)
                after = max(ends, key=lambda each: dist(unit.at, each.at))
                moved = dist(unit.at, after.at)
                if before - to_go(after)[0] > min(moved / 3, before / 2) + 0.01:
                    nose = ahead(unit.at, after.heading, moved + self._hint.berth(unit))
                    yield _Step(heading, speed, unit.at, nose)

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
        chosen, going = np.zeros(len(which), np.int64), np.ones(len(which), bool)
        at = {name: _places(plays, name, which) for name in self._run.base.units}
        nearest = np.zeros(len(which), np.int64)
        if enemies:
            fighting = plays.ask_each([self._run.fighting[name] for name in enemies], which)
            gaps = np.where(fighting, [abs(at[name] - at[self._name]) for name in enemies], inf)
            nearest, going = gaps.argmin(axis=0), np.asarray(fighting.any(axis=0))
        left = np.flatnonzero(going)
        others = np.array([at[name] for name in self._others]).reshape(-1, len(which))
        # A clear way is best. Failing that, it goes its first way as far as the others let it.
        attempts = [(attempt, False) for attempt in range(self.speeds * _HEADINGS)]
        for attempt, squeezing in (*attempts, (0, True)):
            if squeezing:
                left = np.flatnonzero(going & (chosen == 0))
            elif not len(left):
                continue
            asked = np.array([plays.number(self._question(n, attempt)) for n in enemies or [""]])
            steps = plays.ask(asked[nearest[left]], which[left])
            if len(left := left[steps > 0]):
                orders = self._orders(plays, steps[steps > 0], others[:, left], squeezing)
                trying = left[orders > 0]
                chosen[trying] = plays.if_allowed(orders[orders > 0], which[trying])
                left = left[chosen[left] == 0]
        return chosen

    def _orders(self, plays: Plays, numbers: Numbers, others: Any, squeezing: bool) -> Numbers:
        """The order for each play's step. If other units are in the way there is one only when
        `squeezing`, and if none are, only when not."""
        listed: list[Any] = [*self._steps]
        ends = for_each_kind(numbers, lambda play: listed[numbers[play]][2:]).astype(float)
        start, nose = ends.view(complex)[:, :, 0].T
        barring = _gaps(start, nose, others) <= self._berths[:, None]

        def order(play: int) -> int:
            names = [*compress(self._others, barring[:, play])]
            step = listed[numbers[play]]
            return plays.number(self._order(*step[:2], *names)) if bool(names) == squeezing else 0

        salts = plays.memo.salts
        crowds = (
            salts[: len(barring)] @ barring.astype(np.uint64)
            if squeezing
            else salts[:1] * barring.any(axis=0)
        )
        return np.asarray(for_each_kind(crowds + numbers.view(np.uint64), order))


def _places(plays: Plays, name: str, which: Which) -> Any:
    """As complex numbers, which NumPy can subtract and measure."""
    return plays.values((name, "at"), which).astype(float).view(complex)[:, 0]


def _gaps(start: Any, end: Any, points: Any) -> Any:
    """How far each point is from the line in its column."""
    seen = (points - start) / (end - start)
    return abs(seen - seen.real.clip(0, 1)) * abs(end - start)
