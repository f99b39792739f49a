"""Exact odds of a procedure, found by following each of its paths."""

from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from itertools import groupby
from math import lcm
from typing import Any, TypeVar, TypeVarTuple, cast

from wargame.dice.odds import Odds, spread
from wargame.dice.procedure import Dice, Procedure, Step
from wargame.dice.rolls import Roll
from wargame.errors import InputError

T = TypeVar("T", bound=Hashable)
Args = TypeVarTuple("Args")
F = TypeVar("F", bound=Callable[..., Any])

_WORKED_OUT: dict[Callable[..., Any], Callable[..., Odds[Any]]] = {}
MOST_OUTCOMES = 20_000


class TooManyOutcomes(InputError):
    def __init__(self) -> None:
        problem = f"the dice can fall in over {MOST_OUTCOMES:,} ways that matter"
        super().__init__(f"{problem}, too many for exact odds; use fewer units")


class _Explorer(Dice):
    """Answers each roll with the branch that is being explored, like an odometer."""

    def __init__(self) -> None:
        # For each roll on this path: the (outcome, weight) branches still to take, and their total.
        self.forks: list[tuple[list[tuple[Any, int]], int]] = []
        self.depth = 0

    def _branch(self, odds_of: Callable[[], Odds[T]]) -> T:
        if self.depth == len(self.forks):
            odds = odds_of()
            self.forks.append((list(odds.weights.items())[::-1], odds.total))
        outcome: T = self.forks[self.depth][0][-1][0]
        self.depth += 1
        return outcome

    def next_path(self) -> bool:
        self.depth = 0
        while self.forks and len(self.forks[-1][0]) == 1:
            self.forks.pop()
        if self.forks:
            self.forks[-1][0].pop()
        return bool(self.forks)

    def roll(self, label: str, rule: str, roll: Roll[T]) -> T:
        return self._branch(lambda: cast("Odds[T]", _roll_odds(roll)))

    def then(self, procedure: Callable[[Dice, *Args], T], *args: *Args) -> T:
        return self._branch(lambda: exact(procedure, *args))

    def chain(self, state: T, steps: Sequence[Step]) -> T:
        return self._branch(lambda: chained(Odds.certain(state), steps))

    def until(self, state: T, step: Step, over: Callable[[T], bool]) -> T:
        return self._branch(lambda: settled(state, step, over))

    def say(self, text: str, rule: str = "", *, upshot: bool = False) -> None:
        """Nobody is listening."""


def explore(procedure: Procedure[T]) -> Odds[T]:
    """The exact odds of a procedure that takes only the dice. Not cached."""
    dice = _Explorer()
    paths = []
    while True:
        outcome = procedure(dice)
        weight = total = 1
        for branches, out_of in dice.forks:
            weight *= branches[-1][1]
            total *= out_of
        paths.append((outcome, weight, total))
        if not dice.next_path():
            break
        if len(paths) > MOST_OUTCOMES:
            raise TooManyOutcomes
    common = lcm(*{total for _, _, total in paths})
    merged: dict[T, int] = {}
    for outcome, weight, total in paths:
        merged[outcome] = merged.get(outcome, 0) + weight * (common // total)
    return Odds(merged)


def exact(procedure: Callable[[Dice, *Args], T], *args: *Args) -> Odds[T]:
    """The exact odds of `procedure(dice, *args)`, cached by its arguments."""
    return _exact(procedure, args)


@lru_cache(maxsize=8192)
def _exact(procedure: Callable[..., Any], args: tuple[Any, ...]) -> Odds[Any]:
    if odds := _WORKED_OUT.get(procedure):
        return odds(*args)
    return explore(lambda dice: procedure(dice, *args))


def worked_out(odds: Callable[..., Odds[Any]]) -> Callable[[F], F]:
    """Give a procedure with too many paths a quicker way to its odds, as a `Roll` has.

    `odds` takes the same arguments, less the dice, and must call the same rule functions.
    Test it against `explore`.
    """

    def register(procedure: F) -> F:
        _WORKED_OUT[procedure] = odds
        return procedure

    return register


@lru_cache(maxsize=4096)
def _roll_odds(roll: Roll[Any]) -> Odds[Any]:
    return roll.odds()


def _advance(step: Step, state: T) -> Odds[T]:
    return _exact(step[0], (state, *step[1:]))


def chained(odds: Odds[T], steps: Sequence[Step]) -> Odds[T]:
    """The odds of each state after the steps, merging equal states after every one."""
    weights = odds.weights
    for step, repeats in groupby(steps):
        onward: dict[T, Odds[T]] = {}
        for _ in repeats:
            for state in weights:
                if state not in onward:
                    onward[state] = _advance(step, state)
            if len(weights := spread(weights, onward)) > MOST_OUTCOMES:
                raise TooManyOutcomes
    return Odds(weights)


def over_turns(state: T, turn: Step, turns: int) -> list[Odds[T]]:
    """The odds of each state at the start and after each of `turns` turns."""
    history = [Odds.certain(state)]
    for _ in range(turns):
        history.append(chained(history[-1], [turn]))
    return history


def endless(state: T, step: Step, over: Callable[[T], bool]) -> bool:
    """Whether no number of repeats of the step can make the state `over`."""
    seen, waiting = {state}, [state]
    while waiting:
        if over(here := waiting.pop()):
            return False
        fresh = [each for each in _advance(step, here).weights if each not in seen]
        seen.update(fresh)
        waiting += fresh
    return True


def settled(start: T, step: Step, over: Callable[[T], bool]) -> Odds[T]:
    """The odds of each final state when a step repeats without limit.

    States may recur, so this solves the chain: it removes each passing state in turn and shares
    out the chance of reaching it among the states that it leads to.
    """
    exits: dict[T, Odds[T]] = {}
    seen, waiting = {start}, [start]
    while waiting:
        state = waiting.pop()
        if not over(state) and not endless(state, step, over):
            exits[state] = _advance(step, state)
            fresh = [each for each in exits[state].weights if each not in seen]
            seen.update(fresh)
            waiting += fresh
    ends = Odds.certain(start)
    while exits:
        state, onward = exits.popitem()
        leaving = Odds({end: weight for end, weight in onward.weights.items() if end != state})
        ends = _bypassed(ends, state, leaving)
        exits = {each: _bypassed(odds, state, leaving) for each, odds in exits.items()}
    return ends


def _bypassed(odds: Odds[T], state: T, leaving: Odds[T]) -> Odds[T]:
    """The odds with one state's weight passed on to where that state leads."""
    if not (arriving := odds.weights.get(state)):
        return odds
    merged = {end: weight * leaving.total for end, weight in odds.weights.items() if end != state}
    for end, weight in leaving.weights.items():
        merged[end] = merged.get(end, 0) + arriving * weight
    return Odds(merged)
