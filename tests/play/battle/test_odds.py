from collections import Counter
from math import sqrt

import pytest

import wargame
from tests.play.battle import icepool_duel, reference
from tests.play.battle.cases import KILL, duel, every_scenario, fixture, melee, shot, tank
from wargame import Play, Scenario
from wargame.core import catalogue
from wargame.dice import explore
from wargame.play.battle import limits
from wargame.play.forecasts.forecast import Forecast, forecast
from wargame.play.odds.scripted import Scripted
from wargame.rules import ruleset

FIGURES = {"ap": (14, 7), "armour": (11, 7)}
"""Of the Panther and the Cromwell in `duel`."""


def staged(section, order):
    """A section's opening as a scenario of one step."""
    opening, game = section.opening, catalogue.game_of(section.id).id
    units, cast = [], {}
    for role in section.roles:
        held = opening.get(role)
        pieces = held if isinstance(held, tuple) else [*filter(None, [held])]
        names = [piece.__dict__.get("name") or f"{role} {n}" for n, piece in enumerate(pieces)]
        like = f"{section.id}.{role}"
        units += [
            {"name": n, "like": like, "fields": p} for n, p in zip(names, pieces, strict=True)
        ]
        if pieces or held == ():
            cast[role] = names if isinstance(held, tuple) else names[0]
    given = {name: opening.get(name) for name in opening.controls() if name not in section.roles}
    ground = {name: given.pop(name) for name in ruleset(game).ground.model_fields if name in given}
    step = {"section": section.id, "order": order, "cast": cast, "fields": given}
    return Scenario(game=game, ground=ground, units=units, steps=[step])


@pytest.mark.parametrize("id", list(catalogue.lessons()))
def test_each_order_of_each_section_does_in_a_scenario_what_it_does_alone(id):
    section = wargame.section(id)
    for order in section.orders:
        scenario = staged(section, order.id)
        start, (move,) = (script := Play(scenario).script).start.position, script.moves()
        given, ours, expected = move.ready(start).order, Counter(), Counter()
        for changes, chance in explore(given.procedure).fractions().items():
            ours[tuple(map(start.after(given.edits(changes)).__getitem__, start.holders))] += chance
        world = {name: start[name] for name in start.holders}
        for after, chance in reference.after(scenario, scenario.steps[0], world):
            expected[tuple(after.values())] += chance
        assert ours == expected


def test_a_scenario_of_one_step_has_its_sections_odds():
    scenario = staged(wargame.section("coc-turrets"), "fire")
    fates = wargame.resolve(wargame.section("coc-turrets").opening).odds["target"]
    ends = {"win": "target 0.status is knocked-out", "lose": "target 0.status is exploded"}
    odds = wargame.resolve(scenario.changed({"victory": ends})).odds["result"]
    assert (odds["win"], odds["lose"]) == (fates["knocked-out"], fates["exploded"])


@every_scenario
def test_the_odds_are_those_of_a_search_that_forgets_nothing(name):
    scenario = wargame.scenario(name)
    if name == "coc-duel":
        scenario = scenario.changed({"turns": 2})
    assert wargame.resolve(scenario).odds["result"] == reference.scripted(scenario)


def test_twelve_phases_of_a_duel_agree_with_icepool():
    expected = icepool_duel.odds(**FIGURES, phases=12)
    assert wargame.resolve(duel(turns=12)).odds["result"] == expected


@every_scenario
def test_each_turn_sums_to_one_and_no_win_is_taken_back(name):
    scenario = wargame.scenario(name)
    found = wargame.resolve(scenario)
    turns = [found.odds[f"turn-{n}"] for n in range(1, scenario.turns + 1)]
    assert all(sum(odds.values()) == 1 for odds in turns)
    wins = [odds.get("win", 0) for odds in turns]
    assert wins == sorted(wins) and 0 < wins[-1] < 1
    assert found.swing() == [wins[-1]], "working backwards must agree with working forwards"


def test_the_odds_after_a_turn_are_those_of_a_scenario_that_ends_there():
    assert wargame.resolve(duel()).odds["turn-2"] == icepool_duel.odds(**FIGURES, phases=2)


@every_scenario
def test_seeded_plays_win_as_often_as_the_odds_say(name):
    scenario, plays, wins = wargame.scenario(name), 200, 0
    play, chance = Play(scenario), wargame.resolve(scenario).chance
    for play.seed in range(plays):
        play.restart()
        play.finish()
        wins += play.result == "win"
    assert abs(wins - plays * chance) < 3.5 * sqrt(plays * chance * (1 - chance))


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("mg-truck", {"turns": 3}),
        ("gw-landship-crossing", {"steps.0.first_turn": 2}),
        ("gw-a7v", {"turns": 3, "steps.0.first_turn": 2}),
        ("as-smoke-and-barrage", {}),
    ],
)
def test_advice_matches_a_brute_force_search(name, changes):
    scenario = wargame.scenario(name).changed(changes)
    odds = list(reference.search(scenario, reference.best))
    expected = [each.get("win", 0) for each in odds]
    found = wargame.resolve(scenario)
    advice = found.advice()
    assert {each.option: each.chance for each in advice} == dict(enumerate(expected, start=1))
    assert advice[0].chance == found.best == reference.best(odds).get("win", 0)


