"""gw-movement: the ground on a platoon's path, whether a tank should push, and digging in."""

from collections.abc import Iterable, Iterator
from math import ceil, dist, floor, hypot, inf
from typing import Any, ClassVar, Literal, Self

from wargame.kit import (
    Battlefield,
    Book,
    Changes,
    Dice,
    Forbidden,
    Heading,
    Headline,
    Marches,
    Measure,
    OnTable,
    OpenGround,
    Order,
    Plan,
    Procedure,
    Routine,
    Section,
    Test,
    Verdict,
    Way,
    When,
    ahead,
    angle,
    at_most,
    bearing,
    counted,
    exact,
    field,
    inches,
    limits,
    moving,
    percent,
    refusal,
    spoken,
)
from wargame.rules.great_war import damage
from wargame.rules.great_war.crossing import LONGEST, BadGround, Course, Push, advance, turns_needed
from wargame.rules.great_war.damage import UNHARMED, Repairs
from wargame.rules.great_war.units import Platoon

_FURTHEST = 72
Going = Literal["open", "slow-going", "difficult", "very-difficult"]

_TIMING = ("in-time", "late")
_TURNS: tuple[Any, ...] = (*range(1, LONGEST + 1), "later")


class Movement(OnTable):
    """A tank, or any other platoon, making for a line straight ahead."""

    section: ClassVar[str] = "gw-movement"

    tank: Platoon = field(Platoon(unit="Mk IV Male", at=(4, 8), heading=90), "Tank or team")
    ground: Literal[Going, "craters"] = field(
        "open", "Ground", help="Terrain on the path may be worse"
    )
    distance: float = field(24.0, "Distance to cross", 1, _FURTHEST, unit='"', step=1)
    turns: int = field(6, "Turns left", 0, 20)
    push: bool = field(True, "Push It every turn")
    double: bool = field(False, "Move at the double")
    from_here: bool = field(False, "Count the distance from where it is now")
    turn_to: Heading | None = angle(None, "Turn to this heading first")
    others: tuple[Platoon, ...] = field((), "Other platoon", 0, limits.UNITS)

    def renewal(self, before: Self) -> dict[str, Any]:
        """A longer crossing gets a table that is long enough."""
        if self.distance <= before.distance:
            return {}
        end = ahead(self.tank.at, self.mover.heading, self.left + self.tank.length)
        sides = {"table.width": self.table.width, "table.depth": self.table.depth}
        needed = (min(ceil(round(each, 6)), limits.TABLE_SIDE) for each in end)
        return {path: n for (path, now), n in zip(sides.items(), needed, strict=True) if n > now}

    @property
    def mover(self) -> Platoon:
        if self.turn_to is None:
            return self.tank
        return self.tank.model_copy(update={"heading": self.turn_to})

    @property
    def left(self) -> float:
        return self.distance if self.from_here else round(self.distance - self.tank.travelled, 6)


def course_of(s: Movement, book: Book) -> Course:
    mover = s.mover
    if mover.is_tank or not book.value("gw.teams.move"):
        damage.check_tank(mover)
    _check_free(mover)
    if s.double and mover.is_tank:
        raise Forbidden("gw.slow-steady", "Slow and Steady: a tank never moves at the double.")
    if s.double:
        raise Forbidden("gw.teams.move", "The workbook has no rule for teams at the double.")
    if at_most(s.left, 0):
        raise Forbidden("gw.profiles", f"The {mover.called} is already across.")
    book.figures("tank", mover, "movement")
    if not (pace := mover.movement):
        raise Forbidden("gw.profiles", f"The {mover.called} has no movement.")
    course = Course(pace, _stop(s, book))
    if not mover.is_tank:
        book.reckon(
            "gw.teams.move", f"The {mover.called} moves {inches(pace)}, whatever the going."
        )
        return course
    if s.ground == "open":
        book.reckon("gw.profiles", f"The {mover.called} moves {inches(pace)} in the open.")
    if not (bad := tuple(_bad_ground(s, book, course.stop))):
        return course._replace(landship=mover.landship)
    limit = book.length("gw.slow.limit")
    book.reckon(
        "gw.slow-steady",
        f"In bad ground no tank has a move of over {inches(limit)}, before any push.",
    )
    course = course._replace(landship=mover.landship, bad=bad, slow=min(pace, limit))
    if not course.has_checks:
        return course
    lost = book.value("gw.bog.move-lost")
    return course._replace(wide_tracks=_bogging(book, mover, tracks_help=True), move_lost=lost)


def _check_free(mover: Platoon) -> None:
    if mover.gone:
        raise Forbidden("gw.profiles", f"The {mover.called} is {mover.status}.")
    damage.check_mobile(mover)
    if mover.moved:
        raise Forbidden("gw.profiles", f"The {mover.called} has had its move this turn.")
    if mover.fired and not mover.is_tank:
        raise Forbidden("gw.rof.moving", f"The {mover.called} has fired, and moving comes first.")


