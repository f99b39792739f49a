"""The folded parts of the player page."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from markupsafe import Markup

from wargame.play.battle import Action, editing
from wargame.render import narration, playthrough
from wargame.views.drawers import Drawer
from wargame.views.scenario.actions import ActionEditor
from wargame.views.scenario.table import Pieces
from wargame.views.sharing import ShareBox
from wargame.views.transfer import download_link
from wargame.views.widgets import button, markup, reveal, row, stack

if TYPE_CHECKING:
    from wargame.views.scenario.player import Player


class Umpire:
    def __init__(self, player: "Player") -> None:
        self._player, self.pieces = player, Pieces(player.change, player.guarded)
        self.widget = self.pieces.widget

    def refresh(self) -> None:
        self.pieces.refresh(self._player.play.battle.position)


class NewOrder:
    def __init__(self, player: "Player") -> None:
        self._player, self._note = player, markup()
        self.editor = ActionEditor(self._give, player.guarded)
        self.undo = button("Keep to the script", lambda: player.guarded(lambda: player.order(None)))
        self.widget = stack(row(self._note, self.undo), self.editor.widget)

    def _give(self, action: Action) -> None:
        # The script's title and commentary were written for another order.
        self._player.order(editing.as_action(action).changed({"label": "", "say": ""}))

    def refresh(self) -> None:
        player, move = self._player, self._player.move
        self._note.value = "This holds for the next step only." if move else "No steps are left."
        reveal(self.undo, bool(player.instead))
        reveal(self.editor.widget, bool(move))
        if move:
            self.editor.show(player.play.script, move)


class Log:
    def __init__(self, player: "Player") -> None:
        self._player, self.widget = player, markup()

    def refresh(self) -> None:
        forecast = self._player.forecast
        link = download_link("Save the log as text", "log.txt", narration.log_text(forecast) + "\n")
        self.widget.value = Markup("<p>{}</p>").format(link) + playthrough.log(forecast)


class Basis:
    def __init__(self, player: "Player") -> None:
        self._player, self.widget = player, markup()
        self._shown: object = None

    def refresh(self) -> None:
        forecast = self._player.forecast
        if (now := (forecast, forecast.work_done)) != self._shown:
            self._shown, self.widget.value = now, playthrough.in_full(forecast)


def _share(player: "Player") -> Drawer:
    return ShareBox(lambda: player.play.saved(), player.open, player.guarded)


WHILE_BUILDING: dict[str, Callable[["Player"], Drawer]] = {
    "Umpire: move or change a unit, or the terrain": Umpire,
    "Umpire: change the next order": NewOrder,
    "The log": Log,
    "The odds turn by turn, and what they rest on": Basis,
}
DRAWERS = {**WHILE_BUILDING, "Save, open or share this play": _share}
