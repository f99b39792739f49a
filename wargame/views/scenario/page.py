"""What the player and the builder share: the banner, its errors, and the progress of slow odds."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from time import monotonic

import ipywidgets as w

from wargame.files import storage
from wargame.play.battle import Scenario
from wargame.play.forecasts.forecast import Forecast
from wargame.render import html, playthrough
from wargame.views import learning
from wargame.views.board import BoardView
from wargame.views.display import Shown, attempt
from wargame.views.tab import Kept, Tab
from wargame.views.widgets import box, button, markup, plain, reveal, row, toggle_class, update

_WORKING, _CARRYING = "Working out the odds…", "Let go to see the new odds."
_PATIENCE = 0.5
_QUIET = 0.1
"""Seconds to wait for another gesture, before work that it would waste."""
_BREATH = 0.001
"""Seconds in which the kernel can take a gesture, between two pieces of that work."""


class Page(Shown):
    forecast: Forecast
    table: BoardView

    def __init__(self, name: str) -> None:
        self.tab = Tab(name, lambda scenario, _: self.open(scenario))
        self._opening: Scenario | None = None
        self.banner, self.notice = markup(), markup()
        self.bar = w.FloatProgress(description="Working out the odds", max=1, **plain())
        self.stop = button("Stop", self._stop)
        self._working, self.veil = row(self.bar, self.stop), markup("", "wg-veil")
        self._head = box([box([self.banner, self.veil], "wg-veiled"), self._working])
        self._began = monotonic()
        self._refining: asyncio.Task[None] | None = None
        self._refined: tuple[object, ...] = ()
        self._idle()
        reveal(self._working, False)

    def cover(self, message: str) -> None:
        """Hide the odds, which are out of date. They keep their room, or the table would jump."""
        self.veil.value = playthrough.veil(message) if message else ""

    def _idle(self, idle: bool = True) -> None:
        toggle_class(self._working, "wg-idle", idle)

    def progress(self, share: float) -> None:
        """For work that a gesture waits on."""
        if monotonic() - self._began > _PATIENCE:
            self.cover(_WORKING)
        self._advance(share)

    def _advance(self, share: float) -> None:
        if monotonic() - self._began > _PATIENCE:
            self._idle(False)
            update(self.bar, value=round(share, 2))

    def guarded(self, action: Callable[[], object]) -> bool:
        """Whether the action worked. If not, the reason takes the place of the answer."""
        self._began = monotonic()
        toggle_class(self._head, "wg-trouble", False)
        worked = attempt(action, self._complain)
        if worked:
            self.settle()
        else:
            self._cancel()
            self.cover("")
        return worked

    def settle(self) -> None:
        """After any change, show the odds and go on to improve any that are estimates. With no
        kernel to do that between the reader's gestures, they stay rough."""
        self._idle()
        self.cover(_CARRYING if self.table.carrying else "")
        if self.table.carrying:
            self._cancel()
            return
        self.tab.keep(self._address)
        # The bar has its room whenever it may be needed, so that nothing moves when it comes.
        reveal(self._working, bool(self.forecast.estimates))
        with suppress(RuntimeError):
            loop = asyncio.get_running_loop()
            if self._asked() != self._refined:
                self._cancel()
                self._refined, self._refining = self._asked(), loop.create_task(self._refine())

    def saved(self) -> Scenario:
        raise NotImplementedError

    def _address(self) -> Kept | None:
        scenario = self.saved()
        return (
            None if self._opening in (None, scenario) else (storage.to_document(scenario), "mine=")
        )

    def _asked(self) -> tuple[object, ...]:
        return self.forecast, id(self.forecast.play.now), self.forecast.estimates

    async def _refine(self) -> None:
        await asyncio.sleep(_QUIET)
        forecast, going = self.forecast, True
        shares = forecast.refine()

        def work() -> None:
            nonlocal going
            before, share = forecast.work_done, next(shares, None)
            if going := share is not None:
                self._advance(share or 0)
            if forecast.work_done != before:
                self.show_odds()
                self.cover("")

        while attempt(work, self._complain) and going:
            await asyncio.sleep(_BREATH)
        self._idle()

    def _cancel(self) -> None:
        if self._refining:
            self._refining.cancel()
        self._refined = ()
        self._idle()

    def _stop(self) -> None:
        """The estimate stays as it is, with its margin, until something changes."""
        self._cancel()
        self._refined = self._asked()

    def show_odds(self) -> None:
        raise NotImplementedError

    def _complain(self, message: str) -> None:
        self.banner.value = html.problem(message)
        toggle_class(self._head, "wg-trouble", True)

    def open(self, scenario: Scenario) -> None:
        """Show a scenario, under the reader's house rules wherever it lays down none itself."""
        scenario = learning.with_house_rules(scenario)
        self.load(scenario)
        self.notice.value = learning.house_rules_notice(scenario)

    def load(self, scenario: Scenario) -> None:
        raise NotImplementedError

    def _begin(self, start: Scenario) -> None:
        """Open what the page's own link carries, or else `start`."""
        self.open(start)
        self._opening = self.saved()
        self.guarded(self.tab.arrive)
