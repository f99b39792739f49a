import json
from copy import deepcopy
from fractions import Fraction
from pathlib import Path
from random import Random

import pytest

import wargame
from tests.play.battle.cases import KILL, duel, every_scenario, melee, shot, tank
from tests.support import EXAMPLES, ROOT
from tests.test_cli import run
from wargame import InputError, Play
from wargame.cli import options
from wargame.files import documents, scenarios
from wargame.play.battle import tabletop
from wargame.play.forecasts.forecast import Forecast
from wargame.render import narration

FIXTURES = Path(__file__).parent / "fixtures"


def test_the_shipped_scenarios_cover_all_five_games():
    shipped = scenarios.shipped().values()
    assert {each.game for each in shipped} == {"coc", "ir", "gw", "mg", "as"}


@every_scenario
def test_a_saved_play_holds_its_dice_and_opens_where_it_was_left(name, tmp_path):
    play = Play(wargame.scenario(name), seed=11)
    play.finish()
    wargame.save(play.saved(), file := tmp_path / "play.toml")
    again = Play(wargame.load(file), seed=12)
    assert again.saved().played == play.saved().played
    assert wargame.load(file) == play.saved() == wargame.load(wargame.link(play.saved()))
    assert narration.log_text(Forecast(again)) == narration.log_text(Forecast(play))


def test_saving_pins_values_figures_and_each_steps_fields():
    document = scenarios.to_document(duel())
    assert document["values"]["coc"]["save"] == 5
    assert document["readings"]["coc"]["spg-arc"] == "line"
    assert document["units"][0]["fields"]["ap"] == 14
    assert document["steps"][0]["fields"]["movement_dice"] == 0
    assert document["steps"][0]["order"] == "fire"
    assert duel() != duel(turns=2) and duel() != duel(values={"coc.save": 4})


def test_an_optional_field_that_the_umpire_clears_can_be_saved(tmp_path):
    play = Play(wargame.scenario("mg-truck"))
    play.declare({"Truck.durability": None})
    wargame.save(play.saved(), tmp_path / "play.toml")
    assert Play(wargame.load(tmp_path / "play.toml"))["Truck"].durability is None


def test_the_format_1_fixtures_still_mean_the_same():
    # 5+ on 2D6, then the one strike die at 5+ with no armour to save it, then a 6 for two shock.
    scenario = wargame.load(FIXTURES / "scenario-1.toml")
    assert wargame.resolve(scenario).odds["turn-1"]["win"] == Fraction(30 * 2 * 1, 36 * 6 * 6)
    play = Play(wargame.load(FIXTURES / "play-1.toml"))
    assert (play.at, play.result) == (4, "win")
    assert (play["Cromwell"].status, play["Cromwell"].at) == ("knocked-out", (45, 30))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"steps": [{}, shot("Panther", "Cromwel")]}, "step 2: cast.target: unknown unit"),
        ({"steps": [shot("Panther", "Panther")]}, "step 1: cast: Panther has two roles"),
        ({"steps": [{"section": "coc-turrets"}]}, "step 1: cast.firer: is missing"),
        ({"steps": [shot("Panther", "Cromwell", order="fir")]}, "step 1: order: .*'fire'"),
        ({"steps": [{"section": "coc-infantry", "cast": {"target": "Panther"}}]}, "wrong kind"),
        ({"steps": [{"section": "gw-movement"}]}, "step 1: section: .*not of this scenario's"),
        ({"steps": [{"order": "fire"}]}, "step 1: section: is missing"),
        ({"steps": [{"sya": ""}]}, "step 1: sya: .*did you mean 'say'"),
        ({"steps": [{"when": "Panther is dead"}]}, "step 1: when: cannot read"),
        ({"steps": [{"first_turn": 3, "last_turn": 2}]}, "step 1: last_turn"),
        ({"steps": [{"set": {"Panther.shok": 1}}]}, "step 1: set.Panther.shok: .*'shock'"),
        ({"steps": [{"add": {"Panther.at": 1}}]}, r"step 1: add.Panther.at: should be \[x, y\]"),
        ({"steps": [{"add": {"Panther.shock": [1]}}]}, "add.Panther.shock: should be a number"),
        (
            {
                "steps": [
                    {"options": [{}, shot("Panther", "Cromwell", fields={"movement_dice": 9})]}
                ]
            },
            "step 1: option 2: fields.movement_dice",
        ),
        ({"victory": {"win": "Panther.status is fihgting"}}, "victory.win: .*'fighting'"),
        ({"victory": {"win": "Panther.status at least 2"}}, "victory.win: .*not a number"),
        ({"units": [tank("Panther", (1, 1)), tank("panther", (5, 5))]}, "unit 2: name: .*taken"),
        ({"units": [tank("Panzer", (1, 1))]}, "unit 1: fields.unit: unknown unit"),
        ({"ground": {"terrain": [{"at": [99, 1]}]}}, "ground.terrain.0.at: .*off the table"),
        ({"played": [{"dice": "1 1"}, {"dice": "9"}]}, "played entry 2: dice"),
        ({"turns": 101}, "turns: .*100"),
        ({"steps": [{}] * 201}, "steps: .*200"),
        ({"turns": 100, "steps": [{}] * 21}, "turns: makes 2,100 steps"),
    ],
)
def test_a_bad_file_names_its_step_and_field(changes, message):
    with pytest.raises(InputError, match=message):
        duel(**changes)


