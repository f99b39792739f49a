"""The weapons that a vehicle carries, and how each is mounted."""

from typing import Literal, NamedTuple

from wargame.core.wording import capitalised
from wargame.rules.chain_of_command.vehicle import SIDES, Vehicle

Slot = Literal["main-gun", "mounted", "coaxial-mg", "hull-mg"]
Choice = Literal["heaviest", Slot]
Kind = Literal["gun", "cannon", "heavy-mg", "top-mg", "internal-mg"]

FIGURES: dict[Slot, tuple[str, ...]] = {
    "main-gun": (),
    "mounted": ("mounted", "mount"),
    "coaxial-mg": ("coaxial",),
    "hull-mg": ("hull_mg",),
}
"""The figures that say whether each weapon is fitted, heaviest weapon first."""

_MOUNTED: dict[str, tuple[str, Kind]] = {
    "mg": ("MG", "top-mg"),
    "heavy-mg": ("heavy MG", "heavy-mg"),
    "cannon": ("cannon", "cannon"),
}


class Weapon(NamedTuple):
    slot: Slot
    name: str
    kind: Kind
    side: str = ""
    """The side of the hull that it is fixed to; "" if it points where the main gun does."""

    @property
    def title(self) -> str:
        return capitalised(self.name)

    def heading(self, vehicle: Vehicle) -> float:
        """The middle of its arc, on the table."""
        return vehicle.heading + SIDES[self.side] if self.side else vehicle.barrel


MAIN_GUN = Weapon("main-gun", "main gun", "gun")


def fitted(vehicle: Vehicle, slot: Slot) -> Weapon | None:
    """The weapon in a slot, unless there never was one or it has been shot away."""
    if slot == "coaxial-mg":
        return Weapon(slot, "coaxial MG", "internal-mg") if vehicle.coaxial else None
    if slot == "hull-mg":
        if vehicle.hull_mg == "none" or vehicle.hull_mg_lost:
            return None
        return Weapon(slot, f"{vehicle.hull_mg} MG", "internal-mg", "front")
    # An armoured car's cannon gives it its AP dice, so it is the main gun and not a second weapon.
    one_gun = vehicle.mounted == "cannon" and vehicle.ap and not vehicle.he
    if slot == "main-gun" or one_gun:
        if not (vehicle.ap or vehicle.he) or vehicle.main_gun_lost:
            return None
        return Weapon("main-gun", *_MOUNTED["cannon"]) if one_gun else MAIN_GUN
    if vehicle.mounted == "none":
        return None
    side = "" if vehicle.mount == "turret" else vehicle.mount
    return Weapon(slot, *_MOUNTED[vehicle.mounted], side)


def armament(vehicle: Vehicle) -> list[Weapon]:
    """Every working weapon, heaviest first."""
    return list(dict.fromkeys(filter(None, (fitted(vehicle, slot) for slot in FIGURES))))
