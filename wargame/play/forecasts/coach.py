"""An opponent and a coach for a free battle. Both take standing orders to be how it will go on."""

from collections.abc import Collection, Sequence
from typing import NamedTuple, get_args

import numpy as np

from wargame.core.model import Changes
from wargame.dice import Odds, explore
from wargame.errors import InputError, quoted
from wargame.play.battle import limits
from wargame.play.battle.battle import Battle, upkeep
from wargame.play.battle.fighting import Given
from wargame.play.battle.orders import UnitOrder
from wargame.play.battle.setup import Side
from wargame.play.forecasts.chances import Swing
from wargame.play.forecasts.forecast import checked_plays
from wargame.play.odds import ranking
from wargame.play.odds.outlook import Outlook
from wargame.play.odds.packing import Patch
from wargame.play.odds.plays import Plays
from wargame.play.odds.run import figures
from wargame.play.odds.sample import Start
from wargame.play.odds.solve import Progress
from wargame.play.odds.solver import Solver, Solvers, outlooks
from wargame.play.odds.transitions import Stage, staged
from wargame.play.standing.free import GONE, THEIR_LEAD, Begun
from wargame.play.standing.turns import StandingOrders

Who = str | Collection[str]
"""A side, as "us" or "them", or some of its units by name."""


class Ranked(NamedTuple):
    order: UnitOrder | None
    """None is to do nothing more."""
    outlook: Outlook
    close: bool
    """It cannot be told apart from the best."""


