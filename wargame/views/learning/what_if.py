"""What if: the present situation beside a pinned one, and a curve for any numeric control."""

import ipywidgets as w

from wargame.files.spreadsheets import csv_text
from wargame.play.learning import sweeps
from wargame.play.learning.comparing import differences
from wargame.play.learning.settings import every_control, full_label
from wargame.render.learning import comparison_charts, comparison_html, sweep_chart
from wargame.scene.shapes import Chart
from wargame.views.charts import ChartView
from wargame.views.desk import Desk
from wargame.views.form import Form, Row
from wargame.views.gallery import Gallery
from wargame.views.learning.work import Work
from wargame.views.picker import Picker
from wargame.views.transfer import download_link
from wargame.views.widgets import box, button, markup, plain, row, stack


class WhatIf:
    """Opening it pins the situation."""

    def __init__(self, panel: Desk) -> None:
        self._panel, self._pinned = panel, (panel.situation, panel.ruling)
        self._state = panel.history.present
        self.pin = button("Pin the present situation", lambda: panel.guarded(self._pin))
        self.back = button("Back to the pinned one", lambda: panel.guarded(self._back))
        self.picker = Picker("Change", lambda: panel.guarded(self.refresh))
        self.form, self.comparison = Form(panel.edit), markup()
        self.charts = Gallery[Chart](ChartView, "wg-cards")
        self.widget = stack(
            row(self.picker.widget, self.pin, self.back),
            self.form.widget,
            box([self.comparison, self.charts.widget]),
        )

    def _pin(self) -> None:
        self._pinned = self._panel.situation, self._panel.ruling
        self._state = self._panel.history.present
        self.refresh()

    def _back(self) -> None:
        self._panel.go_to(self._state)

    def refresh(self) -> None:
        panel, (pinned, before) = self._panel, self._pinned
        known = every_control(panel.section, panel.situation)
        labels = {path: full_label(panel.section, panel.situation, c) for path, c in known.items()}
        self.picker.offer(labels)
        self.form.show([Row(known[self.picker.path])])
        changes = differences(panel.section, pinned, panel.situation)
        self.comparison.value = comparison_html(before, panel.ruling, changes)
        self.charts.show(comparison_charts(before, panel.ruling) if changes else [])


class Sweep:
    def __init__(self, panel: Desk) -> None:
        self._panel, self._setting = panel, False
        self._samples: list[sweeps.Sample] = []
        self.picker = Picker("Sweep", lambda: panel.guarded(self._picked))
        self.shown = Picker("Show", lambda: panel.guarded(self._draw))
        self.ends = [w.FloatText(description=label, **plain()) for label in ("from", "to")]
        for end in self.ends:
            end.add_class("wg-end")
            end.observe(lambda _: self._setting or panel.guarded(self.work.run), "value")
        self.chart, self.download = ChartView(), markup()
        result = box([self.chart.widget, row(self.shown.widget, self.download)], "wg-curve")
        self.work: Work = Work(panel, self._sweep, result)
        self.widget = stack(row(self.picker.widget, *self.ends), self.work.widget)

    def _picked(self) -> None:
        stops, self._setting = sweeps.spread(self._known[self.picker.path]), True
        self.ends[0].value, self.ends[1].value = stops[0], stops[-1]
        self._setting = False
        self.work.run()

    def refresh(self) -> None:
        swept = self.picker.path
        self._known = sweeps.numeric_controls(self._panel.section, self._panel.situation)
        self.picker.offer({path: control.label for path, control in self._known.items()})
        (self.work.refresh if self.picker.path == swept else self._picked)()

    def _sweep(self) -> None:
        section, situation, path = self._panel.section, self._panel.situation, self.picker.path
        stops = sweeps.spread(self._known[path], *(end.value for end in self.ends))
        self._samples = sweeps.samples(section, situation, path, self.work.counted(stops))
        rows = sweeps.table(path, self._samples)
        text = csv_text([rows[0], *(each.values() for each in rows)])
        self.download.value = download_link("Download as CSV", f"{section.id}-sweep.csv", text)
        titles = {n: m.title for _, ruling in self._samples for n, m in ruling.measures.items()}
        self.shown.offer({"": "The chance of success", **titles})
        self._draw()

    def _draw(self) -> None:
        self.chart.show(sweep_chart(self._known[self.picker.path], self._samples, self.shown.path))
