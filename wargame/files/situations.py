"""Situation files."""

from wargame import rules
from wargame.core.overrides import TABLES
from wargame.core.situation import Situation
from wargame.errors import InputError, quoted
from wargame.files.documents import FORMAT, Document, check_keys


def from_document(document: Document) -> Situation:
    check_keys(document, ("format", "kind", "section", "situation", *TABLES))
    if "section" not in document:
        raise InputError('is missing; name one, as in `section = "coc-turrets"`', "section")
    section, fields = rules.section(document["section"]), document.get("situation", {})
    if not isinstance(fields, dict):
        raise InputError(f"should be a table of keys, not {quoted(fields)}", "situation")
    for name in TABLES:
        if name in fields:
            raise InputError(f"belongs in a [{name}] table of its own", f"situation.{name}")
    settings = {name: document.get(name, {}) for name in TABLES}
    try:
        situation: Situation = section.situation(**fields, **settings)
    except InputError as error:
        raise (error if error.field.startswith(TABLES) else error.within("situation")) from None
    return situation


def to_document(situation: Situation) -> Document:
    """Everything that the ruling depends on, so that it outlasts any change of a default."""
    basis = rules.resolve(situation).basis
    pins = {each.path: each.value for each in basis if each.path.startswith(TABLES)}
    return as_it_is(situation.changed(pins))


def as_it_is(situation: Situation) -> Document:
    fields = situation.model_dump(mode="json", exclude_none=True)
    settings = {name: table for name in TABLES if (table := fields.pop(name))}
    return {"format": FORMAT, "section": situation.section, "situation": fields, **settings}
