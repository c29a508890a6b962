"""Sources other than delimited text."""

import json
from datetime import date
from decimal import Decimal

import openpyxl
import pandas as pd
import pyreadstat
import pytest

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
        (pd.to_timedelta([1], unit="s"), "lengths of time"),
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
