"""A script: one way to choose orders on a battle. These are its steps, made ready to run."""

from collections.abc import Collection, Iterator
from copy import copy
from typing import Any, NamedTuple

from wargame.core.ruling import Reason
from wargame.dice import Dice
from wargame.errors import InputError, inside
from wargame.play.battle import limits
from wargame.play.battle.battle import Battle
from wargame.play.battle.conditions import Condition
from wargame.play.battle.orders import CastOrder, UnitOrder
from wargame.play.battle.position import GROUND, Edits, Field, Position
from wargame.play.battle.setup import Action, Setup, Step

_NO_ACTION = Action.model_construct()


class Ready(NamedTuple):
    """A move in one position, up to the point where the dice fall."""

    declared: Edits
    order: UnitOrder | None
    """Made in the position that the umpire's changes lead to."""
    refusal: Reason | None
    """Why it is passed over, if it is."""

    def edits(self, dice: Dice) -> Edits:
        """What the umpire declares and what the order leads to, as one change."""
        order = self.order
        return self.declared + (order.edits(order.procedure(dice)) if order else ())


class Move:
    """An action: what the umpire declares, and then an order."""

    def __init__(self, setup: Setup, start: Position, action: Action) -> None:
        self.action, self.order = action, None
        for name in ("order", "cast", "fields"):
            if getattr(action, name) and not action.section:
                raise InputError(f"is missing; {name} means nothing without it", "section")
        if action.section:
            section = setup.section(action.section)
            order = section.order(action.order.lower() or section.orders[0].id)
            self.order = CastOrder(setup, start, section, order, action.cast, action.fields)
            self.order.situation(start)
        self._declared(start)

    @classmethod
    def giving(cls, order: CastOrder) -> "Move":
        """Just an order that has been cast already."""
        move = cls.__new__(cls)
        move.action, move.order = _NO_ACTION, order
        return move

    @property
    def title(self) -> str:
        return self.action.label or (self.order.title() if self.order else "The umpire's step")

    def _declared(self, position: Position) -> Edits:
        with inside("set"):
            edits = position.declared(self.action.set)
        with inside("add"):
            then = position.after(edits)
            return edits + then.declared(then.summed(self.action.add))

    def ready(self, position: Position) -> Ready:
        """The umpire's changes are made whole, or not at all."""
        declared: Edits = ()
        if self.action.set or self.action.add:
            try:
                position = position.after(declared := self._declared(position))
                position.check_places()
            except InputError as error:
                return Ready((), None, Reason("", f"{error}."))
        order = UnitOrder(self.order, position) if self.order else None
        return Ready(declared, order, order.refusal if order else None)

    def among(self, bystanders: Collection[str]) -> "Move":
        """The same move, with only these looking on."""
        narrower = copy(self)
        narrower.order = self.order and self.order.among(bystanders)
        return narrower

    def touches(self, position: Position) -> set[Field]:
        """The fields that the umpire changes."""
        paths = map(position.split, (*self.action.set, *self.action.add))
        return {(holder, path.partition(".")[0]) for holder, path in paths}

    def reads(self, position: Position, whole: frozenset[str]) -> set[Field]:
        """Every field that it may look at; of the units named as `whole`, all."""
        found = self.order.reads(position, whole) if self.order else set()
        for holder, name in self.touches(position):
            if holder == GROUND:
                found.update((GROUND, each) for each in position.ground.controls())
                found.update((each, "at") for each in position.units)
            else:
                unit = position.units[holder]
                linked = unit.controls() if holder in whole else unit.linked()
                found.update((holder, each) for each in (name, *linked))
        return found

    def in_full(self) -> dict[str, Any]:
        data = self.action.model_dump(mode="json", exclude_defaults=True, exclude={"options"})
        if order := self.order:
            cast = {r: n if isinstance(n, str) else list(n) for r, n in order.cast.items()}
            own = order.draft.model_dump(
                mode="json", exclude_none=True, include={*order.own_fields()}
            )
            data |= {"section": order.section.id, "order": order.order.id}
            data |= {"cast": cast, "fields": own}
        return data


class Line:
    """A step of the script, with a move for each of its options."""

    def __init__(self, setup: Setup, start: Position, step: Step) -> None:
        self.step, self.when = step, Condition.written(start, step.when, "when")
        self.moves = [] if step.options else [Move(setup, start, step)]
        for index, option in enumerate(step.options):
            with inside(f"options.{index}"):
                self.moves.append(Move(setup, start, option))
        actors = (name for move in self.moves if move.order for name in move.order.actors)
        acting = setup.enemy.get(next(actors, ""), False)
        self.theirs = step.by == "them" if step.by else acting
        """Whether a choice here is for `them` to make."""

    @property
    def title(self) -> str:
        return (self.step.label or "A decision") if self.step.options else self.moves[0].title

    def applies(self, position: Position) -> bool:
        return not self.step.when or self.when.holds(position)

    def in_full(self) -> dict[str, Any]:
        if not self.step.options:
            return self.moves[0].in_full()
        own = self.step.model_dump(mode="json", exclude_defaults=True, exclude={"options"})
        return own | {"options": [move.in_full() for move in self.moves]}


class Due(NamedTuple):
    """A line, in one of its turns."""

    turn: int
    line: Line


class Script:
    def __init__(self, scenario: Setup) -> None:
        self.scenario = scenario
        self.lines, start = [], scenario.start()
        for index, step in enumerate(scenario.steps):
            with inside(f"steps.{index}"):
                self.lines.append(Line(scenario, start, step))
        self.start = Battle(scenario.model_copy(update={"played": ()}))
        self.dues = [
            Due(turn, line)
            for turn in range(scenario.first_turn, scenario.turns + 1)
            for line in self.lines
            if line.step.falls_in(turn)
        ]
        if len(self.dues) > limits.MOVES:
            problem = f"makes {len(self.dues):,} steps in all; the limit is {limits.MOVES:,}"
            raise InputError(problem, "turns")
        given = {move.order.order.id for move in self.moves() if move.order}
        order = None if scenario.isolated else self.start.closing()
        self.closing = Move.giving(order.cast) if order and order.id not in given else None
        """The game's own order for the end of each turn, unless the script gives that itself."""

    def move(self, action: Action) -> Move:
        return Move(self.scenario, self.start.position, action)

    def moves(self) -> Iterator[Move]:
        return (move for line in self.lines for move in line.moves)
