"""How a view appears in a notebook: live where there is a kernel, and still where there is not."""

import os
import re
from collections.abc import Callable
from itertools import count
from typing import Any

from wargame.errors import InputError
from wargame.render.environment import stylesheet
from wargame.views.widgets import Widget, box, markup

_PICTURE = re.compile(r'<img class="wg-image"[^>]*>')


def served_live() -> bool:
    """Whether this kernel is behind a Voilà page."""
    return "VOILA_KERNEL_ID" in os.environ


def for_a_reader() -> bool:
    """Whether this kernel was started for a page or a notebook, and not by nbval or a script."""
    return served_live() or "JPY_SESSION_NAME" in os.environ


def page_part(*children: Widget, styled: bool = True) -> Widget:
    """The root of a view. One that always follows a `styled` one need not repeat the stylesheet."""
    return box([*[markup(stylesheet()) for _ in range(styled)], *children], "wg", "mathjax_ignore")


def attempt(action: Callable[[], object], complain: Callable[[str], object]) -> bool:
    """Run a callback. Left to itself, one that failed would show nothing and leave a stale page."""
    try:
        action()
    except InputError as error:
        complain(str(error))
    except Exception as error:
        complain(f"The workbook failed here, through no fault of yours: {error!r}")
    else:
        return True
    return False


class Shown:
    """A view with three faces: its widget, a still picture, and text for nbval to check."""

    widget: Widget
    stored_pictures = 0
    """How many of the still's pictures a notebook keeps. They are most of its size."""

    def text(self) -> str:
        raise NotImplementedError

    def still(self) -> str:
        raise NotImplementedError

    def _stored(self) -> str:
        kept = self.stored_pictures
        pictures = count(1)
        return _PICTURE.sub(lambda found: found[0] * (next(pictures) <= kept), str(self.still()))

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        bundle: dict[str, Any] = self.widget._repr_mimebundle_()
        if not served_live():
            bundle |= {"text/plain": self.text(), "text/html": self._stored()}
        return bundle
