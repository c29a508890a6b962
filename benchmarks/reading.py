"""Reading and typing a CSV file, against `pandas.read_csv`, and how the cost grows with ten times the rows.

python benchmarks/reading.py [--rows 5000000] [--repeats 18] [--forms plain ...]

Each measurement is a fresh process, timed after its imports, and the readers take turns. pandas is told the file's
separator, decimal mark and encoding, and leaves dates as text. reportgen finds those itself, and also types the dates,
checks every cell and hashes the rows.
"""

import argparse
import json
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import cycle, islice, permutations
from pathlib import Path
from statistics import median

ROLES = {
    "all 5 columns": {"y": "number", "x": "axis", "count": "any", "region": "category", "day": "axis"},
    "2 columns": {"y": "number", "x": "axis"},
}
READERS = ("pandas", *ROLES)
Cost = dict[str, float]


@dataclass(frozen=True)
class Form:
    """One way of saving the same table."""

    separator: str = ","
    decimal: str = "."
    encoding: str = "utf-8"
    line_end: str = "\n"
    missing: str = ""
    dates: str = "%Y-%m-%d"
    digits: int | None = 4
    regions: tuple[str, ...] = ("north", "south", "east", "west")


ACCENTED = ("Zürich", "Genève", "Köln", "Málaga")
FORMS = {
    "plain": Form(),
    "full precision": Form(digits=None),
    "times of day": Form(dates="%Y-%m-%d %H:%M:%S"),
    "accents": Form(regions=ACCENTED),
    "byte-order mark, CRLF": Form(encoding="utf-8-sig", line_end="\r\n"),
    "quotes, NA": Form(missing="NA", regions=tuple(f'"{region}"' for region in Form.regions)),
    "European": Form(";", ",", "cp1252", "\r\n", dates="%d.%m.%Y", regions=ACCENTED),
}


def write_file(path: Path, rows: int, form: Form) -> None:
    """Two measurements, one with gaps, a count, a category and a date."""
    import numpy as np
    import pyarrow as pa
    import pyarrow.compute as pc

    def written(numbers: pa.Array) -> pa.Array:
        return pc.replace_substring(numbers.cast(pa.string()), ".", form.decimal).fill_null(form.missing)

    rng = np.random.default_rng(0)
    y, gaps, x = rng.lognormal(3, 1, rows), rng.random(rows) < 0.02, rng.normal(50, 10, rows)
    if form.digits is not None:
        y, x = y.round(form.digits - 2), x.round(form.digits)
    columns = {
        "y": written(pa.array(y, mask=gaps)),
        "x": written(pa.array(x)),
        "count": written(pa.array(rng.poisson(40, rows))),
        "region": pa.array(form.regions).take(rng.integers(4, size=rows)),
        "day": pc.strftime(
            np.datetime64("2024-01-01", "s") + np.sort(rng.integers(730 * 86400, size=rows)), form.dates
        ),
    }
    lines = pc.binary_join_element_wise(*columns.values(), form.separator).to_pylist()
    path.write_text("\n".join([form.separator.join(columns), *lines, ""]), form.encoding, newline=form.line_end)


def reader(name: str, path: Path, form: Form) -> Callable[[], object]:
    """One of the readers, with its imports done."""
    if name == "pandas":
        import pandas as pd

        # pandas drops a byte-order mark unasked, and is quickest that way.
        encoding = form.encoding.removesuffix("-sig")
        return lambda: pd.read_csv(path, sep=form.separator, decimal=form.decimal, encoding=encoding)
    import bs4.dammit  # noqa: F401

    from reportgen.data.keys import DataKeys
    from reportgen.data.load import load

    keys = DataKeys(source=path.name)
    return lambda: load(keys, {}, ROLES[name], folder=path.parent, as_of=date(2026, 1, 1))


def peak_megabytes() -> float:
    """The most memory that this process has held."""
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def measure(read: Callable[[], object]) -> Cost:
    """Seconds and added memory for one read."""
    before, start = peak_megabytes(), time.perf_counter()
    read()
    return {"wall": time.perf_counter() - start, "memory": peak_megabytes() - before}


def in_child(*arguments: object) -> str:
    """A child inherits its parent's peak memory, so the parent does none of the work."""
    command = [sys.executable, __file__, *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def costs(form: str, rows: int, repeats: int) -> dict[str, Cost]:
    """Each reader's median costs on one file, and its best time."""
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "rows.csv")
        in_child("--forms", form, "--rows", rows, "--write", path)
        runs: dict[str, list[Cost]] = {name: [] for name in READERS}
        # A run is quicker in memory that the one before has just freed, so every order gets its turn.
        for order in islice(cycle(permutations(READERS)), repeats):
            for name in order:
                runs[name].append(json.loads(in_child("--forms", form, "--measure", name, path)))
    return {
        name: {cost: median(run[cost] for run in own) for cost in own[0]} | {"best": min(run["wall"] for run in own)}
        for name, own in runs.items()
    }


def compare(forms: Sequence[str], rows: int, repeats: int) -> None:
    """Print median times with their ratios to pandas (and those of the best runs), then how the costs grow."""
    print("| File |", " | ".join(READERS), "|\n|" + " --- |" * (1 + len(READERS)))
    found = {}
    for form in forms:
        found[form] = costs(form, rows, repeats)
        peer, *ours = found[form].values()
        cells = (f"{c['wall']:.2f} s: {c['wall'] / peer['wall']:.2f} ({c['best'] / peer['best']:.2f})" for c in ours)
        print(f"| {form} | {peer['wall']:.2f} s |", " | ".join(cells), "|", flush=True)
    print()
    for name, small in costs(forms[0], rows // 10, repeats).items():
        large = found[forms[0]][name]
        print(
            f"{name}: ten times the rows take {large['wall'] / small['wall']:.1f} times the time, and "
            f"{large['memory'] / small['memory']:.1f} times the added memory ({large['memory']:,.0f} MB)."
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rows", type=int, default=5_000_000)
    parser.add_argument("--repeats", type=int, default=18)
    parser.add_argument("--forms", nargs="+", choices=FORMS, default=list(FORMS))
    parser.add_argument("--write", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("--measure", nargs=2, help=argparse.SUPPRESS)
    options = parser.parse_args()
    first = FORMS[options.forms[0]]
    if options.write:
        write_file(options.write, options.rows, first)
    elif options.measure:
        print(json.dumps(measure(reader(options.measure[0], Path(options.measure[1]), first))))
    else:
        compare(options.forms, options.rows, options.repeats)
