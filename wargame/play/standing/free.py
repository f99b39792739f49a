"""The run of a battle with no script, in which any order may be given: it keeps every field."""

from functools import cache
from itertools import product

from wargame.core.hints import When
from wargame.play.battle import limits
from wargame.play.battle.battle import Battle
from wargame.play.battle.orders import CastOrder
from wargame.play.battle.position import GROUND
from wargame.play.battle.script import Move
from wargame.play.odds.packing import NOTES, Mask, State
from wargame.play.odds.run import Run
from wargame.play.odds.transitions import Question, Transition
from wargame.table.routes import Routes

THEIR_LEAD, GONE = (NOTES, "their lead"), (NOTES, "gone")
"""Whether they go first; and, in a turn that is under way, the unit whose go has begun or True."""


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
        self.given: dict[Transition, CastOrder] = {}

    @property
    def stirring(self) -> Mask:
        """No rule gives a unit what it cannot keep up, as an umpire might."""
        rule = self.setup.ruleset.upkeep if self.upkeep else None
        fields = product(self.base.units, rule.minds.theirs if rule else ())
        return self.packing.mask(fields) | (self.packing.of(GROUND) if rule else 0)

    def giving(self, order: CastOrder) -> Transition:
        self.given[found := self.of(Move.giving(order))] = order
        return found

    def place(self, name: str) -> Mask:
        return self.packing.mask([(name, "at"), (name, "heading")])

    def _when(self, name: str, when: When) -> Question:
        """A test that gives a unit's name is answered by that unit's `number`."""

        def answer(state: State) -> int:
            found = when.holds(self.packing.unit(name, state), self.book)
            return self.numbers.get(found, 0) if isinstance(found, str) else bool(found)

        return Question(self.packing.mask((name, each) for each in when.reads), answer)

    def _routes(self, state: State, barred: str) -> Routes:
        ground, kinds = self.packing.ground(state), self.book.table(barred) if barred else ()
        return Routes([each.block for each in ground.terrain if each.kind in kinds], ground.holds)
