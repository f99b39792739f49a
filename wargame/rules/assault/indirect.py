"""as-indirect (7.1): a barrage, from the spotter's sight to the target's fate."""

from collections.abc import Iterator
from math import ceil
from typing import Any, ClassVar, Literal, NamedTuple

from wargame.kit import (
    Attacks,
    Battlefield,
    Book,
    Changes,
    Control,
    Dial,
    Dice,
    Headline,
    Hex,
    HexTerrain,
    Measure,
    Odds,
    Order,
    Prepares,
    Procedure,
    Section,
    Verdict,
    Way,
    When,
    at_each_enemy,
    exact,
    field,
    hexes,
    percent,
    refusal,
    spoken,
)
from wargame.rules.assault import effects, phase, shooting
from wargame.rules.assault.differences import Left
from wargame.rules.assault.effects import Condition, Victim
from wargame.rules.assault.shooting import Shooting
from wargame.rules.assault.strike import Strike, chance_of_damage, symbols_left
from wargame.rules.assault.symbols import RESTS_ON, Cancelling, Pool, listed, pool
from wargame.rules.assault.units import Piece

_RIDING = ("stay-on", "jump-off", "eliminated")


class IndirectFire(Shooting):
    section: ClassVar[str] = "as-indirect"

    target: Piece = field(Piece(at=(10, 7), facing=240), "Target")
    riders: tuple[Piece, ...] = field((), "Tank riders", 0, 1)
    firing_at: Literal["vehicle", "riders"] = field("vehicle", "Firing at")

    def spots(self) -> Iterator[tuple[str, Hex]]:
        """Riders are wherever the target is."""
        return (spot for spot in super().spots() if not spot[0].startswith("riders."))

    @property
    def aboard(self) -> Piece | None:
        """The riders, if any are on the target."""
        riding = (each for each in self.riders if not each.dismounted and not each.eliminated)
        return next(riding, None) if self.target.kind == "vehicle" else None


class Attack(NamedTuple):
    strike: Strike
    victim: Victim


def ready(s: IndirectFire, book: Book) -> Pool:
    """The attack dice, unless the shot is forbidden wherever the target may be."""
    phase.check_ability(s, book, "firer", "indirect-fire")
    phase.check_present(s.target)
    return shooting.attack_dice(s, book, "indirect-fire")


def _cover(book: Book, kind: str, ground: HexTerrain) -> tuple[str, tuple[str, ...]]:
    rule = f"as.terrain.{'vehicle' if kind == 'vehicle' else 'infantry'}.{ground}"
    return rule, book.table(rule)


def on_target(
    s: IndirectFire, book: Book, attack: Pool, ground: HexTerrain, hindered: bool
) -> Strike:
    """The dice against the target, were it on this ground."""
    target, vehicle = s.target, s.target.kind == "vehicle"
    sources = {f"Terrain ({spoken(ground)})": _cover(book, target.kind, ground)}
    if vehicle:
        sources["A vehicle under indirect fire"] = "as.vehicle-green", book.table("as.vehicle.dice")
    if target.dug_in:
        sources["Dug in"] = "as.dug-in", book.table("as.dug-in")
    if target.status == "suppressed" and not vehicle:
        sources["Suppressed"] = "as.suppressed-dice", book.table("as.suppressed-dice")
    if hindered:
        sources["Hindered sight"] = "as.hindrance", book.table("as.hindered-dice")
        if not sources["Hindered sight"][1]:
            book.confirm("as.hindrance", "Sight is hindered, but that gives no defence dice.")
    extra: list[str] = []
    for text, (rule, colours) in sources.items():
        book.modify("Defence dice", len(colours), rule, f"{text}: {listed(colours)}", low=True)
        extra += colours
    if not vehicle:
        book.figures("target", target, "defence")
        book.reckon("as.symbols", f"The target defends with {listed([*target.defence, *extra])}.")
        return Strike(attack, pool(book, [*target.defence, *extra]), Cancelling.of(book))
    book.figures("target", target, "flank", "above")
    flank, above = [*target.flank, *extra], [*target.above, *extra]
    if pre_roll := book.value("as.vehicle.pre-roll"):
        book.cite("as.pre-roll", "Roll first; only dice that show D or C go on to the attack.")
    if not book.value("as.vehicle.above"):
        above = flank
    early = pre_roll and book.reading("as.critical-roll") == "pre-roll"
    book.reckon(
        "as.vehicle-facing",
        f"It defends its flank with {listed(flank)}; after a critical in the "
        f"{'pre-roll' if early else 'attack'}, from above with {listed(above)}.",
    )
    return Strike(
        attack, pool(book, flank), Cancelling.of(book), pre_roll, pool(book, above), early
    )


