"""The six rigs, and a man, gun or vehicle that may carry one.

The rigs work in four ways, whose figures are the values `ir.<system>.*`.
"""

from typing import Any, ClassVar, Literal, NamedTuple

from wargame.kit import (
    Area,
    Grip,
    Heading,
    Point,
    Shape,
    ahead,
    angle,
    field,
    inks,
    limits,
    those_that_apply,
    tokens,
)
from wargame.kit import Piece as AnyPiece

Rig = Literal["vampir", "sniperscope", "sperber", "uhu", "blacklight", "tabby"]
Nation = Literal["german", "american", "commonwealth", "soviet", "other"]


class System(NamedTuple):
    """Who works a rig, and the clause behind each thing that he does with it."""

    id: str
    crewman: str
    light: str
    swing: str
    fire: str
    damage: str
    repair: str

    def value(self, name: str) -> str:
        """The id of one of this system's values."""
        return f"ir.{self.id}.{name}"


PORTABLE = System(
    id="infantry",
    crewman="",
    light="ir.beam",
    swing="ir.beam",
    fire="ir.aimed",
    damage="ir.fragile",
    repair="ir.repair",
)
SPERBER = System(
    id="sperber",
    crewman="commander",
    light="ir.sperber-sight",
    swing="ir.sperber-swing",
    fire="ir.sperber-gunner",
    damage="ir.sperber-repair",
    repair="ir.sperber-repair",
)
UHU = System(
    id="uhu",
    crewman="commander",
    light="ir.uhu-light",
    swing="ir.uhu-light",
    fire="ir.uhu-light",
    damage="ir.uhu-jolt",
    repair="ir.uhu-repair",
)
M54 = System(
    id="m54",
    crewman="gunner",
    light="ir.m54-sight",
    swing="ir.m54-sight",
    fire="ir.m54-fire",
    damage="ir.m54-repair",
    repair="ir.m54-repair",
)


class Make(NamedTuple):
    title: str
    system: System
    nations: tuple[Nation, ...]


RIGS: dict[str, Make] = {
    "vampir": Make("Vampir", PORTABLE, ("german",)),
    "sniperscope": Make("Sniperscope", PORTABLE, ("american", "commonwealth")),
    "sperber": Make("Sperber", SPERBER, ("german",)),
    "uhu": Make("Uhu", UHU, ("german",)),
    "blacklight": Make("M54 Blacklight", M54, ("american", "commonwealth")),
    "tabby": Make("Tabby", M54, ("commonwealth", "american")),
}

Quality = Literal["green", "regular", "veteran", "elite", "above-elite"]
Weapon = Literal["pistol", "machine-pistol", "smg", "rifle", "support-weapon", "at-gun"]
Condition = Literal["working", "damaged", "mending", "lost"]
Contact = Literal["none", "lost", "by-eye", "by-driver", "by-ir"]
MOST_REPAIRS = 10
MOST_ACTIONS = 20
_OF_A_VEHICLE = (
    *("length", "width", "cupola", "vision_block", "buttoned_up", "commander_joins"),
    *("driver_lamp_on", "driver_light", "driver_repairs"),
    *("directed", "guided", "no_commander", "exposed"),
)
_BASE = 2.2
_LAMP = inks.Ink(54, "#ff4d4d", inks.WHITE)


