"""What `wargame play` does with a battle that has no script."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

import wargame
from wargame.cli.options import progress_line
from wargame.dice import Roller

if TYPE_CHECKING:
    from wargame import Battle, Coach, Scenario
    from wargame.play.battle.fighting import Given
    from wargame.play.battle.orders import UnitOrder

_LISTED = 8


def play(scenario: "Scenario", seed: int, *, best: bool, ask: bool, save: Path | None) -> None:
    from wargame.render import narration

    battle = latest = wargame.Battle(scenario)
    with progress_line("the battle") as progress:
        coach = wargame.Coach()
        workbook = coach.choose if best or ask else coach.standing

        def tell(given: "Given") -> None:
            nonlocal latest
            latest = given.after
            if ask:
                click.echo("\n".join(["", *narration.given_lines(given)]))
            else:
                progress(given.before.turn / (scenario.turns + 1))

        try:
            us = partial(_asked, coach) if ask else workbook
            fight = wargame.fight(battle, us, workbook, Roller(seed), tell)
            latest, swings = fight.end, coach.review(fight.given)
        finally:
            if save:
                wargame.save(latest, save)
    story = narration.fight_ending if ask else narration.fight_text
    click.echo(f"{story(scenario, fight, swings)}\nSeed {seed}.")


def _asked(coach: "Coach", battle: "Battle", units: list[str]) -> "UnitOrder | None":
    from wargame.render import narration, text

    ranked = coach.rank(battle, units)
    if not any(each.order for each in ranked):
        return None
    rows = [
        (
            f"{place + 1}.",
            narration.option_chance(outlook, False),
            order.title if order else "No more orders",
            narration.standing_of(place, outlook, close),
        )
        for place, (order, outlook, close) in enumerate(ranked)
    ]
    click.echo(f"\n{battle.scenario.turn_name} {battle.turn}: orders for {', '.join(units)}")
    shown, choices = rows[:_LISTED], [*map(str, range(len(rows) + 1)), "all", "stop"]
    while True:
        click.echo("\n".join(text.columns(shown)))
        question = "Order (0 for no more, all to list every one, or stop)"
        typed = click.prompt(question, "1", type=click.Choice(choices), show_choices=False)
        if typed == "stop":
            raise click.exceptions.Exit
        if typed != "all":
            return ranked[int(typed) - 1].order if int(typed) else None
        shown = rows
