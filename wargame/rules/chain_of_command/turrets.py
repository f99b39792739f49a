"""coc-turrets (15.1.1): how far a turret turns and at what price, and a main-gun shot."""

from collections.abc import Iterator
from functools import partial
from math import dist, hypot
from typing import ClassVar, NamedTuple, get_args

from wargame.kit import (
    Attack,
    Attacks,
    Battlefield,
    Block,
    Book,
    Changes,
    Dice,
    Forbidden,
    Harm,
    Heading,
    Headline,
    Marches,
    Measure,
    Order,
    Plan,
    Point,
    Prepares,
    Procedure,
    Reads,
    Routine,
    Section,
    Verdict,
    Way,
    When,
    angle,
    at_each_enemy,
    at_most,
    bearing,
    bearing_dial,
    counted,
    exact,
    field,
    in_sight,
    inches,
    limits,
    measured,
    moved,
    off_axis,
    percent,
    spoken,
    those_that_apply,
    turn,
    turn_at_most,
    without_dice,
)
from wargame.rules.chain_of_command import armour, driving, firing
from wargame.rules.chain_of_command.cover import VEHICLE_COVER, VehicleCover
from wargame.rules.chain_of_command.driving import Going
from wargame.rules.chain_of_command.firing import Band, Firing
from wargame.rules.chain_of_command.units import (
    MAIN_GUN,
    MOVEMENT_DICE,
    Crewman,
    TurretSpeed,
    Vehicle,
    Weapon,
)


class Turrets(Firing):
    """One vehicle's main gun against another vehicle."""

    section: ClassVar[str] = "coc-turrets"

    already_fired: bool = field(False, "Main gun has fired this Phase")
    target: Vehicle = field(Vehicle(unit="Cromwell", at=(43.32, 30), heading=240), "Target")
    ground: Going = field("open", "Ground crossed")
    target_cover: VehicleCover = field(
        "open", "Target's cover", help="Terrain under it may give more"
    )
    turn_to: Heading | None = angle(None, "New heading for a move")
    up_to: float | None = field(None, "Halt a move after", 0, limits.TABLE_SIDE, unit='"')


def clause(speed: TurretSpeed) -> str:
    return "coc.spg" if speed == "none" else f"coc.{speed}"


def bands(book: Book, speed: TurretSpeed, weapon: Weapon) -> list[Band]:
    """What a weapon can reach in one activation, narrowest first."""
    if weapon.side:
        return [Band(book.degrees("coc.forward-arc"))]
    if speed == "none":
        arc = book.degrees("coc.forward-arc") if book.reading("coc.spg-arc") == "arc" else 0
        pivots = enumerate(book.table("coc.movement.pivot"), start=1)
        found = [Band(arc), *(Band(min(arc + most, 180), pivot_dice=n) for n, most in pivots)]
    else:
        arc = book.degrees(f"coc.turret.{speed}.arc")
        found = [Band(arc), Band(min(arc + book.degrees(f"coc.turret.{speed}.turn"), 180), True)]
    return [
        band for n, band in enumerate(found) if all(band.reach > each.reach for each in found[:n])
    ]


def aims_at_hull(book: Book, firer: Vehicle, weapon: Weapon) -> bool:
    """Whether any part of the target will do, and not just its centre."""
    fixed_gun = not weapon.side and firer.turret_speed == "none"
    return fixed_gun and book.reading("coc.spg-arc") == "line"


def degrees_off(book: Book, firer: Vehicle, weapon: Weapon, target: Block) -> float:
    """How far the target lies from the middle of the weapon's arc."""
    heading = weapon.heading(firer)
    if not aims_at_hull(book, firer, weapon):
        return off_axis(firer.at, heading, target.centre)
    if target.holds(firer.at):
        return 0
    centre = bearing(firer.at, target.centre)
    edges = [turn(centre, bearing(firer.at, corner)) for corner in target.corners]
    if min(edges) <= turn(centre, heading) <= max(edges):
        return 0
    return min(abs(turn(heading, centre + edge)) for edge in (min(edges), max(edges)))


