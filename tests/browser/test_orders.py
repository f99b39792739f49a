from playwright.sync_api import expect

from scripts.browser import on_board


def test_an_a7v_fires_at_two_targets_and_the_damage_shows(server, browser):
    with server.live(browser, "gw-shooting") as page:
        top = page.locator(".wg-top")
        top.get_by_label("Firer", exact=True).select_option(label="A7V")
        page.get_by_role("button", name="More controls").click()
        page.get_by_label("Add", exact=True).select_option(label="Other target: Field gun")
        for label, inches in (("Position", "24"), ("y", "22")):
            top.get_by_label(label, exact=label == "y").fill(inches)
            page.keyboard.press("Enter")
        top.get_by_label("A click").select_option(label="Aim right MG 1")
        page.mouse.click(*on_board(page.locator(".wg-map").first, 24, 22, (48, 40)))
        expect(page.locator(".wg-cards").first).to_contain_text("take different platoons")

        # The 5.7cm hits, beats the armour and fails its Firepower Test. Three MGs miss the tank.
        # The fourth hits the field guns once, beats their save and passes its Firepower Test.
        page.get_by_label("Your dice").fill("6 1 1  1 1 1  6 1 1 1 6")
        top.get_by_role("button", name="Fire", exact=True).click()
        expect(top).to_contain_text("The Field gun loses 1 team.")
        expect(top.locator(".wg-legend").first).to_contain_text("Damaged marker")
