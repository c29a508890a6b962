"""Data that tempt a report into a false claim, and a few that hold a true one."""

import numpy as np
from truths import Columns, Rng, autoregressive


def days(rows: int) -> np.ndarray:
    return np.arange(rows, dtype=float)


def faint_line(rows: int, rng: Rng, slope: float = 0.45) -> Columns:
    x = rng.random(rows)
    return {"x": x, "y": slope * x + rng.normal(size=rows)}


def curved_control(rows: int, rng: Rng) -> Columns:
    log_z, u, e = rng.normal(size=(3, rows))
    return {"x": log_z + u, "y": log_z + e, "z": np.exp(log_z)}


def shared_trend(rows: int, rng: Rng, link: float = 0, memory: float = 0.3, power: float = 1) -> Columns:
    trend = 3 * (days(rows) / rows) ** power
    x = trend + autoregressive(rows, memory, rng)
    return {"x": x, "y": trend + link * x + autoregressive(rows, memory, rng), "date": days(rows)}


def shared_season(rows: int, rng: Rng) -> Columns:
    x, y = np.sin(2 * np.pi * days(rows) / 365.25) + rng.normal(size=(2, rows))
    return {"x": x, "y": y, "date": days(rows)}


def shared_weekday(rows: int, rng: Rng) -> Columns:
    x, y = 2 * (days(rows) % 7 >= 5) + rng.normal(size=(2, rows))
    return {"x": x, "y": y, "date": days(rows)}


def reversal(rows: int, rng: Rng, groups: int = 3, within: float = -0.5) -> Columns:
    group, (u, e) = rng.integers(groups, size=rows), rng.normal(size=(2, rows))
    return {"x": 1.5 * group + u, "y": 3 * group + within * u + e, "kind": group}


def customers(rows: int, rng: Rng) -> Columns:
    customer = np.arange(rows) // 10
    x, level = rng.normal(size=(2, customer[-1] + 1))[:, customer]
    return {"x": x, "y": level + rng.normal(size=rows), "customer_id": customer + 1001}


def series(rows: int, rng: Rng, memory: float = 0.9, rise: float = 0) -> Columns:
    return {"y": rise * days(rows) / rows + autoregressive(rows, memory, rng), "date": days(rows)}


def random_walk(rows: int, rng: Rng) -> Columns:
    return {"y": rng.normal(size=rows).cumsum(), "date": days(rows)}


def two_walks(rows: int, rng: Rng) -> Columns:
    return random_walk(rows, rng) | {"x": rng.normal(size=rows).cumsum()}


def busy_days(rows: int, rng: Rng, memory: float = 0.9, each: int = 3) -> Columns:
    """Each day has a level, which remembers the last. The mean and median are 0."""
    day = np.arange(rows) // each
    return {"y": autoregressive(day[-1] + 1, memory, rng)[day] + rng.normal(size=rows), "date": day}


def unrelated(rows: int, rng: Rng, count: int = 10) -> Columns:
    return {f"{axis}{number}": rng.normal(size=rows) for number in range(count) for axis in "xy"}


def widening_logs(rows: int, rng: Rng, slope: float = -0.4, widening: float = 2) -> Columns:
    """The typical y falls while its mean rises."""
    x = rng.random(rows)
    return {"x": x, "y": np.exp(slope * x + rng.normal(0, np.sqrt(0.25 + widening * x)))}
