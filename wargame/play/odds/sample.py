"""Sampled odds: the run of transitions that gives exact ones, played many times at once."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from wargame.dice import Odds
from wargame.play.battle import limits
from wargame.play.battle.setup import RESULTS, Result
from wargame.play.odds.memo import Numbers
from wargame.play.odds.outlook import Outlook
from wargame.play.odds.packing import Patch, State
from wargame.play.odds.plays import LOSE, UNDECIDED, WIN, Plays
from wargame.play.odds.run import Run
from wargame.play.odds.transitions import NOTHING, Stage


class Start(NamedTuple):
    """A state, just before the fork of this number."""

    fork: int
    state: State
    first: Odds[Patch] = NOTHING
    """An order that has been given, and whose dice have yet to fall."""
    dice: tuple[int, ...] = ()
    """The name of those dice."""

    @property
    def states(self) -> Odds[State]:
        return self.first.map(lambda patch: patch.over(self.state))


class Playouts:
    """So many plays from `each` start, by the first option at any decision. Every start meets the
    same dice, so that a difference between two is seldom just luck."""

    def __init__(self, run: Run, starts: Sequence[Start], each: int, deal: int = 0) -> None:
        self._run, self._starts, self._each = run, starts, each
        self.plays = Plays(run.memo, [start.state for start in starts], each, (run.seed, deal))
        self.ended = np.zeros(self.plays.count, np.int64)
        """The turn in which each was decided."""

    def play(self) -> Iterator[float]:
        """It yields the share done."""
        run, plays, starts = self._run, self.plays, self._starts
        everyone = np.arange(plays.count)
        stages = np.repeat([run.memo.stage(Stage(each.first)) for each in starts], self._each)
        for dice in dict.fromkeys(each.dice for each in starts):
            which = everyone[np.repeat([each.dice == dice for each in starts], self._each)]
            plays.roll(stages[which], which, dice)
        forks = [each.fork for each in starts]
        which, first = everyone[:0], min(forks)
        for index, fork in enumerate(run.forks[first:], first):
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

    @property
    def spent(self) -> bool:
        """Whether to stop short, because its plays keep asking the rules new questions."""
        cells = self._rulings * self._run.packing.words
        if self._varied and self.outlook.margin <= limits.MARGIN:
            return True
        return self._rulings > limits.SAMPLED_RULINGS or cells > limits.SAMPLED_CELLS

    def grow(self, wanted: int, *, whatever_it_takes: bool = False) -> Iterator[float]:
        """Work towards so many plays, and yield the share done. It is safe to leave off."""
        run = self._run
        while self.plays < wanted and (whatever_it_takes or not self.spent):
            before, count = run.rulings, min(wanted - self.plays, self._next_deal())
            deal = Playouts(run, [self._start], count, self._deals)
            yield from ((self.plays + count * share) / wanted for share in deal.play())
            everyone = np.arange(count)
            for name, fighting in run.fighting.items():
                self._survivals[name] += int(
                    deal.plays.ask(run.memo.number(fighting), everyone).sum()
                )
            np.add.at(self._ended, (deal.ended, deal.plays.results), 1)
            self.plays, self._deals = self.plays + count, self._deals + 1
            self._rulings += run.rulings - before

    @property
    def first_deal(self) -> int:
        return min(limits.FIRST_PLAYS, 1 + limits.FIRST_CELLS // self._run.packing.words)

    def _next_deal(self) -> int:
        """Large deals are quicker. But where nearly every play is new, one would overspend."""
        most = limits.DEAL_CELLS // self._run.packing.words
        return min(self.plays * (2 if self._varied else 9) or self.first_deal, most)

    @property
    def _varied(self) -> bool:
        return self._rulings > limits.SAMPLED_RULINGS / 20

    @property
    def outlook(self) -> Outlook:
        won, lost, _ = self._ended.sum(axis=0).tolist()
        return Outlook.counted(won, lost, self.plays)

    def by_turn(self) -> list[Odds[Result]]:
        decided = self._ended.cumsum(axis=0)[1:, :UNDECIDED].tolist()
        return [Odds(dict(zip(RESULTS, [*n, self.plays - sum(n)], strict=True))) for n in decided]

    def survival(self) -> dict[str, Odds[bool]]:
        return {name: Odds({True: n, False: self.plays - n}) for name, n in self._survivals.items()}
