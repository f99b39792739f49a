"""`wargame sweep`, `wargame balance` and `wargame place`."""

import json
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import click

import wargame
from wargame.cli.options import json_flag, plays_option, print_json, progress_line
from wargame.cli.scenarios import opened_scenario
from wargame.errors import InputError, quoted

if TYPE_CHECKING:
    import pandas as pd


def _worked_out(work: Callable[[Callable[[int, int], object]], "pd.DataFrame"]) -> "pd.DataFrame":
    with progress_line("the odds") as progress:
        return work(lambda done, total: progress(done / total))


def _show(frame: "pd.DataFrame", as_json: bool, in_words: Callable[[], str]) -> None:
    if as_json:
        print_json(json.loads(frame.reset_index().to_json(orient="records", double_precision=15)))
    else:
        click.echo(in_words())


def _value(text: str) -> Any:
    with suppress(ValueError):
        if isinstance(found := json.loads(text), int | float):
            return found
    return {"yes": True, "no": False}.get(text.lower(), text)


def _values(path: str, text: str) -> list[Any] | range | None:
    """Reads "4,6,8", "Sherman,Cromwell" or "4..12". None stands for the path's own range."""
    low, dots, high = (_value(each.strip()) for each in text.partition(".."))
    if not dots:
        return [_value(each.strip()) for each in text.split(",")] if text else None
    if not (type(low) is type(high) is int and low <= high):
        raise InputError(
            f"should run up between whole numbers, as 4..12 does, not {quoted(text)}", path
        )
    return range(low, high + 1)


@click.command()
@click.argument("source", metavar="SCENARIO")
@click.argument("paths", metavar="PATH[=VALUES] [PATH[=VALUES]]", nargs=-1, required=True)
@plays_option
@json_flag
def sweep(source: str, paths: tuple[str, ...], plays: int | None, as_json: bool) -> None:
    """Print a scenario's odds as one or two things change. For example: Panther.armour=6..12,
    "Sherman 1.unit=Sherman,Cromwell", or just turns."""
    from wargame.render import fairness

    scenario = opened_scenario(source)
    wanted = {
        path: _values(path, text) for path, _, text in (each.partition("=") for each in paths)
    }
    if len(wanted) < len(paths):
        raise InputError("that is the same path twice; give it once, with all of its values")
    frame = _worked_out(lambda told: wargame.sweep(scenario, wanted, progress=told, plays=plays))
    _show(frame, as_json, lambda: fairness.table_text(scenario, frame))


@click.command()
@click.argument("source", metavar="SCENARIO")
@plays_option
@json_flag
def balance(source: str, plays: int | None, as_json: bool) -> None:
    """Find the single changes that bring a scenario nearest to even."""
    from wargame.render import fairness

    scenario = opened_scenario(source)
    frame = _worked_out(lambda told: wargame.balance(scenario, told, plays=plays))
    frame = frame.drop(columns="scenario")
    _show(frame, as_json, lambda: fairness.table_text(scenario, frame))


@click.command()
@click.argument("source", metavar="SCENARIO")
@click.argument("unit")
@click.option("--spacing", type=float, help="Inches or hexes between the spots.")
@plays_option
@json_flag
def place(source: str, unit: str, spacing: float | None, plays: int | None, as_json: bool) -> None:
    """Map the chance for a unit's side, with that unit starting at each spot on the table."""
    from wargame.render import fairness

    scenario = opened_scenario(source)
    frame = _worked_out(
        lambda told: wargame.placement(scenario, unit, told, spacing=spacing, plays=plays)
    )
    _show(frame, as_json, lambda: fairness.map_text(scenario, unit, frame))


COMMANDS = [sweep, balance, place]
