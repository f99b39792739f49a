"""Finding a clause or a term by the words that players use.

Each entry holds every spelling and plural of its words, so that matching is simple enough for a
static page to do as well.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from wargame.core import catalogue
from wargame.core.catalogue import Clause, Game
from wargame.core.teaching import Term
from wargame.errors import InputError

WORD = r"\d+(?:\.\d+)+|[a-z0-9]+"
LONGEST = 200
IGNORED = frozenset(
    {"a", "an", "and", "are", "at", "can", "do", "does", "for", "how", "i", "in", "is", "it"}
    | {"far", "my", "of", "on", "rule", "rules", "the", "to", "what", "when", "with"}
    | {"after", "before", "while"}
)
_SPELLINGS = (
    *(("our", "or"), ("ence", "ense"), ("bre", "ber"), ("tre", "ter"), ("oeuvre", "euver")),
    *(("ise", "ize"), ("isi", "izi"), ("elled", "eled"), ("grey", "gray"), ("dice", "die")),
    *(("die", "dice"), ("man", "men"), ("men", "man"), ("ing", "e")),
    *(("move", "moving"), ("fire", "firing"), ("fire", "shooting"), ("shoot", "fire")),
)


class Entry(NamedTuple):
    game: Game
    about: Clause | Term
    words: frozenset[str]


def _words(texts: Iterable[str]) -> list[str]:
    return re.findall(WORD, " ".join(texts).lower())


def _in_every_form(texts: Iterable[str]) -> frozenset[str]:
    found = {*(words := _words(texts := [*texts]))}
    found |= {"".join(_words([each])) for each in re.findall(r"\w+(?:-\w+)+", " ".join(texts))}
    found |= {
        word.replace(old, new)
        for word in words
        for old, new in _SPELLINGS
        if word[3:] or old == word
    }
    found |= {word[:-3] + "y" for word in found if word.endswith("ies")}
    return frozenset(each if each[-1].isdigit() else _plural(each) for each in found) | {
        each for each in found if each.endswith("y")
    }


def _plural(word: str) -> str:
    """It begins with the singular, but for those in -y, so the one finds the other."""
    if re.search("[^aeiou]y$", word):
        return word[:-1] + "ies"
    return word + ("es" if word.endswith(("s", "x", "ch", "sh")) else "s")


@cache
def pattern(game: str) -> re.Pattern[str]:
    """Finds any of a game's terms. Its group number n holds the nth term's name."""
    terms = catalogue.games()[game].glossary.values()

    def either_case(form: str) -> str:
        plain = re.escape(form).replace(r"\ ", r"\s+")
        return plain if form.isupper() else f"(?i:{plain})"

    groups = ("|".join(map(either_case, (each.name, *each.forms))) for each in terms)
    return re.compile(rf"(?<![\w-])(?:{'|'.join(f'({g})' for g in groups) or '(?!)'})(?:e?s)?\b")


def term_in(game: Game, found: re.Match[str]) -> Term:
    return [*game.glossary.values()][(found.lastindex or 1) - 1]


@cache
def entries() -> list[Entry]:
    found: list[Entry] = []
    for game in catalogue.games().values():
        with catalogue.sparing_the_others(game.id):
            found += _entries(game)
    return found


def _entries(game: Game) -> Iterator[Entry]:
    names = game.title, game.id
    for term in sorted(game.glossary.values(), key=lambda each: each.name.lower()):
        yield Entry(game, term, _in_every_form([*_called(term), *names]))
    for clause in game.clauses.values():
        lesson = game.lessons[clause.section]
        terms = [term_in(game, each) for each in pattern(game.id).finditer(clause.summary)]
        terms += [each for each in game.glossary.values() if clause.id in each.rules]
        own = clause.id, clause.place, clause.summary, lesson.title, lesson.id
        called = (name for term in terms for name in _called(term))
        yield Entry(game, clause, _in_every_form([*own, *names, *called]))


def _called(term: Term) -> list[str]:
    return [term.name, *term.forms, *term.also]


def search(query: str) -> list[Entry]:
    """Those that have every word of the query, or a word that begins with it."""
    if len(query) > LONGEST:
        raise InputError(f"is longer than {LONGEST} characters; try a word or two", "search")
    wanted = [word for word in _words([query]) if word not in IGNORED]
    if query.strip() and not _words([query]):
        return []
    found = [
        entry
        for entry in entries()
        if all(any(word.startswith(start) for word in entry.words) for start in wanted)
    ]
    # A game that has a term for it is the likeliest to be meant.
    named = {each.game.id for each in found if isinstance(each.about, Term)}
    return sorted(found, key=lambda each: each.game.id not in named)


def clauses(found: Iterable[Entry]) -> list[Clause]:
    return [each.about for each in found if isinstance(each.about, Clause)]
