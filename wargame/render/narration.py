"""A scenario's odds, and a play of it, as plain text."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from math import hypot
from textwrap import fill, wrap

from wargame.play.battle import Scenario
from wargame.play.battle.fighting import Fight, Given
from wargame.play.battle.playing import Moment
from wargame.play.battle.setup import RESULTS, Setup
from wargame.play.forecasts.chances import BY_STANDING_ORDERS, Swing
from wargame.play.forecasts.forecast import Forecast
from wargame.play.odds.outlook import Outlook, margin, points, share
from wargame.render.text import assumption_lines, cited, columns, log_lines
from wargame.scene.shapes import Grid
from wargame.wording import capitalised, noted, ordinal, percent, signed, those_that_apply

_WIDTH = 100


def turn_table(forecast: Forecast, *, in_full: bool = False) -> Grid:
    s, plays, by_turn = forecast.scenario, forecast.plays, forecast.by_turn
    rows = [
        (str(turn), *(str(odds[n]) if in_full else share(odds[n], plays) for n in RESULTS))
        for turn, odds in enumerate(by_turn, start=1)
        if turn >= min(s.first_turn, s.turns)
    ]
    heads = s.turn_name, capitalised(s.us), capitalised(s.them), "Undecided"
    widest = margin((odds[result] for odds in by_turn for result in RESULTS), plays)
    return Grid(labelled(f"Who has won after each {s.turn_name}", widest), heads, rows)


def survival_table(forecast: Forecast) -> Grid:
    s, plays = forecast.scenario, forecast.survival_plays
    rows = [
        (name, capitalised(s.side_of(name)), share(chance, plays))
        for name, chance in forecast.survival.items()
    ]
    title = labelled("Who is still fighting at the end", forecast.survival_margin)
    return Grid(title, ("Unit", "Side", "Chance"), rows)


def labelled(title: str, margin: float) -> str:
    return noted(title, margin and f"estimates, {points(margin)} points")


def deciding(forecast: Forecast) -> tuple[bool, str]:
    """Whether the next decision is for `them`, and that side's name."""
    theirs = bool(forecast.play.next and forecast.play.next.line.theirs)
    return theirs, forecast.scenario.them if theirs else forecast.scenario.us


def standing_of(place: int, outlook: Outlook, close: bool) -> str:
    """How an option ranks: "best", "2nd"."""
    if close:
        return "too close to the best to tell" if outlook.plays else "as good as the best"
    if place and outlook.plays:
        return "worse"
    return ordinal(place + 1) if place else "best"


def option_chance(outlook: Outlook, theirs: bool) -> str:
    """A side may rightly take a smaller chance of winning for a larger one of a draw."""
    win, draw = (share(n, outlook.plays) for n in (outlook[theirs], outlook.undecided))
    text = f"{win}, undecided {draw}" if outlook.undecided else win
    return f"about {text}, {points(outlook.margin)}" if outlook.plays else text


def advice_lines(forecast: Forecast) -> list[str]:
    rows, (theirs, side) = [], deciding(forecast)
    for place, each in enumerate(forecast.advice()):
        note = (
            f"passed over: {each.refusal.text}"
            if each.refusal
            else standing_of(place, each.outlook, each.close)
        )
        rows.append((f"{each.option}.", option_chance(each.outlook, theirs), each.title, note))
    title = f"The next decision, by the chance for {side}"
    return [title, *columns(rows), f"  {forecast.assumes}"] if rows else []


def swing_text(scenario: Setup, swing: Swing) -> str:
    return noted(f"Chance for {scenario.us}: {swing.after.chance()}", parts(swing))


def parts(swing: Swing) -> str:
    """In points: "choice by Blue −3.1, luck +12.0"."""
    return _in_points({f"choice by {swing.by}": swing.choice, "luck": swing.luck}, swing.margin)


def _in_points(sizes: Mapping[str, Fraction], margin: float) -> str:
    """Any that is lost in the margin is left out."""
    doubt, least = f" {points(margin)}" if margin else "", max(margin, 0.0005)
    shown = {name: round(float(size) * 100, 1) for name, size in sizes.items() if abs(size) > least}
    return ", ".join(f"{name} {signed(size)}{doubt}" for name, size in shown.items())


