"""Single changes to a scenario: by path, and the ones that an umpire would try to even it up."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from itertools import count, islice, product
from math import ceil, dist
from typing import Any, NamedTuple

from wargame.core.fields import NUMERIC, Control
from wargame.core.piece import Unit
from wargame.errors import InputError, quoted, unknown
from wargame.forms.controls import field_at
from wargame.play.battle import editing, limits
from wargame.play.battle.playing import Play
from wargame.play.battle.position import GROUND
from wargame.play.battle.scenario import Scenario
from wargame.play.battle.setup import Member
from wargame.play.forecasts.forecast import Forecast
from wargame.play.learning.sweeps import spread
from wargame.table.angles import Point, ahead, bearing
from wargame.wording import counted, inches, spoken

_AXES = {".x": ".0", ".y": ".1"}
_ACROSS = 12
"""A step over the table is this share of its width: 6" on the usual one."""
_EACH_UNIT = 6
"""In a larger battle, only one of each kind on each side is changed."""


class Tweak(NamedTuple):
    words: str
    scenario: Scenario


def _in_full(scenario: Scenario, path: str) -> str:
    """The scenario's own path for "Panther.armour"."""
    if not isinstance(path, str):
        raise InputError(f"should be text such as Panther.armour, not {quoted(path)}", "path")
    holder, _, rest = path.partition(".")
    places = {each.name.casefold(): place for place, each in enumerate(scenario.units)}
    if rest[-2:] in _AXES:
        rest = rest[:-2] + _AXES[rest[-2:]]
    if rest and (place := places.get(holder.strip().casefold())) is not None:
        return f"units.{place}.{rest if rest == 'holds' else f'fields.{rest}'}"
    if path == "turns" or (rest and holder in (GROUND, "values", "readings")):
        return path
    if not rest:
        raise InputError(
            f"should be turns, or a unit and a field as in Panther.armour, not {quoted(path)}",
            "path",
        )
    raise unknown("unit", holder, [each.name for each in scenario.units], "path")


def changed(scenario: Scenario, changes: Mapping[str, Any]) -> Scenario:
    """With new values, by paths that begin with a unit's name. Another unit comes first, since it
    brings its own figures."""
    for path, value in sorted(changes.items(), key=lambda each: not each[0].endswith(".unit")):
        try:
            scenario = scenario.changed({_in_full(scenario, path): value})
        except InputError as error:
            raise InputError(error.problem, path) from None
    return scenario


def usual_values(scenario: Scenario, path: str) -> list[Any]:
    """What to try for a path when no values are given. Some paths have no such list."""
    own = _in_full(scenario, path)
    if path == "turns":
        return [*range(scenario.first_turn, min(limits.TURNS, 2 * scenario.turns) + 1)]
    if own.startswith(("values.", "readings.")) or own.endswith(("at.0", "at.1")):
        return []
    (holder, _, rest), start = path.partition("."), scenario.start()
    if rest == "holds":
        return [False, True]
    try:
        control = field_at(start[start.named(holder)], rest)
    except InputError as error:
        raise InputError(error.problem, path) from None
    if control.kind in NUMERIC:
        return spread(control)
    return {"flag": [False, True], "choice": [*control.choices]}.get(control.kind, [])


def sweepable(scenario: Scenario) -> dict[str, str]:
    """The paths that are worth sweeping, each in words."""
    found = {"turns": f"The number of {scenario.turn_name}s"}
    for unit in scenario.units:
        for name, control in unit.fields.controls().items():
            plain = control.kind in (*NUMERIC, "choice") and not control.optional
            # Another kind would bring another unit with it, unnamed.
            kind = isinstance(unit.fields, Unit) and name == unit.fields.kind_key
            if name == "unit" or (plain and not (kind or control.wear or control.memory)):
                found[f"{unit.name}.{name}"] = f"{unit.name}: {control.label}"
    return found


def _step(scenario: Scenario) -> float:
    left, _, right, _ = scenario.ground.board().bounds
    return (right - left) / _ACROSS


def _centres(scenario: Scenario) -> dict[str, Point]:
    return {each.name: scenario.ground.centre(each.fields.get("at")) for each in scenario.units}


def _nearest_enemy(scenario: Scenario, name: str, here: Point) -> Point | None:
    enemy = scenario.enemy
    others = (at for other, at in _centres(scenario).items() if enemy[other] != enemy[name])
    return min(others, key=lambda at: dist(at, here), default=None)


def _is_free(scenario: Scenario, name: str, at: Any) -> bool:
    here, room = scenario.ground.centre(at), min(2.5, _step(scenario) / 2)
    others = (there for other, there in _centres(scenario).items() if other != name)
    return scenario.ground.holds(at) and all(dist(here, there) >= room for there in others)


def grid(scenario: Scenario, name: str, spacing: float | None) -> list[Any]:
    """Free spots all over the table, so many inches or hexes apart."""
    board, ground = scenario.ground.board(), scenario.ground
    if board.locate:
        sides = ground.get("map.columns"), ground.get("map.rows")
        spots: Iterable[Any] = product(*(range(1, side + 1, int(spacing or 2)) for side in sides))
    else:
        step = spacing or _step(scenario)
        lines = (
            [round((n + 0.5) * step, 2) for n in range(ceil(side / step))]
            for side in board.bounds[2:]
        )
        spots = product(*lines)
    if len(listed := [*islice(spots, limits.SWEPT + 1)]) > limits.SWEPT:
        raise InputError(f"makes over the limit of {limits.SWEPT:,} spots; widen it", "spacing")
    return [at for at in listed if _is_free(scenario, name, at)]


