"""The drawer that edits house rules."""

from collections.abc import Callable
from dataclasses import replace

import ipywidgets as w
from markupsafe import Markup

from wargame.files import documents, house_rules
from wargame.files.house_rules import HouseRules
from wargame.play.learning.settings import game_settings
from wargame.render.learning import house_rules_html
from wargame.views.desk import Desk
from wargame.views.form import Form, Row
from wargame.views.house_rules import put_in_force
from wargame.views.picker import Picker
from wargame.views.transfer import download_link, uploader
from wargame.views.widgets import button, markup, plain, reveal, row, stack, update

_ABOUT = (
    "House rules are saved at once, and used on every page and scenario. For what your rulebook "
    'says, use <a href="rulebook.ipynb?rules={}" target="_self">Check against my rulebook</a>.'
)


class MyRules:
    def __init__(self, panel: Desk) -> None:
        self._panel = panel
        self._listed: HouseRules | None = None
        self.name = w.Text(description="Name", continuous_update=False, **plain())
        self.name.observe(lambda change: panel.guarded(lambda: self._rename(change.new)), "value")
        self.picker = Picker("Set a rule", lambda: panel.guarded(self.refresh))
        self._known = game_settings(panel.section)
        used = {each.path for each in panel.ruling.assumptions}
        listed = sorted(self._known.values(), key=lambda each: each.path not in used)
        self.picker.offer({each.path: each.label for each in listed})
        self.form = Form(
            lambda path, value: self._do(lambda: self._keep({path: value})), wordy=True
        )
        self.forget = button(
            "Forget this rule", lambda: self._do(lambda: self._keep({self.picker.path: None}))
        )
        self.adopt = button("", lambda: self._do(lambda: self._keep(self._unsaved())), primary=True)
        self.clear = button("Start a new set", lambda: self._do(lambda: self._swap(HouseRules())))
        self.open = uploader(
            "Open a file", ".toml", lambda *file: self._do(lambda: self._open(*file))
        )
        self.message, self.listing, self._download = markup(), markup(), markup()
        self.widget = stack(
            markup(Markup(_ABOUT).format(panel.situation.game)),
            self.message,
            row(self.picker.widget),
            self.form.widget,
            row(self.adopt, self.forget),
            self.listing,
            row(self.name, self._download, self.open, self.clear),
        )

    def _do(self, action: Callable[[], object]) -> bool:
        self.message.value = ""
        return self._panel.guarded(action)

    def _unsaved(self) -> dict[str, object]:
        """What has been changed on this page, and is not yet among the rules."""
        saved = self._panel.house.settings()
        return {
            path: value
            for path, value in self._panel.history.present.settings.items()
            if path in self._known and value not in (saved.get(path), self._known[path].value)
        }

    def _keep(self, changes: dict[str, object]) -> None:
        panel, state = self._panel, self._panel.history.present
        # The page may have laid down the same values for itself, and would hide the new rule.
        freed = state.without(changes)
        panel.section.resolve(freed.under(panel.house.changed(changes)))  # Save nothing unusable.
        house_rules.update(lambda mine: mine.changed(changes))
        panel.take_up_rules()
        panel.go_to(freed)

    def _rename(self, name: str) -> None:
        if name != self._panel.house.name:
            house_rules.update(lambda mine: mine.changed({"name": name.strip()}))
            self._panel.take_up_rules()

    def _open(self, name: str, content: bytes) -> None:
        with documents.naming(name):
            opened = house_rules.parse(content)
        self._swap(opened)

    def _swap(self, other: HouseRules) -> None:
        panel = self._panel
        panel.section.resolve(panel.history.present.under(other))
        self.message.value = put_in_force(other)
        panel.take_up_rules()

    def refresh(self) -> None:
        mine, path = self._panel.house, self.picker.path
        saved, control = mine.settings(), self._known[path]
        self.form.show([Row(replace(control, value=saved.get(path, control.value)))])
        table, _, id = path.partition(".")
        reveal(self.forget, id in mine.get(table))
        unsaved = len(self._unsaved())
        update(self.adopt, description=f"Keep what I changed on this page ({unsaved})")
        reveal(self.adopt, bool(unsaved))
        if mine is not self._listed:
            self._listed, self.name.value = mine, mine.name
            self.listing.value = self._panel.house_problem or house_rules_html(mine)
            text = house_rules.to_text(mine)
            self._download.value = download_link("Save to a file", "house-rules.toml", text)
