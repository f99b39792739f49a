"""A saved play outlasts a change in the rules."""

import tomllib

import pytest

import wargame
from tests.play.battle.cases import SCRIPTS
from tests.released.test_format_1 import ENDS, FOLDER, saved_again
from tests.test_cli import run
from wargame.files import documents, storage


def finished(name):
    (play := wargame.Play(wargame.scenario(name), seed=2)).finish()
    return play


def positions(play):
    return [moment.battle.position for moment in play.past]


def test_each_step_records_what_it_changed():
    play = wargame.Play(wargame.scenario("coc-duel"))
    play.step("1 1", option=2)
    (entry,) = saved_again(play.saved())["played"]
    assert entry["changes"].keys() == {"Panther.turret", "Panther.fired"}


OTHER_RULES = {
    "coc": {"coc.save": 1, "coc.to-hit.open": 12, "coc.hit.he": 7, "coc.smoke.width": 9},
    "gw": {"gw.to-hit.trained": 7, "gw.push.distance": 5},
    "ir": {"ir.uhu.range": 1},
    "as": {"as.smoke.most": 1, "as.dug-in": ["red", "red"], "as.damage.per-symbol": 3},
}


@pytest.mark.parametrize("name", [name for name in SCRIPTS if not name.startswith("mg")])
def test_no_change_of_the_rules_alters_a_saved_play(name):
    play = finished(name)
    other = play.saved().changed({"values": OTHER_RULES[play.scenario.game]})
    again = wargame.Play(storage.from_document(saved_again(other)))
    assert (positions(again), again.result) == (positions(play), play.result)
    assert saved_again(again.saved())["played"] == saved_again(play.saved())["played"]
    assert any("kept as it was played" in line.label for each in again.past for line in each.log)


def test_a_record_is_checked_like_any_other_input():
    document = saved_again(finished("coc-duel").saved())
    document["played"][0]["changes"] = {"Panther.shock": 99}
    with pytest.raises(wargame.InputError, match=r"played entry 1: changes.Panther.shock"):
        storage.from_document(document)


@pytest.fixture
def outlawed(tmp_path):
    """A released play, with no records, under a value that forbids the field gun its first shot."""
    document = tomllib.loads((FOLDER / "plays" / "gw-landship-crossing.toml").read_text("utf-8"))
    document["values"]["gw"]["arc"]["carriage"] = 10
    documents.write(file := tmp_path / "play.toml", documents.to_toml(document))
    return file


def test_a_step_that_is_now_illegal_is_named_and_every_entry_is_kept(outlawed):
    play = wargame.Play(scenario := wargame.load(outlawed))
    said = wargame.resolve(scenario).to_dict()["snag"]
    assert f"entry {play.at + 1} is no longer allowed: The field gun fires" in said
    assert "out of arc" in said and said in wargame.Player(scenario).text()
    dice = [each.dice for each in scenario.played]
    assert len(dice) == ENDS["gw-landship-crossing"]["steps"] > play.at
    assert [each.get("dice", "") for each in saved_again(play.saved())["played"]] == dice
    play.step()
    assert not play.held and len(play.saved().played) == play.at


def test_the_command_does_not_play_on_over_those_entries(outlawed):
    before = [each.dice for each in wargame.load(outlawed).played]
    ran = run("play", outlawed, "--save", outlawed)
    assert "is no longer allowed" in ran.output
    assert [each.dice for each in wargame.load(outlawed).played] == before
