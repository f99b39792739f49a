"""The index of clauses and the one-page references, both made from the catalogue."""

from collections.abc import Iterable
from typing import NamedTuple

from markupsafe import Markup

from wargame.core.catalogue import Clause, Game
from wargame.core.checks import CHECKED
from wargame.files.house_rules import HouseRules
from wargame.play.learning import index
from wargame.play.learning.index import Entry
from wargame.play.learning.settings import told
from wargame.render.environment import render, stylesheet

_MOST_IN_LARGE_TYPE = 65
"""Values that fit on one printed sheet, beside the clauses."""


class _Entry(NamedTuple):
    label: str
    value: str
    own: bool


def index_html(entries: Iterable[Entry], *, searchable: bool = False) -> Markup:
    """Terms, and clauses under a link to their page."""
    groups: dict[tuple[str, str], list[Entry]] = {}
    for each in entries:
        page = each.about.section if isinstance(each.about, Clause) else ""
        title = each.game.pages.get(page, "terms")
        groups.setdefault((f"{each.game.title}: {title}", page), []).append(each)
    listed = [(*heading, found) for heading, found in groups.items()]
    return render("clauses.html", groups=listed, searchable=searchable)


def searchable_index() -> Markup:
    """For a static page."""
    whole = index_html(index.entries(), searchable=True)
    return render("search.html", index=whole, word=index.WORD, ignored=index.IGNORED)


def reference_html(game: Game, rules: HouseRules | None = None) -> Markup:
    """Each clause, the readings in force, and every value that the clauses do not state."""
    own = (rules or HouseRules()).settings()
    groups: dict[str, list[_Entry]] = {}
    statuses = [("reading", each.control) for each in game.readings.values()]
    for status, control in (*statuses, *((v.standing, v.control) for v in game.values.values())):
        value = own.get(control.path, control.value)
        entry = _Entry(
            control.label, told(control, value), value != control.value and status != CHECKED
        )
        if entry.own or status != "stated":
            groups.setdefault(status, []).append(entry)
    changed = any(entry.own for entries in groups.values() for entry in entries)
    name = rules.name if rules and changed else ""
    long = sum(map(len, groups.values())) > _MOST_IN_LARGE_TYPE
    return render("reference.html", game=game, groups=groups, name=name, long=long)


def reference_page(game: Game, rules: HouseRules | None = None) -> Markup:
    """The reference as a file that prints on one sheet of A4 or Letter."""
    body = reference_html(game, rules)
    return render(
        "printable.html", title=game.title, style=stylesheet(), body=body, credit=game.credit
    )
