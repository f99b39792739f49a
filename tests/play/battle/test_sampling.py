import json
import os
import subprocess
import sys
from fractions import Fraction
from itertools import islice
from math import sqrt
from random import Random

import numpy as np
import pytest

import wargame
from benchmarks.battles import crowded, lines
from tests.play.battle.cases import duel, every_scenario, fixture, melee, shot, tank
from wargame import Battle, Play, Scenario
from wargame.core.catalogue import games
from wargame.core.hints import Attacks
from wargame.dice import Roller, explore
from wargame.play.battle import limits
from wargame.play.battle.battle import upkeep
from wargame.play.forecasts.forecast import Forecast
from wargame.play.odds.plays import Plays
from wargame.play.odds.sample import Start
from wargame.play.odds.transitions import Stage
from wargame.play.standing.turns import StandingOrders


def small(seed):
    """A battle that can be solved exactly: a script, or standing orders in one of three games."""
    random = Random(seed)
    if seed % 2:
        return lines(random.choice(["gw", "ir", "as"]), seed, 1).changed({"turns": 6})
    ours, theirs = random.choices(["Sherman", "Cromwell", "Panther", "T-34/76", "StuG III"], k=2)
    units = [
        tank("Panther", (random.uniform(20, 40), 10), 0, ours),
        tank("Cromwell", (30, random.uniform(30, 40)), 180, theirs),
    ]
    return duel(turns=random.randint(1, 4), units=units)


def test_forced_sampling_covers_the_exact_answer_as_often_as_it_claims():
    solved = (wargame.resolve(small(seed)) for seed in range(200))
    uncertain = (each for each in solved if each.exact and 0.05 < each.chance < 0.95)
    covered, errors = 0, []
    for _ in range(50):
        exact = next(uncertain)
        found = wargame.resolve(exact.scenario, plays=2000)
        assert (found.exact, found.plays) == (False, 2000)
        covered += abs(found.chance - exact.chance) <= found.margin
        errors.append(
            (found.chance - exact.chance) / sqrt(exact.chance * (1 - exact.chance) / 2000)
        )
    # A true 95% interval covers under 43 of 50 three times in a thousand.
    assert covered >= 43
    assert abs(np.mean(errors)) < 0.45 and 0.7 < np.std(errors) < 1.3


@every_scenario
def test_sampling_agrees_with_the_exact_odds_of_every_turn_and_unit(name):
    exact = wargame.resolve(scenario := wargame.scenario(name))
    found, four_errors = wargame.resolve(scenario, plays=40_000), 0.01
    for measure, odds in exact.odds.items():
        assert found.odds[measure] == pytest.approx(odds, abs=four_errors)
    assert found.survival == pytest.approx(exact.survival, abs=four_errors)


def test_an_estimate_is_counts_over_its_plays_with_a_margin_of_half_a_point():
    found = wargame.resolve(fixture("battle-troop")).to_dict()
    plays, result = found["plays"], [*map(Fraction, found["odds"]["result"].values())]
    assert not found["exact"] and sum(result) == 1
    assert all((each * plays).denominator == 1 for each in result)
    widest = max(1.96 * sqrt(each * (1 - each) / plays) for each in result)
    assert found["margin"] == pytest.approx(widest, rel=1e-3) and widest <= 0.005
    assert found["verdict"].endswith("(an estimate from 40,000 plays, ±0.5 points)")
    assert [*found["odds"]] == ["result", *(f"turn-{n}" for n in range(1, 9))]
    assert [*found["survival"]] == ["Sherman 1", "Sherman 2", "Sherman 3", "Panther", "StuG"]


