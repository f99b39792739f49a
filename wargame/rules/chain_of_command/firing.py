"""What any weapon needs before it fires: a crew, sight, an arc and a steady hull (15, 15.1)."""

from collections.abc import Callable
from typing import NamedTuple

from wargame.kit import (
    Book,
    Changes,
    Forbidden,
    Minds,
    OnTable,
    Point,
    Reads,
    field,
    inches,
    limits,
    measured,
    spoken,
)
from wargame.rules.chain_of_command.units import (
    FIGURES,
    MOVEMENT_DICE,
    Choice,
    Crewman,
    Vehicle,
    Weapon,
    fitted,
)

CAN_ACT = "status", "backing_off", "bolting"
CAN_DRIVE = "driver_out", "driver_dead", "immobilised"
"""The fields that `check_can_act` and `check_driver` look at."""


class Firing(OnTable):
    """A vehicle, and what it is said to have done this Phase, besides what it remembers."""

    firer: Vehicle = field(Vehicle(unit="Panther"), "Firer")
    movement_dice: int = field(
        0, "Movement dice", 0, MOVEMENT_DICE, help="Rolled by the firer this Phase"
    )
    already_fired: bool = field(False, "This weapon has fired this Phase")
    gunner_fired: bool = field(
        False, "Gunner has fired his other weapon", help="Main gun or coaxial MG, this Phase"
    )
    others: tuple[Vehicle, ...] = field((), "Other vehicle", 0, limits.UNITS)


class Band(NamedTuple):
    """The ground out to `reach` degrees either side of the barrel, beyond any narrower band."""

    reach: float
    turret_turns: bool = False
    pivot_dice: int = 0


def check_fighting(vehicle: Vehicle) -> None:
    if not vehicle.fighting:
        rule = "coc.bail-out" if vehicle.status == "bailed-out" else "coc.effect.net-3"
        raise Forbidden(rule, f"The {vehicle.called} is out of the fight.")


def check_can_act(vehicle: Vehicle) -> None:
    check_fighting(vehicle)
    if vehicle.backing_off:
        text = f"The {vehicle.called} must first back off {inches(vehicle.backing_off)}."
        raise Forbidden("coc.effect.net-0", text)
    if vehicle.bolting:
        text = f"The {vehicle.called} must first drive flat out, {inches(vehicle.bolting)}."
        raise Forbidden("coc.own-tables", text)


def is_out(book: Book, firer: Vehicle, crewman: Crewman) -> bool:
    """Whether he has an activation to lose, and has yet to use this Phase's."""
    acted = {
        "driver": firer.dice_spent,
        "gunner": firer.gunner_has_fired,
        "commander": firer.orders_given,
    }
    waiting = firer.get(f"{crewman}_out") and not (acted[crewman] or crewman in firer.done)
    return bool(waiting and book.value("coc.lost-activation"))


def lose_activation(firer: Vehicle, *crew: Crewman) -> Changes:
    """Whoever takes a dead man's place has a second activation to lose."""
    spent = (f"{each}_dead" if vars(firer).get(f"{each}_dead") else f"{each}_out" for each in crew)
    return (*((f"firer.{name}", False) for name in spent), finished(firer, *crew))


def finished(firer: Vehicle, *crew: Crewman) -> tuple[str, tuple[Crewman, ...]]:
    """The change by which they can do no more this Phase."""
    return "firer.done", tuple(sorted({*firer.done, *crew}))


def check_crewman(book: Book, firer: Vehicle, crewman: Crewman, so: str = "") -> None:
    """`so` says what follows from his losing the activation."""
    if crewman in firer.done:
        rule = "coc.lay" if crewman == "gunner" else "coc.crew"
        raise Forbidden(rule, f"The {crewman} has had his activation this Phase.")
    if is_out(book, firer, crewman):
        text = f"The {crewman} loses this activation{so}."
        raise Forbidden("coc.crew", text, lose_activation(firer, crewman))


def check_driver(book: Book, firer: Vehicle) -> None:
    if firer.immobilised:
        raise Forbidden("coc.moving", f"The {firer.called} is immobilised, so it cannot move.")
    check_crewman(book, firer, "driver", f", so the {firer.called} cannot move")


def check_free_to_choose(s: Firing, book: Book) -> None:
    """A vehicle that must engage another takes no other target, while it has a shot at that one."""
    firer = s.firer
    stuck = firer.turret_speed == "none" and firer.immobilised
    if not (firer.must_engage and firer.ap) or firer.main_gun_lost or stuck:
        return
    book.asked_bystanders = True
    for other in s.others:
        if (
            _is_foe(s, book, other, firer)
            and other.fighting
            and not s.obstacle(book, firer.at, other.at)
        ):
            raise Forbidden("coc.effect.net-0", f"It must engage {other.name}, which hit it.")


def _is_foe(ground: object, book: Book, other: Vehicle, firer: Vehicle) -> bool:
    return bool(firer.foe) and other.name == firer.foe


FOE = Minds(_is_foe, {"firer": ("foe",)}, theirs=(), cue=("must_engage",))
"""Of the other vehicles, a firing asks only about one that must be engaged."""