def put(scenario: Scenario, name: str, at: Any) -> Scenario:
    """With a unit somewhere else, and facing its nearest enemy if it has a heading."""
    changes, enemy = {f"{name}.at": at}, _nearest_enemy(scenario, name, scenario.ground.centre(at))
    if enemy and "heading" in scenario.start().units[name].controls():
        changes[f"{name}.heading"] = round(bearing(at, enemy))
    return changed(scenario, changes)


def scales(scenario: Scenario) -> list[list[Tweak]]:
    """Every way to change one thing, each listed from its least change to its greatest."""
    forecast = Forecast(Play(scenario), rough=True)
    used = {each.path for each in forecast.ruling.basis}
    units = [*scenario.units]
    if len(units) > _EACH_UNIT:
        kinds = {(n.enemy, n.like, vars(n.fields).get("unit")): n for n in reversed(units)}
        units = [each for each in units if each in kinds.values()]
    turns = Control("turns", "Turns", "whole", scenario.turns, scenario.first_turn, limits.TURNS)
    found = [*_by_number(scenario, turns, lambda n: f"Play {counted(n, scenario.turn_name)}")]
    for unit in units:
        for control in _figures(unit, used):
            found += _by_number(scenario, control, partial(_figure_in_words, control))
        found += [[*_by_distance(scenario, unit.name, way)] for way in (1, -1)]
        for change in (_in_cover, _one_more, _one_fewer):
            with suppress(InputError):
                found.append([change(scenario, unit)])
    return [each for each in found if each]


def _figures(unit: Member, used: set[str]) -> Iterator[Control]:
    """The whole numbers that say how good it is. Of a roster's, only those that a ruling used."""
    piece = unit.fields
    for name, control in piece.controls().items():
        path, value = f"{unit.name}.{name}", piece.get(name)
        own = not (piece.figure_names() or control.wear or control.memory or control.unit == "°")
        if control.kind == "whole" and value and (own or path in used):
            label = f"{unit.name}: {control.label}"
            yield Control(path, label, "whole", value, control.low, control.high, control.step)


def _figure_in_words(control: Control, value: int) -> str:
    return f"{control.label} {value}, not {control.value}"


def _by_number(
    scenario: Scenario, control: Control, words: Callable[[int], str]
) -> Iterator[list[Tweak]]:
    """Up by as much again, and down by half."""
    assert control.low is not None and control.high is not None
    now, step = control.value, int(control.step)
    up = range(now + step, int(min(2 * now + step, control.high)) + 1, step)
    down = range(now - step, int(max(now // 2, control.low)) - 1, -step)
    for values in (up, down):
        scale = []
        for value in values[:: ceil(len(values) / 16) or 1]:
            with suppress(InputError):
                scale.append(Tweak(words(value), changed(scenario, {control.path: value})))
        yield scale


def _by_distance(scenario: Scenario, name: str, way: int) -> Iterator[Tweak]:
    board, here = scenario.ground.board(), _centres(scenario)[name]
    if not (enemy := _nearest_enemy(scenario, name, here)):
        return
    for length in (n * _step(scenario) / 2 for n in range(1, 7)):
        spot = ahead(here, bearing(here, enemy), way * length)
        at = board.position(spot) if board.locate else tuple(round(n, 1) for n in spot)
        if way * length < dist(here, enemy) and _is_free(scenario, name, at):
            how = f"to hex {spoken(at)}," if board.locate else inches(length)
            words = f"{name}: start {how} {'nearer to' if way > 0 else 'further from'} the enemy"
            yield Tweak(words, changed(scenario, {f"{name}.at": at}))


def _in_cover(scenario: Scenario, unit: Member) -> Tweak:
    what, terrain = scenario.ground.with_cover(unit.fields.get("at"))
    return Tweak(f"{unit.name}: start in {what}", changed(scenario, {"ground.terrain": terrain}))


def _twin(scenario: Scenario, unit: Member) -> Scenario:
    """The scenario with that unit under a new name."""
    taken = {each.name.casefold() for each in scenario.units}
    name = next(n for k in count(2) if (n := f"{unit.name} ({k})").casefold() not in taken)
    return editing.renamed(scenario, scenario.units.index(unit), name)


def _one_more(scenario: Scenario, unit: Member) -> Tweak:
    """It stands beside the first. In a script it does just what the first does."""
    other = _twin(scenario, unit)
    board, here = scenario.ground.board(), _centres(scenario)[unit.name]
    twin = other.units[scenario.units.index(unit)]
    beside = (board.position(ahead(here, way, _step(scenario) * 0.75)) for way in (90, 270, 0, 180))
    if not (at := next((each for each in beside if _is_free(scenario, "", each)), None)):
        raise InputError("has no room")
    steps = []
    for step, line in zip(scenario.steps, Play(other).script.lines, strict=True):
        acts = any(move.order and move.order.actors == (twin.name,) for move in line.moves)
        steps += [step, line.step] if acts else [step]
    units = (*scenario.units, twin.changed({"fields.at": at}))
    return Tweak(f"One more like {unit.name}", scenario.changed({"units": units, "steps": steps}))


def _one_fewer(scenario: Scenario, unit: Member) -> Tweak:
    """The steps that speak of it go too."""
    if sum(each.enemy == unit.enemy for each in scenario.units) == 1:
        raise InputError("is the last of its side")
    renamed = _twin(scenario, unit).steps
    steps = [
        step for step, other in zip(scenario.steps, renamed, strict=True) if _same(step, other)
    ]
    if scenario.steps and not steps:
        raise InputError("is in every step")
    units = [each for each in scenario.units if each is not unit]
    return Tweak(f"Leave out {unit.name}", scenario.changed({"units": units, "steps": steps}))


def _same(step: Any, other: Any) -> bool:
    return bool(step.model_dump(mode="json") == other.model_dump(mode="json"))
