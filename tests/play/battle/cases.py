"""Small scenarios that several tests share."""

from pathlib import Path

import pytest

import wargame
from wargame import Scenario
from wargame.files import scenarios

SCRIPTS = [name for name in scenarios.names() if not name.endswith(("-club", "-first"))]
every_scenario = pytest.mark.parametrize("name", SCRIPTS)

KILL = "6 6 " + "6 " * 14 + "1 " * 7 + "1"
"""The Panther hits, every strike counts, no armour saves, and the Cromwell is knocked out."""


def fixture(name):
    return wargame.load(Path(__file__).parent / "fixtures" / f"{name}.toml")


def tank(name, at, heading=0, unit=None, **fields):
    fields |= {"unit": unit or name, "at": at, "heading": heading}
    return {"name": name, "like": "coc-turrets.firer", "enemy": heading == 180, "fields": fields}


def shot(firer, target, **more):
    return {"section": "coc-turrets", "cast": {"firer": firer, "target": target}, **more}


def duel(**changes):
    """A Panther and a Cromwell, face to face in the open."""
    usual = {
        "game": "coc",
        "turns": 3,
        "units": [tank("Panther", (30, 10)), tank("Cromwell", (30, 34), 180)],
        "steps": [shot("Panther", "Cromwell"), shot("Cromwell", "Panther")],
        "victory": {
            "win": "Cromwell.status is not fighting",
            "lose": "Panther.status is not fighting",
        },
    }
    return Scenario(**usual | changes)


def melee(tanks=4, turns=8):
    """Each tank fires at the one opposite, and all of their damage matters to the end."""
    units, steps = [], []
    for n in range(tanks):
        units += [tank(f"A{n}", (5 + 5 * n, 10), 0, "Sherman")]
        units += [tank(f"B{n}", (5 + 5 * n, 34), 180, "Cromwell")]
        steps += [shot(f"A{n}", f"B{n}"), shot(f"B{n}", f"A{n}")]
    wiped_out = " and ".join(f"B{n}.status is not fighting" for n in range(tanks))
    return Scenario(game="coc", turns=turns, units=units, steps=steps, victory={"win": wiped_out})
