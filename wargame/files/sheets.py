"""Unit sheets: a user's own units, laid out as a game's shipped roster is."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from functools import cache
from itertools import dropwhile, groupby, zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from wargame import rules
from wargame.core import catalogue, limits
from wargame.core.fields import Control
from wargame.core.model import Model
from wargame.core.piece import Row, Unit, sheet_rows
from wargame.errors import InputError, inside, quoted, unknown
from wargame.files import cells, documents
from wargame.files.cells import Line
from wargame.files.spreadsheets import Doubt, Spanned, csv_text
from wargame.scene.shapes import Grid
from wargame.wording import spoken

_NOTES = "allowed words"


class Sheet(NamedTuple):
    units: list[Unit]
    ignored: list[str]
    """The headings of columns that the game has no use for."""


def kinds_in(model: type[Model]) -> list[type[Unit]]:
    """The kinds of unit in a situation, however deep."""
    found = [model] if issubclass(model, Unit) else []
    for control in model.controls().values():
        if isinstance(control.item, type) and issubclass(control.item, Model):
            found += kinds_in(control.item)
    return found


@cache
def kinds(game: str) -> list[type[Unit]]:
    """The kinds of unit that a game's sections use: one for each of its rosters."""
    situations = (rules.section(id).situation for id in catalogue.games()[game].lessons)
    return list({kind.sheet: kind for each in situations for kind in kinds_in(each)}.values())


def kinds_named(name: str) -> list[type[Unit]]:
    """Like `kinds`, for a game as a user names it."""
    games = catalogue.games().values()
    for game in games:
        if _plain(name) in map(_plain, (game.id, game.name, game.title)):
            if not kinds(game.id):
                raise InputError(f"{game.title} has no units; set its figures on the page", "game")
            return kinds(game.id)
    raise unknown("game", name, (game.name for game in games), "game")


def roster_name(kind: type[Unit]) -> str:
    return Path(kind.sheet).stem


def columns(kind: type[Unit]) -> list[str]:
    """The roster's own columns, up to those that say where its figures come from."""
    names = list(next(iter(sheet_rows(kind.sheet).values()))[0])
    return names[: names.index("stated")]


def template(kind: type[Unit]) -> str:
    """A sheet to fill in, with the shipped unit that takes most rows as its example."""
    rows, names = max(sheet_rows(kind.sheet).values(), key=len), columns(kind)
    examples = [{**row, "name": f"My {row['name']}"} for row in rows]
    lines = [[*(row[name] for name in names), ""] for row in examples]
    lines[0][-1] = " ".join(f"{name}: {words}." for name, words in allowed_words(kind).rows)
    return csv_text([[*names, _NOTES], *lines])


def allowed_words(kind: type[Unit]) -> Grid:
    known = kind.controls()
    choices = {
        n: ("yes", "no") if known[n].kind == "flag" else known[n].choices
        for n in columns(kind)
        if n in known
    }
    rows = [(name, ", ".join(map(str, words))) for name, words in choices.items() if words]
    return Grid(f"Words for {roster_name(kind)}", ("Column", "Takes"), rows)


def figures(unit: Unit) -> dict[str, Any]:
    """The unit's name and figures as plain data, without its place on any table."""
    return unit.model_dump(mode="json", include={"unit", *unit.figure_names()}, exclude_none=True)


def as_read(units: Sequence[Unit]) -> list[Grid]:
    """The figures, to check against the sheet: a table for each kind of unit."""
    grids = []
    for kind in dict.fromkeys(type(unit) for unit in units):
        names, controls = kind.figure_names(), kind.controls()
        rows = [
            [unit.unit, "; ".join(filter(None, (_told(controls[n], unit.get(n)) for n in names)))]
            for unit in units
            if type(unit) is kind
        ]
        grids.append(Grid(roster_name(kind).capitalize(), ("Name", "Figures as read"), rows))
    return grids


def _told(control: Control, value: Any) -> str:
    if control.kind == "flag" or value in ((), "", None):
        return control.label if value else ""
    return f"{control.label} {value if control.kind == 'text' else spoken(value)}{control.unit}"


def read(name: str | Path, content: bytes, game: str) -> Sheet:
    """Every unit in a CSV or .xlsx file; or, if anything is in doubt, an error and none."""
    known = kinds_named(game)
    with documents.naming(name):
        lines = cells.lines(content, {column for kind in known for column in columns(kind)})
        units, ignored, others = [], [], []
        for _, tab in groupby(lines, lambda line: line.tab):
            # Whatever is above the header is a title.
            if not (table := [*dropwhile(lambda line: not _kind_under(line, known), tab)]):
                continue
            if (kind := _kind_under(table[0], known)) in known:
                found = _Table(kind, table[0], table[1:])
                units += found.units()
                ignored += found.ignored
            elif kind:
                others.append(kind)
        if others and not units:
            its, asked = (
                catalogue.game_of(Path(each[0].sheet).parent.name) for each in (others, known)
            )
            problem = f"is a sheet for {its.title}, not for {asked.title}"
            raise InputError(f"{problem}; give it on that game's pages, or as --game {its.name}")
        if not units:
            wanted = ", ".join(columns(known[0]))
            raise InputError(f"has no units under a header of {wanted}; start from the template")
        _check_names(units)
        return Sheet([unit for _, unit in units], list(dict.fromkeys(ignored)))


