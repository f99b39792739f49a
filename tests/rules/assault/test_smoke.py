from fractions import Fraction

import pytest
from shapely import LineString, Polygon

import wargame
from tests.support import brute_force, example
from wargame.dice import Replay
from wargame.rules.assault import SmokeShot
from wargame.table import hexes

SECTION = wargame.section("as-smoke")
ROW = [(9, 5), (10, 5), (8, 5)]


def shot(**given):
    """Three hexes along row 5, and the line to be screened running through them."""
    layout = {"target_hex": ROW[0], "second": "east", "third": "west"}
    return SmokeShot(**layout, line_from=(14, 5), line_to=(6, 5)).changed(given)


def refusal(**given):
    ruling = wargame.resolve(shot(**given))
    return None if ruling.allowed else ruling.reasons[0].rule


def smoke(s):
    return tuple(s.patch(at).smoke for at in ROW)


def after(s, order, typed=""):
    result = SECTION.carry_out(s, order, dice := Replay(typed))
    dice.finish()
    return result


def test_the_example_file():
    odds = wargame.resolve(example("as-smoke")).to_dict()["odds"]
    assert odds["first_hex"] == {"0": "1/54", "1": "1/9", "2": "19/72", "3": "23/72", "4": "31/108"}
    assert (odds["second_hex"]["0"], odds["third_hex"]["0"]) == ("1519/2916", "131875/157464")


def test_four_dice_replayed_give_three_markers_then_one_then_two():
    s, dice = shot(dice=["yellow", "yellow", "green", "green"]), Replay("DD D S -  D -  CD")
    assert smoke(SECTION.carry_out(s, "fire", dice)) == (3, 1, 2)
    assert [(len(throw.dice), throw.rule) for throw in dice.log if throw.dice] == [
        (4, "as.smoke-roll"),
        (2, "as.smoke-reroll"),
        (1, "as.smoke-reroll"),
    ]


def test_a_hex_holds_four_markers_and_spare_ones_are_lost():
    assert smoke(after(shot(dice=["red"] * 3), "fire", "DD DD CD")) == (4, 0, 0)
    smoky = shot(dice=["red"], second="north-west", terrain=[{"at": ROW[0], "smoke": 3}])
    assert smoke(after(smoky, "fire", "DD")) == (4, 0, 0)


def test_it_takes_a_support_unit_with_the_ability_wherever_it_stands():
    assert refusal(firer={"smoke": False}) == refusal(firer={"support": False}) == "as.smoke"
    assert refusal(terrain=[{"at": [4, 5], "kind": "heavy-forest"}]) is None


def test_all_three_hexes_must_be_in_sight():
    house = [{"at": ROW[0], "kind": "low-building"}]
    assert refusal(terrain=house) == "as.smoke-hexes"
    assert refusal(terrain=house, second="north-west") is None
    assert refusal(second="west") == refusal(target_hex=[15, 5]) == "as.smoke-hexes"


def test_a_scout_spots_for_smoke():
    hidden = {"terrain": [{"at": [6, 5], "kind": "low-building"}], "dice": ["red"]}
    assert refusal(**hidden) == "as.smoke-hexes"
    s = shot(**hidden, spotters=[{"unit": "Scout team", "at": [9, 9]}])
    assert after(s, "fire", "DD").spotters[0].marker == "attack"


def test_the_chance_to_block_by_hand():
    # One red die gives two markers on 4 faces and rolls again on 1. Brush makes the third.
    s = shot(dice=["red"], terrain=[{"at": [12, 5], "kind": "brush"}])
    assert wargame.resolve(s).chance == Fraction(4, 6) * (1 + Fraction(1, 6) + Fraction(1, 36))
    assert wargame.resolve(s.changed({"second": "north-east"})).chance == Fraction(4 * 37, 216)
    assert wargame.resolve(s.changed({"turns": 1})).odds["sight"] == {"hindered": 1}


