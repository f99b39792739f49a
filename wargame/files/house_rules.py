"""My rules: house rules and what has been checked in the rulebook, kept between visits."""

from collections.abc import Callable, Mapping
from itertools import count
from pathlib import Path
from typing import Any, Self, TypeVar

from pydantic import Field, PrivateAttr

from wargame.core import catalogue, limits
from wargame.core.catalogue import game_of
from wargame.core.checks import Checked
from wargame.core.fields import field
from wargame.core.model import Model, flattened
from wargame.core.overrides import TABLES, Readings, Values
from wargame.core.piece import Unit
from wargame.core.situation import Situation
from wargame.errors import InputError, quoted, unknown
from wargame.files import documents
from wargame.files.documents import Document
from wargame.files.home import home
from wargame.play.learning import checking

KIND = "house-rules"
MOST_CHECKS = 2_000
_KEYS = ("name", *TABLES, "checked")

M = TypeVar("M", bound=Model)


class Check(Model):
    """A value or a unit, as a rulebook has it."""

    id: str = field("", "Id", 1, 2 * limits.NAME_LENGTH)
    page: str = field("", "Page", 0, 20)
    value: Any = None
    """For a unit, a table of its figures."""

    @classmethod
    def _completed(cls, given: dict[str, Any]) -> dict[str, Any]:
        page = given.get("page")
        return super()._completed(given | ({"page": str(page)} if type(page) is int else {}))

    def check(self) -> None:
        self.read()

    def read(self) -> Any:
        game = game_of(self.id)
        if self.value is None:
            raise InputError("is missing; give what the rulebook says", "value")
        if self.id in game.values:
            return Values({self.id: self.value})[self.id]
        if not (unit := (units := checking.units(game.id)).get(self.id)):
            raise unknown("value or unit", self.id, [*game.values, *units], "id")
        if not isinstance(self.value, dict):
            raise InputError(f"should be a table of figures, not {quoted(self.value)}", "value")
        documents.check_keys(self.value, unit.figure_names())
        return unit.changed(dict.fromkeys(_cleared(unit, self.value)) | self.value)


def _cleared(unit: Unit, figures: Mapping[str, Any]) -> list[str]:
    """TOML cannot write that an optional figure has no value, so one that is left out has none."""
    return [n for n in unit.figure_names() if unit.controls()[n].optional and n not in figures]


class HouseRules(Model):
    name: str = field("My rules", "Name", 1, limits.NAME_LENGTH)
    readings: Readings = Field(default_factory=Readings)
    values: Values = Field(default_factory=Values)
    checked: tuple[Check, ...] = Field(default=(), max_length=MOST_CHECKS)

    set_aside: tuple[tuple[str, str, Any], ...] = ()
    """The table, id and entry of each rule for an added game that is missing or broken."""

    _vouched: dict[str, Checked] = PrivateAttr(default_factory=dict)

    def check(self) -> None:
        self._vouched.update({each.id: Checked(each.read(), each.page) for each in self.checked})

    def vouched(self) -> Mapping[str, Checked]:
        return self._vouched

    def settings(self, section: str = "") -> dict[str, object]:
        """Each rule by its path in a situation; given a section, only those of its game.

        A house rule outranks what the rulebook says."""
        book = {id: c.value for id, c in self.vouched().items() if not isinstance(c.value, Unit)}
        return {
            f"{table}.{id}": value
            for table, given in (("readings", self.readings), ("values", book | {**self.values}))
            for id, value in given.items()
            if not section or game_of(id) is game_of(section)
        }

    def differs(self, section: str) -> bool:
        """Whether any number or figure of that game is not as the workbook ships it."""
        game = game_of(section)
        known: dict[str, Any] = {**game.values, **game.readings}
        settings = ((path.partition(".")[2], v) for path, v in self.settings(section).items())
        units = (each.value for id, each in self.vouched().items() if game_of(id) is game)
        return any(value != known[id].default for id, value in settings) or any(
            unit != unit.roster()[unit.unit.casefold()] for unit in units if isinstance(unit, Unit)
        )

    def with_check(self, id: str, value: Any, page: str = "") -> Self:
        """A house rule that only says the same gives way to it."""
        same = {f"values.{id}": None} if self.values.get(id) == value else {}
        if isinstance(value, Unit):
            value = value.model_dump(
                mode="json", include={*value.figure_names()}, exclude_none=True
            )
        check = Check(id=id, page=page, value=value)
        return self.changed({"checked": (*self.without_check(id).checked, check), **same})

    def without_check(self, id: str) -> Self:
        return self.changed({"checked": tuple(each for each in self.checked if each.id != id)})

    def applied_to(self, target: M) -> M:
        """A situation or scenario under these rules. Whatever it pins for itself stays."""
        pinned = {f"{table}.{id}" for table in TABLES for id in target.get(table)}
        mine = self.settings(target.section if isinstance(target, Situation) else "")
        fresh = {path: value for path, value in mine.items() if path not in pinned}
        return target.changed(fresh) if fresh else target


