"""The picture of each section, drawn with the functions that rule on it."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import lru_cache
from math import dist
from operator import itemgetter
from typing import NamedTuple, TypeVar, get_args

import shapely
from shapely.geometry.base import BaseGeometry

from wargame.kit import (
    Area,
    Block,
    Book,
    Chart,
    Grid,
    Label,
    Line,
    Piece,
    Point,
    Ruling,
    Scene,
    Series,
    Shape,
    Terrain,
    ahead,
    circle,
    exact,
    if_allowed,
    inches,
    inks,
    percent,
    refusal,
    signed,
    spoken,
    tokens,
    wedge,
)
from wargame.rules.chain_of_command import (
    arcs,
    driving,
    firing,
    infantry,
    smoke,
    suppression,
    turrets,
    units,
)
from wargame.rules.chain_of_command.arcs import Arcs
from wargame.rules.chain_of_command.cover import TEAM_COVER, VEHICLE_COVER, VehicleCover, in_cover
from wargame.rules.chain_of_command.firing import Band, Firing
from wargame.rules.chain_of_command.infantry import Infantry, Volley
from wargame.rules.chain_of_command.smoke import Smoke, without_smoke
from wargame.rules.chain_of_command.suppression import REPLY, Suppression, reply
from wargame.rules.chain_of_command.turrets import Turrets, aims_at_hull
from wargame.rules.chain_of_command.units import MAIN_GUN, TurretSpeed, Vehicle, Weapon, armament

T = TypeVar("T")

_COLOURS = {
    "main-gun": (inks.BLUE, "#a9d8f5"),
    "coaxial-mg": (inks.GREEN, "#9fdcc6"),
    "hull-mg": (inks.ORANGE, "#f7dca0"),
    "mounted": (inks.PURPLE, "#ecc9dc"),
}
"""For each weapon's own arc, and for the ground that it reaches by turning first."""

_SUPPRESS_ONLY = inks.zone(inks.ORANGE)
_STRETCH = inks.Ink(44, stroke=inks.RED, width=2.5)
_PLANNED_MARKER = inks.MARKER._replace(layer=54, opacity=0.45, dashed=True, reveals=True)

_PLANNED_CLOUD = inks.SMOKE._replace(layer=35, stroke=inks.BLACK, opacity=0.6, reveals=True)


class Field(NamedTuple):
    """A weapon's field of fire: each band with its ground, and the rest of what can be seen."""

    bands: list[tuple[Band, BaseGeometry]]
    beyond: BaseGeometry


def swept(
    book: Book, firer: Vehicle, weapon: Weapon, reach: float, far: float, target: Block
) -> BaseGeometry:
    """Wherever the target could stand and be within `reach` degrees of the weapon's line."""
    heading = weapon.heading(firer)
    ground = wedge(firer.at, heading, reach, far)
    if not aims_at_hull(book, firer, weapon):
        return ground

    def hull_along(edge: float) -> BaseGeometry:
        ends = firer.at, ahead(firer.at, edge, 2 * far)
        points = [corner for at in ends for corner in target._replace(centre=at).corners]
        return shapely.convex_hull(shapely.multipoints(points))

    return shapely.union_all([ground, hull_along(heading - reach), hull_along(heading + reach)])


def field_of_fire(s: Firing, weapon: Weapon | None, target: Block) -> Field:
    book = Book(s)
    left, found = s.table.outline - s.shadows(book, s.firer.at), []
    if weapon is None:
        return Field([], left)
    for band in turrets.bands(book, s.firer.turret_speed, weapon):
        if refusal(firing.dice_moved, s, book, weapon, band):
            break
        within = swept(book, s.firer, weapon, band.reach, s.table.reach, target)
        found.append((band, left & within))
        left -= within
    return Field(found, left)


def split(
    zone: BaseGeometry, areas: Iterable[tuple[T, BaseGeometry]], otherwise: T
) -> Iterator[tuple[T, BaseGeometry]]:
    """The part of the zone in each area, the first area winning, and then the rest."""
    for key, area in areas:
        if not (part := zone & area).is_empty:
            zone -= area
            yield key, part
    if not zone.is_empty:
        yield otherwise, zone


def _tokens(s: Firing, *targets: Piece) -> list[Shape]:
    enemies = (shape for each in (*targets, *s.others) for shape in each.token(enemy=True))
    return [*s.firer.token(enemy=False), *enemies]


def out_of_sight(s: Firing) -> Area:
    return Area(inks.SHADOW, s.table.outline & s.shadows(Book(s), s.firer.at), "Out of sight")


def dead_ground(s: Firing, field: Field) -> list[Shape]:
    return [Area(inks.OUT_OF_REACH, field.beyond, "Out of reach"), out_of_sight(s)]


