"""The quiz on a page: predict, be marked, and load the case to see why."""

from collections.abc import Callable
from functools import cached_property, partial
from math import dist
from typing import TYPE_CHECKING

from wargame.core.situation import Situation
from wargame.play.learning.questions import LETTERS, Option, Question
from wargame.play.learning.quiz import Examiner, sheet
from wargame.play.learning.spots import spot_map
from wargame.render import html
from wargame.render import quiz as shown
from wargame.render.environment import render
from wargame.scene.shapes import Board
from wargame.table.angles import Point
from wargame.views.board import BoardView
from wargame.views.display import Shown, attempt, for_a_reader, page_part
from wargame.views.state import State
from wargame.views.widgets import box, button, markup, reveal, row, toggle_class, update

if TYPE_CHECKING:
    from wargame.views.panel import Panel

_STILL = 3
"""How many questions a notebook shows when it has no kernel."""
_NEAR = 1 / 12
"""How near to a spot a click must fall, as a share of the board's width."""


def _opening(panel: "Panel") -> Situation:
    return panel.house.applied_to(panel.section.opening)  # type: ignore[no-any-return]


class Quiz(Shown):
    """Until it is started it is one button, so that it does not hold up the page."""

    def __init__(self, panel: "Panel") -> None:
        self._panel, self._seed = panel, None if for_a_reader() else 0
        self.start = button("Start the quiz", self._start, primary=True)
        self._problem = markup()
        self.widget = page_part(self._problem, row(self.start), styled=False)

    def _start(self) -> None:
        attempt(self._begin, self._complain)

    def _begin(self) -> None:
        examiner = Examiner(self._panel.section, self._seed, _opening(self._panel))
        self.sitting = Sitting(self._panel, examiner)
        self.widget.children = [self.sitting.widget]
        self._panel.tab.reveal(".wg-quiz")

    def _complain(self, message: str) -> None:
        self._problem.value = html.problem(message)

    @cached_property
    def _sample(self) -> list[Question]:
        return sheet(self._panel.section, _STILL)

    def text(self) -> str:
        return shown.sheet_text(self._sample, 0)

    def still(self) -> str:
        return f'<div class="wg">{shown.sheet_html(self._sample, folded=True)}</div>'


class Sitting:
    """One question at a time."""

    question: Question

    def __init__(self, panel: "Panel", examiner: Examiner) -> None:
        self._panel, self._examiner = panel, examiner
        self._chosen: Option | None = None
        self._spots: list[Point] = []
        self._board: Board | None = None
        self.board = BoardView(
            lambda _: None, click=lambda at: self._do(partial(self._clicked, at))
        )
        self.score, self.asked, self.marking = markup(), markup(), markup()
        self.choices = [button("", partial(self._pressed, n)) for n in range(len(LETTERS))]
        self.next = button("Next question", lambda: self._do(self._go_on), primary=True)
        self.load = button("Load it into the panel above", lambda: self._do(self._load))
        self._after = row(self.next, self.load)
        side = [self.asked, box(self.choices, "wg-choices"), self.marking, self._after]
        self.widget = box([self.score, self.board.widget, box(side, "wg-stack")], "wg-quiz")
        self._ask()
        panel.followers.append(self._follow_rules)

    def _follow_rules(self) -> None:
        """The question on show was set under the old rules. The score stands."""
        self._examiner.play_by(_opening(self._panel))
        self._ask()

    def _do(self, action: Callable[[], object]) -> None:
        attempt(action, lambda problem: setattr(self.marking, "value", html.problem(problem)))

    def _go_on(self) -> None:
        self._ask()
        self._panel.tab.reveal(".wg-quiz")

    def _ask(self) -> None:
        if (question := next(self._examiner, None)) is None:
            self._examiner.start_over()
            question = next(self._examiner)
        self.question, self._chosen = question, None
        self._board = shown.board_of(question)
        self._spots = spot_map(question)[1] if question.ask.kind == "where" else []
        self._draw(self._board, reveal_answers=False)
        self.asked.value, self.marking.value = shown.question_html(question), ""
        if self._spots:
            self.marking.value = "Click a spot on the table, or press its button."
        self._catch_up(again=question.rule in self._examiner.missed)

    def _draw(self, board: Board | None, *, reveal_answers: bool) -> None:
        reveal(self.board.widget, board is not None)
        if board:
            self.board.show(board, reveal_answers=reveal_answers)
        toggle_class(self.board.hands, "wg-clickable", bool(self._spots and not self._chosen))

    def _catch_up(self, *, again: bool = False) -> None:
        options, answered = self.question.options, self._chosen is not None
        for place, each in enumerate(self.choices):
            reveal(each, place < len(options))
            if place < len(options):
                option = options[place]
                update(each, description=f"{LETTERS[place]}) {option.text}")
                toggle_class(each, "wg-right", answered and option.right)
                toggle_class(each, "wg-wrong", option is self._chosen and not option.right)
        reveal(self._after, answered)
        self.score.value = render("score.html", examiner=self._examiner, again=again)

    def _pressed(self, place: int) -> None:
        self._do(lambda: self._answer(self.question.options[place]))

    def _clicked(self, at: Point) -> None:
        if self._board and self._spots and not self._chosen:
            nearest = min(self._spots, key=partial(dist, at))
            left, _, right, _ = self._board.bounds
            if dist(at, nearest) > (right - left) * _NEAR:
                self.marking.value = "Click one of the lettered spots."
            else:
                self._answer(self.question.options[self._spots.index(nearest)])

    def _answer(self, option: Option) -> None:
        if self._chosen is None:
            self._chosen = option
            self._examiner.mark(self.question, option)
            self.marking.value = shown.marking_html(self.question, option)
            self._draw(self._board, reveal_answers=True)
            self._catch_up()
            self._panel.tab.reveal(".wg-quiz .widget-html:has(.wg-marking)")

    def _load(self) -> None:
        if self._chosen:
            # The house rules are still laid over it, and must not be copied in.
            case, house = self.question.case(self._chosen), self._panel.house.settings().items()
            copied = State.of(case).settings.items() & house
            self._panel.load(case.changed({path: None for path, _ in copied}))
