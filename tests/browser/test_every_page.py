from playwright.sync_api import expect

from tests.support import every_section

SIDEWAYS = """() => [...document.querySelectorAll('html, #rendered_cells, #rendered_cells *')]
    .filter(e => /auto|scroll/.test(getComputedStyle(e).overflowX))
    .filter(e => e.scrollWidth > e.clientWidth + 1)"""
ANSWER = "e => [...e.querySelectorAll('.wg-verdict, .wg-cards, .curve')].map(p => p.innerHTML) + ''"


@every_section
def test_a_slider_changes_the_answer_and_the_page_fits_a_phone(server, browser, id):
    with server.live(browser, id) as page:
        panel = page.locator(".wg:has(.wg-top)").first
        expect(panel.locator(".wg-top .wg-yes")).to_be_visible()
        before = panel.evaluate(ANSWER)
        handle = panel.locator(".wg-top").get_by_role("slider").first
        low, now = (float(handle.get_attribute(f"aria-value{end}")) for end in ("min", "now"))
        handle.press("ArrowRight" if now == low else "ArrowLeft")
        label = panel.locator(".wg-top .widget-slider .widget-label").first.text_content()
        expect(handle).to_have_accessible_name(label.strip())
        page.wait_for_function(
            f"([e, before]) => ({ANSWER})(e) != before", arg=[panel.element_handle(), before]
        )
        expect(page.locator(".wg-problem, .jp-RenderedText[data-mime-type*=stderr]")).to_have_count(
            0
        )
        page.set_viewport_size({"width": 390, "height": 800})
        page.wait_for_function(f"() => ({SIDEWAYS})().length == 0", timeout=15_000)
