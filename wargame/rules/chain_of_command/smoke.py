"""coc-smoke (15.3): a vehicle lays smoke, which cuts sight until the Turn ends."""

from collections.abc import Iterator
from fractions import Fraction
from math import dist
from typing import Any, ClassVar, Self

from wargame.kit import (
    Battlefield,
    Book,
    Changes,
    Dice,
    Forbidden,
    Headline,
    Measure,
    Model,
    Odds,
    OnTable,
    OpenGround,
    Order,
    Plan,
    Point,
    Procedure,
    Reads,
    Section,
    Terrain,
    Verdict,
    Way,
    ahead,
    at_most,
    bearing,
    bearing_dial,
    counted,
    distance_dial,
    field,
    inches,
    limits,
    moved,
    spoken,
    those_that_apply,
    without_dice,
)
from wargame.rules.chain_of_command import firing
from wargame.rules.chain_of_command.units import MOST_ORDERS, Team, Vehicle


class Grenade(Model):
    at: Point = field((18.0, 11.5), "Lands at", unit='"')


class Smoke(OnTable):
    """A vehicle that wants to hide, and the enemies who can see it."""

    section: ClassVar[str] = "coc-smoke"

    firer: Vehicle = field(Vehicle(unit="Cromwell", at=(18, 6)), "Laying smoke")
    orders_left: int = field(1, "Leader's Orders left", 0, MOST_ORDERS, help="In this Phase")
    grenade: Grenade = field(Grenade(), "Smoke grenade")
    enemies: tuple[Vehicle, ...] = field((), "Enemy vehicle", 0, 20)
    teams: tuple[Team, ...] = field((), "Enemy team", 0, 20)

    @property
    def throws(self) -> bool:
        return self.firer.nation == "soviet"

    def renewal(self, before: Self) -> dict[str, Any]:
        """Another vehicle has another Leader."""
        if self.firer.unit == before.firer.unit:
            return {}
        return {"orders_left": max(self.orders_left, Book(self).number("coc.leader-orders"))}

    def spots(self) -> Iterator[tuple[str, Point]]:
        """The grenade is on the table only for a crew that would throw one."""
        return (spot for spot in super().spots() if spot[0] != "grenade.at" or self.throws)

    def watchers(self) -> list[tuple[str, Point]]:
        """The name and position of each enemy who is still in the fight."""
        vehicles = [(each.unit, each.at) for each in self.enemies if each.fighting]
        return vehicles + [(each.name, each.at) for each in self.teams if each.alive]

    def under(self, cloud: Terrain) -> Self:
        return self.model_copy(update={"terrain": (*self.terrain, cloud)})


def lay(s: Smoke, book: Book) -> Terrain:
    """The cloud, if the vehicle may lay one."""
    firer = s.firer
    firing.check_can_act(firer)
    book.figures("firer", firer, "nation")
    cloud = _thrown(s, book) if s.throws else _projected(firer, book)
    firing.check_crewman(book, firer, "commander", ", so he gives no Order")
    given = firer.orders_given
    if not s.orders_left or ((given or firer.wounds) and given >= orders_of(book, firer)):
        again = orders_of(book, firer)
        text = f"Smoke takes an Order, and the Leader has none left. A new Phase gives him {again}."
        raise Forbidden(clause(s), text)
    if not s.table.holds(cloud.at):
        raise Forbidden("coc.smoke-area", "The cloud would land off the table.")
    if len(s.terrain) >= limits.TERRAIN:
        text = f"The workbook's table holds {limits.TERRAIN} pieces of terrain, smoke included."
        raise Forbidden("coc.smoke-area", f"{text} Remove one to make room for the cloud.")
    return cloud


def orders_of(book: Book, vehicle: Vehicle) -> int:
    """The Orders that its Leader has in a new Phase."""
    if vehicle.wounds:
        book.cite("coc.crew", "Each wound has cost the Leader a Command level, and so an Order.")
    return max(0, book.number("coc.leader-orders") - vehicle.wounds)


def clause(s: Smoke) -> str:
    return "coc.smoke-soviet" if s.throws else "coc.smoke-once"


def _projected(firer: Vehicle, book: Book) -> Terrain:
    book.figures("firer", firer, "projectors")
    if not firer.projectors:
        raise Forbidden("coc.smoke-once", f"The {firer.called} has no smoke projectors.")
    if firer.smoke_used:
        raise Forbidden("coc.smoke-once", "The projectors have been used: they work once a game.")
    book.cite("coc.smoke-once", "The projectors take one Leader's Order, and work once a game.")
    book.figures("firer", firer, "length")
    width, depth, gap = (
        book.length(f"coc.smoke.{each}") for each in ("width", "depth", "distance")
    )
    part = book.reading("coc.smoke-edge")
    book.cite(
        "coc.smoke-area",
        f'The cloud is {width:g}" wide and {depth:g}" deep, '
        f'with its {spoken(part)} {gap:g}" in front of the hull.',
    )
    forward = firer.length / 2 + gap + (depth / 2 if part == "near-edge" else 0)
    at = moved(firer.at, firer.heading, forward)
    return Terrain(kind="smoke", at=at, width=width, depth=depth, heading=firer.heading)


