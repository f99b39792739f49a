"""The picture of each section, drawn with the functions that rule on it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import accumulate, chain
from math import dist
from typing import Any

import shapely
from shapely.geometry.base import BaseGeometry

from wargame.kit import (
    Area,
    Board,
    Book,
    Chart,
    Grid,
    Ink,
    Label,
    Later,
    Line,
    Point,
    Ruling,
    Scene,
    Series,
    Shape,
    Tool,
    ahead,
    circle,
    counted,
    explore,
    inches,
    inks,
    over_turns,
    percent,
    placed,
    refusal,
    sector,
    spoken,
)
from wargame.rules.great_war import (
    assault,
    cover,
    crossing,
    damage,
    damage_chart,
    firefight,
    gunnery,
    volley,
)
from wargame.rules.great_war.assault import ENDS, Assault, charge, ends_of, fight_of
from wargame.rules.great_war.damage import UNHARMED, Condition
from wargame.rules.great_war.firefight import Firefight, Laying, names
from wargame.rules.great_war.gunnery import Salvo
from wargame.rules.great_war.landship import Landship, turn_of_fire, with_and_without
from wargame.rules.great_war.movement import Movement, course_of, push_of
from wargame.rules.great_war.shooting import Aim, Shooting
from wargame.rules.great_war.units import Platoon
from wargame.rules.great_war.weapons import LEFT, RIGHT

_GROUNDS = {
    "open": Ink(5, "#dfe6c4"),
    "slow-going": Ink(5, "#e3d6ae"),
    "difficult": Ink(5, "#cdb58c"),
    "very-difficult": Ink(5, "#b39a78"),
    "craters": inks.CRATER._replace(layer=5),
}
_FINISH = Ink(45, stroke=inks.BLACK, width=3)
_PLANS = {"turns-pushing": "Pushing", "turns-steady": "Not pushing"}
_HALF_LANE = 3.6
_MOST_NUMBERED = 14

_ARC_COLOURS = {0: inks.RED, LEFT: inks.GREEN, RIGHT: inks.PURPLE, 180: inks.SKY}


def draw_movement(s: Movement, ruling: Ruling) -> Scene:
    lane = _strip(s, s.left - s.distance, s.left, _HALF_LANE)
    shapes: list[Shape] = [
        Area(_GROUNDS[s.ground], lane, f"Ground: {spoken(s.ground)}"),
        Line(_FINISH, _across(s, s.left, _HALF_LANE), f"The line, {inches(s.distance)} out"),
        *(_moves(s) if ruling.allowed else ()),
        *s.mover.token(enemy=False),
        *(shape for each in s.others for shape in each.token(enemy=True)),
    ]
    if not s.tank.is_tank:
        return Scene([s.board(*shapes)])
    title = "It pushes whenever a move falls short of the line" if s.push else "It does not push"
    return Scene(
        [s.board(*shapes, title=title if ruling.allowed else "")],
        _charts(s, ruling) if ruling.allowed else (),
    )


def _across(s: Movement, forward: float, half: float) -> list[Point]:
    return placed(s.tank.at, s.mover.heading, [(forward, -half), (forward, half)])


def _strip(s: Movement, start: float, end: float, half: float) -> list[Point]:
    return _across(s, start, half) + _across(s, end, half)[::-1]


def _moves(s: Movement) -> list[Shape]:
    """This turn's move and push, and where each later move would end if nothing went wrong."""
    book = Book(s)
    course = course_of(s, book)
    move, more = crossing.legs(course, s.left, push_of(s, book, course) if s.push else None)
    pace, room = move.length, round(s.left - course.stop, 6)
    shapes: list[Shape] = [
        Area(inks.zone(inks.BLUE), _strip(s, 0, min(pace, room), 1.2), f"Move, {inches(pace)}")
    ]
    if more:
        push = _strip(s, pace, min(pace + more.length, room), 1.2)
        shapes.append(Area(inks.zone(inks.RED), push, f"Push It, {inches(more.length)} more"))
    ends = [0.0]
    while ends[-1] < room and len(ends) <= crossing.LONGEST:
        pace = crossing.legs(course, s.left - ends[-1], None)[0].length
        ends.append(min(round(ends[-1] + pace, 6), room))
    legend = "End of each turn, not pushing" if s.tank.is_tank else "End of each turn"
    for turn, end in enumerate(ends[1:], 1):
        shapes.append(Line(inks.TEMPLATE, _across(s, end, _HALF_LANE), legend))
        beside, _ = _across(s, end, _HALF_LANE + 1.3)
        if len(ends) <= _MOST_NUMBERED + 1 and shapely.contains_xy(s.table.outline, *beside):
            shapes.append(Label(beside, str(turn), reveals=True))
    return shapes


