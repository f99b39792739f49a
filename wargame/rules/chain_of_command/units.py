"""Vehicles, their weapons, and infantry teams."""

from typing import ClassVar, Literal, NamedTuple

from wargame.kit import (
    Area,
    Block,
    Grip,
    Heading,
    Piece,
    Point,
    Shape,
    Unit,
    ahead,
    angle,
    capitalised,
    corners,
    counted,
    field,
    inks,
    limits,
    spoken,
    those_that_apply,
    tokens,
)

TurretSpeed = Literal["slow", "average", "fast", "none"]
Status = Literal["fighting", "bailed-out", "knocked-out", "exploded"]
Crewman = Literal["driver", "gunner", "commander"]
MOST_SHOCK = 20
MOST_OWED = 36
MOST_BOLTED = 72
MOST_ORDERS = 4
MOST_HITS = 99
MOVEMENT_DICE = 3
SIDES = {"front": 0, "right": 90, "rear": 180, "left": 270}

Slot = Literal["main-gun", "mounted", "coaxial-mg", "hull-mg"]
Choice = Literal["heaviest", Slot]
Kind = Literal["gun", "cannon", "heavy-mg", "top-mg", "internal-mg"]


class Vehicle(Unit):
    sheet: ClassVar[str] = "coc/vehicles.csv"
    stock: ClassVar = {
        "tank": "Panther",
        "self-propelled": "StuG III",
        "armoured-car": "Sd.Kfz. 222",
        "half-track": "Sd.Kfz. 251",
        "soft-skin": "Jeep",
    }

    unit: str = field("Panther", "Vehicle", 1, limits.NAME_LENGTH)
    at: Point = field((26.0, 20.0), "Position", unit='"')
    heading: Heading = angle(0.0, "Hull heading")
    turret: Heading = angle(0.0, "Turret rotation", relative=True, help="From the hull's front")

    kind: Literal["tank", "self-propelled", "armoured-car", "half-track", "soft-skin"] = field(
        "tank", "Kind", figure=True
    )
    nation: Literal["german", "british", "american", "soviet", "other"] = field(
        "other", "Nation", figure=True
    )
    armour: int = field(0, "Armour", 0, 30, figure=True)
    ap: int = field(0, "AP dice", 0, 30, figure=True, help="0 if it has no main gun")
    he: int = field(0, "HE dice", 0, 30, figure=True)
    turret_speed: TurretSpeed = field("none", "Turret speed", figure=True)
    speed: Literal["slow", "standard", "fast", "wheeled"] = field("standard", "Speed", figure=True)
    length: float = field(4.0, "Hull length", 0.5, 12, unit='"', step=0.1, figure=True)
    width: float = field(2.0, "Hull width", 0.5, 12, unit='"', step=0.1, figure=True)
    hull_mg: Literal["none", "hull", "remote"] = field("none", "Hull or remote MG", figure=True)
    coaxial: bool = field(False, "Coaxial MG", figure=True)
    mounted: Literal["none", "mg", "heavy-mg", "cannon"] = field(
        "none", "Other weapon", figure=True
    )
    mount: Literal["front", "left", "right", "rear", "turret"] = field(
        "front", "Its mount", figure=True
    )
    demolition: bool = field(False, "Demolition vehicle", figure=True)
    projectors: bool = field(False, "Smoke projectors", figure=True)
    grenades: bool = field(False, "Smoke grenades", help="A support option for Soviet vehicles")

    status: Status = field("fighting", "Status", wear=True)
    shock: int = field(0, "Shock", 0, MOST_SHOCK, wear=True)
    smoke_used: bool = field(False, "Smoke projectors used", wear=True)
    flat_out: bool = field(False, "Moving flat out")
    must_engage: bool = field(False, "Must engage the firer", wear=True)
    driver_out: bool = field(False, "Driver loses his next activation", wear=True)
    gunner_out: bool = field(False, "Gunner loses his next activation", wear=True)
    commander_out: bool = field(False, "Commander loses his next activation", wear=True)
    driver_dead: bool = field(False, "Replacing the driver takes one more", wear=True)
    gunner_dead: bool = field(False, "Replacing the gunner takes one more", wear=True)
    wounds: int = field(0, "Command levels lost to wounds", 0, MOST_ORDERS, wear=True)
    engine_damaged: bool = field(False, "Engine damaged", wear=True)
    sights_damaged: bool = field(False, "Sights damaged", wear=True)
    immobilised: bool = field(False, "Immobilised", wear=True)
    hull_mg_lost: bool = field(False, "Hull MG lost", wear=True)
    main_gun_lost: bool = field(False, "Main gun lost", wear=True)
    mounted_lost: bool = field(False, "Other weapon lost", wear=True)
    passengers_out: bool = field(False, "Passengers have got out", wear=True)
    hits_aboard: int = field(0, "Hits to share among those aboard", 0, MOST_HITS, wear=True)
    foe: str = field("", "Name of the firer that it must engage", 0, limits.NAME_LENGTH, wear=True)
    backing_off: int = field(0, "Has yet to back off", 0, MOST_OWED, unit='"', wear=True)
    bolting: int = field(0, "Has yet to drive flat out", 0, MOST_BOLTED, unit='"', wear=True)
    seeks_cover: bool = field(False, "That drive is to the nearest cover", wear=True)

    dice_spent: int = field(0, "Movement dice spent", 0, MOVEMENT_DICE, memory=True)
    fired: tuple[Slot, ...] = field((), "Weapons fired", 0, 4, memory=True)
    done: tuple[Crewman, ...] = field((), "Crew who can do no more", 0, 3, memory=True)
    orders_given: int = field(0, "Leader's Orders given", 0, MOST_ORDERS, memory=True)

    @property
    def fighting(self) -> bool:
        return self.status == "fighting"

    @property
    def condition(self) -> str:
        if not self.fighting:
            return spoken(self.status)
        ails = {
            f"{self.shock} shock": self.shock,
            "immobilised": self.immobilised,
            "engine hit": self.engine_damaged and not self.immobilised,
            "gun lost": self.main_gun_lost or self.mounted_lost,
            "hull MG lost": self.hull_mg_lost,
            "sights hit": self.sights_damaged,
            "crew hit": self.driver_out or self.gunner_out or self.commander_out or self.wounds,
        }
        return ", ".join(those_that_apply(ails))

    @property
    def going_flat_out(self) -> bool:
        return self.flat_out or self.dice_spent == MOVEMENT_DICE

    @property
    def gunner_has_fired(self) -> bool:
        """Any weapon that points where the main gun does."""
        in_turret = "mounted" in self.fired and self.mount == "turret"
        return in_turret or "main-gun" in self.fired or "coaxial-mg" in self.fired

    @property
    def barrel(self) -> float:
        """The main gun's heading on the table."""
        return self.heading if self.turret_speed == "none" else (self.heading + self.turret) % 360

    @property
    def block(self) -> Block:
        return Block(self.at, self.heading, self.length, self.width)

    def token(self, *, enemy: bool) -> list[Shape]:
        wrecked = not self.fighting
        shapes = tokens.hull(
            self.at, self.heading, self.length, self.width, enemy=enemy, wrecked=wrecked
        )
        armed = self.ap or self.he
        if self.turret_speed != "none":
            reach = self.length * (0.85 if armed else 0.4)
            shapes += tokens.turret(self.at, self.barrel, self.width * 0.72, reach, enemy=enemy)
        elif armed:
            casemate = ahead(self.at, self.heading, self.length * 0.15)
            reach = self.length * 0.65
            shapes += tokens.turret(casemate, self.heading, self.width * 0.5, reach, enemy=enemy)
        if self.mounted != "none" and self.mount != "turret":
            side = self.heading + SIDES[self.mount]
            shapes += tokens.turret(self.at, side, self.width * 0.5, self.width * 1.2, enemy=enemy)
        return [*shapes, tokens.name_tag(self.at, self.length, self.caption, self.heading)]

    def grips(self) -> list[Grip]:
        def turned(towards: int, _: float) -> dict[str, float]:
            return {"turret": round(towards - self.heading) % 360}

        barrel = Grip("barrel", self.at, self.barrel, self.length * 0.85, turned)
        nose = tokens.nose(self.at, self.heading, self.length)
        return [nose] if self.turret_speed == "none" else [nose, barrel]


