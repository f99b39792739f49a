"""The arithmetic of a volley: each weapon's dice, the score to hit, and the armour struck."""

from collections import Counter
from math import dist
from typing import NamedTuple

from wargame.kit import Book, Changes, Forbidden, Point, Reason, at_most, counted, local, refusal
from wargame.rules.great_war import cover, damage, firefight
from wargame.rules.great_war.damage import UNHARMED, Condition, Strike
from wargame.rules.great_war.firefight import Firefight, Laying, names, target_path
from wargame.rules.great_war.units import Platoon
from wargame.rules.great_war.weapons import Armament


class Rate(NamedTuple):
    """One gun's dice and the score that they need."""

    dice: int
    need: int


class Salvo(NamedTuple):
    """Like guns of one platoon, laid on one target."""

    label: str
    rule: str
    guns: int
    full: Rate
    reduced: Rate
    """At a tank that is not Bogged, Bailed or Damaged."""
    sevens: bool
    """A score of 7 or 8 can be made, by following up a 6."""
    strike: Strike | None
    """None unless the target is a tank."""
    firepower: int = 0
    """The Firepower Test that kills a team in bulletproof cover; 0 if it is in none."""

    def rate(self, tank: Condition) -> Rate:
        return self.reduced if tank == UNHARMED else self.full


class Aiming(NamedTuple):
    """A line of weapons and its target. `at` is where the firer stands."""

    firer: Platoon
    path: str
    at: Point
    weapon: Armament
    target: Platoon
    place: int
    label: str


class FirePlan(NamedTuple):
    salvos: list[list[Salvo]]
    """What is fired at each target."""
    remembered: Changes
    """Which guns each firer has then fired this turn."""


def plan(s: Firefight, book: Book) -> FirePlan:
    """Refused if not one gun can fire."""
    remembered: Changes = ()
    fired: list[list[Salvo]] = [[] for _ in s.targets]
    silent: list[Reason] = []
    for index, (firer, name) in enumerate(zip(s.guns, names(s.guns), strict=True)):
        if why := refusal(firefight.check_can_fight, book, firer):
            silent.append(why)
            continue
        book.figures(f"guns.{index}", firer, "mount", "range")
        laid = firefight.lay(s, book, index, firer.at, range(len(fired)))
        for place, salvo in salvos(s, book, index, firer.at, laid):
            fired[place].append(salvo)
        silent += _idle(name, laid)
        used = (n for n, gun in enumerate(firer.guns, 1) if gun in laid.laid or n in firer.fired)
        remembered += ((f"guns.{index}.fired", tuple(used)),)
    if not any(fired):
        raise Forbidden(*silent[0])
    for why in silent:
        book.cite(*why)
    return FirePlan(fired, remembered)


def _idle(name: str, laid: Laying) -> list[Reason]:
    if not laid.laid and not laid.idle:
        return [Reason("gw.profiles", f"The {name} has no weapon that shoots.")]
    guns: dict[Reason, list[str]] = {}
    for gun, why in laid.idle.items():
        guns.setdefault(why, []).append(gun.name)
    whole = not laid.laid and len(guns) == 1
    return [
        Reason(rule, f"The {name} cannot fire{'' if whole else ' its ' + ', '.join(idle)}: {why}.")
        for (rule, why), idle in guns.items()
    ]


def salvos(
    s: Firefight, book: Book, index: int, at: Point, laid: Laying
) -> list[tuple[int, Salvo]]:
    """One firer's salvos, each with the place of its target."""
    firer, name, targets = s.guns[index], names(s.guns)[index], names(s.targets)
    groups: Counter[tuple[int, int]] = Counter()
    for gun, place in laid.laid.items():
        groups[gun.line, place] += gun.teams
    if firer.markers and groups:
        book.confirm("gw.one-marker", f"With one Damaged marker the {name} still shoots.")
    if len({place for _, place in groups}) > 1:
        book.cite("gw.split-fire", f"The guns of the {name} take different platoons.")
    found = []
    for (line, place), guns in sorted(groups.items()):
        weapon, label = firer.weapons[line], name
        main = ("rof", "anti_tank", "firepower", *(["count"] if firer.is_tank else []))
        book.figures(f"guns.{index}", firer, *(("secondary",) if line else main))
        if firer.is_tank or line:
            label += f" {weapon.mount} {weapon.weapon}"
            book.cite("gw.profiles", f"{label}: {weapon.profile}.")
        if len(targets) > 1:
            label += f" at {targets[place]}"
        shot = Aiming(firer, f"guns.{index}", at, weapon, s.targets[place], place, label)
        found.append((place, _salvo(s, book, shot, guns)))
    return found


def _salvo(s: Firefight, book: Book, shot: Aiming, guns: int) -> Salvo:
    rule, tank = f"gw.to-hit.{shot.target.skill}", damage.condition_of(shot.target)
    if s.bombards(shot.firer):
        full = reduced = Rate(book.number("gw.bombardment.dice"), book.number(rule))
        dice = counted(full.dice, "die", "dice")
        text = f"A bombardment rolls {dice} a gun, needs no sight, and ignores walls and shields."
        book.reckon("gw.bombardment.dice", text)
    else:
        full = Rate(_rof(s, book, shot), book.number(rule) + _harder(s, book, shot))
        reduced = _reduced(book, shot, full)
    sevens = reduced.need > 6 and book.value("gw.seven") != "impossible"
    salvo = Salvo(f"To hit, {shot.label}", rule, guns, full, reduced, sevens, None)
    count, need = salvo.rate(tank)
    book.reckon(rule, f"{shot.label}: {counted(count * guns, 'die', 'dice')}, needing {need}+.")
    if need > 6 and not sevens:
        book.reckon("gw.seven", f"No die can score {need}.")
    if shot.target.is_tank:
        return salvo._replace(strike=_strike(s, book, shot))
    return salvo._replace(firepower=_to_dig_out(s, book, shot))


