"""Numbers, dates and categories, however they are spelled."""

import numpy as np
import pytest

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


@pytest.mark.parametrize("cell", ["2024-04", "Apr 2024", "04/2024", "2024Q2", "Q2 2024"])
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
