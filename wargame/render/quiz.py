"""Questions and their answers, as text and as HTML."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from textwrap import fill
from typing import Any

from markupsafe import Markup

from wargame.core.catalogue import Clause, citation, game_of
from wargame.play.learning.questions import LETTERS, Option, Question
from wargame.render import html
from wargame.render.environment import render, stylesheet
from wargame.render.glossary import explainer
from wargame.render.text import cited
from wargame.scene.shapes import Board
from wargame.wording import noted

_WIDTH = 96
_LAST_ROLLS = 6


def question_lines(question: Question) -> list[str]:
    """All of a question but its picture, which adds nothing that the answer needs."""
    told = question.told
    cards = (
        f"[{noted(title, (guess and 'assumed') or '')}] {text}" for title, text, guess in told.cards
    )
    choices = (f"{n}) {each.text}" for n, each in zip(LETTERS, question.options, strict=False))
    return [told.sentences, *cards, told.prompt, *choices]


def _reasons(question: Question) -> Iterator[tuple[str, str]]:
    """What bears on the thing that was asked, each with its rule."""
    ask, case = question.ask, question.case
    ruling, played = case.ruling, case.played if ask.rolled else None
    own = [(each.text, each.rule) for each in ruling.reasons if each.rule == question.rule]
    if played:
        # The earlier rolls were only a way to get there, and the question did not give their faces.
        first = next((n for n, each in enumerate(played.log) if each.rule == question.rule), None)
        rolls = played.log[first:] if first is not None else () if played.need else played.log[-2:]
        rolls = rolls[-_LAST_ROLLS:]
        yield from (each for each in own if each[0] not in (roll.label for roll in rolls))
        for each in rolls:
            yield ": ".join(filter(None, [each.label, each.result])), each.rule
        yield from [(f"{played.need.label}: {played.need.asked}.", "")] if played.need else ()
    elif not ruling.allowed:
        yield ruling.verdict, ruling.reasons[0].rule
    elif ask.about:
        yield from own
        yield f"{ruling.measures[ask.about].title}: {question.answer.text}.", ""
    else:
        yield from own
        if ask.kind != "allowed":
            yield from ((str(each), each.rule) for each in ruling.modifiers)
            yield ruling.verdict, ""


def reasoning(question: Question) -> list[str]:
    """The clause, why the answer is right, and where each wrong choice comes from."""
    clause = game_of(question.rule).clauses[question.rule]
    lines = [cited(*each) for each in ((clause.summary, clause.id), *_reasons(question))]
    return lines + [f"Not {question.letter(o)}: {o.why}" for o in question.options if o.why]


def lesson_of(question: Question, letter: str) -> Clause:
    """The clause that a wrong answer went against, which may not be the one that was set."""
    ruling, clauses = question.case.ruling, game_of(question.rule).clauses
    slip = next((o.why for o in question.options if question.letter(o) == letter), "")
    rules = [each.rule for each in question.section.lesson.teaching.mistakes if each.text in slip]
    rules += [] if ruling.allowed else [ruling.reasons[0].rule]
    return clauses[next((each for each in rules if each in clauses), question.rule)]


def _heading(questions: Sequence[Question], seed: int) -> str:
    section = questions[0].section
    return f"{game_of(section.id).title}: {section.lesson.title} (sheet {seed})"


def _numbered(number: int, lines: Sequence[str]) -> str:
    starts = [f"{number:>2}. ", *["    "] * len(lines)]
    return "\n".join(
        fill(line, _WIDTH, initial_indent=start, subsequent_indent=" " * 6)
        for start, line in zip(starts, lines, strict=False)
    )


def sheet_text(questions: Sequence[Question], seed: int) -> str:
    """The questions, and then the answers."""
    parts = [_heading(questions, seed)]
    parts += [_numbered(n, question_lines(each)) for n, each in enumerate(questions, start=1)]
    parts.append("Answers")
    for number, each in enumerate(questions, start=1):
        answer = f"{each.letter(each.answer)}) {each.answer.text}  [{citation(each.rule)}]"
        parts.append(_numbered(number, [answer, *reasoning(each)]))
    return "\n\n".join(parts)


def as_data(question: Question) -> dict[str, Any]:
    return {
        "question": "\n".join(question_lines(question)),
        "answer": question.answer.text,
        "choices": [each.text for each in question.options],
        "kind": question.ask.kind,
        "rule": question.rule,
        "reasoning": reasoning(question),
    }


def board_of(question: Question) -> Board | None:
    """The picture, without the title, which tells of the odds that a question leaves out."""
    for board in question.section.scene(question.situation).boards[:1]:
        shapes = [*question.told.marks, *board.shapes]
        return replace(board.with_only(), title="", shapes=shapes)
    return None


def question_html(question: Question) -> Markup:
    return explainer(game_of(question.rule))(render("question.html", told=question.told))


def marking_html(question: Question, chosen: Option) -> Markup:
    clause, reasons = game_of(question.rule).clauses[question.rule], _reasons(question)
    given = {"question": question, "chosen": chosen, "clause": clause, "reasons": reasons}
    return render("marking.html", **given)


def sheet_html(questions: Sequence[Question], *, folded: bool) -> Markup:
    """With each answer folded under its question, or all of them on a page of their own."""
    entries = [
        {
            "question": each,
            "picture": (board := board_of(each)) and html.board_figure(board, reveal=False),
            "asked": question_html(each),
            "reasoning": reasoning(each),
        }
        for each in questions
    ]
    return render("sheet.html", entries=entries, folded=folded)


def sheet_page(questions: Sequence[Question], seed: int) -> Markup:
    """A sheet with pictures, as a file to print."""
    title = _heading(questions, seed)
    body = Markup("<h1>{}</h1>{}").format(title, sheet_html(questions, folded=False))
    credit = game_of(questions[0].rule).credit
    return render("printable.html", title=title, style=stylesheet(), body=body, credit=credit)
