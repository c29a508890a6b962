"""Which rows are taken to share their noise."""

import numpy as np
from scipy.signal import lfilter

from reportgen.models.sample import select
from reportgen.wording.catalog import say

DAYS = np.repeat(np.arange(200), 5)


def test_repeated_dates_are_clusters_whatever_the_trend(dataset, rng):
    sample = select(dataset(y=DAYS / 10 + rng.normal(size=200)[DAYS], day=DAYS, date="day"), ["y", "day"])
    assert (sample.dependence.units == DAYS).all()


def test_dates_that_move_together_are_clustered_in_runs(dataset, rng):
    y = lfilter([1], [1, -0.7], rng.normal(size=200))[DAYS]
    sample = select(dataset(y=y, day=DAYS, date="day"), ["y", "day"])
    assert 8 <= sample.dependence.count <= 20
    assert (np.diff(sample.dependence.units) >= 0).all()
    assert "neighbouring dates move together" in say(sample.notes[0].text)
    assert select(dataset(y=y, day=DAYS, date="day", cluster="day"), ["y", "day"]).dependence.count == 200
    within = dataset(y=y, hour=rng.random(1000), day=DAYS, date="day")
    assert select(within, ["y", "hour"]).dependence.count == 200
