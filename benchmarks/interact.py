"""The baseline for a repaint: the same answer and scene, drawn by `interact` with matplotlib."""

from collections.abc import Sequence
from time import sleep
from typing import Any

import ipywidgets
from matplotlib import pyplot

import wargame
from benchmarks.moves import sliders
from wargame.render import plots
from wargame.render.layers import layers
from wargame.render.text import ruling_text
from wargame.scene.shapes import Board, Chart


def _show(boards: Sequence[Board], charts: Sequence[Chart], text: str) -> None:
    count = len(boards) + len(charts)
    axes: Any = iter(pyplot.subplots(1, count, figsize=(12, 5), squeeze=False)[1][0])
    for board, on in zip(boards, axes, strict=False):
        drawn = layers(board)
        for ink, path in drawn.paths.items():
            paint = on.fill if ink.fill else on.plot
            paint(*path.T, color=ink.fill or ink.stroke, alpha=ink.opacity)
        for label in drawn.labels:
            on.text(*label.at, label.text)
        on.set(xlim=board.bounds[::2], ylim=board.bounds[1::2], aspect="equal")
    for chart, on in zip(charts, axes, strict=True):
        for series in chart.series:
            (on.bar if chart.bars else on.plot)(series.x, series.y)
        on.set(title=chart.title, xlabel=chart.x_label)
    pyplot.show()
    print(text)


def _section(id: str) -> None:
    section = wargame.section(id)
    control = sliders(section, section.opening)[0]

    def draw(value: float) -> None:
        situation = section.change(section.opening, {control.path: value})
        ruling = section.resolve(situation)
        scene = section.scene(situation, ruling)
        _show(scene.boards[:1], [*scene.charts, *plots.distributions(ruling)], ruling_text(ruling))

    slider = ipywidgets.FloatSlider(
        control.value, min=control.low, max=control.high, step=control.step
    )
    ipywidgets.interact(draw, value=slider)


def page(id: str) -> None:
    _section(id)
    # Voilà can miss the cell's reply, and wait for ever, if it comes while an `Output` is syncing.
    sleep(0.5)
