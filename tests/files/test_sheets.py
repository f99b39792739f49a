import csv
import json
from datetime import date
from io import BytesIO
from itertools import permutations
from random import Random
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from openpyxl import Workbook

import wargame
from tests.files.mutation import mutated, refusal
from tests.test_cli import run
from wargame.core import catalogue
from wargame.files import house_rules, own_units, sheets
from wargame.files.spreadsheets import csv_text

CLEAN = """\
name,movement,front,side,top,weapon,mount,count,range,rof,anti_tank,firepower,notes
Tortue blindée,5.5,2,1,0,"4,7cm gun",hull,1,24,2,5,4,"Landship, Overloaded"
Tortue blindée,5.5,2,1,0,MG,side,2,16,3,2,6,"Landship, Overloaded"
Hare,9,1,1,1,MG,turret,1,16,3,0,6,
"""
AS_SAVED = '''\
Our tanks, for Tuesday\r
;;;\r
 NAME ;Movement (in);Front armour;Side;Top;Weapon;Mount;Count;Range;RoF;Anti Tank;Firepower;Notes\r
Tortue blindée ;"5,5""";2;1;0;4,7cm gun;Hull;1;"24""/60cm";2;5;4+;Landship, Overloaded\r
\r
Hare;9”;1;1;1,0;MG;TURRET;1;40cm/16";3;-;6+;-\r
tortue  blindée;5,5;2;1;0;MG;Side;2;16 in;3;2;6;–;\r
'''
ROSTERS = [(game, kind) for game in catalogue.games() for kind in sheets.kinds(game)]


def read(content, game="great-war"):
    return sheets.read("mine.csv", content.encode() if isinstance(content, str) else content, game)


def workbook(*tabs, merged=()):
    book, out = Workbook(), BytesIO()
    for rows in tabs:
        tab = book.create_sheet()
        for row in rows:
            tab.append(row)
        for cells in merged:
            tab.merged_cells.add(cells)
    book.save(out)
    return out.getvalue()


def test_a_clean_sheet_gives_its_figures():
    tortoise, hare = read(CLEAN).units
    assert (tortoise.unit, tortoise.movement, tortoise.front) == ("Tortue blindée", 5.5, 2)
    assert (tortoise.weapon, tortoise.range, tortoise.firepower) == ("4,7cm gun", 24, 4)
    assert [(each.mount, each.count) for each in tortoise.secondary] == [("side", 2)]
    assert (tortoise.landship, tortoise.overloaded, hare.landship) == (True, True, False)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("separator", [";", "\t"])
def test_a_sheet_as_people_save_it_reads_the_same(encoding, separator):
    assert read(AS_SAVED.replace(";", separator).encode(encoding)) == read(CLEAN)


def test_a_workbook_reads_the_same_whichever_sheets_and_cells_hold_the_table():
    header = [None, *CLEAN.partition("\n")[0].split(",")]
    tortoise = [None, "Tortue blindée", 5.5, 2, 1, 0]
    first = [["Heavy"], [], header]
    first += [[*tortoise, "4,7cm gun", "hull", 1, '24"', 2, 5, "4+", "Landship, Overloaded"]]
    first += [[*tortoise, "MG", "side", 2.0, 16, 3, 2, 6]]
    second = [header, [None, "Hare", 9, 1, 1, 1, "MG", "turret", 1, 16, 3, 0, 6]]
    assert read(workbook([["Read me"]], first, second)) == read(CLEAN)
    second[1][3] = "thick"
    assert "sheet 'Sheet2', row 2, column front" in refusal(read, workbook(first, second))


