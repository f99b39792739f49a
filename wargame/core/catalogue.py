"""The rule catalogue: games, sections, clauses, readings and values, read from data/."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib.resources import files
from pathlib import Path
from typing import Any, Literal

from wargame.core import checks
from wargame.core.fields import Control, Kind
from wargame.core.teaching import Teaching, Term
from wargame.errors import unknown

DATA = Path(str(files("wargame.data")))

Status = Literal["stated", "sourced", "assumed", "your rulebook"]
_KINDS: dict[type, Kind] = {bool: "flag", int: "whole", float: "real", str: "choice", list: "words"}


def _read(game: str, name: str) -> dict[str, Any]:
    return tomllib.loads((DATA / game / name).read_text("utf-8"))


@dataclass(frozen=True)
class Clause:
    id: str
    section: str
    summary: str
    cites: str = ""
    """The game's own section number, where it has them."""
    core: bool = False
    """It is one of the game's core rules, which the section leans on and does not print."""

    @property
    def place(self) -> str:
        """Where to find it in the rulebook."""
        return "core rules" if self.core else self.cites and f"§{self.cites}"


@dataclass(frozen=True)
class Value:
    """A number, choice or table that a rule leans on, and where it comes from."""

    id: str
    control: Control
    status: Status
    source: str
    entry_bounds: tuple[int, int] | None = None
    entry_pattern: str = ""
    """What each entry of a list may be, when it is not one of a few choices."""
    was: Any = None
    """How the rule was played before it had this value, if that was not by the default."""

    @property
    def default(self) -> Any:
        return self.control.value

    @property
    def standing(self) -> str:
        """Its status, unless the reader has checked it."""
        return checks.CHECKED if self.id in checks.in_force() else self.status


@dataclass(frozen=True)
class Choice:
    label: str
    argument: str


@dataclass(frozen=True)
class Reading:
    """A place where the text can fairly be read two ways. The first choice is the default."""

    id: str
    question: str
    choices: Mapping[str, Choice]

    @property
    def default(self) -> str:
        return next(iter(self.choices))

    @cached_property
    def control(self) -> Control:
        path, labels = f"readings.{self.id}", tuple(each.label for each in self.choices.values())
        return Control(
            path, self.question, "choice", self.default, choices=tuple(self.choices), labels=labels
        )


@dataclass(frozen=True)
class Lesson:
    """All that a section says in words and data, as against code."""

    id: str
    order: int
    title: str
    question: str
    controls: tuple[str, ...]
    """The paths and dials that matter to it."""
    first: Mapping[str, str]
    """About six of those, with their names on the page. The rest are folded away."""
    handout: tuple[str, ...]
    """The few of those that work in a handout, which has to hold every combination of them."""
    clauses: tuple[Clause, ...]
    cites: str = ""
    opening: Mapping[str, Any] = field(default_factory=dict)
    """How the page's first situation differs from the defaults of a file."""
    badge: str = "Allowed"
    """What heads an allowed verdict. A section with no action to allow gives another word."""
    aim: str = ""
    """The path of the position that its odds map is shaded for."""

    @cached_property
    def teaching(self) -> Teaching:
        game, _, name = self.id.partition("-")
        return Teaching.of(_read(game, f"course/{name}.toml"))


