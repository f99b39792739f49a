import csv
import re
from base64 import b64decode
from datetime import UTC, datetime

import pytest
from ipywidgets.widgets.widget import _instances as open_widgets
from markupsafe import escape

import wargame
from tests.support import ROOT, every_section
from wargame.core import catalogue
from wargame.files import house_rules
from wargame.views.learning import work

WHAT_IF, SWEEP, MATTERS = "Pin and compare", "Sweep a control", "Which assumptions matter"
MY_RULES, COPY = "My rules", "The ruling as text"
CLUB = ROOT / "tests" / "play" / "learning" / "house-rules-1.toml"
OPEN = "values.coc.to-hit.open"


@pytest.fixture
def reader(monkeypatch):
    monkeypatch.setenv("JPY_SESSION_NAME", "coc-turrets.ipynb")


@pytest.fixture
def panel():
    return wargame.Panel("coc-turrets")


def set_rule(panel, path, value):
    drawer = panel.drawer(MY_RULES)
    drawer.picker.widget.value = path
    drawer.form.field(path).value = value
    return drawer


def upload(drawer, name, content):
    file = {"name": name, "type": "", "size": len(content), "last_modified": datetime.now(UTC)}
    drawer.open.value = ({**file, "content": memoryview(content)},)


def hidden(widget):
    return "wg-hidden" in widget._dom_classes


@every_section
def test_the_drawers_and_the_quiz_work_on_every_page(id):
    panel = wargame.Panel(id)
    for title in (WHAT_IF, SWEEP, MATTERS, MY_RULES, COPY):
        panel.drawer(title)
        assert not panel.tab.problem, title
    quiz = panel.quiz()
    quiz.start.click()
    sitting = quiz.sitting
    sitting.choices[sitting.question.options.index(sitting.question.answer)].click()
    assert "<b>Right</b>" in sitting.marking.value
    quiz.load.click()
    assert panel.situation == sitting.question.situation


def test_the_panel_speaks_of_a_reading_only_while_it_changes_the_ruling(panel):
    assert "wg-dispute" not in panel.below.value
    panel.set({"firer.unit": "StuG III", "movement_dice": 0, "bearing": -30})
    for said in ("Needs 6+", "Needs 5+", "gives this gun none", "real casemate guns"):
        assert said in panel.below.value
    panel.set({"bearing": 0})
    assert "wg-dispute" not in panel.below.value


def test_what_if_compares_the_pinned_situation_with_any_change(panel):
    drawer = panel.drawer(WHAT_IF)
    drawer.picker.widget.value = OPEN
    drawer.form.field(OPEN).value = 6
    assert "<td>58.3%</td><td>41.7%</td><td><b>−16.7</b>" in drawer.comparison.value
    assert [line.split()[0] for line in drawer.charts.describe()][1:] == [
        "Pinned",
        "Now",
        "Difference",
    ]
    drawer.back.click()
    assert panel.ruling.needs == "7+ on 2D6"
    panel.set({"movement_dice": 0})
    drawer.pin.click()
    assert "Changed" not in drawer.comparison.value


def test_a_sweep_is_drawn_and_downloaded(panel):
    drawer = panel.drawer(SWEEP)
    drawer.picker.widget.value = "movement_dice"
    assert list(drawer.chart.describe())[1].endswith("0:0.722 1:0.583 2:0.000 3:0.000")
    text = b64decode(re.search('base64,([^"]+)', drawer.download.value)[1]).decode("utf-8-sig")
    rows = list(csv.DictReader(text.splitlines()))
    assert [float(row["chance"]) for row in rows] == [26 / 36, 21 / 36, 0, 0]
    drawer.shown.widget.value = "hit"
    assert "  miss 0:0.278 1:0.417 2:0.000 3:0.000" in drawer.chart.describe()
    drawer.ends[0].value = 9
    assert "swap the ends" in panel.tab.problem


def test_slow_work_shows_progress_and_then_waits_to_be_asked(panel, monkeypatch):
    drawer, shown = panel.drawer(MATTERS), []
    monkeypatch.setattr(work, "QUICK", 0)
    monkeypatch.setattr(work, "SLOW", 0)
    drawer.work.progress.observe(lambda change: shown.append(change.new), "value")
    panel.set({"target_cover": "obscured"})
    assert "wg-outdated" in drawer.ranking._dom_classes and not hidden(drawer.work.again)
    drawer.work.again.click()
    assert "obscured" in drawer.ranking.value and hidden(drawer.work.again)
    assert shown[-3:] == sorted(shown[-3:]) != []