@pytest.mark.parametrize(
    ("sound", "typed", "told"),
    [
        ("Hare,9,", 'Hare,"1,200",', "row 4, column movement: '1,200' could be 1200 or 1.2"),
        ("Hare,9,", "Hare,9,5,", "row 4, column weapon|row 4, column mount|row 4, column count"),
        ("1,24,2", "1,60cm,2", "row 2, column range: should be one length in inches"),
        ("1,24,2", "1,24/60,2", "row 2, column range"),
        ("16,3,2", "16,3/1,2", "row 3, column rof: should be one number, not '3/1'"),
        ("16,3,2", "16,,2", "row 3, column rof: is blank"),
        ("16,3,2,6", '16,3,2,6"', "row 3, column firepower"),
        ("16,3,2,6", "16,3,2,7", "row 3, column firepower: should be less than or equal to 6"),
        ("side,2", "sied,2", "row 3, column mount: unknown choice 'sied'; did you mean 'side'"),
        ("2,1,0,MG", "3,1,0,MG", "row 3, column front: is '2' in one row and '3' in another"),
        ("0,6,\n", "0,6,#REF!", "row 4, column notes: shows the error #REF!"),
        (
            "Hare,9,",
            f"{CLEAN.splitlines()[1]}\nHare,9,",
            "row 4, column weapon: repeats an earlier",
        ),
        ("Hare,", ",", "row 4, column name: is blank"),
        ("0,6,\n", "0,6,Landship,Overloaded", "row 4, column 14: 'Overloaded' has no heading"),
        ("0,6,\n", '0,6,"fast\nElk,9,1,1,1,MG,hull,1,16,3,0,6,', "row 4: has a quotation mark"),
        ("side,top", "side,side", "row 1, column side: is there twice"),
        (",notes", ",note", "row 1, column 'note': is unclear; head it 'notes'"),
        (",range", ",range (cm)", "row 1, column 'range (cm)': is unclear"),
        (",top", ",points", "row 1, column top: is missing"),
    ],
)
def test_anything_in_doubt_is_refused_with_its_row_and_column(sound, typed, told):
    assert CLEAN.count(sound) == 1
    message = refusal(read, CLEAN.replace(sound, typed))
    assert message.startswith(tuple(f"mine.csv: {each}" for each in told.split("|")))


@pytest.mark.parametrize("name", ["=1+1", "$x$", "<img src=x>", '6"', "4+", "007", "NA"])
def test_a_name_is_not_taken_for_a_figure(name):
    assert read(CLEAN.replace("Hare", name)).units[1].unit == name


def test_a_name_like_a_formula_is_text_in_a_csv_download_and_comes_back_the_same():
    text = csv_text(csv.reader(CLEAN.replace("Hare", "=1+1").splitlines()))
    assert "\n'=1+1,9," in text
    assert read(text).units[1].unit == "=1+1"


@pytest.mark.parametrize(("game", "kind"), ROSTERS, ids=[kind.sheet for _, kind in ROSTERS])
def test_each_template_and_each_shipped_roster_reads_as_the_game_has_it(game, kind):
    (unit,) = read(sheets.template(kind), game).units
    original = kind.roster()[unit.unit.removeprefix("My ").casefold()]
    assert sheets.figures(unit) == {**sheets.figures(original), "unit": unit.unit}
    shipped = read((catalogue.DATA / kind.sheet).read_bytes(), game)
    assert shipped.units == list(kind.roster().values())


