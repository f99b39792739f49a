"""coc-suppression (15.2.2): a vehicle's MG puts a marker on teams or on empty cover."""

from collections.abc import Iterator
from itertools import combinations
from math import dist
from typing import Any, ClassVar, Literal, Self

from wargame.kit import (
    Battlefield,
    Block,
    Book,
    Changes,
    Dice,
    Forbidden,
    Measure,
    Model,
    Order,
    Plan,
    Point,
    Section,
    Terrain,
    Verdict,
    Way,
    ahead,
    at_most,
    distance_dial,
    exact,
    field,
    inches,
    local,
    noted,
    spoken,
    those_that_apply,
    without_dice,
)
from wargame.rules.chain_of_command import firing, turrets
from wargame.rules.chain_of_command.cover import TEAM_COVER
from wargame.rules.chain_of_command.firing import Firing
from wargame.rules.chain_of_command.units import Choice, Team, Vehicle, Weapon, armament

REPLY = "coc.hit.close.regular"


class Stretch(Model):
    """A length of the piece of cover that is nearest to a point."""

    at: Point = field((9.0, 17.0), "Position", unit='"')
    frontage: float = field(9.0, "Frontage", 1, 18, unit='"')
    suppressed: bool = field(False, "Under a suppression marker")


class Suppression(Firing):
    """A vehicle's MG, some enemy teams, and cover that might hide more."""

    section: ClassVar[str] = "coc-suppression"

    firer: Vehicle = field(Vehicle(unit="Panther", at=(18, 6)), "Firer")
    weapon: Choice = field("heaviest", "Weapon")
    firing_at: Literal["one-team", "two-teams", "empty-cover"] = field(
        "two-teams", "Firing at", help="Teams are taken from the top of the list"
    )
    teams: tuple[Team, ...] = field(
        (Team(name="Rifles", at=(22, 17)), Team(name="Bren", at=(25.5, 17), men=3)), "Team", 0, 20
    )
    stretch: Stretch = field(Stretch(), "Empty cover")
    reply_dice: int = field(6, "Dice fired back", 1, 30, help="By those under the marker")
    marked: tuple[Stretch, ...] = field((), "Cover under a marker", 0, 20)

    def renewal(self, before: Self) -> dict[str, Any]:
        """A marker stays where it was put, when the gun looks at another stretch of cover."""
        if before.stretch.suppressed and self.stretch.suppressed and self.stretch != before.stretch:
            return {"marked": (*self.marked, before.stretch), "stretch.suppressed": False}
        return {}

    def spots(self) -> Iterator[tuple[str, Point]]:
        """The stretch is on the table only while it is the target."""
        for path, at in super().spots():
            hidden = path == "stretch.at" and self.firing_at != "empty-cover"
            if not (hidden or path.startswith("marked.")):
                yield path, at


def ready(s: Suppression, book: Book) -> Weapon:
    weapon = firing.chosen(book, s.firer, s.weapon, lambda each: each.kind != "gun")
    if weapon.kind == "gun":
        raise Forbidden("coc.he", "A main gun fires HE for effect. Only MGs and cannon suppress.")
    book.figures("firer", s.firer, "kind")
    if s.firer.kind == "soft-skin":
        text = f"The {s.firer.called} is not armoured, and this rule is only for vehicles that are."
        raise Forbidden("coc.suppress-teams", text)
    firing.check_ready(s, book, weapon)
    if weapon.slot == "hull-mg":
        book.confirm("coc.hull-mg", f"The {weapon.name} may suppress, whatever the target's cover.")
    elif weapon.slot == "coaxial-mg":
        book.confirm(
            "coc.coaxial", "The gunner may suppress with his MG, in place of the main gun."
        )
    elif weapon.kind != "top-mg":
        book.confirm("coc.heavy-mg", f"A {weapon.name} may choose to suppress.")
    return weapon


def named(s: Suppression) -> dict[int, Team]:
    """The teams being fired at that still have men, by their place in the list."""
    count = {"one-team": 1, "two-teams": 2, "empty-cover": 0}[s.firing_at]
    return {place: each for place, each in enumerate(s.teams[:count]) if each.alive}


def teams_under_fire(s: Suppression, book: Book) -> dict[int, Team]:
    if not (targets := named(s)):
        raise Forbidden("coc.suppress-teams", "There is no team left there to suppress.")
    first, *others = targets.values()
    if not others:
        book.confirm("coc.suppress-teams", "One team may be suppressed on its own.")
        return targets
    gap, most = dist(first.at, others[0].at), book.length("coc.suppression.gap")
    if not at_most(gap, most):
        text = f'The teams are {inches(gap, most)} apart, more than {most:g}": choose one of them.'
        raise Forbidden("coc.suppress-teams", text)
    book.confirm("coc.suppress-teams", f'The teams are within {most:g}" of each other.')
    return targets


def stretch_of(s: Suppression, book: Book, stretch: Stretch) -> tuple[Terrain, Block] | None:
    """The cover meant and the part of it, which runs along its longer side and faces the firer."""
    point = stretch.at
    covers = (each for each in s.terrain if TEAM_COVER.given_by(book, each) != "open")
    if (cover := min(covers, key=lambda each: each.block.distance(point), default=None)) is None:
        return None
    facing = cover.heading + (0 if cover.width >= cover.depth else 90)
    if local(cover.at, facing, s.firer.at)[0] < 0:
        facing += 180
    depth, length = sorted((cover.width, cover.depth))
    frontage = min(stretch.frontage, length)
    slack = (length - frontage) / 2
    along = min(max(local(cover.at, facing, point)[1], -slack), slack)
    centre = ahead(cover.at, facing, 0, along)
    return cover, Block(centre, facing, depth, frontage)