def parse(content: bytes) -> HouseRules:
    document = documents.parse(content)
    documents.check_kind(document, KIND, "a file of house rules")
    documents.check_keys(document, ("format", "kind", "games", *_KEYS))
    given = {key: document[key] for key in _KEYS if key in document}
    return HouseRules(**_setting_aside(given, _away(document.get("games", []))))


def _away(added: object) -> set[str]:
    """A file lists the added games that it is for. So a misspelt game is still an error."""
    if not isinstance(added, list) or not all(isinstance(each, str) for each in added):
        raise InputError(f"should be a list of games, not {quoted(added)}", "games")
    working = set()
    for game in catalogue.games().values():
        with catalogue.sparing_the_others(game.id):
            if game.added:
                _ = game.values, game.readings, checking.units(game.id)  # A fault shows here.
            working.add(game.id)
    return {*added, *catalogue.FAULTS} - working


def _setting_aside(given: Document, away: set[str]) -> Document:
    aside: list[tuple[str, str, Any]] = []
    for table in TABLES:
        if isinstance(given.get(table), dict):
            flat = given[table] = flattened(given[table])
            aside += [(table, id, flat.pop(id)) for id in [*flat] if _game(id) in away]
    if isinstance(checked := given.get("checked"), list):
        given["checked"] = []
        for each in checked:
            if isinstance(each, dict) and _game(id := str(each.get("id"))) in away:
                aside.append(("checked", id, each))
            else:
                given["checked"].append(each)
    return given | {"set_aside": aside}


def _game(id: str) -> str:
    return id.partition(".")[0]


def to_text(rules: HouseRules) -> str:
    tables = rules.model_dump(mode="json", include={*_KEYS})
    for table, id, entry in rules.set_aside:
        if table == "checked":
            tables[table].append(entry)
        else:
            tables[table][id] = entry
    ids = (*rules.values, *rules.readings, *rules.vouched(), *(id for _, id, _ in rules.set_aside))
    shipped = {id for id, game in catalogue.games().items() if not game.added}
    added = sorted({*map(_game, ids)} - shipped)
    document = {"format": documents.FORMAT, "kind": KIND, "games": added, **tables}
    return documents.to_toml({key: value for key, value in document.items() if value})


def load(path: str | Path) -> HouseRules:
    with documents.naming(path):
        return parse(documents.read_bytes(path))


def own_file() -> Path:
    return home() / "house-rules.toml"


def mine() -> HouseRules:
    """The user's own rules: none, until some are saved."""
    with documents.naming(own_file()):
        return load(own_file()) if own_file().exists() else HouseRules()


def update(change: Callable[[HouseRules], HouseRules]) -> HouseRules:
    """Change the rules as they stand on disk now, so that another page's changes are kept.

    A damaged file raises `InputError` before anything is written.
    """
    with documents.locked(own_file()):
        rules = change(mine())
        documents.write(own_file(), to_text(rules))
    return rules


def replace(rules: HouseRules) -> Path | None:
    """Put another set in force. The one that it displaces is kept, in the file returned."""
    kept = None

    def swap(old: HouseRules) -> HouseRules:
        nonlocal kept
        if (old.settings() or old.checked or old.set_aside) and old != rules:
            names = (own_file().with_stem(f"house-rules-{number}") for number in count(1))
            kept = next(name for name in names if not name.exists())
            documents.write(kept, to_text(old))
        return rules

    update(swap)
    return kept
