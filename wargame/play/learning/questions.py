"""What a quiz can ask about a case, and the answer that the resolver gives."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple, Self

from wargame.core.model import Model, value_at
from wargame.core.rulebook import Book
from wargame.core.ruling import Ruling, refusal
from wargame.core.section import Section
from wargame.core.situation import Situation
from wargame.core.teaching import Drill
from wargame.dice import NeedDice, Replay, Throw
from wargame.errors import InputError, unknown
from wargame.forms import controls
from wargame.play.learning.comparing import average
from wargame.play.learning.settings import told
from wargame.play.learning.telling import Told, tell
from wargame.wording import capitalised, percent, spoken

LETTERS = "ABCD"
NOT_ALLOWED = "It is not allowed"
KINDS = ("allowed", "needs", "chance", "outcome", "result", "average", "next", "after")
_APART = Fraction(1, 20)
"""Chances closer than this need a calculator to tell apart, unless one is twice the other."""
_LAST = Fraction(10**9)


class Played(NamedTuple):
    """An order, as far as some dice take it."""

    log: Sequence[Throw]
    after: Situation | None = None
    need: NeedDice | None = None


@dataclass(frozen=True)
class Case:
    """A situation and, for some questions, the dice that have been rolled in it."""

    section: Section[Any]
    drill: Drill
    situation: Situation
    dice: str = ""
    """In words: a key of the drill's `dice`."""

    @cached_property
    def ruling(self) -> Ruling:
        return self.section.resolve(self.situation, self.drill.order)

    @cached_property
    def played(self) -> Played | None:
        """None if the order is not allowed."""
        order = self.section.order(self.drill.order or self.section.orders[0].id)
        if refusal(order.plan, self.situation.settled(), Book(self.situation)):
            return None
        dice = Replay(self.drill.dice.get(self.dice, ""))
        try:
            return Played(dice.log, self.section.carry_out(self.situation, order.id, dice))
        except NeedDice as need:
            return Played(need.log, need=need)


class Answer(NamedTuple):
    text: str
    size: Fraction = Fraction()
    """Choices are listed by it."""


@dataclass(frozen=True)
class Ask:
    kind: str
    about: str = ""
    """A measure or, for "after", a path."""
    outcome: str = ""
    prompt: str = ""

    @classmethod
    def all_of(cls, drill: Drill) -> list[Self]:
        asks = []
        for key, prompt in drill.ask.items():
            kind, about, outcome, *_ = *key.split(), "", ""
            if kind not in KINDS:
                raise unknown("kind of question", kind, KINDS)
            asks.append(cls(kind, about, outcome, prompt))
        return asks

    @property
    def rolled(self) -> bool:
        return self.kind in ("next", "after")

    def answer(self, case: Case) -> Answer | None:
        """None if it makes no sense to ask it of this case."""
        try:
            return self._of_the_dice(case) if self.rolled else self._of_the_ruling(case.ruling)
        except InputError:  # The dice do not fit it, or its values do not go together.
            return None

    def _of_the_dice(self, case: Case) -> Answer | None:
        if not (played := case.played):
            return Answer(NOT_ALLOWED, _LAST)
        if self.kind == "next":
            need = played.need
            asked = capitalised(re.sub("^a ", "one ", need.asked)) if need else ""
            return Answer(asked, Fraction(len(need.pool))) if need else _NO_DICE
        return self.stating(played.after, played.after.get(self.about)) if played.after else None

    def stating(self, situation: Situation, value: Any) -> Answer:
        """The answer that the path has this value."""
        text, (holder, _, name) = spoken(value) or "unharmed", self.about.rpartition(".")
        part = value_at(situation, holder)
        # It may be a property, such as a piece's `condition`.
        if isinstance(part, Model) and name in part.controls():
            text = told(controls.field_at(situation, self.about), value)
        return Answer(capitalised(text), Fraction(value if type(value) in (int, float) else 0))

    def _of_the_ruling(self, ruling: Ruling) -> Answer | None:
        if self.kind == "allowed":
            return YES if ruling.allowed else NO
        if not ruling.allowed:
            return Answer(NOT_ALLOWED, _LAST)
        if self.kind == "needs":
            return Answer(ruling.needs, -ruling.chance) if ruling.needs else None
        if self.kind == "chance":
            return Answer(percent(ruling.chance), ruling.chance) if ruling.headline else None
        if (measure := ruling.measures.get(self.about)) is None:
            return None
        if self.kind == "outcome":
            chance = measure.odds[int(self.outcome) if measure.numeric else self.outcome]
            return Answer(percent(chance), chance)
        if self.kind == "average":
            return Answer(average(measure.odds.mean()), measure.odds.mean())
        only, *others = measure.odds.weights
        return None if others else Answer(spoken(only), Fraction(only if measure.numeric else 0))

    def distinct(self, first: Answer, second: Answer) -> bool:
        """Whether a learner who knows the rule could tell the two answers apart."""
        if {first.text, second.text} == {NOT_ALLOWED, "0%"}:
            return False
        low, high = sorted((first.size, second.size))
        if self.kind in ("chance", "outcome"):
            return high - low >= _APART or (high >= 2 * low and high - low >= _APART / 3)
        if self.kind == "average":
            return high - low > max(abs(high) / 6, Fraction(1, 5))
        return first.text != second.text


YES, NO, _NO_DICE = Answer("Yes"), Answer("No", _LAST), Answer("No more dice", _LAST)


class Option(NamedTuple):
    text: str
    right: bool
    why: str = ""
    """What leads someone to this wrong answer."""


@dataclass(frozen=True, eq=False)
class Question:
    case: Case
    ask: Ask
    options: tuple[Option, ...]

    @property
    def section(self) -> Section[Any]:
        return self.case.section

    @property
    def situation(self) -> Situation:
        return self.case.situation

    @property
    def rule(self) -> str:
        return self.case.drill.rule

    @property
    def answer(self) -> Option:
        return next(each for each in self.options if each.right)

    @cached_property
    def told(self) -> Told:
        return told_of(self.case, self.ask)

    @property
    def identity(self) -> Hashable:
        """Equal for two questions that read alike."""
        return self.told.words

    def letter(self, option: Option) -> str:
        return LETTERS[self.options.index(option)]


def told_of(case: Case, ask: Ask) -> Told:
    changed = case.situation.values.differences() or case.situation.readings.differences()
    used = [each.id for each in case.ruling.basis] if changed else []
    return tell(case.section, case.drill, case.situation, case.dice, ask.prompt, used)