def reckoning(scenario: Setup, swings: Sequence[Swing]) -> str:
    """What each side's choices, and luck, came to over a whole play."""
    if not swings:
        return ""
    chosen, sums = [each for each in swings if each.choice], []
    for by in dict.fromkeys(each.by for each in chosen):
        own = [each for each in chosen if each.by == by]
        total = sum((each.choice for each in own), Fraction())
        sums.append(_in_points({f"choice by {by}": total}, hypot(*(each.margin for each in own))))
    # Luck is the whole swing less the choices, so only their errors and those of its ends add up.
    errors = swings[0].before.margin, swings[-1].after.margin, *(each.margin for each in chosen)
    luck = sum((each.luck for each in swings), Fraction())
    text = ", ".join(filter(None, [*sums, _in_points({"luck": luck}, hypot(*errors))]))
    return text and f"In all, in points for {scenario.us}: {text}."


def by_the_script(scenario: Setup) -> bool:
    """Whether its odds follow its steps."""
    return bool(scenario.steps) and not scenario.demonstration


def small_print(forecast: Forecast) -> str:
    """What the odds from the start take play to be, and why nobody may be winning."""
    s, best = forecast.scenario, forecast.best
    stalemate, scripted = forecast.outlook.undecided == 1, by_the_script(s)
    notes = {
        BY_STANDING_ORDERS: not scripted,
        "That is with the first option taken at each decision.": forecast.chances.choosing,
        f"With each side's best, the chance for {s.us} is {percent(best or 0)}.": best is not None,
        "Nobody wins: units do only what the steps say.": stalemate and scripted,
        "Nobody wins: neither side can attack all that it must, in the time.": stalemate
        and not scripted,
    }
    return " ".join(those_that_apply(notes))


def heading(scenario: Setup, moment: Moment) -> str:
    return f"{scenario.turn_name} {moment.turn}: {moment.title}" if moment.turn else moment.title


def _opening(scenario: Scenario) -> Iterator[str]:
    yield scenario.title
    for text in (*scenario.briefing.splitlines(), scenario.victory.text):
        if text:
            yield fill(text, _WIDTH)


def forecast_text(forecast: Forecast) -> str:
    lines = [*_opening(forecast.scenario), "", forecast.verdict]
    lines += wrap(small_print(forecast), _WIDTH)
    for table in (turn_table(forecast), survival_table(forecast)):
        lines += ["", table.title, *columns([table.columns, *table.rows])]
    if forecast.left_out:
        lines += ["", forecast.left_out]
    if forecast.play.at or forecast.play.held:
        lines += ["", f"Where the saved play stands: {forecast.standing()}"]
    if advice := advice_lines(forecast):
        lines += ["", *advice]
    return "\n".join([*lines, *assumption_lines(forecast.ruling)])


def moment_lines(scenario: Scenario, moment: Moment, swing: Swing | None = None) -> Iterator[str]:
    yield heading(scenario, moment)
    if moment.say:
        yield fill(moment.say, _WIDTH, initial_indent="  ", subsequent_indent="  ")
    if moment.refusal:
        yield f"  Passed over. {cited(moment.refusal.text, moment.refusal.rule)}"
    yield from (f"  - {cited(each.text, each.rule)}" for each in moment.reasons)
    yield from (f"  {line}" for line in log_lines(moment.log))
    if swing:
        yield f"  {swing_text(scenario, swing)}"


def log_text(forecast: Forecast) -> str:
    """The play so far."""
    s, (start, *steps), swings = forecast.scenario, forecast.play.past, forecast.review()
    opening = swings[0].before if swings else forecast.now()
    lines = [*_opening(s), "", *moment_lines(s, start), f"  Chance for {s.us}: {opening.chance()}"]
    for moment, swing in zip(steps, swings, strict=True):
        lines += ["", *moment_lines(s, moment, swing)]
    return "\n".join([*lines, "", *filter(None, [reckoning(s, swings)]), forecast.standing()])


def given_lines(given: Given, swing: Swing | None = None) -> Iterator[str]:
    """One order of a free battle."""
    s, order = given.before.scenario, given.order
    yield f"{s.turn_name} {given.before.turn}: {order.title}"
    yield from (f"  {line}" for line in log_lines(given.log))
    if swing:
        yield f"  {swing_text(s, swing)}"


def fight_text(scenario: Scenario, fight: Fight, swings: Sequence[Swing]) -> str:
    lines = [*_opening(scenario)]
    for given, swing in zip(fight.given, swings, strict=True):
        lines += ["", *given_lines(given, swing)]
    return "\n".join([*lines, fight_ending(scenario, fight, swings)])


def fight_ending(scenario: Scenario, fight: Fight, swings: Sequence[Swing]) -> str:
    ending = filter(None, [reckoning(scenario, swings), scenario.ending(fight.end.result)])
    return "\n".join(["", *ending])