def on_riders(s: IndirectFire, book: Book, attack: Pool, ground: HexTerrain) -> Strike:
    """The dice against the riders, were their tank on this ground."""
    riders = s.riders[0]
    book.figures("riders.0", riders, "defence")
    colours: tuple[str, ...] = riders.defence
    if book.value("as.riders.terrain"):
        colours += _cover(book, riders.kind, ground)[1]
    text = f"The riders defend with {listed(colours)}, and jump off if any symbol is left."
    book.cite("as.riders", text)
    strike = Strike(
        attack, pool(book, colours), Cancelling.of(book), book.value("as.riders.pre-roll")
    )
    return strike._replace(weakened=shooting.weakened(s, book))


def at_riders_alone(s: IndirectFire, book: Book) -> bool:
    return bool(s.aboard and s.firing_at == "riders" and book.value("as.riders.choice"))


def first_strike(
    s: IndirectFire, book: Book, attack: Pool, ground: HexTerrain, hindered: bool
) -> Strike:
    """The dice against whoever is fired at."""
    if at_riders_alone(s, book):
        return on_riders(s, book, attack, ground)
    strike = on_target(s, book, attack, ground, hindered)
    return strike._replace(weakened=shooting.weakened(s, book))


class Barrage(NamedTuple):
    """The attack on the target, or the one on its riders, or by a house rule both."""

    target: Condition
    on_target: Attack | None
    on_riders: Attack | None
    riders: Victim | None

    @property
    def first(self) -> Attack:
        attack = self.on_target or self.on_riders
        assert attack
        return attack


def aim(s: IndirectFire, book: Book) -> tuple[Barrage, Changes]:
    """The barrage, and the markers that it earns."""
    dice, at, on_foot = ready(s, book), s.target.at, s.target.on_foot
    shooting.check_reach(s, book, "indirect-fire", at)
    seer, markers = shooting.observe(s, book, [at], "as.spotter", on_foot)
    hindered = seer.sight(phase.view(s, book), at, on_foot).hindrance > 0
    ground, before = s.patch(at).kind, effects.condition_of(s.target)
    strike = first_strike(s, book, dice, ground, hindered)
    riders = effects.victim(book, "riders.0", s.aboard) if s.aboard else None
    if riders and at_riders_alone(s, book):
        book.cite("as.riders", "The fire is aimed at the riders, so it cannot harm their tank.")
        return Barrage(before, None, Attack(strike, riders), riders), markers
    too = None
    if riders and book.value("as.riders.choice"):
        text = "A critical on the tank, or its loss, halves its riders. Any symbol puts them off."
        book.cite("as.riders", text)
    elif riders:
        too = Attack(on_riders(s, book, dice, ground), riders)
    elif s.riders and s.target.kind != "vehicle":
        book.cite("as.riders", "Only a vehicle carries riders, so they are left out.")
    attack = Attack(strike, effects.victim(book, "target", s.target))
    return Barrage(before, attack, too, riders), markers


def _telling(dice: Dice, attack: Attack) -> Left:
    return effects.telling(dice.then(symbols_left, attack.strike), attack.victim)


class Shelled(NamedTuple):
    condition: Condition
    struck: bool = False
    """Some symbol was left."""
    critical: bool = False


def shell(dice: Dice, attack: Attack) -> Shelled:
    left = dice.then(_telling, attack)
    return Shelled(effects.suffer(dice, left, attack.victim), any(left), left[0] > 0)


class Outcome(NamedTuple):
    target: Condition
    riders: Condition | None = None
    off: bool = False
    """The riders are off the tank."""


def land(dice: Dice, barrage: Barrage) -> Outcome:
    target = dice.then(shell, barrage.on_target) if barrage.on_target else Shelled(barrage.target)
    if not barrage.riders:
        return Outcome(target.condition)
    lost = target.condition.status == "eliminated"
    if barrage.on_riders:
        dice.say("The attack on the riders:", "as.riders")
        riders, struck, _ = dice.then(shell, barrage.on_riders)
    else:
        riders, struck = barrage.riders.before, target.struck
        if lost or target.critical:
            riders = _halved(dice, barrage.riders)
    if riders.status != "eliminated":
        dice.say(f"The riders {'jump off' if struck or lost else 'hold on'}.", "as.riders")
    return Outcome(target.condition, riders, struck or lost)


def _halved(dice: Dice, riders: Victim) -> Condition:
    half = ceil(riders.strength / 2)
    if riders.before.damage >= half or half == riders.strength:
        dice.say("The riders cannot be halved again: eliminated.", "as.riders")
        return riders.eliminated
    dice.say("The riders go to half strength.", "as.riders")
    return riders.before._replace(damage=half)


