"""What one hit, one mishap and one Starting Step do to a tank. Every section chains these."""

from typing import NamedTuple

from wargame.kit import (
    Book,
    Changes,
    Dice,
    Forbidden,
    Headline,
    Measure,
    Procedure,
    Verdict,
    explore,
    percent,
)
from wargame.rules.great_war.units import MOST_MARKERS, Platoon, Status

_MARKED = ("unharmed", "one-marker", "two-markers")
OUTCOMES = (*_MARKED, "bogged", "bailed", "captured", "destroyed")


class Condition(NamedTuple):
    """The fields of a tank that the dice can change."""

    status: Status = "fighting"
    markers: int = 0
    bogged: bool = False

    @property
    def name(self) -> str:
        if self.status != "fighting":
            return self.status
        return "bogged" if self.bogged else _MARKED[self.markers]


UNHARMED, WRECKED = Condition(), Condition("destroyed")


class Hull(NamedTuple):
    """How a tank takes a hit."""

    landship: bool
    motivation: int
    """Its Motivation Test, for a third marker or a second bailing; 0 if there is none to take."""


class Strike(NamedTuple):
    """A hit from shooting or bombardment."""

    armour: int
    anti_tank: int
    firepower: int
    equal: tuple[str, ...]
    under: tuple[str, ...]
    """What a save equal to the AT, or under it, comes to: Firepower Test passed, then failed."""


class Repairs(NamedTuple):
    """The score that mends each kind of harm."""

    marker: int = 0
    bailed: int = 0
    bogged: int = 0


def condition_of(tank: Platoon) -> Condition:
    return Condition(tank.status, tank.markers, tank.bogged)


def changes(path: str, before: Condition, after: Condition) -> Changes:
    fields = zip(Condition._fields, before, after, strict=True)
    return tuple((f"{path}.{name}", new) for name, old, new in fields if new != old)


def score(book: Book, platoon: Platoon, test: str) -> int:
    """What the platoon needs to pass a "skill" or a "motivation" test."""
    return book.number(f"gw.{test}.{getattr(platoon, test)}")


def hull_of(book: Book, tank: Platoon, landship: bool) -> Hull:
    tested = landship or book.value("gw.save.bailed-again")
    return Hull(landship, score(book, tank, "motivation") if tested else 0)


def repairs_of(book: Book, tank: Platoon, *kinds: str) -> Repairs:
    return Repairs(**{kind: score(book, tank, book.value(f"gw.recover.{kind}")) for kind in kinds})


def check_tank(tank: Platoon) -> None:
    if not tank.is_tank:
        raise Forbidden("gw.profiles", f"{tank.called} is not a tank: choose one that is.")
    if tank.gone:
        raise Forbidden("gw.profiles", f"The {tank.called} is {tank.status}.")


def check_mobile(tank: Platoon) -> None:
    if tank.markers:
        rule = "gw.one-marker" if tank.markers == 1 else "gw.two-markers"
        raise Forbidden(
            rule, f"The {tank.called} is Damaged, and cannot move until it is repaired."
        )
    if tank.status == "bailed":
        text = f"The {tank.called} cannot move until its crew remounts."
        raise Forbidden("gw.recover.bailed", text)
    if tank.bogged:
        raise Forbidden("gw.recover.bogged", f"The {tank.called} cannot move until it is freed.")


def armour_save(dice: Dice, rule: str, armour: int, rating: int) -> str:
    totals = range(armour + 1, armour + 7)
    table = tuple("over" if n > rating else "equal" if n == rating else "under" for n in totals)
    return dice.look_up(f"Armour save, D6 + {armour} against {rating}", rule, table)


