"""Known curves, designs and noise for the coverage study."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.signal import lfilter

from reportgen.data.dataset import Column, Dataset
from reportgen.results.estimates import Variable
from reportgen.stats.arrays import Vector

Rng = np.random.Generator


def uniform(rows: int, rng: Rng) -> Vector:
    return rng.random(rows)


def normal_noise(x: Vector, rng: Rng) -> dict[str, Vector]:
    return {"y": rng.normal(0, 0.3, len(x))}


def fanning_noise(x: Vector, rng: Rng) -> dict[str, Vector]:
    return {"y": (rng.exponential(size=len(x)) - 1) * (0.1 + 0.5 * x)}


def clustered_noise(x: Vector, rng: Rng) -> dict[str, Vector]:
    """Clusters of unequal size, each with its own level and slope."""
    count = int(np.clip(len(x) // 20, 20, 100))
    sizes = rng.gamma(3, size=count)
    cluster = rng.choice(count, len(x), p=sizes / sizes.sum())
    level, slope = rng.normal(0, [[0.2], [0.3]], (2, count))
    return {"y": level[cluster] + slope[cluster] * (x - 0.5) + rng.normal(0, 0.25, len(x)), "cluster": cluster * 1.0}


def serial_noise(x: Vector, rng: Rng) -> dict[str, Vector]:
    return {"y": 0.3 * autoregressive(len(x), 0.6, rng), "date": np.arange(len(x), dtype=float)}


def daily_noise(x: Vector, rng: Rng) -> dict[str, Vector]:
    """Each date has a level, which remembers the last."""
    dates, date = np.unique(x, return_inverse=True)
    return {"y": 0.2 * autoregressive(len(dates), 0.6, rng)[date] + rng.normal(0, 0.25, len(x)), "date": date * 1.0}


def by_date(rows: int, rng: Rng) -> Vector:
    dates = int(np.clip(rows // 10, 50, 365))
    return (np.arange(rows) * dates // rows + 0.5) / dates


def chance(x: Vector) -> Vector:
    return 1 / (1 + np.exp(4.5 - 6 * x))


def binary_noise(x: Vector, rng: Rng) -> dict[str, Vector]:
    return {"y": (rng.random(len(x)) < chance(x)) - chance(x)}


def confounded_noise(x: Vector, rng: Rng) -> dict[str, Vector]:
    """Two controls that go with x, one of them a category whose levels differ in noise."""
    z = 2 * x + rng.normal(0, 0.4, len(x))
    kind = (rng.random(len(x)) < 0.15 + 0.7 * x).astype(float)
    offset = 0.8 * z - 0.5 * kind
    return {"y": offset + rng.normal(0, 0.2 + 0.2 * kind), "z": z, "kind": kind, "offset": offset}


def autoregressive(rows: int, memory: float, rng: Rng) -> Vector:
    return lfilter([np.sqrt(1 - memory**2)], [1, -memory], rng.normal(size=rows + 100))[100:]


@dataclass(frozen=True)
class Setting:
    """A true curve, how x is drawn, and the noise with any columns that describe it."""

    truth: Callable[[Vector], Vector]
    design: Callable[[int, Rng], Vector] = uniform
    noise: Callable[[Vector, Rng], dict[str, Vector]] = normal_noise

    def sample(self, rows: int, rng: Rng) -> dict[str, Vector]:
        x = self.design(rows, rng)
        columns = self.noise(x, rng)
        return columns | {"x": x, "y": np.round(self.truth(x) + columns["y"], 12)}

    @cached_property
    def mean_gradient(self) -> float:
        """Over the population of x."""
        x = np.sort(self.design(8_000_000, np.random.default_rng(0)))[4::8]
        return float(np.mean(self.truth(x + 1e-6) - self.truth(x - 1e-6)) / 2e-6)


def peak(x: Vector) -> Vector:
    return 2 * np.exp(-(((x - 0.57) / 0.15) ** 2))


def wave(x: Vector) -> Vector:
    return np.sin(4 * np.pi * x)


def bend(x: Vector) -> Vector:
    return np.sin(3 * x) + x


SETTINGS = {
    "peaked": Setting(peak),
    "wavy": Setting(wave),
    "straight": Setting(lambda x: x),
    "skewed x": Setting(lambda x: np.log(x + 0.1), lambda rows, rng: rng.lognormal(0, 0.8, rows)),
    "tied x": Setting(bend, lambda rows, rng: rng.binomial(16, 0.45, rows) / 16),
    "fanning": Setting(bend, noise=fanning_noise),
    "yes or no": Setting(chance, noise=binary_noise),
    "clustered": Setting(bend, noise=clustered_noise),
    "autocorrelated": Setting(bend, lambda rows, rng: 0.5 + 0.2 * autoregressive(rows, 0.6, rng), serial_noise),
    "trend": Setting(bend, lambda rows, rng: (np.arange(rows) + 0.5) / rows, serial_noise),
    "daily trend": Setting(bend, by_date, daily_noise),
    "controls": Setting(peak, noise=confounded_noise),
}


def dataset(columns: dict[str, Vector]) -> Dataset:
    """`cluster` and `kind` are categories, and `date` is a date."""
    typed = {}
    for name, values in columns.items():
        if name in ("cluster", "kind"):
            levels = tuple(str(level) for level in range(int(values.max()) + 1))
            typed[name] = Column(Variable(name, name, type="category"), values, levels)
        else:
            typed[name] = Column(Variable(name, name, type="date" if name == "date" else "number"), values)
    cluster, date = (name if name in columns else None for name in ("cluster", "date"))
    return Dataset(typed, np.arange(1, len(columns["y"]) + 1), None, cluster, date)
