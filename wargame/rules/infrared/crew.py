"""The orders that the night sections share, and the rulings on them."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import groupby
from typing import Any

from wargame.kit import (
    Attacks,
    Battlefield,
    Book,
    Changes,
    Dial,
    Dice,
    Headline,
    Measure,
    Order,
    Plan,
    Procedure,
    Side,
    Verdict,
    Way,
    Ways,
    When,
    bearing_dial,
    counted,
    distance_dial,
    in_sight,
    outcome,
    percent,
    refusal,
    those_that_apply,
    unlisted,
)
from wargame.rules.infrared import checks, drill, driving, firing, issue, light, sighting
from wargame.rules.infrared.night import (
    LAMPS,
    LIGHTS_THE_TARGET,
    OUT_OF_THE_LIGHT,
    Crewed,
    Night,
    check_action_left,
)
from wargame.rules.infrared.units import PORTABLE, Piece

BYSTANDERS: dict[str, Side] = {"friends": "friends", "enemies": "enemies"}
_AT_A_TARGET = "engage", "sight", "look", "direct", "fire", "fire-lmg"
"""These take no light off the target, so other lamps matter only if their own does not light it."""
_ACTION_LEFT = When(("actions",), lambda unit, book: not refusal(check_action_left, book, unit))


def order(
    id: str,
    label: str,
    work_out: Callable[[Any, Book], Plan],
    by: str,
    *,
    needs_rig: bool = True,
    **more: Any,
) -> Order[Any]:
    """An order on the night table. Each takes a lawful rig, and an action if it spends one."""
    minded = id in _AT_A_TARGET

    def checked(s: Night, book: Book) -> Plan:
        if minded and not light.lit_by(s, Book(s), map(s.piece, s.roles), s.target.at):
            book.asked_bystanders = True
        issue.check_rigs(s, book, needed=needs_rig)
        return _affordable(s, book, work_out(s, book))

    def plan(s: Night, book: Book) -> Procedure[Changes]:
        action = checked(s, book)

        def procedure(dice: Dice) -> Changes:
            dice.say(action.text, action.rule)
            changes = action.results[dice.then(outcome, action.roll)]
            if lost := s.after(changes).lapses():
                dice.say(OUT_OF_THE_LIGHT.text, OUT_OF_THE_LIGHT.rule)
            return tuple({**changes, **lost}.items())

        return procedure

    more.setdefault("resolver", lambda s, book: _one_action(checked(s, book), book))
    reads: dict[str, tuple[str, ...]] = dict.fromkeys(BYSTANDERS, LAMPS)
    if minded:
        reads, more["minds"] = reads | {"target": ("status",)}, LIGHTS_THE_TARGET
    return Order(id, label, plan, by, reads=lambda _: reads, **more)


def _affordable(s: Night, book: Book, action: Plan) -> Plan:
    for path in action.results[action.wanted]:
        if path.endswith(".actions"):
            check_action_left(book, s.piece(path.removesuffix(".actions")))
    return action


def at_each_enemy(night: type[Night], *, by_eye: bool = False) -> Ways:
    """For a unit with the section's own rig or, `by_eye`, with none."""

    def ways(unit: Piece, field: Battlefield) -> Iterator[Way]:
        if unit.system is night.system or (by_eye and not unit.system):
            keys = {} if unit.system else {"unaided": True}
            for enemy in field.enemies:
                yield Way({night.bearer: unit, "target": enemy}, keys, enemy)

    return ways


def with_small_arms(ways: Ways, *, always: bool = False) -> Ways:
    """The rules stop at the hit, and a battle counts a hit as a loss. So a rifle, or `always` the
    weapon in question, is not offered a vehicle."""

    def soft(unit: Piece, field: Battlefield) -> Iterator[Way]:
        heavy = unit.is_vehicle or unit.kind == "gun" or unit.weapon == "at-gun"
        for way in ways(unit, field):
            at_vehicle = isinstance(way.target, Piece) and way.target.is_vehicle
            if (heavy and not always) or not at_vehicle:
                yield way

    return soft


