"""An infantry team, and the cover that it has."""

from typing import Literal, get_args

from wargame.core import inks, limits, tokens
from wargame.core.fields import Heading, angle, field
from wargame.core.model import Model
from wargame.core.scene import Area, Shape
from wargame.core.wording import noted
from wargame.rules.chain_of_command.cover import Scale
from wargame.table.angles import Point, ahead
from wargame.table.shapes import corners
from wargame.table.sight import Block

Cover = Literal["open", "light", "hard"]
COVER = Scale[Cover](get_args(Cover), "coc.infantry-cover")
MOST_SHOCK = 99


class Team(Model):
    name: str = field("Rifle team", "Name", 1, limits.NAME_LENGTH)
    at: Point = field((18.0, 18.0), "Position", unit='"')
    heading: Heading = angle(180.0, "Heading")
    frontage: float = field(2.5, "Frontage", 1, 12, unit='"')
    quality: Literal["green", "regular", "elite"] = field("regular", "Quality")
    cover: Cover = field("open", "Cover", help="Terrain under it may give more")
    men: int = field(6, "Men", 0, 20)
    shock: int = field(0, "Shock", 0, MOST_SHOCK)
    suppressed: bool = field(False, "Under a suppression marker")
    status: Literal["fighting", "pinned", "wiped-out"] = field("fighting", "Status")

    @property
    def alive(self) -> bool:
        return self.men > 0 and self.status != "wiped-out"

    @property
    def block(self) -> Block:
        return Block(self.at, self.heading, self.frontage * 0.75, self.frontage)

    def token(self, *, enemy: bool) -> list[Shape]:
        shapes = tokens.team(
            self.at, self.heading, enemy=enemy, size=self.frontage, wrecked=not self.alive
        )
        if self.suppressed:
            shapes.append(Area(inks.MARKER, marker(self.block), "Suppression marker"))
        notes = [f"{self.shock} shock"] * bool(self.shock) + ["pinned"] * (self.status == "pinned")
        note = ", ".join(notes) if self.alive else "wiped out"
        return [*shapes, tokens.name_tag(self.at, self.frontage, noted(self.name, note))]


def marker(block: Block) -> list[Point]:
    """The outline of a suppression marker in front of a team or a stretch of cover."""
    centre = ahead(block.centre, block.heading, block.length / 2 + 0.35)
    return corners(centre, block.heading, 0.4, block.width)


def in_cover(cover: Cover) -> str:
    return "in the open" if cover == "open" else f"in {cover} cover"
