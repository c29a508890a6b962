"""Numbers, dates and categories, however they are spelled."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from reportgen.data.fields import Cells
from reportgen.data.keys import Spelling
from reportgen.errors import SpecError


def column(*cells, separator=";"):
    return f"k{separator}y\n" + "".join(f"r{separator}{cell}\n" for cell in cells)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1,234.5", "1,037", "12,34,567"], [1234.5, 1037, 1234567]),
        (["1.234,5", "1.037", "2"], [1234.5, 1037, 2]),
        (["1.234.567", "1.037"], [1234567, 1037]),
        (["0.037", "1.037"], [0.037, 1.037]),
        (["1 234,5", "1\u00a0000", "1'000"], [1234.5, 1000, 1000]),
        (["$1,200.50", "-$3", "$-4", "($5.25)", "6"], [1200.5, -3, -4, -5.25, 6]),
        ([" $ (5.25)", " $ -   ", "$2"], [-5.25, 0, 2]),
        (["0:54:02", "26:00:00.5", "1 day, 0:00:01", "-0:01:00", "NA"], [3242, 93600.5, 86401, -60, None]),
        (["1h 30m", "90 min", "PT1M5S", "45s", "0"], [5400, 5400, 65, 45, 0]),
        (["59:10", "1:02:03"], [3550, 3723]),
        (["3,50 €", "12 €"], [3.5, 12]),
        (["EUR 3.5", "4 EUR"], [3.5, 4]),
        (["12.5%", "-3 %", "0"], [12.5, -3, 0]),
        (["−2", "+3", " 4 ", ".5", "1.75E9", "7-"], [-2, 3, 4, 0.5, 1.75e9, -7]),
        (["1", "", "NA", "n/a", "NaN", "NULL", "."], [1, *[None] * 6]),
        (["TRUE", "false", ""], [1, 0, None]),
    ],
)
def test_numbers_are_read_as_people_write_them(read, cells, expected):
    assert read.values(column(*cells))["y"] == expected


@pytest.mark.parametrize("dress", [str, lambda text: text.replace(".", ","), "${}".format])
def test_every_number_is_the_nearest_double(read, dress):
    rng = np.random.default_rng(0)
    texts = [f"{rng.integers(10**9)}.{rng.integers(10**17)}e{rng.integers(-200, 200)}" for _ in range(2000)]
    assert read.values(column(*map(dress, texts)))["y"] == [float(text) for text in texts]


@pytest.mark.parametrize(("cell", "point", "comma"), [("1.037", 1.037, 1037), ("1,037", 1037, 1.037)])
def test_a_mark_that_nothing_settles_is_refused_until_the_spec_does(read, cell, point, comma):
    text = column("12", cell)
    assert read.refusal(text) == (
        f"data.csv, row 2 (line 3): 'y' is '{cell}', which can be a decimal or a number of thousands (1 such row). "
        "Set 'data.decimal' to 'point' or 'comma'."
    )
    assert read.values(text, decimal="point")["y"] == [12, point]
    assert read.values(text, decimal="point", columns={"y": {"decimal": "comma"}})["y"] == [12, comma]


def test_another_column_the_separator_or_a_late_row_settles_the_mark(read):
    assert read.values("x;y\n2,5;1.037\n")["y"] == [1037]
    assert read.values("x;y\n2.5;1.037\n")["y"] == [1.037]
    assert read.values("x,y\na,1.037\n")["y"] == [1.037]
    assert read.values(column(*["1.037"] * 5000, "2,5"))["y"][-2:] == [1037, 2.5]
    assert read.values("y\n1,5\n2\n")["y"] == [1.5, 2]


@pytest.mark.parametrize("cell", ["TBD", "1,5", "12 kg", "1-2", "<5", "-", "#DIV/0!", "0x10", "1_000", "1.2.3"])
@pytest.mark.parametrize("role", ["number", "axis", "any"])
def test_one_stray_cell_among_numbers_is_refused(read, cell, role):
    message = read.refusal(column("1.5", "2.25", cell, "4.5"), {"y": role})
    assert message.startswith(f"data.csv, row 3 (line 4): 'y' must be a number, but is '{cell}' (1 such row).")


def test_numbers_among_many_copies_of_a_word_are_still_numbers(read):
    assert "must be a number" in read.refusal(column(*["TBD"] * 30, *range(8)), {"y": "any"})


@pytest.mark.parametrize("cell", ["inf", "-Infinity", "1e999"])
def test_infinity_is_refused(read, cell):
    assert "must be a finite number" in read.refusal(column("1", cell))


@pytest.mark.parametrize("cells", [("$1", "$2", "€3"), ("10%", "20%", "0.3")])
def test_mixed_units_are_refused(read, cells):
    assert f"'{cells[2]}', which is not in the same unit" in read.refusal(column(*cells))


def test_listed_words_and_codes_are_missing(read):
    text = column("1.5", "TBD", "-999.0")
    assert read.values(text, columns={"y": {"missing": ["TBD", "-999"]}})["y"] == [1.5, None, None]


@pytest.mark.parametrize(
    "cell",
    [
        "2024-03-15", "2024/3/15", "15/03/2024", "3/15/2024", "15.03.24", "15 March 2024", "15-Mar-24", "15MAR2024",
        "Mar 15, 2024", "Friday, March 15th, 2024", "20240315", "45366", "2024-03-15T00:00:00+09:00",
        "3/15/2024 12:00 AM", "2024-03-15 00:00:00.000Z", "2024-03-15T00",
    ],
)  # fmt: skip
def test_dates_are_read_in_the_usual_spellings(read, cell):
    assert read.values(column(cell, "NA"), {"y": "axis"}, date="y")["y"] == ["2024-03-15", None]


@pytest.mark.parametrize("cell", ["2024-04", "Apr 2024", "04/2024", "2024Q2", "Q2 2024", "Apr-24", "2024-W14"])
def test_a_month_or_quarter_is_its_first_day(read, cell):
    assert read.values(column(cell), {"y": "axis"})["y"] == ["2024-04-01"]


def test_times_are_fractions_of_a_day_and_several_zones_become_utc(read):
    assert read(column("1970-01-02 18:00", "1/13/1970 6:00 pm"), {"y": "axis"}).dataset.columns[
        "y"
    ].values.tolist() == [1.75, 12.75]
    zones = column("2024-03-15T12:00+09:00", "2024-03-15T12:00-05:00")
    assert read.values(zones, {"y": "axis"})["y"] == ["2024-03-15T03:00:00", "2024-03-15T17:00:00"]


def test_an_order_that_no_date_settles_is_refused_until_the_spec_does(read):
    text, roles = column("01/02/2024", "03/04/2024"), {"y": "any"}
    assert "Set 'data.date_order'" in read.refusal(text, roles)
    assert read.values(text, roles, date_order="month-first")["y"] == ["2024-01-02", "2024-03-04"]
    assert read.values(text + "r;13/04/2024\n", roles)["y"][:2] == ["2024-02-01", "2024-04-03"]


@pytest.mark.parametrize("cell", ["04/13/2024", "2024-02-30", "soon", "2024-03-15 25:00", "2024"])
def test_an_impossible_date_is_refused(read, cell):
    message = read.refusal(column("13/04/2024", "14/04/2024", cell), {"y": "axis"}, date="y")
    assert f"must be a date, but is '{cell}'" in message


@pytest.mark.parametrize("others", ["2024-03-15", "2024-03-15 10:30:00", "15/03/2024"])
def test_the_year_zero_is_refused(read, others):
    assert "must be a date, but is '0000-01-01'" in read.refusal(column(others, "0000-01-01"), {"y": "axis"})


def test_unix_times_and_years_stay_numbers(read):
    assert read.values(column("1750000000", "1.75e9"), {"y": "any"})["y"] == [1.75e9, 1.75e9]
    part = read(column("2020", "2021"), {"y": "axis"}, date="y")
    assert part.dataset.columns["y"].values.tolist() == [2020, 2021]
    assert str(part.account.dates[1]) == "2021-01-01"


@pytest.mark.parametrize(
    ("cells", "levels"),
    [
        (["10", "2", "-1", "2.0", "NA"], ("-1", "2", "10")),
        (["week 10", "Week 2", " week 1 "], ("week 1", "Week 2", "week 10")),
        (["None", "NA", "", "EU"], ("EU", "NA", "None")),
        (["Dec", "Unknown", "April", "Jan"], ("Jan", "April", "Dec", "Unknown")),
        (["Sun", "Fri", "Tues", "Mon"], ("Mon", "Tues", "Fri", "Sun")),
        (["Jan-24", "Dec-23", "Feb-24"], ("Dec-23", "Jan-24", "Feb-24")),
        (
            ["$1m+", "$25,000 - $49,999", "Under $25,000", "$50-99k"],
            ("Under $25,000", "$25,000 - $49,999", "$50-99k", "$1m+"),
        ),
        (
            ["1-2 years", "Over 2 years", "6-11 months", "<6 months"],
            ("<6 months", "6-11 months", "1-2 years", "Over 2 years"),
        ),
        (["-5 to 0", "0-5", "Below -5"], ("Below -5", "-5 to 0", "0-5")),
        (["B 1-3", "A 4-5"], ("A 4-5", "B 1-3")),
    ],
)
def test_levels_sort_naturally(read, cells, levels):
    assert read(column(*cells), {"y": "category"}).dataset.columns["y"].levels == levels


def test_declared_levels_give_the_order_and_rule_out_others(read):
    keys = {"roles": {"y": "any"}, "columns": {"y": {"levels": ["low", "mid", "high"]}}}
    found = read(column("high", "low"), **keys).dataset.columns["y"]
    assert (found.levels, found.values.tolist()) == (("low", "mid", "high"), [2, 0])
    assert "'hihg', which is not one of its levels (1 such row). Did you mean 'high'?" in read.refusal(
        column("hihg"), **keys
    )


def test_levels_that_differ_only_in_capitals_are_named(read):
    checks = read(column("South", "south"), {"y": "category"}).account.checks
    assert [check.text.code for check in checks if check.unusual] == ["check.spelling"]


def test_too_many_levels_are_refused_but_clusters_have_no_limit(read):
    text = "g,y\n" + "".join(f"g{row},1\n" for row in range(1001))
    assert "1,001 different values" in read.refusal(text, {"g": "any"})
    assert len(read(text, cluster="g").dataset.columns["g"].levels) == 1001


def test_a_numeric_cluster_is_a_category_even_when_it_is_also_x(read):
    dataset = read(column(10, 2, 10), cluster="y").dataset
    assert dataset.columns["y"].values.tolist() == [10, 2, 10]
    assert dataset.columns[dataset.cluster].levels == ("2", "10")


def test_a_declared_category_cannot_be_an_outcome(read):
    assert "needs a number" in read.refusal(column(1), columns={"y": {"type": "category"}}, error=SpecError)


def test_durations_are_in_seconds_unless_the_unit_is_another_time(read):
    text = column("0:01:30", "1:00:00")
    assert read(text, {"y": "any"}).dataset.columns["y"].variable.unit == "seconds"
    assert read.values(text, columns={"y": {"unit": "min"}})["y"] == [1.5, 60]
    assert read.values(text, derive={"y": "y / 60"}, columns={"y": {"unit": "min"}})["y"] == [1.5, 60]
    cells = Cells("y", pa.array([90_000, None], pa.duration("ms")), Spelling(), None, unit="minutes")
    np.testing.assert_equal(cells.read("any").values, [1.5, np.nan])
    assert cells.read("category").labels.to_pylist() == ["0:01:30"]


def test_what_only_looks_like_a_duration_or_a_month_is_not_read_as_one(read):
    assert "or minutes and seconds" in read.refusal(column("12:30", "1:15"))
    assert read.values(column("12:30"), derive={"y": "'0:' || y"})["y"] == [750]
    assert "must be a number" in read.refusal(column("5m", "7m"))
    assert read.values(column("08:00:00", "09:30:00"), {"y": "any"}, where="y > '09:00'")["y"] == ["09:30:00"]
    assert "must be a date" in read.refusal(column("Jan-22", "Jan-23", "Jan-24"), {"y": "axis"}, date="y")


def test_the_repeated_hour_of_a_clock_change_is_no_duplicate(read):
    times = ["2026-10-25T02:00+02:00", "2026-10-25T02:00+01:00"]
    keys = {"roles": {"y": "axis"}, "date": "y", "expect": {"unique": ["y"]}}
    assert len(read(column(*times), **keys).dataset) == 2
    assert "is repeated" in read.refusal(column(*times, times[1]), **keys)


def glob(read, *files):
    for at, cells in enumerate(files):
        (read.folder / f"{at}.csv").write_text(column(*cells))
    return {"source": "*.csv", "roles": {"y": "axis"}}


def test_each_file_of_a_glob_has_its_own_date_order(read):
    files = ["13/04/2024", "01/05/2024"], ["05/13/2024", "06/01/2024"]
    assert read.values(**glob(read, *files))["y"] == ["2024-04-13", "2024-05-01", "2024-05-13", "2024-06-01"]
    assert "the files do not agree" in read.refusal(**glob(read, *files, ["02/03/2024"]))


def test_a_file_that_proves_no_order_follows_the_others_unless_its_days_would_scatter(read):
    proven = [f"{day}/02/2024" for day in (13, 14, 15)]
    assert read.values(**glob(read, proven, [f"0{day}/03/2024" for day in (1, 2, 4)]))["y"][-1] == "2024-03-04"
    assert "the files do not agree" in read.refusal(**glob(read, proven, [f"03/0{day}/2024" for day in (1, 2, 4)]))


def test_files_in_different_zones_become_utc_and_one_with_none_is_refused(read):
    utc = ["2024-01-01T10:00Z", "2024-01-02T10:00Z"]
    assert read.values(**glob(read, utc, ["2024-01-01T13:00+01:00"]))["y"][-1] == "2024-01-01T12:00:00"
    assert "has no time zone" in read.refusal(**glob(read, utc, ["2024-01-01T13:00"]))


@pytest.mark.parametrize("cell", ["<0.5", "> 100", "ND", "no", "12 kg", "1,5"])
def test_a_cell_that_holds_a_value_is_never_advised_to_be_missing(read, cell):
    assert "missing" not in read.refusal(column("1.5", "2.25", cell))


def test_the_advice_for_a_limit_and_a_dash_can_be_followed(read):
    for cell, advice, value in (
        ("<0.5", "replace(y, '<0.5', 'VALUE')", 0.25),
        ("-", "regexp_replace(y, '^-$', '0')", 0),
    ):
        text = column("-1.5", cell)
        assert advice in read.refusal(text)
        assert read.values(text, derive={"y": advice.replace("VALUE", "0.25")})["y"] == [-1.5, value]


def test_a_third_answer_is_not_advised_to_be_missing(read):
    assert "missing" not in read.refusal(column("Yes", "Yes", "No", "No", "no"), {"y": "outcome"})


def test_typed_files_in_different_zones_become_utc(read):
    for at, zone in enumerate(("Asia/Tokyo", "UTC")):
        pd.DataFrame({"y": [pd.Timestamp("2024-01-01 12:00", tz=zone)]}).to_parquet(read.folder / f"{at}.parquet")
    assert read.values(source="*.parquet", roles={"y": "axis"})["y"] == ["2024-01-01T03:00:00", "2024-01-01T12:00:00"]


def test_a_typed_time_in_the_repeated_hour_is_still_a_distinct_id(read):
    times = pd.date_range("2026-10-25", periods=4, freq="h", tz="Europe/Paris")
    assert len(read(pd.DataFrame({"t": times, "y": range(4)}), id="t").dataset) == 4
