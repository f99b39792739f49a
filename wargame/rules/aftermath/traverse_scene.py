"""The picture of a traverse: each zone shaded by the chance that the burst gets that far."""

from collections.abc import Iterator
from fractions import Fraction

from wargame.core import hexart, inks
from wargame.core.book import Book
from wargame.core.ruling import Ruling
from wargame.core.scene import Area, Grid, Label, Line, Scene, Shape
from wargame.core.wording import percent, spoken
from wargame.errors import InputError
from wargame.rules.aftermath import damage, zones
from wargame.rules.aftermath.field_of_fire import ZONE_EDGE
from wargame.rules.aftermath.gun import COVERS, Cover
from wargame.rules.aftermath.zones import MOST_TARGETS, Plan, Target, Traverse
from wargame.table.angles import ahead
from wargame.table.hexes import Hex, centre, corners

_AIM = inks.Ink(45, stroke=inks.BLACK, width=2.5)
_BARRIER = inks.Ink(53, stroke="#7a5222", width=5)


def draw(s: Traverse, ruling: Ruling) -> Scene:
    plan = zones.planned(s, Book(s)) if ruling.allowed else None
    tools = [
        s.placing("Pick the target hex", "aim"),
        s.tool("Add a target", lambda at: _added(s, at)),
        s.tool("Remove a target", lambda at: _removed(s, at)),
        s.tool("Change a target's barrier", lambda at: _sheltered(s, at)),
        *s.building_tools(),
    ]
    board = s.board(
        *_zones(s, plan),
        s.line_of_fire(s.aim),
        *_cross_hairs(s.aim),
        *s.gunner.token(enemy=False),
        *_targets(s),
        tools=tools,
    )
    return Scene([board], grids=_grids(s, plan, ruling) if plan and plan.victims else ())


def _added(s: Traverse, at: Hex) -> dict[str, tuple[Target, ...]]:
    if len(s.targets) == MOST_TARGETS:
        raise InputError(f"there are {MOST_TARGETS} already; remove one first", "targets")
    return {"targets": (*s.targets, Target(at=at))}


def _removed(s: Traverse, at: Hex) -> dict[str, tuple[Target, ...]]:
    here = [place for place, each in enumerate(s.targets) if each.at == at]
    if here and len(s.targets) == 1:
        raise InputError("at least one must stay; add another first", "targets")
    return {"targets": tuple(each for n, each in enumerate(s.targets) if n not in here[-1:])}


def _sheltered(s: Traverse, at: Hex) -> dict[str, Cover | None]:
    """The next stronger barrier for each target in the hex, and after the strongest, none."""
    changes: dict[str, Cover | None] = {}
    for place, target in enumerate(s.targets):
        if target.at == at:
            cover = COVERS[(COVERS.index(target.cover) + 1) % len(COVERS)]
            changes |= {f"targets.{place}.cover": cover, f"targets.{place}.barrier": None}
    return changes


def _cross_hairs(at: Hex) -> Iterator[Line]:
    for heading in (45, 135, 225, 315):
        yield Line(_AIM, [ahead(centre(at), heading, out) for out in (0.6, 2.6)], "Target hex")


def _reached(plan: Plan, zone: int) -> Fraction:
    return plan.odds.chance(lambda each: zone < each.zones)


def _zone_name(zone: int) -> str:
    return f"Traverse {zone}" if zone else "Lethal zone"


def _zones(s: Traverse, plan: Plan | None) -> Iterator[Shape]:
    for number, zone in enumerate(zones.lethal_zones(s, Book(s))):
        region = hexart.region(filter(s.map.holds, zone))
        if region.is_empty:
            continue
        if plan:
            chance = _reached(plan, number)
            yield Area(inks.by_chance(chance), region, f"{_zone_name(number)}: {percent(chance)}")
        else:
            yield Area(inks.OUT_OF_REACH, region, "Not allowed")
        yield Area(ZONE_EDGE, region)


def _targets(s: Traverse) -> Iterator[Shape]:
    numbers: dict[Hex, list[int]] = {}
    for number, target in enumerate(s.targets, 1):
        numbers.setdefault(target.at, []).append(number)
        yield from target.token(enemy=True)
        if target.barrier or (target.barrier is None and target.cover != "none"):
            name = target.barrier or spoken(target.cover)
            yield Line(_BARRIER, corners(target.at)[3:], f"Barrier: {name}")
    for at, (first, *others) in numbers.items():
        yield Label(centre(at), f"{first}{'+' * bool(others)}")


def _grids(s: Traverse, plan: Plan, ruling: Ruling) -> list[Grid]:
    """Targets with the same zone and barrier share a row."""
    by_zone: dict[int, list[int]] = {}
    by_fate: dict[tuple[int, int], list[int]] = {}
    for place, zone, bullet in sorted(plan.victims, key=lambda each: each.zone):
        by_zone.setdefault(zone, []).append(place + 1)
        by_fate.setdefault((zone, bullet.barrier), []).append(place + 1)
    who = [
        (_listed(numbers), _zone_name(zone), percent(_reached(plan, zone)))
        for zone, numbers in by_zone.items()
    ]
    inside = {victim.place for victim in plan.victims}
    if outside := [place + 1 for place in range(len(s.targets)) if place not in inside]:
        who.append((_listed(outside), "Outside", percent(0)))
    hard = []
    for (_, barrier), numbers in by_fate.items():
        odds = ruling.measures[f"damage-{numbers[0]}"].odds
        figures = percent(1 - odds[0]), f"{float(odds.mean()):.1f}", str(max(odds.weights))
        hard.append((_listed(numbers), str(barrier), *figures))
    columns = ("Targets", "Barrier", "Wounded", "Average damage", "Most")
    return [
        Grid("Who is hit", ("Targets", "Where", "Chance"), who),
        Grid(f"How hard, misses included, which rests on {damage.GUESS}", columns, hard),
    ]


def _listed(numbers: list[int]) -> str:
    return ", ".join(map(str, numbers))
