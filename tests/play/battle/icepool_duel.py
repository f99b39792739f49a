"""A Chain of Command duel in icepool, with none of the engine's code.

Two tanks face each other in the open and fire in turn, the first tank first.
"""

from functools import cache
from typing import NamedTuple

from icepool import Die, d6


class Tank(NamedTuple):
    """Only the damage that bears on a later shot."""

    shock: int = 0
    shots_lost: int = 0
    sights_damaged: bool = False
    gun_lost: bool = False


OUT = Tank(shock=4)
"""A crew bails out at 4 shock, and a wreck counts the same."""
WON, LOST = (Tank(), OUT), (OUT, Tank())


def damaged(tank, net, roll):
    """By the table for that many net hits."""
    if net < 0 or (net == 0 and roll < 5):
        return tank
    if net >= 3:
        return OUT
    if (net, roll) == (2, 6):
        return tank._replace(gun_lost=True)
    shock = tank.shock + (2 if net == 2 or (net, roll) == (1, 6) else 1)
    if shock >= OUT.shock:
        return OUT
    if roll == 2:
        tank = tank._replace(shots_lost=max(tank.shots_lost, net))
    if (net, roll) == (1, 5):
        tank = tank._replace(sights_damaged=True)
    return tank._replace(shock=shock)


@cache
def shot_at(target, needs, ap, armour):
    net_hits = (ap @ (d6 >= 5) - armour @ (d6 >= 5)).clip(-1, 3)
    struck = net_hits.map(lambda net: d6.map(lambda roll: damaged(target, net, roll)))
    return (2 @ d6 >= needs).if_else(struck, target)


def odds(ap, armour, phases):
    """The chance of each result for the first tank. `ap` and `armour` have a figure for each."""

    @cache
    def fire(tanks, who):
        if tanks in (WON, LOST):
            return tanks
        firer, target = Tank(*tanks[who]), Tank(*tanks[1 - who])

        def pair(firer, target):
            if target == OUT:
                return LOST if who else WON
            return (target, firer) if who else (firer, target)

        if firer.gun_lost or firer.shots_lost:
            return pair(firer._replace(shots_lost=max(0, firer.shots_lost - 1)), target)
        needs = 5 + firer.shock + firer.sights_damaged
        after = shot_at(target, needs, ap[who], armour[1 - who])
        return after.map(lambda struck: pair(firer, struck), star=False)

    states = Die([(Tank(), Tank())])
    for who in (0, 1) * phases:
        states = states.map(fire, who, star=False)
    won, lost = states.probability(WON), states.probability(LOST)
    return {"win": won, "lose": lost, "undecided": 1 - won - lost}
