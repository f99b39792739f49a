import re
import sys
from xml.etree import ElementTree

import nbformat
import pytest
from playwright.sync_api import expect

import wargame
from scripts.browser import Hand, on_board, slider, workbook
from wargame.render.svg import board_svg

CURVES = "map => [...map.querySelectorAll('.curve .line')].map(line => line.getAttribute('d')) + ''"
INKS = """lines => lines.map(line => {
    const style = getComputedStyle(line);
    const hex = colour => !colour.startsWith("rgb(") ? "none"
        : "#" + colour.match(/[0-9]+/g).map(n => (+n).toString(16).padStart(2, "0")).join("");
    const stroke = hex(style.stroke);
    return [hex(style.fill), stroke, stroke == "none" ? 0 : parseFloat(style.strokeWidth)];
})"""


def play_with(panel):
    verdict, table = panel.locator(".wg-top .wg-verdict"), panel.locator(".wg-map")
    expect(verdict).to_contain_text("Needs 7+ on 2D6: 58.3%")
    expect(table).to_contain_text("58.3%")
    slider(panel, "Movement dice").press("ArrowLeft")
    expect(verdict).to_contain_text("Needs 6+ on 2D6: 72.2%")
    expect(table).to_contain_text("83.3%")
    before = table.evaluate(CURVES)
    Hand(panel.page, touch=False).drag(on_board(table, 43.32, 30), on_board(table, 39, 43))
    expect(verdict).to_contain_text("the Barn is in the way")
    assert table.evaluate(CURVES) != before


def test_the_printed_address_opens_the_start_page_and_drops_the_token(server, browser):
    with server.visit(browser, f"voila/render/start.ipynb?token={server.token}") as page:
        expect(page).to_have_url(f"{server.url}voila/render/start.ipynb")
        page.get_by_role("link", name="Turrets", exact=True).click()
        expect(page.locator(".wg-top .wg-verdict")).to_contain_text("Needs 7+")
        page.get_by_role("link", name="Open the notebook").click()
        expect(page).to_have_url(re.compile("/lab/.*coc-turrets.ipynb"))


def test_two_panels_in_jupyterlab_are_live_and_independent(browser, tmp_path):
    cells = ["import wargame", *['(panel := wargame.Panel("coc-turrets"))'] * 2]
    cells.append('panel.case("Left at 100°", {"firer.turret": 100, "bearing": 0})')
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    notebook = nbformat.v4.new_notebook(
        cells=list(map(nbformat.v4.new_code_cell, cells)), metadata=kernel
    )
    nbformat.write(notebook, tmp_path / "two.ipynb")
    lab = [sys.executable, "-m", "wargame", "lab", "--folder", str(tmp_path)]
    with workbook(lab) as server, server.visit(browser, "lab/tree/two.ipynb") as page:
        page.set_viewport_size({"width": 1400, "height": 4200})
        page.get_by_text("| Idle").wait_for()
        page.get_by_role("menuitem", name="Run", exact=True).click()
        page.get_by_text("Run All Cells", exact=True).click()
        panels = page.locator(".wg:has(.wg-top)")
        expect(panels).to_have_count(2, timeout=90_000)
        play_with(panels.first)
        expect(panels.last.locator(".wg-top .wg-verdict")).to_contain_text("Needs 7+")
        expect(page.locator(".wg-case")).to_be_visible()
        expect(panels.last.get_by_role("spinbutton", name="Turret rotation")).to_have_value("0")
        assert "?s=" not in page.url


def test_the_live_table_has_the_inks_of_the_still_one_and_follows_a_slider_and_a_drag(
    server, browser
):
    section = wargame.section("coc-turrets")
    still = ElementTree.fromstring(board_svg(section.scene(section.opening).boards[0]))
    wanted = [
        [path.get("fill"), path.get("stroke", "none"), float(path.get("stroke-width", 0))]
        for path in still.findall("{*}path")
    ]
    with server.live(browser, section.id) as page:
        lines = page.locator(".wg-map .line")
        expect(lines).to_have_count(len(wanted))
        assert lines.evaluate_all(INKS) == wanted
        play_with(page.locator(".wg:has(.wg-top)"))
        frame = page.locator(".wg-map").first.bounding_box()
        assert frame["width"] / frame["height"] == pytest.approx(72 / 48, rel=0.005)
        expect(page.get_by_text("import wargame")).to_have_count(0)


def test_slow_work_shows_that_it_is_going_on(server, browser):
    with server.live(browser, "coc-turrets") as page:
        page.get_by_role("button", name="Share").click()
        page.get_by_role("button", name="Make a handout").click()
        expect(page.locator(".wg-busy")).to_be_visible()
        expect(page.locator(".wg-busy")).to_have_count(0)


def test_a_chart_that_takes_anothers_place_has_its_own_kind_of_axis(server, browser):
    with server.live(browser, "mg-vehicles") as page:
        chart = page.locator(".wg-chart").first
        expect(chart).to_contain_text("Hexes")
        page.get_by_label("Attack", exact=True).select_option(label="single round")
        expect(chart).to_contain_text("Exactly")
        page.wait_for_timeout(300)
        expect(chart).to_contain_text("40%")
