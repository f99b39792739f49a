"""The rest of a procedure, some of whose dice have fallen."""

from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar, TypeVarTuple

from wargame.dice.procedure import Dice, Step
from wargame.dice.rolls import Roll
from wargame.dice.thrown import NeedDice, Replay

T = TypeVar("T", bound=Hashable)
Args = TypeVarTuple("Args")


class Resumed(Dice):
    """Follows the typed dice, for as many whole rolls as they cover, and then leaves all to `rest`.

    Given the dice that exact odds use, it gives the odds from part of the way through."""

    def __init__(self, typed: Sequence[str], rest: Dice) -> None:
        self._typed, self._rest = Replay(typed), rest

    def roll(self, label: str, rule: str, roll: Roll[T]) -> T:
        try:
            return self._typed.roll(label, rule, roll)
        except NeedDice:
            self._typed.unused.clear()
            return self._rest.roll(label, rule, roll)

    def then(self, procedure: Callable[[Dice, *Args], T], *args: *Args) -> T:
        return procedure(self, *args) if self._typed.unused else self._rest.then(procedure, *args)

    def chain(self, state: T, steps: Sequence[Step]) -> T:
        for done, (procedure, *args) in enumerate(steps):
            if not self._typed.unused:
                return self._rest.chain(state, steps[done:])
            state = procedure(self, state, *args)
        return state

    def until(self, state: T, step: Step, over: Callable[[T], bool]) -> T:
        while self._typed.unused and not over(state):
            state = self.chain(state, [step])
        return self._rest.until(state, step, over)

    def say(self, text: str, rule: str = "", *, upshot: bool = False) -> None:
        self._rest.say(text, rule, upshot=upshot)
