"""coc-infantry (15.2, 15.2.1): a vehicle fires for effect at a team, or shells a building."""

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
    Odds,
    Order,
    Procedure,
    Section,
    Tally,
    Terrain,
    Verdict,
    Way,
    When,
    at_most,
    bearing_dial,
    counted,
    distance_dial,
    exact,
    field,
    in_sight,
    percent,
    spoken,
    worked_out,
)
from wargame.rules.chain_of_command import firing, turrets, units
from wargame.rules.chain_of_command.cover import TEAM_COVER, in_cover
from wargame.rules.chain_of_command.firing import Band, Firing
from wargame.rules.chain_of_command.units import Choice, Team, TeamCover, Vehicle, Weapon, armament

FATES = ("unharmed", "shocked", "men-lost", "pinned", "wiped-out")


class Infantry(Firing):
    """One of a vehicle's weapons against an infantry team, or the building nearest to it."""

    section: ClassVar[str] = "coc-infantry"

    firer: Vehicle = field(Vehicle(unit="Panther", at=(16, 6)), "Firer")
    weapon: Choice = field("heaviest", "Weapon")
    target: Team = field(Team(at=(22, 19)), "Target")
    firing_at: Literal["team", "nearest-building"] = field("team", "Firing at")


class Volley(NamedTuple):
    """The numbers for one weapon against one team."""

    firepower: int
    need: int
    rule: str
    """The value that gives the number needed."""
    cover: TeamCover
    effects: tuple[str, ...]
    bonus: str = "nothing"
    """What Storm of Steel adds."""


def ready(s: Infantry, book: Book) -> Weapon:
    weapon = firing.chosen(book, s.firer, s.weapon, lambda each: each.kind != "gun" or s.firer.he)
    if weapon.kind == "gun":
        book.figures("firer", s.firer, "he")
        if not s.firer.he:
            raise Forbidden("coc.he", f"The {s.firer.called}'s main gun has no HE dice.")
    firing.check_ready(s, book, weapon)
    return weapon


def empty_building(s: Infantry) -> Terrain | None:
    """The building being fired at, if it is the nearest to the team but does not hold it."""
    if s.firing_at == "team":
        return None
    buildings = (each for each in s.terrain if each.kind == "building")
    nearest = min(buildings, key=lambda each: each.block.distance(s.target.at), default=None)
    return None if nearest and s.target.alive and nearest.block.holds(s.target.at) else nearest


def close_range(book: Book, weapon: Weapon) -> float | None:
    """How far close range runs; None if it has no end."""
    return None if weapon.kind == "gun" else book.length(f"coc.close-range.{weapon.kind}")


def is_close(book: Book, weapon: Weapon, distance: float) -> bool:
    return (limit := close_range(book, weapon)) is None or at_most(distance, limit)


def volley_for(
    s: Infantry, book: Book, weapon: Weapon, band: Band, cover: TeamCover | None, close: bool
) -> Volley:
    """The dice for a target in this band, cover and range. A building has no cover."""
    moved = firing.dice_moved(s, book, weapon, band)
    cover = _against(book, weapon, cover) if cover else "open"
    if weapon.kind == "gun":
        count, rule, bonus = s.firer.he, "coc.hit.he", book.value("coc.storm-of-steel")
        book.cite("coc.he", "HE is always at close range, and ignores the target's quality.")
        counts = "nothing is counted for it" if bonus == "nothing" else f"taken as {spoken(bonus)}"
        book.cite("coc.storm-of-steel", f"Storm of Steel applies. Its effect is unknown: {counts}.")
    else:
        count, bonus = book.number(f"coc.firepower.{weapon.kind}"), "nothing"
        rule = f"coc.hit.{'close' if close else 'long'}.{s.target.quality}"
        where = "at close range" if close else "beyond close range"
        book.reckon(rule, f"Hitting {s.target.quality} troops {where} takes {book.number(rule)}+.")
    if moved and weapon.slot != "main-gun" and moved > book.number("coc.movement.mg-full"):
        book.reckon("coc.moving", f"It rolls only half of its {counted(count, 'die', 'dice')}.")
        count //= 2
    if (moved or band.turret_turns) and book.reading("coc.penalty-scope") == "all-fire":
        turrets.list_penalties(book, s.firer.turret_speed, band, moved)
    need = book.number(rule) - book.total("to hit")
    return Volley(count, need, rule, cover, book.table(f"coc.hit-effect.{cover}"), bonus)


