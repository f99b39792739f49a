"""A section's order, given to the units of a battle. The section is a close-up of the battle."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from copy import copy
from functools import cached_property
from typing import Any, Self

from wargame.core.hints import Marches
from wargame.core.limits import NAME_LENGTH
from wargame.core.model import Changes
from wargame.core.order import Order, Reads, Side
from wargame.core.overrides import TABLES
from wargame.core.piece import Piece
from wargame.core.rulebook import Book
from wargame.core.ruling import Forbidden, Reason, Ruling
from wargame.core.section import Section
from wargame.core.situation import Situation
from wargame.core.ways import Battlefield, Way
from wargame.dice import Dice, Procedure
from wargame.errors import InputError, inside, quoted, unknown
from wargame.play.battle.position import GROUND, Edits, Field, Position
from wargame.play.battle.setup import Action, Setup
from wargame.wording import noted

Cast = dict[str, str | tuple[str, ...]]
"""A unit's name for each role, or several where the role is a list."""


class CastOrder:
    """An order with a unit in each role. It holds for any position of the same battle."""

    def __init__(
        self,
        setup: Setup,
        position: Position,
        section: Section[Any],
        order: Order[Any],
        cast: Mapping[str, Any],
        fields: Mapping[str, Any],
    ) -> None:
        """`fields` are the situation's other keys."""
        self.setup, self.section, self.order, self.fields = setup, section, order, fields
        self.cast = _checked(section, order, position, cast, fields)
        self._ground = position.ground.controls().keys() & section.situation.controls().keys()
        if taken := fields.keys() & {*self.cast, *self._ground, *TABLES}:
            problem = "is given by the scenario itself; remove it here"
            raise InputError(problem, f"fields.{min(taken)}")
        self.named = dict(_paths(self.cast))
        """The unit at each path of the situation, bystanders apart."""
        try:
            self.draft: Situation = section.situation.draft(
                values=setup.values, readings=setup.readings, **fields, **self._pieces(position)
            )
        except InputError as error:
            raise self._in_our_words(error) from None
        self.actors = _names(self.cast.get(order.actor(self.draft), ()))
        self.absent = [role for role in order.needless if role not in {*self.cast, *fields}]
        self._seat(dict(self._looking_on(position)))
        self._unremembered = (
            setup.debts.union(dict(position.forgetting())) if setup.isolated else ()
        )

    def _seat(self, bystanders: dict[str, list[str]]) -> None:
        self._bystanders = bystanders
        self.bystanders = [name for names in bystanders.values() for name in names]
        self.holders = self.named | {
            f"{role}.{place}": name
            for role, names in bystanders.items()
            for place, name in enumerate(names, len(self.draft.get(role)))
        }
        """The unit at each path of the situation."""

    def among(self, bystanders: Collection[str]) -> Self:
        """The same order, with only these looking on."""
        narrower, listed = copy(self), self._bystanders.items()
        kept = {role: [n for n in names if n in bystanders] for role, names in listed}
        narrower._seat({role: names for role, names in kept.items() if names})
        return narrower

    def _looking_on(self, position: Position) -> Iterator[tuple[str, list[str]]]:
        lists = self.order.bystanders or self.section.bystanders
        if not lists or self.setup.isolated:
            return
        enemy, named = self.setup.enemy, {*self.named.values()}
        ours = any(enemy[name] for name in (*self.actors, *self.named.values())[:1])
        for role, side in lists.items():
            kind = self.section.roles[role].item
            if names := [
                name
                for name, unit in position.units.items()
                if name not in named and _is_on(side, enemy[name] == ours) and type(unit) is kind
            ]:
                yield role, names

    def _pieces(self, position: Position) -> dict[str, Any]:
        units = position.units
        return {
            role: units[names] if isinstance(names, str) else tuple(units[n] for n in names)
            for role, names in self.cast.items()
        }

    def situation(self, position: Position, *, checked: bool = True) -> Situation:
        """The units that are named are `checked`, as they would be in a file. Bystanders are not,
        since it is no fault of the order's if there are many, or if two share a spot."""
        given = self._pieces(position) | {n: getattr(position.ground, n) for n in self._ground}
        if checked:
            bare = {**dict.fromkeys(self.absent), **({"terrain": ()} if self._ground else {})}
            try:
                self.draft.model_copy(update=given | bare).check()
            except InputError as error:
                raise self._in_our_words(error) from None
        for role in self.absent:  # The one acting stands in for a role that is not concerned.
            given[role] = position.units[self.actors[0]]
        for role, names in self._bystanders.items():
            named = given.get(role, self.draft.get(role))
            given[role] = (*named, *map(position.units.__getitem__, names))
        return self.draft.model_copy(update=given)

    def _in_our_words(self, error: InputError) -> InputError:
        problem = error.problem
        for path, name in self.named.items():
            problem = problem.replace(f"{path}.at", name)
        if found := self.locate(error.field, self.named):
            return InputError(f"{'.'.join(filter(None, found))} {problem}")
        parent = "cast" if error.field in self.cast else "fields"
        return InputError(problem, error.field).within(parent)

    def locate(self, path: str, holders: Mapping[str, str] | None = None) -> Field | None:
        """The holder of a path in the situation, and the path within it; None if it is neither
        a unit's nor the ground's, and so lasts only for this order."""
        role, _, rest = path.partition(".")
        if role in self._ground:
            return GROUND, path
        if rest[:1].isdigit():
            index, _, rest = rest.partition(".")
            role = f"{role}.{index}"
        holder = (self.holders if holders is None else holders).get(role)
        return (holder, rest) if holder else None

    def edits(self, changes: Changes) -> Edits:
        """What an order's changes come to in the battle."""
        found = ((self.locate(path), value) for path, value in changes)
        return tuple((at, value) for at, value in found if at and at not in self._unremembered)

    def reads(self, position: Position, whole: frozenset[str]) -> set[Field]:
        """The fields that the order says it looks at; of the units named as `whole`, all."""
        return self._fields_in(self.order.reads, position, whole)

    def harm_reads(self, position: Position, whole: frozenset[str]) -> set[Field]:
        """The same for the second stage of an `Attack`, in which nothing is measured."""
        found = self._fields_in(self.order.harm.reads, position, whole) if self.order.harm else ()
        return {(holder, name) for holder, name in found if name != "at" and holder != GROUND}

    def _fields_in(
        self, reads: Callable[[Any], Reads], position: Position, whole: frozenset[str]
    ) -> set[Field]:
        declared = reads(self.situation(position, checked=False))
        found = {(GROUND, name) for name in self._ground}
        for path, holder in self.holders.items():
            unit, role = position.units[holder], path.partition(".")[0]
            if role in declared and holder not in whole:
                found.update((holder, name) for name in ("name", "at", *declared[role]))
            else:
                found.update((holder, name) for name in unit.controls())
        return found

    def own_fields(self) -> tuple[str, ...]:
        """The situation's keys that are the order's to give: all but the units and the ground."""
        others = self._ground | (self.section.roles.keys() - self.fields.keys())
        return tuple(name for name in self.draft.controls() if name not in others)

    def title(self, label: str = "") -> str:
        """Who acts, the order, and the rest of its cast: "Sherman: Fire (Panther)"."""
        others = [name for name in self.named.values() if name not in self.actors]
        title = noted(label or self.order.label, ", ".join(others))
        return f"{', '.join(self.actors)}: {title}" if self.actors else title