def bring_to_bear(book: Book, firer: Vehicle, weapon: Weapon, target: Block) -> Band:
    """The band that the target lies in."""
    speed, off = firer.turret_speed, degrees_off(book, firer, weapon, target)
    reachable = bands(book, speed, weapon)
    band = next((band for band in reachable if at_most(off, band.reach)), None)
    if weapon.side:
        return firing.fixed_arc(book, weapon, off, reachable[0], inside=bool(band))
    book.figures("firer", firer, "turret_speed")
    if speed != "none":
        book.confirm("coc.main-arc", "The arc is centred on the barrel, wherever the hull points.")
    if band != reachable[0]:
        mend = "the driver must pivot" if speed == "none" else "the turret must turn"
        book.cite("coc.out-of-arc", f"The target is outside the arc, so {mend}.")
    where = f"The target is {measured(off, *(each.reach for each in reachable))}° off the barrel"
    if band is None:
        mounting = "the gun" if speed == "none" else f"this {speed} turret"
        limit = f"{mounting} can fire only within {reachable[-1].reach:g}° this Phase"
        raise Forbidden(clause(speed), f"{where}, and {limit}.")
    if band.pivot_dice:
        how = f"{where}: that pivot takes {band.pivot_dice} of the movement dice"
    elif band.turret_turns:
        how = f"{where}, and the {speed} turret can turn and fire out to {band.reach:g}°"
    elif band.reach:
        mounting = "gun" if speed == "none" else f"{speed} turret"
        how = f"{where}, inside the {mounting}'s {band.reach:g}°"
    else:
        how = "The target is straight ahead"
    book.cite(clause(speed), f"{how}.")
    return band


def turned(heading: float, towards: float, most: float) -> float:
    """The heading after turning at most so far towards another."""
    return round(heading + turn_at_most(heading, towards, most), 9) % 360


def engage(s: Firing, book: Book, weapon: Weapon, target: Block) -> Band:
    """Bring a weapon that is ready to bear on a target."""
    firing.check_sight(s, book, s.firer.at, target.centre)
    book.confirm("coc.visible", "The target is in sight.")
    band = bring_to_bear(book, s.firer, weapon, target)
    if firing.dice_moved(s, book, weapon, band):
        book.confirm("coc.moving", f"At that speed the {weapon.name} may still fire.")
    return band


def list_penalties(book: Book, speed: TurretSpeed, band: Band, moved: int) -> None:
    """List the penalties for turning the turret and for moving."""
    if band.turret_turns:
        penalty = book.number("coc.penalty.turning")
        book.modify("to hit", penalty, clause(speed), "Turret turned before firing")
    if moved:
        book.modify("to hit", book.number("coc.penalty.moving"), "coc.moving", "Firer moved")


def lay_gun(book: Book, firer: Vehicle, weapon: Weapon, band: Band, target: Point) -> Changes:
    """Where firing leaves the turret or, after a pivot, the hull."""
    towards = bearing(firer.at, target)
    if band.pivot_dice:
        pivot = book.table("coc.movement.pivot")[band.pivot_dice - 1]
        return (("firer.heading", turned(firer.heading, towards, pivot)),)
    if weapon.side or firer.turret_speed == "none":
        return ()
    book.confirm("coc.lay", "The gun will start the next Phase pointing at this target.")
    return (("firer.turret", round(towards - firer.heading, 9) % 360),)


def main_gun(s: Turrets, book: Book) -> Weapon:
    """The gun, if it is ready to fire and there is anything left to fire at."""
    book.figures("firer", s.firer, "ap")
    gun = firing.chosen(book, s.firer, "main-gun")
    if not s.firer.ap:
        raise Forbidden("coc.he", f"The {s.firer.called}'s gun has no AP dice: it fires only HE.")
    firing.check_ready(s, book, gun)
    firing.check_fighting(s.target)
    return gun


def needed(s: Turrets, book: Book, speed: TurretSpeed, band: Band, cover: VehicleCover) -> int:
    """The total needed on 2D6 for a target in this band and cover."""
    list_penalties(book, speed, band, firing.dice_moved(s, book, MAIN_GUN, band))
    penalties = (
        (s.firer.shock, "coc.penalty.shock", "Shock on the firer"),
        (s.firer.sights_damaged, "coc.penalty.sights", "Sights damaged"),
        (s.target.going_flat_out, "coc.penalty.flat-out", "Target moving flat out"),
    )
    for times, rule, text in penalties:
        if times:
            book.modify("to hit", times * book.number(rule), rule, text)
    base = book.number(f"coc.to-hit.{cover}")
    book.reckon(f"coc.to-hit.{cover}", f"Before modifiers it takes {base}+ ({spoken(cover)}).")
    return base - book.total("to hit")


