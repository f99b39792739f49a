"""Questions on a page, one at a time: a section's quiz, and a game's final test."""

import re
from collections.abc import Callable
from functools import cached_property, partial
from random import randrange

from wargame import rules
from wargame.core.catalogue import game_of
from wargame.core.piece import corrected
from wargame.core.situation import Situation
from wargame.play.learning.questions import LETTERS, Option, Question
from wargame.play.learning.quiz import PASS_MARK, Examiner, final_test, sheet
from wargame.render import html
from wargame.render import quiz as shown
from wargame.render.environment import render
from wargame.views.board import BoardView
from wargame.views.desk import Desk
from wargame.views.display import Shown, attempt, for_a_reader, page_part
from wargame.views.house_rules import my_rules
from wargame.views.progress import KeptProgress
from wargame.views.state import State
from wargame.views.tab import Tab
from wargame.views.widgets import Widget, box, button, markup, reveal, row, toggle_class, update

_STILL = 3
"""How many questions a notebook shows when it has no kernel."""
_TESTS = 10**6
_KEPT = rf"([0-9]{{1,6}})([{LETTERS}]*)"


class Sitting:
    """One question, its choices, and then the marking."""

    question: Question

    def __init__(
        self, tab: Tab, progress: KeptProgress, answered: Callable[[Option], object], *after: Widget
    ) -> None:
        """The buttons that come `after` are shown once it is answered."""
        self._tab, self._progress, self._answered = tab, progress, answered
        self.chosen: Option | None = None
        self.board = BoardView(lambda _: None)
        self.score, self.asked, self.marking = markup(), markup(), markup()
        self.choices = [
            button("", partial(attempt, partial(self._answer, place), tab.complain))
            for place in range(len(LETTERS))
        ]
        self._after = box(after, "wg-row", "wg-after")
        side = [self.asked, box(self.choices, "wg-choices"), self.marking, self._after]
        parts = [self.score, self.board.widget, box(side, "wg-stack")]
        self.widget = box(parts, "wg-lesson", "wg-quiz")

    def ask(self, question: Question) -> None:
        self.question, self.chosen = question, None
        self.asked.value, self.marking.value = shown.question_html(question), ""
        self._catch_up()

    def _catch_up(self) -> None:
        options, answered = self.question.options, self.chosen is not None
        reveal(self.board.widget, bool(board := shown.board_of(self.question)))
        if board:
            self.board.show(board, reveal_answers=answered)
        for place, each in enumerate(self.choices):
            reveal(each, place < len(options))
            if place < len(options):
                option = options[place]
                update(each, description=f"{LETTERS[place]}) {option.text}")
                toggle_class(each, "wg-right", answered and option.right)
                toggle_class(each, "wg-wrong", option is self.chosen and not option.right)
        reveal(self._after, answered)

    def _answer(self, place: int) -> None:
        if self.chosen is None:
            self.chosen = option = self.question.options[place]
            self._progress.mark(self._marks(option))
            self.marking.value = shown.marking_html(self.question, option)
            self._catch_up()
            self._answered(option)
            self._tab.reveal(".wg-quiz .wg-after")

    def _marks(self, option: Option) -> dict[str, str]:
        """A slip also counts against the rule that it broke, if a question can clear that."""
        question = self.question
        if option.right:
            return {question.rule: "known"}
        broken = {question.rule, shown.lesson_of(question, question.letter(option)).id}
        return {
            d.rule: "missed" for d in question.section.lesson.teaching.drills if d.rule in broken
        }


