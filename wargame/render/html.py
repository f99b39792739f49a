"""The parts of a page as HTML, for the live panel and for pictures that need no kernel."""

from base64 import b64encode
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, get_args

from markupsafe import Markup

from wargame.core.catalogue import game_of
from wargame.core.ruling import Ruling, Use
from wargame.dice import Throw
from wargame.render import plots
from wargame.render.environment import render
from wargame.render.glossary import explainer
from wargame.render.layers import layers
from wargame.render.svg import board_svg, chart_svg
from wargame.scene.inks import PAPER, Ink
from wargame.scene.shapes import Board, Chart, Grid, Scene


def verdict(ruling: Ruling, now: str = "", *, after_order: bool = False) -> Markup:
    """`now` is how things stand. After an order, a refusal is no rebuke: it is of the next one."""
    lesson = game_of(ruling.section).lessons[ruling.section]
    tone, badge = ("yes", lesson.badge) if ruling.allowed else ("no", "Not allowed")
    if after_order:
        tone, badge = "yes" if ruling.allowed else "over", "Next order"
    text, guesses = f"{now} {ruling.verdict}".strip(), len(ruling.guesses)
    return render("verdict.html", tone=tone, badge=badge, text=text, guesses=guesses)


def problem(message: object) -> Markup:
    return render("verdict.html", tone="problem", badge="Check this", text=str(message), guesses=0)


def note(text: str) -> Markup:
    return Markup('<p class="wg-score">{}</p>').format(text)


def working(ruling: Ruling) -> Markup:
    """The arithmetic, the reasons, and whatever is not at its default."""
    sums, why, routine = map(ruling.reasons_for, get_args(Use))
    if not (sums or why):
        why, routine = routine, []
    reasons = {"sums": sums, "why": why, "routine": routine}
    worked = render("working.html", ruling=ruling, used=ruling.used, **reasons)
    return explainer(game_of(ruling.section))(worked)


def assumed(ruling: Ruling) -> Markup:
    return render("assumed.html", ruling=ruling)


def outcomes(ruling: Ruling) -> Markup:
    """A bar for each outcome of the measures that are told in words; numbers get a chart."""
    measures = [each for each in ruling.measures.values() if not (each.numeric or each.detail)]
    return render("outcomes.html", measures=measures, in_full=False)


def fractions(ruling: Ruling) -> Markup:
    """Every measure, with each fraction in full."""
    return render("outcomes.html", measures=ruling.measures.values(), in_full=True)


def legend(entries: Mapping[str, Ink], title: str = "", ground: Ink = PAPER) -> Markup:
    return _legend(tuple(entries.items()), title, ground)


@lru_cache(maxsize=64)
def _legend(entries: tuple[tuple[str, Ink], ...], title: str, ground: Ink) -> Markup:
    return render("legend.html", entries=entries, title=title, ground=ground)


def chart_heading(chart: Chart) -> Markup:
    entries = {t.name: Ink(0, stroke=t.colour, width=t.width or 8) for t in plots.traces(chart)}
    return legend({name: ink for name, ink in entries.items() if name}, chart.title)


def grids(tables: Sequence[Grid]) -> Markup:
    return render("grids.html", grids=tables)


def log(throws: Sequence[Throw], values: Mapping[str, Any]) -> Markup:
    """Each roll as dice, with its clause."""
    return render("log.html", throws=throws, values=values)


def image(svg: str, alt: str) -> Markup:
    """SVG as an image, which an untrusted notebook shows where it would strip the SVG itself."""
    source = b64encode(svg.encode()).decode()
    return Markup('<img class="wg-image" alt="{}" src="data:image/svg+xml;base64,{}">').format(
        alt, source
    )


def board_figure(board: Board, *, reveal: bool = True) -> Markup:
    drawn = layers(board, reveal=reveal)
    picture = image(board_svg(board, drawn), board.title or board.view or "The table")
    return picture + legend(drawn.legend, board.title or board.view, board.ground)


def chart_figure(chart: Chart) -> Markup:
    return chart_heading(chart) + image(chart_svg(chart), chart.title)


def picture(ruling: Ruling, scene: Scene) -> Markup:
    """The whole panel, standing still."""
    charts = [*plots.distributions(ruling), *scene.charts]
    return render(
        "picture.html",
        verdict=verdict(ruling, scene.now),
        boards=map(board_figure, scene.boards),
        cards=[working(ruling), outcomes(ruling), *map(chart_figure, charts)],
        wide=[assumed(ruling), log(scene.dice, ruling.used), grids(scene.grids)],
    )
