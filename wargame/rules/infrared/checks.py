"""The D20. A modifier changes the roll, so a minus helps."""

from typing import Literal

from wargame.kit import Book, Dice, Test, field, signed

SIDES = 20
SIGHTING, TO_HIT = "Sighting Check", "To hit"

User = Literal["issued", "unqualified", "captured", "captured-trained"]


def from_rulebook(default: int, name: str, low: int, high: int) -> int:
    """A field for a number off the player's own charts. The default is only a stand-in."""
    help = "From your own charts, for daylight. Roll this or less on a D20"
    return field(default, f"{name}, from your rulebook", low, high, help=help, rulebook=True)


def check(dice: Dice, label: str, rule: str, need: int, passed: str, failed: str) -> str:
    return passed if dice.passes(label, rule, need, sides=SIDES, low=True) else failed


def d20(measure: str, title: str, purpose: str, rule: str, need: int, *outcomes: str) -> Test:
    """A test on one D20, with the names of its pass and its failure."""
    return Test(measure, title, purpose, (check, title, rule, need, *outcomes), need)


def needed(book: Book, roll: str, number: int) -> int:
    """The highest face that passes, after the modifiers listed for the roll."""
    passes = book.value("ir.pass.sighting" if roll == SIGHTING else "ir.pass.other")
    need = number - book.total(roll)
    return need - 1 if passes == "under" else need


def half(book: Book, number: int) -> int:
    return (number + 1) // 2 if book.reading("ir.half-check") == "up" else number // 2


def modify(book: Book, roll: str, value: str, rule: str, text: str) -> None:
    book.modify(roll, book.number(value), rule, text, low=True)


def user_penalty(book: Book, user: User, roll: str, kind: str) -> None:
    """What a stranger to an infantry rig adds to one `kind` of roll."""
    if user == "issued" or kind not in book.table("ir.user.rolls"):
        return
    if user != "unqualified":
        trained = "IR-trained" if user == "captured-trained" else "untrained"
        modify(book, roll, f"ir.user.{user}", "ir.captured", f"Captured rig, {trained}")
    if user == "unqualified" or book.reading("ir.captured-stacks") == "adds":
        modify(book, roll, "ir.user.unqualified", "ir.unqualified", "Did not start with the rig")


def or_less(need: int) -> str:
    return f"{need} or less on a D20".replace("-", "−")


def low_is_good(book: Book, roll: str) -> str:
    """Which way each modifier to a roll cuts, for a verdict: players expect a minus to hurt."""
    effects = [
        f"{signed(each.value)} {'helps' if each.helps else 'hurts'}"
        for each in book.modifiers
        if each.roll == roll
    ]
    return "low is good" + (f", so {' and '.join(effects)}" if effects else "")
