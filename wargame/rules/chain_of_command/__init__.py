"""Chain of Command, 2nd edition, section 15: vehicles firing. Inches; high rolls are good."""

from wargame.kit import OpenGround, Ruleset
from wargame.rules.chain_of_command import arcs, infantry, pictures, smoke, suppression, turrets
from wargame.rules.chain_of_command.arcs import Arcs
from wargame.rules.chain_of_command.infantry import Infantry
from wargame.rules.chain_of_command.smoke import Grenade, Smoke
from wargame.rules.chain_of_command.suppression import Stretch, Suppression
from wargame.rules.chain_of_command.turrets import Turrets
from wargame.rules.chain_of_command.units import Team, Vehicle

__all__ = [
    "Arcs",
    "Grenade",
    "Infantry",
    "Smoke",
    "Stretch",
    "Suppression",
    "Team",
    "Turrets",
    "Vehicle",
]

RULES = Ruleset(
    sections=(
        arcs.SECTION.drawn_by(pictures.draw_arcs),
        turrets.SECTION.drawn_by(pictures.draw_turrets),
        infantry.SECTION.drawn_by(pictures.draw_infantry),
        suppression.SECTION.drawn_by(pictures.draw_suppression),
        smoke.SECTION.drawn_by(pictures.draw_smoke),
    ),
    ground=OpenGround,
)