def _barrier(
    s: OpenGround, book: Book, mover: Platoon, others: Iterable[Platoon]
) -> tuple[float, str, str] | None:
    """How far the mover can go, what stops it there, and by which rule.

    A tank stops anyone, wrecked or not. No terrain stops men on foot."""
    tanks = [each for each in others if each.is_tank]
    stops = [
        (max(0, round(along - mover.length / 2, 4)), tank.unit, "gw.profiles")
        for tank in tanks
        if (along := s.distance_to(tank.block, mover.at, mover.heading)) is not None
    ]
    rule = _barred(mover)
    if rule and (found := s.barrier(book, rule, mover.at, mover.heading, mover.length)):
        stops.append((round(found[1], 4), found[0].title, rule))
    return min(stops, default=None)


def _barred(mover: Platoon) -> str:
    """The value that lists what it cannot enter, if there is anything."""
    return f"gw.impassable.{mover.team}" if mover.team in ("tank", "gun") else ""


def _stop(s: Movement, book: Book) -> float:
    """How far short of the line the mover is stopped, by what it cannot enter."""
    if not (found := _barrier(s, book, s.mover, s.others)) or at_most(s.left, found[0]):
        return 0
    room, what, rule = found
    text = f"The {what} stops the {s.tank.called}"
    if at_most(room, 0):
        raise Forbidden(rule, f"{text} where it is. Turn it another way.")
    book.cite(rule, f"{text} after {inches(room)}.")
    return round(s.left - room, 6)


def _bad_ground(s: Movement, book: Book, stop: float) -> Iterator[BadGround]:
    everywhere = book.value("gw.going.crater") if s.ground == "craters" else s.ground
    if s.ground == "craters":
        book.cite("gw.going.crater", f"Cratered ground is {_in_words(everywhere)}.")
    if everywhere != "open":
        yield BadGround(inf, -inf, *_bog_check(book, s.tank, everywhere))
    for terrain, enters, leaves in s.stretches(s.tank.at, s.mover.heading):
        rule, reached = f"gw.going.{terrain.kind}", enters < s.left - stop
        if terrain.kind != "smoke" and reached and (going := book.value(rule)) != "open":
            where = f"from {inches(enters)} to {inches(leaves)} ahead"
            book.cite(rule, f"The {terrain.title}, {where}, is {_in_words(going)}.")
            near, far = (round(s.left - round(each, 4), 6) for each in (enters, leaves))
            yield BadGround(near, far, *_bog_check(book, s.tank, going))


def _in_words(going: Going) -> str:
    return f"{spoken(going).removesuffix(' going')} going"


def _bog_check(book: Book, tank: Platoon, going: Going) -> tuple[int, str]:
    if going == "slow-going":
        return 0, ""
    given = book.value(rule := f"gw.bog.{going}")
    need = given if going == "difficult" else damage.score(book, tank, given)
    book.reckon(rule, f"Each move in {_in_words(going)} takes a Bog Check of {need}+.")
    worse = max(0, book.number("gw.bog.overloaded") + 1 - need) if tank.overloaded else 0
    if not any(each.value == worse for each in book.modifiers):
        book.modify("Bog Check score", worse, "gw.bog.overloaded", "Overloaded", low=True)
    return need + worse, rule


def _bogging(book: Book, tank: Platoon, tracks_help: bool) -> int:
    """Explain what bogging does to this tank, and give its Wide Tracks roll: 0 for none."""
    if tank.landship:
        book.cite("gw.landship-bog", "Where another tank would bog, a Landship takes a marker.")
    if not (tank.wide_tracks and tracks_help):
        return 0
    if tank.landship and book.reading("gw.wide-tracks") == "no-effect":
        return 0
    need = book.number("gw.bog.wide-tracks")
    book.cite("gw.bog.wide-tracks", f"Wide Tracks gets it out of trouble on {need}+.")
    return need


def push_of(s: Movement, book: Book, course: Course) -> Push | None:
    """Only a tank may push."""
    if not s.tank.is_tank:
        return None
    extra, bogs = book.length("gw.push.distance"), book.number("gw.push.bogs-on")
    need = damage.score(book, s.tank, "skill")
    risk = "" if not bogs else ", but a 1 bogs" if bogs == 1 else f", but 1 to {bogs} bogs"
    book.reckon("gw.push-it", f"Pushing gains {inches(extra)} on {need}+{risk}.")
    if course.bad:
        check = "at the cost of a further Bog Check" if course.has_checks else "with no Bog Check"
        book.cite("gw.push-rough", f"It may push in bad ground too, {check}.")
    results = tuple(
        "bogs" if face <= bogs else "passes" if face >= need else "fails" for face in range(1, 7)
    )
    tracks_help = s.tank.wide_tracks and book.value("gw.push.wide-tracks")
    always = course.has_checks and book.value("gw.push.bog-check") == "every-push"
    return Push(extra, results, _bogging(book, s.tank, tracks_help), always)