def _charts(s: Movement, ruling: Ruling) -> list[Chart]:
    plans = {name: ruling.measures[measure].odds for measure, name in _PLANS.items()}
    lasts = {name: max(odds.weights.keys() - {"later"}, default=1) for name, odds in plans.items()}
    exactly = []
    for name, odds in plans.items():
        # A line stops where its tail was cut off. One with no tail runs the width of the chart.
        turns = range(1, max(s.turns, lasts[name] if odds["later"] else max(lasts.values())) + 1)
        exactly.append(Series(name, turns, [float(odds[turn]) for turn in turns]))
    by = [Series(name, turns, list(accumulate(chances))) for name, turns, chances in exactly]
    later = " and ".join(percent(odds["later"]) for odds in plans.values())
    return [
        Chart("Turns needed", f"Turn (later still: {later})", exactly, bars=True),
        Chart("Across by the end of each turn", "Turn", by, marker=s.turns),
    ]


def draw_shooting(s: Shooting, ruling: Ruling) -> Scene:
    guns = [(n, gun.name) for n, firer in enumerate(s.guns, 1) for gun in firer.guns]
    # Past a tank or two the buttons would swamp the page, and the list of aims serves.
    tools = [_aiming(s, *gun) for gun in guns] if s.others and len(guns) <= 14 else []
    return _firefight(s, tools)


def _aiming(s: Shooting, firer: int, gun: str) -> Tool:
    def click(point: Point) -> dict[str, Any]:
        nearest = min(range(len(s.targets)), key=lambda place: dist(s.targets[place].at, point))
        kept = [aim for aim in s.aims if (aim.firer, aim.gun.casefold()) != (firer, gun.casefold())]
        return {"aims": (*kept, Aim(firer=firer, gun=gun, target=nearest + 1))}

    owner = f"{names(s.guns)[firer - 1]}: " if len(s.guns) > 1 else ""
    return Tool(f"Aim {owner}{gun}", click)


def _firefight(s: Firefight, tools: Sequence[Tool]) -> Scene:
    book = Book(s)
    layings = lay_all(s, book)
    pieces = forces(s, layings)
    stand = "stand" if s.guns[0].faces_target else "stand, if it keeps this heading"
    title = f"Where the {names(s.guns)[0]} should {stand}: the chance of a kill from each spot"
    laid = _as_laid(s, layings)
    stands = laid.board(*odds_map(s, book, layings), *pieces, title=title, view="Where to stand")
    return Scene([replace(stands, tools=tools), *_coverage(laid, book, pieces)])


def _as_laid(s: Firefight, layings: Sequence[Laying]) -> Firefight:
    """With each firer facing the way that it has turned to shoot."""
    return s.model_copy(update={"guns": tuple(map(_turned, s.guns, layings))})


def lay_all(s: Firefight, book: Book) -> list[Laying]:
    everyone = range(len(s.targets))
    return [
        Laying(firer.heading, {}, {})
        if refusal(firefight.check_can_fight, book, firer)
        else firefight.lay(s, book, index, firer.at, everyone)
        for index, firer in enumerate(s.guns)
    ]


def _turned(firer: Platoon, laid: Laying) -> Platoon:
    return firer.model_copy(update={"heading": laid.heading})


def forces(s: Firefight, layings: Sequence[Laying]) -> list[Shape]:
    """Both sides, and each line of fire."""
    shapes = [shape for target in s.targets for shape in target.token(enemy=True)]
    for firer, laid in zip(s.guns, layings, strict=True):
        shapes += _turned(firer, laid).token(enemy=False)
        for place in sorted(set(laid.laid.values())):
            shapes.append(Line(inks.SIGHT, (firer.at, s.targets[place].at), "Line of fire"))
    return shapes


