"""Links, files, handouts and the reader's own units, on a live page."""

from wargame.views.sharing.box import ShareBox
from wargame.views.sharing.units import OwnUnits, picked, with_own_units

__all__ = ["OwnUnits", "ShareBox", "picked", "with_own_units"]
