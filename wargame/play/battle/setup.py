"""What a scenario says: its units and ground, its script, and what counts as winning."""

import re
from types import MappingProxyType
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import AfterValidator, BeforeValidator, Field, SerializeAsAny

from wargame import rules
from wargame.core import catalogue
from wargame.core.fields import field
from wargame.core.ground import Ground
from wargame.core.limits import NAME_LENGTH, UNITS
from wargame.core.model import Model, flattened
from wargame.core.overrides import Readings, Values
from wargame.core.piece import Piece
from wargame.core.ruleset import Ruleset
from wargame.core.section import Section
from wargame.errors import InputError, inside, quoted, unknown
from wargame.play.battle import limits, position
from wargame.play.battle.position import GROUND, Position

SEED = 4
Result = Literal["win", "lose", "undecided"]
RESULTS: tuple[Result, ...] = get_args(Result)
Side = Literal["us", "them"]
Paths = Annotated[dict[str, Any], AfterValidator(flattened)]
Conditions = Annotated[
    tuple[str, ...],
    BeforeValidator(lambda given: (given,) if isinstance(given, str) else given),
    Field(max_length=limits.CONDITIONS),
]
"""Any one of them is enough."""


class Member(Model):
    """A named unit of either side."""

    name: str = field("", "Name", 1, NAME_LENGTH)
    like: str = ""
    """A role that it can fill, such as "coc-turrets.firer", which says what fields it has."""
    enemy: bool = field(False, "Enemy")
    holds: bool = field(False, "Holds its ground", help="Standing orders never move it")
    fields: SerializeAsAny[Piece]

    @classmethod
    def _completed(cls, given: dict[str, Any]) -> dict[str, Any]:
        given = super()._completed(given)
        like, fields = str(given.get("like", "")).lower(), given.get("fields", {})
        if not like:
            raise InputError('is missing; name a role, as in `like = "coc-turrets.firer"`', "like")
        try:
            known = rules.ruleset(like.partition("-")[0]).roles
        except InputError as error:
            raise InputError(error.problem, "like") from None
        if like not in known:
            raise unknown("role", like, known, "like")
        with inside("fields"):
            if isinstance(fields, dict):
                fields = known[like].item(**fields)
            elif not isinstance(fields, known[like].item):
                raise InputError(f"should be a table of keys, not {quoted(fields)}")
        # The rules tell two pieces apart by their own names.
        fields = fields.model_copy(update={"name": given.get("name", "")})
        return given | {"like": like, "fields": fields}

    def check(self) -> None:
        if not self.name or self.name != self.name.strip():
            raise InputError("needs a name, with no space at either end", "name")
        if self.name.casefold() == GROUND or re.search(r"[.,\n]|\sand\s", self.name, re.IGNORECASE):
            mend = f"a name cannot hold a full stop, a comma or the word 'and', or be {GROUND!r}"
            raise InputError(f"cannot be {quoted(self.name)}: {mend}", "name")


class Action(Model):
    """What the umpire declares, then an order; either may be left out."""

    label: str = field("", "Title", 0, 2 * NAME_LENGTH)
    say: str = field("", "Commentary", 0, limits.TEXT_LENGTH)
    set: Paths = Field(default_factory=dict)
    """New values, by path: {"Panther.at": [26, 20]}."""
    add: Paths = Field(default_factory=dict)
    """Amounts to add to numbers, which stop at their bounds, or to positions."""
    section: str = ""
    order: str = ""
    """The section's first, unless named."""
    cast: dict[str, Any] = Field(default_factory=dict)
    """A unit's name for each role, or a list of names for a role that takes several."""
    fields: dict[str, Any] = Field(default_factory=dict)
    """The rest of the section's situation."""
    dice: str = ""
    """How they fell when it was first played. A demonstration shows the same again."""


class Step(Action):
    """An action, or a choice of them, that comes round in each of its turns."""

    first_turn: int = field(1, "From turn", 1, limits.TURNS)
    last_turn: int | None = field(None, "Last turn", 1, limits.TURNS)
    when: Conditions = ()
    options: tuple[Action, ...] = Field(default=(), max_length=limits.OPTIONS)
    """The script takes the first."""
    by: Side | None = field(None, "Whose decision", help="Unless set, the side that acts")

    def check(self) -> None:
        if self.last_turn is not None and self.last_turn < self.first_turn:
            raise InputError(f"should be {self.first_turn} or later, like first_turn", "last_turn")
        if self.by and not self.options:
            raise InputError("says whose decision it is, so the step needs options", "by")
        for name in ("set", "add", "section", "order", "cast", "fields", "dice"):
            if self.options and getattr(self, name):
                raise InputError("belongs in one of this step's options; move it there", name)

    def falls_in(self, turn: int) -> bool:
        return self.first_turn <= turn <= (self.last_turn or turn)


class Victory(Model):
    """What counts as winning, for the first side. Where both hold, it has lost."""

    text: str = field("", "In words", 0, limits.TEXT_LENGTH)
    win: Conditions = ()
    lose: Conditions = ()
    judged: Literal["after-each-step", "at-the-end"] = field("after-each-step", "Judged")
    otherwise: Result = field("undecided", "If neither by the end")
    last_standing: bool = field(False, "A side with no conditions wins as the last one standing")


