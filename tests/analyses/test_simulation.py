import pytest

import reportgen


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
