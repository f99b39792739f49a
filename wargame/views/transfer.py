"""Getting things out of a page and into it: downloads, the clipboard and uploads."""

import re
from base64 import b64encode
from collections.abc import Callable
from typing import Any

import ipywidgets as w
from markupsafe import Markup

from wargame.render.environment import render
from wargame.views.widgets import Widget, plain


def download_link(label: str, file_name: str, text: str) -> Markup:
    """A link that carries the file in itself, so nothing is written on the server."""
    link = (
        '<a class="wg-button" download="{}" href="data:application/octet-stream;base64,{}">{}</a>'
    )
    return Markup(link).format(file_name, b64encode(text.encode()).decode(), label)


def file_name(title: str) -> str:
    """Without its ending."""
    return re.sub(r"\W+", "-", title.lower()).strip("-")[:60] or "scenario"


def copy_box(label: str, text: str) -> Markup:
    """The text, and a button that copies it."""
    return render("copy.html", label=label, text=text)


def uploader(label: str, accept: str, receive: Callable[[str, bytes], object]) -> Widget:
    """A button that calls `receive` with the name and contents of the file chosen."""
    button = w.FileUpload(description=label, tooltip=label, accept=accept, icon="", **plain())

    def chosen(change: Any) -> None:
        if change.new:
            button.value = ()
            receive(change.new[0]["name"], bytes(change.new[0]["content"]))

    button.observe(chosen, "value")
    return button
