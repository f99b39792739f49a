"""How far a learner has come, and what they should do next."""

from collections.abc import Mapping
from typing import NamedTuple

from wargame.core.catalogue import Game, Lesson
from wargame.core.teaching import Task
from wargame.wording import counted, noted

Progress = Mapping[str, str]
"""A clause is seen, missed or known; a task is done; a primer is seen; a final test is passed."""
WORDS = ("seen", "missed", "known", "done", "passed")
_ENDS = {
    "primer": "How does a turn go, and what do the dice do?",
    "test": "Twelve questions, and a battle against the workbook.",
}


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
    if not any(each.id in progress for each in lesson.clauses):
        return Standing(lesson.id, lesson.title, lesson.question, False)
    marks = [progress.get(rule) for rule in {each.rule for each in lesson.teaching.drills}]
    known, missed = marks.count("known"), marks.count("missed")
    tasks = [key(lesson, each) in progress for each in lesson.teaching.tasks]
    note = f"{sum(tasks)} of {len(tasks)} tasks; {known} of {len(marks)} rules known"
    note += f", {missed} missed" if missed else ""
    complete = all(tasks) and known == len(marks)
    return Standing(lesson.id, lesson.title, lesson.question, complete, note, missed)


def course(game: Game, progress: Progress) -> list[Standing]:
    return [
        _in_section(game.lessons[page], progress)
        if page in game.lessons
        else Standing(page, title, _ENDS[page.rpartition("-")[2]], page in progress)
        for page, title in game.pages.items()
    ]


def next_step(game: Game, progress: Progress) -> tuple[str, str] | None:
    """An address, and what to do there. None if the final test is passed, or nothing is begun."""
    pages = course(game, progress)
    if not any(each.complete or each.note for each in pages):
        return None
    for each in pages:
        if each.missed:
            missed = counted(each.missed, "missed rule")
            return f"{each.page}.ipynb?quiz=1", f"Go over {missed} in {each.title}"
    if f"{game.id}-test" in progress:
        return None
    left = (each for each in pages if not each.complete)
    return next(((f"{each.page}.ipynb", noted(each.title, each.note)) for each in left), None)
