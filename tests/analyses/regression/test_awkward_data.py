from fractions import Fraction

import numpy as np
import pytest
from pydantic import ValidationError

from reportgen.analyses.regression.keys import Regression
from reportgen.errors import FitError
from reportgen.wording.catalog import say

METHODS = ["robust", "classical", "pairs", "wild", "residual", "parametric", "jackknife"]


def exact_polynomial(x, y, degree):
    """The normal equations in rational arithmetic."""
    powers = np.array([[Fraction(value) ** k for k in range(degree + 1)] for value in x])
    system = powers.T @ np.c_[powers, [Fraction(value) for value in y]]
    for k in range(degree + 1):
        system[k] /= system[k, k]
        others = np.arange(degree + 1) != k
        system[others] -= np.outer(system[others, k], system[k])
    return system[:, -1].astype(float)


@pytest.mark.parametrize(("degree", "skewed"), [(10, False), (8, True)])
def test_high_raw_powers_equal_exact_arithmetic(regress, dataset, rng, degree, skewed):
    x = np.round(64 * (rng.lognormal(size=60) if skewed else rng.uniform(-9, -3, 60))) / 64
    y = np.sin(x) + rng.normal(size=60) / 100
    found = regress(dataset(x=x, y=y), {"column": "x", "degree": degree}, inference="classical").records()
    assert [e.estimate for e in found.values()] == pytest.approx(exact_polynomial(x, y, degree), rel=1e-8)


def test_timestamps_seconds_apart_keep_their_slope(regress, dataset, rng):
    steps, y = np.arange(30.0), rng.normal(size=30)
    slope = regress(dataset(x=1.75e9 + steps, y=y), "x").records()["x"]
    assert slope.estimate == pytest.approx(np.polyfit(steps, y, 1)[0], rel=1e-9)


def test_a_later_collinear_column_is_dropped_and_named(regress, dataset, rng):
    a, b, c, y = rng.normal(size=(4, 30))
    data = dataset(a=a, b=b, total=a + b, c=c, y=y)
    found, without = regress(data, ["a", "b", "total", "c"]), regress(data, ["a", "b", "c"])
    assert [(say(label), name) for label, name in found.notes["fit.collinear"]["terms"]] == [("TOTAL", "total")]
    assert {t: e.se for t, e in found.records().items()} == pytest.approx(
        {t: e.se for t, e in without.records().items()}
    )


def test_a_square_whose_linear_term_is_dropped_gives_raw_coefficients(regress, dataset, rng):
    a, y = rng.uniform(3, 9, (2, 30))
    found = regress(dataset(a=a, b=2 * a, y=y), ["a", {"column": "b", "degree": 2}]).records()
    expected = np.linalg.lstsq(np.c_[np.ones(30), a, 4 * a**2], y)[0]
    assert {t: e.estimate for t, e in found.items()} == pytest.approx(
        dict(zip(["intercept", "a", "b^2"], expected, strict=True))
    )


@pytest.mark.parametrize("term", ["k", "g", {"column": "k", "degree": 3}, {"column": "k", "spline": 3}])
def test_a_constant_predictor_is_left_out_and_named(regress, dataset, rng, term):
    found = regress(dataset(x=rng.normal(size=30), k=[0.1] * 30, g=["a"] * 30, y=rng.normal(size=30)), [term, "x"])
    assert list(found.records()) == ["intercept", "x"]
    assert "fit.constant" in found.notes


@pytest.mark.parametrize("form", ["degree", "spline"])
def test_few_distinct_values_limit_a_curve_to_their_means(regress, dataset, rng, form):
    x, y = np.repeat([0.1, 0.2, 0.7], [30, 5, 5]), rng.normal(size=40)
    found = regress(dataset(x=x, y=y), {"column": "x", form: 5}, export_rows=True)
    assert found.rows["fitted"] == pytest.approx([y[x == value].mean() for value in x])
    assert {"degree": "fit.collinear", "spline": "fit.few_knots"}[form] in found.notes


@pytest.mark.parametrize("inference", METHODS)
def test_an_exact_fit_is_named_and_has_no_influence_measures(regress, dataset, rng, inference):
    x, z = rng.uniform(size=(2, 14))
    found = regress(dataset(x=x, z=z, y=1.3 + 0.7 * x), ["x", "z"], inference=inference, export_rows=True)
    assert (found.records()["z"].estimate, found.records()["x"].se) == (0, 0)
    assert np.isnan(found.rows["cooks"]).all()
    assert "fit.exact" in found.notes


