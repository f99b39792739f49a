"""The picture of a chase: where the vehicle will be in each action phase, and the traverse."""

from collections.abc import Iterator

from wargame.core import hexart, inks
from wargame.core.book import Book
from wargame.core.ruling import Ruling
from wargame.core.scene import Area, Chart, Label, Scene, Series, Shape
from wargame.rules.aftermath import vehicle_attack
from wargame.rules.aftermath.field_of_fire import ZONE, ZONE_EDGE
from wargame.rules.aftermath.gun import MOST_TRAVERSES
from wargame.rules.aftermath.vehicle import VehicleFire, exact_pace, lost_because, pace
from wargame.table import hexes
from wargame.table.angles import ahead

_BURST, _TRAVERSE = inks.zone(inks.ORANGE), inks.zone(inks.BLUE)
_FOLLOWED = inks.Ink(48, inks.GREEN, inks.BLACK, reveals=True)
_AWAY = inks.Ink(48, inks.WHITE, inks.RED, width=2, reveals=True)
_PHASES = 3
"""The fewest action phases to look ahead."""


def draw(s: VehicleFire, ruling: Ruling) -> Scene:
    shapes = [s.line_of_fire(s.vehicle.at), *s.gunner.token(enemy=False)]
    shapes += s.vehicle.token(enemy=True)
    charts = []
    if s.attack != "single-round" and s.vehicle.status == "running":
        shapes += _chase(s, _traverses(s) if ruling.allowed else None)
        charts.append(_race(s))
    tools = [s.placing("Place the vehicle", "vehicle.at"), s.placing("Place the gun", "gunner.at")]
    return Scene([s.board(*shapes, tools=[*tools, *s.building_tools()])], charts)


def _traverses(s: VehicleFire) -> int:
    """The most that can come after this action phase, whatever the speed."""
    book = Book(s)
    attack = vehicle_attack.planned(s, book)
    return max(vehicle_attack.traverses_left(s, book, attack, rung) for rung in attack.odds.weights)


def _chase(s: VehicleFire, traverses: int | None) -> Iterator[Shape]:
    """Zones lie end to end along the road, the first with its leading hex on the vehicle."""
    book, vehicle = Book(s), s.vehicle
    side, moved = hexes.DIRECTIONS.index(vehicle.direction), pace(book, vehicle.speed)
    for number in range(0 if traverses is None else traverses + 1):
        zone = [hexes.step(vehicle.at, side, number * ZONE - back) for back in range(ZONE)]
        region = hexart.region(filter(s.map.holds, zone))
        ink, name = (_TRAVERSE, "Reach of each traverse") if number else (_BURST, "Lethal zone")
        yield from (Area(ink, region, name), Area(ZONE_EDGE, region))
        if number and s.map.holds(zone[1]):
            yield hexart.name_tag(zone[1], f"traverse {number}")._replace(reveals=True)
    followed = 0 if lost_because(book, vehicle.speed, hit=True) else traverses or 0
    for phase in range(1, max(_PHASES, traverses or 0) + 1) if moved else ():
        if s.map.holds(at := hexes.step(vehicle.at, side, phase * moved)):
            ink, name = (_FOLLOWED, "followed") if phase <= followed else (_AWAY, "not followed")
            yield Area(ink, vehicle.outline(at), f"In later APs, {name}")
            yield Label(ahead(hexes.centre(at), 0, hexes.WIDTH * 0.8), str(phase), reveals=True)


def _race(s: VehicleFire) -> Chart:
    phases, moved = range(MOST_TRAVERSES + 1), exact_pace(Book(s), s.vehicle.speed)
    series = [
        Series("A traverse", phases, [phase * ZONE for phase in phases]),
        Series(f"At {s.vehicle.speed:g} kph", phases, [phase * moved for phase in phases]),
    ]
    return Chart("Ground covered", "Action phases", series, "Hexes", percent=False)
