"""What many tests share."""

from collections import Counter
from fractions import Fraction
from math import prod
from pathlib import Path

import pytest

import wargame
from wargame.core import catalogue
from wargame.core.model import Model
from wargame.dice import NeedDice, Replay
from wargame.forms import controls
from wargame.table.angles import ahead

ROOT = Path(__file__).parent.parent
EXAMPLES = Path(__file__).parent / "examples"

every_section = pytest.mark.parametrize("id", list(catalogue.lessons()))


def example(name):
    return wargame.load(EXAMPLES / f"{name}.toml")


def brute_force(procedure):
    """The odds of `procedure(dice)`, by replaying every way that each die can fall.

    It shares nothing with the exact engine, and is only for a handful of dice.
    """
    odds, waiting = Counter(), [((), ())]
    while waiting:
        faces, sides = waiting.pop()
        try:
            odds[procedure(Replay(faces))] += Fraction(1, prod(sides))
        except NeedDice as need:
            die = need.pool[0]
            waiting += [((*faces, face or "-"), (*sides, len(die.faces))) for face in die.faces]
    return dict(odds)


def drilled(section, drill, random):
    choices = {path: random.choice(values) for path, values in drill.vary.items()}
    return section.change(section.opening, choices)


def any_value(control, random):
    """A value from anywhere in a control's range, often an end of it."""
    if control.optional and random.random() < 0.3:
        return None
    if control.kind == "flag":
        return random.random() < 0.5
    if control.kind == "choice":
        return random.choice(control.choices)
    if control.kind == "point":
        x, y = control.value or (5, 5)
        if control.item is int:
            return x + random.randint(-4, 4), y + random.randint(-4, 4)
        return random.uniform(0, 72), random.uniform(0, 48)
    if control.kind == "words" and control.choices:
        count = random.randint(int(control.low or 0), int(min(control.high or 6, 6)))
        return tuple(random.choices(control.choices, k=count))
    if control.kind in ("whole", "real", "angle"):
        inside = random.uniform(control.low, control.high)
        inside = round(inside) if control.kind == "whole" else inside
        return random.choice([control.low, control.high, inside, inside, inside])
    return control.value


def shaken(section, random, changes=8):
    """The opening, or a drill, with some controls, values and readings set at random."""
    drills, game = section.lesson.teaching.drills, catalogue.game_of(section.id)
    situation = drilled(section, random.choice(drills), random)
    for _ in range(random.randint(0, changes)):
        used = [each.path for each in section.resolve(situation).basis]
        paths = random.choice(
            [
                [each.path for each in controls.main_controls(section, situation)],
                [each.path for each in controls.leaves(situation)],
                used or [f"readings.{id}" for id in game.readings],
            ]
        )
        control = controls.control(section, situation, random.choice(paths))
        try:
            situation = section.change(situation, {control.path: any_value(control, random)})
        except wargame.InputError as error:
            assert "\n" not in str(error)
    return situation


def transformed(situation, *, shift=(0, 0), turn=0, mirror=False):
    """A situation on an open table, moved bodily to the middle of a large one."""
    centre, changes = (300 + shift[0], 300 + shift[1]), {"table": {"width": 600, "depth": 600}}
    sign = -1 if mirror else 1
    for path, (x, y) in situation.spots():
        changes[path] = ahead(centre, turn, y - 24, sign * (x - 36))
        piece_path = path.removesuffix(".at")
        piece: Model = situation.get(piece_path)
        for name, control in piece.controls().items():
            value = getattr(piece, name)
            if control.kind == "angle" and value is not None:
                changes[f"{piece_path}.{name}"] = sign * value + (0 if control.low else turn)
            elif mirror and value in ("left", "right"):
                changes[f"{piece_path}.{name}"] = "left" if value == "right" else "right"
    return situation.changed(changes)
