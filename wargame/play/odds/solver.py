"""The outlook from any point of a run: exact where that is quick, and otherwise sampled."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from fractions import Fraction
from typing import Any, Generic, TypeVar

from wargame.play.battle import limits
from wargame.play.odds.memo import Numbers
from wargame.play.odds.outlook import Outlook
from wargame.play.odds.packing import State
from wargame.play.odds.run import Run
from wargame.play.odds.sample import Playouts, Sample, Start, tallied
from wargame.play.odds.solve import Chain, Progress, TooManyStates

R = TypeVar("R", bound=Run)

_CHAINS_KEPT = 3
_SOLVERS_KEPT = 8


class Solver(Generic[R]):
    """Keeps its chains and samples, so that a step along a play costs next to nothing."""

    def __init__(self, run: R, progress: Progress | None = None) -> None:
        self.run, self._progress = run, progress or (lambda _: None)
        self._chains: dict[bool, list[Chain]] = {False: [], True: []}
        self._known: dict[tuple[int, State, bool], Outlook] = {}
        self._refused: set[tuple[int, Hashable, bool]] = set()
        self._samples: dict[Start, Sample] = {}
        self._rough: dict[Start, Outlook] = {}

    def chain(self, fork: int, states: Iterable[State], choosing: bool = False) -> Chain | None:
        """None if it would be too much work."""
        states = tuple(states)
        # Each refusal takes a moment, so after one we wait until there is half as far to go.
        for at, there, was_choosing in self._refused:
            soon_after = at < fork < (at + len(self.run.forks)) / 2
            no_easier = choosing or not was_choosing
            if no_easier and (soon_after or (at, there) == (fork, states)):
                return None
        try:
            chain = Chain(self.run, fork, states, choosing=choosing, progress=self._progress)
        except TooManyStates:
            self._refused.add((fork, states, choosing))
            return None
        self._chains[choosing] = [chain, *self._chains[choosing][: _CHAINS_KEPT - 1]]
        return chain

    def exact(self, starts: Sequence[Start], choosing: bool = False) -> list[Outlook] | None:
        """From each of some starts at one fork; None if that would be too much work."""
        if any(each.first.thrown for each in starts):
            return None
        fork, spreads = starts[0].fork, [each.states for each in starts]
        states = dict.fromkeys(state for odds in spreads for state in odds.weights)
        unknown = [each for each in states if not self._look_up(fork, each, choosing)]
        if unknown and not self.chain(fork, unknown, choosing):
            return None
        found = []
        for odds in spreads:
            win = lose = Fraction()
            for state, chance in odds.fractions().items():
                outlook = self._look_up(fork, state, choosing)
                assert outlook
                win, lose = win + chance * outlook.win, lose + chance * outlook.lose
            found.append(Outlook(win, lose))
        return found

    def _look_up(self, fork: int, state: State, choosing: bool) -> Outlook | None:
        if (key := (fork, state, choosing)) not in self._known:
            ended = fork == len(self.run.forks)
            if (now := self.run.result(state, at_the_end=ended)) != "undecided" or ended:
                return Outlook(Fraction(now == "win"), Fraction(now == "lose"))
            tried = (chain.outlook(fork, state) for chain in self._chains[choosing])
            if not (found := next(filter(None, tried), None)):
                return None
            self._known[key] = found
        return self._known[key]

    def sample(self, start: Start) -> Sample:
        if start not in self._samples:
            self._samples[start] = Sample(self.run, start)
        return self._samples[start]

    def work(self, shares: Iterable[float]) -> None:
        for share in shares:
            self._progress(share)

    def playouts(self, starts: Sequence[Start], each: int, deal: int = 0) -> Numbers:
        """The result of each play, in a row for each start."""
        each = max(1, min(each, limits.DEAL_CELLS // self.run.packing.words // len(starts)))
        self.work((playouts := Playouts(self.run, starts, each, deal)).play())
        return playouts.results

    def outlooks(self, starts: Sequence[Start], choosing: bool = False) -> list[Outlook]:
        """From many points of one play. Any that are estimates are rough ones."""
        exact = [self.exact([each], choosing) or self.exact([each]) for each in starts]
        for start in starts:
            sample, rough = self._samples.get(start), self._rough.get(start)
            if sample and sample.plays > (rough.plays if rough else 0):
                self._rough[start] = sample.outlook
        rest = [
            n for n, found in zip(starts, exact, strict=True) if not (found or n in self._rough)
        ]
        if rest:
            each = min(limits.ROUGH_PLAYS, max(limits.FIRST_PLAYS, limits.PLAYS // len(rest)))
            self._rough.update(zip(rest, map(tallied, self.playouts(rest, each)), strict=True))
        return [
            found[0] if found else self._rough[n] for n, found in zip(starts, exact, strict=True)
        ]


def outlooks(points: Sequence[tuple[Solver[Any], Start]], choosing: bool = False) -> list[Outlook]:
    """From each of the points, with one set of playouts for each solver."""
    found: dict[tuple[Solver[Any], Start], Outlook] = {}
    for solver in dict(points):
        own = [each for each in points if each[0] is solver]
        found.update(zip(own, solver.outlooks([start for _, start in own], choosing), strict=True))
    return [found[each] for each in points]


class Solvers(Generic[R]):
    """A solver for each set of figures, since the umpire may change those."""

    def __init__(self, progress: Progress | None) -> None:
        self._progress = progress
        self._kept: dict[Hashable, Solver[R]] = {}

    def at(self, key: Hashable, run: Callable[[], R]) -> Solver[R]:
        if (found := self._kept.get(key)) is None:
            if len(self._kept) > _SOLVERS_KEPT:
                self._kept.clear()
            found = self._kept[key] = Solver(run(), self._progress)
        return found