class Entry(Model):
    """One line of a saved play: the umpire's changes, an order with its dice and its result,
    the end of a turn, or leaving the script."""

    set: Paths = Field(default_factory=dict)
    option: int = field(1, "Option", 1, limits.OPTIONS)
    instead: Action | None = None
    order: Action | None = None
    """An extra one, which uses up no step."""
    ends_turn: bool = False
    leaves: bool = False
    dice: str = field("", "Dice", 0, 10 * limits.TEXT_LENGTH)
    changes: Paths | None = None
    """What the step changed, by path. It outranks what the dice would now do."""

    def check(self) -> None:
        stepped = self.instead or self.option > 1
        alone = [name for name in ("set", "ends_turn", "leaves") if self.get(name)]
        if alone and (len(alone) > 1 or self.dice or self.order or stepped or self.changes):
            raise InputError("needs an entry of its own, before the step's", alone[0])
        if self.order and stepped:
            raise InputError(
                "uses up no step, so it cannot go with an option or `instead`", "order"
            )


class Setup(Model):
    """Winning and losing are told from the side of `us`."""

    title: str = field("A scenario", "Title", 1, 2 * NAME_LENGTH)
    game: str = ""
    briefing: str = field("", "Briefing", 0, limits.TEXT_LENGTH)
    us: str = field("Blue", "Our side", 1, NAME_LENGTH)
    them: str = field("Orange", "Their side", 1, NAME_LENGTH)
    turn_name: str = field("Turn", "A turn is called", 1, NAME_LENGTH)
    turns: int = field(1, "Turns", 1, limits.TURNS)
    first_turn: int = field(1, "The turn that it is", 1, limits.TURNS + 1)
    isolated: bool = field(False, "Judge each step by its own cast and fields alone")
    demonstration: bool = False
    """Its script is only how one game went, so its odds are those of the battle with no script."""
    seed: int = SEED
    """For the dice of its steps."""
    victory: Victory = Victory.model_construct(last_standing=True)
    ground: SerializeAsAny[Ground] = Field(default_factory=Ground)
    units: tuple[Member, ...] = Field(default=(), max_length=UNITS)
    steps: tuple[Step, ...] = Field(default=(), max_length=limits.STEPS)
    played: tuple[Entry, ...] = Field(default=(), max_length=2 * limits.MOVES + 1)
    """What has happened so far, if this is a saved play."""
    values: Values = Field(default_factory=Values)
    readings: Readings = Field(default_factory=Readings)

    @classmethod
    def _completed(cls, given: dict[str, Any]) -> dict[str, Any]:
        given = super()._completed(given)
        if "game" not in given:
            raise InputError(f"is missing; choose from {', '.join(catalogue.games())}", "game")
        game, ground = str(given["game"]).lower(), given.get("ground", {})
        ruleset = rules.ruleset(game)
        with inside("ground"):
            if isinstance(ground, dict):
                ground = ruleset.ground(**ground)
            elif type(ground) is not ruleset.ground:
                raise InputError(f"should be a table of keys, not {quoted(ground)}")
        if isinstance(units := given.get("units"), list | tuple) and 0 < len(units) <= UNITS:
            given["units"] = [_with_like(ruleset, each, place) for place, each in enumerate(units)]
            if not given.get("steps"):
                given.setdefault("turns", limits.TURNS)
        return given | {"game": game, "ground": ground}

    def check(self) -> None:
        seen = set()
        for index, unit in enumerate(self.units):
            if unit.name.casefold() in seen:
                problem = f"{quoted(unit.name)} is taken; choose another"
                raise InputError(problem, f"units.{index}.name")
            if not unit.like.startswith(f"{self.game}-"):
                raise InputError(f"is not of the game {self.game}", f"units.{index}.like")
            seen.add(unit.name.casefold())
        self.start().check_places()

    @property
    def ruleset(self) -> Ruleset:
        return rules.ruleset(self.game)

    def section(self, id: str) -> Section[Any]:
        """One that this scenario can give orders from."""
        section = rules.section(id)
        if not section.id.startswith(f"{self.game}-"):
            raise InputError(f"{section.id} is not of this scenario's game, {self.game}", "section")
        if not section.orders:
            raise InputError(f"{section.id} has no orders to give", "section")
        return section

    def start(self) -> Position:
        units = {each.name: each.fields for each in self.units}
        return Position(MappingProxyType(units), self.ground)

    def as_it_stands(self) -> Self:
        """The setup that a battle begins from. A scenario has its play to take into account."""
        return self

    @property
    def enemy(self) -> dict[str, bool]:
        """For each unit, whether it is one of `them`."""
        return {each.name: each.enemy for each in self.units}

    def side_of(self, unit: str) -> str:
        return self.them if self.enemy[unit] else self.us

    def ending(self, result: Result) -> str:
        winner = {"win": self.us, "lose": self.them}.get(result)
        return f"Victory for {winner}." if winner else "Time is up, and it is undecided."

    @property
    def debts(self) -> set[position.Field]:
        """The fields in which a unit records a move that it owes."""
        owed = self.ruleset.debts
        return {(u.name, name) for name in owed for u in self.units if name in u.fields.controls()}


def _with_like(ruleset: Ruleset, unit: Any, place: int) -> Any:
    """A unit that has no `like` is of whichever kind of piece has the keys that it gives."""
    if not isinstance(unit, dict) or "like" in unit:
        return unit
    given = unit.get("fields", {})
    if type(given) in ruleset.kinds:
        return unit | {"like": ruleset.kinds[type(given)]}
    keys = given.keys() if isinstance(given, dict) else set()
    strange = {like: len(keys - kind.controls().keys()) for kind, like in ruleset.kinds.items()}
    likely = [like for like, count in strange.items() if count == min(strange.values())]
    if len(likely) > 1:
        choices = " or ".join(f'"{like}"' for like in likely)
        problem = f"is missing, and its fields do not say what it is; give it {choices}"
        raise InputError(problem, f"units.{place}.like")
    return unit | {"like": likely[0]}
