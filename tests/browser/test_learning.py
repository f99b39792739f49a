import re

import pytest
from playwright.sync_api import expect

from scripts.browser import slider
from wargame.core import catalogue
from wargame.render.reference import reference_page

PAGE_OF_PDF = re.compile(rb"/Type\s*/Page\b")


def answer(quiz, asked):
    """Take the first choice, and return the clause that the question was on."""
    quiz.locator(".wg-choices button").first.click()
    expect(quiz.locator(".wg-score")).to_contain_text(f"out of {asked} ")
    return quiz.locator(".wg-clause").inner_text()


def go_on(quiz):
    quiz.get_by_role("button", name="Next question").click()
    expect(quiz.locator(".wg-marking")).to_have_count(0)


def test_a_wrong_answer_is_explained_and_its_clause_comes_back(server, browser):
    with server.live(browser, "coc-turrets") as page:
        page.get_by_role("button", name="Start the quiz").click()
        quiz = page.locator(".wg-quiz")
        for asked in range(1, 40):
            missed = answer(quiz, asked)
            if quiz.locator(".wg-marking.wg-no").count():
                break
            go_on(quiz)
        expect(quiz.locator(".wg-marking")).to_contain_text("The answer is")
        reason = quiz.locator(".wg-reasons li").all_text_contents()
        quiz.get_by_role("button", name="Load it into the panel").click()
        expect(page.locator(".wg-cards .wg-reasons li")).to_have_text(reason)
        expect(page.locator(".wg-top .wg-map")).to_be_in_viewport()
        for later in (1, 2):
            go_on(quiz)
            answer(quiz, asked + later)
        go_on(quiz)
        expect(quiz.locator(".wg-score")).to_contain_text("Back to a rule that you missed")
        assert answer(quiz, asked + 3) == missed


def test_a_house_rule_set_on_one_page_is_found_on_another(server, browser):
    try:
        with server.live(browser, "coc-arcs") as page:
            page.get_by_role("button", name="Rules and units").click()
            page.get_by_role("button", name="My rules").click()
            page.get_by_label("Set a rule").select_option("2D6 to hit a vehicle in the open")
            slider(page, "2D6 to hit a vehicle in the open").press("ArrowRight")
            expect(page.get_by_text("You are playing by")).to_be_visible()
            page.get_by_role("link", name="Index of rules").click()
            page.get_by_label("Search").fill("average turret")
            expect(page.locator(".wg-index")).not_to_contain_text("Landship")
            page.get_by_role("link", name="Chain of Command: Turrets").click()
            expect(page.locator(".wg-top .wg-verdict")).to_contain_text("Needs 8+ on 2D6: 41.7%")
            expect(page.locator(".wg-cards .wg-house")).to_contain_text("the default is 5")
    finally:
        (server.home / "house-rules.toml").unlink(missing_ok=True)


@pytest.mark.parametrize("game", catalogue.games())
def test_a_reference_prints_on_one_page(browser, game):
    with browser.new_page() as page:
        page.set_content(reference_page(catalogue.games()[game]))
        for paper in ("A4", "Letter"):
            assert len(PAGE_OF_PDF.findall(page.pdf(format=paper))) == 1
