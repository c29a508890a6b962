"""Each test fails when the threshold that it names is switched off."""

import numpy as np
import pytest

from reportgen.analyses.curve.keys import Curve
from reportgen.analyses.regression.checks import assumption_verdicts
from reportgen.analyses.regression.fitted import fit_regression
from reportgen.analyses.regression.keys import Regression
from reportgen.estimands.grid import grid
from reportgen.models.sample import select
from reportgen.results.context import Context
from reportgen.stats.families import GAUSSIAN
from reportgen.stats.sorted_sample import Sorted


@pytest.fixture
def curve(analysed):
    return lambda data, **keys: analysed(Curve(kind="curve", y="y", x="x", **keys), data, resamples=399)


@pytest.fixture
def regress(analysed):
    return lambda data, **keys: analysed(Regression(kind="regression", y="y", x="x", **keys), data, resamples=99)


def codes(section):
    return [text.code for text in section.notes]


def test_the_grid_stops_before_a_stray_value_beyond_heavy_ties():
    """`scarce`."""
    assert grid(Sorted(np.repeat(np.arange(12.0), [200] * 11 + [6])))[-1] == 10


def test_the_grid_stops_before_a_few_rows_far_sparser_than_their_neighbours():
    """`nearby`."""
    assert grid(Sorted(np.append(np.linspace(0, 1, 2000), [1.03, 1.06, 1.09])))[-1] == 1


def test_the_grid_of_a_small_sample_stops_before_a_far_row():
    """`reach`."""
    assert grid(Sorted(np.append(np.linspace(0, 1, 100), 2)))[-1] == 1


def test_a_gentle_rise_beside_a_sharp_fall_is_found_across_a_stretch(curve, dataset, rng):
    """`WIDTHS`. The fall needs a narrow span, at which the local slope of the rise is lost in noise."""
    x = np.linspace(0, 1, 2000)
    noises = rng.normal(0, 0.4, (10, 2000))
    found = [curve(dataset(x=x, y=4 * x - 3 * (x > 0.8) + noise), fit="loess") for noise in noises]
    rising = [np.mean([e.low > 0 for e in each.estimates if e.quantity == "trend_band"]) for each in found]
    assert np.median(rising) > 0.15


def test_a_slope_that_is_clear_almost_everywhere_is_not_widened(curve, dataset, rng):
    """`WORTH_WIDENING`."""
    x = rng.random(2000)
    section = curve(dataset(x=x, y=(x - 0.5) ** 2 + rng.normal(0, 0.02, 2000)), fit="loess")
    assert "trend_slope" not in {each.quantity for each in section.estimates}


def test_a_curves_comparison_leaves_some_chance_of_a_false_alarm_to_its_shape(curve, dataset, rng):
    """`MAIN_SHARE`. With a fixed span, adding a line to y moves the comparison and leaves the residuals alone."""
    x, y = np.linspace(0, 1, 500), rng.normal(size=500)
    main = next(e for e in curve(dataset(x=x, y=y), fit={"span": 1}).estimates if e.quantity == "comparison")
    slope = (1.03 * (main.high - main.estimate) - main.estimate) / 0.8
    (finding,) = curve(dataset(x=x, y=y + slope * x), fit={"span": 1}).findings
    assert finding.text.values["main"].estimate.low > 0
    assert finding.code == "curve.unclear"


def test_a_band_along_time_takes_its_width_from_the_whole_series(curve, dataset, rng):
    """`Dependence.in_time_order`. The few blocks in one window would make the width swing."""
    y = np.convolve(rng.normal(size=1004), np.ones(5), "valid")
    section = curve(dataset(x=np.arange(1000), y=y, date="x"), fit={"span": 0.3})
    errors = [each.se for each in section.estimates if each.quantity == "fit"][20:-20]
    assert max(errors) / min(errors) < 2


