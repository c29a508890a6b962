"""Known curves, designs and noise for the simulation studies."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial

import numpy as np
from scipy.signal import lfilter

Rng = np.random.Generator
Vector = np.ndarray
Columns = dict[str, Vector]


def uniform(rows: int, rng: Rng) -> Vector:
    return rng.random(rows)


def normal_noise(x: Vector, rng: Rng) -> Columns:
    return {"y": rng.normal(0, 0.3, len(x))}


def fanning_noise(x: Vector, rng: Rng) -> Columns:
    return {"y": (rng.exponential(size=len(x)) - 1) * (0.1 + 0.5 * x)}


def clustered_noise(x: Vector, rng: Rng) -> Columns:
    """Clusters of unequal size, each with its own level and slope."""
    count = int(np.clip(len(x) // 20, 20, 100))
    sizes = rng.gamma(3, size=count)
    cluster = rng.choice(count, len(x), p=sizes / sizes.sum())
    level, slope = rng.normal(0, [[0.2], [0.3]], (2, count))
    return {"y": level[cluster] + slope[cluster] * (x - 0.5) + rng.normal(0, 0.25, len(x)), "cluster": cluster * 1.0}


def serial_noise(x: Vector, rng: Rng) -> Columns:
    return {"y": 0.3 * autoregressive(len(x), 0.6, rng), "date": np.arange(len(x), dtype=float)}


def daily_noise(x: Vector, rng: Rng) -> Columns:
    """Each date has a level, which remembers the last."""
    dates, date = np.unique(x, return_inverse=True)
    return {"y": 0.2 * autoregressive(len(dates), 0.6, rng)[date] + rng.normal(0, 0.25, len(x)), "date": date * 1.0}


def by_date(rows: int, rng: Rng) -> Vector:
    dates = int(np.clip(rows // 10, 50, 365))
    return (np.arange(rows) * dates // rows + 0.5) / dates


def chance(x: Vector) -> Vector:
    return 1 / (1 + np.exp(4.5 - 6 * x))


def confounded_noise(x: Vector, rng: Rng) -> Columns:
    """Two controls that go with x, one of them a category whose levels differ in noise."""
    z = 2 * x + rng.normal(0, 0.4, len(x))
    kind = (rng.random(len(x)) < 0.15 + 0.7 * x).astype(float)
    offset = 0.8 * z - 0.5 * kind
    return {"y": offset + rng.normal(0, 0.2 + 0.2 * kind), "z": z, "kind": kind, "offset": offset}


def autoregressive(rows: int, memory: float, rng: Rng) -> Vector:
    return lfilter([np.sqrt(1 - memory**2)], [1, -memory], rng.normal(size=rows + 100))[100:]


def count_noise(mean: Callable[[Vector], Vector], shape: float, x: Vector, rng: Rng) -> Columns:
    """Negative binomial: the smaller the shape, the more zeros."""
    return {"y": rng.poisson(mean(x) * rng.gamma(shape, 1 / shape, len(x))) - mean(x)}


def event_noise(rate: Callable[[Vector], Vector], x: Vector, rng: Rng) -> Columns:
    return {"y": (rng.random(len(x)) < rate(x)) - rate(x)}


def spending_noise(x: Vector, rng: Rng) -> Columns:
    """From 15 to 45% of rows spend anything, and their amounts are lognormal."""
    share = 0.15 + 0.3 * x
    return {"y": spending(x) * ((rng.random(len(x)) < share) / share * rng.lognormal(-0.5, 1, len(x)) - 1)}


@dataclass(frozen=True)
class Setting:
    """A true mean curve, how x is drawn, and the noise with any columns that describe it.

    With `quantile`, a probability and the true curve at it, that curve is judged in place of the mean.
    """

    truth: Callable[[Vector], Vector]
    design: Callable[[int, Rng], Vector] = uniform
    noise: Callable[[Vector, Rng], Columns] = normal_noise
    quantile: tuple[float, Callable[[Vector, float], Vector]] | None = None
    most_rows = np.inf

    def sample(self, rows: int, rng: Rng) -> Columns:
        """Rounding restores exact zeros and whole numbers."""
        x = self.design(rows, rng)
        columns = self.noise(x, rng)
        return columns | {"x": x, "y": np.round(self.truth(x) + columns["y"], 12) + 0.0}

    def residuals(self, columns: Columns) -> Vector:
        return columns["y"] - self.truth(columns["x"]) - columns.get("offset", 0)

    @property
    def mean_gradient(self) -> float:
        return mean_gradient(self.truth, self.design)


@cache
def mean_gradient(truth: Callable[[Vector], Vector], design: Callable[[int, Rng], Vector]) -> float:
    """Over the population of x."""
    x = np.sort(design(8_000_000, np.random.default_rng(0)))[4::8]
    return float(np.mean(truth(x + 1e-6) - truth(x - 1e-6)) / 2e-6)


def skewed(rows: int, rng: Rng) -> Vector:
    return rng.lognormal(0, 0.8, rows)


def tied(rows: int, rng: Rng) -> Vector:
    return rng.binomial(16, 0.45, rows) / 16


def wandering(rows: int, rng: Rng) -> Vector:
    return 0.5 + 0.2 * autoregressive(rows, 0.6, rng)


def in_order(rows: int, rng: Rng) -> Vector:
    return (np.arange(rows) + 0.5) / rows


def line(x: Vector) -> Vector:
    return x


def logarithm(x: Vector) -> Vector:
    return np.log(x + 0.1)


def peak(x: Vector) -> Vector:
    return 2 * np.exp(-(((x - 0.57) / 0.15) ** 2))


def wave(x: Vector) -> Vector:
    return np.sin(4 * np.pi * x)


def bend(x: Vector) -> Vector:
    return np.sin(3 * x) + x


def kink(x: Vector) -> Vector:
    return 4 * np.maximum(x - 0.6, 0)


def spike(x: Vector) -> Vector:
    return x + 1.5 * np.exp(-(((x - 0.4) / 0.04) ** 2))


def visits(x: Vector) -> Vector:
    return np.exp(-2.5 + 3 * np.sin(2 * x))


def spending(x: Vector) -> Vector:
    return 10 + 60 * x**2


def rare_chance(x: Vector) -> Vector:
    return 1 / (1 + np.exp(5 - 2.5 * x))


def fanning_quantile(x: Vector, probability: float) -> Vector:
    return bend(x) + (-np.log1p(-probability) - 1) * (0.1 + 0.5 * x)


SETTINGS = {
    "peaked": Setting(peak),
    "wavy": Setting(wave),
    "straight": Setting(line),
    "skewed x": Setting(logarithm, skewed),
    "tied x": Setting(bend, tied),
    "fanning": Setting(bend, noise=fanning_noise),
    "yes or no": Setting(chance, noise=partial(event_noise, chance)),
    "clustered": Setting(bend, noise=clustered_noise),
    "autocorrelated": Setting(bend, wandering, serial_noise),
    "trend": Setting(bend, in_order, serial_noise),
    "daily trend": Setting(bend, by_date, daily_noise),
    "controls": Setting(peak, noise=confounded_noise),
    "counts": Setting(visits, noise=partial(count_noise, visits, 1)),
    "spending": Setting(spending, noise=spending_noise),
    "rare": Setting(rare_chance, noise=partial(event_noise, rare_chance)),
    "p90": Setting(bend, noise=fanning_noise, quantile=(0.9, fanning_quantile)),
    "median": Setting(bend, noise=fanning_noise, quantile=(0.5, fanning_quantile)),
    "kink": Setting(kink),
    "spike": Setting(spike),
}
