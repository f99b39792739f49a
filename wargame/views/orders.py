"""The buttons that give orders, and the tray in which their dice are rolled."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar

from traitlets import Unicode

from wargame.dice import NeedDice, Replay, Roller, Throw, Thrower
from wargame.render import orders as shown
from wargame.views.widgets import InBrowser, box, button, module, reveal, row, update

if TYPE_CHECKING:
    from wargame.views.panel import Panel


class Tray(InBrowser):
    _esm = module("tray.js")
    css_class: ClassVar = "wg-tray"

    asking = Unicode().tag(sync=True)
    telling = Unicode().tag(sync=True)
    hint = Unicode().tag(sync=True)

    def __init__(self, orders: "Orders") -> None:
        super().__init__()
        self._orders = orders

    def receive(self, message: Mapping[str, Any]) -> None:
        self._orders.press(message["press"], message.get("text", ""))


class Orders:
    def __init__(self, panel: "Panel") -> None:
        self._panel, self.typed = panel, ""
        self._need: NeedDice | None = None
        self.buttons = {
            order.id: button(order.label, partial(self.press, "order", order.id), primary=not place)
            for place, order in enumerate(panel.section.orders)
        }
        self.tray = Tray(self)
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
        self._carry_on(order, dice, None if dice else Roller(seed))

    def press(self, what: str, text: str = "") -> None:
        if what == "type":
            self.typed = text
        else:
            self._panel.guarded(lambda: self._pressed(what, text))

    def _pressed(self, what: str, text: str) -> None:
        panel, need = self._panel, self._need
        state = panel.history.present
        if what == "cancel":
            panel.go_to(replace(state, rolling=None))
        elif what == "order":
            self._carry_on(text, self._typed(None))
        elif not (need and state.rolling):
            # Typed dice are for the page's own order. Any other press was for a roll that is over.
            if what == "enter" and self.typed.strip():
                self._carry_on(panel.section.orders[0].id, self._typed(None))
        elif what == "rest":
            self._carry_on(state.rolling.order, state.rolling.dice + self._typed(need), Roller())
        else:
            dice = (text,) if text else self._typed(need) if what == "enter" else ()
            self._carry_on(state.rolling.order, state.rolling.dice + (dice or _rolled(need)))

    def _typed(self, need: NeedDice | None) -> tuple[str, ...]:
        """One number, where the tray has asked for a handful, is their total or count."""
        dice = tuple(Replay(self.typed).unused)
        summed = need and need.roll.sums and not need.fallen and len(dice) == 1
        return (f"={dice[0].lstrip('=')}",) if summed else dice

    def _carry_on(self, order: str, dice: tuple[str, ...], rest: Thrower | None = None) -> None:
        panel = self._panel
        panel.go_to(panel.history.present.ordered(order, dice, panel.house, rest))
        if self.typed:
            self.typed = ""
            self.tray.send({})
        panel.tab.reveal(".wg-orders")

    def refresh(self) -> None:
        panel = self._panel
        state, orders = panel.history.present, panel.section.orders
        for order in orders:
            reveal(self.buttons[order.id], bool(order.offered(panel.situation)))
        need = self._need = state.wanted(panel.house)
        reveal(self._buttons, not need)
        if need and state.rolling:
            asking = shown.asking(panel.section.order(state.rolling.order).label, need)
            update(self.tray, asking=asking, telling="", hint=shown.hint(need))
        else:
            telling = (
                shown.card(state.report, panel.scene.now * state.just_ordered)
                if state.report
                else ""
            )
            hint = "if you have rolled already" if any(each.rolls for each in orders) else ""
            update(self.tray, asking="", telling=telling, hint=hint)


def _rolled(need: NeedDice) -> tuple[str, ...]:
    faces = Roller().fall(need.label, need.pool)
    shown = tuple(die.faces[face] for die, face in zip(need.pool, faces, strict=True))
    return Throw(need.label, "", need.pool, shown).typed
