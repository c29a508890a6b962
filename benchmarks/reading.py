"""Reading and typing a CSV file, against `pandas.read_csv`, and how the cost grows with ten times the rows.

python benchmarks/reading.py [--rows 5000000] [--repeats 3]

Each measurement is a fresh process, timed after its imports. pandas reads the whole file with its
defaults, which leave dates as text. reportgen also decodes, checks and hashes the columns that a spec uses.
"""

import argparse
import json
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from datetime import date
from pathlib import Path

ROLES = {
    "reportgen, all 5 columns": {"y": "number", "x": "axis", "count": "any", "region": "category", "day": "axis"},
    "reportgen, 2 columns": {"y": "number", "x": "axis"},
}


def write_file(path: Path, rows: int) -> None:
    """Two measurements, one with gaps, a count, a category and a date."""
    import numpy as np
    import pyarrow as pa
    from pyarrow import csv

    rng = np.random.default_rng(0)
    columns = {
        "y": pa.array(rng.lognormal(3, 1, rows).round(2), mask=rng.random(rows) < 0.02),
        "x": rng.normal(50, 10, rows).round(4),
        "count": rng.poisson(40, rows),
        "region": pa.array(["north", "south", "east", "west"]).take(rng.integers(4, size=rows)),
        "day": np.datetime64("2024-01-01") + np.sort(rng.integers(730, size=rows)),
    }
    csv.write_csv(pa.table(columns), path, csv.WriteOptions(quoting_style="none"))


def reader(name: str, path: Path) -> Callable[[], object]:
    """One of the readers, with its imports done."""
    if name == "pandas":
        import pandas as pd

        return lambda: pd.read_csv(path)
    import bs4.dammit  # noqa: F401

    from reportgen.data.keys import DataKeys
    from reportgen.data.load import load

    keys = DataKeys(source=path.name)
    return lambda: load(keys, {}, ROLES[name], folder=path.parent, as_of=date(2026, 1, 1))


def peak_megabytes() -> float:
    """The most memory that this process has held."""
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def measure(name: str, path: Path) -> dict[str, float]:
    """Seconds, CPU seconds and added memory for one read."""
    read = reader(name, path)
    before, wall, cpu = peak_megabytes(), time.perf_counter(), time.process_time()
    read()
    return {"wall": time.perf_counter() - wall, "cpu": time.process_time() - cpu, "memory": peak_megabytes() - before}


def in_child(*arguments: object) -> str:
    """A child inherits its parent's peak memory, so the parent does none of the work."""
    command = [sys.executable, __file__, *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def compare(rows: int, repeats: int) -> None:
    """Print the table and the ratios."""
    best = {}
    print("| Rows | Reader | Seconds | CPU seconds | Added memory, MB |\n| --- | --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "rows.csv")
        for count in (rows // 10, rows):
            in_child("--rows", count, "--write", path)
            for name in (*ROLES, "pandas"):
                runs = [json.loads(in_child("--measure", name, path)) for _ in range(repeats)]
                cost = best[name, count] = min(runs, key=lambda run: run["wall"])
                print(f"| {count:,} | {name} | {cost['wall']:.2f} | {cost['cpu']:.2f} | {cost['memory']:,.0f} |")
    for name in ROLES:
        ours, peer, small = best[name, rows], best["pandas", rows], best[name, rows // 10]
        print(f"\n{name}: {ours['wall'] / peer['wall']:.2f} times pandas' time (target: at most 1.5).")
        time_ratio, memory_ratio = (ours[cost] / small[cost] for cost in ("wall", "memory"))
        print(f"Ten times the rows: {time_ratio:.1f} times the time, {memory_ratio:.1f} times the memory.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rows", type=int, default=5_000_000)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--write", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("--measure", nargs=2, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.write:
        write_file(options.write, options.rows)
    elif options.measure:
        print(json.dumps(measure(options.measure[0], Path(options.measure[1]))))
    else:
        compare(options.rows, options.repeats)
