"""The whole table of a battle: a section's own board, with every unit on it."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import combinations
from math import dist
from typing import Any

from wargame.core.ground import Ground
from wargame.errors import InputError
from wargame.play.battle.battle import Battle
from wargame.play.battle.orders import CastOrder
from wargame.play.battle.position import GROUND, Position
from wargame.play.battle.script import Move
from wargame.play.battle.setup import Setup
from wargame.scene import inks
from wargame.scene.shapes import Area, Board, Handle, Label, Line, Shape, Tool
from wargame.scene.tokens import disc
from wargame.table.angles import Point, ahead
from wargame.wording import capitalised, inches

_TRAIL = inks.Ink(45, stroke=inks.PURPLE, width=2, dashed=True)
_REACH = inks.Ink(45, stroke=inks.BLUE, width=2, dashed=True)
_UNITS = inks.FRIEND.layer
_ACTED = inks.Ink(56, inks.GREEN, inks.WHITE)


def board(battle: Battle, move: Move | None = None, since: Battle | None = None) -> Board:
    """The units, under the arcs and odds of a move: the one that is to come or, given the battle
    that it was made in (`since`), the one that has just been."""
    setup, ground, before = battle.scenario, battle.ground, (since or battle).position
    table = ground.board()
    ruled = before.after(move.ready(before).declared) if move else before
    shapes, title = list(table.shapes), ""
    if move and move.order:
        with suppress(InputError):  # Orders have left the units as this section cannot draw them.
            overlay, title = _overlay(move.order, ruled, table)
            shapes += overlay
    handles = [each._replace(path=f"{GROUND}.{each.path}") for each in table.handles]
    for unit in setup.units:
        piece, side = battle.units[unit.name], setup.them if unit.enemy else setup.us
        shapes += (_with_legend(each, capitalised(side)) for each in piece.token(enemy=unit.enemy))
        stops = [before.units[unit.name], ruled.units[unit.name], *([piece] if since else [])]
        trail = [ground.centre(each.get("at")) for each in stops]
        if len(set(trail)) > 1:
            # An outline where it was, or where it will be.
            other = stops[0] if since else stops[1]
            ghost = next(each for each in other.token(enemy=False) if type(each) is Area)
            shapes += [Line(_TRAIL, trail, "Move"), Area(_TRAIL, ghost.shape)]
        if piece.fighting and any(piece.get(n) != blank for n, blank in piece.memory().items()):
            beside = ahead(ground.centre(piece.get("at")), 45, piece.radius + 0.3)
            shapes.append(Area(_ACTED, disc(beside, 0.5, 8), f"Has acted this {setup.turn_name}"))
        handles.append(Handle(f"{unit.name}.at", ground.centre(piece.get("at")), piece.radius))
    grips = [g._replace(piece=name) for name, piece in battle.units.items() for g in piece.grips()]
    grips += [each._replace(piece=f"{GROUND}.{each.piece}") for each in table.grips]

    def terrain_at(point: Point) -> str:
        return (path := table.terrain_at(point)) and f"{GROUND}.{path}"

    drawn = replace(
        table, ground=setup.ruleset.ink, shapes=shapes, terrain_at=terrain_at, title=title
    )
    return replace(drawn, handles=handles, grips=grips)


def with_reach(table: Board, battle: Battle, name: str, reach: float | None) -> Board:
    if not reach:
        return table
    ring = disc(battle.units[name].get("at"), reach, 48)
    legend = f"The furthest that it can move, {inches(reach)}"
    return replace(table, shapes=[*table.shapes, Line(_REACH, [*ring, ring[0]], legend)])


def with_chances(battle: Battle, chances: Mapping[Any, Fraction]) -> Board:
    """The table with a shaded disc at each of some positions."""
    table, spots = board(battle), {battle.ground.centre(at): n for at, n in chances.items()}
    radius = min((dist(*pair) for pair in combinations(spots, 2)), default=4) * 0.47
    discs = [Area(inks.by_chance(chance), disc(at, radius, 24)) for at, chance in spots.items()]
    labels = [Label(at, f"{float(chance):.0%}") for at, chance in spots.items()]
    return replace(table, shapes=[*discs, *labels, *table.shapes])


def brushes(setup: Setup) -> list[Tool]:
    """Tools that paint terrain on a hex map. An open table has none."""
    return [Tool(tool.label, partial(_painted, tool)) for tool in setup.ground.painting()]


def _painted(tool: Tool, point: Point) -> dict[str, Any]:
    return {f"{GROUND}.{path}": each for path, each in tool.click(point).items()}


def _overlay(order: CastOrder, position: Position, table: Board) -> tuple[list[Shape], str]:
    """What a section draws besides the ground and the units, and what it calls that."""
    section = order.section
    # A picture is of its section's first order. It says nothing of what else a lone unit does.
    if order.order is not section.orders[0] and (len(order.named) < 2 or order.absent):
        return [], ""
    if not isinstance(situation := order.situation(position), Ground):
        return [], ""
    boards = section.scene(situation).boards
    if not (own := next((each for each in boards if each.bounds == table.bounds), None)):
        return [], ""
    known = set(map(_key, situation.board().shapes))
    under = (each for each in own.shapes if not isinstance(each, Label) and each.ink.layer < _UNITS)
    return [_paler(each) for each in under if _key(each) not in known], own.title


def _paler(shape: Shape) -> Shape:
    """An odds map may cover the whole table, and here the units matter more.

    Its chances stay in the key: written on the table, one would pass for that of a shot."""
    if isinstance(shape, Area) and shape.chance is not None:
        return Area(shape.ink._replace(opacity=shape.ink.opacity * 0.55), shape.shape, shape.legend)
    return shape


def _key(shape: Shape) -> object:
    return (shape[0], tuple(shape[1])) if isinstance(shape[1], list) else shape[:2]


def _with_legend(shape: Shape, side: str) -> Shape:
    if isinstance(shape, Area) and shape.ink in (inks.FRIEND, inks.ENEMY):
        return shape._replace(legend=side)
    return shape
