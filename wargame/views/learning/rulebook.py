"""Check against my rulebook: confirm or correct all that the rule text does not state."""

from collections.abc import Callable
from functools import partial
from typing import Any

from markupsafe import Markup
from pydantic_core import from_json

from wargame.core import catalogue, checks
from wargame.core.fields import NUMERIC, Control
from wargame.core.overrides import Values
from wargame.errors import InputError, quoted
from wargame.files import documents, house_rules
from wargame.files.house_rules import HouseRules
from wargame.play.learning import checking
from wargame.render import html
from wargame.render import rulebook as shown
from wargame.views.buttons import Buttons
from wargame.views.display import Shown, attempt, for_a_reader, page_part
from wargame.views.house_rules import put_in_force
from wargame.views.picker import Picker
from wargame.views.tab import Tab
from wargame.views.transfer import download_link, uploader
from wargame.views.widgets import markup, row


class Rulebook(Shown):
    def __init__(self) -> None:
        self.tab = Tab("rulebook", returned=self._show)
        self.game = Picker("Game", lambda: self._guarded(self._show))
        self.game.offer({id: game.title for id, game in catalogue.games().items()})
        presses: dict[str, Callable[[str], object]] = {
            "check": lambda sent: self.check(**from_json(sent)),
            "uncheck": lambda id: self._keep(lambda mine: mine.without_check(id)),
            "forget": lambda id: self._keep(lambda mine: mine.changed({f"values.{id}": None})),
        }
        self.table = Buttons(presses, self._guarded)
        self.count, self.message, self._download = markup("", "wg-count"), markup(), markup()
        self.open = uploader(
            "Open a file", ".toml", lambda *file: self._guarded(partial(self._open, *file))
        )
        tools = row(self.game.widget, self._download, self.open)
        self.widget = page_part(self.tab, tools, self.message, self.count, self.table)
        if (asked := self.tab.query.get("rules")) in catalogue.games():
            self.game.widget.value = asked
        self._show()

    def _guarded(self, action: Callable[[], object]) -> bool:
        self.tab.problem = ""
        return attempt(action, self.tab.complain)

    def _show(self) -> None:
        try:
            self._mine = house_rules.mine() if for_a_reader() else HouseRules()
        except InputError as error:
            self._mine, self.message.value = HouseRules(), html.problem(error)
        checks.take_up(self._mine.vouched())
        rows, self.tab.address = checking.rows(self.game.path), f"?rules={self.game.path}"
        self.count.value, self.table.html = shown.count(rows), shown.table(rows, self._mine)
        text = house_rules.to_text(self._mine)
        self._download.value = download_link("Save to a file", "house-rules.toml", text)

    def check(self, id: str, page: str = "", **typed: str) -> None:
        """`typed` has the text for any of the row's controls, by path."""
        row = next(each for each in checking.rows(self.game.path) if each.id == id)
        boxes = shown.boxes(row, self._mine)
        changes = {
            each.path: _read(each, typed[each.path])
            for each in boxes
            if typed.get(each.path, shown.typed(each)) != shown.typed(each)
        }
        try:
            if row.unit:
                value = shown.as_it_stands(row).changed(changes)
            else:
                value = Values({id: changes.get(boxes[0].path, boxes[0].value)})[id]
        except InputError as error:
            label = next((each.label for each in boxes if each.path == error.field), row.label)
            raise InputError(f"{label}: {error.problem}") from None
        self._keep(lambda mine: mine.with_check(id, value, page.strip()))

    def _keep(self, change: Callable[[HouseRules], HouseRules]) -> None:
        house_rules.update(change)
        self._show()

    def _open(self, name: str, content: bytes) -> None:
        with documents.naming(name):
            opened = house_rules.parse(content)
        self.message.value = put_in_force(opened)
        self._show()

    def text(self) -> str:
        return Markup(shown.still()).striptags()

    def still(self) -> str:
        return shown.still()


def _read(control: Control, text: str) -> Any:
    if control.kind == "flag":
        return text == "yes"
    if control.optional and text.strip() in ("", shown.NONE):
        return None
    if control.kind not in NUMERIC:
        return text
    try:
        number = float(text.strip().rstrip(control.unit).replace("−", "-"))
    except ValueError:
        raise InputError(f"{control.label}: should be a number, not {quoted(text)}") from None
    return int(number) if number.is_integer() else number