def hits(dice: Dice, need: int, cover: VehicleCover) -> bool:
    return dice.passes("To hit", f"coc.to-hit.{cover}", need, count=2)


class GunShot(NamedTuple):
    need: int
    cover: VehicleCover
    strike: armour.Strike


def aim(s: Turrets, book: Book) -> tuple[Band, GunShot, Changes]:
    gun = main_gun(s, book)
    if aims_at_hull(book, s.firer, gun):
        book.figures("target", s.target, "length", "width")
    band = engage(s, book, gun, s.target.block)
    cover = VEHICLE_COVER.at(s, book, s.firer.at, s.target.at, s.target_cover)
    need = needed(s, book, s.firer.turret_speed, band, cover)
    shot = GunShot(need, cover, armour.strike(book, s.firer, s.target))
    return band, shot, lay_gun(book, s.firer, gun, band, s.target.at)


def shoot(dice: Dice, shot: GunShot) -> armour.Effect:
    if not hits(dice, shot.need, shot.cover):
        return armour.MISSED
    return dice.then(armour.penetrate, shot.strike)


def resolve(s: Turrets, book: Book) -> Verdict:
    band, shot, _ = aim(s, book)
    armour.explain(book, shot.strike, s.target)
    hit, effects = exact(hits, shot.need, shot.cover), exact(shoot, shot)
    fates = effects.map(lambda effect: armour.fate(book, s.target, effect))
    names = effects.map(lambda effect: effect.name)
    measures = {
        "hit": Measure("To hit", hit.map(lambda made: "hit" if made else "miss"), ("hit", "miss")),
        "target": Measure("What happens to the target", fates, armour.FATES),
        "effect": Measure("Each effect", names, tuple(names.weights), detail=True),
    }
    if driven := max(0, s.movement_dice - band.pivot_dice):
        pace = driving.pace(book, "firer", s.firer, s.ground)
        measures["distance"] = Measure("Inches moved", exact(driving.distance, driven, *pace))
    needs = f"{shot.need}+ on 2D6"
    headline = Headline("to hit", hit[True], fates.chance(armour.LOST.__contains__))
    return Verdict(f"Needs {needs}: {percent(hit[True])}", measures, headline, needs)


def fire(s: Turrets, book: Book) -> Attack:
    band, shot, laid = aim(s, book)
    own = (*laid, *firing.remembered(s, MAIN_GUN, band), ("firer.must_engage", False))
    return Attack(own, (shoot, shot), partial(suffer, s, book))


def suffer(s: Turrets, book: Book, dice: Dice, effect: armour.Effect) -> Changes:
    changes = armour.damage(book, s.target, effect)
    if effect.name == "halts":
        changes += (("target.foe", s.firer.name),)
    if ("target.status", "bailed-out") in changes:
        dice.say("That is more shock than the crew can take: it bails out.", "coc.bail-out")
    if _has_turret(s):
        dice.say("The barrel stays on the target for the next Phase.", "coc.lay")
    return changes


def _a_shot_reads(s: Turrets) -> Reads:
    return {
        **firing.reads(s, "shock", "sights_damaged"),
        "target": ("heading", "status", "flat_out", "dice_spent"),
    }


def _harm_reads(s: Turrets) -> Reads:
    return {"firer": (), "target": armour.reads(s.target), "others": ()}


def hold_fire(s: Turrets, book: Book) -> Plan:
    firer, speed = s.firer, s.firer.turret_speed
    if speed == "none":
        raise Forbidden("coc.spg", f"The {firer.called} has no turret to turn.")
    firing.check_can_act(firer)
    firing.check_crewman(book, firer, "gunner")
    if s.already_fired or s.gunner_fired or firer.gunner_has_fired:
        text = "The gunner has fired this Phase, so the turret stays where the shot left it."
        raise Forbidden("coc.lay", text)
    firing.check_free_to_choose(s, book)
    most = book.degrees(f"coc.turret.{speed}.holding-fire")
    barrel = turned(firer.barrel, bearing(firer.at, s.target.at), most)
    text = f"The turret turns {abs(turn(firer.barrel, barrel)):.0f}° towards the target."
    laid = "firer.turret", round(barrel - firer.heading, 9) % 360
    return without_dice((laid, firing.finished(firer, "gunner")), text, clause(speed))


