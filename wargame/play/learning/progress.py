"""How far a learner has come, and what they should do next."""

from collections.abc import Mapping
from typing import NamedTuple

from wargame.core.catalogue import Game, Lesson
from wargame.core.teaching import Task
from wargame.wording import counted

Progress = Mapping[str, str]
"""A clause is seen, missed or known; a task is done; a primer is seen; a final test is passed."""
WORDS = ("seen", "missed", "known", "done", "passed")


def key(lesson: Lesson, task: Task) -> str:
    return f"{lesson.id}.{task.id}"


class Standing(NamedTuple):
    """On one page of a course."""

    page: str
    title: str
    question: str
    complete: bool
    note: str = ""
    missed: int = 0


def _in_section(lesson: Lesson, progress: Progress) -> Standing:
    marks = [progress.get(each.id, "") for each in lesson.clauses]
    known, missed, note = marks.count("known"), marks.count("missed"), ""
    if not any(marks):
        return Standing(lesson.id, lesson.title, lesson.question, False)
    tasks = [key(lesson, each) in progress for each in lesson.teaching.tasks]
    note = f"{sum(tasks)} of {len(tasks)} tasks; {known} of {len(marks)} rules known"
    note += f", {missed} missed" if missed else ""
    complete = all(tasks) and known == len(marks)
    return Standing(lesson.id, lesson.title, lesson.question, complete, note, missed)


def course(game: Game, progress: Progress) -> list[Standing]:
    (primer, first), *_, (test, last) = game.pages.items()
    return [
        Standing(primer, first, "How does a turn go, and what do the dice do?", primer in progress),
        *(_in_section(each, progress) for each in game.lessons.values()),
        Standing(
            test, last, "Twelve questions, and a battle against the workbook.", test in progress
        ),
    ]


def next_step(game: Game, progress: Progress) -> tuple[str, str] | None:
    """A page, and what to do there. None if the course is finished, or has not been begun."""
    pages = course(game, progress)
    if not any(each.complete or each.note for each in pages):
        return None
    for each in pages:
        if each.missed:
            return each.page, f"Go over {counted(each.missed, 'missed rule')} in {each.title}"
    return next(((each.page, each.title) for each in pages if not each.complete), None)
