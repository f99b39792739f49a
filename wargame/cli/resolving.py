"""`wargame rules` and `wargame resolve`."""

import click

import wargame
from wargame.cli import scenarios
from wargame.cli.options import json_flag, plays_option, print_json
from wargame.core import catalogue
from wargame.core.situation import Situation
from wargame.render import text


@click.command()
@json_flag
def rules(as_json: bool) -> None:
    """List the clauses of every game."""
    if as_json:
        print_json([vars(clause) for clause in catalogue.clauses().values()])
        return
    for lesson in catalogue.lessons().values():
        click.echo(f"{lesson.id}: {catalogue.game_of(lesson.id).title}, {lesson.title}")
        rows = [(catalogue.citation(clause.id), clause.summary) for clause in lesson.clauses]
        click.echo("\n".join(text.columns(rows)) + "\n")


@click.command()
@click.argument("source", metavar="FILE_OR_LINK")
@plays_option
@json_flag
def resolve(source: str, plays: int | None, as_json: bool) -> None:
    """Print the ruling on a situation, or the odds of a scenario. Those are exact where that is
    quick. Ctrl-C stops a long estimate, and prints it as it stands."""
    if not isinstance(subject := scenarios.opened(source), Situation):
        scenarios.print_forecast(subject, plays, as_json)
    elif as_json:
        print_json(wargame.resolve(subject).to_dict())
    else:
        click.echo(text.ruling_text(wargame.resolve(subject)))


COMMANDS = [rules, resolve]
