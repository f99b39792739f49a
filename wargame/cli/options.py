"""What several commands share."""

import json
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event
from time import monotonic

import click

_PATIENCE = 1.0
"""Seconds of work before any progress is shown."""

json_flag = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
plays_option = click.option("--plays", type=int, help="How many plays to estimate the odds from.")


def print_json(data: object) -> None:
    click.echo(json.dumps(data, indent=2))


@contextmanager
def stoppable() -> Iterator[Event]:
    """Within it, Ctrl-C only sets the event, so that work can stop at a safe place."""
    stop = Event()
    usual = signal.signal(signal.SIGINT, lambda *_: stop.set())
    try:
        yield stop
    finally:
        signal.signal(signal.SIGINT, usual)


@contextmanager
def progress_line(work: str) -> Iterator[Callable[[float], None]]:
    """Tells how far the work has got, once it has taken a second."""
    began, shown = monotonic(), ""

    def tell(share: float) -> None:
        nonlocal shown
        line = f"\rWorking out {work}: {int(share * 10) * 10:3}%"
        if monotonic() - began > _PATIENCE and line != shown:
            click.echo(shown := line, nl=False, err=True)

    try:
        yield tell
    finally:
        if shown:
            click.echo(f"\r{' ' * len(shown)}\r", nl=False, err=True)
