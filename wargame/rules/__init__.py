"""The games: one package each, and one module for each section. No widgets, no files."""

from importlib import import_module
from typing import Any

from wargame.core import catalogue
from wargame.core.ruleset import Ruleset
from wargame.core.ruling import Ruling
from wargame.core.section import Section
from wargame.core.situation import Situation
from wargame.errors import InputError, unknown


def ruleset(game: str) -> Ruleset:
    """The rules of the game with this id, such as "coc". No other game is loaded."""
    if game not in catalogue.games():
        raise catalogue.FAULTS.get(game) or unknown("game", game, catalogue.games(), "game")
    found: Ruleset = import_module(catalogue.games()[game].package).RULES
    return found


def section(id: str) -> Section[Any]:
    """The section with this id, such as "coc-turrets"."""
    prefix = (wanted := str(id).lower()).partition("-")[0]
    if not (game := catalogue.games().get(prefix)) or wanted not in game.lessons:
        raise catalogue.FAULTS.get(prefix) or unknown("section", id, catalogue.lessons(), "section")
    for each in ruleset(game.id).sections:
        if each.id == wanted:
            return each
    problem = f"has no section {wanted!r} in the RULES of {game.package}; add it"
    raise InputError(problem, file=str(game.lessons[wanted].file))


def sections() -> list[Section[Any]]:
    """Every section, in reading order."""
    return [section(id) for id in catalogue.lessons()]


def resolve(situation: Situation) -> Ruling:
    return section(situation.section).resolve(situation)
