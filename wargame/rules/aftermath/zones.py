"""Lethal zones and the people in them: the situation of mg-traverse, and who a burst reaches."""

from typing import ClassVar, Literal, NamedTuple

from wargame.core import tokens
from wargame.core.book import Book
from wargame.core.fields import field
from wargame.core.ruling import Forbidden
from wargame.core.scene import Area, Shape
from wargame.core.wording import counted
from wargame.dice import Dice, Odds, exact
from wargame.rules.aftermath import damage, ladder, ranges
from wargame.rules.aftermath.field_of_fire import ZONE, FieldOfFire
from wargame.rules.aftermath.gun import MOST_TRAVERSES, Shelter
from wargame.rules.aftermath.ladder import Ladder, Rung
from wargame.table import hexes
from wargame.table.hexes import DIRECTIONS, Direction, Hex

MOST_TARGETS = 24
Zone = tuple[Hex, ...]


class Target(Shelter):
    at: Hex = field((5, 7), "Hex")
    status: Literal["unhurt", "wounded"] = field("unhurt", "Status")

    def token(self, *, enemy: bool) -> list[Shape]:
        body, top = tokens.colours(enemy, self.status == "wounded")
        centre = hexes.centre(self.at)
        return [Area(body, tokens.disc(centre, 1.15)), Area(top, tokens.disc(centre, 0.85))]


class Traverse(FieldOfFire):
    """A burst at a hex, swept on across the people near it."""

    section: ClassVar[str] = "mg-traverse"

    aim: Hex = field((5, 7), "Target hex")
    traverses: int = field(
        0, "Traverses", 0, MOST_TRAVERSES, help="Fewer if a miss lowers the band"
    )
    pattern: Literal["end-to-end", "side-by-side"] = field("end-to-end", "Zones lie")
    direction: Direction = field("east", "The zone points")
    side: Literal["right", "left"] = field("right", "Traverse to its")
    targets: tuple[Target, ...] = field((Target(),), "Target", 1, MOST_TARGETS)


def lethal_zones(s: Traverse, book: Book) -> list[Zone]:
    """The first zone and one for each traverse."""
    side = DIRECTIONS.index(s.direction)
    start = hexes.step(s.aim, side, -1 if book.value("mg.zone.target-hex") == "middle" else 0)
    zones = []
    for made in range(s.traverses + 1):
        zones.append(tuple(hexes.step(start, side, along) for along in range(ZONE)))
        if s.pattern == "end-to-end":
            start = hexes.step(start, side, ZONE)
        else:
            # No hex lies square to a row, so step half forward and half back by turns.
            start = hexes.step(start, side + (1 + made % 2) * (1 if s.side == "right" else -1))
    return zones


class Sweep(NamedTuple):
    """How a burst turned out."""

    rung: Rung
    zones: int
    """The zones swept: 0 after a miss."""
    spent: int


class Victim(NamedTuple):
    place: int
    """In the list of targets."""
    zone: int
    bullet: damage.Bullet


class Plan(NamedTuple):
    tries: Ladder
    sweeps: tuple[Sweep, ...]
    """One for each rung, and last the miss."""
    victims: tuple[Victim, ...]
    """The targets that the whole pattern would cover."""

    @property
    def odds(self) -> Odds[Sweep]:
        return exact(sweep, self.tries, self.sweeps)


def sweep(dice: Dice, tries: Ladder, sweeps: tuple[Sweep, ...]) -> Sweep:
    rung = dice.then(ladder.find_hex, tries)
    return next(each for each in sweeps if each.rung == rung)


def _sweep_at(s: Traverse, book: Book, rung: Rung) -> Sweep:
    band, cost = ladder.band_name(rung.band), ladder.rounds_for(book, rung.band)
    made = min(s.traverses, ladder.traverse_limit(book, rung.band))
    if made < s.traverses:
        most = counted(made, "traverse")
        book.cite("mg.traverse-limit", f"If misses bring it down to {band}, it makes only {most}.")
    if (paid := (s.gunner.rounds - rung.spent) // cost) < made:
        made = paid
        book.cite("mg.ammunition", f"At {band} the rounds last for {counted(made, 'traverse')}.")
    return Sweep(rung, made + 1, rung.spent + made * cost)


def planned(s: Traverse, book: Book) -> Plan:
    s.check_gunner()
    step = s.step_to(book, s.aim)
    tries = ladder.climb_down(book, s.gunner, ranges.needed(book, s.gunner.bcs, step))
    band = tries.rungs[0].band
    limit = ladder.traverse_limit(book, band)
    allowed = f"At {ladder.band_name(band)} a gun makes at most {counted(limit, 'traverse')}"
    if s.traverses > limit:
        raise Forbidden("mg.traverse-limit", f"{allowed}, not {s.traverses}.")
    book.cite("mg.traverse-limit", f"{allowed}.")
    sweeps = [_sweep_at(s, book, rung) for rung in tries.rungs]

    zone_of = {at: n for n, zone in enumerate(lethal_zones(s, book)) for at in zone}
    more = f", or {len(zone_of)} with {counted(s.traverses, 'traverse')}" * bool(s.traverses)
    book.cite("mg.lethal-zone", f"The lethal zone is {ZONE} hexes{more}.")
    bullet = damage.fired(book, s.gunner, step)
    victims = tuple(
        Victim(place, zone_of[at], bullet._replace(barrier=s.barrier_at(book, at, target)))
        for place, target in enumerate(s.targets)
        if (at := target.at) in zone_of
    )
    everyone = counted(len(s.targets), "target")
    book.cite("mg.targets", f"Those hexes hold {len(victims)} of the {everyone}.")
    return Plan(tries, (*sweeps, Sweep(tries.miss, 0, tries.miss.spent)), victims)


def damage_to_each(plan: Plan) -> list[Odds[int]]:
    """For each victim; 0 when the burst misses or stops short."""

    def factors_in(zone: int) -> Odds[int]:
        reached = plan.odds.map(lambda each: each.rung if zone < each.zones else plan.tries.miss)
        return damage.factor_odds(reached)

    factors = {zone: factors_in(zone) for zone in {victim.zone for victim in plan.victims}}
    return [damage.damage_odds(factors[each.zone], each.bullet) for each in plan.victims]
