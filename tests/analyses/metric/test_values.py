"""Each period's value, against pandas."""

import numpy as np
import pandas as pd
import pytest

from reportgen.errors import FitError, SpecError

SUM = {"y": "amount", "statistic": "sum"}


@pytest.mark.parametrize(
    ("keys", "oracle"),
    [
        ({}, lambda days: days.size()),
        ({"y": "amount", "statistic": "count"}, lambda days: days.amount.count()),
        (SUM, lambda days: days.amount.sum()),
        ({"y": "amount"}, lambda days: days.amount.mean()),
        ({"y": "late"}, lambda days: days.late.mean()),
        ({"y": "late", "statistic": "sum"}, lambda days: days.late.sum()),
        ({"y": "buyer", "statistic": "distinct"}, lambda days: days.buyer.nunique()),
        ({"y": "amount", "per": "items"}, lambda days: days.amount.sum() / days.paid_items.sum()),
        *(
            (
                {"y": "amount", "statistic": name},
                lambda days, q=q: days.amount.agg(lambda y: np.quantile(y.dropna(), q, method="inverted_cdf")),
            )
            for name, q in (("median", 0.5), ("p90", 0.9))
        ),
    ],
)
def test_each_statistic_equals_pandas_with_some_y_missing(metric, sales, dated, keys, oracle):
    sales.loc[::17, "amount"] = np.nan
    days = sales.assign(paid_items=sales["items"].where(sales.amount.notna())).groupby("date")
    assert metric(sales, **keys).by_date() == dated(oracle(days))


@pytest.mark.parametrize(("period", "code"), [("week", "W"), ("month", "M")])
def test_periods_cut_short_at_either_end_have_no_value(metric, sales, dated, period, code):
    sales = sales[sales.date.between("2024-04-24", "2024-06-27")]
    sums = sales.groupby(sales.date.dt.to_period(code).dt.start_time).amount.sum()
    found = metric(sales, "2024-06-28", period=period, **SUM)
    assert found.by_date() == dated(sums[1:-1])
    assert found.by_date("so_far") == dated(sums[-1:])
    assert f"This {period} so far" in found.first.text


@pytest.mark.parametrize(
    ("freq", "code", "as_of"),
    [
        ("B", "D", "2024-07-01"),
        ("W-MON", "W", "2024-07-01"),
        ("W-FRI", "W", "2024-06-29"),
        ("W-SUN", "W", "2024-07-01"),
        ("MS", "M", "2024-07-01"),
        ("ME", "M", "2024-07-01"),
    ],
)
def test_ready_totals_keep_their_own_period(metric, totals, dated, freq, code, as_of):
    feed = totals(freq, 40)
    expected = feed.amount.set_axis(feed.date.dt.to_period(code).dt.start_time)
    assert metric(feed, as_of, **SUM).by_date() == dated(expected)


@pytest.mark.parametrize("freq", ["W-MON", "MS"])
def test_a_running_total_is_neither_judged_nor_analysed(metric, totals, freq):
    feed = totals(freq, 40)
    feed.loc[39, "amount"] = 3
    analyses = {"m": {"kind": "metric", "alert": "unusual"} | SUM, "d": {"kind": "distribution", "y": "amount"}}
    found = metric(feed, "2024-06-26", top={"analyses": analyses})
    assert list(found.by_date("so_far").values()) == [3]
    assert [each.estimate for each in found.records("rows")] == [39, 39]
    assert found.first.code == "metric.normal"


def test_a_day_without_rows_is_zero_in_a_sparse_feed(metric, rng, dated):
    days = pd.date_range(end="2024-06-30", periods=200)
    counts = pd.Series(rng.poisson(0.7, 200), days)
    counts.iloc[-2:] = 0
    feed = pd.DataFrame({"date": days.repeat(counts), "ticket": range(counts.sum())})
    assert metric(feed, data={"window": "60 days"}).by_date() == dated(counts["2024-05-03":])


@pytest.mark.parametrize("ready", [False, True])
def test_a_day_without_rows_is_a_hole_in_a_dense_feed(metric, sales, totals, dated, ready):
    feed = (totals() if ready else sales).query("date != '2024-06-20'")
    assert metric(feed, **SUM).by_date() == dated(feed.groupby("date").amount.sum())


@pytest.mark.parametrize(("today", "latest"), [("partial", "2024-06-29"), ("complete", "2024-06-30")])
def test_today_is_judged_only_when_complete(metric, sales, today, latest):
    found = metric(sales, "2024-06-30", {"today": today})
    assert max(found.by_date()) == max(found.by_date("expected")) == latest
    assert ("Today so far" in found.first.text) == (today == "partial")


def test_a_feed_that_lags_gains_no_zeros(metric, sales):
    assert max(metric(sales, "2024-07-03", {"window": "60 days"}).by_date()) == "2024-06-30"


def test_a_week_that_is_over_but_not_all_loaded_is_not_called_this_week(metric, sales):
    found = metric(sales[sales.date < "2024-06-29"], "2024-07-02", period="week")
    assert max(found.by_date()) == "2024-06-17"
    assert "The week of 24 June so far" in found.first.text


def test_by_and_for_each_give_each_group_its_own_values(metric, sales, dated):
    together, apart = metric(sales, by="shop", **SUM), metric(sales, top={"for_each": "shop"}, **SUM)
    for shop, rows in sales.groupby("shop"):
        assert together.by_date(group=shop) == dated(rows.groupby("date").amount.sum())
        assert apart[shop].by_date() == dated(rows.groupby("date").amount.sum())


@pytest.mark.parametrize("cell", ["TBD", "-99999"])
def test_a_faulty_row_before_the_window_is_left_out_and_named(metric, totals, cell, tmp_path):
    feed, keys = totals().astype({"amount": str}), {"top": {"columns": {"amount": {"range": [0, 5000]}}}} | SUM
    without = metric(feed.drop(index=45), data={"window": "14 days"}, **keys)
    feed.loc[45, "amount"] = cell
    found = metric(feed, data={"window": "14 days"}, out=tmp_path, **keys)
    assert found.by_date("expected") == without.by_date("expected")
    assert "Left out of the history" in (tmp_path / "report/latest/report.html").read_text(encoding="utf-8")


def test_weekly_totals_have_no_days(metric, totals):
    with pytest.raises(FitError, match="period: week"):
        metric(totals("W-MON"), period="day", **SUM)


@pytest.mark.parametrize("code", ["XX", "GB-XYZ"])
def test_an_unknown_holiday_code_is_refused(metric, totals, code):
    with pytest.raises(SpecError, match="holidays"):
        metric(totals(), data={"holidays": code}, **SUM)


def test_check_refuses_a_metric_without_dates(project):
    outcome = project.call("check", project.spec(analyses={"m": {"kind": "metric", "y": "y"}}))
    assert outcome.exit_code == 2
    assert "data.date" in outcome.output
