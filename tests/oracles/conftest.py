"""Rows and values from `tests/fixtures/additive.R`, and one analysis run through the public API."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import reportgen

FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.fixture(scope="session")
def r():
    return json.loads((FIXTURES / "additive.json").read_text())


@pytest.fixture
def rows():
    return pd.read_csv(FIXTURES / "additive.csv")


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def run():
    def run(frame, kind, data=None, out=None, **keys):
        spec = {"title": "Test", "resamples": 199, "analyses": {"a": {"kind": kind, **keys}}} | (
            {"data": data} if data else {}
        )
        return reportgen.run(spec, None if frame is None else pd.DataFrame(frame), out, formats="json")

    return run


@pytest.fixture
def records():
    """One quantity's records for all rows together, as a frame."""

    def records(results, quantity):
        found = results.to_frame()
        found = found[(found.quantity == quantity) & found.group.isna()]
        assert len(found)
        return found

    return records