def _check_dice(book: Book, firer: Vehicle, count: int) -> None:
    firing.check_driver(book, firer)
    if count > (left := firing.dice_left(book, firer)):
        since = "it has fired" if firer.fired else "it has moved"
        dice = counted(left, "movement die", "movement dice")
        raise Forbidden("coc.moving", f"After what {since} this Phase, it has {dice} left.")


def _pace(s: Turrets, book: Book) -> tuple[int, int]:
    firing.check_can_act(s.firer)
    if not s.movement_dice:
        raise Forbidden("coc.moving", "Give the driver some movement dice first.")
    _check_dice(book, s.firer, s.movement_dice)
    return driving.pace(book, "firer", s.firer, s.ground)


def _course(s: Turrets, book: Book) -> tuple[float, int, driving.Room]:
    """The heading that it drives on, the dice that are left after any pivot, and its room."""
    heading, count = s.firer.heading, s.movement_dice
    if s.turn_to is not None and not at_most(abs(turn(heading, s.turn_to)), 0):
        heading, spent = _pivoted(s, book, s.turn_to)
        dice = counted(spent, "movement die", "movement dice")
        if (count := count - spent) < 0:
            raise Forbidden("coc.movement.pivot", f"Pivoting that far takes {dice}.")
        book.cite("coc.movement.pivot", f"First the hull pivots, which takes {dice}.")
    return heading, count, driving.room(s, book, s.firer, heading, (s.target, *s.others))


def rule_on_move(s: Turrets, book: Book) -> Verdict:
    pace, (_, count, room) = _pace(s, book), _course(s, book)
    odds, dice = exact(driving.distance, count, *pace), counted(count, "die", "dice")
    text = f"With {dice} it drives {min(odds.weights)} to {inches(max(odds.weights))} ahead"
    if room.length < max(odds.weights):
        text += f", but meets {room.stop} after {inches(room.length)}"
    text += "."
    if not count:
        text = "The pivot takes all the dice, so it only turns."
    elif count < s.movement_dice:
        text = f"It pivots first. {text}"
    book.confirm("coc.moving", "How fast it moves limits what it may fire this Phase.")
    return Verdict(text, {"distance": Measure("Inches rolled", odds)})


def move(s: Turrets, book: Book) -> Procedure[Changes]:
    firer, pace, (heading, count, room) = s.firer, _pace(s, book), _course(s, book)
    spent: Changes = (("firer.dice_spent", firer.dice_spent + s.movement_dice),)
    if heading != firer.heading:
        spent += (("firer.heading", heading),)

    def procedure(dice: Dice) -> Changes:
        rolled = dice.then(driving.distance, count, *pace)
        wanted = rolled if s.up_to is None else min(rolled, s.up_to)
        length, short = min(wanted, room.length), room.short_of(wanted)
        how = f"drives {inches(length)} ahead{short}" if count else "spends its dice on pivoting"
        dice.say(f"The {firer.called} {how}.", "coc.moving")
        return ("firer.at", moved(firer.at, heading, length)), *spent

    return procedure


def _speeds(vehicle: Vehicle, field: Battlefield) -> Iterator[Way]:
    for count in range(1, MOVEMENT_DICE + 1):
        label = f"Drive ahead with {counted(count, 'die', 'dice')}"
        yield Way({"firer": vehicle}, {"movement_dice": count}, label=label)


def _a_move_reads(s: Turrets) -> Reads:
    firer = "heading", *firing.CAN_ACT, *firing.CAN_DRIVE, *Vehicle.memory()
    return {"firer": firer, "target": ["heading"], "others": ["heading"]}


def _pivoted(s: Turrets, book: Book, towards: float) -> tuple[float, int]:
    """The heading after a pivot, and the movement dice that it takes."""
    firer = s.firer
    book.figures("firer", firer, "speed")
    if not _has_tracks(s):
        raise Forbidden("coc.movement.pivot", f"The {firer.called} has wheels, so it cannot pivot.")
    firing.check_can_act(firer)
    if at_most(off := abs(turn(firer.heading, towards)), 0):
        raise Forbidden("coc.movement.pivot", "The hull already points at the target.")
    pivots = book.table("coc.movement.pivot")
    count = next((n for n, most in enumerate(pivots, 1) if at_most(off, most)), len(pivots))
    return turned(firer.heading, towards, pivots[count - 1]), count


