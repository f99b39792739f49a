"""The games that were last on the umpire's table, kept on this computer."""

import re
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from wargame.errors import InputError
from wargame.files import documents
from wargame.files.documents import Document
from wargame.files.home import home

KEPT = 30
NAME = re.compile("[0-9a-f]{12}")


def _folder() -> Path:
    return home() / "recent"


def file(name: str) -> Path:
    return _folder() / f"{name}.toml"


def _newest_first() -> list[Path]:
    ours = (each for each in _folder().glob("*.toml") if NAME.fullmatch(each.stem))
    return sorted(ours, key=lambda each: -each.stat().st_mtime)


def keep(name: str, document: Document) -> None:
    with documents.locked(_folder() / "games"):
        documents.write(file(name), documents.to_toml(document))
        for old in _newest_first()[KEPT:]:
            old.unlink()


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
