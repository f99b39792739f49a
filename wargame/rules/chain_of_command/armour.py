"""What a hit does to a vehicle: strikes against saves, then the effect table for its kind.

These are core rules, which section 15 leans on and does not print.
"""

from functools import lru_cache, partial
from typing import Any, NamedTuple

from wargame.kit import Book, Changes, Dice, Odds, Successes, at_most, counted, off_axis, worked_out
from wargame.rules.chain_of_command import driving, units
from wargame.rules.chain_of_command.units import MOVEMENT_DICE, Status, Vehicle

WRECKING_HITS = 3

_THIN = "half-track", "soft-skin"
_WRECKS: dict[str, Status] = {"knocked-out": "knocked-out", "explodes": "exploded"}
_MARKS = {
    "halts": "must_engage",
    "engine-damaged": "engine_damaged",
    "sights-damaged": "sights_damaged",
    "immobilised": "immobilised",
    "hull-mg-lost": "hull_mg_lost",
    "main-gun-lost": "main_gun_lost",
    "passengers-out": "passengers_out",
}
_BACKING_DICE = {"backs-off": 1, "backs-off-fast": 2}
_HITS_ABOARD = {"all-aboard-hit": (1, "crew and passengers"), "passengers-hit": (2, "passengers")}
_BOLTS = {"bolts-ahead": "straight ahead", "bolts-to-cover": "to the nearest cover"}


class Effect(NamedTuple):
    name: str
    shock: int = 0
    rolled: int = 0
    """The inches or hits, for an effect that has a further roll."""

    def __str__(self) -> str:
        return f"{self.name}, {self.shock} shock" if self.shock else self.name


MISSED, SAVED = Effect("missed"), Effect("saved")


class Strike(NamedTuple):
    """The numbers for one gun against one face of one vehicle."""

    ap: int
    facing: str
    strikes_on: int
    armour: int
    saves_on: int
    tables: str
    """Whose they are: "tank", "half-track" or "soft-skin"."""
    effects: tuple[tuple[Effect, ...], ...]
    """A D6 table for each number of net hits; the last serves for any more."""
    pace: tuple[int, int]
    """Of the target, if it may be made to bolt."""

    @property
    def clause(self) -> str:
        return f"coc.hit-{self.tables}"


def strike(book: Book, firer: Vehicle, target: Vehicle) -> Strike:
    off, quarter = off_axis(target.at, target.heading, firer.at), book.degrees("coc.facing")
    facing = "front" if at_most(off, quarter) else "rear" if at_most(180 - off, quarter) else "side"
    book.figures("firer", firer, "ap")
    book.figures("target", target, "armour")
    thin = target.kind in _THIN
    tables = target.kind if thin and target.kind in book.table("coc.own-tables") else "tank"
    wrecked_at = book.number(f"coc.wrecked-at.{target.kind}") if thin else WRECKING_HITS
    wrecking = _effects(book.table(f"coc.effect.net-{WRECKING_HITS}"))
    effects = (*(_table(book, tables, net) for net in range(wrecked_at)), wrecking)
    pace = (0, 0) if tables == "tank" else driving.pace(book, "target", target, "open")
    needs, saves = book.number(f"coc.strike.{facing}"), book.number("coc.save")
    return Strike(firer.ap, facing, needs, target.armour, saves, tables, effects, pace)


def _table(book: Book, tables: str, net: int) -> tuple[Effect, ...]:
    if tables == "soft-skin":
        return _effects(book.table("coc.soft-skin.effect"))
    of = "coc" if tables == "tank" else "coc.half-track"
    return _effects(book.table(f"{of}.effect.net-{net}"), book.table(f"{of}.shock.net-{net}"))


@lru_cache(maxsize=64)
def _effects(*columns: tuple[Any, ...]) -> tuple[Effect, ...]:
    return tuple(map(Effect, *columns))


def explain(book: Book, strike: Strike, target: Vehicle) -> None:
    strikes, saves = (counted(count, "die", "dice") for count in (strike.ap, strike.armour))
    text = f"A hit strikes the {strike.facing} with {strikes}, at {strike.strikes_on}+."
    book.cite("coc.strike-roll", text)
    book.cite("coc.armour-roll", f"The armour saves with {saves}, at {strike.saves_on}+.")
    wrecks = len(strike.effects) - 1
    book.cite(strike.clause, f"It is read on the {strike.tables} tables: {wrecks} net hits wreck.")
    if target.shock:
        most = book.number("coc.crew-holds")
        book.cite("coc.bail-out", f"It has {target.shock} shock, and bails out above {most}.")


def _net(hits: int, saves: int) -> int:
    """-1 stands for any result below nothing."""
    return max(-1, hits - saves)


