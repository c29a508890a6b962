"""Regressions under a logit or log link, against R's glm and sandwich."""

import numpy as np
import pandas as pd
import pytest

TERMS = ["intercept", "x", "z", "g=b", "g=c"]
pytestmark = [
    pytest.mark.parametrize("family", ["binomial", "poisson"]),
    pytest.mark.parametrize("weighting", ["plain", "weighted"]),
]


@pytest.fixture
def expected(r, family, weighting):
    return r["links"][family][weighting]


@pytest.fixture
def fit(run, rows, family, weighting):
    weights = {"weights": "w"} if weighting == "weighted" else {}
    return lambda **keys: run(rows, "regression", y=family, x=["x", "z", "g"], **weights, **keys)


@pytest.mark.parametrize(
    ("errors", "keys"),
    [
        ("classical", {"inference": "classical"}),
        ("robust", {}),
        ("clustered", {"data": {"cluster": "site"}}),
        ("jackknife", {"data": {"cluster": "site"}, "inference": "jackknife"}),
    ],
)
def test_link_coefficients_and_their_errors_equal_r(fit, records, expected, errors, keys):
    found = records(fit(**keys), "link_coefficient").set_index("term").loc[TERMS]
    assert found.estimate.tolist() == pytest.approx(expected["coefficients"], rel=1e-6)
    assert found.se.tolist() == pytest.approx(expected[errors], rel=1e-6)


def test_a_coefficient_is_the_average_effect_over_the_rows(fit, records, expected):
    found = records(fit(), "coefficient").set_index("term").loc[TERMS[1:]]
    assert found.estimate.tolist() == pytest.approx(expected["effects"], rel=1e-5)


def test_influence_measures_equal_r(fit, expected, tmp_path):
    fit(export_rows=True, out=tmp_path)
    found = pd.read_csv(next(tmp_path.rglob("a-rows.csv")))[:20]
    assert found.hat.tolist() == pytest.approx(expected["hat"], rel=1e-5)
    assert found.cooks.tolist() == pytest.approx(expected["cooks"], rel=1e-5)
    assert found.dfbetas_x.tolist() == pytest.approx(expected["dfbetas"], rel=1e-5)


def test_effects_without_the_most_influential_rows_are_near_a_refit(fit, records, expected):
    results = fit()
    found = records(results, "effect_without").set_index("term").loc[TERMS[1:]]
    errors = records(results, "coefficient").set_index("term").se[TERMS[1:]].to_numpy()
    # One Newton step stands in for the refit while the moves are small.
    gaps = (found.estimate / found["at"].fillna(1).astype(float) - expected["effects_without"]) / errors
    assert np.abs(gaps).max() < 0.05
