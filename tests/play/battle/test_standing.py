from collections import Counter
from fractions import Fraction
from itertools import zip_longest
from math import dist

import pytest
from icepool import d6

import wargame
from benchmarks.battles import crowded, lines
from tests.play.battle.cases import fixture, tank
from wargame import Battle, Coach, Scenario
from wargame.core.catalogue import games
from wargame.dice import Replay, Roller, explore
from wargame.table.routes import Routes
from wargame.table.sight import Block

BARN = {"kind": "building", "at": (30, 24), "width": 12, "depth": 4}


def free(*units, game="coc", turns=8, terrain=(), **more):
    return Scenario(game=game, turns=turns, units=units, ground={"terrain": terrain}, **more)


def unit(name, enemy=False, **fields):
    return {"name": name, "enemy": enemy, "fields": fields}


def orders_of(scenario, name, dice, turns=1):
    """What standing orders have one unit do, if nobody else does anything."""
    battle, coach, given = Battle(scenario), Coach(), []
    for _ in range(turns):
        while order := coach.standing(battle, name):
            given.append(order)
            battle = battle.give(order, dice)
        battle = battle.end_turn()
    return given, battle


def brute_force(battle, coach, waiting=None):
    """The odds of each result, by following every order's dice on real battles."""
    if battle.over:
        return Counter({battle.result: Fraction(1)})
    if waiting is None:
        enemy = battle.scenario.enemy
        ours, theirs = ([n for n in enemy if enemy[n] == side] for side in (False, True))
        leads = (zip_longest(ours, theirs), zip_longest(theirs, ours))
        branches = [
            (battle, [n for pair in lead for n in pair if n], Fraction(1, 2)) for lead in leads
        ]
    elif not waiting:
        branches = [(battle.end_turn(), None, 1)]
    elif order := coach.standing(battle, waiting[0]):
        # A forecast makes no move that is owed.
        def edits(changes):
            return tuple(each for each in order.edits(changes) if each[0][1] != "backing_off")

        odds = explore(order.procedure).map(edits).map(battle.edited).fractions()
        branches = [(after, waiting, chance) for after, chance in odds.items()]
    else:
        branches = [(battle, waiting[1:], 1)]
    found = Counter()
    for after, rest, chance in branches:
        found.update({n: chance * share for n, share in brute_force(after, coach, rest).items()})
    return found


SMALL = {
    "coc": free(tank("Sherman", (30, 10), 60), tank("StuG III", (30, 34), 180), turns=1),
    "gw": free(
        unit("Male", unit="Mk IV Male", at=(30, 10), heading=90),
        unit("Gun", True, unit="Field gun", at=(30, 30), count=1),
        game="gw",
        turns=2,
    ),
    "ir": free(
        unit("Panther", kind="vehicle", rig="sperber", at=(12, 12), heading=90, lamp_on=False),
        unit("Uhu", kind="vehicle", rig="uhu", at=(10, 24), heading=120),
        unit("Sherman", True, kind="vehicle", at=(54, 24), heading=270),
        game="ir",
        turns=2,
    ),
    "mg": free(
        unit("Gun", weapon="HMG", at=(2, 7)),
        {"like": "mg-traverse.targets", **unit("Man", True, at=(6, 7))},
        game="mg",
        turns=2,
    ),
    "as": free(
        unit("Mortar", unit="81mm mortar", at=(4, 5), facing=240),
        unit("Squad", True, unit="Rifle squad", at=(9, 5)),
        game="as",
        turns=3,
    ),
}


@pytest.mark.parametrize("game", games())
def test_the_odds_of_standing_orders_are_those_of_giving_them_on_a_real_battle(game):
    found = wargame.resolve(scenario := SMALL[game])
    assert found.exact and 0 < found.chance < 1
    assert found.odds["result"] == brute_force(Battle(scenario), Coach())


