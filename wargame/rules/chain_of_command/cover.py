"""Cover. Vehicles and infantry each have three levels of it, and terrain gives both."""

from dataclasses import dataclass
from typing import Generic, Literal, TypeVar, get_args

import shapely
from shapely.geometry.base import BaseGeometry

from wargame.kit import Book, OnTable, Point, Terrain, at_most, inches, spoken
from wargame.rules.chain_of_command.units import TeamCover

C = TypeVar("C", bound=str)


@dataclass(frozen=True)
class Scale(Generic[C]):
    levels: tuple[C, ...]
    """From the open upwards."""
    values: str
    """The start of the ids that give each kind of terrain its level."""

    def given_by(self, book: Book, terrain: Terrain) -> C:
        if terrain.kind == "smoke":
            return self.levels[0]
        level: C = book.value(f"{self.values}.{terrain.kind}")
        return level

    def at(self, s: OnTable, book: Book, eye: Point, point: Point, declared: C) -> C:
        """The better of the cover declared and the terrain's, against fire from the eye."""
        cover = declared
        for terrain in s.cover(book, eye, point):
            if self.levels.index(given := self.given_by(book, terrain)) > self.levels.index(cover):
                cover = given
                text = f"Cover from the {terrain.title}: {spoken(cover)}."
                book.cite(f"{self.values}.{terrain.kind}", text)
        if cover == self.levels[0] and (fence := s.last_crossed(eye, point)):
            most = book.length("coc.cover.behind")
            if not at_most(gap := fence.block.distance(point), most):
                text = f"The target's centre is {inches(gap, most)} behind the {fence.title}"
                book.cite("coc.cover.behind", f'{text}, which covers only {most:g}".')
        return cover

    def areas(
        self, s: OnTable, book: Book, eye: Point, declared: C
    ) -> list[tuple[C, BaseGeometry]]:
        """The ground that gives more cover than is declared, best first."""
        found = {
            cover: [
                s.covered_by(book, eye, each)
                for each in s.terrain
                if self.given_by(book, each) == cover
            ]
            for cover in reversed(self.levels[self.levels.index(declared) + 1 :])
        }
        return [(cover, shapely.union_all(parts)) for cover, parts in found.items() if parts]


VehicleCover = Literal["open", "obscured", "hull-down"]
VEHICLE_COVER = Scale[VehicleCover](get_args(VehicleCover), "coc.vehicle-cover")
TEAM_COVER = Scale[TeamCover](get_args(TeamCover), "coc.infantry-cover")


def in_cover(cover: TeamCover) -> str:
    return "in the open" if cover == "open" else f"in {cover} cover"
