"""gw-assault: infantry against a tank, fought blow for blow to its end."""

from collections.abc import Iterator
from math import dist
from typing import ClassVar, Literal, NamedTuple

from wargame.kit import (
    Attacks,
    Battlefield,
    Book,
    Changes,
    Dice,
    Forbidden,
    Headline,
    Measure,
    Model,
    Odds,
    OnTable,
    Order,
    Procedure,
    Section,
    Verdict,
    Way,
    When,
    at_most,
    counted,
    explore,
    field,
    inches,
    percent,
)
from wargame.rules.great_war import damage, volley
from wargame.rules.great_war.damage import UNHARMED, WRECKED, Condition, Hull
from wargame.rules.great_war.units import MOST_MARKERS, Platoon

INFANTRY_WIN = ("tank-destroyed", "tank-captured")
TANK_WIN = ("infantry-break-off", "infantry-destroyed")
ENDS = (*INFANTRY_WIN, "tank-breaks-off", "stalemate", "no-charge", *TANK_WIN)


class Assault(OnTable):
    section: ClassVar[str] = "gw-assault"

    tank: Platoon = field(Platoon(unit="Mk IV Female", at=(11, 6), heading=270), "Tank")
    infantry: Platoon = field(Platoon(unit="Infantry", at=(7.5, 6), heading=90), "Infantry")
    attacker: Literal["infantry", "tank"] = field("infantry", "Who charges")
    tank_plan: Literal["fight", "break-off"] = field("fight", "When struck, the tank will")

    def offers(self, path: str, unit: Model) -> bool:
        return (path == "tank") == bool(unit.get("is_tank"))


def _in_reach(ground: object, book: Book, one: Platoon, other: Platoon) -> bool:
    return at_most(dist(one.at, other.at), book.length("gw.assault.reach"))


def _check(s: Assault, book: Book) -> None:
    damage.check_tank(s.tank)
    if s.infantry.is_tank:
        raise Forbidden("gw.profiles", f"{s.infantry.called} is a tank: choose infantry or guns.")
    if s.infantry.gone:
        raise Forbidden("gw.profiles", f"The {s.infantry.called} is {s.infantry.status}.")
    if s.attacker == "tank":
        damage.check_mobile(s.tank)
    if (attacker := s.get(s.attacker)).assaulted:
        raise Forbidden("gw.profiles", f"The {attacker.called} has already charged this turn.")
    if not _in_reach(s, book, s.tank, s.infantry):
        reach, apart = book.length("gw.assault.reach"), dist(s.tank.at, s.infantry.at)
        text = f"Their centres are {inches(apart, reach)} apart, and an assault is fought within"
        text += f' {reach:g}".'
        raise Forbidden("gw.assault.reach", text)


class Side(NamedTuple):
    dice: int
    """For each team."""
    need: int
    fight_on: int


class Fight(NamedTuple):
    infantry: Side
    tank: Side
    hull: Hull
    top: int
    tank_assault: int
    results: tuple[str, ...]
    """Of a save equal to the Tank Assault rating, and of one under it."""
    self_defence: bool
    fights_bogged: bool
    tank_stays: bool
    """It strikes back whenever it can, and does not break off by choice."""
    holds_out: bool
    """With one marker it is not captured when it will not strike back."""
    free_if_unhit: bool
    """A side that took no hit strikes back with no test."""


class Melee(NamedTuple):
    tank: Condition
    teams: int
    end: str = ""


def is_over(melee: Melee) -> bool:
    return bool(melee.end)


def holds(tank: Condition, fights_bogged: bool) -> bool:
    """Whether the tank still fights, causes Tank Terror, and keeps the infantry from winning."""
    stuck = tank.bogged and not fights_bogged
    return tank.status == "fighting" and tank.markers < MOST_MARKERS and not stuck


def infantry_attack(dice: Dice, start: Melee, fight: Fight, terror: int) -> Melee:
    """`terror` is the score needed to charge; 0 if there is no test."""
    if terror and not dice.passes("Tank Terror", "gw.assault-holds", terror):
        return _ended(dice, start, "no-charge", "The infantry will not charge.")
    return _fought_out(dice, start, fight)


def tank_attack(dice: Dice, start: Melee, fight: Fight) -> Melee:
    return _fought_out(dice, dice.then(_tank_strikes, start, fight), fight)


def _fought_out(dice: Dice, start: Melee, fight: Fight) -> Melee:
    melee = dice.until(start, (_exchange, fight), is_over)
    return melee if melee.end else _ended(dice, melee, "stalemate", "Neither can shift the other.")


def _exchange(dice: Dice, melee: Melee, fight: Fight) -> Melee:
    tank, hit = dice.then(_infantry_strike, melee.tank, melee.teams, fight)
    return dice.then(_tank_answers, Melee(tank, melee.teams), fight, hit)


