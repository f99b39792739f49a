"""A list to choose one control from."""

from collections.abc import Callable, Mapping

import ipywidgets as w

from wargame.views.widgets import plain, update


class Picker:
    def __init__(self, label: str, picked: Callable[[], object]) -> None:
        self._offering = False
        self.widget = w.Dropdown(description=label, _dom_classes=["wg-picker"], **plain())
        self.widget.observe(lambda _: self._offering or picked(), "value")

    @property
    def path(self) -> str:
        return self.widget.value or ""

    def offer(self, labels: Mapping[str, str], wanted: str | None = None) -> None:
        """List these paths, keeping the choice if it is still among them and no other is wanted."""
        options = tuple((label, path) for path, label in labels.items())
        chosen = self.widget.value if wanted is None else wanted
        self._offering = True
        update(self.widget, options=options)
        update(self.widget, value=chosen if chosen in labels else next(iter(labels), None))
        self._offering = False
