"""Frozen, validated data that explains what is wrong with its input."""

import re
from collections.abc import Collection, Hashable, Iterable, Mapping
from functools import cache
from typing import Any, ClassVar, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from wargame.core.fields import Control, fields_of
from wargame.errors import InputError, printable, quoted, unknown

Changes = tuple[tuple[str, Hashable], ...]
"""(path, new value) pairs, such as ("target.shock", 2): what an order did to a situation."""


class Model(BaseModel):
    """A part of a situation or of a scenario."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    identity: ClassVar[tuple[str, ...]] = ()
    """The fields that make it another piece when they change."""

    def __init__(self, /, **given: Any) -> None:
        self._fill(given)
        self.check()

    def _fill(self, given: dict[str, Any]) -> None:
        try:
            super().__init__(**self._completed(given))
        except ValidationError as error:
            raise explained(error) from None

    def check(self) -> None:
        """Raise `InputError(problem, field)` if the fields do not go together. Change nothing."""

    @classmethod
    def draft(cls, /, **given: Any) -> Self:
        """One whose fields are each sound, but which has yet to be given its `check`."""
        draft = cls.__new__(cls)
        draft._fill(given)
        return draft

    @classmethod
    def controls(cls) -> dict[str, Control]:
        """A blank control for each field."""
        return fields_of(cls)

    @classmethod
    def _completed(cls, given: dict[str, Any]) -> dict[str, Any]:
        """The input as pydantic wants it: choices in their own case, part-given groups filled."""
        defaults, controls = _defaults(cls), cls.controls()
        for name, value in given.items():
            if name not in defaults:
                raise unknown("key", name, defaults, name[:60])
            if (control := controls.get(name)) is None or value is defaults[name]:
                continue
            try:
                if isinstance(default := defaults[name], Model) and isinstance(value, dict):
                    given[name] = default.changed(value)
                else:
                    given[name] = tidied(control, value)
            except InputError as error:
                raise error.within(name) from None
        return given

    def changed(self, changes: Mapping[str, Any] | Iterable[tuple[str, Any]]) -> Self:
        """A copy with new values: `changed({"movement_dice": 1, "terrain.0.width": 4})`."""
        return type(self)(**self._merged(_applied(self.__dict__, dict(changes))))

    def _merged(self, fresh: dict[str, Any]) -> dict[str, Any]:
        return {**self.__dict__, **fresh}

    @classmethod
    def unworn(cls) -> dict[str, Any]:
        """Each field that is declared with `wear=True`, as it is before any fighting."""
        known = cls.__pydantic_fields__
        return {name: known[name].default for name, each in cls.controls().items() if each.wear}

    def renewal(self, before: Self) -> dict[str, Any]:
        """What must change for this to start afresh, if it has taken the place of another piece."""
        swapped = any(self.get(name) != before.get(name) for name in self.identity)
        return self.unworn() if swapped else {}

    def get(self, path: str) -> Any:
        """The value at a path such as "firer.at"."""
        here: Any = self
        for name in path.split("."):
            if name.isdigit() and int(name) >= len(here):
                raise InputError(f"the list has no entry {name}; add one first", path)
            here = here[int(name)] if name.isdigit() else getattr(here, name)
        return here


@cache
def _defaults(model: type[Model]) -> dict[str, Any]:
    return {name: each.default for name, each in model.__pydantic_fields__.items()}


def renewals(before: Model, after: Model, paths: Collection[str]) -> dict[str, Any]:
    """The `renewal` of everything that holds one of the changed paths, but for those paths."""
    holders = {path[:end] for path in paths for end, letter in enumerate(path) if letter == "."}
    found = after.renewal(before)
    for holder in holders:
        old, new = value_at(before, holder), value_at(after, holder)
        if isinstance(new, Model) and type(old) is type(new):
            found |= {f"{holder}.{path}": each for path, each in new.renewal(old).items()}
    return {path: each for path, each in found.items() if path not in paths}


def value_at(holder: Any, path: str) -> Any:
    """Like `Model.get`, but None where there is no such part."""
    try:
        return Model.get(holder, path) if path else holder
    except (AttributeError, IndexError, TypeError, InputError):
        return None


def _applied(old: Mapping[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """The new value of each entry of `old` that the changes touch."""
    fresh: dict[str, Any] = {}
    inner: dict[str, dict[str, Any]] = {}
    for path, value in changes.items():
        name, _, rest = path.partition(".")
        if name not in old:
            raise unknown("key", name, old, name[:60])
        if rest:
            inner.setdefault(name, {})[rest] = value
        elif isinstance(value, dict) and hasattr(old[name], "changed"):
            inner.setdefault(name, {}).update(value)
        else:
            fresh[name] = value
    for name, deeper in inner.items():
        holder = fresh.get(name, old[name])
        try:
            if isinstance(holder, tuple | list):
                entries = {str(index): entry for index, entry in enumerate(holder)}
                fresh[name] = tuple({**entries, **_applied(entries, deeper)}.values())
            elif hasattr(holder, "changed"):
                fresh[name] = holder.changed(deeper)
            else:
                raise InputError(f"has no part called {quoted(next(iter(deeper)))}")
        except InputError as error:
            raise error.within(name) from None
    return fresh


def native(value: Any) -> Any:
    """NumPy's and pandas's numbers and arrays as Python's own."""
    if type(value) in (list, tuple):
        return type(value)(map(native, value))
    return value.tolist() if hasattr(type(value), "tolist") else value


