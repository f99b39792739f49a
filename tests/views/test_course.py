"""A course through its widgets: tasks, examples, the final test, progress and the rulebook."""

import json
import re
from base64 import b64decode
from pathlib import Path

import pytest
from click.testing import CliRunner

import wargame
from tests.support import ROOT, every_section
from tests.views.test_learning import CLUB, upload
from tests.views.test_table import bar, every_game, in_sight
from tests.views.test_tray import words
from wargame.cli import main
from wargame.core import catalogue
from wargame.files import house_rules, progress, sheets
from wargame.play.learning import checking, index
from wargame.play.learning.quiz import sheet
from wargame.render import glossary
from wargame.rules.chain_of_command.units import Vehicle
from wargame.views.panel import DRAWERS, MORE

STORED = Path(__file__).parents[1] / "play" / "learning"


@pytest.fixture
def reader(monkeypatch):
    monkeypatch.setenv("JPY_SESSION_NAME", "coc-turrets.ipynb")


def press(buttons, what, text=""):
    buttons.receive({"press": what, "text": str(text)})


def all_that_it_says(widget):
    parts = ("value", "html", "description", "asking", "telling")
    texts = (getattr(each, name, "") for each in in_sight(widget) for name in parts)
    text = " ".join(each for each in texts if isinstance(each, str))
    return words(re.sub("<style>.*?</style>", "", text, flags=re.S))


@every_section
def test_each_task_is_done_through_its_own_controls_and_each_example_is_stepped_through(id):
    panel = wargame.Panel(id)
    tasks = panel.tasks()
    for number, task in enumerate(tasks.listed):
        press(tasks.chooser, "task", number)
        attempt = tasks.attempt
        assert "Done!" not in attempt.goals.value
        dragged = {each.path for each in attempt.board.board.handles}
        assert {path for path in task.change if path.endswith(".at")} <= dragged, task.id
        assert attempt.change(task.solution), panel.tab.problem
        assert "Done!" in attempt.goals.value and panel.progress.marks[f"{id}.{task.id}"] == "done"
    for number, example in enumerate(panel.section.lesson.teaching.examples):
        press((examples := panel.examples()).chooser, "example", number)
        for made, roll in enumerate(example.rolls, 1):
            press(examples.tray, "roll", made)
            assert roll.say.split()[0] in words(examples.tray.html)
        assert "end of this example" in examples.tray.html and not panel.tab.problem


def test_a_task_gives_a_hint_and_no_credit_for_its_own_solution_or_a_forbidden_change():
    tasks = (panel := wargame.Panel("coc-turrets")).tasks()
    tasks.open(0)
    tasks.attempt.change({"bearing": 0})
    press(tasks.attempt.keys, "hint")
    assert "within 45°" in tasks.attempt.goals.value
    press(tasks.attempt.keys, "solve")
    assert "One way to do it" in tasks.attempt.goals.value and not panel.progress.marks


def test_a_task_that_the_readers_numbers_would_spoil_says_that_it_uses_the_usual_ones(reader):
    house_rules.replace(house_rules.HouseRules(values={"coc.turret.average.arc": 90}))
    (tasks := wargame.Panel("coc-turrets").tasks()).open(0)
    assert "usual numbers" in tasks.attempt.asked.value and "Done!" not in tasks.attempt.goals.value


@every_game
@pytest.mark.parametrize(("slips", "result"), [(3, "Passed 9 right"), (4, "Not yet 8 right")])
def test_the_final_test_covers_every_section_and_is_passed_with_nine(game, slips, result):
    (test := wargame.FinalTest(game)).start.click()
    asked = []
    for number in range(12):
        asked.append(question := test.sitting.question)
        chosen = next(n for n, o in enumerate(question.options) if o.right == (number >= slips))
        test.sitting.choices[chosen].click()
        test.next.click()
    assert {each.section.id for each in asked} == {*catalogue.games()[game].lessons}
    assert result in words(test.result.value)
    assert (f"{game}-test" in test.progress.marks) == (slips == 3)
    marks = [test.progress.marks[each.rule] for each in asked]
    assert marks == ["missed"] * slips + ["known"] * (12 - slips)


