"""Sources other than delimited text."""

import json
import re
import tracemalloc
import zipfile
from datetime import date, timedelta
from decimal import Decimal

import duckdb
import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest
import xlwt
from odf import opendocument, table, text

from reportgen.data.keys import DataKeys
from reportgen.data.sources.files import read_source
from reportgen.models.outcome import GAUSSIAN, POISSON, with_outcome

ROLES = {"day": "axis", "g": "any", "y": "number"}
EXPECTED = {"day": ["2024-01-02", "2024-01-03", "2024-02-01"], "g": ["NA", "b", "b"], "y": [1.037, None, 0]}
WRITERS = {
    "parquet": lambda frame, path: frame.to_parquet(path),
    "xlsx": lambda frame, path: frame.to_excel(path, index=False, startrow=2, startcol=1),
    "ods": lambda frame, path: frame.to_excel(path, index=False),
    "jsonl": lambda frame, path: frame.to_json(path, orient="records", lines=True, date_format="iso"),
    "jsonl.gz": lambda frame, path: frame.to_json(path, orient="records", lines=True, date_format="iso"),
    "json": lambda frame, path: frame.to_json(path, orient="records", date_format="iso"),
    "dta": lambda frame, path: frame.astype({"G": "category"}).to_stata(path, convert_dates={"Day": "td"}),
    "sas7bdat": pyreadstat.write_sas7bdat,
    "xpt": lambda frame, path: pyreadstat.write_xport(frame, path, file_format_version=5),
}


@pytest.fixture
def frame():
    return pd.DataFrame(
        {"Day": pd.to_datetime(EXPECTED["day"]), "G": EXPECTED["g"], "y": EXPECTED["y"], "n": [1, 2, 3]}
    )


@pytest.mark.parametrize("ending", WRITERS)
def test_every_format_gives_the_same_rows(read, frame, ending):
    path = read.folder / f"data.{ending}"
    WRITERS[ending](frame, path)
    assert read.values(None, ROLES, source=path.name) == EXPECTED
    assert read(source=path.name, id="n").dataset.labels([0]) == ["1"]
    assert "Did you mean 'Day'?" in read.refusal(None, {"days": "axis"}, source=path.name)


@pytest.mark.parametrize("ending", ["parquet", "xlsx", "ods", "dta", "xpt", "sas7bdat"])
def test_a_damaged_file_is_refused_by_name(read, ending):
    message = read.refusal(b"x,y\n1,2\n" * 50, source=f"data.{ending}")
    assert message == f"data.{ending}: this is not a whole, readable .{ending} file. Save or copy it again."


def test_a_frame_gives_the_same_rows_and_is_left_as_it_was(read, frame):
    before = frame.copy()
    assert read.values(frame.set_index("Day"), ROLES) == EXPECTED
    assert read.values(frame.convert_dtypes(), ROLES) == EXPECTED
    assert read.values(frame.astype(object), ROLES) == EXPECTED
    assert read.values(frame, missing="0")["y"] == [1.037, None, None]
    pd.testing.assert_frame_equal(frame, before)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (pd.Categorical([8, 4, None]), ["8", "4", None]),
        ([True, False], ["true", "false"]),
        ([Decimal("0.1"), None], [0.1, None]),
        ([date(2024, 1, 2), "2024-01-03"], ["2024-01-02", "2024-01-03"]),
        (pd.period_range("2024-01", periods=1, freq="M"), ["2024-01-01"]),
        (pd.to_datetime(["2024-01-02"]).tz_localize("Asia/Tokyo"), ["2024-01-02"]),
        (pd.cut([1, 7], [0, 5, 10]), ["(0, 5]", "(5, 10]"]),
        ([1.037, "2,5", 3], [1.037, 2.5, 3]),
        ([0.5, "placebo", "sham"], ["0.5", "placebo", "sham"]),
        ([None, None], [None, None]),
    ],
)
def test_a_frames_own_types_are_respected(read, cells, expected):
    assert read.values(pd.DataFrame({"y": cells}), {"y": "any"})["y"] == expected


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ([1.0, float("inf")], "finite"),
        (pd.to_datetime(["2024"]), "a number"),
    ],
)
def test_a_frame_is_checked_like_a_file(read, cells, cause):
    assert cause in read.refusal(pd.DataFrame({"y": cells}))


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)


def test_the_only_sheet_with_the_columns_is_read_and_two_are_refused(read):
    workbook(read.folder / "a.xlsx", Notes=[["About"]], North=[["x", "y"], [1, 2]], South=[["z", "y"], [3, 4]])
    assert read.values(None, {"z": "number"}, source="a.xlsx") == {"z": [3]}
    assert "'North', 'South' each have the columns. Name one in 'data.sheet'" in read.refusal(source="a.xlsx")
    assert read.values(source="a.xlsx", sheet="south") == {"y": [4]}
    assert "Did you mean 'South'?" in read.refusal(source="a.xlsx", sheet="Suoth")


