import json

import pytest

import wargame
from benchmarks.battles import lines
from tests.play.battle import reference
from tests.play.battle.cases import duel, fixture, shot, tank
from tests.test_cli import run
from wargame.play.forecasts import tweaks


def with_tanks(panther=None, cromwell=None, **more):
    units = [
        tank("Panther", (30, 10), **panther or {}),
        tank("Cromwell", (30, 34), 180, **cromwell or {}),
    ]
    return duel(turns=1, units=units, **more)


def test_a_sweep_changes_a_unit_by_its_name():
    frame = wargame.sweep(with_tanks(), "cromwell.armour", [2, 9])
    for armour in (2, 9):
        odds = reference.scripted(with_tanks(cromwell={"armour": armour}))
        assert [*frame.loc[armour, ["win", "lose"]]] == [float(odds["win"]), float(odds["lose"])]
    assert frame.index.name == "cromwell.armour" and frame["exact"].all()


def test_two_paths_give_every_pair_and_another_vehicle_keeps_the_figure_that_is_swept():
    wanted = {"Cromwell.armour": [3, 12], "Cromwell.unit": ["Sherman", "Tiger I"]}
    done = []
    frame = wargame.sweep(with_tanks(), wanted, progress=lambda *count: done.append(count))
    odds = reference.scripted(with_tanks(cromwell={"unit": "Tiger I", "armour": 3}))
    assert [*frame.loc[(3, "Tiger I"), ["win", "lose"]]] == [
        float(odds["win"]),
        float(odds["lose"]),
    ]
    assert done == [(1, 4), (2, 4), (3, 4), (4, 4)]
    assert frame.equals(wargame.sweep(with_tanks(), [*wanted], [*wanted.values()]))


def test_a_path_with_no_values_has_its_own():
    assert {"Sherman", "Tiger I"} < {*wargame.sweep(with_tanks(), "Panther.unit").index}
    assert [*wargame.sweep(with_tanks(), "turns").index] == [1, 2]
    assert [*wargame.sweep(with_tanks(), "Panther.flat_out").index] == [False, True]
    assert [*wargame.sweep(with_tanks(), "Panther.ap").index] == [*range(31)]


def test_estimates_in_a_sweep_share_their_dice_and_carry_their_margin():
    frame = wargame.sweep(fixture("battle-troop"), "Panther.he", [5, 6], plays=1000)
    assert frame["win"].nunique() == 1, "HE is never fired here"
    assert [*frame["plays"]] == [1000] * 2 and (frame["margin"] > 0.02).all()


@pytest.mark.parametrize(
    ("path", "values", "mend"),
    [
        ("Tiger.armour", [1], "Tiger"),
        ("Panther.armor", [1], "armour"),
        ("Panther.armour", [99], "Panther.armour: .*30"),
        ("Panther.armour", "12", "should be a list"),
        ("Panther.armour", [], "at least one"),
        ("Panther.at.x", None, "give the values"),
        ("Panther.at.x", [500], "off the table"),
        ("armour", [1], "a unit and a field"),
        (["turns", "Panther.ap", "Panther.he"], None, "one path or two"),
        (["turns", "Panther.ap"], [1, 2, 3], "a list for each path"),
        ("Panther.armour", range(10**9), "the limit is 2,000"),
    ],
)
def test_a_bad_sweep_is_refused_with_its_cause(path, values, mend):
    with pytest.raises(wargame.InputError, match=mend):
        wargame.sweep(with_tanks(), path, values)


def test_the_changes_that_are_found_bring_a_duel_nearer_to_even():
    frame = wargame.balance(with_tanks({"unit": "Sherman", "ap": 10}))
    gaps = (frame["share"] - 0.5).abs()
    assert frame.index[0] == "No change" and gaps.iloc[0] > 0.2 and gaps.iloc[1] < 0.05
    assert gaps.iloc[1:].is_monotonic_increasing and gaps.iloc[1:].max() < gaps.iloc[0]
    odds = reference.scripted(frame["scenario"].iloc[1])
    assert frame["share"].iloc[1] == float(odds["win"] / (odds["win"] + odds["lose"]))


