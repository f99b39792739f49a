"""The umpire's table in a browser."""

import re
from base64 import b64decode
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

import wargame
from scripts.browser import drawn, middle, workbook
from tests.browser.walking import LONG, Walker
from tests.views.every_order import NEVER_ALLOWED, battle_for
from wargame.core import catalogue
from wargame.files import links, storage
from wargame.play.battle import editing

GAMES = list(catalogue.games())


class Umpire(Walker):
    def menu(self, label):
        (found := self.top.get_by_label(label, exact=True)).scroll_into_view_if_needed()
        return found

    def choose(self, label, option):
        self.menu(label).select_option(label=option)
        self.hand.rest()

    def recruit(self, side=None):
        self.menu("Unit to add").select_option(index=self.random.randrange(5))
        self.press(f"Add to {side or self.random.choice(['Blue', 'Orange'])}")

    def terrain(self):
        if button := self.any("[data-press=terrain]"):
            self.press(button)

    def order(self):
        if not self.any(".wg-rolling") and (unit := self.any("[data-press=unit]")):
            self.press(unit)
        if button := self.any(".wg-rolling .wg-button") or self.any("[data-press=order]"):
            self.press(button)

    def end(self):
        if button := self.any("[data-press=end]:enabled"):
            self.press(button)

    @property
    def address(self):
        url = urlsplit(self.page.url)
        return parse_qs(url.fragment or url.query)

    @property
    def play(self):
        return wargame.Play(storage.from_document(links.decode(self.address["s"][0])))

    def seen(self):
        return self.address, self.top.locator(".wg-rolling .wg-pool").all_text_contents()

    def check(self):
        play, bar = self.play, self.top.get_by_role("status")
        if self.address["mode"] == ["Play"]:
            turn = f"{play.scenario.turn_name} {play.battle.turn} of"
            expect(bar).to_contain_text("The end" if play.over else turn)
            out = self.top.locator(".wg-out")
            lost = [name for name, each in play.battle.units.items() if not each.fighting]
            assert sorted(each.strip(" •") for each in out.all_text_contents()) == sorted(lost)
        super().check()

    def upload(self, path):
        self.press("Share")
        with self.page.expect_file_chooser() as choosing:
            self.press(self.page.get_by_role("button", name="Open a file"))
        choosing.value.set_files(path)


