"""Readings side by side, comparisons, sweeps and the ranking of assumptions."""

from dataclasses import replace
from fractions import Fraction

import pytest

import wargame
from tests.support import every_section, example
from wargame.play.learning import sweeps
from wargame.play.learning.assumptions import assumptions, ranked, weigh
from wargame.play.learning.comparing import compare, differences, gap
from wargame.play.learning.index import clauses, search
from wargame.play.learning.readings import disputes

TURRETS = wargame.section("coc-turrets")


def turrets(**changes):
    changes = {path.replace("__", "."): value for path, value in changes.items()}
    return TURRETS.change(TURRETS.opening, {"terrain": [], **changes})


def case(situation):
    return wargame.section(situation.section), situation, wargame.resolve(situation)


def test_a_reading_that_changes_the_ruling_is_given_with_both_answers():
    [dispute] = disputes(*case(turrets(firer__unit="StuG III", movement_dice=0, bearing=30)))
    assert (dispute.reading.id, dispute.in_force) == ("coc.spg-arc", "line")
    needs = {side.choice: side.ruling.needs for side in dispute.sides}
    assert needs == {"line": "6+ on 2D6", "arc": "5+ on 2D6"}


@pytest.mark.parametrize("bearing", [0, 180])
def test_a_reading_that_is_consulted_but_changes_nothing_is_not_mentioned(bearing):
    section, situation, ruling = case(turrets(firer__unit="StuG III", bearing=bearing))
    assert "coc.spg-arc" in [each.id for each in ruling.basis]
    assert disputes(section, situation, ruling) == []


def test_where_the_verdicts_agree_the_odds_that_differ_are_shown():
    found = {each.reading.id: each for each in disputes(*case(example("mg-burst")))}
    first, second = found["mg.factor-meaning"].sides
    assert first.ruling.verdict == second.ruling.verdict
    assert first.note != second.note and "on average" in first.note


def test_a_comparison_has_both_distributions_and_their_difference():
    before, after = turrets(), turrets(movement_dice=0)
    rulings = wargame.resolve(before), wargame.resolve(after)
    hit, miss = compare(*rulings)[0].shifts
    assert hit == ("hit", Fraction(21, 36), Fraction(26, 36))
    assert (hit.change, miss.change) == (Fraction(5, 36), Fraction(-5, 36))
    assert gap(*rulings)[2:] == ("Chance to hit", "58.3%", "72.2%")
    assert differences(TURRETS, before, after) == ["Movement dice: 1 → 0"]


def test_a_measure_that_changes_from_words_to_numbers_is_compared_as_two():
    ruling = wargame.resolve(turrets())
    words, numbers = (
        replace(ruling, measures={"x": ruling.measures[n]}) for n in ("hit", "distance")
    )
    first, second = compare(words, numbers)
    assert first.shifts[0] == ("hit", Fraction(21, 36), 0)
    assert second.shifts[0][1:] == (0, Fraction(1, 6))


def test_differences_name_a_new_unit_or_piece_once_and_include_values():
    after = turrets(firer__unit="Tiger I", terrain=[{"kind": "wood"}])
    after = after.changed({"values.coc.to-hit.open": 6})
    assert differences(TURRETS, turrets(), after) == [
        "Firer › Vehicle: Panther → Tiger I",
        "2D6 to hit a vehicle in the open: 5 → 6",
        "Terrain 1: added",
    ]


def test_a_sweep_is_a_data_frame_of_the_ruling_at_each_value():
    frame = wargame.sweep(turrets(movement_dice=0), "bearing", [0, 45, 46, 90, 91])
    assert frame.index.name == "bearing"
    assert list(frame.chance) == [30 / 36, 30 / 36, 26 / 36, 26 / 36, 0]
    assert list(frame.allowed) == [True, True, True, True, False]
    assert frame.loc[46, "hit: miss"] == 10 / 36


