"""ir-infantry: who may have a rig, and a shot with one."""

from collections.abc import Iterator
from typing import ClassVar, Literal

from wargame.kit import (
    Battlefield,
    Book,
    Forbidden,
    Headline,
    Plan,
    Section,
    Verdict,
    Way,
    field,
    percent,
)
from wargame.rules.infrared import checks, crew, drill, firing, issue, sighting
from wargame.rules.infrared.checks import TO_HIT, User, from_rulebook
from wargame.rules.infrared.night import Common, Night
from wargame.rules.infrared.units import PORTABLE, Piece, System

_OPERATOR = Piece(rig="vampir", at=(20, 10), contact="by-ir", aimed=True)


class Infantry(Night):
    """A man with a Vampir or a Sniperscope. By default he has just sighted his target."""

    section: ClassVar[str] = "ir-infantry"
    system: ClassVar[System] = PORTABLE
    bearer: ClassVar[str] = "operator"
    shooter: ClassVar[str] = "operator"

    action: Literal["engage", "availability", "work-out", "swing", "sight", "fire", Common] = field(
        "engage", "Action"
    )
    user: User = field("issued", "User")
    skill: int = from_rulebook(14, "Skill", 0, 40)
    unaided: bool = field(False, "With no rig, he may still look, fire and move")
    turning: bool = field(False, "He turns to light the target, if need be")
    operator: Piece = field(_OPERATOR, "Operator")
    target: Piece = field(Piece(at=(20, 22), heading=90), "Target")

    @property
    def handled_by(self) -> User:
        return self.user

    @property
    def by_eye(self) -> bool:
        return self.unaided

    @property
    def man_may_turn(self) -> bool:
        return self.turning


def work_out(s: Infantry, book: Book) -> Plan:
    if not sighting.is_baffled(s):
        raise Forbidden("ir.captured", "He can use this rig already, and needs no check.")
    return drill.work_out(s, book, s.skill)


def shot(s: Infantry, book: Book) -> Verdict:
    available = {}
    if s.operator.system:
        issue.cite_issue(s, book)
        available = crew.aside(issue.infantry_availability(s, book), book)
    if s.contact("operator") == "by-ir":
        sighting.cite_light(s, book)
        book.cite("ir.sighting", "He has sighted the target, and sees it as if by day.")
    planned, measures = crew.engagement(s, book)
    if s.user.startswith("captured") and s.operator.understood:
        measures |= crew.aside(drill.work_out(s, book, s.skill), book)
    needs, chance = crew.needs(planned.first[-1]), measures["hit"].odds["hit"]
    lead = f"{crew.sequence(planned)}: the shot needs" if planned.first[1:] else "Needs"
    text = f"{lead} {needs}, {percent(chance)} ({checks.low_is_good(book, TO_HIT)})."
    return Verdict(text, measures | available, Headline("to hit", chance), needs)


def _at_each_enemy(man: Piece, field: Battlefield) -> Iterator[Way]:
    for way in crew.at_each_enemy(Infantry, by_eye=True)(man, field):
        yield way._replace(fields={**way.fields, "turning": True})


def _idle(s: Infantry) -> list[str]:
    hidden = [*crew.idle(s), *([] if s.turning else ["turning"])]
    if not s.user.startswith("captured"):
        hidden += ["skill", "operator.understood"]
    return hidden


def resolve(s: Infantry, book: Book) -> Verdict:
    return SECTION.order(s.action).verdict(s, book)


SECTION: Section[Infantry] = Section(
    Infantry,
    resolve,
    orders=(
        crew.engage(Infantry, shot, crew.with_small_arms(_at_each_enemy)),
        crew.order("availability", "Roll availability", issue.infantry_availability, "operator"),
        crew.order(
            "work-out",
            "Work the rig out",
            work_out,
            "operator",
            offered=lambda s: s.user.startswith("captured"),
        ),
        crew.swing(Infantry, "Turn"),
        crew.order("sight", "Sight", sighting.sight, "operator", ways=crew.at_each_enemy(Infantry)),
        crew.order(
            "fire",
            "Fire",
            firing.fire,
            "operator",
            needs_rig=False,
            ways=crew.with_small_arms(crew.at_each_enemy(Infantry, by_eye=True)),
        ),
        *crew.common_orders(Infantry, by_eye=True),
    ),
    dials=crew.dials(Infantry),
    idle=_idle,
    bystanders=crew.BYSTANDERS,
)
