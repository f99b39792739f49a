"""Every other command, as a whole process, on a usual job and on a large one."""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from benchmarks.timing import Result
from wargame.core import limits
from wargame.files import scenarios, sheets

EXAMPLES = sorted((Path(__file__).parent.parent / "tests" / "examples").glob("*.toml"))


def seconds(*arguments: object) -> float:
    start = perf_counter()
    command = [sys.executable, "-m", "wargame", *map(str, arguments)]
    subprocess.run(command, check=True, capture_output=True)
    return perf_counter() - start


def _full_sheet(file: Path) -> Path:
    header, _, rows = sheets.template(sheets.kinds("gw")[0]).partition("\n")
    units = (rows.replace("My ", f"No {number} ") for number in range(limits.UNITS))
    file.write_text(f"{header}\n{''.join(units)}", "utf-8", newline="")
    return file


def run() -> Iterator[Result]:
    with TemporaryDirectory() as scratch:
        page, sheet = Path(scratch, "out.html"), _full_sheet(Path(scratch, "units.csv"))
        jobs: dict[str, list[tuple[object, ...]]] = {
            "`rules`": [("rules",), ("rules", "machine", "gun")],
            "`link`, each example": [("link", each, "--local") for each in EXAMPLES],
            "`play`, each scenario": [("play", each, "--seed=1") for each in scenarios.names()],
            f"`units`, {limits.UNITS} of them": [("units", sheet, "--game=gw")],
            "`export`, each scenario": [("export", each, "-o", page) for each in scenarios.names()],
            "`export`, each example": [("export", each, "-o", page) for each in EXAMPLES],
            "`site`": [("site", Path(scratch, "site"))],
        }
        for work, commands in jobs.items():
            times = [round(seconds(*each), 1) for each in commands]
            least, most = min(times), max(times)
            measured = f"{least} to {most} s" if least < most else f"{most} s"
            yield (
                Result(work, measured, "15 s", most <= 15)
                if work == "`site`"
                else Result(work, measured)
            )
