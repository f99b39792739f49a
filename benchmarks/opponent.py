"""The opponent: how long it takes to choose, and how it fares on mirrored tables."""

from collections.abc import Iterator
from functools import partial
from math import sqrt
from random import Random
from statistics import mean, median, stdev

import wargame
from benchmarks.battles import lines
from benchmarks.timing import Result, cold
from wargame.core.catalogue import games
from wargame.dice import Roller
from wargame.play.battle.orders import UnitOrder

_TABLES = range(100, 130)
_SCORES = {"win": 1, "undecided": 0.5, "lose": 0}


def _at_random(random: Random, battle: wargame.Battle, units: list[str]) -> UnitOrder | None:
    orders = [each for name in units for each in battle.orders(name)]
    return random.choice(orders) if orders else None


def _scores(game: str, rival: str) -> list[float]:
    """The opponent's, from each side of each table of three a side."""
    found = []
    for seed in _TABLES:
        battle, coach = wargame.Battle(lines(game, seed, 3, mirrored=True)), wargame.Coach()
        other = coach.standing if rival == "standing orders" else partial(_at_random, Random(seed))
        first = wargame.fight(battle, coach.choose, other, Roller(seed)).end
        second = wargame.fight(battle, other, coach.choose, Roller(f"{seed} swapped")).end
        found += [_SCORES[first.result], 1 - _SCORES[second.result]]
    return found


def run() -> Iterator[Result]:
    wargame.Coach().choose(wargame.Battle(lines("coc", 0, 1)), "us")  # Loads the code.
    for game in ("coc", "gw", "ir", "as"):
        battles = [wargame.Battle(lines(game, seed, 5)) for seed in _TABLES[:5]]
        times = [cold(partial(wargame.Coach().choose, each, "us"))[0] / 1000 for each in battles]
        measured = f"{median(times):.2f} s, at worst {max(times):.2f}"
        yield Result(
            f"a choice, five a side, {games()[game].title}", measured, "1 s", median(times) <= 1
        )
    scores = _scores("coc", "standing orders")
    score, margin = mean(scores), 1.96 * stdev(scores) / sqrt(len(scores))
    measured = f"scores {score:.0%} ±{margin * 100:.0f} in {len(scores)} games"
    yield Result(
        "against standing orders", measured, "over 50% by the margin", score - margin > 0.5
    )
    decided = [each for each in _scores("coc", "random orders") if each != 0.5]
    measured = f"wins {sum(decided):.0f} of {len(decided)} decided games"
    yield Result("against random legal orders", measured, "80%", mean(decided) >= 0.8)