def test_a_slip_counts_against_the_rule_that_it_broke():
    (quiz := (panel := wargame.Panel("coc-turrets")).quiz()).start.click()
    question, place = next(
        (each, place)
        for each in sheet(panel.section, 40)
        for place, option in enumerate(each.options)
        if each.rule == "coc.fast" and option.why.startswith("Forgetting that moving costs")
    )
    quiz.sitting.ask(question)
    quiz.sitting.choices[place].click()
    assert panel.progress.marks["coc.moving"] == panel.progress.marks["coc.fast"] == "missed"


def served_at(monkeypatch, address):
    monkeypatch.setenv("VOILA_KERNEL_ID", "test")
    monkeypatch.setenv("QUERY_STRING", address.partition("?")[2])


def test_a_final_test_goes_on_after_a_reload_with_its_answers_kept(monkeypatch):
    served_at(monkeypatch, "")
    (test := wargame.FinalTest("coc")).start.click()
    for number in range(12):
        options = test.sitting.question.options
        test.sitting.choices[[each.right for each in options].index(number >= 2)].click()
        test.next.click()
        if number in (4, 11):
            asked = test.sitting.asked.value
            served_at(monkeypatch, test.tab.address)
            test = wargame.FinalTest("coc")
        if number == 4:
            assert "Question 6 of 12" in test.sitting.score.value
            assert test.sitting.asked.value == asked
    assert "Passed 10 right" in words(test.result.value)


@pytest.mark.parametrize("kept", ["x", "7Z", "9" * 5000])
def test_a_damaged_address_offers_a_new_test(monkeypatch, kept):
    served_at(monkeypatch, f"?test={kept}")
    assert "wg-hidden" not in wargame.FinalTest("mg").start._dom_classes


def test_the_link_to_a_missed_rule_starts_the_quiz_on_it(monkeypatch):
    marks = {"coc.slow": "missed"}
    (start := wargame.contents()).progress.receive(marks)
    served_at(monkeypatch, re.search('href="([^"]+)"[^>]*>Next in Chain', start.listing.value)[1])
    quiz = (panel := wargame.Panel("coc-turrets")).quiz()
    panel.progress.receive(marks)
    assert quiz.sitting.question.rule == "coc.slow"


@pytest.mark.parametrize("rule", ["coc.slow", "coc.lay", "coc.spg"])
def test_a_link_from_a_result_asks_about_its_own_rule_first(monkeypatch, rule):
    served_at(monkeypatch, f"?quiz={rule}")
    quiz = (panel := wargame.Panel("coc-turrets")).quiz()
    panel.progress.receive(dict.fromkeys(["coc.slow", "coc.lay", "coc.spg"], "missed"))
    assert quiz.sitting.question.rule == rule


def test_a_search_is_kept_in_the_address(monkeypatch):
    (page := wargame.clause_index()).query.value = "wide tracks & mud"
    served_at(monkeypatch, page.tab.address)
    assert wargame.clause_index().query.value == "wide tracks & mud"


def test_the_game_that_has_a_term_for_a_search_comes_first():
    assert index.search("wide tracks")[0].about.name == "Wide Tracks"


@every_game
def test_the_first_battle_opens_against_the_workbook_and_can_go_either_way(game, monkeypatch):
    link = re.search(r'scenarios.ipynb\?(.*?)"', wargame.FinalTest(game).still())[1]
    monkeypatch.setenv("VOILA_KERNEL_ID", "test")
    monkeypatch.setenv("QUERY_STRING", link.replace("&amp;", "&"))
    table = wargame.Player("coc-duel")
    assert (table.scenario.game, table.playing.workbook.path) == (game, "them") and "%" in bar(
        table
    )
    assert 0.5 < wargame.resolve(table.scenario, plays=1000).outlook.win < 0.8


