"""A form for each unit of a scenario, and for its ground."""

from collections.abc import Callable, Iterable, Mapping
from copy import copy
from functools import lru_cache
from typing import Any

from pydantic import create_model

from wargame.core.fields import field
from wargame.core.model import Model
from wargame.play.battle.position import GROUND, Position
from wargame.views.settings import Settings

Guard = Callable[[Callable[[], object]], object]
Chosen = Callable[[str], object]
Change = Callable[[Mapping[str, Any]], object]


class Fields:
    """Lets `Settings` edit some fields that are gathered into a model of their own."""

    def __init__(self, change: Change, guard: Guard, chosen: Chosen = lambda _: None) -> None:
        self._change, self.guarded = change, guard
        self.situation: Any = None
        self.settings = Settings(self, self.fixed, chosen=chosen)
        self.widget = self.settings.widget

    def fixed(self, path: str) -> bool:
        return False

    def fill(self, model: type[Model], values: Mapping[str, Any], part: str | None = None) -> None:
        self.situation = model.model_construct(**values)
        self.settings.refresh(part)

    def edit(self, path: str, value: Any) -> object:
        return self._change({path: value})


class Pieces(Fields):
    """Every unit and the ground. Changes come out by the umpire's paths: "Panther.at"."""

    def __init__(self, change: Change, guard: Guard, pick: Chosen) -> None:
        """`pick` is told when the reader chooses another from the list."""
        super().__init__(lambda changes: change(self._in_our_words(changes)), guard, self._chosen)
        self._names: dict[str, str] = {}
        self._pick, self._filling = pick, False

    def _chosen(self, key: str) -> None:
        if not self._filling:
            self._pick(next(iter(self._in_our_words({key: None}))) if key else "")

    def fixed(self, path: str) -> bool:
        """A unit's name is the scenario's to give."""
        holder, _, name = path.partition(".")
        return holder in self._names and name == "name"

    def _in_our_words(self, changes: Mapping[str, Any]) -> dict[str, Any]:
        found = {}
        for path, value in changes.items():
            key, dot, rest = path.partition(".")
            if key not in self._names:
                found[f"{GROUND}.{path}"] = value
            elif isinstance(value, Model):
                found[self._names[key]] = dict(value.__dict__)
            else:
                found[self._names[key] + dot + rest] = value
        return found

    def refresh(self, position: Position, picked: str) -> None:
        units, ground = position.units, position.ground
        self._names = {f"unit{index}": name for index, name in enumerate(units)}
        model = _tabletop(type(ground), tuple((name, type(each)) for name, each in units.items()))
        values = dict(zip(self._names, units.values(), strict=True)) | ground.__dict__
        holder, dot, rest = picked.partition(".")
        keys = {name: key + dot + rest for key, name in self._names.items()}
        self._filling = True
        try:
            self.fill(model, values, keys.get(holder, rest))
        finally:
            self._filling = False


@lru_cache(maxsize=16)
def _tabletop(ground: type[Model], units: tuple[tuple[str, type[Model]], ...]) -> type[Model]:
    fields: dict[str, Any] = {
        f"unit{index}": (kind, field(None, name)) for index, (name, kind) in enumerate(units)
    }
    return titled("Choose a unit or some terrain", fields | declared(ground, ground.controls()))


def declared(model: type[Model], names: Iterable[str]) -> dict[str, Any]:
    """Some of a model's fields, as `titled` takes them."""
    fields = model.model_fields
    return {name: (fields[name].annotation, copy(fields[name])) for name in names}


def titled(title: str, fields: Mapping[str, Any]) -> type[Model]:
    return create_model("Fields", __base__=Model, __cls_kwargs__={"title": title}, **fields)