def test_a_rule_set_on_one_page_is_used_shown_and_copied_on_another(reader, panel):
    set_rule(panel, OPEN, 6).name.value = "<i>Club</i>"
    assert panel.ruling.needs == "8+ on 2D6"
    other = wargame.Panel("coc-turrets")
    assert other.ruling.needs == "8+ on 2D6"
    assert "playing by “&lt;i&gt;Club&lt;/i&gt;”: 1 rule" in other.below.value
    copied = other.drawer(COPY).widget
    assert "in the open: 6 (house rule; the default is 5)" in copied.value
    other.set({"target_cover": "obscured"})
    assert "not used in this ruling" in other.below.value
    assert "in the open: 6" in copied.value
    other.set({OPEN: 5})
    assert "playing by" not in other.below.value
    assert "6 ★" in wargame.quick_reference().card.value


def test_two_open_pages_keep_each_others_changes(reader, panel):
    other = wargame.Panel("as-smoke")
    other.drawer(MY_RULES)
    drawer = set_rule(panel, OPEN, 6)
    set_rule(other, "values.as.faces.blue", "S, D, D, D, , ")
    set_rule(panel, "readings.coc.spg-arc", "arc").name.value = "Tuesday club"
    assert house_rules.mine() == house_rules.load(CLUB)
    drawer.picker.widget.value = OPEN
    drawer.forget.click()
    assert list(house_rules.mine().values) == ["as.faces.blue"]
    assert panel.ruling.needs == "7+ on 2D6"


def test_what_was_changed_on_the_page_can_be_kept(reader, panel):
    drawer = panel.drawer(MY_RULES)
    assert hidden(drawer.adopt)
    panel.set({OPEN: 4})
    drawer.adopt.click()
    assert house_rules.mine().settings() == {OPEN: 4}
    assert hidden(drawer.adopt)


def test_opening_a_file_takes_the_place_of_the_old_set_and_a_bad_one_changes_nothing(reader, panel):
    drawer = set_rule(panel, "values.coc.penalty.moving", 0)
    upload(drawer, "club.toml", CLUB.read_bytes())
    assert panel.ruling.needs == "8+ on 2D6"
    assert "house-rules-1.toml" in drawer.message.value
    upload(drawer, "torn.toml", CLUB.read_bytes()[:-9])
    assert "torn.toml: is not valid TOML" in panel.tab.problem
    assert house_rules.mine() == house_rules.load(CLUB)


def test_a_damaged_file_is_named_and_the_page_still_works(reader):
    file = house_rules.own_file()
    file.parent.mkdir()
    file.write_text("format = ")
    panel = wargame.Panel("coc-turrets")
    assert str(file) in panel.below.value
    assert panel.ruling.needs == "7+ on 2D6"
    set_rule(panel, OPEN, 6)
    assert str(file) in panel.tab.problem
    assert file.read_text() == "format = "
    panel.quiz().start.click()


def test_the_quiz_is_the_same_for_nbval_and_differs_for_a_reader(panel, monkeypatch):
    def visit():
        quiz, asked = panel.quiz(), []
        quiz.start.click()
        for _ in range(6):
            asked.append(quiz.sitting.question)
            quiz.next.click()
        return asked

    assert visit() == visit()
    monkeypatch.setenv("VOILA_KERNEL_ID", "1")
    assert visit() != visit()


def test_an_unstarted_quiz_is_a_handful_of_widgets(panel):
    before = len(open_widgets)
    panel.quiz()
    assert len(open_widgets) - before < 8


def test_the_index_leads_to_the_page_of_every_clause():
    index = wargame.clause_index()
    for clause in catalogue.clauses().values():
        listed = str(index.results.value).partition(f'href="{clause.section}.ipynb"')[2]
        assert escape(clause.summary) in str(listed).partition("</section>")[0]
    index.query.value = "xyzzy"
    assert "No rule" in index.results.value
