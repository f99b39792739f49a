"""Many plays of one battle at once. Each is a column of words, which spell its packed state.

The rules are asked once about each different state, and NumPy hands the answer to every play in it.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wargame.dice import Roller
from wargame.play.battle.conditions import Condition
from wargame.play.battle.position import Field
from wargame.play.battle.setup import RESULTS
from wargame.play.odds.memo import SLOTS, Memo, Numbers
from wargame.play.odds.packing import WORD, State
from wargame.play.odds.transitions import Bystanders, Question, Transition

Which = Numbers
"""Some of the plays, by number."""
WIN, LOSE, UNDECIDED = range(len(RESULTS))
_FEW = 400
"""For so few plays, NumPy's time goes on being called, and one call is best."""


class Plays:
    def __init__(
        self, memo: Memo, states: Sequence[State], each: int = 1, deal: tuple[int, ...] = ()
    ) -> None:
        """So many plays from `each` state in turn. The plays of one state have the same dice as
        those of the next, and each `deal` has other dice."""
        self.memo, self.number, self._each, self._deal = memo, memo.number, each, deal
        self._packing, self._judge = memo.packing, memo.judge
        self._bytes = self._packing.words * WORD // 8
        spelt = np.frombuffer(b"".join(n.to_bytes(self._bytes, "little") for n in states), "<u4")
        self._words = spelt.reshape(len(states), -1).T.repeat(each, axis=1).copy()
        self.count = len(states) * each
        self.results = np.full(self.count, UNDECIDED, np.int8)
        self._stirred = np.ones(self.count, bool)
        self.judge(np.arange(self.count))

    def going(self, which: Which) -> Which:
        return which.compress(self.results.take(which) == UNDECIDED)

    def states(self, which: Which) -> list[State]:
        spelt, size = self._words[:, which].T.tobytes(), self._bytes
        return [int.from_bytes(spelt[n : n + size], "little") for n in range(0, len(spelt), size)]

    def values(self, field: Field, which: Which) -> Any:
        """A field that holds a number, a flag or a point."""
        slot = self._packing.slots[field]
        word, shift = divmod(slot.shift, WORD)
        numbers = self._words[word].take(which) >> shift & slot.mask >> slot.shift
        return slot.listed().take(numbers, axis=0)

    def ask(self, asked: int | Numbers, which: Which) -> Numbers:
        """Each play's answer to a question, or to its own."""
        memo = self.memo
        if not len(which):
            return np.zeros(0, np.int64)
        keys = self._keys(_one(asked), which)
        slots = (keys >> np.uint64(64 - SLOTS)).view(np.int64)
        found = memo.recent.take(slots)
        (missed,) = (memo.recent_keys.take(slots) != keys).nonzero()
        if len(missed):
            new, first, again = np.unique(keys[missed], return_index=True, return_inverse=True)
            first = missed[first]
            numbers = np.broadcast_to(asked, len(which))[first].tolist()
            answers = np.array(
                [*map(self._answer, new.tolist(), numbers, self.states(which[first]))]
            )
            memo.recent_keys[slots[first]], memo.recent[slots[first]] = new, answers
            found[missed] = answers[again]
        return found

    def ask_each(self, questions: Sequence[Question], which: Which) -> Numbers:
        """A row of answers for each question."""
        numbers = [*map(self.number, questions)]
        if len(which) > _FEW:
            return np.array([self.ask(each, which) for each in numbers])
        found = self.ask(np.repeat(numbers, len(which)), np.tile(which, len(numbers)))
        return found.reshape(len(numbers), -1)

    def _answer(self, key: int, number: int, state: State) -> int:
        if (found := self.memo.answers.get(key)) is None:
            found = self.memo.answers[key] = int(self.memo.questions[number](state))
        return found

    def _keys(self, asked: int | Numbers, which: Which) -> NDArray[np.uint64]:
        memo = self.memo
        if isinstance(asked, int):
            keys = np.full(len(which), memo.salt.list[asked], np.uint64)
            for word, mask, _ in memo.looks.one(asked):
                if mask & self._packing.used[word]:
                    keys += (self._words[word].take(which) & mask) * memo.salts[word]
            return keys
        places, sizes = memo.looks.spread(asked)
        words = memo.looks.word[places]
        seen = self._words.take(words * self.count + which.repeat(sizes)) & memo.looks.mask[places]
        sums = np.add.reduceat(seen * memo.salts.take(words), sizes.cumsum() - sizes)
        return np.asarray(sums + memo.salt[asked])

    def stages(self, transitions: int | Numbers, which: Which) -> Numbers:
        """What a transition, or its own, would do in each play."""
        found = self.ask(transitions, which)
        (asking,) = (asked := self.memo.asked[found]).nonzero()
        if len(asking):
            crowds: list[Any] = [*self.memo.bystanders]
            among = np.zeros(len(which), np.int64)
            for crowd in np.unique(asked[asking]):
                places = asking[asked[asking] == crowd]
                among[places] = self._among(crowds[crowd], which[places])
            (minded,) = among.nonzero()
            found[minded] = self.ask(among[minded], which[minded])
        return found

    def _among(self, crowd: Bystanders, which: Which) -> Any:
        """The transition that takes in the bystanders who make a difference; 0 if none does."""
        if not (crowd.minded and (minded := self.ask_each(crowd.minded, which)).any()):
            return 0

        def among(play: int) -> int:
            places = tuple(minded[:, play].nonzero()[0].tolist())
            return self.number(crowd.among(places)) if places else 0

        return for_each_kind(self.memo.salts[: len(minded)] @ minded.view(np.uint64), among)

    def if_allowed(self, transitions: int | Numbers, which: Which) -> Numbers:
        """The same transitions, with 0 in each play where the rules refuse."""
        return np.where(self.memo.refusal[self.stages(transitions, which)], 0, transitions)

    def take(self, transitions: int | Numbers, which: Which, dice: tuple[int, ...]) -> None:
        self.roll(self.stages(transitions, which), which, dice)

    def roll(self, stages: Numbers, which: Which, dice: tuple[int, ...]) -> None:
        """Carry out a stage in each play, and those that follow it."""
        memo, decisive = self.memo, [which[:0]]
        while len(which):
            self._change(patches := self._drawn(stages, which, dice), which)
            decisive.append(which[memo.decisive[patches].nonzero()])
            if memo.kept_up:
                self._stirred[which[memo.stirs[patches].nonzero()]] = True
            (more,) = (then := memo.then[stages]).nonzero()
            stages = self.stages(then[more], which := which[more])
        self.judge(np.concatenate(decisive))

    def _drawn(self, stages: Numbers, which: Which, dice: tuple[int, ...]) -> Numbers:
        """The patch that each play's dice give."""
        memo, name = self.memo, [*self._deal, *dice]
        outcomes = memo.first[rolls := memo.odds[stages]]
        (rolled,) = memo.rolled[rolls].nonzero()
        if len(rolled):
            luck = np.random.default_rng(name).random(self._each, np.float32)
            rungs = rolls[rolled] + luck.take(which[rolled], mode="wrap")
            outcomes[rolled] = np.searchsorted(memo.ladder.list, rungs, side="right")
        patches: Numbers = memo.patch[outcomes]
        for place in np.isin(stages, [*memo.thrown]).nonzero()[0] if memo.thrown else ():
            own = Roller(f"{name} {which[place] % self._each}")
            patches[place] = memo.numbered(memo.thrown[stages[place]](own))
        return patches

    def keep_up(self, parts: Sequence[Transition], which: Which) -> None:
        """The game's upkeep, wherever something that it reads has changed since it last looked."""
        which = self.going(which[self._stirred[which]])
        for each in parts:
            self.take(self.number(each), which, ())
        self._stirred[which] = False

    def _change(self, patches: Numbers, which: Which) -> None:
        stencils = self.memo.patches
        if isinstance(same := _one(patches), int):
            for word, mask, bits in stencils.one(same):
                row = self._words[word]
                row[which] = row.take(which) & ~np.uint32(mask) | bits
            return
        places, sizes = stencils.spread(patches)
        cells, flat = stencils.word[places] * self.count + which.repeat(sizes), self._words.ravel()
        flat[cells] = flat.take(cells) & ~stencils.mask[places] | stencils.bits[places]

    def judge(self, which: Which, *, at_the_end: bool = False) -> None:
        verdict = partial(self._judge.verdict, at_the_end=at_the_end)
        if len(which) and verdict(won=False, lost=True) != "undecided":
            self.results[which] = RESULTS.index(verdict(won=False, lost=False))
            self.results[self._holds(self._judge.win, which)] = WIN
            self.results[self._holds(self._judge.lose, which)] = LOSE

    def _holds(self, condition: Condition, which: Which) -> Which:
        found = [which[:0]]
        for line in condition.lines:
            passed = which
            for test in line:
                passed = passed[self.ask(self.number(test), passed).nonzero()]
            found.append(passed)
        return np.concatenate(found)


def _one(numbers: int | Numbers) -> int | Numbers:
    """Just the number, if they are all the same. That is much less work."""
    return numbers if isinstance(numbers, int) or (numbers != numbers[0]).any() else int(numbers[0])


def for_each_kind(kinds: NDArray[Any], answer: Callable[[int], Any]) -> Any:
    """An answer for each entry, worked out from the place of the first of its kind."""
    _, first, again = np.unique(kinds, return_index=True, return_inverse=True)
    return np.array([*map(answer, first.tolist())])[again]