def test_the_same_file_gives_the_same_estimate_in_any_process_and_once_saved(tmp_path):
    scenario = lines("coc", 3, 3)
    wargame.save(scenario, file := tmp_path / "fight.toml")
    command = [sys.executable, "-m", "wargame", "resolve", file, "--json", "--plays", "900"]
    found = [
        json.loads(subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": seed}))
        for seed in "01"
    ]
    assert found[0] == found[1]
    assert found[0]["odds"] == wargame.resolve(scenario, plays=900).to_dict()["odds"]


def test_an_estimate_that_was_left_off_and_taken_up_again_is_the_same():
    found = Forecast(Play(melee(3)), rough=True)
    for stop_after in (3, 70, 30):
        assert len([*islice(found.refine(), stop_after)]) == stop_after
    assert found.plays < 40_000 and max(found.refine()) == 1
    assert found.odds == wargame.resolve(melee(3)).odds


def test_an_estimate_never_shows_a_certainty():
    found = wargame.resolve(duel(turns=1, steps=[shot("Panther", "Cromwell")]), plays=50)
    assert "Orange <0.1%" in found.verdict and found.margin > 0.1


def test_where_every_play_is_new_the_work_stops_and_the_margin_says_so(monkeypatch):
    monkeypatch.setattr(limits, "SAMPLED_RULINGS", 300)
    found = wargame.resolve(scenario := fixture("battle-troop"))
    assert (
        found.plays < 40_000 and found.margin > 0.005 and f"{found.plays:,} plays" in found.verdict
    )
    assert wargame.resolve(scenario, plays=5000).plays == 5000


@pytest.mark.parametrize("plays", [0, -1, 1.5, "many", limits.MOST_PLAYS + 1])
def test_a_bad_number_of_plays_is_refused(plays):
    with pytest.raises(wargame.InputError, match="plays: should be a whole number from 1"):
        wargame.resolve(duel(), plays=plays)


def test_options_that_cannot_be_solved_are_ranked_by_playouts_that_share_their_dice():
    scenario = melee(4).changed({"victory.win": "B0.status is not fighting", "turns": 3})
    fire, idle = shot("A0", "B0"), {"label": "Wait"}
    steps = [{"options": [idle, fire, fire | {"label": "Fire as well"}]}, *scenario.steps[1:]]
    found = wargame.resolve(
        scenario.changed(
            {"steps": steps, "victory.lose": melee(4).victory.win[0].replace("B", "A")}
        )
    )
    first, second, last = found.advice()
    assert first.outlook.plays and first.outlook == second.outlook
    assert (first.close, second.close, last.close, last.title) == (False, True, False, "Wait")
    assert (found.best, found.assumes) == (None, "Every decision from here takes its first option.")


def test_an_order_with_too_many_outcomes_to_list_is_rolled_in_each_play():
    man = {"like": "mg-traverse.targets", "enemy": True, "fields": {"at": (6, 7)}}
    gun = {"name": "Gun", "fields": {"weapon": "LMG", "at": (2, 7)}}
    crowd = Scenario(
        game="mg", turns=1, units=[gun, *(man | {"name": f"Man {n}"} for n in range(18))]
    )
    alone = wargame.resolve(crowd.changed({"units": crowd.units[:2]}))
    found = wargame.resolve(crowd, plays=2000)
    assert alone.exact and 0.1 < alone.survival["Man 0"] < 0.9
    assert found.survival["Man 17"] == pytest.approx(alone.survival["Man 0"], abs=0.045)


def positions(game):
    """The battles that a few turns of random legal orders pass through."""
    for seed in range(2):
        random, dice = Random(seed), Roller(seed)
        battle = Battle(crowded(game, seed, 5, 6) if game != "ir" else night_huddle(seed))
        for step in range(60):
            if not battle.over and (orders := battle.orders(random.choice([*battle.units]))):
                shots = [each for each in orders if each.id in ("fire", "sight", "swing")]
                battle = battle.give(random.choice(shots or orders), dice).paid_up(dice)
            if step % 12 == 11:
                yield (battle := battle.end_turn(dice))


def night_huddle(seed):
    """Close enough for many lamps to light each unit."""
    scenario = crowded("ir", seed, 5, 1)
    closer = {
        f"units.{n}.fields.at": tuple(each / 3 for each in unit.fields.at)
        for n, unit in enumerate(scenario.units)
    }
    return scenario.changed(closer | {"victory.judged": "at-the-end"})


@pytest.mark.parametrize("game", ["coc", "ir", "as"])
def test_leaving_out_the_bystanders_that_an_order_does_not_mind_changes_nothing(game):
    runs, asked = {}, 0
    for battle in positions(game):
        if game == "coc":
            foes = {
                f"Unit {n}.{k}": v
                for n in range(0, 10, 2)
                if "foe" in battle.units[f"Unit {n}"].controls()
                for k, v in (("must_engage", True), ("foe", f"Unit {n + 1}"))
            }
            battle = battle.declare(foes)
        if id(battle.scenario) not in runs:
            runs[id(battle.scenario)] = StandingOrders(Battle(battle.scenario))
        run = runs[id(battle.scenario)]
        state = run.packing.pack(battle.position)
        for order in (*battle.orders(), *battle.refused()):
            if order.cast.order.minds and order.situation:
                transition = run.giving(order.cast)
                real = explore(order.procedure).map(order.edits).map(run.patch)
                assert (
                    Start(0, state, transition.whole(state)).states
                    == Start(0, state, Stage(real)).states
                )
                (stage,) = Plays(run.memo, [state]).stages(
                    run.memo.number(transition), np.arange(1)
                )
                assert run.memo.stages[stage] is transition.stage(state)
                asked += transition.stage(state) is not transition.alone(state)
    assert asked >= 5


def test_the_upkeep_unit_by_unit_is_the_upkeep_of_the_whole_table():
    lapsed = kept = 0
    for battle in positions("ir"):
        run = StandingOrders(Battle(battle.scenario))
        sighted = {
            f"Unit {n}.{key}": value
            for n in range(10)
            for key, value in (("contact", "by-ir"), ("watching", f"Unit {(n + 3) % 10}"))
        }
        position = battle.position.after(battle.position.declared(sighted))
        edits, reasons = upkeep(battle.scenario, position)
        plays = Plays(run.memo, [state := run.packing.pack(position)])
        run.keep_up(plays, np.arange(1))
        (patch,) = run.upkeep.outcomes(state).weights
        assert (
            plays.states(np.arange(1))
            == [patch.over(state)]
            == [run.packing.pack(position.after(edits))]
        )
        lapsed, kept = lapsed + len(reasons), kept + 10 - len(reasons)
    assert lapsed > 10 and kept > 10


@pytest.mark.parametrize("game", ["coc", "gw"])
def test_an_attack_that_its_hint_calls_too_far_or_hidden_is_refused(game):
    hopeless = 0
    for battle in positions(game):
        for order in (*battle.orders(), *battle.refused()):
            if isinstance(hint := order.cast.order.hint, Attacks):
                pieces = battle.units[order.unit], battle.units[order.target]
                if not hint.near(battle.ground, order.book, *pieces):
                    assert order.refusal
                    hopeless += 1
    assert hopeless > 20


@pytest.mark.parametrize("game", games())
def test_a_table_with_no_units_or_one_side_has_an_answer(game):
    one_side = crowded(game, 0, 1, 0)
    for scenario in (Scenario(game=game), one_side.changed({"units": one_side.units[:1]})):
        assert wargame.resolve(scenario).to_dict()["odds"]["result"] == {"undecided": "1"}
