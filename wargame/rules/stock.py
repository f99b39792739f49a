"""Units that can be given by their kind alone."""

from collections.abc import Mapping
from typing import Any, ClassVar

from wargame.core.model import tidied
from wargame.core.units import Unit
from wargame.errors import inside


class StockUnit(Unit):
    """Given a kind and no name, it starts from the roster's stock unit of that kind."""

    kind_key: ClassVar[str] = "kind"
    stock: ClassVar[Mapping[str, str]]

    @classmethod
    def _completed(cls, given: dict[str, Any]) -> dict[str, Any]:
        return super()._completed(cls._stocked(given))

    def _merged(self, fresh: dict[str, Any]) -> dict[str, Any]:
        # A unit of the player's own keeps its name and figures, whatever kind it is made.
        if self.unit.casefold() in self.roster():
            fresh = self._stocked(fresh, unless=self.__dict__[self.kind_key])
        return super()._merged(fresh)

    @classmethod
    def _stocked(cls, given: dict[str, Any], unless: str = "") -> dict[str, Any]:
        if "unit" in given or cls.kind_key not in given:
            return given
        with inside(cls.kind_key):
            kind = str(tidied(cls.controls()[cls.kind_key], given[cls.kind_key]))
        return {"unit": cls.stock[kind], **given} if kind in cls.stock and kind != unless else given
