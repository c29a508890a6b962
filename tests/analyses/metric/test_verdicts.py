"""What is said of the latest period, and of why it moved."""

import pandas as pd
import pytest

SUM = {"y": "amount", "statistic": "sum"}


def test_a_wild_day_is_exceptional_unless_an_event_accounts_for_it(metric, totals):
    feed = totals()
    feed.loc[69, "amount"] = 1400
    wild = metric(feed, alert="unusual", **SUM)
    assert (wild.first.code, wild.first.direction) == ("metric.exceptional", "up")
    known = metric(feed, data={"events": {"2024-09-01": "Sale", "2024-06-30": "Price rise"}}, alert="unusual", **SUM)
    assert known.first.code == "metric.normal"
    assert "Price rise" in known.first.text


def test_a_regions_own_holiday_is_named(metric, totals):
    found = metric(totals(end="2024-08-05"), "2024-08-06", {"holidays": "GB-SCT"}, **SUM)
    assert "Summer Bank Holiday" in found.first.heading


@pytest.mark.parametrize("days", [1, 2, 5])
def test_a_short_history_gives_values_and_no_verdict(metric, totals, days):
    found = metric(totals(periods=days), **SUM)
    assert (found.first.code, len(found.by_date()), found.by_date("expected")) == ("metric.unknown", days, {})


@pytest.mark.parametrize("value", [7, 0, -7, False])
def test_a_constant_is_normal(metric, totals, value):
    found = metric(totals().assign(amount=value), y="amount")
    assert (found.first.code, set(found.by_date().values())) == ("metric.normal", {value})
    assert "trend" not in found.words
    assert "9999" not in found.words


def test_negative_values_have_a_negative_range(metric, totals):
    latest = metric(totals().eval("amount = -amount"), **SUM).records("expected")[-1]
    assert -1100 < latest.low < -1000 < latest.high < -900


def test_a_share_of_zero_is_a_value_and_its_range_stays_a_share(metric, sales):
    found = metric(sales.assign(late=sales.late & (sales.date < "2024-06-30")), y="late", target="15%", good="down")
    assert (found.by_date()["2024-06-30"], found.first.direction) == (0, "down")
    assert all(0 <= each.low <= each.high <= 1 for each in found.records("expected"))
    assert "meets the target of 15%" in found.first.text


@pytest.mark.parametrize("keys", [SUM, {"y": "late"}])
def test_a_range_is_the_same_tonight_as_on_its_own_night(metric, sales, keys):
    then, now = (
        {
            each.at: (each.low, each.high)
            for each in metric(sales, night, {"window": "30 days"}, **keys).records("expected")
        }
        for night in ("2024-06-20", "2024-07-01")
    )
    assert now["2024-06-19"] == pytest.approx(then["2024-06-19"], rel=1e-9)


@pytest.mark.parametrize("keys", [{}, SUM, {"y": "amount"}, {"y": "amount", "per": "items"}])
def test_drivers_add_up_with_groups_that_come_go_or_are_blank(metric, sales, keys):
    for day, shop in (("2024-06-23", "closed"), ("2024-06-30", "opened")):
        sales.loc[sales.index[sales.date == day][:7], "shop"] = [shop] * 4 + [None] * 3
    found = metric(sales, drivers="shop", **keys)
    change, parts = found.by_date()["2024-06-30"] - found.by_date()["2024-06-23"], found.by_term("contribution")
    assert {"shop=closed", "shop=opened", "shop=(blank)"} < set(parts)
    assert found.by_term("change")["previous"] == pytest.approx(change)
    assert sum(parts.values()) == pytest.approx(change)
    assert sum(found.by_term(name)["shop"] for name in ("volume", "mix", "rate")) == pytest.approx(change)


def test_a_total_that_moves_against_every_group_is_told(metric, rng):
    rows = [
        (day, shop, level + 3 * last + rng.normal())
        for day in pd.date_range(end="2024-06-30", periods=40)
        for last in [day == pd.Timestamp("2024-06-30")]
        for shop, level, count in (("dear", 100, 5 if last else 20), ("cheap", 20, 20))
        for _ in range(count)
    ]
    found = metric(pd.DataFrame(rows, columns=["date", "shop", "amount"]), y="amount", drivers="shop")
    assert "fell overall, but rose in every shop" in found.words
