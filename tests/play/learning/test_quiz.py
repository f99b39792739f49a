import json
import os
import re
import subprocess
import sys
from itertools import islice
from pathlib import Path

import pytest
from click.testing import CliRunner

import wargame
from tests.support import every_section
from wargame.cli import main
from wargame.dice import NeedDice, Replay
from wargame.play.learning.quiz import Examiner, sheet
from wargame.render.layers import layers
from wargame.render.quiz import board_of, question_lines, reasoning, sheet_page
from wargame.wording import percent, spoken

TURRETS = wargame.section("coc-turrets")


def true_choices(question):
    """The choices that the resolver bears out, found without the quiz's own marking."""
    ask, section, drill = question.ask, question.section, question.case.drill
    ruling = section.resolve(question.situation, drill.order)
    odds, dice = ruling.odds.get(ask.about, {}), Replay(drill.dice.get(question.case.dice, ""))

    def rolled():
        order = drill.order or section.orders[0].id
        try:
            after = section.carry_out(question.situation, order, dice)
        except NeedDice as need:
            return [need.asked, need.asked.replace("a ", "one ", 1)]
        if (
            not any(each.dice for each in dice.log)
            and not section.resolve(question.situation, order).allowed
        ):
            return ["it is not allowed"]
        found = spoken(after.get(ask.about)) if ask.about else "no more dice"
        return [found or "unharmed"]

    if ask.kind == "allowed":
        truths = ["Yes" if ruling.allowed else "No"]
    elif ask.rolled:
        truths = rolled()
    elif not ruling.allowed:
        truths = ["It is not allowed", "0%"]
    else:
        truths = {
            "needs": lambda: [ruling.needs],
            "chance": lambda: [percent(ruling.headline.chance)],
            "outcome": lambda: [percent({str(k): n for k, n in odds.items()}.get(ask.outcome, 0))],
            "result": lambda: [spoken(each) for each in odds],
            "average": lambda: [spoken(float(sum(n * chance for n, chance in odds.items())))],
        }[ask.kind]()
    truths = [each.lower() for each in truths]
    return [each for each in question.options if each.text.lower().rstrip('"°') in truths]


def every_question(section, **wanted):
    found = [q for q in Examiner(section, 0) if q.rule == wanted.get("rule", q.rule)]
    return [q for q in found if q.ask.kind == wanted.get("kind", q.ask.kind)]


def quiz(*words):
    return CliRunner().invoke(main, ["quiz", *map(str, words)])


@every_section
def test_each_question_of_50_sheets_has_one_right_answer_and_it_is_the_resolvers(id):
    section = wargame.section(id)
    sheets = [sheet(section, seed=seed) for seed in range(50)]
    for questions in sheets:
        assert len({q.identity for q in questions}) == len(questions) >= 10
        assert {clause.id for clause in section.lesson.clauses} <= {q.rule for q in questions}
    assert len(set(map(tuple, sheets))) > 45
    for question in {question for questions in sheets for question in questions}:
        assert [each for each in question.options if each.right] == true_choices(question)
        assert len(true_choices(question)) == 1
        assert len({each.text for each in question.options}) == len(question.options) > 1


@every_section
def test_a_printed_sheet_has_no_question_twice(id):
    printed = json.loads(quiz(id, "--seed", 7, "--count", 6, "--json").stdout)
    assert len({each["question"] for each in printed}) == 6
    assert all(each["answer"] in each["choices"] and each["reasoning"] for each in printed)


def test_a_seed_gives_the_same_sheet_in_any_process_whatever_was_asked_before():
    sheet(TURRETS, 30, seed=99)
    here = quiz("coc-turrets", "--seed", 5, "--count", 4).stdout
    command = [sys.executable, "-m", "wargame", "quiz", "coc-turrets", "--seed=5", "--count=4"]
    env = {**os.environ, "PYTHONHASHSEED": "1", "PYTHONUTF8": "1"}
    assert subprocess.run(command, env=env, capture_output=True, encoding="utf-8").stdout == here
    assert "Answers" in here
    assert quiz("coc-turrets", "--seed", 6, "--count", 4).stdout != here


