"""A platoon: one tank, or some gun or infantry teams, and what the fighting has done to it."""

from collections.abc import Sequence
from math import ceil
from typing import Any, ClassVar, Literal

from wargame.kit import (
    Area,
    Block,
    Grip,
    Heading,
    InputError,
    Point,
    Row,
    Shape,
    Unit,
    ahead,
    angle,
    counted,
    field,
    inks,
    limits,
    those_that_apply,
    tokens,
)
from wargame.rules.great_war import weapons
from wargame.rules.great_war.weapons import MOST_TEAMS, Armament, Gun, Weapon, barrels

Team = Literal["tank", "gun", "man-packed", "infantry"]
Status = Literal["fighting", "bailed", "destroyed", "captured"]
MOST_MARKERS = 2
MOST_GUNS = 6 * MOST_TEAMS

_ABREAST = 3


class Platoon(Armament, Unit):
    sheet: ClassVar[str] = "gw/tanks.csv"
    kind_key: ClassVar[str] = "team"
    optional: ClassVar = "gun_shield", "bombardment_at", "bombardment_firepower"
    stock: ClassVar = {
        "tank": "Mk A Whippet",
        "gun": "Field gun",
        "man-packed": "Trench gun",
        "infantry": "Infantry",
    }

    unit: str = field("Field gun", "Unit", 1, limits.NAME_LENGTH)
    at: Point = field((24.0, 22.0), "Position", unit='"')
    heading: Heading = angle(0.0, "Heading")
    faces_target: bool = field(True, "Turns to face its target", help="Until given a heading")
    skill: Literal["conscript", "trained", "veteran"] = field("trained", "Skill")
    motivation: Literal["reluctant", "confident", "fearless"] = field("confident", "Motivation")
    concealed: bool = field(False, "Concealed")
    gone_to_ground: bool = field(False, "Gone to ground", help="It counts only when concealed")
    dug_in: bool = field(False, "Dug in", help="Only infantry and guns dig in")

    secondary: tuple[Weapon, ...] = field((), "Further weapon", 0, 5, figure=True)
    team: Team = field("gun", "Kind of team", figure=True)
    movement: float = field(4.0, "Movement", 0, 24, unit='"', figure=True)
    front: int = field(0, "Front armour", 0, 12, figure=True)
    side: int = field(0, "Side armour", 0, 12, figure=True)
    top: int = field(0, "Top armour", 0, 12, figure=True)
    landship: bool = field(False, "Landship", figure=True)
    mobile_fortress: bool = field(False, "Mobile Fortress", figure=True)
    self_defence: bool = field(False, "Self-defence MG", figure=True)
    wide_tracks: bool = field(False, "Wide Tracks", figure=True)
    overloaded: bool = field(False, "Overloaded", figure=True)
    gun_shield: bool = field(False, "Gun shield", figure=True)
    bombardment_at: int = field(
        weapons.BOMBARDMENT_AT, "Bombardment AT", 0, 15, figure=True, help="0 if it cannot bombard"
    )
    bombardment_firepower: int = field(
        weapons.BOMBARDMENT_FIREPOWER, "Bombardment firepower", 1, 6, unit="+", figure=True
    )
    length: float = field(2.8, "Model length", 0.5, 12, unit='"', step=0.1, figure=True)
    width: float = field(1.2, "Model width", 0.5, 12, unit='"', step=0.1, figure=True)

    status: Status = field("fighting", "Status", wear=True)
    markers: int = field(0, "Damaged markers", 0, MOST_MARKERS, wear=True)
    bogged: bool = field(False, "Bogged", wear=True)
    losses: int = field(0, "Teams lost", 0, MOST_TEAMS, wear=True)
    travelled: float = field(0.0, "Distance travelled", 0, limits.TABLE_SIDE, unit='"')

    repaired: bool = field(False, "Has had its Starting Step", memory=True)
    moved: bool = field(False, "Has moved", memory=True)
    fired: tuple[int, ...] = field((), "Guns fired, by number", 0, MOST_GUNS, memory=True)
    assaulted: bool = field(False, "Has charged", memory=True)

    @classmethod
    def linked(cls) -> list[str]:
        return [*super().linked(), *cls.unworn(), "faces_target"]

    @classmethod
    def from_rows(cls, rows: Sequence[Row]) -> dict[str, Any]:
        return weapons.figures_from(rows)

    @classmethod
    def _completed(cls, given: dict[str, Any]) -> dict[str, Any]:
        given.setdefault("faces_target", "heading" not in given)
        return super()._completed(given)

    def _merged(self, fresh: dict[str, Any]) -> dict[str, Any]:
        merged = super()._merged(fresh)
        if "heading" in fresh and "faces_target" not in fresh:
            merged["faces_target"] = False
        # Harm is recorded in a different way for each kind of unit, so a new kind starts whole.
        kind = ("unit", "team", "landship")
        if any(name in fresh and fresh[name] != self.__dict__[name] for name in kind):
            merged |= {name: whole for name, whole in self.unworn().items() if name not in fresh}
        return merged

    def check(self) -> None:
        landship, small = self.is_tank and self.landship, self.is_tank and not self.landship
        if self.markers and not landship:
            raise InputError("should be 0: only a Landship takes Damaged markers", "markers")
        if self.bogged and not small:
            raise InputError("should be false: only a tank that is no Landship bogs", "bogged")
        if self.status == "bailed" and not small:
            raise InputError("cannot be bailed: only a tank that is no Landship bails", "status")
        most = 0 if self.is_tank else self.count if self.gone else self.count - 1
        if self.losses > most:
            raise InputError(f"should be at most {most}, or the status destroyed", "losses")

    @property
    def moot(self) -> tuple[str, ...]:
        if not self.is_tank:
            return "markers", "bogged"
        return "losses", "bogged" if self.landship else "markers"

    @property
    def is_tank(self) -> bool:
        return self.team == "tank"

    @property
    def can_bombard(self) -> bool:
        return self.team in ("gun", "man-packed") and self.bombardment_at > 0

    @property
    def gone(self) -> bool:
        return self.status in ("destroyed", "captured")

    @property
    def fighting(self) -> bool:
        """A crew that has bailed out may yet remount."""
        return not self.gone

    @property
    def condition(self) -> str:
        notes = {
            "dug in": self.dug_in and not self.is_tank,
            self.status: self.status != "fighting",
            counted(self.markers, "marker"): self.markers,
            "bogged": self.bogged,
            f"{self.losses} lost": self.losses,
        }
        return self.status if self.gone else ", ".join(those_that_apply(notes))

    @property
    def block(self) -> Block:
        return Block(self.at, self.heading, self.length, self.width)

    @property
    def teams(self) -> int:
        """How many teams are left in a platoon that is not a tank."""
        return self.count - self.losses

    @property
    def weapons(self) -> tuple[Armament, ...]:
        return (self, *self.secondary)

    @property
    def guns(self) -> list[Gun]:
        armed = [(line, weapon) for line, weapon in enumerate(self.weapons) if weapon.rof]
        if self.is_tank:
            return [gun for line, w in armed for gun in barrels(w.weapon, w.mount, w.count, line)]
        return [
            Gun(weapon.weapon, line, weapon.axes, min(weapon.count, self.teams))
            for line, weapon in armed
        ]

    def token(self, *, enemy: bool) -> list[Shape]:
        shapes, size = (_tank(self, enemy), self.length) if self.is_tank else _teams(self, enemy)
        return [*shapes, tokens.name_tag(self.at, size, self.caption, self.heading)]

    def grips(self) -> list[Grip]:
        size = self.length if self.is_tank else (_abreast(self.count) + 0.5) * self.width
        return [tokens.nose(self.at, self.heading, size)]


