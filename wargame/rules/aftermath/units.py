"""The gun and its gunner, and the people and vehicles that he fires at."""

from typing import ClassVar, Literal, get_args

from wargame.kit import (
    DIRECTIONS,
    Area,
    Direction,
    Grip,
    Hex,
    Model,
    Piece,
    Point,
    Shape,
    field,
    hexart,
    hexes,
    inks,
    limits,
    mirrored,
    placed,
    tokens,
)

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

_BODY = mirrored([(1.4, 0.45), (0.9, 0.45), (0.9, 0.7), (0.3, 0.7), (0.3, 0.8), (-1.4, 0.8)])
_WOUNDED = inks.Ink(51, "#b9bdc4", inks.RED, width=3)
_BED = mirrored([(0.1, 0.55), (-1.15, 0.55)])


def heading_of(direction: Direction) -> int:
    return 30 + 60 * DIRECTIONS.index(direction)


def gun_token(
    at: Point, heading: float, size: float, *, enemy: bool = False, out: bool = False
) -> list[Shape]:
    """A machine gun on a round base."""
    barrel = mirrored([(0.7, 0.04), (0.16, 0.04), (0.16, 0.11), (-0.24, 0.11)], size)
    body, top = tokens.colours(enemy, out)
    return [Area(body, tokens.disc(at, size * 0.36)), Area(top, placed(at, heading, barrel))]


class Gun(Model):
    weapon: Weapon = field("LMG", "Weapon")
    rpm: int = field(600, "Rate of fire", 1, 20_000, unit="rpm", step=25, help="Rounds a minute")
    bcs: int = field(10, "Autoweapon BCS", 0, 30, help="Roll this or less, before range")
    cartridge: Cartridge = field("usual", "Cartridge")
    bdg: int | None = field(
        None, "Own damage group", 1, 200, help="A BDG in place of the cartridge's"
    )
    rounds: int = field(2000, "Rounds left", 0, 10_000, step=10)


class Gunner(Gun, Piece):
    identity: ClassVar = ("weapon",)

    at: Hex = field((1, 7), "Hex")
    direction: Direction = field("east", "Token faces")
    status: Literal["firing", "out-of-action"] = field("firing", "Status")
    holding: Literal["none", Band] = field(
        "none",
        "On target at",
        help="The rate of a burst that hit and can still be traversed",
        wear=True,
    )
    holding_on: str = field(
        "", "Name of the vehicle that it is on", 0, limits.NAME_LENGTH, wear=True
    )
    traversed: int = field(0, "Traverses made so far", 0, MOST_TRAVERSES, wear=True)
    fired: bool = field(False, "Has fired in this AP", memory=True)

    @property
    def fighting(self) -> bool:
        return self.status == "firing"

    @property
    def called(self) -> str:
        return self.name or self.weapon

    @property
    def condition(self) -> str:
        return "" if self.fighting else "out of action"

    def token(self, *, enemy: bool) -> list[Shape]:
        at, out = hexes.centre(self.at), not self.fighting
        gun = gun_token(at, heading_of(self.direction), 3, enemy=enemy, out=out)
        return [*gun, hexart.name_tag(self.at, self.caption)]


class Shelter(Model):
    cover: Cover = field("none", "Barrier", help="None for a soft target")
    barrier: int | None = field(
        None, "Own barrier value", 0, 400, help="In place of the listed one"
    )


class Target(Shelter, Piece):
    at: Hex = field((5, 7), "Hex")
    status: Literal["unhurt", "wounded"] = field("unhurt", "Status")

    @property
    def fighting(self) -> bool:
        return self.status == "unhurt"

    @property
    def condition(self) -> str:
        return "" if self.fighting else "wounded"

    def token(self, *, enemy: bool) -> list[Shape]:
        body, top = tokens.colours(enemy, False)
        centre = hexes.centre(self.at)
        man: list[Shape] = [
            Area(body, tokens.disc(centre, 1.15)),
            Area(top, tokens.disc(centre, 0.85)),
        ]
        if not self.fighting:
            man = [Area(_WOUNDED, tokens.disc(centre, 1.15), "Wounded")]
        return [*man, hexart.name_tag(self.at, self.caption)] if self.name else man


class Vehicle(Shelter, Piece):
    vitals: ClassVar = ("status", "durability")

    name: str = field("Truck", "Name", 1, limits.NAME_LENGTH)
    at: Hex = field((5, 7), "Hex")
    direction: Direction = field("east", "Driving")
    speed: float = field(30.0, "Speed", 0, 160, unit="kph", step=1)
    resistance: int = field(10, "Damage Resistance", 1, 100)
    durability: int | None = field(None, "Current Durability", 0, 100, help="Full, unless set")
    hit: bool = field(False, "The gun's last burst hit it")
    status: Literal["running", "wrecked", "escaped"] = field("running", "Status")
    moved: bool = field(False, "Has driven in this AP", memory=True)

    @property
    def fighting(self) -> bool:
        return self.status == "running" and self.durability != 0

    @property
    def condition(self) -> str:
        if self.status != "running":
            return self.status
        return "" if self.durability is None else f"Durability {self.durability}"

    def outline(self, at: Hex) -> list[Point]:
        return placed(hexes.centre(at), heading_of(self.direction), _BODY)

    def token(self, *, enemy: bool) -> list[Shape]:
        running = self.status == "running"
        body, top = tokens.colours(enemy, not running)
        return [
            Area(body, self.outline(self.at)),
            Area(top, placed(hexes.centre(self.at), heading_of(self.direction), _BED)),
            hexart.name_tag(self.at, self.caption),
        ]

    def grips(self) -> list[Grip]:
        def turned(towards: int, _: float) -> dict[str, Direction]:
            return {"direction": DIRECTIONS[towards // 60]}

        return [Grip("nose", hexes.centre(self.at), heading_of(self.direction), 1.4, turned)]
