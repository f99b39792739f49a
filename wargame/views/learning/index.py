"""The index of every clause, and each game's one-page reference."""

from urllib.parse import urlencode

import ipywidgets as w

from wargame.core import catalogue, checks
from wargame.errors import InputError
from wargame.files import house_rules
from wargame.files.house_rules import HouseRules
from wargame.play.learning.index import clauses, search
from wargame.render import html, reference
from wargame.render.environment import render
from wargame.views.display import Shown, attempt, for_a_reader, page_part
from wargame.views.tab import Tab
from wargame.views.transfer import download_link
from wargame.views.widgets import markup, plain, row


class ClauseIndex(Shown):
    def __init__(self, query: str) -> None:
        self.tab = Tab("rules-index")
        self.query = w.Text(
            self.tab.query.get("find", query),
            description="Search",
            placeholder="shock, 15.1, assault cover",
            **plain(),
        )
        self.query.observe(lambda _: self._search(), "value")
        self.results = markup("", "wg-results")
        self.widget = page_part(self.tab, row(self.query), self.results)
        self._search()

    def _search(self) -> None:
        def show() -> None:
            self.results.value = reference.index_html(search(words := self.query.value))
            self.tab.address = words and f"?{urlencode({'find': words})}"

        attempt(show, lambda problem: setattr(self.results, "value", html.problem(problem)))

    def text(self) -> str:
        return "\n".join(f"{each.id}: {each.section}" for each in clauses(search(self.query.value)))

    def still(self) -> str:
        return reference.index_html(search(self.query.value))


class QuickReference(Shown):
    def __init__(self) -> None:
        games = [(game.title, game.id) for game in catalogue.games().values()]
        self.game = w.Dropdown(options=games, description="Game", **plain())
        self.game.observe(lambda _: self._show(), "value")
        self._problem, self._buttons, self.card = markup(), markup(), markup()
        self.widget = page_part(self._problem, row(self.game, self._buttons), self.card)
        self._show()

    def _show(self) -> None:
        game, mine = catalogue.games()[self.game.value], HouseRules()
        try:
            mine = house_rules.mine() if for_a_reader() else mine
        except InputError as error:
            self._problem.value = html.problem(f"Your rules are left out. {error}")
        checks.take_up(mine.vouched())
        page = reference.reference_page(game, mine)
        download = download_link("Download", f"{game.name}-reference.html", page)
        self._buttons.value = render("print.html", page=str(page), download=download)
        self.card.value = reference.reference_html(game, mine)

    def text(self) -> str:
        return "\n".join(
            f"{game.title}: {len(game.clauses)} clauses, {len(game.readings)} readings"
            for game in catalogue.games().values()
        )

    def still(self) -> str:
        return f'<div class="wg">{self.card.value}</div>'


def clause_index(query: str = "") -> ClauseIndex:
    """Every clause and term of every game, with a search box and a link to its page."""
    return ClauseIndex(query)


def quick_reference() -> QuickReference:
    """A page to print for each game, under the reader's own rules."""
    return QuickReference()