def resolve(s: Movement, book: Book) -> Verdict:
    course = course_of(s, book)
    push, harm = push_of(s, book, course), "marker" if course.landship else "bogged"
    needs = damage.repairs_of(book, s.tank, harm) if push else Repairs()
    plans = {
        name: turns_needed(s.left, course, plan, needs, s.turns)
        for name, plan in (("pushing", push), ("steady", None))
    }
    in_time = {
        name: odds.map(lambda turn: "in-time" if turn in range(s.turns + 1) else "late")
        for name, odds in plans.items()
    }
    left = inches(s.left, floor(s.left))
    goal = f"{left} in {counted(s.turns, 'turn')}"
    chosen = in_time["pushing" if s.push else "steady"]
    first = exact(advance, s.left, course, push if s.push else None)
    moved = first.map(lambda result: f"{round(result[0], 6):g}")
    measures = {
        "crossing": Measure(f"{goal}, {'' if s.push else 'not '}pushing", chosen, _TIMING),
        "inches": Measure("Inches moved this turn", moved, sorted(moved.weights, key=float)),
        "tank": Measure("After that move", first.map(lambda each: each[1].name), damage.OUTCOMES),
        **{
            f"turns-{name}": Measure(f"Turns needed, {name}", odds, _TURNS, detail=True)
            for name, odds in plans.items()
        },
    }
    pushing, steady = (in_time[name]["in-time"] for name in plans)
    advice = "Push" if pushing > steady else "Do not push" if pushing < steady else "Either will do"
    if not pushing and not steady:
        advice = "It cannot be done"
    text = f"{advice}: {goal} is {percent(pushing)} pushing and {percent(steady)} not pushing"
    if not push:
        text = f"{goal}: it {'gets' if steady else 'does not get'} there in time"
        measures = {"crossing": Measure(goal, chosen, _TIMING), "inches": measures["inches"]}
    if course.stop:
        room = inches(s.left - course.stop)
        text = f"It may move, but will not cross: the way is barred after {room}"
    elif not s.table.holds(ahead(s.tank.at, s.mover.heading, s.left)):
        text += ". The line is off the table"
    if not s.turns:
        text = f"Time is up, with {left} still to go"
    return Verdict(text, measures, Headline(f"to cross {goal}", chosen["in-time"]))


def move(s: Movement, book: Book) -> Procedure[Changes]:
    tank, course = s.mover, course_of(s, book)
    push = push_of(s, book, course) if s.push else None
    turned = (
        () if s.turn_to is None else (("tank.heading", s.turn_to), ("tank.faces_target", False))
    )
    up = () if tank.is_tank else (("tank.dug_in", False), ("tank.gone_to_ground", False))

    def procedure(dice: Dice) -> Changes:
        moved, after = advance(dice, s.left, course, push)
        dice.say(f"In all, the {tank.called} has moved {inches(moved)} this turn.")
        x, y = ahead(tank.at, tank.heading, moved)
        if not s.table.holds((x, y)):
            dice.say("That takes it past the table's edge, so it is shown at the edge.")
        # Rounding lets moves that add up to the same distance end on the very same spot.
        at = round(min(max(x, 0), s.table.width), 6), round(min(max(y, 0), s.table.depth), 6)
        way = (
            ("tank.at", at),
            ("tank.travelled", min(round(tank.travelled + moved, 6), limits.TABLE_SIDE)),
        )
        harm = damage.changes("tank", UNHARMED, after)
        return (*(way if moved else ()), *turned, *up, *harm, ("tank.moved", True), *_turn_over(s))

    return procedure


def dig_in(s: Movement, book: Book) -> Plan:
    team, rule = s.tank, "gw.teams.dig-in"
    if team.is_tank:
        raise Forbidden(rule, "Only infantry and guns dig in.")
    _check_free(team)
    if team.dug_in:
        raise Forbidden(rule, f"The {team.called} is already dug in.")
    need = damage.score(book, team, book.value(rule))
    spent = {"tank.moved": True, **dict(_turn_over(s))}
    results = {"dug-in": spent | {"tank.dug_in": True}, "not-yet": spent}
    text = f"In place of its move, the {team.called} digs in on {need}+."
    return Plan(
        "dig in", rule, text, results, Test("digging", "Digging in", "to dig in", (_digs, need))
    )


def _digs(dice: Dice, need: int) -> str:
    return "dug-in" if dice.passes("Digging in", "gw.teams.dig-in", need) else "not-yet"


