"""A game made by `wargame new`, with the tutorial's rule added, as another process finds it."""

import os
import re
import shutil
import subprocess
import sys
import tomllib

import pytest
from click.testing import CliRunner

from tests.support import ROOT
from wargame.cli import main

_BLOCK = re.compile(r"```\w+\n# (Add to|Write) (\S+)\n(.*?)```", re.DOTALL)


def make(folder):
    """With the entry point that pip would record, and the tutorial's files."""
    assert CliRunner().invoke(main, ["new", str(folder)]).exit_code == 0
    project = tomllib.loads((folder / "pyproject.toml").read_text())["project"]
    (record := folder / "wargame_muskets-0.1.0.dist-info").mkdir()
    (record / "METADATA").write_text(f"Name: {project['name']}\nVersion: 0.1.0\n")
    ((group, points),) = project["entry-points"].items()
    lines = [f"[{group}]", *(f"{name} = {value}" for name, value in points.items())]
    (record / "entry_points.txt").write_text("\n".join(lines))
    blocks = _BLOCK.findall((ROOT / "docs" / "tutorial.md").read_text("utf-8"))
    assert len(blocks) == 4 and sum(code.count("\n") for *_, code in blocks) < 100
    for verb, name, code in blocks:
        with (folder / "wargame_muskets" / name).open("w" if verb == "Write" else "a") as file:
            file.write(code)
    return folder


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    return make(tmp_path_factory.mktemp("club") / "muskets")


def run(game, *arguments):
    env = {**os.environ, "PYTHONPATH": str(game), "PYTHONUTF8": "1"}
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, cwd=game, env=env, capture_output=True, encoding="utf-8")


def test_its_own_tests_pass(game):
    assert "3 passed" in run(game, "-m", "pytest", "-q", "tests").stdout


def test_it_gets_pages_quizzes_links_handouts_and_battles(game):
    script = """
import json, tomllib, wargame
from fractions import Fraction
from wargame.files import house_rules, workbook

charge = wargame.section("muskets-charge").opening
assert wargame.resolve(charge).chance == Fraction(21, 36) * Fraction(255, 256)
assert wargame.load(wargame.link(charge)) == charge and "58.1%" in wargame.handout(charge, frames=9)
for page in ("muskets-charge", "muskets-volley"):
    for cell in json.loads(workbook.notebooks()[page])["cells"]:
        exec(cell["source"] if cell["cell_type"] == "code" else "")
(tasks := panel.tasks()).open(0)
tasks.attempt.change({"firer.at": (36, 24)})
(quiz := panel.quiz()).start.click()
assert "Done!" in tasks.attempt.goals.value and quiz.sitting.question and not panel.tab.problem
assert "The charge" in wargame.contents().still() and "left out" not in wargame.contents().still()

table = wargame.Player("muskets-skirmish")
table.pick("Lights")
assert "Charge (Militia)" in table.playing.orders.html
table.playing.workbook.widget.value = "them"
table.playing.moves.receive({"press": "end"})
assert table.play.at > 1 and not table.tab.problem, table.tab.problem
assert 0.05 < wargame.resolve(table.scenario, plays=500).chance < 0.95
wargame.Builder("muskets").setting_up.adders.receive({"press": "add", "text": "us"})
wargame.Rulebook().game.widget.value = "muskets"
mine = house_rules.HouseRules(values={"muskets.range": 9})
assert tomllib.loads(house_rules.to_text(mine))["games"] == ["muskets"]
"""
    assert not run(game, "-c", script).stderr
    assert "fires at an enemy" in run(game, "-m", "wargame", "quiz", "muskets-volley").stdout
    assert (
        "charge.toml: has no [[drills]]"
        in run(game, "-m", "wargame", "quiz", "muskets-charge").stderr
    )


@pytest.mark.parametrize(
    ("file", "old", "new", "told"),
    [
        ("data/game.toml", "title =", "# title =", "game.toml: title: is missing"),
        ("data/game.toml", "credit =", "credit ", "game.toml: is not valid TOML"),
        (
            "data/sections/volley.toml",
            "order =",
            "ordr = 1\norder =",
            "volley.toml: ordr: is not a key",
        ),
        ("data/sections/volley.toml", '"firer.men"', '"fire.men"', "volley.toml: first: unknown"),
        ("data/values.toml", '= "stated"', '= "said"', "values.toml: muskets.range.status: "),
        (
            "data/values.toml",
            "muskets.range",
            "muskets.rang",
            "values.toml: muskets.range: is used",
        ),
        ("volley.py", "import dist", "import dust", "volley.py: line 3: ImportError"),
    ],
)
def test_a_mistake_names_its_place_and_leaves_the_other_games_working(
    game, tmp_path, file, old, new, told
):
    broken = shutil.copytree(game, tmp_path / "muskets", ignore=shutil.ignore_patterns("*.pyc"))
    path = broken / "wargame_muskets" / file
    path.write_text(path.read_text().replace(old, new, 1))
    script = '''
import wargame
from wargame.files import house_rules
from wargame.render import navigation
mine = house_rules.parse(b"""
format = 1
kind = "house-rules"
values = { muskets.hit.long = 5, coc.to-hit.open = 6 }
""")
print(navigation.contents({}).striptags())
print(wargame.resolve(mine.applied_to(wargame.section("coc-turrets").opening)))
'''
    said = run(broken, "-c", script).stdout
    assert told in said and "Assault" in said and "Needs 8+" in said


@pytest.mark.parametrize(
    ("name", "told"), [("coc", "already a game"), ("9 lives", "will not do"), ("here", "exists")]
)
def test_a_name_that_will_not_do_writes_nothing(tmp_path, name, told):
    (tmp_path / "here").mkdir()
    assert told in CliRunner().invoke(main, ["new", str(tmp_path / name)]).stderr
    assert [each.name for each in tmp_path.rglob("*")] == ["here"]