@pytest.mark.parametrize("inference", ["robust", "jackknife", "wild", "pairs"])
def test_a_level_with_one_row_has_no_range_and_spares_the_others(regress, dataset, rng, inference):
    data = dataset(x=rng.normal(size=31), g=[*"ab" * 15, "c"], y=rng.normal(size=31))
    found = regress(data, ["x", "g"], inference=inference, export_rows=True, figures=["dfbetas", "without_row"])
    assert [term for term, e in found.records().items() if e.se is None] == ["g=c"]
    assert (found.rows["hat"][-1], np.flatnonzero(np.isnan(found.rows["cooks"])).tolist()) == (1, [30])
    assert "regression.leverage_one" in found.notes


def test_resamples_that_lack_a_rare_level_are_counted(regress, dataset, rng):
    data = dataset(x=rng.normal(size=40), g=[*"ab" * 19, "c", "c"], y=rng.normal(size=40))
    notes = regress(data, ["x", "g"], inference="pairs").notes
    lacking = {say(label): count for label, count in notes["regression.lost_resamples"]["terms"]}["G: c"]
    assert lacking == pytest.approx(399 * (38 / 40) ** 40, abs=20)  # Three binomial SDs.


def test_zero_weights_and_missing_values_leave_rows_out_and_keep_labels(regress, dataset, rng):
    x, y, w = rng.uniform(1, 2, (3, 20))
    x[1], w[4] = np.nan, 0
    found = regress(dataset(ids=list("abcdefghijklmnopqrst"), x=x, y=y, w=w), "x", weights="w", export_rows=True)
    used = np.delete(np.arange(20), [1, 4])
    assert "".join(found.rows["row"]) == "acdfghijklmnopqrst"
    assert found.records()["x"].estimate == pytest.approx(np.polyfit(x[used], y[used], 1, w=np.sqrt(w[used]))[0])


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"x": range(9), "y": [3] * 9}, "'y' is constant"),
        ({"x": [1, 2], "y": [3, 5]}, "too few rows"),
        ({"x": [f"id{n}" for n in range(40)], "y": range(40)}, "names rows rather than groups them"),
        ({"x": [f"g{n % 1100}" for n in range(3300)], "y": range(3300)}, "limits are 1,000 columns"),
        ({"x": range(9), "y": range(9), "c": [1, 2, 3] * 3, "cluster": "c"}, "at least 4 clusters"),
    ],
)
def test_a_model_that_cannot_be_fitted_is_refused_with_its_cause(regress, dataset, columns, message):
    with pytest.raises(FitError, match=message):
        regress(dataset(**columns), "x")


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"x": []}, "at least one"),
        ({"x": ["a", {"column": "a", "degree": 2}]}, "listed 2 times"),
        ({"x": ["y"]}, "both 'y' and a predictor"),
        ({"x": ["a"], "by": "a"}, "constant within each group"),
        ({"x": [{"column": "a", "degree": 2, "spline": 3}]}, "not both"),
    ],
)
def test_contradictory_keys_are_refused(keys, message):
    with pytest.raises(ValidationError, match=message):
        Regression(kind="regression", y="y", **keys)


def test_tiny_tied_data_gives_a_section_or_a_message_and_never_a_warning(regress, prints_nan, dataset, rng):
    made = 0
    for trial in range(140):
        rows = int(rng.integers(3, 26))
        x, z, y = rng.integers(1, rng.integers(2, 6, (3, 1)) + 1, (3, rows))
        g, b = rng.choice(list("abc"), (2, rows), p=[0.7, 0.2, 0.1])
        link = [{}, {"cluster": "c"}, {"date": "c"}][trial % 3]
        data = dataset(x=x, z=z, y=y, g=g, b=b, w=z - 1, c=rng.integers(rng.choice([6, 999]), size=rows), **link)
        terms = ["g", {"column": "x", "spline": 2}, {"column": "z", "degree": 2}, "w"]
        keys = {
            "inference": METHODS[trial % 7],
            "intercept": trial % 4 > 0,
            "by": rng.choice([None, "b"]),
            "weights": rng.choice([None, "z"]),
            "min_group": rng.choice([None, None, 3]),
        }
        chosen = [terms[k] for k in rng.permutation(4)[: rng.integers(1, 4)]]
        try:
            found = regress(data, chosen, export_rows=True, figures=["dfbetas", "without_row"], **keys)
        except FitError:
            continue
        made += 1
        assert not prints_nan(found.section)
    assert made > 70
