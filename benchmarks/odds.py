"""Exact odds against icepool scripts, from cold caches, on figures that differ each time."""

from collections.abc import Iterator
from functools import partial

import wargame
from benchmarks import duel, landship, symbols
from benchmarks.moves import sliders
from benchmarks.timing import Result, cold, faster, race, within
from wargame.files.scenarios import shipped


def _sweeps() -> Iterator[float]:
    wargame.sweep(wargame.section("coc-turrets").opening, "movement_dice")  # Loads pandas.
    for section in wargame.sections():
        for control in sliders(section, section.opening):
            yield cold(partial(wargame.sweep, section.opening, control.path))[0]


def run() -> Iterator[Result]:
    for work, module, variants in (
        ("8 symbol dice against 7", symbols, range(1, 8)),
        ("6 guns on a Landship for 12 turns", landship, range(1, 27)),
        ("a 12-Phase duel", duel, range(1, 4)),
    ):
        module.ours(0)  # Loads the game's code and data, as importing loads icepool's.
        ours, plain, tuned = race([module.ours, module.plain, module.tuned], variants)
        yield faster(work, ours, plain, "plain icepool", 100)
        yield faster(work, ours, tuned, "tuned icepool", 3)
    yield within("slowest 50-point sweep of a main slider", max(_sweeps()), 250)
    slowest = max(
        cold(partial(wargame.resolve, each))[0] for each in shipped().values() if each.steps
    )
    yield within("slowest shipped script", slowest, 200)
