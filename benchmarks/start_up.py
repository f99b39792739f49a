"""How long a user waits for a first answer, on the command line and on a page."""

from collections.abc import Iterator
from functools import partial
from statistics import median
from time import sleep

from playwright.sync_api import Browser

from benchmarks.commands import EXAMPLES, seconds
from benchmarks.pages import served
from benchmarks.timing import Result, within
from scripts.browser import Server, chromium

PAGES = ("coc-turrets", "ir-uhu", "gw-landship", "mg-traverse", "as-indirect", "scenarios")
READING = 5
"""Seconds spent on the page before, in which the server gets its next kernel ready."""


def _first_paint(
    server: Server, browser: Browser, name: str, drawn: str = ".wg-map .line[d]", after: float = 0
) -> float:
    sleep(after)
    with server.visit(browser, f"voila/render/{name}.ipynb") as page:
        seen = f"() => document.querySelector('{drawn}') && performance.now()"
        return float(page.wait_for_function(seen).json_value()) / 1000


def run() -> Iterator[Result]:
    slowest = max(median(seconds("resolve", file) for _ in range(5)) for file in EXAMPLES)
    yield within("`wargame resolve`, whole process, slowest example", slowest, 0.5, "s")
    with served(stock=True) as stock, served() as server, chromium() as browser:
        blank = partial(_first_paint, stock, browser, "empty", ".plotarea_events")
        empty = median(blank(READING) for _ in range(5))
        for name, after in (*((each, READING) for each in PAGES), (PAGES[1], 0)):
            ours = median(_first_paint(server, browser, name, after=after) for _ in range(3))
            yield Result(
                f"first paint, {name}" + ("" if after else ", straight after another page"),
                f"{ours:.2f} s against {empty:.2f} s: {ours / empty:.2f}x",
                "1.3x an empty figure",
                ours / empty <= 1.3,
            )
