"""Alerts on daily feeds with a weekly pattern and AR(1) noise. Sizes are in SDs of that noise, not of its shocks."""

import numpy as np
from scipy.signal import lfilter

from reportgen.models.metric import MetricModel
from reportgen.models.tally import Tally, Timeline
from reportgen.results.context import Context
from reportgen.stats.arrays import Vector

NIGHTS = 60  # That are watched, after the history.
TUNED, UNTUNED = (0, 0.25, 0.5), (0.4,)


def model(y: Vector) -> MetricModel:
    places = np.arange(len(y))
    return MetricModel(Tally(Timeline("day", 19_000 + places, len(y)), "sum", places, y), "amount", Context("feed"))


def feeds(rng: np.random.Generator, memory: float) -> tuple[Vector, Vector, int]:
    """A quiet feed; the same with a lasting shift of 2 SD; and the days before that."""
    history, sd = int(rng.integers(120, 731)), rng.uniform(20, 80)
    days = np.arange(history + NIGHTS)
    noise = lfilter([np.sqrt(1 - memory**2)], [1, -memory], rng.normal(size=len(days)))
    y = 1000 + rng.uniform(-250, 250, 7)[days % 7] + sd * noise
    return y, y + rng.choice([-2, 2]) * sd * (days >= history), history


def trial(rng: np.random.Generator, memory: float) -> list[float]:
    y, shifted, history = feeds(rng, memory)
    quiet, moved, step, nights = model(y), model(shifted), shifted[-1] - y[-1], range(history, len(y))
    false = {now for now in nights if quiet.state(now).startswith("very")}
    false |= {each.found for each in quiet.shifts if each.found >= history}
    # A day's limits do not depend on its value, so every night can stand for the wild one.
    wild = (y + 2.5 * step)[history:]
    caught = (wild > quiet.expected.ceiling[history:]) | (wild < quiet.expected.floor[history:])
    named = [each.found for each in moved.shifts if each.found >= history and (each.after - each.before) * step > 0]
    return [len(false) / NIGHTS, caught.mean(), bool(named) and named[0] < history + 10, len(named) > 1]


def study(samples: int, seed: int) -> None:
    print("| AR | False alerts a night | 5 SD day caught | 2 SD shift named in ten nights | Named twice |")
    print("| --- " * 5 + "|")
    for place, memory in sorted(enumerate(TUNED + UNTUNED), key=lambda each: each[1]):
        false, *rest = np.mean([trial(np.random.default_rng([seed, place, n]), memory) for n in range(samples)], axis=0)
        print(f"| {memory} | {false:.2%} |", *(f"{each:.1%} |" for each in rest), flush=True)
