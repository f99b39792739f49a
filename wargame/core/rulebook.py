"""The rulebook as one situation has it, and the notes taken while ruling."""

from typing import Any, Protocol

from wargame.core import checks
from wargame.core.catalogue import games
from wargame.core.overrides import Readings, Values
from wargame.core.piece import Unit
from wargame.core.ruling import Basis, Modifier, Reason, Use


class InForce(Protocol):
    """A situation or a scenario: whatever says which values and readings apply."""

    @property
    def game(self) -> str: ...
    @property
    def values(self) -> Values: ...
    @property
    def readings(self) -> Readings: ...


class Book:
    """A rule looks up every value, reading and figure here, so a ruling can list what it used."""

    def __init__(self, in_force: InForce) -> None:
        self._values, self._readings = in_force.values, in_force.readings
        self._game = games()[in_force.game]
        self.reasons: dict[Reason, Use] = {}
        self.modifiers: list[Modifier] = []
        self.asked_bystanders = False
        self._used: dict[str, Any] = {}
        self._figures: dict[tuple[str, str], Unit] = {}

    def value(self, id: str) -> Any:
        found = self._used[id] = self._values.get(id, self._game.values[id].default)
        return found

    def own(self, name: str) -> str:
        """The id of a value that several games have, each its own: "sight.wood"."""
        return f"{self._game.id}.{name}"

    def number(self, id: str) -> int:
        return int(self.value(id))

    def length(self, id: str) -> float:
        return float(self.value(id))

    def degrees(self, id: str) -> float:
        return float(self.value(id))

    def table(self, id: str) -> tuple[Any, ...]:
        return tuple(self.value(id))

    def reading(self, id: str) -> str:
        found = self._used[id] = self._readings.get(id, self._game.readings[id].default)
        return str(found)

    def figures(self, path: str, unit: Unit, *names: str) -> None:
        """Note that the ruling depends on these figures of the unit at `path`."""
        for name in names:
            self._figures[path, name] = unit

    def cite(self, rule: str, text: str) -> None:
        self.reasons[Reason(rule, text)] = "why"

    def reckon(self, rule: str, text: str) -> None:
        """Cite a rule that gives the dice, or what they need."""
        self.reasons[Reason(rule, text)] = "arithmetic"

    def confirm(self, rule: str, text: str) -> None:
        """Cite a rule that only finds all to be well."""
        self.reasons[Reason(rule, text)] = "routine"

    def modify(self, roll: str, value: int, rule: str, text: str, *, low: bool = False) -> None:
        """List a modifier to a roll. `low` says that a lower number is the better one."""
        if value:
            self.modifiers.append(Modifier(roll, value, (value < 0) == low, rule, text))

    def total(self, roll: str) -> int:
        """The sum of the modifiers listed for a roll: the only way that they reach the dice."""
        return sum(each.value for each in self.modifiers if each.roll == roll)

    @property
    def used(self) -> tuple[object, ...]:
        """What its `basis` would list, but quickly."""
        return *self._used, *self._figures

    def basis(self) -> tuple[Basis, ...]:
        used = [self._setting(id, value) for id, value in self._used.items()]
        return (*used, *(_figure(*key, unit) for key, unit in self._figures.items()))

    def _setting(self, id: str, value: Any) -> Basis:
        entry = self._game.values.get(id)
        control = (entry or self._game.readings[id]).control
        whence: tuple[Any, str, str] = control.value, "reading", ""
        if checked := checks.in_force().get(id):
            whence = checked.value, checks.CHECKED, checked.source
        elif entry:
            whence = control.value, entry.status, entry.source
        return Basis(id, control.path, control.label, value, *whence, control.unit)


def _figure(holder: str, name: str, unit: Unit) -> Basis:
    control, path = unit.controls()[name], f"{holder}.{name}"
    label = f"{unit.unit}: {control.label}"
    return Basis(path, path, label, unit.__dict__[name], *unit.provenance(name), control.unit)
