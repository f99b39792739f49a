"""mg-traverse: a burst swept across the hex map, who it hits, and how hard."""

from collections.abc import Iterator
from typing import ClassVar, Literal, NamedTuple

from wargame.kit import (
    DIRECTIONS,
    Battlefield,
    Book,
    Changes,
    Control,
    Dial,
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
    Verdict,
    Way,
    counted,
    exact,
    field,
    hexes,
    percent,
)
from wargame.rules.aftermath import damage, ladder
from wargame.rules.aftermath.field_of_fire import (
    FIRED,
    FIRES,
    OFF_TARGET,
    ZONE,
    FieldOfFire,
    zone_start,
)
from wargame.rules.aftermath.ladder import Ladder, Rung
from wargame.rules.aftermath.units import MOST_TRAVERSES, Gunner, Target

MOST_TARGETS = 24
Zone = tuple[Hex, ...]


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
    start = zone_start(book, s.aim, side)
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


class SweepPlan(NamedTuple):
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


def planned(s: Traverse, book: Book) -> SweepPlan:
    s.check_gunner()
    step = s.step_to(book, s.aim)
    tries = ladder.climb_down(book, s.gunner, ladder.needed(book, s.gunner.bcs, step))
    band = tries.rungs[0].band
    limit = ladder.traverse_limit(book, band)
    allowed = f"At {ladder.band_name(band)} a gun makes at most {counted(limit, 'traverse')}"
    if s.traverses > limit:
        raise Forbidden("mg.traverse-limit", f"{allowed}, not {s.traverses}.")
    book.confirm("mg.traverse-limit", f"{allowed}.")
    sweeps = [_sweep_at(s, book, rung) for rung in tries.rungs]

    zone_of = {at: n for n, zone in enumerate(lethal_zones(s, book)) for at in zone}
    more = f", or {len(zone_of)} with {counted(s.traverses, 'traverse')}" if s.traverses else ""
    book.reckon("mg.lethal-zone", f"The lethal zone is {ZONE} hexes{more}.")
    bullet = damage.fired(book, s.gunner, step)
    victims = tuple(
        Victim(place, zone_of[at], bullet._replace(barrier=s.barrier_at(book, at, target)))
        for place, target in enumerate(s.targets)
        if (at := target.at) in zone_of
    )
    everyone = counted(len(s.targets), "target")
    book.cite("mg.targets", f"Those hexes hold {len(victims)} of the {everyone}.")
    return SweepPlan(tries, (*sweeps, Sweep(tries.miss, 0, tries.miss.spent)), victims)


def damage_to_each(plan: SweepPlan) -> list[Odds[int]]:
    """For each victim; 0 when the burst misses or stops short."""

    def factors_in(zone: int) -> Odds[int]:
        reached = plan.odds.map(lambda each: each.rung if zone < each.zones else plan.tries.miss)
        return damage.factor_odds(reached)

    factors = {zone: factors_in(zone) for zone in {victim.zone for victim in plan.victims}}
    return [damage.damage_odds(factors[each.zone], each.bullet) for each in plan.victims]


def resolve(s: Traverse, book: Book) -> Verdict:
    plan = planned(s, book)
    swept, victims = plan.odds, plan.victims
    struck = swept.map(lambda each: sum(victim.zone < each.zones for victim in victims))
    measures = {
        "rate": ladder.rate_measure(swept.map(lambda each: each.rung)),
        "targets-hit": Measure("Targets hit", struck),
        "hexes": Measure("Hexes swept", swept.map(lambda each: each.zones * ZONE), detail=True),
        "rounds": ladder.rounds_measure(book, swept.map(lambda each: each.spent)),
    }
    for victim, odds in zip(victims, damage_to_each(plan), strict=True):
        number = victim.place + 1
        title = f"Damage to target {number}"
        measures[f"damage-{number}"] = Measure(title, odds, rests_on=damage.GUESS, detail=True)
    if len(victims) > 1:
        who = "each target" if book.value("mg.damage.own-factor") else "the whole burst"
        book.confirm("mg.damage.own-factor", f"The rate factor is rolled once for {who}.")
    chance = struck.chance(lambda count: victims and count == len(victims))
    them = {1: "the one target", 2: "both targets"}.get(len(victims), f"all {len(victims)} targets")
    where = f"in the {(s.traverses + 1) * ZONE} hexes"
    result = f"{percent(chance)} to hit {them} {where}" if victims else f"nobody is {where}"
    need = str(plan.tries.need)
    headline = Headline("to hit everyone in the zones", chance)
    return Verdict(f"Needs {need}: {result}", measures, headline, need)


