"""The night table: two sides, their lamps, and the numbers off the player's charts."""

from collections.abc import Iterator, Sequence
from typing import Any, ClassVar, Literal

from wargame.kit import (
    Book,
    Forbidden,
    Heading,
    Lapse,
    Minds,
    OnTable,
    OpenGround,
    Reason,
    Upkeep,
    angle,
    counted,
    field,
)
from wargame.rules.infrared import light
from wargame.rules.infrared.checks import User, from_rulebook
from wargame.rules.infrared.units import MOST_ACTIONS, SPERBER, Contact, Piece, System

Date = Literal["before-late-1944", "late-1944", "early-1945", "mid-1945", "after-mid-1945"]
Common = Literal["look", "switch", "target-moves", "shoot-back", "fire-at-lamp"]
"""The actions that every section on the night table has, after its own."""
Driver = Literal["drive", "guide", "driver-sights"]
MOVE = 6.0
MOST_A_SIDE = 40
"""Every imager is tried against every lamp, so the picture's work grows as the square of this."""
LAMPS = (
    *("status", "heading", "rig", "vision_block"),
    *("lamp", "lamp_on", "spotlight", "driver_lamp_on", "driver_light"),
)
"""The fields that say where a piece's light falls."""
OUT_OF_THE_LIGHT = Reason(
    "ir.resight", "The target is out of the light, and must be sighted again."
)
_LOST = {"contact": "lost", "aimed": False, "directed": False}


class Night(OnTable):
    system: ClassVar[System]
    """The kind of rig that the section is about."""
    bearer: ClassVar[str] = "firer"
    """The field that holds the piece with that rig."""
    shooter: ClassVar[str] = "firer"
    """The field that holds the piece that sights and fires."""

    action: str = "engage"
    to_hit: int = from_rulebook(10, "To hit", -5, 30)
    sighting: int = from_rulebook(15, "Sighting", -5, 30)
    within: int = field(6, "First hit within (actions)", 1, MOST_ACTIONS)
    shots: Literal["single", "burst"] = field("single", "Rate of fire")
    date: Date = field("mid-1945", "Date")
    move: float = field(MOVE, "Length of a move", 0.5, 30, unit='"')
    turn_to: Heading | None = angle(None, "New heading for a move")
    enemy_to_hit: int = from_rulebook(10, "Enemy's to hit", -5, 30)
    gut: int = from_rulebook(12, "Gut", 0, 40)

    target: Piece = field(Piece(kind="vehicle", at=(40, 24), heading=180), "Target")
    friends: tuple[Piece, ...] = field((), "Friend", 0, MOST_A_SIDE)
    enemies: tuple[Piece, ...] = field((), "Enemy", 0, MOST_A_SIDE)

    def piece(self, role: str) -> Piece:
        found: Piece = getattr(self, role)
        return found

    @property
    def roles(self) -> tuple[str, ...]:
        """The fields that hold the pieces which the player gives orders to."""
        return tuple(dict.fromkeys((self.bearer, self.shooter)))

    @property
    def ours(self) -> tuple[Piece, ...]:
        return (*map(self.piece, self.roles), *self.friends)

    @property
    def theirs(self) -> tuple[Piece, ...]:
        return (self.target, *self.enemies)

    @property
    def handled_by(self) -> User:
        """How the shooter came by his rig."""
        return "issued"

    @property
    def by_eye(self) -> bool:
        """Whether a bearer with no rig may still do what needs none."""
        return False

    @property
    def man_may_turn(self) -> bool:
        """Whether the drill turns a man, who otherwise faces where the player has put him."""
        return False

    def target_lit_by(self, book: Book) -> Piece | None:
        return light.lit_by(self, book, (*self.ours, *self.enemies), self.target.at)

    def contact(self, role: str) -> Contact:
        """How a piece has sighted this target, as against some other."""
        piece = self.piece(role)
        return piece.contact if piece.watching in ("", self.target.name) else "none"

    def lapses(self) -> dict[str, Any]:
        """However the target left the light, by an order, a slider or a drag, it is lost."""
        lost, lamps = dict[str, Any](), (*self.ours, *self.enemies)
        for role in self.roles:
            if self.contact(role) in ("by-ir", "by-driver") and not light.keeps_sight(
                self, Book(self), self.piece(role), self.target, lamps
            ):
                lost |= of(role, **_LOST)
        return lost


class Crewed(Night):
    """A night table on which the rig is a vehicle's."""

    driving: bool = field(False, "The driver is driving in this action")
    availability: int | None = field(
        None, "Availability", 0, 20, help="From the vehicle's own special rules"
    )


def of(role: str, **fields: Any) -> dict[str, Any]:
    """Changes to one piece, by path."""
    return {f"{role}.{name}": value for name, value in fields.items()}


def acting(s: Night, role: str, *, at_viewer: bool = False) -> dict[str, Any]:
    """What any action costs a piece: itself, and whatever had to follow straight on from the last.

    A Sperber's commander is exposed for an action that he spends `at_viewer`."""
    piece = s.piece(role)
    if not piece.alive:
        raise Forbidden("ir.sighting", f"{piece.title} is knocked out, and takes no actions.")
    spent = of(role, actions=piece.actions + 1, aimed=False, directed=False, guided=False)
    spent |= of(role, exposed=at_viewer and piece.system is SPERBER)
    if piece.spotlight == "mending":
        spent |= of(role, spotlight="damaged")
    if piece.driver_light == "mending":
        spent |= of(role, driver_light="damaged")
    return spent


def check_action_left(book: Book, piece: Piece) -> None:
    if piece.actions and piece.actions >= (most := book.number("ir.actions-a-turn")):
        text = f"{piece.title} has had its {counted(most, 'action')} this turn."
        raise Forbidden("ir.actions-a-turn", text)


def _watched(piece: Piece) -> str:
    return piece.watching if piece.contact in ("by-ir", "by-driver") else ""


def _contacts_lost(units: Sequence[Piece], table: OpenGround, book: Book) -> Iterator[Lapse]:
    """In a battle, anyone's order may take the light off anyone's target."""
    named = {each.name: each for each in units}
    for piece in units:
        if target := named.get(_watched(piece)):
            lamps = (each for each in units if each is not target)
            if not light.keeps_sight(table, book, piece, target, lamps):
                text = f"{piece.title} loses {target.title} in the dark, and must sight it again."
                yield Lapse(piece, _LOST, OUT_OF_THE_LIGHT._replace(text=text))


LIGHTS_THE_TARGET = Minds(
    lambda table, book, other, target: light.lit_by(table, book, [other], target.at),
    {"target": ("at",)},
    ("at", *LAMPS),
)
UPKEEP = Upkeep(
    _contacts_lost, ("name", "at", "contact", "watching", *LAMPS), _watched, LIGHTS_THE_TARGET
)
