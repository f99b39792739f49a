"""The dice of a volley, hit by hit, and what they do to each of its targets."""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from wargame.kit import Book, Changes, Dice, Odds, Procedure, Reads, Step, counted, exact
from wargame.rules.great_war import damage, gunnery
from wargame.rules.great_war.damage import WRECKED, Condition, Hull
from wargame.rules.great_war.firefight import Firefight, target_path
from wargame.rules.great_war.gunnery import Salvo
from wargame.rules.great_war.units import MOST_MARKERS, Platoon


class Volley(NamedTuple):
    """Everything that is fired at one tank."""

    salvos: tuple[Salvo, ...]
    hull: Hull
    rerolls_up_to: int
    """The most markers with which a Landship still has its re-roll."""
    earlier_only: bool
    """Markers from this volley do not count as "already Damaged"."""


def _hits(dice: Dice, salvo: Salvo, count: int, need: int) -> int:
    if need <= 6 or not salvo.sevens:
        return dice.successes(salvo.label, salvo.rule, count, need)
    sixes = dice.successes(salvo.label, salvo.rule, count, 6)
    return dice.successes("Follow up each 6", "gw.seven", sixes, need - 2)


def at_tank(dice: Dice, tank: Condition, volley: Volley) -> Condition:
    """ROF is fixed by the state that the tank is in when the volley starts."""
    spared = volley.earlier_only and tank.markers <= volley.rerolls_up_to
    rerolls_up_to = MOST_MARKERS if spared else volley.rerolls_up_to
    steps: list[Step] = []
    for salvo in volley.salvos:
        count, need = salvo.rate(tank)
        steps += [(_shot_at_tank, salvo, need, volley.hull, rerolls_up_to)] * (count * salvo.guns)
    return dice.chain(tank, steps)


def _shot_at_tank(
    dice: Dice, tank: Condition, salvo: Salvo, need: int, hull: Hull, rerolls_up_to: int
) -> Condition:
    if tank == WRECKED or not dice.then(_hits, salvo, 1, need):
        return tank
    assert salvo.strike
    return damage.hit(dice, tank, salvo.strike, hull, rerolls_up_to)


def at_teams(dice: Dice, teams: int, salvos: Sequence[Salvo], rule: str, save: int) -> int:
    """How many infantry or gun teams are left."""
    steps = [(_gun_at_teams, salvo, rule, save) for salvo in salvos for _ in range(salvo.guns)]
    return dice.chain(teams, steps)


def _gun_at_teams(dice: Dice, teams: int, salvo: Salvo, rule: str, save: int) -> int:
    return max(0, teams - dice.then(_unsaved, salvo, rule, save)) if teams else 0


def _unsaved(dice: Dice, salvo: Salvo, rule: str, save: int) -> int:
    hits = _hits(dice, salvo, *salvo.full)
    unsaved = hits - dice.successes("Saves", rule, hits, save)
    if not salvo.firepower:
        return unsaved
    return dice.then(_dug_out, unsaved, salvo.firepower)


def _dug_out(dice: Dice, unsaved: int, firepower: int) -> int:
    return dice.successes("Firepower Tests", "gw.bulletproof", unsaved, firepower)


def volley_at(book: Book, tank: Platoon, fired: list[Salvo]) -> Volley:
    hull = damage.hull_of(book, tank, tank.landship)
    if not tank.landship:
        return Volley(tuple(fired), hull, 0, False)
    book.cite("gw.landship-bail", "A Landship takes a Damaged marker in place of bailing out.")
    if tank.markers > (rerolls_up_to := book.number("gw.landship.re-roll")):
        book.cite(
            "gw.landship-finished", "Being Damaged already, it has no re-roll against a kill."
        )
    else:
        book.cite("gw.landship-kill", "Until it is Damaged, a kill takes a second Firepower Test.")
    if tank.markers == MOST_MARKERS:
        book.cite("gw.third-marker", f"Each further marker is {hull.motivation}+ or destruction.")
    return Volley(
        tuple(fired), hull, rerolls_up_to, book.reading("gw.same-volley") == "earlier-only"
    )


def team_save(book: Book, target: Platoon) -> tuple[str, int]:
    """The value behind a team's save, and the score."""
    rule = "gw.save.infantry" if target.team == "infantry" else "gw.save.guns"
    book.reckon(
        rule, f"The {target.called} saves each hit on {book.number(rule)}+, or loses a team."
    )
    return rule, book.number(rule)


def tank_after(book: Book, tank: Platoon, fired: list[Salvo]) -> Odds[Condition]:
    before = damage.condition_of(tank)
    if not fired:
        return Odds.certain(before)
    return exact(at_tank, before, volley_at(book, tank, fired))


def teams_lost(book: Book, target: Platoon, fired: list[Salvo]) -> Odds[int]:
    if not fired:
        return Odds.certain(0)
    left = exact(at_teams, target.teams, tuple(fired), *team_save(book, target))
    return left.map(lambda teams: target.teams - teams)


def deadliness(book: Book, target: Platoon, fired: list[Salvo]) -> Fraction:
    """The chance that the salvos destroy a tank, or at least one team."""
    if target.is_tank:
        return tank_after(book, target, fired)[WRECKED] if fired else Fraction(0)
    return teams_lost(book, target, fired).chance(bool)


def fire(s: Firefight, book: Book) -> Procedure[Changes]:
    parts: list[Procedure[Changes]] = []
    plan = gunnery.plan(s, book)
    for place, fired in enumerate(plan.salvos):
        path, target = target_path(place), s.targets[place]
        if fired and target.is_tank:
            parts.append(partial(_at_tank, path, target, volley_at(book, target, fired)))
        elif fired:
            save = team_save(book, target)
            parts.append(partial(_at_teams, path, target, tuple(fired), save))
    return lambda dice: (*(change for part in parts for change in part(dice)), *plan.remembered)


def reads(s: Firefight) -> Reads:
    """What a target has done this turn makes no difference to those who fire at it."""
    lasting = Platoon.controls().keys() - Platoon.memory().keys()
    return {"target": lasting, "others": lasting, "guns": [*lasting, "moved", "fired"]}


def _at_tank(path: str, tank: Platoon, fired: Volley, dice: Dice) -> Changes:
    before = damage.condition_of(tank)
    return damage.changes(path, before, dice.then(at_tank, before, fired))


def _at_teams(
    path: str, target: Platoon, fired: tuple[Salvo, ...], save: tuple[str, int], dice: Dice
) -> Changes:
    return thinned(dice, path, target, dice.then(at_teams, target.teams, fired, *save))


def thinned(dice: Dice, path: str, platoon: Platoon, left: int) -> Changes:
    """The changes to a platoon that has so many teams left."""
    if left == platoon.teams:
        return ()
    dice.say(f"The {platoon.called} loses {counted(platoon.teams - left, 'team')}.")
    losses = ((f"{path}.losses", platoon.count - left),)
    return losses if left else (*losses, (f"{path}.status", "destroyed"))
