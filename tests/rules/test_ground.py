"""The ground between pieces, in each game that is played on an open table."""

from random import Random

import pytest
import shapely

import wargame
from tests.rules.test_every_section import zones_of
from wargame.core.terrain import Terrain
from wargame.dice import Replay
from wargame.forms.adding import with_another

SHOTS = {
    "coc-turrets": "firer",
    "gw-shooting": "guns.0",
    "ir-sperber": "firer",
}


def lined_up(id, terrain, **more):
    """A firer at [20, 10] that faces a target at [20, 26]."""
    firer = SHOTS.get(id, "firer")
    places = {f"{firer}.at": (20, 10), f"{firer}.heading": 0, "target.at": (20, 26)}
    return wargame.section(id).situation().changed({**places, "terrain": terrain, **more})


def across(kind, y, depth=1):
    return {"kind": kind, "at": (20, y), "width": 12, "depth": depth}


@pytest.mark.parametrize("id", SHOTS)
@pytest.mark.parametrize(("depths", "seen"), [([6], True), ([6.5], False), ([3, 3.5], False)])
def test_sight_passes_through_six_inches_of_wood(id, depths, seen):
    woods = [across("wood", 15 + 6 * n, depth) for n, depth in enumerate(depths)]
    ruling = wargame.resolve(lined_up(id, woods))
    assert ruling.allowed == seen
    assert seen or 'only 6" of wood' in ruling.verdict
    assert f"{id.partition('-')[0]}.sight.wood" in [each.id for each in ruling.assumptions]


@pytest.mark.parametrize(
    ("terrain", "need"),
    [
        (across("hedge", 23.5), 7),  # Its far side is 2" from the target.
        (across("wall", 23.5), 9),
        (across("wall", 23.4), 5),
        (across("wall", 27), 5),  # Behind the target, so the fire does not cross it.
        (across("wall", 11), 5),
    ],
)
def test_a_hedge_or_wall_covers_a_vehicle_close_behind_it(terrain, need):
    assert wargame.resolve(lined_up("coc-turrets", [terrain])).needs == f"{need}+ on 2D6"


@pytest.mark.parametrize(("kind", "cover"), [("hedge", "light"), ("wall", "hard")])
def test_it_covers_a_team_too(kind, cover):
    behind = lined_up("coc-infantry", [across(kind, 24)], weapon="coaxial-mg")
    declared = behind.changed({"terrain": [], "target.cover": cover})
    assert wargame.resolve(behind).odds == wargame.resolve(declared).odds


@pytest.mark.parametrize(("y", "need"), [(24, 4), (28, 3)])
def test_a_hedge_conceals_a_landship_only_from_across_it(y, need):
    assert wargame.resolve(lined_up("gw-shooting", [across("hedge", y)])).needs.endswith(f"{need}+")


@pytest.mark.parametrize(
    ("unit", "kind", "y"),
    [("Jeep", "wall", 15.5 - 1.2), ("Jeep", "crater", 10 + 12), ("Tiger I", "wall", 10 + 7)],
)
def test_wheels_stop_where_tracks_go_on(unit, kind, y):
    s = lined_up("coc-turrets", [across(kind, 16)], movement_dice=1, **{"firer.unit": unit})
    after = wargame.section(s.section).carry_out(s, "move", Replay("6"))
    assert after.firer.at == pytest.approx((20, y), abs=1e-3)


@pytest.mark.parametrize(
    ("order", "role", "y"), [("drive", "firer", 13), ("target-moves", "target", 23)]
)
def test_a_vehicle_stops_short_of_a_building_at_night(order, role, y):
    barns = [across("building", 14), across("building", 22)]
    s = lined_up("ir-sperber", barns, **{"target.heading": 180, "target.kind": "vehicle"})
    after = wargame.section(s.section).carry_out(s, order, Replay(""))
    assert after.get(role).at == pytest.approx((20, y), abs=1e-3)


@pytest.mark.parametrize(
    ("id", "given"),
    [
        ("coc-turrets", {}),
        ("coc-infantry", {"weapon": "coaxial-mg"}),
        ("gw-shooting", {}),
        ("gw-shooting", {"target.unit": "Field gun", "target.heading": 70}),
    ],
)
def test_the_zones_agree_with_the_ruling_among_woods_and_walls(id, given):
    section, random, compared = wargame.section(id), Random(id), set()
    for _ in range(8):
        s = lined_up(id, [], **given).changed({"terrain": [*strewn(random)]})
        zones = zones_of(section, s)[1]
        edges = shapely.union_all([each.shape.boundary for each in zones])
        for terrain in s.terrain * 10:
            at = tuple(min(max(each + random.uniform(-6, 6), 0), 48) for each in terrain.at)
            if edges.distance(point := shapely.Point(at)) > 0.02:
                ruling = section.resolve(s.changed({section.lesson.aim: at}))
                drawn = [zone.chance for zone in zones if zone.shape.contains(point)]
                assert drawn == ([ruling.chance] if ruling.allowed else []), (s, at)
                compared.add(ruling.chance)
    assert len(compared) >= 4


def strewn(random):
    yield Terrain(kind="wall", at=(20.5, 24.7), width=5, depth=0.5, heading=random.uniform(-50, 50))
    for kind in ("wood", "wood", "wood", "hedge", "wall", "trench", "crater"):
        at, width = (random.uniform(5, 35), random.uniform(5, 35)), random.uniform(3, 12)
        depth = random.uniform(3, 10) if kind in ("wood", "crater") else 1
        yield Terrain(kind=kind, at=at, width=width, depth=depth, heading=random.uniform(0, 359))


def test_a_ruling_says_why_a_wall_gave_no_cover():
    reasons = wargame.resolve(lined_up("coc-turrets", [across("wall", 22.5)])).reasons
    assert any('centre is 3" behind the wall' in each.text for each in reasons)


def test_a_forced_move_names_what_stops_it():
    jeep = {"target.unit": "Jeep", "target.heading": 180, "target.bolting": 20}
    s = lined_up("coc-turrets", [across("hedge", 20)], **jeep)
    wargame.section(s.section).carry_out(s, "bolt", dice := Replay(""))
    assert '4.3" ahead, where it meets the hedge' in dice.log[0].label


def test_added_terrain_does_not_take_the_name_of_the_last():
    farm = lined_up("gw-shooting", [{"name": "Farm", "at": (40, 40)}])
    assert [each.name for each in with_another(farm, "terrain").terrain] == ["Farm", ""]
