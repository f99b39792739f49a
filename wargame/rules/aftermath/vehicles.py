"""mg-vehicles: hitting a vehicle, staying on it as it moves, and the Durability that it loses."""

from collections.abc import Iterator
from math import ceil
from typing import Any, ClassVar, Literal, NamedTuple, Self

from wargame.kit import (
    Battlefield,
    Book,
    Changes,
    Dice,
    Forbidden,
    Headline,
    Measure,
    Odds,
    Order,
    Plan,
    Procedure,
    Routine,
    Section,
    Verdict,
    Way,
    When,
    at_each_enemy,
    counted,
    exact,
    field,
    hexes,
    percent,
    refusal,
    without_dice,
)
from wargame.rules.aftermath import damage, ladder
from wargame.rules.aftermath.field_of_fire import FIRED, FIRES, OFF_TARGET, ZONE, FieldOfFire
from wargame.rules.aftermath.ladder import Ladder, Rung
from wargame.rules.aftermath.units import Gunner, RangeStep, Vehicle

_FATES = ("unharmed", "damaged", "wrecked")


class VehicleFire(FieldOfFire):
    """One action phase of fire at a vehicle."""

    section: ClassVar[str] = "mg-vehicles"

    vehicle: Vehicle = field(Vehicle(), "Vehicle")
    attack: Literal["follow-or-burst", "burst", "traverse", "single-round"] = field(
        "follow-or-burst", "Attack"
    )
    firearm_step: RangeStep = field("EFF", "Firearm's range step")

    def renewal(self, before: Self) -> dict[str, Any]:
        """A wreck that is given Durability, or a vehicle that is put back, can be shot again."""
        was, now = before.vehicle, self.vehicle
        mended = was.status == "wrecked" and now.durability not in (0, was.durability)
        back = was.status == "escaped" and now.at != was.at
        return {"vehicle.status": "running"} if mended or back else {}

    @property
    def on_another(self) -> bool:
        """Whether the gun is holding on some other vehicle."""
        return self.gunner.holding_on not in ("", self.vehicle.name)

    @property
    def following(self) -> bool:
        return self.vehicle.hit and not self.on_another


def check_running(vehicle: Vehicle) -> None:
    if vehicle.status == "escaped":
        raise Forbidden("mg.vehicle", f"The {vehicle.name} has left the map.")
    if vehicle.status == "wrecked" or vehicle.durability == 0:
        raise Forbidden("mg.vehicle", f"The {vehicle.name} is already a wreck.")


def exact_pace(book: Book, speed: float) -> float:
    """Hexes an action phase. At the top speed for a traverse, a vehicle covers just one zone."""
    return speed * ZONE / book.number("mg.speed.onto")


def pace(book: Book, speed: float) -> int:
    exactly = exact_pace(book, speed)
    return ceil(exactly) if book.value("mg.speed.round-up") else int(exactly)


def check_speed(book: Book, speed: float, hit: bool) -> None:
    """Refuse a traverse that cannot stay with a vehicle, which may have been `hit` already."""
    if speed > (most := book.number("mg.speed.onto")):
        text = f"At {speed:g} kph, over {most}, it outruns a traverse: the gunner must aim afresh."
        raise Forbidden("mg.fast-vehicle", text)
    if hit and speed >= (below := book.number("mg.speed.follow")):
        text = f"A vehicle that was hit can be followed only below {below} kph, not at {speed:g}."
        raise Forbidden("mg.follow", text)


class Attack(NamedTuple):
    aim: Ladder | Rung
    """The rolls to make or, for a traverse, the rate that is on target already."""
    traversed: int
    """Traverses made, this one included."""
    bullet: damage.Bullet

    @property
    def odds(self) -> Odds[Rung]:
        return exact(land, self.aim)


def land(dice: Dice, aim: Ladder | Rung) -> Rung:
    if isinstance(aim, Ladder):
        return dice.then(ladder.find_hex, aim)
    dice.say(f"The gun traverses at {ladder.band_name(aim.band)}, with no roll.", "mg.follow")
    return aim


def planned(s: VehicleFire, book: Book) -> Attack:
    s.check_gunner()
    check_running(s.vehicle)
    single = s.attack == "single-round"
    step = s.firearm_step if single else s.step_to(book, s.vehicle.at)
    aim = _single_round(s, book) if single else _machine_gun(s, book, step)
    bullet = damage.fired(book, s.gunner, step, single=single)
    barrier = s.barrier_at(book, s.vehicle.at, s.vehicle)
    traversed = 0 if isinstance(aim, Ladder) else s.gunner.traversed + 1
    return Attack(aim, traversed, bullet._replace(barrier=barrier))


