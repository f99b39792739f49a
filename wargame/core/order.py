"""Orders: what a player can do, and what each depends on."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from wargame.core.hints import Hint, Minds
from wargame.core.model import Changes
from wargame.core.rulebook import Book
from wargame.core.ruling import Measure, Verdict
from wargame.core.situation import Situation
from wargame.core.ways import Ways, unlisted
from wargame.dice import Dice, Odds, Procedure, Step, exact

S = TypeVar("S", bound=Situation)

DONE = "done"
"""The one result of a plan that has no test."""

Reads = Mapping[str, Collection[str]]
"""For each role, the fields that an order looks at, besides the piece's name, figures and
position. A role that is left out is read whole."""

Side = Literal["friends", "enemies", "everyone"]
"""Whose pieces may fill a role, as the acting piece sees them."""


class Test(NamedTuple):
    """The dice in a plan."""

    measure: str
    title: str
    """Also the name of the roll, under which its modifiers are listed."""
    purpose: str
    """Completes "the chance ...": "to hit"."""
    roll: Step
    need: int | None = None


@dataclass(frozen=True)
class Plan:
    """The procedure of an order that one test settles, or none. Its results can be read ahead."""

    verb: str
    rule: str
    text: str
    results: Mapping[str, Mapping[str, Any]]
    """The changes that each outcome makes. The first is the one hoped for."""
    test: Test | None = None

    @property
    def wanted(self) -> str:
        return next(iter(self.results))

    @property
    def roll(self) -> Step:
        return self.test.roll if self.test else ()

    @property
    def odds(self) -> Odds[str]:
        return exact(outcome, self.roll)

    def measures(self) -> dict[str, Measure]:
        if not self.test:
            return {}
        return {self.test.measure: Measure(self.test.title, self.odds, tuple(self.results))}

    def __call__(self, dice: Dice) -> Changes:
        dice.say(self.text, self.rule)
        return tuple(self.results[dice.then(outcome, self.roll)].items())


def outcome(dice: Dice, roll: Step) -> str:
    """The procedure of a plan's `roll`. It gives the name of the result, or `DONE` with no roll."""
    return str(roll[0](dice, *roll[1:])) if roll else DONE


def without_dice(changes: Changes, text: str, rule: str) -> Plan:
    """A plan that always makes these changes, and logs the text under the rule."""
    return Plan("", rule, text, {DONE: dict(changes)})


@dataclass(frozen=True)
class Attack:
    """A procedure in two stages: dice that go by the measuring alone, and the harm that they do."""

    own: Changes
    """What it changes, however the dice fall."""
    roll: Step
    harm: Callable[[Dice, Any], Changes]
    """Given the result of the roll. It has the dice only to tell what happens."""

    def __call__(self, dice: Dice) -> Changes:
        return self.own + self.harm(dice, dice.then(*self.roll))


class Harm(NamedTuple):
    """The second stage of an order's `Attack`, which exact odds work out apart from the first."""

    done: Callable[[Any, Book, Dice, Any], Changes]
    reads: Callable[[Any], Reads]
    """It may look at no position, no terrain and no bystander."""
    tallies: tuple[str, ...] = ()
    """Fields that it reads only to add to them, which matter only if something else reads them."""


@dataclass(frozen=True)
class Order(Generic[S]):
    """Something that a player can do, leading from one situation to the next."""

    id: str
    label: str
    plan: Callable[[S, Book], Procedure[Changes]]
    """Does the measuring, once, and raises `Forbidden` or returns the dice procedure."""
    by: str | Callable[[S], str] = ""
    """The role of the piece that carries it out. With none, it is the umpire's."""
    rolls: bool = True
    """Whether it ever asks for dice."""
    offered: Callable[[S], object] = lambda _: True
    """False where the plan could only refuse, for want of the equipment: it has no button."""
    resolver: Callable[[S, Book], Verdict] | None = None
    """Rules on it, where the section's own ruling is about another order."""

    ways: Ways = unlisted
    """Lists it in a battle. It is asked about each unit that could be the one to act."""
    needless: tuple[str, ...] = ()
    """Roles that it does not concern, which a battle need not cast."""
    bystanders: Mapping[str, Side] | None = None
    """In place of its section's."""
    reads: Callable[[S], Reads] = lambda _: {}
    """Exact odds merge states that agree on these. It may itself go only by the figures, the
    situation's own keys and the length of its lists."""
    minds: Minds | None = None
    hint: Hint | None = None
    """With none, standing orders never give it."""
    stopped_by: str = ""
    """A flag of the one acting that no order clears. Once it is set, this one changes nothing."""
    harm: Harm | None = None
    """For a plan that is an `Attack`. Then `reads` covers only the first stage."""
    owed: str = ""
    """A field of the one acting: while that is set, he owes this move."""
    ends_turn: bool = False
    """A battle gives it as each turn ends."""

    def actor(self, situation: S) -> str:
        return self.by if isinstance(self.by, str) else self.by(situation)

    def verdict(self, situation: S, book: Book) -> Verdict:
        if self.resolver:
            return self.resolver(situation, book)
        plan = self.plan(situation, book)
        assert isinstance(plan, Plan), f"{self.id} rolls dice, so it needs a resolver"
        if plan.rule:
            book.cite(plan.rule, plan.text)
        return Verdict(plan.text, plan.measures())