Struck = tuple[Condition, bool]
"""The tank, and whether it has been hit in this round."""


def _infantry_strike(dice: Dice, tank: Condition, teams: int, fight: Fight) -> Struck:
    reroll = fight.self_defence and tank.status != "bailed"
    return dice.chain((tank, False), [(_blow, fight, reroll)] * (teams * fight.infantry.dice))


def _blow(dice: Dice, so_far: Struck, fight: Fight, reroll: bool) -> Struck:
    tank, need = so_far[0], fight.infantry.need
    if tank == WRECKED or not dice.passes("A team strikes", "gw.assault.to-hit", need):
        return so_far
    if reroll and not dice.passes("Self-defence MG re-roll", "gw.self-defence", need):
        return so_far
    save = damage.armour_save(dice, "gw.assault.save", fight.top, fight.tank_assault)
    result = {"over": "nothing", "equal": fight.results[0], "under": fight.results[1]}[save]
    return damage.suffer(dice, tank, result, fight.hull), True


def _strikes_back(dice: Dice, label: str, side: Side, fight: Fight, hit: bool) -> bool:
    if hit or not fight.free_if_unhit:
        return dice.passes(label, "gw.assault.fight-on", side.fight_on)
    dice.say(f"{label} with no test, having taken no hit.", "gw.assault.unhit")
    return True


def _tank_answers(dice: Dice, melee: Melee, fight: Fight, hit: bool) -> Melee:
    tank = melee.tank
    if tank == WRECKED:
        return melee._replace(end="tank-destroyed")
    if not holds(tank, fight.fights_bogged):
        rule = "gw.assault-falls" if tank.markers else ""
        return _ended(dice, melee, "tank-captured", "The tank cannot fight, and is taken.", rule)
    mobile = tank == damage.UNHARMED
    willing = fight.tank_stays or not mobile
    if willing and _strikes_back(dice, "The tank strikes back", fight.tank, fight, hit):
        return dice.then(_tank_strikes, melee, fight)
    if mobile:
        return _ended(dice, melee, "tank-breaks-off", "The tank breaks off.", "gw.break-off")
    if tank.markers and fight.holds_out:
        dice.say("It cannot leave, but the infantry cannot win while it holds.", "gw.assault-holds")
        return _infantry_answer(dice, melee, fight, hit=False)
    return _ended(
        dice, melee, "tank-captured", "It cannot break off, and is taken.", "gw.break-off"
    )


def _tank_strikes(dice: Dice, melee: Melee, fight: Fight) -> Melee:
    hits = dice.successes("The tank's blows", "gw.assault.to-hit", fight.tank.dice, fight.tank.need)
    melee = Melee(melee.tank, max(0, melee.teams - hits))
    if not melee.teams:
        return melee._replace(end="infantry-destroyed")
    return _infantry_answer(dice, melee, fight, hit=hits > 0)


def _infantry_answer(dice: Dice, melee: Melee, fight: Fight, hit: bool) -> Melee:
    if _strikes_back(dice, "The infantry strike back", fight.infantry, fight, hit):
        return melee
    return _ended(dice, melee, "infantry-break-off", "The infantry break off.")


def _ended(dice: Dice, melee: Melee, end: str, text: str, rule: str = "") -> Melee:
    dice.say(text, rule, upshot=True)
    return melee._replace(end=end)


def fight_of(s: Assault, book: Book) -> Fight:
    tank = s.tank
    book.figures("tank", tank, "top")
    tests = book.value("gw.assault.to-hit"), book.value("gw.assault.fight-on")
    infantry, crew = (
        Side(book.number("gw.assault.dice"), *(damage.score(book, side, test) for test in tests))
        for side in (s.infantry, tank)
    )
    if tank.landship and tank.mobile_fortress:
        crew = crew._replace(dice=book.number("gw.assault.fortress-dice"))
    return Fight(
        infantry,
        crew,
        damage.hull_of(book, tank, tank.landship),
        tank.top,
        book.number("gw.assault.tank-assault"),
        book.table("gw.assault.save"),
        tank.self_defence,
        tank.bogged and book.value("gw.bog.fights"),
        s.tank_plan == "fight",
        tank.landship and book.value("gw.assault.stranded") == "holds-out",
        book.value("gw.assault.unhit"),
    )


def charge(s: Assault, book: Book, fight: Fight, tank: Condition) -> Procedure[Melee]:
    start = Melee(tank, s.infantry.teams)
    if s.attacker == "tank":
        return lambda dice: dice.then(tank_attack, start, fight)
    terror = 0
    if holds(tank, fight.fights_bogged):
        terror = damage.score(book, s.infantry, book.value("gw.assault.terror"))
        book.reckon("gw.assault.terror", f"Tank Terror: the infantry need {terror}+ to charge.")
    return lambda dice: dice.then(infantry_attack, start, fight, terror)