def test_a_value_or_a_coordinate_can_be_swept_with_progress():
    steps = []
    frame = wargame.sweep(
        turrets(), "values.coc.to-hit.open", range(4, 7), lambda *n: steps.append(n)
    )
    assert list(frame.needs) == ["6+ on 2D6", "7+ on 2D6", "8+ on 2D6"]
    assert steps == [(1, 3), (2, 3), (3, 3)]
    # The firer's y is 20, and an average turret reaches no further back than abeam.
    frame = wargame.sweep(turrets(), "target.at.1")
    assert frame.index.max() == 48
    assert frame[frame.allowed].index.min() == 20


def test_a_dial_is_not_reported_past_where_the_table_stops_it():
    infantry = wargame.section("coc-infantry")
    near_the_edge = infantry.change(infantry.opening, {"firer.at": [16, 6], "target.at": [10, 6]})
    assert wargame.sweep(near_the_edge, "distance").index.max() == 16
    with pytest.raises(wargame.InputError, match="distance: cannot reach 20 here; it stops at 16"):
        wargame.sweep(near_the_edge, "distance", [20])


@pytest.mark.parametrize(
    ("path", "values", "complaint"),
    [
        ("movement-dice", None, "did you mean 'movement_dice'"),
        ("target_cover", None, "unknown numeric control"),
        ("movement_dice", [9], "movement_dice"),
        ("movement_dice", [], "from 1 to 2000"),
        ("movement_dice", range(10**12), "from 1 to 2000"),
        ("movement_dice", 3, "should be a list of numbers"),
    ],
)
def test_a_bad_sweep_is_refused(path, values, complaint):
    with pytest.raises(wargame.InputError, match=complaint):
        wargame.sweep(turrets(), path, values)


@every_section
def test_every_numeric_control_has_stops_and_takes_its_own_value(id):
    section = wargame.section(id)
    for path, control in sweeps.numeric_controls(section, section.opening).items():
        stops = sweeps.spread(control)
        assert 2 <= len(stops) <= 52 and stops == sorted(stops), path
        if control.value is not None:
            assert sweeps.samples(section, section.opening, path, [control.value]), path


def test_assumptions_are_ranked_by_how_far_a_step_moves_the_answer():
    situation = case(turrets())
    weights = ranked(weigh(*situation, each) for each in assumptions(*situation))
    moved = {each.assumption.basis.id: [e.gap.headline for e in each.effects] for each in weights}
    # One die fewer forbids the shot; 7+ becomes 8+ (6/36 worse) or 6+ (5/36 better).
    assert list(moved.items())[:2] == [
        ("coc.movement.main-gun", [1]),
        ("coc.to-hit.open", [Fraction(6, 36), Fraction(5, 36)]),
    ]
    assert moved["firer.ap"] == [0, 0]
    # An inch more on a D6 moves one result in six.
    inch = next(each for each in weights if each.assumption.control.unit == '"' and each.effects)
    assert [each.gap.elsewhere for each in inch.effects] == [Fraction(1, 6)] * 2
    assert "coc.penalty.moving" not in moved


def test_a_die_is_stepped_one_face_at_a_time():
    situation = case(example("as-smoke"))
    green = next(each for each in assumptions(*situation) if each.basis.id == "as.faces.green")
    assert all(each.step.startswith("entry ") for each in weigh(*situation, green).effects)
    assert weigh(*situation, green).effects


@pytest.mark.parametrize(
    ("query", "found", "not_found"),
    [
        ("SLOW turrets", "coc.slow", "coc.fast"),
        ("§15.1.1", "coc.lay", "coc.once"),
        ("gw.repair", "gw.repair", "ir.repair"),
        ("aftermath trav", "mg.traverse-limit", "coc.lay"),
    ],
)
def test_the_index_finds_a_clause_by_words_number_or_id(query, found, not_found):
    ids = [clause.id for clause in clauses(search(query))]
    assert found in ids and not_found not in ids