def test_a_sheet_names_a_stray_word_by_its_line_and_drops_its_totals(read):
    rows = [["Sales"], [], ["k", "y"], ["a", 1.5], [], ["b", "TBD"], ["c", 2], ["Total", 3.5], [], ["Source: ledger"]]
    workbook(read.folder / "a.xlsx", Data=rows)
    assert read.refusal(source="a.xlsx").startswith("a.xlsx, row 2 (line 6): 'y' must be a number, but is 'TBD'")
    assert read.values(source="a.xlsx", missing="TBD") == {"y": [1.5, None, 2]}


def test_json_whose_types_or_keys_change_late_is_read_in_full(read):
    def lines(last):
        return "\n".join(map(json.dumps, [*[{"y": 1}] * 1500, last]))

    assert read.values(lines({"y": 2.7}), source="a.jsonl")["y"][-1] == 2.7
    assert read.values(lines({"z": 4}), {"z": "number"}, source="a.jsonl")["z"][-2:] == [None, 4]
    assert "row 1501: 'y' must be a number, but is 'TBD'" in read.refusal(lines({"y": "TBD"}), source="a.jsonl")
    assert "line 1501: this is not JSON" in read.refusal(lines({"y": 1})[:-1], source="a.jsonl")


def test_files_of_a_glob_may_differ_in_type(read):
    for name, cells in {"a": [1], "b": [1.037], "c": [None], "d": ["2,5"]}.items():
        pd.DataFrame({"y": cells}).to_parquet(read.folder / f"{name}.parquet")
    assert read.values(source="[abc].parquet") == {"y": [1, 1.037, None]}
    assert read.values(source="*.parquet") == {"y": [1, 1.037, None, 2.5]}


def test_a_failed_formula_is_refused_until_it_is_listed_as_missing(read):
    book = openpyxl.Workbook()
    for cell in ("y", 1.037, "#DIV/0!", "#N/A", 4):
        book.active.append([cell])
    book.save(read.folder / "a.xlsx")
    assert "(line 3): 'y' must be a number, but is '#DIV/0!'" in read.refusal(source="a.xlsx")
    assert read.values(source="a.xlsx", missing=["#DIV/0!"]) == {"y": [1.037, None, None, 4]}


def test_changing_a_frame_afterwards_does_not_change_what_was_read(read):
    frame = pd.DataFrame({"y": [1.5, 2.5]})
    dataset = read(frame).dataset
    frame.loc[0, "y"] = 99
    assert dataset.columns["y"].values.tolist() == [1.5, 2.5]


def stored(read, source, column="y"):
    return read_source(DataKeys(source=source), read.folder, [column]).cells[column].to_pylist()


def write_shares(path):
    """North is merged down two rows, and y shows 7% and 38%."""
    if path.suffix == ".xlsx":
        book = openpyxl.Workbook()
        for row in (["g", "y"], ["North", 0.07], [None, 0.38], [None, 5]):
            book.active.append(row)
        book.active.merge_cells("A2:A3")
        for cell, form in {"B2": "0%", "B3": "0.0%;[Red]-0.0%", "B4": '0"%"'}.items():
            book.active[cell].number_format = form
    elif path.suffix == ".xls":
        book = xlwt.Workbook()
        sheet = book.add_sheet("Data")
        sheet.write(0, 0, "g")
        sheet.write_merge(1, 2, 0, 0, "North")
        for row, (value, form) in enumerate([("y", "@"), (0.07, "0%"), (0.38, "0.0%"), (5, '0"%"')]):
            sheet.write(row, 1, value, xlwt.easyxf(num_format_str=form))
    else:
        book, sheet = opendocument.OpenDocumentSpreadsheet(), table.Table(name="Data")

        def word(content, **more):
            cell = table.TableCell(valuetype="string", **more)
            cell.addElement(text.P(text=content))
            return cell

        for cells in (
            [word("g"), word("y")],
            [word("North", numberrowsspanned=2), table.TableCell(valuetype="percentage", value=0.07)],
            [table.CoveredTableCell(), table.TableCell(valuetype="percentage", value=0.38)],
            [table.TableCell(), table.TableCell(valuetype="float", value=5)],
        ):
            sheet.addElement(row := table.TableRow())
            for cell in cells:
                row.addElement(cell)
        book.spreadsheet.addElement(sheet)
    book.save(str(path))


@pytest.mark.parametrize("name", ["a.xlsx", "a.xls", "a.ods"])
def test_percent_and_merged_cells_give_what_they_show(read, name):
    write_shares(read.folder / name)
    found = read.values(None, {"g": "category", "y": "number"}, source=name)
    assert found == {"g": ["North", "North", None], "y": [7, 38, 5]}


@pytest.mark.parametrize(("saved", "expected"), [(None, None), ("0", None), ("4", [1, 4])])
def test_a_formula_needs_a_saved_value_if_its_column_is_used(read, saved, expected):
    workbook(read.folder / "new.xlsx", Data=[["x", "y"], [1, 1], [2, "=A3*2"]])
    with zipfile.ZipFile(read.folder / "new.xlsx") as new, zipfile.ZipFile(read.folder / "a.xlsx", "w") as out:
        for member in new.namelist():
            out.writestr(member, re.sub("<v ?/>|<v></v>", f"<v>{saved or ''}</v>", new.read(member).decode()))
    assert stored(read, "a.xlsx", "x") == [1, 2]
    if expected:
        assert stored(read, "a.xlsx") == expected
    else:
        assert "cell B3: a formula in 'y' has no saved value" in read.refusal(source="a.xlsx")


