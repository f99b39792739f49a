"""The things that a player may want a unit to do in the Support Phase (7.0, 7.3)."""

from typing import ClassVar, Literal, NamedTuple

from wargame.core import limits
from wargame.core.book import Book
from wargame.core.fields import field
from wargame.core.hexmap import OnHexes
from wargame.core.model import Changes
from wargame.core.ruling import Forbidden
from wargame.core.wording import capitalised
from wargame.rules.assault import phase, shooting
from wargame.rules.assault.phase import CLAUSES, MARKERS
from wargame.rules.assault.piece import Piece, Vertex
from wargame.table.hexes import distance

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


class Leave(NamedTuple):
    """An action that is allowed: in words, by which clause, and what it changes."""

    text: str
    rule: str
    changes: Changes


def firers(s: SupportPhase) -> list[Piece]:
    """The units that are able to fire shell or smoke now."""
    book, able = Book(s), []
    for path, piece in phase.pieces(s):
        for ability in CLAUSES if piece.support else ():
            try:
                phase.check_ability(s, book, path, ability)
            except Forbidden:
                continue
            able.append(piece)
            break
    return able


def attempt(s: SupportPhase, book: Book, path: str, action: Action, able: list[Piece]) -> Leave:
    """Rule on an action by the unit at `path`. `able` is `firers(s)`."""
    piece: Piece = s.get(path)
    if action in _NOT_NOW:
        raise Forbidden("as.phase", _NOT_NOW[action])
    if action == "turn":
        text = shooting.turn(book, path, piece, s.turn_to)
        return Leave(text, "as.facing", ((f"{path}.facing", s.turn_to),))
    if action == "spot":
        return _spot(book, path, piece, able)
    ability: phase.Ability = "smoke" if action == "smoke" else "indirect-fire"
    phase.check_ability(s, book, path, ability)
    book.cite("as.phase", "Support abilities are used in this phase.")
    marker = book.value("as.firer-marker")
    what = "fire smoke" if ability == "smoke" else "fire indirectly"
    cost = f", for {MARKERS[marker]}" if marker in MARKERS else ""
    text = capitalised(f"{piece.title} may {what}{cost}.")
    return Leave(text, CLAUSES[ability], ((f"{path}.marker", marker),))


def _spot(book: Book, path: str, spotter: Piece, able: list[Piece]) -> Leave:
    phase.check_ready(book, spotter)
    others = [each for each in able if each is not spotter]
    if not others:
        raise Forbidden("as.spotter", "No other unit can fire, so there is nobody to spot for.")
    # Whoever may spot for any firer may spot for the nearest.
    firer = min(others, key=lambda each: distance(each.at, spotter.at))
    phase.check_spotter(book, path, spotter, firer)
    marker = phase.spot(book, spotter, firer)
    text = capitalised(f"{spotter.title} may spot for {firer.title}, for {MARKERS[marker]}.")
    return Leave(text, "as.spotter-marker", ((f"{path}.marker", marker),))
