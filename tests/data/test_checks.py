"""Checks on rows, totals, the account, and one part for each value."""

import pickle
from datetime import date

import numpy as np
import pandas as pd
import pytest

from reportgen.data.spans import span_days
from reportgen.wording.catalog import worded

ROWS = "id,day,site,y\na,2024-06-28,x,1\nb,2024-06-28,z,0\nc,2024-06-29,x,\nd,2024-06-29,z,-4\n"
SALES = "shop,x,y\na,1,10\nb,2,25\nc,3,31\nd,4,47\ne,5,52\n"


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        (
            {"id": "id", "columns": {"y": {"scale": "log"}}},
            "data.csv, row 2 (line 3): 'y' is on a log scale, so it must be above zero, "
            "but is 0 (2 such rows: 'b', 'd').",
        ),
        ({"columns": {"Y": {"range": ["0", "null"]}}}, "row 4 (line 5): 'y' is -4, outside its range of 0 to inf"),
        ({"roles": {"site": "any"}, "columns": {"y": {"range": [0, 9]}}}, "'y' is -4, outside its range"),
        ({"columns": {"sight": {"label": "Site"}}}, "there is no column 'sight'"),
        ({"id": "site"}, "row 3 (line 4): the id 'site' is repeated: 'x' is a duplicate of data.csv, row 1 (line 2)"),
        ({"expect": {"unique": "day"}}, "'day' '2024-06-28' is repeated from data.csv, row 1 (line 2)"),
        ({"expect": {"min_rows": 5}}, "the report has 4 rows, but 'expect.min_rows' is 5"),
        ({"expect": {"max_missing": "20%"}}, "'y' is missing in 1 of 4 rows (25.0%), but 'expect.max_missing' is 20%"),
        ({"date": "day", "expect": {"max_age": "0 days"}}, "newest row is dated 2024-06-29, 1 day before 2024-06-30"),
        ({"date": "day", "window": "1 day"}, "no rows in the window, 2024-06-30 to 2024-06-30: the data is stale"),
        ({"date": "day", "window": "1 week", "as_of": "2024-01-01"}, "the first is dated 2024-06-28"),
    ],
)
def test_a_failed_check_names_the_rows_and_values(read, keys, message):
    assert message in read.refusal(ROWS, **keys)


def test_data_exactly_at_its_bounds_passes(read):
    expect = {"unique": ["day", "site"], "min_rows": 4, "max_missing": 0.25, "max_age": "1 day"}
    assert len(read(ROWS, id="id", date="day", expect=expect, columns={"y": {"range": [-4, 1]}}).dataset) == 4


@pytest.mark.parametrize("row", ["Total,15,165", "TOTAL:,,165", "Grand total,3,165.1", ",Total,165", "Summe,,165"])
def test_a_totals_row_that_adds_up_is_dropped_and_named(read, row):
    part = read(f"{SALES}{row}\n", {"x": "any", "y": "number"})
    assert part.dataset.columns["y"].values.tolist() == [10, 25, 31, 47, 52]
    assert "Left out as totals of other rows: 1 row (data.csv, row 6 (line 7))." in [
        worded(c.text) for c in part.account.checks
    ]


def test_subtotals_and_a_total_on_top_are_dropped(read):
    text = "shop,y\nTotal,21\na,1\nb,2\nSubtotal,3\nc,8\nd,10\nSubtotal,18\n"
    assert read.values(text) == {"y": [1, 2, 8, 10]}


@pytest.mark.parametrize("row", [",15,165", "All shops,,165", "Total,,999", "Average,3,33", "Total of shops,15,165"])
def test_a_doubtful_totals_row_is_refused_until_the_spec_decides(read, row):
    text = f"{SALES}{row}\n"
    assert read.refusal(text).startswith("data.csv, row 6 (line 7): this looks like a totals row")
    assert [len(read(text, totals=choice).dataset) for choice in ("drop", "keep")] == [5, 6]


