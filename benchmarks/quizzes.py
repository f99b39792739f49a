"""A hundred questions on each section, or all that it has, as a whole process."""

from collections.abc import Iterator
from itertools import islice

from benchmarks.commands import seconds
from benchmarks.timing import Result
from wargame import rules
from wargame.core import catalogue
from wargame.play.learning.quiz import MOST_QUESTIONS, Examiner

SEED = 41


def run() -> Iterator[Result]:
    times = {}
    for id in catalogue.lessons():
        count = len([*islice(Examiner(rules.section(id), SEED), MOST_QUESTIONS)])
        times[id] = seconds("quiz", id, f"--seed={SEED}", f"--count={count}")
    slowest = max(times, key=times.__getitem__)
    measured = f"{min(times.values()):.1f} to {times[slowest]:.1f} s ({slowest})"
    yield Result("`quiz`, 100 questions, each section", measured, "3 s", times[slowest] < 3)
