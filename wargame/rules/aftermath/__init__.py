"""Aftermath!: machine guns against people and vehicles. Metres; low rolls are good."""

from wargame.kit import HexGround, Ruleset
from wargame.rules.aftermath import burst, pictures, traverse, vehicles
from wargame.rules.aftermath.burst import Burst
from wargame.rules.aftermath.traverse import Traverse
from wargame.rules.aftermath.units import Gunner, Target, Vehicle
from wargame.rules.aftermath.vehicles import VehicleFire

__all__ = ["Burst", "Gunner", "Target", "Traverse", "Vehicle", "VehicleFire"]

RULES = Ruleset(
    sections=(
        burst.SECTION.drawn_by(pictures.draw_burst),
        traverse.SECTION.drawn_by(pictures.draw_traverse),
        vehicles.SECTION.drawn_by(pictures.draw_vehicles),
    ),
    ground=HexGround,
)