def odds_map(s: Firefight, book: Book, layings: Sequence[Laying]) -> Iterator[Shape]:
    """The table in zones, each with the ruling's chance if the first firer stood there."""
    firer, target, table = s.guns[0], s.target, s.table.outline
    rest = [
        fired
        for index, laid in enumerate(layings[1:], 1)
        for fired in gunnery.salvos(s, book, index, s.guns[index].at, laid)
    ]
    support = [salvo for place, salvo in rest if not place]
    zones: dict[tuple[Fraction, str], list[BaseGeometry]] = {}
    for cell, at, fired in _stands(s, book, 0):
        chance = volley.deadliness(book, target, fired + support)
        zones.setdefault((chance, _zone_name(s, book, at)), []).append(cell)
    # Shades run up to the best spot's chance, since a kill is seldom likely from anywhere.
    best = max((chance for chance, _ in zones), default=0) or Fraction(1)
    hidden = _hidden(s, 0)
    left: BaseGeometry = table
    for (chance, name), cells in sorted(zones.items(), reverse=True):
        zone = shapely.union_all(cells) - hidden
        left -= zone
        yield Area(inks.by_chance(chance / best), zone, f"{name}: {percent(chance)}", chance)
    if rest:
        chance = volley.deadliness(book, target, support)
        yield Area(inks.OUT_OF_REACH, left, f"Only the others fire: {percent(chance)}", chance)
        return
    if others := [
        shapely.union_all([cell for cell, _, _ in _stands(s, book, place)]) - _hidden(s, place)
        for place in range(1, len(s.targets))
    ]:
        elsewhere = left & shapely.union_all(others)
        left -= elsewhere
        yield Area(inks.zone(inks.PURPLE), elsewhere, "Other targets only", Fraction(0))
    yield Area(inks.OUT_OF_REACH, left - hidden, f"The {firer.called} has no shot")
    yield Area(inks.SHADOW, left & hidden, "Out of sight")


def _hidden(s: Firefight, place: int) -> BaseGeometry:
    return shapely.Polygon() if s.bombards(s.guns[0]) else s.shadows(Book(s), s.targets[place].at)


def _stands(
    s: Firefight, book: Book, place: int
) -> Iterator[tuple[BaseGeometry, Point, list[Salvo]]]:
    """Each patch from which the first firer has a shot at a target, sight apart.

    Nothing that the rules measure changes within a patch, so one point of it rules for all.
    """
    firer, target = s.guns[0], s.targets[place]
    if refusal(firefight.check_can_fight, book, firer):
        return
    far = 2 * s.table.reach
    radii = {book.length("gw.long-range"), *(weapon.range for weapon in firer.weapons)}
    edges: list[BaseGeometry] = [circle(target.at, radius).exterior for radius in radii]
    if target.is_tank and target.front != target.side:
        forward = gunnery.front_line(book, target)
        ends = [ahead(target.at, target.heading, forward, right) for right in (-far, far)]
        edges.append(shapely.LineString(ends))
    arc_edges = {
        round(firer.heading + 180 + axis + way * firefight.either_side(book, weapon), 9) % 360
        for weapon in (() if firer.faces_target else firer.weapons)
        for axis in weapon.axes
        for way in (-1, 1)
    }
    if (shield := cover.shield_arc(book, target)) is not None:
        arc_edges |= {target.heading - shield, target.heading + shield}
    edges += [shapely.LineString([target.at, ahead(target.at, edge, far)]) for edge in arc_edges]
    edges += [s.across(target.at, each).boundary for each in s.sheltering(book, target.at)]
    cut = shapely.get_parts(shapely.union_all(edges))
    cells = shapely.intersection(shapely.get_parts(shapely.polygonize(cut)), s.table.outline)
    cells = cells[shapely.area(cells) > 0]
    inside = shapely.get_coordinates(shapely.point_on_surface(cells)).tolist()
    for cell, (x, y) in zip(cells, inside, strict=True):
        laid = firefight.lay(s, book, 0, (x, y), [place], blind=True)
        if laid.laid:
            yield cell, (x, y), [salvo for _, salvo in gunnery.salvos(s, book, 0, (x, y), laid)]


def _zone_name(s: Firefight, book: Book, at: Point) -> str:
    firer, target = s.guns[0], s.target
    if s.bombards(firer):
        return "Bombardment"
    name = "Long range" if gunnery.is_long(book, at, target) else "Short range"
    if target.is_tank and target.front != target.side:
        name += f", {gunnery.face(s, book, firer, at, target)} armour"
    if not target.is_tank and (covered := cover.bulletproof(s, book, at, target)):
        name += f", {covered}"
    elif not target.concealed and cover.concealed(s, book, at, target):
        name += ", concealed"
    return name


