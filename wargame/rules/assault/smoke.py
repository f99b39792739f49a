"""as-smoke (7.2): markers in three hexes, and whether they cut a line of sight."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from operator import add, itemgetter
from typing import ClassVar, NamedTuple

from wargame.kit import (
    DIRECTIONS,
    PAINTED_HEXES,
    Battlefield,
    Book,
    Changes,
    Dice,
    Direction,
    Forbidden,
    Headline,
    Hex,
    Measure,
    Odds,
    Order,
    Procedure,
    Section,
    Sight,
    Verdict,
    Way,
    counted,
    exact,
    field,
    hex_name,
    hexes,
    percent,
    worked_out,
)
from wargame.rules.assault import phase, shooting
from wargame.rules.assault.shooting import Shooting
from wargame.rules.assault.symbols import RESTS_ON, Handful, Pool, Symbols
from wargame.rules.assault.units import Piece

ORDINALS = ("first", "second", "third")
SIGHTS = ("blocked", "hindered", "clear")

Markers = tuple[int, ...]
"""The smoke in each of the three hexes."""


class SmokeShot(Shooting):
    section: ClassVar[str] = "as-smoke"

    target_hex: Hex = field((9, 6), "Target hex")
    second: Direction = field("north-east", "Second hex, from the target")
    third: Direction = field("south-west", "Third hex, from the target")
    line_from: Hex = field((12, 11), "Line to screen, from")
    line_to: Hex = field((7, 1), "Line to screen, to")
    turns: int = field(0, "Turns later", 0, 6, help="The line is judged after this much thinning")

    def hexes(self, target: Hex) -> tuple[Hex, ...]:
        """The three hexes of a shot at `target`, in the order that they are rolled for."""
        return target, *(
            hexes.step(target, DIRECTIONS.index(side)) for side in (self.second, self.third)
        )


class Screen(NamedTuple):
    pool: Pool
    before: Markers
    most: int
    per_die: int
    """The most markers that one die can give."""
    rerolls: int

    @property
    def room(self) -> Markers:
        return tuple(max(0, self.most - markers) for markers in self.before)

    def after(self, laid: Markers) -> Markers:
        return tuple(map(add, self.before, laid))


@dataclass(frozen=True)
class SmokeRoll(Handful[tuple[int, Pool]]):
    """Gives the markers, up to `room`, and the dice that gave none."""

    room: int
    per_die: int

    def judge(self, fallen: list[Symbols]) -> tuple[int, Pool]:
        failed = tuple(die for die, face in zip(self.pool, fallen, strict=True) if not face.hits)
        return min(sum(min(face.hits, self.per_die) for face in fallen), self.room), failed

    def tell(self, result: tuple[int, Pool]) -> str:
        return counted(result[0], "marker") + ", which fills the hex" * (result[0] == self.room)


def _rolled(dice: Dice, shot: Screen) -> Markers:
    """The new markers in each hex. Dice that give none go on to the next."""
    laid, left = [], shot.pool
    for place, room in enumerate(shot.room):
        roll = SmokeRoll(left if place <= shot.rerolls else (), room, shot.per_die)
        rule = "as.smoke-reroll" if place else "as.smoke-roll"
        markers, left = dice.roll(f"{ORDINALS[place].capitalize()} hex", rule, roll)
        laid.append(markers)
    return tuple(laid)


def _odds(shot: Screen) -> Odds[Markers]:
    """Dice fall independently, so `_rolled` is followed for each alone and they are added."""
    first, second, third = shot.room
    weights: dict[Markers, int] = {(0, 0, 0): 1}
    for die in shot.pool:
        alone, merged = exact(_rolled, shot._replace(pool=(die,))), defaultdict[Markers, int](int)
        for (x, y, z), share in alone.weights.items():
            for (a, b, c), weight in weights.items():
                merged[min(a + x, first), min(b + y, second), min(c + z, third)] += weight * share
        weights = merged
    return Odds(weights).map(shot.after)


@worked_out(_odds)
def lay(dice: Dice, shot: Screen) -> Markers:
    """The markers in each hex afterwards."""
    return shot.after(_rolled(dice, shot))


def ready(s: SmokeShot, book: Book) -> Pool:
    """The dice, unless the shot is forbidden wherever it may be aimed."""
    phase.check_ability(s, book, "firer", "smoke")
    if s.second == s.third:
        raise Forbidden("as.smoke-hexes", "The second and third hexes must be different ones.")
    return shooting.attack_dice(s, book, "smoke")


def screen_of(s: SmokeShot, book: Book, dice: Pool) -> Screen:
    most, per_die = book.number("as.smoke.most"), book.number("as.smoke.per-die")
    per_die = 1 if shooting.weakened(s, book) else per_die
    book.reckon("as.smoke-roll", f"Each D or C puts a marker in the hex, up to {most}.")
    if rerolls := book.number("as.smoke.rerolls"):
        again = ", and then for the third" if rerolls > 1 else ""
        book.reckon("as.smoke-reroll", f"Dice with neither roll again for the second hex{again}.")
    before = tuple(s.patch(at).smoke for at in s.hexes(s.target_hex))
    return Screen(dice, before, most, per_die, rerolls)


def in_a_word(sight: Sight) -> str:
    return "blocked" if sight.blocked else "hindered" if sight.hindrance else "clear"


def sight_after(s: SmokeShot, book: Book, laid: Odds[Markers], turns: int) -> Odds[str]:
    """The state of the line to be screened, some turns after the shot."""
    view, screened = phase.view(s, book), s.hexes(s.target_hex)
    passed = {at for group in hexes.between(s.line_from, s.line_to) for at in group}
    old = {at: phase.thinned(book, n, turns) for at, n in view.smoke.items()}
    left = [phase.thinned(book, n, turns) for n in range(max(map(max, laid.weights)) + 1)]

    def on_the_line(markers: Markers) -> Markers:
        pairs = zip(screened, markers, strict=True)
        return tuple([left[n] if at in passed else 0 for at, n in pairs])

    def state(markers: Markers) -> str:
        smoke = old | dict(zip(screened, markers, strict=True))
        return in_a_word(view.sight_through(smoke, s.line_from, s.line_to))

    return laid.map(on_the_line).map(state)


def aim(s: SmokeShot, book: Book) -> tuple[Screen, Changes]:
    """The shot, and the action markers that it earns."""
    dice, screened = ready(s, book), s.hexes(s.target_hex)
    if not all(map(s.map.holds, screened)):
        raise Forbidden("as.smoke-hexes", "All three hexes must be on the map.")
    if len({*screened, *(each.at for each in s.terrain)}) > PAINTED_HEXES:
        text = f"The workbook's map holds {PAINTED_HEXES:,} hexes of terrain, smoke included."
        raise Forbidden("as.smoke-hexes", f"{text} Clear some to make room for it.")
    shooting.check_reach(s, book, "smoke", s.target_hex)
    _, markers = shooting.observe(s, book, screened, "as.smoke-hexes")
    return screen_of(s, book, dice), markers


def resolve(s: SmokeShot, book: Book) -> Verdict:
    shot, _ = aim(s, book)
    laid = exact(lay, shot)
    sight = sight_after(s, book, laid, s.turns)
    when = f"{counted(s.turns, 'turn')} later" if s.turns else "after the shot"
    if s.turns:
        lost = counted(book.number("as.smoke.decay"), "marker")
        book.cite("as.smoke.decay", f"Each hex loses {lost} a turn.")
    line = f"{hex_name(s.line_from)} to {hex_name(s.line_to)}"
    measures = {"sight": Measure(f"Sight from {line}, {when}", sight, SIGHTS, RESTS_ON)}
    for place, name in enumerate(ORDINALS):
        odds = laid.map(itemgetter(place))
        measures[f"{name}_hex"] = Measure(f"Markers in the {name} hex", odds, (), RESTS_ON)
    chance = sight["blocked"]
    text = f"May fire smoke: {percent(chance)} that the line is blocked {when}"
    return Verdict(text, measures, Headline("to block the line", chance))


def fire(s: SmokeShot, book: Book) -> Procedure[Changes]:
    shot, markers = aim(s, book)
    screened = s.hexes(s.target_hex)

    def procedure(dice: Dice) -> Changes:
        laid = zip(screened, dice.then(lay, shot), strict=True)
        shooting.tell_markers(dice, markers)
        return (("terrain", s.painted({at: {"smoke": n} for at, n in laid})), *markers)

    return procedure


def side_towards(origin: Hex, other: Hex) -> Direction:
    return DIRECTIONS[min(range(6), key=lambda n: hexes.distance(hexes.step(origin, n), other))]


def _in_front_of_each_enemy(firer: Piece, field: Battlefield) -> Iterator[Way]:
    """The first three hexes of the enemy's line of sight to the firer, whom they are to hide."""
    for enemy in field.enemies if firer.smoke else ():
        line = [enemy.at, *(each[0] for each in hexes.between(enemy.at, firer.at)), firer.at]
        if enemy.fighting and line[2:]:
            far, middle, near = line[1:4] if line[4:] else line[:3]
            keys = {"target_hex": middle, "line_from": enemy.at, "line_to": firer.at}
            sides = {"second": side_towards(middle, near), "third": side_towards(middle, far)}
            yield Way({"firer": firer}, keys | sides, enemy, "Fire smoke in front of it")


SECTION: Section[SmokeShot] = Section(
    SmokeShot,
    resolve,
    orders=(
        Order(
            "fire",
            "Fire smoke",
            fire,
            "firer",
            ways=_in_front_of_each_enemy,
            reads=shooting.reads,
            minds=shooting.SPOTTERS,
        ),
        shooting.turning_to("target_hex"),
        phase.ending("spotters"),
    ),
    idle=lambda s: () if shooting.can_turn(s) else ("firer.facing",),
    bystanders={"spotters": "friends"},
)
