"""The hex map and what is painted on it, for games that count in hexes."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, ClassVar

from wargame.core.fields import field
from wargame.core.ground import Ground
from wargame.core.hexground import HEX_TERRAINS, HIGHEST_LEVEL, HexTerrain, Patch, SightRules, View
from wargame.core.model import Model
from wargame.core.situation import Situation
from wargame.errors import InputError
from wargame.scene import hexart
from wargame.scene.shapes import Board, Handle, Shape, Tool
from wargame.table.angles import Point
from wargame.table.hexes import Hex, centre, hex_at, hex_name
from wargame.wording import spoken

MAP_SIDE = 100
PAINTED_HEXES = 2000
"""The most hexes that one map may give terrain to."""


class HexMap(Model):
    """The size of a hex map. Its hexes are counted from (1, 1), at the bottom left."""

    columns: int = field(15, "Columns", 3, MAP_SIDE)
    rows: int = field(11, "Rows", 3, MAP_SIDE)

    def holds(self, at: Hex) -> bool:
        return 1 <= at[0] <= self.columns and 1 <= at[1] <= self.rows

    def hexes(self) -> list[Hex]:
        return [(x, y) for y in range(1, self.rows + 1) for x in range(1, self.columns + 1)]

    def locate(self, point: Point) -> Hex:
        """The hex at a point on the board; from the margin, the one beside it."""
        column, row = hex_at(point)
        return min(max(column, 1), self.columns), min(max(row, 1), self.rows)


@lru_cache(maxsize=8)
def _view(terrain: tuple[Patch, ...], rules: SightRules, map: HexMap) -> View:
    return View(terrain, rules, map.holds)


@lru_cache(maxsize=256)
def _bare(at: Hex) -> Patch:
    return Patch(at=at)


class HexGround(Ground):
    """A hex map and its terrain. Any hex in it, or group with an `at`, can be dragged."""

    called: ClassVar[str] = "map"

    map: HexMap = field(HexMap(), "Map")
    terrain: tuple[Patch, ...] = field((), "Terrain", 0, PAINTED_HEXES)

    def holds(self, at: Hex) -> bool:
        return self.map.holds(at)

    def centre(self, at: Hex) -> Point:
        return centre(at)

    def spots(self) -> Iterator[tuple[str, Hex]]:
        """The path and hex of each piece. Terrain is painted, not moved, so it is not listed."""
        for name, control in self.controls().items():
            held = getattr(self, name)
            if control.kind == "point" and held:
                yield name, held
            elif control.kind in ("group", "list") and held and name != "terrain":
                listed = control.kind == "list"
                for index, piece in enumerate(held if listed else (held,)):
                    path = f"{name}.{index}" if listed else name
                    if not isinstance(piece, Model):
                        yield path, piece
                    elif at := getattr(piece, "at", None):
                        yield f"{path}.at", at

    def check(self) -> None:
        painted: dict[Hex, str] = {}
        for index, patch in enumerate(self.terrain):
            if painted.setdefault(patch.at, path := f"terrain.{index}.at") != path:
                raise InputError(f"is the same hex as {painted[patch.at]}; list a hex once", path)
        for path, at in (*self.spots(), *zip(painted.values(), painted, strict=True)):
            if not self.map.holds(at):
                size = f"columns are 1 to {self.map.columns} and rows are 1 to {self.map.rows}"
                raise InputError(f"{hex_name(at)} is off the map, where {size}", path)

    def patch(self, at: Hex) -> Patch:
        """What is in a hex."""
        return next((each for each in self.terrain if each.at == at), None) or _bare(at)

    def painted(self, changes: Mapping[Hex, Mapping[str, Any]]) -> tuple[Patch, ...]:
        """The `terrain` with some hexes changed. Equal maps come out equal: sorted, none bare."""
        patches = {each.at: each for each in self.terrain}
        patches |= {at: self.patch(at).changed(change) for at, change in changes.items()}
        in_order = (patches[at] for at in sorted(patches))
        return tuple(each for each in in_order if each.kind != "clear" or each.level or each.smoke)

    def with_cover(self, at: Hex) -> tuple[str, tuple[Patch, ...]]:
        return "brush", self.painted({at: {"kind": "brush"}})

    def view(self, rules: SightRules) -> View:
        """For lines of sight: `s.view(rules).sight(eye, target)`."""
        return _view(self.terrain, rules, self.map)

    def tool(self, label: str, click: Callable[[Hex], Mapping[str, Any]]) -> Tool:
        """A tool whose changes depend on the hex that is clicked."""
        return Tool(label, lambda point: click(self.map.locate(point)))

    def placing(self, label: str, path: str) -> Tool:
        """A tool that sets the hex at a path, such as "target.at"."""
        return self.tool(label, lambda at: {path: at})

    def painting(
        self, kinds: Sequence[HexTerrain] = HEX_TERRAINS[1:], *, smoke: int = 4
    ) -> list[Tool]:
        """Tools for terrain, hills and up to `smoke` markers. Clicking on comes back to none."""

        def brush(label: str, name: str, following: Callable[[Any], Any]) -> Tool:
            def click(at: Hex) -> dict[str, Any]:
                return {"terrain": self.painted({at: {name: following(self.patch(at).get(name))}})}

            return self.tool(label, click)

        def toggle(kind: HexTerrain) -> Tool:
            label = spoken(kind).capitalize()
            return brush(label, "kind", lambda now: "clear" if now == kind else kind)

        return [
            *map(toggle, kinds),
            brush("Hill", "level", lambda now: now + 1 if now < HIGHEST_LEVEL else 0),
            brush("Smoke", "smoke", lambda now: now + 1 if now < smoke else 0),
        ]

    def board(self, *shapes: Shape, tools: Sequence[Tool] = (), title: str = "") -> Board:
        """The numbered map, with its terrain, a handle on each piece, and the shapes."""
        size = self.map.columns, self.map.rows
        return Board(
            hexart.bounds(*size),
            (*hexart.grid(*size), *shapes, *hexart.ground(self.terrain)),
            title=title,
            handles=tuple(Handle(path, centre(at)) for path, at in self.spots()),
            tools=tuple(tools),
            grips=self.grips(),
            terrain_at=self._path_at,
            locate=self.map.locate,
        )

    def _path_at(self, point: Point) -> str:
        at = self.map.locate(point)
        return next((f"terrain.{n}" for n, each in enumerate(self.terrain) if each.at == at), "")


class OnHexes(HexGround, Situation):
    """A situation on a hex map."""
