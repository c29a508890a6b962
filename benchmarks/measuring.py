"""Time whole processes, and make the data that they read."""

import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import pyarrow as pa
from pyarrow import csv

BIN = Path(sys.executable).parent


@dataclass(frozen=True)
class Cost:
    """Wall time, and the peak of the memory of a process and all its descendants, with shared pages counted once."""

    seconds: float
    gigabytes: float


def measure(*commands: Sequence[object], folder: Path) -> Cost:
    """Run the commands in turn, and fail if any does."""
    peak, done = 0, threading.Event()

    def watch() -> None:
        nonlocal peak
        while not done.wait(0.2):
            with suppress(psutil.Error):
                peak = max(peak, sum(each.memory_full_info().pss for each in psutil.Process().children(recursive=True)))

    watcher = threading.Thread(target=watch)
    watcher.start()
    start = time.perf_counter()
    try:
        for command in commands:
            finished = subprocess.run(list(map(str, command)), cwd=folder, capture_output=True, text=True, check=False)
            if finished.returncode:
                sys.exit(f"{command[0]} failed:\n{finished.stderr}")
        return Cost(time.perf_counter() - start, peak / 1e9)
    finally:
        done.set()
        watcher.join()


def synthetic(rows: int, *, tied: bool = False, seed: int = 0) -> pd.DataFrame:
    """A bend on skewed x with fanning noise, two more predictors, four regions, 50 sites and 200 clusters."""
    rng = np.random.default_rng(seed)
    x = np.round(rng.lognormal(0, 0.6, rows), 1 if tied else 6)
    a, b, cluster = rng.normal(size=rows), rng.random(rows), rng.integers(200, size=rows)
    y = 3 * np.log1p(x) + np.sin(2 * x) + 0.5 * a + b + rng.normal(0, 0.2, 200)[cluster] + rng.normal(0, 0.5 + 0.3 * x)
    region = pd.Categorical.from_codes(rng.integers(4, size=rows), ["north", "south", "east", "west"])
    columns = {"y": y.round(4), "x": x, "a": a.round(4), "b": b.round(4)}
    return pd.DataFrame(columns | {"region": region, "site": np.arange(rows) % 50, "cluster": cluster})


def write_csv(frame: pd.DataFrame, path: Path) -> Path:
    csv.write_csv(pa.Table.from_pandas(frame, preserve_index=False), path, csv.WriteOptions(quoting_style="none"))
    return path