def _is_on(side: Side, friend: bool) -> bool:
    return side == "everyone" or friend == (side == "friends")


def _names(role: str | tuple[str, ...]) -> tuple[str, ...]:
    return (role,) if isinstance(role, str) else role


def _paths(cast: Cast) -> Iterator[tuple[str, str]]:
    for role, names in cast.items():
        if isinstance(names, str):
            yield role, names
        else:
            yield from ((f"{role}.{place}", name) for place, name in enumerate(names))


def _checked(
    section: Section[Any],
    order: Order[Any],
    position: Position,
    cast: Mapping[str, Any],
    fields: Mapping[str, Any],
) -> Cast:
    roles, filled = section.roles, Cast()
    if not isinstance(cast, Mapping):
        raise InputError(f"should name a unit for each role: {', '.join(roles)}", "cast")
    for role, names in cast.items():
        if role not in roles:
            raise unknown("role", role, roles, "cast")
        with inside(f"cast.{role}"):
            several = isinstance(names, list | tuple)
            if several and roles[role].kind != "list":
                raise InputError(f"takes one unit's name, not {quoted(names)}")
            found = tuple(map(position.named, names if several else [names]))
            for name in found:
                if type(position[name]) is not roles[role].item:
                    raise InputError(f"{name} is the wrong kind of unit for this role")
        filled[role] = found if roles[role].kind == "list" else found[0]
    names = [name for _, name in _paths(filled)]
    if len(set(names)) < len(names):
        raise InputError(
            f"{Counter(names).most_common(1)[0][0]} has two roles; give it one", "cast"
        )
    for role, control in roles.items():
        if role not in filled and role not in fields:
            if control.kind == "list":
                filled[role] = ()
            elif role not in order.needless:
                raise InputError("is missing; name a unit for it", f"cast.{role}")
    return {role: filled[role] for role in roles if role in filled}


