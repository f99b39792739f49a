"""A free battle: its contract, and what holds whatever orders are given."""

from dataclasses import FrozenInstanceError
from fractions import Fraction
from random import Random

import pytest

import wargame
from benchmarks.battles import crowded
from tests.play.battle.cases import KILL, duel, fixture, tank
from wargame import Battle, InputError, Play, Scenario
from wargame.core.catalogue import games
from wargame.dice import Replay, Roller
from wargame.files import documents, storage
from wargame.rules import ruleset


def test_a_sherman_fires_once_and_then_not_until_the_turn_ends():
    battle = Battle(fixture("battle-troop"))
    assert (battle.turn, battle.units["Panther"].at, battle.result) == (1, (28, 38), "undecided")
    order = battle.orders("Sherman 1")[0]
    said = order.unit, order.section, order.id, order.target
    assert said == ("Sherman 1", "coc-turrets", "fire", "Panther")
    assert (order.ruling.needs, order.ruling.chance) == ("5+ on 2D6", Fraction(5, 6))
    after = battle.give(order, Replay("1 1"))
    assert "fire" not in [each.id for each in after.orders("Sherman 1")]
    refused = next(each for each in after.refused("sherman 1") if each == order)
    assert refused.refusal.rule == refused.ruling.reasons[0].rule == "coc.once"
    with pytest.raises(InputError, match=r"Sherman 1: Fire \(Panther\) is refused.*one firing"):
        after.give(order, Roller(1))
    assert (after.end_turn().turn, after.end_turn().orders("Sherman 1")[0]) == (2, order)
    assert battle == Battle(fixture("battle-troop")) != after


def test_a_battle_cannot_be_changed_in_place():
    battle = Battle(fixture("battle-troop")).end_turn()
    with pytest.raises(FrozenInstanceError):
        battle.turn = 5
    with pytest.raises(TypeError):
        battle.units["Panther"] = battle.units["StuG"]


def test_everyones_orders_are_each_units_in_turn():
    battle = Battle(fixture("battle-troop"))
    assert battle.orders() == [order for unit in battle.units for order in battle.orders(unit)]
    with pytest.raises(InputError, match="did you mean 'Panther'"):
        battle.orders("Pather")


def test_the_last_side_standing_wins_and_then_nothing_more_happens():
    units = [tank("Panther", (30, 10)), tank("Cromwell", (30, 34), 180)]
    battle = Battle(Scenario(game="coc", units=units))
    won = battle.give(order := battle.orders("Panther")[0], Replay(KILL))
    assert (won.result, won.over, won.orders(), won.end_turn()) == ("win", True, [], won)
    with pytest.raises(InputError, match="over"):
        won.give(order)
    assert battle.declare({"Panther.status": "bailed-out"}).result == "lose"


def test_time_runs_out():
    battle = Battle(duel(steps=[], turns=2, victory={"otherwise": "lose"})).end_turn()
    assert (battle.over, battle.result) == (False, "undecided")
    assert (battle.end_turn().over, battle.end_turn().result) == (True, "lose")


def test_a_script_with_no_victory_table_is_won_by_the_last_side_standing():
    given = duel()
    plain = Scenario(game="coc", turns=3, units=given.units, steps=given.steps)
    assert wargame.resolve(plain).odds == wargame.resolve(given).odds


def test_the_umpire_changes_a_battle_within_its_bounds():
    battle = Battle(fixture("battle-troop"))
    hidden = battle.declare({"ground.terrain.0.at": (26, 24), "StuG.shock": 2})
    assert hidden.refused("Sherman 1")[0].refusal.rule == "coc.visible"
    assert hidden.declare({"StuG.unit": "Tiger I"}).units["StuG"].shock == 0
    for changes in ({"StuG.at": (99, 1)}, {"StuG.shock": -1}, {"StuG.name": "Panther"}):
        with pytest.raises(InputError, match=next(iter(changes))):
            battle.declare(changes)


def test_an_order_of_ones_own_takes_a_steps_cast_and_keys():
    battle, cast = Battle(fixture("battle-troop")), {"firer": "Sherman 1", "target": "Panther"}
    order = battle.order("coc-turrets", "fire", cast, target_cover="hull-down")
    assert (order.unit, order.target, order.ruling.needs) == ("Sherman 1", "Panther", "9+ on 2D6")


def test_a_saved_play_gives_the_battle_where_it_was_left():
    play = Play(duel())
    play.step("1 1")
    battle = Battle(play.saved())
    assert battle == play.battle and battle.units["Panther"].fired == ("main-gun",)


@pytest.mark.parametrize(
    ("game", "fields", "like"),
    [
        ("coc", {"unit": "Sherman"}, "coc-arcs.firer"),
        ("coc", {"men": 4}, "coc-infantry.target"),
        ("mg", {"rpm": 900}, "mg-traverse.gunner"),
        ("mg", {"speed": 20, "cover": "car-door"}, "mg-vehicles.vehicle"),
        ("ir", {}, "ir-infantry.target"),
    ],
)
def test_like_may_be_left_out_where_the_fields_say_what_a_unit_is(game, fields, like):
    assert Scenario(game=game, units=[{"name": "A", "fields": fields}]).units[0].like == like


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"at": [3, 3]}, 'unit 1: like: .*"coc-arcs.firer" or "coc-infantry.target"'),
        ({"unit": "Sherman", "shok": 1}, "unit 1: fields.shok: .*'shock'"),
    ],
)
def test_a_unit_that_might_be_anything_is_asked_what_it_is(fields, message):
    with pytest.raises(InputError, match=message):
        Scenario(game="coc", units=[{"name": "A", "fields": fields}])


