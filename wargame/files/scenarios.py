"""Scenario files, and the scenarios that come with the workbook."""

from functools import cache
from pathlib import Path

from wargame.core.catalogue import DATA, games, sparing_the_others
from wargame.core.data import reading
from wargame.core.model import flattened
from wargame.errors import InputError, unknown
from wargame.files import documents
from wargame.files.documents import FORMAT, Document
from wargame.play.battle import Battle, Play, Scenario

KIND = "scenario"


def from_document(document: Document) -> Scenario:
    if str(document.get("kind")).lower() != KIND:
        raise InputError(f'should be "{KIND}"', "kind")
    given = {key: each for key, each in document.items() if key not in ("format", "kind")}
    return Scenario(**_as_played(given))


def _as_played(given: Document) -> Document:
    """A saved play lists every value. One that it lacks came later, and must not alter its dice."""
    if not given.get("played"):
        return given
    # A play that does not say was made before units had a memory, or bystanders a part.
    given = {"isolated": True, **given}
    game, values = games().get(str(given.get("game")).lower()), given.get("values")
    if not (game and isinstance(values, dict)):
        return given
    before = {id: each.was for id, each in game.values.items() if each.was is not None}
    return given | {"values": before | flattened(values)}


def to_document(subject: Scenario | Battle) -> Document:
    """Everything that the odds depend on, and the dice of any play so far."""
    scenario: Scenario = subject.saved() if isinstance(subject, Battle) else subject
    return _document_of(scenario.in_full())


def of_play(play: Play) -> Document:
    """The same for a play that is at its last moment, without playing it all again."""
    return _document_of(play.saved().in_full(play))


def _document_of(in_full: Document) -> Document:
    said = {key: each for key, each in in_full.items() if each not in ([], {})}
    return {"format": FORMAT, "kind": KIND, **said}


@cache
def _shelf() -> dict[str, Path]:
    folders = (DATA, *(game.folder for game in games().values()))
    found = {file.stem.lower(): file for each in folders for file in each.glob("scenarios/*.toml")}
    return dict(sorted(found.items()))


@cache
def titles() -> dict[str, str]:
    """The title of each shipped scenario by its name, without loading any game."""
    found = {}
    for name, file in _shelf().items():
        with sparing_the_others(name), reading(file) as document:
            found[name] = str(document.get("title", name))
    return found


def names() -> list[str]:
    return [*_shelf()]


def scenario(name: str) -> Scenario:
    """One shipped scenario."""
    if name.lower() not in names():
        raise unknown("scenario", name, names())
    with reading(_shelf()[name.lower()]) as document:
        return from_document(documents.check_format(document))


def shipped() -> dict[str, Scenario]:
    return {name: scenario(name) for name in names()}
