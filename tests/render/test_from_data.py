"""The words that real curves get, from rows to sentence."""

import re

import numpy as np
import pytest

from reportgen.analyses.curve.keys import Curve
from reportgen.analyses.registry import analyse
from reportgen.data.dataset import Column, Dataset
from reportgen.results.context import Context
from reportgen.results.estimates import Variable
from reportgen.wording.catalog import worded


def told(truth, seed=0, rows=400):
    rng = np.random.default_rng(seed)
    x = rng.uniform(0, 10, rows)
    columns = {
        "x": Column(Variable("x", "Age", "years"), x),
        "y": Column(Variable("y", "Weight", "kg"), truth(x) + rng.normal(size=rows)),
    }
    section = analyse(
        Curve(kind="curve", y="y", x="x"), Dataset(columns, np.arange(rows) + 1), Context("a", resamples=199)
    )
    return worded(section.findings[0])


@pytest.mark.parametrize(
    ("truth", "heading", "phrase"),
    [
        (lambda x: 2 * x, "Weight rises with age, from .*", r"which is 1[5-7]\.\d+ kg higher"),
        (lambda x: -2 * x, "Weight falls with age, from .*", r"which is 1[5-7]\.\d+ kg lower"),
        (
            lambda x: -((x - 5) ** 2),
            "Weight rises, then falls, with age: highest near 5 years",
            "first .* higher .* then .* lower",
        ),
        (np.zeros_like, "No clear relationship between weight and age", r"anything from .* lower to .* higher"),
    ],
)
def test_the_wording_follows_the_true_curve(truth, heading, phrase):
    words = told(truth)
    assert re.fullmatch(heading, words.heading)
    assert re.search(phrase, words.text)


def test_pure_noise_is_seldom_given_a_direction():
    claims = sum(not told(np.zeros_like, seed, rows=150).heading.startswith("No clear") for seed in range(200))
    # At a true rate of 5%, more than 17 in 200 happens about once in a hundred tries.
    assert claims <= 17
