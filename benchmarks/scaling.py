"""Ten times the usual job should cost no more than ten times as much."""

from collections.abc import Callable, Iterator
from functools import partial
from statistics import median
from typing import Any

import wargame
from benchmarks.battles import crowded as battle
from benchmarks.moves import crowded
from benchmarks.timing import Result, cold
from wargame.files import house_rules, progress, scenarios

Pair = tuple[str, str, list[Any]]


def _changed(work: str, id: str, usual: dict[str, Any], large: dict[str, Any]) -> Pair:
    section = wargame.section(id)
    return work, id, [section.change(section.opening, each) for each in (usual, large)]


def _filled(work: str, id: str, usual: tuple[int, int], large: tuple[int, int]) -> Pair:
    return work, id, [crowded(wargame.section(id), *each) for each in (usual, large)]


def _pairs() -> Iterator[Pair]:
    yield _filled("30 to 300 buildings", "coc-turrets", (0, 30), (0, 300))
    yield _filled("4 to 40 friends and enemies", "ir-sperber", (4, 5), (40, 5))
    yield _filled("2 to 20 platoons a side", "gw-shooting", (2, 5), (20, 5))
    yield _changed("2 to 20 turns", "gw-landship", {"turns": 2}, {"turns": 20})
    yield _changed("3 to 30 AP dice", "coc-turrets", {"firer.ap": 3}, {"firer.ap": 30})
    yield _changed("BDG 20 to 200", "mg-burst", {"bdg": 20}, {"bdg": 200})
    yield _changed("165 to 1,650 hexes", "as-indirect", {}, {"map": {"columns": 50, "rows": 33}})


def _files() -> Iterator[tuple[str, list[Callable[[], object]]]]:
    marks = [progress.to_text({f"a{n}": "seen" for n in range(size)}) for size in (250, 2500)]
    yield "250 to 2,500 marks of progress", [partial(progress.parse, m.encode()) for m in marks]
    check = '[[checked]]\nid = "coc.Panther"\nvalue = { ap = 9 }\n'
    rules = [f'format = 1\nkind = "house-rules"\n{check * size}' for size in (100, 1000)]
    yield "100 to 1,000 checks", [partial(house_rules.parse, each.encode()) for each in rules]
    duel = wargame.scenario("coc-duel")
    sweeps = [partial(wargame.sweep, duel, "Panther.armour", range(size)) for size in (3, 30)]
    yield "a scenario's sweep, 3 to 30 values", [*sweeps]
    battles = [scenarios.to_document(battle("coc", 1, size, 5)) for size in (5, 50)]
    opening = [partial(lambda d: wargame.Battle(scenarios.from_document(d)), d) for d in battles]
    yield "opening a battle, 5 to 50 a side", [*opening]


def _scenes() -> Iterator[tuple[str, list[Callable[[], object]]]]:
    for work, id, situations in _pairs():
        yield f"{id}, {work}", [partial(wargame.section(id).scene, s) for s in situations]


def run() -> Iterator[Result]:
    for work, jobs in (*_scenes(), *_files()):
        usual, large = (median(cold(job)[0] for _ in range(3)) for job in jobs)
        measured = f"{usual:.1f} to {large:.1f} ms: {large / usual:.1f}x"
        yield Result(work, measured, "10x", large <= 10 * usual)
