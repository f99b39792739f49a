"""Beams: what they light, who sees by them, and who sees the lamp itself."""

from collections.abc import Iterable
from typing import NamedTuple

from wargame.kit import Book, OpenGround, Point, at_most, local, placed
from wargame.rules.infrared.units import PORTABLE, Piece


class Beam(NamedTuple):
    at: Point
    heading: float
    length: float
    width: float
    near_width: float
    """At the lamp: the full width for a rectangle, nothing for a triangle."""

    @property
    def corners(self) -> list[Point]:
        near, far = self.near_width / 2, self.width / 2
        outline = [(0, -near), (self.length, -far), (self.length, far), (0, near)]
        return placed(self.at, self.heading, outline)

    def faces(self, point: Point) -> bool:
        return at_most(0, local(self.at, self.heading, point)[0])

    def covers(self, point: Point) -> bool:
        forward, right = local(self.at, self.heading, point)
        width = self.near_width + (self.width - self.near_width) * forward / self.length
        in_range = at_most(0, forward) and at_most(forward, self.length)
        return in_range and at_most(abs(right), width / 2)

    def lights(self, table: OpenGround, book: Book, point: Point) -> bool:
        return self.covers(point) and not table.obstacle(book, self.at, point)


def beam(book: Book, system: str, at: Point, heading: float) -> Beam:
    """The light of a system, or of a "driver"."""
    length, width = book.length(f"ir.{system}.range"), book.length(f"ir.{system}.width")
    shape = book.reading("ir.beam-shape" if system == PORTABLE.id else "ir.cone-shape")
    return Beam(at, heading, length, width, width if shape == "rectangle" else 0)


def spotlight(book: Book, piece: Piece) -> Beam | None:
    """The main lamp's beam, if it can be switched on."""
    if piece.system and piece.spotlight == "working" and piece.alive:
        return beam(book, piece.system.id, piece.at, piece.heading + piece.lamp)
    return None


def driver_light(book: Book, piece: Piece) -> Beam | None:
    """The driver's beam, if it can be switched on."""
    return beam(book, "driver", piece.at, piece.heading) if driver_sees(piece) else None


def shining(book: Book, piece: Piece) -> list[Beam]:
    main = spotlight(book, piece) if piece.system and piece.lamp_on else None
    driver = driver_light(book, piece) if piece.driver_lamp_on else None
    return [each for each in (main, driver) if each]


def driver_sees(piece: Piece) -> bool:
    return piece.has_driver_ir and piece.driver_light == "working" and piece.alive


def viewer_works(book: Book, piece: Piece) -> bool:
    """Whether the rig's own viewer can be used, by its own light or anyone else's."""
    if not (piece.system and piece.alive):
        return False
    return piece.spotlight == "working" or bool(book.value(piece.system.value("viewer-survives")))


def has_imager(book: Book, piece: Piece) -> bool:
    return viewer_works(book, piece) or driver_sees(piece)


def lit_by(table: OpenGround, book: Book, pieces: Iterable[Piece], point: Point) -> Piece | None:
    """The first of the pieces whose light falls on the point."""
    for piece in pieces:
        if any(each.lights(table, book, point) for each in shining(book, piece)):
            return piece
    return None


def keeps_sight(
    table: OpenGround, book: Book, piece: Piece, target: Piece, lamps: Iterable[Piece]
) -> bool:
    """Whether a piece that has sighted the target by IR can still see it by one of the lamps."""
    sees = driver_sees(piece) if piece.contact == "by-driver" else viewer_works(book, piece)
    return sees and bool(lit_by(table, book, lamps, target.at))


def shone_at(table: OpenGround, book: Book, bearer: Piece, others: Iterable[Piece]) -> list[Piece]:
    """Those who stand where an imager would show them one of the bearer's lamps."""
    if not (beams := shining(book, bearer)):
        return []
    shines_at = Beam.covers if book.reading("ir.seen-from") == "beam" else Beam.faces
    return [
        other
        for other in others
        if other is not bearer
        and any(shines_at(each, other.at) for each in beams)
        and not table.obstacle(book, bearer.at, other.at)
    ]


def sees_lamp(table: OpenGround, book: Book, viewer: Piece, bearer: Piece) -> bool:
    return has_imager(book, viewer) and bool(shone_at(table, book, bearer, [viewer]))
