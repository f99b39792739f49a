"""Which of the values that the rule text does not give matter to a ruling."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple

from wargame.core.checks import CHECKED
from wargame.core.fields import Control
from wargame.core.ruling import Basis, Ruling
from wargame.core.section import Section
from wargame.core.situation import Situation
from wargame.forms import controls
from wargame.play.learning.comparing import Gap, gap
from wargame.play.learning.settings import plain_parts, steps, told, tried
from wargame.wording import spoken


class Assumption(NamedTuple):
    basis: Basis
    control: Control


class Effect(NamedTuple):
    gap: Gap
    step: str
    """What was tried, to follow "if"."""


class Weight(NamedTuple):
    assumption: Assumption
    effects: list[Effect]
    """The one or two steps that move the answer furthest; none if it stays put."""


def assumptions(
    section: Section[Any], situation: Situation, ruling: Ruling, *, checked: bool = False
) -> list[Assumption]:
    """The values and figures behind a ruling that are worth looking up, or have been `checked`."""
    found = []
    for used in ruling.basis:
        if used.status not in ("stated", "reading") and (checked or used.status != CHECKED):
            for part in plain_parts(controls.control(section, situation, used.path)):
                label = used.label if part.path == used.path else f"{used.label}, {part.label}"
                found.append(Assumption(used, replace(part, label=label)))
    return found


def weigh(
    section: Section[Any], situation: Situation, ruling: Ruling, assumption: Assumption
) -> Weight:
    control, effects = assumption.control, []
    for value in steps(control):
        other = tried(section, situation, {control.path: value})
        if other and (moved := gap(ruling, other[1])):
            effects.append(Effect(moved, _step(control, value)))
    effects.sort(key=lambda each: each.gap[:2], reverse=True)
    return Weight(assumption, effects[:2])


def _step(control: Control, value: Any) -> str:
    if control.kind != "words":
        return f"it were {told(control, value)}"
    place = next(n for n, entry in enumerate(value) if entry != control.value[n])
    return f"entry {place + 1} were {spoken(value[place]) or 'blank'}"


def ranked(weights: Iterable[Weight]) -> list[Weight]:
    """Most telling first."""
    return sorted(
        weights, key=lambda each: [effect.gap[:2] for effect in each.effects], reverse=True
    )