def alone(night: type[Night]) -> Ways:
    return lambda unit, _: [Way({night.bearer: unit})] if unit.system is night.system else []


def _switching(night: type[Night], unit: Piece, field: Battlefield) -> Iterator[Way]:
    label = "Switch the lamps off" if light.shining(field.book, unit) else "Switch the lamp on"
    return (way._replace(label=label) for way in alone(night)(unit, field))


def _needless(night: type[Night], *roles: str) -> tuple[str, ...]:
    """These roles, and the shooter's if he is not the bearer: what a bearer's order can spare."""
    return roles if night.shooter == night.bearer else (*roles, night.shooter)


def engage(
    night: type[Night], rule_on_the_drill: Callable[[Any, Book], Verdict], ways: Ways
) -> Order[Any]:
    """A battle lists the drill's actions one by one. The `ways` are for standing orders."""

    def resolver(s: Night, book: Book) -> Verdict:
        issue.check_rigs(s, book, needed=False)
        return rule_on_the_drill(s, book)

    hint = Attacks(_ACTION_LEFT, ways, in_sight, drill=True)
    return order(
        "engage",
        "Next in the drill",
        drill.next_action,
        night.shooter,
        needs_rig=False,
        resolver=resolver,
        hint=hint,
    )


def swing(night: type[Night], label: str) -> Order[Any]:
    ways = at_each_enemy(night)
    return order("swing", label, sighting.swing, night.bearer, ways=ways, needless=_needless(night))


def drivers_orders(
    night: type[Night], label: str = "Drive", drive: Callable[[Any, Book], Plan] = driving.drive
) -> tuple[Order[Any], ...]:
    by = night.bearer
    own: dict[str, Any] = {"ways": alone(night), "needless": _needless(night, "target")}
    hint = driving.marching(by, lambda unit: unit.system is night.system, _ACTION_LEFT)
    return (
        order("drive", label, drive, by, hint=hint, **own),
        order("guide", "Guide driver", driving.guide, by, offered=_driver_is_blind, **own),
        order(
            "driver-sights",
            "Driver sights",
            sighting.driver_sights,
            by,
            ways=at_each_enemy(night),
            needless=_needless(night),
        ),
    )


def common_orders(night: type[Night], *, by_eye: bool = False) -> tuple[Order[Any], ...]:
    """A battle lists a shooter's orders in the section of his own rig, and so not in the Uhu's.
    Those of a unit that has no rig are listed in the section that takes it `by_eye`."""
    listed = night.shooter == night.bearer
    looking = at_each_enemy(night, by_eye=by_eye) if listed else unlisted
    flipped = {"friends": "enemies", "enemies": "friends"}
    return (
        order("look", "Sight by eye", sighting.look, night.shooter, needs_rig=False, ways=looking),
        order(
            "switch",
            "Lamp on/off",
            sighting.switch,
            night.bearer,
            ways=partial(_switching, night),
            needless=_needless(night, "target"),
        ),
        order(
            "target-moves",
            "Target moves",
            driving.target_moves,
            "target",
            needs_rig=False,
            needless=_needless(night, night.bearer),
            bystanders=flipped,
            ways=_without_a_driver if by_eye else unlisted,
            hint=driving.marching("target", _has_no_driver, _ACTION_LEFT, unaided=True)
            if by_eye
            else None,
        ),
        order(
            "shoot-back",
            "Target shoots back",
            firing.shoot_back,
            "target",
            offered=_target_has_a_rig,
            bystanders=flipped,
        ),
        order(
            "fire-at-lamp",
            "Fire at its lamp",
            firing.fire_at_lamp,
            night.shooter,
            offered=_target_has_a_rig,
            ways=at_each_enemy(night) if listed else unlisted,
        ),
    )


def _without_a_driver(unit: Piece, field: Battlefield) -> Iterator[Way]:
    """A unit that has no vehicle's rig moves as any target does."""
    if _has_no_driver(unit):
        yield Way({"target": unit}, {"unaided": True}, label="Move")


