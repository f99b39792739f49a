"""What hides a target, and what stops the bullets that hit it."""

from wargame.kit import Book, OnTable, Point, in_arc
from wargame.rules.great_war.units import Platoon

_LOW = "trench", "crater"


def concealed(s: OnTable, book: Book, eye: Point, target: Platoon) -> bool:
    if target.concealed:
        return True
    useless = ("smoke", *_LOW) if target.is_tank else ("smoke",)
    covered = any(each.kind not in useless for each in s.cover(book, eye, target.at))
    return covered and book.value("gw.terrain-conceals")


def shield_arc(book: Book, target: Platoon) -> float | None:
    """Degrees either side of its heading that a gun's shield covers, if it matters which way."""
    fixed = target.gun_shield and not target.faces_target
    return book.degrees("gw.cover.shield-arc") / 2 if fixed else None


def bulletproof(s: OnTable, book: Book, eye: Point | None, target: Platoon) -> str:
    """The cover, in words, that a team is in against fire from the eye; "" if none.

    A bombardment has no `eye`: it comes down behind walls and shields.
    """
    ground = s.cover(book, eye, target.at) if eye else s.terrain_at(target.at)
    found = {each.kind: f"covered by the {each.title}" for each in ground}
    covers = {"dug-in": "dug in"} if target.dug_in else {}
    covers |= {kind: words for kind, words in found.items() if eye or kind != "wall"}
    if eye and target.gun_shield:
        arc = shield_arc(book, target)
        if arc is None or in_arc(target.at, target.heading, arc, eye):
            covers["gun-shield"] = "behind its gun shield"
    for kind, words in covers.items():
        if _stops_bullets(book, kind):
            return words
    return ""


def _stops_bullets(book: Book, kind: str) -> bool:
    """A crater has a value of its own, since it rests on another source."""
    if kind == "crater":
        return bool(book.value("gw.cover.crater"))
    return kind in book.table("gw.cover.bulletproof")