FIGURES: dict[Slot, tuple[str, ...]] = {
    "main-gun": (),
    "mounted": ("mounted", "mount"),
    "coaxial-mg": ("coaxial",),
    "hull-mg": ("hull_mg",),
}
"""The figures that say whether each weapon is fitted, heaviest weapon first."""

_MOUNTED: dict[str, tuple[str, Kind]] = {
    "mg": ("MG", "top-mg"),
    "heavy-mg": ("heavy MG", "heavy-mg"),
    "cannon": ("cannon", "cannon"),
}


class Weapon(NamedTuple):
    slot: Slot
    name: str
    kind: Kind
    side: str = ""
    """The side of the hull that it is fixed to; "" if it points where the main gun does."""

    @property
    def title(self) -> str:
        return capitalised(self.name)

    def heading(self, vehicle: Vehicle) -> float:
        """The middle of its arc, on the table."""
        return vehicle.heading + SIDES[self.side] if self.side else vehicle.barrel


MAIN_GUN = Weapon("main-gun", "main gun", "gun")


def fitted(vehicle: Vehicle, slot: Slot) -> Weapon | None:
    """The weapon in a slot, unless there never was one or it has been shot away."""
    if slot == "coaxial-mg":
        return Weapon(slot, "coaxial MG", "internal-mg") if vehicle.coaxial else None
    if slot == "hull-mg":
        if vehicle.hull_mg == "none" or vehicle.hull_mg_lost:
            return None
        return Weapon(slot, f"{vehicle.hull_mg} MG", "internal-mg", "front")
    # An armoured car's cannon gives it its AP dice, so it is the main gun and not a second weapon.
    one_gun = vehicle.mounted == "cannon" and vehicle.ap and not vehicle.he
    if slot == "main-gun" or one_gun:
        if not (vehicle.ap or vehicle.he) or vehicle.main_gun_lost:
            return None
        return Weapon("main-gun", *_MOUNTED["cannon"]) if one_gun else MAIN_GUN
    if vehicle.mounted == "none" or vehicle.mounted_lost:
        return None
    side = "" if vehicle.mount == "turret" else vehicle.mount
    return Weapon(slot, *_MOUNTED[vehicle.mounted], side)