def band_name(band: Band) -> str:
    return "Pivot first" if band.pivot_dice else "Turret turns" if band.turret_turns else "Free arc"


def draw_arcs(s: Arcs, ruling: Ruling) -> Scene:
    weapons = armament(s.firer)
    board = s.board(
        *_arcs(s, weapons),
        out_of_sight(s),
        *s.sight_line(Book(s), s.firer.at, s.target.at),
        *_tokens(s, s.target),
    )
    return Scene([board], grids=[_every_weapon(s, weapons)] if weapons else [])


def _arcs(s: Arcs, weapons: list[Weapon]) -> Iterator[Shape]:
    """A wash for each arc, shared by the weapons that point the same way and may fire."""
    sharing: dict[tuple[str, tuple[Band, ...]], tuple[list[Weapon], Field]] = {}
    for weapon in weapons:
        found = field_of_fire(s, weapon, s.target.block)
        key = weapon.side, tuple(band for band, _ in found.bands)
        sharing.setdefault(key, ([], found))[0].append(weapon)
    for together, found in sharing.values():
        names = ", ".join([together[0].title, *(each.name for each in together[1:])])
        colour, pale = _COLOURS[together[0].slot]
        for band, ground in found.bands:
            if band.turret_turns or band.pivot_dice:
                later = "after a pivot" if band.pivot_dice else "after turning the turret"
                yield Area(
                    inks.zone(colour)._replace(fill=pale, dashed=True), ground, f"{names} {later}"
                )
            else:
                yield Area(inks.zone(colour)._replace(opacity=0.35), ground, names)


def _every_weapon(s: Arcs, weapons: list[Weapon]) -> Grid:
    book, rows = Book(s), []
    chosen = if_allowed(firing.chosen, book, s.firer, s.weapon)
    # Only the chosen weapon is the one that has already fired.
    fresh = s.model_copy(update={"already_fired": False})
    for weapon in weapons:
        case = s if weapon == chosen else fresh
        if why := refusal(arcs.bear, case, book, weapon):
            answer = f"No. {why.text}"
        else:
            answer = f"Yes{arcs.what_comes_first(arcs.bear(case, book, weapon))}."
        rows.append((weapon.title, _arc_in_words(s, book, weapon), answer))
    picked = weapons.index(chosen) if chosen else None
    return Grid(
        f"Every weapon on the {s.firer.called}", ("Weapon", "Arc", "Can it fire?"), rows, picked
    )


def _arc_in_words(s: Arcs, book: Book, weapon: Weapon) -> str:
    reach = turrets.bands(book, s.firer.turret_speed, weapon)[0].reach
    centre = f"the hull's {weapon.side}" if weapon.side else "the barrel"
    return f"{2 * reach:g}° about {centre}" if reach else "dead ahead"


def draw_turrets(s: Turrets, ruling: Ruling) -> Scene:
    book = Book(s)
    gun = if_allowed(turrets.main_gun, s, book)
    board = s.board(
        *hit_map(s, book, gun),
        *s.sight_line(book, s.firer.at, s.target.at),
        *_tokens(s, s.target),
    )
    chart = Chart(
        "Chance to hit, by mounting",
        "Degrees off the barrel",
        [_by_bearing(s, book, gun, speed) for speed in get_args(TurretSpeed)],
        marker=turrets.degrees_off(book, s.firer, MAIN_GUN, s.target.block),
    )
    return Scene([board], [chart], [_distances(s, book)])


def _chance_to_hit(s: Turrets, speed: TurretSpeed, band: Band, cover: VehicleCover) -> Fraction:
    """The chance to hit, by the very rule that a ruling uses."""
    return exact(turrets.hits, turrets.needed(s, Book(s), speed, band, cover), cover)[True]


def hit_map(s: Turrets, book: Book, gun: Weapon | None) -> Iterator[Shape]:
    """The table in zones, each with the chance to hit a target that stands in it."""
    field = field_of_fire(s, gun, s.target.block)
    covers = VEHICLE_COVER.areas(s, book, s.firer.at, s.target_cover)
    for band, ground in field.bands:
        for cover, zone in split(ground, covers, s.target_cover):
            chance, name = _chance_to_hit(s, s.firer.turret_speed, band, cover), band_name(band)
            if band.turret_turns:
                name += f", {signed(book.number('coc.penalty.turning'))}"
            if cover != s.target_cover:
                name += f", {spoken(cover)}"
            yield Area(inks.by_chance(chance), zone, f"{name}: {percent(chance)}", chance)
    yield from dead_ground(s, field)