def test_the_start_page_offers_the_next_step_and_keeps_progress_in_a_file():
    page = wargame.contents()
    assert "Next in" not in page.listing.value
    page.progress.receive({"gw-primer": "seen", "junk": "<b>"})
    assert "Next in Flames of War: Great War: Tank movement" in page.listing.value
    upload(page, "progress.toml", (STORED / "progress-1.toml").read_bytes())
    assert "Go over 1 missed rule in Turrets" in page.listing.value
    assert "1 of 3 tasks; 1 of 14 rules known, 1 missed" in page.listing.value
    saved = b64decode(re.search('base64,([^"]+)">Save my', page._download.value)[1])
    assert progress.parse(saved) == page.progress.marks and len(page.progress.marks) == 6


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (CLUB.read_bytes(), "a file of progress says"),
        (b'format = 1\nkind = "progress"\n[marks]\n"coc.slow" = "learnt"', "marks.coc.slow"),
        (b'format = 1\nkind = "progress"\nmarks = 3', "should be a table"),
        (
            b'format = 1\nkind = "progress"\n[marks]\n'
            + b"".join(b'a%d="seen"\n' % n for n in range(5001)),
            "at most 5,000",
        ),
    ],
    ids=range(4),
)
def test_a_bad_file_of_progress_is_refused_whole(content, complaint):
    upload(page := wargame.contents(), "mine.toml", content)
    assert complaint in page.problem.value and not page.progress.marks


def test_seeing_a_page_again_does_not_undo_what_was_learnt():
    (panel := wargame.Panel("coc-turrets")).progress.receive({"coc.slow": "missed"})
    assert (panel.progress.marks["coc.slow"], panel.progress.marks["coc.fast"]) == (
        "missed",
        "seen",
    )
    (quiz := panel.quiz()).start.click()
    assert quiz.sitting.question.rule == "coc.slow"


def test_a_term_is_explained_once_and_never_inside_a_link_or_a_tag():
    explain = glossary.for_page("coc-turrets")
    first = explain('<a title="shock">shock</a><p class="Phase">Two Phases, a phase; net hits.</p>')
    assert re.findall("<dfn.*?>(.*?)</dfn>", first) == ["Phases", "net hits"]
    assert re.findall("<dfn.*?>(.*?)</dfn>", explain("<p>A Phase of shock</p>")) == ["shock"]


def test_a_value_that_is_confirmed_is_no_guess_and_no_house_rule(reader):
    assert "Armour die needed to save 5" in words(wargame.Panel("coc-turrets").below.value)
    book = wargame.Rulebook()
    book.check("coc.save", "88")
    book.check("coc.to-hit.open", **{"values.coc.to-hit.open": "6"})
    assert "2 of 93" in book.count.value
    assert re.findall("Corrected from[^<]*", book.table.html) == ["Corrected from 5."]
    assert book.table.html.count("As the workbook had it.") == 1
    panel = wargame.Panel("coc-turrets")
    said = all_that_it_says(panel.widget)
    assert panel.ruling.needs == "8+ on 2D6" and "rests on guesses" in said
    assert not re.search("needed to save|house rule|playing by", said)
    assert "your rulebook, page 88" in all_that_it_says(panel.drawer("Change a value").widget)
    panel.set({"values.coc.to-hit.open": 5})
    assert "your rulebook has 6" in panel.working.value
    press(book.table, "uncheck", "coc.to-hit.open")
    assert wargame.Panel("coc-turrets").ruling.needs == "7+ on 2D6"


