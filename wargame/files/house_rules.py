"""My rules: a named set of values and readings, kept between visits."""

from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import TypeVar

from pydantic import Field

from wargame.core import limits
from wargame.core.catalogue import game_of
from wargame.core.fields import field
from wargame.core.model import Model
from wargame.core.overrides import TABLES, Readings, Values
from wargame.core.situation import Situation
from wargame.errors import InputError, quoted
from wargame.files import documents
from wargame.files.home import home

KIND = "house-rules"

M = TypeVar("M", bound=Model)


class HouseRules(Model):
    name: str = field("My rules", "Name", 1, limits.NAME_LENGTH)
    readings: Readings = Field(default_factory=Readings)
    values: Values = Field(default_factory=Values)

    def settings(self, section: str = "") -> dict[str, object]:
        """Each rule by its path in a situation; given a section, only those of its game."""
        return {
            f"{table}.{id}": value
            for table in TABLES
            for id, value in self.get(table).items()
            if not section or game_of(id) is game_of(section)
        }

    def applied_to(self, target: M) -> M:
        """A situation or scenario under these rules. Whatever it pins for itself stays."""
        pinned = {f"{table}.{id}" for table in TABLES for id in target.get(table)}
        mine = self.settings(target.section if isinstance(target, Situation) else "")
        fresh = {path: value for path, value in mine.items() if path not in pinned}
        return target.changed(fresh) if fresh else target


def parse(content: bytes) -> HouseRules:
    document = documents.parse(content)
    if (kind := document.get("kind")) != KIND:
        found = f"is {quoted(kind)}" if kind else "is missing"
        raise InputError(f'{found}; a file of house rules says `kind = "{KIND}"`', "kind")
    documents.check_keys(document, ("format", "kind", "name", *TABLES))
    return HouseRules(**{key: document[key] for key in ("name", *TABLES) if key in document})


def to_text(rules: HouseRules) -> str:
    tables = {key: value for key, value in rules.model_dump(mode="json").items() if value}
    return documents.to_toml({"format": documents.FORMAT, "kind": KIND, **tables})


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
        if old.settings() and old != rules:
            names = (own_file().with_stem(f"house-rules-{number}") for number in count(1))
            kept = next(name for name in names if not name.exists())
            documents.write(kept, to_text(old))
        return rules

    update(swap)
    return kept