def shot_or_not(firer, target, **more):
    """A shot now, or a change of facing that may serve better."""
    turn = {"label": "Face about", "set": {f"{firer}.heading": 0}}
    return {"options": [shot(firer, target), turn, shot(firer, target, order="hold-fire")], **more}


def two_sided():
    """Small scripts in which both sides have a choice, with draws that they may play for."""
    flanked = [tank("Panther", (30, 10), 90, armour=7), tank("Cromwell", (30, 34), 180, ap=11)]
    both = [shot_or_not("Panther", "Cromwell"), shot_or_not("Cromwell", "Panther")]
    yield duel(turns=2, units=flanked, steps=both)
    yield duel(turns=2, units=flanked, steps=both[::-1])
    yield duel(turns=1, steps=[both[0] | {"by": "them"}, both[1] | {"by": "us"}])
    gw = wargame.scenario("gw-a7v").changed({"turns": 3, "steps.0.first_turn": 2})
    steps = [each.changed({"by": "them"}) if each.options else each for each in gw.steps]
    yield gw.changed({"steps": steps})


@pytest.mark.parametrize("scenario", list(two_sided()))
def test_each_side_takes_its_own_best_option_as_in_a_brute_force_expectiminimax(scenario):
    odds, found = list(reference.search(scenario, reference.best)), wargame.resolve(scenario)
    first = next(step for step in scenario.steps if step.first_turn == 1)
    best = reference.best(odds, reference.theirs(scenario, first))
    advice = found.advice()
    assert {each.option: each.outlook[:2] for each in advice} == {
        option: (each.get("win", 0), each.get("lose", 0)) for option, each in enumerate(odds, 1)
    }
    assert found.best == best.get("win", 0) and odds[advice[0].option - 1] == best
    assert found.now() == advice[0].outlook, "the banner and the advice assume the same"


def test_an_enemy_with_a_choice_does_not_hold_its_fire():
    scenario = fixture("script-enemy-choice")
    only_firing = scenario.changed({"steps.1.options": scenario.steps[1].options[:1]})
    assert wargame.resolve(scenario).best == wargame.resolve(only_firing).chance
    found = Forecast(play := Play(scenario))
    play.step("1 1")
    assert [each.title for each in found.advice()] == ["Fire", "Hold fire"]
    assert {each["by"] for each in found.to_dict()["advice"]} == {"them"}


def test_only_a_decision_can_be_given_to_a_side():
    with pytest.raises(wargame.InputError, match="step 1: by: says whose decision"):
        duel(steps=[shot("Panther", "Cromwell", by="them")])


def test_a_swing_is_split_into_choice_and_luck():
    scenario = duel(
        turns=1, steps=[shot_or_not("Panther", "Cromwell"), shot("Cromwell", "Panther")]
    )
    fire, _, hold = (each.get("win", 0) for each in reference.search(scenario, reference.best))
    found = Forecast(play := Play(scenario))
    play.step(KILL)
    assert [(each.choice, each.luck) for each in found.review()] == [(0, 1 - fire)]
    play.restart()
    play.step(option=3)
    play.step("1 1")
    assert [(each.choice, each.luck) for each in found.review()] == [(hold - fire, 0), (0, -hold)]


def test_each_units_chance_of_surviving_is_exact():
    scenario = duel(turns=2)
    odds = icepool_duel.odds(**FIGURES, phases=2)
    found = wargame.resolve(scenario)
    assert found.survival == {"Panther": 1 - odds["lose"], "Cromwell": 1 - odds["win"]}
    # A third tank, which no condition names.
    units = [*scenario.units, tank("Sherman", (40, 10))]
    steps = [shot("Cromwell", "Sherman"), shot("Panther", "Cromwell")]
    wrecked = {"win": "Sherman.status is not fighting"}
    shot_at_once = duel(turns=1, units=units, steps=steps[:1], victory=wrecked)
    found = wargame.resolve(duel(turns=1, units=units, steps=steps))
    assert found.survival["Sherman"] == 1 - reference.scripted(shot_at_once)["win"] < 1
    assert found.survival_margin == 0


def test_a_landship_should_push_only_when_two_inches_save_it_a_turn():
    scenario = wargame.scenario("gw-landship-crossing")
    for left, best in ((6, "Push it"), (8, 'Keep a steady 4"')):
        ahead = scenario.changed({"units.0.fields": {"travelled": 24 - left, "at": (29 - left, 7)}})
        assert wargame.resolve(ahead).advice()[0].title == best


