"""A battle from start to end as a run of transitions, which are made from its orders."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, cached_property, partial
from typing import Any, NamedTuple
from zlib import crc32

from wargame.core.hints import Minds
from wargame.core.model import Changes
from wargame.core.order import Attack
from wargame.core.piece import Piece
from wargame.core.rulebook import Book
from wargame.core.ruling import Basis
from wargame.dice import Odds, Replay, exact
from wargame.play.battle import limits
from wargame.play.battle.battle import Battle, upkeep
from wargame.play.battle.orders import CastOrder
from wargame.play.battle.position import GROUND, Edits, Field, Position
from wargame.play.battle.script import Line, Move
from wargame.play.battle.setup import Result, Setup
from wargame.play.odds.memo import Memo
from wargame.play.odds.packing import Mask, Packing, Patch, State
from wargame.play.odds.plays import Plays, Which
from wargame.play.odds.transitions import (
    Bystanders,
    KeepingUp,
    Question,
    Stage,
    Transition,
    always,
    staged,
)


class Fork(NamedTuple):
    """One point of the run, with a transition for each option there."""

    turn: int
    options: list[Transition]
    theirs: bool = False
    """The choice is for `them` to make."""


def figures(position: Position) -> tuple[object, ...]:
    """What no order changes. A run holds for any position that agrees on this."""
    return tuple(getattr(position[holder], name) for holder, name in fixed(position))


def fixed(position: Position) -> list[Field]:
    def names(unit: Piece) -> list[str]:
        return ["unit", *own] if (own := unit.figure_names()) else []

    return [(holder, name) for holder, unit in position.units.items() for name in names(unit)]


def seed_of(setup: Setup) -> int:
    """A battle always meets the same dice. Were they the same for every battle, all estimates
    would err the same way."""
    return crc32(setup.model_dump_json(include={"units", "ground", "turns"}).encode())


def upkeep_reads(battle: Battle) -> set[Field]:
    if not (rule := battle.scenario.ruleset.upkeep) or battle.scenario.isolated:
        return set()
    ground = {(GROUND, name) for name in battle.ground.controls()}
    return ground | {(unit, name) for unit in battle.units for name in rule.reads}


class Run:
    """A script and standing orders each lay out their own `forks`."""

    effort = limits.SCRIPTED
    """How much work its exact odds may take."""

    def __init__(
        self,
        start: Battle,
        position: Position,
        fields: set[Field],
        refitted: frozenset[str] = frozenset(),
    ) -> None:
        """For positions with the same `figures` as this one, of which only the `fields` matter.
        The umpire changes the figures of the units that are `refitted`."""
        self.setup, self.judge, self._refitted = start.scenario, start.judge, refitted
        self.forks: list[Fork] = []
        self.seed = seed_of(self.setup)
        self.owed = set[str]()
        """The moves that some order was seen to leave owing, which are never made here."""
        self.averages = False
        """Whether some move was seen to be made by its middle roll."""
        self.rulings = 0
        """How many times the sections have been asked."""
        self.book = Book(self.setup)
        """For looking up a value where there is no ruling to explain."""
        self.certain = cache(Odds.certain)
        self._debts = self.setup.debts
        self._used: dict[tuple[CastOrder, tuple[object, ...]], Book] = {}
        self._results: dict[tuple[State, bool], Result] = {}
        self._minded: dict[tuple[object, ...], Question] = {}

        self.base = position.after((*position.forgetting(), *((n, 0) for n in self._debts)))
        vitals = {(name, each) for name, unit in position.units.items() for each in unit.vitals}
        unchanging = {each for each in fixed(position) if each[0] not in refitted} | self._debts
        kept_up = upkeep_reads(start)
        wanted = fields.union(self.judge.reads, vitals, kept_up) - unchanging
        self.packing = Packing(self.base, wanted)
        self.judged, self.vitals = self.packing.mask(self.judge.reads), self.packing.mask(vitals)
        self.forget = self.packing.patch(position.forgetting())
        self.upkeep = KeepingUp([*map(self._upkeep_of, position.units)]) if kept_up else None
        self.fighting = {name: self._fighting(name) for name in position.units}

    def _fighting(self, name: str) -> Question:
        looks = self.vitals & self.packing.of(name)
        return Question(looks, cache(lambda state: self.packing.unit(name, state).fighting))

    @cached_property
    def memo(self) -> Memo:
        return Memo(self.packing, self.judge, self.stirring)

    @property
    def stirring(self) -> Mask:
        """The fields whose change may make something lapse."""
        return self.upkeep.reads if self.upkeep else 0

    def play(self, fork: int, plays: Plays, which: Which) -> None:
        """Take the first option there, in some of the plays."""
        if (option := self.forks[fork].options[0]) is self.upkeep:
            self.keep_up(plays, which)
        else:
            plays.take(plays.number(option), which, self.dice(fork))

    def keep_up(self, plays: Plays, which: Which) -> None:
        if self.upkeep:
            plays.keep_up(self.upkeep.parts, which)

    def fork_at(self, due: int, turn: int) -> int:
        """Where in the run a play is, that has come to this step of its script in this turn."""
        raise NotImplementedError

    def dice(self, fork: int) -> tuple[int, ...]:
        """The name of the dice that are rolled there."""
        return 0, fork

    def after(self, order: Transition, state: State) -> Odds[State]:
        """The states that an order leads to, with whatever then lapses."""

        def outcomes(transition: Transition, state: State) -> Odds[State]:
            return transition.outcomes(state).map(lambda patch: patch.over(state))

        def kept_up(state: State) -> Odds[State]:
            if self.upkeep and self.result(state) == "undecided":
                return outcomes(self.upkeep, state)
            return Odds.certain(state)

        return outcomes(order, state).then(kept_up)

    def turn_end(self, closing: Move | None) -> list[Transition]:
        return [*([self.of(closing)] if closing else []), always(Odds.certain(self.forget))]

    def plainest(self, state: State) -> State:
        """The state without any fields that can no longer matter."""
        return state

    def patch(self, edits: Edits) -> Patch:
        self.owed.update(field[1] for field, value in edits if value and field in self._debts)
        return self.packing.patch(edits)

    def result(self, state: State, *, at_the_end: bool = False) -> Result:
        if (key := (state & self.judged, at_the_end)) not in self._results:
            position = self.packing.unpack(key[0])
            self._results[key] = self.judge.result(position, at_the_end=at_the_end)
        return self._results[key]

    def of(self, move: Move, line: Line | None = None) -> Transition:
        """What a move does wherever its line applies."""
        return _Ruled(self, move, line).transition()

    def reads(self, move: Move) -> Mask:
        return self.packing.mask(move.reads(self.base, self._refitted))

    def harmed(self, order: CastOrder) -> Mask:
        return self.packing.mask(order.among(()).harm_reads(self.base, self._refitted))

    def minded(self, minds: Minds, cast: Mapping[str, str], other: str) -> Question:
        """Whether a bystander makes a difference. Orders that ask the same share the answers."""
        names = [cast[role] for role in minds.reads]
        if (key := (minds.test, other, *names)) not in self._minded:
            reads = zip((other, *names), (minds.theirs, *minds.reads.values()), strict=True)
            looks = self.packing.of(GROUND)
            for name, own in reads:
                whole = self.packing.of(name) if name in self._refitted else 0
                looks |= whole | self.packing.mask((name, each) for each in own)

            @cache
            def answer(state: State) -> bool:
                pieces = (self.packing.unit(name, state) for name in (other, *names))
                return bool(minds.test(self.packing.ground(state), self.book, *pieces))

            self._minded[key] = Question(looks, answer)
        return self._minded[key]

    def _upkeep_of(self, name: str) -> Transition:
        rule, packing = self.setup.ruleset.upkeep, self.packing
        assert rule
        own = packing.mask((name, each) for each in rule.reads)

        def reads(names: Iterable[str]) -> Mask:
            fields = ((other, each) for other in names for each in rule.minds.theirs)
            return own | packing.of(GROUND) | packing.mask(fields)

        def among(names: Sequence[str], unless: Bystanders | None = None) -> Transition:
            def work_out(state: State) -> Stage:
                position = packing.unpack(state)
                few = Position({n: position.units[n] for n in (name, *names)}, position.ground)
                edits = tuple(each for each in upkeep(self.setup, few)[0] if each[0][0] == name)
                return Stage(Odds.certain(packing.patch(edits)), unless=unless if edits else None)

            return Transition(reads(names), work_out)

        @cache
        def watching(target: str) -> Transition:
            others = [each for each in self.base.units if each not in (name, target)]
            cast = dict.fromkeys(rule.minds.reads, target)
            asked = Bystanders(
                [self.minded(rule.minds, cast, each) for each in others],
                lambda places: among([target, *(others[n] for n in places)]),
            )
            return among([target], asked)

        def first(state: State) -> Stage:
            target = rule.watches(packing.unit(name, state))
            return Stage(then=watching(target) if target in self.base.units else None)

        return Transition(own, first, lambda: reads(self.base.units))

    def note(self, order: CastOrder, book: Book) -> None:
        """Keep the book of a ruling, if that has used anything new."""
        self._used.setdefault((order, book.used), book)

    def basis(self) -> Iterable[Basis]:
        """The values, readings and figures that any ruling so far has used."""
        found: dict[str, Basis] = {}
        for (order, _), book in self._used.items():
            for each in book.basis():
                if held := order.locate(each.path):
                    each = each._replace(id=".".join(held), path=".".join(held))
                found.setdefault(each.id, each)
        return found.values()


class _Ruled:
    """Asks the section about one move. The measuring of an `Attack` is shared by every condition
    that the target may be in, and the harm that it does by every condition of the attacker."""

    def __init__(self, run: Run, move: Move, line: Line | None) -> None:
        self._run, self._whole, self._line = run, move, line
        self._when = run.packing.mask(line.when.reads) if line else 0
        self._order = order = None if move.touches(run.base) else move.order
        """None if the umpire's changes come first, since then anything may make a difference."""
        self._minds = order.order.minds if order and order.bystanders else None
        self._harmed = run.harmed(move.order) if move.order else 0
        self._harms: dict[int, Transition] = {}
        self._harm, self._listing = cache(self._harm_done), True

    def transition(self) -> Transition:
        run, move = self._run, self._whole
        if not (self._order and self._minds):
            return self._ruling_on(move)
        actor = self._order.actors[0]
        cue = run.packing.mask((actor, each) for each in self._minds.cue)
        return self._ruling_on(move.among(()), cue, asks=True)

    def _ruling_on(self, move: Move, more: Mask = 0, *, asks: bool = False) -> Transition:
        looks = self._run.reads(move) | self._when | more | (0 if self._order else self._harmed)
        work_out = partial(self._stage, move, asks, {})
        return Transition(looks, work_out, lambda: self._run.reads(self._whole) | self._harmed)

    @cached_property
    def _bystanders(self) -> Bystanders:
        assert self._order and self._minds
        others, cast = self._order.bystanders, self._order.named
        return Bystanders(
            [self._run.minded(self._minds, cast, each) for each in others],
            lambda places: self._ruling_on(self._whole.among([others[n] for n in places])),
        )

    def _stage(self, move: Move, asks: bool, patches: dict[Changes, Patch], state: State) -> Stage:
        run = self._run
        position = run.packing.unpack(state)
        if self._line and not self._line.applies(position):
            return Stage()
        declared, order, refusal = move.ready(position)
        if not order:
            return Stage(Odds.certain(run.patch(declared)))
        # Most orders are all of their move, and then the same changes always make the same patch.
        known = {} if declared or order.lapses else patches

        def patch(changes: Changes) -> Patch:
            if (found := known.get(changes)) is None:
                found = known[changes] = run.patch(declared + order.edits(changes))
            return found

        if not order.plan:
            stage = Stage(run.certain(patch(order.spent)))
        elif self._order and self._harmed and isinstance(order.plan, Attack):
            stage = Stage(run.certain(patch(order.plan.own)), self._then(exact(*order.plan.roll)))
        else:
            # It takes a while to find that there are too many outcomes, so that is done only once.
            stage = staged(order.procedure, patch, listing=self._listing)
            self._listing = not stage.thrown
        run.rulings += 1
        run.note(order.cast, order.book)
        unless = self._bystanders if asks and order.book.asked_bystanders else None
        return stage._replace(refusal=refusal.rule if refusal else None, unless=unless)

    def _then(self, results: Odds[Any]) -> Transition:
        if (found := self._harms.get(id(results))) is None:
            found = Transition(self._harmed, lambda state: Stage(results.map(self._harm(state))))
            self._harms[id(results)] = found
        return found

    def _harm_done(self, state: State) -> Callable[[Any], Patch]:
        run, order = self._run, self._order
        assert order and order.order.harm
        harm = order.order.harm
        situation, book = order.situation(run.packing.unpack(state), checked=False), Book(run.setup)

        @cache
        def patch(result: Any) -> Patch:
            edits = order.edits(harm.done(situation, book, Replay(()), result))
            run.note(order, book)
            return run.patch(edits)

        return patch
