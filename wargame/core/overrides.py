"""Values and readings that a situation or a set of house rules lays down."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, ClassVar, Self

from pydantic_core import core_schema

from wargame.core.catalogue import Reading, Value, game_of
from wargame.core.fields import checked_number
from wargame.core.model import flattened, tidied
from wargame.errors import InputError, inside, quoted, unknown

TABLES = ("readings", "values")
"""What a situation, a scenario and a set of house rules each call these."""


class _Overrides(Mapping[str, Any]):
    """Checked settings by id, given flat or nested. None puts one back to its default."""

    what: ClassVar[str]

    def __init__(self, given: Mapping[str, Any] | None = None) -> None:
        self._set: dict[str, Any] = {}
        self._update(given or {})

    def _update(self, given: Mapping[str, Any]) -> None:
        for id, value in flattened(given).items():
            with inside(id[:60]):
                entry = self.entry(id)
                if value is None:
                    self._set.pop(id, None)
                else:
                    self._set[id] = _checked(entry, value)

    @classmethod
    def entry(cls, id: str) -> Value | Reading:
        game = game_of(id)
        known = game.values if cls.what == "value" else game.readings
        if id not in known:
            raise unknown(cls.what, id, known)
        return known[id]

    def changed(self, changes: Mapping[str, Any]) -> Self:
        copy = type(self)()
        copy._set = dict(self._set)
        copy._update(changes)
        return copy

    def differences(self) -> dict[str, Any]:
        """The settings that are not the default. Only these count towards equality."""
        return {id: value for id, value in self._set.items() if value != self.entry(id).default}

    def nested(self) -> dict[str, Any]:
        """The settings as a file holds them."""
        tree: dict[str, Any] = {}
        for id, value in sorted(self._set.items()):
            *tables, name = id.split(".")
            branch = tree
            for table in tables:
                branch = branch.setdefault(table, {})
            branch[name] = value
        return tree

    def get(self, id: str, default: Any = None) -> Any:
        return self._set.get(id, default)

    def __getitem__(self, id: str) -> Any:
        return self._set[id]

    def __iter__(self) -> Iterator[str]:
        return iter(self._set)

    def __len__(self) -> int:
        return len(self._set)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self.differences() == other.differences()

    def __hash__(self) -> int:
        return hash(frozenset(self.differences().items()))

    def __repr__(self) -> str:
        return repr(self._set)

    @classmethod
    def _coerced(cls, given: object) -> Self:
        if not isinstance(given, Mapping):
            raise InputError(f"should be a table of {cls.what}s, not {quoted(given)}")
        return given if isinstance(given, cls) else cls(given)

    @classmethod
    def __get_pydantic_core_schema__(cls, *_: object) -> core_schema.CoreSchema:
        dump = core_schema.plain_serializer_function_ser_schema(cls.nested)
        return core_schema.no_info_plain_validator_function(cls._coerced, serialization=dump)


class Values(_Overrides):
    """The values that are laid down in place of a game's defaults, by id."""

    what = "value"


class Readings(_Overrides):
    what = "reading"


def _checked(entry: Value | Reading, given: Any) -> Any:
    control = entry.control
    value = tidied(control, given)
    if control.kind == "flag":
        if not isinstance(value, bool):
            raise InputError(f"should be true or false, not {quoted(value)}")
        return value
    if isinstance(entry, Reading) or control.kind == "choice":
        return _word(value, control.choices, "")
    assert control.low is not None and control.high is not None
    if control.kind != "words":
        return checked_number(value, control.low, control.high, control.kind == "whole")
    if not isinstance(value, tuple) or len(value) < control.low:
        count = control.low if control.low == control.high else f"at least {control.low}"
        raise InputError(f"should be a list of {count} entries, not {quoted(given)}")
    if entry.entry_bounds:
        typed = (int(n) if re.fullmatch(r"-?\d{1,9}", str(n)) else n for n in value)
        return tuple(checked_number(each, *entry.entry_bounds, whole=True) for each in typed)
    return tuple(_word(each, control.choices, entry.entry_pattern, control.help) for each in value)


def _word(value: Any, choices: tuple[str, ...], pattern: str, help: str = "") -> str:
    if choices and value not in choices:
        raise unknown("choice", value, choices)
    if not isinstance(value, str) or (pattern and not re.fullmatch(pattern, value, re.IGNORECASE)):
        raise InputError(f"cannot hold {quoted(value)}. {help}".strip())
    return value
