"""What all spreadsheets share: their limits, the text of a cell, and CSV that is safe to open."""

import csv
import re
import unicodedata
from collections.abc import Iterable
from io import StringIO

from wargame.errors import printable

MOST_ROWS = 20_000
MOST_COLUMNS = 100
CELL_CHARACTERS = 1_000

RESAVE = "save it again as .xlsx or as CSV"
_ERROR = re.compile(r"#[A-ZÀ-Ý¡¿/0_]{3,12}[!?]|#N/?[ADV]|Err:\d{3}|###+")
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")

Written = tuple[str, int, list[str]]
"""A worksheet's name, a row's number, and the row."""


class Doubt(str):
    """Stands for a cell whose value cannot be told, and says why."""


class Spanned(str):
    """The text of a merged cell, in a column after its first."""


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    """Text that would be run as a formula gets an apostrophe. The BOM tells Excel it is UTF-8."""
    out = StringIO()
    csv.writer(out).writerows(map(_inert, row) for row in rows)
    return f"\ufeff{out.getvalue()}"


def _inert(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(FORMULA_STARTS) else cell


def as_text(cell: object) -> str:
    if cell is None:
        return ""
    text = f"{cell:.12g}" if isinstance(cell, float) else str(cell)[:CELL_CHARACTERS]
    text = " ".join(unicodedata.normalize("NFC", re.sub("[\ufeff\u200b]", "", text)).split())
    if _ERROR.fullmatch(text := printable(text)):
        return Doubt(f"shows the error {text}; mend its formula, or type the value in")
    # An apostrophe is how a spreadsheet is told that `=1+1` is text.
    return text[1:] if text.startswith("'") and text[1:].startswith(FORMULA_STARTS) else text
