"""A seeded random walk on each section's page."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

import wargame
from scripts.browser import middle
from tests.browser.walking import LONG, Walker
from tests.support import every_section

SHORT = {"mouse": ("gw-shooting", "mg-vehicles"), "touch": ("coc-turrets", "ir-uhu", "as-smoke")}


class Reader(Walker):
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

    def order(self):
        if button := self.any(".wg-tray button") or self.any(".wg-orders button"):
            self.press(button)

    def seen(self):
        told = self.top.locator(".wg-tray").locator(".wg-log, .wg-pool, small")
        return urlsplit(self.page.url).query, told.all_text_contents()

    def check(self):
        url = self.page.url
        section = wargame.section(urlsplit(url).path.split("/")[-1].removesuffix(".ipynb"))
        situation = wargame.load(url) if "?s=" in url else section.opening
        verdict = f"{section.scene(situation).now} {wargame.resolve(situation).verdict}".strip()
        expect(self.top.get_by_role("status").locator("span")).to_have_text(verdict)
        super().check()


@every_section
def test_the_answer_is_always_that_of_the_address(way, browser, id):
    if not LONG and id not in SHORT[way[2]]:
        pytest.skip("the short walk takes a page of each game, one way")
    with Reader.visiting(way, browser, id) as reader:
        question = reader.page.get_by_text(wargame.section(id).lesson.question)
        expect(question).to_be_in_viewport(ratio=1)
        reader.check()
        gestures = ["slide", "drag", "order", "order", "choose", "key", "undo"]
        long = reader.random.choices([*gestures * 3, "reload"], k=LONG)
        reader.walk(long or [*reader.random.sample(gestures[:5], 4), "undo", "reload"])
