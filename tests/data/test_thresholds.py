"""Cases on the sides of the data layer's thresholds. Each fails when its threshold is switched off."""

import numpy as np
import pandas as pd
import pytest
import yaml

from reportgen.data.starter import starter_spec
from reportgen.errors import DataError
from reportgen.wording.catalog import worded

END = pd.Timestamp("2024-06-28")
WINDOW = {"date": "day", "window": "30 days", "as_of": END}
BOTH = {"x": "number", "y": "number"}


def unusual(part):
    return [worded(check.text) for check in part.account.checks if check.unusual]


@pytest.mark.parametrize(
    "columns",
    [
        pytest.param({"y": [1.333333, 2.333333, 3.333333, 4, 5, 16]}, id="terms cut to six decimals"),
        pytest.param({"x": [1, 2, 3, 4, 6.1, 3.2], "y": [10, 25, 31, 47, 52, 165]}, id="beside a rounded mean"),
        pytest.param({"x": [*range(30), 999], "y": [*range(30), 435]}, id="beside anything, in a long table"),
    ],
)
def test_an_unnamed_total_is_refused(read, columns):
    assert "totals row" in read.refusal(pd.DataFrame(columns), dict.fromkeys(columns, "number"))


def test_a_row_that_adds_up_by_chance_is_data(read):
    assert len(read("y\n1\n2\n3\n").dataset) == 3
    assert len(read("x,y\n1,10\n2,25\n3,31\n4,47\n99,113\n", BOTH).dataset) == 5
    assert len(read("grade,y\na,1\nAverage,3\nb,5\nc,2\nd,4\ne,3\n").dataset) == 6


@pytest.mark.parametrize("cells", [["1", "2", "3", *["more"] * 7], [*"12345", *"abc" * 3]])
def test_a_few_numbers_among_more_words_are_a_category(read, cells):
    assert read.values(pd.DataFrame({"y": cells}), {"y": "any"}) == {"y": cells}


@pytest.mark.parametrize("cells", [[*"123456", *["TBD"] * 10], [*"abc" * 400, *"12" * 2000]])
def test_words_do_not_turn_varied_or_later_numbers_into_a_category(read, cells):
    assert "must be a number" in read.refusal(pd.DataFrame({"y": cells}), {"y": "any"})


def test_a_sparse_column_is_typed_by_the_cells_that_it_has(read):
    cells = [None] * 5000
    cells[100:102] = "a", "b"
    assert read(pd.DataFrame({"y": cells}), {"y": "any"}).dataset.columns["y"].levels == ("a", "b")


def test_a_number_among_remarks_does_not_settle_the_decimal_mark(read):
    assert "'data.decimal'" in read.refusal("remark;y\n1,5;1.037\nlate;2.500\nlost;3.125\n")


def test_summer_time_does_not_move_a_row_off_its_day(read):
    values = read.values("y\n2024-01-15T00:30+01:00\n2024-07-15T00:30+02:00\n", {"y": "axis"})
    assert values == {"y": ["2024-01-15T00:30:00", "2024-07-15T00:30:00"]}


def test_years_stay_numbers_on_an_axis_and_other_dates_do_not(read):
    assert read.values("y\n2023\n2024\n", {"y": "axis"}, date="y")["y"] == [2023, 2024]
    assert read.values("y\n20230105\n20240105\n", {"y": "axis"}, date="y")["y"] == ["2023-01-05", "2024-01-05"]


def daily(counts, seed=0):
    """This many rows on each of the days up to END."""
    days = pd.date_range(end=END, periods=len(counts)).repeat(counts)
    return pd.DataFrame({"day": days, "y": np.random.default_rng(seed).normal(20, 1, len(days))})


@pytest.mark.parametrize(("column", "name"), [("day", "check.undated"), ("site", "check.unassigned")])
@pytest.mark.parametrize(("every", "named"), [(50, False), (10, True)])
def test_rows_in_no_report_reach_page_one_only_when_many(read, column, name, every, named):
    frame = daily([50] * 30).assign(site="a")
    frame.loc[::every, column] = None
    (part,) = read.parts(frame, **WINDOW, for_each="site")
    assert {check.text.code: check.unusual for check in part.account.checks}[name] == named


def test_three_periods_are_too_few_to_compare(read):
    assert read(daily([50, 50, 500]), **WINDOW, expect={"max_rows_ratio": 2}).error is None


def test_a_third_more_rows_in_a_fixed_feed_is_not_a_second_load(read):
    assert unusual(read(daily([300] * 59 + [400]), **WINDOW)) == []


def test_a_small_count_that_doubles_by_chance_is_not_named(read):
    assert unusual(read(daily([*np.random.default_rng(0).integers(2, 5, 59), 6]), **WINDOW)) == []


def test_a_few_missing_values_on_a_thin_day_are_not_named(read):
    frame = daily([3] * 60)
    frame.loc[len(frame) - 2 :, "y"] = np.nan
    assert unusual(read(frame, **WINDOW)) == []


def test_values_a_third_larger_or_a_fifth_missing_are_not_named(read):
    frame = daily([50] * 60)
    frame.loc[frame.day == END, "y"] *= 1.3
    frame.loc[len(frame) - 10 :, "y"] = np.nan
    assert unusual(read(frame, **WINDOW)) == []


