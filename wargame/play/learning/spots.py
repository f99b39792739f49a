"""Lettered spots on the board, at just one of which the action is allowed."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import dist
from random import Random
from typing import Any, NamedTuple

from wargame.core.ruling import Ruling
from wargame.core.section import Section
from wargame.core.situation import Situation
from wargame.forms import controls
from wargame.play.learning.questions import LETTERS, Option, Question
from wargame.play.learning.settings import told, tried
from wargame.scene import inks
from wargame.scene.shapes import Area, Board, Label, Shape
from wargame.table.angles import Point, ahead

# Lengths are shares of the board's longer side.
_SCATTER, _APART, _CLEAR, _MARGIN, _DISC = 1 / 5, 1 / 9, 1 / 60, 1 / 18, 1 / 45
_TRIES = 60
_DISC_INK = inks.Ink(70, inks.YELLOW, inks.BLACK)
_NIGHT_DISC_INK = inks.Ink(70, inks.BLUE, inks.WHITE)


class _Spot(NamedTuple):
    point: Point
    situation: Situation
    ruling: Ruling
    mistake: str
    """A mistake about the clause that gets this spot wrong."""


def _size(board: Board) -> float:
    left, bottom, right, top = board.bounds
    return max(right - left, top - bottom)


def _points(board: Board, aim: str, random: Random) -> Iterator[Point]:
    """Half of them round where the piece stands, which a drill puts near an edge."""
    left, bottom, right, top = board.bounds
    size, handles = _size(board), _handles(board)
    margin = size * _MARGIN
    for count in range(_TRIES):
        x, y = random.uniform(left, right), random.uniform(bottom, top)
        if count % 2 and aim in handles:
            x, y = (random.gauss(at, size * _SCATTER * count / _TRIES) for at in handles[aim])
        point = (round(x), round(y)) if size > 20 and not board.locate else (x, y)
        others = (at for path, at in handles.items() if not path.startswith((aim, "terrain.")))
        inside = left + margin < x < right - margin and bottom + margin < y < top - margin
        if inside and all(dist(point, at) > size * _APART for at in others):
            yield point


def lay_out(
    section: Section[Any], case: Situation, rule: str, random: Random
) -> tuple[Option, ...]:
    """One good spot and the most tempting bad ones; nothing if the clause has no bearing on it."""
    aim, boards = section.lesson.aim, section.scene(case).boards
    if not boards:
        return ()
    board, size = boards[0], _size(boards[0])
    mistakes = [each for each in section.lesson.mistakes if each.rule == rule]

    def spot(point: Point) -> _Spot | None:
        if not (found := tried(section, case, {aim: board.position(point)})):
            return None
        slips = ((each.text, tried(section, found[0], each.as_if)) for each in mistakes)
        wrong = (text for text, slip in slips if slip and slip[1].allowed != found[1].allowed)
        return _Spot(point, *found, next(wrong, ""))

    def clear(each: _Spot) -> bool:
        """Whether it can be judged by eye. A hex always can."""
        nearby = (ahead(each.point, heading, size * _CLEAR) for heading in range(0, 360, 90))
        rulings = (tried(section, case, {aim: board.position(point)}) for point in nearby)
        return bool(board.locate) or all(r and r[1].allowed == each.ruling.allowed for r in rulings)

    found = list(filter(None, map(spot, _points(board, aim, random))))
    good = [each for each in found if each.ruling.allowed]
    right = next(filter(clear, sorted(good, key=lambda each: not each.mistake)), None)
    if right is None:
        return ()

    def temptation(each: _Spot) -> tuple[bool, bool, float]:
        nearest = min(dist(each.point, other.point) for other in good)
        return not each.mistake, each.ruling.reasons[0].rule != rule, nearest

    chosen = [right]
    for each in sorted((each for each in found if not each.ruling.allowed), key=temptation):
        apart = all(
            dist(each.point, other.point) > size * _APART and each.situation != other.situation
            for other in chosen
        )
        if len(chosen) < len(LETTERS) and apart and clear(each):
            chosen.append(each)
    # A clause about distance may have its say even at a spot that some other rule refuses.
    said = {reason for each in chosen for reason in each.ruling.reasons if reason.rule == rule}
    tested = len(said) > 1 or any(
        each.mistake or each.ruling.reasons[0].rule == rule for each in chosen[1:]
    )
    if len(chosen) < 3 or not tested:
        return ()
    chosen.sort(key=lambda each: each.point)
    texts = _measurements(section, [each.situation for each in chosen])
    return tuple(
        Option(text, each is right, each.situation, "" if each is right else each.mistake)
        for text, each in zip(texts, chosen, strict=True)
    )


def moved_by_aim(section: Section[Any], situations: Sequence[Situation]) -> list[str]:
    """The position in question, and the dials that measure it."""
    dials = (section.dials or {}).items()
    moved = (name for name, dial in dials if len({dial.read(s).value for s in situations}) > 1)
    return [section.lesson.aim, *moved]


def _measurements(section: Section[Any], situations: Sequence[Situation]) -> Iterator[str]:
    paths = moved_by_aim(section, situations)
    for situation in situations:
        at, *dials = (controls.control(section, situation, path) for path in paths)
        measured = (f"{each.label.lower()} {told(each, round(each.value, 1))}" for each in dials)
        yield ", ".join([f"At {told(at, at.value)}", *measured])


def spot_map(question: Question) -> tuple[Board, list[Point]]:
    """The board with the piece drawn at every spot, and where each spot is."""
    section = question.section
    boards = [section.scene(each.situation).boards[0] for each in question.options]
    lefts, bottoms, rights, tops = zip(*(each.bounds for each in boards), strict=True)
    board = replace(boards[0], bounds=(min(lefts), min(bottoms), max(rights), max(tops)))
    shapes: list[Shape] = []
    for shape in (shape for each in boards for shape in each.shapes):
        # The piece's own name moves with it, and gives way to the letter.
        fixed = not isinstance(shape, Label) or all(shape in each.shapes for each in boards)
        if fixed and shape not in shapes:
            shapes.append(shape)
    spots = [_handles(each)[section.lesson.aim] for each in boards]
    radius = _size(board) * _DISC
    ink = _NIGHT_DISC_INK if board.ground.stroke == inks.WHITE else _DISC_INK
    for letter, spot in zip(LETTERS, spots, strict=False):
        centre = spot if board.locate else ahead(spot, 45, radius * 1.7)
        shapes.append(Area(ink, [ahead(centre, angle, radius) for angle in range(0, 360, 15)]))
        shapes.append(Label(centre, letter))
    return replace(board, shapes=shapes), spots


def _handles(board: Board) -> dict[str, Point]:
    return {each.path: each.at for each in board.handles}
