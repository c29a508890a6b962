"""Intervals hold the truth, and claims follow it. Small, seeded versions of benchmarks/coverage.py."""

import numpy as np
import pytest
from scipy.signal import lfilter


def held(found, quantity, truth):
    expected = truth(found.numbers(quantity, "at"))
    return (found.numbers(quantity, "low") <= expected) & (expected <= found.numbers(quantity, "high"))


def wave(x):
    return np.sin(4 * np.pi * x)


def test_the_default_band_holds_a_wavy_truth_that_a_wide_span_misses(curve, dataset, rng):
    default, fixed = [], []
    for x in rng.random((30, 300)):
        data = dataset(x=x, y=wave(x) + rng.normal(0, 0.3, 300))
        default.append(curve(data))
        fixed.append(curve(data, fit={"span": 0.75}))
    assert np.mean([held(each, "fit", wave) for each in default]) == pytest.approx(0.955, abs=0.025)
    assert sum(held(each, "band", wave).all() for each in default) >= 27
    assert np.mean([held(each, "fit", wave) for each in fixed]) < 0.6
    assert all(each.notes["curve.too_stiff"]["span"] == 0.75 for each in fixed)
    assert not any("curve.too_stiff" in each.notes for each in default)


def test_a_fixed_span_that_suits_the_data_draws_no_caution(curve, dataset, rng):
    x = rng.random(500)
    assert curve(dataset(x=x, y=x + rng.normal(size=500)), fit={"span": 0.75}).notes == {}


def test_a_line_through_a_bend_is_cautioned(curve, dataset, rng):
    x = rng.random(500)
    found = curve(dataset(x=x, y=wave(x) + rng.normal(size=500)), fit="linear")
    assert found.one("linearity_p_value").estimate < 0.001
    assert [found.notes["curve.too_stiff"][name] for name in ("method", "degree")] == ["linear", 1]


def test_a_trend_in_time_allows_for_serial_noise(curve, dataset, rng):
    days = np.arange(3000)
    y = lfilter([1], [1, -0.7], rng.normal(size=3000))
    found = curve(dataset(x=days, y=y, date="x"), fit="linear")
    # The long-run SD of this noise is 1 / (1 - 0.7), and is itself estimated to about 8%.
    assert found.one("gradient_mean").se == pytest.approx(1 / 0.3 / np.sqrt(3000 * days.var()), rel=0.2)
    assert "sample.series" in found.notes


@pytest.mark.parametrize("inference", ["wild", "pairs", "jackknife"])
def test_copying_each_row_within_its_cluster_adds_no_precision(curve, dataset, rng, inference):
    x, y = rng.random((2, 120))
    keys = {"fit": {"span": 0.75}, "inference": inference, "at": [0.5]}
    copies = dataset(x=np.repeat(x, 9), y=np.repeat(y, 9), g=np.repeat(np.arange(120), 9), cluster="g")
    alone = curve(dataset(x=x, y=y), **keys).one("fit", 0.5)
    assert curve(copies, **keys).one("fit", 0.5).se == pytest.approx(alone.se, rel=0.15)


def test_the_band_carries_the_uncertainty_of_controls(curve, dataset, rng):
    x = np.linspace(0, 1, 2000)
    z = x + rng.normal(0, 0.05, 2000)
    found = curve(dataset(x=x, z=z, y=x + z + rng.normal(size=2000)), fit="linear", controls="z")
    design = np.column_stack([np.ones(2000), x, z])
    assert found.one("gradient_mean").se == pytest.approx(np.sqrt(np.linalg.inv(design.T @ design)[1, 1]), rel=0.08)


def test_prediction_intervals_hold_new_rows_under_skewed_fanning_noise(curve, dataset, rng):
    x = rng.random(8000)
    data = dataset(x=x, y=x + (0.2 + x) * rng.exponential(size=8000))
    found = curve(data, at=[0.2, 0.8], figures=["prediction"])
    for at in (0.2, 0.8):
        limits = found.one("prediction", at)
        low, high = (np.exp(-max(limit - at, 0) / (0.2 + at)) for limit in (limits.low, limits.high))
        assert high == pytest.approx(0.025, abs=0.012)
        assert 0.88 < low - high < 0.99


def test_a_peak_is_told_as_a_rise_then_a_fall(curve, dataset, rng):
    x = rng.uniform(0, 50, 3000)
    (shape,) = curve(dataset(x=x, y=-(((x - 30) / 20) ** 2) + rng.normal(0, 0.5, 3000))).section.findings
    assert shape.code == "curve.turns"
    rise, fall = shape.text.values["moves"]
    assert rise.estimate.low > 0 > fall.estimate.high
    assert 25 < shape.text.values["points"][1].x < 35


def test_noise_is_seldom_given_a_direction(curve, dataset, rng):
    findings = [curve(dataset(x=rng.random(80), y=rng.normal(size=80))).section.findings[0] for _ in range(100)]
    # At a true rate of 5%, more than 9 would turn up once in 35 seeds.
    assert sum(each.code != "curve.unclear" for each in findings) <= 9


def test_groups_are_fitted_apart_and_compared(curve, dataset, rng):
    x, kind = rng.random(605), np.repeat(["a", "b", "tiny"], [300, 300, 5])
    found = curve(dataset(x=x, y=x * np.where(kind == "a", 1, 3) + rng.normal(0, 0.2, 605), kind=kind), by="kind")
    assert [found.one("gradient_mean", group=name).estimate for name in "ab"] == pytest.approx([1, 3], abs=0.3)
    assert found.section.findings[1].clear
    assert (found.one("rows", group="tiny").estimate, found.all("gradient_mean", "tiny")) == (5, [])


def test_groups_at_different_places_on_one_curve_do_not_differ(curve, dataset, rng):
    kind = np.repeat(["early", "late"], 3000)
    x = np.concatenate([rng.beta(2, 3, 3000), rng.beta(3, 2, 3000)])
    found = curve(dataset(x=x, y=4 * x**2 + rng.normal(0, 0.3, 6000), kind=kind), by="kind")
    assert [found.one("gradient_mean", group=name).estimate for name in ("early", "late")] == pytest.approx(
        [3.2, 4.8], abs=0.15
    )
    assert not found.section.findings[1].clear


def test_the_mean_gradient_allows_for_a_series_sampling_x_in_spells(curve, dataset, rng):
    x = lfilter([1], [1, -0.8], rng.normal(size=4000))
    found = curve(
        dataset(x=x, y=x**2 + lfilter([0.1], [1, -0.8], rng.normal(size=4000)), t=np.arange(4000), date="t"),
        fit="loess",
    )
    # The gradient is 2x, and the long-run SD of x is 1 / (1 - 0.8).
    assert found.one("gradient_mean").se == pytest.approx(2 / 0.2 / np.sqrt(4000), rel=0.3)
