"""Listing a unit's orders in a crowded battle of each game, from cold caches."""

from collections.abc import Iterator
from functools import partial
from itertools import product
from random import Random
from statistics import median
from typing import Any

import wargame
from benchmarks.timing import Result, cold
from wargame.core.catalogue import games
from wargame.core.hexmap import HexGround
from wargame.core.piece import Unit
from wargame.rules import ruleset

_UNLISTED: dict[str, list[dict[str, Any]]] = {
    "coc": [{"men": 6}, {"men": 3, "quality": "elite"}],
    "ir": [
        {"kind": "vehicle"},
        {"rig": "vampir"},
        *({"kind": "vehicle", "rig": rig} for rig in ("sperber", "uhu", "blacklight", "tabby")),
    ],
    "mg": [
        {"weapon": "LMG", "rpm": 1200},
        {"weapon": "HMG", "rounds": 200},
        {"speed": 20, "direction": "north-east"},
        {"like": "mg-traverse.targets"},
    ],
}
"""The pieces that have no roster."""


def crowded(game: str, seed: int, a_side: int = 10, buildings: int = 20) -> wargame.Scenario:
    """A free battle, with its units and buildings drawn at random."""
    random, rules = Random(f"{game} {seed}"), ruleset(game)
    rosters = (kind.roster().values() for kind in rules.kinds if issubclass(kind, Unit))
    kinds = [{"unit": each.unit} for roster in rosters for each in roster] + _UNLISTED.get(game, [])
    hexes = rules.ground is HexGround
    spots: list[Any] = random.sample([*product(range(1, 16), range(1, 12))], 2 * a_side + buildings)
    if not hexes:
        spots = [(x * 4.5 + random.random(), y * 4 + random.random()) for x, y in spots]
    units = []
    for number in range(2 * a_side):
        fields = {**random.choice(kinds), "at": spots.pop()}
        if not hexes:
            fields["heading"] = random.uniform(0, 360)
        like = {"like": fields.pop("like")} if "like" in fields else {}
        units.append({"name": f"Unit {number}", "enemy": number % 2 == 1, "fields": fields, **like})
    building = {"kind": "low-building"} if hexes else {"kind": "building", "width": 3, "depth": 2}
    ground = {"terrain": [{**building, "at": at} for at in spots]}
    described: dict[str, Any] = {"game": game, "turns": 8, "units": units, "ground": ground}
    return wargame.Scenario(**described)


_CLUB: dict[str, list[dict[str, Any]]] = {
    "coc": [
        {"unit": n}
        for n in ("Sherman", "Cromwell", "T-34/76", "Panzer IV H", "StuG III", "Panther")
    ],
    "gw": [{"unit": n} for n in ("Mk IV Male", "Mk IV Female", "A7V", "Field gun", "Infantry")],
    "ir": [
        {"kind": "vehicle"},
        {"rig": "vampir"},
        *({"kind": "vehicle", "rig": n} for n in ("sperber", "blacklight")),
    ],
    "as": [{"unit": "81mm mortar"}],
}


def lines(game: str, seed: int, a_side: int = 10, *, mirrored: bool = False) -> wargame.Scenario:
    """A free battle as a club would set it up: two lines, with buildings and a wood between."""
    random, hexes = Random(f"lines {game} {seed}"), ruleset(game).ground is HexGround
    depth = 30 if game == "gw" else 48

    def opposite(at: tuple[float, float]) -> tuple[float, float]:
        return (17 - at[0], 12 - at[1]) if hexes else (72 - at[0], depth - at[1])

    def line() -> list[dict[str, Any]]:
        if hexes:
            spots: list[Any] = [
                (x, random.randint(2, 4)) for x in random.sample(range(2, 16), a_side)
            ]
        else:
            spots = [
                (6 * x + random.random(), random.uniform(3, 8))
                for x in random.sample(range(1, 12), a_side)
            ]
        return [{**random.choice(_CLUB[game]), "at": at} for at in spots]

    ours = line()
    theirs = [each | {"at": opposite(each["at"])} for each in (ours if mirrored else line())]
    units = [
        {
            "name": f"{side} {n}",
            "enemy": side == "Orange",
            "fields": fields | ({} if hexes else {"heading": 180 * (side == "Orange")}),
        }
        for side, listed in (("Blue", ours), ("Orange", theirs))
        for n, fields in enumerate(listed, 1)
    ]
    half = [
        (kind, (random.uniform(8, 64), depth * random.uniform(0.36, 0.5)))
        for kind in ("building", "building", "wood")
    ]
    terrain = [
        {"kind": kind, "at": spot, "width": 7, "depth": 4}
        for kind, at in half
        for spot in (at, opposite(at))
    ]
    ground = {} if hexes else {"table": {"depth": depth}, "terrain": terrain}
    described: dict[str, Any] = {"game": game, "turns": 8, "units": units, "ground": ground}
    return wargame.Scenario(**described)


def _with_rulings(battle: wargame.Battle, unit: str) -> object:
    return [order.ruling for order in battle.orders(unit)]


def run() -> Iterator[Result]:
    for id, game in games().items():
        battles = [wargame.Battle(crowded(id, seed)) for seed in range(3)]
        battles[0].orders()  # Loads the game's code and data.
        cases = [(battle, unit) for battle in battles for unit in list(battle.units)[:6]]
        listed, ruled = (
            [min(cold(partial(work, *case))[0] for _ in range(2)) for case in cases]
            for work in (wargame.Battle.orders, _with_rulings)
        )
        yield Result(
            f"a unit's orders, ten a side among 20 buildings, {game.title}",
            f"{median(listed):.1f} ms, at worst {max(listed):.1f}; "
            f"with every ruling {median(ruled):.1f}, at worst {max(ruled):.0f}",
            "15 ms",
            max(listed) <= 15,
        )
