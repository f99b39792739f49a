"""The ways between the pages: the contents, a course's own, and the foot of each."""

import os

from IPython.display import HTML

from wargame import rules
from wargame.core import catalogue
from wargame.files import documents, progress
from wargame.render import course as shown
from wargame.render import html, navigation
from wargame.render.environment import render
from wargame.views.display import Shown, attempt, page_part, served_live
from wargame.views.house_rules import my_rules
from wargame.views.progress import KeptProgress
from wargame.views.transfer import download_link, uploader
from wargame.views.widgets import markup, row


class Contents(Shown):
    def __init__(self) -> None:
        self.progress, self.listing = KeptProgress(), markup()
        self._download, self.problem = markup(), markup()
        self.open = uploader("Open saved progress", ".toml", self._open)
        files = row(self._download, self.open)
        self.widget = page_part(self.progress, self.listing, files, self.problem)
        self.progress.followers.append(self._show)
        self._show()

    def _show(self) -> None:
        self.listing.value = navigation.contents(self.progress.marks)
        text = progress.to_text(self.progress.marks)
        self._download.value = download_link("Save my progress", "progress.toml", text)

    def _open(self, name: str, content: bytes) -> None:
        def add() -> None:
            with documents.naming(name):
                self.progress.mark(progress.parse(content))
            self.problem.value = html.note("That has been added to the progress in this browser.")

        attempt(add, lambda problem: setattr(self.problem, "value", html.problem(problem)))

    def text(self) -> str:
        return "\n".join(page for game in catalogue.games().values() for page in game.pages)

    def still(self) -> str:
        return navigation.contents({})


class Course(Shown):
    def __init__(self, game: str) -> None:
        self._game, self.listing = catalogue.game_of(game), markup()
        self._house, problem = my_rules(rules.section(self._game.front).opening)
        self.progress = KeptProgress(seen=[*self._game.pages][:1])
        self.widget = page_part(self.progress, markup(problem), self.listing)
        self.progress.followers.append(self._show)
        self._show()

    def _show(self) -> None:
        self.listing.value = shown.overview(self._game, self.progress.marks, self._house)

    def text(self) -> str:
        return "\n".join(self._game.pages)

    def still(self) -> str:
        return str(self.listing.value)


def contents() -> Contents:
    """Every game's course, with the reader's progress and next step."""
    return Contents()


def course(game: str) -> Course:
    """What a game's course takes as read, its pages, and its glossary."""
    return Course(game)


def links(page: str) -> HTML:
    """The foot of a page: where to go next, the notebook behind it, and the game's credit."""
    game = catalogue.game_with_page(page)
    found = [] if page == "start" else [("Contents", "start.ipynb")]
    if page != "rules-index":
        found.append(("Index of rules", "rules-index.ipynb"))
    if game and (after := [*game.pages][[*game.pages].index(page) + 1 :]):
        found.insert(0, (f"Next: {game.pages[after[0]]}", f"{after[0]}.ipynb"))
    if game:
        found.append(("Check against my rulebook", f"rulebook.ipynb?rules={game.id}"))
    if served_live():
        found.append(("Open the notebook in JupyterLab", _in_jupyterlab(page)))
    foot = render("links.html", links=found, credit=game.credit if game else "")
    return HTML(foot)  # type: ignore[no-untyped-call]


def _in_jupyterlab(page: str) -> str:
    # Only the path is used: the query string may hold the server's token.
    folder = os.environ.get("SCRIPT_NAME", "").partition("/voila/render/")[2].rpartition("/")[0]
    base = os.environ.get("VOILA_BASE_URL", "/")
    return f"{base}lab/tree/{folder}{'/' if folder else ''}{page}.ipynb"