def flattened(nested: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """{"as": {"faces": {"red": ...}}} as {"as.faces.red": ...}."""
    flat: dict[str, Any] = {}
    for key, value in nested.items():
        if isinstance(value, Mapping):
            flat |= flattened(value, f"{prefix}{key}.")
        else:
            flat[f"{prefix}{key}"] = native(value)
    return flat


def tidied(control: Control, value: Any) -> Any:
    """A value as people type it: a choice in any case, a list as words between commas."""
    value = native(value)
    if control.kind == "text" and isinstance(value, str):
        return printable(value)
    if control.kind == "words" and isinstance(value, str):
        value = [word.strip() for word in value.split(",")] if value.strip() else []
    if control.kind in ("words", "point") and isinstance(value, list | tuple):
        if control.kind == "words" and control.high is not None and len(value) > control.high:
            raise InputError(f"has {len(value)} entries; at most {control.high} are allowed")
        return tuple(_entry(control, each) for each in value)
    return value if control.kind == "flag" else _entry(control, value)


def _entry(control: Control, value: Any) -> Any:
    if isinstance(value, bool):
        raise InputError("cannot be true or false")
    if not control.choices or not isinstance(value, str) or value in control.choices:
        return value
    for choice in control.choices:
        if _plain(str(choice)) == _plain(value):
            return choice
    raise unknown("choice", value, map(str, control.choices))


def _plain(word: str) -> str:
    return re.sub(r"[\s_-]+", "-", word.strip().casefold())


def explained(error: ValidationError) -> InputError:
    """Pydantic's first complaint, as one line."""
    first = error.errors()[0]
    path = ".".join(map(str, first["loc"]))
    if isinstance(cause := first.get("ctx", {}).get("error"), InputError):
        return cause.within(path)
    if first["type"] == "missing":
        return InputError("is missing; add it", path)
    if first["type"] == "unexpected_keyword_argument":
        return InputError("is not a key that belongs here; check its spelling", path)
    if first["type"] in ("model_type", "dataclass_type"):
        return InputError(f"should be a table of keys, not {quoted(first['input'])}", path)
    problem = re.sub(r"^(Input|Tuple|String|Value error,) | after validation", "", first["msg"])
    problem = problem.replace("valid tuple", "list").replace("valid integer", "whole number")
    if first["type"] in ("too_long", "too_short"):
        return InputError(problem, path)
    return InputError(f"{problem.partition(', unable')[0]}, not {quoted(first['input'])}", path)
