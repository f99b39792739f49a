"""The reader's own units: the drawer that takes a sheet, and their place in every picker."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import ipywidgets as w
from markupsafe import Markup

from wargame.core.fields import Control
from wargame.core.piece import Unit
from wargame.errors import InputError
from wargame.files import own_units, sheets
from wargame.render import html
from wargame.views.display import for_a_reader
from wargame.views.sharing.notes import note, tell
from wargame.views.transfer import download_link, uploader
from wargame.views.widgets import button, markup, plain, reveal, row, stack
from wargame.wording import counted


def _offered(picker: Control) -> dict[str, Unit]:
    """Own units are for a reader. A test or a script sees the shipped ones alone."""
    is_picker = picker.kind == "choice" and isinstance(picker.item, type)
    if is_picker and for_a_reader():
        return own_units.mine(picker.item)
    return {}


def with_own_units(control: Control) -> Control:
    """A picker with the reader's units after the shipped ones; any other control as it is."""
    try:
        own = _offered(control)
    except InputError:
        return replace(control, label=f"{control.label} (your own cannot be read)")
    if not own:
        return control
    shipped = [each.unit for each in control.item.roster().values()]
    return replace(control, choices=tuple(dict.fromkeys([*shipped, *own, *control.choices])))


def picked(control: Control, value: Any) -> tuple[str, Any]:
    """The path and value to set. An own unit is in no roster, so it brings its figures along."""
    if (
        control.kind != "choice"
        or control.item is None
        or str(value).casefold() in control.item.roster()
    ):
        return control.path, value
    if (unit := _offered(control).get(value)) is None:
        return control.path, value
    figures = {name: unit.get(name) for name in ("unit", *unit.figure_names())}
    return control.path.rpartition(".")[0], figures


class OwnUnits:
    def __init__(self, game: str, changed: Callable[[Sequence[str]], object]) -> None:
        """`changed` is told the names of any units that have new figures."""
        self._game, self._changed = game, changed
        self._kinds = sheets.kinds(game)
        templates = [
            download_link(f"Template for {name}", f"my-{name}.csv", sheets.template(kind))
            for kind in self._kinds
            for name in [sheets.roster_name(kind)]
        ]
        self.upload = uploader("Upload a sheet", ".csv,.tsv,.txt,.xlsx", self.receive)
        self.kept = w.Dropdown(description="Your units", **plain())
        self.remove = button("Remove this one", lambda: tell(self._remove, self.outcome))
        self.outcome, self._listing = markup(), row(self.kept, self.remove)
        self.widget = stack(
            markup(
                "Fill in the template in a spreadsheet, and upload it as CSV or .xlsx. "
                "A unit with the name of a shipped one replaces it."
            ),
            row(*map(markup, templates), self.upload),
            self.outcome,
            self._listing,
            markup(html.grids([*map(sheets.allowed_words, self._kinds)])),
        )
        tell(self._list, self.outcome)

    def refresh(self) -> None:
        """Nothing here depends on the situation."""

    def _list(self) -> Markup:
        reveal(self._listing, False)
        kept = [(name, (kind, name)) for kind in self._kinds for name in own_units.mine(kind)]
        self.kept.options, self.kept.index = kept, 0 if kept else None
        reveal(self._listing, bool(kept))
        return Markup()

    def receive(self, name: str, content: bytes) -> None:
        tell(lambda: self._take(name, content), self.outcome)

    def _take(self, name: str, content: bytes) -> Markup:
        sheet = sheets.read(name, content, self._game)
        names = own_units.keep(sheet.units)
        self._list()
        self._changed(names)
        loaded = counted(len(names), "unit")
        said = note(f"Loaded {loaded}, now in every picker: {', '.join(names)}.")
        if sheet.ignored:
            said += html.problem(f"These columns were not read: {', '.join(sheet.ignored)}")
        return said + html.grids(sheets.as_read(sheet.units))

    def _remove(self) -> Markup:
        kind, name = self.kept.value
        own_units.remove(kind, name)
        self._list()
        self._changed(())
        return note(f"Removed {name}.")
