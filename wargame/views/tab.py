"""The reader's browser tab: its address, its errors, and the gestures made in it."""

import asyncio
import os
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, ClassVar
from urllib.parse import parse_qsl

import ipywidgets as w
from traitlets import Unicode

from wargame.errors import InputError
from wargame.files import addresses, links, storage
from wargame.files.documents import Document
from wargame.files.storage import Subject
from wargame.views.display import attempt, served_live
from wargame.views.widgets import InBrowser, Widget, module

Kept = tuple[Document, str]
"""A page's state: a file of it, and anything else as a query."""
_QUIET = 0.1
"""Seconds after the last move of a gesture that the address is written."""


class Tab(InBrowser):
    _esm = module("tab.js")
    css_class: ClassVar = "wg-tab"

    address = Unicode().tag(sync=True)
    problem = Unicode().tag(sync=True)
    elsewhere = Unicode().tag(sync=True)
    """The same page, for when this server or notebook cannot bring it back."""

    def __init__(
        self,
        page: str,
        restore: Callable[[Any, str], object] = lambda *_: None,
        returned: Callable[[], object] = lambda: None,
    ) -> None:
        """`restore` is given what an address holds. The reader has `returned` from another tab."""
        place = addresses.binder() if os.getenv("BINDER_REPO_URL") else None
        super().__init__(elsewhere=(place or addresses.local()).page(page))
        self._page, self._restore, self._returned = page, restore, returned
        self._presses, self._held, self._listening = 0, False, False
        self._writing: asyncio.TimerHandle | None = None

    def receive(self, message: Mapping[str, Any]) -> None:
        self._listening = True
        if "held" in message:
            self._presses, self._held = self._presses + 1, message["held"]
        elif "address" in message:
            attempt(lambda: self.follow(message["address"][1:], links.LONGEST), self.complain)
        elif "returned" in message:
            attempt(self._returned, self.complain)
        else:
            self.send({})  # It only wants to know that the kernel is there.

    def gesture(self, what: Hashable) -> Hashable:
        """The same for every change to `what` until the hand lets go. A key press has none."""
        return (self._presses, what) if self._held else None

    def complain(self, message: str) -> None:
        """Show a message beside whatever the reader touched last, until the next gesture."""
        self.problem = ""  # The same mistake may be made twice.
        self.problem = message

    @contextmanager
    def together(self) -> Iterator[None]:
        """Send every widget's changes as one message, so that they are painted in one frame."""
        if not self._listening:
            yield
            return
        held: list[tuple[str, Any, int]] = []
        data: list[Any] = []

        def hold(widget: Widget, message: Any, buffers: Sequence[Any] | None = None) -> None:
            held.append((widget.model_id, message, len(buffers or ())))
            data.extend(buffers or ())

        send, w.Widget._send = w.Widget._send, hold
        try:
            yield
        finally:
            w.Widget._send = send
            self.send({"together": held}, data)

    def reveal(self, selector: str, block: str = "nearest") -> None:
        """Scroll a part of this tab's view into sight; "gently", only if little of it shows."""
        self.send({"reveal": selector, "block": block})

    @property
    def query(self) -> dict[str, str]:
        """What the page was opened with."""
        return dict(parse_qsl(os.getenv("QUERY_STRING", "") if served_live() else ""))

    def arrive(self, *, by_link: bool = True) -> None:
        """Restore what the page's own address holds, or else, `by_link`, what a link carries."""
        query = os.getenv("QUERY_STRING", "") if served_live() else ""
        if links.carries_code(f"?{query}") and (by_link or _is_own(query)):
            self.follow(query)

    def follow(self, query: str, longest: int = links.MOST_CHARACTERS) -> None:
        subject: Subject = storage.from_link(f"?{query}", longest)
        if storage.page_of(subject) == self._page.replace("scenario-builder", "scenarios"):
            self._restore(subject, query)
        elif not _is_own(query):  # A notebook may have several panels, and one has the address.
            raise InputError(f"belongs on the page {storage.page_of(subject)}", file="link")

    def keep(self, state: Callable[[], Kept | None]) -> None:
        """Put the state in the address, once the hand is still. None is the page as it opens."""

        def write() -> None:
            address = ""
            if kept := state():
                query = f"s={links.encode(kept[0], links.LONGEST)}&{kept[1]}"
                address = ("?" if len(query) < links.MOST_IN_A_QUERY else "#") + query
            self.address = address

        if self._writing:
            self._writing.cancel()
        try:
            loop = asyncio.get_running_loop()
        except RuntimeError:
            attempt(write, self.complain)
        else:
            self._writing = loop.call_later(_QUIET, attempt, write, self.complain)


def _is_own(query: str) -> bool:
    """Whether a page wrote it for itself. A link that was made to share has only the code."""
    return "&mine=" in query