def repair(s: Movement, book: Book) -> Procedure[Changes]:
    starting_step = damage.starting_step(book, s.tank)

    def procedure(dice: Dice) -> Changes:
        changes = damage.changes("tank", damage.condition_of(s.tank), after := starting_step(dice))
        changes += (("tank.repaired", True),)
        # A tank that is mended moves in the same turn. One that is not has lost it.
        return changes if after == UNHARMED else (*changes, *_turn_over(s))

    return procedure


def _turn_over(s: Movement) -> Changes:
    return (("turns", max(0, s.turns - 1)),)


def _moves(platoon: Platoon, field: Battlefield) -> Iterator[Way]:
    """Straight ahead, and at each enemy. With no line to reach, the ruling is on as much of the
    usual crossing as there is room for."""
    ground, usual = field.ground, Movement()
    assert isinstance(ground, OpenGround)

    def way(mover: Platoon, most: float, **keys: Any) -> Way:
        barrier = _barrier(ground, field.book, mover, (*field.friends, *field.enemies))
        room = min(usual.distance, most, ground.table.to_edge(mover.at, mover.heading))
        keys |= {"from_here": True, "turns": min(usual.turns, field.turns_left)}
        keys["distance"] = min(room, max(1, barrier[0])) if barrier else room
        return Way({"tank": platoon}, keys)

    ways = [way(platoon, inf, push=False)]
    if platoon.is_tank:
        ways.append(way(platoon, inf, push=True)._replace(label="Move, and Push It"))
    for enemy in (each for each in field.enemies if each.fighting):
        heading = round(bearing(platoon.at, enemy.at), 9) % 360
        gap = dist(platoon.at, enemy.at) - (platoon.length + enemy.length) / 2
        towards = way(
            platoon.model_copy(update={"heading": heading}), gap, push=False, turn_to=heading
        )
        ways.append(towards._replace(target=enemy, label="Move towards it"))
    return (each for each in ways if each.fields["distance"] >= 1)


def _if_harmed(tank: Platoon, field: Battlefield) -> Iterator[Way]:
    if tank.is_tank and damage.condition_of(tank) != UNHARMED:
        yield Way({"tank": tank})


def _advances(platoon: Platoon, heading: float | None) -> list[Way]:
    """A whole move, or a short one to come within reach of a charge."""
    keys = {"from_here": True, "turns": 1, "push": False, "turn_to": heading}
    lengths = (max(1, platoon.movement), 1) if platoon.movement else ()
    return [
        Way({"tank": platoon}, keys | {"distance": each}, label=moving(each, heading))
        for each in lengths
    ]


def _towards(platoon: Platoon, heading: float | None, length: float) -> list[Way]:
    length = min(max(1, length), _FURTHEST)
    keys = {"from_here": True, "turns": 1, "turn_to": heading, "distance": length}
    label = moving(min(length, platoon.movement), heading)
    ways = [Way({"tank": platoon}, keys | {"push": False}, label=label)]
    if platoon.is_tank and length > platoon.movement:
        ways.append(Way({"tank": platoon}, keys | {"push": True}, label=f"{label}, and Push It"))
    return ways


_HARM = "status", "markers", "bogged"
_ADVANCES = Marches(
    When(
        (*_HARM, "moved", "fired"),
        lambda p, _: not (p.moved or p.fired) and damage.condition_of(p) == UNHARMED,
    ),
    _advances,
    _barred,
    berth=lambda platoon: hypot(platoon.length, platoon.width) / 2,
    towards=_towards,
    reach=lambda platoon, _: 0 if refusal(_check_free, platoon) else platoon.movement,
)
_MENDS = Routine(
    When((*_HARM, "repaired"), lambda p, _: damage.condition_of(p) != UNHARMED and not p.repaired),
    lambda platoon, _: [Way({"tank": platoon})] if platoon.is_tank else [],
)

SECTION: Section[Movement] = Section(
    Movement,
    resolve,
    orders=(
        Order(
            "move",
            "Move",
            move,
            "tank",
            ways=_moves,
            bystanders={"others": "everyone"},
            reads=lambda _: {"others": ["heading"]},
            hint=_ADVANCES,
        ),
        Order(
            "dig-in",
            "Dig in",
            dig_in,
            "tank",
            offered=lambda s: not s.tank.is_tank,
            ways=lambda platoon, _: [Way({"tank": platoon})],
        ),
        Order(
            "repair",
            "Repair",
            repair,
            "tank",
            resolver=lambda s, book: damage.rule_on_repair(book, s.tank),
            offered=lambda s: s.tank.is_tank,
            ways=_if_harmed,
            hint=_MENDS,
        ),
    ),
    idle=lambda s: () if s.tank.is_tank else ("ground", "push"),
)
