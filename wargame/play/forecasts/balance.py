"""Is it fair? A scenario's odds as it is changed: by a path, towards even, and over the table."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain, count, islice, product
from math import isnan, nan, prod
from typing import TYPE_CHECKING, Any, NamedTuple

from wargame.core.fields import checked_number
from wargame.core.limits import TABLE_SIDE
from wargame.core.model import native
from wargame.errors import InputError, quoted
from wargame.play.battle import limits
from wargame.play.battle.playing import Play
from wargame.play.battle.scenario import Scenario
from wargame.play.forecasts import tweaks
from wargame.play.forecasts.forecast import Forecast, checked_plays, checked_progress
from wargame.play.odds.outlook import Outlook

if TYPE_CHECKING:
    import pandas as pd

Counter = Callable[[int, int], object]
"""Told how many are done, and how many there are in all."""
_LOOKED_AT_CLOSELY = 10
_WORTH_SAYING = 0.01


def outlook_of(case: Scenario, plays: int, scenario: Scenario) -> Outlook:
    """Exact, or else from so many plays. Every case of one scenario meets the same dice."""
    found = Forecast(Play(case), rough=True, dice_of=scenario)
    for _ in found.refine(plays):
        pass
    return found.outlook


def _row(outlook: Outlook) -> dict[str, Any]:
    chances = {name: float(getattr(outlook, name)) for name in ("win", "lose", "undecided")}
    return chances | {"exact": not outlook.plays, "plays": outlook.plays, "margin": outlook.margin}


def _unplayed(scenario: Scenario, progress: Counter | None) -> Scenario:
    checked_progress(progress)
    if not isinstance(scenario, Scenario):
        raise InputError(f"should be a scenario, not {quoted(scenario)}", "scenario")
    return scenario.changed({"played": ()}) if scenario.played else scenario


def _frame(rows: list[dict[str, Any]], index: list[str]) -> "pd.DataFrame":
    import pandas as pd  # Slow to load, and few pages need it.

    return pd.DataFrame(rows).set_index(index)


def _each(cases: Sequence[Any], progress: Counter | None) -> Iterable[Any]:
    for done, case in enumerate(cases, start=1):
        yield case
        if progress:
            progress(done, len(cases))


def sweep(
    scenario: Scenario,
    paths: str | Iterable[str] | Mapping[str, Iterable[Any] | None],
    values: Iterable[Any] | None = None,
    progress: Counter | None = None,
    plays: int | None = None,
) -> "pd.DataFrame":
    """The odds at each value of one path, or at each pair of values of two."""
    scenario, plays = _unplayed(scenario, progress), checked_plays(plays) or limits.EARLY_PLAYS
    wanted = _paired(paths, values)
    axes = [_values(scenario, *each) for each in wanted.items()]
    if prod(map(len, axes)) > limits.SWEPT:
        raise InputError(f"make too many scenarios; the limit is {limits.SWEPT:,}", "values")
    cases, refusals = [], []
    for changes in (dict(zip(wanted, each, strict=True)) for each in product(*axes)):
        try:
            cases.append((changes, tweaks.changed(scenario, changes)))
        except InputError as error:
            # A value that nobody asked for by name is left out, if the scenario cannot have it.
            if wanted[error.field] is not None:
                raise
            refusals.append(error)
    if not cases:
        raise refusals[0]
    rows = [
        changes | _row(outlook_of(case, plays, scenario))
        for changes, case in _each(cases, progress)
    ]
    return _frame(rows, [*wanted])


def _paired(paths: Any, values: Any) -> dict[str, Any]:
    """Each path with its values, which may have been given in a second list."""
    if isinstance(paths, str):
        return {paths: values}
    if isinstance(paths, Mapping) and values is None:
        paths, values = [*paths], [*paths.values()]
    if not (isinstance(paths, list | tuple) and 0 < len({*map(str, paths)}) == len(paths) <= 2):
        raise InputError(f"should be one path or two, not {quoted(paths)}", "path")
    if values is not None and not (isinstance(values, list | tuple) and len(values) == len(paths)):
        raise InputError("should hold a list for each path", "values")
    return dict(zip(paths, values or [None] * len(paths), strict=True))


def _values(scenario: Scenario, path: str, given: Iterable[Any] | None) -> list[Any]:
    usual = tweaks.usual_values(scenario, path)
    if given is None:
        if not usual:
            raise InputError("has no range of its own; give the values to try", path)
        return usual
    if isinstance(given, str) or not isinstance(given, Iterable):
        raise InputError(f"should be a list, not {quoted(given)}", "values")
    if not (listed := [*map(native, islice(given, limits.SWEPT + 1))]):
        raise InputError("should hold at least one", "values")
    return [tuple(each) if isinstance(each, list) else each for each in listed]


class Tried(NamedTuple):
    tweak: tweaks.Tweak
    outlook: Outlook
    share: float = nan
    """Of the decided games, for `us`. It is known once the change is listed."""


def balance(
    scenario: Scenario, progress: Counter | None = None, *, plays: int | None = None
) -> "pd.DataFrame":
    """The single changes that bring it nearest to even, best first, after the scenario as it is."""
    scenario, plays = _unplayed(scenario, progress), checked_plays(plays) or limits.EARLY_PLAYS
    *_, found = balancing(scenario, progress, plays)
    rows = [
        {"change": tweak.words, "share": share, **_row(outlook), "scenario": tweak.scenario}
        for tweak, outlook, share in found
    ]
    return _frame(rows, ["change"])


def balancing(scenario: Scenario, progress: Counter | None, plays: int) -> Iterator[list[Tried]]:
    """The best changes so far, after each one that is tried. The last are looked at closely."""
    now = Tried(tweaks.Tweak("No change", scenario), outlook_of(scenario, plays, scenario))
    scales = tweaks.scales(scenario)
    total, counting = len(scales) + _LOOKED_AT_CLOSELY, count(1)

    def step(*_: int) -> None:
        if progress:
            progress(next(counting), total)

    def tried(tweak: tweaks.Tweak, plays: int = limits.FIRST_PLAYS) -> Tried:
        return Tried(tweak, outlook_of(tweak.scenario, plays, scenario))

    @cache
    def greatest(scale: int) -> Tried:
        step()
        return tried(scales[scale][-1])

    def ever(result: str) -> bool:
        cases = chain([now], map(greatest, range(len(scales))))
        return any(getattr(each.outlook, result) for each in cases)

    can_win, can_lose = ever("win"), ever("lose")
    if not (can_win or can_lose):
        raise InputError(
            "neither side ever wins; check that they can fight, and what counts as winning"
        )

    def share(outlook: Outlook) -> float:
        """Of the decided games. Where only one side can win, the other has all the rest."""
        won = outlook.win if can_win else 1 - outlook.lose
        lost = outlook.lose if can_lose else 1 - outlook.win
        return float(won / (won + lost)) if won + lost else float("nan")

    def uneven(each: Tried) -> float:
        return 1 if isnan(found := share(each.outlook)) else abs(found - 0.5)

    def tips(each: Tried) -> bool:
        return (share(each.outlook) > 0.5) != (share(now.outlook) > 0.5)

    def nearest(scale: list[tweaks.Tweak], end: Tried) -> Tried:
        """A scale runs from its least change to its greatest, so halve it to see where it tips."""
        seen, low, high = [end], 0, len(scale) - 1
        while low < high and tips(end):
            seen.insert(0, tried(scale[middle := (low + high) // 2]))
            low, high = (low, middle) if tips(seen[0]) else (middle + 1, high)
        return min(seen, key=uneven)

    def listed(changes: list[Tried]) -> list[Tried]:
        helping = (each for each in changes if uneven(each) < uneven(now) - _WORTH_SAYING)
        ranked = (now, *sorted(helping, key=uneven))
        return [each._replace(share=share(each.outlook)) for each in ranked]

    best: list[Tried] = []
    for number, scale in enumerate(scales):
        best = sorted([*best, nearest(scale, greatest(number))], key=uneven)[:_LOOKED_AT_CLOSELY]
        yield listed(best)
    yield listed([tried(each.tweak, plays) for each in _each(best, step)])


def placement(
    scenario: Scenario,
    unit: str,
    progress: Counter | None = None,
    *,
    spacing: float | None = None,
    plays: int | None = None,
) -> "pd.DataFrame":
    """The odds with one unit starting at each spot of a grid, and facing its nearest enemy."""
    scenario, plays = _unplayed(scenario, progress), checked_plays(plays) or limits.ROUGH_PLAYS
    if spacing is not None:
        checked_number(spacing, 1, TABLE_SIDE, False, "spacing")
    name = scenario.start().unit_named(unit)
    if not (spots := tweaks.grid(scenario, name, spacing)):
        raise InputError("leaves no free spot; make it smaller", "spacing")
    cases = (((x, y), tweaks.put(scenario, name, (x, y))) for x, y in _each(spots, progress))
    rows = [{"x": x, "y": y, **_row(outlook_of(case, plays, scenario))} for (x, y), case in cases]
    return _frame(rows, ["x", "y"])
