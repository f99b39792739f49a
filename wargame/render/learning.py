"""Readings side by side, comparisons, sweeps, assumptions and house rules, made ready to show."""

from collections.abc import Sequence
from typing import Any

from markupsafe import Markup

from wargame.core.catalogue import game_of
from wargame.core.fields import Control
from wargame.core.model import Model
from wargame.core.overrides import TABLES
from wargame.core.ruling import Ruling
from wargame.core.section import Section
from wargame.core.situation import Situation
from wargame.files.house_rules import HouseRules
from wargame.forms import controls
from wargame.play.learning.assumptions import Weight
from wargame.play.learning.comparing import compare, points
from wargame.play.learning.readings import Dispute
from wargame.play.learning.settings import piece_of, plain_parts, told
from wargame.play.learning.sweeps import Sample
from wargame.render import html
from wargame.render.environment import render
from wargame.render.text import ruling_text
from wargame.scene.shapes import Chart, Grid, Series
from wargame.wording import counted, noted, spoken


def disputes_html(disputes: Sequence[Dispute]) -> Markup:
    return render("disputes.html", disputes=disputes) if disputes else Markup()


def _idle_settings(section: Section[Any], situation: Situation, ruling: Ruling) -> list[str]:
    """What is not at its default, but plays no part in this ruling. The rest it lists itself."""
    used = {each.path for each in ruling.basis}
    paths = (f"{table}.{id}" for table in TABLES for id in situation.get(table).differences())
    idle = (controls.control(section, situation, path) for path in paths if path not in used)
    return [f"{each.label}: {told(each, each.value)}" for each in idle]


def idle_settings_html(section: Section[Any], situation: Situation, ruling: Ruling) -> Markup:
    line = Markup('<p class="wg-assumed"><b>Changed, but not used in this ruling:</b> {}.</p>')
    idle = _idle_settings(section, situation, ruling)
    return line.format(" · ".join(idle)) if idle else Markup()


def _main_settings(section: Section[Any], situation: Situation) -> list[str]:
    """A line for each piece."""
    groups: dict[str, list[str]] = {}
    for main in controls.main_controls(section, situation):
        for each in (part for part in plain_parts(main) if part.value is not None):
            owner = piece_of(section, situation, each.path)
            groups.setdefault(owner, []).append(f"{each.label}: {told(each, each.value)}")
    listed = sorted(groups.items(), key=lambda group: not group[0])
    return [" – ".join(filter(None, [owner, "; ".join(said)])) for owner, said in listed]


def full_text(section: Section[Any], situation: Situation, ruling: Ruling) -> str:
    """A ruling with enough of its situation to be read in a message."""
    lines = [f"{game_of(section.id).title}: {section.lesson.title}"]
    lines += _main_settings(section, situation)
    lines += ["", ruling_text(ruling)]
    if idle := _idle_settings(section, situation, ruling):
        lines += ["", "Changed, but not used in this ruling", *(f"  - {each}" for each in idle)]
    return "\n".join(lines)


def comparison_html(before: Ruling, after: Ruling, changes: Sequence[str]) -> Markup:
    compared = [each for each in compare(before, after) if not each.measure.detail]
    return render(
        "comparison.html",
        before=before,
        after=after,
        changes=changes,
        compared=compared,
        points=points,
    )


def comparison_charts(before: Ruling, after: Ruling) -> list[Chart]:
    """Both distributions of each measure that is a number, and their difference."""
    charts = []
    for measure, shifts in compare(before, after):
        if measure.numeric and not measure.detail:
            outcomes = [each.outcome for each in shifts]
            columns = zip(*((each.before, each.after, each.change) for each in shifts), strict=True)
            series = [
                Series(name, outcomes, [float(chance) for chance in column])
                for name, column in zip(("Pinned", "Now", "Difference"), columns, strict=True)
            ]
            charts.append(Chart(measure.title, "Exactly", series, bars=True))
    return charts


def sweep_chart(control: Control, samples: Sequence[Sample], measure: str = "") -> Chart:
    """One measure across a sweep; with none named, the headline chance."""
    xs, rulings = [each.value for each in samples], [each.ruling for each in samples]
    across = noted(control.label, control.unit)
    found = [each.measures.get(measure) for each in rulings]
    if (known := next(filter(None, found), None)) is None:
        labels = dict.fromkeys(each.headline.label for each in rulings if each.headline)
        title = f"Chance {' or '.join(labels)}" if labels else "Allowed (100%) or not (0%)"
        series = [Series("", xs, [float(each.chance) for each in rulings])]
        return Chart(title, across, series, marker=control.value)
    if all(each.numeric for each in found if each):
        series = [Series("", xs, [float(each.odds.mean()) if each else 0 for each in found])]
        return Chart(known.title, across, series, "Average", percent=False, marker=control.value)
    series = [
        Series(spoken(outcome), xs, [float(each.odds[outcome]) if each else 0 for each in found])
        for outcome in dict.fromkeys(name for each in found if each for name in each.outcomes())
    ]
    return Chart(known.title, across, series, marker=control.value)


def weights_html(weights: Sequence[Weight]) -> Markup:
    return render("weights.html", weights=weights, told=told)


def in_force_html(rules: HouseRules, target: Model) -> Markup:
    """Names the rules, if a situation or scenario follows any of them."""
    count = sum(
        target.get(table).get(id) == value
        for table in TABLES
        for id, value in rules.get(table).differences().items()
        if game_of(id).id == target.get("game")
    )
    line = Markup('<p class="wg-house">You are playing by “{}”: {} of your own.</p>')
    return line.format(rules.name, counted(count, "rule")) if count else Markup()


def house_rules_html(rules: HouseRules) -> Markup:
    rows = []
    for table in (rules.readings, rules.values):
        for id, value in table.items():
            control = table.entry(id).control
            figures = told(control, value), told(control, control.value)
            rows.append((control.label, game_of(id).title, *figures))
    if not (rows or rules.set_aside):
        return Markup("<p>You have no rules of your own yet.</p>")
    rows.sort(key=lambda row: row[1])
    grid = Grid(rules.name, ("Rule", "Game", "Yours", "Default"), rows)
    listed = html.grids([grid] if rows else [])
    if aside := len(rules.set_aside):
        listed += html.note(f"Kept for a game that is not here: {counted(aside, 'rule')}.")
    return listed
