"""Every answer that the plays of a battle have had from the rules, as NumPy can look them up."""

from array import array
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wargame.core.limits import UNITS
from wargame.dice import Odds, Procedure
from wargame.play.battle.conditions import Judge, Test
from wargame.play.odds.packing import WORD, Mask, Packing, Patch
from wargame.play.odds.transitions import Bystanders, Question, Stage, Transition

Numbers = NDArray[np.int64]
SLOTS = 19
"""The table of recent answers has two to this power of entries."""


class Column:
    """A list of numbers that NumPy can index while it grows."""

    def __init__(self, kind: str = "q") -> None:
        self.list: array[Any] = array(kind)

    def __getitem__(self, places: Any) -> Any:
        return np.asarray(self.list).take(places)


class Stencils:
    """Masks, each kept as the few words that it touches and the bits to put there."""

    def __init__(self, words: int) -> None:
        self._bytes = words * WORD // 8
        self._first, self.size, self.word = Column(), Column(), Column()
        self.mask, self.bits = Column("I"), Column("I")

    def add(self, patch: Patch) -> int:
        mask, bits = (np.frombuffer(n.to_bytes(self._bytes, "little"), "<u4") for n in patch)
        (words,) = mask.nonzero()
        self._first.list.append(len(self.word.list))
        self.size.list.append(len(words))
        self.word.list.extend(words.tolist())
        self.mask.list.extend(mask[words].tolist())
        self.bits.list.extend(bits[words].tolist())
        return len(self.size.list) - 1

    def one(self, number: int) -> list[tuple[int, int, int]]:
        part = slice(first := self._first.list[number], first + self.size.list[number])
        return [*zip(self.word.list[part], self.mask.list[part], self.bits.list[part], strict=True)]

    def spread(self, numbers: Numbers) -> tuple[Numbers, Numbers]:
        """The place of every word of each stencil in turn, and how many each has."""
        sizes = self.size[numbers]
        ends = sizes.cumsum()
        return (self._first[numbers] - ends + sizes).repeat(sizes) + np.arange(ends[-1]), sizes


class Memo:
    def __init__(self, packing: Packing, judge: Judge, kept_up: Mask) -> None:
        """A change to a field that is `kept_up` calls for the game's upkeep."""
        self.packing, self.judge, self.kept_up, words = packing, judge, kept_up, packing.words
        self._judged = packing.mask(judge.reads)
        # A key is a sum of words times random numbers, as a chess program's is.
        self._random = np.random.default_rng(0)
        self.salts = self._salts(max(words, UNITS))
        self.questions: list[Question] = []
        self.transitions: dict[int, Transition] = {}
        self.looks, self.salt = Stencils(words), Column("Q")
        self.answers: dict[int, int] = {}
        self.recent_keys = np.zeros(1 << SLOTS, np.uint64)
        self.recent = np.zeros(1 << SLOTS, np.int64)

        self.stages: list[Stage] = []
        self.thrown: dict[int, Procedure[Patch]] = {}
        self.odds, self.then, self.refusal, self.asked = (Column() for _ in range(4))
        self.clauses: dict[str | None, int] = {None: 0}
        self.bystanders: dict[Bystanders | None, int] = {None: 0}
        self.first, self.rolled = Column(), Column("b")
        self.ladder, self.patch = Column("d"), Column()
        """Every outcome of every roll. Roll n's chances are added up from n to n + 1."""
        self.patches, self.decisive, self.stirs = Stencils(words), Column("b"), Column("b")

        self._numbers: dict[object, int] = {}
        self._rolls: dict[int, int] = {}
        self._patches: dict[Patch, int] = {}
        self.number(Question(0, lambda _: 0))
        self.stage(Stage())

    def _salts(self, count: int) -> NDArray[np.uint64]:
        return np.asarray(self._random.integers(0, 2**64, count, np.uint64) | np.uint64(1))

    def number(self, asked: Question | Transition | Test) -> int:
        """What `Plays.ask` knows it by. Nothing is numbered 0."""
        if (found := self._numbers.get(asked)) is None:
            question = self._as_question(asked)
            # A stencil with no words would have no sum.
            found = self._numbers[asked] = self.looks.add(Patch(question.looks or 1))
            self.questions.append(question)
            if isinstance(asked, Transition):
                self.transitions[found] = asked
            self.salt.list.append(int(self._salts(1)[0]))
        return found

    def _as_question(self, asked: Question | Transition | Test) -> Question:
        if isinstance(asked, Question):
            return asked
        if isinstance(asked, Transition):
            return Question(asked.looks, lambda state: self.stage(asked.alone(state)))
        packing = self.packing
        return Question(packing.mask(asked.reads), lambda state: asked.holds(packing.unpack(state)))

    def stage(self, stage: Stage) -> int:
        if stage.thrown:
            self.thrown[len(self.stages)] = stage.thrown
        self.stages.append(stage)
        self.odds.list.append(self._roll(stage.odds))
        self.then.list.append(self.number(stage.then) if stage.then else 0)
        self.refusal.list.append(self.clauses.setdefault(stage.refusal, len(self.clauses)))
        self.asked.list.append(self.bystanders.setdefault(stage.unless, len(self.bystanders)))
        return len(self.stages) - 1

    def _roll(self, odds: Odds[Patch]) -> int:
        if (found := self._rolls.get(id(odds))) is None:
            found = self._rolls[id(odds)] = len(self._rolls)
            self.first.list.append(len(self.ladder.list))
            self.rolled.list.append(len(odds.weights) > 1)
            self.ladder.list.extend(
                found + n / odds.total for n in accumulate(odds.weights.values())
            )
            self.patch.list.extend(map(self.numbered, odds.weights))
        return found

    def numbered(self, patch: Patch) -> int:
        if (found := self._patches.get(patch)) is None:
            found = self._patches[patch] = self.patches.add(patch)
            self.decisive.list.append(bool(patch.mask & self._judged))
            self.stirs.list.append(bool(patch.mask & self.kept_up))
        return found
