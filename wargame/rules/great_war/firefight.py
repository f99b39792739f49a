"""Platoons that fire on others, and which gun takes which target: range, arc and sight."""

from collections import Counter
from collections.abc import Sequence
from math import dist
from typing import Literal, NamedTuple

from wargame.kit import (
    Book,
    Forbidden,
    InputError,
    OnTable,
    Point,
    Reason,
    at_most,
    bearing,
    bearing_dial,
    distance_dial,
    field,
    inches,
    measured,
    off_axis,
    refusal,
)
from wargame.rules.great_war.units import MOST_MARKERS, Platoon
from wargame.rules.great_war.weapons import Armament, Gun

MOST_PLATOONS = 20
MOST_DICE = 900
"""In one question. Past this, the exact fractions run to thousands of digits."""
_MOST_BOMBARDING = 2
_FIRED = Reason("gw.profiles", "a gun fires once a turn")
DIALS = {
    "distance": distance_dial("target", "guns.0", 30, "Distance from the target"),
    "bearing": bearing_dial("target", "guns.0", "Bearing from the target"),
}


class Firefight(OnTable):
    target: Platoon = field(Platoon(unit="Mk IV Male", at=(24, 10), heading=0), "Target")
    guns: tuple[Platoon, ...] = field((Platoon(),), "Firer", 1, MOST_PLATOONS)
    fire: Literal["direct", "bombardment"] = field("direct", "Gun teams' fire")
    moved: bool = field(False, "The firers moved")

    @property
    def targets(self) -> tuple[Platoon, ...]:
        return (self.target,)

    @property
    def volleys(self) -> int:
        return 1

    def allows(self, firer: int, gun: str, target: int) -> bool:
        """Whether a gun's orders let it take this target."""
        return True

    def bombards(self, firer: Platoon) -> bool:
        return self.fire == "bombardment" and firer.can_bombard

    def check(self) -> None:
        super().check()
        dice = sum(
            weapon.count * (_MOST_BOMBARDING if self.bombards(firer) else weapon.rof)
            for firer in self.guns
            for weapon in firer.weapons
        )
        if (dice := dice * self.volleys) > MOST_DICE:
            problem = f"would roll {dice} dice in all, and the limit is {MOST_DICE}; take some away"
            raise InputError(problem, "guns")


def target_path(index: int) -> str:
    return f"others.{index - 1}" if index else "target"


def names(platoons: Sequence[Platoon]) -> list[str]:
    """What to call each platoon: its unit, with its place in the list if there are two alike."""
    alike = Counter(each.unit for each in platoons)
    return [
        f"{each.called} {place}" if alike[each.unit] > 1 else each.unit
        for place, each in enumerate(platoons, 1)
    ]


class Laying(NamedTuple):
    """How one platoon's guns are laid. Targets are given by their place in `Firefight.targets`."""

    heading: float
    laid: dict[Gun, int]
    idle: dict[Gun, Reason]
    """Why each of the other guns could not take the first target that it tried."""


def check_can_fight(book: Book, platoon: Platoon) -> None:
    if platoon.gone:
        raise Forbidden("gw.profiles", f"The {platoon.called} is {platoon.status}.")
    if platoon.markers == MOST_MARKERS:
        text = f"With two Damaged markers the {platoon.called} can neither shoot nor fight."
        raise Forbidden("gw.two-markers", text)
    if platoon.status == "bailed":
        raise Forbidden("gw.recover.bailed", f"The crew of the {platoon.called} has bailed out.")
    if platoon.bogged and not book.value("gw.bog.fights"):
        raise Forbidden(
            "gw.bog.fights", f"The bogged {platoon.called} can neither shoot nor fight."
        )


def either_side(book: Book, weapon: Armament) -> float:
    return book.degrees(f"gw.arc.{weapon.mount}") / 2


def lay(
    s: Firefight, book: Book, index: int, at: Point, targets: Sequence[int], *, blind: bool = False
) -> Laying:
    """Lay each gun of a firer that stands `at` on the first of the targets that it can take.

    With `blind`, sight is left for the caller to judge.
    """
    firer, platoons = s.guns[index], s.targets
    weapons, turning, heading = firer.weapons, firer.faces_target, firer.heading
    laid: dict[Gun, int] = {}
    idle = {gun: _FIRED for number, gun in enumerate(firer.guns, 1) if number in firer.fired}
    free = [gun for gun in firer.guns if gun not in idle]
    # A gun that stays idle is explained by a target that is still there, if there is one.
    for place in sorted(targets, key=lambda each: platoons[each].gone):
        target = platoons[place]
        if not (wanted := [gun for gun in free if s.allows(index, gun.name, place)]):
            continue
        if turning and not laid:
            heading = bearing(at, target.at)
        whys = [
            refusal(_check_reach, book, at, heading, gun, weapons[gun.line], target)
            for gun in wanted
        ]
        # Sight is the costly test, so it comes last.
        moot = all(whys) or blind or s.bombards(firer)
        hidden = None if moot else refusal(_check_sight, s, book, at, target)
        for gun, why in zip(wanted, whys, strict=True):
            if why := why or hidden:
                idle.setdefault(gun, why)
            else:
                laid[gun] = place
        free = [gun for gun in free if gun not in laid]
    return Laying(heading, laid, {gun: why for gun, why in idle.items() if gun not in laid})


def _check_sight(s: Firefight, book: Book, at: Point, target: Platoon) -> None:
    if cut := s.obstacle(book, at, target.at):
        raise Forbidden(
            "gw.profiles", f"the {cut.terrain.title} hides the {target.called}{cut.why}"
        )


def _check_reach(
    book: Book, at: Point, heading: float, gun: Gun, weapon: Armament, target: Platoon
) -> None:
    if target.gone:
        raise Forbidden("gw.profiles", f"the {target.called} is already {target.status}")
    if not at_most(apart := dist(at, target.at), weapon.range):
        far = inches(apart, weapon.range)
        text = f'the {target.called} is {far} away, and the range is {weapon.range:g}"'
        raise Forbidden("gw.profiles", text)
    half = either_side(book, weapon)
    off = min(off_axis(at, heading + axis, target.at) for axis in gun.axes)
    if not at_most(off, half):
        text = f"the {target.called} is {measured(off - half, 0)}° out of arc"
        raise Forbidden(f"gw.arc.{weapon.mount}", text)
