"""What a game's course is written in: its glossary, and each section's tasks, examples and drills.

docs/courses.md gives the meaning of every key.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from wargame.core.data import Strict


@dataclass(frozen=True)
class Term(Strict):
    name: str
    means: str
    forms: Sequence[str] = ()
    """Other ways that the pages write it. Its plural need not be listed."""
    also: Sequence[str] = ()
    """What else a player might search for."""
    rules: Sequence[str] = ()
    """Clauses that are about it, but do not name it."""


@dataclass(frozen=True)
class Mistake(Strict):
    """A usual error. Someone who makes it answers `as_if` the situation were changed so."""

    rule: str
    text: str
    as_if: Mapping[str, Any]


@dataclass(frozen=True)
class Card(Strict):
    """Figures that go with a question: those `of` a piece, or a chart with a `title`."""

    text: str
    title: str = ""
    of: str = ""


@dataclass(frozen=True, eq=False)
class Drill(Strict):
    """Questions on one clause: the opening, with any one value for each path that it varies."""

    rule: str
    vary: Mapping[str, list[Any]]
    tell: str
    ask: Mapping[str, str]
    cards: Sequence[str] = ()
    order: str = ""
    dice: Mapping[str, str] = field(default_factory=dict)
    """Each way that the order's dice have fallen: in words, and as they would be typed."""
    in_words: Sequence[str] = ()
    """Paths that its sentences describe without reading them."""


@dataclass(frozen=True)
class Goal(Strict):
    """One thing that the resolver must find, for a task to be done."""

    says: str
    suppose: Mapping[str, Any] = field(default_factory=dict)
    swap: Sequence[str] = ()
    after: Sequence[str] = ()
    order: str = ""
    allowed: bool = True
    needs: str = ""
    cites: Sequence[str] = ()
    without: Sequence[str] = ()
    measure: str = ""
    outcome: Any = None
    path: str = ""
    at_least: float | None = None
    at_most: float | None = None


@dataclass(frozen=True, eq=False)
class Task(Strict):
    id: str
    title: str
    text: str
    position: Mapping[str, Any]
    change: Mapping[str, str]
    """What may be changed: each path, with its label."""
    goals: Sequence[Goal]
    hint: str
    solution: Mapping[str, Any]
    why: str
    only: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    """The choices on offer for a path, or the bounds of a number."""


@dataclass(frozen=True)
class Beat(Strict):
    """One roll of a worked example. One that names an `order` begins it."""

    say: str
    dice: str = ""
    order: str = ""


@dataclass(frozen=True, eq=False)
class Example(Strict):
    title: str
    text: str
    position: Mapping[str, Any]
    rolls: Sequence[Beat]


@dataclass(frozen=True, eq=False)
class Teaching(Strict):
    mistakes: Sequence[Mistake] = ()
    drills: Sequence[Drill] = ()
    tasks: Sequence[Task] = ()
    examples: Sequence[Example] = ()
    cards: Mapping[str, Card] = field(default_factory=dict)
    phrases: Mapping[str, str] = field(default_factory=dict)
    usual: str = ""
    """What holds in every question, unless it says otherwise."""
    usual_paths: Sequence[str] = ()
