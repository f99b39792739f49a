"""Standing orders' attacks: what each is worth, and which of them a unit makes."""

from collections.abc import Callable, Mapping
from functools import cache

import numpy as np

from wargame.core.hints import Attacks
from wargame.dice import Odds, Roller
from wargame.play.battle.orders import CastOrder
from wargame.play.battle.position import GROUND
from wargame.play.odds.memo import Numbers
from wargame.play.odds.packing import Patch, State
from wargame.play.odds.plays import Plays, Which, for_each_kind
from wargame.play.odds.transitions import Question, Transition, together
from wargame.play.standing.free import FreeRun

LESSER_HARM = 0.2
"""What any harm is worth, beside putting a unit out of the fight."""
UNNAMED = 0.25
"""What a unit is worth that the conditions of victory do not name, beside one that they do."""
_STEPS_AHEAD = 8
_TRIAL_ROLLS = 40
_SCALE = 1_000_000

Cures = Mapping[str, Callable[[], Transition]]
"""For each clause that may refuse an attack, the order that prepares the way."""


class Harms:
    """What an order's outcomes are worth on average, to the side that gives it."""

    def __init__(self, run: FreeRun) -> None:
        self._run, self._enemy = run, run.setup.enemy
        named = {holder for holder, _ in run.judge.reads}
        sides = {self._enemy[name] for name in named if name in self._enemy}
        self._weights = {
            name: UNNAMED if side in sides and name not in named else 1
            for name, side in self._enemy.items()
        }
        self._touched = cache(self._units_in)
        self._known: dict[tuple[bool, int, State], tuple[Odds[Patch], float]] = {}

    def _units_in(self, mask: int) -> list[str]:
        return [name for name in self._enemy if mask & self._run.packing.of(name)]

    def __call__(self, actor: str, odds: Odds[Patch], state: State) -> float:
        side, mask = self._enemy[actor], together(patch.mask for patch in odds.weights)
        if (key := (side, id(odds), state & (mask | self._run.vitals))) not in self._known:
            each = (self._done(side, name, odds, state) for name in self._touched(mask))
            self._known[key] = odds, sum(each) / odds.total
        return self._known[key][1]

    def _done(self, side: bool, name: str, odds: Odds[Patch], state: State) -> float:
        fighting, own = self._run.fighting[name], self._run.packing.of(name)
        if not fighting(state):
            return 0
        out = hurt = 0
        for patch, weight in odds.weights.items():
            if not fighting(after := patch.over(state)):
                out += weight
            elif (after ^ state) & own:
                hurt += weight
        done = out + LESSER_HARM * hurt if self._enemy[name] != side else -out
        return self._weights[name] * done


class Attack:
    def __init__(
        self, run: FreeRun, harms: Harms, order: CastOrder, hint: Attacks, target: str, cures: Cures
    ) -> None:
        self._run, self._hint, self._actor = run, hint, order.actors[0]
        self.target, self._cures, self._harms = target, cures, harms
        self.order, self.open = run.giving(order), run.when(self._actor, hint.when)
        self.bound = run.when(self._actor, hint.bound) if hint.bound else None
        self.number = run.numbers[target]
        packing = run.packing
        looks = self.order.looks | run.harmed(order) | run.vitals
        looks &= packing.of(target) & ~run.forget.mask
        self._looks = looks | packing.of(GROUND) | run.place(self._actor)
        self.worth = Question(self._looks, self._worth)

    def cure(self, clause: str | None) -> Transition | None:
        return self._cures[clause]() if clause and clause in self._cures else None

    def _worth(self, state: State) -> int:
        """The harm that it would do from where it stands, were it fresh and ready. Its own state
        is left out, since every play would otherwise ask something different."""
        run, share, actions = self._run, 1.0, 1
        if not run.fighting[self.target](state):
            return 0
        pieces = run.packing.unit(self._actor, state), run.packing.unit(self.target, state)
        if not self._hint.near(run.packing.ground(state), run.book, *pieces):
            return 0
        state |= run.fresh & ~self._looks
        for _ in range(_STEPS_AHEAD):
            if (stage := self.order.stage(state)).refusal is None:
                odds = stage.then.outcomes(state) if stage.then else stage.odds
                if stage.thrown:
                    odds = Odds.of(stage.thrown(Roller(seed)) for seed in range(_TRIAL_ROLLS))
                if (harm := self._harms(self._actor, odds, state)) > 0 or not self._hint.drill:
                    return max(0, round(_SCALE * harm * share / actions))
                actions += 1
            elif (cure := self.cure(stage.refusal)) and cure.stage(state).refusal is None:
                odds = cure.outcomes(state)
            else:
                break
            hoped_for = max(odds.weights, key=lambda patch: patch.mask.bit_count())
            share *= odds.weights[hoped_for] / odds.total
            state = run.forget.over(hoped_for.over(state))
        return 0


def best_attack(plays: Plays, which: Which, attacks: list[Attack], able: Numbers) -> Numbers:
    """In each play, the allowed order that is worth most; 0 if there is none. `able` has a row for
    each attack. One that has to be prepared first is worth half."""
    memo, chosen = plays.memo, np.zeros(len(which), np.int64)
    worth = plays.ask_each([each.worth for each in attacks], which) * able
    for bound in filter(None, dict.fromkeys(each.bound for each in attacks)):
        targets = np.array([each.number if each.bound is bound else -1 for each in attacks])
        worth[targets[:, None] == plays.ask(plays.number(bound), which)] *= _SCALE
    orders = np.array([plays.number(each.order) for each in attacks])
    cures, left = np.zeros(able.shape, np.int64), np.arange(len(which))

    def cure_for(best: Numbers, refusals: Numbers) -> Numbers:
        def cure(place: int) -> int:
            found = attacks[best[place]].cure([*memo.clauses][refusals[place]])
            return plays.number(found) if found else 0

        return np.asarray(for_each_kind(refusals * len(attacks) + best, cure))

    while len(left := left[worth[:, left].any(axis=0)]):
        best = worth[:, left].argmax(axis=0)
        preparing = cures[best, left]
        trying = np.where(preparing, preparing, orders[best])
        refusals = memo.refusal[plays.stages(trying, which[left])]
        chosen[left] = np.where(refusals, 0, trying)
        (refused,) = refusals.nonzero()
        best, left = best[refused], left[refused]
        if len(left):
            # A preparation that is itself refused has no cure.
            cure = np.where(preparing[refused], 0, cure_for(best, refusals[refused]))
            cures[best, left] = cure
            worth[best, left] = np.where(cure, (worth[best, left] + 1) // 2, 0)
    return chosen
