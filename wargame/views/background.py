"""Slow work, done beside the kernel so that a gesture never waits for it."""

import asyncio
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from threading import Event, Thread, current_thread
from time import monotonic

from wargame.views.display import attempt, for_a_reader

Job = Callable[[], Iterable[Callable[[], object]]]
"""It yields whatever is to be done to the page. That is done in the kernel's own thread."""
_GIVE_WAY = 0.15
"""Seconds after a gesture in which the processor is left to the repaint."""
_PATIENCE = 0.4
"""Seconds before progress is shown, and between one showing and the next."""


class _Stopped(BaseException):
    """Not an `Exception`, which the work or its guard might take for a failure."""


class Background:
    """One job at a time, so a job has its solvers to itself. A new one stops the last."""

    def __init__(
        self, show: Callable[[float | None], object], complain: Callable[[str], object]
    ) -> None:
        """`show` is told the share that is done, and None at the end."""
        self._show, self._complain = show, complain
        self._thread: Thread | None = None
        self._stopping = Event()
        self._own: dict[Thread, tuple[Event, Callable[[Callable[[], object]], None]]] = {}
        self._resume = self._shown = 0.0

    @property
    def live(self) -> bool:
        """If not, as in a script or a test, a job is done at once and should be brief."""
        with suppress(RuntimeError):
            return current_thread() in self._own or bool(
                for_a_reader() and asyncio.get_running_loop()
            )
        return False

    def give_way(self) -> None:
        self._resume = monotonic() + _GIVE_WAY

    def stop(self) -> None:
        self._stopping.set()
        self._show(None)

    def start(self, job: Job) -> None:
        self.stop()
        if not self.live:
            attempt(lambda: [each() for each in job()], self._complain)
            return
        loop, last, stopping = asyncio.get_running_loop(), self._thread, Event()

        def post(action: Callable[[], object]) -> None:
            if stopping.is_set() or loop.is_closed():
                raise _Stopped
            loop.call_soon_threadsafe(lambda: stopping.is_set() or attempt(action, self._complain))

        def post_all() -> None:
            for each in job():
                post(each)

        def work() -> None:
            if last:
                last.join()
            with suppress(_Stopped):
                self._shown = monotonic()
                self.progress(0)
                attempt(
                    post_all,
                    lambda problem: post(partial(self._complain, problem)),
                )
                post(partial(self._show, None))
            del self._own[current_thread()]

        self._stopping, self._thread = stopping, Thread(target=work, daemon=True)
        self._own[self._thread] = stopping, post
        self._thread.start()

    def tell(self, action: Callable[[], object]) -> None:
        """For a job that is deep in a call, and cannot yield."""
        if own := self._own.get(current_thread()):
            own[1](action)

    def progress(self, share: float) -> None:
        """For a job to call often. This is where it pauses, and where it is stopped."""
        if own := self._own.get(current_thread()):
            stopping, post = own
            while not stopping.is_set() and (wait := self._resume - monotonic()) > 0:
                stopping.wait(wait)
            if stopping.is_set():
                raise _Stopped
            if monotonic() - self._shown > _PATIENCE:
                self._shown = monotonic()
                post(partial(self._show, share))
