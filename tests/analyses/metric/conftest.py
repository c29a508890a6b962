"""Feeds that end on Sunday 30 June 2024, and one metric of them as it is reported the next morning."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest

import reportgen


@dataclass
class Metric:
    results: reportgen.Results

    @property
    def first(self):
        return self.results.findings[0]

    @property
    def words(self):
        return " ".join(f"{each.heading}. {each.text}" for each in self.results.findings)

    def records(self, quantity, group=None):
        return [each for each in self.results.estimates if (each.quantity, each.group) == (quantity, group)]

    def by_date(self, quantity="value", group=None):
        return {str(each.at): each.estimate for each in self.records(quantity, group)}

    def by_term(self, quantity):
        return {each.term: each.estimate for each in self.records(quantity)}


@pytest.fixture
def metric():
    def run(frame, as_of="2024-07-01", data=None, top=None, out=None, **keys):
        spec = {"data": {"date": "date"} | (data or {}), "analyses": {"m": {"kind": "metric"} | keys}} | (top or {})
        made = reportgen.run(spec, frame, out, as_of=as_of, formats=["html"])
        if isinstance(made, dict):
            return {value: Metric(each) for value, each in made.items()}
        assert not re.search(r"\b(nan|inf|None)\b", Metric(made).words)
        return Metric(made)

    return run


@pytest.fixture
def sales(rng):
    days = pd.date_range(end="2024-06-30", periods=70)
    dates = days.repeat(rng.poisson(40, len(days)))
    return pd.DataFrame(
        {
            "date": dates,
            "amount": rng.gamma(9, 5, len(dates)).round(2),
            "items": rng.integers(1, 6, len(dates)),
            "late": rng.random(len(dates)) < 0.3,
            "buyer": rng.integers(0, 60, len(dates)),
            "shop": rng.choice(["north", "south", "west"], len(dates)),
        }
    )


@pytest.fixture
def totals(rng):
    def make(freq="D", periods=70, end="2024-06-30"):
        dates = pd.date_range(end=end, periods=periods, freq=freq)
        return pd.DataFrame({"date": dates, "amount": np.round(rng.normal(1000, 20, len(dates)))})

    return make


@pytest.fixture
def dated():
    """A pandas series as records hold it."""
    return lambda series: pytest.approx({f"{day:%Y-%m-%d}": value for day, value in series.items()}, rel=1e-9)
