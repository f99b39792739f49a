"""Exact odds: every state that a run can reach, cut down to the fields that still matter."""

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from math import lcm, log10
from operator import mul

from wargame.dice import Odds, TooManyOutcomes
from wargame.play.battle.setup import RESULTS, Result
from wargame.play.odds.outlook import Outlook
from wargame.play.odds.packing import Mask, Patch, State
from wargame.play.odds.run import Run
from wargame.play.odds.transitions import Transition

Progress = Callable[[float], object]
"""Told the share of the work that is done, now and then."""

Node = int
"""A small number for a state, which is quicker to hash."""
Worth = tuple[dict[Node, int], dict[Node, int], int]
"""The weights with which each state of a layer ends in a win and in a loss, and their total."""

Effects = Odds[tuple[Mask, int]]
"""An option's outcomes, each as the bits of a state that stay and those that are new."""
Row = dict[Node, tuple[dict[Node, int], int]]
"""For each state, the weight of each that it leads to, and their total."""


class TooManyStates(Exception):
    """Exact odds would be more work than the run's `effort` allows."""


class Chain:
    def __init__(
        self,
        run: Run,
        start: int,
        states: Iterable[State],
        *,
        choosing: bool = False,
        watching: Mask = 0,
        progress: Progress | None = None,
    ) -> None:
        """From states just before the fork numbered `start`. With `choosing`, every option is
        followed and each side takes its best; otherwise the first. Of a finished game it keeps only
        the result, and the fields that it is `watching`."""
        self._effort, self._watching = run.effort, watching
        if len(run.base.units) > run.effort.units:
            raise TooManyStates("units")
        self._run, self._start, self._progress = run, start, progress or (lambda _: None)
        self._forks = run.forks[start:]
        self._options = [each.options if choosing else each.options[:1] for each in self._forks]
        self._kept = self._still_read()
        self._states: list[State] = []
        self._finished: dict[Node, Result] = {}
        self._endings: dict[tuple[Result, State], Node] = {}
        self._nodes: dict[State, Node] = {}
        self._rows: dict[tuple[Transition, Mask], Row] = {}
        self._cuts: dict[tuple[Mask, int], tuple[Odds[Patch], Effects]] = {}
        self._worth: list[Worth] = []
        self._visits = self._bytes = 0
        self._most_rulings = run.rulings + run.effort.rulings
        self._layers = [{self._node(state & self._kept[0]) for state in states}]
        self._onward: list[list[Row]] = []
        """For each fork, a row for each option; none if it leaves every state as it was."""
        self._scales: list[int] = []
        try:
            self._explore()
        except TooManyOutcomes:
            raise TooManyStates("outcomes") from None

    @property
    def size(self) -> int:
        """The most states after any one step."""
        return max(map(len, self._layers))

    def _still_read(self) -> list[Mask]:
        """Before each fork and after the last, the fields that anything from there on reads."""
        kept = [self._run.judged | self._watching]
        for options in reversed(self._options):
            before = kept[0]
            for each in options:
                before |= kept[-1] & ~each.clears | each.reads
            kept.append(before)
        return kept[::-1]

    def _node(self, state: State) -> Node:
        if (node := self._nodes.get(state)) is not None:
            return node
        if (plainer := self._run.plainest(state)) != state:
            node = self._node(plainer)
        else:
            node = len(self._states)
            if (result := self._run.result(state)) != "undecided":
                node = self._endings.setdefault((result, state & self._watching), node)
                self._finished[node] = result
            if node == len(self._states):
                self._states.append(state)
                self._bytes += state.bit_length() // 8
        self._nodes[state] = node
        return node

    def _explore(self) -> None:
        digits = 0.0
        # The end of a turn seldom has anything to clear: what it would is dropped already.
        busy = [
            any(each.reads or each.clears & kept for each in options)
            for options, kept in zip(self._options, self._kept, strict=False)
        ]
        left = sum(busy)
        for index, options in enumerate(self._options):
            layer, rows = self._layers[-1], []
            if busy[index]:
                self._afford(len(layer), left)
                self._visits, left = self._visits + len(layer) * len(options), left - 1
                self._progress(index / len(self._forks))
                rows = [self._row(layer, each, self._kept[index + 1], left) for each in options]
            reached = set[Node]().union(*(row[node][0] for row in rows for node in layer))
            self._layers.append(reached or layer)
            self._onward.append(rows)
            self._scales.append(lcm(*{row[node][1] for row in rows for node in layer}))
            if (digits := digits + log10(self._scales[-1])) > self._effort.digits:
                raise TooManyStates("digits")

    def _afford(self, states: int, steps_left: int) -> None:
        """Give up as soon as the work ahead is plainly too much."""
        if states > self._effort.states:
            raise TooManyStates("states")
        if self._visits + states * steps_left > self._effort.visits:
            raise TooManyStates("visits")
        if self._bytes > self._effort.megabytes * 1_000_000:
            raise TooManyStates("megabytes")

    def _row(self, layer: set[Node], option: Transition, kept: Mask, steps_left: int) -> Row:
        """Where one option leads from each state. Most turns can use the row of the turn before."""
        row, nodes = self._rows.setdefault((option, kept), {}), self._nodes
        row.update({node: ({node: 1}, 1) for node in self._finished})
        option.expect(self._states[node] for node in layer - row.keys())
        known = len(self._states)
        cuts: dict[State, Effects] = {}
        for node in layer - row.keys():
            state = self._states[node]
            if (effects := cuts.get(seen := state & option.reads)) is None:
                effects = cuts[seen] = self._cut(option.outcomes(seen), kept)
                if self._run.rulings > self._most_rulings:
                    raise TooManyStates("rulings")
            weights: dict[Node, int] = {}
            for (staying, bits), weight in effects.weights.items():
                if (after := nodes.get(reached := state & staying | bits)) is None:
                    after = self._node(reached)
                    self._afford(len(self._states) - known, steps_left)
                weights[after] = weights.get(after, 0) + weight
            row[node] = weights, effects.total
        return row

    def _cut(self, outcomes: Odds[Patch], kept: Mask) -> Effects:
        """Many outcomes come to the same once only the kept fields count."""
        if (found := self._cuts.get(key := (kept, id(outcomes)))) is None:
            effects = outcomes.map(lambda patch: (kept & ~patch.mask, kept & patch.bits))
            found = self._cuts[key] = outcomes, effects
        return found[1]

    def _final(self, node: Node) -> Result:
        return self._finished.get(node) or self._run.result(self._states[node], at_the_end=True)

    def _turn_by_turn(self) -> Iterator[tuple[list[int], int]]:
        """The weight of each state after every turn, by the first options, and their total."""
        weights, index = [0] * len(self._states), 0
        weights[next(iter(self._layers[0]))] = total = 1
        for turn in range(1, self._run.setup.turns + 1):
            while index < len(self._forks) and self._forks[index].turn <= turn:
                if self._onward[index]:
                    weights, total = self._forwards(index, weights), total * self._scales[index]
                index += 1
            yield weights, total

    def by_turn(self) -> list[Odds[Result]]:
        """The odds of each result after every turn."""
        found = []
        for weights, total in self._turn_by_turn():
            over = {result: weights[node] for node, result in self._finished.items()}
            found.append(Odds({**over, "undecided": total - sum(over.values())}))
        return [*found[:-1], Odds(dict(enumerate(weights))).map(self._final)]

    def ends(self) -> Odds[State]:
        """The odds of how the fields that it is watching end up."""
        *_, (weights, _) = self._turn_by_turn()
        return Odds(dict(enumerate(weights))).map(lambda node: self._states[node] & self._watching)

    def _forwards(self, index: int, weights: list[int]) -> list[int]:
        """`Odds.then` for numbered states, without cancelling: this is most of the work."""
        self._progress(index / len(self._forks))
        row, scale, after = self._onward[index][0], self._scales[index], [0] * len(weights)
        for node in self._layers[index]:
            onward, total = row[node]
            weight, last, part = weights[node] * (scale // total), 0, 0
            for reached, share in onward.items():
                if share != last:  # A table's entries are equally likely, and the numbers are long.
                    last, part = share, weight * share
                after[reached] += part
        return after

    def outlook(self, fork: int, state: State) -> Outlook | None:
        """From a state before a fork; None if it is off this chain."""
        if (index := fork - self._start) < 0:
            return None
        if (node := self._node(state & self._kept[index])) not in self._layers[index]:
            return None
        self._worth = self._worth or self._backwards()
        wins, losses, total = self._worth[index]
        return Outlook(Fraction(wins[node], total), Fraction(losses[node], total))

    def _backwards(self) -> list[Worth]:
        """Backward induction, in whole numbers. A draw counts half, so a side plays for its wins
        less its losses. Of equal options it takes the first."""
        ends = {node: self._final(node) for node in self._layers[-1]}
        wins, losses = ({n: int(end == each) for n, end in ends.items()} for each in RESULTS[:2])
        found = [(wins, losses, 1)]
        for index in reversed(range(len(self._forks))):
            self._progress(1 - index / len(self._forks))
            scale, (won, lost, total) = self._scales[index], found[-1]
            if rows := self._onward[index]:
                wins, losses, pick = {}, {}, min if self._forks[index].theirs else max
                for node in self._layers[index]:
                    options = (
                        (_expected(*row[node], won, scale), _expected(*row[node], lost, scale))
                        for row in rows
                    )
                    wins[node], losses[node] = pick(options, key=lambda each: each[0] - each[1])
            found.append((wins, losses, total * scale))
        return found[::-1]


def _expected(onward: dict[Node, int], total: int, worth: dict[Node, int], scale: int) -> int:
    weighted: int = sum(map(mul, onward.values(), map(worth.__getitem__, onward)))
    return weighted * (scale // total)