def test_what_one_units_go_does_to_another_is_kept_for_those_that_read_it():
    """Each hit may say whom the StuG must engage, and only the judge reads its engine."""
    units = (
        tank("Sherman", (30, 10)),
        tank("Cromwell", (34, 10), ap=2),
        tank("StuG III", (30, 34), 180, armour=1),
    )
    victory = {"win": "StuG III.engine_damaged is yes", "lose": "Sherman.shock at least 1"}
    scenario = free(*(each | {"holds": True} for each in units), turns=1, victory=victory)
    found = wargame.resolve(scenario)
    assert found.exact and found.odds["result"] == brute_force(Battle(scenario), Coach())


@pytest.mark.parametrize("game", games())
def test_standing_orders_fight_a_crowded_battle_to_its_end_with_legal_orders(game):
    coach = Coach()
    start = Battle(crowded(game, 1, 6, 8))
    given, end = wargame.fight(start, coach.standing, coach.standing, Roller(1))
    assert end.over and len(given) > 5 and not any(each.order.refusal for each in given)
    assert any(not each.fighting for each in end.units.values())


def test_a_mirrored_table_is_even():
    found = wargame.resolve(lines("coc", 2, 2, mirrored=True)).outlook
    assert abs(found.win - found.lose) < 3 * found.margin and found.win > 0.3


def test_a_tank_fires_at_the_enemy_that_it_is_likeliest_to_knock_out():
    enemies = tank("Tiger I", (28, 30), 180), tank("Cromwell", (36, 40), 180)
    battle = Battle(scenario := free(tank("Sherman", (30, 10)), *enemies))
    odds = {n.target: n.ruling.odds["target"] for n in battle.orders("Sherman") if n.id == "fire"}
    assert odds["Cromwell"]["knocked-out"] > odds["Tiger I"]["knocked-out"]
    (order,), _ = orders_of(scenario, "Sherman", Replay("1 1"))
    assert (order.id, order.target) == ("fire", "Cromwell")


def test_a_tank_prefers_the_enemy_that_its_victory_names():
    units = (
        tank("Sherman", (30, 10)),
        tank("Panzer IV H", (28, 30), 180),
        tank("M3 Half-track", (36, 40), 180, armour=4),
    )
    for victory, target in (
        ({}, "M3 Half-track"),
        ({"victory": {"win": "Panzer IV H.status is not fighting"}}, "Panzer IV H"),
    ):
        assert Coach().standing(Battle(free(*units, **victory)), "Sherman").target == target


def test_a_slow_turret_is_turned_for_a_shot_in_the_next_phase():
    scenario = free(tank("Tiger I", (30, 10), 90), tank("Sherman", (30, 40), 180))
    given, _ = orders_of(scenario, "Tiger I", Replay("1 1"), turns=2)
    assert [each.id for each in given] == ["hold-fire", "fire"]


def test_a_mortar_turns_and_then_fires():
    given, _ = orders_of(SMALL["as"], "Mortar", Roller(1))
    assert [each.id for each in given] == ["face", "fire"]


def test_a_man_with_a_vampir_turns_and_sights_and_fires():
    man = unit("Man", rig="vampir", at=(20, 10), heading=90)
    scenario = free(man, unit("Sentry", True, at=(20, 22)), game="ir")
    _, after = orders_of(scenario, "Man", Replay("1 1"), turns=2)
    assert (after.units["Man"].heading, after.units["Man"].contact) == (0, "by-ir")
    assert after.result == "win"


@pytest.mark.parametrize(
    ("game", "mover", "enemy"),
    [
        ("coc", {"unit": "Sherman"}, {"unit": "Panther"}),
        ("gw", {"unit": "Mk IV Male"}, {"unit": "A7V"}),
        ("ir", {"kind": "vehicle", "rig": "sperber"}, {"kind": "vehicle"}),
    ],
)
def test_a_unit_goes_round_a_building_for_a_shot_unless_it_holds_its_ground(game, mover, enemy):
    units = (
        unit("Mover", at=(30, 14), heading=180, **mover),
        unit("Enemy", True, at=(30, 30), **enemy),
    )
    scenario = free(*units, game=game, terrain=[BARN])
    given, _ = orders_of(scenario, "Mover", Roller(2), turns=8)
    assert given[0].id in ("move", "drive") and "fire" in {n.id for n in given}
    assert wargame.resolve(scenario, plays=500).chance > 0
    held = scenario.changed({"units.0.holds": True, "units.1.holds": True})
    assert wargame.resolve(held).odds["result"] == {"undecided": 1}


