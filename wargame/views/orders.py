"""The buttons that give a section's orders."""

from dataclasses import replace
from functools import partial

from wargame.dice import Replay, Roller, Throw, Thrower
from wargame.render.orders import card
from wargame.views.desk import Desk
from wargame.views.tray import Tray, Typed
from wargame.views.widgets import box, button, reveal, row


class Orders:
    def __init__(self, panel: Desk) -> None:
        self._panel, self.tray = panel, Tray(self, panel.guarded)
        self.buttons = {
            order.id: button(order.label, partial(self._pressed, order.id), primary=not place)
            for place, order in enumerate(panel.section.orders)
        }
        self._buttons = row(*self.buttons.values())
        self.widget = box([self._buttons, self.tray], "wg-stack", "wg-orders")
        reveal(self.widget, bool(self.buttons))

    @property
    def log(self) -> list[Throw]:
        told = self._panel.history.present.report
        return list(told.log) if told else []

    def give(self, order: str, typed: str = "", seed: int | None = None) -> None:
        """Carry an order out as far as the typed dice go or, with none, roll them all."""
        dice = tuple(Replay(typed).unused)
        self._order(order, dice, None if dice else Roller(seed))

    def _pressed(self, order: str) -> None:
        self._panel.guarded(lambda: self._order(order, self.tray.dice))

    def carry_on(self, dice: Typed, rest: Thrower | None = None) -> None:
        panel = self._panel
        order, so_far = panel.history.present.rolling or (panel.section.orders[0].id, ())
        self._order(order, so_far + dice, rest)

    def cancel(self) -> None:
        self._panel.go_to(replace(self._panel.history.present, rolling=None))

    def _order(self, order: str, dice: Typed, rest: Thrower | None = None) -> None:
        panel = self._panel
        panel.go_to(panel.history.present.ordered(order, dice, panel.house, rest))
        self.tray.clear()
        panel.tab.reveal(".wg-orders")

    def refresh(self) -> None:
        panel = self._panel
        state, orders = panel.history.present, panel.section.orders
        for order in orders:
            reveal(self.buttons[order.id], bool(order.offered(panel.situation)))
        need = state.wanted(panel.house)
        reveal(self._buttons, not need)
        if need and state.rolling:
            self.tray.ask(panel.section.order(state.rolling.order).label, need)
        else:
            now = panel.scene.now if state.just_ordered else ""
            told = card(state.report, now, panel.situation.values) if state.report else ""
            self.tray.tell(told, takes_dice=any(each.rolls for each in orders))
