"""Awkward data gets the right value, or a message with the cause and the remedy."""

import numpy as np
import pytest
from pydantic import ValidationError

from reportgen.analyses.curve.keys import Curve
from reportgen.errors import FitError
from reportgen.results.blocks import Chart
from reportgen.results.charts import Points


def test_a_window_of_one_tied_value_gives_the_mean_of_its_rows(curve, dataset, rng):
    x = np.concatenate([np.zeros(20), np.arange(1.0, 11)])
    y = 10 + x + rng.normal(size=30)
    found = curve(dataset(x=x, y=y), fit={"span": 0.5, "degree": 1}, at=[0])
    assert found.one("fit", 0).estimate == pytest.approx(y[:20].mean(), rel=1e-6)
    assert found.notes["smoother.ties"]["span"] == 0.5


@pytest.mark.parametrize("fit", ["spline", "loess"])
def test_two_distinct_values_give_their_means(curve, dataset, rng, fit):
    x, y = np.repeat([1.0, 3.0], 25), rng.normal(size=50)
    found = curve(dataset(x=x, y=y), fit=fit, at=[1, 3])
    assert [found.one("fit", at).estimate for at in (1, 3)] == pytest.approx([y[:25].mean(), y[25:].mean()])
    assert found.one("gradient_mean").estimate == pytest.approx((y[25:].mean() - y[:25].mean()) / 2)
    assert found.notes.get("smoother.lower_degree", {}).get("degree") == {"spline": None, "loess": 1}[fit]


@pytest.mark.parametrize(
    ("rows", "keys", "message"),
    [
        (20, {"fit": {"span": 0.12}}, "a span of 0.12 leaves 2 of the 20 rows .* at least 0.25"),
        (4, {"fit": "loess"}, "Use 'method: linear'"),
        (2, {"fit": "linear"}, "too few rows: 2 complete rows"),
        (50, {"fit": {"method": "kernel", "bandwidth": 0.01}}, "bandwidth of 0.01 .* Raise 'bandwidth'"),
        (50, {"fit": {"method": "regressogram", "bins": [100, 200]}}, "only one of the bins"),
        (50, {"at": ["2024-01-01"]}, "'x' holds numbers"),
    ],
)
def test_a_fit_that_cannot_be_made_is_refused(curve, dataset, rng, rows, keys, message):
    with pytest.raises(FitError, match=message):
        curve(dataset(x=np.arange(rows), y=rng.normal(size=rows)), **keys)


@pytest.mark.parametrize("name", ["x", "y"])
def test_a_constant_column_is_refused(curve, dataset, rng, name):
    with pytest.raises(FitError, match=f"'{name}' is constant"):
        curve(dataset(**{"x": rng.random(30), "y": rng.random(30), name: np.full(30, 0.1)}))


def test_too_few_clusters_are_refused(curve, dataset, rng):
    with pytest.raises(FitError, match="at least 4 clusters, but 'g' gives 2"):
        curve(dataset(x=rng.random(30), y=rng.random(30), g=np.arange(30) % 2, cluster="g"))


def test_an_exact_fit_is_named_and_shows_no_bend(curve, dataset, rng):
    x = rng.random(60)
    found = curve(dataset(x=x, y=1e6 + 2 * x))
    assert found.one("gradient_mean").estimate == pytest.approx(2)
    assert found.one("linearity_p_value").estimate > 0.05
    assert "fit.exact" in found.notes


def test_robust_fitting_stops_when_most_residuals_are_zero(curve, dataset):
    data = dataset(x=np.arange(40), y=np.repeat([1.0, 4.0], 20))
    fit = {"span": 0.3, "degree": 1, "surface": "exact"}
    found = curve(data, fit=fit | {"robust": True})
    assert found.numbers("fit") == pytest.approx(curve(data, fit=fit).numbers("fit"))
    assert "smoother.robust_stopped" in found.notes


def test_rows_with_no_weight_or_no_value_are_left_out_and_counted(curve, dataset, rng):
    x, y = rng.random((2, 100))
    weights = np.repeat([1, 0, 1], [90, 6, 4])
    found = curve(dataset(x=x, y=np.where(np.arange(100) < 96, y, np.nan), w=weights), weights="w")
    assert found.numbers("fit") == pytest.approx(curve(dataset(x=x[:90], y=y[:90])).numbers("fit"))
    for code, lost in (("sample.missing", 4), ("sample.zero_weight", 6)):
        assert (found.notes[code]["lost"].number, found.notes[code]["rows"].number) == (lost, 100)


def test_tied_bin_edges_are_merged_and_said_to_be(curve, dataset, rng):
    x = np.concatenate([np.zeros(60), rng.uniform(1, 9, 40)])
    y = rng.normal(size=100)
    found = curve(dataset(x=x, y=y), fit={"method": "regressogram", "bins": 5}, at=[0])
    assert found.one("fit", 0).estimate == pytest.approx(y[:60].mean())
    assert [found.notes["smoother.fewer_bins"][name] for name in ("used", "asked")] == [3, 5]


