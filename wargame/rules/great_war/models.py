"""What a platoon looks like on the table."""

from math import ceil
from typing import TYPE_CHECKING

from wargame.core import inks, tokens
from wargame.core.scene import Area, Shape
from wargame.core.wording import counted, noted
from wargame.table.angles import ahead

if TYPE_CHECKING:
    from wargame.rules.great_war.platoon import Platoon

_ABREAST = 3


def token(platoon: "Platoon", enemy: bool) -> list[Shape]:
    if platoon.is_tank:
        shapes, size = _tank(platoon, enemy), platoon.length
    else:
        shapes, size = _teams(platoon, enemy)
    return [*shapes, tokens.name_tag(platoon.at, size, _caption(platoon))]


def _caption(platoon: "Platoon") -> str:
    note = ""
    if platoon.status != "fighting":
        note = platoon.status
    elif platoon.markers:
        note = counted(platoon.markers, "marker")
    elif platoon.bogged:
        note = "bogged"
    elif platoon.losses:
        note = f"{platoon.losses} lost"
    return noted(platoon.unit, note)


def _tank(tank: "Platoon", enemy: bool) -> list[Shape]:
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


def _teams(platoon: "Platoon", enemy: bool) -> tuple[list[Shape], float]:
    """The teams in ranks about the platoon's position, and how much ground they take up."""
    draw = tokens.team if platoon.team == "infantry" else tokens.gun
    count, pace = platoon.count, platoon.width * 1.1
    abreast = min(count, max(_ABREAST, ceil(count / _ABREAST)))
    ranks = ceil(count / abreast)
    shapes: list[Shape] = []
    for n in range(count):
        rank, file = divmod(n, abreast)
        forward, right = (ranks - 1) / 2 - rank, file - (abreast - 1) / 2
        spot = ahead(platoon.at, platoon.heading, forward * pace * 0.8, right * pace)
        lost = platoon.gone or n >= platoon.teams
        shapes += draw(spot, platoon.heading, enemy=enemy, size=platoon.width, wrecked=lost)
    return shapes, abreast * pace
