"""The canonical links: how a linear predictor gives a mean, and how the variance of y follows that mean."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from reportgen.stats.arrays import Matrix

_FARTHEST = 30  # A chance of exp(-30) is zero for any purpose, yet leaves every weight positive.


@dataclass(frozen=True)
class Family:
    """With a canonical link, `variance` is also the slope of the mean. `bend` is the variance's own slope."""

    name: str
    link: Callable[[Matrix], Matrix]
    mean: Callable[[Matrix], Matrix]
    variance: Callable[[Matrix], Matrix]
    bend: Callable[[Matrix], Matrix]


GAUSSIAN = Family("gaussian", np.asarray, np.asarray, np.ones_like, np.zeros_like)
BINOMIAL = Family(
    "binomial",
    logit,
    lambda eta: expit(np.clip(eta, -_FARTHEST, _FARTHEST)),
    lambda mean: mean * (1 - mean),
    lambda mean: 1 - 2 * mean,
)
POISSON = Family("poisson", np.log, lambda eta: np.exp(np.clip(eta, -200, 200)), np.asarray, np.ones_like)
FAMILIES = {family.name: family for family in (GAUSSIAN, BINOMIAL, POISSON)}
