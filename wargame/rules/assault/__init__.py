"""Assault, section 7: the Support Phase. Hexes, and coloured dice with symbols."""

from wargame.kit import HexGround, Ruleset
from wargame.rules.assault import indirect, pictures, smoke, support
from wargame.rules.assault.indirect import IndirectFire
from wargame.rules.assault.smoke import SmokeShot
from wargame.rules.assault.support import SupportPhase
from wargame.rules.assault.units import Piece

__all__ = ["IndirectFire", "Piece", "SmokeShot", "SupportPhase"]

RULES = Ruleset(
    sections=(
        support.SECTION.drawn_by(pictures.draw_support),
        indirect.SECTION.drawn_by(pictures.draw_indirect),
        smoke.SECTION.drawn_by(pictures.draw_smoke),
    ),
    ground=HexGround,
)
