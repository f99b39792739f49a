"""A play: a script's steps and any other orders, with seeded or typed dice, and a way back."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from copy import copy
from typing import Any, NamedTuple, Self

from wargame.core.model import Model
from wargame.core.ruling import Reason
from wargame.dice import Replay, Roller, Throw, Thrower
from wargame.errors import InputError, inside
from wargame.play.battle.battle import Battle
from wargame.play.battle.position import UNSET, Position
from wargame.play.battle.script import Due, Move, Script
from wargame.play.battle.setup import Action, Entry, Result, Setup
from wargame.wording import capitalised, counted, spoken


class Moment(NamedTuple):
    """Where a play stands, and what brought it there."""

    due: int
    """The number of the script's due that comes next."""
    battle: Battle
    turn: int = 0
    title: str = "The start"
    say: str = ""
    reasons: tuple[Reason, ...] = ()
    log: tuple[Throw, ...] = ()
    """What the umpire declared, the modifiers, and then the dice."""
    refusal: Reason | None = None
    entry: Entry | None = None
    move: Move | None = None
    free: bool = False
    """There is no script, or it has been left."""

    def in_full(self) -> dict[str, Any]:
        assert self.entry
        data = self.entry.model_dump(mode="json", exclude_defaults=True)
        own = (key for key in ("instead", "order") if self.entry.get(key))
        return data | {key: self.move.in_full() for key in own if self.move}


class Snag(NamedTuple):
    """A saved step that the rules now forbid, and whose result was not recorded."""

    moment: Moment
    """The one before it."""
    entries: tuple[Entry, ...]
    """Its own, and all that follow."""
    number: int
    why: str

    def __str__(self) -> str:
        rest = counted(len(self.entries), "entry", "entries")
        kept = f"The play stops before it, and keeps {rest} from there on until you play on."
        return f"Played entry {self.number} is no longer allowed: {self.why} {kept}"