def _explain(s: Assault, book: Book, fight: Fight) -> None:
    tank, state = s.tank, damage.condition_of(s.tank)
    blows = counted(s.infantry.teams * fight.infantry.dice, "die", "dice")
    book.reckon("gw.assault.to-hit", f"The infantry roll {blows} at {fight.infantry.need}+.")
    if tank.self_defence:
        bailed = "With its crew bailed out, the self-defence MG does nothing."
        manned = "The self-defence MG makes them re-roll each hit."
        book.cite("gw.self-defence", bailed if tank.status == "bailed" else manned)
    if tank.landship:
        book.cite("gw.landship-bail", "A hit that would bail the crew is a Damaged marker.")
    if not holds(state, fight.fights_bogged):
        rule = "gw.assault-falls" if tank.markers else "gw.break-off"
        book.cite(rule, "The tank causes no Terror and cannot fight, so the infantry will win.")
        if tank.markers:
            book.cite("gw.two-markers", "With two markers it can neither strike back nor leave.")
        return
    rule = "gw.fortress" if tank.landship and tank.mobile_fortress else "gw.assault.dice"
    blows = counted(fight.tank.dice, "die", "dice")
    book.reckon(
        rule, f"The {tank.called} rolls {blows} at {fight.tank.need}+; each hit kills a team."
    )
    if fight.free_if_unhit:
        book.confirm("gw.assault.unhit", "A side that took no hit strikes back with no test.")
    if tank.landship:
        book.cite("gw.assault-holds", "Until it has two markers, the infantry cannot win.")
    if tank.markers:
        book.cite("gw.one-marker", "With one marker it fights, but cannot move away.")
    elif state == UNHARMED:
        book.cite("gw.break-off", "While unharmed it can break off, and is not captured.")


def ends_of(odds: Odds[Melee]) -> Odds[str]:
    return odds.map(lambda result: result.end)


def _after(result: Melee) -> Condition:
    return Condition("captured") if result.end == "tank-captured" else result.tank


def resolve(s: Assault, book: Book) -> Verdict:
    _check(s, book)
    fight, teams = fight_of(s, book), s.infantry.teams
    odds = explore(charge(s, book, fight, damage.condition_of(s.tank)))
    _explain(s, book, fight)
    ends = ends_of(odds)
    fates = odds.map(lambda result: _after(result).name)
    measures = {
        "end": Measure("How the assault ends", ends, ENDS),
        "tank": Measure("The tank afterwards", fates, damage.OUTCOMES),
        "losses": Measure("Teams that the infantry lose", odds.map(lambda end: teams - end.teams)),
    }
    wins, aim = ends.chance(INFANTRY_WIN.__contains__), "that the infantry take or destroy the tank"
    text = f"The infantry take or destroy the {s.tank.called}: {percent(wins)}"
    if s.attacker == "tank":
        risk, wins = percent(wins), ends.chance(TANK_WIN.__contains__)
        aim = "that the tank drives off or destroys the infantry"
        text = (
            f"The {s.tank.called} drives off or destroys them: {percent(wins)}. It is lost: {risk}"
        )
    return Verdict(text, measures, Headline(aim, wins))


def fight_it_out(s: Assault, book: Book) -> Procedure[Changes]:
    _check(s, book)
    before = damage.condition_of(s.tank)
    assault = charge(s, book, fight_of(s, book), before)

    def procedure(dice: Dice) -> Changes:
        result = assault(dice)
        losses = volley.thinned(dice, "infantry", s.infantry, result.teams)
        return (
            *damage.changes("tank", before, _after(result)),
            *losses,
            (f"{s.attacker}.assaulted", True),
        )

    return procedure


def _each_charge(platoon: Platoon, field: Battlefield) -> Iterator[Way]:
    """These rules cover only an assault between a tank and those who are not in one."""
    attacker, defender = ("tank", "infantry") if platoon.is_tank else ("infantry", "tank")
    for enemy in field.enemies:
        if enemy.is_tank != platoon.is_tank:
            yield Way(
                {attacker: platoon, defender: enemy}, {"attacker": attacker}, enemy, "Assault"
            )


SECTION: Section[Assault] = Section(
    Assault,
    resolve,
    orders=(
        Order(
            "assault",
            "Fight it out",
            fight_it_out,
            lambda s: s.attacker,
            ways=_each_charge,
            hint=Attacks(
                When(("assaulted",), lambda platoon, _: not platoon.assaulted), near=_in_reach
            ),
        ),
    ),
    idle=lambda s: () if s.tank.landship else ("tank.markers",),
)
