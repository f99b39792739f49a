"""All that standing orders may have one unit do, and the choice among those orders."""

from collections.abc import Callable, Iterable
from functools import cache, cached_property, partial
from typing import Any

import numpy as np

from wargame.core.hints import Attacks, Marches, Prepares
from wargame.core.ways import Way
from wargame.dice import Odds
from wargame.play.battle import limits
from wargame.play.battle.orders import CastOrder, battlefield, cast_for, suits
from wargame.play.battle.position import GROUND
from wargame.play.odds.memo import Numbers
from wargame.play.odds.packing import Mask, State
from wargame.play.odds.plays import Plays, Which
from wargame.play.odds.transitions import Question, Stage, Transition, together
from wargame.play.standing.attacking import Attack, Harms, best_attack
from wargame.play.standing.free import FreeRun
from wargame.play.standing.marching import March


class Doings:
    def __init__(self, run: FreeRun, harms: Harms, name: str, holds: bool) -> None:
        self._run, self.name, self._number = run, name, run.numbers[name]
        self._routines: list[tuple[Question, Transition]] = []
        self._attacks: list[Attack] = []
        self._march: March | None = None
        self._cures: dict[str, dict[str, Callable[[], Transition]]] = {}
        unit = run.base.units[name]
        field = battlefield(run.setup, run.base, run.setup.first_turn, name)
        for section, order in run.setup.ruleset.orders:
            if not ((hint := order.hint) and suits(section, order, unit)):
                continue
            cast = partial(cast_for, run.setup, run.base, section, order)
            if isinstance(hint, Marches):
                if not holds and (march := March(run, name, hint, cast)).speeds:
                    self._march = march
                continue
            for way in (hint.ways or order.ways)(unit, field):
                target = way.target.name if way.target else ""
                cures = self._cures.setdefault(target, {})
                if isinstance(hint, Prepares):
                    cures |= dict.fromkeys(hint.clauses, cache(partial(self._giving, cast, way)))
                elif isinstance(hint, Attacks):
                    self._attacks.append(Attack(run, harms, cast(way), hint, target, cures))
                elif not (holds and hint.moves):
                    self._routines.append((run.when(name, hint.when), self._routine(cast(way))))
        self._enemies = [*dict.fromkeys(each.target for each in self._attacks)]

    def _giving(self, cast: Callable[[Way], CastOrder], way: Way) -> Transition:
        return self._run.giving(cast(way), way.label)

    def _routine(self, order: CastOrder) -> Transition:
        """Where the last side standing wins, it never takes the unit out of the fight."""
        run, fighting = self._run, self._run.fighting[self.name]
        given = run.giving(order)

        def stage(state: State) -> Stage:
            found = given.alone(state)
            stays = any(fighting(patch.over(state)) for patch in found.odds.weights)
            return found if stays or not run.judge.last_standing else Stage(refusal="")

        found = Transition(given.looks | fighting.looks, stage, lambda: given.reads)
        run.given[found] = order, ""
        return found

    @property
    def can_act(self) -> bool:
        return bool(self._routines or self._attacks or (self._march and self._march.objective))

    @cached_property
    def reads(self) -> Mask:
        run, attacks = self._run, self._attacks
        orders = [each.order for each in attacks] + [order for _, order in self._routines]
        orders += [cure() for cures in self._cures.values() for cure in cures.values()]
        asked = [n for each in attacks for n in (each.open, each.worth)]
        asked += [when for when, _ in self._routines]
        whole = together([*(n.reads for n in orders), *(n.looks for n in asked), run.vitals])
        if self._march:
            places = together(map(run.place, run.base.units)) | run.packing.of(GROUND)
            whole |= self._march.reads | self._march.open.looks | places
        return whole | (run.upkeep.reads if run.upkeep else 0)

    def choose(self, plays: Plays, which: Which) -> Numbers:
        """Its next order in each play; 0 if it has nothing more to do."""
        chosen, march = np.zeros(len(which), np.int64), self._march

        @cache
        def holds(question: Question) -> Any:
            return plays.ask(plays.number(question), which) > 0

        def still_free(wanted: Any) -> Any:
            return (wanted & holds(self._run.fighting[self.name]) & (chosen == 0)).nonzero()[0]

        for when, order in self._routines:
            if len(free := still_free(holds(when))):
                chosen[free] = plays.if_allowed(plays.number(order), which[free])
        if march and march.objective and len(free := still_free(holds(march.open))):
            chosen[free] = march.towards(plays, which[free], [])
        if self._attacks:
            able = np.array([holds(each.open) for each in self._attacks])
            if len(free := still_free(armed := able.any(axis=0))):
                chosen[free] = best_attack(plays, which[free], self._attacks, able[:, free])
                if (
                    march
                    and not march.objective
                    and len(free := still_free(armed & holds(march.open)))
                ):
                    chosen[free] = march.towards(plays, which[free], self._enemies)
        return chosen

    def dice(self, turn: int, count: int) -> tuple[int, ...]:
        """The name of the dice for an order. It has them whoever goes first."""
        return turn, self._number, count

    def go(self, plays: Plays, which: Which, turn: int, given: int = 0) -> None:
        """Give its orders, after the number `given` already, until it has no more."""
        for count in range(given, limits.ORDERS_IN_A_GO):
            orders = self.choose(plays, which := plays.going(which))
            if not len(which := which[orders > 0]):
                break
            plays.take(orders[orders > 0], which, self.dice(turn, count))
            self._run.keep_up(plays, which)

    def ends(self, states: Iterable[State], given: int = 0) -> dict[State, Odds[State]]:
        """The exact odds of each state in which its go may end, from each of these."""
        run, found = self._run, {state: Odds.certain(state) for state in states}
        going = [state for state in found if run.result(state) == "undecided"]
        if not going or given == limits.ORDERS_IN_A_GO:
            return found
        orders = self.choose(Plays(run.memo, going), np.arange(len(going))).tolist()
        onward = {
            state: run.after(run.memo.transitions[order], state)
            for state, order in zip(going, orders, strict=True)
            if order
        }
        later = self.ends((state for odds in onward.values() for state in odds.weights), given + 1)
        return found | {state: odds.then(later.__getitem__) for state, odds in onward.items()}
