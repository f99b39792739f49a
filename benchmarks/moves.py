"""Python's time for one slider move, inside a real kernel so that sending is counted too."""

import json
from collections.abc import Iterator
from random import Random
from statistics import median
from time import perf_counter
from typing import Any

import psutil
from jupyter_client.manager import run_kernel

import wargame
from benchmarks.timing import Result, forget, percentile
from wargame.core import catalogue
from wargame.core.fields import NUMERIC, Control
from wargame.core.section import Section
from wargame.core.situation import Situation
from wargame.core.terrain import OnTable
from wargame.forms import adding, controls


def sliders(section: Section[Any], situation: Situation) -> list[Control]:
    main = (each for each, _ in controls.first_controls(section, situation))
    return [each for each in main if each.kind in NUMERIC and each.value is not None]


def crowded(section: Section[Any], units: int = 20, buildings: int = 30) -> Situation:
    """The opening with as many units as its lists will take, and terrain that leaves it allowed."""
    situation, random = section.opening, Random(section.id)
    lists = [each for each in controls.parts(controls.whole(situation)) if each.kind == "list"]
    for listing in lists:
        for _ in range(10 * max(units, buildings)):
            if len(situation.get(listing.path)) >= (
                buildings if listing.path == "terrain" else units
            ):
                break
            try:
                more = adding.with_another(situation, listing.path)
                if listing.path == "terrain" and isinstance(situation, OnTable):
                    at = (
                        random.uniform(0, situation.table.width),
                        random.uniform(0, situation.table.depth),
                    )
                    side = 15 / buildings**0.5
                    barn = {
                        "at": at,
                        "width": side,
                        "depth": side,
                        "heading": random.uniform(0, 90),
                    }
                    more = situation.changed({"terrain": (*situation.terrain, barn)})
            except wargame.InputError:
                break
            situation = more if section.resolve(more).allowed else situation
    return situation  # type: ignore[no-any-return]


def move_times(panel: Any, start: Situation) -> list[float]:
    """Each slider is walked a step at a time from a cold cache, as a hand would move it."""
    times = []
    for control in sliders(panel.section, start):
        assert control.low is not None and control.high is not None
        panel.open(start)
        forget()
        way = (
            control.step
            if control.high - control.value >= control.value - control.low
            else -control.step
        )
        for value in (control.value + way * n for n in range(1, 13)):
            if control.low <= value <= control.high:
                begun = perf_counter()
                panel.edit(control.path, value)
                times.append((perf_counter() - begun) * 1000)
    return times


def page_times(id: str) -> list[list[float]]:
    panel = wargame.Panel(id)
    return [move_times(panel, start) for start in (panel.opening, crowded(panel.section))]


def soak() -> list[float]:
    """Widgets and megabytes gained over a thousand moves, once every shade has been seen."""
    from ipywidgets.widgets.widget import _instances

    panel, counts = wargame.Panel("coc-turrets"), []
    for _ in range(2):
        for move in range(1000):
            panel.controls.field("firer.turret").value = move * 7 % 360 - 180
        counts.append((len(_instances), psutil.Process().memory_info().rss / 1e6))
    return [after - before for before, after in zip(*counts, strict=True)]


def _in_kernel(client: Any, call: str) -> Any:
    wanted = {"answer": f"json.dumps(moves.{call})"}
    code = "import json\nfrom benchmarks import moves"
    reply = client.execute_interactive(code, user_expressions=wanted, output_hook=lambda _: None)
    answer = reply["content"]["user_expressions"]["answer"]
    if answer["status"] != "ok":
        raise RuntimeError("\n".join(answer["traceback"]))
    return json.loads(answer["data"]["text/plain"].strip("'"))


def run() -> Iterator[Result]:
    with run_kernel() as client:
        for id in catalogue.lessons():
            usual, crowd = _in_kernel(client, f"page_times({id!r})")
            yield Result(
                f"Python per move, {id}",
                "; crowded ".join(
                    f"{median(times):.1f} ms (p95 {percentile(times, 0.95):.1f})"
                    for times in (usual, crowd)
                ),
                "10 ms; 30 ms",
                median(usual) <= 10 and median(crowd) <= 30,
            )
        widgets, memory = _in_kernel(client, "soak()")
        gained = f"{widgets:+} widgets, {memory:+.1f} MB"
        yield Result("1,000 slider moves", gained, "none; flat", widgets <= 0 and memory < 5)
