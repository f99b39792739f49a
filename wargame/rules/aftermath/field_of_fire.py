"""The hex map with a gun on it: what mg-traverse and mg-vehicles share."""

from wargame.kit import (
    Attacks,
    Book,
    Changes,
    Forbidden,
    Hex,
    HexMap,
    HexTerrain,
    Line,
    OnHexes,
    Tool,
    When,
    field,
    hexes,
    inks,
    spoken,
)
from wargame.rules.aftermath import damage, ladder
from wargame.rules.aftermath.units import FURTHEST, Gunner, RangeStep, Shelter

ZONE = 3
"""The hexes in one lethal zone."""
FIRED = "gunner.fired", True
FIRES = Attacks(When(("fired",), lambda gunner, _: not gunner.fired))
OFF_TARGET: Changes = (
    ("gunner.holding", "none"),
    ("gunner.holding_on", ""),
    ("gunner.traversed", 0),
)
_BUILDINGS: tuple[HexTerrain, ...] = ("low-building", "tall-building")
_LINE_OF_FIRE = inks.TEMPLATE._replace(reveals=False)


def zone_start(book: Book, aim: Hex, side: int) -> Hex:
    """The first hex of a lethal zone that runs towards one side of the target hex."""
    return hexes.step(aim, side, -1 if book.value("mg.zone.target-hex") == "middle" else 0)


class FieldOfFire(OnHexes):
    map: HexMap = field(HexMap(columns=24, rows=13), "Map")
    gunner: Gunner = field(Gunner(), "Gunner")
    distance: float | None = field(
        None, "A longer range", 0, FURTHEST, unit="m", step=25, help="In place of counting hexes"
    )

    def check_gunner(self) -> None:
        if not self.gunner.fighting:
            raise Forbidden("mg.procedure", "The gunner is out of action.")
        if self.gunner.fired:
            raise Forbidden("mg.procedure", "The gunner has fired in this action phase.")

    def step_to(self, book: Book, at: Hex) -> RangeStep:
        """Ranges run to kilometres, so a map may leave out the ground between."""
        metres = self.distance
        if metres is None:
            metres = hexes.distance(self.gunner.at, at) * book.length("mg.hex-width")
        return ladder.step_at(book, self.gunner.weapon, metres)

    def barrier_at(self, book: Book, at: Hex, shelter: Shelter) -> int:
        """The better of a target's own barrier and the walls of a building in its hex."""
        own = damage.barrier_of(book, shelter)
        if (kind := self.patch(at).kind) not in _BUILDINGS:
            return own
        walls = book.number(f"mg.barrier.{book.value(f'mg.walls.{kind}')}")
        book.cite("mg.barrier", f"The walls of a {spoken(kind)} are a barrier of {walls}.")
        return max(own, walls)

    def line_of_fire(self, at: Hex) -> Line:
        ends = hexes.centre(self.gunner.at), hexes.centre(at)
        far = "" if self.distance is None else f", {self.distance:g} m (not to scale)"
        return Line(_LINE_OF_FIRE, ends, f"Line of fire{far}")

    def building_tools(self) -> list[Tool]:
        """No other ground matters to these rules."""
        return self.painting(_BUILDINGS)[: len(_BUILDINGS)]