def _odds(strike: Strike) -> Odds[int]:
    """Big guns against thick armour have hundreds of paths."""
    hits = Successes(strike.ap, 6, strike.strikes_on).odds()
    saves = Successes(strike.armour, 6, strike.saves_on).odds()
    return hits.then(lambda struck: saves.map(partial(_net, struck)))


@worked_out(_odds)
def net_hits(dice: Dice, strike: Strike) -> int:
    label = f"Strike on the {strike.facing}"
    hits = dice.successes(label, "coc.strike-roll", strike.ap, strike.strikes_on)
    return _net(hits, dice.successes("Armour", "coc.armour-roll", strike.armour, strike.saves_on))


def penetrate(dice: Dice, strike: Strike) -> Effect:
    net, rule = dice.then(net_hits, strike), strike.clause
    if net < 0:
        dice.say("The armour saves more than struck: no effect.", "coc.armour-roll")
        return SAVED
    table = strike.effects[min(net, len(strike.effects) - 1)]
    effect, rolled = dice.look_up(f"Effect of {counted(net, 'net hit')}", rule, table), 0
    if effect.name in _BACKING_DICE:
        rolled = dice.total("Backing off", rule, _BACKING_DICE[effect.name])
        dice.say(f'The target must back off {rolled}".', rule)
    elif effect.name in _BOLTS:
        rolled = dice.then(driving.distance, MOVEMENT_DICE, *strike.pace)
        dice.say(
            f'At its speed that is {rolled}", which it must drive {_BOLTS[effect.name]}.', rule
        )
    elif effect.name in _HITS_ABOARD:
        count, who = _HITS_ABOARD[effect.name]
        rolled = dice.total("Hits on those aboard", rule, count)
        dice.say(f"Share {counted(rolled, 'hit')} among the {who}, as on infantry.", rule)
    return effect._replace(rolled=rolled)


def damage(book: Book, target: Vehicle, effect: Effect) -> Changes:
    """What the effect changes on the target."""
    if effect.name in _WRECKS:
        return (("target.status", _WRECKS[effect.name]),)
    shock = min(target.shock + effect.shock, units.MOST_SHOCK)
    changes: Changes = (("target.shock", shock),) if effect.shock else ()
    if effect.shock and shock > book.number("coc.crew-holds") and target.fighting:
        return (*changes, ("target.status", "bailed-out"))
    return changes + tuple((f"target.{n}", new) for n, new in _harm(book, target, effect).items())


def reads(target: Vehicle) -> tuple[str, ...]:
    """The fields that `damage` may look at."""
    weapons = "main_gun_lost", "mounted_lost", "hull_mg_lost"
    thin = ("hits_aboard", *weapons) if target.kind in _THIN else ()
    return "status", "shock", "wounds", "backing_off", *thin


def _harm(book: Book, target: Vehicle, effect: Effect) -> dict[str, int]:
    name, _, rolled = effect
    if name in _MARKS:
        return {_MARKS[name]: True}
    if name in _BACKING_DICE:
        return {"backing_off": min(target.backing_off + rolled, units.MOST_OWED)}
    if name in _BOLTS:
        return {"bolting": rolled, "seeks_cover": name == "bolts-to-cover"}
    if name in _HITS_ABOARD:
        return {"hits_aboard": min(target.hits_aboard + rolled, units.MOST_HITS)}
    if name == "weapon-lost":
        forward = (each.slot for each in units.armament(target) if each.side in ("", "front"))
        slot = next((each for each in forward if each != "coaxial-mg"), None)
        return {f"{slot.replace('-', '_')}_lost": True} if slot else {}
    crewman, _, fate = name.partition("-")
    if fate == "wounded" and book.value("coc.wounded-commander") == "command-level":
        return {"wounds": min(target.wounds + 1, units.MOST_ORDERS)}
    if fate in ("panics", "dead", "wounded") and book.value("coc.lost-activation"):
        twice = fate == "dead" and book.number("coc.replacement") > 1
        return dict.fromkeys([f"{crewman}_out", *([f"{crewman}_dead"] if twice else [])], True)
    return {}


FATES = (
    *("missed", "unharmed", "halted", "driven-off", "shocked", "damaged", "bailed-out"),
    *_WRECKS.values(),
)
LOST = ("bailed-out", "knocked-out", "exploded")


def fate(book: Book, target: Vehicle, effect: Effect) -> str:
    """The effect in one of the words of `FATES`."""
    if status := dict(damage(book, target, effect)).get("target.status"):
        return str(status)
    if effect.name in ("halts", "passengers-out"):
        return "shocked" if effect.shock else "halted"
    if effect.name.endswith(("lost", "damaged", "immobilised", "dead", "wounded", "hit")):
        return "damaged"
    if effect.shock:
        return "shocked"
    return "driven-off" if effect.rolled else "missed" if effect == MISSED else "unharmed"
