"""Sampled odds: the run of transitions that gives exact ones, played many times at once."""

from collections.abc import Iterator, Sequence
from math import ceil
from typing import NamedTuple

import numpy as np

from wargame.dice import Odds
from wargame.play.battle import limits
from wargame.play.battle.setup import RESULTS, Result
from wargame.play.odds.memo import Numbers
from wargame.play.odds.outlook import Outlook
from wargame.play.odds.packing import State
from wargame.play.odds.plays import LOSE, UNDECIDED, WIN, Plays
from wargame.play.odds.run import Run
from wargame.play.odds.transitions import Stage


class Start(NamedTuple):
    """A state, just before the fork of this number."""

    fork: int
    state: State
    first: Stage = Stage()
    """An order that has been given, and whose dice have yet to fall."""
    dice: tuple[int, ...] = ()
    """The name of those dice."""

    @property
    def states(self) -> Odds[State]:
        return self.first.odds.map(lambda patch: patch.over(self.state))


class Playouts:
    """So many plays from `each` start, by the first option at any decision. Every start meets the
    same dice, so that a difference between two is seldom just luck."""

    def __init__(self, run: Run, starts: Sequence[Start], each: int, deal: int = 0) -> None:
        self._run, self._starts, self._each = run, starts, each
        self.plays = Plays(run.memo, [start.state for start in starts], each, (run.seed, deal))
        self.ended = np.zeros(self.plays.count, np.int64)
        """The turn in which each was decided."""

    def play(self, last_turn: int = limits.TURNS) -> Iterator[float]:
        """It yields the share done."""
        run, plays, starts = self._run, self.plays, self._starts
        everyone = np.arange(plays.count)
        stages = np.repeat([run.memo.stage(each.first) for each in starts], self._each)
        for dice in dict.fromkeys(each.dice for each in starts):
            which = everyone[np.repeat([each.dice == dice for each in starts], self._each)]
            plays.roll(stages[which], which, dice)
        forks = [each.fork for each in starts]
        which, first = everyone[:0], min(forks)
        for index, fork in enumerate(run.forks[first:], first):
            if fork.turn > last_turn:
                return
            if index in forks:
                which = plays.going(everyone[np.repeat(forks, self._each) <= index])
            if len(which):
                run.play(index, plays, which)
                going = plays.results[which] == UNDECIDED
                self.ended[which[~going]], which = fork.turn, which[going]
                yield (index - first + 1) / (len(run.forks) - first)
        self.ended[which := plays.going(everyone)] = run.setup.turns
        plays.judge(which, at_the_end=True)

    @property
    def results(self) -> Numbers:
        """A row for each start."""
        return self.plays.results.reshape(-1, self._each).astype(np.int64)


def tallied(results: Numbers) -> Outlook:
    return Outlook.counted(int((results == WIN).sum()), int((results == LOSE).sum()), len(results))


class Sample:
    """How plays from one start have ended. It grows by one deal of dice after another, and always
    the same ones, so a battle always has the same estimate."""

    def __init__(self, run: Run, start: Start) -> None:
        self._run, self._start = run, start
        self.plays = self._deals = self._rulings = 0
        self._ended = np.zeros((run.setup.turns + 1, len(RESULTS)), np.int64)
        self._survivals = dict.fromkeys(run.fighting, 0)

    def grow(self, wanted: int, *, whatever_it_takes: bool = False) -> Iterator[float]:
        """Work towards so many plays, and yield the share done. It is safe to leave off."""
        run = self._run
        while count := self._next_deal(wanted if whatever_it_takes else self._enough(wanted)):
            before = run.rulings
            deal = Playouts(run, [self._start], count, self._deals)
            yield from ((self.plays + count * share) / wanted for share in deal.play())
            everyone = np.arange(count)
            for name, fighting in run.fighting.items():
                standing = deal.plays.ask(run.memo.number(fighting), everyone)
                self._survivals[name] += int(standing.sum())
            np.add.at(self._ended, (deal.ended, deal.plays.results), 1)
            self.plays, self._deals = self.plays + count, self._deals + 1
            self._rulings += run.rulings - before

    @property
    def first_deal(self) -> int:
        return min(limits.FIRST_PLAYS, 1 + limits.FIRST_CELLS // self._run.packing.words)

    def _enough(self, wanted: int) -> int:
        """Where plays keep asking the rules new questions, they stop once the result is within half
        a point. They also stop before they would ask too many, whatever the margin is then."""
        most = min(limits.SAMPLED_RULINGS, limits.SAMPLED_CELLS // self._run.packing.words)
        if self._rulings < most / 20:
            return wanted
        needed = self.plays * (self.outlook.margin / limits.MARGIN) ** 2
        affordable = self.plays * most / self._rulings
        if needed <= self.plays or affordable < 1.1 * self.plays:
            return self.plays
        return min(wanted, ceil(1.05 * needed), int(affordable))

    def _next_deal(self, wanted: int) -> int:
        """Two small ones, for an early answer. Then as few as there is memory for."""
        early = (self.first_deal, limits.EARLY_PLAYS, wanted)
        left = min(wanted, next((n for n in early if n > self.plays), 0)) - self.plays
        if left <= 0:
            return 0
        deals = ceil(left * self._run.packing.words / limits.DEAL_CELLS)
        return ceil(left / deals)

    @property
    def outlook(self) -> Outlook:
        won, lost, _ = self._ended.sum(axis=0).tolist()
        return Outlook.counted(won, lost, self.plays)

    def by_turn(self) -> list[Odds[Result]]:
        decided = self._ended.cumsum(axis=0)[1:, :UNDECIDED].tolist()
        return [Odds(dict(zip(RESULTS, [*n, self.plays - sum(n)], strict=True))) for n in decided]

    def survival(self) -> dict[str, Odds[bool]]:
        return {name: Odds({True: n, False: self.plays - n}) for name, n in self._survivals.items()}
