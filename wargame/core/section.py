"""A rules section: its situation, its resolver, its scene and the orders that it allows."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Generic, Self, TypeVar

from wargame.core.catalogue import Lesson, game_of
from wargame.core.fields import Control
from wargame.core.model import Model, flattened, value_at
from wargame.core.order import Order, Side
from wargame.core.piece import Piece
from wargame.core.rulebook import Book
from wargame.core.ruling import Forbidden, Reason, Ruling, Use, Verdict
from wargame.core.situation import Situation
from wargame.dice import Dice
from wargame.errors import InputError, inside, unknown
from wargame.scene.shapes import Scene

S = TypeVar("S", bound=Situation)


@dataclass(frozen=True)
class Dial(Generic[S]):
    """A control that is not a field, such as the range to a target that has a position."""

    read: Callable[[S], Control]
    write: Callable[[S, Any], Mapping[str, Any]]


@dataclass(frozen=True)
class Section(Generic[S]):
    """One question about a few pieces: its situation, the rule that answers it, and its orders."""

    situation: type[S]
    resolver: Callable[[S, Book], Verdict]
    orders: Sequence[Order[S]] = ()
    """The first is the one that the ruling is about."""
    dials: Mapping[str, Dial[S]] | None = None
    idle: Callable[[S], Collection[str]] | None = None
    """The main controls that mean nothing in this situation, for the page to hide."""
    bystanders: Mapping[str, Side] | None = None
    """The lists that the rest of a battle's units join unasked, by the side of the one acting."""
    drawer: Callable[[S, Ruling], Scene] = lambda *_: Scene()

    def drawn_by(self, drawer: Callable[[S, Ruling], Scene]) -> Self:
        """The section with its picture, which is kept apart from its rules."""
        return replace(self, drawer=drawer)

    @property
    def id(self) -> str:
        return self.situation.section

    @property
    def lesson(self) -> Lesson:
        return game_of(self.id).lessons[self.id]

    @cached_property
    def roles(self) -> dict[str, Control]:
        """The fields that hold a piece, or a list of pieces."""
        return {
            name: each
            for name, each in self.situation.controls().items()
            if each.kind in ("group", "list") and issubclass(each.item, Piece)
        }

    @cached_property
    def opening(self) -> S:
        """The situation that the page starts with."""
        lesson, known = self.lesson, {*self.situation.model_fields, *(self.dials or ())}
        try:
            for key in ("first", "controls", "handout"):
                for name in {path.partition(".")[0] for path in getattr(lesson, key)} - known:
                    raise unknown("field or dial", name, known, key)
            with inside("opening"):
                return self.change(self.situation(), lesson.opening)
        except InputError as error:
            raise error if error.file else error.in_file(lesson.file) from None

    def change(
        self,
        situation: S,
        changes: Mapping[str, Any] | Iterable[tuple[str, Any]],
        *,
        afresh: bool = True,
    ) -> S:
        """Like `situation.changed`, but dials can be set too. They go last, in the order given.

        Without `afresh`, a piece that is swapped for another keeps its damage."""
        flat, dials = flattened(dict(changes)), self.dials or {}
        if fields := {path: value for path, value in flat.items() if path not in dials}:
            situation = (
                situation.changed(fields) if afresh else Model.changed(situation, fields).settled()
            )
        for name, value in flat.items():
            if name in dials:
                dial = dials[name]
                situation = situation.changed(
                    dial.write(situation, dial.read(situation).checked(value))
                )
        return situation

    def resolve(self, situation: S, order: str = "") -> Ruling:
        """The ruling on the section's question, which is its first order, or on another order."""
        given = self.order(order) if order else None
        resolver = self.resolver if not given or given is self.orders[0] else given.verdict
        book = Book(situation)
        try:
            verdict = resolver(situation.settled(), book)
        except Forbidden as refusal:
            reasons = (refusal.reason, *book.reasons)
            # Whatever was found before the refusal was in order.
            passed: dict[Reason, Use] = {each: "routine" for each in reasons if each != reasons[0]}
            text = refusal.reason.text
            return Ruling(self.id, False, text, reasons, (), book.basis(), {}, uses=passed)
        notes = tuple(book.reasons), tuple(book.modifiers), book.basis()
        return Ruling(self.id, True, verdict.text, *notes, *verdict[1:], book.reasons)

    def scene(self, situation: S, ruling: Ruling | None = None) -> Scene:
        return self.drawer(situation.settled(), ruling or self.resolve(situation))

    def order(self, id: str) -> Order[S]:
        orders = {order.id: order for order in self.orders}
        if id not in orders:
            raise unknown("order", id, orders, "order")
        return orders[id]

    def carry_out(self, situation: S, order: str, dice: Dice) -> S:
        """The next situation. A forbidden order is passed over, with its reason in the log.

        A section has no turn to end, so its pieces keep no memory of what they have done in one."""
        situation = situation.settled()
        try:
            changes = self.order(order).plan(situation, Book(situation))(dice)
        except Forbidden as refusal:
            dice.say(refusal.reason.text, refusal.reason.rule)
            changes = refusal.spent
        return situation.changed(each for each in changes if not _is_memory(situation, each[0]))


def _is_memory(situation: Situation, path: str) -> bool:
    holder, _, name = path.rpartition(".")
    piece = value_at(situation, holder)
    return isinstance(piece, Piece) and name in piece.memory()
