"""`wargame rules` and `wargame resolve`."""

from itertools import groupby

import click

import wargame
from wargame.cli import scenarios
from wargame.cli.options import json_flag, plays_option, print_json
from wargame.core import catalogue
from wargame.core.situation import Situation
from wargame.core.teaching import Term
from wargame.errors import InputError
from wargame.render import text


@click.command()
@click.argument("words", nargs=-1)
@json_flag
def rules(words: tuple[str, ...], as_json: bool) -> None:
    """List the clauses of every game, or the clauses and terms that have all of some WORDS."""
    from wargame.play.learning import index

    found = index.search(" ".join(words))
    clauses = index.clauses(found)
    for game in catalogue.games().values():
        with catalogue.sparing_the_others(game.id):
            _ = game.values, game.readings  # An author looks here for mistakes in them too.
    for id, fault in catalogue.FAULTS.items():
        click.echo(f"{id} is left out: {fault}", err=True)
    if as_json:
        print_json([vars(clause) for clause in clauses])
        return
    if not found:
        raise InputError("no rule has all of those words; try fewer")
    for game, term, _ in found if words else ():
        if isinstance(term, Term):
            click.echo(f"{term.name} ({game.title}): {term.means}\n")
    for id, listed in groupby(clauses, lambda clause: clause.section):
        click.echo(f"{id}: {catalogue.game_of(id).title}, {catalogue.lessons()[id].title}")
        rows = [(catalogue.citation(clause.id), clause.summary) for clause in listed]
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
