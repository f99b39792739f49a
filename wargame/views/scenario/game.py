"""What is on the umpire's table at one moment. Its play is never changed: a gesture branches it."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from secrets import token_hex
from typing import NamedTuple, Self
from urllib.parse import parse_qsl, urlencode

from pydantic_core import from_json

from wargame.dice import NeedDice, Replay, Thrower
from wargame.errors import InputError
from wargame.files import recent, scenarios
from wargame.files.documents import Document
from wargame.play.battle import Action, Play, Scenario
from wargame.play.battle.script import Move

_THE_FIGHT = ("units", "ground", "steps", "values", "readings", "isolated")
"""A play means nothing once any of these is changed."""


class Rolling(NamedTuple):
    """An order that is waiting for more dice: an extra one, or else an option of the next step."""

    action: Action | None
    option: int = 1
    dice: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Game:
    play: Play
    name: str = field(default_factory=lambda: token_hex(6))
    """What it is kept under, among the recent games."""
    rolling: Rolling | None = None
    since: int | None = None
    """The moment after which all is news. Unless given, only the last one is."""

    @property
    def scenario(self) -> Scenario:
        """As it was before anything was played."""
        s: Scenario = self.play.scenario
        return s.model_copy(update={"played": ()}) if s.played else s

    def after(self, change: Callable[[Play], object]) -> Self:
        play = self.play.branch()
        change(play)
        return type(self)(play, self.name)

    def revised(self, scenario: Scenario) -> Self:
        """With another set-up. The play is kept if only words, turns or victory have changed."""
        old, seed = self.play.saved(), self.play.seed
        if old.played and all(_terms(old, key) == _terms(scenario, key) for key in _THE_FIGHT):
            with suppress(InputError):
                played = scenario.model_copy(update={"played": old.played})
                return type(self)(Play(played, seed), self.name)
        return type(self)(Play(scenario, seed), self.name)

    def rolled(self, rolling: Rolling, rest: Thrower | None = None) -> Self:
        """After an order, or as far into it as the dice go. Any more are taken from `rest`."""
        try:
            return self.after(lambda play: _roll(play, rolling, rest))
        except NeedDice:
            return replace(self, rolling=rolling)

    def wanted(self) -> NeedDice | None:
        if self.rolling:
            with suppress(InputError):  # An address may have been tampered with.
                try:
                    _roll(self.play.branch(), self.rolling, None)
                except NeedDice as need:
                    return need
        return None

    @property
    def move(self) -> Move | None:
        """The one that is being rolled."""
        if not self.wanted() or not self.rolling:
            return None
        action, option, _ = self.rolling
        return self.play.script.move(action) if action else self.play.option(option)

    def address(self, **more: str) -> tuple[Document, str]:
        """A file of the whole play, steps taken back included, and the rest as a query."""
        whole = self.play.branch()
        whole.at = len(whole.moments) - 1
        rest = {"mine": "", "game": self.name, "at": str(self.play.at), **more}
        if self.rolling:
            action, option, dice = self.rolling
            order = action.model_dump_json(exclude_defaults=True) if action else str(option)
            rest |= {"order": order, "dice": " ".join(dice)}
        return scenarios.of_play(whole), urlencode(rest)

    @classmethod
    def at(cls, scenario: Scenario, query: str) -> Self:
        """The game that an `address` or a link holds."""
        rest, play = dict(parse_qsl(query)), Play(scenario)
        game = cls(play, rest["game"]) if recent.NAME.fullmatch(rest.get("game", "")) else cls(play)
        if rest.get("at", "") in map(str, range(play.at)):
            play.at = int(rest["at"])
        with suppress(ValueError):
            order, dice = from_json(rest.get("order", "")), tuple(rest.get("dice", "").split())
            if isinstance(order, dict | int):
                action, option = (Action(**order), 1) if isinstance(order, dict) else (None, order)
                return replace(game, rolling=Rolling(action, option, dice))
        return game


def _terms(scenario: Scenario, key: str) -> object:
    if key == "units":
        return [(each.enemy, each.fields) for each in scenario.units]
    return scenario.get(key)


def _roll(play: Play, rolling: Rolling, rest: Thrower | None) -> None:
    dice = Replay(rolling.dice, rest)
    if rolling.action:
        play.give(rolling.action, dice)
    else:
        play.roll(dice, rolling.option)
