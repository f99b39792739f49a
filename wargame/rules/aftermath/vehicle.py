"""A vehicle under fire, and how its speed compares with a traverse."""

from math import ceil
from typing import ClassVar, Literal

from wargame.core import hexart, limits, tokens
from wargame.core.book import Book
from wargame.core.fields import field
from wargame.core.ruling import Forbidden
from wargame.core.scene import Area, Shape
from wargame.core.wording import noted
from wargame.rules.aftermath.field_of_fire import ZONE, FieldOfFire, heading_of
from wargame.rules.aftermath.gun import RangeStep, Shelter
from wargame.table.angles import Point
from wargame.table.hexes import Direction, Hex, centre
from wargame.table.shapes import mirrored, placed

_BODY = mirrored([(1.4, 0.45), (0.9, 0.45), (0.9, 0.7), (0.3, 0.7), (0.3, 0.8), (-1.4, 0.8)])
_BED = mirrored([(0.1, 0.55), (-1.15, 0.55)])


class Vehicle(Shelter):
    name: str = field("Truck", "Name", 1, limits.NAME_LENGTH)
    at: Hex = field((5, 7), "Hex")
    direction: Direction = field("east", "Driving")
    speed: float = field(30.0, "Speed", 0, 160, unit="kph", step=1)
    resistance: int = field(10, "Damage Resistance", 1, 100)
    durability: int | None = field(None, "Current Durability", 0, 100, help="Full, unless set")
    hit: bool = field(False, "The gun's last burst hit it")
    status: Literal["running", "wrecked", "escaped"] = field("running", "Status")

    def outline(self, at: Hex) -> list[Point]:
        return placed(centre(at), heading_of(self.direction), _BODY)

    def token(self, *, enemy: bool) -> list[Shape]:
        running = self.status == "running"
        body, top = tokens.colours(enemy, not running)
        note = self.status if not running else self.durability and f"DUR {self.durability}"
        return [
            Area(body, self.outline(self.at)),
            Area(top, placed(centre(self.at), heading_of(self.direction), _BED)),
            hexart.name_tag(self.at, noted(self.name, note)),
        ]


class VehicleFire(FieldOfFire):
    """One action phase of fire at a vehicle."""

    section: ClassVar[str] = "mg-vehicles"

    vehicle: Vehicle = field(Vehicle(), "Vehicle")
    attack: Literal["follow-or-burst", "burst", "traverse", "single-round"] = field(
        "follow-or-burst", "Attack"
    )
    firearm_step: RangeStep = field("EFF", "Firearm's range step")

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


def lost_because(book: Book, speed: float, *, hit: bool) -> Forbidden | None:
    """Why a traverse cannot stay with a vehicle, if it cannot."""
    if speed > (most := book.number("mg.speed.onto")):
        text = f"At {speed:g} kph, over {most}, it outruns a traverse and takes a new action."
        return Forbidden("mg.fast-vehicle", text)
    if hit and speed >= (below := book.number("mg.speed.follow")):
        text = f"A vehicle that was hit can be followed only below {below} kph, not at {speed:g}."
        return Forbidden("mg.follow", text)
    return None
