"""Ranking the options of one side: exactly if that is quick, or by playouts that share dice."""

from collections.abc import Sequence
from math import sqrt
from typing import Any, NamedTuple

import numpy as np

from wargame.play.odds.memo import Numbers
from wargame.play.odds.outlook import Outlook, Z
from wargame.play.odds.plays import LOSE, WIN
from wargame.play.odds.sample import Playouts, Start, tallied
from wargame.play.odds.solver import Solver

_FINALISTS = 4
_FEWEST = 32
_HEATS = (8, 24), (1, 200)
"""How many options go through each heat, and the plays that each has in it."""
_WON = 3
"""What the battle itself is worth in a heat, in units."""
_WORTH_A_CHANGE = 0.05
"""In units. A smaller lead over the first option is likely to be luck."""


class Place(NamedTuple):
    option: int
    """Counted from 0."""
    outlook: Outlook
    close: bool
    """It cannot be told apart from the first."""


def exactly(outlooks: Sequence[Outlook], theirs: bool) -> list[Place]:
    order = sorted(range(len(outlooks)), key=lambda n: outlooks[n].score, reverse=not theirs)
    best = outlooks[order[0]].score
    return [Place(n, outlooks[n], n != order[0] and outlooks[n].score == best) for n in order]


def quickly(solver: Solver[Any], starts: Sequence[Start], theirs: bool) -> int:
    """A good option, judged by the units that each side has left at the end of the next turn. That
    is quicker to see than who wins, and less a matter of luck. But where units are not what wins,
    the last heat is played to the end."""
    run = solver.run
    going: list[int] = [*range(len(starts))]
    sides = np.array([1 if run.setup.enemy[name] == theirs else -1 for name in run.fighting])
    for deal, (through, each) in enumerate(_HEATS):
        if len(going) <= through:
            continue
        heat = Playouts(run, [starts[option] for option in going], each, deal)
        to_the_end = through == 1 and not run.judge.last_standing
        solver.work(
            heat.play(run.setup.turns if to_the_end else run.forks[starts[0].fork].turn + 1)
        )
        left = sides @ heat.plays.ask_each([*run.fighting.values()], np.arange(heat.plays.count))
        worth = (left.reshape(-1, each) + _WON * _scores(heat.results, theirs)).mean(axis=1)
        worth[0] += _WORTH_A_CHANGE
        best = [going[place] for place in np.argsort(-worth, kind="stable")[:through].tolist()]
        going = best if through == 1 else [*dict.fromkeys([0, *best])]
    return going[0]


def _scores(results: Numbers, theirs: bool) -> Numbers:
    """1 for a win, 0 for a draw and −1 for a loss."""
    ours: Numbers = (results == WIN).astype(np.int64) - (results == LOSE)
    return -ours if theirs else ours


def by_playouts(
    solver: Solver[Any], starts: Sequence[Start], theirs: bool, plays: int
) -> list[Place]:
    """About so many `plays` in all. After each round the best third go on to have more, and the
    first option always does, so that another displaces it only on good evidence."""
    going = [*range(len(starts))]
    results = [np.zeros(0, np.int64) for _ in starts]
    sizes = [len(starts)]
    while sizes[-1] > _FINALISTS:
        sizes.append(max(_FINALISTS, sizes[-1] // 3))

    def scores(option: int) -> Numbers:
        return _scores(results[option], theirs)

    ranked: list[int] = []
    for deal, size in enumerate(sizes):
        going = sorted([0, *[n for n in going if n][: size - 1]])
        each = max(_FEWEST, plays // len(sizes) // size)
        for option, more in zip(
            going, solver.playouts([starts[n] for n in going], each, deal), strict=True
        ):
            results[option] = np.concatenate([results[option], more])
        going.sort(key=lambda option: -scores(option).mean())
        ranked = going + [n for n in ranked if n not in going]

    def close(option: int) -> bool:
        gaps = scores(ranked[0])[: len(own := scores(option))] - own
        return option != ranked[0] and bool(gaps.mean() <= Z * gaps.std() / sqrt(len(gaps)))

    return [Place(n, tallied(results[n]), close(n)) for n in ranked]
