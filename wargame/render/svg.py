"""Boards and charts as SVG."""

from functools import lru_cache

import numpy as np
from markupsafe import Markup

from wargame.render import plots
from wargame.render.environment import render
from wargame.render.labels import letter_size
from wargame.render.layers import Layers, layers
from wargame.scene.inks import Ink
from wargame.scene.shapes import Board, Chart, Label

_BOARD_WIDTH = 720
_PLOT_LEFT, _PLOT_RIGHT, _PLOT_TOP, _PLOT_BOTTOM = 44, 348, 8, 160

_Transform = tuple[tuple[float, float], tuple[float, float]]
"""The scale and then the shift that turn a point into pixels."""


# The frames of a handout have most of their paths and labels in common, hence these caches.
@lru_cache(maxsize=256)
def _outline(path: bytes, to_pixels: _Transform) -> str:
    scale, shift = to_pixels
    # Adding 0.0 turns -0.0 into 0.0, and the nudge keeps halves from rounding by luck.
    pixels = np.round(np.frombuffer(path).reshape(-1, 2) * scale + shift + 1e-6, 1) + 0.0
    numbers = "%g " * pixels.size % tuple(pixels.ravel().tolist())
    return "".join(f"M{stroke.rstrip()}" for stroke in numbers.split("nan nan ") if stroke)


@lru_cache(maxsize=256)
def _painted(ink: Ink, path: bytes, to_pixels: _Transform) -> Markup:
    return render("ink.svg", ink=ink, outline=_outline(path, to_pixels))


@lru_cache(maxsize=1024)
def _written(label: Label, size: float, to_pixels: _Transform) -> Markup:
    x, y = (round(n * scale + shift) for n, scale, shift in zip(label.at, *to_pixels, strict=True))
    text = Markup('<text x="{}" y="{}" font-size="{}em">{}</text>')
    return text.format(x, y + 4, size, label.text)


def board_svg(board: Board, drawn: Layers | None = None, *, lettered: bool = True) -> Markup:
    """`drawn` is the board's layers, if they are to hand or leave something out."""
    left, bottom, right, top = board.bounds
    zoom, drawn = _BOARD_WIDTH / (right - left), drawn or layers(board)
    to_pixels = (zoom, -zoom), (-left * zoom, top * zoom)
    return render(
        "board.svg",
        board=board,
        letter=round(letter_size(board.bounds) * zoom),
        width=_BOARD_WIDTH,
        height=round((top - bottom) * zoom),
        paths=[_painted(ink, path.tobytes(), to_pixels) for ink, path in drawn.paths.items()],
        labels=[
            _written(label, size, to_pixels)
            for size, labels in ((0.85, drawn.ruler), (1, drawn.labels))
            for label in labels
            if lettered
        ],
    )


def chart_svg(chart: Chart) -> Markup:
    across, up = plots.axes(chart)
    x_zoom = (_PLOT_RIGHT - _PLOT_LEFT) / (across.high - across.low)
    y_zoom = (_PLOT_TOP - _PLOT_BOTTOM) / (up.high - up.low)
    x_shift, y_shift = _PLOT_LEFT - across.low * x_zoom, _PLOT_BOTTOM - up.low * y_zoom
    marked = chart.marker is not None and across.low <= chart.marker <= across.high
    return render(
        "chart.svg",
        chart=chart,
        x_ticks=[(round(x * x_zoom + x_shift), f"{x:g}") for x in across.ticks],
        y_ticks=[
            (round(y * y_zoom + y_shift), f"{y:.0%}" if chart.percent else f"{y:g}")
            for y in up.ticks
        ],
        traces=[
            (trace, _outline(trace.path.tobytes(), ((x_zoom, y_zoom), (x_shift, y_shift))))
            for trace in plots.traces(chart)
        ],
        marker=round((chart.marker or 0) * x_zoom + x_shift) if marked else None,
    )
