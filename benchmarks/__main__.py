"""python -m benchmarks [PART ...] prints the figures behind docs/performance.md."""

import sys
from importlib import import_module

PARTS = (
    "odds",
    "battles",
    "sampling",
    "opponent",
    "odds_map",
    "moves",
    "scaling",
    "commands",
    "quizzes",
    "clicks",
    "start_up",
    "repaint",
    "readers",
)

print("| work | measured | target | met |\n|---|---|---|---|")
for part in sys.argv[1:] or PARTS:
    for result in import_module(f"benchmarks.{part}").run():
        print(result, flush=True)
