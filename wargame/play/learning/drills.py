"""The questions that one drill can set, with the wrong answers that mistakes give."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import chain, combinations
from math import prod
from random import Random
from typing import Any

from wargame.core.model import flattened
from wargame.core.piece import corrected
from wargame.core.section import Section
from wargame.core.situation import Situation
from wargame.core.teaching import Drill, Mistake
from wargame.errors import InputError
from wargame.forms import controls
from wargame.play.learning.questions import LETTERS, NO, YES, Answer, Ask, Case, Option, Question
from wargame.play.learning.settings import steps

Picks = tuple[int, ...]
"""For each path that a drill varies, and then for its dice, the place of the value taken."""
Rival = tuple[Answer | None, str]
"""A wrong answer, and what leads to it."""


class Cases:
    """Each case of a drill is worked out when first wanted, and kept."""

    def __init__(self, section: Section[Any], base: Situation, drill: Drill) -> None:
        self._section, self._base, self._drill = section, base, drill
        self._dice = [*drill.dice] or [""]
        self._sizes = [*map(len, drill.vary.values()), len(self._dice)]
        self._cases: dict[Picks, Case | None] = {}
        self._questions: dict[tuple[Picks, Ask], Question | None] = {}
        self.asks = Ask.all_of(drill)

    def shuffled(self, random: Random, most: int = 100) -> Iterator[Picks]:
        total = prod(self._sizes)
        for number in random.sample(range(total), min(total, most)):
            yield tuple(
                number // prod(self._sizes[:n]) % size for n, size in enumerate(self._sizes)
            )

    def case(self, picks: Picks) -> Case | None:
        """None if house rules have made it impossible."""
        if picks not in self._cases:
            taken = zip(self._drill.vary.items(), picks, strict=False)
            changes = flattened({path: values[place] for (path, values), place in taken})
            base = Case(self._section, self._drill, self._base, self._dice[picks[-1]])
            case = _changed(base, changes)
            self._cases[picks] = case and replace(case, situation=corrected(case.situation))
        return self._cases[picks]

    def question(self, picks: Picks, ask: Ask) -> Question | None:
        if (picks, ask) not in self._questions:
            self._questions[picks, ask] = self._set(picks, ask)
        return self._questions[picks, ask]

    def _set(self, picks: Picks, ask: Ask) -> Question | None:
        if not (case := self.case(picks)) or not (right := ask.answer(case)):
            return None
        options = {right: Option(right.text, True)}
        slips, others = self._slips(case, ask, right), self._others(picks, ask, case)
        # Past the mistakes, a third choice is enough.
        for rivals, enough in ((slips, len(LETTERS)), (others, 3)):
            while len(options) < (2 if ask.kind == "allowed" else enough):
                if not (rival := next(rivals, None)):
                    break
                wrong, why = rival
                if wrong and all(ask.distinct(wrong, each) for each in options):
                    options[wrong] = Option(wrong.text, False, why)
        listed = tuple(options[each] for each in sorted(options, key=lambda each: each[::-1]))
        return Question(case, ask, listed) if listed[1:] else None

    def _slips(self, case: Case, ask: Ask, right: Answer) -> Iterator[Rival]:
        def making(*mistakes: Mistake) -> Rival:
            rival = _changed(case, {p: to for each in mistakes for p, to in each.as_if.items()})
            return ask.answer(rival) if rival else None, " ".join(each.text for each in mistakes)

        # A mistake about a rule that has no part in this case is not one that anybody would make.
        rule, cited = self._drill.rule, {*case.ruling.rules, *(b.id for b in case.ruling.basis)}
        known, telling = self._section.lesson.teaching.mistakes, []
        own = (each for each in known if each.rule == rule)
        for mistake in chain(own, (each for each in known if each.rule in cited - {rule})):
            yield (rival := making(mistake))
            telling += [mistake] if rival[0] not in (None, right) else []
        yield from (making(*pair) for pair in combinations(telling[:3], 2))

    def _others(self, picks: Picks, ask: Ask, case: Case) -> Iterator[Rival]:
        """The answers to the drill's nearest cases, and then to any like them."""
        if ask.kind == "allowed":
            yield from ((YES, ""), (NO, ""))
        near = sorted(
            (abs(other - picks[n]), (*picks[:n], other, *picks[n + 1 :]))
            for n, size in enumerate(self._sizes)
            for other in range(size)
        )
        for each in chain((each for _, each in near), self.shuffled(Random(0), 12)):
            yield ask.answer(other) if (other := self.case(each)) else None, ""
        if ask.kind == "after":
            with suppress(InputError):
                control = controls.field_at(case.situation, ask.about)
                for value in (control.value, *steps(control)):
                    if control.low is None or control.low <= value:
                        yield ask.stating(case.situation, value), ""


def _changed(case: Case, changes: Mapping[str, Any]) -> Case | None:
    try:
        return replace(case, situation=case.section.change(case.situation, changes, afresh=False))
    except InputError:
        return None
