"""The damage chart: a tank's states, with arrows whose chances come from the dice procedures."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import dist

from wargame.kit import (
    Area,
    Board,
    Chart,
    Grid,
    Ink,
    Label,
    Line,
    Odds,
    Point,
    Scene,
    Series,
    Shape,
    ahead,
    bearing,
    corners,
    counted,
    exact,
    inks,
    percent,
    placed,
    spoken,
)
from wargame.rules.great_war import damage, volley
from wargame.rules.great_war.damage import UNHARMED, WRECKED, Condition, Repairs
from wargame.rules.great_war.units import Platoon
from wargame.rules.great_war.volley import Volley

_BOX_WIDTH, _BOX_HEIGHT = 27, 15
_BOX = Ink(30, inks.WHITE, inks.BLACK)
_NOW = Ink(31, "#fdf3c0", inks.BLACK, width=2.5)
_FIRE, _REPAIR = Ink(40, inks.RED, inks.RED, width=2), Ink(41, inks.BLUE, inks.BLUE, width=2)
_LEFT, _MIDDLE, _RIGHT, _TOP, _BOTTOM = 14.5, 54, 93.5, 46, 10
_MEANING = {
    "unharmed": "can move",
    "one-marker": "cannot move",
    "two-markers": "cannot act",
    "bogged": "cannot move",
    "bailed": "cannot act",
    "destroyed": "a wreck",
}


def draw(
    tank: Platoon, fired: Volley, needs: Repairs, histories: Sequence[Sequence[Odds[Condition]]]
) -> Scene:
    states = _states(tank)
    lines = [
        Series(name, range(len(history)), [float(1 - odds[WRECKED]) for odds in history])
        for name, history in zip(("Survives", "Without the Landship rule"), histories, strict=False)
    ]
    mobile = [float(odds[UNHARMED]) for odds in histories[0]]
    lines.append(Series("Survives, able to move", range(len(mobile)), mobile))
    return Scene(
        [_diagram(tank, states, fired, needs, histories[0])],
        [Chart("Survival, turn by turn", "Turns of fire and repair", lines)],
        [_one_hit(tank, list(states), fired)],
    )


def _states(tank: Platoon) -> dict[Condition, Point]:
    """Where each state's box goes, from whole to wrecked."""
    if tank.landship:
        row = [Condition(markers=markers) for markers in range(3)]
    elif tank.bogged:
        row = [UNHARMED, Condition(bogged=True), Condition("bailed", bogged=True)]
    else:
        row = [UNHARMED, Condition("bailed")]
    places = (_LEFT, _MIDDLE, _RIGHT) if len(row) == 3 else (_LEFT, _RIGHT)
    boxes: dict[Condition, Point] = {state: (x, _TOP) for state, x in zip(row, places, strict=True)}
    return boxes | {WRECKED: (_MIDDLE, _BOTTOM)}


def _named(odds: Odds[Condition]) -> Odds[str]:
    return odds.map(lambda state: state.name)


def _diagram(
    tank: Platoon,
    states: dict[Condition, Point],
    fired: Volley,
    needs: Repairs,
    history: Sequence[Odds[Condition]],
) -> Board:
    shapes: list[Shape] = []
    now, end = damage.condition_of(tank).name, _named(history[-1])
    for state, (x, y) in states.items():
        box = corners((x, y), 0, _BOX_HEIGHT, _BOX_WIDTH)
        shapes += [
            Area(_NOW, box, "Where it is now") if state.name == now else Area(_BOX, box),
            Label((x, y + 4.3), spoken(state.name).capitalize()),
            Label((x, y), _MEANING[state.name]),
            Label((x, y - 4.3), percent(end[state.name]), reveals=True),
        ]
        moves = (
            (_FIRE, "One volley", _named(exact(volley.at_tank, state, fired))),
            (_REPAIR, "One Starting Step", _named(exact(damage.repair, state, needs))),
        )
        for ink, legend, odds in moves:
            for other, there in states.items():
                if other != state and odds[other.name]:
                    shapes += _arrow(ink, legend, (x, y), there, percent(odds[other.name]))
    span = counted(len(history) - 1, "turn")
    title = f"The damage chart. Each box has the chance of being there after {span}"
    return Board((-1, 0, 109, 73), shapes, title, inks.PAPER, view="The damage chart")


def _route(start: Point, end: Point) -> list[Point]:
    """From box to box: fire runs right and down, and repairs run back."""
    (x, y), (end_x, end_y) = start, end
    half, way = _BOX_HEIGHT / 2, 1 if end_x > x else -1
    if end_y != y:
        if end_x == x:
            return [(x, y - half), (x, end_y + half)]
        return [(x, y - half), (x, end_y), (end_x - way * _BOX_WIDTH / 2, end_y)]
    if _MIDDLE in (x, end_x):
        level = y + way * 3
        return [(x + way * _BOX_WIDTH / 2, level), (end_x - way * _BOX_WIDTH / 2, level)]
    # Past the middle box, over the top: fire on the outside.
    inset, level = (-4, y + half + 13) if way > 0 else (4, y + half + 6)
    first, last = x + way * inset, end_x - way * inset
    return [(first, y + half), (first, level), (last, level), (last, y + half)]


def _arrow(ink: Ink, legend: str, start: Point, end: Point, chance: str) -> Iterator[Shape]:
    route = _route(start, end)
    *_, before, tip = route
    heading = bearing(before, tip)
    yield Line(ink, [*route[:-1], ahead(tip, heading, -2)], legend)
    yield Area(ink, placed(tip, heading, [(-0.3, 0), (-2.4, 1), (-2.4, -1)]))
    (x, y), (next_x, next_y) = max(pairwise(route), key=lambda leg: dist(*leg))
    if x == next_x:
        at = x + 6, (y + next_y) / 2
    else:
        below = len(route) == 2 and next_x < x
        at = (x + next_x) / 2, y + (-3.2 if below else 3)
    yield Label(at, chance, reveals=True)


def _one_hit(tank: Platoon, states: Sequence[Condition], fired: Volley) -> Grid:
    """The rule behind the arrows, for the first weapon that fires."""
    strike = fired.salvos[0].strike
    assert strike
    rows = []
    for state in states[:-1]:
        odds = _named(exact(damage.hit, state, strike, fired.hull, fired.rerolls_up_to))
        chances = (str(odds[other.name] or "–") for other in states)
        rows.append([spoken(state.name).capitalize(), *chances])
    now = [state.name for state in states].index(damage.condition_of(tank).name)
    title = f"One hit at AT {strike.anti_tank} and firepower {strike.firepower}+"
    return Grid(title, ["From", *(f"to {spoken(state.name)}" for state in states)], rows, now)
