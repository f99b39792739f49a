"""The picture of a smoke shot: where it may go, its three hexes, and the screen over the turns."""

from collections.abc import Iterator, Mapping

from wargame.core import hexart, inks
from wargame.core.book import Book
from wargame.core.inks import Ink
from wargame.core.ruling import Forbidden, Ruling
from wargame.core.scene import Area, Chart, Label, Line, Scene, Series, Shape, Tool
from wargame.core.tokens import disc
from wargame.dice import exact
from wargame.rules.assault import art, phase, screen, shooting
from wargame.rules.assault.screen import SmokeShot
from wargame.rules.assault.symbols import RESTS_ON
from wargame.table.hexes import DIRECTIONS, Hex, centre, distance, step

_CHOSEN = Ink(35, inks.WHITE, inks.BLACK, 0.55, 2)
_SCREENED = Ink(45, stroke=inks.ORANGE, width=3)
_ENDS = Ink(46, inks.ORANGE, inks.BLACK)


def draw(s: SmokeShot, ruling: Ruling) -> Scene:
    book, hexes = Book(s), s.hexes(s.target_hex)
    tools = [
        s.placing("Target hex", "target_hex"),
        *(_side_tool(s, name) for name in ("second", "third")),
        s.placing("Line from", "line_from"),
        s.placing("Line to", "line_to"),
        *art.placing(s),
        *s.painting(smoke=book.number("as.smoke.most")),
    ]
    board = s.board(
        *_reach(s, book),
        *(Area(_CHOSEN, hexart.region([at]), "Hexes to roll for") for at in hexes),
        *(Label(centre(at), name) for at, name in zip(hexes, ("1st", "2nd", "3rd"), strict=True)),
        *art.sight_lines(s, book, hexes),
        *_line(s, book),
        *art.battery(s),
        tools=tools,
    )
    if not ruling.allowed:
        return Scene([board], dice=list(art.faces(book)))
    shot = screen.shot(s, book, screen.ready(s, book))
    dice = [art.handful("Smoke", "as.smoke-roll", shot.pool), *art.faces(book)]
    return Scene([board], [_thinning(s, book, shot)], dice=dice)


def _side_tool(s: SmokeShot, name: str) -> Tool:
    def nearest(at: Hex) -> Mapping[str, str]:
        return {name: DIRECTIONS[min(range(6), key=lambda n: distance(step(s.target_hex, n), at))]}

    return s.tool(f"{name.capitalize()} hex", nearest)


def _reach(s: SmokeShot, book: Book) -> Iterator[Shape]:
    """Where the target hex may be, with the other two on the same sides of it."""
    try:
        screen.ready(s, book)
    except Forbidden:
        return
    view, (candidates, _) = phase.view(s, book), shooting.observers(s, book)
    seers = {
        at: shooting.first_to_see(view, candidates, hexes)
        for at in phase.covered(s, book, s.firer)
        if all(map(s.map.holds, hexes := s.hexes(at)))
    }
    seen = {at: seer for at, seer in seers.items() if seer}
    yield Area(inks.zone(inks.SKY), hexart.region(seen), "May be the target hex")
    yield from art.spotted(at for at, seer in seen.items() if seer.path != "firer")
    yield Area(inks.SHADOW, hexart.region(seers.keys() - seen), "Not all three in sight")


def _line(s: SmokeShot, book: Book) -> Iterator[Shape]:
    """The line to be screened, and the hexes that count against it as the map stands."""
    ends = centre(s.line_from), centre(s.line_to)
    yield Line(_SCREENED, ends, "Line to screen")
    yield from (Area(_ENDS, disc(end, 0.5)) for end in ends)
    yield from hexart.sight_rings(phase.view(s, book).sight(s.line_from, s.line_to))


def _thinning(s: SmokeShot, book: Book, shot: screen.Shot) -> Chart:
    laid, turns = exact(screen.lay, shot), range(max(shot.most, s.turns) + 1)
    states = [screen.sight_after(s, book, laid, turn) for turn in turns]
    series = [
        Series("Blocked", turns, [float(each["blocked"]) for each in states]),
        Series("Blocked or hindered", turns, [float(1 - each["clear"]) for each in states]),
    ]
    title = f"The line as the smoke thins (rests on {RESTS_ON})"
    return Chart(title, "Turns later", series, marker=s.turns)