def pivot(s: Turrets, book: Book) -> Plan:
    firer, (heading, count) = s.firer, _pivoted(s, book, bearing(s.firer.at, s.target.at))
    _check_dice(book, firer, count)
    dice = counted(count, "movement die", "movement dice")
    text = f"The hull pivots {abs(turn(firer.heading, heading)):.0f}°, which takes {dice}."
    changes = ("firer.heading", heading), ("firer.dice_spent", firer.dice_spent + count)
    moved_with = "movement_dice", max(s.movement_dice, count)
    return without_dice((*changes, moved_with), text, "coc.movement.pivot")


def back_off(s: Turrets, book: Book) -> Plan:
    """The move that a hit left the target owing. It is no activation, and spends no dice."""
    vehicle, rule = s.target, "coc.effect.net-0"
    firing.check_fighting(vehicle)
    if not vehicle.backing_off:
        raise Forbidden(rule, f"Nothing has made the {vehicle.called} back off.")
    rear = vehicle.heading + 180
    room = driving.room(s, book, vehicle, rear, (s.firer, *s.others))
    wanted = 0 if vehicle.immobilised else vehicle.backing_off
    length, short = min(wanted, room.length), room.short_of(wanted)
    changes = ("target.at", moved(vehicle.at, rear, length)), ("target.backing_off", 0)
    return without_dice(changes, f"The {vehicle.called} backs off {inches(length)}{short}.", rule)


def bolt(s: Turrets, book: Book) -> Plan:
    """The drive flat out that a hit left a transport owing."""
    vehicle, rule = s.target, "coc.own-tables"
    firing.check_fighting(vehicle)
    if not vehicle.bolting:
        raise Forbidden(rule, f"Nothing has made the {vehicle.called} drive flat out.")
    heading, length, where = vehicle.heading, float(vehicle.bolting), "ahead"
    covers = (each for each in s.terrain if VEHICLE_COVER.given_by(book, each) != "open")
    ways = [(each.nearest(vehicle.at), each.title) for each in covers if vehicle.seeks_cover]
    if vehicle.immobilised:
        length = 0
    elif ways:
        edge, cover = min(ways, key=lambda way: dist(way[0], vehicle.at))
        length, where = min(length, dist(edge, vehicle.at)), f"towards the {cover}"
        heading = bearing(vehicle.at, edge) if length else heading
    room = driving.room(s, book, vehicle, heading, (s.firer, *s.others))
    length, short = min(length, room.length), room.short_of(length)
    changes = {"at": moved(vehicle.at, heading, length), "heading": round(heading, 9) % 360}
    changes |= {"bolting": 0, "seeks_cover": False}
    text = f"The {vehicle.called} drives flat out, {inches(length)} {where}{short}."
    return without_dice(tuple((f"target.{n}", new) for n, new in changes.items()), text, rule)


def recover(s: Turrets, book: Book) -> Plan:
    """Those who must lose an activation lose this Phase's."""
    firing.check_can_act(s.firer)
    crew = [each for each in get_args(Crewman) if firing.is_out(book, s.firer, each)]
    if not crew:
        raise Forbidden("coc.crew", "Nobody has an activation to lose this Phase.")
    changes = firing.lose_activation(s.firer, *crew)
    dead = any(path.endswith("_dead") for path, _ in changes)
    then = "and a dead man's replacement loses the next too" if dead else "but not the next"
    text = f"This Phase's activation is lost by the {' and the '.join(crew)}, {then}."
    return without_dice(changes, text, "coc.crew")


def _has_turret(s: Turrets) -> bool:
    return s.firer.turret_speed != "none"


def _has_tracks(s: Turrets) -> bool:
    return s.firer.speed != "wheeled"


def _recovery_reads(s: Turrets) -> Reads:
    crew = *_OUT, "driver_dead", "gunner_dead"
    return {"firer": (*firing.CAN_ACT, *crew, *Vehicle.memory()), "target": (), "others": ()}


def _gun_is_ready(tank: Vehicle, book: Book) -> bool:
    busy = tank.gunner_has_fired or "gunner" in tank.done or tank.dice_spent == MOVEMENT_DICE
    return not (busy or tank.main_gun_lost)


