"""Who may do what in the Support Phase (7.0), who may spot, and the end of the turn."""

from collections.abc import Iterator
from typing import Any, Literal

from wargame.kit import (
    Book,
    Changes,
    Forbidden,
    Hex,
    OnHexes,
    Order,
    Plan,
    SightRules,
    View,
    capitalised,
    hexes,
    spoken,
    without_dice,
)
from wargame.rules.assault.units import Marker, Piece

Ability = Literal["indirect-fire", "smoke"]
CLAUSES: dict[Ability, str] = {"indirect-fire": "as.indirect", "smoke": "as.smoke"}
MARKERS = {
    "attack": "an attack marker",
    "normal-action": "a normal-action marker",
    "firing": "a firing marker",
}


def check_present(piece: Piece) -> None:
    if piece.eliminated:
        raise Forbidden("as.phase", capitalised(f"{piece.title} has been eliminated."))


def check_ready(book: Book, piece: Piece) -> None:
    check_present(piece)
    if piece.marker == "none" and piece.status == "steady":
        return
    barred = book.table("as.cannot-act")
    if piece.marker in (*barred, "firing"):
        raise Forbidden("as.cannot-act", capitalised(f"{piece.title} has {MARKERS[piece.marker]}."))
    if piece.status in barred:
        state = "falling back" if piece.status == "fallback" else piece.status
        raise Forbidden("as.cannot-act", capitalised(f"{piece.title} is {state}."))


def check_ability(s: OnHexes, book: Book, path: str, ability: Ability) -> None:
    """Refuse a unit that cannot fire in this way at anything."""
    piece, clause, figure = s.get(path), CLAUSES[ability], ability.replace("-", "_")
    name = spoken(ability).title()
    check_present(piece)
    book.figures(path, piece, "support", figure)
    if not piece.support:
        raise Forbidden(clause, capitalised(f"{piece.title} is not a support unit."))
    if not piece.get(figure):
        raise Forbidden(clause, capitalised(f"{piece.title} lacks the {name} ability."))
    book.confirm(clause, capitalised(f"{piece.title} is a support unit with the {name} ability."))
    check_ready(book, piece)
    if ability == "indirect-fire" and (ground := s.patch(piece.at).kind) != "clear":
        place = spoken(ground) if ground.endswith(("forest", "brush")) else f"a {spoken(ground)}"
        if ground in book.table("as.position.barred"):
            raise Forbidden("as.position", f"No indirect fire from {place}.")
        book.confirm("as.position", f"Indirect fire from {place} is allowed.")


def check_spotter(book: Book, path: str, spotter: Piece, firer: Piece) -> None:
    check_ready(book, spotter)
    adjacent = hexes.distance(spotter.at, firer.at) <= 1
    if adjacent and spotter.kind != "vehicle":
        return
    book.figures(path, spotter, "scout")
    if not spotter.scout and spotter.kind == "vehicle":
        raise Forbidden("as.spotter", capitalised(f"{spotter.title} is a vehicle but not a scout."))
    if not adjacent and not (spotter.scout and book.reading("as.scout-reach") == "anywhere"):
        raise Forbidden("as.spotter", capitalised(f"{spotter.title} is not next to {firer.title}."))


def spot(book: Book, spotter: Piece, firer: Piece) -> Marker:
    """Cite the spotting, and give the marker that it earns."""
    marker: Marker = "attack" if spotter.marker == "none" else "normal-action"
    book.confirm("as.spotter", capitalised(f"{spotter.title} spots for {firer.title}, free."))
    had = "" if spotter.marker == "none" else f"has {MARKERS[spotter.marker]}, so it "
    book.cite("as.spotter-marker", f"The spotter {had}takes {MARKERS[marker]}.")
    return marker


def half_arc(book: Book, piece: Piece) -> int:
    """Degrees either side of its vertex. Only artillery has an arc."""
    return 30 * book.number("as.artillery-arc") if piece.kind == "artillery" else 180


def in_range(piece: Piece, at: Hex) -> bool:
    return piece.min_range <= hexes.distance(piece.at, at) <= piece.max_range


def covered(s: OnHexes, book: Book, piece: Piece) -> list[Hex]:
    """The hexes in a unit's range band and arc."""
    half = half_arc(book, piece)
    return [
        at
        for at in s.map.hexes()
        if in_range(piece, at) and hexes.in_arc(piece.at, piece.facing, half, at)
    ]


def view(s: OnHexes, book: Book) -> View:
    hinders, blocks = book.table("as.sight.hinders"), book.table("as.sight.blocks")
    limit, over = book.number("as.sight.limit"), book.number("as.sight.over")
    rules = SightRules(hinders, blocks, limit, over, book.value("as.sight.open-edge"))
    kinds = {each.kind for each in s.terrain} - {"clear"}
    # Heights make no difference until somebody can look down.
    if "tall-building" in kinds or any(each.level for each in s.terrain):
        rules = rules._replace(
            heights=tuple((kind, book.number(f"as.height.{kind}")) for kind in sorted(kinds)),
            crest=book.value("as.sight.crest"),
            upstairs=book.number("as.sight.upstairs"),
        )
    return s.view(rules)


def pieces(s: OnHexes) -> Iterator[tuple[str, Piece]]:
    """Each unit on the map, with its path."""
    for path, _ in s.spots():
        if path.endswith(".at"):
            yield path.removesuffix(".at"), s.get(path.removesuffix(".at"))


def thinned(book: Book, markers: int, turns: int = 1) -> int:
    """The smoke left in a hex after some turns."""
    return max(0, markers - turns * book.number("as.smoke.decay"))


def _end_turn(s: OnHexes, book: Book) -> Plan:
    smoke = {each.at: {"smoke": thinned(book, each.smoke)} for each in s.terrain if each.smoke}
    changes: Changes = tuple((f"{path}.marker", "none") for path, _ in pieces(s))
    if smoke:
        changes += (("terrain", s.painted(smoke)),)
    text = f"The turn ends: action markers come off{', and the smoke thins' if smoke else ''}."
    return without_dice(changes, text, "as.smoke.decay" if smoke else "")


def ending(everyone: str, **more: Any) -> Order[Any]:
    """The order that ends the turn. The rest of a battle's units join the list `everyone`."""
    return Order(
        "end-turn",
        "End the turn",
        _end_turn,
        rolls=False,
        bystanders={everyone: "everyone"},
        reads=lambda s: dict.fromkeys(s.controls(), ()),
        **more,
    )
