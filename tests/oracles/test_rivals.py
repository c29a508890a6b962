"""Each rival explanation of a link. The data would give a clear, false finding if the rival were ignored."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import pearsonr

DAYS = np.arange(1095)
DATES = pd.date_range("2020-01-01", periods=len(DAYS))
PATTERNS = {"trend": (DAYS / 600) ** 2, "season": np.sin(2 * np.pi * DAYS / 365.25), "weekday": 2.0 * (DAYS % 7 > 4)}
either_kind = pytest.mark.parametrize("kind", ["curve", "regression"])


@either_kind
def test_a_bent_control_leaves_no_link(run, rng, kind):
    z = rng.lognormal(size=1000)
    frame = {"z": z, "x": np.log(z) + rng.normal(size=1000), "y": np.log(z) + rng.normal(size=1000)}
    assert run(frame, kind, y="y", x="x").findings[0].clear
    assert not run(frame, kind, y="y", x="x", controls=["z"]).findings[0].clear


@either_kind
@pytest.mark.parametrize("pattern", PATTERNS)
def test_a_shared_calendar_is_no_link_and_hides_no_true_one(run, rng, kind, pattern):
    # The two noises are made uncorrelated, so that chance gives no link either.
    x, y = PATTERNS[pattern] + np.linalg.qr(rng.normal(size=(len(DAYS), 2)))[0].T * np.sqrt(len(DAYS))
    assert pearsonr(x, y).pvalue < 1e-10
    false, true = (
        run({"day": DATES, "x": x, "y": y - slope * x}, kind, {"date": "day"}, y="y", x="x").findings[0]
        for slope in (0, 0.25)
    )
    assert not false.clear
    assert (true.clear, true.direction) == (True, "down")


@either_kind
def test_the_direction_is_that_within_the_groups(run, rng, kind):
    g, (u, e) = rng.integers(3, size=600), rng.normal(size=(2, 600))
    frame = {"g": g, "x": 1.5 * g + u, "y": 3 * g - 0.5 * u + e}
    assert run(frame, kind, y="y", x="x").findings[0].direction == "up"
    assert run(frame, kind, y="y", x="x", by="g").findings[0].direction == "down"


@either_kind
def test_an_unnamed_id_is_a_cluster_unless_the_spec_says_none(run, rng, kind):
    customer = np.repeat(np.arange(60), 30)
    x, level = rng.normal(size=(2, 60))
    level -= x * (np.polyfit(x, level, 1)[0] - 0.12)
    frame = {"customer_id": customer, "x": x[customer], "y": level[customer] + rng.normal(size=1800) / 2}
    clustered, independent = (run(frame, kind, data, y="y", x="x") for data in (None, {"cluster": "none"}))
    assert not clustered.findings[0].clear
    assert independent.findings[0].clear
    assert "sample.unnamed_cluster" in {note.code for note in clustered.notes}


@either_kind
@pytest.mark.parametrize("memory", [0.9, 1])
def test_a_wandering_series_along_a_date_is_seldom_a_trend(run, rng, kind, memory):
    def trend(drift):
        y = rng.normal(size=365)
        for day in range(1, 365):
            y[day] += memory * y[day - 1]
        return run({"day": DATES[:365], "y": y + drift * DAYS[:365]}, kind, y="y", x="day").findings[0].clear

    # At 5%, three or more of eight come once in 170 seeds. Taken as independent, most of these series have a trend.
    assert sum(trend(0) for _ in range(8)) < 3
    assert trend(0.4)
