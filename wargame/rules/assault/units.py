"""A unit: its card, where it stands, and what the fighting has done to it."""

from typing import Annotated, Any, ClassVar, Literal

from pydantic import BeforeValidator

from wargame.kit import (
    Area,
    Grip,
    Hex,
    InputError,
    Shape,
    Unit,
    ahead,
    corners,
    field,
    hexart,
    hexes,
    inks,
    limits,
    quoted,
    those_that_apply,
    tokens,
)
from wargame.rules.assault.symbols import Colour

Status = Literal["steady", "suppressed", "fallback", "eliminated"]
Marker = Literal["none", "attack", "normal-action", "firing"]
MOST_DICE = 16
LONGEST_RANGE = 40
MOST_STRENGTH = 10
DICE_HELP = "Colours between commas: red, yellow, green, green"
# Each marker's ink and tilt: a square or a diamond.
_MARKERS = {
    "attack": (inks.Ink(55, inks.RED, inks.WHITE), 0),
    "normal-action": (inks.MARKER, 45),
    "firing": (inks.Ink(55, inks.BLACK, inks.WHITE), 45),
}


def _vertex(degrees: Any) -> Any:
    if not isinstance(degrees, int | float) or degrees % 60:
        raise InputError(f"should be a vertex: 0, 60, 120, 180, 240 or 300, not {quoted(degrees)}")
    return degrees % 360


Vertex = Annotated[int, BeforeValidator(_vertex)]


def _dice(label: str) -> tuple[Colour, ...]:
    return field((), label, 0, MOST_DICE, help=DICE_HELP, figure=True)


class Piece(Unit):
    vitals: ClassVar = ("status", "damage", "strength")
    sheet: ClassVar[str] = "as/units.csv"
    stock: ClassVar = {
        "infantry": "Rifle squad",
        "artillery": "81mm mortar",
        "vehicle": "Medium tank",
    }

    unit: str = field("Rifle squad", "Unit", 1, limits.NAME_LENGTH)
    at: Hex = field((4, 5), "Hex")
    facing: Vertex = field(60, "Facing", 0, 300, step=60, unit="°", help="The vertex it points at")

    kind: Literal["infantry", "artillery", "vehicle"] = field("infantry", "Kind", figure=True)
    support: bool = field(False, "Support unit", figure=True)
    indirect_fire: bool = field(False, "Indirect Fire ability", figure=True)
    smoke: bool = field(False, "Smoke ability", figure=True)
    scout: bool = field(False, "Scout ability", figure=True)
    min_range: int = field(1, "Shortest range in hexes", 1, LONGEST_RANGE, figure=True)
    max_range: int = field(1, "Longest range in hexes", 1, LONGEST_RANGE, figure=True)
    attack: tuple[Colour, ...] = _dice("Attack dice")
    defence: tuple[Colour, ...] = _dice("Defence dice")
    flank: tuple[Colour, ...] = _dice("Flank dice")
    above: tuple[Colour, ...] = _dice("Above dice")
    strength: int = field(1, "Strength", 1, MOST_STRENGTH, figure=True)

    status: Status = field("steady", "Status", wear=True)
    marker: Marker = field("none", "Marker", wear=True)
    damage: int = field(0, "Damage so far", 0, MOST_STRENGTH, wear=True)
    dug_in: bool = field(False, "Dug in")
    immobilised: bool = field(False, "Immobilised", wear=True)
    dismounted: bool = field(False, "Has jumped off its tank", wear=True)

    def check(self) -> None:
        if self.min_range > self.max_range:
            raise InputError(f"is beyond max_range, {self.max_range}; lower it", "min_range")

    @property
    def eliminated(self) -> bool:
        return self.status == "eliminated" or self.damage >= self.strength

    @property
    def fighting(self) -> bool:
        return not self.eliminated

    @property
    def condition(self) -> str:
        ails = {
            self.status: self.status != "steady",
            "immobilised": self.immobilised,
            f"{self.damage} damage": self.damage,
            "dug in": self.dug_in,
        }
        return "eliminated" if self.eliminated else ", ".join(those_that_apply(ails))

    @property
    def half_strength(self) -> bool:
        return 2 * self.damage >= self.strength

    @property
    def on_foot(self) -> bool:
        return self.kind == "infantry"

    @property
    def title(self) -> str:
        """Its name in a sentence: "the rifle squad", "the MG team"."""
        common = self.unit.casefold() in self.roster() and self.unit[1:].islower()
        return f"the {self.unit.lower() if common else self.unit}"

    def token(self, *, enemy: bool) -> list[Shape]:
        """The unit, its action marker, and its name with anything that ails it."""
        at, facing, wrecked = hexes.centre(self.at), self.facing, self.eliminated
        if self.kind == "vehicle":
            shapes = tokens.hull(at, facing, 2.3, 1.35, enemy=enemy, wrecked=wrecked)
            shapes += tokens.turret(at, facing, 0.95, 1.6, enemy=enemy)
        elif self.kind == "artillery":
            shapes = tokens.gun(at, facing, enemy=enemy, size=2, wrecked=wrecked)
        else:
            shapes = tokens.team(at, enemy=enemy, size=1.9, wrecked=wrecked)
        if self.marker != "none":
            ink, tilt = _MARKERS[self.marker]
            legend = f"{self.marker.capitalize()} marker"
            shapes.append(Area(ink, corners(ahead(at, 315, 1.2), tilt, 0.8, 0.8), legend))
        return [*shapes, hexart.name_tag(self.at, self.caption, 0 if self.on_foot else facing)]

    def grips(self) -> list[Grip]:
        def turned(towards: int, _: float) -> dict[str, int]:
            return {"facing": round(towards / 60) % 6 * 60}

        return (
            [] if self.on_foot else [Grip("nose", hexes.centre(self.at), self.facing, 1.6, turned)]
        )
