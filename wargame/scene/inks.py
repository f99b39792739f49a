"""The colours of the table.

Hues come from the Okabe-Ito set and odds run from pale to dark, so both survive colour-blindness.
A board paints its own ground, so it looks the same in a light and a dark theme.
"""

from fractions import Fraction
from typing import NamedTuple


class Ink(NamedTuple):
    """How to paint a shape. A higher `layer` goes on top. Shapes in one ink are drawn as one."""

    layer: int
    fill: str = ""
    stroke: str = ""
    opacity: float = 1.0
    width: float = 1.0
    dashed: bool = False
    reveals: bool = False
    """It gives the answer away, so a quiz leaves it out."""

    def over(self, ground: "Ink") -> str:
        """The colour that its fill comes to on some ground."""
        pairs = zip(bytes.fromhex(self.fill[1:]), bytes.fromhex(ground.fill[1:]), strict=True)
        return "#" + bytes(round(b + (a - b) * self.opacity) for a, b in pairs).hex()


BLUE, SKY, GREEN, YELLOW = "#0072b2", "#56b4e9", "#009e73", "#f0e442"
ORANGE, RED, PURPLE, BLACK, WHITE = "#e69f00", "#d55e00", "#cc79a7", "#22282e", "#ffffff"
SERIES = (BLUE, ORANGE, GREEN, PURPLE, RED, SKY, "#8a8f98")
"""For the lines of a chart, in order."""

# Grounds. A ground's stroke is the colour of text on it.
GRASS = Ink(0, "#eef0e0", BLACK)
NIGHT = Ink(0, "#141b2b", WHITE)
PAPER = Ink(0, "#fafaf6", BLACK)

OUT_OF_REACH = Ink(10, "#b9b5a6", opacity=0.35, reveals=True)
SHADOW = Ink(25, "#3c4350", opacity=0.42, reveals=True)

CRATER = Ink(28, "#b8a283", "#7d6847", 0.55, dashed=True)
TRENCH = Ink(29, "#6f5a3c", "#3f3220", 0.8)
WOOD = Ink(30, "#5d9460", "#3b6b40", 0.4)
HEDGE = Ink(31, "#4e8352", "#2f5a34", 0.75)
WALL = Ink(32, "#a9a49a", "#5f5b53", 0.85)
BUILDING = Ink(33, "#c9a27e", "#6d4c33", width=1.5)
SMOKE = Ink(34, "#ffffff", "#7d848e", 0.88, dashed=True)

TEMPLATE = Ink(40, stroke=BLACK, dashed=True, reveals=True)
SIGHT = Ink(41, stroke=BLACK, width=1.5, reveals=True)
BLOCKED = Ink(42, stroke=RED, width=2, dashed=True, reveals=True)

FRIEND = Ink(50, "#1f6fa8", "#0b2f47")
ENEMY = Ink(50, "#e2803a", "#4d2200")
WRECK = Ink(50, "#6a6e75", BLACK)
FRIEND_TOP = Ink(52, "#bfe0f5", "#0b2f47")
ENEMY_TOP = Ink(52, "#fbdcc0", "#4d2200")
MARKER = Ink(55, YELLOW, BLACK)

_RAMP = (
    *("#fdf3c0", "#f6eda0", "#dfeb9a", "#bfe2a0", "#98d4ab"),
    *("#70c3b8", "#4eafc1", "#3d96c0", "#3b7ab8", "#435eaa"),
)


def zone(colour: str) -> Ink:
    """A see-through wash for an arc, a beam or a range band."""
    return Ink(20, colour, colour, 0.25, reveals=True)


def by_chance(chance: Fraction) -> Ink:
    """The shade for ground where a shot has this chance: darker is likelier."""
    colour = _RAMP[min(int(chance * len(_RAMP)), len(_RAMP) - 1)]
    return Ink(20, colour, WHITE, 0.62, reveals=True)
