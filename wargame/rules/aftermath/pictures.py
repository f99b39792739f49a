"""The picture of each section, drawn with the functions that rule on it."""

from collections.abc import Iterator
from fractions import Fraction

from wargame.kit import (
    Area,
    Board,
    Book,
    Chart,
    Grid,
    Handle,
    Hex,
    InputError,
    Label,
    Line,
    Odds,
    Point,
    Ruling,
    Scene,
    Series,
    Shape,
    Tool,
    ahead,
    exact,
    hexart,
    hexes,
    if_allowed,
    inks,
    percent,
    refusal,
    spoken,
)
from wargame.rules.aftermath import damage, ladder, traverse, vehicles
from wargame.rules.aftermath.burst import Burst, aim
from wargame.rules.aftermath.field_of_fire import ZONE, zone_start
from wargame.rules.aftermath.ladder import Ladder
from wargame.rules.aftermath.traverse import MOST_TARGETS, SweepPlan, Traverse
from wargame.rules.aftermath.units import (
    COVERS,
    MOST_TRAVERSES,
    STEPS,
    WEAPONS,
    Cover,
    RangeStep,
    Target,
    Weapon,
    gun_token,
)
from wargame.rules.aftermath.vehicles import VehicleFire, check_speed, exact_pace, pace

Chances = dict[RangeStep, Fraction]

_LEFT, _RIGHT = 9, 93
_STRIP_LOW, _STRIP_HIGH = 7, 14
_LADDER_LEFT, _RUNG = 34, 7
_FRAME = inks.Ink(30, stroke=inks.BLACK)
_HIT = inks.Ink(20, inks.GREEN, inks.WHITE, reveals=True)
_MISS = inks.Ink(20, "#e3dfd3", inks.WHITE, reveals=True)

_ZONE_EDGE = inks.Ink(29, stroke=inks.BLACK, width=1.5, reveals=True)

_AIM = inks.Ink(45, stroke=inks.BLACK, width=2.5)
_BARRIER = inks.Ink(53, stroke="#7a5222", width=5)

_BURST, _TRAVERSE = inks.zone(inks.ORANGE), inks.zone(inks.BLUE)
_FOLLOWED = inks.Ink(48, inks.GREEN, inks.BLACK, reveals=True)
_AWAY = inks.Ink(48, inks.WHITE, inks.RED, width=2, reveals=True)
_PHASES = 3
"""The fewest action phases to look ahead."""


def draw_burst(s: Burst, ruling: Ruling) -> Scene:
    chances = {step: _chance(s, step) for step in STEPS}
    strip = _range_board(s, chances)
    series = [_by_range(s, weapon, chances) for weapon in WEAPONS]
    by_range = Chart("Chance to hit, by range", "Metres", series, marker=s.distance)
    if not ruling.allowed:
        return Scene([strip], [by_range])
    tries, bullet = aim(s, Book(s))
    grids = [_ladder_grid(s, tries), _damage_grid(tries, bullet)]
    return Scene([strip, _ladder_board(tries)], [by_range, _factors(tries)], grids)


def _box(left: float, bottom: float, right: float, top: float) -> list[Point]:
    return [(left, bottom), (left, top), (right, top), (right, bottom)]


def _chance(s: Burst, step: RangeStep) -> Fraction:
    """The chance to hit at a step, by the very rule that a ruling uses."""
    book = Book(s)
    tries = if_allowed(ladder.climb_down, book, s, ladder.needed(book, s.bcs, step))
    return tries.chance if tries else Fraction(0)