def test_a_total_in_a_frame_is_found(read):
    frame = pd.DataFrame({"y": [3.0, 1, 4, 1, 5]})
    frame.loc["Total"] = frame.sum()
    assert "totals row" in read.refusal(frame)


def test_an_unnamed_total_is_found_behind_a_derived_column(read):
    assert "totals row" in read.refusal(f"{SALES},15,165\n", {"rate": "number"}, derive={"rate": "y / x"})


def test_words_like_total_in_real_rows_are_data(read):
    assert len(read("kind,y\nTotal loss,5\nAverage,3\nPoor,1\nTotal loss,9\nAverage,4\nGood,7\n").dataset) == 6
    by_sex = "sex,y\nF,1\nM,2\nTotal,3\nF,4\nM,5\nTotal,9\n"
    assert read.values(by_sex, where="sex = 'Total'") == {"y": [3, 9]}


def test_the_account_adds_up_and_parts_share_their_levels(read):
    text = (
        "day,site,g,y\n2024-06-30,10,b,1\n2024-06-29,2,a,\n2024-06-24,2,c,3\n2024-06-30,2,a,4\n2024-06-23,2,old,TBD\n"
        "2024-07-01,2,a,6\n,2,a,7\n2024-06-30,,a,8\n2024-06-30,2,skip,9\n"
    )
    keys = {"date": "day", "window": "1 week", "where": "g <> 'skip'", "for_each": "site"}
    two, ten = pickle.loads(pickle.dumps(read.parts(text, {"y": "number", "g": "any"}, **keys)))
    account = two.account
    assert (two.value, ten.value) == ("2", "10")
    assert (account.read, account.filtered, account.outside_window, account.other_reports, account.kept) == (
        9,
        1,
        3,
        2,
        3,
    )
    assert (account.missing, account.window) == ((("y", 1),), (date(2024, 6, 24), date(2024, 6, 30)))
    assert {"check.undated", "check.unassigned"} <= {check.text.code for check in account.checks}
    assert two.dataset.numbers.tolist() == [2, 3, 4]
    assert two.dataset.columns["g"].levels == ten.dataset.columns["g"].levels == ("a", "b", "c")


def test_a_fault_withholds_only_its_own_part(read):
    good, bad = read.parts("site,y\na,1\nb,TBD\na,2\nb,3\n", for_each="site")
    assert (len(good.dataset), good.error, bad.dataset) == (2, None, None)
    assert "'TBD'" in str(bad.error)


def test_an_unreadable_date_may_be_in_the_window_and_is_refused(read):
    assert "must be a date" in read.refusal(ROWS + "e,soon,x,1\n", date="day", window="1 week")


def test_too_many_reports_are_refused(read):
    frame = pd.DataFrame({"site": np.arange(5001), "y": 1.0})
    assert "the limit is 5,000" in read.refusal(frame, for_each="site")


def test_the_digest_changes_with_what_is_kept_and_with_nothing_else(read):
    def digest(text, **keys):
        return read(text, {"y": "number", "site": "any"}, **keys).account.digest

    changed = [ROWS.replace(old, new) for old, new in [(",1\n", ",1.0000000001\n"), (",z,", ",y,"), ("\nd,", "\ne,")]]
    assert len({digest(text, id="id") for text in [ROWS, *changed]}) == 4
    assert digest(ROWS, id="id") == digest(ROWS.replace("06-28", "06-01").replace(",1\n", ",1.0\n"), id="id")
    shifted = ROWS.replace("\nc,", "\nq,,x,1\nc,")
    assert digest(ROWS, where="id <> 'q'") != digest(shifted, where="id <> 'q'")


@pytest.mark.parametrize(
    ("span", "end", "days"),
    [
        ("2 weeks", "2024-03-31", 14),
        ("1 month", "2024-04-30", 30),
        ("1 month", "2024-03-30", 30),
        ("1 year", "2024-12-31", 366),
    ],
)
def test_months_and_years_follow_the_calendar(span, end, days):
    assert span_days(span, date.fromisoformat(end)) == days
