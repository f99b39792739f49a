"""The crew's drill: the actions that lead to a shot, and the odds of a first hit."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from wargame.kit import Book, Dice, Odds, Plan, Step, bearing, outcome, over_turns
from wargame.rules.infrared import checks, firing, light, sighting
from wargame.rules.infrared.checks import d20
from wargame.rules.infrared.night import Night, acting, of
from wargame.rules.infrared.units import PORTABLE, SPERBER

_HIT = -1


class Stage(NamedTuple):
    """An action as the odds need it: its dice, and where in the drill each result leads."""

    roll: Step
    wanted: str
    passed: int
    failed: int


class Drill(NamedTuple):
    first: Sequence[Plan]
    """Up to and including the first shot. A failed check is tried again."""
    again: Sequence[Plan]
    """From a miss to the next shot, over and over."""
    firing: Night
    """How things stand when the first shot is fired."""

    def stages(self) -> tuple[Stage, ...]:
        return tuple(
            Stage(each.roll, each.wanted, _HIT, len(self.first))
            if each.verb == "fire"
            else Stage(each.roll, each.wanted, place + 1, place)
            for place, each in enumerate((*self.first, *self.again))
        )

    def history(self, actions: int) -> list[Odds[bool]]:
        """The odds of having hit, at the start and after each action."""
        places = over_turns(0, (_act, self.stages()), actions)
        return [odds.map(lambda place: place == _HIT) for odds in places]

    def chances(self, actions: int) -> list[Fraction]:
        return [odds[True] for odds in self.history(actions)]


def _act(dice: Dice, place: int, stages: tuple[Stage, ...]) -> int:
    if place == _HIT:
        return place
    stage = stages[place]
    return stage.passed if outcome(dice, stage.roll) == stage.wanted else stage.failed


def work_out(s: Night, book: Book, skill: int) -> Plan:
    """The check that a captured rig takes before it can be used."""
    trained = s.handled_by == "captured-trained"
    title = f"{'Full' if trained else 'Half'} Skill Check for a captured rig"
    need = checks.needed(book, title, skill if trained else checks.half(book, skill))
    changes = acting(s, s.shooter)
    results = {"usable": changes | of(s.shooter, understood=True), "baffled": changes}
    test = d20("captured-rig", title, "to work it out", "ir.captured", need, *results)
    text = f"A captured rig first takes a {'full' if trained else 'half'} Skill Check."
    return Plan("work the rig out", "ir.captured", text, results, test)


def next_action(s: Night, book: Book) -> Plan:
    """What a crew that wants a hit does now. It uses IR wherever a lamp can reach."""
    piece, contact = s.piece(s.shooter), s.contact(s.shooter)
    if sighting.is_baffled(s):
        return work_out(s, book, s.get("skill"))
    if contact == "by-ir":
        undirected = piece.system is SPERBER and not piece.directed
        return firing.direct(s, book) if undirected else firing.fire(s, book)
    sighting.check_target(s, book, s.shooter)
    if light.viewer_works(book, piece):
        if sighting.light_up(s, book) is not None:
            return sighting.sight(s, book)
        if role := _lamp_to_swing(s, book):
            return sighting.swing(s, book, role)
        book.cite(*sighting.why_dark(s, book))
    elif piece.system:
        book.cite(piece.system.damage, "The viewer is out of action along with its lamp.")
    return sighting.look(s, book) if contact in ("none", "lost") else firing.fire(s, book)


def _lamp_to_swing(s: Night, book: Book) -> str:
    """The piece whose lamp would reach the target."""
    for role in s.roles:
        piece = s.piece(role)
        turns = piece.system is not PORTABLE or s.man_may_turn
        if turns and (beam := light.spotlight(book, piece)):
            swung = beam._replace(heading=bearing(piece.at, s.target.at))
            if swung.lights(s, book, s.target.at):
                return role
    return ""


def _to_a_shot(s: Night, book: Book) -> tuple[list[Plan], Night]:
    actions = [next_action(s, book)]
    while (last := actions[-1]).verb != "fire":
        book.cite(last.rule, last.text)
        s = s.after(last.results[last.wanted])
        actions.append(next_action(s, book))
    book.cite(last.rule, last.text)
    return actions, s


def plan(s: Night, book: Book) -> Drill:
    """The book is told about the first shot only, so that its arithmetic is that shot's."""
    first, ready = _to_a_shot(s, book)
    again, _ = _to_a_shot(ready.after(first[-1].results["miss"]), Book(s))
    return Drill(first, again, ready)


def without_ir(s: Night) -> Night:
    """The same shooter with no rig, and the target still to find."""
    contact = "none" if s.contact(s.shooter) in ("none", "lost") else "by-eye"
    return s.after(of(s.shooter, rig="none", contact=contact, aimed=False, directed=False))
