"""A straight line is one model, whichever kind of analysis asks for it."""

from pathlib import Path
from typing import get_args

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter

from reportgen.analyses.curve.keys import Curve
from reportgen.analyses.regression.keys import Regression
from reportgen.stats.inference import InferenceMethod

ROOT = Path(__file__).parents[2]


@pytest.fixture
def slopes(analysed):
    """The slope's estimate, error and limits as a curve, and as a regression."""

    def run(data, y="y", x="x", controls=(), **keys):
        curve = Curve(kind="curve", y=y, x=x, fit="linear", controls=controls, **keys)
        regression = Regression(kind="regression", y=y, x=[x, *controls], **keys)
        first, second = (
            {(e.quantity, e.term): e.numbers for e in analysed(each, data, resamples=99).estimates}
            for each in (curve, regression)
        )
        return first["gradient_mean", None], second["coefficient", x]

    return run


@pytest.mark.parametrize("inference", get_args(InferenceMethod))
@pytest.mark.parametrize("case", ["plain", "weighted", "clustered", "series", "dated", "yes_no", "controls"])
def test_a_line_has_one_interval_as_a_curve_and_as_a_regression(slopes, dataset, rng, case, inference):
    x, z, day = rng.lognormal(size=120), rng.normal(size=120), np.arange(120)
    y = x + z + lfilter([1], [1, -0.6], rng.normal(size=120))
    columns, keys = {
        "plain": ({}, {}),
        "weighted": ({"w": rng.uniform(0.2, 3, 120)}, {"weights": "w"}),
        "clustered": ({"g": day // 8, "cluster": "g"}, {}),
        "series": ({"day": day, "date": "day"}, {}),
        "dated": ({"day": day // 4, "date": "day"}, {}),
        "yes_no": ({"y": y > np.quantile(y, 0.95)}, {}),
        "controls": ({"z": z, "g": rng.choice(list("abc"), 120)}, {"controls": ["z", "g"]}),
    }[case]
    curve, regression = slopes(dataset(**{"x": x, "y": y} | columns), inference=inference, **keys)
    assert curve == pytest.approx(regression, rel=1e-9)


def test_the_two_kinds_agree_on_mtcars_by_default(slopes, dataset):
    cars = pd.read_csv(ROOT / "specs/data/mtcars.csv")
    curve, regression = slopes(dataset(mpg=cars.mpg, hp=cars.hp), "mpg", "hp")
    assert curve == pytest.approx(regression, rel=1e-9)
    assert curve[0] == pytest.approx(np.polyfit(cars.hp, cars.mpg, 1)[0], rel=1e-9)
