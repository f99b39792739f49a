"""The picture of each section, drawn with the functions that rule on it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, cycle, islice, pairwise
from math import dist
from typing import Any, NamedTuple

import shapely
from shapely.geometry.base import BaseGeometry

from wargame.kit import (
    Area,
    Board,
    Book,
    Chart,
    Grid,
    Grip,
    Ink,
    Label,
    Later,
    Line,
    Point,
    Ruling,
    Scene,
    Series,
    Shape,
    Values,
    ahead,
    bearing,
    counted,
    exact,
    if_allowed,
    inches,
    inks,
    percent,
    polygon,
    spoken,
    wedge,
)
from wargame.rules.infrared import checks, crew, damage, drill, firing, light, sighting
from wargame.rules.infrared.checks import TO_HIT
from wargame.rules.infrared.damage import FATES, Damage
from wargame.rules.infrared.infantry import Infantry
from wargame.rules.infrared.light import Beam
from wargame.rules.infrared.mending import Lamp
from wargame.rules.infrared.night import Night, of
from wargame.rules.infrared.sperber import Sperber, footprint
from wargame.rules.infrared.units import RIGS, Piece

LIT = Ink(20, "#6fdca4", "#9fe8c0", 0.55, reveals=True)
UNLIT = Ink(21, stroke="#7f8ba3", dashed=True, reveals=True)
BETRAYED = Ink(20, inks.RED, inks.RED, 0.4, reveals=True)
RETURN_FIRE = Ink(41, stroke=inks.SKY, width=2.5, reveals=True)
UNSEEN = Ink(53, "#232c40", "#8d98ae", 0.94, reveals=True)
GLARE = Ink(55, inks.YELLOW, inks.BLACK, reveals=True)

_HAIR = 0.001

_FEWEST_ACTIONS = 8
_FIELD = Ink(40, stroke=inks.SKY, width=1.5, reveals=True)
_SHADOW = Ink(25, inks.PURPLE, opacity=0.45, reveals=True)

_COLUMNS = ("Rig", "Light", "Harmed by", "Repair", "Repairs", *map(str.capitalize, FATES))
_OTHER = inks.Ink(19, "#566178", "#8d98ae", 0.6)
_YOURS, _BROKEN = LIT._replace(reveals=False), UNLIT._replace(reveals=False)
_SLOT, _FEWEST_MISHAPS = 18, 6


class Side(NamedTuple):
    pieces: Sequence[Piece]
    tokens: Sequence[list[Shape]]
    imagers: Sequence[Piece]
    beams: Sequence[Beam]
    lit: Sequence[BaseGeometry]
    """The ground that each beam reaches."""


def night_boards(s: Night, *extras: Shape) -> list[Board]:
    """`extras` go on the first board. A page shows one at a time, so each is drawn when asked."""
    book = Book(s)
    ours, theirs = _side(s, book, s.ours, enemy=False), _side(s, book, s.theirs, enemy=True)
    # Who sees whose lamp, whichever side they are on.
    dazzled = [
        (viewer, bearer)
        for bearer in (*s.ours, *s.theirs)
        for viewer in light.shone_at(s, book, bearer, (*ours.imagers, *theirs.imagers))
    ]
    pictures = {
        "What you see": chain(_view(s, ours, theirs, dazzled), _dark_lamps(s, book), extras),
        "What they see": _view(s, theirs, ours, dazzled),
        "Who sees a lamp": _danger(s, book, ours, theirs, dazzled),
    }
    table = s.board(ground=inks.NIGHT)
    grips = [*table.grips, *_beam_tips(s, book)]
    return [
        replace(table, shapes=Later(chain(shapes, table.shapes)), view=view, grips=grips)
        for view, shapes in pictures.items()
    ]


def _beam_tips(s: Night, book: Book) -> Iterator[Grip]:
    for role in (*s.roles, "target"):
        piece = s.piece(role)
        if (beam := light.spotlight(book, piece)) and (piece.lamp_on or role in s.roles):
            shown = min(beam.length, s.table.to_edge(beam.at, beam.heading))
            yield Grip("beam", beam.at, beam.heading, shown, partial(_beam_to, piece), role)


def _beam_to(piece: Piece, towards: int, distance: float) -> dict[str, float]:
    assert piece.system
    reach = Values.entry(piece.system.value("range")).control
    assert reach.low and reach.high
    return {**piece.aim(towards), reach.path: min(max(round(distance), reach.low), reach.high)}


def lit_ground(s: Night, beam: Beam) -> BaseGeometry:
    ground = polygon(beam.corners)
    return ground - s.shadows(Book(s), beam.at, ground)


def _seen(s: Night, ground: BaseGeometry, eyes: Sequence[Piece]) -> BaseGeometry:
    """The part of the ground that at least one of the eyes has in sight."""
    if ground.is_empty:
        return ground
    # Starting a little wider keeps rounding from leaving hairlines along the ground's edges.
    hidden: BaseGeometry = ground.buffer(_HAIR, join_style="bevel")
    middle = ground.centroid.coords[0]
    # The nearest eye leaves the least for the others.
    for eye in sorted(eyes, key=lambda each: dist(each.at, middle)):
        hidden &= s.shadows(Book(s), eye.at, hidden)
        if not hidden.area:
            return ground
        if hidden.geom_type == "GeometryCollection":
            hidden = _polygons(hidden)
    return ground - hidden


def _polygons(grounds: Any) -> BaseGeometry:
    """The parts that have an area, left unmerged so that each beam keeps its outline."""
    parts = shapely.get_parts(grounds)
    return shapely.MultiPolygon(list(parts[shapely.area(parts) > _HAIR**2]))


def _side(s: Night, book: Book, pieces: Sequence[Piece], *, enemy: bool) -> Side:
    beams = [beam for piece in pieces for beam in light.shining(book, piece)]
    return Side(
        pieces,
        [piece.token(enemy=enemy) for piece in pieces],
        [piece for piece in pieces if light.has_imager(book, piece)],
        beams,
        [lit_ground(s, beam) for beam in beams],
    )


def _view(s: Night, own: Side, other: Side, dazzled: list[tuple[Piece, Piece]]) -> Iterator[Shape]:
    """A side sees all that it lights; ground lit by the other side needs a line of sight."""
    foreign = [_seen(s, ground, own.imagers) for ground in other.lit if own.imagers]
    yield Area(LIT, _polygons([*own.lit, *foreign]), "Seen as by day")
    for token in (*own.tokens, *other.tokens):
        yield from token
    beams = (*own.beams, *other.beams)
    for piece, token in zip(other.pieces, other.tokens, strict=True):
        lit = any(beam.at != piece.at and beam.lights(s, Book(s), piece.at) for beam in beams)
        if not lit or all(s.obstacle(Book(s), viewer.at, piece.at) for viewer in own.imagers):
            yield from (Area(UNSEEN, a.shape, "Unseen") for a in token if isinstance(a, Area))
    for viewer, bearer in dazzled:
        if any(viewer is each for each in own.imagers):
            yield Area(GLARE, _star(bearer.at), "Lamp in view")


def _dark_lamps(s: Night, book: Book) -> Iterator[Shape]:
    """Where the player's lamps would shine, so that they can be aimed before they are lit."""
    for piece in map(s.piece, s.roles):
        if not piece.lamp_on and (beam := light.spotlight(book, piece)):
            yield Area(UNLIT, lit_ground(s, beam), "Spotlight, off")
    bearer = s.piece(s.bearer)
    if not bearer.driver_lamp_on and (beam := light.driver_light(book, bearer)):
        yield Area(UNLIT, lit_ground(s, beam), "Driver's lamp, off")


