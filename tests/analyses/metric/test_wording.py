import re

import numpy as np
import pandas as pd
import pytest


@pytest.mark.parametrize("mean", [0.3, 3, 9])
def test_the_range_of_a_count_is_in_whole_numbers(metric, totals, rng, mean):
    days = totals().date
    counts = np.append(rng.poisson(mean, len(days) - 1), 1)
    for made in (
        metric(pd.DataFrame({"date": days.repeat(counts + 1)})),
        metric(pd.DataFrame({"date": days, "visits": counts * 2}), y="visits", statistic="sum"),
    ):
        low, high = map(int, re.match(r"We expected (\d+) to (\d+)\. ", made.first.text).groups())
        expected = made.records("expected")[-1]
        assert (low, high) == (np.ceil(expected.low), np.floor(expected.high))


def test_an_amount_that_is_always_zero_is_no_rate(metric, sales):
    assert "%" not in metric(sales.assign(amount=0.0), y="amount").first.heading


def test_an_event_that_never_happened_is_still_a_rate(metric, sales):
    assert "0% of rows" in metric(sales.assign(late=False), y="late").first.heading
    assert "0% of rows" in metric(sales, data={"derive": {"big": "amount > 1e6"}}, y="big").first.heading
    sales["late"] = (sales.late & (sales.shop != "west")).astype(int)
    assert "0% of rows" in metric(sales, top={"for_each": "shop"}, y="late")["west"].first.heading
