"""A list to choose one control from."""

from collections.abc import Callable, Mapping

import ipywidgets as w

from wargame.views.widgets import plain


class Picker:
    def __init__(self, label: str, picked: Callable[[], object]) -> None:
        self._offering = False
        self.widget = w.Dropdown(description=label, _dom_classes=["wg-picker"], **plain())
        self.widget.observe(lambda _: self._offering or picked(), "value")

    @property
    def path(self) -> str:
        return self.widget.value or ""

    def offer(self, labels: Mapping[str, str]) -> None:
        """List these paths, keeping the choice if it is still among them."""
        options = tuple((label, path) for path, label in labels.items())
        if options != self.widget.options:
            chosen, self._offering = self.widget.value, True
            self.widget.options = options
            self.widget.value = chosen if chosen in labels else next(iter(labels), None)
            self._offering = False