def _danger(
    s: Night, book: Book, ours: Side, theirs: Side, dazzled: list[tuple[Piece, Piece]]
) -> Iterator[Shape]:
    zones = ours.lit
    if book.reading("ir.seen-from") == "ahead":
        fronts = [(beam.at, wedge(beam.at, beam.heading, 90, s.table.reach)) for beam in ours.beams]
        zones = [(front & s.table.outline) - s.shadows(Book(s), at) for at, front in fronts]
    yield Area(BETRAYED, _polygons(zones), "An imager here sees your lamp")
    for viewer, bearer in dazzled:
        yield Line(RETURN_FIRE, (viewer.at, bearer.at), "May fire at the lamp")
        yield Area(GLARE, _star(bearer.at), "Lamp in view")
    for token in (*ours.tokens, *theirs.tokens):
        yield from token


def _star(at: Point) -> list[Point]:
    return [ahead(at, 30 * n, 0.45 if n % 2 else 1.2) for n in range(12)]


def _hits(s: Night) -> str:
    """These rules stop at the hit, so a piece that is hit can still be given orders."""
    hit = [s.piece(role).title for role in s.roles if s.piece(role).status == "hit"]
    return f"See your rulebook for the hit that {' and '.join(hit)} took." if hit else ""


def draw_drill(s: Night, ruling: Ruling, *extras: Shape) -> Scene:
    boards, book = night_boards(s, *extras), Book(s)
    planned = if_allowed(drill.plan, s, book)
    unaided = planned and if_allowed(drill.plan, drill.without_ir(s), Book(s))
    if not (planned and unaided):
        return Scene(boards, now=_hits(s))
    actions = range(max(_FEWEST_ACTIONS, s.within) + 1)
    chances = planned.chances(actions[-1])
    series = [
        Series("This drill", actions, [float(each) for each in chances]),
        Series("With no IR", actions, [float(each) for each in unaided.chances(actions[-1])]),
    ]
    chart = Chart("A first hit, sighting included", "Actions", series, marker=s.within)
    steps = islice(chain(planned.first, cycle(planned.again)), s.within)
    a_turn = book.number("ir.actions-a-turn")
    rows = [
        (
            f"{n + 1} (turn {n // a_turn + 1})",
            action.verb.capitalize(),
            crew.needs(action) or "no roll",
            percent(chances[n + 1]),
        )
        for n, action in enumerate(steps)
    ]
    columns = ("Action", "If no check fails", "Needs", "A hit by now, failed checks allowed for")
    return Scene(boards, [chart], [Grid("The drill from here", columns, rows, 0)], now=_hits(s))


