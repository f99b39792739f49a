"""A battle: every unit, the ground and the turn. It lists orders, and gives the next battle."""

from collections.abc import Callable, Iterator, Mapping
from copy import copy
from dataclasses import dataclass
from typing import Any, Self

from wargame.core.ground import Ground
from wargame.core.model import flattened, renewals
from wargame.core.order import Order
from wargame.core.piece import Piece
from wargame.core.rulebook import Book
from wargame.core.ruling import Reason
from wargame.dice import Dice, Roller
from wargame.errors import InputError, quoted
from wargame.play.battle.conditions import Judge
from wargame.play.battle.orders import CastOrder, UnitOrder, orders_of
from wargame.play.battle.position import GROUND, Edits, Position
from wargame.play.battle.setup import Result, Setup


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Battle:
    """It never changes. Within a turn any unit may act, in any order."""

    scenario: Setup
    position: Position
    turn: int
    judge: Judge

    def __init__(self, scenario: Setup) -> None:
        """At the scenario's start or, for a saved play, where that was left."""
        if not isinstance(scenario, Setup):
            raise InputError(f"a battle starts from a scenario, not {quoted(scenario)}")
        scenario = scenario.as_it_stands()
        start = scenario.start()
        position = start.after(upkeep(scenario, start)[0])
        judge = Judge(scenario, position)
        vars(self).update(
            scenario=scenario, position=position, turn=scenario.first_turn, judge=judge
        )

    def _then(self, position: Position, turns: int = 0) -> Self:
        after = copy(self)
        vars(after).update(position=position, turn=self.turn + turns)
        return after

    @property
    def units(self) -> Mapping[str, Piece]:
        return self.position.units

    @property
    def ground(self) -> Ground:
        return self.position.ground

    @property
    def result(self) -> Result:
        return self.judge.result(self.position, at_the_end=self.turn > self.scenario.turns)

    @property
    def over(self) -> bool:
        return self.turn > self.scenario.turns or self.result != "undecided"

    def orders(self, unit: str | None = None) -> list[UnitOrder]:
        """A unit's legal orders; with no name, everyone's."""
        return [each for each in self.listed(unit) if not each.refusal]

    def refused(self, unit: str | None = None) -> list[UnitOrder]:
        """The orders that the rules do not allow now, each with its `refusal`."""
        return [each for each in self.listed(unit) if each.refusal]

    def umpires_orders(self) -> list[UnitOrder]:
        """The orders that are no unit's, such as to lift a marker."""
        found = self._ways(lambda order: not (order.by or order.ends_turn))
        distinct = {(each.id, each.target): each for each in found if not each.refusal}
        return [] if self.over else list(distinct.values())

    def owed(self) -> list[UnitOrder]:
        """The moves that units owe, which each must make before it does anything else."""
        debts, units = self.scenario.ruleset.debts, self.units.items()
        debtors = [name for debt in debts for name, unit in units if vars(unit).get(debt)]
        found = (each for name in debtors for each in self._ways(lambda order: order.owed, name))
        return [each for each in found if not each.refusal]

    def paid_up(self, dice: Dice) -> Self:
        """The battle after every move that is owed."""
        battle = self
        while owed := battle.owed():
            battle = battle.attempt(owed[0], dice)
        return battle

    def listed(self, unit: str | None) -> list[UnitOrder]:
        """The legal orders and the refused ones together."""
        if unit is not None and (unit := self.position.named(unit)) == GROUND:
            raise InputError("the ground takes no orders; name a unit")
        return [] if self.over else list(self._ways(lambda order: order.by, unit))

    def _ways(
        self, wanted: Callable[[Order[Any]], object], unit: str | None = None
    ) -> Iterator[UnitOrder]:
        among = [each for each in self.scenario.ruleset.orders if wanted(each[1])]
        if not among:
            return
        for name in [unit] if unit else self.units:
            yield from orders_of(self.scenario, self.position, self.turn, name, among)

    def order(self, section: str, order: str, cast: Mapping[str, Any], **fields: Any) -> UnitOrder:
        """An order of one's own devising, with its `cast` and keys as a script's step has them."""
        found = self.scenario.section(section)
        given = CastOrder(self.scenario, self.position, found, found.order(order), cast, fields)
        others = (name for name in given.named.values() if name not in given.actors)
        return UnitOrder(given, self.position, next(others, None)).heeded()

    def give(self, order: UnitOrder, dice: Dice | None = None) -> Self:
        """The battle after a legal order. The dice keep the log."""
        if self.over:
            raise InputError("the battle is over")
        if not isinstance(order, UnitOrder):
            raise InputError(f"should be one of `battle.orders()`, not {quoted(order)}", "order")
        if not isinstance(dice, Dice | None):
            raise InputError(f'should be Roller(seed) or Replay("3 4"), not {quoted(dice)}', "dice")
        if any(each.ends_turn and each.id == order.id for _, each in self.scenario.ruleset.orders):
            raise InputError("is given as the turn ends; use `battle.end_turn()`", "order")
        if order.position is not self.position:
            old = order.cast
            order = self.order(order.section, order.id, old.cast, **old.fields)
        if order.refusal:
            raise InputError(f"{order.cast.title(order.label)} is refused. {order.refusal.text}")
        return self.attempt(order, dice or Roller())

    def attempt(self, order: UnitOrder, dice: Dice) -> Self:
        """Like `give`, but a refused order is passed over, at whatever the attempt costs."""
        return self.edited(order.edits(order.procedure(dice)), dice)

    def edited(self, edits: Edits, dice: Dice | None = None) -> Self:
        """The battle with new values, and with whatever then lapses."""
        position = self.position.after(edits)
        lapsed, reasons = upkeep(self.scenario, position)
        if dice:
            for rule, text in reasons:
                dice.say(text, rule)
        return self._then(position.after(lapsed))

    def restored(self, changes: Mapping[str, Any]) -> Self:
        """The battle with the changes that a saved play records, which no rule may add to."""
        battle = self._then(self.position.after(self.position.declared(changes)))
        battle.position.check_places()
        return battle

    def declare(self, changes: Mapping[str, Any]) -> Self:
        """The umpire changes units or the ground: `battle.declare({"Panther.at": (30, 20)})`.

        A unit that is swapped for another starts afresh.
        """
        before, flat = self.position, flattened(changes)
        after, paths = before.after(before.declared(flat)), [*map(before.split, flat)]
        for holder in dict(paths).keys() - {GROUND}:
            if after.units[holder].name != before.units[holder].name:
                raise InputError("is fixed once the battle has begun", f"{holder}.name")
            own = [path for whose, path in paths if whose == holder]
            flat |= flattened({holder: renewals(before[holder], after[holder], own)})
        battle = self.edited(before.declared(flat))
        battle.position.check_places()
        return battle

    def closing(self) -> UnitOrder | None:
        """The order that the game gives as each turn ends, if it has one."""
        return next(self._ways(lambda order: order.ends_turn), None)

    def end_turn(self, dice: Dice | None = None) -> Self:
        """The next turn's battle. One that is over stays as it is."""
        if self.over:
            return self
        closing = self.closing()
        return (self.attempt(closing, dice or Roller()) if closing else self).next_turn()

    def next_turn(self) -> Self:
        """Only the count of turns, and the units' memory of the last."""
        return self._then(self.position.after(self.position.forgetting()), turns=1)

    def saved(self) -> Any:
        """A `Scenario` with no script, that starts from here."""
        units = tuple(
            each.model_copy(update={"fields": self.units[each.name]})
            for each in self.scenario.units
        )
        now = {"units": units, "ground": self.ground, "first_turn": self.turn}
        return self.scenario.model_copy(update=now | {"steps": (), "isolated": False})

    def _terms(self) -> tuple[object, ...]:
        s = self.scenario
        return self.turn, self.position, s.enemy, s.turns, s.victory, s.values, s.readings

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Battle) and self._terms() == other._terms()

    def __hash__(self) -> int:
        return hash((self.turn, *self.units.values()))

    def __repr__(self) -> str:
        s = self.scenario
        when = self.result if self.over else f"{s.turn_name} {self.turn} of {s.turns}"
        return f"<Battle {s.title!r}: {when}>"


def upkeep(setup: Setup, position: Position) -> tuple[Edits, list[Reason]]:
    """What no unit can keep up any longer, by the game's rule for that if it has one, and why."""
    if not (rule := setup.ruleset.upkeep) or setup.isolated:
        return (), []
    names = {id(unit): name for name, unit in position.units.items()}
    lapses = list(rule.lapses([*position.units.values()], position.ground, Book(setup)))
    edits = (((names[id(each.unit)], n), new) for each in lapses for n, new in each.changes.items())
    return tuple(edits), [each.reason for each in lapses]
