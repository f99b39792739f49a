"""The dice of a move over the ground on its path, and of a crossing that takes many turns.

A place on the path is given by the inches that are `left` from there to the line.
"""

from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from wargame.kit import Dice, Odds, at_most, chained
from wargame.rules.great_war import damage
from wargame.rules.great_war.damage import UNHARMED, Condition, Repairs

LONGEST = 40
_NEGLIGIBLE = Fraction(1, 200)


class BadGround(NamedTuple):
    enters: float
    leaves: float
    check: int
    """The score for a Bog Check; 0 if it calls for none."""
    rule: str


class Course(NamedTuple):
    """How one platoon moves over the ground between it and the line."""

    pace: float
    stop: float
    """Where something that it cannot enter ends the path; 0 if nothing does."""
    landship: bool = False
    bad: tuple[BadGround, ...] = ()
    slow: float = 0
    """The longest move that touches bad ground."""
    wide_tracks: int = 0
    """The score that frees it after a failed check; 0 if it has no such roll."""
    move_lost: bool = False

    @property
    def has_checks(self) -> bool:
        return any(each.check for each in self.bad)

    def met(self, left: float, length: float) -> list[BadGround]:
        """The bad ground on a move. One that only reaches its edge, or starts there, is clear."""
        end = max(left - length, self.stop)
        return [
            each
            for each in self.bad
            if not (at_most(each.enters, end) or at_most(left, each.leaves))
        ]


class Push(NamedTuple):
    extra: float
    results: tuple[str, ...]
    """For each face of the Skill Test: "bogs", "fails" or "passes"."""
    wide_tracks: int
    always_checks: bool
    """The further Bog Check comes before the Skill Test, not after a pass."""


class Leg(NamedTuple):
    """A move, or the push after it, with the hardest Bog Check on its way."""

    length: float
    clear: float = 0
    """How far it goes before the ground that takes the check."""
    check: int = 0
    rule: str = ""


def _leg(course: Course, left: float, length: float) -> Leg:
    if not (checks := [each for each in course.met(left, length) if each.check]):
        return Leg(length)
    worst = max(checks, key=lambda each: (each.check, each.enters))
    return Leg(length, round(max(0, left - worst.enters), 6), worst.check, worst.rule)


def _clear(course: Course, left: float, length: float) -> float:
    """As much of a move as stays out of bad ground."""
    edges = (round(max(0, left - each.enters), 6) for each in course.met(left, length))
    return min(edges, default=length)


def legs(course: Course, left: float, push: Push | None) -> tuple[Leg, Leg | None]:
    """The next move, and its push unless that would gain nothing.

    A tank that is too fast for bad ground ahead stops at the edge of it, where that is further.
    """
    if not course.bad:
        arrives = at_most(left - course.pace, course.stop)
        return Leg(course.pace), Leg(push.extra) if push and not arrives else None
    pace = max(_clear(course, left, course.pace), course.slow)
    move, then = _leg(course, left, pace), round(left - pace, 6)
    if not push or at_most(then, course.stop):
        return move, None
    extra = push.extra if at_most(pace, course.slow) else _clear(course, then, push.extra)
    return move, _leg(course, then, extra) if extra or not push.extra else None


class Tracks(NamedTuple):
    """The part of a `Course` that the dice go by."""

    landship: bool
    wide_tracks: int
    move_lost: bool


def _sticks(dice: Dice, landship: bool, wide_tracks: int) -> Condition:
    if wide_tracks and dice.passes("Wide Tracks", "gw.bog.wide-tracks", wide_tracks):
        return UNHARMED
    if landship:
        dice.say("It takes a Damaged marker in place of bogging.", "gw.landship-bog")
        return Condition(markers=1)
    dice.say("It bogs down.")
    return Condition(bogged=True)


def _bog_check(dice: Dice, leg: Leg, tracks: Tracks) -> Condition:
    if not leg.check or dice.passes("Bog Check", leg.rule, leg.check):
        return UNHARMED
    return _sticks(dice, tracks.landship, tracks.wide_tracks)


def _roll_move(
    dice: Dice, move: Leg, more: Leg | None, tracks: Tracks, push: Push | None
) -> tuple[float, Condition]:
    """The inches covered in one turn, and the state that they leave the tank in."""
    if (tank := dice.then(_bog_check, move, tracks)) != UNHARMED:
        return move.clear if tracks.move_lost else move.length, tank
    if not (push and more):
        return move.length, tank
    if push.always_checks and (tank := dice.then(_bog_check, more, tracks)) != UNHARMED:
        return move.length + more.clear, tank
    result = dice.look_up("Push It", "gw.push-it", push.results)
    if result == "bogs":
        return move.length, _sticks(dice, tracks.landship, push.wide_tracks)
    if result == "fails":
        return move.length, tank
    if not push.always_checks and (tank := dice.then(_bog_check, more, tracks)) != UNHARMED:
        return move.length + more.clear, tank
    return move.length + more.length, tank


def advance(dice: Dice, left: float, course: Course, push: Push | None) -> tuple[float, Condition]:
    """One turn's move, which stops at the line or at what cannot be entered."""
    tracks = Tracks(course.landship, course.wide_tracks, course.move_lost)
    move, more = legs(course, left, push)
    moved, tank = dice.then(_roll_move, move, more, tracks, push)
    room = round(left - course.stop, 6)
    return room if at_most(room, moved) else moved, tank


class Progress(NamedTuple):
    left: float
    tank: Condition


ACROSS = Progress(0, UNHARMED)


def play_turn(
    dice: Dice, so_far: Progress, course: Course, push: Push | None, needs: Repairs
) -> Progress:
    if so_far == ACROSS:
        return so_far
    if (tank := dice.then(damage.repair, so_far.tank, needs)) != UNHARMED:
        return Progress(so_far.left, tank)
    moved, tank = advance(dice, so_far.left, course, push)
    left = round(so_far.left - moved, 6)
    return Progress(left, tank) if left else ACROSS


@lru_cache(maxsize=256)
def turns_needed(
    left: float, course: Course, push: Push | None, needs: Repairs, allowed: int
) -> Odds[int | str]:
    """The turn on which the tank gets across.

    A crossing has no last turn, so the tail is counted together as "later". That starts after the
    turns allowed, once it has become negligible, and after `LONGEST` at the latest.
    """
    so_far = Odds.certain(Progress(left, UNHARMED))
    chances: dict[int | str, Fraction] = {}
    later = Fraction(1)
    for turn in () if course.stop else range(1, LONGEST + 1):
        so_far = chained(so_far, [(play_turn, course, push, needs)])
        before, later = later, 1 - so_far[ACROSS]
        chances[turn] = before - later
        if not later or (turn >= allowed and later < _NEGLIGIBLE):
            break
    return Odds.from_chances({**chances, "later": later})
