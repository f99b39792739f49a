"""What the reader has checked against their own rulebook.

A kernel has one reader, so this is kept here and not handed down to every ruling. It changes only
what a value is called. The numbers themselves come through house rules, as any others do.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

CHECKED = "checked"


class Checked(NamedTuple):
    value: Any
    """For a unit, the unit itself."""
    page: str = ""

    @property
    def source(self) -> str:
        return f"your rulebook, page {self.page}" if self.page else "your rulebook"


_in_force: dict[str, Checked] = {}


def take_up(checked: Mapping[str, Checked]) -> None:
    """Each by the id of a value, or of a unit: "coc.save", "coc.Panther"."""
    _in_force.clear()
    _in_force.update(checked)


def in_force() -> Mapping[str, Checked]:
    return _in_force
