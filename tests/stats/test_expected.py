from dataclasses import astuple

import numpy as np
import pytest

from reportgen.stats.expected.calendar import Calendar
from reportgen.stats.expected.ranges import expected
from reportgen.stats.expected.shifts import lasting_shifts

SD = 30


def feed(days, seed=0):
    week = np.array([0, 40, 60, 50, 90, -200, -250])
    return 1000 + week[np.arange(days) % 7] + np.random.default_rng(seed).normal(0, SD, days)


def fit(y, scale="amount", rows=None):
    return expected(y, Calendar.of(19_000 + np.arange(len(y)), "day", {}), scale, 0.95, rows)


def shifts(y):
    return lasting_shifts(fit(y).adjusted, np.zeros(len(y), bool))


@pytest.mark.parametrize("days", [30, 101, 160])
def test_no_period_is_judged_by_a_later_one(days):
    y = feed(200) + 4 * SD * (np.arange(200) >= 120)
    y[[20, 75]] = np.nan
    np.testing.assert_allclose(astuple(fit(y[:days])), np.array(astuple(fit(y)))[:, :days], rtol=1e-9)
    assert shifts(y[:days]) == [each for each in shifts(y) if each.found < days]


def test_a_share_stays_between_zero_and_one():
    for chance in (0.02, 0.98):
        found = fit(np.random.default_rng(0).binomial(20, chance, 120) / 20, "share", np.full(120, 20.0))
        assert 0 <= np.nanmin(found.low) < np.nanmax(found.high) <= 1


def test_a_sparse_count_has_whole_limits_from_zero():
    found = fit(np.random.default_rng(0).poisson(0.7, 120).astype(float), "count")
    assert np.nanmin(found.low) == 0
    assert (found.high[30:] % 1 == 0).all()


def test_one_wild_day_does_not_widen_the_range_for_weeks():
    y = feed(180)
    wild = y + 40 * SD * (np.arange(180) == 150)
    calm, shaken = fit(y), fit(wild)
    assert wild[150] > shaken.ceiling[150]
    # Unclipped, an error of 40 SD would about double the range over these weeks.
    assert np.mean((shaken.high - shaken.low)[158:] / (calm.high - calm.low)[158:]) < 1.2
    assert not [each for each in shifts(wild) if each.found >= 150]


@pytest.mark.parametrize("size", [-3, 3, 20])
def test_a_lasting_shift_is_named_once_and_becomes_the_level(size):
    y = feed(220) + size * SD * (np.arange(220) >= 150)
    (shift,) = shifts(y)
    assert 150 <= shift.found < 160
    assert (shift.after - shift.before) * size > 0
    found = fit(y)
    assert np.mean(((found.low <= y) & (y <= found.high))[170:]) >= 0.9


def test_a_constant_has_no_shift():
    assert shifts(np.full(80, 5.0)) == []
