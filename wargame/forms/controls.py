"""The controls of a situation, read off its fields, its section's dials and the catalogue."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from wargame.core.catalogue import Value
from wargame.core.fields import Control
from wargame.core.model import Model
from wargame.core.overrides import Readings, Values
from wargame.core.piece import Unit
from wargame.core.section import Section
from wargame.core.situation import Situation
from wargame.errors import InputError, unknown
from wargame.table.angles import turn

_VALUE_HEADINGS = {"your rulebook": "From your rulebook", "assumed": "Assumed: check your own copy"}


def control(section: Section[Any], situation: Situation, path: str) -> Control:
    """The control for a path such as "firer.turret", "values.coc.moving-penalty" or a dial."""
    if section.dials and path in section.dials:
        return section.dials[path].read(situation)
    head, _, id = path.partition(".")
    if id and isinstance(overrides := situation.__dict__.get(head), Values | Readings):
        blank = overrides.entry(id).control
        return replace(blank, value=overrides.get(id, blank.value))
    found, piece = field_at(situation, path, section.dials or ()), path.removesuffix(".unit")
    if piece != path and isinstance(holder := situation.get(piece), Unit):
        unfit = {
            each.unit for each in holder.roster().values() if not situation.offers(piece, each)
        }
        names = tuple(each for each in found.choices if each == found.value or each not in unfit)
        return replace(found, choices=names)
    return found


def field_at(model: Model, path: str, dials: Iterable[str] = ()) -> Control:
    found = Control("", "", "group", model)
    for name in path.split("."):
        holder = found.value
        if isinstance(holder, Model) and name in holder.controls():
            found = _filled(holder, name, path)
        elif found.kind == "list" and name.isdigit():
            if int(name) >= len(holder):
                raise InputError(f"the list has no entry {name}; add one first", path)
            found = _entry(found, int(name), path)
        else:
            raise unknown("control", path, [*dials, *(each.path for each in leaves(model))])
    return found


def _filled(holder: Model, name: str, path: str) -> Control:
    blank, value = holder.controls()[name], holder.__dict__[name]
    if isinstance(holder, Unit) and name == "unit":
        names = dict.fromkeys([*(each.unit for each in holder.roster().values()), value])
        return replace(
            blank, path=path, value=value, kind="choice", choices=tuple(names), item=type(holder)
        )
    if blank.kind == "angle" and blank.low and value is not None:
        value = turn(0, value)
    return replace(blank, path=path, value=value)


def _entry(listing: Control, index: int, path: str) -> Control:
    value, label = listing.value[index], f"{listing.label} {index + 1}"
    if isinstance(value, Model):
        return Control(path, label, "group", value, item=type(value))
    return Control(path, label, "point", value, item=type(value[0]))


def parts(holder: Control) -> list[Control]:
    """The controls directly inside a group or a list."""
    prefix = f"{holder.path}." if holder.path else ""
    if holder.kind == "list":
        return [_entry(holder, n, f"{prefix}{n}") for n in range(len(holder.value))]
    names = holder.value.controls() if holder.value is not None else ()
    return [_filled(holder.value, name, prefix + name) for name in names]


def whole(situation: Model) -> Control:
    """The situation as one group."""
    title = situation.model_config.get("title") or "Situation"
    return Control("", title, "group", situation, item=type(situation))


def leaves(situation: Model) -> Iterator[Control]:
    """Every control that holds a plain value, however deep."""
    waiting = [whole(situation)]
    while waiting:
        if (each := waiting.pop()).kind in ("group", "list"):
            waiting += parts(each)[::-1]
        else:
            yield each


def main_controls(section: Section[Any], situation: Situation) -> list[Control]:
    """The controls that the lesson lists, where they apply."""
    return _applying(section, situation, section.lesson.controls)


def _applying(section: Section[Any], situation: Situation, paths: Iterable[str]) -> list[Control]:
    idle = section.idle(situation) if section.idle else ()
    return list(that_exist(section, situation, (path for path in paths if path not in idle)))


def that_exist(
    section: Section[Any], situation: Situation, paths: Iterable[str]
) -> Iterator[Control]:
    """A path or a dial may name an entry of a list that is shorter now."""
    for path in paths:
        with suppress(InputError):
            yield control(section, situation, path)


def owner(section: Section[Any], situation: Situation, path: str) -> str:
    """The label of the piece that a control belongs to ("Firer"), or "" if there is none.

    A value that the player should look up is headed as such.
    """
    holder, id = path.rpartition(".")[0], path.removeprefix("values.")
    if id != path and isinstance(value := Values.entry(id), Value):
        return _VALUE_HEADINGS.get(value.standing, "")
    if not holder or path.startswith("readings."):
        return ""
    return control(section, situation, holder).label


def headings(section: Section[Any], situation: Situation, listed: Iterable[Control]) -> list[str]:
    """The `owner` of each control. One that has none stays under the heading before it."""
    found = [""]
    for each in listed:
        found.append(owner(section, situation, each.path) or found[-1])
    return found[1:]


def first_controls(section: Section[Any], situation: Situation) -> list[tuple[Control, str]]:
    """The few that are never folded away, under the lesson's names, each with any warning."""
    names = section.lesson.first
    found = {each.path: each for each in _applying(section, situation, names)}
    return [(replace(each, label=names[path]), _warning(each)) for path, each in found.items()]


def _warning(control: Control) -> str:
    table, _, id = control.path.partition(".")
    status = getattr(Values.entry(id), "standing", "") if table == "values" else ""
    if control.rulebook or status == "your rulebook":
        return "from your rulebook"
    return status if status == "assumed" else ""


def folded_controls(section: Section[Any], situation: Situation) -> list[Control]:
    rest = (path for path in section.lesson.controls if path not in section.lesson.first)
    return _applying(section, situation, rest)
