"""Every state that a scenario can reach, cut down to the fields that still matter.

Nothing declares which those are. The chain begins by keeping only what the judge reads, watches
what each order reads, and starts again whenever one reads a field that it had dropped.
"""

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import reduce
from itertools import accumulate
from math import lcm, log10
from operator import or_

from wargame.dice import Odds, TooManyOutcomes
from wargame.play.scenario import limits
from wargame.play.scenario.moves import Move
from wargame.play.scenario.parts import Result
from wargame.play.scenario.script import Script, Stage
from wargame.play.scenario.states import Mask, Patch, State

Progress = Callable[[float], object]
"""Told the share of the work that is done, now and then."""

Node = int
"""A small number for a state, which is quicker to hash. Finished games need only two."""
Row = dict[Node, Odds[Node]]
Effects = Mapping[tuple[Mask, int], int]
"""The weight of each outcome, given as the bits of a state that stay and those that are new."""
_FINISHED: dict[Result, Node] = {"win": 0, "lose": 1}


class TooManyStates(Exception):
    def __init__(self, why: str) -> None:
        super().__init__(f"Too many states for exact odds: {why}. It can still be played.")
        self.why = why


class Chain:
    def __init__(
        self,
        script: Script,
        start: int = 0,
        state: State = 0,
        *,
        choosing: bool = False,
        progress: Progress | None = None,
    ) -> None:
        """From a state just before the cue numbered `start`. With `choosing`, every option is
        followed and the best is taken; otherwise the first."""
        self._script, self._start, self._choosing = script, start, choosing
        self._cues, self._progress = script.cues[start:], progress or (lambda _: None)
        self._states: list[State] = [-1, -1]
        self._nodes: dict[State, Node] = {}
        self._rows: dict[tuple[Move, Mask], Row] = {}
        self._cuts: dict[tuple[Move, Mask], dict[int, Effects]] = {}
        self._worth: dict[Result, list[tuple[dict[Node, int], int]]] = {}
        self._written = self._visits = self._bytes = 0
        for move in script.moves():
            if move.rulings > limits.RULINGS:
                move.forget()
        self._rulings = self._ruled() + limits.RULINGS
        self._layers: list[set[Node]] = []
        self._onward: list[list[Row]] = []
        self._scales: list[int] = []
        try:
            while not self._explore(state):
                pass
        except TooManyOutcomes:
            raise TooManyStates("one order's dice can fall in too many ways") from None
        self._kept = self._still_read()

    @property
    def size(self) -> int:
        """The most states after any one step."""
        return max(map(len, self._layers))

    def _ruled(self) -> int:
        return sum(move.rulings for move in self._script.moves())

    def _moves(self, stage: Stage) -> list[Move]:
        return stage.moves if self._choosing else stage.moves[:1]

    def _reads(self, stage: Stage) -> Mask:
        return _union(move.reads for move in self._moves(stage)) | stage.when.reads

    def _still_read(self) -> list[Mask]:
        """Before each cue and after the last, the fields that anything from there on reads."""
        later = (self._reads(cue.stage) for cue in reversed(self._cues))
        return list(accumulate(later, or_, initial=self._script.judge_reads))[::-1]

    def _node(self, state: State) -> Node:
        if (node := self._nodes.get(state)) is None:
            node = _FINISHED.get(self._script.result(state), len(self._states))
            self._nodes[state] = node
            if node == len(self._states):
                self._states.append(state)
                self._bytes += state.bit_length() // 8
        return node

    def _explore(self, state: State) -> bool:
        """Whether it reached the end without wanting a field that it had dropped."""
        kept, touched, digits = self._still_read(), state, 0.0
        self._layers, self._onward, self._scales = [{self._node(state & kept[0])}], [], []
        for index, cue in enumerate(self._cues):
            layer, after = self._layers[-1], set[Node]()
            self._afford(len(layer), len(self._cues) - index)
            self._visits += len(layer) * len(self._moves(cue.stage))
            self._progress(index / len(self._cues))
            rows = [self._row(index, m, kept[index + 1]) for m in self._moves(cue.stage)]
            if self._reads(cue.stage) & touched & ~kept[index]:
                return False
            touched |= self._written
            for row in rows:
                after.update(*(row[node].weights for node in layer))
            self._layers.append(after)
            self._onward.append(rows)
            self._scales.append(lcm(*{row[node].total for row in rows for node in layer}))
            if (digits := digits + log10(self._scales[-1])) > limits.DIGITS:
                raise TooManyStates(f"its fractions run to over {limits.DIGITS:,} digits")
        return True

    def _afford(self, states: int, cues_left: int) -> None:
        """Give up as soon as the work ahead is plainly too much."""
        if states > limits.STATES:
            raise TooManyStates(f"over {limits.STATES:,} after one step")
        if self._visits + states * cues_left > limits.VISITS:
            raise TooManyStates(f"over {limits.VISITS:,} across its steps")
        if self._bytes > limits.MEGABYTES * 1_000_000:
            raise TooManyStates(f"they would take over {limits.MEGABYTES} MB")

    def _row(self, index: int, move: Move, kept: Mask) -> Row:
        """Where one move leads from each state. Most turns can use the row of the turn before."""
        row = self._rows.setdefault((move, kept), {n: Odds.certain(n) for n in _FINISHED.values()})
        nodes, spare = self._nodes, self._rulings - self._ruled() + move.rulings
        cut = self._cuts.setdefault((move, kept), {})
        stage, left, known = self._cues[index].stage, len(self._cues) - index - 1, len(self._states)
        for node in self._layers[index] - row.keys():
            self._afford(len(self._states) - known, left)
            state = self._states[node]
            if not stage.applies(state):
                row[node] = Odds.certain(self._node(state & kept))
                continue
            if (effects := cut.get(id(outcomes := move.outcomes(state)))) is None:
                effects = cut[id(outcomes)] = self._cut(outcomes, kept)
            weights: dict[Node, int] = {}
            for (staying, bits), weight in effects.items():
                reached = state & staying | bits
                if (after := nodes.get(reached)) is None:
                    after = self._node(reached)
                weights[after] = weights.get(after, 0) + weight
            row[node] = Odds(weights)
            if move.rulings > spare:
                raise TooManyStates(f"over {limits.RULINGS:,} different rulings")
        return row

    def _cut(self, outcomes: Odds[Patch], kept: Mask) -> Effects:
        """Many outcomes come to the same once only the kept fields count."""
        self._written |= _union(patch.mask for patch in outcomes.weights)
        return outcomes.map(lambda patch: (kept & ~patch.mask, kept & patch.bits)).weights

    def _final(self, node: Node) -> Result:
        if node < len(_FINISHED):
            return list(_FINISHED)[node]
        return self._script.result(self._states[node], at_the_end=True)

    def by_turn(self) -> list[Odds[Result]]:
        """The odds of each result after every turn, by the first option at each decision."""
        weights, index, found = [0] * len(self._states), 0, list[Odds[Result]]()
        weights[next(iter(self._layers[0]))] = total = 1
        for turn in range(1, self._script.scenario.turns + 1):
            while index < len(self._cues) and self._cues[index].turn <= turn:
                weights, total = self._forwards(index, weights), total * self._scales[index]
                index += 1
            over = {result: weights[node] for result, node in _FINISHED.items()}
            found.append(Odds({**over, "undecided": total - sum(over.values())}))
        return [*found[:-1], Odds(dict(enumerate(weights))).map(self._final)]

    def _forwards(self, index: int, weights: list[int]) -> list[int]:
        """`Odds.then` for numbered states, without cancelling: this is most of the work."""
        self._progress(index / len(self._cues))
        row, scale, after = self._onward[index][0], self._scales[index], [0] * len(weights)
        for node in self._layers[index]:
            odds = row[node]
            weight = weights[node] * (scale // odds.total)
            for reached, share in odds.weights.items():
                after[reached] += weight * share
        return after

    def chance(self, cue: int, state: State, result: Result = "win") -> Fraction | None:
        """The chance of ending so from a state before a cue; None if it is off this chain."""
        if (index := cue - self._start) < 0:
            return None
        node = self._node(state & self._kept[index])
        if node < len(_FINISHED):
            return Fraction(node == _FINISHED.get(result))
        if node not in self._layers[index]:
            return None
        if result not in self._worth:
            self._worth[result] = self._backwards(result)
        worth, out_of = self._worth[result][index]
        return Fraction(worth[node], out_of)

    def _backwards(self, result: Result) -> list[tuple[dict[Node, int], int]]:
        """Backward induction, in whole numbers: each state's chance over its layer's total."""
        later = {n: int(self._final(n) == result) for n in self._layers[-1]}
        found = [(later, 1)]
        for index in reversed(range(len(self._cues))):
            self._progress(1 - index / len(self._cues))
            scale, (later, out_of) = self._scales[index], found[-1]
            worth = {
                node: max(_expected(row[node], later, scale) for row in self._onward[index])
                for node in self._layers[index]
            }
            found.append((worth, out_of * scale))
        return found[::-1]


def _expected(odds: Odds[Node], worth: dict[Node, int], scale: int) -> int:
    total = sum([weight * worth[node] for node, weight in odds.weights.items()])
    return total * (scale // odds.total)


def _union(masks: Iterable[Mask]) -> Mask:
    return reduce(or_, masks, 0)
