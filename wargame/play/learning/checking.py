"""What a player could look up in their own rulebook, the most influential first."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from random import Random
from typing import Any, NamedTuple

from wargame import rules
from wargame.core.catalogue import games
from wargame.core.fields import Control
from wargame.core.piece import Unit
from wargame.core.ruling import Ruling
from wargame.core.situation import Situation
from wargame.errors import InputError
from wargame.forms import controls
from wargame.play.learning.assumptions import Assumption, assumptions, weigh
from wargame.play.learning.drills import Cases
from wargame.play.learning.settings import plain_parts

_TRIALS = 3
"""How many of the rulings that use something are made again with it changed."""
_BELOW_THE_HEADLINE = 0.25


class Row(NamedTuple):
    """One value, or all of one unit's figures that the rule text does not state."""

    id: str
    label: str
    status: str
    source: str
    unit: Unit | None = None


def units(game: str) -> dict[str, Unit]:
    """The shipped ones, by the id that they are checked under."""
    kinds = (kind for kind in rules.ruleset(game).kinds if issubclass(kind, Unit))
    return {unit.listed_as: unit for kind in kinds for unit in kind.roster().values()}


def figures(unit: Unit) -> list[Control]:
    unstated = (name for name in unit.figure_names() if unit.as_shipped(name)[1] != "stated")
    return [part for name in unstated for part in plain_parts(controls.field_at(unit, name))]


def unranked(game: str) -> Iterator[Row]:
    for value in games()[game].values.values():
        if value.status != "stated":
            yield Row(value.id, value.control.label, value.status, value.source)
    for id, unit in units(game).items():
        shipped = [unit.as_shipped(name) for name in unit.figure_names()]
        statuses = sorted({status for _, status, _ in shipped} - {"stated"})
        yield Row(id, unit.unit, " or ".join(statuses), max(s for *_, s in shipped), unit)


def _sample(game: str) -> Iterator[tuple[Situation, Ruling]]:
    for section in map(rules.section, games()[game].lessons):
        yield section.opening, section.resolve(section.opening)
        for drill in section.lesson.teaching.drills:
            cases = Cases(section, section.opening, drill)
            for case in filter(None, map(cases.case, cases.shuffled(Random(0), 1))):
                yield case.situation, section.resolve(case.situation)


@cache
def rows(game: str) -> list[Row]:
    """Ranked by how many sample rulings use each, and by how far a step of it moves them."""
    uses: dict[str, list[tuple[Situation, Ruling, Assumption]]] = defaultdict(list)
    for situation, ruling in _sample(game):
        for each in assumptions(rules.section(situation.section), situation, ruling, checked=True):
            uses[_row_of(situation, each)].append((situation, ruling, each))

    def influence(row: Row) -> float:
        used = uses[row.id]
        tried = used[:: max(1, len(used) // _TRIALS)][:_TRIALS]
        return len(used) * (1e-6 + sum(_moved(*each) for each in tried) / (len(tried) or 1))

    return sorted(unranked(game), key=influence, reverse=True)


def _row_of(situation: Situation, assumption: Assumption) -> str:
    holder: Any = assumption.basis.path.rpartition(".")[0]
    return assumption.basis.id if holder.startswith("values") else situation.get(holder).listed_as


def _moved(situation: Situation, ruling: Ruling, assumption: Assumption) -> float:
    with suppress(InputError):
        for effect in weigh(
            rules.section(situation.section), situation, ruling, assumption
        ).effects:
            return float(effect.gap.headline or effect.gap.elsewhere * _BELOW_THE_HEADLINE)
    return 0