def test_where_only_one_side_can_win_even_is_half_of_all_games():
    frame = wargame.balance(
        with_tanks(cromwell={"ap": 0}, steps=[]).changed({"turns": 6}), plays=1000
    )
    assert frame["win"].iloc[0] > 0.9 and frame["win"].iloc[1] == pytest.approx(0.5, abs=0.05)


def test_every_kind_of_change_is_tried():
    found = {
        each.words: each.scenario
        for scale in tweaks.scales(fixture("battle-troop"))
        for each in scale
    }
    assert found["Panther: Armour 7, not 11"].start().units["Panther"].armour == 7
    assert found["Play 12 Phases"].turns == 12
    assert found['Sherman 3: start 6" further from the enemy'].start().units["Sherman 3"].at == (
        62.6,
        26.1,
    )
    assert found["StuG: start in a small wood"].ground.terrain[-1].at == (44, 42)
    assert [len(found[each].units) for each in ("One more like StuG", "Leave out StuG")] == [6, 4]


def test_in_a_script_a_unit_comes_and_goes_with_its_steps():
    units = [*duel().units, tank("Sherman", (40, 10))]
    scenario = duel(units=units, steps=[*duel().steps, shot("Sherman", "Cromwell")])
    found = {each.words: each.scenario for scale in tweaks.scales(scenario) for each in scale}
    assert found["Leave out Sherman"] == duel() and "Leave out Panther" not in found
    firers = [step.cast["firer"] for step in found["One more like Cromwell"].steps]
    assert firers == ["Panther", "Cromwell", "Cromwell (2)", "Sherman"]


def test_a_placement_map_counts_the_return_fire():
    barn = {"terrain": [{"kind": "building", "at": (18, 34), "width": 4, "depth": 14}]}
    frame = wargame.placement(with_tanks(ground=barn), "Panther", spacing=12)
    behind = duel(
        turns=1,
        ground=barn,
        units=[tank("Panther", (30, 42), 180) | {"enemy": False}, duel().units[1]],
    )
    assert frame.loc[(30, 42), "win"] == float(reference.scripted(behind)["win"])
    assert frame.loc[(30, 42), "lose"] == float(reference.scripted(behind)["lose"]) > 0
    assert frame.loc[(6, 30), "undecided"] == 1 and len(frame) == 24


def test_a_map_of_hexes_and_its_changes():
    scenario = lines("as", 1, 1).changed({"turns": 2, "units.0.fields.max_range": 5})
    frame = wargame.placement(scenario, "Blue 1", spacing=5)
    assert {*frame.index.get_level_values("x")} == {1, 6, 11} and frame["win"].nunique() > 1
    assert len(wargame.balance(scenario.changed({"units.0.fields.strength": 1}))) > 1


def test_the_command_line_sweeps_and_balances_and_maps(tmp_path):
    wargame.save(with_tanks(), file := tmp_path / "duel.toml")
    rows = json.loads(
        run("sweep", file, "Cromwell.armour=2..3", "Panther.unit=Sherman, Tiger I", "--json").stdout
    )
    odds = reference.scripted(with_tanks({"unit": "Tiger I"}, {"armour": 3}))
    assert len(rows) == 4 and rows[-1]["win"] == pytest.approx(odds["win"])
    assert "No change" in run("balance", file).stdout
    assert "The chance for Orange in per cent (exact)" in run("place", file, "cromwell").stdout
    for bad, mend in (("Panther.ap=9..2", "should run up"), ("Panther.ap=x", "whole number")):
        assert mend in run("sweep", file, bad).stderr


def test_the_command_line_fights_a_free_battle_and_takes_our_orders(tmp_path):
    wargame.save(with_tanks(steps=[]), file := tmp_path / "free.toml")
    told = run("play", file, "--seed", 1, "--save", tmp_path / "end.toml").stdout
    assert "Turn 1: Panther: Fire (Cromwell)" in told and "In all, in points for Blue: luck" in told
    assert wargame.Battle(wargame.load(tmp_path / "end.toml")).over
    asked = run("play", file, "--seed", 1, "--ask", typed="all\n0\n").stdout
    assert "Panther: Fire (Cromwell)" in asked and "Turn 1: Panther" not in asked
