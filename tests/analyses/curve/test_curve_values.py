"""Curves against R, and against theory."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

ROOT = Path(__file__).parents[3]
R = json.loads((ROOT / "tests/fixtures/curves.json").read_bytes())
FITS = [
    {},
    {"span": 0.5, "surface": "exact", "robust": True},
    {"span": 0.6, "degree": 0},
    {"method": "linear", "degree": 3},
    {"method": "kernel"},
    {"method": "regressogram"},
    {"method": "regressogram", "bins": 4, "degree": 1},
]


@pytest.fixture
def wages(dataset):
    rows = pd.read_csv(ROOT / "specs/data/wage1.csv")
    return dataset(y=rows.wage, x=rows.exper, educ=rows.educ, sex=rows.sex.to_numpy(object))


@pytest.mark.parametrize("case", R["loess"], ids=lambda case: f"{case['design']}-{len(case['x'])}")
def test_loess_equals_r(curve, dataset, case):
    fit = {key: case[key] for key in ("span", "degree", "robust")}
    fit["surface"] = "exact" if case["exact"] else "interpolate"
    found = curve(dataset(x=case["x"], y=case["y"], w=case["w"]), fit=fit, weights="w", at=case["at"], resamples=20)
    assert [found.one("fit", at).estimate for at in case["at"]] == pytest.approx(case["fit"], rel=1e-7, abs=1e-8)


def test_classical_bands_and_prediction_intervals_equal_r(curve, wages):
    fit, points = {"method": "linear", "degree": 2}, [5, 20, 40]
    found = curve(wages, fit=fit, inference="classical", at=points, figures=["prediction"])
    for quantity, name in (("fit", "confidence"), ("prediction", "prediction")):
        limits = [(each.estimate, each.low, each.high) for each in (found.one(quantity, at) for at in points)]
        assert limits == pytest.approx(np.array(R["quadratic"][name]), rel=1e-9)


@pytest.mark.parametrize("inference", ["robust", "wild"])
def test_robust_errors_equal_rs_hc3(curve, wages, inference):
    found = curve(wages, fit={"method": "linear", "degree": 2}, inference=inference, at=[5, 20, 40])
    assert [found.one("fit", at).se for at in (5, 20, 40)] == pytest.approx(R["quadratic"]["robust"], rel=1e-9)


def test_quantile_bins_equal_rs(curve, wages):
    found = curve(wages, fit={"method": "regressogram", "bins": 5}, at=[5, 20, 40])
    assert [found.one("fit", at).estimate for at in (5, 20, 40)] == pytest.approx(R["bin_means"], rel=1e-12)


def test_a_line_with_controls_has_the_multiple_regressions_slope(curve, wages):
    found = curve(wages, fit="linear", controls=["educ", "sex"])
    assert found.one("gradient_mean").estimate == pytest.approx(R["controlled"], rel=1e-9)
    raw = np.polyfit(wages.columns["x"].values, wages.columns["y"].values, 1)[0]
    assert found.one("raw_gradient_mean").estimate == pytest.approx(raw, rel=1e-9)


def test_the_jackknife_equals_leaving_out_each_row(curve, dataset, rng):
    x, y = rng.exponential(size=(2, 40))
    slopes = [np.polyfit(np.delete(x, row), np.delete(y, row), 1)[0] for row in range(40)]
    found = curve(dataset(x=x, y=y), fit="linear", inference="jackknife")
    assert found.one("gradient_mean").se == pytest.approx(np.sqrt(39) * np.std(slopes), rel=1e-8)


def test_the_jackknife_gives_no_interval_for_a_median(curve, wages):
    found = curve(wages, fit={"span": 0.75}, inference="jackknife")
    assert (found.one("gradient_median").se, found.one("gradient_iqr").low) == (None, None)
    assert "curve.jackknife" in found.notes


def test_clustered_errors_equal_leaving_out_each_cluster(curve, dataset, rng):
    x, cluster = rng.random(300), rng.integers(15, size=300)
    y = x + rng.normal(size=15)[cluster] + rng.normal(size=300)
    moves = [np.polyfit(x[cluster != g], y[cluster != g], 1)[0] - np.polyfit(x, y, 1)[0] for g in range(15)]
    found = curve(dataset(x=x, y=y, g=cluster, cluster="g"), fit="linear", inference="classical")
    assert found.one("gradient_mean").se == pytest.approx(np.linalg.norm(moves), rel=1e-8)
    assert found.notes["fit.substituted"] == {"asked": "classical", "used": "robust"}


@pytest.mark.parametrize("inference", ["pairs", "wild", "residual", "parametric", "jackknife"])
def test_every_inference_finds_the_true_error_under_equal_noise(curve, dataset, rng, inference):
    x = np.linspace(0, 1, 1500)
    found = curve(dataset(x=x, y=x + rng.normal(size=1500)), fit="linear", inference=inference, resamples=999)
    # The error is itself estimated to about 3%.
    assert found.one("gradient_mean").se == pytest.approx(1 / np.sqrt(1500 * x.var()), rel=0.1)


def test_gradient_summaries_are_those_of_the_slope_at_each_row(curve, dataset, rng):
    x = rng.integers(1, 30, 400).astype(float)
    data, fit = dataset(x=x, y=x**3), {"method": "linear", "degree": 3}
    distinct = np.unique(x)
    inner = np.minimum(x + 1, 29), np.maximum(x - 1, 1)
    for keys, slopes in (
        ({}, 3 * x**2),
        ({"over": "gaps"}, np.diff(distinct**3) / np.diff(distinct)),
        ({"method": "difference", "step": 2}, (inner[0] ** 3 - inner[1] ** 3) / (inner[0] - inner[1])),
    ):
        found = curve(data, fit=fit, gradients=keys)
        quartiles = np.quantile(slopes, [0.25, 0.5, 0.75])
        expected = [slopes.mean(), quartiles[1], slopes.std(ddof=1), quartiles[2] - quartiles[0]]
        names = ("gradient_mean", "gradient_median", "gradient_sd", "gradient_iqr")
        assert [found.one(name).estimate for name in names] == pytest.approx(expected, rel=1e-9)
    assert curve(data, fit=fit).one("gradient_at_mean").estimate == pytest.approx(3 * x.mean() ** 2, rel=1e-9)


@pytest.mark.parametrize("fit", FITS)
def test_shuffling_rows_or_rescaling_x_changes_no_fit(curve, dataset, rng, fit):
    x = np.round(rng.lognormal(size=300) * 8)
    y, order = np.log1p(x) + rng.normal(0, 0.3, 300), rng.permutation(300)
    plain = curve(dataset(x=x, y=y), fit=fit, resamples=50)
    for other, scale in ((dataset(x=x[order], y=y[order]), 1), (dataset(x=1.75e9 + 1024 * x, y=y), 1024)):
        found = curve(other, fit=fit, resamples=50)
        assert found.numbers("fit") == pytest.approx(plain.numbers("fit"), abs=1e-7)
        assert found.numbers("fit", "se") == pytest.approx(plain.numbers("fit", "se"), rel=1e-5)
        assert found.one("gradient_mean").estimate * scale == pytest.approx(plain.one("gradient_mean").estimate)


def test_log_scales_keep_at_in_own_units_and_gradients_on_the_log_scale(curve, dataset, rng):
    x = rng.lognormal(size=200)
    found = curve(dataset(x=x, y=5 * x**1.5, log=("x", "y")), at=[2])
    assert found.one("fit", 2).estimate == pytest.approx(np.log(5 * 2**1.5))
    assert found.one("gradient_mean").estimate == pytest.approx(1.5)


def test_dates_work_as_x(curve, dataset, rng):
    days = np.arange(19723, 19823)
    found = curve(dataset(x=days, y=days - 19723 + rng.normal(0, 0.01, 100), date="x"), at=["2024-01-11"])
    assert found.one("fit", "2024-01-11").estimate == pytest.approx(10, abs=0.02)


def test_error_out_of_sample_favours_the_true_shape(curve, dataset, rng):
    x = rng.random(600)
    found = curve(dataset(x=x, y=8 * (x - 0.5) ** 2 + rng.normal(0, 0.2, 600)), compare_fits=True)
    inside, outside = ({e.term: e.estimate for e in found.all(f"error_{side}_sample")} for side in ("in", "out_of"))
    assert outside["quadratic"] == pytest.approx(0.2, rel=0.1)
    assert outside["line"] == pytest.approx(np.hypot(0.2, 8 / np.sqrt(180)), rel=0.1)
    assert all(inside[name] < outside[name] for name in inside)
