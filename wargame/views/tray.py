"""The dice tray: it takes an order's dice one roll at a time, and then shows what happened."""

from collections.abc import Callable, Mapping
from typing import Any, ClassVar, Protocol

from traitlets import Unicode

from wargame.dice import NeedDice, Replay, Roller, Throw, Thrower
from wargame.render import orders as shown
from wargame.views.widgets import InBrowser, module, update

Typed = tuple[str, ...]
"""Dice as `Replay` takes them."""


class Rolls(Protocol):
    """Whatever has the order."""

    def carry_on(self, dice: Typed, rest: Thrower | None = None) -> None:
        """With more dice for the order that is waiting or, if none is, for the usual one."""

    def cancel(self) -> None: ...


class Tray(InBrowser):
    _esm = module("tray.js")
    css_class: ClassVar = "wg-tray"

    asking = Unicode().tag(sync=True)
    telling = Unicode().tag(sync=True)
    hint = Unicode().tag(sync=True)

    def __init__(self, rolls: Rolls, guard: Callable[[Callable[[], object]], object]) -> None:
        super().__init__()
        self._rolls, self._guard, self.typed = rolls, guard, ""
        self._need: NeedDice | None = None

    def receive(self, message: Mapping[str, Any]) -> None:
        self.press(message["press"], message.get("text", ""))

    def press(self, what: str, text: str = "") -> None:
        if what == "type":
            self.typed = text
        else:
            self._guard(lambda: self._pressed(what, text))

    def _pressed(self, what: str, text: str) -> None:
        need, dice = self._need, self.dice
        if what == "cancel":
            self._rolls.cancel()
        elif not need:
            # Any other press was for a roll that is over.
            if what == "enter" and dice:
                self._rolls.carry_on(dice)
        elif what == "rest":
            self._rolls.carry_on(dice, Roller())
        else:
            given = (text,) if text else dice if what == "enter" else ()
            self._rolls.carry_on(given or _rolled(need))

    @property
    def dice(self) -> Typed:
        """What is typed. One number, where a handful was asked for, is their total or count."""
        dice, need = tuple(Replay(self.typed).unused), self._need
        summed = need and need.roll.sums and not need.fallen and len(dice) == 1
        return (f"={dice[0].lstrip('=')}",) if summed else dice

    def clear(self) -> None:
        if self.typed:
            self.typed = ""
            self.send({})

    def ask(self, title: str, need: NeedDice) -> None:
        self._need = need
        update(self, asking=shown.asking(title, need), telling="", hint=shown.hint(need))

    def tell(self, card: str, *, takes_dice: bool) -> None:
        self._need = None
        update(
            self, asking="", telling=card, hint="if you have rolled already" if takes_dice else ""
        )


def _rolled(need: NeedDice) -> Typed:
    faces = Roller().fall(need.label, need.pool)
    shown = tuple(die.faces[face] for die, face in zip(need.pool, faces, strict=True))
    return Throw(need.label, "", need.pool, shown).typed
