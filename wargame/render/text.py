"""Rulings as plain text, for the terminal and for pasting into a message."""

from collections.abc import Iterable, Iterator, Sequence

from wargame.core.catalogue import citation
from wargame.core.checks import CHECKED
from wargame.core.ruling import Basis, Measure, Ruling
from wargame.dice import Throw
from wargame.wording import noted, percent, signed, spoken


def columns(rows: Sequence[Sequence[str]], indent: str = "  ") -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [(indent + "  ".join(map(str.ljust, row, widths))).rstrip() for row in rows]


def cited(text: str, rule: str) -> str:
    return noted(text, citation(rule))


def setting(basis: Basis) -> str:
    """The value with its unit."""
    return f"{spoken(basis.value)}{basis.unit}"


def standing(basis: Basis) -> str:
    """Where a value comes from: "assumed", "sourced", or that it is the user's own."""
    if not basis.changed:
        return basis.status
    if basis.status == CHECKED:
        return f"your rulebook has {spoken(basis.default)}{basis.unit}"
    if basis.default is None:
        return "your own figure"
    kind = "your figure" if basis.status == "your rulebook" else "house rule"
    return f"{kind}; the default is {spoken(basis.default)}{basis.unit}"


def measure_lines(measure: Measure) -> list[str]:
    rows = [(spoken(outcome), percent(chance), str(chance)) for outcome, chance in measure.rows()]
    return [measure.heading, *columns(rows)]


def _ruling_lines(ruling: Ruling) -> Iterator[str]:
    yield ruling.verdict if ruling.allowed else f"Not allowed. {ruling.verdict}"
    yield from (f"  - {cited(each.text, each.rule)}" for each in ruling.reasons)
    if ruling.modifiers:
        yield "\nModifiers"
        yield from columns(
            [
                (signed(m.value), m.roll, "helps" if m.helps else "hurts", cited(m.text, m.rule))
                for m in ruling.modifiers
            ]
        )
    for measure in ruling.measures.values():
        yield ""
        yield from measure_lines(measure)
    yield from assumption_lines(ruling)


def assumption_lines(ruling: Ruling) -> Iterator[str]:
    if ruling.assumptions:
        yield "\nThis rests on"
        for each in ruling.assumptions:
            yield f"  - {each.label}: {setting(each)} ({standing(each)})"


def ruling_text(ruling: Ruling) -> str:
    return "\n".join(_ruling_lines(ruling))


def log_lines(log: Iterable[Throw]) -> list[str]:
    return [cited(str(throw), throw.rule) for throw in log]
