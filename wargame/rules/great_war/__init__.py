"""Flames of War: Great War (2014), the tank rules. Inches and D6; high rolls are good."""

from wargame.kit import OpenGround, Ruleset
from wargame.rules.great_war import assault, landship, movement, pictures, shooting
from wargame.rules.great_war.assault import Assault
from wargame.rules.great_war.landship import Landship
from wargame.rules.great_war.movement import Movement
from wargame.rules.great_war.shooting import Aim, Shooting
from wargame.rules.great_war.units import Platoon
from wargame.rules.great_war.weapons import Weapon

__all__ = ["Aim", "Assault", "Landship", "Movement", "Platoon", "Shooting", "Weapon"]

RULES = Ruleset(
    sections=(
        movement.SECTION.drawn_by(pictures.draw_movement),
        shooting.SECTION.drawn_by(pictures.draw_shooting),
        assault.SECTION.drawn_by(pictures.draw_assault),
        landship.SECTION.drawn_by(pictures.draw_landship),
    ),
    ground=OpenGround,
)