def _against(book: Book, weapon: Weapon, cover: TeamCover) -> TeamCover:
    """The cover that counts against this weapon."""
    if weapon.slot == "hull-mg":
        if cover != "open":
            text = f"The {weapon.name} can only suppress a team {in_cover(cover)}."
            raise Forbidden("coc.hull-mg", text)
        book.confirm(
            "coc.hull-mg", f"The team is in the open, so the {weapon.name} may fire to kill."
        )
    elif weapon.slot == "coaxial-mg":
        book.confirm(
            "coc.coaxial", "The gunner may fire his MG for effect, in place of the main gun."
        )
    elif weapon.kind != "top-mg":
        level = TEAM_COVER.levels.index(cover) - book.number("coc.cover-lowered")
        lowered = TEAM_COVER.levels[max(0, level)]
        rule, name = ("coc.he", "HE") if weapon.kind == "gun" else ("coc.heavy-mg", weapon.name)
        if lowered == cover:
            book.cite(rule, f"The team is {in_cover(cover)}, and {name} fire lowers it no further.")
        else:
            book.cite(rule, f"Against {name} fire, {cover} cover counts as {lowered}.")
        return lowered
    return cover


def roll_hits(dice: Dice, volley: Volley) -> int:
    count, need, rule = volley.firepower, volley.need, volley.rule
    if volley.bonus != "re-roll-ones":
        return dice.successes("To hit", rule, count, need)
    faces = tuple("hit" if pips >= need else "one" if pips == 1 else "" for pips in range(1, 7))
    made, ones = dice.tally("To hit", rule, count, faces, ("hit", "one"))
    return made + dice.successes("Storm of Steel", "coc.storm-of-steel", ones, need)


def _effects(volley: Volley, made: int) -> Tally:
    return Tally(made, len(volley.effects), volley.effects, ("kill", "shock"))


def _extra_shock(volley: Volley, made: int) -> bool:
    return made > 0 and volley.bonus == "extra-shock"


def _odds(volley: Volley) -> Odds[tuple[int, int]]:
    """A big gun has thousands of paths, so each number of hits is taken whole."""

    def after(made: int) -> Odds[tuple[int, int]]:
        extra = _extra_shock(volley, made)
        return _effects(volley, made).odds().map(lambda result: (result[0], result[1] + extra))

    return exact(roll_hits, volley).then(after)


@worked_out(_odds)
def casualties(dice: Dice, volley: Volley) -> tuple[int, int]:
    """Kills and shock."""
    made, rule = dice.then(roll_hits, volley), f"coc.hit-effect.{volley.cover}"
    kills, shock = dice.roll(f"Hits {in_cover(volley.cover)}", rule, _effects(volley, made))
    if extra := _extra_shock(volley, made):
        dice.say("Storm of Steel adds one shock.", "coc.storm-of-steel")
    return kills, shock + extra


class AimedVolley(NamedTuple):
    weapon: Weapon
    volley: Volley
    own: Changes
    """What it changes on the firer."""
    at_team: bool
    """False for a demolition shot at an empty building."""


def aim(s: Infantry, book: Book) -> AimedVolley:
    weapon, target = ready(s, book), s.target.block
    if building := empty_building(s):
        _check_demolition(s, book, weapon, building.title)
        target = building.block
    elif not s.target.alive:
        raise Forbidden("coc.visible", f"The {s.target.name} has been wiped out.")
    elif any(each.kind == "building" for each in s.terrain_at(s.target.at)):
        book.confirm("coc.buildings", "The building may be fired at, because the team is in it.")
    elif s.firing_at == "nearest-building":
        raise Forbidden("coc.buildings", "There is no building on the table to fire at.")
    band = turrets.engage(s, book, weapon, target)
    cover = None if building else TEAM_COVER.at(s, book, s.firer.at, s.target.at, s.target.cover)
    close = is_close(book, weapon, dist(s.firer.at, target.centre))
    volley = volley_for(s, book, weapon, band, cover, close)
    laid = turrets.lay_gun(book, s.firer, weapon, band, target.centre)
    own = laid + firing.remembered(s, weapon, band)
    return AimedVolley(weapon, volley, own, at_team=not building)


