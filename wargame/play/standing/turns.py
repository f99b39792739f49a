"""The turns of a battle under standing orders: who goes when."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from itertools import zip_longest

import numpy as np

from wargame.dice import Odds
from wargame.play.battle.battle import Battle
from wargame.play.battle.script import Move
from wargame.play.odds.packing import Mask, Patch, State
from wargame.play.odds.plays import Plays, Which
from wargame.play.odds.run import Fork
from wargame.play.odds.transitions import NOTHING, Question, Stage, Transition, together
from wargame.play.standing.attacking import Harms
from wargame.play.standing.doings import Doings
from wargame.play.standing.free import GONE, THEIR_LEAD, Begun, FreeRun


class StandingOrders(FreeRun):
    def __init__(self, battle: Battle) -> None:
        super().__init__(battle)
        setup, harms, closing = self.setup, Harms(self), battle.closing()
        self.units = {each.name: Doings(self, harms, each.name, each.holds) for each in setup.units}
        self._end = self.turn_end(Move.giving(closing.cast) if closing else None)
        self._turn = [Opening(self), *self._goes(), *self._end]
        turns = range(setup.first_turn, setup.turns + 1)
        self.forks = [Fork(turn, [each]) for turn in turns for each in self._turn]

    @cached_property
    def matters(self) -> Mask:
        """Every field that anything reads. A go may change one that only another unit's reads."""
        reads = [each.reads for each in self.units.values()] + [each.reads for each in self._end]
        return together([*reads, self.judged, self.packing.mask([THEIR_LEAD, GONE])])

    def patches(self, ends: Mapping[State, Odds[State]]) -> dict[State, Odds[Patch]]:
        mask = self.matters
        return {
            state: odds.map(lambda end: Patch(mask, end & mask)) for state, odds in ends.items()
        }

    def _goes(self) -> Iterator["Go"]:
        active, enemy = [each for each in self.units.values() if each.can_act], self.setup.enemy
        sides = ([each for each in active if enemy[each.name] == them] for them in (False, True))
        for ours, theirs in zip_longest(*sides):
            if ours and theirs:
                yield from (Go(self, ours, False), Go(self, theirs), Go(self, ours, True))
            else:
                yield Go(self, ours or theirs)

    def fork_at(self, due: int, turn: int) -> int:
        return (turn - self.setup.first_turn) * len(self._turn)

    def play(self, fork: int, plays: Plays, which: Which) -> None:
        turn, (option,), _ = self.forks[fork]
        if not isinstance(option, Go):
            super().play(fork, plays, which)
        if isinstance(option, Go | Opening):
            option.play(plays, which, turn)


class Go(Transition):
    """One unit's go in a turn, if the lead is as stated."""

    def __init__(self, run: StandingOrders, unit: Doings, their_lead: bool | None = None) -> None:
        lead, gone = (run.packing.slots[each] for each in (THEIR_LEAD, GONE))
        fighting, self._run, self._unit = run.fighting[unit.name], run, unit

        def due(state: State) -> bool:
            in_order = their_lead in (None, lead.value(state))
            return bool(in_order and _whose(gone.value(state)) != unit.name and fighting(state))

        self._due = Question(lead.mask | gone.mask | fighting.looks, due)
        super().__init__(self._due.looks, lambda _: Stage(), lambda: run.matters)
        self._known: dict[State, Odds[Patch]] = {}

    def expect(self, states: Iterable[State]) -> None:
        fresh = {seen for state in states if self._due(seen := state & self.reads)}
        self._known |= self._run.patches(self._unit.ends(sorted(fresh - self._known.keys())))

    def outcomes(self, state: State) -> Odds[Patch]:
        return self._known.get(state & self.reads, NOTHING)

    def play(self, plays: Plays, which: Which, turn: int) -> None:
        self._unit.go(plays, which[plays.ask(plays.number(self._due), which) > 0], turn)


class Opening(Transition):
    """A coin says who leads. But if the turn is under way, the go that has begun is finished."""

    def __init__(self, run: StandingOrders) -> None:
        self._run, self._gone = run, run.packing.slots[GONE]
        toss = Stage(Odds.of(run.packing.patch(((THEIR_LEAD, so),)) for so in (False, True)))
        super().__init__(
            self._gone.mask,
            lambda begun: Stage() if begun else toss,
            lambda: run.matters,
        )
        self._known: dict[State, Odds[Patch]] = {}
        self._whose = Question(self.looks, lambda state: state >> self._gone.shift)

    def expect(self, states: Iterable[State]) -> None:
        seen = sorted({state & self.reads for state in states})
        for begun in dict.fromkeys(map(self._gone.value, seen)):
            if unit := self._run.units.get(_whose(begun)):
                own = [state for state in seen if self._gone.value(state) == begun]
                self._known |= self._run.patches(unit.ends(own, begun.rolled))

    def outcomes(self, state: State) -> Odds[Patch]:
        return self._known.get(state & self.reads) or super().outcomes(state)

    def play(self, plays: Plays, which: Which, turn: int) -> None:
        whose = plays.ask(plays.number(self._whose), which)
        for number in np.unique(whose).tolist():
            begun = self._gone.value(number << self._gone.shift)
            if unit := self._run.units.get(_whose(begun)):
                unit.go(plays, which[whose == number], turn, begun.rolled)


def _whose(begun: Begun | bool) -> str:
    return (begun.unit or "") if isinstance(begun, Begun) else ""