def _coverage(s: Firefight, book: Book, pieces: Sequence[Shape]) -> list[Board]:
    """The arcs of the tanks that are firing or, if none is, of those being fired at."""
    firing = [firer for firer in s.guns if firer.is_tank]
    tanks = firing or [target for target in s.targets if target.is_tank]
    if not tanks:
        return []
    who = f"the {tanks[0].unit}'s" if len(tanks) == 1 else "the tanks'"
    table = s.board(*pieces, title=f"What {who} weapons cover", view="Arcs of fire")
    return [replace(table, shapes=Later(chain(table.shapes, _arcs(s, book, tanks))))]


def _arcs(s: Firefight, book: Book, tanks: Sequence[Platoon]) -> Iterator[Shape]:
    covered = []
    for tank in tanks:
        for weapon in () if refusal(firefight.check_can_fight, book, tank) else tank.weapons:
            for axis in weapon.axes if weapon.rof else ():
                half = firefight.either_side(book, weapon)
                reach = sector(tank.at, tank.heading + axis, half, weapon.range)
                arc = reach - s.shadows(book, tank.at)
                place = {LEFT: "left", RIGHT: "right"}.get(axis, weapon.mount).capitalize()
                legend = f"{place} {weapon.weapon}, {inches(weapon.range)}"
                yield Area(inks.zone(_ARC_COLOURS[axis]), arc, legend)
                covered.append(arc)
                if len(tanks) == 1 and half < 180:
                    # Arcs overlap and their washes mix, so each is named along its middle.
                    middle = ahead(tank.at, tank.heading + axis, weapon.range * 0.7)
                    yield Label(middle, place, reveals=True)
    dead = s.table.outline - shapely.union_all(covered)
    yield Area(inks.SHADOW, dead, "Ground that no weapon reaches")


def draw_assault(s: Assault, ruling: Ruling) -> Scene:
    book = Book(s)
    reach, (x, y) = book.length("gw.assault.reach"), s.tank.at
    holding = assault.holds(damage.condition_of(s.tank), book.value("gw.bog.fights"))
    meaning = (
        "the tank holds this ground until it is stopped" if holding else "the tank is helpless"
    )
    ink = inks.zone(inks.RED if holding else inks.GREEN)
    board = s.board(
        Area(ink, circle((x, y), reach), f"Within {inches(reach)}: {meaning}"),
        *s.tank.token(enemy=True),
        *s.infantry.token(enemy=False),
    )
    # The infantry's facing plays no part, and their grip would lie on the tank.
    board = replace(board, grips=[each for each in board.grips if each.piece != "infantry"])
    grids = [_by_markers(s, book)] if ruling.allowed and s.attacker == "infantry" else []
    return Scene([board], grids=grids)


def _by_markers(s: Assault, book: Book) -> Grid:
    """The same charge against the tank in each state that it might be found in."""
    states = [Condition(markers=markers) for markers in range(3)]
    if not s.tank.landship:
        states = [UNHARMED, Condition("bailed")]
    fight = fight_of(s, book)
    columns = [ends_of(explore(charge(s, book, fight, state))) for state in states]
    rows = [
        [spoken(end).capitalize(), *(percent(odds[end]) for odds in columns)]
        for end in ENDS
        if any(odds[end] for odds in columns)
    ]
    heads = ["It ends", *(spoken(state.name).capitalize() for state in states)]
    return Grid("Who can win, by the state of the tank at the charge", heads, rows)


def draw_landship(s: Landship, ruling: Ruling) -> Scene:
    book = Book(s)
    layings = lay_all(s, book)
    table = _as_laid(s, layings).board(*forces(s, layings), view="The table")
    now = f"It has come through {counted(s.survived, 'turn')}." if s.survived else ""
    if s.target.status == "destroyed":
        now = f"Destroyed on turn {s.survived + 1}."
    if not ruling.allowed:
        return Scene([table], now=now)
    fired, needs = turn_of_fire(s, book)
    histories = [over_turns(*rival, s.turns) for rival in with_and_without(s, book, fired, needs)]
    scene = damage_chart.draw(s.target, fired, needs, histories)
    return replace(scene, boards=[table, *scene.boards], now=now)