def _check_demolition(s: Infantry, book: Book, weapon: Weapon, building: str) -> None:
    if weapon.kind != "gun":
        text = f"The {building} is empty, so the {weapon.name} can only suppress it."
        raise Forbidden("coc.suppress-cover", text)
    book.figures("firer", s.firer, "demolition")
    if not s.firer.demolition:
        text = f"The {building} is empty, and only a demolition vehicle fires HE at an empty one."
        raise Forbidden("coc.buildings", text)
    book.cite("coc.buildings", "A demolition vehicle may shell an empty building.")


def losses(s: Infantry, book: Book, kills: int, shock: int) -> Changes:
    """What the kills and shock change on the team."""
    men, total = max(0, s.target.men - kills), min(s.target.shock + shock, units.MOST_TEAM_SHOCK)
    if not men:
        return ("target.men", 0), ("target.status", "wiped-out")
    changes: Changes = (("target.men", men), ("target.shock", total))
    if total > men * book.number("coc.pinned-above"):
        changes += (("target.status", "pinned"),)
    return changes


def resolve(s: Infantry, book: Book) -> Verdict:
    weapon, volley, _, at_team = aim(s, book)
    hits = exact(roll_hits, volley)
    needs = f"{volley.need}+ on each die"
    rolls = f"The {weapon.name} rolls {counted(volley.firepower, 'die', 'dice')} at {volley.need}+"
    if not at_team:
        book.cite("coc.buildings", "Section 15 does not say what the hits do to a building.")
        chance = hits.chance(bool)
        text = f"{rolls}: {percent(chance)} to hit the building"
        return Verdict(text, {"hits": Measure("Hits", hits)}, Headline("of a hit", chance), needs)

    def fate(result: tuple[int, int]) -> str:
        status = dict(losses(s, book, *result)).get("target.status")
        return str(status or ("men-lost" if result[0] else "shocked" if result[1] else "unharmed"))

    results = exact(casualties, volley)
    kills = results.map(lambda result: min(result[0], s.target.men))
    measures = {
        "target": Measure("What happens to the team", results.map(fate), FATES),
        "kills": Measure("Men killed", kills),
        "shock": Measure("Shock", results.map(lambda result: result[1])),
        "hits": Measure("Hits", hits, detail=True),
    }
    chance = kills.chance(bool)
    text = f"{rolls}: {percent(chance)} to kill at least one man"
    return Verdict(text, measures, Headline("to kill at least one man", chance), needs)


def fire(s: Infantry, book: Book) -> Procedure[Changes]:
    _, volley, own, at_team = aim(s, book)

    def procedure(dice: Dice) -> Changes:
        if not at_team:
            made = counted(dice.then(roll_hits, volley), "hit")
            dice.say(f"{made} on the building: see your rulebook for the damage.", "coc.buildings")
            return own
        changes = losses(s, book, *dice.then(casualties, volley))
        if ("target.status", "pinned") in changes:
            dice.say("That is more shock than its men can take: it is pinned.", "coc.pinned-above")
        elif ("target.status", "wiped-out") in changes:
            dice.say("The team is wiped out.", f"coc.hit-effect.{volley.cover}")
        elif not volley.firepower:
            dice.say("It has no dice left to roll.", "coc.moving")
        return own + changes

    return procedure


def _each_weapon_at_each_team(vehicle: Vehicle, field: Battlefield) -> Iterator[Way]:
    for team in field.enemies:
        for weapon in armament(vehicle) if isinstance(team, Team) else ():
            cast = {"firer": vehicle, "target": team}
            yield Way(cast, {"weapon": weapon.slot}, team, f"Fire the {weapon.name}")


SECTION: Section[Infantry] = Section(
    Infantry,
    resolve,
    orders=(
        Order(
            "fire",
            "Fire for effect",
            fire,
            "firer",
            ways=_each_weapon_at_each_team,
            reads=lambda s: firing.reads(s, "hull_mg_lost", "mounted_lost"),
            minds=firing.FOE,
            hint=Attacks(
                When(("dice_spent",), lambda v, _: v.dice_spent < units.MOVEMENT_DICE),
                near=in_sight,
            ),
        ),
    ),
    dials={
        "bearing": bearing_dial("firer", "target"),
        "distance": distance_dial("firer", "target", 36),
    },
    idle=lambda s: ("firer.turret",) if s.firer.turret_speed == "none" else (),
    bystanders={"others": "everyone"},
)