def chosen(
    book: Book, firer: Vehicle, choice: Choice, suits: Callable[[Weapon], object] = bool
) -> Weapon:
    """The weapon asked for. The "heaviest" is the first that `suits` the job."""
    check_can_act(firer)
    if choice != "heaviest":
        book.figures("firer", firer, *FIGURES[choice])
        weapon = fitted(firer, choice)
    else:
        carried = filter(None, (fitted(firer, slot) for slot in FIGURES))
        weapon = next(filter(suits, carried), None)
    if weapon is None:
        name = {"heaviest": "weapon for this", "mounted": "mounted weapon"}.get(choice)
        raise Forbidden("coc.once", f"The {firer.called} has no {name or spoken(choice)}.")
    book.figures("firer", firer, *FIGURES[weapon.slot])
    return weapon


def check_ready(s: Firing, book: Book, weapon: Weapon) -> None:
    by_gunner = not weapon.side
    if by_gunner:
        check_crewman(book, s.firer, "gunner")
    if s.already_fired or weapon.slot in s.firer.fired:
        raise Forbidden("coc.once", f"The {weapon.name} has had its one firing this Phase.")
    said_so = s.gunner_fired and weapon.slot in ("main-gun", "coaxial-mg")
    if said_so or (by_gunner and s.firer.gunner_has_fired):
        text = "The gunner fires the main gun or the coaxial MG in a Phase, never both."
        if "mounted" in (weapon.slot, *s.firer.fired):
            text = "The gunner fires only one of the turret's weapons in a Phase."
        raise Forbidden("coc.coaxial", text)
    if by_gunner:
        check_free_to_choose(s, book)


def check_sight(s: OnTable, book: Book, eye: Point, target: Point) -> None:
    if cut := s.obstacle(book, eye, target):
        rule = "coc.smoke-sight" if cut.terrain.kind == "smoke" else "coc.visible"
        raise Forbidden(rule, f"No line of sight: the {cut.terrain.title} is in the way{cut.why}.")


def dice_spent(s: Firing, band: Band) -> int:
    """The movement dice that it has spent once it fires into this band, a pivot included."""
    return max(s.movement_dice, s.firer.dice_spent + band.pivot_dice)


def dice_moved(s: Firing, book: Book, weapon: Weapon, band: Band) -> int:
    """The movement dice spent, if they still let the weapon fire."""
    if (moved := dice_spent(s, band)) > s.firer.dice_spent:
        check_driver(book, s.firer)
    limit = "coc.movement.main-gun" if weapon.slot == "main-gun" else "coc.movement.mg"
    if moved and moved > book.number(limit):
        how = "It has moved with"
        if band.pivot_dice and moved == s.firer.dice_spent + band.pivot_dice:
            how = "One more pivot makes" if s.firer.dice_spent else "Pivoting that far takes"
        text = f"{how} {moved} movement dice: too many for the {weapon.name}."
        raise Forbidden("coc.moving", text)
    return moved


def dice_left(book: Book, firer: Vehicle) -> int:
    """What it has fired limits its speed, just as its speed limits what it fires."""
    most = [MOVEMENT_DICE]
    for slot in firer.fired:
        if slot == "main-gun":
            most.append(book.number("coc.movement.main-gun"))
        else:
            full = book.number("coc.movement.mg-full")
            most.append(full if firer.dice_spent <= full else book.number("coc.movement.mg"))
    return max(0, min(most) - firer.dice_spent)


def remembered(s: Firing, weapon: Weapon, band: Band) -> Changes:
    """What a firing leaves in the vehicle's memory of the Phase."""
    fired = tuple(sorted((*s.firer.fired, weapon.slot)))
    return ("firer.fired", fired), ("firer.dice_spent", dice_spent(s, band))


def reads(s: Firing, *more: str) -> Reads:
    """What any firing looks at. Most never ask about the driver, or about who hit the vehicle."""
    firer = [*CAN_ACT, "heading", "turret", "gunner_out", "gunner_dead", "main_gun_lost", *more]
    if s.movement_dice or s.firer.turret_speed == "none":
        firer += CAN_DRIVE
    if s.others:
        firer += ["must_engage", "foe"]
    return {"firer": [*firer, *Vehicle.memory()], "others": ["status"]}


def fixed_arc(book: Book, weapon: Weapon, off: float, arc: Band, *, inside: bool) -> Band:
    rule = "coc.hull-arc" if weapon.slot == "hull-mg" else "coc.transport-arc"
    side = f"{weapon.side} side" if weapon.side in ("left", "right") else weapon.side
    where = f"The target is {measured(off, arc.reach)}° off the hull's {side}"
    if not inside:
        book.cite("coc.out-of-arc", f"Only turning the hull brings the {weapon.name} round.")
        raise Forbidden(
            rule, f"{where}, and the {weapon.name} covers only {arc.reach:g}° either way."
        )
    book.cite(rule, f"{where}, inside the {weapon.name}'s {arc.reach:g}°.")
    return arc
