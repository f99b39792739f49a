"""Errors for a page, where a setting goes by its label and not by its path."""

import re
from typing import Any

from wargame.core.section import Section
from wargame.core.situation import Situation
from wargame.errors import InputError
from wargame.forms import controls
from wargame.wording import capitalised

_PATH = re.compile(r"(?<![\w'\".])[a-z]+(?:[._][a-z0-9]+)+(?![\w'\"])")
_PLAINER = {
    "less than or equal to": "at most",
    "greater than or equal to": "at least",
    r"(\d)\.0$": r"\1",
}


def in_words(section: Section[Any], situation: Situation, error: InputError) -> InputError:
    """An error in a file keeps its keys, since those are what the reader has to find."""
    if error.file:
        return error

    def label(path: str) -> str:
        try:
            name = controls.control(section, situation, path).label
        except InputError:
            return ""
        setting = path.startswith(("values.", "readings."))
        owner = "" if setting else controls.owner(section, situation, path)
        if owner and path.startswith("terrain."):
            owner = getattr(situation.get(path.rpartition(".")[0]), "name", "") or owner
        return f"{owner}’s {name[0].lower()}{name[1:]}" if owner else name

    def spelt_out(path: re.Match[str]) -> str:
        beside = f"{error.field.rpartition('.')[0]}.{path[0]}"
        return label(path[0]) or label(beside) or path[0]

    problem, field = _PATH.sub(spelt_out, error.problem), error.field
    problem = _plainly(problem)
    # A number of a position has no label of its own.
    # The tray's dice are not the setting of that name that some sections have.
    name = field not in ("", "dice") and (label(field) or label(field.rpartition(".")[0]))
    return InputError(problem, name) if name else InputError(capitalised(problem))


def on_the_table(error: InputError) -> InputError:
    """For the umpire's table, where the control that was touched says which setting is meant."""
    if error.file:
        return error
    # A scenario counts its steps and units from one: "step 3: cast".
    place = " ".join(re.findall(r"\b(?:step|option) \d+:", error.field))
    problem = re.sub(r"(?<=\w)\.at\b", "", _plainly(error.problem))
    lead = "That " if re.match(r"(should|is|cannot|needs|has|makes)\b", problem) else ""
    return InputError(capitalised(f"{place} {lead}{problem}".strip()))


def _plainly(problem: str) -> str:
    for stiff, plain in _PLAINER.items():
        problem = re.sub(stiff, plain, problem)
    return problem
