"""The cells of a CSV or .xlsx file as text, and the ways that people write a figure in one."""

import csv
import re
from collections.abc import Collection, Iterable
from io import StringIO
from typing import NamedTuple

from wargame.core.fields import Control
from wargame.errors import InputError, quoted
from wargame.files import documents
from wargame.files.spreadsheets import (
    MOST_COLUMNS,
    MOST_ROWS,
    RESAVE,
    Written,
    as_text,
)

DASHES = ("-", "–", "—", "−")
_NUMBER = r"[+-]?(?:\d{1,9}(?:[.,]\d{1,20})?|[.,]\d{1,20})(?:e[+-]?\d\d?)?"
_INCHES = r"""(?:["”“″]|''|in\.?|inch(?:es)?)"""
_METRIC = rf"{_NUMBER} ?cm"
_LENGTH = rf"(?:{_METRIC} ?/ ?(?=.*{_INCHES}))?({_NUMBER}) ?(?:{_INCHES}(?: ?[/(] ?{_METRIC}\)?)?)?"


class Line(NamedTuple):
    """A row that has something in it."""

    tab: str
    """The worksheet's name, where there are several."""
    number: int
    cells: list[str]

    def place(self, column: str = "") -> str:
        parts = self.tab and f"sheet {quoted(self.tab)}", f"row {self.number}"
        return ", ".join(filter(None, (*parts, column and f"column {column}")))


def lines(content: bytes, headings: Collection[str]) -> list[Line]:
    """`headings` are words to expect in the header, whose separator is the file's."""
    documents.check_size(content)
    if content.startswith(b"PK"):
        from wargame.files import xlsx  # openpyxl is slow to load.

        rows: Iterable[Written] = xlsx.rows(content)
    else:
        rows = _csv_rows(content, headings)
    found = []
    for count, (tab, number, row) in enumerate(rows):
        if count == MOST_ROWS:
            raise InputError(f"has more than the limit of {MOST_ROWS:,} rows")
        if any(row):
            found.append(Line(tab, number, row))
    return found


def _csv_rows(content: bytes, headings: Collection[str]) -> Iterable[Written]:
    from charset_normalizer import from_bytes

    decoded = from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
    if decoded is None or "\0" in (text := str(decoded)):
        raise InputError(f"is not a sheet that can be read; {RESAVE}")

    def likeness(line: str) -> int:
        return len(set(re.findall(r"\w+", line.lower())).intersection(headings))

    header = max(text.splitlines()[:MOST_ROWS], key=likeness, default="")
    try:
        separator = csv.Sniffer().sniff(re.sub(r"[\"']", "", header[:2000]), ",;\t|").delimiter
    except csv.Error:
        separator = ","  # One column, or none: the header will be found wanting.
    reader = csv.reader(StringIO(text, None), delimiter=separator, skipinitialspace=True)
    number = 0
    try:
        for number, row in enumerate(reader, start=1):
            if any(cell.count(separator) > 3 and "\n" in cell for cell in row):
                raise InputError("has a quotation mark that is never closed", f"row {number}")
            yield "", number, [as_text(cell) for cell in row[:MOST_COLUMNS]]
    except csv.Error as error:
        raise InputError(f"cannot be read ({error}); {RESAVE}", f"row {number + 1}") from None


def figure(cell: str, control: Control) -> str:
    """A number without its trimmings: `24"/60cm` is 24, `4+` is 4 and `6,5` is 6.5."""
    length = control.unit == '"'
    found = re.fullmatch(_LENGTH if length else rf"({_NUMBER}) ?\+?", cell, re.ASCII | re.I)
    if not found:
        wanted = 'one length in inches, such as 24 or 24"' if length else "one number"
        raise InputError(f"should be {wanted}, not {quoted(cell)}")
    number = found[1]
    if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", number):
        large, small = int(re.sub(r"\D", "", number)), float(number.replace(",", "."))
        if "," in number or large <= (control.high or 0):
            raise InputError(f"{quoted(cell)} could be {large} or {small:g}; write it one way")
    return f"{float(number.replace(',', '.')):.12g}"


def nothing(control: Control) -> str:
    """What a dash stands for where a figure is needed, or "" if there must be some."""
    if control.kind == "flag":
        return "no"
    if control.kind in ("whole", "real"):
        return "0" if control.low == 0 else ""
    return "none" if "none" in control.choices else ""
