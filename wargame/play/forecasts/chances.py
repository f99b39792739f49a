"""The chances from any point of a play, advice on its decisions, and what was choice or luck."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from math import hypot
from typing import Any, NamedTuple

from wargame.core.ruling import Reason
from wargame.dice import Dice
from wargame.play.battle import limits
from wargame.play.battle.playing import Moment
from wargame.play.battle.position import Edits, Position
from wargame.play.battle.script import Script
from wargame.play.odds import ranking
from wargame.play.odds.outlook import Outlook
from wargame.play.odds.run import Run, figures
from wargame.play.odds.sample import Start
from wargame.play.odds.scripted import Scripted
from wargame.play.odds.solve import Progress
from wargame.play.odds.solver import Solver, Solvers, outlooks
from wargame.play.odds.transitions import Stage, staged
from wargame.play.standing.turns import StandingOrders


class Advice(NamedTuple):
    option: int
    """Counted from 1, in the scenario's own order."""
    title: str
    outlook: Outlook
    close: bool
    """It cannot be told apart from the best."""
    refusal: Reason | None

    @property
    def chance(self) -> Fraction:
        """That `us` wins."""
        return self.outlook.win


class Swing(NamedTuple):
    """How one step changed the chance that `us` wins."""

    title: str
    by: str
    """Whose choice it was."""
    before: Outlook
    chosen: Outlook
    """Once the order was given, and before its dice fell."""
    after: Outlook

    @property
    def choice(self) -> Fraction:
        return self.chosen.win - self.before.win

    @property
    def luck(self) -> Fraction:
        return self.after.win - self.chosen.win

    @property
    def margin(self) -> float:
        """Of either part. It takes no credit for the dice that its playouts share."""
        return hypot(self.chosen.margin, max(self.before.margin, self.after.margin))


class Chances:
    def __init__(self, script: Script, progress: Progress | None = None) -> None:
        self._script, self._solvers = script, Solvers[Any](progress)
        self.choosing = any(line.step.options for line in script.lines)
        # A page asks about every moment of a play at each step, and large positions pack slowly.
        self._packed: dict[int, tuple[Position, Solver[Any], int]] = {}
        self._advice: dict[tuple[Solver[Any], Start], list[Advice]] = {}

    def _run(self, moment: Moment) -> Run:
        if self._script.lines:
            return Scripted(self._script, moment.battle.position)
        return StandingOrders(moment.battle)

    def at(self, moment: Moment) -> tuple[Solver[Any], Start]:
        position = moment.battle.position
        if id(position) not in self._packed:
            if len(self._packed) > 4 * limits.MOVES:
                self._packed.clear()
            solver = self._solvers.at(figures(position), lambda: self._run(moment))
            self._packed[id(position)] = position, solver, solver.run.packing.pack(position)
        _, solver, state = self._packed[id(position)]
        return solver, Start(solver.run.fork_at(moment.due, moment.battle.turn), state)

    def exact(self, moment: Moment, *, best: bool = False) -> Outlook | None:
        """By the first option at each decision, or by each side's `best`."""
        solver, start = self.at(moment)
        found = solver.exact([start], best and self.choosing)
        return found[0] if found else None

    def outlooks(self, moments: Sequence[Moment], *, best: bool = True) -> list[Outlook]:
        return outlooks([*map(self.at, moments)], best and self.choosing)

    def advice(self, moment: Moment) -> list[Advice]:
        """The options of the decision that comes next, with the best for its side first."""
        solver, start = point = self.at(moment)
        if point not in self._advice:
            line = self._script.dues[moment.due].line
            refusals = [move.ready(moment.battle.position).refusal for move in line.moves]
            # Of equal options, one that would be passed over comes last.
            tried = sorted(range(len(refusals)), key=lambda option: bool(refusals[option]))
            options = solver.run.forks[start.fork].options
            starts = [_then(solver, start, options[n].whole(start.state)) for n in tried]
            if exact := solver.exact(starts, choosing=bool(self.exact(moment, best=True))):
                places = ranking.exactly(exact, line.theirs)
            else:
                places = ranking.by_playouts(solver, starts, line.theirs, limits.RANKING_PLAYS)
            self._advice[point] = [
                Advice(n + 1, line.moves[n].title, place.outlook, place.close, refusals[n])
                for place in places
                for n in [tried[place.option]]
            ]
        return self._advice[point]

    def review(self, moments: Sequence[Moment]) -> list[Swing]:
        """What each moment after the first did to the chances."""
        points = [self.at(moments[0])]
        for before, after in pairwise(moments):
            points += [self._given(before, after), self.at(after)]
        found = outlooks(points, self.choosing)
        return [
            Swing(after.title, self._chooser(before, after), *found[2 * n : 2 * n + 3])
            for n, (before, after) in enumerate(pairwise(moments))
        ]

    def _chooser(self, before: Moment, after: Moment) -> str:
        s = self._script.scenario
        if not (after.move and after.entry) or after.entry.instead:
            return "the umpire"
        return s.them if self._script.dues[before.due].line.theirs else s.us

    def _given(self, before: Moment, after: Moment) -> tuple[Solver[Any], Start]:
        """The point at which the choosing was over. An umpire's change is all choice, and a step
        with no options is all luck."""
        if not (after.move and after.entry):
            return self.at(after)
        solver, start = self.at(before)
        if not (after.entry.instead or self._script.dues[before.due].line.step.options):
            return solver, start
        declared, order, _ = after.move.ready(before.battle.position)

        def edits(dice: Dice) -> Edits:
            return declared + (order.edits(order.procedure(dice)) if order else ())

        return solver, _then(solver, start, staged(edits, solver.run.patch))


def _then(solver: Solver[Any], start: Start, first: Stage) -> Start:
    """Just after a fork, with its dice yet to fall."""
    return Start(start.fork + 1, start.state, first, solver.run.dice(start.fork))
