"""No figure of a metric rests on few rows, or leaves one that does as a difference."""

import pytest

KEYS = {"y": "amount", "statistic": "sum", "top": {"privacy": {"min_group": 5}}}


@pytest.fixture
def few_in_west(sales):
    last = sales.index[sales.date == "2024-06-30"]
    sales.loc[last, "shop"] = ["west"] * 2 + ["south"] * 8 + ["north"] * (len(last) - 10)
    before = sales.index[sales.date == "2024-06-23"]
    sales.loc[before, "shop"] = ["west"] * 8 + ["south"] * 8 + ["north"] * (len(before) - 16)
    return sales


def test_periods_keep_their_dates_and_small_ones_have_no_figure(metric, sales):
    sales = sales.drop(sales.index[sales.date == "2024-06-12"][2:])
    found, sums = metric(sales, **KEYS).by_date(), sales.groupby(sales.date.astype(str)).amount.sum()
    # Four rows' worth in about forty, raised to a round step and halved.
    assert found == pytest.approx(sums.drop("2024-06-12").to_dict(), rel=0.2)


def test_a_small_group_of_a_driver_takes_another_along(metric, few_in_west):
    found = metric(few_in_west, drivers="shop", **KEYS)
    assert set(found.by_term("contribution")) == set(found.by_term("group_value")) == {"shop=north"}


def test_a_small_group_of_by_takes_another_along_in_that_period(metric, few_in_west):
    found = metric(few_in_west, by="shop", **KEYS)
    assert [shop for shop in ("north", "south", "west") if "2024-06-30" in found.by_date(group=shop)] == ["north"]


def test_a_few_rows_so_far_do_not_cost_the_verdict(metric, sales):
    found = metric(sales.drop(sales.index[sales.date == "2024-06-30"][2:]), "2024-06-30", **KEYS)
    assert found.first.code.startswith("metric.")
    assert not found.records("so_far")


def test_a_plain_count_is_protected_too(metric, sales):
    found = metric(sales.drop(sales.index[sales.date == "2024-06-12"][2:]), top=KEYS["top"])
    assert set(sales.date.astype(str)) - set(found.by_date()) == {"2024-06-12"}
