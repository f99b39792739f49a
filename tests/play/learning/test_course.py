"""What every section's course must be. THOROUGH=1 tries every change on many more questions."""

import os
import re
from dataclasses import replace
from itertools import islice, pairwise
from random import Random
from statistics import median

import pytest

import wargame
from tests.play.learning import agreeing
from tests.support import every_section
from wargame.core import catalogue
from wargame.dice import Replay
from wargame.forms import controls
from wargame.play.learning import tasks
from wargame.play.learning.drills import Cases
from wargame.play.learning.quiz import Examiner, sheet
from wargame.render.quiz import question_lines, reasoning

THOROUGH = bool(os.getenv("THOROUGH"))
every_game = pytest.mark.parametrize("game", list(catalogue.games()))


def seeded(section, count):
    sheets = (each for seed in range(count) for each in sheet(section, seed=seed))
    return list(islice(sheets, count))


@every_section
def test_each_task_is_done_by_its_solution_and_not_as_it_opens(id):
    section = wargame.section(id)
    listed = section.lesson.teaching.tasks
    assert len({each.id for each in listed}) == len(listed) >= 3
    for task in listed:
        start = section.change(section.opening, task.position)
        assert not tasks.is_done(section, task, start), task.id
        judged = tasks.judge(section, task, section.change(start, task.solution))
        assert not [each for each in judged if not each.met], task.id
        offered = {each.path: each for each in tasks.offered(section, task, start)}
        for path, value in task.solution.items():
            if offered[path].kind == "choice":
                assert value in offered[path].choices
            elif offered[path].kind in ("whole", "real", "angle"):
                offered[path].checked(value)


@every_section
def test_an_example_takes_one_roll_at_a_time_and_finishes_its_orders(id):
    section = wargame.section(id)
    assert section.lesson.teaching.examples or not section.orders
    for example in section.lesson.teaching.examples:
        given = []
        for stage in tasks.stages(section, example):
            beat = stage.beat
            assert len(Replay(beat.dice).unused) == len(stage.need.pool if stage.need else ()), beat
            assert beat.dice or beat.order
            given += [beat.order] if beat.order else []
            given[-1] += f" {beat.dice}"
        tasks.after_orders(section, section.change(section.opening, example.position), given)


@every_game
def test_each_order_that_rolls_dice_has_a_worked_example(game):
    sections = [wargame.section(id) for id in catalogue.games()[game].lessons]
    examples = (each for section in sections for each in section.lesson.teaching.examples)
    worked = {beat.order for example in examples for beat in example.rolls}
    # One that only stands for others, or that the rules never allow, has no dice of its own.
    aliases = {"engage", "sight-and-fire", "ir-awareness"}
    assert not {o.id for s in sections for o in s.orders if o.rolls} - worked - aliases


@every_section
def test_each_drill_sets_questions_in_sentences(id):
    section, lengths = wargame.section(id), []
    for drill in section.lesson.teaching.drills:
        cases, answers = Cases(section, section.opening, drill), {}
        assert drill.tell and cases.asks, drill.rule
        for ask in cases.asks:
            asked = [cases.question(picks, ask) for picks in cases.shuffled(Random(0), 12)]
            assert any(asked), (drill.rule, ask)
            for question in filter(None, asked):
                told, text = question.told, " ".join(question_lines(question))
                lengths.append(len(f"{told.sentences} {told.prompt}".split()))
                assert lengths[-1] <= 80 and len(text.split()) <= 170, text
                assert not re.search(r"\(\d[\d.]*, \d", text) and ": " not in told.sentences, text
                assert all(a != b for a, b in pairwise(reasoning(question))), text
                assert answers.setdefault(told.words, question.answer.text) == question.answer.text
    assert median(lengths) < 45 and sum(each >= 60 for each in lengths) < len(lengths) / 10


@every_section
def test_any_situation_that_agrees_with_a_question_has_its_answer(id):
    """Every change is tried on the first of each drill's questions, and a sample on the rest."""
    section, random, found, met = wargame.section(id), Random(id), {}, []
    for question in dict.fromkeys(seeded(section, 200)):
        met.append(kind := (question.case.drill, question.ask if THOROUGH else None))
        most = 1000 if met.count(kind) <= (4 if THOROUGH else 1) else 6
        if faults := agreeing.faults(question, random, most):
            found.setdefault(
                kind, [question.rule, *question_lines(question), "IT TURNS ON:", set()]
            )
            found[kind][-1] |= faults
    if found:
        pytest.fail("\n\n".join(" | ".join(map(str, each)) for each in found.values()), False)


def test_a_question_that_leaves_something_out_is_caught():
    section = wargame.section("coc-turrets")
    drill = next(each for each in section.lesson.teaching.drills if each.rule == "coc.average")
    terse = replace(drill, tell="A tank fires.", vary={"terrain": [[]], "movement_dice": [1]})
    cases = Cases(section, section.opening, terse)
    found = agreeing.faults(cases.question((0, 0, 0), cases.asks[0]), Random(0), 1000)
    assert {"movement_dice", "target.at"} <= {each.split()[0] for each in found}


@every_section
def test_there_are_enough_questions_and_the_answers_vary(id):
    section = wargame.section(id)
    asked = list(islice(Examiner(section, 0), 60))
    assert len(asked) >= 30 and {q.rule for q in asked} >= {c.id for c in section.lesson.clauses}
    yes_or_no = [each.answer.text for each in asked if each.ask.kind == "allowed"]
    assert len(yes_or_no) < 8 or 0.2 < yes_or_no.count("Yes") / len(yes_or_no) < 0.8
    for path in section.lesson.teaching.usual_paths:
        controls.control(section, section.opening, path)


@every_game
def test_the_glossary_and_the_primer_name_what_exists(game):
    found = catalogue.games()[game]
    assert len(found.glossary) >= 12
    for term in found.glossary.values():
        assert set(term.rules) <= set(found.clauses) and len(term.means.split()) <= 40, term.name
    assert set(found.primer) <= {*found.values, *found.readings}
