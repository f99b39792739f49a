"""A play of a scenario as HTML: its odds, and a still for each step."""

from markupsafe import Markup

from wargame.core.catalogue import games
from wargame.play.battle import Scenario, tabletop
from wargame.play.battle.playing import Moment
from wargame.play.battle.setup import RESULTS
from wargame.play.forecasts.chances import Swing
from wargame.play.forecasts.forecast import Forecast
from wargame.render import html, narration
from wargame.render.environment import render
from wargame.scene.shapes import Chart, Series
from wargame.wording import capitalised


def briefing(scenario: Scenario) -> Markup:
    return render("briefing.html", scenario=scenario, credit=games()[scenario.game].credit)


def standing(forecast: Forecast) -> Markup:
    """The turn, and the chances from here."""
    play, s = forecast.play, forecast.scenario
    turn = play.next.turn if play.next else play.battle.turn
    when = "The end" if forecast.ended else f"{s.turn_name} {turn} of {s.turns}"
    lost = bool(play.held) or (forecast.ended and play.result == "lose")
    text, tone = capitalised(forecast.standing()), "no" if lost else "yes"
    return render("standing.html", when=when, text=text, assumes=forecast.assumes, tone=tone)


def in_full(forecast: Forecast) -> Markup:
    """The odds after each turn, and what they rest on."""
    by_turn, fractions = (
        html.grids([narration.turn_table(forecast, in_full=exact)]) for exact in (False, True)
    )
    tables = {"by_turn": by_turn, "fractions": fractions}
    tables["survival"] = html.grids([narration.survival_table(forecast)])
    return render("forecast.html", forecast=forecast, **tables)


def told(scenario: Scenario, moment: Moment, swing: Swing) -> Markup:
    """One step: its commentary, its working, its dice, and the chances before and after it."""
    return render(
        "moment.html",
        heading=narration.heading(scenario, moment),
        moment=moment,
        dice=html.log(moment.log, scenario.values),
        values=scenario.values,
        us=scenario.us,
        swing=swing,
        parts=narration.parts(swing),
    )


def last_step(forecast: Forecast) -> Markup:
    play = forecast.play
    return told(forecast.scenario, play.now, *forecast.chances.review(play.past[-2:]))


def charts(forecast: Forecast) -> list[Chart]:
    s, table, by_turn = forecast.scenario, narration.turn_table(forecast), forecast.by_turn
    series = [
        Series(
            name,
            range(s.turns + 1),
            [float(result == "undecided"), *(float(n[result]) for n in by_turn)],
        )
        for name, result in zip(table.columns[1:], RESULTS, strict=True)
    ]
    title = f"{table.title}, by {'the script' if narration.by_the_script(s) else 'standing orders'}"
    title += " from the start" if forecast.play.at else ""
    found = [Chart(title, s.turn_name, series, marker=forecast.play.now.turn)]
    if forecast.play.at:
        swing = forecast.chances.outlooks(forecast.play.past)
        title = narration.labelled(
            f"How the chance for {s.us} has swung", max(n.margin for n in swing)
        )
        line = Series("", range(len(swing)), [float(each.win) for each in swing])
        found.append(Chart(title, "Steps played", [line]))
    return found


def still(forecast: Forecast) -> Markup:
    """The play as it stands, with the table as its last step left it."""
    play, now = forecast.play, forecast.play.now
    if play.at:
        board = tabletop.board(now.battle, now.move, play.past[-2].battle)
        story = last_step(forecast)
    else:
        board, story = tabletop.board(now.battle), briefing(forecast.scenario)
    return render(
        "picture.html",
        verdict=standing(forecast),
        boards=[html.board_figure(board)],
        cards=[story, *map(html.chart_figure, charts(forecast)[-1:])],
        wide=[],
    )
