"""ir-damage: blast, going prone, jolts and heavy fire, and each rig's repair."""

from collections.abc import Iterator
from typing import Any, ClassVar, Literal, NamedTuple, Self

from wargame.kit import (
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
    Situation,
    Verdict,
    Way,
    chained,
    counted,
    exact,
    field,
    percent,
)
from wargame.rules.infrared import checks, mending
from wargame.rules.infrared.checks import User, from_rulebook
from wargame.rules.infrared.mending import Event, Hazard, Lamp, Mishap, Repair
from wargame.rules.infrared.night import check_action_left, of
from wargame.rules.infrared.units import PORTABLE, RIGS, UHU, Piece, Rig

FATES = ("unharmed", "repaired", "lost")


class Damage(Situation):
    """Something happens to a rig, once or several times, and its user mends what he can."""

    section: ClassVar[str] = "ir-damage"

    rig: Rig | None = field(None, "Rig", help="Automatic is whichever the carrier has")
    part: Literal["spotlight", "driver-light"] = field("spotlight", "Light")
    event: Event = field("blast", "Mishap", help="With none, the ruling is on the repair alone")
    mishaps: int = field(1, "Mishaps to come", 0, 20)
    skill: int = from_rulebook(14, "Skill", 0, 40)
    calibre: float = field(20.0, "Calibre of the fire", 4, 150, unit="mm")
    move: float = field(10.0, "Moved in the action", 0, 30, unit='"')
    bog_check: bool = field(False, "It makes a Bog Check")
    user: User = field("issued", "User of an infantry rig")
    carrier: Piece = field(Piece(rig="vampir"), "Carrier")

    @property
    def fitted(self) -> str:
        return self.rig or self.carrier.rig

    def renewal(self, before: Self) -> dict[str, Any]:
        fresh = of("carrier", rig=self.fitted, **Piece.unworn())
        return fresh if self.fitted != before.fitted else {}

    @property
    def to_come(self) -> int:
        return 0 if self.event == "none" else self.mishaps

    @property
    def drivers(self) -> bool:
        return self.part == "driver-light"

    @property
    def lamp_paths(self) -> tuple[str, str]:
        """Where the light's condition and its repairs are kept. Only an Uhu counts two lots."""
        apart = self.drivers and self.fitted in RIGS and RIGS[self.fitted].system is UHU
        condition = "carrier.driver_light" if self.drivers else "carrier.spotlight"
        return condition, "carrier.driver_repairs" if apart else "carrier.repairs"

    @property
    def lamp(self) -> Lamp:
        return Lamp(*map(self.get, self.lamp_paths))

    def hazard(self, book: Book, rig: str, *, drivers: bool) -> Hazard:
        if self.event == "none":
            return Hazard(RIGS[rig].system.damage, "Nothing more happens to it.")
        mishap = Mishap(self.event, self.calibre, self.move, self.bog_check)
        return mending.hazard(book, RIGS[rig].system, mishap, drivers=drivers)

    def repair(self, book: Book, rig: str, *, drivers: bool) -> Repair:
        return mending.repair(book, RIGS[rig].system, self.skill, self.user, drivers=drivers)


class Run(NamedTuple):
    lamp: Lamp
    harmed: bool = False

    @property
    def fate(self) -> str:
        if self.lamp.condition != "working":
            return "lost"
        return "repaired" if self.harmed else "unharmed"


def mend_fully(dice: Dice, run: Run, repair: Repair) -> Run:
    lamp = run.lamp
    while mending.mendable(lamp, repair):
        lamp = mending.mend(dice, lamp, repair)
    if lamp.condition == "damaged":
        dice.say("No repairs are left, so it stays dark.", repair.rule)
    return Run(lamp, run.harmed or run.lamp.condition != "working")


def suffer(dice: Dice, run: Run, hazard: Hazard, repair: Repair) -> Run:
    if run.lamp.condition != "working":
        return run
    condition = mending.harmed("working", mending.strike(dice, hazard))
    return mend_fully(dice, run._replace(lamp=Lamp(condition, run.lamp.repairs)), repair)


def history(lamp: Lamp, hazard: Hazard, repair: Repair, mishaps: int) -> list[Odds[str]]:
    """The odds of each fate before the first mishap, and after each."""
    runs = [exact(mend_fully, Run(lamp), repair)]
    for _ in range(mishaps):
        runs.append(chained(runs[-1], [(suffer, hazard, repair)]))
    return [odds.map(lambda run: run.fate) for odds in runs]


def _rules(s: Damage, book: Book) -> tuple[Hazard, Repair]:
    if s.fitted == "none":
        raise Forbidden("ir.rigs", f"{s.carrier.title} has no rig.")
    if not s.carrier.alive:
        raise Forbidden("ir.rigs", f"{s.carrier.title} is knocked out, and its rig with it.")
    if s.drivers and not s.carrier.model_copy(update={"rig": s.fitted}).has_driver_ir:
        raise Forbidden("ir.driver", f"This {RIGS[s.fitted].title} has no driver's light.")
    return s.hazard(book, s.fitted, drivers=s.drivers), s.repair(book, s.fitted, drivers=s.drivers)


def _check_mendable(lamp: Lamp, repair: Repair) -> None:
    if lamp.condition == "working":
        raise Forbidden(repair.rule, "The light works, so there is nothing to mend.")
    if lamp.condition == "lost":
        raise Forbidden(repair.rule, "The light is beyond repair for the rest of the battle.")
    if not mending.mendable(lamp, repair):
        allowed = counted(repair.limit, "repair")
        raise Forbidden(repair.rule, f"This rig gets {allowed} a battle, and has none left.")


