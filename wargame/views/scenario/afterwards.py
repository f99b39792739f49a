"""What is made from a play: its log, its report, and a script."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from wargame.play.battle import Play, Scenario, recording
from wargame.play.forecasts.forecast import Forecast
from wargame.render import narration, umpire
from wargame.render.report import report
from wargame.views.form import Form, Row
from wargame.views.scenario.desk import UmpiresDesk
from wargame.views.scenario.steps import Steps
from wargame.views.transfer import download_link, file_name
from wargame.views.widgets import button, markup, reveal, row, stack


class Log:
    def __init__(self, table: UmpiresDesk) -> None:
        self._table = table
        self._shown: Play | None = None
        self.make = button("Make the report", partial(table.guarded, self._make), primary=True)
        self.downloads, self.log = markup(), markup()
        self.widget = stack(row(self.make, self.downloads), self.log)

    def _make(self) -> None:
        play, progress = self._table.play, self._table.background.progress

        def job() -> Iterator[Callable[[], object]]:
            forecast, stem = Forecast(play, progress, rough=True), file_name(play.scenario.title)
            links = download_link("Download the report", f"{stem}.html", report(forecast, progress))
            text = narration.log_text(forecast) + "\n"
            links += " " + download_link("The log as text", f"{stem}.txt", text)
            yield partial(setattr, self.downloads, "value", links)

        self.downloads.value = "Working it out…"
        self._table.work(job)

    def refresh(self) -> None:
        if (play := self._table.play) is not self._shown:
            self._shown, self.downloads.value = play, ""
            self.log.value = umpire.news(play.scenario, play.past) or "Nothing has been played yet."


class Script:
    def __init__(self, table: UmpiresDesk, kept: Callable[[], object]) -> None:
        self._table, self._kept = table, kept
        keep = partial(table.guarded, self._keep)
        self.keep = button("Keep what has been played as a demonstration", keep, primary=True)
        self.clear = button("Do without a script", lambda: self._edit("steps", ()))
        self.form, self.steps = Form(self._edit), Steps(self._change, table.guarded)
        note = (
            "A demonstration repeats the orders and their dice. Choose a step to add commentary. "
        )
        note += "For a choice, step to that point, give another order, and make it one."
        self.widget = stack(
            row(self.keep, self.clear),
            markup(note, "wg-assumed"),
            self.form.widget,
            self.steps.widget,
        )

    def _keep(self) -> None:
        self._table.revise(recording.demonstration(self._table.play))
        self._kept()

    def _edit(self, path: str, value: Any) -> bool:
        return self._table.guarded(lambda: self._change({path: value}))

    def _change(self, changes: Any) -> None:
        if changes:
            self._table.revise(self._table.scenario.changed(changes), tuple(changes))
        else:
            self.refresh()

    def refresh(self) -> None:
        play, isolated = self._table.play, Scenario.controls()["isolated"]
        reveal(self.keep, recording.is_news(play) and (play.now.free or not play.next))
        reveal(self.clear, bool(play.scenario.steps))
        self.form.show([Row(replace(isolated, value=True))] if play.scenario.isolated else [])
        self.steps.show(play.script)
