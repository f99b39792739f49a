"""A 12-Phase tank duel three ways: as a scenario, and as a plain and a tuned icepool script.

Two tanks face each other in the open and fire in turn. Each function gives the chance that the
first wins, loses or neither. Both scripts keep only the damage that bears on a later shot.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple

from icepool import Die, d6

import wargame

PHASES = 12
TANKS = {
    "Panther": (14, 11),
    "Tiger I": (13, 11),
    "Panzer IV H": (10, 6),
    "Cromwell": (7, 7),
    "Sherman": (7, 6),
    "T-34/76": (7, 6),
}
"""AP dice and armour."""
_PAIRS = [(first, second) for first in list(TANKS)[:3] for second in list(TANKS)[3:]]


def ours(variant: int) -> dict[str, Fraction]:
    first, second = _PAIRS[variant % len(_PAIRS)]
    places = (("A", first, (36, 10), 0), ("B", second, (36, 34), 180))
    duel: dict[str, Any] = {
        "game": "coc",
        "turns": PHASES,
        "units": [
            {
                "name": name,
                "like": "coc-turrets.firer",
                "fields": {"unit": u, "at": at, "heading": h},
            }
            for name, u, at, h in places
        ],
        "steps": [
            {"section": "coc-turrets", "cast": {"firer": firer, "target": target}}
            for firer, target in ("AB", "BA")
        ],
        "victory": {"win": "B.status is not fighting", "lose": "A.status is not fighting"},
    }
    return wargame.resolve(wargame.Scenario(**duel)).odds["result"]


class Tank(NamedTuple):
    fighting: bool = True
    shock: int = 0
    gunner_out: int = 0
    sights: bool = False
    gun: bool = True


def damaged(tank: Tank, net: int, roll: int) -> Tank:
    if net < 0 or (net == 0 and roll < 5):
        return tank
    if net > 2:
        return tank._replace(fighting=False)
    if (net, roll) == (2, 6):
        return tank._replace(gun=False)
    shock = tank.shock + (2 if net == 2 or (net, roll) == (1, 6) else 1)
    gunner_out = max(tank.gunner_out, net * (roll == 2))
    return Tank(shock <= 3, shock, gunner_out, tank.sights or (net, roll) == (1, 5), tank.gun)


def _chances(results: Any) -> dict[str, Fraction]:
    return {result: results.probability(result) for result in results}


def plain(variant: int) -> dict[str, Fraction]:
    (ap_a, armour_a), (ap_b, armour_b) = (TANKS[name] for name in _PAIRS[variant % len(_PAIRS)])

    def shoot(firer: Tank, target: Tank, ap: int, armour: int) -> Any:
        if not (firer.fighting and target.fighting and firer.gun):
            return Die([(firer, target)])
        if firer.gunner_out:
            return Die([(firer._replace(gunner_out=firer.gunner_out - 1), target)])
        hit = 2 @ d6 >= 5 + firer.shock + firer.sights
        net = ap @ (d6 >= 5) - armour @ (d6 >= 5)
        struck = net.map(lambda n: d6.map(lambda roll: (firer, damaged(target, n, roll))))
        return hit.if_else(struck, (firer, target))

    def phase(a: Any, b: Any) -> Any:
        after = shoot(Tank(*a), Tank(*b), ap_a, armour_b)
        after = after.map(lambda a, b: shoot(Tank(*b), Tank(*a), ap_b, armour_a))
        return after.map(lambda b, a: (a, b))

    end = Die([(Tank(), Tank())]).map(phase, repeat=PHASES)
    return _chances(end.map(lambda a, b: "lose" if not a[0] else "undecided" if b[0] else "win"))


_WON, _LOST = ((False,), (True,)), ((True,), (False,))


@cache
def _net(ap: int, armour: int) -> Any:
    return (ap @ (d6 >= 5) - armour @ (d6 >= 5)).clip(-1, 3)


@cache
def _struck(target: Any, ap: int, armour: int) -> Any:
    return _net(ap, armour).map(lambda n: d6.map(lambda roll: damaged(Tank(*target), n, roll)))


@cache
def _shot(need: int, target: Any, ap: int, armour: int) -> Any:
    return (2 @ d6 >= need).if_else(_struck(target, ap, armour), target)


def _activation(ap: int, armour: int, *, first: bool) -> Callable[[Any], Any]:
    """One tank's shot. Finished duels are collapsed, and each state is worked out once."""

    def pair(firer: Any, target: Any) -> Any:
        if not target[0]:
            return _WON if first else _LOST
        return (firer, target) if first else (target, firer)

    @cache
    def step(state: Any) -> Any:
        if state in (_WON, _LOST):
            return state
        mine, target = state if first else state[::-1]
        if (firer := Tank(*mine)).gunner_out or not firer.gun:
            return pair(firer._replace(gunner_out=max(0, firer.gunner_out - 1)), target)
        after = _shot(5 + firer.shock + firer.sights, target, ap, armour)
        return after.map(lambda struck: pair(mine, struck), star=False)

    return step


def tuned(variant: int) -> dict[str, Fraction]:
    (ap_a, armour_a), (ap_b, armour_b) = (TANKS[name] for name in _PAIRS[variant % len(_PAIRS)])
    steps = _activation(ap_a, armour_b, first=True), _activation(ap_b, armour_a, first=False)
    odds: Any = Die([(Tank(), Tank())])
    for step in steps * PHASES:
        odds = odds.map(step, star=False)
    results: dict[Any, str] = {_WON: "win", _LOST: "lose"}
    return _chances(odds.map(lambda state: results.get(state, "undecided"), star=False))
