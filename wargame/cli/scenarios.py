"""`wargame play`, and what `wargame resolve` does with a scenario."""

from itertools import takewhile
from pathlib import Path
from random import randrange
from typing import TYPE_CHECKING

import click

import wargame
from wargame.cli import fighting
from wargame.cli.options import print_json, progress_line, stoppable
from wargame.core.situation import Situation
from wargame.dice import NeedDice
from wargame.errors import InputError

if TYPE_CHECKING:
    from wargame.files.storage import Subject
    from wargame.play.battle import Scenario
    from wargame.play.forecasts.forecast import Forecast


def opened(source: str) -> "Subject":
    """A file, a link, or the shipped scenario of that name."""
    if source.replace("-", "").isalnum() and len(source) < 40 and not Path(source).exists():
        from wargame.files import scenarios

        return scenarios.scenario(source)
    return wargame.load(source)


def opened_scenario(source: str) -> "Scenario":
    if isinstance(found := opened(source), Situation):
        raise InputError("that is one situation, not a scenario; use `wargame resolve`")
    return found


def print_forecast(scenario: "Scenario", plays: int | None, as_json: bool) -> None:
    from wargame.play.battle import Play
    from wargame.play.forecasts.forecast import Forecast
    from wargame.render import narration

    with progress_line("the odds") as progress:
        found = Forecast(Play(scenario), progress, plays=plays, rough=True)
        # Survival may need an estimate of its own.
        if found.survival_plays or not found.exact or found.now().plays:
            with stoppable() as stop:
                for share in takewhile(lambda _: not stop.is_set(), found.refine()):
                    progress(share)
        answer = found.to_dict() if as_json else narration.forecast_text(found)
    if as_json:
        print_json(answer)
    else:
        click.echo(answer)


@click.command()
@click.argument("source", metavar="SCENARIO", required=False)
@click.option("--seed", type=int, help="The same seed gives the same dice.")
@click.option("--best", is_flag=True, help="Take the best option at each decision, not the first.")
@click.option("--ask", is_flag=True, help="Stop at each step for its option and your own dice.")
@click.option("--save", type=click.Path(path_type=Path), help="Keep the play in this file.")
def play(source: str | None, seed: int | None, best: bool, ask: bool, save: Path | None) -> None:
    """Play a scenario and narrate it. SCENARIO is a file, a link, or the name of one that comes
    with the workbook; leave it out to list those.

    A battle with no script is fought by standing orders or, with --best, by the workbook's own
    opponent on both sides. With --ask you give our side's orders against that opponent."""
    from wargame.files import scenarios
    from wargame.play.battle import Play
    from wargame.play.forecasts.forecast import Forecast
    from wargame.render import narration, text

    if source is None:
        click.echo("\n".join(text.columns(list(scenarios.titles().items()), "")))
        return
    scenario = opened_scenario(source)
    seed = randrange(10_000) if seed is None else seed
    game = Play(scenario, seed)
    if game.now.free:
        fighting.play(scenario, seed, best=best, ask=ask, save=save)
        return
    with progress_line("the odds") as progress:
        forecast = Forecast(game, progress, rough=True)
        if ask:
            _converse(forecast)
        else:
            while not (game.over or game.held):
                advice = forecast.advice() if best else ()
                game.step(option=advice[0].option if advice else 0)
        story = forecast.standing() if ask else narration.log_text(forecast)
    click.echo(f"{story}\nSeed {game.seed}.")
    if save:
        wargame.save(game.saved(), save)


def _converse(forecast: "Forecast") -> None:
    from wargame.render import narration

    game = forecast.play
    click.echo(narration.log_text(forecast))
    click.echo("At each step, type your dice, or nothing to roll, or: back, restart, stop.")
    while due := game.next:
        click.echo(f"\nNext: {due.line.title}")
        option = _choice(forecast) if due.line.step.options else 0
        if not _take(forecast, option):
            return
        swing = forecast.chances.review(game.past[-2:])
        click.echo("\n".join(narration.moment_lines(game.scenario, game.now, *swing)))


def _choice(forecast: "Forecast") -> int:
    from wargame.render import narration

    assert forecast.play.next
    moves = forecast.play.next.line.moves
    click.echo("\n".join(narration.advice_lines(forecast)))
    return int(click.prompt("Option", 1, type=click.IntRange(1, len(moves))))


def _take(forecast: "Forecast", option: int) -> bool:
    """Ask until the step has all of its dice. False if the player would rather stop."""
    game, dice, question = forecast.play, "", "Dice"
    while (typed := click.prompt(question, "", show_default=False).strip()).lower() != "stop":
        if command := {"back": game.back, "restart": game.restart}.get(typed.lower()):
            command()
            return True
        try:
            game.step(f"{dice} {typed}", option)
            return True
        except NeedDice as need:
            dice, question = f"{dice} {typed}", need.problem.partition(";")[0]
        except InputError as error:
            click.echo(error.problem, err=True)
    return False


COMMANDS = [play]