def armament(vehicle: Vehicle) -> list[Weapon]:
    """Every working weapon, heaviest first."""
    return list(dict.fromkeys(filter(None, (fitted(vehicle, slot) for slot in FIGURES))))


TeamCover = Literal["open", "light", "hard"]
MOST_TEAM_SHOCK = 99


class Team(Piece):
    vitals: ClassVar = ("status", "men")

    name: str = field("Rifle team", "Name", 1, limits.NAME_LENGTH)
    at: Point = field((18.0, 18.0), "Position", unit='"')
    heading: Heading = angle(180.0, "Heading")
    frontage: float = field(2.5, "Frontage", 1, 12, unit='"')
    quality: Literal["green", "regular", "elite"] = field("regular", "Quality")
    cover: TeamCover = field("open", "Cover", help="Terrain under it may give more")
    men: int = field(6, "Men", 0, 20)
    shock: int = field(0, "Shock", 0, MOST_TEAM_SHOCK)
    suppressed: bool = field(False, "Under a suppression marker")
    status: Literal["fighting", "pinned", "wiped-out"] = field("fighting", "Status")

    @property
    def fighting(self) -> bool:
        return self.alive and self.status != "pinned"

    @property
    def alive(self) -> bool:
        return self.men > 0 and self.status != "wiped-out"

    @property
    def condition(self) -> str:
        notes = {
            counted(self.men, "man", "men"): True,
            f"{self.shock} shock": self.shock,
            "pinned": self.status == "pinned",
        }
        return ", ".join(those_that_apply(notes)) if self.alive else "wiped out"

    @property
    def block(self) -> Block:
        return Block(self.at, self.heading, self.frontage * 0.75, self.frontage)

    def token(self, *, enemy: bool) -> list[Shape]:
        shapes = tokens.team(
            self.at,
            self.heading,
            enemy=enemy,
            size=self.frontage,
            wrecked=not self.alive,
            men=self.men,
        )
        if self.suppressed:
            shapes.append(Area(inks.MARKER, marker(self.block), "Suppression marker"))
        return [*shapes, tokens.name_tag(self.at, self.frontage, self.caption, self.heading)]


def marker(block: Block) -> list[Point]:
    """The outline of a suppression marker in front of a team or a stretch of cover."""
    centre = ahead(block.centre, block.heading, block.length / 2 + 0.35)
    return corners(centre, block.heading, 0.4, block.width)