def _advances(vehicle: Vehicle, heading: float | None) -> list[Way]:
    how = "Drive ahead" if heading is None else f"Pivot to {heading:g}° and drive,"
    return [
        Way(
            {"firer": vehicle},
            {"movement_dice": count, "turn_to": heading},
            label=f"{how} with {counted(count, 'die', 'dice')}",
        )
        for count in (MOVEMENT_DICE, 1)
    ]


def _towards(vehicle: Vehicle, heading: float | None, length: float) -> list[Way]:
    how = "Drive" if heading is None else "Pivot and drive"
    return [
        Way(
            {"firer": vehicle},
            {"turn_to": heading, "up_to": length, "movement_dice": count},
            label=f"{how} up to {inches(length)}, with {counted(count, 'die', 'dice')}",
        )
        for count in range(1, MOVEMENT_DICE + 1)
    ]


def _reach(vehicle: Vehicle, book: Book) -> float:
    per_pip, per_die = driving.pace(book, "firer", vehicle, "open")
    return 0 if vehicle.immobilised else firing.dice_left(book, vehicle) * (6 * per_pip + per_die)


_AT_EACH = at_each_enemy("firer", Vehicle)
_OUT = "driver_out", "gunner_out", "commander_out"
_SHOOTS = Attacks(
    When(("main_gun_lost", *Vehicle.memory()), _gun_is_ready),
    lambda tank, field: _AT_EACH(tank, field) if tank.ap else (),
    in_sight,
    bound=When(("must_engage", "foe"), lambda tank, _: tank.must_engage and tank.foe),
)
_ADVANCES = Marches(
    When(
        ("immobilised", *Vehicle.memory()),
        lambda v, _: not (v.immobilised or v.fired or v.dice_spent or "driver" in v.done),
    ),
    _advances,
    barred=driving.barred,
    berth=lambda piece: hypot(piece.block.length, piece.block.width) / 2,
    towards=_towards,
    reach=_reach,
    costly=True,
)

SECTION: Section[Turrets] = Section(
    Turrets,
    resolve,
    orders=(
        Order(
            "fire",
            "Fire",
            fire,
            "firer",
            ways=_AT_EACH,
            reads=_a_shot_reads,
            minds=firing.FOE,
            hint=_SHOOTS,
            stopped_by="main_gun_lost",
            harm=Harm(suffer, _harm_reads, tallies=("wounds", "hits_aboard")),
        ),
        Order(
            "hold-fire",
            "Hold fire and turn",
            hold_fire,
            "firer",
            offered=_has_turret,
            ways=_AT_EACH,
            reads=lambda s: {**firing.reads(s), "target": ()},
            minds=firing.FOE,
            hint=Prepares(("coc.slow", "coc.average", "coc.fast")),
        ),
        Order(
            "move",
            "Drive ahead",
            move,
            "firer",
            resolver=rule_on_move,
            ways=_speeds,
            needless=("target",),
            reads=_a_move_reads,
            hint=_ADVANCES,
        ),
        Order(
            "pivot",
            "Pivot to the target",
            pivot,
            "firer",
            offered=_has_tracks,
            ways=_AT_EACH,
            reads=_a_move_reads,
            minds=firing.FOE,
            hint=Prepares(("coc.spg", "coc.moving")),
        ),
        Order(
            "back-off",
            "Target backs off",
            back_off,
            "target",
            offered=lambda s: s.target.backing_off,
            ways=lambda vehicle, _: [Way({"target": vehicle}, label="Back off")],
            needless=("firer",),
            owed="backing_off",
        ),
        Order(
            "bolt",
            "Target drives flat out",
            bolt,
            "target",
            offered=lambda s: s.target.bolting,
            ways=lambda vehicle, _: [Way({"target": vehicle}, label="Drive flat out")],
            needless=("firer",),
            owed="bolting",
        ),
        Order(
            "recover",
            "Lose the activation",
            recover,
            "firer",
            offered=lambda s: s.firer.driver_out or s.firer.gunner_out or s.firer.commander_out,
            ways=lambda vehicle, _: [Way({"firer": vehicle})],
            needless=("target",),
            reads=_recovery_reads,
            minds=firing.FOE,
            hint=Routine(When(_OUT, lambda vehicle, _: any(map(vehicle.get, _OUT)))),
        ),
    ),
    dials={"bearing": bearing_dial("firer", "target")},
    idle=lambda s: those_that_apply(
        {"firer.turret": not _has_turret(s), "turn_to": s.turn_to is None}
    ),
    bystanders={"others": "everyone"},
)
