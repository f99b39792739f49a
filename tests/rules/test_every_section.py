"""What holds for every section, over its whole range of controls."""

import json
from contextlib import suppress
from random import Random

import pytest
import shapely

import wargame
from tests.support import any_value, drilled, every_section, shaken, transformed
from wargame.core import catalogue
from wargame.core.model import Model
from wargame.core.rulebook import Book
from wargame.core.ruling import Forbidden
from wargame.core.terrain import OnTable
from wargame.dice import Replay, Roller, explore
from wargame.forms import adding, controls
from wargame.render import html
from wargame.render.text import ruling_text
from wargame.scene.shapes import Area

ODDS_MAPS = ("coc-turrets", "coc-infantry", "gw-shooting", "as-indirect")


def known_rules(id):
    game = catalogue.game_of(id)
    return {*game.clauses, *game.values, *game.readings}


def zones_of(section, situation):
    boards = section.scene(situation).boards
    shapes = [each for board in boards[:1] for each in board.shapes if isinstance(each, Area)]
    return boards, [each for each in shapes if each.chance is not None and not each.shape.is_empty]


def samples(id, count):
    section, random = wargame.section(id), Random(id)
    return [(section, shaken(section, random)) for _ in range(count)]


@every_section
def test_the_defaults_and_the_opening_are_allowed(id):
    section = wargame.section(id)
    assert section.resolve(section.situation()).allowed
    assert section.resolve(section.opening).allowed
    for path in section.lesson.controls:
        assert controls.control(section, section.opening, path).label


@every_section
def test_any_situation_gets_a_sound_ruling_and_a_picture(id):
    for section, situation in samples(id, 60):
        ruling = section.resolve(situation)
        assert ruling.reasons
        assert ruling.rules <= known_rules(id)
        assert ruling.allowed or not ruling.odds
        for odds in ruling.odds.values():
            assert sum(odds.values()) == 1
            assert all(chance > 0 for chance in odds.values())
        assert json.loads(json.dumps(ruling.to_dict()))["section"] == id
        assert ruling.verdict in ruling_text(ruling)
        assert "wg-verdict" in html.picture(ruling, section.scene(situation, ruling))


@every_section
def test_a_saved_situation_comes_back_equal(id, tmp_path):
    for section, situation in samples(id, 25):
        wargame.save(situation, tmp_path / "saved.toml")
        loaded = wargame.load(tmp_path / "saved.toml")
        assert loaded == situation
        assert section.resolve(loaded).to_dict() == section.resolve(situation).to_dict()


@every_section
def test_replaying_the_dice_of_an_order_gives_the_same_next_situation(id):
    if not wargame.section(id).orders:
        pytest.skip("it has no orders")
    for seed, (section, situation) in enumerate(samples(id, 25)):
        for order in section.orders:
            after = section.carry_out(situation, order.id, rolled := Roller(seed))
            replay = Replay([face for throw in rolled.log for face in throw.typed])
            assert section.carry_out(situation, order.id, replay) == after
            assert replay.log == rolled.log != []
            assert {throw.rule for throw in rolled.log} <= {"", *known_rules(id)}


@every_section
def test_each_clause_has_a_drill_whose_rulings_cite_it(id):
    section, random = wargame.section(id), Random(id)
    lesson = section.lesson
    assert {clause.id for clause in lesson.clauses} <= {
        drill.rule for drill in lesson.teaching.drills
    }
    for drill in lesson.teaching.drills:
        for _ in range(25):
            situation = drilled(section, drill, random)
            assert drill.rule in section.resolve(situation, drill.order).rules, situation


@every_section
def test_each_mistake_gives_a_wrong_answer_to_some_drill(id):
    section, random = wargame.section(id), Random(id)
    cases = [drilled(section, drill, random) for drill in section.lesson.teaching.drills * 24]

    def answer(situation):
        ruling = section.resolve(situation)
        return ruling.allowed, ruling.needs, ruling.chance, ruling.odds

    assert section.lesson.teaching.mistakes
    for mistake in section.lesson.teaching.mistakes:
        assert mistake.rule in known_rules(id)
        wrong = (answer(section.change(case, mistake.as_if)) != answer(case) for case in cases)
        assert any(wrong), mistake.text