class Piece(AnyPiece):
    identity: ClassVar = ("rig",)

    kind: Literal["infantry", "gun", "vehicle"] = field("infantry", "Kind")
    at: Point = field((10.0, 10.0), "Position", unit='"')
    heading: Heading = angle(0.0, "Heading")
    length: float = field(4.8, "Hull length", 1, 12, unit='"', step=0.1, help="A Panther at 1:56")
    width: float = field(2.4, "Hull width", 1, 12, unit='"', step=0.1, help="A Panther at 1:56")
    status: Literal["fighting", "hit", "knocked-out"] = field(
        "fighting", "Status", help="What a hit does is for your rulebook to say"
    )

    rig: Literal["none", Rig] = field("none", "IR rig")
    nation: Nation = field("german", "Rig issued by")
    quality: Quality = field("elite", "Troop Quality")
    weapon: Weapon = field("rifle", "Infantry weapon")
    cupola: Literal["lmg", "aamg", "none"] = field("lmg", "Gun on a Sperber's cupola")
    vision_block: bool = field(True, "An M54 or Tabby driver has a vision block")
    buttoned_up: bool = field(True, "Driver is buttoned up")
    commander_joins: bool = field(True, "Commander joins the Sighting Check")

    lamp: Heading = angle(0.0, "Lamp's turn", relative=True, help="From straight ahead")
    lamp_on: bool = field(True, "Lamp is on")
    driver_lamp_on: bool = field(False, "Driver's lamp is on")
    spotlight: Condition = field("working", "Spotlight", wear=True)
    driver_light: Condition = field("working", "Driver's light", wear=True)
    repairs: int = field(0, "Repairs used", 0, MOST_REPAIRS, wear=True)
    driver_repairs: int = field(
        0, "Repairs used on an Uhu driver's light", 0, MOST_REPAIRS, wear=True
    )

    understood: bool = field(True, "Any check to use a captured rig is passed")
    contact: Contact = field("none", "Target sighted")
    watching: str = field("", "Name of the target sighted", 0, limits.NAME_LENGTH)
    aimed: bool = field(False, "Sighted in the last action")
    directed: bool = field(False, "Gunner directed in the last action")
    guided: bool = field(False, "Driver guided in the last action")
    no_commander: bool = field(False, "Sighted without the commander")
    exposed: bool = field(False, "Commander is exposed, at a Sperber's viewer")

    actions: int = field(0, "Actions taken", 0, MOST_ACTIONS, memory=True)
    aware: bool = field(False, "Has taken its Awareness Check", memory=True)

    @classmethod
    def linked(cls) -> list[str]:
        return ["rig", "nation"]

    @classmethod
    def _completed(cls, given: dict[str, Any]) -> dict[str, Any]:
        given = super()._completed(given)
        if "nation" not in given and (make := RIGS.get(str(given.get("rig")))):
            given["nation"] = make.nations[0]
        return given

    def _merged(self, fresh: dict[str, Any]) -> dict[str, Any]:
        """A new rig brings its nation with it, and a new nation its own infantry rig."""
        merged = super()._merged(fresh)
        if "nation" not in fresh and fresh.get("rig", self.rig) != self.rig:
            del merged["nation"]
        elif "nation" in fresh and "rig" not in fresh and self.system is PORTABLE:
            for rig, make in RIGS.items():
                if make.system is PORTABLE and str(fresh["nation"]).casefold() in make.nations:
                    merged["rig"] = rig
        return merged

    @property
    def system(self) -> System | None:
        return None if self.rig == "none" else RIGS[self.rig].system

    @property
    def title(self) -> str:
        return self.name or (self.kind.capitalize() if self.rig == "none" else RIGS[self.rig].title)

    @property
    def called(self) -> str:
        return self.title

    @property
    def condition(self) -> str:
        notes = {
            self.status.replace("-", " "): not self.fighting,
            "lamp out": self.system and self.spotlight != "working",
            "commander exposed": self.exposed,
        }
        return ", ".join(those_that_apply(notes))

    @property
    def user(self) -> str:
        """Whoever works the rig: "Panther's commander"."""
        crewman = self.system.crewman if self.system else ""
        return f"{self.title}'s {crewman}" if crewman else self.title

    @property
    def fighting(self) -> bool:
        """These rules stop at the hit, so a hit is what a battle counts."""
        return self.status == "fighting"

    @property
    def alive(self) -> bool:
        return self.status != "knocked-out"

    @property
    def has_driver_ir(self) -> bool:
        """Whether one is fitted, working or not."""
        return self.vision_block if self.system is M54 else self.system not in (None, PORTABLE)

    @property
    def is_vehicle(self) -> bool:
        return self.kind == "vehicle" or self.system not in (None, PORTABLE)

    @property
    def moot(self) -> tuple[str, ...]:
        return () if self.is_vehicle else _OF_A_VEHICLE

    @property
    def _barrel(self) -> float:
        """How far a vehicle's gun, or an Uhu's searchlight, is drawn from its centre."""
        return self.width * 0.5 if self.system is UHU else self.length * 0.8

    def token(self, *, enemy: bool) -> list[Shape]:
        at, heading, wrecked, size = self.at, self.heading, not self.fighting, _BASE
        if self.is_vehicle:
            size, width = self.length, self.width
            shapes = tokens.hull(at, heading, size, width, enemy=enemy, wrecked=wrecked)
            shapes += tokens.turret(
                at, heading + self.lamp, width * 0.72, self._barrel, enemy=enemy
            )
        elif self.kind == "gun" or self.weapon == "at-gun":
            shapes = tokens.gun(at, heading, enemy=enemy, size=size, wrecked=wrecked)
        else:
            shapes = tokens.team(at, heading, enemy=enemy, size=size, wrecked=wrecked)
        if self.system and self.lamp_on and self.spotlight == "working" and self.alive:
            lens = tokens.disc(ahead(at, heading + self.lamp, size * 0.2), 0.42, 8)
            shapes.append(Area(_LAMP, lens, "Lamp on"))
        return [*shapes, tokens.name_tag(at, size, self.caption, self.heading)]

    def grips(self) -> list[Grip]:
        if not self.is_vehicle:
            return [tokens.nose(self.at, self.heading, _BASE)]
        barrel = Grip(
            "barrel", self.at, self.heading + self.lamp, self._barrel, lambda to, _: self.aim(to)
        )
        return [tokens.nose(self.at, self.heading, self.length), barrel]

    def aim(self, towards: float) -> dict[str, float]:
        """What points its lamp that way: a vehicle swings it, and a man turns round."""
        if self.is_vehicle:
            return {"lamp": round(towards - self.heading) % 360}
        return {"heading": (towards - self.lamp) % 360}
