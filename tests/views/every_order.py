"""For each order of a game, a battle in which it may be given."""

from contextlib import suppress
from functools import cache
from random import Random
from typing import NamedTuple

import wargame
from tests.support import shaken
from wargame.dice import Roller
from wargame.play.battle import Action, Scenario, editing

_THEIRS = ("target", "targets", "enemies", "teams", "vehicle", "infantry")
_DETAILS = {"work-out": {"user": "captured"}}
NEVER_ALLOWED = ("sight-and-fire", "ir-awareness")
"""They are there for the rules to refuse."""


class Case(NamedTuple):
    scenario: Scenario
    unit: str
    button: str = ""
    """With none, it is given as "Another order", with these details."""
    details: tuple = ()


def _as_a_battle(section, situation):
    units = []
    for role in section.roles:
        held = situation.get(role)
        for piece in held if isinstance(held, tuple) else [held]:
            name = piece.name or f"{role} {len(units)}"
            units.append({"name": name, "enemy": role in _THEIRS, "fields": piece})
    kind = wargame.rules.ruleset(situation.game).ground
    ground = {key: situation.get(key) for key in kind.controls() if key in situation.controls()}
    given = {"units": units, "ground": ground, "turns": 2, "victory": {}}
    return Scenario(game=situation.game, **given)


def _situations(section, order, details):
    random = Random(section.id)
    for attempt in range(400):
        situation = shaken(section, random, 4) if attempt else section.opening
        situation = situation.changed(details)
        if order == "fire-at-lamp":
            x, y = situation.get(situation.shooter).at
            rig = {"kind": "vehicle", "rig": "sperber", "at": (x + 6, y), "heading": 270}
            with suppress(wargame.InputError):
                situation = situation.changed({f"target.{k}": v for k, v in rig.items()})
        for _ in range(8):
            yield situation
            given = random.choice(section.orders).id
            situation = section.carry_out(situation, given, Roller(random.randrange(999)))


def _case(scenario, section, order, details):
    battle = wargame.Battle(scenario)
    for name in (*battle.units, ""):
        for each in battle.listed(name) if name else battle.umpires_orders():
            if (each.section, each.id) == (section.id, order) and not each.refusal:
                return Case(scenario, name, each.in_words)
    for name in reversed(battle.units):
        with suppress(wargame.InputError):
            action = editing.ordered(scenario, Action(), section, order, [name])
            wargame.Play(scenario).give(action.changed({"fields": details}), Roller(1))
            return Case(scenario, name, details=tuple(details.items()))
    return None


@cache
def battle_for(id, order):
    section, details = wargame.section(id), _DETAILS.get(order, {})
    if order in NEVER_ALLOWED:
        return Case(_as_a_battle(section, section.opening), section.opening.firer.name)
    for situation in _situations(section, order, details):
        with suppress(wargame.InputError):
            if section.resolve(situation, order).allowed and (
                found := _case(_as_a_battle(section, situation), section, order, details)
            ):
                return found
    raise AssertionError(f"no battle allows {order} in {id}")
