from fractions import Fraction

import icepool
import pytest
from icepool import d

import wargame
from wargame.core.rulebook import Book
from wargame.dice import Replay, explore
from wargame.rules.aftermath import VehicleFire

SECTION = wargame.section("mg-vehicles")
ON_TARGET = {"gunner.holding": "over-1000"}
FOLLOWING = {**ON_TARGET, "vehicle.hit": True}
DAMAGE = "1 2  6 3 8 5"
"""A factor of 1.5, so BDG 39, and 26 damage."""


def truck(changes=()):
    return VehicleFire(gunner={"rpm": 1200, "bcs": 12}, distance=200).changed(changes)


def ruling(changes=()):
    return wargame.resolve(truck(changes))


def play(situation, *orders):
    for order in orders:
        id, _, typed = order.partition(" ")
        situation = SECTION.carry_out(situation, id, dice := Replay(typed))
        dice.finish()
    return situation


def fractions(die):
    return {outcome: Fraction(n, die.denominator()) for outcome, n in die.items()}


@pytest.mark.parametrize(
    ("speed", "onto", "follow"),
    [(39, None, None), (40, None, "mg.follow"), (41, "mg.fast-vehicle", "mg.fast-vehicle")],
)
def test_the_two_limits_at_40_kph(speed, onto, follow):
    for state, refusal in ((ON_TARGET, onto), (FOLLOWING, follow)):
        found = ruling({**state, "vehicle.speed": speed, "attack": "traverse"})
        assert (None if found.allowed else found.reasons[0].rule) == refusal
        assert found.chance == (refusal is None)


@pytest.mark.parametrize(("speed", "chance"), [(39, 1), (40, "117/125"), (41, "117/125")])
def test_a_vehicle_that_cannot_be_followed_takes_a_new_roll(speed, chance):
    assert ruling({**FOLLOWING, "vehicle.speed": speed}).chance == Fraction(chance)


def test_the_band_that_hits_says_how_long_it_can_be_followed():
    expected = {n: Fraction(ways, 125) for n, ways in enumerate((8, 12, 30, 75))}
    assert ruling({"vehicle.speed": 39}).odds["traverses-left"] == expected
    assert ruling({"vehicle.speed": 40}).odds["traverses-left"] == {0: 1}


@pytest.mark.parametrize(
    ("changes", "rule"),
    [
        ({"attack": "traverse"}, "mg.procedure"),
        ({**FOLLOWING, "attack": "traverse", "gunner.traversed": 3}, "mg.traverse-limit"),
        ({**FOLLOWING, "attack": "traverse", "gunner.rounds": 49}, "mg.ammunition"),
        ({"attack": "single-round", "gunner.rounds": 0}, "mg.ammunition"),
        ({"vehicle.durability": 0}, "mg.vehicle"),
        ({"vehicle.status": "escaped"}, "mg.vehicle"),
        ({"distance": 2001}, "mg.range"),
    ],
)
def test_refusals(changes, rule):
    found = ruling(changes)
    assert (found.allowed, found.reasons[0].rule) == (False, rule)


