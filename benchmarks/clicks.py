"""What a click starts, in Python and for the first time, on a usual page and on a crowded one."""

import gc
import os
from collections.abc import Callable, Iterator
from functools import partial
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

import wargame
from benchmarks.battles import lines
from benchmarks.timing import Result
from wargame.core import catalogue
from wargame.views.panel import DRAWERS, MORE

Click = tuple[str, str, Callable[[], object]]
"""What kind of click it is, where, and the click."""
_SHOW_PROGRESS = ("Sweep a control", "Which assumptions matter")
SEED = 77


def _on_a_section(id: str) -> Iterator[Click]:
    panel = wargame.Panel(id)
    gc.freeze()  # As a page's kernel does, which never holds twenty panels to look through.
    for title in (MORE, *(name for group in DRAWERS.values() for name in group)):
        if title not in (*_SHOW_PROGRESS, "Your own units"):
            yield "a drawer", f"{id}, {title}", partial(panel.drawer, title)
    quiz, tasks = panel.quiz(), panel.tasks()
    yield "starting a quiz, task or example", id, quiz.start.click
    for _ in range(15):
        yield "an answer", id, quiz.sitting.choices[0].click
        yield "the next question", id, quiz.next.click
    yield "starting a quiz, task or example", id, partial(tasks.open, 0)
    yield "a move in a task", id, partial(tasks.attempt.change, tasks.listed[0].solution)
    if panel.section.orders:
        pressed = {"press": "example", "text": "0"}
        yield (
            "starting a quiz, task or example",
            id,
            partial(panel.examples().chooser.receive, pressed),
        )


def _at_the_table(game: str) -> Iterator[Click]:
    """Its odds follow in the background, with their progress shown."""
    table: Any = wargame.Player(game)
    table.think = lambda: None
    kind = "ten a side: an order, or ending the turn"
    yield "ten a side: opening it", game, partial(table.open, lines(game, SEED))
    table.mode.value, table.playing.auto.value = "Play", True
    for name in [*table.battle.units][::2]:
        yield "ten a side: picking a unit", game, partial(table.pick, name)
        for order in [each for each in table.playing.listed.values() if not each.refusal][:1]:
            yield kind, game, partial(table.playing.give, order.action)
    yield kind, game, partial(table.playing.moves.receive, {"press": "end"})


def _clicks() -> Iterator[Click]:
    for id in catalogue.lessons():
        yield from _on_a_section(id)
    index, book = wargame.clause_index(), wargame.Rulebook()
    for words in ("s", "sm", "machine gun", "wide tracks", ""):
        yield "a search", words, partial(setattr, index.query, "value", words)
    for game in catalogue.games().values():
        yield (
            "a game's rulebook table",
            game.id,
            partial(setattr, book.game.widget, "value", game.id),
        )
        for id in [each.id for each in game.values.values() if each.status != "stated"][:9]:
            yield "checking a row", game.id, partial(book.check, id)
        yield "starting a final test", game.id, wargame.FinalTest(game.id).start.click
    for id in ("coc", "ir", "gw", "as"):
        yield from _at_the_table(id)


def run() -> Iterator[Result]:
    times: dict[str, list[tuple[float, str]]] = {}
    with TemporaryDirectory() as home:
        before = os.environ.copy()
        os.environ.update(WARGAME_HOME=home, JPY_SESSION_NAME="benchmark")
        for kind, where, click in _clicks():
            start = perf_counter()
            click()
            times.setdefault(kind, []).append(((perf_counter() - start) * 1000, where))
        os.environ.clear()
        os.environ.update(before)
    for kind, taken in times.items():
        usual, (worst, where) = sorted(taken)[len(taken) // 2][0], max(taken)
        yield Result(
            kind, f"{usual:.0f} ms, at worst {worst:.0f} ({where})", "100 ms", worst <= 100
        )
