"""Rates, and the test that groups share one."""

import numpy as np
import pytest

from reportgen.stats.shares import Share, homogeneity

# Customers who left and stayed in each state, in the R package modeldata's mlc_churn.
LEFT = """5 13 16 9 14 11 16 9 15 12 10 5 8 14 7 14 18 15 7 17 21 19 18 20 12 17 21 12 10 6 12 28 10 17 20 15 16 18 8 7
16 12 14 26 16 6 10 24 8 22 11"""
STAYED = """67 111 76 80 38 85 83 79 79 78 73 81 61 105 81 84 81 84 75 86 81 84 85 105 81 82 78 79 78 82 83 84 81 73 94
101 74 96 69 92 75 73 75 90 96 112 91 74 98 136 104"""


def test_churn_by_state_is_about_as_clear_as_by_rs_chi_squared(run):
    counts = np.array([LEFT.split(), STAYED.split()], int)
    churn, state = np.divmod(np.repeat(np.arange(counts.size), counts.ravel()), counts.shape[1])
    results = run({"state": state, "churn": np.array(["yes", "no"])[churn]}, "distribution", y="churn", by="state")
    assert results.findings[0].clear
    # The report also tests the widest pair, and pays for having two tests.
    assert 1 < results.estimate("a", "group_p_value").estimate / 7.851e-05 < 4


@pytest.mark.parametrize(("groups", "size", "rate"), [(30, 100, 0.002), (4, 30, 0.03)])
def test_small_groups_and_rare_events_raise_few_false_alarms(rng, groups, size, rate):
    sizes = rng.integers(size // 2, 2 * size, groups)
    samples = rng.binomial(sizes, rate, (600, groups)) / sizes
    p_values = [homogeneity(list(map(Share, values, sizes, sizes - 1))) for values in samples]
    # Two standard errors of 600 samples above 5%.
    assert np.mean(np.less(p_values, 0.05)) < 0.068


@pytest.mark.parametrize("values", [("No", "Yes"), (0, 1), (False, True)])
def test_two_values_are_told_as_a_rate(run, values):
    finding = run({"y": np.repeat(values, [170, 30])}, "distribution", y="y").findings[0]
    assert finding.code == "distribution.rate"
    assert "15" in finding.heading


def test_mostly_zero_amounts_are_told_by_their_share_of_zeros_and_their_mean(run):
    finding = run({"y": np.append(np.zeros(160), np.linspace(10, 460, 40))}, "distribution", y="y").findings[0]
    assert "80" in finding.text
    assert "47" in finding.text
