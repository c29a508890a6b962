import numpy as np
import pytest

from reportgen.stats.repeated_looks import boundary


@pytest.mark.parametrize("window", [1, 7, 30, 90, 365])
def test_sliding_windows_of_noise_cross_the_boundary_as_often_as_it_says(window):
    sums = np.random.default_rng(window).normal(size=(8000, 2 * window + 60)).cumsum(axis=1)
    z = (sums[:, 2 * window :] - 2 * sums[:, window:-window] + sums[:, :60]) / np.sqrt(2 * window)
    # Three simulation errors are 0.007, and the formula is a tail approximation.
    assert np.mean(abs(z).max(axis=1) > boundary(0.05, window, 60)) == pytest.approx(0.05, abs=0.012)