JUNK = [-1, 0, 2, 7, 1e30, 10**30, 0.5, float("nan"), True, "", "x", "ground", "a.b is c", "é\n<b>"]
JUNK += [[], [[]], [1], [3, 3], ["x"], [{}], {}, {"x": 1}, {"ground.terrain": 1}, {"a.0": []}]


def places(tree):
    for key, value in tree.items() if isinstance(tree, dict) else enumerate(tree):
        yield tree, key
        if isinstance(value, dict | list):
            yield from places(value)


def mutated(document, random):
    document = deepcopy(document)
    everywhere = list(places(document))
    (holder, key), (other, its) = random.choice(everywhere), random.choice(everywhere)
    way = random.randrange(5)
    if way == 0:
        del holder[key]
    elif way == 1 and isinstance(holder, dict):
        holder[random.choice([str(its), f"{key}.0", f"{key}.at", ""])] = holder.pop(key)
    else:
        holder[key] = deepcopy(other[its] if way == 2 else random.choice(JUNK))
    return document


@every_scenario
def test_a_mutated_file_gives_a_clear_error_or_plays(name):
    play = Play(wargame.scenario(name))
    play.declare({f"{play.scenario.units[0].name}.at": (3, 3)})
    play.step()
    saved = scenarios.to_document(play.saved())
    written = documents.parse((scenarios.DATA / "scenarios" / f"{name}.toml").read_bytes())
    random, refused = Random(name), 0
    for attempt in range(120):
        source = written if attempt % 3 else {k: v for k, v in saved.items() if k != "values"}
        try:
            scenario = scenarios.from_document(mutated(source, random))
        except InputError as error:
            assert (error.field or "key" in error.problem) and "\n" not in str(error)
            refused += 1
            continue
        play = Play(scenario)
        play.finish()
        tabletop.board(play.battle, play.now.move)
        documents.to_toml(scenarios.to_document(play.saved()))
        if attempt % 10 == 0:
            assert all(sum(each.values()) == 1 for each in wargame.resolve(scenario).odds.values())
    assert 40 < refused < 120


def test_play_is_the_same_each_time_for_one_seed():
    first, again, other = (run("play", "coc-duel", "--seed", seed).stdout for seed in (4, 4, 5))
    assert first == again != other
    assert "needs 7+" in first and "(coc.average, §15.1.1)" in first
    assert "Stand and fire now" in run("play", "coc-duel", "--seed", 4, "--best").stdout


def test_play_lists_the_shipped_scenarios_and_refuses_what_is_none():
    assert "mg-truck" in run("play").stdout
    assert "did you mean 'coc-duel'" in run("play", "coc-dual").stderr
    assert "not a scenario" in run("play", EXAMPLES / "coc-turrets.toml").stderr


def test_play_can_ask_for_the_dice_go_back_and_save(tmp_path):
    rest = KILL.removeprefix("6 6 ")
    typed = f"1\n1 1\nback\n2\n6 6\n9\n{rest}\n"
    result = run("play", "coc-duel", "--ask", "--save", tmp_path / "p.toml", typed=typed)
    assert "Strike on the front needs 14 × D6" in result.stdout and "no '9'" in result.stderr
    assert "Victory for the Panther" in result.stdout
    (entry,) = wargame.load(tmp_path / "p.toml").played
    assert (entry.option, entry.dice) == (2, KILL)


def test_resolve_takes_a_scenario(tmp_path):
    wargame.save(duel(), file := tmp_path / "duel.toml")
    printed = json.loads(run("resolve", file, "--json").stdout)
    assert Fraction(printed["odds"]["result"]["win"]) == wargame.resolve(duel()).chance
    assert list(printed["odds"]) == ["result", "turn-1", "turn-2", "turn-3"]
    assert "Who has won after each Turn" in run("resolve", file).stdout
    wargame.save(melee(), file)
    assert "an estimate from 40,000 plays" in run("resolve", file).stdout


def test_slow_odds_show_progress_apart_from_the_answer(monkeypatch):
    monkeypatch.setattr(options, "_PATIENCE", 0)
    result = run("resolve", "coc-duel", "--json")
    assert "Working out the odds:  50%" in result.stderr and json.loads(result.stdout)["exact"]


def test_the_file_in_the_manual_loads_and_has_odds(tmp_path):
    text = (ROOT / "docs" / "scenarios.md").read_text("utf-8")
    (file := tmp_path / "manual.toml").write_text(text.split("```toml")[1].split("```")[0], "utf-8")
    assert set(wargame.resolve(wargame.load(file)).odds["result"]) == {"win", "lose", "undecided"}
