"""The gun, and what a target may shelter behind."""

from typing import Literal, get_args

from wargame.core.fields import field
from wargame.core.model import Model
from wargame.core.scene import Area, Shape
from wargame.core.tokens import colours, disc
from wargame.table.angles import Point
from wargame.table.shapes import mirrored, placed

Weapon = Literal["LMG", "HMG", "minigun"]
Band = Literal["under-500", "500-750", "751-1000", "over-1000", "minigun"]
RangeStep = Literal["PBR", "SHT", "EFF", "LNG", "EXT", "MAX"]
Cartridge = Literal["usual", ".222", ".30-carbine", ".30-06", ".303", "12.7mm"]
Cover = Literal[
    "none",
    "window",
    "inner-door",
    "wooden-wall",
    "outer-door",
    "car-door",
    "cinder-block",
    "brick",
    "sandbag",
]

WEAPONS: tuple[Weapon, ...] = get_args(Weapon)
BANDS: tuple[Band, ...] = get_args(Band)
STEPS: tuple[RangeStep, ...] = get_args(RangeStep)
COVERS: tuple[Cover, ...] = get_args(Cover)
MOST_TRAVERSES = 6
FURTHEST = 100_000


def gun_token(
    at: Point, heading: float, size: float, *, enemy: bool = False, out: bool = False
) -> list[Shape]:
    """A machine gun on a round base."""
    barrel = mirrored([(0.7, 0.04), (0.16, 0.04), (0.16, 0.11), (-0.24, 0.11)], size)
    body, top = colours(enemy, out)
    return [Area(body, disc(at, size * 0.36)), Area(top, placed(at, heading, barrel))]


class Gun(Model):
    weapon: Weapon = field("LMG", "Weapon")
    rpm: int = field(600, "Rate of fire", 1, 20_000, unit="rpm", step=25, help="Rounds a minute")
    bcs: int = field(10, "Autoweapon BCS", 0, 30, help="Roll this or less, before range")
    cartridge: Cartridge = field("usual", "Cartridge")
    bdg: int | None = field(
        None, "Own damage group", 1, 200, help="A BDG in place of the cartridge's"
    )
    rounds: int = field(2000, "Rounds left", 0, 10_000, step=10)


class Shelter(Model):
    cover: Cover = field("none", "Barrier", help="None for a soft target")
    barrier: int | None = field(
        None, "Own barrier value", 0, 400, help="In place of the listed one"
    )
