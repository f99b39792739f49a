"""For each order of a game, a battle in which it may be given."""

from contextlib import suppress
from functools import cache
from random import Random

import wargame
from tests.support import shaken
from wargame.dice import Roller
from wargame.play.battle import Action, editing

_THEIRS = ("target", "targets", "enemies", "teams", "vehicle", "infantry")


def _as_a_battle(section, situation):
    units = []
    for role in section.roles:
        held = situation.get(role)
        for piece in held if isinstance(held, tuple) else [held]:
            name = f"{role} {len(units)}"
            units.append({"name": name, "enemy": role in _THEIRS, "fields": piece})
    kind = wargame.rules.ruleset(situation.game).ground
    ground = {key: situation.get(key) for key in kind.controls() if key in situation.controls()}
    given = {"units": units, "ground": ground, "turns": 2, "victory": {}}
    return wargame.Scenario(game=situation.game, **given)


def _situations(section):
    random = Random(section.id)
    for attempt in range(400):
        situation = shaken(section, random, 4) if attempt else section.opening
        for _ in range(5):
            yield situation
            order = random.choice(section.orders).id
            situation = section.carry_out(situation, order, Roller(random.randrange(999)))


@cache
def battle_for(id, order):
    """A scenario, and the unit to pick, for which the page's own choices make a legal order."""
    section = wargame.section(id)
    for situation in _situations(section):
        with suppress(wargame.InputError):
            if section.resolve(situation, order).allowed:
                scenario = _as_a_battle(section, situation)
                for unit in scenario.units:
                    action = editing.ordered(scenario, Action(), section, order, [unit.name])
                    with suppress(wargame.InputError):
                        wargame.Play(scenario).give(action, Roller(1))
                        return scenario, unit.name
    raise AssertionError(f"no battle allows {order} in {id}")
