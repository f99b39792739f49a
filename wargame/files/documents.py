"""The TOML documents that users keep: reading, checking the format, and writing safely."""

import os
import re
import shutil
import tomllib
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from wargame.core import limits
from wargame.errors import InputError, quoted, unknown

FORMAT = 1
Document = dict[str, Any]

# The time that tomllib takes grows with the square of the number of dots in a key.
_ENDLESS_KEY = re.compile(
    rb"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.){0,200}+"|'[^'\n]{0,200}+')[ \t]*+){50}"""
)
_PATIENCE = 10
"""Seconds to wait for another page to finish saving."""
_TOO_DEEP = "has tables nested far deeper than any situation needs"


@contextmanager
def naming(file: object) -> Iterator[None]:
    """Put the file's name on any error in reading or writing it."""
    try:
        yield
    except InputError as error:
        raise error.in_file(file) from None
    except OSError as error:
        raise InputError(error.strerror or str(error), file=str(file)) from None
    except RecursionError:
        raise InputError(_TOO_DEEP, file=str(file)) from None


def read_bytes(path: str | Path) -> bytes:
    """The file's contents; one byte past the limit is enough for `check_size` to refuse it."""
    with Path(path).open("rb") as file:
        return file.read(limits.FILE_BYTES + 1)


def check_size(content: bytes) -> None:
    if len(content) > limits.FILE_BYTES:
        raise InputError(f"is larger than the limit of {limits.FILE_BYTES:,} bytes")


def parse(content: bytes) -> Document:
    check_size(content)
    if _ENDLESS_KEY.search(content):
        raise InputError(_TOO_DEEP)
    try:
        document = tomllib.loads(content.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise InputError("is not UTF-8 text; save it again as UTF-8") from None
    except (ValueError, RecursionError) as error:
        why = "is not valid TOML, so it is damaged or is not one of the workbook's files"
        raise InputError(f"{why}: {error}") from None
    return check_format(document)


def check_format(document: Document) -> Document:
    version = document.get("format")
    if version is None:
        raise InputError(f"is missing; begin the file with `format = {FORMAT}`", "format")
    if type(version) is not int or version < 1:
        raise InputError(f"should be {FORMAT}, not {quoted(version)}", "format")
    if version > FORMAT:
        raise InputError(f"is {version}, from a newer wargame; upgrade to open it", "format")
    return document


def check_kind(document: Document, kind: str, called: str) -> None:
    if str(given := document.get("kind")).lower() != kind:
        found = f"is {quoted(given)}" if given else "is missing"
        raise InputError(f'{found}; {called} says `kind = "{kind}"`', "kind")


def check_keys(table: Mapping[str, Any], known: Collection[str]) -> None:
    for key in table:
        if key not in known:
            raise unknown("key", key, known, key[:60])


def to_toml(document: Document) -> str:
    import tomli_w  # Not needed to resolve a file, which should start quickly.

    return tomli_w.dumps(document)


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep other pages off a file while it is read, changed and written back."""
    from filelock import FileLock, Timeout

    with naming(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with FileLock(path.with_suffix(".lock"), timeout=_PATIENCE):
                yield
        except Timeout:
            raise InputError("is being saved by another page; try again") from None


def write(path: str | Path, text: str) -> None:
    """Replace a file all at once, so that an interrupted write leaves the old one whole."""
    with naming(path):
        target = Path(path).resolve()
        draft = target.with_name(f".{target.name}.{os.urandom(4).hex()}.tmp")
        try:
            with draft.open("x", encoding="utf-8", newline="\n") as file:
                file.write(text)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