def test_a_move_does_not_run_into_another_unit():
    units = tank("Sherman", (30, 4)), tank("Cromwell", (30, 10)), tank("Panther", (30, 44), 180)
    smoke = {"kind": "smoke", "at": (30, 36), "width": 40, "depth": 2}
    given, after = orders_of(free(*units, terrain=[smoke]), "Sherman", Replay("3 4"))
    assert given[0].situation.turn_to in (45, 315)
    assert dist(after.units["Sherman"].at, (30, 4)) == pytest.approx(3 + 4 + 2)


def test_a_race_for_a_line_rolls_its_movement_dice():
    """Three dice and 3" a Phase, with 26" to go."""
    units, victory = [tank("Sherman", (30, 4))], {"win": "Sherman.at.y at least 30"}
    found = wargame.resolve(free(*units, turns=2, victory=victory))
    assert found.chance == (6 @ d6 >= 20).probability(True) and not found.left_out


def test_any_other_move_goes_by_the_middle_roll_and_the_forecast_says_so():
    """Sight passes through 6" of wood. From 19" apart, 10 on the dice and 3" is just enough."""
    wood = {"kind": "wood", "at": (30, 20), "width": 40, "depth": 40}

    def forecast(apart, turns):
        units = tank("Sherman", (30, 4)), tank("Jeep", (30, 4 + apart), 180)
        return wargame.resolve(free(*units, turns=turns, terrain=[wood]))

    assert forecast(19, 2).chance == forecast(6, 1).chance > forecast(19.5, 2).chance
    assert "middle roll" in forecast(19, 2).left_out


@pytest.mark.parametrize("kind", ["wood", "smoke"])
def test_two_tanks_that_meet_head_on_in_a_wood_or_smoke_get_their_shot(kind):
    units = tank("Sherman", (36, 5)), tank("Panzer IV H", (36, 43), 180)
    between = {"kind": kind, "at": (36, 24), "width": 12, "depth": 12}
    assert (
        wargame.resolve(free(*units, turns=20, terrain=[between]), plays=400).outlook.undecided
        < 0.3
    )


def test_a_truck_does_not_drive_off_the_map_to_lose():
    units = (
        unit("Gun", weapon="LMG", at=(1, 5), rounds=0),
        unit("Truck", True, speed=60, at=(10, 5)),
    )
    scenario = free(*units, game="mg")
    assert wargame.resolve(scenario).odds["result"] == {"undecided": 1}
    escaping = scenario.changed({"victory.lose": "Truck.status is escaped"})
    assert wargame.resolve(escaping).odds["result"] == {"lose": 1}


def test_the_opponent_neither_dithers_nor_moves_a_unit_that_holds_its_ground():
    scenario = lines("ir", 3, 2).changed({"turns": 4, "units.0.holds": True, "units.2.holds": True})
    coach, start = Coach(), Battle(scenario)
    given, end = wargame.fight(start, coach.choose, coach.choose, Roller(1))
    switches = Counter((n.before.turn, n.order.unit) for n in given if n.order.id == "switch")
    assert max(switches.values(), default=0) <= 1
    assert all(end.units[name].at == start.units[name].at for name in ("Blue 1", "Orange 1"))
    assert "Next in the drill" not in {each.order.label for each in given}


def test_slips_in_a_fight_are_explained():
    battle, coach = Battle(SMALL["coc"]), Coach()
    for slip, mend in (
        (lambda: wargame.fight(SMALL["coc"], coach.choose, coach.choose), "wargame.Battle"),
        (lambda: wargame.fight(battle, coach.choose, coach.choose, 1), "Roller"),
        (lambda: wargame.fight(battle, None, None), "a function"),
        (
            lambda: wargame.fight(battle, *[lambda now, _: now.orders()[0]] * 2, Roller(1)),
            "expected an order for",
        ),
        (lambda: coach.review(battle.orders()), "`fight` gives"),
        (lambda: wargame.resolve(SMALL["coc"], 500), "progress: should be a function"),
    ):
        with pytest.raises(wargame.InputError, match=mend):
            slip()


