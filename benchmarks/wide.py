"""Seconds for each feature at each size: from CSV to PDF by the command line, and from a frame to results in Python.

Usage: python benchmarks/wide.py [--rows 500,50000,1000000] [--only WORD] [--tied]
"""

import argparse
import shutil
import sqlite3
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import yaml
from measuring import BIN, measure, synthetic, write_csv

import reportgen

CURVE = {"kind": "curve", "y": "y", "x": "x"}
MODEL = {"kind": "regression", "y": "y", "x": ["x", "a", "b"]}
METRIC, DATED = {"kind": "metric", "y": "y"}, {"date": "day"}
FIXED = {"span": 0.75}
WIDE = [f"v{column}" for column in range(200)]
MOST_SHEET_ROWS = 50_000

# An analysis, and what it adds to `data`.
FEATURES: dict[str, tuple[dict[str, Any], dict[str, Any]]] = {
    "default curve": (CURVE, {}),
    "exact surface": (CURVE | {"fit": FIXED | {"surface": "exact"}}, {}),
    "robust": (CURVE | {"fit": {"robust": True}}, {}),
    "kernel": (CURVE | {"fit": "kernel"}, {}),
    "regressogram": (CURVE | {"fit": "regressogram"}, {}),
    "line": (CURVE | {"fit": "linear"}, {}),
    **{name: (CURVE | {"inference": name}, {}) for name in ("pairs", "residual", "parametric", "jackknife")},
    "exact surface, pairs": (CURVE | {"fit": FIXED | {"surface": "exact"}, "inference": "pairs"}, {}),
    "clusters": (CURVE, {"cluster": "cluster"}),
    "clusters, pairs": (CURVE | {"fit": FIXED, "inference": "pairs"}, {"cluster": "cluster"}),
    "controls": (CURVE | {"controls": ["a", "b", "region"]}, {}),
    "by": (CURVE | {"by": "region"}, {}),
    "all figures": (
        CURVE | {"compare_fits": True, "figures": ["graded", "refits", "means", "variance", "prediction"]},
        {},
    ),
    "regression": (MODEL, {}),
    "regression, clusters": (MODEL, {"cluster": "cluster"}),
    "regression, pairs": (MODEL | {"inference": "pairs"}, {}),
    "regression, 200 columns": (MODEL | {"x": WIDE}, {}),
    "yes or no": (CURVE | {"y": "event"}, {}),
    "counts": (CURVE | {"y": "visits"}, {}),
    "quantiles": (CURVE | {"quantiles": [0.9]}, {}),
    "control of 200 levels": (CURVE | {"controls": ["group"]}, {}),
    "metric, sum, two drivers": (METRIC | {"statistic": "sum", "drivers": ["region", "site"]}, DATED),
    "metric, p90": (METRIC | {"statistic": "p90"}, DATED),
    "metric, distinct": (METRIC | {"y": "group", "statistic": "distinct"}, DATED),
    "distribution by": ({"kind": "distribution", "y": "y", "by": "region"}, {}),
}


def with_more(frame: pd.DataFrame) -> pd.DataFrame:
    """Other kinds of outcome, a category of many levels, and a year of dates."""
    rng = np.random.default_rng(2)
    days = np.datetime64("2024-01-01") + rng.integers(365, size=len(frame))
    more = {
        "visits": rng.poisson(np.log1p(frame["x"])),
        "group": "g" + frame["cluster"].astype(str),
        "day": days.astype(str),
    }
    return frame.assign(event=(frame["y"] > 4).astype(int), **more)


def write_sqlite(frame: pd.DataFrame, path: Path) -> None:
    with closing(sqlite3.connect(path)) as connection:
        frame.to_sql("rows", connection, index=False)


FORMATS: dict[str, Callable[[pd.DataFrame, Path], object]] = {
    "csv.gz": lambda frame, path: frame.to_csv(path, index=False, compression={"method": "gzip", "compresslevel": 1}),
    "parquet": lambda frame, path: frame.to_parquet(path),
    "jsonl": lambda frame, path: frame.to_json(path, orient="records", lines=True),
    "dta": lambda frame, path: frame.to_stata(path, write_index=False),
    "xlsx": lambda frame, path: frame.to_excel(path, index=False),
    "sqlite": write_sqlite,
}


def by_command(analysis: dict[str, Any], data: dict[str, Any], folder: Path) -> float:
    spec = {"title": "Timing", "data": data, "analyses": {"one": analysis}}
    (folder / "job.yaml").write_text(yaml.safe_dump(spec), encoding="utf-8")
    shutil.rmtree(folder / "output", ignore_errors=True)
    return measure([BIN / "reportgen", "run", "job.yaml"], folder=folder).seconds


def time_feature(name: str, frame: pd.DataFrame, folder: Path) -> str:
    analysis, data = FEATURES[name]
    source = "data.csv"
    if analysis.get("x") == WIDE:
        values = np.random.default_rng(1).normal(size=(len(frame), len(WIDE))).round(3)
        frame = pd.DataFrame(values, columns=WIDE).assign(y=frame.y)
        source = write_csv(frame, folder / "wide.csv").name
    command = by_command(analysis, data | {"source": source}, folder)
    start = time.perf_counter()
    reportgen.run({"title": "Timing", "data": data, "analyses": {"one": analysis}}, frame)
    return f"{command:.1f} / {time.perf_counter() - start:.2f}"


def time_format(suffix: str, frame: pd.DataFrame, folder: Path) -> str:
    if suffix == "xlsx" and len(frame) > MOST_SHEET_ROWS:
        return "not run"
    path = folder / f"{len(frame)}.{suffix}"
    FORMATS[suffix](frame[["y", "x", "a", "b"]], path)
    query = {"source": f"sqlite:///{path.name}", "query": "SELECT * FROM rows"}
    return f"{by_command(MODEL, query if suffix == 'sqlite' else {'source': path.name}, folder):.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", default="500,50000,1000000")
    parser.add_argument("--only", default="", help="run the rows of the table whose name holds this")
    parser.add_argument("--tied", action="store_true", help="round x to about 100 values")
    options = parser.parse_args()
    frames = [with_more(synthetic(int(rows), tied=options.tied, seed=7)) for rows in options.rows.split(",")]
    reportgen.run({"title": "Imports", "analyses": {"one": CURVE, "two": MODEL}}, synthetic(100))
    print("| Feature | " + " | ".join(f"{len(frame):,} rows" for frame in frames) + " |")
    print("| --- " * (len(frames) + 1) + "|")
    with tempfile.TemporaryDirectory() as scratch:
        folders = [Path(scratch, str(len(frame))) for frame in frames]
        for frame, folder in zip(frames, folders, strict=True):
            folder.mkdir()
            write_csv(frame, folder / "data.csv")
        rows = [(name, name, time_feature) for name in FEATURES]
        rows += [(f"regression from {suffix}", suffix, time_format) for suffix in FORMATS]
        for label, name, timer in rows:
            if options.only in label:
                cells = [timer(name, frame, folder) for frame, folder in zip(frames, folders, strict=True)]
                print(f"| {label} | " + " | ".join(cells) + " |", flush=True)


if __name__ == "__main__":
    main()