def _punch(s: Firefight, book: Book, shot: Aiming) -> tuple[int, int]:
    """The AT and the firepower."""
    firer = shot.firer
    if s.bombards(firer) and book.value("gw.bombardment.own-figures"):
        book.figures(shot.path, firer, "bombardment_at", "bombardment_firepower")
        return firer.bombardment_at, firer.bombardment_firepower
    return shot.weapon.anti_tank, shot.weapon.firepower


def _to_dig_out(s: Firefight, book: Book, shot: Aiming) -> int:
    target, eye = shot.target, None if s.bombards(shot.firer) else shot.at
    if target.gun_shield:
        book.figures(target_path(shot.place), target, "gun_shield")
    if not (covered := cover.bulletproof(s, book, eye, target)):
        return 0
    need = _punch(s, book, shot)[1]
    text = f"The {target.called} is {covered}: a kill also takes a Firepower Test of {need}+."
    book.cite("gw.bulletproof", text)
    return need


def _rof(s: Firefight, book: Book, shot: Aiming) -> int:
    if not (s.moved or shot.firer.moved):
        return shot.weapon.rof
    if shot.firer.is_tank and book.value("gw.rof.tanks-keep"):
        book.confirm("gw.full-rof", "Moving costs a tank none of its ROF.")
        return shot.weapon.rof
    most = book.number("gw.rof.moving")
    book.reckon("gw.rof.moving", f"After moving, the {shot.firer.called} has ROF {most} at most.")
    return min(shot.weapon.rof, most)


def _add(book: Book, shot: Aiming, kind: str, text: str, rule: str = "") -> int:
    value = book.number(id := f"gw.harder.{kind}")
    book.modify(f"score to hit, {shot.label}", value, rule or id, text, low=True)
    return value


def is_long(book: Book, at: Point, target: Platoon) -> bool:
    return not at_most(dist(at, target.at), book.length("gw.long-range"))


def _harder(s: Firefight, book: Book, shot: Aiming) -> int:
    target, added = shot.target, 0
    if is_long(book, shot.at, target):
        added += _add(book, shot, "long-range", "Long range")
    if cover.concealed(s, book, shot.at, target):
        added += _add(book, shot, "concealed", "Concealed")
        if target.gone_to_ground:
            added += _add(book, shot, "gone-to-ground", "Gone to ground")
    return added


def _reduced(book: Book, shot: Aiming, full: Rate) -> Rate:
    """The rate at a tank that can move. It is worked out whatever state the tank is in now."""
    if not shot.target.is_tank or not book.value("gw.rof.halved"):
        return full
    if shot.firer.team in ("infantry", "man-packed"):
        book.cite("gw.half-rof", "Infantry and man-packed guns keep their ROF against a tank.")
        return full
    if halted := damage.condition_of(shot.target) != UNHARMED:
        book.reckon("gw.half-rof", f"The {shot.target.called} cannot move, so ROF is not halved.")
    if full.dice == 1:
        if halted:
            return Rate(1, full.need + book.number("gw.harder.rof-one"))
        text = "ROF 1 at a tank that can move"
        return Rate(1, full.need + _add(book, shot, "rof-one", text, "gw.rof-one"))
    if not halted:
        book.reckon("gw.half-rof", f"ROF is halved at the {shot.target.called} while it can move.")
    up = full.dice % 2 and book.reading("gw.half-rounding") == "up"
    return Rate(full.dice // 2 + up, full.need)


def front_line(book: Book, tank: Platoon) -> float:
    """How far ahead of its centre a tank's front armour starts to count."""
    return tank.length / 2 if book.value("gw.save.front-line") == "front" else 0


def face(s: Firefight, book: Book, firer: Platoon, at: Point, tank: Platoon) -> str:
    """The armour that is struck: "front", "side" or "top"."""
    if s.bombards(firer):
        return str(book.value("gw.bombardment.armour"))
    forward, _ = local(tank.at, tank.heading, at)
    return "front" if at_most(front_line(book, tank), forward) else "side"


def _strike(s: Firefight, book: Book, shot: Aiming) -> Strike:
    tank, bombards = shot.target, s.bombards(shot.firer)
    anti_tank, firepower = _punch(s, book, shot)
    struck = face(s, book, shot.firer, shot.at, tank)
    book.figures(target_path(shot.place), tank, struck)
    armour = getattr(tank, struck)
    rule = "gw.bombardment.armour" if bombards else "gw.profiles"
    book.reckon(rule, f"AT {anti_tank} strikes the {tank.called}'s {struck} armour of {armour}.")
    if not bombards and is_long(book, shot.at, tank):
        armour += (bonus := book.number("gw.save.long-range"))
        # It helps the target, but a ruling is told from the firer's side.
        book.modify(
            f"armour save, {shot.label}", bonus, "gw.save.long-range", "Long range", low=True
        )
    results = book.table("gw.save.equal"), book.table("gw.save.under")
    return Strike(armour, anti_tank, firepower, *results)