def _thrown(s: Smoke, book: Book) -> Terrain:
    rule = "coc.smoke-soviet"
    if not s.firer.grenades:
        text = "Soviet vehicles have no projectors, and this one has not taken smoke grenades."
        raise Forbidden(rule, text)
    book.cite(rule, "It has no projectors, but its Leader throws one grenade for each Order.")
    throw, reach = dist(s.firer.at, s.grenade.at), book.length("coc.grenade.reach")
    if not at_most(throw, reach):
        text = f'That is a throw of {inches(throw, reach)}, and a grenade reaches {reach:g}".'
        raise Forbidden("coc.grenade.reach", text)
    side, heading = book.length("coc.grenade.cloud"), bearing(s.firer.at, s.grenade.at)
    return Terrain(kind="smoke", at=s.grenade.at, width=side, depth=side, heading=heading)


def _smoky(s: Smoke) -> bool:
    return any(each.kind == "smoke" for each in s.terrain)


def without_smoke(s: Smoke) -> tuple[Terrain, ...]:
    return tuple(each for each in s.terrain if each.kind != "smoke")


def resolve(s: Smoke, book: Book) -> Verdict:
    if _smoky(s):
        book.cite("coc.smoke-sight", "The smoke on the table blocks sight until the Turn ends.")
    after, firer = s.under(lay(s, book)), s.firer
    book.cite("coc.smoke-sight", "No line of sight can cross the new cloud until the Turn ends.")
    if not (watchers := s.watchers()):
        return Verdict(f"The {firer.called} lays smoke, which lasts until the Turn ends.", {})
    seeing = [name for name, at in watchers if not after.obstacle(book, at, firer.at)]
    if seeing:
        who = " and the ".join(seeing) if len(seeing) < 3 else f"{len(seeing)} enemies outside it"
        book.cite("coc.smoke-sight", f"No smoke lies on the line to it from the {who}.")
        text = f"The {firer.called} lays smoke, but the {who} can still see it."
    else:
        text = f"The {firer.called} lays smoke, and no enemy can see it."
    sight = Odds.certain("seen" if seeing else "hidden")
    measures = {"sight": Measure(f"The {firer.called}, after the smoke", sight, detail=True)}
    return Verdict(text, measures, Headline("to be hidden from every enemy", Fraction(not seeing)))


def lay_smoke(s: Smoke, book: Book) -> Plan:
    terrain = (*s.terrain, lay(s, book))
    changes: Changes = (("terrain", terrain), ("orders_left", s.orders_left - 1))
    changes += (("firer.orders_given", s.firer.orders_given + 1),)
    if s.throws:
        return without_dice(changes, "The Leader throws a smoke grenade.", clause(s))
    text = f"The {s.firer.called} fires its smoke projectors, for the only time this game."
    return without_dice((*changes, ("firer.smoke_used", True)), text, clause(s))


def _ways_to_lay(vehicle: Vehicle, field: Battlefield) -> Iterator[Way]:
    """A grenade goes straight ahead, as far as it will."""
    keys: dict[str, Any] = {"orders_left": field.book.number("coc.leader-orders")}
    if vehicle.nation == "soviet":
        assert isinstance(field.ground, OpenGround)
        room = field.ground.table.to_edge(vehicle.at, vehicle.heading)
        throw = min(field.book.length("coc.grenade.reach"), room)
        keys["grenade"] = {"at": ahead(vehicle.at, vehicle.heading, throw)}
    if vehicle.projectors or vehicle.grenades:
        yield Way({"firer": vehicle}, keys)


def _laying_reads(s: Smoke) -> Reads:
    firer = "heading", *firing.CAN_ACT, "commander_out", "wounds", "smoke_used", "grenades"
    return {"firer": (*firer, *Vehicle.memory()), "enemies": (), "teams": ()}


def rule_on_the_end(s: Smoke, book: Book) -> Verdict:
    book.cite("coc.smoke-sight", "Smoke blocks sight until the Turn ends.")
    return Verdict(
        "The Turn ends, and the smoke is removed." if _smoky(s) else "The Turn ends.", {}
    )


def end_turn(s: Smoke, book: Book) -> Procedure[Changes]:
    text = rule_on_the_end(s, Book(s)).text
    terrain, orders = without_smoke(s), orders_of(book, s.firer)

    def procedure(dice: Dice) -> Changes:
        dice.say(text, "coc.smoke-sight")
        dice.say(f"The Leader starts afresh with {counted(orders, 'Order')}.", "coc.leader-orders")
        return ("terrain", terrain), ("orders_left", orders)

    return procedure


def _idle(s: Smoke) -> list[str]:
    return those_that_apply(
        {
            "firer.grenades": not s.throws,
            "throw": not s.throws,
            "firer.turret": s.firer.turret_speed == "none",
            "bearing": not s.enemies,
        }
    )


SECTION: Section[Smoke] = Section(
    Smoke,
    resolve,
    orders=(
        Order(
            "smoke",
            "Lay smoke",
            lay_smoke,
            "firer",
            rolls=False,
            ways=_ways_to_lay,
            reads=_laying_reads,
        ),
        Order(
            "end-turn",
            "End the Turn",
            end_turn,
            rolls=False,
            resolver=rule_on_the_end,
            ways=lambda vehicle, _: [Way({"firer": vehicle})],
            reads=lambda _: {"firer": ["wounds"], "enemies": (), "teams": ()},
        ),
    ),
    dials={
        "bearing": bearing_dial("firer", "enemies.0", "First enemy's bearing"),
        "throw": distance_dial("firer", "grenade", 12, "Length of the throw", "throw"),
    },
    idle=_idle,
    bystanders={"enemies": "enemies", "teams": "enemies"},
)
