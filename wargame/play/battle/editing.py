"""Building a scenario a change at a time. Each function gives a new one, checked as a file is."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import count, product
from math import dist
from typing import Any, TypeVar

from wargame import rules
from wargame.core.catalogue import games
from wargame.core.fields import Control
from wargame.core.hints import Attacks
from wargame.core.model import Model, flattened
from wargame.core.order import Order
from wargame.core.piece import Piece, Unit
from wargame.core.section import Section
from wargame.errors import InputError
from wargame.play.battle.orders import battlefield, suits
from wargame.play.battle.position import GROUND
from wargame.play.battle.scenario import Scenario
from wargame.play.battle.setup import Action, Member, Setup, Step

A = TypeVar("A", bound=Action)
_USUAL_TURNS = 8


def empty(game: str) -> Scenario:
    title, turn = f"A new battle: {games()[game].title}", games()[game].turn
    return Scenario(game=game, title=title, turns=_USUAL_TURNS, turn_name=turn)


@cache
def recruits(game: str) -> dict[str, Piece]:
    """The units that can be put on a game's table, by name: its rosters, and any that it lists."""
    ruleset, found = rules.ruleset(game), dict[str, Piece]()
    for kind in ruleset.kinds:
        if issubclass(kind, Unit):
            found |= {each.unit: each for each in kind.roster().values()}
    for name, given in games()[game].recruits.items():
        fields = dict(given)
        found[name] = ruleset.roles[fields.pop("like")].item(**fields)
    return found


def _kind_name(piece: Model) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", type(piece).__name__).capitalize()


def with_unit(scenario: Scenario, name: str, piece: Piece, *, enemy: bool) -> Scenario:
    """One more unit, on a free spot in its own half of the table, facing the other."""
    changes = {"at": next(_free_spots(scenario, enemy), piece.get("at"))}
    for grip in piece.grips()[:1]:
        changes |= grip.sets(180 if enemy else 0, grip.length)
    name = _free_name(scenario, name)
    like = scenario.ruleset.kinds[type(piece)]
    unit = Member(name=name, like=like, enemy=enemy, fields=piece.changed(changes))
    return scenario.changed({"units": (*scenario.units, unit)})


def _stem(unit: str) -> str:
    return re.sub(r"\sand\s", " & ", re.sub("[.,]", "", unit), flags=re.IGNORECASE)[:70].strip()


def _free_name(scenario: Scenario, unit: str) -> str:
    taken, stem = {GROUND, *(each.name.casefold() for each in scenario.units)}, _stem(unit)
    names = (f"{stem} {number}" if number > 1 else stem for number in count(1))
    return next(name for name in names if name.casefold() not in taken)


def names_kept_true(after: Scenario, before: Scenario) -> Scenario:
    """A unit that was named for what it was is named for what it has become."""
    kinds = {each.name: vars(each.fields).get("unit") for each in before.units}
    for index, new in enumerate(after.units):
        was, now = kinds.get(new.name), vars(new.fields).get("unit")
        named_for_it = was and re.fullmatch(rf"{re.escape(_stem(was))}( \d+)?", new.name)
        if named_for_it and now and now != was:
            after = renamed(after, index, _free_name(after, now))
    return after


def wanted(scenario: Setup) -> str:
    """What it still needs, to have odds."""
    victory = scenario.victory
    wants = {
        "Add some units.": scenario.units,
        "Add a unit to the other side.": scenario.steps or len({*scenario.enemy.values()}) == 2,
        "Say what counts as winning.": victory.win or victory.lose or victory.last_standing,
    }
    return next((text for text, there in wants.items() if not there), "")


def _free_spots(scenario: Scenario, enemy: bool) -> Iterator[Any]:
    board = scenario.ground.board()
    gap = 1 if board.locate else 3
    left, bottom, right, top = board.bounds
    for back, across in product(range(2, 6), sorted(range(-5, 6), key=abs)):
        y = 0.5 + back / 12 * (1 if enemy else -1)
        spot = board.position(
            (left + (right - left) * (0.5 + across / 12), bottom + (top - bottom) * y)
        )
        if all(dist(spot, each.fields.get("at")) >= gap for each in scenario.units):
            yield spot


def placed(scenario: Scenario, changes: Mapping[str, Any]) -> Scenario:
    """New starting values, by the paths that an umpire uses: "Panther.at", "ground.terrain"."""
    paths = {each.name: f"units.{index}.fields" for index, each in enumerate(scenario.units)}
    for index, name in enumerate(paths):
        if f"{name}.name" in changes:
            return renamed(scenario, index, changes[f"{name}.name"].strip())
    split = ((path.partition("."), value) for path, value in flattened(changes).items())
    return scenario.changed(
        {f"{paths.get(holder, GROUND)}.{rest}": value for (holder, _, rest), value in split}
    )


def _mentions(name: str) -> re.Pattern[str]:
    return re.compile(rf"(^\s*|\sand\s+){re.escape(name)}(?=\.)", re.IGNORECASE)