def draw_infantry(s: Infantry, ruling: Ruling) -> Scene:
    return Scene(night_boards(s), [_by_distance(s)] if ruling.allowed else [], now=_hits(s))


def _chance(s: Night) -> float:
    need = firing.to_hit(s, Book(s))
    return float(exact(checks.check, TO_HIT, "", need, "hit", "miss")["hit"])


def _by_distance(s: Infantry) -> Chart:
    """The first shot after sighting, all along the line through the target."""
    book, eye, apart = Book(s), s.operator.at, dist(s.operator.at, s.target.at)
    s = s.after(of("operator", lamp_on=True))
    in_light = _chance(s.after(of("operator", contact="by-ir", aimed=True)))
    scope = sighting.scope_helps_in_the_dark(s, book)
    in_dark = _chance(s.after(of("operator", contact="by-eye", aimed=scope)))
    unaided = _chance(drill.without_ir(s))

    heading, end = bearing(eye, s.target.at), max(30, book.length("ir.infantry.range") + 6, apart)
    line, pieces = shapely.LineString([eye, ahead(eye, heading, end)]), (*s.ours, *s.enemies)
    grounds = [lit_ground(s, b) for each in pieces for b in light.shining(book, each)]
    crossings = shapely.get_coordinates(
        shapely.intersection(line, [s.shadows(Book(s), eye), *grounds])
    )
    edges = sorted({0.0, end, *(round(dist(eye, point), 6) for point in crossings)})

    xs: list[float] = []
    with_ir: list[float] = []
    without: list[float] = []
    for near, far in pairwise(edges):
        point = ahead(eye, heading, (near + far) / 2)
        in_sight = not s.obstacle(Book(s), eye, point)
        lit = light.viewer_works(book, s.operator) and light.lit_by(s, book, pieces, point)
        xs += [near, far]
        with_ir += [(in_light if lit else in_dark) if in_sight else 0.0] * 2
        without += [unaided if in_sight else 0.0] * 2
    series = [Series("With IR", xs, with_ir), Series("Without", xs, without)]
    return Chart("Chance to hit, once sighted", "Inches towards the target", series, marker=apart)


def draw_sperber(s: Sperber, ruling: Ruling) -> Scene:
    book, tank = Book(s), s.firer
    if tank.cupola != "lmg":
        return draw_drill(s, ruling)
    either_side, facing = book.degrees("ir.sperber.lmg-field") / 2, tank.heading + tank.lamp
    left, right = (ahead(tank.at, facing + way * either_side, s.table.reach) for way in (-1, 1))
    shadow = footprint(book, tank).buffer(book.length("ir.sperber.lmg-shadow"), quad_segs=4)
    lmg = Line(_FIELD, (left, tank.at, right), "LMG's field"), Area(_SHADOW, shadow, "LMG's shadow")
    return draw_drill(s, ruling, *lmg)


def draw_damage(s: Damage, ruling: Ruling) -> Scene:
    counts = range(max(_FEWEST_MISHAPS, s.mishaps) + 1)
    # Once the run is over, the rigs are still compared: on one more mishap.
    compared = max(1, s.mishaps)
    shapes: list[Shape] = []
    series, rows, right, top = [], [], 0.0, 0.0
    for rig, make in RIGS.items():
        book = Book(s)
        hazard, repair = s.hazard(book, rig, drivers=False), s.repair(book, rig, drivers=False)
        history = damage.history(Lamp("working", 0), hazard, repair, counts[-1])
        series.append(Series(make.title, counts, [float(1 - odds["lost"]) for odds in history]))

        beam = light.beam(book, make.system.id, (0, 0), 0)
        slot = max(_SLOT, beam.width + 2)
        middle, right, top = right + slot / 2, right + slot, max(top, beam.length)
        ink, legend = _OTHER, "The others"
        if rig == s.fitted:
            working = s.carrier.spotlight == "working"
            ink, legend = (_YOURS, "Your rig") if working else (_BROKEN, "Your rig, out of action")
        shapes.append(Area(ink, beam._replace(at=(middle, 0)).corners, legend))
        shapes.append(Label((middle, -4), make.title.split()[-1]))
        if s.event != "none":
            works = percent(1 - history[compared]["lost"])
            shapes.append(Label((middle, beam.length + 3.5), works, reveals=True))

        harms = spoken(book.table(make.system.value("mishaps")))
        size = f"{inches(beam.width)} × {inches(beam.length)}"
        fates = (percent(history[compared][fate]) for fate in FATES)
        rows.append((make.title, size, harms, repair.text, str(repair.limit), *fates))

    after = counted(compared, "mishap")
    title = f"Each spotlight to scale, and the chance that a new one still shines after {after}"
    board = Board((-2, -8, right + 2, top + 8), shapes, title, inks.NIGHT)
    chart = Chart("Still shining, by rig", "Mishaps", series, marker=s.mishaps)
    here = list(RIGS).index(s.fitted) if s.fitted in RIGS else None
    grid = Grid(f"Six new rigs, after {after}", _COLUMNS, rows, here)
    return Scene([board], [chart], [grid])