def test_resamples_that_empty_a_bin_are_counted(curve, dataset, rng):
    fit = {"method": "regressogram", "bins": [0, 1.5, 99]}
    found = curve(dataset(x=np.arange(50), y=rng.normal(size=50)), fit=fit, inference="pairs", resamples=2000)
    count = found.notes["fit.failed"]["failed"]
    assert count == pytest.approx(2000 * (48 / 50) ** 50, abs=50)


def test_nothing_is_estimated_outside_the_data(curve, dataset, rng):
    found = curve(dataset(x=np.arange(50), y=rng.normal(size=50)), at=[0, 49, 50])
    assert [found.one("fit", at).estimate is None for at in (0, 49, 50)] == [False, False, True]
    assert found.notes["curve.outside"]["at"] == ("50",)


def test_the_curve_stops_where_the_data_thin_out(curve, dataset, rng):
    x = np.append(rng.random(200), [40, 90])
    assert curve(dataset(x=x, y=rng.normal(size=202))).numbers("fit", "at").max() < 1


def test_a_control_that_x_explains_is_dropped_and_named(curve, dataset, rng):
    x, y = rng.random((2, 100))
    found = curve(dataset(x=x, y=y, twice=2 * x), controls="twice")
    assert found.numbers("fit") == pytest.approx(curve(dataset(x=x, y=y)).numbers("fit"))
    assert [name for _, name in found.notes["fit.collinear"]["terms"]] == ["twice"]


def test_privacy_hides_rows_and_the_ends_of_x(curve, dataset, rng):
    x = np.sort(rng.random(200))
    found = curve(dataset(x=x, y=rng.normal(size=200)), min_group=10, figures=["prediction"])
    charts = [block for block in found.section.blocks if isinstance(block, Chart)]
    assert not any(isinstance(mark, Points) for chart in charts for panel in chart.panels for mark in panel.marks)
    assert x[9] <= found.numbers("fit", "at").min() < found.numbers("fit", "at").max() <= x[-10]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"fit": "loess", "inference": "classical"}, "is for 'spline' and 'linear'"),
        ({"gradients": {"step": 1}}, "Add 'method: difference'"),
        ({"gradients": {"method": "difference"}}, "Add 'step'"),
        ({"fit": "regressogram", "gradients": {"over": "gaps"}}, "zero inside bins"),
        ({"fit": {"span": "wide"}}, "'auto' or a number above 0"),
        ({"fit": {"method": "regressogram", "bins": [3, 2]}}, "edges must rise"),
        ({"controls": "x"}, "'x' has two parts"),
        ({"at": ["noon"]}, "neither a number nor a date"),
    ],
)
def test_keys_that_contradict_each_other_are_refused(keys, message):
    with pytest.raises(ValidationError, match=message):
        Curve.model_validate({"kind": "curve", "y": "y", "x": "x", **keys})


def test_a_stretch_with_no_events_keeps_a_band(curve, dataset):
    x = np.arange(200)
    found = curve(dataset(x=x, y=(x > 150) & (x % 3 == 0)), fit={"span": 0.5, "robust": True}, at=[50, 190])
    quiet = found.one("fit", 50)
    # About 45 rows carry this fit. With no event among them, the exact binomial limit is 1 - 0.025^(1/45).
    assert (quiet.estimate, quiet.high) == pytest.approx((0, 1 - 0.025 ** (1 / 45)), abs=0.02)
    assert found.one("fit", 190).estimate == pytest.approx(1 / 3, abs=0.1)


def test_privacy_withholds_a_curve_where_it_passes_through_one_row(curve, dataset, rng):
    data = dataset(x=np.repeat([0, 1, 2, 3], [50, 50, 1, 50]), y=rng.normal(size=151))
    found = curve(data, fit={"method": "linear", "degree": 3}, at=[0, 2], min_group=10)
    assert [at for at in found.numbers("fit", "at") if 1.5 < at < 2.5] == []
    assert "privacy.left_out" in found.notes
    assert curve(data, fit="linear", min_group=10).one("rows").estimate == 150


def test_controls_that_use_up_the_rows_are_refused(curve, dataset, rng):
    data = dataset(**dict(zip("xyabc", rng.random((5, 5)), strict=True)))
    with pytest.raises(FitError, match="5 complete rows cannot give 5 coefficients"):
        curve(data, fit="linear", controls=["a", "b", "c"])
    with pytest.raises(FitError, match="too few for a curve with 3 columns of controls"):
        curve(data, fit={"span": 1, "degree": 1}, controls=["a", "b", "c"])


def test_a_local_constant_on_tied_x_has_the_slope_between_values(curve, dataset, rng):
    x = np.repeat(np.arange(5.0), 40)
    found = curve(dataset(x=x, y=2 * x + rng.normal(0, 0.01, 200)), fit={"span": 0.1, "degree": 0, "surface": "exact"})
    assert found.one("gradient_mean").estimate == pytest.approx(2, abs=0.02)
