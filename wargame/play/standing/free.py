"""The run of a battle with no script, in which any order may be given: it keeps every field."""

from bisect import bisect_left
from collections import defaultdict
from functools import cache
from itertools import accumulate, product
from math import dist
from typing import NamedTuple

from wargame.core.hints import When
from wargame.dice import Odds
from wargame.play.battle import limits
from wargame.play.battle.battle import Battle
from wargame.play.battle.orders import CastOrder
from wargame.play.battle.position import GROUND
from wargame.play.battle.script import Move
from wargame.play.odds.packing import NOTES, Mask, Patch, State
from wargame.play.odds.run import Run
from wargame.play.odds.transitions import Question, Transition
from wargame.table.routes import Routes

THEIR_LEAD, GONE = (NOTES, "their lead"), (NOTES, "gone")
"""Whether they go first; and, in a turn that is under way, a `Begun`."""


class Begun(NamedTuple):
    unit: str | None
    """The unit whose go has begun, if any has. It has no other in this turn."""
    rolled: int
    """How many of its orders have used their dice."""


class FreeRun(Run):
    effort = limits.UNSCRIPTED

    def __init__(self, battle: Battle) -> None:
        position, tallies = battle.position, battle.scenario.ruleset.tallies
        fields = {
            (holder, name)
            for holder in position.holders
            for name in position[holder].controls().keys() - tallies
        }
        super().__init__(battle, position, fields | {THEIR_LEAD, GONE})
        self.forget = self.forget.then(self.packing.patch(((THEIR_LEAD, False), (GONE, False))))
        unworn = (((n, f), new) for n, u in position.units.items() for f, new in u.unworn().items())
        self.fresh = self.packing.patch(tuple(unworn)).bits
        """The state in which no unit has come to any harm."""
        self.numbers = {name: number for number, name in enumerate(position.units, start=1)}
        self.routes, self.when = cache(self._routes), cache(self._when)
        self.given: dict[Transition, tuple[CastOrder, str]] = {}
        """Each transition's order, and any label of its own."""

    @property
    def stirring(self) -> Mask:
        """No rule gives a unit what it cannot keep up, as an umpire might."""
        rule = self.setup.ruleset.upkeep if self.upkeep else None
        fields = product(self.base.units, rule.minds.theirs if rule else ())
        return self.packing.mask(fields) | (self.packing.of(GROUND) if rule else 0)

    def giving(self, order: CastOrder, label: str = "") -> Transition:
        found = self.of(Move.giving(order))
        self.given[found] = order, label
        return found

    def averaged(self, name: str, odds: Odds[Patch], state: State) -> Odds[Patch]:
        """A unit's move, with the outcomes that differ only in how far it goes merged into their
        median. But where victory hangs on its place, every roll counts."""
        if (name, "at") in self.judge.reads:
            return odds
        at, alike = self.packing.slots[name, "at"], defaultdict[Patch, list[Patch]](list)
        for patch in sorted(odds.weights, key=lambda n: dist(at.value(state), at.value(n.bits))):
            alike[Patch(patch.mask, patch.bits & ~at.mask)].append(patch)
        self.averages |= len(alike) < len(odds.weights)
        merged = {}
        for patches in alike.values():
            running = [*accumulate(odds.weights[each] for each in patches)]
            merged[patches[bisect_left(running, running[-1] / 2)]] = running[-1]
        return Odds(merged)

    def place(self, name: str) -> Mask:
        return self.packing.mask([(name, "at"), (name, "heading")])

    def _when(self, name: str, when: When) -> Question:
        """A test that gives a unit's name is answered by that unit's `number`."""

        def answer(state: State) -> int:
            found = when.holds(self.packing.unit(name, state), self.book)
            return self.numbers.get(found, 0) if isinstance(found, str) else bool(found)

        return Question(self.packing.mask((name, each) for each in when.reads), answer)

    def _routes(self, state: State, barred: str, round_smoke: bool) -> Routes:
        ground, kinds = self.packing.ground(state), self.book.table(barred) if barred else ()
        kinds += ("smoke",) if round_smoke else ()
        return Routes([each.block for each in ground.terrain if each.kind in kinds], ground.holds)
