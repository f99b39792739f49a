"""Live charts."""

from collections.abc import Iterator

import bqplot as bq
import numpy as np

from wargame.render import html, plots
from wargame.render.describing import chart_lines
from wargame.scene.inks import Ink
from wargame.scene.shapes import Chart
from wargame.views.marks import Pen
from wargame.views.widgets import box, markup, plain, update

_MARKER = Ink(0, stroke="#8a8f98", width=1.5, dashed=True)


class ChartView:
    def __init__(self) -> None:
        self._chart = Chart("", "", ())
        self._scales = {axis: bq.LinearScale(allow_padding=False) for axis in "xy"}
        self._axes = {
            "x": bq.Axis(scale=self._scales["x"], grid_lines="none", label_offset="32px"),
            "y": bq.Axis(scale=self._scales["y"], side="left", label_offset="34px"),
        }
        self._shown: dict[str, plots.Axis] = {}
        self._pens: list[Pen] = []
        self._marker, self._heading = Pen(self._scales), markup()
        self.figure = bq.Figure(
            axes=list(self._axes.values()),
            scale_x=self._scales["x"],
            scale_y=self._scales["y"],
            fig_margin={"top": 6, "bottom": 40, "left": 46, "right": 14},
            padding_y=0,
            display_toolbar=False,
            background_style={"fill": "none"},
            _dom_classes=["wg-chart"],
            **plain(),
        )
        self.widget = box([self._heading, self.figure])

    def show(self, chart: Chart) -> None:
        if chart.series != self._chart.series or chart.title != self._chart.title:
            self._plot(chart)
        update(self._axes["x"], label=chart.x_label)
        self._chart, across, up = chart, self._shown["x"], self._shown["y"]
        marked = chart.marker is not None and across.low <= chart.marker <= across.high
        line = [(chart.marker, up.low), (chart.marker, up.high)]
        self._marker.draw({_MARKER: np.array(line, dtype=float)} if marked else {})

    def _plot(self, chart: Chart) -> None:
        # First, because bqplot draws new ticks a frame late, in the format that they found.
        update(self._axes["x"], tick_format="~g")
        y_label, y_format = ("", ".0%") if chart.percent else (chart.y_label, "~g")
        update(self._axes["y"], label=y_label, tick_format=y_format)
        for name, axis in zip("xy", plots.axes(chart), strict=True):
            if axis != self._shown.get(name):
                self._shown[name] = axis
                update(self._scales[name], min=float(axis.low), max=float(axis.high))
                self._axes[name].tick_values = np.array(axis.ticks, dtype=float)
        traces = plots.traces(chart)
        self._pens += [Pen(self._scales) for _ in traces[len(self._pens) :]]
        for pen, trace in zip(self._pens, traces, strict=False):
            ink = Ink(0, trace.colour) if chart.bars else Ink(0, "", trace.colour, 1, trace.width)
            pen.draw({ink: trace.path})
        for pen in self._pens[len(traces) :]:
            pen.draw({})
        update(self.figure, marks=[pen.mark for pen in (*self._pens, self._marker)])
        if _heading(chart) != _heading(self._chart):
            self._heading.value = html.chart_heading(chart)

    def describe(self) -> Iterator[str]:
        """What the marks show, as text."""
        drawn = (path for pen in self._pens for path in pen.drawn().values())
        return chart_lines(self._chart, drawn)


def _heading(chart: Chart) -> list[str]:
    return [chart.title, *(series.name for series in chart.series)]
