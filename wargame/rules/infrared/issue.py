"""Who may have a rig."""

from typing import get_args

from wargame.kit import Book, Forbidden, Plan, spoken
from wargame.rules.infrared import checks
from wargame.rules.infrared.checks import d20
from wargame.rules.infrared.night import Date, Night, of
from wargame.rules.infrared.units import PORTABLE, RIGS, SPERBER, Piece, Quality, Weapon

_ARMIES = {"german": "Germany", "american": "The US", "commonwealth": "The Commonwealth"}
_DATES, _QUALITIES, _WEAPONS = get_args(Date), get_args(Quality), get_args(Weapon)


def check_rigs(s: Night, book: Book, *, needed: bool = True) -> None:
    system = s.piece(s.bearer).system
    if system is not s.system and (needed or system or not s.by_eye):
        wanted = " or ".join(make.title for make in RIGS.values() if make.system is s.system)
        raise Forbidden("ir.rigs", f"These rules need the {wanted}, and this unit has none.")
    for role in s.roles:
        if (piece := s.piece(role)).system:
            _check_rig(s, book, piece)


def _check_rig(s: Night, book: Book, piece: Piece) -> None:
    make = RIGS[piece.rig]
    if piece.nation not in _ARMIES:
        raise Forbidden("ir.dates", "Only Germany, the US and the Commonwealth issue IR.")
    army, first = _ARMIES[piece.nation], book.value(f"ir.from.{piece.nation}")
    if piece.nation not in make.nations:
        raise Forbidden("ir.rigs", f"{army} does not issue the {make.title}.")
    if _DATES.index(s.date) < _DATES.index(first):
        raise Forbidden("ir.dates", f"{army} has no IR until {spoken(first)}.")
    # Anyone may pick a rig up; quality decides only who is given one.
    if s.handled_by == "issued":
        least = book.value("ir.issue.quality")
        if _QUALITIES.index(piece.quality) < _QUALITIES.index(least):
            raise Forbidden("ir.elite", f"IR goes only to {spoken(least)} troops or better.")
    if make.system is PORTABLE:
        smallest = book.value("ir.issue.weapon")
        if _WEAPONS.index(piece.weapon) < _WEAPONS.index(smallest):
            raise Forbidden("ir.smallest", f"The rig is too bulky for this {_arm(piece)}.")
    if make.system is SPERBER and piece.cupola == "aamg":
        raise Forbidden("ir.sperber-lmg", "The Sperber takes the AAMG's place; only an LMG fits.")


def _arm(piece: Piece) -> str:
    return spoken(piece.weapon).replace("smg", "SMG").replace("at gun", "AT gun")


def cite_issue(s: Night, book: Book) -> None:
    """Why an infantry rig has passed `check_rigs`."""
    piece = s.piece(s.bearer)
    army, first = _ARMIES[piece.nation], book.value(f"ir.from.{piece.nation}")
    book.confirm("ir.dates", f"{army} has IR from {spoken(first)}.")
    book.confirm("ir.rigs", f"Its infantry rig is the {RIGS[piece.rig].title}.")
    if s.handled_by == "issued":
        book.confirm("ir.elite", f"{spoken(piece.quality).capitalize()} troops may be given one.")
    book.confirm("ir.smallest", f"The {_arm(piece)} is big enough to take it.")


def infantry_availability(s: Night, book: Book) -> Plan:
    weapon = s.piece(s.bearer).weapon
    group = weapon if weapon in ("support-weapon", "at-gun") else "small-arms"
    return availability(s, book, book.number(f"ir.available.{group}"))


def availability(s: Night, book: Book, number: int) -> Plan:
    rule, title = "ir.availability", "Availability roll"
    need = checks.needed(book, title, number)
    results = {"available": {}, "unavailable": of(s.bearer, rig="none")}
    test = d20("availability", title, "that the rig is available", rule, need, *results)
    text = f"Before the game, the rig is available on {checks.or_less(need)}."
    return Plan("draw", rule, text, results, test)