@pytest.mark.parametrize("game", GAMES)
def test_a_fight_is_built_and_played_from_an_empty_table(way, browser, game):
    if not LONG and game != {"0": "gw", "1": "as"}[way[1]]:
        pytest.skip("the short walk takes an open table by mouse, and hexes by touch")
    with Umpire.visiting(way, browser, "scenario-builder", game) as umpire:
        # The table follows a change of game, even while a unit is being edited.
        umpire.press("Add to Blue")
        umpire.choose("Scenario", (club := wargame.scenario(f"{game}-club")).title)
        expect(umpire.top.locator(".wg-map")).to_contain_text(club.units[0].name)
        umpire.press("Play")
        expect(umpire.top.get_by_role("button", name=club.units[0].name).first).to_be_visible()
        umpire.press("Set up")
        umpire.choose("New battle", catalogue.games()[game].title)
        umpire.recruit("Blue")
        umpire.recruit("Orange")
        building = ["recruit", "terrain", "drag", "undo"]
        umpire.walk(umpire.random.choices(building, k=LONG // 3) or building)
        umpire.press("Play")
        playing = ["order", "order", "drag", "undo", "end", "order"]
        umpire.walk([*(umpire.random.choices(playing, k=LONG) or playing), "reload", "order"])
        expect(umpire.top.get_by_role("status")).to_contain_text(re.compile(r"\d%|The end"))


@pytest.mark.skipif(not LONG, reason="for the long walk; tests/views gives each without a browser")
@pytest.mark.parametrize("game", GAMES)
def test_every_order_is_given(server, browser, game, tmp_path):
    with Umpire.visiting((server, "", "mouse"), browser, "scenarios") as umpire:
        page = umpire.page
        umpire.press("Another order")
        for (id, order), label in editing.orders(wargame.scenario(f"{game}-club")).items():
            case = battle_for(id, order)
            wargame.save(case.scenario.changed({"title": label}), file := tmp_path / "one.toml")
            umpire.upload(file)
            expect(page.locator(".wg-briefing")).to_contain_text(label)
            umpire.press("Share")
            page.get_by_label("Roll for me").check()
            if case.unit:
                umpire.press(page.locator(f"[data-press=unit][data-text='{case.unit}']"))
            if case.button:
                button = page.locator(
                    ".wg-order", has_text=re.compile(f"^{re.escape(case.button)}(:|$)")
                ).first
                button.evaluate("it => it.closest('details')?.toggleAttribute('open', true)")
                umpire.press(button)
            else:
                umpire.choose("Order", label)
                for path, value in case.details:
                    umpire.choose(path.capitalize(), value)
                umpire.press("Give this order")
            if order in NEVER_ALLOWED:
                expect(page.get_by_role("alert")).to_be_visible()
            else:
                given = umpire.play.past[1].move.order
                assert (given.section.id, given.order.id) == (id, order)


def test_a_five_unit_fight_from_nothing_to_its_report_and_a_restarted_server(browser, tmp_path):
    home = {"WARGAME_HOME": str(tmp_path)}
    with (
        workbook(env=home) as server,
        Umpire.visiting((server, "", "mouse"), browser, "scenario-builder") as umpire,
    ):
        page, bar = umpire.page, umpire.top.get_by_role("status")
        for unit, side, count in (("Sherman", "Blue", 3), ("Sd.Kfz. 222", "Orange", 2)):
            umpire.menu("Unit to add").select_option(label=unit)
            for _ in range(count):
                umpire.press(f"Add to {side}")
        expect(bar).to_contain_text("40,000 plays", timeout=60_000)

        # The table keeps still under a drag, though the text above it changes.
        table = page.locator(".wg-map")
        before, (x, y) = table.bounding_box(), middle(page.locator(".wg-piece").first)
        umpire.hand.drag((x, y), (x, y + 40))
        umpire.hand.rest()
        assert table.bounding_box() == before

        for label in ("Play", "Sherman"):
            umpire.press(label)
        umpire.press(page.get_by_role("button", name="Fire at SdKfz 222: 83.3% to hit"))
        for typed in ("3 4", "7", "0", "1"):  # A hit, seven strikes, no saves, knocked out.
            page.locator(".wg-tray input").fill(typed)
            page.keyboard.press("Enter")
            umpire.hand.rest()
        expect(page.locator(".wg-out")).to_have_text("SdKfz 222")

        umpire.press("Projector")
        assert table.bounding_box()["height"] > before["height"]
        for label in ("Leave", "Log and report", "Make the report"):
            umpire.press(label)
        report = page.get_by_role("link", name="Download the report").get_attribute("href")
        assert "Fire at SdKfz 222" in b64decode(report.partition(",")[2]).decode()

    with workbook(env=home) as server, server.live(browser, "scenarios") as page:
        recent = page.locator("option", has_text="Recent: A new battle")
        page.get_by_label("Scenario", exact=True).select_option(label=recent.inner_text())
        expect(page.locator(".wg-out")).to_have_text("SdKfz 222")
        expect(page).to_have_url(re.compile("s="))
        page.reload()
        drawn(page)
        expect(page.locator(".wg-out")).to_have_text("SdKfz 222")


def test_choosing_a_unit_on_a_phone_leaves_the_top_of_its_form_in_view(server, browser):
    with Umpire.visiting((server, "", "touch"), browser, "scenarios") as umpire:
        umpire.press("Set up")
        edit = umpire.top.get_by_label("Edit", exact=True).first
        edit.evaluate("it => it.scrollIntoView({block: 'center'})")
        edit.select_option(index=1)
        umpire.hand.rest()
        expect(umpire.top.get_by_label("Name", exact=True)).to_be_in_viewport()
