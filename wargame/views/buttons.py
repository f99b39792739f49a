"""Buttons that are drawn as HTML, for lists that are long or that change at every move."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, ClassVar, Literal, NamedTuple

from markupsafe import Markup
from traitlets import Unicode

from wargame.render.environment import render
from wargame.views.widgets import InBrowser, module


class Key(NamedTuple):
    label: str
    press: str
    text: str = ""
    state: Literal["", "primary", "off"] = ""


def keys(row: Iterable[Key], title: str = "", *, again: bool = False) -> Markup:
    """Those that may be pressed `again` at once take both clicks of a double click."""
    return render("keys.html", keys=row, title=title, again=again)


class Buttons(InBrowser):
    _esm = module("buttons.js")
    css_class: ClassVar = "wg-buttons"

    html = Unicode().tag(sync=True)

    def __init__(
        self,
        presses: Mapping[str, Callable[[str], object]],
        guard: Callable[[Callable[[], object]], object],
    ) -> None:
        """A button's `data-press` names one of the `presses`, which is given its `data-text`."""
        super().__init__()
        self._presses, self._guard = presses, guard

    def receive(self, message: Mapping[str, Any]) -> None:
        self._guard(lambda: self._presses[message["press"]](message.get("text", "")))