class UnitOrder:
    """An order in one position: who would do what to whom, and whether the rules allow it."""

    def __init__(
        self, cast: CastOrder, position: Position, target: str | None = None, label: str = ""
    ) -> None:
        self.cast, self.position, self.target = cast, position, target
        self.section, self.id = cast.section.id, cast.order.id
        self.unit = next(iter(cast.actors), None)
        """None for an order that is the umpire's."""
        self.label = label or cast.order.label
        self.book = Book(cast.setup)
        self.refusal: Reason | None = None
        self.situation: Situation | None = None
        """None if the units stand as no situation can have them, such as on one spot."""
        self.lapses: Changes = ()
        self.spent: Changes = ()
        """What the attempt still costs, if it is refused."""
        self.plan: Procedure[Changes] | None = None
        try:
            self.situation = situation = cast.situation(position)
            lapses = situation.lapses()
            self.lapses = tuple(lapses.items())
            self.plan = cast.order.plan(situation.after(lapses), self.book)
        except Forbidden as forbidden:
            self.refusal, self.spent = forbidden.reason, forbidden.spent
        except InputError as error:
            self.refusal = Reason("", f"{error}.")

    def heeded(self) -> Self:
        """In a battle, a unit that no longer counts for its side takes no orders either."""
        if self.unit and not self.refusal and not self.position.units[self.unit].fighting:
            self.refusal = Reason("", f"{self.unit} is out of the fight.")
            self.situation = self.plan = None
        return self

    @property
    def title(self) -> str:
        """As "Sherman: Fire (Panther)"."""
        return f"{self.unit or 'Umpire'}: {noted(self.label, self.target)}"

    @property
    def in_words(self) -> str:
        """As "Fire at Panther"."""
        if not self.target:
            return self.label
        words, named = re.subn(r"\b(?:it|the target)\b", lambda _: self.target or "", self.label)
        words, owned = re.subn(r"\bits\b", lambda _: f"{self.target}’s", words)
        if named or owned:
            return words
        verb, comma, rest = self.label.partition(",")
        at = verb.startswith("Fire") and " at " not in verb
        return f"{verb} at {self.target}{comma}{rest}" if at else noted(self.label, self.target)

    @property
    def has_a_point(self) -> bool:
        """Not if its target is out of the fight already."""
        return not self.target or self.position.units[self.target].fighting

    @property
    def marches(self) -> bool:
        return isinstance(self.cast.order.hint, Marches)

    @property
    def is_the_question(self) -> bool:
        """Whether it is the order that its section's ruling and picture are about."""
        return self.cast.order is self.cast.section.orders[0]

    @property
    def action(self) -> Action:
        """As a script or a saved play holds it."""
        cast, own = self.cast, {*self.cast.fields}
        return Action(
            label=f"{self.unit or 'Umpire'}: {self.in_words}"[: 2 * NAME_LENGTH],
            section=self.section,
            order=self.id,
            cast={role: who if isinstance(who, str) else [*who] for role, who in cast.cast.items()},
            fields=cast.draft.model_dump(mode="json", exclude_none=True, include=own),
        )

    def procedure(self, dice: Dice) -> Changes:
        return self.plan(dice) if self.plan else self.spent

    def edits(self, changes: Changes) -> Edits:
        return self.cast.edits(self.lapses + changes)

    @cached_property
    def ruling(self) -> Ruling:
        """As the section gives for this position."""
        if self.situation:
            return self.cast.section.resolve(self.situation, self.id)
        assert self.refusal
        return Ruling(self.section, False, self.refusal.text, (self.refusal,), (), (), {})

    def _key(self) -> tuple[object, ...]:
        return self.section, self.id, self.cast.cast, self.cast.fields

    def __eq__(self, other: object) -> bool:
        return isinstance(other, UnitOrder) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash((self.section, self.id, self.unit))

    def __repr__(self) -> str:
        return f"<{self.title}{', refused' if self.refusal else ''}>"


def orders_of(
    setup: Setup,
    position: Position,
    turn: int,
    name: str,
    among: Sequence[tuple[Section[Any], Order[Any]]],
) -> Iterator[UnitOrder]:
    """Each way in which a unit could give one of these orders, be it allowed or refused."""
    unit, field = position.units[name], battlefield(setup, position, turn, name)
    for section, order in among:
        if suits(section, order, unit):
            for way in order.ways(unit, field):
                given = cast_for(setup, position, section, order, way)
                if order.offered(given.draft):
                    target = way.target.name if way.target else None
                    yield UnitOrder(given, position, target, way.label).heeded()


def battlefield(setup: Setup, position: Position, turn: int, name: str) -> Battlefield:
    """The battle as this unit's side sees it."""
    units, enemy = position.units, setup.enemy
    return Battlefield(
        position.ground,
        [each for other, each in units.items() if enemy[other] == enemy[name]],
        [each for other, each in units.items() if enemy[other] != enemy[name]],
        Book(setup),
        setup.turns - turn + 1,
    )


def cast_for(
    setup: Setup, position: Position, section: Section[Any], order: Order[Any], way: Way
) -> CastOrder:
    cast = {
        role: who.name if isinstance(who, Piece) else [each.name for each in who]
        for role, who in way.cast.items()
    }
    return CastOrder(setup, position, section, order, cast, way.fields)


def suits(section: Section[Any], order: Order[Any], unit: Piece) -> bool:
    """Whether the unit is of the kind that gives the order. The umpire's go by the first role."""
    role = section.roles.get(order.by) if isinstance(order.by, str) else None
    role = role or next(iter(section.roles.values()), None)
    return role is not None and type(unit) is role.item
