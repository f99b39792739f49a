"""A ruling: allowed or not and why, the arithmetic, the exact odds, and what they rest on."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Literal, NamedTuple, TypeVar, TypeVarTuple

from wargame.core.catalogue import Status
from wargame.core.model import Changes, Model
from wargame.dice import Odds
from wargame.wording import noted, signed

T = TypeVar("T")
Args = TypeVarTuple("Args")


Use = Literal["arithmetic", "why", "routine"]


class Reason(NamedTuple):
    """A sentence of a ruling, with the id of the clause or value behind it."""

    rule: str
    text: str


class Modifier(NamedTuple):
    roll: str
    value: int
    helps: bool
    rule: str
    text: str

    def __str__(self) -> str:
        return f"{signed(self.value)} {self.roll}: {self.text}"


class Basis(NamedTuple):
    """A value, reading or unit's figure that a ruling used."""

    id: str
    path: str
    """Where to change it in the situation."""
    label: str
    value: Any
    default: Any
    status: Status | str
    """A value's status, or "reading"."""
    source: str = ""
    unit: str = ""

    @property
    def changed(self) -> bool:
        return bool(self.value != self.default)


class Forbidden(Exception):
    """How every rule refuses. `spent` is what the attempt still costs."""

    def __init__(self, rule: str, text: str, spent: Changes = ()) -> None:
        super().__init__(text)
        self.reason, self.spent = Reason(rule, text), spent


def refusal(rule: Callable[[*Args], object], *args: *Args) -> Reason | None:
    """Why the rule refuses, if it does."""
    try:
        rule(*args)
    except Forbidden as forbidden:
        return forbidden.reason
    return None


def if_allowed(rule: Callable[[*Args], T], *args: *Args) -> T | None:
    """What the rule gives, or None if it refuses. A picture draws what is left."""
    try:
        return rule(*args)
    except Forbidden:
        return None


@dataclass(frozen=True)
class Measure:
    """The odds of one thing that can be asked about: words with hyphens, or whole numbers."""

    title: str
    odds: Odds[Any]
    order: Sequence[str] = ()
    """The order in which to list outcomes that are words."""
    rests_on: str = ""
    """Names the guess behind these odds, if they are less certain than the rest of the ruling."""
    detail: bool = False
    """Fold it away on the page."""

    @property
    def heading(self) -> str:
        return noted(self.title, self.rests_on and f"rests on {self.rests_on}")

    @property
    def numeric(self) -> bool:
        return all(isinstance(outcome, int) for outcome in self.odds.weights)

    def outcomes(self) -> list[Any]:
        return sorted(self.odds.weights, key=self.order.index if self.order else None)

    def rows(self) -> list[tuple[Any, Fraction]]:
        return [(outcome, self.odds[outcome]) for outcome in self.outcomes()]


class Headline(NamedTuple):
    """The one chance that sums a ruling up. `label` completes "the chance ...": "to hit"."""

    label: str
    chance: Fraction
    kills: Fraction | None = None
    """Where the chance is only to hit, that of putting the target out of the fight."""


class Verdict(NamedTuple):
    """What a resolver returns for an action that is allowed."""

    text: str
    """One sentence: "Needs 7+ on 2D6: 58.3%"."""
    measures: dict[str, Measure]
    headline: Headline | None = None
    needs: str = ""
    """What must be rolled, where one roll decides: "7+ on 2D6"."""


@dataclass(frozen=True, repr=False)
class Ruling:
    """The answer to a section's question: the verdict, why, the odds, and what they rest on."""

    section: str
    allowed: bool
    verdict: str
    reasons: tuple[Reason, ...]
    """When the action is forbidden, the first says why."""
    modifiers: tuple[Modifier, ...]
    basis: tuple[Basis, ...]
    measures: dict[str, Measure]
    headline: Headline | None = None
    needs: str = ""
    uses: Mapping[Reason, Use] = field(default_factory=dict)

    def reasons_for(self, use: Use) -> list[Reason]:
        return [each for each in self.reasons if self.uses.get(each, "why") == use]

    @property
    def assumptions(self) -> tuple[Basis, ...]:
        """The part of the basis that is not simply what the rule text states."""
        return tuple(each for each in self.basis if each.status != "stated" or each.changed)

    @property
    def used(self) -> dict[str, Any]:
        """Each value, reading and figure in its basis, by id."""
        return {each.id: each.value for each in self.basis}

    @property
    def guesses(self) -> list[Basis]:
        """What it rests on that nobody has looked up."""
        return [each for each in self.basis if each.status == "assumed" and not each.changed]

    @property
    def odds(self) -> dict[str, dict[Any, Fraction]]:
        return {name: dict(measure.rows()) for name, measure in self.measures.items()}

    @property
    def chance(self) -> Fraction:
        """The headline chance. With no dice to roll it is 1 if allowed; if forbidden it is 0."""
        return self.headline.chance if self.headline else Fraction(self.allowed)

    @property
    def rules(self) -> set[str]:
        """The id of every clause and value that is cited."""
        return {each.rule for each in self.reasons} | {each.rule for each in self.modifiers}

    def to_dict(self) -> dict[str, Any]:
        """The ruling as plain data, ready for JSON."""
        return {
            "section": self.section,
            "allowed": self.allowed,
            "verdict": self.verdict,
            "reasons": [each._asdict() for each in self.reasons],
            "modifiers": [each._asdict() for each in self.modifiers],
            "assumptions": [
                {
                    "id": each.id,
                    "label": each.label,
                    "value": _plain(each.value),
                    "status": each.status,
                    "source": each.source,
                    "changed": each.changed,
                }
                for each in self.assumptions
            ],
            "odds": {
                name: {str(outcome): str(chance) for outcome, chance in odds.items()}
                for name, odds in self.odds.items()
            },
        }

    def __repr__(self) -> str:
        return f"<Ruling {self.section}: {self.verdict}>"


def _plain(value: Any) -> Any:
    if isinstance(value, tuple):
        return [_plain(each) for each in value]
    return value.model_dump(mode="json") if isinstance(value, Model) else value
