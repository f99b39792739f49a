"""The ground of a hex map, and lines of sight across it."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import Literal, NamedTuple, get_args

from wargame.core.fields import field
from wargame.core.model import Model
from wargame.table.hexes import Hex, between

HexTerrain = Literal[
    "clear", "brush", "grove", "light-forest", "heavy-forest", "low-building", "tall-building"
]
"""What a hex can hold."""
HEX_TERRAINS: tuple[HexTerrain, ...] = get_args(HexTerrain)
HIGHEST_LEVEL = 3
MOST_SMOKE = 9


class Patch(Model):
    """What is in one hex. A hex with no patch is clear, on level 0."""

    at: Hex = field((1, 1), "Hex")
    kind: HexTerrain = field("clear", "Terrain")
    level: int = field(0, "Level", 0, HIGHEST_LEVEL)
    smoke: int = field(0, "Smoke markers", 0, MOST_SMOKE)


class SightRules(NamedTuple):
    """What a game says about sight. A hindering hex counts 1, and so does each smoke marker."""

    hinders: tuple[str, ...]
    blocks: tuple[str, ...]
    limit: int
    """The count that blocks sight."""
    over: int = 1
    """How many levels above an obstacle one end of a line must be, to see over it."""
    open_edge: bool = False
    """Along a hexside at the map's edge, what lies beyond counts as a clear hex."""
    heights: tuple[tuple[str, int], ...] = ()
    """How far each kind of terrain stands above its hex."""
    crest: bool = False
    """Ground that is level with the higher end hides a lower one."""
    upstairs: int = 0
    """The levels that someone on foot gains in a tall building."""


class Sight(NamedTuple):
    """What lies along one line of sight, and where it is blocked, if it is."""

    hindrance: int
    """The count along the line. Blocking terrain and higher ground each count the whole limit."""
    through: tuple[Hex, ...]
    """The hexes that add to the count, from the eye outwards."""
    cut: Hex | None
    """The hex in which the count reaches the limit."""

    @property
    def blocked(self) -> bool:
        return self.cut is not None


OnFoot = tuple[bool, bool]
"""For the eye and the target, whether it would go upstairs."""
_NEITHER = False, False
_Walk = Callable[[Hex, Hex], Iterable[tuple[Hex, ...]]]


@lru_cache(maxsize=64)
def _whole_line(eye: Hex, target: Hex) -> tuple[tuple[Hex, ...], ...]:
    return tuple(between(eye, target))


class View:
    """The ground as one game's rules see it."""

    def __init__(
        self, patches: Sequence[Patch], rules: SightRules, on_map: Callable[[Hex], bool]
    ) -> None:
        self._rules, self._on_map = rules, on_map
        self._levels = {each.at: each.level for each in patches}
        self._terrain = {
            each.at: rules.limit if each.kind in rules.blocks else int(each.kind in rules.hinders)
            for each in patches
        }
        heights = dict(rules.heights)
        self._heights = {each.at: heights.get(each.kind, 0) for each in patches}
        self._upstairs = {each.at for each in patches if each.kind == "tall-building"}
        self.smoke = {each.at: each.smoke for each in patches if each.smoke}
        # An odds map asks about the same lines on every move of a slider.
        self.sees = lru_cache(maxsize=20_000)(self._sees)

    def _sees(self, eye: Hex, target: Hex, on_foot: OnFoot = _NEITHER) -> bool:
        """Whether the line is open. It looks no further than what blocks it."""
        counts = (n for n, _ in self._in_the_way(self.smoke, eye, target, on_foot, between))
        return all(total < self._rules.limit for total in accumulate(counts))

    def sight(self, eye: Hex, target: Hex, on_foot: OnFoot = _NEITHER) -> Sight:
        return self.sight_through(self.smoke, eye, target, on_foot)

    def sight_through(
        self, smoke: Mapping[Hex, int], eye: Hex, target: Hex, on_foot: OnFoot = _NEITHER
    ) -> Sight:
        """The whole line, with this smoke in place of the map's own."""
        total, through, cut = 0, [], None
        for count, at in self._in_the_way(smoke, eye, target, on_foot, _whole_line):
            total += count
            through.append(at)
            if cut is None and total >= self._rules.limit:
                cut = at
        return Sight(total, tuple(through), cut)

    def _in_the_way(
        self, smoke: Mapping[Hex, int], eye: Hex, target: Hex, on_foot: OnFoot, walk: _Walk
    ) -> Iterator[tuple[int, Hex]]:
        """Centre to centre. The two end hexes never count; along a hexside the milder side does."""
        ends = self._level(eye, on_foot[0]), self._level(target, on_foot[1])
        for passed in walk(eye, target):
            if len(passed) > 1 and not self._rules.open_edge:
                passed = tuple(filter(self._on_map, passed))
            if passed[0] in self._terrain or passed[0] in smoke:
                count, at = min([(self._count(each, ends, smoke), each) for each in passed])
                if count:
                    yield count, at

    def _level(self, at: Hex, on_foot: bool) -> int:
        climbed = self._rules.upstairs if on_foot and at in self._upstairs else 0
        return self._levels.get(at, 0) + climbed

    def _count(self, at: Hex, ends: tuple[int, int], smoke: Mapping[Hex, int]) -> int:
        """What a hex adds to a line whose ends are on these levels."""
        rules, level = self._rules, self._levels.get(at, 0)
        below = max(ends) - level
        if below < 0 or (rules.crest and not below and level > min(ends)):
            return rules.limit
        terrain = self._terrain.get(at, 0) if below - self._heights.get(at, 0) < rules.over else 0
        return terrain + (smoke.get(at, 0) if below < rules.over else 0)
