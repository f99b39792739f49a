"""Setting questions on a section: every clause in turn, and a missed one again."""

from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from itertools import chain, islice, zip_longest
from random import Random
from typing import Any

from wargame import rules
from wargame.core import checks
from wargame.core.catalogue import Game
from wargame.core.section import Section
from wargame.core.situation import Situation
from wargame.errors import InputError
from wargame.play.learning.drills import Cases
from wargame.play.learning.questions import Option, Question

MOST_QUESTIONS = 100
GAP = 2
"""How many other questions come between a miss and the return of its clause."""
TEST_LENGTH, PASS_MARK = 12, 9


def _cases(base: Situation) -> dict[str, list[Cases]]:
    return _kept_cases(base, tuple(checks.in_force().items()))


@lru_cache(maxsize=32)
def _kept_cases(base: Situation, _checked: object) -> dict[str, list[Cases]]:
    section, found = rules.section(base.section), dict[str, list[Cases]]()
    for drill in section.lesson.teaching.drills:
        found.setdefault(drill.rule, []).append(Cases(section, base, drill))
    return found


class Examiner:
    """Sets questions with none twice, and keeps the score."""

    def __init__(
        self,
        section: Section[Any],
        seed: int | None = None,
        base: Situation | None = None,
        progress: Mapping[str, str] | None = None,
    ) -> None:
        """`base` is the section's opening under any house rules. What `progress` has as missed is
        asked first, and what it has as known last."""
        self._random = Random(None if seed is None else f"{section.id} {seed}")
        self.asked = self.right = 0
        self.play_by(base or section.opening)
        before = progress or {}
        self.known = {rule for rule in self.clauses if before.get(rule) == "known"}
        """The clauses whose latest question was answered rightly."""
        self.missed = {rule for rule in self.clauses if before.get(rule) == "missed"}
        self._due: list[str] = []

    def play_by(self, base: Situation) -> None:
        self._cases = _cases(base)
        self.start_over()

    def begin_with(self, rule: str) -> None:
        """Unless it has no questions."""
        self._due = [rule] if rule in self._decks else []

    def start_over(self) -> None:
        """Let the questions already set come round again."""
        self._seen: set[object] = set()
        self._decks = {rule: self._deck(drills) for rule, drills in self._cases.items()}

    @property
    def clauses(self) -> list[str]:
        return list(self._cases)

    def _deck(self, drills: list[Cases]) -> Iterator[Question]:
        random = self._random
        cards = [(d, picks, ask) for d in drills for picks in d.shuffled(random) for ask in d.asks]
        random.shuffle(cards)
        yield from filter(None, (drill.question(picks, ask) for drill, picks, ask in cards))

    def __iter__(self) -> Iterator[Question]:
        return self

    def __next__(self) -> Question:
        while self._decks:
            self._fill()
            rule = self._due.pop(0)
            for question in self._decks.get(rule, ()):
                if question.identity not in self._seen:
                    self._seen.add(question.identity)
                    return question
            self._decks.pop(rule, None)
        raise StopIteration

    def _fill(self) -> None:
        while len(self._due) <= GAP and self._decks:
            fresh = self._random.sample(list(self._decks), len(self._decks))
            self._due += sorted(fresh, key=lambda r: (r in self.known) - (r in self.missed))

    def mark(self, question: Question, chosen: Option) -> bool:
        """Whether the answer is right. If not, its clause comes back shortly."""
        rule = question.rule
        self.asked, self.right = self.asked + 1, self.right + chosen.right
        (self.known if chosen.right else self.missed).add(rule)
        (self.missed if chosen.right else self.known).discard(rule)
        if not chosen.right:
            self._fill()
            self._due.insert(GAP, rule)
            # If the clause has no other question, the missed one itself returns.
            self._decks[rule] = chain(self._decks.get(rule, ()), self._again(question))
        return chosen.right

    def _again(self, question: Question) -> Iterator[Question]:
        self._seen.discard(question.identity)
        yield question


def sheet(
    section: Section[Any], count: int | None = None, seed: int = 0, base: Situation | None = None
) -> list[Question]:
    """Different questions, the same for one seed. Unless told how many: ten, or one a clause."""
    if count is not None and not 1 <= count <= MOST_QUESTIONS:
        raise InputError(f"should be from 1 to {MOST_QUESTIONS}, not {count}", "count")
    examiner = Examiner(section, seed, base)
    questions = list(islice(examiner, count or max(10, len(examiner.clauses))))
    if not questions:
        raise InputError(
            "has no [[drills]] to make questions from", file=str(section.lesson.course_file)
        )
    if count and len(questions) < count:
        raise InputError(f"is more than the {len(questions)} questions on {section.id}", "count")
    return questions


def final_test(
    game: Game, seed: int | None, ruled: Callable[[Situation], Situation]
) -> list[Question]:
    """From each section in turn, and each on another clause. `ruled` applies any house rules."""
    sections = map(rules.section, game.lessons)
    examiners = [Examiner(each, seed, ruled(each.opening)) for each in sections]
    rounds = zip_longest(*(islice(each, len(each.clauses)) for each in examiners))
    return [*islice(filter(None, chain.from_iterable(rounds)), TEST_LENGTH)]
