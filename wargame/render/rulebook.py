"""The table of what can be checked against a rulebook."""

from collections.abc import Sequence
from dataclasses import replace

from markupsafe import Markup

from wargame.core import catalogue, checks
from wargame.core.fields import Control
from wargame.core.overrides import Values
from wargame.core.piece import Unit
from wargame.files.house_rules import HouseRules
from wargame.play.learning import checking
from wargame.play.learning.checking import Row
from wargame.render import html
from wargame.render.environment import render
from wargame.scene.shapes import Grid
from wargame.wording import spoken

NONE = "not given"


def as_it_stands(row: Row) -> Unit:
    assert row.unit
    checked = checks.in_force().get(row.id)
    return checked.value if checked else row.unit


def boxes(row: Row, mine: HouseRules) -> list[Control]:
    """A value that is already a house rule is offered as that, to be confirmed."""
    if row.unit:
        return checking.figures(as_it_stands(row))
    control, checked = Values.entry(row.id).control, checks.in_force().get(row.id)
    return [
        replace(control, value=checked.value if checked else mine.values.get(row.id, control.value))
    ]


def typed(control: Control) -> str:
    """Its value as one would type it."""
    if control.kind == "words":
        return ", ".join(spoken(each) or "-" for each in control.value)
    if control.value is None:
        return NONE
    return control.value if control.kind == "text" else spoken(control.value)


def _options(control: Control) -> list[str]:
    if control.kind == "flag":
        return ["yes", "no"]
    listed = [spoken(each) for each in control.choices] if control.kind == "choice" else []
    return [NONE, *listed] if listed and control.optional else listed


def count(rows: Sequence[Row]) -> Markup:
    left = [each for each in rows if each.id not in checks.in_force()]
    guesses = sum("assumed" in each.status for each in left)
    return render("count.html", left=len(left), guesses=guesses, of=len(rows))


def _finding(row: Row) -> str:
    """What the workbook had, where the rulebook says otherwise."""
    usual = checking.figures(row.unit) if row.unit else [Values.entry(row.id).control]
    now = {each.path: each.value for each in boxes(row, HouseRules())}
    was = [
        f"{each.label} {typed(each)}" if row.unit else typed(each) + each.unit
        for each in usual
        if now.get(each.path) != each.value
    ]
    return f"Corrected from {', '.join(was)}." if was else "As the workbook had it."


def _overruled(row: Row, mine: HouseRules) -> str:
    """A house rule outranks both the workbook and the rulebook."""
    if row.id not in mine.values:
        return ""
    usual = Values.entry(row.id).control
    own = typed(replace(usual, value=mine.values[row.id])) + usual.unit
    if row.id in checks.in_force():
        return f"Pages use your house rule, {own}."
    return f"{own} is your house rule. The workbook has {typed(usual)}{usual.unit}."


def table(rows: Sequence[Row], mine: HouseRules) -> Markup:
    listed = [
        (row, boxes(row, mine), checks.in_force().get(row.id), _overruled(row, mine))
        for row in rows
    ]
    return render("rulebook.html", rows=listed, typed=typed, options=_options, finding=_finding)


def still() -> Markup:
    rows = []
    for game in catalogue.games().values():
        with catalogue.sparing_the_others(game.id):
            rows.append((game.title, str(len([*checking.unranked(game.id)]))))
    return Markup('<div class="wg">{}</div>').format(html.grids([Grid("", ("Game", "Rows"), rows)]))
