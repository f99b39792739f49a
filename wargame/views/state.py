"""What a section's panel shows at one moment. House rules are laid over it, never copied in."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self
from urllib.parse import parse_qsl, urlencode

from wargame import rules
from wargame.core.catalogue import Value, place
from wargame.core.model import flattened, renewals
from wargame.core.overrides import TABLES, Readings, Values
from wargame.core.piece import corrected
from wargame.core.rulebook import Book
from wargame.core.ruling import refusal
from wargame.core.section import Section
from wargame.core.situation import Situation
from wargame.dice import NeedDice, Replay, Throw, Thrower
from wargame.errors import InputError
from wargame.files import situations
from wargame.files.documents import Document
from wargame.files.house_rules import HouseRules
from wargame.render.orders import Report, report
from wargame.wording import noted

_NONE = HouseRules()
_CANCELLED = Throw("It was cancelled, because the table changed. Undo brings it back.", "")


class Rolling(NamedTuple):
    """An order that is waiting for more dice."""

    order: str
    dice: tuple[str, ...]
    """Those so far, as `Replay` takes them."""


@dataclass(frozen=True)
class State:
    bare: Situation
    """With no values or readings."""
    settings: Mapping[str, Any]
    """The values and readings that it lays down for itself, by path."""
    mine: Mapping[str, Any] = field(default_factory=dict)
    """What the reader has copied from their rulebook, by path. It outlasts Start again."""
    rolling: Rolling | None = None
    report: Report | None = None
    """The last order."""
    just_ordered: bool = field(default=False, compare=False)
    dialled: tuple[str, Situation] | None = field(default=None, compare=False)
    """The dial that was moved last, and the situation before its first move."""

    @classmethod
    def of(cls, situation: Situation, mine: Mapping[str, Any] | None = None) -> Self:
        settings = HouseRules(values=situation.values, readings=situation.readings).settings()
        return cls(_with_settings(situation.settled(), {}), settings, mine or {})

    @property
    def section(self) -> Section[Any]:
        return rules.section(self.bare.section)

    def under(self, house: HouseRules = _NONE) -> Situation:
        """The situation to rule on."""
        return _with_settings(self.bare, {**house.settings(self.bare.section), **self.settings})

    def without(self, paths: Iterable[str]) -> Self:
        """With these values and readings left to the house rules, or to their defaults."""
        gone = dict.fromkeys(paths)
        return replace(self, settings=_updated(self.settings, gone), mine=_updated(self.mine, gone))

    def changed(self, changes: Mapping[str, Any], house: HouseRules) -> Self:
        section, before, flat = self.section, self.under(house), flattened(changes)
        dialled = None
        if len(flat) == 1 and (dial := (section.dials or {}).get(name := next(iter(flat)))):
            # A dial can lose something on its way, such as a range at the table's edge.
            dialled = self.dialled if self.dialled and self.dialled[0] == name else (name, before)
            start = dialled[1]
            after = before.changed(dial.write(start, dial.read(start).checked(flat[name])))
        else:
            after = corrected(section.change(before, changes), before)
        now = {path: _value(after, path) for path in flat if _is_setting(path)}
        typed = {path: _value(after, path) for path in flat if _from_rulebook(after, path)}
        # A report tells of a piece that has been swapped for another.
        told = None if renewals(before, after, flat) else self.report
        if self.rolling:
            told = Report(section.order(self.rolling.order).label, (_CANCELLED,), ())
        settings, mine = _updated(self.settings, now), _updated(self.mine, typed)
        return type(self)(_with_settings(after, {}), settings, mine, report=told, dialled=dialled)

    def ordered(
        self, order: str, dice: tuple[str, ...], house: HouseRules, rest: Thrower | None = None
    ) -> Self:
        """After an order, or as far into it as the dice go. Any more are taken from `rest`."""
        section, before, typed = self.section, self.under(house), Replay(dice, rest)
        why = refusal(section.order(order).plan, before, Book(before))
        try:
            after = section.carry_out(before, order, typed)
        except NeedDice:
            return replace(self, rolling=Rolling(order, dice), report=None, just_ordered=False)
        if not why:
            typed.finish()
        elif after == before:  # A few refusals still cost something, and those are a step.
            raise InputError(
                f"Not allowed. {noted(why.text, place(why.rule, self.under(house).values))}"
            )
        told = report(section, order, before, after, typed.log, refused=bool(why))
        done = type(self)(_with_settings(after, {}), self.settings, self.mine, report=told)
        return replace(done, just_ordered=not why)

    def wanted(self, house: HouseRules) -> NeedDice | None:
        """The roll that an order is waiting for."""
        if self.rolling:
            # A new house rule may have changed what the order takes.
            with suppress(InputError):
                try:
                    order, dice = self.rolling
                    self.section.carry_out(self.under(house), order, Replay(dice))
                except NeedDice as need:
                    return need
        return None

    def afresh(self, opening: Situation) -> Self:
        start = self.of(opening.changed(self.mine), self.mine)
        return self if start == self else start

    def address(self) -> tuple[Document, str]:
        """A file of it, which pins no default and no house rule, and the rest as a query."""
        situation = self.under()
        rest = {"mine": " ".join(p for p, v in self.mine.items() if _value(situation, p) == v)}
        if self.rolling:
            rest |= {"order": self.rolling.order, "dice": " ".join(self.rolling.dice)}
        return situations.as_it_is(situation), urlencode(rest)

    @classmethod
    def at(cls, situation: Situation, query: str) -> Self:
        """The state that an `address` holds."""
        rest = dict(parse_qsl(query))
        paths = (p for p in rest.get("mine", "").split() if _from_rulebook(situation, p))
        state = cls.of(situation, _updated({}, {path: _value(situation, path) for path in paths}))
        rolling = Rolling(rest.get("order", ""), tuple(rest.get("dice", "").split()))
        known = rolling.order in (each.id for each in state.section.orders)
        return replace(state, rolling=rolling if known else None)


def _is_setting(path: str) -> bool:
    return path.partition(".")[0] in TABLES


def _value(situation: Situation, path: str) -> Any:
    table, _, id = path.partition(".")
    return situation.get(table).get(id) if table in TABLES else situation.get(path)


def _from_rulebook(situation: Situation, path: str) -> bool:
    """Whether the workbook has only a stand-in for it. To change anything else is to experiment."""
    table, _, id = path.partition(".")
    if table in TABLES:
        entry = situation.get(table).entry(id)
        return not isinstance(entry, Value) or entry.status != "stated"
    return path in situation.controls() and situation.controls()[path].rulebook


def _updated(old: Mapping[str, Any], new: Mapping[str, Any]) -> dict[str, Any]:
    return {path: value for path, value in {**old, **new}.items() if value is not None}


def _with_settings(situation: Situation, settings: Mapping[str, Any]) -> Situation:
    if not (settings or situation.values or situation.readings):
        return situation
    tables: dict[str, dict[str, Any]] = {table: {} for table in TABLES}
    for path, value in settings.items():
        table, _, id = path.partition(".")
        tables[table][id] = value
    update = {"values": Values(tables["values"]), "readings": Readings(tables["readings"])}
    return situation.model_copy(update=update)
