"""Pieces: what stands on a table, and the units whose figures come from a roster in data/."""

import csv
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Any, ClassVar, TypeVar

from wargame.core import checks, limits
from wargame.core.catalogue import Status, game_of
from wargame.core.fields import field
from wargame.core.model import Model, tidied, value_at
from wargame.errors import InputError, inside, unknown
from wargame.scene.shapes import Grip, Shape
from wargame.wording import noted

M = TypeVar("M", bound=Model)
Row = Mapping[str, str]
"""One line of a unit sheet: each cell's text, by its column."""
_ROSTERS: dict[type["Unit"], dict[str, "Unit"]] = {}


class Piece(Model):
    """Anything that can be given a role in a section, or be a unit in a battle. It has an `at`."""

    vitals: ClassVar[tuple[str, ...]] = ("status",)
    """The fields that say whether it is `fighting`."""

    name: str = field("", "Name", 0, limits.NAME_LENGTH)

    @property
    def fighting(self) -> bool:
        """Whether it keeps its side in the battle."""
        raise NotImplementedError

    @property
    def called(self) -> str:
        return self.name

    @property
    def condition(self) -> str:
        """What the fighting has done to it, in a few words: "2 shock"."""
        return ""

    @property
    def caption(self) -> str:
        return noted(self.called, self.condition)

    @property
    def moot(self) -> tuple[str, ...]:
        """The fields that mean nothing for a piece of its kind, which its form leaves out."""
        return ()

    def token(self, *, enemy: bool) -> list[Shape]:
        """What it looks like on the table, with its `caption`."""
        raise NotImplementedError

    @property
    def radius(self) -> float:
        """About how far its token reaches from its middle."""
        return next((each.length for each in self.grips() if each.kind == "nose"), 1.2)

    def grips(self) -> list[Grip]:
        """Where it can be taken hold of, to be turned."""
        return []

    @classmethod
    @cache
    def memory(cls) -> Mapping[str, Any]:
        """Each field that is declared with `memory=True`, as it is when a turn begins."""
        known = cls.__pydantic_fields__
        return {name: known[name].default for name, each in cls.controls().items() if each.memory}

    @classmethod
    def figure_names(cls) -> list[str]:
        return [name for name, control in cls.controls().items() if control.figure]

    @classmethod
    def linked(cls) -> list[str]:
        """The fields that a change to another may check, or alter too."""
        return [*cls.identity, *cls.figure_names()]