def resolve(s: Damage, book: Book) -> Verdict:
    hazard, repair = _rules(s, book)
    if s.event == "none":
        _check_mendable(s.lamp, repair)
    else:
        book.reckon(hazard.rule, hazard.text)
    needs, left = checks.or_less(repair.need), max(0, repair.limit - s.lamp.repairs)
    book.reckon(repair.rule, f"A repair is {repair.text}, needing {needs}. A failure is final.")
    book.cite(repair.rule, f"It has {counted(left, 'repair')} left, of {repair.limit} a battle.")
    if RIGS[s.fitted].system is PORTABLE:
        book.confirm("ir.fragile", "Whatever becomes of the lamp, the weapon and its scope work.")
    odds = history(s.lamp, hazard, repair, s.mishaps)[-1]
    works = Headline("that the light works afterwards", 1 - odds["lost"])
    measures = {"spotlight": Measure("What becomes of the light", odds, FATES)}
    if not s.to_come and mending.mendable(s.lamp, repair):
        text = f"{percent(works.chance)} chance to mend it: {repair.text}, needing {needs}"
        return Verdict(f"{text} (low is good).", measures, works, needs)
    if s.lamp.condition != "working" and not mending.mendable(s.lamp, repair):
        return Verdict("The light is out for the rest of the battle.", measures, works)
    if not s.to_come:
        return Verdict("The light works, and no more mishaps are to come.", measures, works)
    fates = ", ".join(f"{percent(odds[fate])} {fate}" for fate in FATES if odds[fate])
    text = f"{percent(works.chance)} chance that it still shines after"
    return Verdict(f"{text} {counted(s.mishaps, 'mishap')}: {fates}.", measures, works)


def _changes(s: Damage, lamp: Lamp) -> Changes:
    # A mishap or a repair comes between a sighting and its shot, and so spoils the aim.
    spoilt = (("carrier.aimed", False), ("carrier.directed", False)) if lamp != s.lamp else ()
    return (*zip(s.lamp_paths, lamp, strict=True), *spoilt)


def whole_run(s: Damage, book: Book) -> Procedure[Changes]:
    hazard, repair = _rules(s, book)
    if not s.to_come:
        if s.event != "none" and s.lamp.condition == "working":
            raise Forbidden(hazard.rule, "No more mishaps are to come: set some more.")
        _check_mendable(s.lamp, repair)
    steps = [(mend_fully, repair), *[(suffer, hazard, repair)] * s.mishaps]

    def procedure(dice: Dice) -> Changes:
        if s.to_come:
            dice.say(hazard.text, hazard.rule)
        lamp = dice.chain(Run(s.lamp), steps).lamp
        return (*_changes(s, lamp), ("mishaps", s.mishaps - s.to_come))

    return procedure


def one_mishap(s: Damage, book: Book) -> Procedure[Changes]:
    hazard, _ = _rules(s, book)
    if s.event == "none":
        raise Forbidden(hazard.rule, "Choose what happens to it first.")
    if s.lamp.condition == "lost":
        raise Forbidden(hazard.rule, "The light is already lost.")

    def procedure(dice: Dice) -> Changes:
        dice.say(hazard.text, hazard.rule)
        condition = mending.harmed(s.lamp.condition, dice.then(mending.strike, hazard))
        return (*_changes(s, Lamp(condition, s.lamp.repairs)), ("mishaps", max(0, s.mishaps - 1)))

    return procedure


def one_repair_action(s: Damage, book: Book) -> Procedure[Changes]:
    _, repair = _rules(s, book)
    _check_mendable(s.lamp, repair)
    check_action_left(book, s.carrier)
    spent = "carrier.actions", s.carrier.actions + 1
    return lambda dice: (*_changes(s, dice.then(mending.mend, s.lamp, repair)), spent)


def rule_on_repair(s: Damage, book: Book) -> Verdict:
    verdict = resolve(s.model_copy(update={"event": "none"}), book)
    check_action_left(book, s.carrier)
    return verdict


def rule_on_mishap(s: Damage, book: Book) -> Verdict:
    one_mishap(s, book)
    return resolve(s.model_copy(update={"mishaps": 1}), book)


def _each_broken_light(unit: Piece, field: Battlefield) -> Iterator[Way]:
    for part, condition in (("spotlight", unit.spotlight), ("driver-light", unit.driver_light)):
        if condition != "working":
            label = "Mend the spotlight" if part == "spotlight" else "Mend the driver's light"
            yield Way({"carrier": unit}, {"part": part, "event": "none"}, label=label)


def _idle(s: Damage) -> list[str]:
    wanted = {
        "calibre": s.event == "heavy-fire",
        "move": s.event == "jolt",
        "bog_check": s.event == "jolt",
        "mishaps": s.event != "none",
    }
    other = (
        "carrier.spotlight",
        "carrier.driver_light",
        "carrier.repairs",
        "carrier.driver_repairs",
    )
    hidden = [path for path in other if path not in s.lamp_paths]
    return [*hidden, *(name for name, applies in wanted.items() if not applies)]


SECTION: Section[Damage] = Section(
    Damage,
    resolve,
    orders=(
        Order("run", "Roll the whole run", whole_run, "carrier"),
        Order(
            "mishap",
            "One mishap",
            one_mishap,
            "carrier",
            offered=lambda s: s.event != "none",
            resolver=rule_on_mishap,
        ),
        Order(
            "repair",
            "One action of repair",
            one_repair_action,
            "carrier",
            resolver=rule_on_repair,
            ways=_each_broken_light,
        ),
    ),
    idle=_idle,
)
