"""Timing from cold, and reporting against a target."""

import gc
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from statistics import median
from time import perf_counter
from typing import Any, NamedTuple

_CACHED = (
    *(f"wargame.{n}" for n in ("dice", "rules", "play", "table", "core.terrain")),
    "benchmarks",
)


class Result(NamedTuple):
    work: str
    measured: str
    target: str = "none"
    met: bool | None = None

    def __str__(self) -> str:
        met = {True: "yes", False: "**no**", None: ""}[self.met]
        return f"| {self.work} | {self.measured} | {self.target} | {met} |"


def forget() -> None:
    """Empty every cache of odds and shapes, the baselines' too. Loaded code and data stay."""
    for each in gc.get_objects():
        if type(each).__name__ == "_lru_cache_wrapper" and each.__module__.startswith(_CACHED):
            each.cache_clear()


def cold(work: Callable[[], Any]) -> tuple[float, Any]:
    """Milliseconds, and the answer."""
    forget()
    gc.collect()
    start = perf_counter()
    answer = work()
    return (perf_counter() - start) * 1000, answer


def race(runners: Sequence[Callable[[Any], Any]], inputs: Iterable[Any]) -> list[float]:
    """Each runner's median time over the inputs, on which they must all give the same answer."""
    times: list[list[float]] = [[] for _ in runners]
    for given in inputs:
        runs = [cold(partial(runner, given)) for runner in runners]
        if any(answer != runs[0][1] for _, answer in runs):
            raise AssertionError(f"the answers differ for {given}")
        for each, (taken, _) in zip(times, runs, strict=True):
            each.append(taken)
    return [median(each) for each in times]


def faster(work: str, ours: float, theirs: float, baseline: str, times: float) -> Result:
    taken = " against ".join(f"{ms:,.{0 if ms > 100 else 2}f} ms" for ms in (ours, theirs))
    measured = f"{taken}: {theirs / ours:.1f}x"
    return Result(work, measured, f"{times:g}x {baseline}", theirs / ours >= times)


def within(work: str, amount: float, most: float, unit: str = "ms") -> Result:
    return Result(work, f"{amount:.3g} {unit}", f"{most:g} {unit}", amount <= most)


def percentile(samples: Sequence[float], share: float) -> float:
    return sorted(samples)[round(share * (len(samples) - 1))]