def _tank(tank: Platoon, enemy: bool) -> list[Shape]:
    at, heading, length, width = tank.at, tank.heading, tank.length, tank.width
    shapes = tokens.hull(at, heading, length, width, enemy=enemy, wrecked=tank.gone)
    places = {"hull": (0.3, 0.0), "side": (0.0, 0.42), "rear": (-0.33, 0.0)}
    for weapon in tank.weapons:
        forward, out = places.get(weapon.mount, (0.0, 0.0))
        barrel = width * (0.25 + max(1, min(weapon.anti_tank, 6)) / 8)
        for axis in weapon.axes if weapon.rof else ():
            spot = ahead(at, heading, forward * length, out * width * axis / 90)
            # Sponsons are drawn half forward, as they travel.
            pointing = heading + (axis * 0.6 if out else axis)
            shapes += tokens.turret(spot, pointing, width * 0.5, barrel, enemy=enemy)
    for n in range(tank.markers):
        spot = ahead(at, heading, -length / 2 - 0.5, n - (tank.markers - 1) / 2)
        shapes.append(Area(inks.MARKER, tokens.disc(spot, 0.42), "Damaged marker"))
    return shapes


def _abreast(count: int) -> int:
    return min(count, max(_ABREAST, ceil(count / _ABREAST)))


def _teams(platoon: Platoon, enemy: bool) -> tuple[list[Shape], float]:
    """The teams in ranks about the platoon's position, and how much ground they take up."""
    draw = tokens.team if platoon.team == "infantry" else tokens.gun
    count, pace = platoon.count, platoon.width * 1.1
    abreast = _abreast(count)
    ranks = ceil(count / abreast)
    shapes: list[Shape] = []
    for n in range(count):
        rank, file = divmod(n, abreast)
        forward, right = (ranks - 1) / 2 - rank, file - (abreast - 1) / 2
        spot = ahead(platoon.at, platoon.heading, forward * pace * 0.8, right * pace)
        lost = platoon.gone or n >= platoon.teams
        shapes += draw(spot, platoon.heading, enemy=enemy, size=platoon.width, wrecked=lost)
    return shapes, abreast * pace
