"""Small pieces that every view is put together from."""

import asyncio
from collections.abc import Callable, Iterable, Mapping
from importlib.resources import files
from typing import Any, ClassVar

import ipywidgets as w
from anywidget import AnyWidget
from markupsafe import Markup, escape

Widget = Any
"""ipywidgets and bqplot carry no types."""


def plain() -> dict[str, Widget]:
    """Arguments that spare a widget its own Layout: the stylesheet does that work, and every
    model saved is one less for the browser to build before the first paint."""
    global _layout
    if _layout is None or _layout.comm is None:
        _layout = w.Layout()
    return {"layout": _layout}


_layout: Widget = None


def module(name: str) -> str:
    return (files("wargame.views") / "browser" / name).read_text("utf-8")


class InBrowser(AnyWidget):
    """A widget with a `module` of its own, for what only the browser can do."""

    css_class: ClassVar[str]

    def __init__(self, **traits: Any) -> None:
        super().__init__(_dom_classes=[self.css_class], **plain(), **traits)
        self.on_msg(lambda _, message, __: self.receive(message))

    def receive(self, message: Mapping[str, Any]) -> None:
        raise NotImplementedError


def box(children: Iterable[Widget], *classes: str) -> Widget:
    return w.VBox(list(children), _dom_classes=classes, **plain())


def row(*children: Widget) -> Widget:
    """Side by side, wrapping where the page is narrow."""
    return box(children, "wg-row")


def stack(*children: Widget) -> Widget:
    return box(children, "wg-stack")


def markup(value: str = "", *classes: str) -> Widget:
    """Shows `Markup` as it is, and any other string as plain text."""
    return w.HTML(escape(value), _dom_classes=classes, **plain())


def button(label: str, press: Callable[[], object], *, primary: bool = False) -> Widget:
    made = w.Button(description=label, button_style="primary" if primary else "", **plain())
    made.on_click(lambda _: press())
    return made


def caption(text: str, note: str = "") -> str:
    """A widget's description. Dollar signs are fenced off, or MathJax would set them as maths."""
    html = escape(text) + (Markup(" <em>{}</em>").format(note) if note else "")
    # As an entity, since ipywidgets would show whatever lies between two bare ones as it is typed.
    return str(html).replace("$", "<span>&#36;</span>")


def toggle_class(widget: Widget, name: str, on: bool) -> None:
    if on != (name in widget._dom_classes):
        (widget.add_class if on else widget.remove_class)(name)


def reveal(widget: Widget, shown: bool) -> None:
    toggle_class(widget, "wg-hidden", not shown)


def update(widget: Widget, **traits: Any) -> None:
    """Set traits in one message, and send nothing if none differs."""
    if "value" in traits and traits.keys() & {"min", "max"}:
        # A message's traits land in any order, and the browser sends back a value that it clamped.
        # So the bounds are widened first, and narrowed last.
        low, high = traits.get("min", widget.min), traits.get("max", widget.max)
        update(widget, min=min(low, widget.min), max=max(high, widget.max))
        update(widget, value=traits.pop("value"))
    if fresh := {name: value for name, value in traits.items() if getattr(widget, name) != value}:
        with widget.hold_sync():
            for name, value in fresh.items():
                setattr(widget, name, value)


_GRACE = 2
"""Seconds in which a page can still look up a widget that is no longer wanted."""


def discard(widget: Widget) -> None:
    """Close a widget and all that it holds; until then the kernel and the page both keep them."""
    try:
        # A box that is told of a child which has already closed never shows anything new again.
        asyncio.get_running_loop().call_later(_GRACE, _close, widget)
    except RuntimeError:
        _close(widget)


def _close(widget: Widget) -> None:
    for child in getattr(widget, "children", ()):
        _close(child)
    for part in (getattr(widget, "style", None), getattr(widget, "layout", None), widget):
        if isinstance(part, w.Widget) and part is not _layout:
            part.close()
