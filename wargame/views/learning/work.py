"""Work that may be too slow to do again on every move."""

from collections.abc import Callable, Iterator, Sequence
from time import perf_counter
from typing import TypeVar

import ipywidgets as w

from wargame.views.desk import Desk
from wargame.views.widgets import Widget, button, plain, reveal, row, stack, toggle_class, update

T = TypeVar("T")
QUICK, SLOW = 0.05, 0.08
"""Seconds. Quick work keeps up with the controls; slow work shows a progress bar."""


class Work:
    """Keeps `result` up to date or, if that is slow, hides it behind a button until asked."""

    def __init__(self, panel: Desk, job: Callable[[], object], result: Widget) -> None:
        self._job, self._result, self._took = job, result, 0.0
        self.again = button("Work it out again", lambda: panel.guarded(self.run), primary=True)
        self.progress = w.IntProgress(description="Working", **plain())
        self.widget = stack(row(self.again, self.progress), result)
        reveal(self.progress, False)

    def run(self) -> None:
        self._outdated(True)
        started = perf_counter()
        self._job()
        self._took = perf_counter() - started
        self._outdated(False)

    def refresh(self) -> None:
        if self._took < QUICK:
            self.run()
        else:
            self._outdated(True)

    def _outdated(self, outdated: bool) -> None:
        if not outdated or self._took >= QUICK:
            reveal(self.again, outdated)
            toggle_class(self._result, "wg-outdated", outdated)

    def counted(self, items: Sequence[T]) -> Iterator[T]:
        """The items, with a progress bar once they have taken a while."""
        started = perf_counter()
        try:
            for done, item in enumerate(items):
                if perf_counter() - started > SLOW:
                    update(self.progress, max=len(items), value=done)
                    reveal(self.progress, True)
                yield item
        finally:
            reveal(self.progress, False)
