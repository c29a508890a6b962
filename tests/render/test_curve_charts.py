"""What the charts of real curves show, and how they are scaled."""

import numpy as np

from reportgen.analyses.curve.keys import Curve
from reportgen.analyses.registry import analyse
from reportgen.data.dataset import Column, Dataset
from reportgen.results.blocks import Chart
from reportgen.results.charts import Dots
from reportgen.results.context import Context
from reportgen.results.estimates import Variable


def first_panels(arrays, min_group=None, **keys):
    columns = {name: Column(Variable(name, name), values) for name, values in arrays.items()}
    dataset = Dataset(columns, np.arange(len(arrays["x"])) + 1)
    section = analyse(Curve(kind="curve", y="y", x="x", **keys), dataset, Context("a", resamples=99), min_group)
    return [block.panels[0] for block in section.blocks if isinstance(block, Chart)]


def test_privacy_drops_a_ring_that_one_heavy_row_would_decide():
    x, weights = np.repeat(np.arange(20.0), 30), np.ones(600)
    weights[x.searchsorted(7)] = 20
    arrays = {"x": x, "y": np.random.default_rng(0).normal(size=600), "w": weights}
    panel, *_ = first_panels(arrays, min_group=10, weights="w", fit={"method": "linear"})
    (rings,) = (mark for mark in panel.marks if isinstance(mark, Dots))
    assert 7 not in rings.x
    assert {6, 8} <= set(rings.x)


def test_a_very_wide_band_does_not_flatten_the_rows():
    rng = np.random.default_rng(0)
    x, y = np.arange(12.0), rng.normal(size=12)
    panel, *_ = first_panels({"x": x, "y": y}, fit={"method": "linear", "degree": 8})
    assert np.ptp(panel.y.limits) <= 3 * np.ptp(y)


def test_one_far_row_does_not_stretch_the_prediction_chart():
    rng = np.random.default_rng(0)
    x, y = rng.uniform(size=2000), np.append(rng.normal(size=1999), 60)
    *_, panel = first_panels({"x": x, "y": y}, fit={"method": "linear"}, figures=["prediction"])
    assert panel.y.limits[1] < 20
