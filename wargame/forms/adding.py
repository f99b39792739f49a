"""Putting one more piece, or more terrain, on the table."""

from collections.abc import Iterable
from typing import Any, TypeVar

from wargame.core.fields import Control
from wargame.core.model import Model
from wargame.core.piece import Unit
from wargame.core.terrain import Terrain
from wargame.errors import InputError
from wargame.forms import controls
from wargame.table.shapes import polygon
from wargame.table.sight import Block
from wargame.wording import spoken

M = TypeVar("M", bound=Model)

_SIZES = {"hedge": (8, 0.5), "wall": (8, 0.5), "trench": (8, 1), "crater": (3, 3), "wood": (8, 6)}
_ELBOW_ROOM = 1.0
_SPIRAL = sorted(
    ((dx, dy) for dx in range(6, -7, -1) for dy in range(-6, 7)),
    key=lambda step: step[0] ** 2 + step[1] ** 2,
)


def kinds(listing: Control) -> dict[str, dict[str, Any]]:
    """What can be added to a list: each in words, with its fields."""
    item, found = listing.item, dict[str, dict[str, Any]]()
    if isinstance(item, type) and issubclass(item, Unit):
        found = {each.unit: {"unit": each.unit} for each in item.roster().values()}
    elif isinstance(item, type) and issubclass(item, Model) and "kind" in item.controls():
        for kind in item.controls()["kind"].choices:
            fields = found[spoken(kind)] = {"kind": kind}
            if item is Terrain and kind in _SIZES:
                fields["width"], fields["depth"] = _SIZES[kind]
    return {f"{listing.label}: {name}": each for name, each in found.items()} or {listing.label: {}}


def with_another(
    situation: M, path: str, given: dict[str, Any] | None = None, others: Iterable[Model] = ()
) -> M:
    """The situation with one more entry in a list, on the nearest free ground.

    It has the fields that are `given` or, with none, is of the same kind as the last. It
    keeps clear of any `others` too."""
    listing = controls.field_at(situation, path)
    fresh = last = listing.value[-1] if listing.value else listing.item()
    if isinstance(last, Model) and given is not None:
        fresh = listing.item(**given)
    elif isinstance(last, Terrain):  # Its name and size were meant for that one piece.
        fresh = Terrain(kind=last.kind)
    at = last.__dict__.get("at") if isinstance(last, Model) else last
    if at is None:
        return situation.changed({path: (*listing.value, fresh)})
    x, y = at or (0, 0)
    pace = 1 if isinstance(x, int) else 4
    spots = [(x + dx * pace, y + dy * pace) for dx, dy in _SPIRAL]
    entries = [fresh.changed({"at": spot}) if isinstance(fresh, Model) else spot for spot in spots]
    taken = [_ground_under(each) for each in (*_placed(controls.whole(situation)), *others)]
    first = None
    for free in (True, False):  # On a full table it goes wherever it is allowed.
        for entry in entries:
            ground = _ground_under(entry)
            if not (free and any(ground.dwithin(each, _ELBOW_ROOM) for each in taken)):
                try:
                    return situation.changed({path: (*listing.value, entry)})
                except InputError as error:
                    first = first or error
    raise first or AssertionError


def _placed(holder: Control) -> list[Any]:
    parts = (each for each in controls.parts(holder) if each.kind in ("group", "list"))
    here = [holder.value] if "at" in getattr(holder.value, "__dict__", ()) else []
    return here + [each for part in parts for each in _placed(part)]


def _ground_under(piece: Any) -> Any:
    at = piece.at if isinstance(piece, Model) else piece  # type: ignore[attr-defined]
    if isinstance(at[0], int):  # Hexes are in one another's way only if they are the same.
        return polygon(Block((at[0] * 4, at[1] * 4), 0, 1, 1).corners)
    side = getattr(piece, "length", 2)
    return polygon(getattr(piece, "block", Block(at, 0, side, side)).corners)