def empty_cover(s: Suppression, book: Book) -> tuple[Terrain, Block]:
    rule = "coc.suppress-cover"
    if (found := stretch_of(s, book, s.stretch)) is None:
        raise Forbidden(rule, "There is no cover on the table to suppress.")
    (cover, block), most = found, book.length("coc.suppression.frontage")
    part = f"{inches(block.width, most)} of the {cover.title}"
    if not at_most(block.width, most):
        raise Forbidden(rule, f'{part} is too much: one weapon covers {most:g}" of frontage.')
    for each in s.teams:
        if each.alive and block.holds(each.at):
            raise Forbidden(rule, f"That cover is not empty: fire at the team in it, {each.name}.")
    book.confirm(rule, f'That {part} is empty, and within the {most:g}" that one weapon covers.')
    return found


def suppress(s: Suppression, book: Book) -> Plan:
    weapon = ready(s, book)
    if s.firing_at == "empty-cover":
        cover, block = empty_cover(s, book)
        targets, rule = {"stretch": block}, "coc.suppress-cover"
        where = f'{spoken(block.width)}" of the {cover.title}'
    else:
        teams, rule = teams_under_fire(s, book), "coc.suppress-teams"
        targets = {f"teams.{place}": each.block for place, each in teams.items()}
        where = " and ".join(each.name for each in teams.values())
    bands = [turrets.engage(s, book, weapon, block) for block in targets.values()]
    # The barrel ends on the target that it had to turn furthest for, or else on the first.
    band, block = max(zip(bands, targets.values(), strict=True), key=lambda pair: pair[0].reach)
    laid = turrets.lay_gun(book, s.firer, weapon, band, block.centre)
    text = f"The {weapon.name} puts a marker in front of {where}."
    marked = ((f"{path}.suppressed", True) for path in targets)
    return without_dice((*laid, *firing.remembered(s, weapon, band), *marked), text, rule)


def reply(dice: Dice, count: int, need: int) -> int:
    return dice.successes("Firing back", REPLY, count, need)


def resolve(s: Suppression, book: Book) -> Verdict:
    plan = suppress(s, book)
    book.cite(plan.rule, "The marker needs no roll, and causes no kills or shock.")
    penalty = book.number("coc.penalty.suppressed")
    # It is the enemy's roll, so a lower number is what helps.
    book.modify("their fire", penalty, "coc.penalty.suppressed", "Under the marker", low=True)
    base = book.number(REPLY)
    need = base - book.total("their fire")
    book.reckon(REPLY, f"Firing at regular troops at close range, they need {need}+, not {base}+.")
    hits = Measure("Their hits, under the marker", exact(reply, s.reply_dice, need), detail=True)
    return Verdict(plan.text, {"reply": hits})


def _each_mg_at_each_team(vehicle: Vehicle, field: Battlefield) -> Iterator[Way]:
    teams = [each for each in field.enemies if isinstance(each, Team)]
    gap = field.book.length("coc.suppression.gap")
    pairs = (pair for pair in combinations(teams, 2) if at_most(dist(pair[0].at, pair[1].at), gap))
    for first, *second in (*combinations(teams, 1), *pairs):
        for weapon in armament(vehicle):
            if weapon.kind != "gun":
                keys = {"weapon": weapon.slot, "firing_at": "two-teams" if second else "one-team"}
                label = noted(
                    f"Suppress with the {weapon.name}", second and f"{second[0].name} too"
                )
                yield Way({"firer": vehicle, "teams": (first, *second)}, keys, first, label)


def lift(s: Suppression, book: Book) -> Plan:
    paths = ["stretch", *(f"teams.{place}" for place in range(len(s.teams)))]
    changes: Changes = tuple((f"{path}.suppressed", False) for path in paths)
    changes += (("marked", ()),) if s.marked else ()
    down = s.marked or any(s.get(path).suppressed for path in paths)
    text = "The suppression markers come off." if down else "There are no markers to lift."
    return without_dice(changes, text, "coc.suppress-teams")


def _each_marker(vehicle: Vehicle, field: Battlefield) -> Iterator[Way]:
    for team in (*field.friends, *field.enemies):
        if isinstance(team, Team) and team.suppressed:
            yield Way({"firer": vehicle, "teams": [team]}, target=team, label="Lift the marker")


def _idle(s: Suppression) -> list[str]:
    return those_that_apply(
        {
            "firer.turret": s.firer.turret_speed == "none",
            "stretch.frontage": s.firing_at != "empty-cover",
            "gap": s.firing_at != "two-teams" or len(s.teams) < 2,
        }
    )


SECTION: Section[Suppression] = Section(
    Suppression,
    resolve,
    orders=(
        Order(
            "suppress",
            "Suppress",
            suppress,
            "firer",
            rolls=False,
            ways=_each_mg_at_each_team,
            reads=lambda s: firing.reads(s, "hull_mg_lost", "mounted_lost"),
        ),
        Order(
            "lift",
            "Lift the markers",
            lift,
            rolls=False,
            ways=_each_marker,
            reads=lambda _: {"firer": (), "teams": (), "others": ()},
        ),
    ),
    dials={"gap": distance_dial("teams.0", "teams.1", 10, "Gap between the teams", "gap")},
    idle=_idle,
    bystanders={"others": "everyone"},
)