def test_a_house_rule_that_lets_a_unit_fire_for_ever_still_gives_an_answer():
    scenario = SMALL["as"].changed({"values": {"as.firer-marker": "attack", "as.attack-marker": 0}})
    assert wargame.resolve(scenario).chance > wargame.resolve(SMALL["as"]).chance


def test_the_shortest_way_bends_at_the_nearer_corners():
    routes = Routes([Block((30, 20), 0, 4, 10)], lambda _: True)
    assert routes.shortest((20, 5), (20, 40)) == (35, (20, 40))
    # Each bend is an inch out from the block's sides: at (24, 17) and (24, 23).
    length, first = routes.shortest((28, 14), (28, 26))
    assert length == pytest.approx(5 + 6 + 5) and first == pytest.approx((24, 17))
    walled = Routes([Block((30, 20), 0, 4, 100)], lambda point: 0 <= point[0] <= 60)
    assert walled.shortest((28, 14), (28, 26)).length == float("inf")


def test_a_small_fights_orders_are_ranked_exactly():
    battle, coach = Battle(SMALL["coc"].changed({"units.0.fields.heading": 0})), Coach()
    ranked = coach.rank(battle, "us")
    assert {each.order for each in ranked} == {*battle.orders("Sherman")}
    assert not any(each.outlook.plays for each in ranked)
    scores = [each.outlook.score for each in ranked]
    assert scores == sorted(scores, reverse=True) and scores[0] > scores[-1]
    shot = next(each for each in ranked if each.order.id == "fire")
    fates = shot.order.ruling.odds["target"]
    assert shot.outlook.win == fates["knocked-out"] + fates["exploded"]
    theirs = [each.outlook.score for each in coach.rank(battle, "them")]
    assert theirs == sorted(theirs) and theirs[0] < theirs[-1]


def test_a_large_fights_orders_are_ranked_by_playouts():
    battle, coach = Battle(fixture("battle-troop")), Coach()
    ranked = coach.rank(battle, "them")
    assert {*battle.orders("Panther"), *battle.orders("StuG")} <= {each.order for each in ranked}
    assert ranked[0].outlook.plays > ranked[-1].outlook.plays > 0
    assert ranked[-1].order.id != "fire" and "fire" in [each.order.id for each in ranked[:4]]
    assert not (ranked[0].close or ranked[-1].close)
    assert coach.choose(battle, "them") == Coach().choose(battle, "them")


def test_the_opponent_takes_a_winning_chance_that_standing_orders_pass_over():
    """In the last Phase only the Tiger counts, though the half-track is far easier to kill."""
    units = (
        tank("Sherman", (30, 10), ap=9),
        tank("Tiger I", (28, 30), 180),
        tank("Jeep", (36, 40), 180),
    )
    battle = Battle(free(*units, turns=1, victory={"win": "Tiger I.status is not fighting"}))
    coach = Coach()
    assert coach.standing(battle, "us").target == "Jeep"
    assert (order := coach.choose(battle, "us")).id == "fire" and order.target == "Tiger I"


def test_a_fights_swings_add_up_and_a_wasted_turn_is_put_down_to_choice():
    start, coach = Battle(SMALL["coc"].changed({"units.0.fields.heading": 0})), Coach()

    def holding_fire(battle, units):
        return next((each for each in battle.orders(units[0]) if each.id == "hold-fire"), None)

    given, end = wargame.fight(start, holding_fire, coach.standing, Replay("6  1 1"))
    held, missed = coach.review(given)
    fates = start.orders("Sherman")[0].ruling.odds["target"]
    assert held.choice == -(fates["knocked-out"] + fates["exploded"]) and missed.choice == 0
    assert held.after == missed.before and (end.result, missed.after[:2]) == ("undecided", (0, 0))


@pytest.mark.parametrize(
    ("who", "mend"),
    [
        ("Nobody", "Nobody"),
        (["Panther", "Sherman 1"], "units of one side"),
        ([], "units of one side"),
    ],
)
def test_the_coach_says_who_it_can_advise(who, mend):
    with pytest.raises(wargame.InputError, match=mend):
        Coach().rank(Battle(fixture("battle-troop")), who)