def hit(dice: Dice, tank: Condition, strike: Strike, hull: Hull, rerolls_up_to: int) -> Condition:
    """One hit. A Landship with at most `rerolls_up_to` markers has a kill rolled again."""
    if tank == WRECKED:
        return tank
    result = dice.then(_pierce, strike)
    if result == "destroyed" and hull.landship:
        if tank.markers > rerolls_up_to:
            dice.say("There is no re-roll for a Landship that is Damaged.", "gw.landship-finished")
        elif not dice.passes("Firepower Test again", "gw.landship-kill", strike.firepower):
            dice.say("It takes a Damaged marker in place of the kill.", "gw.landship-kill")
            return marked(dice, tank, hull.motivation)
    return suffer(dice, tank, result, hull)


def _pierce(dice: Dice, strike: Strike) -> str:
    save = armour_save(dice, "gw.save.under", strike.armour, strike.anti_tank)
    if save == "over":
        return "nothing"
    passed, failed = strike.equal if save == "equal" else strike.under
    if dice.passes("Firepower Test", rule := f"gw.save.{save}", strike.firepower):
        return passed
    if failed == "nothing":
        dice.say(f"With the save {save} and the test failed, the hit does no harm.", rule)
    return failed


def suffer(dice: Dice, tank: Condition, result: str, hull: Hull) -> Condition:
    """The tank after a result of "nothing", "bailed" or "destroyed"."""
    if result == "nothing":
        return tank
    if result == "destroyed":
        return _wrecked(dice)
    if hull.landship:
        dice.say("A Landship takes a Damaged marker in place of bailing out.", "gw.landship-bail")
        return marked(dice, tank, hull.motivation)
    if tank.status == "fighting":
        dice.say("The crew bails out.")
        return tank._replace(status="bailed")
    stays = not hull.motivation or dice.passes(
        "Motivation Test", "gw.save.bailed-again", hull.motivation
    )
    return tank if stays else _wrecked(dice)


def marked(dice: Dice, tank: Condition, motivation: int) -> Condition:
    if tank.markers < MOST_MARKERS:
        return Condition(markers=tank.markers + 1)
    stays = dice.passes(
        "Motivation Test, in place of a third marker", "gw.third-marker", motivation
    )
    return tank if stays else _wrecked(dice)


def _wrecked(dice: Dice) -> Condition:
    dice.say("The tank is destroyed.")
    return WRECKED


def repair(dice: Dice, tank: Condition, needs: Repairs) -> Condition:
    """The owner's Starting Step. A crew has to be aboard to free its tank."""
    if tank.markers:
        mended = dice.successes("Repairs", "gw.repair", tank.markers, needs.marker)
        return Condition(markers=tank.markers - mended)
    if tank.status == "bailed" and dice.passes("Remount", "gw.recover.bailed", needs.bailed):
        tank = tank._replace(status="fighting")
    stuck = tank.bogged and tank.status == "fighting"
    if stuck and dice.passes("Free the tank", "gw.recover.bogged", needs.bogged):
        return UNHARMED
    return tank


def starting_step(book: Book, tank: Platoon) -> Procedure[Condition]:
    check_tank(tank)
    if tank.repaired or tank.moved or tank.fired or tank.assaulted:
        raise Forbidden("gw.repair", f"The {tank.called}'s Starting Step is over for this turn.")
    before, needs = condition_of(tank), repairs_of(book, tank, *Repairs._fields)

    def procedure(dice: Dice) -> Condition:
        if before == UNHARMED:
            dice.say(f"The {tank.called} has nothing to repair.", "gw.repair")
        return dice.then(repair, before, needs)

    return procedure


def rule_on_repair(book: Book, tank: Platoon) -> Verdict:
    odds = explore(starting_step(book, tank))
    book.confirm("gw.repair", "Repairs are tried once a turn, in the Starting Step.")
    aim, fates = "to be able to move", odds.map(lambda after: after.name)
    measures = {"tank": Measure("After the Starting Step", fates, OUTCOMES)}
    return Verdict(f"{percent(odds[UNHARMED])} {aim}", measures, Headline(aim, odds[UNHARMED]))