def test_the_mean_gradient_of_a_rough_curve_has_an_error_near_that_of_its_net_rise(curve, dataset, rng):
    """`MEAN_STRATA`. Over even x, the mean slope is the chord between the ends."""
    x = np.linspace(0, 1, 20_000)
    section = curve(dataset(x=x, y=rng.normal(size=20_000)), fit={"span": 0.01}, at=[0, 1])
    found = {(each.quantity, each.at): each.se for each in section.estimates}
    # The sampling of x adds to the error, and coarse strata would make it five times the chord's.
    assert 1 < found["gradient_mean", None] / np.hypot(found["fit", 0], found["fit", 1]) < 2


def test_bent_curves_that_share_only_a_sliver_of_x_are_not_compared(curve, dataset, rng):
    """`LEAST_SHARED`."""
    x = rng.random(400) + np.repeat([0, 0.9], 200)
    data = dataset(x=x, y=x + rng.normal(size=400), g=np.repeat(list("ab"), 200))
    assert curve(data, by="g").findings[1].code == "groups.too_few"


def test_refits_that_extrapolate_without_a_cluster_give_way_to_the_sandwich(curve, dataset, rng):
    """`ERRATIC`."""
    g = np.repeat(np.arange(6), 50)
    data = dataset(x=g + rng.normal(0, 0.05, 300), y=rng.normal(size=300), g=g, cluster="g")
    assert "fit.substituted" in codes(curve(data, fit={"span": 0.75}, inference="pairs"))


def test_a_stray_repeated_date_leaves_a_series_a_series(dataset, rng):
    day = np.append(np.arange(99), 50)
    assert select(dataset(y=rng.normal(size=100), day=day, date="day"), ["y"]).dependence.time is not None


def test_timestamps_on_a_few_days_are_a_series_and_a_few_dates_are_clusters_with_a_caution(dataset, rng):
    """`FEW_CLUSTERS`."""
    y, day = rng.normal(size=100), np.linspace(0, 4.99, 100)
    assert select(dataset(y=y, day=day, date="day"), ["y"]).dependence.time is not None
    sample = select(dataset(y=y, day=np.floor(day), date="day"), ["y"])
    assert (sample.dependence.count, sample.notes[0].caution) == (5, True)


@pytest.mark.parametrize("flaw", ["slight_bend", "bend_in_a_tight_fit", "slight_fan", "slight_skew"])
def test_a_flaw_that_is_beyond_chance_but_small_passes_its_check(regress, dataset, rng, flaw):
    """`NOTABLE`, `LEAST_OF_Y`, `UNEVEN` and `SKEWED`."""
    rows = 20 if flaw == "slight_skew" else 20_000
    x, noise = rng.normal(size=(2, rows))
    y = {
        "slight_bend": 0.08 * x**2 + noise,
        "bend_in_a_tight_fit": 100 * x + x**2 + noise,
        "slight_fan": x + noise * np.exp(x / 10),
        "slight_skew": x + np.linspace(0, 1, rows) ** 4,
    }[flaw]
    assert [code for code in codes(regress(dataset(x=x, y=y), inference="classical")) if "checks" in code] == []


def test_one_far_row_does_not_hide_a_bend_in_the_others(dataset, rng):
    """The bound in `_bend`."""
    x = np.append(rng.normal(size=999), 25)
    y = np.append(x[:-1] ** 2 / 2 + rng.normal(size=999), 0)
    line = fit_regression(Regression(kind="regression", y="y", x="x"), dataset(x=x, y=y), GAUSSIAN, Context("a"))
    assert assumption_verdicts(line.model, line.slopes, bent=set())[0].text.code == "checks.shape.failed"


def test_rows_that_move_a_strong_effect_by_little_do_not_sway_it(regress, dataset, rng):
    """The fifth of the effect in `_sway`."""
    x, y = np.append(rng.normal(size=99), 6), np.append(rng.normal(size=99), 15)
    assert "influence.sway.failed" in codes(regress(dataset(x=x, y=y)))
    assert "influence.sway.failed" not in codes(regress(dataset(x=x, y=y + 20 * x)))


def test_sound_rows_are_seldom_said_to_sway_a_null_effect(regress, dataset, rng):
    """The level in `_margins_without`."""
    found = [regress(dataset(x=x, y=y)) for x, y in rng.normal(size=(100, 2, 45))]
    assert sum("influence.sway.failed" in codes(each) for each in found) <= 2