def _by_bearing(s: Turrets, book: Book, gun: Weapon | None, speed: TurretSpeed) -> Series:
    cover, start = VEHICLE_COVER.at(s, book, s.firer.at, s.target.at, s.target_cover), 0.0
    steps: list[tuple[float, float]] = []
    for band in turrets.bands(book, speed, gun) if gun else ():
        if (chance := if_allowed(_chance_to_hit, s, speed, band, cover)) is None:
            break
        steps += [(start, float(chance)), (band.reach, float(chance))]
        start = band.reach
    if start < 180:
        steps += [(start, 0), (180, 0)]
    name = "No turret" if speed == "none" else speed.capitalize()
    return Series(name, *zip(*steps, strict=True))


def _distances(s: Turrets, book: Book) -> Grid:
    """What each number of movement dice gives, which a forbidden shot's ruling cannot show."""
    pace, rows = driving.pace(book, "firer", s.firer, s.ground), []
    for count in (1, 2, 3):
        odds = exact(driving.distance, count, *pace)
        span = f"{min(odds.weights)} to {inches(max(odds.weights))}"
        gun = "fires" if count <= book.number("coc.movement.main-gun") else "silent"
        rows.append((str(count), span, inches(float(odds.mean())), gun))
    title = f"What the movement dice give the {s.firer.called} on {s.ground} ground"
    now = s.movement_dice - 1 if s.movement_dice else None
    return Grid(title, ("Dice", "Distance", "Average", "Main gun"), rows, now)


def draw_infantry(s: Infantry, ruling: Ruling) -> Scene:
    book = Book(s)
    weapon = if_allowed(infantry.ready, s, book)
    aim = (infantry.empty_building(s) or s.target).at
    at_team = s.firing_at == "team" and s.target.alive
    board = s.board(
        *(kill_map(s, book, weapon) if at_team else [out_of_sight(s)]),
        *s.sight_line(book, s.firer.at, aim),
        *_tokens(s, s.target),
        title="Chance to kill at least one man" if at_team else "",
    )
    return Scene([board], grids=[_weapon_by_cover(s, book, weapon)])


def kill_map(s: Infantry, book: Book, weapon: Weapon | None) -> Iterator[Shape]:
    """The table in zones, each with the chance of a kill on a team that stands in it."""
    field = field_of_fire(s, weapon, s.target.block)
    yield from dead_ground(s, field)
    if weapon is None:
        return
    limit = infantry.close_range(book, weapon)
    near = [(True, circle(s.firer.at, limit))] if limit else []
    covers = TEAM_COVER.areas(s, book, s.firer.at, s.target.cover)
    for band, ground in field.bands:
        for close, ring in split(ground, near, not limit):
            for cover, zone in split(ring, covers, s.target.cover):
                volley = if_allowed(infantry.volley_for, s, Book(s), weapon, band, cover, close)
                if not volley:
                    yield Area(_SUPPRESS_ONLY, zone, "Suppressing fire only")
                    continue
                chance = _chance_to_kill(volley)
                name = f"{volley.need}+ {in_cover(cover)}: {percent(chance)}"
                yield Area(inks.by_chance(chance), zone, name, chance)


def _chance_to_kill(volley: Volley) -> Fraction:
    return exact(infantry.casualties, volley).chance(itemgetter(0))


@lru_cache(maxsize=256)
def _on_average(volley: Volley) -> str:
    odds = exact(infantry.casualties, volley)
    kills, shock = (float(odds.map(itemgetter(part)).mean()) for part in (0, 1))
    return f"{kills:.2f} kills, {shock:.2f} shock"


def _weapon_by_cover(s: Infantry, book: Book, chosen: Weapon | None) -> Grid:
    weapons, rows = armament(s.firer), []
    for weapon in weapons:
        close, cells = infantry.is_close(book, weapon, dist(s.firer.at, s.target.at)), []
        for cover in TEAM_COVER.levels:
            case = s, Book(s), weapon, Band(0), cover, close
            if why := refusal(infantry.volley_for, *case):
                cells.append("suppress only" if why.rule == "coc.hull-mg" else "silent")
            else:
                cells.append(_on_average(infantry.volley_for(*case)))
        rows.append((weapon.title, *cells))
    title = f"On average, each of the {s.firer.called}'s weapons at this range, target in its arc"
    columns = ("Weapon", "Open", "Light cover", "Hard cover")
    return Grid(title, columns, rows, weapons.index(chosen) if chosen else None)


