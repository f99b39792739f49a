"""Explaining a game's terms where they first appear."""

import re
from collections.abc import Callable

from markupsafe import Markup

from wargame.core.catalogue import Game, game_with_page
from wargame.play.learning.index import pattern, term_in
from wargame.wording import capitalised

_LEFT_ALONE = re.compile(r"<(/?)(a|button|cite|code|dfn|h\d|kbd|script|style|summary|th)\b")
_TERM = Markup('<dfn class="wg-term" tabindex="0" aria-description="{}">{}</dfn>')


def for_page(page: str) -> Callable[[str], Markup]:
    return explainer(game_with_page(page))


def explainer(game: Game | None) -> Callable[[str], Markup]:
    """Takes the parts of a page in order, as safe HTML, and marks each term once."""
    met: set[str] = set()

    def marked(found: re.Match[str]) -> str:
        assert game
        if (term := term_in(game, found)).name in met:
            return found[0]
        met.add(term.name)
        return str(_TERM.format(f"{capitalised(term.name)}. {term.means}", Markup(found[0])))

    def explain(html: str) -> Markup:
        parts, depth = re.split("(<[^>]*>)", str(html)), 0
        for place, part in enumerate(parts if game else ()):
            if tag := _LEFT_ALONE.match(part):
                depth += -1 if tag[1] else 1
            elif game and not depth and not place % 2:
                parts[place] = pattern(game.id).sub(marked, part)
        return Markup("".join(parts))

    return explain
