"""An after-action report: one HTML file that needs no server."""

from collections.abc import Callable
from itertools import pairwise

from wargame.core.catalogue import games
from wargame.play.battle import tabletop
from wargame.play.forecasts.forecast import Forecast
from wargame.render import html, narration, playthrough
from wargame.render.environment import render, stylesheet
from wargame.render.svg import board_svg
from wargame.scene.shapes import Grid
from wargame.wording import capitalised

_TURNING_POINTS = 3


def report(forecast: Forecast, progress: Callable[[float], object] = lambda _: None) -> str:
    """On the play as far as it has gone."""
    s, play, swings = forecast.scenario, forecast.play, forecast.review()
    steps: list[tuple[str, str]] = []
    for (before, moment), swing in zip(pairwise(play.past), swings, strict=True):
        progress(len(steps) / len(swings))
        board = tabletop.board(moment.battle, moment.move, before.battle)
        picture = html.image(board_svg(board), f"The table after step {len(steps) + 1}")
        steps.append((picture, playthrough.told(s, moment, swing)))
    sizes = {place: abs(each.after.win - each.before.win) for place, each in enumerate(swings)}
    telling = (place for place, size in sizes.items() if size > swings[place].margin)
    turning = sorted(sorted(telling, key=lambda place: -sizes[place])[:_TURNING_POINTS])
    fates = [
        (
            name,
            capitalised(s.side_of(name)),
            "yes" if unit.fighting else "no",
            unit.condition or "unharmed",
        )
        for name, unit in play.battle.units.items()
    ]
    body = render(
        "report.html",
        s=s,
        result=capitalised(forecast.standing()),
        over=play.over,
        losses=html.grids([Grid("Losses", ("Unit", "Side", "Still fighting", "State"), fates)]),
        swing=html.chart_figure(playthrough.charts(forecast)[-1]) if swings else "",
        turning=[(n + 1, narration.heading(s, play.past[n + 1]), swings[n]) for n in turning],
        parts=narration.parts,
        reckoning=narration.reckoning(s, swings),
        start=html.image(board_svg(tabletop.board(play.past[0].battle)), "The table at the start"),
        steps=steps,
    )
    credit = games()[s.game].credit
    return str(
        render("printable.html", title=s.title, style=stylesheet(), body=body, credit=credit)
    )
