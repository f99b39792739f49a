"""Loading and saving whatever a user keeps: a situation or a scenario, in a file or a link."""

from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from wargame.core.situation import Situation
from wargame.errors import unknown
from wargame.files import documents, links, situations
from wargame.files.documents import Document

if TYPE_CHECKING:
    from wargame.play.battle import Battle, Scenario

Subject: TypeAlias = "Situation | Scenario"

_KINDS = ("situation", "scenario")


def load(source: str | Path) -> Subject:
    """The situation or scenario in a file or a link."""
    if isinstance(source, str) and links.is_link(source):
        return from_link(source)
    with documents.naming(source):
        return from_bytes(source, documents.read_bytes(source))


def from_link(link: str, longest: int = links.MOST_CHARACTERS) -> Subject:
    # An error never quotes the link, which may have been copied with a server's token in it.
    with documents.naming("link"):
        return from_document(links.decode(link, longest))


def from_bytes(name: str | Path, content: bytes) -> Subject:
    with documents.naming(name):
        return from_document(documents.parse(content))


def save(subject: "Subject | Battle", path: str | Path) -> None:
    documents.write(path, documents.to_toml(to_document(subject)))


def from_document(document: Document) -> Subject:
    kind = document.get("kind", "situation")
    if str(kind).lower() not in _KINDS:
        raise unknown("kind of file", kind, _KINDS, "kind")
    if kind.lower() == "situation":
        return situations.from_document(document)
    from wargame.files import scenarios  # Not needed to resolve a file, which should start quickly.

    return scenarios.from_document(document)


def to_document(subject: "Subject | Battle") -> Document:
    if isinstance(subject, Situation):
        return situations.to_document(subject)
    from wargame.files import scenarios

    return scenarios.to_document(subject)


def page_of(subject: Subject) -> str:
    """The name of the notebook that shows it."""
    return subject.section if isinstance(subject, Situation) else "scenarios"
