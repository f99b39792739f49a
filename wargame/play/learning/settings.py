"""Any one setting of a situation: naming it, and moving it a step."""

from collections.abc import Iterator, Mapping
from typing import Any

from wargame.core.catalogue import game_of
from wargame.core.fields import NUMERIC, Control
from wargame.core.overrides import TABLES
from wargame.core.ruling import Ruling
from wargame.core.section import Section
from wargame.core.situation import Situation
from wargame.errors import InputError
from wargame.forms import controls
from wargame.wording import spoken

SETTINGS = tuple(f"{table}." for table in TABLES)


def told(control: Control, value: Any) -> str:
    """A value of a control as a player would say it, with its unit."""
    if control.labels and value in control.choices:
        return control.labels[control.choices.index(value)]
    if control.kind == "point" and value is not None:
        return f"({spoken(value)})"
    unit = "" if value is None else control.unit
    return f"{spoken(value)}{' ' * unit[:1].isalpha()}{unit}".replace("-", "−", _negative(value))


def _negative(value: Any) -> bool:
    return isinstance(value, int | float) and value < 0


def piece_of(section: Section[Any], situation: Situation, path: str) -> str:
    """The label of the piece that a control belongs to. A value or a reading belongs to none."""
    return "" if path.startswith(SETTINGS) else controls.owner(section, situation, path)


def full_label(section: Section[Any], situation: Situation, control: Control) -> str:
    """A control's label with the piece that it belongs to: "Firer › Shock"."""
    owner = piece_of(section, situation, control.path)
    return f"{owner} › {control.label}" if owner else control.label


def plain_parts(control: Control) -> Iterator[Control]:
    """The control itself or, if it is a group or a list, every plain control inside it."""
    if control.kind in ("group", "list"):
        for part in controls.parts(control):
            yield from plain_parts(part)
    else:
        yield control


def game_settings(section: Section[Any]) -> dict[str, Control]:
    """Each reading and value of the section's game at its default, by path."""
    game = game_of(section.id)
    found = [each.control for each in game.readings.values()]
    return {each.path: each for each in (*found, *(v.control for v in game.values.values()))}


def every_control(section: Section[Any], situation: Situation) -> dict[str, Control]:
    """All that can be set, by path: the main controls first, readings and values last."""
    found = [
        *controls.main_controls(section, situation),
        *controls.that_exist(section, situation, section.dials or ()),
        *controls.leaves(situation),
        *(controls.control(section, situation, path) for path in game_settings(section)),
    ]
    return {part.path: part for each in found for part in plain_parts(each)}


def steps(control: Control) -> list[Any]:
    """The values one step from a control's own. In a table, one entry moves at a time."""
    value = control.value
    if control.kind == "flag":
        return [not value]
    if control.kind == "choice":
        return [each for each in control.choices if each != value]
    if control.kind == "words" and value:
        tables = (
            (*value[:place], other, *value[place + 1 :])
            for place, entry in enumerate(value)
            for other in _next_entries(control, entry)
        )
        return list(tables)
    if control.kind in NUMERIC and value is not None:
        return [round(value + way * control.step, 9) for way in (-1, 1)]
    return []


def _next_entries(control: Control, entry: Any) -> list[Any]:
    if isinstance(entry, int):
        return [entry - 1, entry + 1]
    # Where entries are free text, as a die's faces are, the others in the table stand in.
    known = control.choices or sorted({*control.value}, key=lambda word: (len(word), word))
    place = known.index(entry)
    return [known[n] for n in (place - 1, place + 1) if 0 <= n < len(known)]


def tried(
    section: Section[Any], situation: Situation, changes: Mapping[str, Any]
) -> tuple[Situation, Ruling] | None:
    """The changed situation and its ruling, or None if there can be no such situation."""
    try:
        # "What if it were a Panther?" alters that and nothing else.
        changed = section.change(situation, changes, afresh=False)
        return changed, section.resolve(changed)
    except InputError:
        return None
