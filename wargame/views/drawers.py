"""The folded parts of a page. Each is built when first opened, and kept fresh only while open."""

from collections.abc import Callable, Mapping
from typing import Protocol

import ipywidgets as w

from wargame.views.widgets import Widget, box, plain, reveal


class Drawer(Protocol):
    widget: Widget

    def refresh(self) -> None:
        """Catch up with the panel."""


class Drawers:
    """One is open at a time. Those that are `inner` to another drawer always have one open."""

    def __init__(
        self,
        makers: Mapping[str, Callable[[], Drawer]],
        guard: Callable[[Callable[[], None]], object],
        *,
        inner: bool = False,
        opened: Callable[[], object] = lambda: None,
    ) -> None:
        self._makers, self._guard, self._inner = dict(makers), guard, inner
        self._opened = opened
        self._made: dict[str, Drawer] = {}
        self._bodies: dict[str, Widget] = {}
        self._open = next(iter(makers)) if inner else ""
        # Toggle buttons and not an Accordion, whose headers the keyboard cannot reach.
        self._tabs = {title: self._tab(title) for title in makers}
        tabs = box(self._tabs.values(), "wg-row", "wg-inner" if inner else "wg-tabs")
        self.widget = box([tabs])

    def _tab(self, title: str) -> Widget:
        tab = w.ToggleButton(title == self._open, description=title, tooltip="", **plain())
        tab.observe(lambda change: self._guard(lambda: self._slide(title, change.new)), "value")
        return tab

    def _slide(self, title: str, opened: bool) -> None:
        if opened == (title == self._open):
            return
        if opened or not self._inner:
            self._open = title if opened else ""
        for name, tab in self._tabs.items():
            tab.value = name == self._open
        for name, body in self._bodies.items():
            reveal(body, name == self._open)
        self.refresh()
        if opened:
            self._opened()

    def open(self, title: str) -> Drawer:
        self._tabs[title].value = True
        return self._made[title]

    def refresh(self) -> None:
        if not (title := self._open):
            return
        if title not in self._made:
            drawer = self._made[title] = self._makers[title]()
            self._bodies[title] = box([drawer.widget], "wg-section" if self._inner else "wg-drawer")
            self.widget.children += (self._bodies[title],)
        self._made[title].refresh()