def _check_names(units: Sequence[tuple[Line, Unit]]) -> None:
    seen = set()
    for count, (line, unit) in enumerate(units):
        if count == limits.UNITS:
            raise InputError(f"is past the limit of {limits.UNITS} units", line.place("name"))
        if (key := (unit.sheet, unit.unit.casefold())) in seen:
            raise InputError(f"{quoted(unit.unit)} is on an earlier sheet too", line.place("name"))
        seen.add(key)


def _plain(heading: str) -> str:
    return re.sub(r"""\((in|inches|")\)|[\W_]""", "", heading.casefold())


@cache
def _headings(kind: type[Unit]) -> dict[str, str]:
    """Each column by the ways it may be headed: its own name, or its label on the page."""
    names, controls = columns(kind), kind.controls()
    labels = {controls[name].label: name for name in names if name in controls}
    ways = {"unit": "name", controls["unit"].label: "name", **labels} | {n: n for n in names}
    return {_plain(way): name for way, name in ways.items()}


def _kind_under(line: Line, known: Sequence[type[Unit]]) -> type[Unit] | None:
    """The kind of unit that a line is the header for, if it is one. It may be another game's."""
    plain = {_plain(cell) for cell in line.cells if cell}

    def matches(kind: type[Unit]) -> int:
        return len(plain & _headings(kind).keys())

    kind = max(known, key=matches)
    if matches(kind) < len(plain):  # Loading the other games is slow.
        for game in catalogue.games():
            with catalogue.sparing_the_others(game):
                kind = max([kind, *kinds(game)], key=matches)
    return kind if matches(kind) >= 3 else None


class _Table:
    """A header and the rows below it."""

    def __init__(self, kind: type[Unit], header: Line, body: list[Line]) -> None:
        self._body = [line for line in body if line.cells != header.cells]
        header = header._replace(cells=["" if type(c) is Spanned else c for c in header.cells])
        self._kind, self._header = kind, header
        self._columns = [_headings(kind).get(_plain(cell), "") for cell in header.cells]
        self.ignored: list[str] = []
        present = *self._columns, *kind.optional
        absent = [way for way, name in _headings(kind).items() if name not in present]
        for place, (heading, column) in enumerate(zip(header.cells, self._columns, strict=True), 1):
            if isinstance(heading, Doubt):
                raise InputError(heading, header.place(str(place)))
            if column and self._columns.count(column) > 1:
                raise InputError("is there twice; keep one", header.place(column))
            if heading and not column and _plain(heading) != _plain(_NOTES):
                if near := get_close_matches(_plain(heading)[:80], absent, 1, 0.75):
                    mend = f"head it {_headings(kind)[near[0]]!r} if that is what it holds"
                    raise InputError(f"is unclear; {mend}", header.place(quoted(heading)))
                self.ignored.append(heading)

    def units(self) -> list[tuple[Line, Unit]]:
        named: dict[str, list[tuple[Line, Row]]] = {}
        for line in self._body:
            if not any((row := self._row(line)).values()):
                continue
            if row.get("name", "") in ("", *cells.DASHES):
                raise self._blank(line, "name", "is blank; name the unit on each of its rows")
            named.setdefault(row["name"].casefold(), []).append((line, row))
            if len(named) > limits.UNITS:
                break  # Enough to be refused.
        return [(rows[0][0], self._unit(rows)) for rows in named.values()]

    def _row(self, line: Line) -> Row:
        row, controls = {}, self._kind.controls()
        headed = zip_longest(line.cells, self._header.cells, self._columns, fillvalue="")
        for place, (cell, heading, column) in enumerate(headed, start=1):
            if column and isinstance(cell, Doubt):
                raise InputError(cell, line.place(column))
            unheaded = cell and not heading and type(cell) is not Spanned
            if unheaded and any(self._columns[: place - 1]):
                mend = "give the column one, or put quotation marks round a cell with a comma"
                raise InputError(f"{quoted(cell)} has no heading; {mend}", line.place(str(place)))
            control = controls.get(column)
            if control and control.kind in ("whole", "real") and cell not in ("", *cells.DASHES):
                with inside(line.place(column)):
                    cell = cells.figure(cell, control)
            row[column] = cell
        row.pop("", None)
        return row

    def _unit(self, listed: list[tuple[Line, Row]]) -> Unit:
        rows = [row for _, row in listed]
        if isinstance(made := self._made(rows), Unit):
            return made
        # The row at fault is the one that first brings the trouble in.
        first = (
            n for n in range(min(len(rows), 50)) if str(self._made(rows[: n + 1])) == str(made)
        )
        line, row = listed[next(first, -1)]
        column = made.field.partition(".")[0].replace("unit", "name")
        if column in columns(self._kind) and not row.get(column):
            raise self._blank(line, column, "is blank; fill it in")
        raise InputError(made.problem, line.place(column if column in row else ""))

    def _made(self, rows: Sequence[Row]) -> Unit | InputError:
        """A dash is an empty cell; or, if the game needs a figure there, it is none at all."""
        kind = self._kind
        nothing = {name: cells.nothing(control) for name, control in kind.controls().items()}
        for dash in ({}, nothing):
            plain = [
                {k: dash.get(k, "") if cell in cells.DASHES else cell for k, cell in row.items()}
                for row in rows
            ]
            try:
                return kind(unit=rows[0]["name"], **kind.from_rows(plain))
            except KeyError as missing:
                return InputError("is missing", str(missing.args[0]))
            except InputError as error:
                refusal = error
        return refusal

    def _blank(self, line: Line, column: str, problem: str) -> InputError:
        if column in self._columns:
            return InputError(problem, line.place(column))
        return InputError("is missing; add it, as in the template", self._header.place(column))
