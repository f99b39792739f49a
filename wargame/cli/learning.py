"""`wargame quiz`."""

from random import randrange

import click

from wargame import rules
from wargame.cli.options import json_flag, print_json
from wargame.core import checks
from wargame.errors import InputError


@click.command()
@click.argument("section_id", metavar="SECTION")
@click.option("--count", type=int, help="How many questions. [default: 10, or one a clause]")
@click.option("--seed", type=int, help="The sheet's number; it always gives the same sheet.")
@click.option("--rules", "rules_file", metavar="FILE", help="Play by this file of house rules.")
@click.option("-o", "--output", metavar="OUT.html", help="Write a sheet with pictures, to print.")
@json_flag
def quiz(
    section_id: str,
    count: int | None,
    seed: int | None,
    rules_file: str | None,
    output: str | None,
    as_json: bool,
) -> None:
    """Print a sheet of questions on a section, with the answers at the end."""
    from wargame.files import documents, house_rules
    from wargame.play.learning.quiz import sheet
    from wargame.render import quiz as shown

    if output and (as_json or not output.lower().endswith((".html", ".htm"))):
        raise InputError("writes a web page; end its name with .html, and leave out --json", "-o")
    section = rules.section(section_id)
    mine = house_rules.load(rules_file) if rules_file else house_rules.HouseRules()
    checks.take_up(mine.vouched())
    base = mine.applied_to(section.opening)
    seed = randrange(1, 10_000) if seed is None else seed
    questions = sheet(section, count, seed, base)
    if output:
        documents.write(output, shown.sheet_page(questions, seed))
    elif as_json:
        print_json([shown.as_data(each) for each in questions])
    else:
        click.echo(shown.sheet_text(questions, seed))


COMMANDS: list[click.Command] = [quiz]