@pytest.mark.parametrize(
    ("id", "typed", "complaint"),
    [
        ("coc.save", {"values.coc.save": "five"}, "should be a number, not 'five'"),
        ("coc.save", {"values.coc.save": "nan"}, "Armour die needed to save: should be"),
        ("coc.Panther", {"armour": "999"}, "Armour: should be less than"),
    ],
)
def test_a_bad_correction_names_its_box_and_saves_nothing(reader, id, typed, complaint):
    press((book := wargame.Rulebook()).table, "check", json.dumps({"id": id, **typed}))
    assert complaint in book.tab.problem and not house_rules.own_file().exists()


@pytest.mark.parametrize("by_sheet", [False, True])
def test_a_corrected_unit_replaces_the_shipped_one_everywhere(reader, by_sheet):
    panel = wargame.Panel("coc-turrets")
    if by_sheet:
        rows = (ROOT / "data/coc/vehicles.csv").read_text().splitlines()[:2]
        text = "\n".join(rows).replace("german,11,14", "german,11,12")
        panel.drawer("Your own units").receive("mine.csv", text.encode())
    else:
        (book := wargame.Rulebook()).check("coc.Panther", ap="12")
        assert re.search(r"Corrected from [\w ]+ 14\.", book.table.html)
        panel.take_up_rules()
    assert panel.situation.firer.ap == 12 and "(own)" not in str(panel.controls.field("firer.unit"))
    panel.set({"firer.unit": "Tiger I", "target.unit": "Panther"})
    assert (panel.situation.firer.ap, panel.situation.target.ap) == (13, 12)
    panel.set({"target.ap": 14})
    assert panel.situation.target.ap == 14
    assert wargame.Player("coc-club").battle.units["Panther"].ap == 12
    (tasks := panel.tasks()).open(0)
    assert tasks.attempt.situation.firer.ap == 12
    assert wargame.section("coc-turrets").opening.firer.ap == 14


@every_game
def test_with_every_row_checked_no_page_says_assumed(reader, game):
    book, found = wargame.Rulebook(), catalogue.games()[game]
    book.game.widget.value = game
    checked = house_rules.HouseRules()
    for row in checking.rows(game):
        checked = checked.with_check(row.id, row.unit or found.values[row.id].default)
    upload(book, "club.toml", house_rules.to_text(checked).encode())
    assert "Every row is checked" in book.count.value
    said = [all_that_it_says(wargame.course(game).widget)]
    for id in found.lessons:
        panel = wargame.Panel(id)
        assert panel.situation == panel.section.opening and "guess" not in panel.verdict.value
        (quiz := panel.quiz()).start.click()
        for _ in panel.section.lesson.clauses:
            quiz.sitting.choices[0].click()
            said.append(all_that_it_says(quiz.widget))
            quiz.next.click()
        for title in (MORE, *DRAWERS["Rules and units"].keys() - {"Your own units"}):
            panel.drawer(title)
            said.append(all_that_it_says(panel.widget))
    for page in found.pages:
        cells = json.loads((ROOT / "notebooks" / f"{page}.ipynb").read_text("utf-8"))["cells"]
        said += ["".join(cell["source"]) for cell in cells]
    assert not re.findall(".{0,60}assumed.{0,30}", " ".join(said), re.I)


def test_a_house_rule_is_never_passed_off_as_sourced_or_checked(reader):
    def cited():
        said = all_that_it_says(wargame.Panel("coc-turrets").widget)
        return re.search(r"takes (\d)\+ \(open\)\. (house rule|\w+)", said).groups()

    assert cited() == ("5", "sourced")
    house_rules.update(lambda mine: mine.changed({"values.coc.to-hit.open": 6}))
    assert cited() == ("6", "house rule")
    book = wargame.Rulebook()
    assert "6 is your house rule. The workbook has 5." in book.table.html
    book.check("coc.to-hit.open", **{"values.coc.to-hit.open": "7"})
    assert cited() == ("6", "house rule") and "Pages use your house rule, 6." in book.table.html
    assert "playing by" in wargame.Player("coc-first").briefing.value
    assert "playing by" not in wargame.Player("gw-first").briefing.value
    press(book.table, "forget", "coc.to-hit.open")
    assert cited() == ("7", "checked")


