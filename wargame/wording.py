"""Numbers as a player reads them."""

import re
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from wargame.table.angles import at_most


def percent(chance: Fraction | float) -> str:
    """A chance shows as 0% or 100% only when it is exactly that."""
    if chance in (0, 1):
        return f"{int(chance) * 100}%"
    text = f"{float(chance) * 100:.1f}%"
    return {"0.0%": "<0.1%", "100.0%": ">99.9%"}.get(text, text)


def signed(number: float) -> str:
    """A modifier with its sign: +1, −2."""
    return f"{number:+g}".replace("-", "−")


def measured(amount: float, *limits: float) -> str:
    """To one decimal place, or as many as it takes to show which side of each limit it is."""
    for places in range(1, 8):
        shown = round(amount, places)
        if all(at_most(shown, limit) == at_most(amount, limit) for limit in limits):
            break
    return f"{shown:.12g}"


def inches(length: float, *limits: float) -> str:
    """A length, `measured` against any limits, with its inch mark."""
    return f'{measured(length, *limits)}"'


def moving(length: float, heading: float | None) -> str:
    """The label of an order to move so far, after turning to any `heading`."""
    far = inches(length)
    return f"Move {far} ahead" if heading is None else f"Turn to {heading:g}° and move {far}"


def counted(count: int, one: str, many: str = "") -> str:
    """A number with its noun: "1 die", "3 dice". Without `many`, the plural takes an s."""
    return f"{count} {one if count == 1 else many or one + 's'}"


def ordinal(number: int) -> str:
    ending = {1: "st", 2: "nd", 3: "rd"}.get(number % 10) if number // 10 % 10 != 1 else None
    return f"{number}{ending or 'th'}"


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, it leaves "MG" and names alone."""
    return text[:1].upper() + text[1:]


def noted(name: str, note: object) -> str:
    """A name with any note on it: "Cromwell (2 shock)"."""
    return f"{name} ({note})" if note else name


def those_that_apply(cases: Mapping[str, object]) -> list[str]:
    """The words whose case is true."""
    return [words for words, applies in cases.items() if applies]


def spoken(value: Any) -> str:
    """A setting or an outcome in plain words: "hull down", "yes", "red, blue"."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{round(value, 2):g}"
    if isinstance(value, tuple):
        return ", ".join(spoken(each) or "blank" for each in value) or "none"
    # The hyphen in a range such as 500-750 stays.
    if isinstance(value, str) and value.islower() and not value[0].isdigit():
        return re.sub(r"\b(mg|lmg|ir)\b", lambda word: word[0].upper(), value.replace("-", " "))
    return "automatic" if value is None else str(value)