class Play:
    def __init__(self, scenario: Setup, seed: int | None = None) -> None:
        """A saved play opens where it was left."""
        self.scenario: Any = scenario
        self.script, self.seed = Script(scenario), scenario.seed if seed is None else seed
        self.moments = [self._on_to_the_next(self.opening)]
        self.at = 0
        """Which of the moments is now. Those after it can be stepped through again."""
        self.snag: Snag | None = None
        for index, entry in enumerate(scenario.played):
            with inside(f"played.{index}"):
                if why := self._replay(entry):
                    self.snag = Snag(self.now, scenario.played[index:], index + 1, why)
                    break

    @property
    def opening(self) -> Moment:
        return Moment(0, self.script.start, free=not self.script.lines)

    def branch(self) -> Self:
        """A play that goes on from here, and leaves this one as it is."""
        other = copy(self)
        other.moments = [*self.moments]
        return other

    def _replay(self, entry: Entry) -> str | None:
        """Do again what an entry records, or else say why the rules will not have it."""
        if entry.set:
            battle = self.battle.edited(self.battle.position.declared(entry.set))
            battle.position.check_places()
            self._step_in(battle)
            return None
        if entry.ends_turn:
            self.end_turn()
            return None
        if entry.leaves:
            self.leave()
            return None
        move = self._move(entry)
        try:
            moment = self._tried(move, Replay(entry.dice), entry)
        except InputError as error:
            refusal = move.ready(self.battle.position).refusal
            if entry.changes is None:
                if not refusal:
                    raise
                return f"{move.title}. {refusal.text}"
            moment = self._as_recorded(move, entry, refusal.text if refusal else f"{error}.")
        if entry.changes is not None and moment.entry and moment.entry.changes != entry.changes:
            moment = self._as_recorded(move, entry, moment.refusal.text if moment.refusal else "")
        self._arrive(moment)
        return None

    def _as_recorded(self, move: Move, entry: Entry, why: str) -> Moment:
        """A step that would go differently now."""
        before = self.battle
        with inside("changes"):
            battle = before.restored(entry.changes or {})
        note = f"This step is kept as it was played, though it would now go differently. {why}"
        log = Throw(note.strip(), ""), *_news(before.position, battle.position)
        return self._made_by(move, entry, battle)._replace(log=log)

    def _made_by(self, move: Move, entry: Entry, battle: Battle) -> Moment:
        now, told = self.now, (move.title, move.action.say)
        due = now.due if entry.order else now.due + 1
        return Moment(due, battle, now.battle.turn, *told, entry=entry, move=move, free=now.free)

    @property
    def held(self) -> Snag | None:
        """The snag, for as long as the play stands at it."""
        return self.snag if self.snag and self.snag.moment is self.now else None

    @property
    def now(self) -> Moment:
        return self.moments[self.at]

    @property
    def past(self) -> list[Moment]:
        return self.moments[: self.at + 1]

    @property
    def battle(self) -> Battle:
        return self.now.battle

    @property
    def result(self) -> Result:
        if self.now.free:
            return self.battle.result
        ended = self.now.due == len(self.script.dues)
        return self.battle.judge.result(self.battle.position, at_the_end=ended)

    @property
    def over(self) -> bool:
        if self.now.free:
            return self.battle.over
        return self.now.due == len(self.script.dues) or self.result != "undecided"

    @property
    def next(self) -> Due | None:
        return None if self.over or self.now.free else self.script.dues[self.now.due]

    def __getitem__(self, name: str) -> Any:
        """A unit, or the "ground", as it is now."""
        position = self.battle.position
        return position[position.named(name)]

    def _on_to_the_next(self, moment: Moment) -> Moment:
        """Pass the lines that do not apply, and end each turn that is left behind."""
        battle, place, dues, told = moment.battle, moment.due, self.script.dues, Replay("")
        while place < len(dues) and not (battle.over or moment.free):
            if battle.turn < dues[place].turn:
                if closing := self.script.closing:
                    battle = battle.edited(closing.ready(battle.position).edits(told), told)
                battle = battle.next_turn()
            elif dues[place].line.applies(battle.position):
                break
            else:
                place += 1
        return moment._replace(due=place, battle=battle, log=(*moment.log, *told.log))

    def _arrive(self, moment: Moment) -> Moment:
        self.at += 1
        self.moments[self.at :] = [self._on_to_the_next(moment)]
        return self.now

    def step(self, dice: str = "", option: int = 0, instead: Action | None = None) -> Moment:
        """Carry out the next step, by its first option unless told. With nothing told, a step
        that was taken back happens again just as it did."""
        if not (dice.strip() or option or instead) and self.at + 1 < len(self.moments):
            self.at += 1
            return self.now
        # Each due has dice of its own, so no choice made earlier can change them.
        seeded, option = f"{self.seed} {self.now.due}", option or 1
        if not (dice.strip() or instead) and self.seed == self.scenario.seed:
            with suppress(InputError):  # Its own dice do not fit, now that things stand otherwise.
                return self.roll(Replay(self.option(option).action.dice, Roller(seeded)), option)
        return self.roll(Replay(dice) if dice.strip() else Roller(seeded), option, instead)

    def roll(self, dice: Thrower, option: int = 1, instead: Action | None = None) -> Moment:
        self.option(option)  # Refuses one that the step does not have.
        entry = Entry(option=option, instead=instead)
        return self._arrive(self._tried(self._move(entry), dice, entry))

    def give(self, action: Action, dice: Thrower) -> Moment:
        """An order besides any script's. One that the rules refuse raises `InputError`."""
        if self.battle.over:
            raise InputError("the battle is over; go back, or start again")
        move = self._move(entry := Entry(order=action))
        order = move.ready(self.battle.position).order
        if order and (why := order.heeded().refusal):
            raise InputError(f"Not allowed. {why.text}")
        return self._arrive(self._tried(move, dice, entry))

    def end_turn(self) -> Moment:
        """In free play. A script ends its own."""
        if not self.now.free or self.over:
            raise InputError("a turn can be ended only in free play, before the battle is over")
        before, told = self.battle, Replay("")
        title = f"The {self.scenario.turn_name} ends"
        moment = Moment(self.now.due, before.end_turn(told), before.turn, title, free=True)
        return self._arrive(moment._replace(log=tuple(told.log), entry=Entry(ends_turn=True)))

    def leave(self) -> Moment:
        """Stop following the script, and play on freely."""
        moment = Moment(
            self.now.due, self.battle, self.battle.turn, "The script is left", free=True
        )
        return self._arrive(moment._replace(entry=Entry(leaves=True)))

    def _move(self, entry: Entry) -> Move:
        scripted = None if entry.order else self.option(entry.option)
        if scripted and not entry.instead:
            return scripted
        with inside("order" if entry.order else "instead"):
            return self.script.move(entry.order or entry.instead or Action())

    def option(self, option: int) -> Move:
        """Of the step that comes next, counting from 1."""
        if not (due := self.next):
            raise InputError("the scenario is over; go back, or start again")
        if not 1 <= option <= len(due.line.moves):
            raise InputError(f"should be from 1 to {len(due.line.moves)}, not {option}", "option")
        return due.line.moves[option - 1]

    def _tried(self, move: Move, dice: Thrower, entry: Entry) -> Moment:
        # A script has no step for a move that a unit comes to owe, so that is made at once.
        before = self.battle.paid_up(dice)
        ready = move.ready(before.position)
        battle = before.edited(ready.edits(dice), dice).paid_up(dice)
        if isinstance(dice, Replay):
            dice.finish(ready.refusal and ready.refusal.text)
        typed = " ".join(face for throw in dice.log for face in throw.typed)
        declared = _news(before.position, before.position.after(ready.declared))
        book = ready.order.book if ready.order and not ready.refusal else None
        modifiers = [Throw(str(each), each.rule) for each in book.modifiers] if book else []
        changes = _listed(self.battle.position, battle.position)
        entry = entry.model_copy(update={"dice": typed, "changes": changes})
        return self._made_by(move, entry, battle)._replace(
            reasons=tuple(book.reasons) if book else (),
            log=(*declared, *modifiers, *dice.log),
            refusal=ready.refusal,
        )

    def declare(self, changes: Mapping[str, Any]) -> Moment:
        """The umpire changes units or the ground: `play.declare({"Panther.at": (30, 20)})`."""
        return self._step_in(self.battle.declare(changes))

    def _step_in(self, battle: Battle) -> Moment:
        now = self.now
        if battle.position == now.battle.position:
            return now
        # Changes in a row are one entry, so that a drag is taken back in one go.
        if now.entry and now.entry.set and self.past[-2].battle.turn == battle.turn:
            self.at -= 1
        before, after = self.now, battle.position
        if not (listed := _listed(before.battle.position, after)):
            del self.moments[self.at + 1 :]
            return before
        moment = Moment(before.due, battle, battle.turn, "The umpire steps in", free=before.free)
        log = tuple(_news(before.battle.position, after))
        return self._arrive(moment._replace(log=log, entry=Entry(set=listed)))

    def back(self) -> None:
        self.at = max(self.at - 1, 0)

    def go_to(self, moment: int) -> None:
        self.at = min(max(moment, 0), len(self.moments) - 1)

    def reseed(self, seed: int) -> None:
        """Start again with other dice."""
        self.seed = seed
        self.restart()

    def restart(self) -> None:
        self.at = 0
        del self.moments[1:]

    def finish(self) -> None:
        while self.next:
            self.step()

    def saved(self) -> Any:
        """The scenario with the play so far, dice and all."""
        played = tuple(moment.entry for moment in self.past[1:])
        return self.scenario.model_copy(
            update={"played": played + self.unplayed, "seed": int(self.seed)}
        )

    @property
    def unplayed(self) -> tuple[Entry, ...]:
        return self.held.entries if self.held else ()


def _news(before: Position, after: Position) -> Iterator[Throw]:
    for holder, name, follows in after.differences(before):
        value, control = after[holder].get(name), after[holder].controls()[name]
        now = "changed" if control.kind in ("group", "list") else spoken(value)
        if not follows:
            yield Throw(
                f"{capitalised(holder)}, {control.label[:1].lower()}{control.label[1:]}: {now}", ""
            )


def _listed(before: Position, after: Position) -> dict[str, Any]:
    differences = after.differences(before)
    return {f"{holder}.{name}": _plain(after[holder].get(name)) for holder, name, _ in differences}


def _plain(value: Any) -> Any:
    if value is None:
        return UNSET
    if isinstance(value, tuple):
        return [_plain(each) for each in value]
    return value.model_dump(mode="json", exclude_none=True) if isinstance(value, Model) else value
