"""What a reader sees when the kernel or the server goes, and how the page comes back."""

import json
import sys

import psutil
import pytest
from playwright.sync_api import expect

import wargame
from scripts.browser import drawn, slider, workbook
from wargame.core.terrain import Terrain
from wargame.files import links, situations


def verdict(page):
    return page.locator(".wg-top .wg-verdict")


def kernel_address(server, page):
    config = json.loads(page.locator("#jupyter-config-data").text_content())
    return f"{server.url}api/kernels/{config['kernelId']}?token={server.token}"


def stand_still(page):
    slider(page, "Movement dice").press("ArrowLeft")
    expect(verdict(page)).to_contain_text("Needs 6+")
    page.wait_for_url("**?s=*")


@pytest.mark.parametrize("fate", ["culled", "restarted"])
def test_a_page_that_has_lost_its_kernel_says_so_and_comes_back(server, browser, fate):
    with server.live(browser, "coc-turrets") as page:
        stand_still(page)
        if fate == "culled":
            assert page.request.delete(kernel_address(server, page)).ok
        else:
            assert page.request.post(kernel_address(server, page).replace("?", "/restart?")).ok
        slider(page, "Movement dice").press("End")
        expect(page.get_by_role("alert")).to_contain_text("not live")
        for answer in (verdict(page), page.locator(".wg-map"), page.get_by_text("7+ on 2D6").first):
            expect(answer).to_be_hidden()
        page.get_by_role("button", name="Bring it back").click()
        expect(verdict(page)).to_be_visible(timeout=60_000)
        expect(verdict(page)).to_contain_text("Needs 6+")


def test_a_stopped_server_is_named_and_a_stranger_is_told_about_the_token(browser, tmp_path):
    command = (sys.executable, "-m", "wargame", "--folder", str(tmp_path))
    with workbook(command) as server, browser.new_context() as stranger:
        (page := stranger.new_page()).goto(f"{server.url}voila/render/coc-turrets.ipynb")
        expect(page.get_by_text("where the workbook was started")).to_be_visible()
        page.get_by_label("Token").fill(server.token)
        page.keyboard.press("Enter")
        drawn(page)
        stand_still(page)
        psutil.Process(server.pid).terminate()
        page.get_by_role("button", name="Bring it back").click()
        expect(page.get_by_role("alert")).to_contain_text("Start it again")


def test_back_returns_to_the_table_and_an_idle_page_asks_the_kernel_nothing(server, browser):
    with server.live(browser, "coc-turrets") as page:
        stand_still(page)
        page.get_by_role("link", name="Smoke", exact=True).click()
        expect(verdict(page)).to_contain_text("smoke")
        sent = []
        page.on(
            "websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame))
        )
        page.go_back()
        expect(verdict(page)).to_contain_text("Needs 6+")
        page.wait_for_timeout(2000)
        assert sent
        sent.clear()
        page.wait_for_timeout(5000)
        assert not sent
        expect(verdict(page)).to_be_visible()


def test_a_kernel_ends_on_pagehide_alone(server, browser):
    with server.live(browser, "start") as page:
        address = kernel_address(server, page)
        assert page.request.get(address).ok
        with page.expect_response("**/shutdown/*"):
            page.evaluate("dispatchEvent(new Event('pagehide'))")
        assert page.request.get(address).status == 404


def test_a_table_too_large_for_a_query_is_kept_after_the_hash(server, browser):
    huts = (
        Terrain(kind="crater", at=(n * 7**0.5 % 72, n * 3**0.5 % 9), heading=n * 2**0.5)
        for n in range(300)
    )
    large = wargame.section("coc-turrets").opening.changed({"terrain": tuple(huts)})
    code = links.encode(situations.as_it_is(large), links.LONGEST)
    assert len(code) > links.MOST_CHARACTERS
    with server.visit(browser, f"voila/render/coc-turrets.ipynb#s={code}&mine=") as page:
        expect(page.locator(".wg-key")).to_contain_text("Crater", timeout=60_000)
        slider(page, "Movement dice").press("ArrowLeft")
        page.wait_for_url(lambda url: "#s=" in url and code not in url)
        page.reload()
        expect(verdict(page)).to_contain_text("Needs 6+", timeout=60_000)
        expect(page.locator(".wg-key")).to_contain_text("Crater")


def test_the_theme_follows_the_device_until_the_reader_chooses(server, browser):
    with server.live(browser, "start", color_scheme="dark") as page:
        expect(page.locator("#rendered_cells")).to_have_css("background-color", "rgb(21, 24, 28)")
        expect(page.locator(".wg-cover img")).to_have_count(5)
        page.get_by_role("button", name="Light or dark").click()
        page.reload()
        expect(page.locator("#rendered_cells")).to_have_css(
            "background-color", "rgb(255, 255, 255)"
        )
