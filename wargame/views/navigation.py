"""Links between the pages."""

import os

from IPython.display import HTML

from wargame.core import catalogue
from wargame.render import navigation
from wargame.render.environment import render, stylesheet
from wargame.views.display import served_live


def contents() -> HTML:
    """Every section, by game."""
    return HTML(stylesheet() + navigation.contents())  # type: ignore[no-untyped-call]


def links(page: str) -> HTML:
    """The foot of a page: where to go next, the notebook behind it, and the game's credit."""
    lessons = list(catalogue.lessons().values())
    ids = [lesson.id for lesson in lessons]
    found = [] if page == "start" else [("Contents", "start.ipynb")]
    if page != "rules-index":
        found.append(("Index of rules", "rules-index.ipynb"))
    if page in ids and (after := lessons[ids.index(page) + 1 :]):
        found.insert(0, (f"Next: {after[0].title}", f"{after[0].id}.ipynb"))
    if served_live():
        found.append(("Open the notebook in JupyterLab", _in_jupyterlab(page)))
    credit = catalogue.game_of(page).credit if page in ids else ""
    return HTML(render("links.html", links=found, credit=credit))  # type: ignore[no-untyped-call]


def _in_jupyterlab(page: str) -> str:
    # Only the path is used: the query string may hold the server's token.
    folder = os.environ.get("SCRIPT_NAME", "").partition("/voila/render/")[2].rpartition("/")[0]
    base = os.environ.get("VOILA_BASE_URL", "/")
    return f"{base}lab/tree/{folder}{'/' if folder else ''}{page}.ipynb"
