"""Reading a game's data, so that a mistake in it names the file and the key."""

import tomllib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, ClassVar, TypeVar

from pydantic import ConfigDict, TypeAdapter, ValidationError

from wargame.core.model import explained
from wargame.errors import InputError

T = TypeVar("T")


class Strict:
    """A dataclass that takes no key that it does not know."""

    __pydantic_config__: ClassVar = ConfigDict(extra="forbid")


@contextmanager
def reading(file: Path, *, optional: bool = False) -> Iterator[dict[str, Any]]:
    """Its contents. Any mistake that is found in them meanwhile is put down to it."""
    try:
        yield {} if optional and not file.exists() else _parsed(file)
    except InputError as error:
        raise error if error.file else error.in_file(file) from None


def _parsed(file: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(file.read_text("utf-8-sig"))
    except OSError as error:
        raise InputError(error.strerror or "cannot be read") from None
    except ValueError as error:
        raise InputError(f"is not valid TOML in UTF-8: {error}") from None


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def built(kind: Callable[..., T], given: object, key: str = "", /, **known: Any) -> T:
    """From the table at a `key` of the file, and what is `known` besides."""
    try:
        made: T = _adapter(kind).validate_python(
            given | known if isinstance(given, dict) else given
        )
    except ValidationError as error:
        raise explained(error).within(key) from None
    return made
