"""Ten readers on one server, as at a club night."""

import time
from collections.abc import Iterator
from contextlib import ExitStack

import psutil

from benchmarks.timing import Result, within
from scripts.browser import chromium, workbook
from wargame.core import catalogue


def run() -> Iterator[Result]:
    with workbook() as server, chromium() as browser:
        process = psutil.Process(server.pid)
        with ExitStack() as tabs:
            for id in list(catalogue.lessons())[::4]:
                tabs.enter_context(server.live(browser, id))
            for game in catalogue.games():
                path = f"voila/render/scenarios.ipynb?open={game}-club"
                page = tabs.enter_context(server.visit(browser, path))
                page.get_by_text("40,000 plays").wait_for()
            used = sum(each.memory_info().rss for each in (process, *process.children(True)))
            yield within("ten readers, five in club battles", used / 1e9, 2, "GB")
        time.sleep(10)
        # The spare has no ports open until a page takes it.
        left = sum(bool(each.net_connections()) for each in process.children())
        yield Result("kernels 10 s after they leave", str(left), "0", not left)
