"""The drawer that sends a situation or a scenario to someone else, and opens theirs."""

import os
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import ipywidgets as w
from markupsafe import Markup

from wargame.errors import InputError
from wargame.files import addresses, documents, links, storage
from wargame.files.storage import Subject
from wargame.render import handouts, html
from wargame.views.sharing.notes import note, tell
from wargame.views.transfer import copy_box, download_link, file_name, uploader
from wargame.views.widgets import button, markup, plain, row, stack


def _misplaced(name: str, subject: Subject) -> InputError:
    return InputError(f"belongs on the page {storage.page_of(subject)}", file=name)


def _stem(subject: Subject) -> str:
    return file_name(getattr(subject, "title", storage.page_of(subject)))


class ShareBox:
    def __init__(
        self,
        get: Callable[[], Subject],
        show: Callable[[Any], object],
        guard: Callable[[Callable[[], object]], object],
    ) -> None:
        """`show` is only ever given what belongs on the same page as whatever `get` returns."""
        self._get, self._show, self._guard = get, show, guard
        self._shared: Subject | None = None
        self._binder, self._local = addresses.binder(), addresses.local()
        self.links, self.file, self.handout, self.outcome = (markup() for _ in range(4))
        self.make = button("Make a handout", lambda: tell(self._make_handout, self.handout))
        self.paste = w.Text(description="Paste a link", continuous_update=False, **plain())
        self.paste.add_class("wg-paste")
        self.paste.observe(lambda change: self._pasted(change.new), "value")
        self.upload = uploader("Open a file", ".toml", self.open_file)
        self.widget = stack(
            self.links,
            row(self.file, self.make, self.handout),
            row(self.paste, self.upload),
            self.outcome,
        )

    def refresh(self) -> None:
        if (subject := self._get()) == self._shared:
            return
        self.links.value = self.file.value = self.handout.value = self.outcome.value = ""
        page, document = storage.page_of(subject), storage.to_document(subject)
        self.file.value = download_link(
            "Save a file", f"{_stem(subject)}.toml", documents.to_toml(document)
        )
        tell(lambda: self._copy_boxes(page, links.encode(document)), self.links)
        self._shared = subject

    def _copy_boxes(self, page: str, code: str) -> Markup:
        here, caveat = self._local.page(page, code), self._local.caveat
        if self._binder is None:
            use = "It opens on this server, or can be pasted into anyone's copy of the workbook."
            return copy_box("Copy link", here) + note(caveat or use)
        boxes = copy_box("Copy link", self._binder.page(page, code))
        boxes += note("It opens for anyone, through Binder, which can take a few minutes to start.")
        # A Binder server is gone within the hour, so its own address is no use to keep.
        if os.getenv("BINDER_REPO_URL"):
            return boxes
        return boxes + copy_box("Copy local link", here) + (caveat and note(caveat))

    def _make_handout(self) -> Markup:
        subject = self._get()

        def progress(share: float) -> None:
            self.handout.value = f"Working out the handout: {int(share * 10) * 10}%"

        progress(0)
        page = handouts.handout(subject, self._binder or addresses.USUAL, progress=progress)
        return download_link("Download the handout", f"{_stem(subject)}.html", page)

    def _pasted(self, text: str) -> None:
        if text.strip():
            self.paste.value = ""
            tell(lambda: self._open("link", storage.from_link(text)), self.outcome)

    def open_file(self, name: str, content: bytes) -> None:
        tell(lambda: self._open(name, storage.from_bytes(name, content)), self.outcome)

    def _open(self, name: str, subject: Subject) -> Markup:
        if storage.page_of(subject) == storage.page_of(self._get()):
            if self._guard(lambda: self._show(subject)) is False:
                return Markup()
            return note("Opened the link." if name == "link" else f"Opened {name}.")
        told = html.problem(_misplaced(name, subject))
        way = Markup('<p><a class="wg-button" href="{}" target="_blank">Open it there</a></p>')
        with suppress(InputError):  # Too much for a link.
            told += way.format(self._local.link(subject))
        return told
