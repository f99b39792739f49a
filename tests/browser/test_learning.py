import re

import pytest
from playwright.sync_api import expect

from scripts.browser import middle, on_board, slider
from tests.browser.walking import Walker
from wargame.core import catalogue
from wargame.play.learning.index import search
from wargame.render.reference import reference_page, searchable_index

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
        quiz.get_by_role("button", name="Load it into the panel").click()
        expect(page).to_have_url(re.compile(r"\?s="))
        expect(page.locator(".wg-top .wg-map")).to_be_in_viewport()
        for later in (1, 2):
            go_on(quiz)
            answer(quiz, asked + later)
        go_on(quiz)
        expect(quiz.locator(".wg-score")).to_contain_text("Back to a rule that you missed")
        assert answer(quiz, asked + 3) == missed


def test_a_task_is_done_by_dragging_and_progress_outlasts_the_page(server, browser):
    with Walker.visiting((server, "", "touch"), browser, "coc-turrets") as learner:
        page, hand = learner.page, learner.hand
        hand.press(page.locator(".jp-RenderedMarkdown .wg-term").first)
        shown = "it => getComputedStyle(it, '::after').content"
        assert len(page.locator(".wg-term:focus").evaluate(shown)) > 20

        hand.press(page.get_by_role("button", name="2. Outrun a slow turret"))
        task = page.locator(".wg-task")
        expect(task.locator(".wg-handle")).to_have_count(1)
        hand.rest()
        hand.drag(middle(task.locator(".wg-handle")), on_board(task.locator(".wg-map"), 44, 27))
        expect(task.get_by_role("status")).to_contain_text("Done!")
        expect(page.get_by_role("button", name="2. Outrun a slow turret ✓")).to_be_visible()

        hand.press(page.get_by_role("button", name="A shot, from the roll to hit"))
        for _ in range(4):
            hand.press(page.locator(".wg-example").get_by_role("button", name="Roll"))
            hand.rest()
        expect(page.locator(".wg-example .wg-map")).to_contain_text("immobilised")

        page.goto(page.url.replace("coc-turrets", "start"))
        expect(page.get_by_text("1 of 3 tasks; 0 of 14 rules known")).to_be_visible()
        expect(page.get_by_role("link", name="Next in Chain of Command")).to_contain_text("First")


def test_a_rulebook_is_checked_a_row_at_a_time_and_what_is_typed_elsewhere_stays(server, browser):
    try:
        with server.live(browser, "rulebook") as page:
            save, hit = (
                page.get_by_role("form", name=name)
                for name in ("Armour die needed to save", "2D6 to hit a vehicle in the open")
            )
            hit.get_by_role("textbox").first.fill("6")
            save.get_by_label("Page").fill("88")
            page.keyboard.press("Enter")
            expect(page.get_by_role("status")).to_contain_text("1 of")
            hit.get_by_role("button", name="Confirm").click()
            expect(page.get_by_role("status")).to_contain_text("2 of")
            page.goto(page.url.replace("rulebook", "coc-turrets"))
            expect(page.locator(".wg-top .wg-verdict")).to_contain_text("Needs 8+ on 2D6")
            expect(page.locator(".wg-house:not(.wg-case *)")).to_have_count(0)
    finally:
        (server.home / "house-rules.toml").unlink(missing_ok=True)


def test_the_static_index_finds_what_python_finds(browser):
    with browser.new_page() as page:
        page.set_content(searchable_index())
        for query in ("machine gun", "the Armor", "15.1", "xyzzy", "<b>"):
            page.get_by_label("Search").fill(query)
            expect(page.locator("li:visible")).to_have_count(len(search(query)))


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
