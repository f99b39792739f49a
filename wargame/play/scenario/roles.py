"""What a section asks a scenario for: units to cast in its roles, and the ground under them."""

from collections.abc import Iterable
from copy import copy
from typing import Any

from pydantic import create_model

from wargame import rules
from wargame.core import catalogue
from wargame.core.fields import Control
from wargame.core.model import Model
from wargame.core.section import Section
from wargame.core.situation import Situation
from wargame.errors import inside, unknown

GROUND = "ground"
_GROUNDS: dict[str, type[Model]] = {}


def sections_of(game: str) -> list[Section[Any]]:
    if game not in catalogue.games():
        raise unknown("game", game, catalogue.games(), "game")
    return [rules.section(id) for id in catalogue.games()[game].lessons]


def roles(section: Section[Any]) -> dict[str, Control]:
    """The fields that hold a unit, or a list of units: whatever can draw its own token."""
    return _roles(section.situation)


def _roles(situation: type[Situation]) -> dict[str, Control]:
    controls = situation.controls()
    return {name: each for name, each in controls.items() if hasattr(each.item, "token")}


def kinds(game: str) -> dict[str, Control]:
    """Every role of a game, by the name that a unit's `like` gives it: "coc-turrets.firer"."""
    return {
        f"{section.id}.{name}": role
        for section in sections_of(game)
        for name, role in roles(section).items()
    }


def _table_of(game: str) -> type[Situation]:
    """The class, such as `OnTable`, from which the game's sections have their board."""
    situations = [each.situation for each in sections_of(game) if hasattr(each.situation, "board")]
    return next(
        base
        for base in situations[0].__mro__
        if "board" in vars(base)
        and all(issubclass(each, base) for each in situations)
        and not _roles(base)
    )


def declared(model: type[Model], names: Iterable[str]) -> dict[str, Any]:
    """Some of a model's fields, as `create_model` takes them."""
    fields = model.model_fields
    return {name: (fields[name].annotation, copy(fields[name])) for name in names}


def ground_of(game: str) -> type[Model]:
    """A model of all that lies on a game's table or map, units apart."""
    if game not in _GROUNDS:
        table = _table_of(game)
        _GROUNDS[game] = create_model("Ground", __base__=Model, **declared(table, table.controls()))
    return _GROUNDS[game]


def bare_table(game: str, ground: Model) -> Any:
    """The ground as a situation with no units, which checks it and can draw it."""
    with inside(GROUND):
        return _table_of(game)(**ground.__dict__)
