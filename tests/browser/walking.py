"""What the random walks have in common. `make walk` takes long ones."""

import os
from contextlib import contextmanager
from math import dist
from random import Random

from playwright.sync_api import expect

from scripts.browser import Hand, drawn, middle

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


class Walker:
    """A seeded hand, and what it may do on any page that has a table."""

    def __init__(self, hand, random):
        self.hand, self.page, self.random = hand, hand.page, random
        self.top, self._pressed = self.page.locator(".wg-top"), None

    @classmethod
    @contextmanager
    def visiting(cls, way, browser, name, seeded_by=""):
        """No script on the page may fail, and it may ask no other host for anything."""
        server, seed, pointer = way
        touch, troubles = pointer == "touch", []
        size = {"width": 390 if touch else 1280, "height": 720, "has_touch": touch}
        with server.visit(browser, "api", **size) as page:
            walker = cls(Hand(page, touch=touch), Random(f"{seeded_by or name} {seed} {pointer}"))
            page.on("pageerror", lambda error: troubles.append(error.stack))
            page.on("request", lambda it: it.url.startswith("http") and troubles.append(it.url))
            page.goto(f"{server.url}voila/render/{name}.ipynb")
            walker.arrive()
            yield walker
            assert not page.evaluate(f"({SIDEWAYS})().length")
            troubles = [each for each in troubles if not each.startswith(server.url)]
            assert not troubles, troubles

    def arrive(self):
        drawn(self.page)
        self.hand.rest()

    def any(self, selector):
        found = self.top.locator(f"{selector} >> visible=true").all()
        if found:
            (part := self.random.choice(found)).evaluate(BRING)
        return found and part

    def press(self, button):
        if isinstance(button, str):
            button = self.page.get_by_role("button", name=button, exact=True)
        button.evaluate(BRING)
        if self._pressed and dist(self._pressed, middle(button)) < 15:
            self.page.wait_for_timeout(750)  # Or it would be the second half of a double click.
        self._pressed = middle(button)
        self.hand.press(button)
        self.hand.rest()

    def drag(self):
        if handles := self.top.locator(".wg-handle").all():
            x, y = middle(self.random.choice(handles))
            across, down = (self.random.uniform(-70, 70) for _ in "xy")
            self.hand.drag((x, y), (max(1, x + across), max(1, y + down)))

    def seen(self):
        """What tells one state from another: the address first."""
        raise NotImplementedError

    def check(self):
        for part in (".wg-verdict", ".wg-map"):
            expect(self.top.locator(part)).to_be_in_viewport(ratio=0.99)
        expect(self.page.get_by_text("The workbook failed")).to_have_count(0)
        assert not self.top.locator(".wg-map").evaluate(OVERPRINTS)

    def walk(self, gestures):
        past = [self.seen()]
        for gesture in gestures:
            print(gesture, self.page.url)
            if gesture == "reload":
                self.page.reload()
                self.arrive()
                assert self.seen()[0] == past[-1][0]
                past = [self.seen()]
            elif gesture != "undo":
                getattr(self, gesture)()
                self.hand.rest()
                past += [now] if (now := self.seen()) != past[-1] else []
            elif past[1:]:
                # One gesture has made one state, so one Undo takes back the whole of it.
                steps = (("Undo", -2), ("Redo", -1), ("Undo", -2))
                for label, expected in steps if LONG else steps[:1]:
                    self.press(label)
                    assert self.seen() == past[expected]
                past.pop()
            self.check()
