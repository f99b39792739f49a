"""The cells of an .xlsx workbook as a reader sees them: a merged one fills all that it covers."""

import warnings
from collections.abc import Iterator
from datetime import date, time, timedelta
from io import BytesIO
from itertools import islice
from typing import Any
from zipfile import ZipFile

from defusedxml.ElementTree import iterparse
from openpyxl import load_workbook
from openpyxl.utils import coordinate_to_tuple, range_boundaries

from wargame.errors import InputError
from wargame.files.spreadsheets import (
    MOST_COLUMNS,
    MOST_ROWS,
    RESAVE,
    Doubt,
    Spanned,
    Written,
    as_text,
)

UNPACKED_BYTES = 5_000_000

_UNSAVED = Doubt(
    "is a formula with no saved value; open the file in a spreadsheet and save it, or type it in"
)
_DATE = Doubt("has been turned into a date or a time; format the cell as text and type it again")


def rows(content: bytes) -> list[Written]:
    """Every row of the visible worksheets, up to one past the limit."""
    try:
        if sum(part.file_size for part in ZipFile(BytesIO(content)).infolist()) > UNPACKED_BYTES:
            raise InputError(f"unpacks to more than the limit of {UNPACKED_BYTES:,} bytes")
        with warnings.catch_warnings(action="ignore"):  # About styles, which are not read.
            book = load_workbook(BytesIO(content), read_only=True, data_only=True)
            tabs = [tab for tab in book.worksheets if tab.sheet_state == "visible"]
            every = (
                (tab.title if len(tabs) > 1 else "", number, row)
                for tab in tabs
                for number, row in enumerate(_worksheet(tab), start=1)
            )
            return list(islice(every, MOST_ROWS + 1))
    except InputError:
        raise
    except Exception:  # A damaged workbook fails in many ways, in zipfile, XML and openpyxl.
        raise InputError(f"is not an .xlsx workbook that can be read; {RESAVE}") from None


def _worksheet(tab: Any) -> list[list[str]]:
    tab.reset_dimensions()
    values = islice(tab.iter_rows(max_col=MOST_COLUMNS, values_only=True), MOST_ROWS + 1)
    grid = [[_text(cell) for cell in row] for row in values]
    merges, covered = [], 0
    for tag, place in _marks(tab):
        if tag == "mergeCell":
            merges.append(place)
        elif (at := coordinate_to_tuple(place))[0] <= len(grid) and at[1] <= MOST_COLUMNS:
            grid[at[0] - 1][at[1] - 1] = _UNSAVED
    # A row that only makes merged cells taller says nothing of its own.
    telling = [any(row) for row in grid]
    for left, top, right, bottom in map(range_boundaries, merges):
        assert left and top and right and bottom
        down, across = range(top - 1, min(bottom, len(grid))), range(left, min(right, MOST_COLUMNS))
        if (covered := covered + len(down) * (len(across) + 1)) > len(grid) * MOST_COLUMNS:
            raise ValueError("merged cells overlap")
        if down and left <= MOST_COLUMNS and (cell := grid[top - 1][left - 1]):
            beside = cell if isinstance(cell, Doubt) else Spanned(cell)
            for row in filter(telling.__getitem__, down):
                grid[row][left - 1 : across.stop] = [cell, *[beside] * len(across)]
    return grid


def _text(cell: object) -> str:
    return _DATE if isinstance(cell, date | time | timedelta) else as_text(cell)


def _marks(tab: Any) -> Iterator[tuple[str, str]]:
    """The merged ranges and the formulas with no value, which a read-only workbook does not tell.

    One that is loaded in full does, but it makes a cell for each of the billions in a wide merge.
    """
    with tab._get_source() as source:
        for _, element in iterparse(source):
            if (tag := element.tag.rpartition("}")[2]) == "mergeCell":
                yield tag, element.attrib["ref"]
            elif tag == "c" and _unsaved(element):
                yield tag, element.attrib["r"]


def _unsaved(cell: Any) -> bool:
    """A formula that came to no text at all has the type "str"."""
    return cell.find("{*}f") is not None and not cell.findtext("{*}v") and cell.get("t") != "str"
