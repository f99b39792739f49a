"""A free battle played to its end, by whoever or whatever gives each side's orders."""

from collections.abc import Callable
from itertools import cycle
from typing import NamedTuple

from wargame.dice import Roller, Throw, Thrower
from wargame.errors import InputError, quoted
from wargame.play.battle.battle import Battle
from wargame.play.battle.limits import ORDERS_IN_A_GO
from wargame.play.battle.orders import UnitOrder

Commander = Callable[[Battle, list[str]], UnitOrder | None]
"""Gives the next order for one of the units named, or None if they are all done for the turn."""


class Given(NamedTuple):
    """One order of a battle that was played."""

    before: Battle
    order: UnitOrder
    after: Battle
    log: tuple[Throw, ...] = ()


class Fight(NamedTuple):
    given: list[Given]
    end: Battle


def fight(
    battle: Battle,
    us: Commander,
    them: Commander,
    dice: Thrower | None = None,
    tell: Callable[[Given], object] = lambda _: None,
) -> Fight:
    """A die says who starts each turn. The sides then take turns to pick a unit that has not had
    its go, and to give it all of its orders."""
    if not isinstance(battle, Battle):
        raise InputError(f"should be a wargame.Battle, not {quoted(battle)}", "battle")
    if not isinstance(dice, Thrower | None):
        raise InputError(f"should be Roller(seed), not {quoted(dice)}", "dice")
    if not (callable(us) and callable(them)):
        raise InputError("each side needs a function that gives its orders, such as `coach.choose`")
    dice, given, enemy = dice or Roller(), [], battle.scenario.enemy

    def go(battle: Battle, commander: Commander, waiting: list[str]) -> Battle:
        """The unit that is picked stops `waiting`. If none is, they all do."""
        who, rest = [*waiting], list[str]()
        for _ in range(ORDERS_IN_A_GO):
            if battle.over or not (who and (order := commander(battle, who))):
                break
            if not (isinstance(order, UnitOrder) and order.unit in who):
                raise InputError(f"expected an order for {' or '.join(who)}, not {quoted(order)}")
            who, rest = [n for n in who if n == order.unit], [n for n in waiting if n != order.unit]
            told, before = len(dice.log), battle
            battle = battle.give(order, dice).paid_up(dice)
            given.append(Given(before, order, battle, tuple(dice.log[told:])))
            tell(given[-1])
        waiting[:] = rest
        return battle

    while not battle.over:
        ours, theirs = ([name for name in enemy if enemy[name] == side] for side in (False, True))
        we_start = dice.passes(f"For {battle.scenario.us} to start", "", 4)
        sides = [(us, ours), (them, theirs)]
        for commander, waiting in cycle(sides if we_start else reversed(sides)):
            if not (ours or theirs):
                break
            battle = go(battle, commander, waiting)
        battle = battle.end_turn(dice)
    return Fight(given, battle)
