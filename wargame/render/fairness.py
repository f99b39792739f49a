"""A scenario's sweeps, its nearest-to-even changes and a placement map, as plain text."""

from typing import TYPE_CHECKING, Any

from wargame.play.battle import Scenario
from wargame.play.battle.setup import RESULTS
from wargame.play.odds.outlook import points, share
from wargame.render.text import columns
from wargame.wording import capitalised, spoken

if TYPE_CHECKING:
    import pandas as pd


def table_text(scenario: Scenario, frame: "pd.DataFrame") -> str:
    keys = [str(name) for name in frame.index.names]
    heads = *map(capitalised, (*keys, scenario.us, scenario.them)), "Undecided", "Odds"
    rows: list[tuple[str, ...]] = [heads]
    records: list[Any] = frame.reset_index().to_dict("records")
    for row in records:
        chances = (share(row[result], row["plays"]) for result in RESULTS)
        how = "exact" if row["exact"] else f"estimate, {points(row['margin'])} points"
        rows.append((*(spoken(row[key]) for key in keys), *chances, how))
    stuck = (
        ["", "No single change brings it nearer to even."]
        if keys == ["change"] and len(frame) == 1
        else []
    )
    return "\n".join([scenario.title, "", *columns(rows), *stuck])


def map_text(scenario: Scenario, unit: str, frame: "pd.DataFrame") -> str:
    name = scenario.start().unit_named(unit)
    side, result = (scenario.them, "lose") if scenario.enemy[name] else (scenario.us, "win")
    chances: Any = frame[result].to_dict()
    xs, ys = (sorted({spot[axis] for spot in chances}) for axis in (0, 1))
    rows = [("y \\ x", *(f"{x:g}" for x in xs))]
    for y in reversed(ys):
        cells = (f"{chances[x, y] * 100:.0f}" if (x, y) in chances else "·" for x in xs)
        rows.append((f"{y:g}", *cells))
    how = "exact" if frame["exact"].all() else f"estimates, {points(frame['margin'].max())} points"
    x, y = max(chances, key=chances.get)
    title = f"The chance for {side} in per cent ({how}), by where {name} starts"
    return "\n".join([scenario.title, "", title, *columns(rows), "", f"Best: x {x:g}, y {y:g}"])
