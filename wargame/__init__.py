"""A workbook that teaches tabletop wargame rules, with their odds."""

from collections.abc import Callable, Iterable, Mapping
from importlib import import_module
from typing import TYPE_CHECKING, Any, overload

from wargame import rules
from wargame.core.ruling import Ruling
from wargame.core.situation import Situation
from wargame.errors import InputError, quoted
from wargame.files.storage import load, save
from wargame.rules import section, sections

if TYPE_CHECKING:
    import pandas as pd

    from wargame.files.addresses import link
    from wargame.files.scenarios import scenario
    from wargame.play.battle import Battle, Play, Scenario, fight
    from wargame.play.forecasts.balance import balance, placement
    from wargame.play.forecasts.coach import Coach
    from wargame.play.forecasts.forecast import Forecast
    from wargame.render.handouts import handout
    from wargame.views.learning.index import clause_index, quick_reference
    from wargame.views.learning.quiz import FinalTest
    from wargame.views.learning.rulebook import Rulebook
    from wargame.views.navigation import contents, course, links
    from wargame.views.panel import Panel
    from wargame.views.scenario.table import Builder, Player

__all__ = [
    "Battle",
    "Builder",
    "Coach",
    "FinalTest",
    "InputError",
    "Panel",
    "Play",
    "Player",
    "Rulebook",
    "Scenario",
    "balance",
    "clause_index",
    "contents",
    "course",
    "fight",
    "handout",
    "link",
    "links",
    "load",
    "placement",
    "quick_reference",
    "resolve",
    "save",
    "scenario",
    "section",
    "sections",
    "sweep",
]

# Loaded on first use, so that a script or the command line never waits for what it does not need.
_LAZY = {
    "Battle": "play.battle",
    "Builder": "views.scenario.table",
    "Coach": "play.forecasts.coach",
    "FinalTest": "views.learning.quiz",
    "Panel": "views.panel",
    "Play": "play.battle",
    "Player": "views.scenario.table",
    "Rulebook": "views.learning.rulebook",
    "Scenario": "play.battle",
    "balance": "play.forecasts.balance",
    "clause_index": "views.learning.index",
    "contents": "views.navigation",
    "course": "views.navigation",
    "fight": "play.battle",
    "handout": "render.handouts",
    "link": "files.addresses",
    "links": "views.navigation",
    "placement": "play.forecasts.balance",
    "quick_reference": "views.learning.index",
    "scenario": "files.scenarios",
}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'wargame' has no attribute {name!r}")
    return getattr(import_module(f"wargame.{_LAZY[name]}"), name)


@overload
def resolve(subject: Situation) -> Ruling: ...
@overload
def resolve(
    subject: "Scenario",
    progress: Callable[[float], object] | None = None,
    *,
    plays: int | None = None,
) -> "Forecast": ...
def resolve(
    subject: "Situation | Scenario",
    progress: Callable[[float], object] | None = None,
    *,
    plays: int | None = None,
) -> "Ruling | Forecast":
    """The ruling on a situation, or the odds of a scenario. Those are sampled from so many `plays`
    if that is given, and otherwise only where exact ones would be slow."""
    if isinstance(subject, Situation):
        return rules.resolve(subject)
    from wargame.play.forecasts.forecast import forecast

    return forecast(_scenario(subject, "resolve"), progress, plays)


def sweep(
    situation: "Situation | Scenario",
    path: str | Iterable[str] | Mapping[str, Iterable[Any] | None],
    values: Iterable[Any] | None = None,
    progress: Callable[[int, int], object] | None = None,
    *,
    plays: int | None = None,
) -> "pd.DataFrame":
    """A situation's ruling, or a scenario's odds, at each of the `values` for a path.

    With no values it covers the path's own range. A scenario also takes two paths, each with its
    values in a dictionary. `progress` is called with the number done and the number in all.
    """
    if isinstance(situation, Situation):
        from wargame.play.learning import sweeps

        if not isinstance(path, str):
            raise InputError(f"should be one path for a situation, not {quoted(path)}", "path")
        return sweeps.sweep(situation, path, values, progress)
    from wargame.play.forecasts import balance

    return balance.sweep(_scenario(situation, "sweep"), path, values, progress, plays)


def _scenario(subject: object, asked: str) -> "Scenario":
    from wargame.play.battle import Scenario

    if not isinstance(subject, Scenario):
        raise InputError(f"takes a situation or a scenario, not {quoted(subject)}", asked)
    return subject
