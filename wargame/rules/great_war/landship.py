"""gw-landship: turns of fire and repair, beside the same tank without the Landship rule."""

from functools import partial
from typing import Any, ClassVar, Self

from wargame.kit import (
    Book,
    Changes,
    Dice,
    Forbidden,
    Headline,
    Measure,
    Model,
    Odds,
    Order,
    Procedure,
    Section,
    Step,
    Verdict,
    chained,
    counted,
    field,
    percent,
    those_that_apply,
)
from wargame.rules.great_war import damage, gunnery, shooting, volley
from wargame.rules.great_war.damage import WRECKED, Condition, Repairs
from wargame.rules.great_war.firefight import DIALS, Firefight
from wargame.rules.great_war.volley import Volley

_USUAL_TURNS = 6


class Landship(Firefight):
    """A tank that stays where it is, under the same guns turn after turn."""

    section: ClassVar[str] = "gw-landship"

    turns: int = field(_USUAL_TURNS, "Turns under fire", 0, 20)
    survived: int = field(0, "Turns come through so far", 0, 999)

    @property
    def volleys(self) -> int:
        return max(1, self.turns)

    def renewal(self, before: Self) -> dict[str, Any]:
        """Another tank has not come through the turns that the last one did."""
        if self.target.unit == before.target.unit:
            return {}
        return {"turns": self.turns or _USUAL_TURNS, "survived": 0}

    def offers(self, path: str, unit: Model) -> bool:
        return path != "target" or unit.get("is_tank")


def turn(dice: Dice, tank: Condition, fired: Volley, needs: Repairs) -> Condition:
    return dice.chain(tank, [(volley.at_tank, fired), (damage.repair, needs)])


def turn_of_fire(s: Landship, book: Book) -> tuple[Volley, Repairs]:
    tank = s.target
    damage.check_tank(tank)
    fired = volley.volley_at(book, tank, gunnery.plan(s, book).salvos[0])
    kinds = those_that_apply({"bailed": True, "marker": tank.landship, "bogged": tank.bogged})
    return fired, damage.repairs_of(book, tank, *kinds)


def with_and_without(
    s: Landship, book: Book, fired: Volley, needs: Repairs
) -> list[tuple[Condition, Step]]:
    """The tank's start and its turn; then, for a Landship, those of the tank without the rule."""
    start = damage.condition_of(s.target)
    rivals: list[tuple[Condition, Step]] = [(start, (turn, fired, needs))]
    if s.target.landship:
        plain = fired._replace(hull=damage.hull_of(book, s.target, landship=False))
        rivals.append((Condition("bailed" if start.markers else "fighting"), (turn, plain, needs)))
    return rivals


def resolve(s: Landship, book: Book) -> Verdict:
    fired, needs = turn_of_fire(s, book)
    if s.target.landship:
        book.cite("gw.one-marker", "With one marker it cannot move, and draws full ROF.")
        book.cite("gw.two-markers", "With two it cannot shoot or fight either.")
        book.cite(
            "gw.third-marker", f"Each further marker is {fired.hull.motivation}+ or destruction."
        )
        book.cite("gw.repair", f"After each volley, each marker comes off on {needs.marker}+.")
    else:
        book.cite("gw.recover.bailed", f"After a volley a bailed crew remounts on {needs.bailed}+.")
    rivals = with_and_without(s, book, fired, needs)
    ends = [chained(Odds.certain(start), [step] * s.turns) for start, step in rivals]
    span = counted(s.turns, "turn")
    titles = {"target": f"After {span}", "without-landship": "Without the Landship rule"}
    measures = {
        name: Measure(title, end.map(lambda tank: tank.name), damage.OUTCOMES)
        for (name, title), end in zip(titles.items(), ends, strict=False)
    }
    lasts, *without = (1 - end[WRECKED] for end in ends)
    text = f"The {s.target.called} survives {span}: {percent(lasts)}"
    if not s.turns:
        text = f"The {s.target.called} has lasted every turn that was set"
    elif without:
        text += f", against {percent(without[0])} without the Landship rule"
    return Verdict(text, measures, Headline(f"to survive {span}", lasts))


def play(s: Landship, book: Book, every: bool) -> Procedure[Changes]:
    before, step = damage.condition_of(s.target), (turn, *turn_of_fire(s, book))
    if not (count := s.turns if every else 1):
        raise Forbidden("gw.repair", "No turns under fire are left: set some more.")
    turns = [(_numbered, step, count > 1)] * count

    def procedure(dice: Dice) -> Changes:
        after, survived = dice.chain((before, s.survived), turns)
        clock = ("turns", max(0, s.turns - count)), ("survived", survived)
        return (*damage.changes("target", before, after), *clock)

    return procedure


def _numbered(
    dice: Dice, so_far: tuple[Condition, int], step: Step, told: bool
) -> tuple[Condition, int]:
    """One more turn, for a tank with the turns that it has survived."""
    tank, survived = so_far
    if tank == WRECKED:
        return so_far
    if told:
        dice.say(f"Turn {survived + 1}.")
    tank = dice.chain(tank, [step])
    return tank, survived + (tank != WRECKED)


def repair(s: Landship, book: Book) -> Procedure[Changes]:
    before, starting_step = damage.condition_of(s.target), damage.starting_step(book, s.target)
    return lambda dice: (
        *damage.changes("target", before, starting_step(dice)),
        ("target.repaired", True),
    )


SECTION: Section[Landship] = Section(
    Landship,
    resolve,
    orders=(
        Order("every-turn", "Play every turn", partial(play, every=True), "guns"),
        Order(
            "turn",
            "Play one turn",
            partial(play, every=False),
            "guns",
            resolver=lambda s, book: resolve(s.model_copy(update={"turns": 1}), book),
        ),
        Order("fire", "Fire", volley.fire, "guns", resolver=shooting.resolve, reads=volley.reads),
        Order(
            "repair",
            "Repair",
            repair,
            "target",
            resolver=lambda s, book: damage.rule_on_repair(book, s.target),
        ),
    ),
    dials=DIALS,
    idle=lambda s: () if s.target.landship else ("target.markers",),
)
