"""Sampled odds: a script against a plain Monte Carlo, and battles with no script, from cold."""

import json
import resource
import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from random import Random
from statistics import median
from time import perf_counter
from typing import Any

import wargame
from benchmarks.battles import lines
from benchmarks.duel import TANKS, Tank, damaged
from benchmarks.timing import Result, cold, faster, within
from wargame.core.catalogue import games
from wargame.play.forecasts.forecast import Forecast

PLAYS, PHASES, A_SIDE = 40_000, 8, 10
TROOP = Path(__file__).parent.parent / "tests/play/battle/fixtures/battle-troop.toml"
SEEDS = range(100, 103)


def _tanks(seed: int) -> list[str]:
    """Each tank at an even place faces the next."""
    return Random(seed).choices([*TANKS], k=2 * A_SIDE)


def ours(seed: int) -> list[float]:
    """Each tank's chance of surviving, when each fires at the one opposite."""
    units = [
        {
            "name": f"Tank {n}",
            "enemy": n % 2 == 1,
            "fields": {
                "unit": unit,
                "at": (5 + n // 2 * 6, 34 if n % 2 else 10),
                "heading": n % 2 * 180,
            },
        }
        for n, unit in enumerate(_tanks(seed))
    ]
    casts = ({"firer": f"Tank {n}", "target": f"Tank {n ^ 1}"} for n in range(len(units)))
    steps = [{"section": "coc-turrets", "cast": cast} for cast in casts]
    fight: dict[str, Any] = {"game": "coc", "turns": PHASES, "units": units, "steps": steps}
    return [*map(float, wargame.resolve(wargame.Scenario(**fight), plays=PLAYS).survival.values())]


def plain(die: Callable[[], int], seed: int) -> list[float]:
    figures, survived = [TANKS[each] for each in _tanks(seed)], [0] * 2 * A_SIDE
    for _ in range(PLAYS):
        tanks = [Tank()] * len(figures)
        for _ in range(PHASES):
            for n, firer in enumerate(tanks):
                if not (firer.fighting and firer.gun and tanks[n ^ 1].fighting):
                    continue
                if firer.gunner_out:
                    tanks[n] = firer._replace(gunner_out=firer.gunner_out - 1)
                elif die() + die() - firer.shock - firer.sights >= 5:
                    hits = sum(die() >= 5 for _ in range(figures[n][0]))
                    saves = sum(die() >= 5 for _ in range(figures[n ^ 1][1]))
                    tanks[n ^ 1] = damaged(tanks[n ^ 1], hits - saves, die())
        for n, tank in enumerate(tanks):
            survived[n] += tank.fighting
    return [each / PLAYS for each in survived]


def _scripted() -> Iterator[Result]:
    dice = Random(0)
    baselines: dict[str, Callable[[int], list[float]]] = {
        "a plain loop": partial(plain, partial(dice.randint, 1, 6)),
        "the loop with quicker dice": partial(plain, lambda: int(dice.random() * 6) + 1),
    }
    runs = {
        name: [cold(partial(work, seed)) for seed in SEEDS]
        for name, work in {"": ours, **baselines}.items()
    }
    for name in baselines:
        for (_, found), (_, expected) in zip(runs[""], runs[name], strict=True):
            if max(abs(one - other) for one, other in zip(found, expected, strict=True)) > 0.015:
                raise AssertionError(f"the answers differ from those of {name}")
        times = (median(taken for taken, _ in runs[each]) for each in ("", name))
        yield faster(
            "40,000 plays of a scripted ten-a-side fight", next(times), next(times), name, 10
        )


def _alone(*battle: object) -> dict[str, float]:
    """In a process of its own, so that its memory is its own."""
    command = [sys.executable, "-m", "benchmarks.sampling", *map(str, battle)]
    found: dict[str, float] = json.loads(subprocess.check_output(command))
    return found


def _timed(scenario: wargame.Scenario) -> dict[str, float]:
    start = perf_counter()
    found = Forecast(wargame.Play(scenario), rough=True)
    first = perf_counter() - start
    for _ in found.refine():
        pass
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return {"first": first, "all": perf_counter() - start, "margin": found.margin, "MB": megabytes}


def run() -> Iterator[Result]:
    yield from _scripted()
    troop = [_alone() for _ in SEEDS]
    yield within(
        "three tanks against two, a first estimate", median(n["first"] for n in troop), 0.3, "s"
    )
    yield within("the same, to half a point", median(n["all"] for n in troop), 2, "s")
    for game in ("coc", "gw", "ir", "as"):
        large = [_alone(game, seed, A_SIDE) for seed in SEEDS]
        times, most, widest = (
            [n["all"] for n in large],
            max(n["MB"] for n in large),
            max(n["margin"] for n in large),
        )
        measured = f"{min(times):.0f} to {max(times):.0f} s; {most:.0f} MB; ±{widest * 100:.1f}"
        met = median(times) <= 10 and most <= 500 and widest <= 0.005
        yield Result(
            f"ten a side with no script, {games()[game].title}", measured, "10 s; 500 MB; ±0.5", met
        )
        growth = median(times) / median(_alone(game, seed, A_SIDE // 2)["all"] for seed in SEEDS)
        yield within("the same, against five a side", growth, 4, "times")


if __name__ == "__main__":
    game, *numbers = sys.argv[1:] or [""]
    battle: Any = lines(game, int(numbers[0]), int(numbers[1])) if game else wargame.load(TROOP)
    print(json.dumps(_timed(battle)))