def _single_round(s: VehicleFire, book: Book) -> Ladder:
    ladder.check_rounds(s.gunner, 1)
    book.cite("mg.single-round", "A single round has no rate factor, second roll or traverse.")
    need = ladder.needed(book, s.gunner.bcs, s.firearm_step)
    return Ladder(need, (Rung("single-round", 1),), Rung("miss", 1))


def _machine_gun(s: VehicleFire, book: Book, step: RangeStep) -> Ladder | Rung:
    if s.attack == "traverse":
        return _traverse(s, book)
    if s.attack == "follow-or-burst" and s.gunner.holding != "none" and s.following:
        try:
            return _traverse(s, book)
        except Forbidden as forbidden:
            book.cite(*forbidden.reason)
    return ladder.climb_down(book, s.gunner, ladder.needed(book, s.gunner.bcs, step))


def _traverse(s: VehicleFire, book: Book) -> Rung:
    band, speed = s.gunner.holding, s.vehicle.speed
    check_speed(book, speed, s.following)
    if band == "none":
        raise Forbidden("mg.procedure", "A traverse needs a burst that has hit. Fire one first.")
    if s.gunner.traversed >= (limit := ladder.traverse_limit(book, band)):
        most = counted(limit, "traverse")
        raise Forbidden("mg.traverse-limit", f"A burst at {ladder.band_name(band)} ends at {most}.")
    rung = ladder.rung_at(book, band)
    ladder.check_rounds(s.gunner, rung.spent)
    if not s.following:
        book.confirm("mg.fast-vehicle", f"At {speed:g} kph a traverse can be walked onto it.")
    book.cite("mg.traverse-limit", f"This is traverse {s.gunner.traversed + 1} of {limit}.")
    return rung


def traverses_left(s: VehicleFire, book: Book, made: int, rung: Rung) -> int:
    """The traverses that the band and the belt allow after this action phase and those `made`."""
    if rung.band in ("miss", "single-round"):
        return 0
    paid = (s.gunner.rounds - rung.spent) // ladder.rounds_for(book, rung.band)
    return min(paid, ladder.traverse_limit(book, rung.band) - made)


def _durability(book: Book, vehicle: Vehicle) -> int:
    return book.number("mg.durability") if vehicle.durability is None else vehicle.durability


def _loss(points: int, resistance: int) -> int:
    return points // resistance


def _following(s: VehicleFire, book: Book, attack: Attack) -> tuple[Odds[int], str]:
    """How many more traverses can stay on the vehicle, and that in a few words."""
    speed = s.vehicle.speed
    if why := refusal(check_speed, book, speed, True):
        book.cite(*why)
        return Odds.certain(0), f"at {speed:g} kph it cannot be followed"
    book.confirm("mg.follow", f"At {speed:g} kph it is slow enough to follow once it is hit.")
    left = attack.odds.map(lambda rung: traverses_left(s, book, attack.traversed, rung))
    if most := max(left.weights):
        return left, f"up to {counted(most, 'traverse')} can follow it"
    return left, "no traverse is left to follow it"


def resolve(s: VehicleFire, book: Book) -> Verdict:
    attack, vehicle = planned(s, book), s.vehicle
    found, durability = attack.odds, _durability(book, vehicle)
    chance = found.chance(lambda rung: rung.hit)
    if isinstance(attack.aim, Ladder):
        text, needs = f"Needs {attack.aim}: {percent(chance)}", str(attack.aim.need)
    else:
        text, needs = "The traverse hits with no roll", ""
    hit = found.map(lambda rung: "hit" if rung.hit else "miss")
    measures = {"hit": Measure("To hit", hit, ("hit", "miss"), detail=s.attack != "single-round")}
    if s.attack != "single-round":
        left, outlook = _following(s, book, attack)
        text += f"; {outlook}"
        measures["rate"] = ladder.rate_measure(found)
        measures["traverses-left"] = Measure("Traverses that can follow it", left, detail=True)
    book.cite(
        "mg.vehicle",
        f"It has Durability {durability} and Damage Resistance {vehicle.resistance}. Taking "
        f"one Durability for each full {vehicle.resistance} damage is not in the rule text.",
    )
    points = damage.damage_odds(damage.factor_odds(found), attack.bullet)
    lost = points.map(lambda each: min(durability, _loss(each, vehicle.resistance)))
    fates = lost.map(lambda n: "wrecked" if n == durability else "damaged" if n else "unharmed")
    measures |= {
        "rounds": ladder.rounds_measure(book, found.map(lambda rung: rung.spent)),
        "vehicle": Measure("What happens to it", fates, _FATES, damage.GUESS),
        "durability-lost": Measure("Durability lost", lost, rests_on=damage.GUESS),
    }
    return Verdict(text, measures, Headline("to hit", chance, fates["wrecked"]), needs)


