import numpy as np
import pytest

import reportgen
from reportgen.errors import SpecError


def test_the_textbook_table_is_met_within_monte_carlo_error():
    age = {
        "kind": "simulation",
        "truth": "1e-10 * x * exp(1.4 * x - 0.015 * x * x) / 10",
        "range": [15, 70],
        "noise": {"law": "uniform", "mean": 50000, "sd": 28867.5},
        "fits": {"line": "linear", "loess": {"span": 0.5}},
    }
    result = reportgen.run({"title": "Age", "analyses": {"age": age}})
    for term, figures in {"line": (574_480_726, 7_770_453), "loess": (5_171_493, 25_966_091)}.items():
        for quantity, figure in zip(("squared_bias", "variance"), figures, strict=True):
            found = result.estimate("age", quantity, term=term)
            # The printed figures carry as much Monte Carlo error as ours.
            assert found.estimate == pytest.approx(figure, abs=3 * 2**0.5 * found.se)


@pytest.mark.parametrize("design", ["even", "random"])
def test_a_line_has_the_error_and_coverage_of_theory(design):
    line = {"kind": "simulation", "truth": "2 * x", "design": design, "samples": 100, "fits": {"line": "linear"}}
    result = reportgen.run(
        {"title": "Line", "resamples": 199, "analyses": {"a": line | {"studies": ["standard_error", "coverage"]}}}
    )
    error = result.estimate("a", "gradient_se", term="line", at=200)
    assert error.estimate == pytest.approx((12 / 200) ** 0.5, abs=3 * error.se)
    for band in ("pointwise", "simultaneous", "gradient"):
        assert result.estimate("a", f"{band}_coverage", term="line").estimate > 0.95 - 3 * 0.022


def simulate(**keys):
    return reportgen.run({"resamples": 199, "analyses": {"a": {"kind": "simulation", "truth": "x"} | keys}})


@pytest.mark.parametrize("law", ["normal", "uniform", "skewed", "heavy"])
def test_each_noise_law_has_the_stated_mean_and_sd(law):
    result = simulate(noise={"law": law, "sd": "1 + 2 * x", "mean": 5}, fits={"line": "linear"}, samples=2000)
    x, grid = np.linspace(0, 1, 200), np.linspace(0, 1, 120)
    weights = np.vander(grid, 2) @ np.linalg.pinv(np.vander(x, 2))
    variance = result.estimate("a", "variance", term="line")
    assert variance.estimate == pytest.approx((weights**2 @ (1 + 2 * x) ** 2).mean(), abs=4 * variance.se)
    start = result.estimate("a", "mean_fit", term="line", at=0)
    assert start.estimate == pytest.approx(5, abs=4 * start.se)


def test_without_noise_the_error_is_all_bias():
    fits = {"steps": {"method": "regressogram", "bins": 4}, "kernel": {"method": "kernel", "bandwidth": 0.1}}
    result = simulate(noise={"sd": 0}, fits=fits, samples=20)
    # Steps miss a line by a uniform amount within each bin, and local lines reproduce it.
    assert result.estimate("a", "squared_bias", term="steps").estimate == pytest.approx(0.25**2 / 12, rel=0.05)
    assert result.estimate("a", "squared_error", term="kernel").estimate == pytest.approx(0, abs=1e-20)


def test_one_samples_band_is_as_wide_as_the_sampling_band():
    result = simulate(n=2000, fits={"loess": {"span": 0.5}}, studies=["band"])
    own, true = (result.estimate("a", name, term="loess").estimate for name in ("bootstrap_se", "sampling_se"))
    assert own == pytest.approx(true, rel=0.1)


def test_the_error_at_a_point_falls_as_the_rows_in_its_window_grow():
    result = simulate(studies=["convergence"], sizes=[100, 1600], samples=1000)
    small, large = (result.estimate("a", "point_squared_error", term="LOESS", at=n).estimate for n in (100, 1600))
    assert small / large == pytest.approx(16**0.75, rel=0.2)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"truth": "sin(t)"}, "'truth': there is no 't'"),
        ({"truth": "1 / x"}, "'truth' is undefined or too large at x = 0"),
        ({"truth": "(SELECT 1)"}, "'truth': "),
        ({"noise": {"sd": "x - 0.5"}}, "'noise.sd' is negative at x = 0"),
        ({"n": 20_000, "samples": 2000}, "past the limit of 5,000,000"),
    ],
)
def test_a_study_that_cannot_be_run_is_refused(keys, message):
    with pytest.raises(SpecError, match=message):
        simulate(**keys)
