"""Everything that a page has shown, with a cursor for Undo and Redo."""

from collections.abc import Hashable
from typing import Generic, TypeVar

T = TypeVar("T")
MOST_STATES = 500


class History(Generic[T]):
    def __init__(self, first: T) -> None:
        self._states, self._at = [first], 0
        self._gesture: Hashable = None

    @property
    def present(self) -> T:
        return self._states[self._at]

    def near(self, steps: int) -> T | None:
        """The state so many steps on, or back, if there is one."""
        return self._states[self._at + steps] if 0 <= self._at + steps < len(self._states) else None

    def move(self, steps: int) -> None:
        self._at, self._gesture = self._at + steps, None

    def add(self, state: T, gesture: Hashable = None) -> None:
        """The moves of one `gesture`, such as a drag, make one state between them."""
        if gesture is not None and gesture == self._gesture:
            del self._states[self._at :]
            self.move(-1)
        if state == self.present:
            self._states[self._at] = state
        else:
            self._states = [*self._states[: self._at + 1], state][-MOST_STATES:]
            self._at, self._gesture = len(self._states) - 1, gesture
