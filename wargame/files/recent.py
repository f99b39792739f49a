"""The games that were last on the umpire's table, kept on this computer."""

import re
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from wargame.errors import InputError
from wargame.files import documents, storage
from wargame.files.documents import Document
from wargame.files.home import home

KEPT = 30
NAME = re.compile("[0-9a-f]{12}")
_NOTE = "# table: "
"""A comment, so that the file still opens as any scenario does."""


def _folder() -> Path:
    return home() / "recent"


def _file(name: str) -> Path:
    return _folder() / f"{name}.toml"


def _newest_first() -> list[Path]:
    ours = (each for each in _folder().glob("*.toml") if NAME.fullmatch(each.stem))
    return sorted(ours, key=lambda each: -each.stat().st_mtime)


def keep(name: str, document: Document, query: str) -> None:
    """The query says how the table stood: who the workbook played, and any dice in the tray."""
    with documents.locked(_folder() / "games"):
        documents.write(_file(name), f"{_NOTE}{query}\n{documents.to_toml(document)}")
        for old in _newest_first()[KEPT:]:
            old.unlink()


def load(name: str) -> tuple[Any, str]:
    with documents.naming(path := _file(name)):
        content = documents.read_bytes(path)
    kept, first_line = storage.from_bytes(path, content), content.partition(b"\n")[0]
    return kept, first_line.decode().partition(_NOTE)[2]


def titles() -> dict[str, str]:
    """Each by its name, with when it was last changed."""
    found = {}
    for each in _newest_first():
        with suppress(InputError):  # A damaged one is left where it is.
            when = datetime.fromtimestamp(each.stat().st_mtime)
            found[each.stem] = f"{_title(each)} ({when:%d %b, %H:%M})"
    return found


def _title(path: Path) -> str:
    """The keys that come before the first table are enough, and a long game is slow to read."""
    head = documents.read_bytes(path).partition(b"\nbriefing = ")[0]
    return str(documents.parse(head).get("title", ""))