def _has_no_driver(unit: Piece) -> bool:
    return unit.system in (None, PORTABLE)


def _driver_is_blind(s: Night) -> bool:
    return not light.driver_sees(s.piece(s.bearer))


def _target_has_a_rig(s: Night) -> bool:
    return s.target.system is not None


def engagement(s: Night, book: Book) -> tuple[drill.Drill, dict[str, Measure]]:
    """The drill, and the odds of its rolls, of a first hit in time, and of the enemy's answer."""
    planned = drill.plan(s, book)
    _affordable(s, book, planned.first[0])
    measures: dict[str, Measure] = {}
    for action in reversed(planned.first):
        measures |= action.measures()
    turns = _turns(book, s.within)
    odds = planned.history(s.within)[-1].map(lambda hit: "hit" if hit else "miss")
    title = f"A first hit within {counted(s.within, 'action')} ({turns})"
    measures["first-hit"] = Measure(title, odds, ("hit", "miss"))
    lit, bearer = planned.firing, planned.firing.piece(s.bearer)
    if light.sees_lamp(lit, book, s.target, bearer):
        answer = firing.shoot_back(lit, book)
        book.cite(answer.rule, answer.text)
        measures["shot-at-lamp"] = Measure("If it shoots back", answer.odds, tuple(answer.results))
    elif light.shining(book, bearer):
        blind = "no lamp shines at it" if light.has_imager(book, s.target) else "it has no imager"
        book.cite("ir.active", f"The target cannot shoot back at the lamp: {blind}.")
    return planned, measures


def aside(action: Plan, book: Book) -> dict[str, Measure]:
    """Cites a roll that is no part of the drill, and gives its odds."""
    book.cite(action.rule, action.text)
    return action.measures()


def _turns(book: Book, actions: int) -> str:
    return counted(-(-actions // book.number("ir.actions-a-turn")), "turn")


def needs(action: Plan) -> str:
    need = action.test.need if action.test else None
    return "" if need is None else checks.or_less(need)


def sequence(planned: drill.Drill) -> str:
    """The actions up to the first shot: "Swing ×2, sight, direct, fire"."""
    runs = [(verb, len(list(run))) for verb, run in groupby(each.verb for each in planned.first)]
    return ", ".join(f"{verb} ×{n}" if n > 1 else verb for verb, n in runs).capitalize()


def first_hit(s: Crewed, book: Book) -> Verdict:
    planned, measures = engagement(s, book)
    if s.availability is not None:
        measures |= aside(issue.availability(s, book, s.availability), book)
    shot, chance = needs(planned.first[-1]), measures["first-hit"].odds["hit"]
    label = f"of a first hit within {counted(s.within, 'action')}"
    text = (
        f"{sequence(planned)}: {percent(chance)} chance {label}, the shot needing {shot} "
        f"({checks.low_is_good(book, checks.TO_HIT)})."
    )
    return Verdict(text, measures, Headline(label, chance), shot)


def _one_action(action: Plan, book: Book) -> Verdict:
    book.cite(action.rule, action.text)
    if not (test := action.test):
        return Verdict(action.text, {})
    chance = action.odds[action.wanted]
    text = f"{percent(chance)} chance {test.purpose}"
    if need := needs(action):
        text += f", needing {need} ({checks.low_is_good(book, test.title)})"
    return Verdict(f"{text}.", action.measures(), Headline(test.purpose, chance), need)


def idle(s: Night) -> list[str]:
    """The controls that nobody on this table has the equipment for."""
    unarmed = not s.target.system
    return those_that_apply({"enemy_to_hit": unarmed, "gut": unarmed, "turn_to": s.turn_to is None})


def dials(night: type[Night]) -> dict[str, Dial[Any]]:
    return {
        "bearing": bearing_dial(night.bearer, "target"),
        "distance": distance_dial(night.bearer, "target", 60),
    }
