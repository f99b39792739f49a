"""The chances from any point of a play, advice on its decisions, and what was choice or luck."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise
from math import hypot
from typing import Any, NamedTuple

from wargame.core.ruling import Reason
from wargame.dice import Dice, Resumed
from wargame.play.battle import limits
from wargame.play.battle.playing import Moment, Play
from wargame.play.battle.position import Edits, Position
from wargame.play.battle.script import Move, Script
from wargame.play.odds import ranking
from wargame.play.odds.outlook import Outlook
from wargame.play.odds.run import Run, figures
from wargame.play.odds.sample import Start
from wargame.play.odds.scripted import Scripted
from wargame.play.odds.solve import Progress
from wargame.play.odds.solver import Solver, Solvers, outlooks
from wargame.play.odds.transitions import Stage, staged
from wargame.play.standing.turns import StandingOrders

BY_STANDING_ORDERS = (
    "With no script, each unit takes the order that promises most harm to the enemy, or else "
    "closes on the nearest. The sides take turns by unit, and a coin says who starts each turn."
)
BY_THE_BEST = "Each side takes its own best option at every decision from here."
BY_THE_FIRST = "Every decision from here takes its first option."

PartWay = tuple[Any, Sequence[str], bool]
"""A move, the dice that have fallen for it, and whether it is an extra order."""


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
        self._unscripted = script.scenario.demonstration
        self.choosing = not self._unscripted and any(line.step.options for line in script.lines)
        # A page asks about every moment of a play at each step, and large positions pack slowly.
        self._packed: dict[object, tuple[Position, Solver[Any], int]] = {}
        self._advice: dict[tuple[Solver[Any], Start], list[Advice]] = {}

    def _run(self, moment: Moment) -> Run:
        if not (moment.free or self._unscripted):
            return Scripted(self._script, moment.battle.position)
        # From the first turn, so that it serves for any moment that is gone back to.
        return StandingOrders(self._script.start.edited(moment.battle.position.whole()))

    def at(self, moment: Moment) -> tuple[Solver[Any], Start]:
        position = moment.battle.position
        if (key := (id(position), moment.free)) not in self._packed:
            if len(self._packed) > 4 * limits.MOVES:
                self._packed.clear()
            solver = self._solvers.at((figures(position), moment.free), lambda: self._run(moment))
            self._packed[key] = position, solver, solver.run.packing.pack(position)
        _, solver, state = self._packed[key]
        return solver, Start(solver.run.fork_at(moment.due, moment.battle.turn), state)

    def exact(self, moment: Moment, *, best: bool = False) -> Outlook | None:
        """By the first option at each decision, or by each side's `best`."""
        solver, start = self.at(moment)
        found = solver.exact([start], best and self.choosing)
        return found[0] if found else None

    def estimates(self, moment: Moment, part_way: PartWay | None = None) -> Iterator[Outlook]:
        """The exact chances, on what `assumes` says, or else better and better estimates."""
        solver, start = self._rolling(moment, *part_way) if part_way else self.at(moment)
        if exact := solver.exact([start], self.choosing) or solver.exact([start]):
            yield exact[0]
            return
        sample, told = solver.sample(start), 0
        for wanted in (sample.first_deal, limits.EARLY_PLAYS, limits.PLAYS):
            solver.work(sample.grow(wanted))
            if sample.plays > told:
                told = sample.plays
                yield sample.outlook

    def assumes(self, play: Play) -> str:
        """What the chances from here and the advice take later play to be, if it could vary."""
        if play.battle.over or (play.over and not self._unscripted):
            return ""
        if play.now.free or self._unscripted:
            return BY_STANDING_ORDERS
        if not any(due.line.step.options for due in play.script.dues[play.now.due :]):
            return ""
        return BY_THE_BEST if self.exact(play.now, best=True) else BY_THE_FIRST

    def outlooks(self, moments: Sequence[Moment], *, best: bool = True) -> list[Outlook]:
        return outlooks([*map(self.at, moments)], best and self.choosing)

    def advice(self, moment: Moment) -> list[Advice]:
        """The options of the decision that comes next, with the best for its side first."""
        solver, start = point = self.at(moment)
        if self._unscripted:  # One turn's moments all come to the same point.
            self._advice.pop(point, None)
        if point not in self._advice:
            line = self._script.dues[moment.due].line
            refusals = [move.ready(moment.battle.position).refusal for move in line.moves]
            # Of equal options, one that would be passed over comes last.
            tried = sorted(range(len(refusals)), key=lambda option: bool(refusals[option]))
            if self._unscripted:
                starts = [self._rolling(moment, line.moves[n], (), True)[1] for n in tried]
            else:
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
        if after.entry and after.entry.ends_turn:
            return f"whoever ended the {s.turn_name}"
        if not (after.move and after.entry) or after.entry.instead:
            return "the umpire"
        if after.entry.order:
            actors = after.move.order.actors if after.move.order else ()
            return s.side_of(actors[0]) if actors else "the umpire"
        return s.them if self._script.dues[before.due].line.theirs else s.us

    def _given(self, before: Moment, after: Moment) -> tuple[Solver[Any], Start]:
        """The point at which the choosing was over. An umpire's change is all choice, as is ending
        a turn with orders unused. A step with no options is all luck."""
        if not (after.move and after.entry):
            return self.at(after)
        extra = bool(after.entry.order) or self._unscripted
        if not (extra or after.entry.instead or self._script.dues[before.due].line.step.options):
            return self.at(before)
        return self._rolling(before, after.move, (), extra)

    def _rolling(
        self, before: Moment, move: Move, fallen: Sequence[str], extra: bool
    ) -> tuple[Solver[Any], Start]:
        solver, start = self.at(before)
        ready = move.ready(before.battle.position)

        def edits(dice: Dice) -> Edits:
            return ready.edits(Resumed(fallen, dice) if fallen else dice)

        first = staged(edits, solver.run.patch)
        extra = extra or self._unscripted
        return solver, start._replace(first=first) if extra else _then(solver, start, first)


def _then(solver: Solver[Any], start: Start, first: Stage) -> Start:
    """Just after a fork, with its dice yet to fall."""
    return Start(start.fork + 1, start.state, first, solver.run.dice(start.fork))
