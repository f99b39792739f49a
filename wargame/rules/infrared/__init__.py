"""Infrared at night, for Battleground Weird WWII. Inches; a D20, on which low is good."""

from wargame.kit import OpenGround, Ruleset, inks
from wargame.rules.infrared import blacklight, damage, infantry, pictures, sperber, uhu
from wargame.rules.infrared.blacklight import Blacklight
from wargame.rules.infrared.damage import Damage
from wargame.rules.infrared.infantry import Infantry
from wargame.rules.infrared.night import UPKEEP
from wargame.rules.infrared.sperber import Sperber
from wargame.rules.infrared.uhu import Uhu
from wargame.rules.infrared.units import Piece

__all__ = ["Blacklight", "Damage", "Infantry", "Piece", "Sperber", "Uhu"]

RULES = Ruleset(
    sections=(
        infantry.SECTION.drawn_by(pictures.draw_infantry),
        sperber.SECTION.drawn_by(pictures.draw_sperber),
        uhu.SECTION.drawn_by(pictures.draw_drill),
        blacklight.SECTION.drawn_by(pictures.draw_drill),
        damage.SECTION.drawn_by(pictures.draw_damage),
    ),
    ground=OpenGround,
    ink=inks.NIGHT,
    upkeep=UPKEEP,
)
