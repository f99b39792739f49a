"""What a rule may ask of the dice."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from typing import Any, TypeVar, TypeVarTuple

from wargame.dice.rolls import Check, LookUp, Roll, Successes, Tally, Total

T = TypeVar("T", bound=Hashable)
Args = TypeVarTuple("Args")

Procedure = Callable[["Dice"], T]
"""A function that rolls the `Dice` it is given, and returns what happened."""
Step = tuple[Any, ...]
"""`(procedure, *args)`, to be called as `procedure(dice, state, *args)` for the next state."""


class Dice(ABC):
    """The source of chance in a procedure.

    Every roll has a `label` for the log and a `rule`, the id of the clause or value behind it.
    Exact odds re-run a procedure down each of its paths, so a procedure has no side effects, and
    one with more than three or four rolls is split up with `then`, `chain` or `until`. Those cache
    each part by its arguments, which must be hashable, and merge equal results.
    """

    @abstractmethod
    def roll(self, label: str, rule: str, roll: Roll[T]) -> T: ...

    @abstractmethod
    def then(self, procedure: Callable[["Dice", *Args], T], *args: *Args) -> T:
        """Carry out another procedure."""

    @abstractmethod
    def chain(self, state: T, steps: Sequence[Step]) -> T:
        """Take a state through each step in turn."""

    @abstractmethod
    def until(self, state: T, step: Step, over: Callable[[T], bool]) -> T:
        """Repeat a step until the state is `over`, or can never become so."""

    @abstractmethod
    def say(self, text: str, rule: str = "", *, upshot: bool = False) -> None:
        """Add a line to the log. An `upshot` also heads the account of what happened."""

    def passes(
        self, label: str, rule: str, need: int, *, count: int = 1, sides: int = 6, low: bool = False
    ) -> bool:
        """Whether the total is `need` or more; with `low`, `need` or less."""
        return self.roll(label, rule, Check(count, sides, need, low))

    def successes(self, label: str, rule: str, count: int, need: int, *, sides: int = 6) -> int:
        """How many of the dice show `need` or more."""
        return self.roll(label, rule, Successes(count, sides, need))

    def total(self, label: str, rule: str, count: int = 1, *, sides: int = 6) -> int:
        return self.roll(label, rule, Total(count, sides))

    def look_up(self, label: str, rule: str, table: tuple[T, ...]) -> T:
        """Roll one die on a table that has an entry for each face."""
        return self.roll(label, rule, LookUp(1, len(table), table))

    def tally(
        self, label: str, rule: str, count: int, table: tuple[str, ...], kinds: tuple[str, ...]
    ) -> tuple[int, ...]:
        """Roll each die on a table, and count the results of each of `kinds`."""
        return self.roll(label, rule, Tally(count, len(table), table, kinds))
