"""The rule catalogue: games, sections, clauses, readings and values, read from their data."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib.metadata import entry_points
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from traceback import extract_tb
from typing import Any, Literal, TypeVar

from wargame.core import checks
from wargame.core.data import Strict, built, reading
from wargame.core.fields import Control, Kind
from wargame.core.teaching import Teaching, Term
from wargame.errors import InputError, unknown

T = TypeVar("T")
_Table = dict[str, Any]

DATA, NOTEBOOKS = (Path(str(files(f"wargame.{name}"))) for name in ("data", "notebooks"))

Status = Literal["stated", "sourced", "assumed", "your rulebook"]
_KINDS: dict[type, Kind] = {bool: "flag", int: "whole", float: "real", str: "choice", list: "words"}


@dataclass(frozen=True)
class Clause(Strict):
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
class Choice(Strict):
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
class Lesson(Strict):
    """All that a section says in words and data, as against code."""

    id: str
    file: Path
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
        with reading(self.course_file, optional=True) as given:
            return built(Teaching, given)

    @property
    def course_file(self) -> Path:
        return self.file.parent.parent / "course" / self.file.name


@dataclass(frozen=True)
class _ValueEntry(Strict):
    label: str
    value: bool | int | float | str | list[Any]
    status: Status
    source: str = ""
    bounds: tuple[int | float, int | float] | None = None
    choices: tuple[str, ...] = ()
    pattern: str = ""
    length: tuple[int, int] | None = None
    was: Any = None
    unit: str = ""
    step: int | float = 1
    help: str = ""

    def as_value(self, id: str, sources: Mapping[str, str]) -> Value:
        value, kind = self.value, _KINDS[type(self.value)]
        if kind in ("whole", "real") and not self.bounds:
            raise InputError("is missing; give the least and the most, as [1, 6]", f"{id}.bounds")
        shown: dict[str, Any] = {n: getattr(self, n) for n in ("choices", "unit", "step", "help")}
        ends: Any = self.bounds or (None, None)
        if isinstance(value, list):
            ends = self.length or (len(value), len(value))
            shown |= {"item": int if self.bounds else str}
        default = tuple(value) if isinstance(value, list) else value
        control = Control(f"values.{id}", self.label, kind, default, *ends, **shown)
        entries: Any = self.bounds if kind == "words" else None
        source = sources.get(self.source, self.source)
        return Value(id, control, self.status, source, entries, self.pattern, self.was)


class _Listed(dict[str, T]):
    """What a file lists. A rule that asks for anything else is told where to add it."""

    file = Path()

    def __missing__(self, id: str) -> T:
        raise InputError("is used by a rule, but is not listed; add it", id, str(self.file))


@dataclass(frozen=True)
class Game(Strict):
    id: str
    folder: Path
    title: str
    credit: str
    package: str
    """The module that holds its `RULES`."""
    name: str
    order: int = 100
    cover: str = ""
    """The section whose table stands for the game on the start page, if not the first."""
    sources: Mapping[str, str] = field(default_factory=dict)
    turn: str = "Turn"
    """What it calls one."""
    recruits: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """Units that are in no roster: for each, a role that it is `like`, and its fields."""
    first_recruit: str = ""
    in_battle: str = ""
    """What somebody who sets up a battle should know that its rules leave out."""
    primer: Sequence[str] = ()
    """The values and readings that its primer lists, which a question need not tell again."""

    @property
    def added(self) -> bool:
        """Whether it comes from a package of its own."""
        return self.folder.parent != DATA

    @property
    def notebooks(self) -> Path:
        return self.folder.parent / "notebooks" if self.added else NOTEBOOKS

    @property
    def front(self) -> str:
        return self.cover or next(iter(self.lessons))

    def _own(self, id: str) -> str:
        if not id.startswith(f"{self.id}."):
            raise InputError(f'should begin with "{self.id}.", and be in quotation marks', id)
        return id

    def _listed(self, name: str, make: Callable[[str, Any], T]) -> dict[str, T]:
        with reading(file := self.folder / name, optional=True) as given:
            found = _Listed({id: make(self._own(id), entry) for id, entry in given.items()})
        found.file = file
        return found

    @cached_property
    def values(self) -> dict[str, Value]:
        return self._listed(
            "values.toml",
            lambda id, entry: built(_ValueEntry, entry, id).as_value(id, self.sources),
        )

    @cached_property
    def readings(self) -> dict[str, Reading]:
        def made(id: str, entry: Any) -> Reading:
            tables = built(_Table, entry, id)
            asked = {"question": tables.pop("question")} if "question" in tables else {}
            return built(Reading, asked, id, id=id, choices=tables)

        return self._listed("readings.toml", made)

    @cached_property
    def glossary(self) -> dict[str, Term]:
        """The longest names first, so that "net hit" is found before "hit"."""
        with reading(self.folder / "glossary.toml", optional=True) as given:
            names = sorted(given, key=len, reverse=True)
            return {name: built(Term, given[name], name, name=name) for name in names}

    @cached_property
    def lessons(self) -> dict[str, Lesson]:
        found = [*map(self._lesson, (self.folder / "sections").glob("*.toml"))]
        if not found:
            raise InputError(
                "should hold a file for each section", file=str(self.folder / "sections")
            )
        return {lesson.id: lesson for lesson in sorted(found, key=lambda lesson: lesson.order)}

    def _lesson(self, file: Path) -> Lesson:
        id = f"{self.id}-{file.stem}"
        with reading(file) as given:
            listed = built(_Table, given.get("clauses", {}), "clauses").items()
            clauses = [
                built(Clause, e, f"clauses.{c}", id=self._own(c), section=id) for c, e in listed
            ]
            first = [*built(_Table, given.get("first", {}), "first")]
            usual = {"controls": first, "handout": first[:3]}
            return built(Lesson, usual | given, id=id, file=file, clauses=clauses)

    @cached_property
    def pages(self) -> dict[str, str]:
        """Its course in order: each notebook's name, and its title."""

        def if_written(page: str, title: str) -> dict[str, str]:
            return {page: title} if (self.notebooks / f"{page}.ipynb").exists() else {}

        sections = {id: lesson.title for id, lesson in self.lessons.items()}
        primer, test = f"{self.id}-primer", f"{self.id}-test"
        return if_written(primer, "First steps") | sections | if_written(test, "Final test")

    @cached_property
    def clauses(self) -> dict[str, Clause]:
        return {clause.id: clause for each in self.lessons.values() for clause in each.clauses}


