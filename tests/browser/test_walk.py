"""A seeded random walk on each section's page. `make walk` takes a long one."""

import os
from math import dist
from random import Random
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

import wargame
from scripts.browser import Hand, drawn, middle, workbook
from tests.support import every_section
from wargame.core.catalogue import lessons

LONG = int(os.getenv("WALK", "0"))
WAYS = [("0", "mouse"), ("1", "touch"), *([("1", "mouse"), ("0", "touch")] if LONG else [])]
SIDEWAYS = """() => [...document.querySelectorAll('html, #rendered_cells, #rendered_cells *')]
    .filter(e => /auto|scroll/.test(getComputedStyle(e).overflowX))
    .filter(e => e.scrollWidth > e.clientWidth + 1)"""
OVERPRINTS = """map => {
    const labels = [...map.querySelectorAll('text')].filter(each => each.textContent);
    const boxes = labels.map(each => each.getBoundingClientRect());
    return boxes.flatMap((a, n) => boxes.slice(0, n).flatMap((b, m) =>
        Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1
        && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 2
        ? [labels[n].textContent + ' over ' + labels[m].textContent] : []));
}"""
# As a reader would have it: in sight, and clear of the table that stays at the top of a phone.
BRING = """part => {
    const stage = document.querySelector('.wg-stage').getBoundingClientRect();
    const {top, bottom, left} = part.getBoundingClientRect();
    const clear = left > stage.right ? 0 : stage.height;
    const by = Math.max(0, bottom + 20 - innerHeight) + Math.min(0, top - 20 - clear);
    document.getElementById('rendered_cells').scrollBy(0, by);
}"""


@pytest.fixture(scope="module", params=WAYS, ids="-".join)
def way(request, browser):
    with workbook(env={"PYTHONHASHSEED": request.param[0]}) as server:
        yield server, *request.param


class Walker:
    def __init__(self, hand, id, random):
        self.hand, self.page, self.id, self.random = hand, hand.page, id, random
        self.pressed = None
        self.top = self.page.locator(".wg-top")

    def any(self, selector):
        found = self.top.locator(f"{selector} >> visible=true").all()
        if found:
            (part := self.random.choice(found)).evaluate(BRING)
        return found and part

    def slide(self):
        if handle := self.any(".wg-desk > .wg-form .noUi-handle"):
            x, y = middle(handle)
            self.hand.drag((x, y), (max(1, x + self.random.uniform(-150, 150)), y))

    def key(self):
        if handle := self.any(".wg-desk > .wg-form .noUi-handle"):
            handle.press(self.random.choice(["ArrowLeft", "ArrowRight"]))

    def choose(self):
        if menu := self.any(".wg-desk > .wg-form select"):
            menu.select_option(index=self.random.randrange(menu.locator("option").count()))

    def drag(self):
        if handles := self.top.locator(".wg-handle").all():
            x, y = middle(self.random.choice(handles))
            across, down = (self.random.uniform(-70, 70) for _ in "xy")
            self.hand.drag((x, y), (max(1, x + across), max(1, y + down)))

    def order(self):
        if button := self.any(".wg-tray button") or self.any(".wg-orders button"):
            self.pressed = middle(button)
            self.hand.press(button)

    def step(self, label):
        (button := self.top.get_by_role("button", name=label, exact=True)).evaluate(BRING)
        if self.pressed and dist(self.pressed, middle(button)) < 15:
            self.page.wait_for_timeout(750)  # Or it would be the second half of a double click.
        self.hand.press(button)
        self.hand.rest()

    def seen(self):
        """What tells one state from another."""
        tray = self.top.locator(".wg-tray")
        told = tray.locator(".wg-log, .wg-pool, small").all_text_contents()
        return urlsplit(self.page.url).query, told

    def check(self):
        page, section = self.page, wargame.section(self.id)
        situation = wargame.load(page.url) if "?s=" in page.url else section.opening
        verdict = f"{section.scene(situation).now} {wargame.resolve(situation).verdict}".strip()
        expect(self.top.get_by_role("status").locator("span")).to_have_text(verdict)
        for part in (".wg-verdict", ".wg-map"):
            expect(self.top.locator(part)).to_be_in_viewport(ratio=0.99)
        expect(page.get_by_text("The workbook failed")).to_have_count(0)
        assert not self.top.locator(".wg-map").evaluate(OVERPRINTS)


@every_section
def test_the_answer_is_always_that_of_the_address(way, browser, id):
    server, seed, pointer = way
    if not LONG and [*lessons()].index(id) % 2 != int(seed):
        pytest.skip("the short walk takes each page one way")
    touch, random = pointer == "touch", Random(f"{id} {seed} {pointer}")
    size = {"width": 390 if touch else 1280, "height": 720, "has_touch": touch}
    with server.visit(browser, "api", **size) as page:
        walker, troubles = Walker(Hand(page, touch=touch), id, random), []
        page.on("pageerror", lambda error: troubles.append(error))
        page.on("request", lambda sent: sent.url.startswith("http") and troubles.append(sent.url))
        page.goto(f"{server.url}voila/render/{id}.ipynb")
        drawn(page)
        walker.hand.rest()
        question = page.get_by_text(wargame.section(id).lesson.question)
        expect(question).to_be_in_viewport(ratio=1)
        walker.check()
        assert not page.evaluate(f"({SIDEWAYS})().length")

        gestures = ["slide", "drag", "order", "order", "choose", "key", "undo"]
        walk = random.choices([*gestures * 3, "reload"], k=LONG)
        walk = walk or [*random.sample(gestures[:5], 4), "undo", "reload"]
        past = [walker.seen()]
        for gesture in walk:
            print(gesture, page.url)
            if gesture == "reload":
                page.reload()
                drawn(page)
                walker.hand.rest()
                assert walker.seen()[0] == past[-1][0]
                past = [walker.seen()]
            elif gesture != "undo":
                getattr(walker, gesture)()
                walker.hand.rest()
                past += [now] if (now := walker.seen()) != past[-1] else []
            elif past[1:]:
                # One gesture has made one state, so one Undo takes back the whole of it.
                for label, expected in (("Undo", -2), ("Redo", -1), ("Undo", -2))[
                    : 3 if LONG else 1
                ]:
                    walker.step(label)
                    assert walker.seen() == past[expected]
                past.pop()
            walker.check()
        assert not [each for each in troubles if not str(each).startswith(server.url)]
