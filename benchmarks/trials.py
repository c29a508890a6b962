"""Seeded samples, run in parallel and tabulated. Settings cross processes, so they hold no lambdas."""

import sys
import zlib
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from reportgen.errors import ReportgenError


@dataclass(frozen=True)
class Trial:
    """One simulated sample."""

    name: str
    setting: Any
    rows: int
    number: int

    def rng(self) -> np.random.Generator:
        return np.random.default_rng([zlib.crc32(self.name.encode()), self.rows, self.number])


@dataclass(frozen=True)
class Plan:
    """What a study is asked to run."""

    settings: dict[str, Any]
    sizes: tuple[int, ...]
    samples: int
    textbook: bool
    pool: Executor

    def outcomes(self, study: Callable[[Trial], Any], name: str, rows: int) -> list[Any]:
        """Of the samples that got a report. The first reason for a refusal goes to standard error."""
        trials = [Trial(name, self.settings[name], rows, number) for number in range(self.samples)]
        found = list(self.pool.map(partial(attempt, study), trials))
        if refusal := next((each for each in found if isinstance(each, str)), None):
            print(f"{name}, {rows:,} rows: {refusal}", file=sys.stderr)
        return [each for each in found if not isinstance(each, str)]

    def refused(self, outcomes: Sequence[Any]) -> str:
        return str(self.samples - len(outcomes))


def attempt(study: Callable[[Trial], Any], trial: Trial) -> Any:
    try:
        return study(trial)
    except ReportgenError as error:
        return f"sample {trial.number} was refused: {error}"


def means(outcomes: Sequence[Sequence[float]], count: int) -> np.ndarray:
    return np.mean(np.array(outcomes, float), axis=0) if outcomes else np.full(count, np.nan)


def percent(share: float) -> str:
    return "" if np.isnan(share) else f"{100 * share:.1f}"


def decimal(number: float) -> str:
    return "" if np.isnan(number) else f"{number:.3f}"


def print_row(cells: Iterable[str]) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def print_headings(headings: Sequence[str]) -> None:
    print()
    print_row(headings)
    print_row(["---"] * len(headings))
