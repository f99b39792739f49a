"""The units that a user has uploaded, kept between visits."""

from collections.abc import Iterable
from functools import lru_cache, partial
from pathlib import Path

from wargame.core import limits
from wargame.core.piece import Unit
from wargame.errors import InputError
from wargame.files import documents, house_rules, sheets
from wargame.files.home import home
from wargame.files.house_rules import HouseRules


def own_file(kind: type[Unit]) -> Path:
    return home() / "units" / Path(kind.sheet.replace("/", "-")).with_suffix(".toml")


def mine(kind: type[Unit]) -> dict[str, Unit]:
    """The user's own units of this kind, by name."""
    with documents.naming(path := own_file(kind)):
        return dict(_parsed(kind, documents.read_bytes(path))) if path.exists() else {}


@lru_cache(maxsize=16)
def _parsed(kind: type[Unit], content: bytes) -> dict[str, Unit]:
    listed = documents.parse(content).get("units")
    if not isinstance(listed, list) or not all(isinstance(each, dict) for each in listed):
        raise InputError("should be a list of units; delete the file and upload again", "units")
    return {unit.unit: unit for unit in (kind(**each) for each in listed)}


def keep(units: Iterable[Unit]) -> list[str]:
    """Add units, each in place of any unit of its name. Gives the names that pickers show."""
    units = [unit.model_copy(update={"unit": _shipped_name(unit) or unit.unit}) for unit in units]
    named = [unit for unit in units if not _shipped_name(unit)]
    for kind in dict.fromkeys(map(type, named)):
        with documents.locked(own_file(kind)):
            fresh = [unit for unit in named if type(unit) is kind]
            kept = {unit.unit.casefold(): unit for unit in (*mine(kind).values(), *fresh)}
            if len(kept) > limits.UNITS:
                raise InputError(f"would hold more than {limits.UNITS} units; remove some first")
            _write(kind, kept.values())
    for unit in filter(_shipped_name, units):
        house_rules.update(partial(HouseRules.with_check, id=unit.listed_as, value=unit))
    return [unit.unit for unit in units]


def _shipped_name(unit: Unit) -> str:
    return listed.unit if (listed := unit.roster().get(unit.unit.casefold())) else ""


def remove(kind: type[Unit], name: str) -> None:
    with documents.locked(own_file(kind)):
        _write(kind, (unit for unit in mine(kind).values() if unit.unit != name))


def _write(kind: type[Unit], units: Iterable[Unit]) -> None:
    listed = [sheets.figures(unit) for unit in units]
    document = {"format": documents.FORMAT, "kind": "units", "units": listed}
    documents.write(own_file(kind), documents.to_toml(document))