def renamed(scenario: Scenario, index: int, name: str) -> Scenario:
    """A unit under a new name, wherever a step or a condition speaks of it."""
    old = scenario.units[index].name

    def text(line: str) -> str:
        return _mentions(old).sub(lambda found: found[1] + name, line)

    def actor(each: Any) -> Any:
        if isinstance(each, list | tuple):
            return [actor(one) for one in each]
        return name if each.strip().casefold() == old.casefold() else each

    def action(each: A) -> A:
        fresh: dict[str, Any] = {"cast": {role: actor(who) for role, who in each.cast.items()}}
        for key in ("set", "add"):
            fresh[key] = {text(path): value for path, value in each.get(key).items()}
        if isinstance(each, Step):
            fresh |= {"when": [*map(text, each.when)], "options": [*map(action, each.options)]}
        return each.changed(fresh)

    ends = {f"victory.{key}": [*map(text, scenario.victory.get(key))] for key in ("win", "lose")}
    steps = [action(step) for step in scenario.steps]
    return scenario.changed({f"units.{index}.name": name, "steps": steps, **ends})


def without_unit(scenario: Scenario, index: int) -> Scenario:
    units = [*scenario.units]
    gone = units.pop(index)
    try:
        return scenario.changed({"units": units})
    except InputError as error:
        raise InputError(
            f"{gone.name} is still needed by {error.field}; change that first"
        ) from None


def able(scenario: Setup, role: Control) -> list[Member]:
    """The units that can fill a role."""
    return [each for each in scenario.units if isinstance(each.fields, role.item)]


def orders(scenario: Setup) -> dict[tuple[str, str], str]:
    """What to call each order of the game, by its section and its own id."""
    return {
        (section.id, order.id): f"{section.lesson.title}: {order.label}"
        for section, order in scenario.ruleset.orders
        if section.roles
    }


def unasked(section: Section[Any], order: Order[Any]) -> list[str]:
    """The roles that need no casting, since bystanders fill them."""
    return [n for n in order.bystanders or section.bystanders or () if not section.roles[n].low]


def ordered(
    scenario: Setup, action: A, section: Section[Any], order: str, before: Sequence[str]
) -> A:
    """The action with another order, with one side in the role that acts and the other side in
    the rest. The units named `before` are cast first."""
    needed = section.roles.keys() - unasked(section, section.order(order))
    if action.section.lower() == section.id and needed <= {*action.cast, *action.fields}:
        return action.changed({"order": order})
    cast: dict[str, Any] = {}
    used: list[Member] = []
    acting = section.order(order).by
    usual = _usual_cast(scenario, section, before)
    for name, role in sorted(section.roles.items(), key=lambda each: each[0] != acting):
        if name not in needed:
            continue
        free = [each for each in able(scenario, role) if each not in used]
        free.sort(key=lambda each: before.index(each.name) if each.name in before else len(before))
        if used:
            free.sort(key=lambda each: each.enemy == used[0].enemy)
        if name != acting and usual.get(acting) in [each.name for each in used]:
            free.sort(key=lambda each: each.name != usual.get(name))
        if role.kind == "list":
            chosen = [each for each in free if each.enemy == free[0].enemy][: int(role.high or 1)]
            cast[name] = [each.name for each in chosen]
        elif chosen := free[:1]:
            cast[name] = chosen[0].name
        elif name not in section.order(order).needless:
            kind = _kind_name(role.item()).lower()
            raise InputError(f"that order needs another {kind}, as {role.label}; add one first")
        used += chosen
    return action.changed({"section": section.id, "order": order, "cast": cast, "fields": {}})


def _usual_cast(scenario: Setup, section: Section[Any], before: Sequence[str]) -> dict[Any, str]:
    """As standing orders would have it, who know that a tank fires by a friendly Uhu's light."""
    hint, position = section.orders[0].hint, scenario.start()
    names = [name for name in (*before, *position.units) if name in position.units]
    ways = hint.ways if isinstance(hint, Attacks) else None
    if ways and names and suits(section, section.orders[0], unit := position.units[names[0]]):
        for way in ways(unit, battlefield(scenario, position, 1, names[0])):
            return {role: who.name for role, who in way.cast.items() if isinstance(who, Piece)}
    return {}


def _names_in(role: Any) -> list[str]:
    return [role] if isinstance(role, str) else list(role)


def recast(action: A, role: str, names: str | list[str] | None) -> A:
    """A unit that has another role changes places with one that had this role."""
    wanted, had = _names_in(names or []), _names_in(action.cast.get(role, []))
    cast: dict[str, Any] = {}
    for other, who in action.cast.items():
        kept = [each for each in _names_in(who) if each not in wanted]
        if other != role and not kept and who:
            kept = had[:1]
            wanted = [each for each in wanted if each not in kept]
        if kept or not isinstance(who, str):
            cast[other] = kept[0] if isinstance(who, str) else kept
    cast[role] = wanted if isinstance(names, list) else names
    return action.changed({"cast": {key: who for key, who in cast.items() if who is not None}})


def as_action(step: Action) -> Action:
    return Action(**{name: step.get(name) for name in Action.model_fields})


def with_option(step: Step, option: Action | None = None) -> Step:
    """The step as a decision, with one more option: unless given, a copy of its last."""
    options = step.options or (as_action(step),)
    kept = ["first_turn", "last_turn", "when", *(("label", "say", "by") if step.options else ())]
    timing = {name: step.get(name) for name in kept}
    return Step(options=(*options, option or options[-1].changed({"label": ""})), **timing)


def without_option(step: Step, index: int) -> Step:
    """A decision with one option left is a plain step again."""
    options = step.options[:index] + step.options[index + 1 :]
    if len(options) > 1:
        return step.changed({"options": options})
    return step.changed({"options": (), "by": None, **(options[0].__dict__ if options else {})})