def test_a_burst_costs_damage_over_resistance_and_no_more_than_is_left():
    # At 500-750, BDG 20 times half of 2D3 is 10 BDG a pip: a D10 and a point for each.
    damage = (2 @ d(3)).map(lambda pips: pips @ d(10) + pips)
    lost = icepool.Die([(damage // 7).clip(0, 5), 0], times=[12, 8])
    given = {"gunner.rpm": 600, "gunner.bdg": 20, "vehicle.resistance": 7, "vehicle.durability": 5}
    found = ruling(given)
    assert found.odds["durability-lost"] == fractions(lost)
    assert found.odds["vehicle"]["wrecked"] == fractions(lost)[5]
    assert found.odds["vehicle"]["unharmed"] == fractions(lost)[0]
    guessed = {name for name, measure in found.measures.items() if measure.rests_on}
    assert guessed == {"vehicle", "durability-lost"}


@pytest.mark.parametrize("meaning", ["multiplies", "rounds"])
def test_a_single_round_has_one_roll_and_no_factor(meaning):
    found = ruling({"attack": "single-round", "readings.mg.factor-meaning": meaning})
    lost = icepool.Die([(3 @ d(10) + 3) // 10, 0], times=[12, 8])
    assert found.odds["durability-lost"] == fractions(lost)
    assert found.odds["rounds"] == {1: 1}
    assert "mg.single-round" in found.rules
    after = play(truck({"attack": "single-round"}), "fire 12 10 10 10")
    assert (after.vehicle.durability, after.gunner.holding) == (17, "none")


def test_a_better_bcs_never_hurts():
    chances = [ruling({"gunner.bcs": bcs}).odds["vehicle"]["damaged"] for bcs in range(22)]
    assert chances == sorted(chances)


def test_a_slow_truck_is_followed_until_the_traverses_run_out():
    hit = play(truck(), "fire 13 9  3  6 3 8 5", "drive")
    assert (hit.gunner.holding, hit.gunner.rounds, hit.vehicle.at) == ("751-1000", 1910, (8, 7))
    done = play(hit, "fire 3  6 3 8 5", "drive", "fire 3  6 3 8 5")
    assert (done.gunner.holding, done.gunner.rounds, done.vehicle.durability) == ("none", 1830, 14)
    assert wargame.resolve(done).needs == "12 or less on D20"


def test_a_truck_that_gets_away_is_not_followed_when_it_slows():
    away = play(truck({"vehicle.speed": 41}), f"fire 9 {DAMAGE}", "drive")
    assert wargame.resolve(away.changed({"vehicle.speed": 10})).needs == "12 or less on D20"


@pytest.mark.parametrize(("speed", "moved"), [(0, 0), (13, 1), (39, 3), (40, 3), (41, 4), (80, 6)])
def test_40_kph_is_three_hexes(speed, moved):
    assert play(truck({"vehicle.speed": speed}), "drive").vehicle.at == (5 + moved, 7)


def test_a_truck_ends_wrecked_or_escaped():
    wreck = play(truck({"vehicle.durability": 2}), f"fire 9 {DAMAGE}")
    assert (wreck.vehicle.status, wreck.vehicle.durability) == ("wrecked", 0)
    gone = play(truck({"vehicle.at": (22, 7)}), "drive")
    assert gone.vehicle.status == "escaped"
    for over in (wreck, gone):
        assert play(over, "drive", "fire") == over


@pytest.mark.parametrize("changes", [{}, FOLLOWING, {"attack": "single-round"}])
def test_the_order_has_the_odds_of_the_ruling(changes):
    situation = truck({**changes, "vehicle.durability": 6})
    ends = explore(SECTION.order("fire").plan(situation, Book(situation)))
    lost = ends.map(lambda end: 6 - dict(end).get("vehicle.durability", 6))
    assert lost.fractions() == wargame.resolve(situation).odds["durability-lost"]
    assert len(ends.weights) <= 22


@pytest.mark.parametrize(("speed", "followed"), [(39, 3), (40, 0), (41, 0)])
def test_the_map_shows_whether_it_is_followed(speed, followed):
    shapes = SECTION.scene(truck({"vehicle.speed": speed})).boards[0].shapes
    legends = [getattr(each, "legend", "") for each in shapes]
    assert legends.count("In later APs, followed") == followed
    assert legends.count("In later APs, not followed") == 3 - followed


def test_the_last_round_may_be_fired():
    last = ruling({"attack": "single-round", "gunner.rounds": 1})
    assert last.odds["hit"] == {"hit": Fraction(12, 20), "miss": Fraction(8, 20)}
    assert not ruling({"attack": "single-round", "gunner.rounds": 0}).allowed


def test_only_the_rounds_left_after_the_burst_pay_for_following():
    # A first-roll hit leaves 70 rounds, enough for one traverse of 50. A later one leaves too few.
    left = ruling({"gunner.rounds": 120}).odds["traverses-left"]
    assert left == {0: Fraction(8, 20), 1: Fraction(12, 20)}


@pytest.mark.parametrize("changes", [FOLLOWING | {"attack": "burst"}, ON_TARGET])
def test_a_new_burst_is_rolled_for_even_by_a_gun_that_could_traverse(changes):
    assert ruling(changes).chance == 1 - Fraction(8, 20) ** 3


@pytest.mark.parametrize(
    ("dice", "key"), [(f"1 {DAMAGE}", "followed"), ("20 20 20", "not followed")]
)
def test_after_a_burst_the_picture_shows_whether_the_gun_can_stay_on_it(dice, key):
    after = truck(dict(SECTION.order("fire").plan(truck(), Book(truck()))(Replay(dice))))
    keys = {getattr(each, "legend", "") for each in SECTION.scene(after).boards[0].shapes}
    assert {each for each in keys if "later" in each} == {f"In later APs, {key}"}
