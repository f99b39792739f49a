"""The whole table of a battle: a section's own board, with every unit on it."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from wargame.core.ground import Ground
from wargame.core.model import value_at
from wargame.errors import InputError
from wargame.play.battle.battle import Battle
from wargame.play.battle.orders import CastOrder
from wargame.play.battle.position import GROUND, Position
from wargame.play.battle.script import Move
from wargame.play.battle.setup import Setup
from wargame.scene import inks
from wargame.scene.shapes import Area, Board, Grid, Handle, Line, Shape, Tool
from wargame.table.angles import Point, turn
from wargame.wording import capitalised, spoken

_TRAIL = inks.Ink(45, stroke=inks.PURPLE, width=2, dashed=True)


def board(battle: Battle, move: Move | None = None, since: Battle | None = None) -> Board:
    """The units, under the arcs and odds of a move: the one that is to come or, given the battle
    that it was made in (`since`), the one that has just been."""
    setup, ground, before = battle.scenario, battle.ground, (since or battle).position
    table = ground.board()
    ruled, shapes = (
        before.after(move.ready(before).declared) if move else before,
        list(table.shapes),
    )
    if move and move.order:
        with suppress(InputError):  # Orders have left the units as this section cannot draw them.
            shapes += _overlay(move.order, ruled, table)
    handles = [each._replace(path=f"{GROUND}.{each.path}") for each in table.handles]
    for unit in setup.units:
        piece, side = battle.units[unit.name], setup.them if unit.enemy else setup.us
        shapes += (_with_legend(each, capitalised(side)) for each in piece.token(enemy=unit.enemy))
        stops = [before.units[unit.name], ruled.units[unit.name], *([piece] if since else [])]
        trail = [ground.centre(each.get("at")) for each in stops]
        if len(set(trail)) > 1:
            # An outline where it was, or where it will be.
            ghost = next(each for each in stops[not since].token(enemy=False) if type(each) is Area)
            shapes += [Line(_TRAIL, trail, "Move"), Area(_TRAIL, ghost.shape)]
        handles.append(Handle(f"{unit.name}.at", ground.centre(piece.get("at")), piece.radius))
    grips = [g._replace(piece=name) for name, piece in battle.units.items() for g in piece.grips()]
    return replace(table, ground=setup.ruleset.ink, shapes=shapes, handles=handles, grips=grips)


def brushes(setup: Setup) -> list[Tool]:
    """Tools that paint terrain on a hex map. An open table has none."""
    return [Tool(tool.label, partial(_painted, tool)) for tool in setup.ground.painting()]


def _painted(tool: Tool, point: Point) -> dict[str, Any]:
    return {f"{GROUND}.{path}": each for path, each in tool.click(point).items()}


def _overlay(order: CastOrder, position: Position, table: Board) -> list[Shape]:
    """What a section draws besides the ground and the units."""
    section = order.section
    # A picture is of its section's first order. It says nothing of what else a lone unit does.
    if order.order is not section.orders[0] and (len(order.named) < 2 or order.absent):
        return []
    if not isinstance(situation := order.situation(position), Ground):
        return []
    boards = section.scene(situation).boards
    if not (own := next((each for each in boards if each.bounds == table.bounds), None)):
        return []
    drawn = [*situation.board().shapes]
    for role in section.roles:
        held = situation.get(role)
        for piece in held if isinstance(held, tuple) else [held]:
            drawn += [*piece.token(enemy=False), *piece.token(enemy=True)]
    known = set(map(_key, drawn))
    return [shape for shape in own.shapes if _key(shape) not in known]


def _key(shape: Shape) -> object:
    return (shape[0], tuple(shape[1])) if isinstance(shape[1], list) else shape[:2]


def _with_legend(shape: Shape, side: str) -> Shape:
    if isinstance(shape, Area) and shape.ink in (inks.FRIEND, inks.ENEMY):
        return shape._replace(legend=side)
    return shape


def roll_call(battle: Battle) -> Grid:
    """What has changed about each unit since the start."""
    start = battle.scenario.start()
    rows = [
        (
            name,
            "; ".join(_differences(start.controls(name), piece) if piece != start[name] else ())
            or "As it began",
        )
        for name, piece in battle.units.items()
    ]
    return Grid("The units", ("Unit", "Now"), rows)


def _differences(start: Mapping[str, Any], piece: Any) -> Iterator[str]:
    for path, control in start.items():
        now = value_at(piece, path)
        if control.kind == "angle" and None not in (now, control.value):
            if round(turn(control.value, now)):
                yield f"{control.label}: {round(turn(0, now) if control.low else now)}°"
        elif now != control.value:
            yield control.label if now is True else f"{control.label}: {spoken(now)}"
