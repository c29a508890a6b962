"""Delimited text, as people save it."""

import bz2
import gzip
import lzma
import subprocess
import sys
import tracemalloc
import zipfile

import pyarrow as pa
import pytest

CLEAN = "id,city,y\n007,Zürich,1234.5\n008,NA,-0.25\n010,None,3\n"
ROLES = {"city": "category", "y": "number"}
EXPECTED = {"city": ["Zürich", "NA", "None"], "y": [1234.5, -0.25, 3]}
FORMS = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "pipes": CLEAN.replace(",", "|"),
    "windows lines": CLEAN.replace("\n", "\r\n"),
    "old mac lines": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "windows-1252": CLEAN.encode("cp1252"),
    "title": "Sales; by city\n\n" + CLEAN,
    "padded title": "y,,\n,,\n" + CLEAN,
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "empty rows": CLEAN.replace("\n008", "\n\n,,\n008") + ",,\n\n",
    "a row of spaces": CLEAN.replace("\n008", "\n   \n008"),
    "header case and spaces": CLEAN.replace("id,city,y", " ID , City,Y "),
    "spaces before quotes": 'id, city, y\n007, "Zürich", "1,234.5"\n008, NA, -0.25\n010, None, 3\n',
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separators below the header": CLEAN.replace("\n", ",\n").replace("y,\n", "y\n"),
    "a note below": CLEAN + "\nSource: the sales ledger\n",
    "padded notes": CLEAN + "Source: ledger,,\nPage 1 of 1,,\n",
    "notes straight below": CLEAN + "All figures are provisional\nGenerated on,2024-01-02\n",
    "units": CLEAN.replace("y\n", "y\n,,kg\n"),
    "a rule": CLEAN.replace("y\n", "y\n--,----,-\n"),
    "descriptions": CLEAN.replace("y\n", "y\nYour number,Where do you live?,How much?\n"),
    "lines within a cell": 'id,note,city,y\n007,"a,\n\nb",Zürich,1234.5\n008,,NA,-0.25\n010,5" nail,None,3\n',
    "decomposed accents": CLEAN.replace("ü", "u\u0308"),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_file_as_people_save_it_reads_like_a_clean_one(read, form):
    assert read.values(FORMS[form], ROLES) == EXPECTED
    account, clean = read(FORMS[form], ROLES, id="id").account, read(CLEAN, ROLES, id="id").account
    assert (account.digest, account.read) == (clean.digest, 3)


@pytest.mark.parametrize(
    ("ending", "pack"),
    [
        ("gz", gzip.compress),
        ("bz2", bz2.compress),
        ("xz", lzma.compress),
        ("zst", lambda b: pa.compress(b, "zstd", asbytes=True)),
    ],
)
def test_compressed_text_is_unpacked_and_a_cut_file_is_refused(read, ending, pack):
    packed = pack(CLEAN.encode())
    assert read.values(packed, ROLES, source=f"data.csv.{ending}") == EXPECTED
    assert "not a whole" in read.refusal(packed[:-9], ROLES, source=f"data.csv.{ending}")


def test_a_zip_must_hold_one_file(read):
    with zipfile.ZipFile(read.folder / "data.zip", "w") as archive:
        archive.writestr("data.csv", CLEAN)
    assert read.values(None, ROLES, source="data.zip") == EXPECTED
    with zipfile.ZipFile(read.folder / "data.zip", "a") as archive:
        archive.writestr("more.csv", CLEAN)
    assert "holds 2 files" in read.refusal(source="data.zip")


def test_text_past_the_size_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr("reportgen.data.sources.content.MOST_FILE_BYTES", 2**25)
    packed = gzip.compress(b"y\n" + b"1\n" * 2**24)
    tracemalloc.start()
    message, peak = read.refusal(packed, source="data.csv.gz"), tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert "over the limit" in message
    assert peak < 2**24


def test_ids_keep_their_leading_zeros(read):
    assert read(CLEAN, id="id").dataset.labels([0, 2]) == ["007", "010"]


def test_a_row_that_lacks_only_the_used_columns_is_missing_and_not_empty(read):
    account = read("x,y\n1,2\n3,\n,\n5,6\n").account
    assert (account.read, account.missing) == (3, (("y", 1),))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x,y\n1,2\n3\n5,6\n", "data.csv, line 3: a ragged row has 1 cell where the header has 2 (1 such row): '3'."),
        ("Title\nx,y\n1,2\n\n3,4,5\n", "data.csv, line 5: a ragged row has 3 cells where the header has 2"),
        ("x,y\n1,2\n3,4\n5", "data.csv, line 4: a ragged row"),
        ("x,y\n" + "1,2,\n" * 300 + "1,2,3\n", "data.csv, line 302: a ragged row"),
        ('y,note\n1,"open\n2,b\n3,c\n', "data.csv, line 2: a cell opens a quote"),
        ('y,note\n1,"open\n2,b\n3,"c"\n4,d\n', "data.csv, line 2: a cell opens a quote"),
        ("x,y\n", "data.csv: there are no rows"),
        ("\n", "data.csv: there are no rows"),
        ("y,x,y\n1,2,3\n", "data.csv: columns 1 and 3 are each named 'y'."),
        ("x,yy\n1,2\n", "data.csv: there is no column 'y'. Did you mean 'yy'?"),
        ("Title\na;b\n1;2\n", "data.csv: there is no column 'y'. Use one of 'a', 'b'."),
        ("x,y\nめ、,1\n".encode("shift-jis"), "data.csv: this is not text in UTF-8, UTF-16 or Windows-1252."),
        (b"PK\x03\x04\0\0", "data.csv: this is not text in UTF-8, UTF-16 or Windows-1252."),
    ],
)
def test_a_broken_file_is_refused_with_its_place_and_cause(read, text, message):
    assert read.refusal(text).startswith(message)