@every_section
def test_moving_turning_or_mirroring_the_whole_table_changes_no_ruling(id):
    if not issubclass(wargame.section(id).situation, OnTable):
        pytest.skip("it is not on an open table")
    random = Random(id)
    for section, situation in samples(id, 30):
        shift, turn = (random.uniform(-9, 9), random.uniform(-9, 9)), random.uniform(0, 360)
        here = section.resolve(transformed(situation))
        there = section.resolve(
            transformed(situation, shift=shift, turn=turn, mirror=random.random() < 0.5)
        )
        assert (there.allowed, there.odds) == (here.allowed, here.odds), situation


@every_section
def test_a_point_is_in_a_drawn_zone_just_when_the_ruling_there_has_its_odds(id):
    if id not in ODDS_MAPS:
        assert not any(zones_of(*each)[1] for each in samples(id, 5))
        pytest.skip("it draws no odds map")
    random, inside = Random(id), 0
    for section, situation in samples(id, 25):
        boards, zones = zones_of(section, situation)
        for _ in range(30 if zones else 0):
            left, bottom, right, top = random.choice([boards[0].bounds, zones[0].shape.bounds])
            at = boards[0].position((random.uniform(left, right), random.uniform(bottom, top)))
            try:
                moved = situation.changed({section.lesson.aim: at})
            except wargame.InputError:
                continue
            handles = section.scene(moved).boards[0].handles
            point = shapely.Point({each.path: each.at for each in handles}[section.lesson.aim])
            if any(point.distance(shapely.boundary(zone.shape) or point) < 0.02 for zone in zones):
                continue
            ruling = section.resolve(moved)
            drawn = [zone.chance for zone in zones if zone.shape.contains(point)]
            assert drawn == ([ruling.chance] if ruling.allowed else []), moved
            inside += bool(drawn)
    assert inside >= 50


def planned(order, situation):
    """All that a battle takes from an order: its refusal, or the odds of its changes."""
    try:
        return explore(order.plan(situation.settled(), Book(situation)))
    except Forbidden as refusal:
        return refusal.reason.rule, refusal.spent


def unread(section, situation, reads):
    """Each field of a piece that `reads` leaves out."""
    for control in controls.leaves(situation):
        role, name = control.path.partition(".")[0], control.path.rpartition(".")[2]
        said = name in ("name", "at", "unit", *reads.get(role, [name])) or control.figure
        if role in section.roles and not said and "secondary" not in control.path:
            yield control


@every_section
def test_an_order_reads_no_more_than_it_says(id):
    section, random, compared = wargame.section(id), Random(id), 0
    if not (declaring := [each for each in section.orders if each.reads(section.opening)]):
        pytest.skip("its orders read their pieces whole")
    for _, situation in samples(id, 12):
        for role in section.bystanders or declaring[0].bystanders or ():
            with suppress(wargame.InputError):
                situation = (
                    adding.with_another(situation, role) if random.random() < 0.6 else situation
                )
        for order in declaring:
            reads, expected = order.reads(situation), planned(order, situation)
            harm = order.harm.reads(situation) if order.harm else dict.fromkeys(reads, ())
            both = {role: [*names, *harm[role]] for role, names in reads.items()}
            for control in unread(section, situation, reads):
                try:
                    other = Model.changed(situation, {control.path: another(control, random)})
                except wargame.InputError:
                    continue
                assert order.reads(other) == reads
                if control.path.rpartition(".")[2] not in both[control.path.partition(".")[0]]:
                    assert planned(order, other) == expected, (order.id, control.path)
                elif not isinstance(expected, tuple):
                    one, two = (order.plan(each, Book(each)) for each in (situation, other))
                    assert (one.own, one.roll) == (two.own, two.roll), control.path
                compared += 1
    assert compared >= 50


def another(control, random):
    if control.kind == "flag":
        return not control.value
    if control.kind == "words":
        return control.choices[:1] or (1,)
    return "another" if control.kind == "text" else any_value(control, random)


@pytest.mark.parametrize("game", catalogue.games().values(), ids=catalogue.games())
def test_the_catalogue_is_complete(game):
    for value in game.values.values():
        assert value.source or value.status != "sourced", value.id
    ids = [*game.values, *game.readings]
    assert len(set(ids)) == len(ids)
    assert not [id for id in ids for other in ids if other.startswith(f"{id}.")]
    situation = wargame.section(next(iter(game.lessons))).situation
    defaults = {id: value.default for id, value in game.values.items()}
    assert situation(values=defaults) == situation()