@pytest.mark.parametrize("turns", [0, 1, 2])
def test_the_odds_are_those_of_firing_and_ending_the_turns(turns):
    terrain = [{"at": ROW[2], "smoke": 1}, {"at": [12, 5], "smoke": 1}]
    values = {"as.faces.red": ["DD", "DD", "DD", "CD", "D", "S"], "as.smoke.most": 3}
    s = shot(dice=["red", "red"], terrain=terrain, values=values, turns=turns)

    def played(dice):
        now = SECTION.carry_out(s, "fire", dice)
        for _ in range(turns):
            now = after(now, "end-turn")
        on_the_line = sum(each.smoke for each in now.terrain)
        return "blocked" if on_the_line >= 3 else "hindered" if on_the_line else "clear"

    assert wargame.resolve(s).odds["sight"] == brute_force(played)


def test_smoke_thins_away_and_leaves_the_terrain():
    s = shot(terrain=[{"at": ROW[0], "kind": "grove", "smoke": 2}, {"at": ROW[1], "smoke": 1}])
    assert smoke(once := after(s, "end-turn")) == (1, 0, 0)
    assert after(once, "end-turn") == shot(terrain=[{"at": ROW[0], "kind": "grove"}])


def test_the_chart_shows_the_ruling_for_each_turn():
    blocked = SECTION.scene(shot()).charts[0].series[0]
    chances = [float(wargame.resolve(shot(turns=turns)).chance) for turns in blocked.x]
    assert list(blocked.y) == chances == sorted(chances, reverse=True)
    assert chances[0] > chances[-1] == 0


def test_another_die_never_lowers_the_chance():
    chances = [wargame.resolve(shot(dice=["blue"] * n)).chance for n in range(2, 17)]
    assert chances == sorted(set(chances))


@pytest.mark.parametrize("most", [3, 4])
def test_a_full_hex_neither_gains_nor_loses_smoke(most):
    s = shot(dice=["red"], terrain=[{"at": ROW[1], "smoke": 4}], values={"as.smoke.most": most})
    assert smoke(after(s, "fire", "-  DD")) == (0, 4, 0)


def test_a_house_rule_thins_smoke_faster():
    s = shot(terrain=[{"at": ROW[0], "smoke": 3}], values={"as.smoke.decay": 2})
    assert smoke(after(s, "end-turn")) == (1, 0, 0)


def test_the_log_counts_the_markers():
    SECTION.carry_out(shot(dice=["red"]), "fire", dice := Replay("DD"))
    assert dice.log[0].result == "2 markers"


@pytest.mark.parametrize("enemy", [(12, 8), (12, 4), (11, 9), (9, 10), (13, 6), (10, 1)])
def test_smoke_in_a_battle_is_laid_on_the_enemys_line_of_sight(enemy):
    scenario = wargame.scenario("as-first")
    mortar, other = "Your mortar", "Enemy mortar"
    place = [each.name for each in scenario.units].index(other)
    battle = wargame.Battle(scenario.changed({f"units.{place}.fields.at": enemy}))
    order = next(o for o in battle.listed(mortar) if o.target == other and "smoke" in o.label)
    s = order.cast.situation(battle.position)
    line = LineString([hexes.centre(at) for at in (enemy, battle.units[mortar].at)])
    for at in s.hexes(s.target_hex):
        assert Polygon(hexes.corners(at)).buffer(1e-6).intersection(line).length > 0.1


@pytest.mark.parametrize(("turns", "later"), [(1, "blocked"), (2, "clear")])
def test_once_it_has_fired_the_picture_tells_how_the_smoke_will_thin(turns, later):
    terrain = [{"at": at, "smoke": 2} for at in ROW]
    s = shot(terrain=terrain, turns=turns).changed({"firer.marker": "firing"})
    assert SECTION.scene(s).now.endswith(f"it will be {later}.")