def reopened(subject):
    return storage.from_bytes("saved", documents.to_toml(storage.to_document(subject)).encode())


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("game", games())
def test_any_legal_orders_keep_a_battle_sound(game, seed):
    random, battle = Random(seed), Battle(crowded(game, seed, a_side=4, buildings=4))
    fired, given = [], 0
    for _ in range(30):
        unit = random.choice(list(battle.units))
        before, orders = storage.to_document(battle), battle.orders(unit)
        for order in orders:
            assert order.unit == unit and order.ruling.allowed
            assert battle.give(order, Roller(given)).turn == battle.turn
        for order in battle.refused(unit):
            assert not order.ruling.allowed and order.ruling.reasons[0] == order.refusal
        for order in orders[:: len(orders) // 3 + 1]:
            assert order.ruling == by_the_section(battle, order)
        if not orders or random.random() < 0.1:
            after, fired = battle.end_turn(), []
        else:
            shots = [each for each in orders if each.id.startswith(("fire", "sight"))]
            order = random.choice(shots if shots and random.random() < 0.7 else orders)
            after, given = battle.give(order, Roller(random.random().hex())), given + 1
            fired += [(unit, each) for each in used_up(order)]
            assert len(set(fired)) == len(fired) or game == "ir"
            assert game != "ir" or fired.count((unit, "action")) <= 2
        assert storage.to_document(battle) == before
        battle = after
        assert Battle(reopened(battle)) == battle
    assert given >= 3


def used_up(order):
    """What an order fires, by its ruling and its keys. The unit's own memory is not asked."""
    if order.section.startswith("ir-"):
        return [] if order.id in ("switch", "awareness") else ["action"]
    if order.section == "gw-shooting":
        idle = " ".join(each.text for each in order.ruling.reasons if "cannot fire" in each.text)
        guns = order.situation.guns[0].guns
        return [
            gun
            for gun in guns
            if gun.name not in idle.replace(":", ",").replace("its ", ", ").split(", ")
        ]
    return [order.cast.fields.get("weapon", "main-gun")] if order.id in ("fire", "suppress") else []


def by_the_section(battle, order):
    """The ruling on a situation made by hand: the same units, checked as a file would be."""
    section, enemy = wargame.section(order.section), battle.scenario.enemy
    cast = {
        role: battle.units[who] if isinstance(who, str) else [battle.units[name] for name in who]
        for role, who in order.cast.cast.items()
    }
    if order.cast.absent:
        return section.resolve(order.situation, order.id)
    for role, side in (order.cast.order.bystanders or section.bystanders or {}).items():
        cast[role] += [
            unit
            for name, unit in battle.units.items()
            if name not in order.cast.named.values()
            and isinstance(unit, section.roles[role].item)
            and side in ("everyone", "friends" if enemy[name] == enemy[order.unit] else "enemies")
        ]
    ground = dict(battle.ground) if "terrain" in section.situation.controls() else {}
    situation = section.situation(**cast, **ground, **order.cast.fields)
    if "action" in section.situation.controls() and order.section.startswith("ir-"):
        return wargame.resolve(situation.changed({"action": order.id}))
    return section.resolve(situation, order.id)


@pytest.mark.parametrize("game", games())
def test_every_order_that_a_game_lists_comes_up_in_some_battle(game):
    listed = {(section.id, order.id) for section, order in ruleset(game).orders if order.by}
    listed -= UNLISTED
    random, seen = Random(game), set()
    for seed in range(6):
        battle = Battle(crowded(game, seed, a_side=6, buildings=2))
        battle = battle.declare(
            {f"{n}.{f}": v for n, u in battle.units.items() for f, v in worn(u, random)}
        )
        seen |= {(each.section, each.id) for each in battle.orders() + battle.refused()}
    assert seen == listed


def worn(unit, random):
    harms = {
        "backing_off": 2,
        "bolting": 9,
        "gunner_out": True,
        "spotlight": "damaged",
        "driver_light": "lost",
    }
    harms |= {"markers": 1} if getattr(unit, "landship", False) else {}
    return [each for each in harms.items() if each[0] in unit.controls() and random.random() < 0.4]


NIGHTS = ("ir-infantry", "ir-sperber", "ir-uhu", "ir-blacklight")
UNLISTED = {
    *((night, id) for night in NIGHTS for id in ("engage", "shoot-back")),
    *((night, "target-moves") for night in NIGHTS[1:]),
    *(("ir-uhu", id) for id in ("sight", "direct", "fire", "swing-firer", "look", "fire-at-lamp")),
    *(("ir-infantry", id) for id in ("availability", "work-out")),
    *(("ir-blacklight", id) for id in ("sight-and-fire", "ir-awareness")),
    *(("ir-damage", id) for id in ("run", "mishap")),
    *(("gw-landship", id) for id in ("every-turn", "turn", "fire", "repair")),
    ("as-support", "act"),
    ("as-smoke", "face"),
}
"""Each is listed under another name, is always refused, or is for an umpire to call for."""
