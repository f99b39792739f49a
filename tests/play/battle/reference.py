"""A scenario's odds the slow and obvious way: whole units, real situations, nothing forgotten."""

import operator
import re
from collections import Counter
from fractions import Fraction
from functools import cache

import wargame
from wargame.core.rulebook import Book
from wargame.core.ruling import Forbidden
from wargame.dice import explore

_TESTS = {"is not": operator.ne, "is": operator.eq, "at least": operator.ge, "at most": operator.le}
_OWED = {"backing_off", "bolting"}
_FRESH = {"dice_spent": 0, "fired": (), "done": (), "orders_given": 0, "actions": 0}
_FRESH |= dict.fromkeys(["aware", "moved", "repaired", "assaulted"], False)


def next_turn(world):
    def fresh(piece):
        return {n: type(piece.get(n))(_FRESH[n]) for n in _FRESH.keys() & piece.controls().keys()}

    return {name: piece.model_copy(update=fresh(piece)) for name, piece in world.items()}


def paid_up(piece):
    """A forecast makes no move that is owed."""
    owed = {name: 0 for name in _OWED if vars(piece).get(name)}
    return piece.model_copy(update=owed) if owed else piece


def holds(lines, world):
    def test(text):
        name, path, verb, word = re.fullmatch(
            rf"(.+?)\.(\S+) ({'|'.join(_TESTS)}) (.+)", text
        ).groups()
        wanted = float(word) if word.isdigit() else {"yes": True, "no": False}.get(word, word)
        return _TESTS[verb](world[name].get(path.replace("at.x", "at.0")), wanted)

    return any(all(map(test, line.split(" and "))) for line in lines)


def after(scenario, action, world):
    """The chance of each world that an action leads to."""
    for path, value in action.set.items():
        name, _, field = path.partition(".")
        world = world | {name: world[name].changed({field: value})}
    if not action.section:
        return [(world, 1)]
    section = wargame.section(action.section)
    given = {n: v for n, v in world["ground"] if n in section.situation.model_fields}
    for role, who in action.cast.items():
        given[role] = world[who] if isinstance(who, str) else tuple(world[each] for each in who)
    settings = {"values": scenario.values, "readings": scenario.readings}
    situation = section.situation(**given, **action.fields, **settings).settled()
    try:
        order = section.order(action.order or section.orders[0].id)
        odds = explore(order.plan(situation, Book(situation))).fractions()
    except Forbidden as refusal:
        odds = {refusal.spent: 1}
    found = []
    for changes, chance in odds.items():
        then = situation.changed(changes)
        ground = {n: then.get(n) for n, _ in world["ground"] if n in given}
        same = all(value == world["ground"].get(n) for n, value in ground.items())
        fresh = {} if same else {"ground": world["ground"].changed(ground)}
        for role, who in action.cast.items():
            held = then.get(role)
            fresh |= {who: held} if isinstance(who, str) else dict(zip(who, held, strict=True))
        found.append((world | fresh, chance))
    return found


def search(scenario, pick):
    """The odds of each result by each option of the first step. At every later decision `pick`
    is given the options' odds and whether the choice is the enemy's, and takes one."""
    victory = scenario.victory
    dues = [
        (turn, step)
        for turn in range(1, scenario.turns + 1)
        for step in scenario.steps
        if step.first_turn <= turn <= (step.last_turn or turn)
    ]

    @cache
    def outcomes(place, option, frozen):
        step = scenario.steps[place]
        found = after(scenario, (step.options or [step])[option], dict(frozen))
        return [({n: paid_up(each) for n, each in world.items()}, p) for world, p in found]

    def by_option(index, frozen):
        turn, step = dues[index]
        if index and dues[index - 1][0] < turn:
            frozen = tuple(next_turn(dict(frozen)).items())
        if step.when and not holds(step.when, dict(frozen)):
            yield worth(index + 1, frozen)
            return
        for option in range(len(step.options) or 1):
            odds = Counter()
            for world, chance in outcomes(scenario.steps.index(step), option, frozen):
                for result, share in worth(index + 1, tuple(world.items())).items():
                    odds[result] += chance * share
            yield dict(odds)

    @cache
    def worth(index, frozen):
        ended = index == len(dues)
        if ended or victory.judged == "after-each-step":
            for result in ("lose", "win"):
                if holds(victory.get(result), dict(frozen)):
                    return {result: Fraction(1)}
        if ended:
            return {victory.otherwise: Fraction(1)}
        return pick(by_option(index, frozen), theirs(scenario, dues[index][1]))

    start = {"ground": scenario.ground, **{unit.name: unit.fields for unit in scenario.units}}
    return by_option(0, tuple(start.items()))


def scripted(scenario):
    return next(search(scenario, lambda options, _: next(options)))


def theirs(scenario, step):
    if step.by:
        return step.by == "them"
    for option in step.options:
        if option.section and (
            role := wargame.section(option.section).order(option.order or "fire").by
        ):
            who = option.cast[role]
            return scenario.enemy[who if isinstance(who, str) else who[0]]
    return False


def best(options, theirs=False):
    def score(odds):
        return odds.get("win", 0) + Fraction(odds.get("undecided", 0), 2)

    return (min if theirs else max)(options, key=score)