def test_one_steady_value_a_day_can_show_another_unit_or_a_stopped_column(read):
    frame = daily([1] * 60)
    assert "another unit" in read.refusal(frame.assign(y=[*frame.y[:-1], 20 / 60]), **WINDOW)
    (text,) = unusual(read(frame.assign(y=frame.y[:-3]), **WINDOW))
    assert "y is missing in" in text


def test_the_day_of_the_month_is_not_a_change_of_unit(read):
    frame = daily([5] * 60)
    assert read(frame.assign(y=frame.day.dt.day), **WINDOW, expect={"max_scale_ratio": 3}).error is None


def test_a_pause_that_chance_or_habit_explains_is_allowed(read):
    at_random = daily([*np.random.default_rng(0).binomial(1, 0.3, 399), 1])
    assert "Freshness" not in unusual(read(at_random, **WINDOW | {"as_of": "2024-07-10"}))
    with_holidays = daily(([1] * 60 + [0] * 14) * 3 + [1] * 60)
    assert read(with_holidays, **WINDOW | {"as_of": "2024-07-08"}).error is None


def test_one_thin_day_is_not_the_baseline_of_its_weekday(read):
    assert read(daily([100, 100, 10, *[100] * 7]), **WINDOW).error is None


def test_the_periods_before_a_short_window_are_its_baseline(read):
    frame, keys = daily([50] * 59 + [500]), WINDOW | {"window": "1 day"}
    assert "500 rows, against the usual 50" in unusual(read(frame, **keys))[0]
    assert "against the usual 50" in read.refusal(frame, **keys, expect={"max_rows_ratio": 3})


def test_a_feed_that_was_monthly_long_ago_is_held_to_its_present_cadence(read):
    monthly = pd.DataFrame({"day": pd.date_range("2020-01-01", periods=12, freq="MS"), "y": 20.0})
    assert "stale" in read.refusal(pd.concat([monthly, daily([1] * 500)]), **WINDOW | {"as_of": "2024-07-08"})


def test_a_feed_with_one_date_is_given_a_week(read):
    assert read(daily([9]), **WINDOW | {"as_of": "2024-07-05"}).error is None
    assert "stale" in read.refusal(daily([9]), **WINDOW | {"as_of": "2024-07-06"})


def test_short_files_and_few_values_may_repeat_by_chance(read):
    for name in "ab":
        (read.folder / f"{name}.csv").write_text("y\n1\n5\n")
    assert unusual(read(source="*.csv")) == []


@pytest.fixture
def suggested(tmp_path):
    """The analyses that `reportgen init` suggests for these columns."""

    def analyses(**columns):
        pd.DataFrame(columns).to_csv(tmp_path / "a.csv", index=False)
        return yaml.safe_load(starter_spec(tmp_path / "a.csv"))["analyses"]

    return analyses


def noise(rows, seed=0):
    return np.random.default_rng(seed).normal(size=rows)


def levels(count, rows):
    return [f"g{row % count}" for row in range(rows)]


def test_the_starter_suggests_only_fits_that_the_rows_can_bear(suggested):
    assert set(suggested(y=noise(5), x=noise(5, 1))) == {"spread"}
    assert set(suggested(y=noise(20), x=noise(20, 1))) == {"spread", "model"}
    assert set(suggested(y=noise(60), x=np.arange(60) % 4)) == {"spread", "model"}
    assert set(suggested(y=noise(60), x=np.where(np.arange(60) < 20, noise(60, 1), np.nan))) == {"spread"}


def test_the_starter_stays_short(suggested):
    columns = {name: np.array(noise(600, seed)) for seed, name in enumerate("abcdef")}
    y = sum(weight * columns[name] for weight, name in zip((1, 6, 5, 4, 3, 2), columns, strict=True))
    assert suggested(y=y, **columns)["model"]["x"] == ["b", "c", "d", "e"]
    with pytest.raises(DataError, match="a few categories"):
        suggested(g=levels(30, 60))


@pytest.mark.parametrize(("count", "rows", "by"), [(4, 60, "g"), (4, 20, None), (12, 300, None)])
def test_the_starter_compares_only_a_few_groups_of_some_size(suggested, count, rows, by):
    assert suggested(y=noise(rows), g=levels(count, rows))["spread"].get("by") == by


def test_the_starter_prefers_a_measurement_to_a_code_in_a_short_table(suggested):
    assert suggested(floor=[1, 2] * 4, price=noise(8))["spread"]["y"] == "price"


def test_a_header_may_leave_its_index_column_unnamed(tmp_path):
    pd.DataFrame({"price": noise(40), "size": noise(40, 1)}).to_csv(tmp_path / "a.csv")
    assert "y: price" in starter_spec(tmp_path / "a.csv")


def test_half_a_day_is_named_in_a_feed_that_was_constant_but_for_a_few_rows(read):
    counts = [72] * 20 + [71, 72, 72, 69] + [72] * 10 + [36]
    assert "36 rows, against the usual 72" in unusual(read(daily(counts), **WINDOW))[0]
