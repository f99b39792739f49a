"""From a key press or a drag to the repaint, in Chromium, on every page."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from statistics import median

from playwright.sync_api import Browser, Page
from playwright.sync_api import TimeoutError as PageTimeout

from benchmarks.battles import lines
from benchmarks.pages import MOVING, served
from benchmarks.timing import Result, percentile, within
from scripts.browser import Server, chromium, middle
from wargame.core.catalogue import games
from wargame.files import links, storage

PRESSES = 24
_RELOADS = 4
SEED = 200
_ODDS = (".widget-html:has(.wg-who)", ".wg-working", ".wg-key > .wg-assumed")
"""They follow in their own time, and are no part of a repaint."""

# Runs from the input event to the end of the frame that paints the page's last change. Each change
# resizes a probe, whose observer is called in that very frame, just before it is painted.
_STOPWATCH = """ignored => {
    let start, painted, quiet, changes = 0;
    for (const name of ["keydown", "mousemove"])
        addEventListener(name, () => { start = performance.now(); }, true);
    const probe = document.documentElement.appendChild(document.createElement("div"));
    new ResizeObserver(() => setTimeout(() => { painted = performance.now(); })).observe(probe);
    const changed = () => {
        clearTimeout(quiet);
        probe.style = `position: fixed; contain: strict; width: ${++changes % 997}px`;
        const blank = document.querySelector(".widget-interact:not(:has(img))");
        if (!blank) quiet = setTimeout(() => window.finish?.(painted - start), 150);
    };
    const local = ".widget-slider, .wg-hands, .widget-output:not(:has(img))" + ignored;
    const answers = ({target}) => !(target.closest ? target : target.parentElement)?.closest(local);
    new MutationObserver(records => records.some(answers) && changed())
        .observe(document.body, {subtree: true, childList: true, attributes: true});
    addEventListener("load", changed, true);
}"""


def _watch(page: Page, ignored: str = "") -> None:
    page.wait_for_timeout(1500)
    page.evaluate(_STOPWATCH, ignored)


def _timed(page: Page, acts: list[Callable[[], None]]) -> list[float]:
    times = []
    for act in acts:
        page.evaluate("() => { window.lap = new Promise(done => { window.finish = done; }); }")
        act()
        times.append(page.evaluate("Promise.race([lap, new Promise(r => setTimeout(r, 4000))])"))
    # The first moves warm the browser up, and one that changes nothing has no repaint to time.
    return [taken for taken in times[2:] if taken]


def _presses(page: Page, count: int) -> list[float]:
    handle = page.get_by_role("slider").first
    handle.focus()
    low, now, high = (
        float(handle.get_attribute(f"aria-value{n}") or 0) for n in ("min", "now", "max")
    )
    out, back = ("ArrowRight", "ArrowLeft")[:: 1 if high - now >= now - low else -1]
    run = max(1, min(5, int(max(high - now, now - low))))
    keys = [out if n // run % 2 == 0 else back for n in range(count + 2)]
    return _timed(page, [partial(page.keyboard.press, key) for key in keys])


def _drags(page: Page) -> list[float]:
    handles = page.locator(".wg-hands").first.locator(".wg-piece")
    if not handles.count():
        return []
    handles.last.hover(force=True)
    x, y = middle(handles.last)
    page.mouse.down()
    steps = [(x - 45 * (n % 2) - n, y) for n in range(1, 15)]
    times = _timed(page, [partial(page.mouse.move, *step) for step in steps])
    page.mouse.up()
    return times


def _baseline(server: Server, browser: Browser, name: str, ready: str, count: int) -> list[float]:
    with server.visit(browser, f"voila/render/{name}.ipynb") as page:
        # Voilà now and then never shows an `interact` page. Nothing has been timed yet.
        for _ in range(_RELOADS):
            with suppress(PageTimeout):
                page.locator(ready).first.wait_for(state="attached", timeout=20_000)
                break
            page.reload()
        _watch(page)
        return _presses(page, count)


def _picks(page: Page) -> list[float]:
    units = page.locator(".wg-ours button, .wg-theirs button")
    return _timed(page, [partial(units.nth(n).press, "Enter") for n in range(units.count())])


def _umpires_table(server: Server, browser: Browser, game: str) -> Result:
    """While its odds are being worked out, which takes longer than all of this."""
    code = links.encode(storage.to_document(lines(game, SEED)), links.LONGEST)
    with server.visit(browser, f"voila/render/scenarios.ipynb#s={code}") as page:
        page.get_by_role("button", name="Orange 10").wait_for()
        _watch(page, "".join(f", {part}" for part in _ODDS))
        picks, drags = _picks(page), _drags(page)
    measured = f"picking {median(picks):.0f} ms, at worst {max(picks):.0f}; "
    measured += f"drag {median(drags):.0f} ms, p95 {percentile(drags, 0.95):.0f}"
    met = max(picks) <= 100 and percentile(drags, 0.95) <= 35
    return Result(f"ten a side, {games()[game].title}", measured, "100 ms; 35 ms", met)


def run() -> Iterator[Result]:
    with served() as server, chromium() as browser:
        floor = percentile(_baseline(server, browser, "floor", ".curve", 2 * PRESSES), 0.95)
        yield within("repaint p95, a panel that moves one line", floor, 35)
        wanted = os.environ.get("PAGES", "").split() or (*MOVING, "scenarios")
        if "scenarios" in wanted:
            yield from (_umpires_table(server, browser, game) for game in ("coc", "ir", "gw", "as"))
        for id in (each for each in wanted if each in MOVING):
            theirs = median(_baseline(server, browser, f"interact-{id}", "img", 8))
            with server.live(browser, id) as page:
                _watch(page)
                moves = {"key": _presses(page, PRESSES), "drag": _drags(page)}
            ours = {name: median(times) for name, times in moves.items() if times}
            tail = percentile(moves["key"] + moves["drag"], 0.95)
            each = "; ".join(f"{name} {ms:.0f} ms: {theirs / ms:.1f}x" for name, ms in ours.items())
            measured = f"{each}; against {theirs:.0f} ms; p95 {tail:.0f} ms"
            quick, steady = theirs / max(ours.values()) >= 5, tail <= 35
            yield Result(f"repaint, {id}", measured, "5x `interact`; 35 ms", quick and steady)
