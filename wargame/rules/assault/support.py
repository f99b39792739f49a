"""as-support (7.0, 7.3): what a unit may do in the Support Phase."""

from typing import ClassVar, Literal

from wargame.kit import (
    Book,
    Forbidden,
    OnHexes,
    Order,
    Plan,
    Section,
    Verdict,
    Way,
    capitalised,
    field,
    hexes,
    limits,
    refusal,
    without_dice,
)
from wargame.rules.assault import phase, shooting
from wargame.rules.assault.phase import CLAUSES, MARKERS
from wargame.rules.assault.units import Piece, Vertex

Action = Literal["indirect-fire", "smoke", "spot", "turn", "move", "direct-fire", "reaction-fire"]

_NOT_NOW = {
    "move": "Nobody moves in the Support Phase.",
    "direct-fire": "Only support abilities are used in this phase, and direct fire is not one.",
    "reaction-fire": "There is no reaction fire in the Support Phase.",
}


class SupportPhase(OnHexes):
    section: ClassVar[str] = "as-support"

    acting: Piece = field(Piece(unit="81mm mortar"), "Chosen unit")
    action: Action = field("indirect-fire", "Action")
    turn_to: Vertex = field(120, "Vertex to turn to", 0, 300, step=60, unit="°")
    others: tuple[Piece, ...] = field((), "Friendly unit", 0, limits.UNITS)


def firers(s: SupportPhase) -> list[Piece]:
    """The units that are able to fire shell or smoke now."""
    book = Book(s)
    return [
        piece
        for path, piece in phase.pieces(s)
        if piece.support
        and not all(refusal(phase.check_ability, s, book, path, ability) for ability in CLAUSES)
    ]


def attempt(
    s: SupportPhase, book: Book, path: str, action: Action, able: list[Piece], *, done: bool = False
) -> Plan:
    """Rule on an action by the unit at `path`, or tell of it as `done`. `able` is `firers(s)`."""
    piece: Piece = s.get(path)
    if action in _NOT_NOW:
        raise Forbidden("as.phase", _NOT_NOW[action])
    if action == "turn":
        text = shooting.turn(book, path, piece, s.turn_to)
        return without_dice(((f"{path}.facing", s.turn_to),), text, "as.facing")
    if action == "spot":
        return _spot(book, path, piece, able, done)
    ability: phase.Ability = "smoke" if action == "smoke" else "indirect-fire"
    phase.check_ability(s, book, path, ability)
    book.confirm("as.phase", "Support abilities are used in this phase.")
    marker = book.value("as.firer-marker")
    what = "smoke" if ability == "smoke" else "indirectly"
    cost = f", for {MARKERS[marker]}" if marker in MARKERS else ""
    text = capitalised(f"{piece.title} {'fires' if done else 'may fire'} {what}{cost}.")
    return without_dice(((f"{path}.marker", marker),), text, CLAUSES[ability])


def _spot(book: Book, path: str, spotter: Piece, able: list[Piece], done: bool) -> Plan:
    phase.check_ready(book, spotter)
    others = [each for each in able if each is not spotter]
    if not others:
        raise Forbidden("as.spotter", "No other unit can fire, so there is nobody to spot for.")
    # Whoever may spot for any firer may spot for the nearest.
    firer = min(others, key=lambda each: hexes.distance(each.at, spotter.at))
    phase.check_spotter(book, path, spotter, firer)
    marker = phase.spot(book, spotter, firer)
    spots = "spots" if done else "may spot"
    text = capitalised(f"{spotter.title} {spots} for {firer.title}, for {MARKERS[marker]}.")
    return without_dice(((f"{path}.marker", marker),), text, "as.spotter-marker")


def act(s: SupportPhase, book: Book, *, done: bool = True) -> Plan:
    able = firers(s) if s.action == "spot" else []
    return attempt(s, book, "acting", s.action, able, done=done)


def resolve(s: SupportPhase, book: Book) -> Verdict:
    return Verdict(act(s, book, done=False).text, {})


def _idle(s: SupportPhase) -> list[str]:
    if s.acting.kind != "artillery":
        return ["acting.facing", "turn_to"]
    return [] if s.action == "turn" else ["turn_to"]


SECTION: Section[SupportPhase] = Section(
    SupportPhase,
    resolve,
    orders=(
        Order("act", "Do it", act, "acting", rolls=False),
        phase.ending("others", ways=lambda unit, _: [Way({"acting": unit})], ends_turn=True),
    ),
    idle=_idle,
    bystanders={"others": "friends"},
)
