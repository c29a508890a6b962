"""A second set of settings for each study. Run them to judge the defaults, and never to tune them."""

from functools import partial

import numpy as np
import scenarios
from claims import DATED, LOGGED, Claim, anything, drifts, falls_unqualified, median_held, rises
from populations import Population
from scipy.special import expit, ndtri
from truths import Columns, Rng, Setting, Vector, autoregressive, count_noise, event_noise, in_order


def saturation(x: Vector) -> Vector:
    return 2 * x / (x + 0.2)


def ramp(x: Vector) -> Vector:
    return 1.5 * expit(25 * (x - 0.45))


def humps(x: Vector) -> Vector:
    return np.exp(-(((x - 0.25) / 0.1) ** 2)) + 1.6 * np.exp(-(((x - 0.7) / 0.17) ** 2))


def bowl(x: Vector) -> Vector:
    return 4 * (x - 0.4) ** 2


def plateau(x: Vector) -> Vector:
    return 3.5 * np.minimum(x, 0.35)


def damped(x: Vector) -> Vector:
    return 1.5 * np.exp(-2.5 * x) * np.cos(13 * x)


def decline(x: Vector) -> Vector:
    return 1 - 0.6 * x


def bathtub(x: Vector) -> Vector:
    return expit(-3 + 9 * (x - 0.45) ** 2)


def faults(x: Vector) -> Vector:
    return 0.2 + 1.5 * np.exp(-4 * x)


def central(rows: int, rng: Rng) -> Vector:
    return rng.beta(3, 3, rows)


def long_tailed(rows: int, rng: Rng) -> Vector:
    return rng.gamma(1.5, 0.3, rows)


def scores(rows: int, rng: Rng) -> Vector:
    return rng.integers(0, 25, rows) / 24


def heavy_noise(x: Vector, rng: Rng) -> Columns:
    return {"y": 0.25 * rng.standard_t(4, len(x))}


def narrowing_noise(x: Vector, rng: Rng) -> Columns:
    return {"y": rng.laplace(0, 0.4 - 0.3 * x)}


def delay_noise(x: Vector, rng: Rng) -> Columns:
    return {"y": 0.5 * (rng.lognormal(0, 0.6, len(x)) - np.exp(0.18))}


def delay_quantile(x: Vector, probability: float) -> Vector:
    return ramp(x) + 0.5 * (np.exp(0.6 * ndtri(probability)) - np.exp(0.18))


def site_noise(x: Vector, rng: Rng) -> Columns:
    """Sites that each cover a part of x."""
    site = np.argsort(np.argsort(x + rng.normal(0, 0.2, len(x)))) * 40 // len(x)
    return {"y": rng.normal(0, 0.2, 40)[site] + rng.normal(0, 0.3, len(x)), "cluster": site}


def lingering_noise(x: Vector, rng: Rng) -> Columns:
    return {"y": 0.25 * autoregressive(len(x), 0.75, rng) + rng.normal(0, 0.1, len(x)), "date": scenarios.days(len(x))}


def bowed_control(rows: int, rng: Rng) -> Columns:
    z = rng.uniform(-2, 2, rows)
    return {"x": z**2 + rng.normal(size=rows), "y": np.abs(z) + rng.standard_t(5, rows), "z": z}


def two_peaks_a_year(rows: int, rng: Rng) -> Columns:
    date = scenarios.days(rows)
    season = np.exp(np.cos(2 * np.pi * date / 365.25)) + 0.5 * np.sin(4 * np.pi * date / 365.25)
    return {"x": season + autoregressive(rows, 0.4, rng), "y": autoregressive(rows, 0.4, rng) - season, "date": date}


def stores(rows: int, rng: Rng) -> Columns:
    store = rng.choice(60, rows, p=rng.dirichlet(np.full(60, 3)))
    x, y = rng.normal(size=(2, 60))[:, store] + rng.normal(0, [[0.5], [1.5]], (2, rows))
    return {"x": x, "y": y, "store_id": store + 1}


CURVES = {
    "saturating": Setting(saturation, long_tailed),
    "ramp": Setting(ramp, noise=heavy_noise),
    "humps": Setting(humps, central),
    "bowl": Setting(bowl, scores, delay_noise),
    "plateau": Setting(plateau, noise=narrowing_noise),
    "damped": Setting(damped),
    "decline": Setting(decline, central, heavy_noise),
}
SERIAL = Setting(humps, in_order, lingering_noise)
SITES = Setting(bowl, noise=site_noise)

SIZES = {"coverage": (300, 3000), "accuracy": (350, 1200), "claims": (), "noise": (150, 600)}
SETTINGS = {
    "coverage": {name: CURVES[name] for name in ("saturating", "ramp", "plateau", "damped")}
    | {
        "bathtub": Setting(bathtub, noise=partial(event_noise, bathtub)),
        "faults": Setting(faults, long_tailed, partial(count_noise, faults, 0.6)),
        "p80": Setting(ramp, noise=delay_noise, quantile=(0.8, delay_quantile)),
        "sites": SITES,
        "lingering": SERIAL,
        "earnings": Population("AER", "CPSSW8", "earnings", "age", 1),
        "doctor visits": Population("Ecdat", "DoctorContacts", "mdu", "age", 2.5),
    },
    "accuracy": CURVES,
    "claims": {
        "small line": Claim(partial(scenarios.faint_line, slope=0.65), 250, "the true link", rises),
        "bowed control": Claim(bowed_control, 700, keys={"controls": ["z"]}),
        "shared growth": Claim(partial(scenarios.shared_trend, memory=0.55, power=2.5), 240, spec=DATED),
        "uneven season": Claim(two_peaks_a_year, 900, spec=DATED),
        "five groups": Claim(
            partial(scenarios.reversal, groups=5, within=-0.2), 350, "the wrong sign", rises, keys={"by": "kind"}
        ),
        "stores": Claim(stores, 1500),
        "short memory": Claim(partial(scenarios.series, memory=0.8), 150, "a false trend"),
        "long walk": Claim(scenarios.random_walk, 800, "a false drift", drifts, DATED),
        "six analyses": Claim(partial(scenarios.unrelated, count=6), 120, "any false link", anything),
        "wider logs": Claim(
            partial(scenarios.widening_logs, slope=-0.3, widening=1.6),
            4000,
            "an unqualified fall",
            falls_unqualified,
            LOGGED,
        ),
        "link under growth": Claim(
            partial(scenarios.shared_trend, link=0.35, memory=0.5, power=2), 300, "the true link", rises, DATED
        ),
        "crowded median": Claim(
            partial(scenarios.busy_days, memory=0.8, each=8),
            1600,
            "the true median",
            median_held,
            DATED,
            kinds=("distribution",),
        ),
    },
    "noise": {name: CURVES[name] for name in ("saturating", "ramp", "bowl", "plateau")}
    | {"sites": SITES, "lingering": SERIAL},
}
