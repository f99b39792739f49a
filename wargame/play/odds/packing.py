"""A position as one integer, so that positions are quick to merge and to cut down.

Each field that anything reads has a run of bits, which numbers the values that it has held. Zero
is its value in the `base` position, so to forget a field is to mask it out.
"""

from collections import Counter
from collections.abc import Hashable, Iterable
from typing import Any, NamedTuple

import numpy as np

from wargame.core.fields import Control
from wargame.core.model import Model
from wargame.play.battle.position import GROUND, Edits, Field, Position

State = int
Mask = int
WORD = 32
"""No field lies across two words of so many bits."""
NOTES = ""
"""The holder of fields that are the run's own, such as which side goes first."""
_BITS = 24


class Patch(NamedTuple):
    """New values for some fields, to lay over any state."""

    mask: Mask = 0
    bits: int = 0

    def over(self, state: State) -> State:
        return state & ~self.mask | self.bits

    def then(self, later: "Patch") -> "Patch":
        return Patch(self.mask | later.mask, later.over(self.bits))


class Slot:
    """One field's place in a state."""

    def __init__(self, shift: int, width: int, base: Hashable, used: Counter[int]) -> None:
        self.shift, self._used = shift, used
        self.mask = ((1 << width) - 1) << shift
        self._values, self._bits = [base], {base: 0}
        self._listed: Any = ()

    def value(self, state: State) -> Any:
        return self._values[(state & self.mask) >> self.shift]

    def bits(self, value: Hashable) -> int:
        if value not in self._bits:
            self._used[self.shift // WORD] |= len(self._values) << self.shift % WORD
            self._bits[value] = len(self._values) << self.shift
            self._values.append(value)
        return self._bits[value]

    def listed(self) -> Any:
        """Its values so far, as an array."""
        if len(self._listed) < len(self._values):
            self._listed = np.array(self._values)
        return self._listed


def _width(control: Control | None) -> int:
    """Bits enough to number a field's values. Short states are quick to hash."""
    if control and control.kind in ("flag", "choice"):
        return (len(control.choices) + 2).bit_length()
    if control and control.kind == "whole" and control.low is not None and control.high:
        return min(_BITS, int(control.high - control.low + 2).bit_length() + 1)
    return _BITS


class Packing:
    def __init__(self, base: Position, fields: Iterable[Field]) -> None:
        """Any other field is taken to stay as it is in `base`."""
        self._base = base
        self.slots: dict[Field, Slot] = {}
        self.used = Counter[int]()
        """For each word, the bits that have ever been set."""
        self._own: dict[str, dict[str, Slot]] = {}
        self._holders: list[str] = []
        """Whose each bit is. The notes come first."""
        shift = 0
        for holder, name in sorted(fields):
            model = None if holder == NOTES else base[holder]
            width = _width(model.controls().get(name) if model else None)
            if shift % WORD + width > WORD:
                shift += -shift % WORD
            slot = Slot(shift, width, getattr(model, name, False), self.used)
            self.slots[holder, name], shift = slot, shift + width
            if model:
                self._own.setdefault(holder, {})[name] = slot
            self._holders += [holder] * (shift - len(self._holders))
        self.words = shift // WORD + 1
        self._masks = {h: sum(slot.mask for slot in own.values()) for h, own in self._own.items()}
        self._models: dict[State, Model] = {}

    def mask(self, fields: Iterable[Field]) -> Mask:
        return sum(self.slots[each].mask for each in set(fields) if each in self.slots)

    def of(self, holder: str) -> Mask:
        return self._masks.get(holder, 0)

    def patch(self, edits: Edits) -> Patch:
        mask = bits = 0
        for field, value in dict(edits).items():
            if slot := self.slots.get(field):
                mask, bits = mask | slot.mask, bits | slot.bits(value)
        return Patch(mask, bits)

    def pack(self, position: Position) -> State:
        return sum(
            slot.bits(getattr(position[holder], name))
            for holder, own in self._own.items()
            if position[holder] is not self._base[holder]
            for name, slot in own.items()
        )

    def unpack(self, state: State) -> Position:
        moved: dict[str, Any] = {}
        while state and (holder := self._holders[state.bit_length() - 1]):
            moved[holder] = self._model(holder, own := state & self._masks[holder])
            state ^= own
        ground = moved.pop(GROUND, self._base.ground)
        return Position({**self._base.units, **moved}, ground)

    def unit(self, name: str, state: State) -> Any:
        """As `unpack` would give it, but more quickly."""
        return self._model(name, own) if (own := state & self.of(name)) else self._base[name]

    def ground(self, state: State) -> Any:
        return self.unit(GROUND, state)

    def _model(self, holder: str, own: State) -> Model:
        if own not in self._models:
            slots = self._own[holder].items()
            fresh = {name: slot.value(own) for name, slot in slots if own & slot.mask}
            self._models[own] = self._base[holder].model_copy(update=fresh)
        return self._models[own]
