"""Battles, sweeps, progress and checks: past their limits, and damaged."""

import subprocess
import sys
from contextlib import suppress
from random import Random

import pytest

import wargame
from tests.files.mutation import mutated
from tests.support import ROOT
from wargame.dice import Roller
from wargame.files import documents, house_rules, progress, storage

STORED = ROOT / "tests" / "play" / "learning"
CAPPED = """
import resource, wargame
from wargame.files import house_rules, progress, storage
resource.setrlimit(resource.RLIMIT_CPU, (10, 10))
resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))

def file(kind, text):
    return f'format = 1\\nkind = "{kind}"\\n{text}'.encode()

def battle(text):
    return storage.from_bytes("big.toml", file("scenario", f'game = "coc"\\n{text}'))

unit = '[[units]]\\nname = "U{0}"\\nfields = {{ unit = "Sherman", at = [{0}, 1] }}\\n'
marks = "".join(f'a{n}="seen"\\n' for n in range(60_000))
check = '[[checked]]\\nid="coc.Panther"\\nvalue={ap=9}\\n'
duel = wargame.scenario("coc-duel")
for attempt in (
    lambda: battle("".join(map(unit.format, range(10_000)))),
    lambda: battle("turns = 1000000000"),
    lambda: battle(unit.format(1) + "[[played]]\\nends_turn = true\\n" * 30_000),
    lambda: wargame.sweep(duel, "Panther.armour", range(10**12)),
    lambda: wargame.sweep(duel, {"Panther.armour": range(200), "Cromwell.armour": range(200)}),
    lambda: wargame.placement(duel, "Panther", spacing=1e-6),
    lambda: wargame.resolve(duel, plays=10**12),
    lambda: progress.parse(file("progress", f"[marks]\\n{marks}")),
    lambda: house_rules.parse(file("house-rules", check * 20_000)),
):
    try:
        attempt()
    except wargame.InputError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")
def test_input_past_a_limit_is_refused_under_a_cap_on_memory_and_time():
    done = subprocess.run([sys.executable, "-c", CAPPED], capture_output=True, text=True)
    assert (done.returncode, len(done.stdout.splitlines())) == (0, 9), done.stderr + done.stdout


def free_play():
    play = wargame.Play(wargame.scenario("coc-first"))
    play.give(play.battle.orders()[0].action, Roller(1))
    play.end_turn()
    saved = play.saved().model_dump(mode="json", exclude_defaults=True, exclude_none=True)
    return documents.to_toml({"format": 1, "kind": "scenario", **saved}).encode()


@pytest.mark.parametrize(
    ("sound", "opened"),
    [
        ((STORED / "progress-1.toml").read_bytes, progress.parse),
        ((STORED / "checked-1.toml").read_bytes, house_rules.parse),
        (free_play, lambda content: wargame.Play(storage.from_bytes("mine.toml", content))),
    ],
    ids=["progress", "checks", "a free play"],
)
def test_a_mutated_file_opens_or_gets_a_clear_error(sound, opened):
    random, content, whole = Random(1), sound(), 0
    opened(content)
    for _ in range(300):
        with suppress(wargame.InputError):
            opened(mutated(content, random))
            whole += 1
    assert 10 < whole < 290