class Unit(Piece):
    """A piece whose fields declared with `figure=True` are filled in from the roster.

    A unit carries all of its figures, so one that is not in the roster can travel in a file or a
    link: it only has to give every figure itself.
    """

    sheet: ClassVar[str]
    """The roster, as "GAME/FILE": a name, the figures, and which of them the rules have `stated`.
    It may also list some as `sourced`, with their `source`. The rest are assumed."""

    stock: ClassVar[Mapping[str, str]]
    """The unit to start from when only a kind is given, and no `unit`."""
    kind_key: ClassVar[str] = "kind"
    identity: ClassVar = ("unit",)
    optional: ClassVar[tuple[str, ...]] = ()
    """The figures that a unit of one's own may leave to their defaults."""

    unit: str = field("", "Unit", 1, limits.NAME_LENGTH)

    @property
    def called(self) -> str:
        return self.name or self.unit

    @classmethod
    def roster(cls) -> dict[str, "Unit"]:
        """The shipped units of this kind, by their names in lower case."""
        if cls not in _ROSTERS:
            _ROSTERS[cls] = {
                key: cls(unit=rows[0]["name"], **cls.from_rows(rows))
                for key, rows in sheet_rows(cls.sheet).items()
            }
        return _ROSTERS[cls]

    @classmethod
    def from_rows(cls, rows: Sequence[Row]) -> dict[str, Any]:
        """One unit's figures from its rows of a sheet. Override it where a unit takes several."""
        if len(rows) > 1:
            raise InputError("is listed twice; give each unit one row", "name")
        return {name: rows[0][name] for name in cls.figure_names()}

    @classmethod
    def _completed(cls, given: dict[str, Any]) -> dict[str, Any]:
        given = cls._stocked(given)
        missing = [name for name in cls.figure_names() if name not in given]
        if missing:
            name = given.get("unit", cls.__pydantic_fields__["unit"].default)
            if listed := cls.roster().get(str(name).strip().casefold()):
                given |= {name: listed.__dict__[name] for name in ("unit", *missing)}
            elif missing := [each for each in missing if each not in cls.optional]:
                error = unknown("unit", name, (each.unit for each in cls.roster().values()))
                # Someone who gave figures is describing a unit of their own, not mistyping a name.
                own = len(missing) < len(cls.figure_names()) - len(cls.optional)
                mend = f" (a unit of your own also needs {', '.join(missing)})" if own else ""
                raise InputError(error.problem + mend, "unit")
        return super()._completed(given)

    def _merged(self, fresh: dict[str, Any]) -> dict[str, Any]:
        # A unit of the player's own keeps its name and figures, whatever kind it is made.
        if self.unit.casefold() in self.roster():
            fresh = self._stocked(fresh, unless=self.__dict__[self.kind_key])
        merged = super()._merged(fresh)
        if "unit" in fresh and fresh["unit"] != self.unit:
            for name in self.figure_names():
                if name not in fresh:
                    del merged[name]
        return merged

    @classmethod
    def _stocked(cls, given: dict[str, Any], unless: str = "") -> dict[str, Any]:
        if "unit" in given or cls.kind_key not in given:
            return given
        with inside(cls.kind_key):
            kind = str(tidied(cls.controls()[cls.kind_key], given[cls.kind_key]))
        return {"unit": cls.stock[kind], **given} if kind in cls.stock and kind != unless else given

    @property
    def listed_as(self) -> str:
        """Its id among the things that a reader can check: "coc.Panther"."""
        listed = self.roster().get(self.unit.casefold(), self)
        return f"{self.sheet.partition('/')[0]}.{listed.unit}"

    def provenance(self, figure: str) -> tuple[Any, str, str]:
        """The roster's value for a figure (None if unlisted), its status, and its source."""
        if checks.in_force() and (checked := checks.in_force().get(self.listed_as)):
            return checked.value.get(figure), checks.CHECKED, checked.source
        return self.as_shipped(figure)

    def as_shipped(self, figure: str) -> tuple[Any, Status, str]:
        key = self.unit.casefold()
        if (listed := self.roster().get(key)) is None:
            return None, "assumed", ""
        row, value = sheet_rows(self.sheet)[key][0], listed.__dict__[figure]
        if figure in row.get("sourced", "").split():
            return value, "sourced", row["source"]
        return value, "stated" if figure in row["stated"].split() else "assumed", ""


def corrected(model: M, before: Model | None = None) -> M:
    """With the reader's figures in place of shipped ones; given `before`, only for new units."""
    if not checks.in_force():
        return model
    changes = {}
    for path, unit in _units_in(model):
        checked = checks.in_force().get(unit.listed_as)
        if checked and value_at(before, f"{path}.unit") != unit.unit:
            for name in unit.figure_names():
                if unit.get(name) == unit.as_shipped(name)[0] != checked.value.get(name):
                    changes[f"{path}.{name}".lstrip(".")] = checked.value.get(name)
    return Model.changed(model, changes) if changes else model


def _units_in(holder: object, path: str = "") -> Iterator[tuple[str, Unit]]:
    if isinstance(holder, Unit):
        yield path, holder
    elif isinstance(holder, Model | tuple):
        for key, each in vars(holder).items() if isinstance(holder, Model) else enumerate(holder):
            yield from _units_in(each, f"{path}.{key}".lstrip("."))


@cache
def sheet_rows(sheet: str) -> dict[str, list[Row]]:
    rows: dict[str, list[Row]] = {}
    game, _, name = sheet.partition("/")
    for row in csv.DictReader((game_of(game).folder / name).read_text("utf-8-sig").splitlines()):
        rows.setdefault(row["name"].casefold(), []).append(row)
    return rows