def test_a_sheet_past_a_limit_is_refused():
    header, _, _, hare = CLEAN.splitlines(keepends=True)
    assert "limit of 1,000,000 bytes" in refusal(read, CLEAN + " " * 1_000_000)
    assert "limit of 20,000 rows" in refusal(read, CLEAN + "\n" * 20_000)
    assert "limit of 200 units" in refusal(read, header + "".join(f"{n}{hare}" for n in range(201)))
    bomb = BytesIO(workbook([header.split(",")]))
    with ZipFile(bomb, "a", ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings2.xml", " " * 5_000_001)
    assert "unpacks to more than the limit" in refusal(read, bomb.getvalue())


def test_a_mutated_sheet_gives_units_or_a_clear_error():
    random, errors = Random(1), []
    contents = [AS_SAVED.encode(), CLEAN.encode()] * 200
    contents += [workbook([line.split(";") for line in AS_SAVED.splitlines()])] * 60
    for content in contents:
        try:
            assert read(mutated(content, random)).units
        except wargame.InputError as error:
            errors.append(str(error))
    assert 200 < len(errors) < len(contents)
    assert all(error.startswith("mine.csv: ") for error in errors)


def test_uploads_add_up_and_one_with_a_shipped_name_corrects_that_unit():
    own_units.keep(units := read(CLEAN).units)
    own_units.keep(read(CLEAN.replace("Hare,9", "HARE,8").replace("Tortue blindée", "A7V")).units)
    kind = type(units[0])
    speeds = {name: unit.movement for name, unit in own_units.mine(kind).items()}
    assert speeds == {"Tortue blindée": 5.5, "HARE": 8}
    assert house_rules.mine().vouched()["gw.A7V"].value.movement == 5.5
    own_units.remove(kind, "HARE")
    assert own_units.mine(kind).keys() == {"Tortue blindée"}
    assert own_units.mine(kind)["Tortue blindée"] == units[0]


def test_the_command_checks_a_sheet_and_keeps_it_only_if_asked(tmp_path):
    (file := tmp_path / "mine.csv").write_text(
        CLEAN.replace("notes", "notes,Points") + "," * 13 + "250", "utf-8"
    )
    kind = sheets.kinds("gw")[0]
    result = run("units", file, "--game", "great-war", "--json")
    assert [(each["unit"], each["movement"]) for each in json.loads(result.stdout)][1] == (
        "Hare",
        9,
    )
    assert result.stderr == "These columns were not read: Points\n"
    assert not own_units.mine(kind)
    assert 'Movement 5.5"' in run("units", file, "--game", "gw", "--keep").stdout
    assert len(own_units.mine(kind)) == 2
    assert "did you mean 'great-war'" in run("units", file, "--game", "grate-war").stderr
    assert run("units", file, "--game", "gw", "--template").exit_code == 1
    assert run("units", tmp_path / "new.csv", "--game", "gw", "--template").exit_code == 0
    assert run("units", tmp_path / "new.csv", "--game", "gw").stdout.startswith("My ")


def cells_of(text):
    return [[cell or None for cell in row] for row in csv.reader(text.splitlines())]


CARDS = """\
name,kind,support,indirect_fire,smoke,scout,min_range,max_range,attack,defence,flank,above,strength
Pike,vehicle,no,no,no,no,1,9,"red, green",,blue,blue,2
Bow,infantry,no,no,no,no,1,6,"red, green",blue,,,2
"""


def test_a_merged_cell_counts_for_every_row_and_column_that_it_covers():
    header, pike, bow = cells_of(CARDS)
    bow[8] = pike[11] = None
    rows = [["Our cards"], header, pike, bow, []]
    merged = ["A1:M1", "I3:I4", "K3:L3", "M2:N2", "M3:N3", "A4:A5"]
    assert read(workbook(rows, merged=merged), "assault") == read(CARDS, "assault")


def test_a_merge_over_the_whole_worksheet_costs_no_more_than_its_rows():
    vast = BytesIO()
    with (
        ZipFile(BytesIO(workbook(cells_of(CLEAN), merged=["N1:O2"]))) as small,
        ZipFile(vast, "w") as copy,
    ):
        for name in small.namelist():
            copy.writestr(name, small.read(name).replace(b"N1:O2", b"N1:XFD1048576"))
    assert read(vast.getvalue()) == read(CLEAN)


@pytest.mark.parametrize("column", ["name", "notes", "range"])
@pytest.mark.parametrize(
    ("cell", "told"),
    [
        ("=A2", "is a formula with no saved"),
        ("#REF!", "shows the error"),
        (date(2026, 2, 1), "date"),
    ],
)
def test_a_cell_whose_value_cannot_be_told_is_refused_by_row_and_column(column, cell, told):
    rows = cells_of(CLEAN)
    rows[3][rows[0].index(column)] = cell
    message = refusal(read, workbook(rows))
    assert f"row 4, column {column}: " in message and told in message


def test_such_a_cell_does_no_harm_in_a_title_or_a_column_that_is_not_read():
    header, *body = cells_of(CLEAN)
    rows = [["As of", date(2026, 2, 1)], [*header, "Points"], *([*row, "=B3*2"] for row in body)]
    assert read(workbook(rows)) == (read(CLEAN).units, ["Points"])


@pytest.mark.parametrize(("own", "asked"), [*permutations(dict(ROSTERS), 2)])
def test_another_games_sheet_is_named_as_that(own, asked):
    ours, theirs = (sheets.template(sheets.kinds(game)[0]) for game in (asked, own))
    assert f"is a sheet for {catalogue.games()[own].title}" in refusal(read, theirs, asked)
    assert read(workbook(cells_of(theirs), cells_of(ours)), asked) == read(ours, asked)
