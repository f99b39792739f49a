"""Ranking the options of one side: exactly if that is quick, or by playouts that share dice."""

from collections.abc import Sequence
from math import sqrt
from typing import Any, NamedTuple

import numpy as np

from wargame.play.odds.memo import Numbers
from wargame.play.odds.outlook import Outlook, Z
from wargame.play.odds.plays import LOSE, WIN
from wargame.play.odds.sample import Start, tallied
from wargame.play.odds.solver import Solver

_FINALISTS = 4
_FEWEST = 32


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
        ours: Numbers = (results[option] == WIN).astype(np.int64) - (results[option] == LOSE)
        return -ours if theirs else ours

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
