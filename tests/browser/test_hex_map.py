from playwright.sync_api import expect

from scripts.browser import on_board
from wargame.scene.hexart import bounds
from wargame.table.hexes import centre


def on_screen(panel, at):
    left, bottom, right, top = bounds(15, 11)
    x, y = centre(at)
    return on_board(panel.locator(".wg-map"), x - left, y - bottom, (right - left, top - bottom))


def click(panel, tool, at):
    panel.get_by_label("A click").select_option(label=tool)
    panel.page.mouse.click(*on_screen(panel, at))


def test_clicks_pick_a_target_and_paint_and_typed_faces_change_the_odds(server, browser):
    with server.live(browser, "as-indirect") as page:
        panel = page.locator(".wg-top").first
        verdict = panel.locator(".wg-verdict")
        click(panel, "Target", (4, 4))
        expect(verdict).to_contain_text("The range is 1 hex")
        page.mouse.move(*on_screen(panel, (4, 4)))
        page.mouse.down()
        page.mouse.move(*on_screen(panel, (5, 7)), steps=6)
        page.mouse.up()
        expect(verdict).to_contain_text("May fire")
        panel.get_by_role("button", name="More controls").click()
        for colour in ("Red", "Yellow", "Green"):
            panel.get_by_label(f"{colour} die faces").fill("S, S, S, -, -, -")
            page.keyboard.press("Enter")
        expect(verdict).to_contain_text("May fire: 0% to do damage")
        expect(page.locator("li", has_text="Red die").first.locator("kbd")).to_have_text(
            ["S", "S", "S", "", "", ""]
        )
        click(panel, "Heavy forest", (3, 4))
        expect(verdict).to_contain_text("No indirect fire from heavy forest")


def test_a_click_on_a_unit_chooses_it(server, browser):
    with server.live(browser, "as-support") as page:
        panel = page.locator(".wg-top").first
        click(panel, "Choose a unit", (8, 2))
        expect(panel.locator(".wg-verdict")).to_contain_text("The medium tank is not a support")
