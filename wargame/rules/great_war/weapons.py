"""Weapons, the single guns that a line of them stands for, and an arsenal's rows in a sheet."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from wargame.kit import InputError, Model, Row, field, inches, limits, quoted

Mount = Literal["hull", "side", "rear", "turret", "all-round", "carriage"]
MOST_TEAMS = 12
LEFT, RIGHT = -90, 90
_AXES = {"side": (LEFT, RIGHT), "rear": (180,)}
BOMBARDMENT_AT, BOMBARDMENT_FIREPOWER = 2, 6
"""Assumed for a gun that gives none."""


class Armament(Model):
    """One line of an arsenal. A platoon holds its main weapon's figures itself."""

    weapon: str = field("MG", "Weapon", 1, limits.NAME_LENGTH, figure=True)
    mount: Mount = field("hull", "Mount", figure=True)
    count: int = field(1, "How many", 1, MOST_TEAMS, figure=True, help="Teams, or a tank's barrels")
    range: float = field(16.0, "Range", 1, 120, unit='"', step=1, figure=True)
    rof: int = field(3, "ROF", 0, 8, figure=True, help="Dice for each gun; 0 if unarmed")
    anti_tank: int = field(2, "Anti-tank", 0, 15, figure=True)
    firepower: int = field(6, "Firepower", 1, 6, unit="+", figure=True)

    @property
    def profile(self) -> str:
        return f"{inches(self.range)}, ROF {self.rof}, AT {self.anti_tank}, FP {self.firepower}+"

    @property
    def axes(self) -> tuple[int, ...]:
        """The middle of each arc, in degrees to the right of straight ahead."""
        return _AXES.get(self.mount, (0,))


class Weapon(Armament):
    """A further line of weapons, after the main one."""

    def __str__(self) -> str:
        return f"{self.count} × {self.mount} {self.weapon} ({self.profile})"


class Gun(NamedTuple):
    """What takes one target: one of a tank's barrels, or all the `teams` of another platoon."""

    name: str
    line: int
    """Its place in the platoon's weapons; 0 is the main one."""
    axes: tuple[int, ...]
    teams: int = 1


@lru_cache(maxsize=256)
def barrels(name: str, mount: Mount, count: int, line: int) -> tuple[Gun, ...]:
    """A tank's line of weapons, gun by gun. An odd side gun is carried to either side."""
    if mount == "side":
        pairs, odd = divmod(count, 2)
        groups = [("left ", (LEFT,), pairs), ("right ", (RIGHT,), pairs), ("", _AXES[mount], odd)]
    else:
        groups = [("rear " if mount == "rear" else "", _AXES.get(mount, (0,)), count)]
    return tuple(
        Gun(f"{place}{name} {n + 1}" if alike > 1 else place + name, line, axes)
        for place, axes, alike in groups
        for n in range(alike)
    )


SPECIAL_RULES = {
    "landship": "Landship",
    "mobile_fortress": "Mobile Fortress",
    "self_defence": "Self-defence MG",
    "wide_tracks": "Wide Tracks",
    "overloaded": "Overloaded",
    "gun_shield": "Gun shield",
}
_REQUIRED = ("movement", "front", "side", "top")
_OPTIONAL = {
    "team": "tank",
    "length": "2.8",
    "width": "1.2",
    "bombardment_at": str(BOMBARDMENT_AT),
    "bombardment_firepower": str(BOMBARDMENT_FIREPOWER),
}


def figures_from(rows: Sequence[Row]) -> dict[str, Any]:
    hull = {column: _agreed(rows, column) for column in (*_REQUIRED, *_OPTIONAL)}
    notes = (note for row in rows for note in re.split(r"[,;./&+]|\band\b", row.get("notes", "")))
    rules = {_special_rule(note) for note in notes}
    weapons = []
    for row in rows:
        if _plain(row.get("weapon", "")) == _plain(SPECIAL_RULES["self_defence"]):
            rules.add("self_defence")
        elif any(row.get(column) for column in Weapon.controls()):
            if (weapon := _weapon(row)) in weapons:
                mend = "delete this row, and raise the count there if the unit has both"
                raise InputError(f"repeats an earlier row of this unit; {mend}", "weapon")
            weapons.append(weapon)
    main, *secondary = weapons or [Weapon(weapon="no weapon", rof=0)]
    flags = {name: name in rules for name in SPECIAL_RULES}
    return {**hull, **dict(main), "secondary": tuple(secondary), **flags}


def _agreed(rows: Sequence[Row], column: str) -> str:
    """A figure of the whole unit, which later rows may repeat or leave blank."""
    given = list(dict.fromkeys(cell.casefold() for row in rows if (cell := row.get(column))))
    if len(given) > 1:
        both = f"{quoted(given[0])} in one row and {quoted(given[1])} in another"
        raise InputError(f"is {both}; make them agree", column)
    if not given and column in _REQUIRED:
        raise InputError("is blank; fill it in", column)
    return given[0] if given else _OPTIONAL[column]


def _weapon(row: Row) -> Weapon:
    cells: dict[str, Any] = {column: row.get(column, "") for column in Weapon.controls()}
    for column, cell in cells.items():
        if not cell:
            raise InputError("is blank; a weapon needs all of its figures", column)
    return Weapon(**cells)


def _plain(words: str) -> str:
    return re.sub(r"[\W_]", "", words.casefold()).replace("defense", "defence").removesuffix("s")


def _special_rule(note: str) -> str | None:
    """The rule that a note names. A remark is let by, but not one that might be meant as a rule."""
    names, plain = {_plain(title): name for name, title in SPECIAL_RULES.items()}, _plain(note)
    if plain in names:
        return names[plain]
    del names[_plain("Gun shield")]  # A remark about a shield is no reason to refuse a sheet.
    near = [each for each in names if each in plain] or get_close_matches(plain, names, 1, 0.75)
    if near:
        rule = SPECIAL_RULES[names[near[0]]]
        mend = f"write just {rule!r} between commas if it has that rule, or else take it out"
        raise InputError(f"{quoted(note.strip())} is unclear; {mend}", "notes")
    return None
