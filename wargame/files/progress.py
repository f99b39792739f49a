"""A learner's progress as a file, to take from one browser to another."""

import re
from collections.abc import Mapping

from wargame.core.model import flattened
from wargame.errors import InputError, quoted, unknown
from wargame.files import documents
from wargame.play.learning.progress import WORDS, Progress

KIND = "progress"
MOST = 5_000
_KEY = re.compile(r"[\w.-]{1,100}")


def sound(marks: Mapping[str, object]) -> dict[str, str]:
    """An id that this release does not know is kept, for one that does."""
    if len(marks) > MOST:
        raise InputError(f"has {len(marks):,} entries; at most {MOST:,} are allowed", "marks")
    for id, word in marks.items():
        if not _KEY.fullmatch(id):
            raise InputError(f"{quoted(id)} is not the id of a rule, a task or a page", "marks")
        if word not in WORDS:
            raise unknown("mark", word, WORDS, f"marks.{id}")
    return {id: str(word) for id, word in marks.items()}


def parse(content: bytes) -> dict[str, str]:
    document = documents.parse(content)
    documents.check_kind(document, KIND, "a file of progress")
    documents.check_keys(document, ("format", "kind", "marks"))
    if not isinstance(marks := document.get("marks", {}), dict):
        raise InputError(f"should be a table, not {quoted(marks)}", "marks")
    return sound(flattened(marks))


def to_text(progress: Progress) -> str:
    marks = dict(sorted(progress.items()))
    return documents.to_toml({"format": documents.FORMAT, "kind": KIND, "marks": marks})
