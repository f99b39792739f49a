"""Every unit and the ground at one moment, and an umpire's changes to them."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any

from wargame.core.fields import NUMERIC, Control
from wargame.core.ground import Ground
from wargame.core.model import Model, value_at
from wargame.core.piece import Piece
from wargame.errors import InputError, inside, printable, quoted, unknown
from wargame.forms import controls

GROUND = "ground"
UNSET = "automatic"
"""How an umpire leaves an optional field with no value, which TOML cannot write."""

Field = tuple[str, str]
"""A holder, which is a unit or the ground, and one of its fields: ("Panther", "shock")."""
Edits = tuple[tuple[Field, Hashable], ...]
"""New values, which have been checked already."""


@dataclass(frozen=True)
class Position:
    units: Mapping[str, Piece]
    ground: Ground

    def __getitem__(self, holder: str) -> Model:
        return self.ground if holder == GROUND else self.units[holder]

    @property
    def holders(self) -> list[str]:
        return [GROUND, *self.units]

    def named(self, name: object) -> str:
        """A holder's own name, from that name in any case."""
        if isinstance(name, str) and name in self.units:
            return name
        return self._among(self.holders, name)

    def unit_named(self, name: object) -> str:
        return self._among([*self.units], name)

    def _among(self, names: list[str], name: object) -> str:
        wanted = printable(str(name)).strip().casefold()
        if (found := next((n for n in names if n.casefold() == wanted), None)) is None:
            raise unknown("unit", name, names)
        return found

    def split(self, path: str) -> tuple[str, str]:
        """A path such as "panther.at", as its holder's own name and the path within it."""
        holder, _, rest = path.partition(".")
        if not rest:
            raise InputError(f"{quoted(path)} should be a unit and a field, as in Panther.shock")
        return self.named(holder), rest

    def controls(self, holder: str) -> dict[str, Control]:
        """Each plain value of a holder, by path."""
        return {each.path: each for each in controls.leaves(self[holder])}

    def after(self, edits: Iterable[tuple[Field, Any]]) -> "Position":
        fresh: dict[str, dict[str, Any]] = {}
        for (holder, name), value in edits:
            fresh.setdefault(holder, {})[name] = value
        if not fresh:
            return self
        ground = (
            self.ground.model_copy(update=fresh.pop(GROUND)) if GROUND in fresh else self.ground
        )
        units = {name: self.units[name].model_copy(update=new) for name, new in fresh.items()}
        return Position(MappingProxyType({**self.units, **units}), ground)

    def whole(self) -> Edits:
        """What would make any position of the same battle into this one."""
        return tuple(((h, name), value) for h in self.holders for name, value in self[h])

    def forgetting(self) -> Edits:
        """What takes away each unit's memory of the turn."""
        return tuple(
            ((holder, name), blank)
            for holder, unit in self.units.items()
            for name, blank in unit.memory().items()
        )

    def declared(self, changes: Mapping[str, Any]) -> Edits:
        """An umpire's changes, given by paths such as "Panther.at", with all that they alter."""
        grouped: dict[str, dict[str, Any]] = {}
        for path, value in changes.items():
            holder, rest = self.split(path)
            control = self[holder].controls().get(rest)
            unset = value == UNSET and control and control.optional
            grouped.setdefault(holder, {})[rest] = None if unset else value
        edits: list[tuple[Field, Any]] = []
        for holder, own in grouped.items():
            touched, before = {path.partition(".")[0] for path in own}, self[holder]
            with inside(holder):
                after = before.changed(own)
            edits += [
                ((holder, n), new) for n, new in after if n in touched or new != before.get(n)
            ]
        return tuple(edits)

    def summed(self, amounts: Mapping[str, Any]) -> dict[str, Any]:
        """The values after adding to them. A number stops at its bounds."""
        sums = {}
        for path, amount in amounts.items():
            holder, rest = self.split(path)
            if rest not in (known := self.controls(holder)):
                raise unknown("field", rest, known, holder)
            with inside(path):
                sums[path] = _sum(known[rest], value_at(self[holder], rest), amount)
        return sums

    def check_places(self) -> None:
        for name, unit in self.units.items():
            if not self.ground.holds(at := unit.get("at")):
                problem = f"[{at[0]:g}, {at[1]:g}] is off the {self.ground.called}; move it back"
                raise InputError(problem, f"{name}.at")

    def differences(self, before: "Position") -> Iterator[tuple[str, str, bool]]:
        """Each field that differs, with its holder. Naming another unit resets more than its
        figures, so then every field is listed, and marked as only following from the name."""
        for holder in self.holders:
            if (old := before[holder]) is not (new := self[holder]):
                renamed = value_at(old, "unit") != value_at(new, "unit")
                for name, value in new:
                    if renamed or value != old.get(name):
                        yield holder, name, renamed and name != "unit"


def _sum(control: Control, now: Any, amount: Any) -> Any:
    if control.kind not in (*NUMERIC, "point") or now is None:
        raise InputError("is not a number or a position, so use `set`")
    if control.kind == "point":
        if not (
            isinstance(amount, list | tuple) and len(amount) == 2 and all(map(_modest, amount))
        ):
            raise InputError(f"should be [x, y], not {quoted(amount)}")
        return tuple(round(old + more, 9) for old, more in zip(now, amount, strict=True))
    if not _modest(amount):
        raise InputError(f"should be a number, not {quoted(amount)}")
    total = round(now + amount, 9)
    if control.kind == "angle" or control.low is None or control.high is None:
        return total
    return min(max(total, control.low), control.high)


def _modest(amount: Any) -> bool:
    return type(amount) in (int, float) and abs(amount) < 1e9
