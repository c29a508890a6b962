"""Values from tests/fixtures/regression.R, which prints 15 digits. 1e-9 leaves room for R's own rounding."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from reportgen.wording.catalog import say

ROOT = Path(__file__).parents[3]
R = json.loads((ROOT / "tests/fixtures/regression.json").read_text())
TERMS = ["wt", {"column": "hp", "degree": 2}, "transmission"]


@pytest.fixture
def cars(dataset):
    frame = pd.read_csv(ROOT / "specs/data/mtcars.csv")
    return dataset(ids=frame.pop("name").tolist(), **frame)


@pytest.mark.parametrize("inference", ["classical", "robust"])
def test_weighted_coefficients_and_errors_equal_lm(regress, cars, inference):
    found = regress(cars, TERMS, "mpg", weights="qsec", inference=inference)
    records = found.records()
    assert list(records) == ["intercept", "wt", "hp", "hp^2", "transmission=Manual"]
    assert [e.estimate for e in records.values()] == pytest.approx(R["weighted"]["coefficients"], rel=1e-9)
    assert [e.se for e in records.values()] == pytest.approx(R["weighted"][inference], rel=1e-9)
    for quantity in ("sigma", "r_squared"):
        assert found.records(quantity)[None].estimate == pytest.approx(R["weighted"][quantity], rel=1e-9)


def test_classical_limits_equal_confint(regress, cars):
    records = regress(cars, TERMS, "mpg", weights="qsec", inference="classical").records().values()
    np.testing.assert_allclose([(e.low, e.high) for e in records], R["weighted"]["limits"], rtol=1e-9)


def test_exported_rows_equal_influence_measures(regress, cars):
    found = regress(cars, TERMS, "mpg", weights="qsec", export_rows=True)
    assert found.rows["row"][0] == "Mazda RX4"
    for name, expected in R["weighted"]["rows"].items():
        assert found.rows[name] == pytest.approx(expected, rel=1e-9), name
    np.testing.assert_allclose(
        [found.rows[f"dfbetas_{t}"] for t in found.records()], R["weighted"]["dfbetas"], atol=1e-9
    )


def test_the_ten_listed_rows_are_ranked_by_cooks_distance_and_carry_rs_flags(regress, cars):
    table = regress(cars, TERMS, "mpg", weights="qsec").table("influence.rows.title")
    order = np.argsort(R["weighted"]["rows"]["cooks"])[::-1][:10]
    words = {"dfbetas": "DFBETAS", "dffits": "DFFITS", "covratio": "ratio", "cooks": "Cook", "hat": "hat"}
    flags = [
        ", ".join(words[name] for name, on in R["weighted"]["flags"].items() if on[row]) or "none" for row in order
    ]
    assert [row[0] for row in table.rows] == cars.labels(order)
    assert [say(row[-1]) for row in table.rows] == flags != ["none"] * 10


def test_without_an_intercept_every_level_has_a_coefficient(regress, cars):
    x = [{"column": "wt", "degree": 2}, "transmission"]
    found = regress(cars, x, "mpg", intercept=False, inference="classical")
    assert [e.estimate for e in found.records().values()] == pytest.approx(R["no_intercept"]["coefficients"], rel=1e-9)
    assert [e.se for e in found.records().values()] == pytest.approx(R["no_intercept"]["classical"], rel=1e-9)
    assert found.records("r_squared")[None].estimate == pytest.approx(R["no_intercept"]["r_squared"])


def test_a_spline_fits_the_same_curve_as_ns(regress, dataset):
    wages = dataset(log=["wage"], **pd.read_csv(ROOT / "specs/data/wage1.csv"))
    found = regress(wages, ["educ", {"column": "exper", "spline": 4}, "region"], "wage", export_rows=True)
    assert found.rows["fitted"][:40] == pytest.approx(R["spline"]["fitted"], rel=1e-9)
    educ = found.records()["educ"]
    assert (educ.estimate, educ.se) == pytest.approx((R["spline"]["educ"], R["spline"]["se"]), rel=1e-9)
