"""gw-shooting: one volley, with each gun on its own target."""

from collections.abc import Iterator
from math import dist
from typing import Any, ClassVar

from wargame.kit import (
    Attacks,
    Battlefield,
    Book,
    Headline,
    InputError,
    Measure,
    Model,
    Order,
    Section,
    Verdict,
    Way,
    When,
    at_most,
    counted,
    exact,
    field,
    limits,
    percent,
    refusal,
    unknown,
)
from wargame.rules.great_war import damage, gunnery, volley
from wargame.rules.great_war.damage import WRECKED, Condition
from wargame.rules.great_war.firefight import (
    DIALS,
    MOST_PLATOONS,
    Firefight,
    check_can_fight,
    names,
)
from wargame.rules.great_war.gunnery import Salvo
from wargame.rules.great_war.units import Platoon


class Aim(Model):
    """Holds a gun to one target. A gun with no aim takes the first target that it can."""

    firer: int = field(1, "Firer (1 is the first)", 1, MOST_PLATOONS)
    gun: str = field("", "Gun (blank for all of them)", 0, 2 * limits.NAME_LENGTH)
    target: int = field(1, "Fires at (1 is the target, 2 the first other target)", 1, MOST_PLATOONS)


class Shooting(Firefight):
    section: ClassVar[str] = "gw-shooting"

    others: tuple[Platoon, ...] = field((), "Other target", 0, MOST_PLATOONS - 1)
    aims: tuple[Aim, ...] = field((), "Aim", 0, limits.UNITS)

    @property
    def targets(self) -> tuple[Platoon, ...]:
        return (self.target, *self.others)

    def allows(self, firer: int, gun: str, target: int) -> bool:
        # An aim for the gun itself outranks one for the whole platoon.
        mine = {aim.gun.casefold(): aim.target - 1 for aim in self.aims if aim.firer - 1 == firer}
        return mine.get(gun.casefold(), mine.get("", target)) == target

    def _merged(self, fresh: dict[str, Any]) -> dict[str, Any]:
        merged = super()._merged(fresh)
        if self.aims and "aims" not in fresh:
            firers = _places(self.guns, merged["guns"], armed_alike=True)
            targets = {1: 1} | {
                a + 1: b + 1 for a, b in _places(self.others, merged["others"]).items()
            }
            merged["aims"] = tuple(
                aim.changed({"firer": firers[aim.firer], "target": targets[aim.target]})
                for aim in self.aims
                if aim.firer in firers and aim.target in targets
            )
        return merged

    def check(self) -> None:
        super().check()
        for place, aim in enumerate(self.aims):
            for name, most in (("firer", len(self.guns)), ("target", len(self.targets))):
                if getattr(aim, name) > most:
                    problem = f"should be at most {most}, the number of {name}s"
                    raise InputError(problem, f"aims.{place}.{name}")
            guns = [gun.name for gun in self.guns[aim.firer - 1].guns]
            if aim.gun and aim.gun.casefold() not in map(str.casefold, guns):
                raise unknown("gun", aim.gun, guns, f"aims.{place}.gun")


def _places(
    before: tuple[Platoon, ...], after: Any, *, armed_alike: bool = False
) -> dict[int, int]:
    """Where each platoon is in its list after a change, counting from 1, if it is still there."""
    now = after if isinstance(after, tuple | list) else ()
    if len(now) != len(before):
        return {n: now.index(each) + 1 for n, each in enumerate(before, 1) if each in now}
    pairs = enumerate(zip(before, now, strict=True), 1)
    return {n: n for n, (a, b) in pairs if not armed_alike or a.guns == getattr(b, "guns", None)}


def resolve(s: Firefight, book: Book) -> Verdict:
    fired, called = gunnery.plan(s, book).salvos, names(s.targets)
    measures = {
        f"target-{place + 1}" if place else "target": _fate(book, target, name, salvos)
        for place, (target, name, salvos) in enumerate(zip(s.targets, called, fired, strict=True))
    }
    tank = damage.condition_of(s.target)
    if fired[0] and (strike := fired[0][0].strike):
        _, hull, rerolls_up_to, _ = volley.volley_at(book, s.target, fired[0])
        struck = exact(damage.hit, tank, strike, hull, rerolls_up_to)
        one = struck.map(lambda after: _effect(tank, after))
        order = ("nothing", "marker", "bailed", "destroyed")
        measures["one-hit"] = Measure(f"One hit at AT {strike.anti_tank}", one, order)
    told = []
    for target, name, salvos in zip(s.targets, called, fired, strict=True):
        needs, chance = _needs(target, salvos), volley.deadliness(book, target, salvos)
        teams = f"a team or more of the {name}" if called[1:] else "a team or more"
        aim = f"to destroy the {name}" if target.is_tank else f"to destroy {teams}"
        text = f"{needs}: {percent(chance)} {aim}" if needs else f"Nothing fires at the {name}"
        told.append(Verdict(text, measures, Headline(aim, chance), needs))
    # The first target is always told of, and any other that is fired at.
    return told[0]._replace(text=". ".join(v.text for v in told if v.needs or v is told[0]))


def _needs(target: Platoon, fired: list[Salvo]) -> str:
    scores: dict[int, int] = {}
    for salvo in fired:
        dice, need = salvo.rate(damage.condition_of(target))
        scores[need] = scores.get(need, 0) + dice * salvo.guns
    return " and ".join(f"{counted(n, 'die', 'dice')} at {need}+" for need, n in scores.items())


def _fate(book: Book, target: Platoon, name: str, fired: list[Salvo]) -> Measure:
    if not target.is_tank:
        return Measure(f"Teams that the {name} loses", volley.teams_lost(book, target, fired))
    fates = volley.tank_after(book, target, fired).map(lambda tank: tank.name)
    return Measure(f"The {name} after the volley", fates, damage.OUTCOMES)


def _effect(before: Condition, after: Condition) -> str:
    if after == before:
        return "nothing"
    return "destroyed" if after == WRECKED else "marker" if after.markers else "bailed"


def _at_each_enemy(platoon: Platoon, field: Battlefield) -> Iterator[Way]:
    """Every gun that bears fires. The rest are left for another order, at another target."""
    for enemy in field.enemies if platoon.guns else ():
        cast: dict[str, Any] = {"guns": [platoon], "target": enemy}
        yield Way(cast, target=enemy)
        if platoon.can_bombard:
            yield Way(cast, {"fire": "bombardment"}, enemy, "Bombard")


def _has_a_gun_left(platoon: Platoon, book: Book) -> bool:
    return len(platoon.fired) < len(platoon.guns) and not refusal(check_can_fight, book, platoon)


def _in_range(ground: object, book: Book, platoon: Platoon, target: Platoon) -> bool:
    return at_most(dist(platoon.at, target.at), max(each.range for each in platoon.weapons))


def _idle(s: Shooting) -> list[str]:
    applies = {
        "target.markers": s.target.landship,
        "target.dug_in": not s.target.is_tank,
        "guns.0.count": not s.guns[0].is_tank,
        "guns.0.heading": not s.guns[0].faces_target,
        "fire": any(firer.can_bombard for firer in s.guns),
    }
    return [path for path, so in applies.items() if not so]


SECTION: Section[Shooting] = Section(
    Shooting,
    resolve,
    orders=(
        Order(
            "fire",
            "Fire",
            volley.fire,
            "guns",
            ways=_at_each_enemy,
            reads=volley.reads,
            hint=Attacks(When(("status", "markers", "fired"), _has_a_gun_left), near=_in_range),
        ),
    ),
    dials=DIALS,
    idle=_idle,
)