def draw_suppression(s: Suppression, ruling: Ruling) -> Scene:
    book = Book(s)
    weapon = if_allowed(suppression.ready, s, book)
    shapes: list[Shape] = []
    targets = [each.block for each in suppression.named(s).values()]
    if s.firing_at == "empty-cover":
        if found := suppression.stretch_of(s, book, s.stretch):
            targets = [found[1]]
            shapes += _frontage(s, book, found[1])
    elif targets:
        shapes += _gap(book, [each.centre for each in targets])
    for each in (s.stretch, *s.marked):
        if each.suppressed and (found := suppression.stretch_of(s, book, each)):
            shapes.append(Area(inks.MARKER, units.marker(found[1]), "Suppression marker"))
    field = field_of_fire(s, weapon, targets[0] if targets else s.firer.block)
    for band, ground in field.bands:
        colour = inks.GREEN if band.turret_turns or band.pivot_dice else inks.SKY
        shapes.append(Area(inks.zone(colour), ground, band_name(band)))
    for block in targets:
        shapes += s.sight_line(book, s.firer.at, block.centre)
        if ruling.allowed:
            shapes.append(Area(_PLANNED_MARKER, units.marker(block), "Where the marker goes"))
    board = s.board(*shapes, *dead_ground(s, field), *_tokens(s, *s.teams))
    return Scene([board], [_reply_chart(s, book)])


def _frontage(s: Suppression, book: Book, stretch: Block) -> Iterator[Shape]:
    most = book.length("coc.suppression.frontage")
    template = stretch._replace(width=most, length=stretch.length + 2)
    yield Area(inks.TEMPLATE, template.corners, f'{most:g}" of frontage')
    behind = ahead(stretch.centre, stretch.heading, -template.length / 2 - 0.8)
    yield Area(_STRETCH, stretch.corners, "The stretch")
    yield Label(behind, inches(stretch.width, most))


def _gap(book: Book, teams: list[Point]) -> Iterator[Shape]:
    most = book.length("coc.suppression.gap")
    if most:
        yield Area(inks.TEMPLATE, circle(teams[0], most), f'{most:g}" from the first team')
    if teams[1:]:
        (x1, y1), (x2, y2) = teams
        below = (x1 + x2) / 2, min(y1, y2) - 2.6
        yield Label(below, f"{inches(dist(*teams), most)} apart", reveals=True)


def _reply_chart(s: Suppression, book: Book) -> Chart:
    base, hits = book.number(REPLY), range(s.reply_dice + 1)
    needs = {"No marker": base, "Suppressed": base - book.number("coc.penalty.suppressed")}
    series = [
        Series(f"{name}, {need}+", hits, [float(exact(reply, s.reply_dice, need)[n]) for n in hits])
        for name, need in needs.items()
    ]
    return Chart(
        "What the marker does to their fire (not in section 15)", "Hits", series, bars=True
    )


def draw_smoke(s: Smoke, ruling: Ruling) -> Scene:
    book = Book(s)
    cloud = if_allowed(smoke.lay, s, book)
    after, watchers = s.under(cloud) if cloud else s, s.watchers()
    hidden = s.table.outline & after.shadows(book, s.firer.at)
    board = s.board(
        Area(inks.SHADOW, hidden, "Out of sight, both ways"),
        *_templates(s, book, cloud),
        *(shape for _, at in watchers for shape in after.sight_line(book, at, s.firer.at)),
        *s.firer.token(enemy=False),
        *(shape for each in s.enemies for shape in each.token(enemy=True)),
        *(shape for each in s.teams for shape in each.token(enemy=True)),
    )
    cleared = s.model_copy(update={"terrain": without_smoke(s)})
    times = {"Now": s, **({"With the new cloud": after} if cloud else {}), "Next Turn": cleared}
    rows = [(name, *(_sees(each, at) for each in times.values())) for name, at in watchers]
    grid = Grid(f"Who can see the {s.firer.called}?", ("Enemy", *times), rows)
    return Scene([board], grids=[grid] if rows else [])


def _sees(s: Smoke, eye: Point) -> str:
    cut = s.obstacle(Book(s), eye, s.firer.at)
    return f"no: {cut.terrain.title}" if cut else "yes"


def _templates(s: Smoke, book: Book, cloud: Terrain | None) -> Iterator[Shape]:
    if s.throws and s.firer.grenades:
        reach = book.length("coc.grenade.reach")
        yield Area(inks.TEMPLATE, circle(s.firer.at, reach), f"A grenade's reach, {inches(reach)}")
        yield Area(inks.MARKER, tokens.disc(s.grenade.at, 0.3), "Where the grenade lands")
    if cloud:
        size = f"{inches(cloud.width)} by {inches(cloud.depth)}"
        yield Area(_PLANNED_CLOUD, cloud.block.corners, f"Where the cloud goes, {size}")
    if cloud and not s.throws:
        firer, gap = s.firer, book.length("coc.smoke.distance")
        nose = ahead(firer.at, firer.heading, firer.length / 2, firer.width)
        yield Line(inks.TEMPLATE, (nose, ahead(nose, firer.heading, gap)))
        yield Label(ahead(nose, firer.heading, gap / 2, 0.9), inches(gap), reveals=True)