def test_a_missing_file_gets_a_suggestion_and_no_folder_is_named(read):
    read(CLEAN)
    assert (
        read.refusal(source=str(read.folder / "dta.csv")) == "dta.csv: there is no such file. Did you mean 'data.csv'?"
    )


def test_a_glob_joins_daily_files_whatever_their_layout(read):
    files = {"day10.csv": "Y;x\n3;0\n", "day2.csv": "x,y\n0,1\n0,2\n", "day3.csv": "x,y\n", "day4.csv": ""}
    for name, text in files.items():
        (read.folder / name).write_text(text)
    assert read.values(source="day*.csv") == {"y": [1, 2, 3]}
    (read.folder / "day11.csv").write_text("x,y\n0,4\n0,TBD\n")
    assert read.refusal(source="day*.csv").startswith("day11.csv, row 2 (line 3): 'y' must be a number, but is 'TBD'")


def test_a_file_of_many_blocks_reads_in_order(read, monkeypatch):
    monkeypatch.setattr("reportgen.data.sources.parsing.BLOCK_BYTES", 2048)
    expected = {
        "y": [row / 8 if row % 7 else None for row in range(3000)],
        "g": [f"g{row // 100}" for row in range(3000)],
    }
    text = "".join(f"{'' if y is None else y},{g}\n" for y, g in zip(*expected.values(), strict=True))
    assert read.values("y,g\n" + text, {"y": "any", "g": "any"}) == expected


def test_na_is_missing_among_numbers_and_dates_but_a_label_among_categories(read):
    found = read.values("y;day;g\n1,5;2024-01-31;a\nNA;;NA\n", {"y": "number", "day": "axis", "g": "any"})
    assert (found["y"], found["g"]) == ([1.5, None], ["a", "NA"])


def test_a_column_that_is_also_a_key_stays_as_it_is_written(read):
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


def test_reading_a_csv_imports_no_library_that_only_other_sources_need(tmp_path):
    (tmp_path / "a.csv").write_text('id;day;g;y\na;31.01.2024;x;"1,5 €"\nb;01.02.2024;z;NA\n\nc;;;2\n')
    script = """
import datetime, pathlib, sys
from reportgen.data.keys import DataKeys
from reportgen.data.load import load
keys = DataKeys(source="a.csv", id="id", date="day", window="9 days", cluster="g")
(part,) = load(keys, {}, {"y": "any", "g": "any"}, folder=pathlib.Path(), as_of=datetime.date(2024, 2, 1))
print(part.dataset.labels([1]), {"duckdb", "sqlalchemy", "python_calamine", "scipy"} & set(sys.modules))
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout == "['b'] set()\n", done.stderr


def test_the_row_count_that_a_database_client_prints_is_not_a_row(read):
    assert read.values("x|y\n1|2\n3|4\n(2 rows)\n") == {"y": [2, 4]}


def test_a_repeated_header_is_named_as_one(read):
    assert "repeats the header" in read.refusal("x,Y\n1,2\nx,Y\n3,4\n")


def test_each_file_of_a_glob_keeps_its_own_decimal_mark(read):
    (read.folder / "1.csv").write_text("x,y\n0.5,1.037\n1.5,2.25\n")
    (read.folder / "2.csv").write_text("x;y\n2,5;1,037\n1.000,5;2,125\n")
    (read.folder / "3.csv").write_text("\n")
    assert read.values(source="*.csv") == {"y": [1.037, 2.25, 1.037, 2.125]}
    assert read.values(roles={"x": "number"}, source="*.csv") == {"x": [0.5, 1.5, 2.5, 1000.5]}


@pytest.mark.parametrize("text", [b"", b"\xef\xbb\xbf", b" \r\n"])
def test_a_file_without_content_is_refused(read, text):
    assert read.refusal(text).startswith("data.csv: there are no rows")


def test_a_first_or_last_row_with_gaps_is_no_note(read):
    rows = "Oslo,1,2\nRome,3,4\nBern,5,6\n"
    assert read.values(f"g,x,y\n{rows}New York,,\n") == {"y": [2, 4, 6, None]}
    assert "ragged" in read.refusal(f"g,x,y\n{rows}New Yo")
    assert "is 'TBD'" in read.refusal(f"g,x,y\nLima,pending,TBD\n{rows}")


@pytest.mark.parametrize(
    ("encoding", "city"), [("windows-1250", "Łódź"), ("GBK", "北京"), ("latin-1", "Zürich"), ("utf-16-le", "Łódź")]
)
def test_a_named_encoding_is_used(read, encoding, city):
    assert read.values(f"city,y\n{city},1\n".encode(encoding), ROLES, encoding=encoding)["city"] == [city]


def test_text_that_is_not_in_its_encoding_is_refused(read):
    assert "not text in utf-8" in read.refusal(CLEAN.encode("cp1252"), encoding="utf8")
    assert "broken character" in read.refusal(("y,g\n" + "1,Zoë\n" * 5).encode()[:-2])
    assert "no encoding 'zip'" in read.refusal(CLEAN, encoding="zip", error=ValueError)