def _wear(dice: Dice, halves: int, bullet: damage.Bullet, resistance: int) -> int:
    return _loss(damage.roll_damage(dice, halves, bullet), resistance)


def _strike(dice: Dice, factor: str, bullet: damage.Bullet, resistance: int) -> int:
    """Durability lost. The vehicle's own is left out, so that every state shares this answer."""
    return dice.then(_wear, damage.roll_factor(dice, factor), bullet, resistance)


def fire(s: VehicleFire, book: Book) -> Procedure[Changes]:
    attack, vehicle = planned(s, book), s.vehicle
    durability = _durability(book, vehicle)

    def procedure(dice: Dice) -> Changes:
        rung = dice.then(land, attack.aim)
        changes: Changes = (
            ("gunner.rounds", ladder.spend(dice, s.gunner.rounds, rung.spent)),
            FIRED,
        )
        if s.attack != "single-round":
            changes += (("vehicle.hit", rung.hit),)
        if not rung.hit:
            return (*changes, *OFF_TARGET)
        lost = min(durability, dice.then(_strike, rung.factor, attack.bullet, vehicle.resistance))
        left = durability - lost
        dice.say(f"The {vehicle.name} loses {lost} Durability and has {left}.", "mg.vehicle")
        changes += (("vehicle.durability", left),)
        if not left:
            dice.say("It is a wreck.", "mg.vehicle")
            return (*changes, ("vehicle.status", "wrecked"), *OFF_TARGET)
        if not traverses_left(s, book, attack.traversed, rung):
            return (*changes, *OFF_TARGET)
        changes += (("gunner.holding", rung.band), ("gunner.holding_on", vehicle.name))
        return (*changes, ("gunner.traversed", attack.traversed))

    return procedure


def drive(s: VehicleFire, book: Book) -> Plan:
    vehicle = s.vehicle
    check_running(vehicle)
    if vehicle.moved:
        raise Forbidden("mg.vehicle", f"The {vehicle.name} has driven in this action phase.")
    moved = pace(book, vehicle.speed)
    at = hexes.step(vehicle.at, hexes.DIRECTIONS.index(vehicle.direction), moved)
    shaken_off = () if s.on_another else OFF_TARGET
    if not s.map.holds(at):
        gone = (("vehicle.status", "escaped"), *shaken_off)
        return without_dice(gone, f"The {vehicle.name} drives off the map.", "mg.vehicle")
    far = counted(moved, "hex", "hexes")
    if (exactly := exact_pace(book, vehicle.speed)) != moved:
        far += f", rounded {'up' if moved > exactly else 'down'} from {exactly:.3g}"
    text = f"The {vehicle.name} drives {far}."
    driven = ("vehicle.at", at), ("vehicle.moved", True)
    if why := refusal(check_speed, book, vehicle.speed, s.following):
        return without_dice((*driven, *shaken_off), f"{text} {why.text}", why.rule)
    return without_dice(driven, text, "mg.follow")


def _past_the_gun(vehicle: Vehicle, field: Battlefield) -> Iterator[Way]:
    """The gun that it concerns is the one that is holding on it, if any is."""
    guns = [each for each in (*field.enemies, *field.friends) if isinstance(each, Gunner)]
    if guns:
        gunner = max(guns, key=lambda each: each.holding_on == vehicle.name)
        yield Way({"vehicle": vehicle, "gunner": gunner})


def _idle(s: VehicleFire) -> tuple[str, ...]:
    if s.attack == "single-round":
        return "gunner.weapon", "gunner.rpm", "gunner.holding", "vehicle.hit", "distance"
    return ("firearm_step",)


SECTION: Section[VehicleFire] = Section(
    VehicleFire,
    resolve,
    orders=(
        Order(
            "fire",
            "Fire",
            fire,
            "gunner",
            ways=at_each_enemy("gunner", Vehicle, "vehicle"),
            hint=FIRES,
        ),
        Order(
            "drive",
            "Drive for one AP",
            drive,
            "vehicle",
            ways=_past_the_gun,
            hint=Routine(
                When(("moved",), lambda truck, _: truck.speed and not truck.moved), moves=True
            ),
        ),
    ),
    idle=_idle,
)