class Quiz(Shown):
    """Until it is started it is one button, so that it does not hold up the page."""

    def __init__(self, panel: Desk) -> None:
        self._panel, self._seed = panel, None if for_a_reader() else 0
        self.start = button("Start the quiz", partial(panel.guarded, self._begin), primary=True)
        self._waiting = markup()
        self.widget = page_part(row(self.start, self._waiting), styled=False)
        self._sent_here = "quiz" in panel.tab.query
        panel.progress.followers.append(self._count_missed)

    def _count_missed(self) -> None:
        marks, clauses = self._panel.progress.marks, self._panel.section.lesson.clauses
        missed = any(marks.get(each.id) == "missed" for each in clauses)
        self._waiting.value = "It begins with what you missed last time." if missed else ""
        if self._sent_here:  # Only now has the browser said what was missed.
            self._sent_here = False
            self.start.click()

    @property
    def _opening(self) -> Situation:
        opening: Situation = self._panel.house.applied_to(corrected(self._panel.section.opening))
        return opening

    def _begin(self) -> None:
        panel = self._panel
        self._examiner = Examiner(panel.section, self._seed, self._opening, panel.progress.marks)
        self._examiner.begin_with(panel.tab.query.get("quiz", ""))
        self.next = button("Next question", partial(panel.guarded, self._go_on), primary=True)
        self.load = button("Load it into the panel above", partial(panel.guarded, self._load))
        self.sitting = Sitting(panel.tab, panel.progress, self._mark, self.next, self.load)
        self.widget.children = [self.sitting.widget]
        panel.followers.append(self._follow_rules)
        self._go_on()

    def _follow_rules(self) -> None:
        """The question on show was set under the old rules. The score stands."""
        self._examiner.play_by(self._opening)
        self._ask()

    def _go_on(self) -> None:
        self._ask()
        self._panel.tab.reveal(".wg-quiz")

    def _ask(self) -> None:
        if (question := next(self._examiner, None)) is None:
            self._examiner.start_over()
            question = next(self._examiner)
        self.sitting.ask(question)
        self._score(again=question.rule in self._examiner.missed)

    def _mark(self, option: Option) -> None:
        self._examiner.mark(self.sitting.question, option)
        self._score(again=False)

    def _score(self, *, again: bool) -> None:
        self.sitting.score.value = render("score.html", examiner=self._examiner, again=again)

    def _load(self) -> None:
        # The house rules are still laid over it, and must not be copied in.
        case, house = self.sitting.question.situation, self._panel.house.settings().items()
        copied = State.of(case).settings.items() & house
        self._panel.load(case.changed({path: None for path, _ in copied}))

    @cached_property
    def _sample(self) -> list[Question]:
        return sheet(self._panel.section, _STILL)

    def text(self) -> str:
        return shown.sheet_text(self._sample, 0)

    def still(self) -> str:
        return f'<div class="wg">{shown.sheet_html(self._sample, folded=True)}</div>'


class FinalTest(Shown):
    def __init__(self, game: str) -> None:
        self._game = game_of(game)
        self.tab, self.progress = Tab(f"{game}-test"), KeptProgress()
        self._house, problem = my_rules(rules.section(self._game.front).opening)
        self.start, self.next = (
            button(label, partial(attempt, press, self.tab.complain), primary=True)
            for label, press in (("Start the test", self._begin), ("Go on", self._go_on))
        )
        self._seed, self._chosen = 0, ""
        """Which test it is, and the letter of each answer so far. The address keeps them."""
        self._questions: list[Question] = []
        self.result = markup(problem)
        self.sitting = Sitting(self.tab, self.progress, self._mark, self.next)
        reveal(self.sitting.widget, False)
        parts = self.result, row(self.start), self.sitting.widget, markup(self._battle)
        self.widget = page_part(self.tab, self.progress, *parts)
        if kept := re.fullmatch(_KEPT, self.tab.query.get("test", "")):
            attempt(partial(self._sit, int(kept[1]), kept[2]), self.tab.complain)

    @property
    def _battle(self) -> str:
        return render("battle.html", game=self._game)

    def _set(self, seed: int) -> list[Question]:
        return final_test(self._game, seed, lambda s: self._house.applied_to(corrected(s)))

    def _begin(self) -> None:
        self._sit(randrange(_TESTS) if for_a_reader() else 0, "")

    def _sit(self, seed: int, chosen: str) -> None:
        self._seed, self._questions, self.result.value = seed, self._set(seed), ""
        self._keep(chosen)
        self._go_on()

    def _keep(self, chosen: str) -> None:
        self._chosen, self.tab.address = chosen, f"?test={self._seed}{chosen}"

    def _mark(self, option: Option) -> None:
        self._keep(self._chosen + self.sitting.question.letter(option))
        if len(self._chosen) == len(self._questions) and self._right >= PASS_MARK:
            self.progress.mark({f"{self._game.id}-test": "passed"})

    @property
    def _slips(self) -> list[tuple[Question, str]]:
        given = zip(self._questions, self._chosen, strict=False)
        return [(each, letter) for each, letter in given if letter != each.letter(each.answer)]

    @property
    def _right(self) -> int:
        return len(self._questions) - len(self._slips)

    def _go_on(self) -> None:
        total, done = len(self._questions), len(self._chosen)
        reveal(self.start, over := done >= total)
        reveal(self.sitting.widget, not over)
        if not over:
            self.sitting.ask(question := self._questions[done])
            where = f"Question {done + 1} of {total}: {question.section.lesson.title}"
            self.sitting.score.value = html.note(where)
            self.tab.reveal(".wg-quiz")
            return
        missed = {shown.lesson_of(each, n): each.section.lesson for each, n in self._slips}
        right = self._right
        self.result.value = render(
            "result.html", passed=right >= PASS_MARK, right=right, of=total, missed=missed
        )
        update(self.start, description="Take another")
        self.tab.reveal(".wg-result")

    def text(self) -> str:
        return shown.sheet_text(self._set(0), 0)

    def still(self) -> str:
        asked = shown.sheet_html(self._set(0), folded=True)
        return f'<div class="wg">{asked}{self._battle}</div>'