@pytest.mark.parametrize("stray", ["XFD1048576", "A900000", "XFD1", "F9"])
def test_a_stray_cell_is_no_row_and_costs_little(read, stray):
    book = openpyxl.Workbook()
    for row in (["x", "y"], [1, 2], [3, 4]):
        book.active.append(row)
    book.active[stray] = "x1"
    book.save(read.folder / "a.xlsx")
    tracemalloc.start()
    found, peak = stored(read, "a.xlsx"), tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found == [2, 4]
    assert peak < 100e6


def test_a_sheets_units_and_footer_are_no_rows(read):
    workbook(read.folder / "a.xlsx", A=[["g", "y"], [None, "kg"], *[["a", 1]] * 4, ["Source: ledger"]])
    assert stored(read, "a.xlsx") == [1] * 4


def test_durations_are_handed_on_as_durations(read):
    spans = [timedelta(minutes=90), timedelta(hours=26)]
    workbook(read.folder / "a.xlsx", A=[["y"], *([span] for span in spans)])
    pd.DataFrame({"y": spans}).to_parquet(read.folder / "a.parquet")
    duckdb.sql("SELECT to_minutes(unnest([90, 1560])) AS y").write_parquet(str(read.folder / "b.parquet"))
    assert stored(read, "a.xlsx") == stored(read, "a.parquet") == stored(read, "b.parquet") == spans
    workbook(read.folder / "b.xlsx", A=[["y"], [spans[1]], ["TBD"]])
    assert stored(read, "b.xlsx") == ["26:00:00", "TBD"]


@pytest.mark.parametrize("kind", [np.float32, np.float16])
def test_single_precision_gives_the_decimal_that_was_stored(read, kind):
    assert read.values(pd.DataFrame({"y": np.array([0.3, -99.9, np.nan], kind)})) == {"y": [0.3, -99.9, None]}


@pytest.mark.parametrize("places", ["", ".000"])
def test_long_whole_decimals_stay_apart(read, places):
    ids = [str(10**19 + step) for step in range(3)]
    frame = pd.DataFrame({"y": [Decimal(digits + places) for digits in ids]})
    frame.to_parquet(read.folder / "a.parquet")
    assert read.values(frame, {"y": "category"})["y"] == stored(read, "a.parquet") == ids


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ({1: "Poor", 5: "Good"}, [1, 2, 3, 4, 5]),
        ({1: "Poor", 3: "Fair", 5: "Good"}, [1, 2, 3, 4, 5]),
        ({1: "Poor", 5: "Refused"}, ["1", "2", "3", "4", "Refused"]),
        ({1: "North", 2: "South", 3: "East", 4: "East"}, ["North", "South", "East", "East", "5"]),
    ],
)
def test_a_stata_scale_labelled_in_part_stays_numbers(read, labels, expected):
    pd.DataFrame({"y": range(1, 6)}).to_stata(read.folder / "a.dta", value_labels={"y": labels})
    assert stored(read, "a.dta") == expected


def test_parquet_periods_are_dates(read):
    pd.DataFrame({"y": pd.PeriodIndex(["2024-02", None], freq="M")}).to_parquet(read.folder / "a.parquet")
    assert read.values(None, {"y": "any"}, source="a.parquet") == {"y": ["2024-02-01", None]}


@pytest.mark.parametrize("source", ["sales", "sales/**/*.parquet"])
def test_partition_folders_are_columns(read, source):
    frame = pd.DataFrame({"g": ["a b/c", "z"], "year": [2023, 2024], "y": [1, 2]})
    frame.to_parquet(read.folder / "sales", partition_cols=["g", "year"])
    assert read.values(None, dict.fromkeys(frame, "any"), source=source) == frame.to_dict("list")


def test_a_transport_file_keeps_rows_that_end_in_blanks_and_is_refused_when_cut(read):
    path = read.folder / "a.xpt"
    notes = ["Zürich, a remark of some length", "", "", ""]
    pyreadstat.write_xport(pd.DataFrame({"y": [1.0, 2, 3, 4], "note": notes}), path, file_format_version=5)
    assert (stored(read, "a.xpt"), stored(read, "a.xpt", "note")) == ([1, 2, 3, 4], notes)
    assert "not a whole" in read.refusal(path.read_bytes()[:-30], source="b.xpt")


@pytest.mark.parametrize(("values", "family"), [([*range(11)] * 5, GAUSSIAN), ([0] * 20 + [*range(11)], POISSON)])
def test_a_rating_from_zero_is_not_taken_for_a_count(read, values, family):
    assert with_outcome(read(pd.DataFrame({"y": values})).dataset, "y", "auto")[1] == family
