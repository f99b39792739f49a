from collections import Counter
from fractions import Fraction as F
from itertools import pairwise

import pytest

import wargame
from tests.support import example
from wargame.dice import Replay, Roller, explore
from wargame.rules.great_war import Landship, Platoon
from wargame.scene.shapes import Label
from wargame.wording import percent

SECTION = wargame.section("gw-landship")
HARMLESS = {"guns.0.anti_tank": 0, "turns": 1}


def rule(changes):
    return wargame.resolve(Landship().changed(changes))


def test_the_example():
    assert wargame.resolve(example("gw-landship")).to_dict()["odds"]["target"] == {
        "unharmed": "2125308103/8707129344",
        "one-marker": "666165031/4353564672",
        "two-markers": "233267335/8707129344",
        "destroyed": "1254055961/2176782336",
    }


def by_the_rules(anti_tank, firepower, motivation, *, landship):
    """Three turns of two ROF 2 guns at a trained crew behind armour 1, in plain fractions.

    A state is the number of markers, or 1 for a bailed crew, or None for a wreck."""
    hit, test, nerve = F(4, 6), F(7 - firepower, 6), F(7 - motivation, 6)
    saves = range(2, 8)
    equal, under = F(saves.count(anti_tank), 6), F(sum(n < anti_tank for n in saves), 6)
    bail, kill = hit * (equal * test + under * (1 - test)), hit * under * test

    def shot(state):
        yield state, 1 - bail - kill
        if state < (2 if landship else 1):
            yield state + 1, bail
        else:
            yield from ((state, bail * nerve), (None, bail * (1 - nerve)))
        if landship and not state:
            yield from ((None, kill * test), (1, kill * (1 - test)))
        else:
            yield None, kill

    def volley(state):
        return repeated(shot, 4 if state else 2, {state: 1}).items()

    def repair(state):
        mends = F(1, 2) if landship else nerve
        return repeated(lambda n: ((n - 1, mends), (n, 1 - mends)), state, {state: 1}).items()

    def repeated(step, times, odds):
        for _ in range(times):
            before, odds = odds, Counter()
            for state, chance in before.items():
                for after, share in [(None, 1)] if state is None else step(state):
                    odds[after] += chance * share
        return odds

    ends = repeated(lambda state: repeated(repair, 1, dict(volley(state))).items(), 3, {0: 1})
    harmed = "one-marker" if landship else "bailed"
    names = {0: "unharmed", 1: harmed, 2: "two-markers", None: "destroyed"}
    return {names[state]: chance for state, chance in ends.items()}


@pytest.mark.parametrize(
    ("anti_tank", "firepower", "motivation", "need"),
    [(6, 4, "confident", 4), (5, 3, "confident", 4), (4, 5, "fearless", 3), (4, 5, "reluctant", 5)],
)
def test_three_turns_have_the_odds_that_the_rules_give(anti_tank, firepower, motivation, need):
    guns = [Platoon(count=2, rof=2, anti_tank=anti_tank, firepower=firepower)]
    odds = rule({"turns": 3, "guns": guns, "target.motivation": motivation}).odds
    assert odds["target"] == by_the_rules(anti_tank, firepower, need, landship=True)
    assert odds["without-landship"] == by_the_rules(anti_tank, firepower, need, landship=False)


def test_without_the_rule_it_is_a_whippet_with_the_same_armour():
    assert rule({}).odds["without-landship"] == rule({"target.unit": "Mk A Whippet"}).odds["target"]


def test_each_marker_has_its_own_repair_roll():
    """gw.repair"""
    odds = rule({**HARMLESS, "target.markers": 2, "target.skill": "veteran"}).odds["target"]
    assert odds == {"unharmed": F(4, 9), "one-marker": F(4, 9), "two-markers": F(1, 9)}


def test_a_bailed_crew_remounts_before_it_frees_its_tank():
    stuck = {"target.unit": "Mk A Whippet", "target.status": "bailed", "target.bogged": True}
    odds = rule({**HARMLESS, **stuck, "target.motivation": "fearless"}).odds["target"]
    assert odds == {"unharmed": F(1, 3), "bogged": F(1, 3), "bailed": F(1, 3)}


