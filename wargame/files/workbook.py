"""The working folder: the user's own copy of the notebooks, to run and to change."""

import json
from hashlib import sha256
from pathlib import Path
from typing import Any

from wargame.core import catalogue
from wargame.core.catalogue import Lesson
from wargame.files import documents

SHIPPED = catalogue.NOTEBOOKS
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
_PANEL = 'panel = wargame.Panel("{}")\npanel'
_NOT_RUN: dict[str, Any] = {"execution_count": None, "outputs": []}
_RECORD = ".as-shipped"
"""A fingerprint of each notebook as it was put there, by which an unchanged one is known."""


def usual_folder() -> Path:
    """A checkout's own notebooks; with other games, or installed, a folder in the present one."""
    if (SHIPPED.parent / "pyproject.toml").exists() and not _of_other_games():
        return SHIPPED
    return Path() if Path(_RECORD).exists() else Path("wargame-notebooks")


def notebooks() -> dict[str, str]:
    """The text of every page, by its name."""
    return _of_other_games() | _in(SHIPPED)


def _in(folder: Path) -> dict[str, str]:
    return {file.stem: file.read_text("utf-8") for file in sorted(folder.glob("*.ipynb"))}


def _of_other_games() -> dict[str, str]:
    found: dict[str, str] = {}
    for game in catalogue.games().values():
        with catalogue.sparing_the_others(game.id):
            if game.notebooks != catalogue.NOTEBOOKS:
                found |= {id: plain_page(each) for id, each in game.lessons.items()}
                found |= _in(game.notebooks)
    return found


def plain_page(lesson: Lesson) -> str:
    """A notebook for a section, from its data alone."""
    teaching, rule = lesson.teaching, "\n".join(f"- {each.summary}" for each in lesson.clauses)
    parts = [
        (f"# {lesson.title}\n\n{lesson.question}", f"import wargame\n\n{_PANEL.format(lesson.id)}"),
        (f"## The rule\n\n{rule}", ""),
    ]
    if teaching.examples:
        parts.append(("## Roll by roll", "panel.examples()"))
    if teaching.tasks:
        parts.append(("## Your turn", "panel.tasks()"))
    if teaching.drills:
        parts.append(("## Test yourself", "panel.quiz()"))
    cells: list[dict[str, Any]] = []
    for prose, code in (*parts, ("", "panel.links()")):
        if prose:
            cells.append({"cell_type": "markdown", "source": prose})
        if code:
            cells.append({"cell_type": "code", "source": code, **_NOT_RUN})
    cells = [cell | {"id": f"cell-{n}", "metadata": {}} for n, cell in enumerate(cells)]
    about = {"kernelspec": KERNEL, "title": lesson.title}
    notebook = {"cells": cells, "metadata": about, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"


def stock(folder: Path) -> list[str]:
    """Add the notebooks that are missing and renew the unchanged. Names those left as they are."""
    if folder.resolve() == SHIPPED.resolve():
        return []
    folder.mkdir(parents=True, exist_ok=True)
    record = folder / _RECORD
    ours = set(record.read_text("ascii", "replace").split()) if record.exists() else set()
    kept = []
    for name, text in notebooks().items():
        copy = folder / f"{name}.ipynb"
        latest = sha256(text.encode()).hexdigest()
        found = sha256(copy.read_bytes()).hexdigest() if copy.exists() else None
        ours.add(latest)
        if found and found not in ours:
            kept.append(copy.name)
        elif found != latest:
            documents.write(copy, text)
    documents.write(record, "\n".join(sorted(ours)) + "\n")
    return kept