def _range_board(s: Burst, chances: Chances) -> Board:
    spans = ladder.spans(Book(s), s.weapon)
    scale, middle = (_RIGHT - _LEFT) / spans[-1][2], (_STRIP_LOW + _STRIP_HIGH) / 2
    shapes = gun_token((4, middle), 90, 6.5)
    for step, start, end in spans:
        left, right, chance = _LEFT + start * scale, _LEFT + end * scale, chances[step]
        box = _box(left, _STRIP_LOW, right, _STRIP_HIGH)
        shapes.append(Area(inks.by_chance(chance), box, f"{step} to {end} m: {percent(chance)}"))
        shapes.append(Line(_FRAME, [*box, box[0]]))
        if right - left > 8:
            shapes.append(Label(((left + right) / 2, middle), step))
            shapes.append(Label((right, _STRIP_LOW - 3), str(end), reveals=True))
    x, top = min(_LEFT + s.distance * scale, 98), _STRIP_HIGH + 2
    shapes.append(Area(inks.ENEMY, [(x, top - 3), (x - 1.5, top), (x + 1.5, top)]))
    shapes.append(Label((min(x, 92), top + 2.7), f"{s.distance:g} m"))

    def metres(point: Point) -> float:
        return 5 * round(max(0, point[0] - _LEFT) / scale / 5)

    return Board(
        (0, 0, 100, 23),
        shapes,
        f"The {s.weapon}'s range steps, to scale",
        inks.PAPER,
        handles=[Handle("distance", (x, top - 1.5))],
        view="Range steps",
        tools=[Tool("Set the range", lambda point: {"distance": metres(point)})],
        locate=metres,
    )


def _ladder_board(tries: Ladder) -> Board:
    """Each roll shares out the width that the miss above it left."""
    shapes: list[Shape] = []
    left = float(_LADDER_LEFT)
    for place, rung in enumerate(tries.rungs):
        middle, chance = -place * _RUNG, tries.odds[rung]
        split = left + (_RIGHT - _LADDER_LEFT) * float(chance)
        shapes += [
            Area(_HIT, _box(left, middle - 2.7, split, middle + 2.7), "Hits"),
            Area(_MISS, _box(split, middle - 2.7, _RIGHT, middle + 2.7), "Misses"),
            Label((_LADDER_LEFT / 2, middle), f"{spoken(rung.band)}: {percent(chance)}"),
        ]
        left = split
    title = "The ladder, one row for each roll"
    return Board((0, middle - 5, 100, 5), shapes, title, inks.PAPER, view="The ladder")


def _by_range(s: Burst, weapon: Weapon, chances: Chances) -> Series:
    points: list[tuple[float, float]] = []
    for step, start, end in ladder.spans(Book(s), weapon):
        chance = float(chances[step])
        points += [(start, chance), (end, chance)]
    return Series(weapon, *zip(*points, (end, 0), strict=True))


def _factors(tries: Ladder) -> Chart:
    series = []
    for factor in dict.fromkeys(rung.factor for rung in tries.rungs):
        odds = exact(damage.roll_factor, factor)
        totals = sorted(odds.weights)
        series.append(Series(factor, totals, [float(odds[total]) for total in totals]))
    return Chart("The rate factor's dice", "Total, before halving", series, bars=True)


def _ladder_grid(s: Burst, tries: Ladder) -> Grid:
    book = Book(s)
    rows = [
        (
            spoken(rung.band),
            percent(tries.odds[rung]),
            str(rung.spent),
            f"half of {rung.factor}" if rung.hit else "none",
            str(ladder.traverse_limit(book, rung.band)) if rung.hit else "none",
        )
        for rung in (*tries.rungs, tries.miss)
    ]
    columns = ("Ends at", "Chance", "Rounds fired", "Rate factor", "Most traverses")
    return Grid("The ladder, which the damage formula does not touch", columns, rows)


def _damage_grid(tries: Ladder, bullet: damage.Bullet) -> Grid:
    rows = []
    for rung in tries.rungs:
        factors = damage.factor_odds(Odds.certain(rung))
        least, most = (bullet.handful(pick(factors.weights)) for pick in (min, max))
        average = damage.average(factors, bullet)
        rows.append((spoken(rung.band), str(least), str(most), f"{average:.1f}"))
    columns = ("A hit at", "Lowest factor", "Highest factor", "Average damage")
    return Grid(f"Damage, which rests on {damage.GUESS}", columns, rows)


def draw_traverse(s: Traverse, ruling: Ruling) -> Scene:
    plan = traverse.planned(s, Book(s)) if ruling.allowed else None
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
        yield Line(
            _AIM, [ahead(hexes.centre(at), heading, out) for out in (0.6, 2.6)], "Target hex"
        )


def _reached(plan: SweepPlan, zone: int) -> Fraction:
    return plan.odds.chance(lambda each: zone < each.zones)


def _zone_name(zone: int) -> str:
    return f"Traverse {zone}" if zone else "Lethal zone"


