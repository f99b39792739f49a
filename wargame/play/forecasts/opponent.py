"""The workbook as one side of a play: its orders, and a word on the other side's."""

from collections.abc import Iterator
from itertools import pairwise

from wargame.dice import Roller
from wargame.play.battle import limits
from wargame.play.battle.playing import Play
from wargame.play.forecasts.coach import Coach

_WORTH_A_WORD = 0.08


def waiting(play: Play, theirs: bool) -> list[str]:
    """A side's units that have been given no order this turn."""
    battle = play.battle
    gone = {
        name
        for before, moment in pairwise(play.past)
        if before.battle.turn == battle.turn and moment.move and moment.move.order
        for name in moment.move.order.actors
    }
    side = (name for name, enemy in battle.scenario.enemy.items() if enemy == theirs)
    return [name for name in side if name not in gone and battle.units[name].fighting]


def goes(play: Play, coach: Coach, theirs: bool, *, everyone: bool) -> Iterator[Play]:
    """The play after each order of one unit's go or, for `everyone`, of all that are waiting."""
    while who := waiting(play, theirs):
        before = play
        for _ in range(limits.ORDERS_IN_A_GO):
            if play.over or not (order := coach.choose(play.battle, who)):
                break
            who, play = [order.unit or ""], play.branch()
            play.give(order.action, Roller())
            yield play
        if play is before or not everyone:
            return


def regret(play: Play, coach: Coach, theirs: bool) -> str:
    """Speaks up if the order that this side has just given threw away much of its chance."""
    now = play.now
    if not (now.free and now.entry and now.entry.order and now.move):
        return ""
    before = play.past[-2].battle
    order = now.move.ready(before.position).order
    if not (order and order.unit and before.scenario.enemy[order.unit] == theirs):
        return ""
    # Only beside this unit's other orders, since the rest of its side can still act.
    ranked = coach.rank(before, order.unit, limits.ROUGH_PLAYS)
    chosen = next((each for each in ranked[1:] if each.order == order and not each.close), None)
    cost = abs(float(ranked[0].outlook.score - chosen.outlook.score)) if chosen else 0
    if cost < _WORTH_A_WORD:
        return ""
    instead = f"“{ranked[0].order.action.label}”" if ranked[0].order else "doing nothing"
    return f"That order gave away about {cost * 100:.0f} points of your chance, beside {instead}."
