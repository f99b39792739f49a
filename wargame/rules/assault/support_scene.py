"""The picture of the Support Phase: the chosen unit's arc, and what every unit may do."""

from collections.abc import Iterator
from typing import Any

from wargame.core import hexart, inks
from wargame.core.book import Book
from wargame.core.inks import Ink
from wargame.core.ruling import Forbidden, Ruling
from wargame.core.scene import Area, Grid, Line, Scene, Shape
from wargame.core.wording import capitalised
from wargame.rules.assault import actions, phase
from wargame.rules.assault.actions import Action, SupportPhase
from wargame.rules.assault.piece import Piece
from wargame.table.hexes import Hex, centre, hex_name

_CHOSEN = Ink(45, stroke=inks.BLACK, width=2.5)
_AFTER_TURNING = Ink(29, stroke=inks.RED, width=2.5, dashed=True, reveals=True)
_SPOTS_FOR = Ink(41, stroke=inks.BLUE, width=2.5, dashed=True, reveals=True)
_COLUMNS: dict[Action, str] = {
    "indirect-fire": "Indirect fire",
    "smoke": "Smoke",
    "spot": "Spot",
    "turn": "Turn",
}


def draw(s: SupportPhase, ruling: Ruling) -> Scene:
    book, able = Book(s), actions.firers(s)
    # In map order, so that choosing another unit does not shuffle the table.
    units = sorted(phase.pieces(s), key=lambda each: each[1].at)
    tools = [
        s.tool("Choose a unit", lambda at: _chosen(s, at)),
        s.placing("Place it", "acting.at"),
        s.tool("Add or remove a unit", lambda at: _toggled(s, at)),
        *s.painting(),
    ]
    board = s.board(
        *_arcs(s, book),
        *_links(s, book, able),
        hexart.outline(_CHOSEN, s.acting.at, "Chosen unit"),
        *(shape for _, piece in units for shape in piece.token(enemy=False)),
        tools=tools,
    )
    rows = [
        [f"{hex_name(piece.at)} {piece.unit}", *(_cell(s, book, path, n, able) for n in _COLUMNS)]
        for path, piece in units
    ]
    title = "What each unit may do. None may move, react or fire directly"
    now = [path for path, _ in units].index("acting")
    return Scene([board], grids=[Grid(title, ["Unit", *_COLUMNS.values()], rows, now)])


def _chosen(s: SupportPhase, at: Hex) -> dict[str, Any]:
    for index, piece in enumerate(s.others):
        if piece.at == at:
            return {"acting": piece, f"others.{index}": s.acting}
    return {}


def _toggled(s: SupportPhase, at: Hex) -> dict[str, Any]:
    rest = tuple(each for each in s.others if each.at != at)
    empty = rest == s.others and at != s.acting.at
    return {"others": (*rest, Piece(at=at)) if empty else rest}


def _arcs(s: SupportPhase, book: Book) -> Iterator[Shape]:
    piece = s.acting
    if piece.eliminated or not piece.support:
        return
    legend = "In its arc and range" if piece.kind == "artillery" else "In its range"
    yield Area(inks.zone(inks.SKY), hexart.region(phase.covered(s, book, piece)), legend)
    if s.action == "turn" and piece.kind == "artillery":
        after = phase.covered(s, book, piece.changed({"facing": s.turn_to}))
        yield Area(_AFTER_TURNING, hexart.region(after), "After turning")


def _links(s: SupportPhase, book: Book, able: list[Piece]) -> Iterator[Shape]:
    """Who may spot for the chosen unit, and for whom it may."""
    pairs = [(s.acting, each) for each in able if each is not s.acting]
    if s.acting in able:
        pairs += [(each, s.acting) for each in s.others]
    for spotter, firer in pairs:
        try:
            phase.check_spotter(book, "", spotter, firer)
        except Forbidden:
            continue
        yield Line(_SPOTS_FOR, (centre(spotter.at), centre(firer.at)), "Spotter and firer")


def _cell(s: SupportPhase, book: Book, path: str, action: Action, able: list[Piece]) -> str:
    try:
        leave = actions.attempt(s, book, path, action, able)
        text = "✓ To any vertex, free." if action == "turn" else f"✓ {leave.text}"
    except Forbidden as refusal:
        text = f"✗ {refusal.reason.text}"
    return text.replace(capitalised(s.get(path).title), "It", 1)
