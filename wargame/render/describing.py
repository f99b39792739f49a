"""A panel as text, with the numbers that its pictures show. This is what nbval checks."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np

from wargame.core.ruling import Ruling
from wargame.render import plots
from wargame.render.layers import Path, layers
from wargame.render.text import columns, measure_lines
from wargame.scene.inks import Ink
from wargame.scene.shapes import Board, Chart, Scene


def board_lines(
    legend: Mapping[str, Ink], paths: Mapping[Ink, Path], labels: Iterable[object]
) -> Iterator[str]:
    """Each legend entry with the area or length that is drawn for it."""
    for name, ink in legend.items():
        yield f"{name} ({_extent(paths[ink], ink)})"
    yield "Labels: " + "; ".join(map(str, labels))


def _extent(path: Path, ink: Ink) -> str:
    (x, y), (to_x, to_y) = path[:-1].T, path[1:].T
    if not ink.fill:
        return f"length {np.nansum(np.hypot(to_x - x, to_y - y)) + 1e-3:.1f}"
    twice = np.nansum(x * to_y - to_x * y)
    return f"area {abs(twice) / 2 + 1e-2:.0f}"


def chart_lines(chart: Chart, paths: Iterable[Path]) -> Iterator[str]:
    yield f"{chart.title} against {chart.x_label}"
    for series, path in zip(chart.series, paths, strict=False):
        points = path[1::5] + np.array([0.42, 0]) if chart.bars else path[:-1]
        pairs = " ".join(f"{round(x, 1) + 0:g}:{y + 1e-6:.3f}" for x, y in points)
        yield f"  {series.name or 'bars'} {pairs}"


def _board(board: Board) -> Iterator[str]:
    drawn = layers(board)
    return board_lines(drawn.legend, drawn.paths, (each.text for each in drawn.labels))


def panel_text(
    ruling: Ruling,
    scene: Scene,
    drawn: Mapping[int, Iterable[str]] | None = None,
    charts: Sequence[str] = (),
) -> str:
    """A live panel gives what its own marks hold: a board by its place, and the charts."""
    lines = [*filter(None, [ruling.verdict, scene.now])]
    for place, board in enumerate(scene.boards):
        lines += (drawn or {}).get(place) or _board(board)
    for measure in ruling.measures.values():
        if not (measure.numeric or measure.detail):
            lines += measure_lines(measure)
    lines += charts or (
        line
        for chart in (*scene.charts, *plots.distributions(ruling))
        for line in chart_lines(chart, (trace.path for trace in plots.traces(chart)))
    )
    for grid in scene.grids:
        lines += [grid.title, *columns([grid.columns, *grid.rows])]
    return "\n".join(lines)
