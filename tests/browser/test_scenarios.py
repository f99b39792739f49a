import tomllib
from pathlib import Path

from playwright.sync_api import expect

from scripts.browser import drag, on_board
from tests.browser.test_walk import SIDEWAYS


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def test_a_scenario_is_built_saved_reopened_and_played(server, browser, tmp_path):
    with server.visit(browser, "voila/render/scenario-builder.ipynb") as page:
        banner = page.locator(".wg-verdict").first
        expect(banner).to_contain_text("Add some units", timeout=120_000)
        press(page, "Add to our side")
        press(page, "Add to theirs")
        expect(page.get_by_label("Name", exact=True)).to_have_value("Their vehicle")
        page.get_by_label("Vehicle", exact=True).select_option(label="Jeep")
        expect(page.get_by_label("Kind", exact=True)).to_have_value("soft skin")
        page.get_by_label("Name", exact=True).fill("Scout")
        page.keyboard.press("Enter")
        expect(page.locator(".wg-map")).to_contain_text("Scout")
        press(page, "Add a step")
        page.get_by_label("Order", exact=True).select_option(label="Turrets: Fire")
        expect(banner).to_contain_text("After 6 Turns")  # The last side standing wins.
        win = page.locator(".wg-next", has_text="Our side wins when")
        press(win, "Add this")
        expect(win).to_contain_text("Scout.status is not fighting")
        expect(banner).to_contain_text("After 6 Turns: Blue >99.9%")

        page.get_by_role("button", name="Save, open or share it").click()
        with page.expect_download() as saving:
            page.get_by_role("link", name="Save a file").click()
        saving.value.save_as(saved := tmp_path / "mine.toml")
        page.set_viewport_size({"width": 390, "height": 800})
        page.wait_for_function(f"() => ({SIDEWAYS})().length == 0", timeout=15_000)
    assert tomllib.loads(saved.read_text("utf-8"))["victory"]["win"] == [
        "Scout.status is not fighting"
    ]

    with server.live(browser, "scenarios") as page:
        page.get_by_role("button", name="Save, open or share this play").click()
        with page.expect_file_chooser() as choosing:
            page.get_by_role("button", name="Open a file").click()
        choosing.value.set_files(saved)
        banner = page.locator(".wg-verdict").first
        expect(banner).to_contain_text("Turn 1 of 6")
        page.get_by_label("Your dice").fill("3 4")
        press(page, "Step")
        expect(page.get_by_text("Strike on the front needs 14 × D6")).to_be_visible()
        page.get_by_label("Your dice").fill("3 4 " + "6 " * 14 + "5")
        press(page, "Step")
        expect(banner).to_contain_text("Victory for Blue")
        expect(page.locator(".wg-map")).to_contain_text("Scout (exploded)")
        expect(page.locator(".wg-moment .wg-die")).to_have_count(17)
        press(page, "Back")
        expect(page.locator(".wg-map")).not_to_contain_text("exploded")


def test_the_umpire_drags_a_unit_and_the_page_fits_a_phone(server, browser):
    with server.live(browser, "scenarios") as page:
        banner = page.locator(".wg-verdict").first
        expect(
            page.get_by_text("Stand and fire now, at −1: 87.1%, undecided 0.5% (best)")
        ).to_be_visible()
        drag(page.locator(".wg-map"), (43.32, 30), (39, 43))
        expect(banner).to_contain_text("undecided 100%")
        press(page, "Step")
        expect(page.locator(".wg-moment")).to_contain_text("Passed over. No line of sight")
        page.set_viewport_size({"width": 390, "height": 800})
        page.wait_for_function(f"() => ({SIDEWAYS})().length == 0", timeout=15_000)


def test_an_estimate_improves_and_the_table_keeps_still_under_a_drag(server, browser):
    troop = Path(__file__).parents[1] / "play/battle/fixtures/battle-troop.toml"
    with server.live(browser, "scenarios", 390) as page:
        page.get_by_role("button", name="Save, open or share this play").click()
        with page.expect_file_chooser() as choosing:
            page.get_by_role("button", name="Open a file").click()
        choosing.value.set_files(troop)
        banner, table = page.locator(".wg-verdict").first, page.locator(".wg-map")
        expect(banner).to_contain_text("an estimate from 40,000 plays, ±0.5", timeout=60_000)
        opening = banner.inner_text()
        table.scroll_into_view_if_needed()
        before, start, end = table.bounding_box(), on_board(table, 58, 30), on_board(table, 66, 30)
        page.mouse.move(*start)
        page.mouse.down()
        page.mouse.move(*end, steps=8)
        expect(page.get_by_text("Let go to see the new odds")).to_be_visible()
        assert table.bounding_box() == before
        page.mouse.up()
        expect(page.get_by_text("Let go to see the new odds")).to_be_hidden()
        expect(banner).not_to_have_text(opening, use_inner_text=True)
        expect(banner).to_contain_text("40,000 plays", timeout=60_000)