def resolve(s: IndirectFire, book: Book) -> Verdict:
    barrage, _ = aim(s, book)
    attack, after = barrage.first, exact(land, barrage)
    left, fates = exact(symbols_left, attack.strike), after.map(lambda each: each.target.fate)
    damage = left.map(lambda each: effects.damage(each, attack.victim))
    suppression = left.map(lambda each: "left" if each[2] else "none")
    measures = {
        "target": Measure("The target afterwards", fates, effects.FATES, RESTS_ON),
        "damage": Measure("Damage", damage, (), RESTS_ON),
        "criticals": Measure("Criticals left", left.map(lambda each: each[0]), (), RESTS_ON, True),
        "suppression": Measure("Suppression left", suppression, ("left", "none"), RESTS_ON, True),
    }
    chance, cleared = chance_of_damage(attack.strike), ""
    if barrage.riders:
        measures |= _rider_measures(after)
        cleared = f", {percent(1 - measures['riders'].odds['stay-on'])} to clear the riders off"
    whom, gone = ("", fates) if barrage.on_target else (" at the riders", measures["riders"].odds)
    text = f"{percent(chance)} to do damage, {percent(gone['eliminated'])} to eliminate{cleared}"
    return Verdict(f"May fire{whom}: {text}", measures, Headline("to do damage", chance))


def _rider_measures(after: Odds[Outcome]) -> dict[str, Measure]:
    def ride(outcome: Outcome) -> str:
        if outcome.riders and outcome.riders.status == "eliminated":
            return "eliminated"
        return "jump-off" if outcome.off else "stay-on"

    riding, fates = after.map(ride), after.map(lambda each: each.riders and each.riders.fate)
    return {
        "riders": Measure("The riders", riding, _RIDING, RESTS_ON),
        "riders_state": Measure("The riders afterwards", fates, effects.FATES, RESTS_ON),
    }


def fire(s: IndirectFire, book: Book) -> Procedure[Changes]:
    barrage, markers = aim(s, book)
    at = s.target.at

    def procedure(dice: Dice) -> Changes:
        target, riders, off = dice.then(land, barrage)
        changes = target.changes("target")
        if riders:
            changes += (*riders.changes("riders.0"), ("riders.0.dismounted", off))
            changes += (("riders.0.at", at),)
        shooting.tell_markers(dice, markers)
        return (*changes, *markers)

    return procedure


def _at_each_enemy(firer: Piece, field: Battlefield) -> Iterator[Way]:
    """Infantry in a vehicle's hex are taken to ride on it, until they have jumped off."""
    for target in field.enemies:
        riders = [
            each
            for each in field.enemies
            if (each.at, each.kind, target.kind) == (target.at, "infantry", "vehicle")
            and not (each.dismounted or each.eliminated)
        ]
        cast: dict[str, Any] = {"firer": firer, "target": target, "riders": riders[:1]}
        tanks = (each for each in field.enemies if (each.at, each.kind) == (target.at, "vehicle"))
        if riders:
            yield Way(cast, {"firing_at": "riders"}, riders[0], "Fire at the riders")
        if not (target.on_foot and not target.dismounted and any(each.fighting for each in tanks)):
            yield Way(cast, target=target)


def _to_face_each_enemy(firer: Piece, field: Battlefield) -> Iterator[Way]:
    for target in field.enemies:
        if target.fighting and hexes.vertex_towards(firer.at, target.at) != firer.facing:
            yield Way({"firer": firer, "target": target}, target=target)


def _idle(s: IndirectFire) -> list[str]:
    idle = [] if shooting.can_turn(s) else ["firer.facing"]
    idle += [] if s.aboard else ["firing_at"]
    return idle if s.target.kind == "vehicle" else [*idle, "with_riders"]


_READY = When(("status", "marker"), lambda firer, book: not refusal(phase.check_ready, book, firer))

SECTION: Section[IndirectFire] = Section(
    IndirectFire,
    resolve,
    orders=(
        Order(
            "fire",
            "Fire",
            fire,
            "firer",
            ways=_at_each_enemy,
            reads=shooting.reads,
            minds=shooting.SPOTTERS,
            hint=Attacks(
                _READY,
                lambda firer, field: _at_each_enemy(firer, field) if firer.indirect_fire else (),
            ),
        ),
        shooting.turning_to(
            "target.at",
            ways=_to_face_each_enemy,
            hint=Prepares(("as.facing",), at_each_enemy("firer", Piece)),
        ),
        phase.ending("spotters"),
    ),
    dials={
        "with_riders": Dial(
            lambda s: Control("with_riders", "Carrying riders", "flag", bool(s.aboard), 0, 1),
            lambda s, wanted: {"riders": (s.aboard or Piece(),) if wanted else ()},
        )
    },
    idle=_idle,
    bystanders={"spotters": "friends"},
)
