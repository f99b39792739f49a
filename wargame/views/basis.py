"""The drawers that show what a ruling rests on, and its odds in full."""

from dataclasses import replace

import ipywidgets as w

from wargame.core.catalogue import game_of
from wargame.core.rulebook import Book
from wargame.core.ruling import Basis
from wargame.forms import controls
from wargame.render import html
from wargame.render.text import standing
from wargame.views.desk import Desk
from wargame.views.form import Form, Row
from wargame.views.widgets import button, markup, plain, row, stack

_HEADINGS = {
    "your rulebook": "From your rulebook",
    "assumed": "Assumed: check these against your rulebook",
    "checked": "Checked against your rulebook",
    "reading": "Readings: where the text can be taken two ways",
    "sourced": "Sourced: seen in a public source, not in the rule text",
    "stated": "Stated in the rule text",
}


class Assumptions:
    """Each value, reading and figure behind the ruling, to be changed in place."""

    def __init__(self, panel: Desk) -> None:
        self._panel = panel
        self.form = Form(panel.edit, wordy=True)
        self.everything = w.Checkbox(
            description="List every value of this game", indent=False, **plain()
        )
        self.everything.observe(lambda _: panel.guarded(self.refresh), "value")
        self.restore = button("Take back these changes", self._restore)
        self.widget = stack(row(self.restore, self.everything), self.form.widget)

    def _restore(self) -> None:
        panel = self._panel
        figures = {each.path: each.default for each in panel.ruling.basis if each.changed}
        listed = {path: value for path, value in figures.items() if value is not None}
        settings = panel.history.present.settings
        panel.change(listed | dict.fromkeys(settings))

    def _listed(self) -> list[Basis]:
        situation, used = self._panel.situation, self._panel.ruling.basis
        # A changed setting stays listed even if the change stops the ruling from reaching it.
        ids = [*situation.values.differences(), *situation.readings.differences()]
        game = game_of(situation.section)
        if self.everything.value:
            ids = [*game.values, *game.readings]
        book = Book(situation)
        for id in ids:
            if id in game.values:
                book.value(id)
            elif id in game.readings:
                book.reading(id)
        found = {each.id: each for each in (*used, *book.basis())}
        return sorted(found.values(), key=lambda each: list(_HEADINGS).index(each.status))

    def refresh(self) -> None:
        section, situation = self._panel.section, self._panel.situation
        rows = []
        for each in self._listed():
            control = controls.control(section, situation, each.path)
            if control.kind not in ("group", "list"):
                note = f"({standing(each)})" if each.changed else each.source
                rows.append(Row(replace(control, label=each.label), _HEADINGS[each.status], note))
        self.form.show(rows)


class Fractions:
    def __init__(self, panel: Desk) -> None:
        self._panel, self.widget = panel, markup()

    def refresh(self) -> None:
        self.widget.value = html.fractions(self._panel.ruling) or "No dice are rolled here."