def test_the_wrong_choices_are_what_the_mistakes_give():
    # 7+ for an obscured target, −1 for moving and −1 for the turret.
    example = {"terrain": [], "movement_dice": 1, "bearing": 60, "target_cover": "obscured"}
    situation = TURRETS.change(TURRETS.opening, example)
    asked = every_question(TURRETS, rule="coc.average", kind="needs")
    question = next(each for each in asked if each.situation == situation)
    why = {each.text: each.why for each in question.options}
    assert question.answer.text == "9+ on 2D6"
    assert "turning the turret" in why["8+ on 2D6"]
    assert "turning the turret" in why["7+ on 2D6"] and "moving" in why["7+ on 2D6"]


def test_a_question_tells_what_it_turns_on_and_keeps_back_the_rule_itself():
    question = every_question(TURRETS, rule="coc.average", kind="needs")[0]
    text = "\n".join(question_lines(question))
    for needed in ("A Panther ", "° to the ", "Average turret", "2D6 to hit"):
        assert needed in text
    assert "arc" not in text and "Armour" not in text


def test_a_question_marks_its_angle_on_the_picture():
    question = every_question(TURRETS, rule="coc.slow")[0]
    angle = re.search(r"\d+°", question.told.sentences)[0]
    assert angle in [each.text for each in layers(board_of(question), reveal=False).labels]


@pytest.mark.parametrize("id", ["mg-burst", "mg-vehicles", "ir-damage", "coc-turrets"])
def test_an_answer_about_damage_is_not_explained_by_the_roll_to_hit(id):
    asked = (each for each in every_question(wargame.section(id)) if each.ask.rolled)
    damage = [q for q in asked if re.search("condition|status|light|durab|damage", str(q.ask))]
    assert damage and not [q for q in damage if re.search("To hit|Needs", " ".join(reasoning(q)))]


def test_what_was_missed_on_an_earlier_visit_comes_first_and_what_is_known_last():
    before = {"coc.slow": "missed", "coc.fast": "known", "coc.lay": "seen"}
    examiner = Examiner(TURRETS, 1, progress=before)
    asked = [each.rule for each in islice(examiner, len(examiner.clauses))]
    assert (asked[0], asked[-1]) == ("coc.slow", "coc.fast")


@pytest.mark.parametrize("before", range(8))
def test_a_missed_clause_comes_back_as_a_new_question_after_two_others(before):
    examiner = Examiner(TURRETS, before)
    missed = list(islice(examiner, before + 1))[-1]
    assert not examiner.mark(missed, next(each for each in missed.options if not each.right))
    again = list(islice(examiner, 3))[-1]
    assert again.rule == missed.rule and again is not missed
    assert examiner.mark(again, again.answer)
    assert (examiner.right, examiner.asked, examiner.missed) == (1, 2, set())


def test_a_clause_with_no_other_question_left_brings_back_the_one_missed():
    examiner = Examiner(TURRETS, 0)
    last = list(examiner)[-1]
    examiner.mark(last, next(each for each in last.options if not each.right))
    assert list(examiner) == [last]


def test_house_rules_are_used_when_asked_for_and_stated():
    words = "coc-turrets", "--seed", 1, "--count", 14
    rules = Path(__file__).with_name("house-rules-1.toml")
    assert "In the open 6+" in quiz(*words, "--rules", rules).stdout
    assert "In the open 6+" not in quiz(*words).stdout


def test_a_sheet_to_print_has_pictures_and_its_answers_apart(tmp_path):
    assert quiz("coc-turrets", "--seed", 1, "--count", 3, "-o", tmp_path / "q.html").exit_code == 0
    page = (tmp_path / "q.html").read_text("utf-8")
    assert page == sheet_page(sheet(TURRETS, 3, 1), 1)
    questions, _, answers = page.partition("<h2>Answers</h2>")
    assert questions.count("<img") == 3
    assert "(coc." in answers and "(coc." not in questions


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (["coc-turret"], "did you mean 'coc-turrets'"),
        (["coc-turrets", "--count", 0], "count: should be from 1 to 100"),
        (["coc-turrets", "--count", 101], "count: should be from 1 to 100"),
        (["coc-turrets", "-o", "notes.toml"], "end its name with .html"),
        (["coc-turrets", "--rules", "absent.toml"], "absent.toml: No such file"),
    ],
)
def test_bad_input_is_one_line(words, complaint):
    result = quiz(*words)
    assert result.exit_code == 1
    assert complaint in result.stderr and result.stderr.count("\n") == 1