def test_only_state_that_is_read_later_is_chained():
    few = wargame.resolve(wargame.scenario("coc-duel"))
    assert few.states <= 366
    lines = [
        "Panther.status is not fighting",
        "Panther.engine_damaged is yes and Panther.shock is 3",
    ]
    assert wargame.resolve(few.scenario.changed({"victory.lose": lines})).states > few.states


def test_a_field_that_is_first_read_in_the_last_step_is_kept_until_then():
    drive = shot("Cromwell", "Panther", first_turn=3, fields={"movement_dice": 1})
    scenario = duel(steps=[shot("Panther", "Cromwell", last_turn=2), drive])
    assert wargame.resolve(scenario).odds["result"] == reference.scripted(scenario)


def test_a_sighting_is_lost_when_another_step_turns_the_light_away():
    scenario = wargame.scenario("ir-uhu-and-panthers")
    dark = {"first_turn": 2, "last_turn": 2, "set": {"Uhu.lamp": 180}}
    scenario = scenario.changed({"turns": 4, "steps": (dark, *scenario.steps)})
    assert wargame.resolve(scenario).odds["result"] == reference.scripted(scenario)


def test_the_swing_follows_the_dice_and_the_umpire():
    found = Forecast(play := Play(duel()))
    play.step("1 1")
    play.declare({"Cromwell.shock": 3})
    play.step("1 1")
    play.step(KILL)
    reply_first = [shot("Cromwell", "Panther"), shot("Panther", "Cromwell", last_turn=2)]
    shaken = [tank("Panther", (30, 10)), tank("Cromwell", (30, 34), 180, shock=3)]
    rest = [duel(), duel(steps=reply_first), duel(steps=reply_first, units=shaken)]
    expected = [wargame.resolve(each).chance for each in (*rest, duel(turns=2, units=shaken))]
    assert found.swing() == [*expected, 1]


def test_exact_odds_that_would_be_slow_are_given_up_early():
    shares = []
    found = Forecast(Play(melee()), shares.append, rough=True)
    exact_work = shares[: next(n for n in range(1, len(shares)) if shares[n] < shares[n - 1])]
    assert not found.exact and max(exact_work) < 0.15
    found.play.finish()
    assert 0 < found.swing()[0] < 1 and found.swing()[-1] in (0, 1)


@pytest.mark.parametrize("limit", limits.Effort._fields)
def test_past_each_limit_on_the_work_the_odds_are_sampled(monkeypatch, limit):
    exact, most = wargame.resolve(duel()), {"megabytes": 0, "units": 1}.get(limit, 20)
    monkeypatch.setattr(Scripted, "effort", limits.SCRIPTED._replace(**{limit: most}))
    found = wargame.resolve(duel())
    assert exact.exact and not found.exact and abs(found.chance - exact.chance) < 2 * found.margin


def test_progress_is_reported_as_the_work_goes_on():
    shares = []
    forecast(duel(turns=12), shares.append)
    assert min(shares) == 0 and 0.9 < max(shares) <= 1 and len(set(shares)) >= 24


def test_a_scenarios_own_values_count_and_are_listed():
    found = wargame.resolve(duel(turns=1, values={"coc": {"to-hit": {"open": 12}}}))
    assert found.odds["result"] == reference.scripted(found.scenario)
    changed = [each["id"] for each in found.to_dict()["assumptions"] if each["changed"]]
    assert changed == ["coc.to-hit.open"]


def test_a_lost_main_gun_does_not_hide_what_the_coaxial_mg_reads():
    """The gunner's lost activations no longer matter to the gun, but still do to his MG."""
    team = {"name": "Team", "enemy": True, "fields": {"at": [26, 26], "men": 1}}
    coaxial = {"section": "coc-infantry", "cast": {"firer": "Panther", "target": "Team"}}
    start = duel(turns=1)
    steps = [shot("Cromwell", "Panther"), {"set": {"Cromwell.at": [44, 30]}}]
    steps += [shot("Panther", "Cromwell"), coaxial | {"fields": {"weapon": "coaxial-mg"}}]
    units = [start.units[0].changed({"fields.armour": 2}), start.units[1], team]
    victory = {"win": "Team.men is 0", "lose": "Panther.status is not fighting"}
    scenario = start.changed({"turns": 2, "units": units, "steps": steps, "victory": victory})
    assert wargame.resolve(scenario).odds["result"] == reference.scripted(scenario)


def test_wounds_add_up_once_a_condition_reads_them():
    victory = {"win": "Cromwell.wounds at least 2", "lose": "Cromwell.status is not fighting"}
    scenario = duel(turns=2).changed({"victory": victory, "values": {"coc.crew-holds": 9}})
    found = wargame.resolve(scenario)
    assert found.odds["result"] == reference.scripted(scenario) and found.chance > 0
