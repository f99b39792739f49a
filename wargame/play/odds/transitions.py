"""What an order does to a packed state, worked out once. Exact odds and sampled ones share these.

A transition says which fields it looks at. States that agree on those share its outcomes.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import suppress
from functools import cache, cached_property
from typing import NamedTuple, TypeVar

from wargame.dice import Odds, Procedure, TooManyOutcomes, explore
from wargame.play.odds.packing import Mask, Patch, State

T = TypeVar("T", bound=Hashable)
NOTHING = Odds.certain(Patch())


class Question:
    """Something about a state that a number answers."""

    def __init__(self, looks: Mask, answer: Callable[[State], int]) -> None:
        self.looks, self._answer = looks, answer

    def __call__(self, state: State) -> int:
        return self._answer(state & self.looks)


class Bystanders:
    """Whether each one makes a difference, and the transition that takes in those who do."""

    def __init__(
        self, minded: Sequence[Question], among: Callable[[tuple[int, ...]], "Transition"]
    ) -> None:
        self.minded, self.among = minded, cache(among)


class Stage(NamedTuple):
    """What a transition does in one state."""

    odds: Odds[Patch] = NOTHING
    then: "Transition | None" = None
    """What follows. Only the last stage rolls dice."""
    refusal: str | None = None
    """The clause that forbids the order, if one does."""
    unless: Bystanders | None = None
    """This holds only if none of these makes a difference."""
    thrown: Procedure[Patch] | None = None
    """In place of odds with too many outcomes to list: each play rolls this for itself."""


def staged(procedure: Procedure[T], patch: Callable[[T], Patch], *, listing: bool = True) -> Stage:
    """The stage in which a procedure is rolled."""
    if listing:
        with suppress(TooManyOutcomes):
            return Stage(explore(procedure).map(patch))
    return Stage(thrown=lambda dice: patch(procedure(dice)))


class Transition:
    clears: Mask = 0
    """The fields that it always sets, whatever they held."""

    def __init__(
        self,
        looks: Mask,
        work_out: Callable[[State], Stage],
        further: Callable[[], Mask] = lambda: 0,
    ) -> None:
        """It `looks` at some fields itself. Its bystanders and later stages read `further` ones."""
        self.looks, self._work_out, self._further = looks, work_out, further
        self._stages: dict[State, Stage] = {}
        self._both: dict[tuple[Patch, int], tuple[Odds[Patch], Odds[Patch]]] = {}

    @cached_property
    def reads(self) -> Mask:
        return self.looks | self._further()

    def alone(self, state: State) -> Stage:
        """Its first stage, with the bystanders yet to be asked."""
        if (found := self._stages.get(seen := state & self.looks)) is None:
            found = self._stages[seen] = self._work_out(seen)
        return found

    def stage(self, state: State) -> Stage:
        found = self.alone(state)
        if asked := found.unless:
            minded = tuple(place for place, each in enumerate(asked.minded) if each(state))
            return asked.among(minded).alone(state) if minded else found
        return found

    def outcomes(self, state: State) -> Odds[Patch]:
        if (found := self.stage(state)).thrown:
            raise TooManyOutcomes
        if not found.then:
            return found.odds
        (first,) = found.odds.weights
        later = found.then.outcomes(first.over(state))
        if (both := self._both.get(key := (first, id(later)))) is None:
            both = self._both[key] = later, later.map(first.then)
        return both[1]

    def whole(self, state: State) -> Stage:
        """All of it as one stage."""
        thrown = self.stage(state).thrown
        return Stage(thrown=thrown) if thrown else Stage(self.outcomes(state))

    def expect(self, states: Iterable[State]) -> None:
        """The `outcomes` of all these are about to be asked for."""


def always(odds: Odds[Patch]) -> Transition:
    """One that takes no notice of the state."""
    found = Transition(0, lambda _: Stage(odds))
    found.clears = next(iter(odds.weights)).mask
    return found


class KeepingUp(Transition):
    """What lapses for each unit in turn."""

    def __init__(self, parts: Sequence[Transition]) -> None:
        super().__init__(together(each.reads for each in parts), self._all)
        self.parts = parts

    def _all(self, state: State) -> Stage:
        whole = Patch()
        for each in self.parts:
            (patch,) = each.outcomes(whole.over(state)).weights
            whole = whole.then(patch)
        return Stage(Odds.certain(whole))


def together(masks: Iterable[Mask]) -> Mask:
    whole = 0
    for each in masks:
        whole |= each
    return whole
