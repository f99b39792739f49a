"""What the symbols left do to a unit: damage, suppression, follow-up rolls and fallback."""

from collections.abc import Sequence
from typing import NamedTuple

from wargame.kit import Book, Changes, Dice, Odds, exact, worked_out
from wargame.rules.assault.differences import Left
from wargame.rules.assault.strike import Strike, symbols_left
from wargame.rules.assault.symbols import Cancelling, Count, Pool, pool
from wargame.rules.assault.units import Piece, Status

FATES = ("unharmed", "damaged", "suppressed", "immobilised", "fallback", "eliminated")


class Condition(NamedTuple):
    damage: int
    status: Status
    immobilised: bool

    @property
    def fate(self) -> str:
        """The worst that can be said of the unit."""
        if self.immobilised and self.status in ("steady", "suppressed"):
            return "immobilised"
        if self.status == "steady":
            return "damaged" if self.damage else "unharmed"
        return self.status

    def changes(self, path: str) -> Changes:
        return tuple((f"{path}.{name}", value) for name, value in self._asdict().items())


def condition_of(piece: Piece) -> Condition:
    return Condition(piece.damage, piece.status, piece.immobilised and piece.kind == "vehicle")


class FollowUp(NamedTuple):
    rule: str
    attack: Pool
    defence: Pool
    cancelling: Cancelling
    results: tuple[str, ...]
    """By the best symbol left: critical, damage, suppression."""
    pooled: bool
    """All the criticals roll together, for one result."""

    def result(self, left: Sequence[int]) -> str:
        return next((result for result, n in zip(self.results, left, strict=True) if n), "nothing")


class Victim(NamedTuple):
    """A unit under fire, with the rules for what happens to it."""

    before: Condition
    strength: int
    artillery: bool
    per_symbol: int
    follow_up: FollowUp
    again: Status
    """What suppression does to a unit that is suppressed already."""
    stacks: bool
    """That applies within one attack too."""
    trapped: bool
    """Fallback eliminates a unit that cannot move."""
    twice: bool
    """So does a second fallback, or a second immobilising."""

    @property
    def eliminated(self) -> Condition:
        return self.before._replace(damage=self.strength, status="eliminated")


def victim(book: Book, path: str, piece: Piece) -> Victim:
    book.figures(path, piece, "strength")
    rule = f"as.follow-up.{'vehicle' if piece.kind == 'vehicle' else 'infantry'}"
    attack, defence = (pool(book, [book.value(f"as.follow-up.{n}")]) for n in ("attack", "defence"))
    pooled = book.value("as.follow-up.pooled")
    return Victim(
        condition_of(piece),
        piece.strength,
        piece.kind == "artillery",
        book.number("as.damage.per-symbol"),
        FollowUp(rule, attack, defence, Cancelling.of(book), book.table(rule), pooled),
        book.value("as.suppression.again"),
        book.value("as.suppression.stacks"),
        book.value("as.fallback.eliminates"),
        book.value("as.follow-up.twice"),
    )


def damage(left: Left, unit: Victim) -> int:
    return (left[0] + left[1]) * unit.per_symbol


def telling(left: Left, unit: Victim) -> Left:
    """The symbols that matter. All that eliminate the unit are alike, which keeps odds quick."""
    return (0, unit.strength, False) if _eliminates(left, unit) else left


def _eliminates(left: Left, unit: Victim) -> bool:
    return unit.before.damage + damage(left, unit) >= unit.strength


def suffer(dice: Dice, left: Left, unit: Victim) -> Condition:
    """Damage, then suppression, and then the follow-up roll for the criticals."""
    if _eliminates(left, unit):
        dice.say("Its damage reaches its strength: eliminated.", "as.damage.per-symbol")
        return unit.eliminated
    criticals, _, suppression = left
    now = unit.before._replace(damage=unit.before.damage + damage(left, unit))
    if now != unit.before:
        dice.say(f"That is {now.damage} damage of {unit.strength}.", "as.damage.per-symbol")
    if suppression:
        now = _affected(dice, now, "suppressed", unit, "as.suppression.again")
    if criticals:
        rolls = [criticals] if unit.follow_up.pooled else [1] * criticals
        now = dice.chain(now, [(_follow_up, unit, count) for count in rolls])
    if now.status == "fallback" and unit.trapped and _cannot_fall_back(now, unit):
        dice.say("It cannot move to fall back: eliminated.", "as.fallback.eliminates")
        return unit.eliminated
    return now


def _cannot_fall_back(now: Condition, unit: Victim) -> bool:
    if not unit.follow_up.pooled:  # Then one attack's results come in no order.
        return unit.artillery or now.immobilised
    return unit.before.status != "fallback" and (unit.artillery or unit.before.immobilised)


def _follow_up(dice: Dice, now: Condition, unit: Victim, count: int) -> Condition:
    if now.status == "eliminated":
        return now
    result = dice.then(_criticals, unit.follow_up, count)
    return _affected(dice, now, result, unit, unit.follow_up.rule)


def _odds(roll: FollowUp, count: int) -> Odds[str]:
    strike = Strike(roll.attack * count, roll.defence * count, roll.cancelling)
    return exact(symbols_left, strike).map(roll.result)


@worked_out(_odds)
def _criticals(dice: Dice, roll: FollowUp, count: int) -> str:
    attack = dice.roll(
        "Criticals" if count > 1 else "Critical", roll.rule, Count(roll.attack * count)
    )
    defence = dice.roll("Against it", roll.rule, Count(roll.defence * count))
    return roll.result(roll.cancelling.cancel(attack, defence))


def _affected(dice: Dice, now: Condition, result: str, unit: Victim, rule: str) -> Condition:
    again = {"immobilised": now.immobilised, "fallback": now.status == "fallback"}
    if unit.twice and again.get(result):
        told = "immobilised" if result == "immobilised" else "forced back"
        dice.say(f"It is {told} for a second time: eliminated.", "as.follow-up.twice")
        return unit.eliminated
    after = now
    if result == "immobilised":
        after = now._replace(immobilised=True)
    elif result == "fallback":
        after = now._replace(status="fallback")
    elif result == "suppressed" and now.status != "fallback":
        already = (now if unit.stacks else unit.before).status == "suppressed"
        after = now._replace(status=unit.again if already else "suppressed")
    if after == now:
        dice.say("No further effect.", rule)
    else:
        told = "immobilised" if result == "immobilised" else after.status
        dice.say("It must fall back." if told == "fallback" else f"It is {told}.", rule)
    return after