def _strike(
    dice: Dice, wounded: tuple[int, ...], victim: Victim, factor: str, shared: int
) -> tuple[int, ...]:
    dice.say(f"Target {victim.place + 1} is hit.", "mg.targets")
    halves = shared or damage.roll_factor(dice, factor)
    return (*wounded, victim.place) if dice.then(damage.wounds, halves, victim.bullet) else wounded


def fire(s: Traverse, book: Book) -> Procedure[Changes]:
    plan, own_factor = planned(s, book), book.value("mg.damage.own-factor")

    def procedure(dice: Dice) -> Changes:
        rung, swept, spent = dice.then(sweep, plan.tries, plan.sweeps)
        wounded: tuple[int, ...] = ()
        if rung.hit:
            made = counted(swept - 1, "traverse")
            dice.say(f"With {made} it sweeps {swept * ZONE} hexes.", "mg.lethal-zone")
            victims = [victim for victim in plan.victims if victim.zone < swept]
            shared = damage.roll_factor(dice, rung.factor) if victims and not own_factor else 0
            wounded = dice.chain(
                wounded, [(_strike, each, rung.factor, shared) for each in victims]
            )
        left = ladder.spend(dice, s.gunner.rounds, spent)
        wounds = ((f"targets.{place}.status", "wounded") for place in wounded)
        return (("gunner.rounds", left), FIRED, *OFF_TARGET, *wounds)

    return procedure


def _at_each_enemy(gunner: Gunner, field: Battlefield) -> Iterator[Way]:
    """With each number of traverses that his rate allows, the zones pointing as the gun does."""
    most = ladder.traverse_limit(field.book, ladder.band_of(field.book, gunner.rpm))
    for enemy in field.enemies:
        for count in range(most + 1) if isinstance(enemy, Target) and enemy.fighting else ():
            keys = {"aim": enemy.at, "direction": gunner.direction, "traverses": count}
            label = f"Fire, with {counted(count, 'traverse')}" if count else ""
            yield Way({"gunner": gunner, "targets": [enemy]}, keys, enemy, label)


def _crowd(s: Traverse) -> Control:
    return Control("crowd", "Targets", "whole", len(s.targets), 1, MOST_TARGETS)


def _crowded(s: Traverse, count: int) -> dict[str, tuple[Target, ...]]:
    """Newcomers take the free hexes nearest to the target hex, and share once those run out."""
    taken = {s.gunner.at, *(each.at for each in s.targets)}
    spots = sorted(s.map.hexes(), key=lambda at: (at in taken, hexes.distance(at, s.aim)))
    fresh = (Target(at=spots[n % len(spots)]) for n in range(count - len(s.targets)))
    return {"targets": (*s.targets[:count], *fresh)}


SECTION: Section[Traverse] = Section(
    Traverse,
    resolve,
    orders=(
        Order(
            "fire",
            "Fire",
            fire,
            "gunner",
            ways=_at_each_enemy,
            reads=lambda _: {"targets": ("cover", "barrier")},
            hint=FIRES,
        ),
    ),
    dials={"crowd": Dial(_crowd, _crowded)},
    idle=lambda s: ("side",) if s.pattern == "end-to-end" else (),
    bystanders={"targets": "everyone"},
)