@pytest.mark.parametrize(("nerve", "status"), [(4, "fighting"), (3, "destroyed")])
def test_a_third_marker_is_a_motivation_test(nerve, status):
    """gw.third-marker"""
    situation = Landship().changed({"target.markers": 2, "guns.0.count": 1})
    after = SECTION.carry_out(situation, "fire", dice := Replay(f"1  5 2 3 {nerve}"))
    assert after.target.status == status
    assert "gw.third-marker" in {throw.rule for throw in dice.log}


def test_markers_never_pass_two():
    pounded = Landship(turns=1).changed(
        {"guns.0.count": 12, "guns.0.firepower": 6, "target.markers": 1}
    )
    ends = explore(lambda dice: SECTION.carry_out(pounded, "fire", dice).target.markers)
    assert max(ends.weights) == 2


def test_destroyed_is_final():
    chances = [rule({"turns": turns}).chance for turns in range(1, 21)]
    assert all(later < sooner for sooner, later in pairwise(chances))
    wreck = Landship().changed({"target.status": "destroyed"})
    assert not wargame.resolve(wreck).allowed
    for order in SECTION.orders:
        assert SECTION.carry_out(wreck, order.id, Roller(1)) == wreck


def test_playing_every_turn_has_the_rulings_odds():
    situation = example("gw-landship")
    ends = explore(lambda dice: SECTION.carry_out(situation, "every-turn", dice).target.status)
    assert ends["destroyed"] == F(1254055961, 2176782336)


def test_the_charts_arrows_carry_the_volley_and_the_repairs():
    board = SECTION.scene(Landship()).boards[1]
    labels = {each.text for each in board.shapes if isinstance(each, Label)}
    assert {
        percent(each) for each in (F(7, 18), F(35, 324), F(41, 162), F(1, 2), F(1, 4))
    } <= labels


def test_a_better_crew_never_does_worse():
    for path, values in {
        "target.skill": ("conscript", "trained", "veteran"),
        "target.motivation": ("reluctant", "confident", "fearless"),
        "target.markers": (2, 1, 0),
    }.items():
        worst, middle, best = (rule({path: value}).chance for value in values)
        assert worst < middle < best


def test_the_most_dice_allowed_can_be_written_out_and_more_are_refused():
    longest = {"gw.seven": "six-then-more", "gw.to-hit.trained": 7, "gw.motivation.confident": 2}
    guns = [Platoon(count=9, rof=5, firepower=2, team="man-packed", anti_tank=7)]
    situation = Landship(turns=20, guns=guns, values={**longest, "gw.landship.re-roll": 2})
    assert sum(map(F, wargame.resolve(situation).to_dict()["odds"]["target"].values())) == 1
    with pytest.raises(wargame.InputError, match=r"guns: would roll 1000 dice"):
        situation.changed({"guns.0.count": 10})


def test_the_headline_is_the_chance_to_survive():
    # One die: a hit on 3+, a save under AT 6 on 1 to 4, and two Firepower Tests at 4+.
    ruling = rule({"guns.0.count": 1, "turns": 1})
    assert ruling.chance == 1 - F(4, 6) * F(4, 6) * F(1, 2) ** 2
    assert "gw.repair" in ruling.rules


def test_one_turn_is_one_volley_and_one_repair():
    SECTION.carry_out(Landship().changed({"guns.0.count": 1}), "turn", dice := Replay("1"))
    assert dice.unused == []


def test_rof_one_is_harder_again_once_the_tank_is_repaired():
    def ends(markers, turns):
        return rule({"guns.0.rof": 1, "target.markers": markers, "turns": turns}).odds["target"]

    first = ends(1, 1)
    states = enumerate(["unharmed", "one-marker", "two-markers"])
    second = sum(first[state] * ends(markers, 1)["destroyed"] for markers, state in states)
    assert ends(1, 2)["destroyed"] == first["destroyed"] + second