class Coach:
    """Keep one for a whole battle: it remembers the rulings that it has asked for."""

    def __init__(self, progress: Progress | None = None) -> None:
        self._solvers = Solvers[StandingOrders](progress)

    def _at(self, battle: Battle) -> tuple[Solver[StandingOrders], Start]:
        if not isinstance(battle, Battle):
            raise InputError(f"should be a wargame.Battle, not {quoted(battle)}", "battle")

        def run() -> StandingOrders:
            opening = Battle(battle.scenario)
            same = figures(opening.position) == figures(battle.position)
            return StandingOrders(opening if same else battle)

        solver = self._solvers.at((id(battle.scenario), figures(battle.position)), run)
        state = solver.run.packing.pack(battle.position)
        return solver, Start(solver.run.fork_at(0, battle.turn), state)

    def outlook(self, battle: Battle, plays: int = limits.PLAYS) -> Outlook:
        """The chances from here: exact, or else from so many plays."""
        solver, start = self._at(battle)
        if exact := solver.exact([start]):
            return exact[0]
        solver.work((sample := solver.sample(start)).grow(checked_plays(plays)))
        return sample.outlook

    def standing(self, battle: Battle, who: Who) -> UnitOrder | None:
        """What standing orders would do next, with the first unit that has anything to do."""
        (solver, start), names = self._at(battle), _units(battle, who)
        run = solver.run
        if battle.over:
            return None
        if owed := [each for each in battle.owed() if each.unit in names]:
            return owed[0]
        plays = Plays(run.memo, [start.state])
        for name in names:
            if chosen := int(run.units[name].choose(plays, np.arange(1))[0]):
                cast, label = run.given[run.memo.transitions[chosen]]
                order = battle.order(cast.section.id, cast.order.id, cast.cast, **cast.fields)
                order.label = label or order.label
                listed = sorted(battle.orders(name), key=lambda each: each != order)
                return next((each for each in listed if _alike(each, order)), order)
        return None

    def rank(self, battle: Battle, who: Who, plays: int = limits.RANKING_PLAYS) -> list[Ranked]:
        """The legal orders, with the best for their side first. Where that cannot be worked out
        exactly, about so many `plays` are shared among them."""
        if not (options := self._options(battle, who)):
            return []
        solver, starts, theirs = self._at(battle)[0], [*options], _is_theirs(battle, who)
        if exact := solver.exact(starts):
            places = ranking.exactly(exact, theirs)
        else:
            places = ranking.by_playouts(solver, starts, theirs, checked_plays(plays))
        return [
            Ranked(order, outlook, close or (option == places[0].option and bool(place)))
            for option, outlook, close in places
            for place, order in enumerate(options[starts[option]])
        ]

    def choose(self, battle: Battle, who: Who) -> UnitOrder | None:
        """The opponent's next order, or None if it is done for this turn. In a large fight it
        looks less far ahead than `rank` does."""
        options, solver = self._options(battle, who), self._at(battle)[0]
        usual = next(iter(options.values()), [None])[0]
        if len(options) < 2 or (usual and usual.cast.order.owed):
            return usual
        holding = (each.name for each in battle.scenario.units if each.holds)
        held = solver.run.packing.mask((name, "at") for name in holding)
        options = {
            start: orders
            for start, orders in options.items()
            if not any(patch.mask & held for patch in start.first.odds.weights)
        }
        starts, theirs = [*options], _is_theirs(battle, who)
        if exact := solver.exact(starts):
            return options[starts[ranking.exactly(exact, theirs)[0].option]][0]
        return options[starts[ranking.quickly(solver, starts, theirs)]][0]

    def _options(self, battle: Battle, who: Who) -> dict[Start, list[UnitOrder | None]]:
        """The legal orders, with those that come to the same thing together. The one that standing
        orders would give is first."""
        names, theirs = _units(battle, who), _is_theirs(battle, who)
        if battle.over:
            return {}
        usual = [*filter(None, (self.standing(battle, name) for name in names))]
        usual.sort(key=lambda each: not each.cast.order.owed)
        legal = [each for name in names for each in battle.orders(name) if each not in usual]
        legal = [each for each in legal if each.has_a_point]
        resting = names[0] if len(names) == 1 else None
        options: dict[Start, list[UnitOrder | None]] = {}
        for order in (*usual, *legal) if usual else (None, *legal):
            start = self._given(battle, order, theirs, resting)
            options.setdefault(start, []).append(order)
        return options

    def _given(
        self, battle: Battle, order: UnitOrder | None, theirs: bool, resting: str | None
    ) -> Start:
        """The point at which an order is given. Its unit finishes its go, and the enemy leads. With
        no order, the unit that is `resting` has had its go."""
        solver, start = self._at(battle)
        run, unit, first = solver.run, order.unit if order else resting, Stage()
        if order:

            def patch(changes: Changes) -> Patch:
                edits = order.edits(changes)
                after = battle.position.after(edits) if run.upkeep else None
                return run.patch(edits + (upkeep(battle.scenario, after)[0] if after else ()))

            first = staged(order.procedure, patch)
            if unit and order.marches:
                first = Stage(run.averaged(unit, first.odds, start.state))
        # An order with no roll leaves the unit's first dice for its next, as they would have been.
        rolled = bool(first.thrown) or len(first.odds.weights) > 1
        notes = run.packing.patch(((THEIR_LEAD, not theirs), (GONE, Begun(unit, int(rolled)))))
        dice = run.units[unit].dice(battle.turn, 0) if unit and rolled else ()
        return Start(start.fork, notes.over(start.state), first, dice)

    def review(self, given: Sequence[Given]) -> list[Swing]:
        """Each order's effect on the chances. Its choice is measured against what standing orders
        would have done for that side, and all the rest is luck."""
        if not (isinstance(given, Sequence) and all(isinstance(each, Given) for each in given)):
            raise InputError(
                f"should be the orders that `fight` gives, not {quoted(given)}", "given"
            )
        points: list[tuple[Battle, Start]] = []
        for last, (before, order, *_) in zip([None, *given], given, strict=False):
            theirs = before.scenario.enemy[order.unit or ""]
            going_on = last and (last.order.unit, last.before.turn) == (order.unit, before.turn)
            unit = order.unit if going_on else None
            usual = self.standing(before, unit or ("them" if theirs else "us"))
            points += [(before, self._given(before, each, theirs, unit)) for each in (usual, order)]
        points += [(each.after, self._at(each.after)[1]) for each in given[-1:]]
        found = outlooks([(self._at(battle)[0], start) for battle, start in points])
        return [
            Swing(order.title, before.scenario.side_of(order.unit or ""), *found[2 * n : 2 * n + 3])
            for n, (before, order, *_) in enumerate(given)
        ]


def _alike(listed: UnitOrder, order: UnitOrder) -> bool:
    """Whether they come to the same. A listed order has the better name."""

    def outcomes(each: UnitOrder) -> Odds[frozenset[object]]:
        return explore(each.procedure).map(lambda changes: frozenset(each.edits(changes)))

    if listed == order or listed.target != order.target or listed.section != order.section:
        return listed == order
    return outcomes(listed) == outcomes(order)


def _is_theirs(battle: Battle, who: Who) -> bool:
    return battle.scenario.enemy[_units(battle, who)[0]]


def _units(battle: Battle, who: Who) -> list[str]:
    enemy = battle.scenario.enemy
    if who in get_args(Side):
        names = [name for name, theirs in enemy.items() if theirs == (who == "them")]
    else:
        listed = who if isinstance(who, list | tuple | set) else [who]
        wanted = {*map(battle.position.unit_named, listed)}
        names = [name for name in enemy if name in wanted]
    if len({enemy[name] for name in names}) != 1:
        raise InputError(f'should be "us", "them" or units of one side, not {quoted(who)}', "who")
    return names