def game_in(folder: Path, id: str, package: str = "") -> Game:
    with reading(folder / "game.toml") as given:
        usual = {"name": id, "package": package}
        game = built(Game, usual | given, id=id, folder=folder)
        if game.front not in game.lessons:
            raise unknown("section", game.front, game.lessons, "cover")
    return game


def _installed(id: str, package: str) -> Game:
    if not re.fullmatch("[a-z][a-z0-9]*", id) or (DATA / id).exists():
        raise InputError(f"cannot call its game {id!r}; use other lower-case letters", file=package)
    if not (spec := find_spec(package)) or not spec.origin:
        raise InputError("is installed as a game, but cannot be found", file=package)
    return game_in(Path(spec.origin).parent / "data", id, package)


FAULTS: dict[str, InputError] = {}
"""Why each game that has been left out was left out."""


@contextmanager
def sparing_the_others(id: str) -> Iterator[None]:
    """For work on every game in turn: a fault in one is noted, and the rest go on."""
    try:
        yield
    except InputError as error:
        FAULTS[id] = error
    except Exception as error:
        place = extract_tb(error.__traceback__)[-1]
        FAULTS[id] = InputError(repr(error), f"line {place.lineno}", place.filename)


@cache
def games() -> dict[str, Game]:
    """The workbook's own, and then any that are installed."""
    found = []
    for file in DATA.glob("*/game.toml"):
        with sparing_the_others(file.parent.name):
            found.append(game_in(file.parent, file.parent.name))
    for entry in entry_points(group="wargame.games"):
        with sparing_the_others(entry.name):
            found.append(_installed(entry.name, entry.value))
    return {game.id: game for game in sorted(found, key=lambda game: (game.order, game.id))}


def game_of(id: str) -> Game:
    """The game that a section, clause, reading or value belongs to."""
    prefix = id.replace("-", ".").partition(".")[0]
    if prefix not in games():
        raise FAULTS.get(prefix) or unknown("game", prefix, games())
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


def place(rule: str, values: Mapping[str, Any]) -> str:
    """How a page cites a rule: "§15.1.1", or where a value comes from, given those laid down."""
    if not rule:
        return ""
    game = game_of(rule)
    if rule in game.clauses:
        return game.clauses[rule].place
    if rule in game.values:
        entry, checked = game.values[rule], checks.in_force().get(rule)
        standing, expected = entry.standing, checked.value if checked else entry.default
        if (used := values.get(rule, expected)) != expected:
            standing = entry.status if used == entry.default else "house rule"
        return "" if standing == "stated" else standing
    return "a reading"