def test_rules_that_a_file_displaces_can_be_saved_from_the_page(reader):
    (book := wargame.Rulebook()).check("coc.save", "88")
    before = house_rules.mine()
    book._open("club.toml", (STORED / "house-rules-1.toml").read_bytes())
    assert (
        "“Tuesday club” is in force, and began with 3 house rules and 0 checks."
        in book.message.value
    )
    offered = re.search('base64,([^"]+)', book.message.value)[1]
    assert house_rules.parse(b64decode(offered)) == before


def test_a_stored_file_of_checks_opens_whole():
    mine = house_rules.load(STORED / "checked-1.toml")
    assert mine.settings() == {"values.coc.save": 4}
    panther = mine.vouched()["coc.Panther"]
    assert (panther.value.ap, panther.value.armour, panther.page) == (12, 11, "104")
    assert house_rules.parse(house_rules.to_text(mine).encode()) == mine


def test_what_moves_the_headline_comes_before_what_hardly_ever_counts():
    order = [each.id for each in checking.rows("coc")]
    assert order.index("coc.to-hit.open") < 10 < order.index("coc.wrecked-at.soft-skin")


def test_the_template_gives_its_allowed_words_and_still_reads_cleanly():
    text = sheets.template(Vehicle)
    assert re.search(r"turret_speed: [a-z, ]*average[a-z, ]*\.", text)
    assert not sheets.read("mine.csv", text.encode(), "coc").ignored


@pytest.mark.parametrize(
    ("query", "clause"),
    [
        ("machine gun", "mg.rate"),
        ("Machine-guns", "mg.rate"),
        ("wide tracks", "gw.push-rough"),
        ("mortars", "as.indirect"),
        ("fix my tank", "gw.repair"),
        ("stuck in mud", "gw.landship-bog"),
        ("infantry attack tank", "gw.assault-holds"),
        ("shoot after moving", "coc.moving"),
        ("shock", "coc.bail-out"),
        ("armor saves", "coc.armour-roll"),
        ("how do turrets turn?", "coc.lay"),
        ("§15.1.1", "coc.slow"),
    ],
)
def test_the_index_knows_players_words(query, clause):
    found = index.clauses(index.search(query))
    assert clause in [each.id for each in found] and len(found) < 60
    assert clause in CliRunner().invoke(main, ["rules", *query.split()]).stdout


def test_a_search_that_finds_nothing_says_so():
    result = CliRunner().invoke(main, ["rules", "xyzzy"])
    assert result.exit_code == 1 and "try fewer" in result.stderr


def test_a_game_that_was_begun_before_a_correction_does_not_call_its_old_number_checked(reader):
    table = wargame.Player(wargame.scenario("coc-first").changed({"values.coc.to-hit.open": 5}))
    wargame.Rulebook().check("coc.to-hit.open", **{"values.coc.to-hit.open": "6"})
    table.playing.auto.value = True
    table.playing.give(table.battle.orders()[0].action)
    assert "checked" not in table.playing.tray.telling and "keeps 1 number" in table.briefing.value


def test_a_game_that_keeps_a_units_old_figures_says_so(reader):
    begun = wargame.scenario("coc-first")
    sherman = next(row.id for row in checking.rows("coc") if row.label == "Sherman")
    wargame.Rulebook().check(sherman, ap="12")
    assert "keeps unit figures" in wargame.Player(begun).briefing.value
    assert "keeps" not in wargame.Player("coc-first").briefing.value


def test_the_rulebook_comes_back_at_the_same_game(monkeypatch):
    (book := wargame.Rulebook()).game.widget.value = "mg"
    served_at(monkeypatch, book.tab.address)
    assert wargame.Rulebook().game.path == "mg"
