import json
import os
import subprocess
import sys
from collections import Counter

import pytest
from click.testing import CliRunner

import wargame
from tests.play.battle.cases import duel, shot, tank
from tests.support import EXAMPLES, example
from wargame.cli import main


def run(*words, typed=None):
    return CliRunner().invoke(main, list(map(str, words)), input=typed)


def test_resolve_prints_the_ruling_as_text_or_json():
    file = EXAMPLES / "coc-turrets.toml"
    assert run("resolve", file).stdout.startswith("Needs 7+ on 2D6: 58.3%")
    printed = json.loads(run("resolve", file, "--json").stdout)
    assert printed["odds"]["hit"] == {"hit": "7/12", "miss": "5/12"}
    assert printed == wargame.resolve(example("coc-turrets")).to_dict()


def test_a_forbidden_action_is_an_answer_and_not_an_error(tmp_path):
    file = tmp_path / "fast.toml"
    file.write_text('format = 1\nsection = "coc-turrets"\nsituation.movement_dice = 2')
    result = run("resolve", file, "--json")
    printed = json.loads(result.stdout)
    assert (result.exit_code, printed["allowed"], printed["odds"]) == (0, False, {})


def test_bad_input_is_one_line_naming_the_file_and_the_field(tmp_path):
    file = tmp_path / "typo.toml"
    file.write_text('format = 1\nsection = "coc-turrets"\nsituation.firer.unit = "Panter"')
    result = run("resolve", file)
    mend = "situation.firer.unit: unknown unit 'Panter'; did you mean 'Panther'?"
    assert (result.exit_code, result.stdout, result.stderr) == (1, "", f"Error: {file}: {mend}\n")


def test_rules_lists_every_clause_of_the_five_games():
    listed = json.loads(run("rules", "--json").stdout)
    ids = {each["id"] for each in listed}
    assert len(ids) == len(listed)
    by_game = Counter(id.partition(".")[0] for id in ids)
    assert by_game == {"coc": 30, "ir": 31, "gw": 22, "mg": 14, "as": 16}
    assert all(each["section"] and each["summary"] for each in listed)
    assert "coc.lay, §15.1.1" in run("rules").stdout


@pytest.mark.parametrize("words", [["rules"], ["play", "coc-duel"], ["quiz", "coc-turrets"]])
def test_output_to_a_windows_pipe_is_whole_text(words):
    command, env = [sys.executable, "-m", "wargame", *words], {"PYTHONIOENCODING": "cp1252"}
    piped = subprocess.run(command, env=os.environ | env, capture_output=True, check=True)
    assert "−" in piped.stdout.decode("utf-8")


RED = "\x1b[31mRed\x9b2J\r\u202e"


def test_no_control_code_of_a_users_reaches_the_terminal(tmp_path):
    scenario = duel(
        title=RED,
        units=[tank(RED, (30, 10), unit="Panther"), tank("Cromwell", (30, 34), 180)],
        steps=[shot(RED, "Cromwell", say=RED), {"add": {f"{RED}.shock": 1}}],
        victory={},
    )
    wargame.save(scenario, play := tmp_path / "play.toml")
    wargame.save(
        example("coc-turrets").changed({"terrain": [{"name": RED, "at": (18, 15)}]}),
        barn := tmp_path / "barn.toml",
    )
    (key := tmp_path / "key.toml").write_text('format = 1\n"\\u001b[31mRed" = 1')
    sheet = f'name,movement,front,side,top,"{RED}"\n"{RED}",4,1,1,1'
    (units := tmp_path / "units.csv").write_text(sheet, "utf-8")
    for words in (
        ["play", play],
        ["resolve", barn],
        ["resolve", key],
        ["units", units, "--game", "gw"],
    ):
        printed = CliRunner().invoke(main, list(map(str, words)), color=True).output
        assert "[31mRed" in printed
        assert not {*printed} & {*"\x1b\x9b\r\u202e"}