@dataclass(frozen=True)
class Game:
    id: str
    order: int
    name: str
    title: str
    package: str
    credit: str
    cover: str
    """The section whose table stands for the game on the start page."""
    sources: Mapping[str, str]
    turn: str = "Turn"
    """What it calls one."""
    recruits: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """Units that are in no roster: for each, a role that it is `like`, and its fields."""
    first_recruit: str = ""
    in_battle: str = ""
    """What somebody who sets up a battle should know that its rules leave out."""
    primer: Sequence[str] = ()
    """The values and readings that its primer lists, which a question need not tell again."""

    @cached_property
    def glossary(self) -> dict[str, Term]:
        """The longest names first, so that "net hit" is found before "hit"."""
        listed = sorted(_read(self.id, "glossary.toml").items(), key=lambda each: -len(each[0]))
        return {name: Term(name, **entry) for name, entry in listed}

    @cached_property
    def values(self) -> dict[str, Value]:
        return {id: self._value(id, **entry) for id, entry in _read(self.id, "values.toml").items()}

    def _value(
        self,
        id: str,
        label: str,
        value: Any,
        status: Status,
        source: str = "",
        bounds: tuple[Any, Any] = (None, None),
        choices: tuple[str, ...] = (),
        pattern: str = "",
        was: Any = None,
        **shown: Any,
    ) -> Value:
        path, source = f"values.{id}", self.sources.get(source, source)
        if not isinstance(value, list):
            kind = _KINDS[type(value)]
            control = Control(path, label, kind, value, *bounds, choices=tuple(choices), **shown)
            return Value(id, control, status, source, was=was)
        shortest, longest = shown.pop("length", (len(value), len(value)))
        shown |= {"choices": tuple(choices), "item": str if bounds[0] is None else int}
        control = Control(path, label, "words", tuple(value), shortest, longest, **shown)
        entry_bounds = None if bounds[0] is None else bounds
        return Value(id, control, status, source, entry_bounds, pattern, was)

    @cached_property
    def readings(self) -> dict[str, Reading]:
        return {
            id: Reading(
                id, entry.pop("question"), {key: Choice(**each) for key, each in entry.items()}
            )
            for id, entry in _read(self.id, "readings.toml").items()
        }

    @cached_property
    def lessons(self) -> dict[str, Lesson]:
        found = (self._lesson(file.stem) for file in (DATA / self.id / "sections").glob("*.toml"))
        return {lesson.id: lesson for lesson in sorted(found, key=lambda lesson: lesson.order)}

    def _lesson(self, name: str) -> Lesson:
        id, entry = f"{self.id}-{name}", _read(self.id, f"sections/{name}.toml")
        clauses = entry.pop("clauses", {})
        return Lesson(
            id=id,
            controls=tuple(entry.pop("controls")),
            handout=tuple(entry.pop("handout")),
            clauses=tuple(Clause(clause, id, **each) for clause, each in clauses.items()),
            **entry,
        )

    @cached_property
    def pages(self) -> dict[str, str]:
        """Its course in order: each notebook's name, and its title."""
        sections = {id: lesson.title for id, lesson in self.lessons.items()}
        return {f"{self.id}-primer": "First steps", **sections, f"{self.id}-test": "Final test"}

    @cached_property
    def clauses(self) -> dict[str, Clause]:
        return {clause.id: clause for each in self.lessons.values() for clause in each.clauses}


@cache
def games() -> dict[str, Game]:
    found = (
        Game(file.parent.name, **tomllib.loads(file.read_text("utf-8")))
        for file in DATA.glob("*/game.toml")
    )
    return {game.id: game for game in sorted(found, key=lambda game: game.order)}


def game_of(id: str) -> Game:
    """The game that a section, clause, reading or value belongs to."""
    prefix = id.replace("-", ".").partition(".")[0]
    if prefix not in games():
        raise unknown("game", prefix, games())
    return games()[prefix]


def game_with_page(page: str) -> Game | None:
    return next((game for game in games().values() if page in game.pages), None)


def lessons() -> dict[str, Lesson]:
    """Every section's lesson, in reading order."""
    return {id: lesson for game in games().values() for id, lesson in game.lessons.items()}


def clauses() -> dict[str, Clause]:
    return {id: clause for game in games().values() for id, clause in game.clauses.items()}


def citation(rule: str) -> str:
    """A rule's id, with the game's own section number if it has one: "coc.lay, §15.1.1"."""
    clause = game_of(rule).clauses.get(rule) if rule else None
    return f"{rule}, {clause.place}" if clause and clause.place else rule


def place(rule: str) -> str:
    """How a page cites a rule: "§15.1.1", or where a value comes from."""
    if not rule:
        return ""
    game = game_of(rule)
    if rule in game.clauses:
        return game.clauses[rule].place
    if rule in game.values:
        standing = game.values[rule].standing
        return "" if standing == "stated" else standing
    return "a reading"
