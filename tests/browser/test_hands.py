"""Pieces, dice and errors, by mouse and by touch."""

from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

import wargame
from scripts.browser import Hand, drawn, middle, on_board
from tests.browser.test_hex_map import on_screen
from tests.browser.walking import LONG

# A finger has more to go wrong with, so the mouse waits for the long walk.
HANDS = [pytest.param(True, id="touch"), *([pytest.param(False, id="mouse")] if LONG else [])]
either_hand = pytest.mark.parametrize("touch", HANDS)


@contextmanager
def at_hand(server, browser, id, touch):
    size = {"width": 390 if touch else 1280, "height": 720, "has_touch": touch}
    with server.visit(browser, "api", **size) as page:
        hand = Hand(page, touch=touch)
        page.goto(f"{server.url}voila/render/{id}.ipynb")
        drawn(page)
        hand.rest()
        yield page, hand


def number(page, label):
    return page.locator(".wg-top").get_by_role("spinbutton", name=label).first


def press(hand, name):
    hand.page.wait_for_timeout(750)  # Or it would be the second half of a double tap.
    hand.press(hand.page.get_by_role("button", name=name, exact=True).first)
    hand.rest()


@either_hand
def test_a_barrel_and_a_nose_are_dragged_and_terrain_is_clicked_away(server, browser, touch):
    with at_hand(server, browser, "coc-turrets", touch) as (page, hand):
        table = page.locator(".wg-map").first
        hand.drag(middle(page.locator(".wg-barrel").first), on_board(table, 46, 20))
        expect(number(page, "Turret rotation")).to_have_value("90")
        hand.rest()
        hand.drag(middle(page.locator(".wg-nose").first), on_board(table, 6, 20))
        hand.rest()
        assert wargame.load(page.url).firer.heading == 270

        hand.tap(on_board(table, 36.5, 32.5))
        expect(page.get_by_label("Name", exact=True)).to_have_value("Barn")
        expect(page.get_by_role("button", name="Remove this")).to_be_in_viewport()
        page.wait_for_timeout(750)
        page.get_by_role("button", name="Remove this").dblclick()
        hand.rest()
        assert [each.kind for each in wargame.load(page.url).terrain] == ["wood"]


@either_hand
def test_a_beams_tip_aims_it_and_sets_its_range(server, browser, touch):
    with at_hand(server, browser, "ir-sperber", touch) as (page, hand):
        x, y = wargame.section("ir-sperber").opening.firer.at
        there = on_board(page.locator(".wg-map").first, x + 20, y + 20, (40, 46))
        # Half way, the verdict loses a line on a phone, which must not move the table.
        hand.drag(middle(page.locator(".wg-beam").first), there, steps=2, pause=300)
        expect(number(page, "IR range")).to_have_value("28")
        expect(number(page, "Lamp's turn")).to_have_value("45")
        press(hand, "Who sees a lamp")
        expect(page.locator(".wg-key")).to_contain_text("An imager here sees your lamp")


@either_hand
def test_a_shot_goes_one_roll_at_a_time_and_outlasts_a_reload(server, browser, touch):
    with at_hand(server, browser, "coc-turrets", touch) as (page, hand):
        tray, dice = page.locator(".wg-tray"), page.get_by_label("Your dice")
        dice.fill("3 4")
        press(hand, "Fire")
        expect(tray).to_contain_text("Hit. Now 14 dice, needing 5+")
        page.reload()
        expect(tray).to_contain_text("Hit. Now 14 dice, needing 5+")
        press(hand, "9")
        expect(tray.locator("h4")).to_be_in_viewport()
        dice.fill("8")
        dice.press("Enter")
        expect(page.locator(".wg-bubble")).to_contain_text("should be from 0 to 7, not '8'")
        dice.fill("2")
        dice.press("Enter")
        press(hand, "D6 showing 1")
        expect(tray.locator("h4")).to_have_text("Cromwell: knocked out.")
        expect(page.locator(".wg-top .wg-no")).to_have_count(0)


def test_an_error_is_beside_its_control_and_a_typed_number_is_not_rounded(server, browser):
    with at_hand(server, browser, "mg-burst", True) as (page, hand):
        (box := number(page, "Range")).fill("260")
        box.press("Enter")
        hand.rest()
        assert wargame.load(page.url).distance == 260
        box.fill("-5")
        box.press("Enter")
        expect(bubble := page.locator(".wg-bubble")).to_contain_text("Range: should be a number")
        assert abs(middle(bubble)[1] - middle(box)[1]) < 70
        expect(box).to_have_value("260")


def test_a_double_click_gives_one_order_and_a_case_takes_the_reader_up(server, browser):
    with at_hand(server, browser, "gw-landship", False) as (page, hand):
        page.get_by_label("Your dice").fill("1 1")
        page.get_by_role("button", name="Play one turn").dblclick()
        hand.rest()
        expect(page.locator(".wg-card")).to_contain_text("It has come through 1 turn.")
        page.get_by_role("button", name="Load it into the panel").last.click()
        expect(page.locator(".wg-top .wg-map")).to_be_in_viewport(ratio=1)


def test_one_tap_paints_the_hex_that_a_piece_is_in(server, browser):
    with at_hand(server, browser, "as-indirect", True) as (page, hand):
        at = wargame.section("as-indirect").opening.firer.at
        page.get_by_label("A click").select_option(label="Heavy forest")
        hand.tap(on_screen(page.locator(".wg-top"), at))
        hand.rest()
        assert wargame.load(page.url).patch(at).kind == "heavy-forest"


def test_a_swipe_across_a_slider_scrolls_and_a_tap_on_it_moves_it(server, browser):
    with at_hand(server, browser, "coc-turrets", True) as (page, hand):
        x, y = middle(page.locator(".wg-top .noUi-target").first)
        hand.tap((x + 120, y))
        expect(number(page, "Turret rotation")).not_to_have_value("0")
        hand.rest()
        before = page.url
        hand.drag((x - 120, y), (x - 120, y - 200), steps=10)
        hand.rest()
        assert page.locator("#rendered_cells").evaluate("cells => cells.scrollTop") > 100
        assert page.url == before
