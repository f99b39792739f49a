"""Dice that really fall: rolled from a seed, or typed in from the table."""

import re
from abc import abstractmethod
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import groupby
from random import Random
from typing import Any, NamedTuple, SupportsIndex, TypeVar, TypeVarTuple

from wargame.dice.die import Die
from wargame.dice.exact import endless
from wargame.dice.procedure import Dice, Step
from wargame.dice.rolls import Roll
from wargame.errors import InputError, quoted
from wargame.wording import counted

T = TypeVar("T", bound=Hashable)
Args = TypeVarTuple("Args")

BLANK, SUM = "-", "="


class Throw(NamedTuple):
    """One line of the log: a roll and its result or, with no dice, a remark."""

    label: str
    rule: str
    dice: tuple[Die, ...] = ()
    faces: tuple[str, ...] = ()
    result: str = ""
    upshot: bool = False

    @property
    def typed(self) -> tuple[str, ...]:
        """The faces as `Replay` takes them."""
        return tuple(face or BLANK for face in self.faces)

    @property
    def summed(self) -> bool:
        """Whether one number was given in place of the faces."""
        return bool(self.faces) and self.faces[0].startswith(SUM)

    def __str__(self) -> str:
        return f"{self.label} [{' '.join(self.typed)}]: {self.result}" if self.dice else self.label


class NeedDice(InputError):
    """The typed dice ran out; `label` and `pool` say what is to be rolled next."""

    def __init__(self, label: str, roll: Roll[Any], fallen: list[str], log: list[Throw]) -> None:
        """`fallen` is the faces that this roll has so far, and `log` all that came before it."""
        self.label, self.roll, self.fallen, self.log = label, roll, fallen, log
        self.pool = roll.pool[len(fallen) :]
        dice = ", ".join(f"{len(list(same))} × {die.name}" for die, same in groupby(self.pool))
        super().__init__(f"{label} needs {dice}; roll them, and type them after any others", "dice")

    @property
    def asked(self) -> str:
        """As "14 dice, needing 5+"."""
        some = (_handful(die, len(list(same))) for die, same in groupby(self.roll.pool))
        return ", ".join(filter(None, [*some, self.roll.needing]))


def _handful(die: Die, count: int) -> str:
    if die.name == "D6":
        return counted(count, "die", "dice")
    if die.faces[0].isdigit():
        return f"{count}{die.name}" if count > 1 else f"a {die.name}"
    return f"{count} {die.name}"


class Thrower(Dice):
    """Runs a procedure once, keeping a log."""

    def __init__(self) -> None:
        self.log: list[Throw] = []

    @abstractmethod
    def fall(self, label: str, pool: tuple[Die, ...]) -> list[int]:
        """The index of the face that each die shows."""

    def roll(self, label: str, rule: str, roll: Roll[T]) -> T:
        faces = self.fall(label, roll.pool)
        result = roll.read(faces)
        if faces:
            shown = tuple(die.faces[face] for die, face in zip(roll.pool, faces, strict=True))
            self.log.append(Throw(label, rule, roll.pool, shown, roll.tell(result)))
        return result

    def then(self, procedure: Callable[[Dice, *Args], T], *args: *Args) -> T:
        return procedure(self, *args)

    def chain(self, state: T, steps: Sequence[Step]) -> T:
        for procedure, *args in steps:
            state = procedure(self, state, *args)
        return state

    def until(self, state: T, step: Step, over: Callable[[T], bool]) -> T:
        while not over(state) and not endless(state, step, over):
            state = self.chain(state, [step])
        return state

    def say(self, text: str, rule: str = "", *, upshot: bool = False) -> None:
        self.log.append(Throw(text, rule, upshot=upshot))


class Roller(Thrower):
    """Rolls at random; a seed gives the same dice every time."""

    def __init__(self, seed: SupportsIndex | str | None = None) -> None:
        super().__init__()
        self._random = Random(int(seed) if isinstance(seed, SupportsIndex) else seed)

    def fall(self, label: str, pool: tuple[Die, ...]) -> list[int]:
        # Of Random's methods, only random() is promised to repeat across Python versions.
        return [int(self._random.random() * len(die.faces)) for die in pool]


class Replay(Thrower):
    """Follows dice that were rolled elsewhere: "3 4 6", or "DD S -" with - for a blank.

    Where only a handful's total or its number of successes matters, "=7" stands for all of it."""

    def __init__(self, faces: str | Iterable[int | str], rest: Thrower | None = None) -> None:
        """When they run out, any more are taken from `rest`."""
        super().__init__()
        typed = re.findall(r"[^\s,;]+", faces) if isinstance(faces, str) else faces
        self.unused, self._rest = [str(face) for face in typed], rest

    def roll(self, label: str, rule: str, roll: Roll[T]) -> T:
        pool = roll.pool
        if roll.sums and self.unused and self.unused[0].startswith(SUM):
            typed = self.unused.pop(0)
            result = roll.judge_sum(_sum(label, roll, typed.removeprefix(SUM)))
            self.log.append(Throw(label, rule, pool, (typed,), roll.tell(result)))
            return result
        if len(self.unused) < len(pool) and not self._rest:
            typed_so_far = zip(pool, self.unused, strict=False)
            fallen = [die.faces[_face(label, die, face)] for die, face in typed_so_far]
            raise NeedDice(label, roll, fallen, self.log)
        return super().roll(label, rule, roll)

    def fall(self, label: str, pool: tuple[Die, ...]) -> list[int]:
        faces = [_face(label, die, typed) for die, typed in zip(pool, self.unused, strict=False)]
        del self.unused[: len(pool)]
        return faces + (self._rest.fall(label, pool[len(faces) :]) if self._rest else [])

    def finish(self, refusal: str | None = None) -> None:
        """Refuse dice left over: they mean that the table and the log have parted ways.

        If the order was refused, its `refusal` says why it took none."""
        if self.unused:
            spare = quoted(" ".join(self.unused))
            if refusal:
                raise InputError(f"{refusal} So no dice are rolled; remove {spare}", "dice")
            if not any(each.dice for each in self.log):
                raise InputError(f"no dice are needed here; remove {spare}", "dice")
            raise InputError(f"the rolls were over before {spare}; remove those", "dice")


def _sum(label: str, roll: Roll[Any], typed: str) -> int:
    if typed not in map(str, roll.sums):
        span = f"from {roll.sums[0]} to {roll.sums[-1]}, not {quoted(typed)}"
        raise InputError(f"{label}: {roll.summary} should be {span}", "dice")
    return int(typed)


def _face(label: str, die: Die, typed: str) -> int:
    printed = [face or BLANK for face in die.faces]
    # A D10 is marked 0 for 10, and a pair of them reads 07 for 7 and 00 for 100.
    number = typed.lstrip("0") or {"D10": "10", "D100": "100"}.get(die.name)
    for index, face in enumerate(printed):
        # Symbols on a face have no order, but digits do.
        same = face == number if face.isdigit() else sorted(face) == sorted(typed.upper())
        if same:
            return index
    faces = ", ".join(dict.fromkeys(printed))
    raise InputError(f"{label}: a {die.name} die has no {quoted(typed)}; it shows {faces}", "dice")
