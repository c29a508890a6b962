"""Columns that the parser converts give what the same cells give as text: the same values, or the same refusal."""

import random
import re
from datetime import date, timedelta

import pyarrow as pa
import pytest

from reportgen.data.keys import DataKeys
from reportgen.data.sources.files import read_source
from reportgen.errors import DataError

ROWS = 260  # More than the sample by which the types are chosen.
ODD_NUMBERS = (
    "|NA|na|nA|N/A|.|None|nan|-nan|nan(1)|NaT|TBD|inf|-Infinity|1e999|1e-999| 7|7 |\t7|+3|-0|1e3|1E+3|1d3|007|0x1F|"
    "1_000|1.|.5|1.037|1,037|1.234,5|1,234.5|5%|$5|(5)|true|-|٣|2024-01-01|12345678901234567891"
)
ODD_DATES = (
    "|NA|NaT|TBD|0000-01-01|0000-00-00|9999-12-31|2023-02-29|2024-1-5|20240105|45000| 2024-01-05|2024-01-05 |2024-01|"
    "2024-01-05 10:30|2024-01-05T10|2024-01-05T10:30:00Z|2024-01-05 10:30:00+02:00|2024-01-05 24:00:00|"
    "2024-01-05 10:30:00.1234567|31/01/2024"
)
ODD_LABELS = '|NA|None| a |a\nb|say "a"|Total|a, b; c|7'
SPECS = (
    {"roles": {"y": "number", "x": "axis", "g": "category", "day": "axis"}},
    {"roles": {"y": "any", "x": "any", "g": "any", "day": "any"}},
    {"roles": {"y": "number"}, "date": "day", "window": "400 days"},
    {"roles": {"y": "number", "x": "category"}, "cluster": "day"},
    {"roles": {"y": "number", "x": "axis"}, "cluster": "x", "columns": {"y": {"range": [0, 100]}}},
    {"roles": {"y": "number", "day": "number"}},
    {"roles": {"y": "number", "x": "any"}, "columns": {"x": {"type": "category"}, "day": {"type": "date"}}},
)


def random_file(rng):
    separator, mark = rng.choice([",.", ";,", ";.", "\t."])
    clock = rng.choice(["", "", " 08:15:00", "T08:15"])
    rows = [
        [
            str(round(rng.uniform(0, 99), 2)).replace(".", mark),
            str(rng.randrange(30)),
            rng.choice("abc"),
            f"{date(2024, 6, 30) - timedelta(row // 4)}{clock}",
        ]
        for row in range(ROWS)
    ]
    for _ in range(rng.choice([1, 1, 2, 3])):
        column = rng.randrange(4)
        odd = (ODD_NUMBERS, ODD_NUMBERS, ODD_LABELS, ODD_DATES)[column]
        rows[rng.choice([1, ROWS - 9, rng.randrange(ROWS)])][column] = rng.choice(odd.split("|"))
    if rng.random() < 0.1:
        rows[rng.randrange(ROWS)] = [rng.choice(["", "NA"])] * 4
    always = rng.random() < 0.3

    def written(cell):
        return '"' + cell.replace('"', '""') + '"' if always or set(cell) & {separator, '"', "\n"} else cell

    lines = (separator.join(map(written, row)) for row in [["y", "x", "g", "day"], *rows])
    return rng.choice(["\n", "\r\n"]).join(lines)


def outcome(read, text, spec):
    try:
        return read.values(text, **spec), read(text, **spec).account
    except DataError as error:
        # A converted cell is quoted by its value, and infinity has several spellings.
        return re.sub("Infinity|1e999", "inf", str(error))


@pytest.mark.parametrize("seed", range(8))
def test_converted_columns_equal_those_read_as_text(read, monkeypatch, seed):
    monkeypatch.setattr("reportgen.data.sources.parsing.BLOCK_BYTES", 2048)
    rng = random.Random(seed)
    cases = [(random_file(rng), rng.choice(SPECS)) for _ in range(25)]
    converted = [outcome(read, *case) for case in cases]
    monkeypatch.setattr("reportgen.data.sources.text.plain_types", lambda *_: {})
    for case, found in zip(cases, converted, strict=True):
        assert found == outcome(read, *case)
    assert {type(found) for found in converted} == {str, tuple}


def types_read(read, text, uses):
    (read.folder / "data.csv").write_text(text)
    table = read_source(DataKeys(source="data.csv"), read.folder, [name for name, _ in uses], uses)
    return {name: table.cells[name].type for name, _ in uses}


def test_plain_numbers_and_dates_are_converted_by_the_parser(read):
    uses = [("y", "number"), ("day", "axis"), ("g", "any")]
    expected = {"y": pa.float64(), "day": pa.date32(), "g": pa.string()}
    assert types_read(read, "y;day;g\n1,5;2024-01-31;a\nNA;;NA\n", uses) == expected
    assert read.values(None, dict(uses), source="data.csv")["g"] == ["a", "NA"]


def test_a_column_that_is_also_a_key_stays_as_it_is_written(read):
    assert types_read(read, "y,x\n007,1\n7,2\n", [("y", "number"), ("y", "category")]) == {"y": pa.string()}
    assert read("y,x\n007,1\n7,2\n", id="y").dataset.labels([0, 1]) == ["007", "7"]


def test_a_quoted_line_that_looks_like_a_row_is_none_wherever_a_block_ends(read, monkeypatch):
    monkeypatch.setattr("reportgen.data.sources.parsing.BLOCK_BYTES", 128)
    for place in range(40):
        notes = ['"see\n99,below"' if row == place else "a" for row in range(40)]
        text = "y,note\n" + "".join(f"{row},{note}\n" for row, note in enumerate(notes))
        assert read.values(text) == {"y": list(range(40))}


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_empty_lines_keep_their_numbers_wherever_a_block_ends(read, monkeypatch, line_end):
    monkeypatch.setattr("reportgen.data.sources.parsing.BLOCK_BYTES", 256)
    for place in range(40):
        lines = [f"{row},0" for row in range(40)]
        lines[place:place] = ["", ",", ""]
        message = read.refusal(line_end.join(["y,x", *lines]), columns={"y": {"range": [0, 38]}})
        assert message.startswith("data.csv, row 40 (line 44): 'y' is 39")