def _zones(s: Traverse, plan: SweepPlan | None) -> Iterator[Shape]:
    for number, zone in enumerate(traverse.lethal_zones(s, Book(s))):
        region = hexart.region(filter(s.map.holds, zone))
        if region.is_empty:
            continue
        if plan:
            chance = _reached(plan, number)
            yield Area(inks.by_chance(chance), region, f"{_zone_name(number)}: {percent(chance)}")
        else:
            yield Area(inks.OUT_OF_REACH, region, "Not allowed")
        yield Area(_ZONE_EDGE, region)


def _targets(s: Traverse) -> Iterator[Shape]:
    numbers: dict[Hex, list[int]] = {}
    for number, target in enumerate(s.targets, 1):
        numbers.setdefault(target.at, []).append(number)
        yield from target.token(enemy=True)
        if target.barrier or (target.barrier is None and target.cover != "none"):
            name = target.barrier or spoken(target.cover)
            yield Line(_BARRIER, hexes.corners(target.at)[3:], f"Barrier: {name}")
    for at, (first, *others) in numbers.items():
        yield Label(hexes.centre(at), f"{first}+" if others else str(first))


def _grids(s: Traverse, plan: SweepPlan, ruling: Ruling) -> list[Grid]:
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


def draw_vehicles(s: VehicleFire, ruling: Ruling) -> Scene:
    rifleman = s.attack == "single-round" and not s.gunner.name
    firer = s.gunner.model_copy(update={"name": "Firearm"}) if rifleman else s.gunner
    shapes = [s.line_of_fire(s.vehicle.at), *firer.token(enemy=False)]
    shapes += s.vehicle.token(enemy=True)
    charts = []
    if s.attack != "single-round" and s.vehicle.status == "running":
        shapes += _chase(s, _traverses(s, allowed=ruling.allowed))
        charts.append(_race(s))
    tools = [s.placing("Place the vehicle", "vehicle.at"), s.placing("Place the gun", "gunner.at")]
    return Scene([s.board(*shapes, tools=[*tools, *s.building_tools()])], charts)


def _traverses(s: VehicleFire, *, allowed: bool) -> int | None:
    """The most that can come after this action phase, whatever the speed."""
    book, gunner = Book(s), s.gunner
    if allowed:
        attack = vehicles.planned(s, book)
        rungs = attack.odds.weights
        return max(vehicles.traverses_left(s, book, attack.traversed, each) for each in rungs)
    if gunner.fired and gunner.holding != "none" and s.following:
        return vehicles.traverses_left(s, book, gunner.traversed, ladder.Rung(gunner.holding, 0))
    return None


def _chase(s: VehicleFire, traverses: int | None) -> Iterator[Shape]:
    """Zones lie end to end along the road, the first about the vehicle's hex."""
    book, vehicle = Book(s), s.vehicle
    side, moved = hexes.DIRECTIONS.index(vehicle.direction), pace(book, vehicle.speed)
    start = zone_start(book, vehicle.at, side)
    for number in range(0 if traverses is None else traverses + 1):
        zone = [hexes.step(start, side, number * ZONE + along) for along in range(ZONE)]
        region = hexart.region(filter(s.map.holds, zone))
        ink, name = (_TRAVERSE, "Reach of each traverse") if number else (_BURST, "Lethal zone")
        yield from (Area(ink, region, name), Area(_ZONE_EDGE, region))
    followed = 0 if refusal(check_speed, book, vehicle.speed, True) else traverses or 0
    for phase in range(1, max(_PHASES, traverses or 0) + 1) if moved else ():
        if s.map.holds(at := hexes.step(vehicle.at, side, phase * moved)):
            ink, name = (_FOLLOWED, "followed") if phase <= followed else (_AWAY, "not followed")
            yield Area(ink, vehicle.outline(at), f"In later APs, {name}")
            yield Label(ahead(hexes.centre(at), 0, hexes.WIDTH * 0.8), str(phase), reveals=True)


def _race(s: VehicleFire) -> Chart:
    phases, moved = range(MOST_TRAVERSES + 1), exact_pace(Book(s), s.vehicle.speed)
    series = [
        Series("A traverse", phases, [phase * ZONE for phase in phases]),
        Series(
            f"At {s.vehicle.speed:g} kph, before rounding",
            phases,
            [phase * moved for phase in phases],
        ),
    ]
    return Chart("Ground covered", "Action phases", series, "Hexes", percent=False)
