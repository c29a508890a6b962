"""Simulated columns in, records out, through `reportgen.run` alone."""

from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from truths import Columns

import reportgen
from reportgen.errors import SpecError

AS_OF = pd.Timestamp("2025-01-01")
CATEGORIES = ("cluster", "kind")


def frame(columns: Columns) -> pd.DataFrame:
    """`cluster` and `kind` are categories, and `date` counts days up to the eve of the report. `offset` is unseen."""
    table = pd.DataFrame({name: values for name, values in columns.items() if name != "offset"})
    for name in table.columns.intersection(CATEGORIES):
        table[name] = name[0] + table[name].astype(int).astype(str)
    if "date" in table:
        table["date"] = AS_OF + pd.to_timedelta(table["date"] - table["date"].max() - 1, unit="D")
    return table


def declared(columns: Columns) -> dict[str, Any]:
    """The part of a spec that names the sample's cluster and date."""
    data = {name: name for name in ("cluster", "date") if name in columns}
    return {"data": data} if data else {}


def run(columns: Columns, analyses: list[dict[str, Any]], /, **spec: Any) -> reportgen.Results:
    named = {f"analysis{number}": keys for number, keys in enumerate(analyses)}
    return reportgen.run({"analyses": named, **spec}, frame(columns), as_of=AS_OF.date())


def curve(**keys: Any) -> dict[str, Any]:
    return {"kind": "curve", "y": "y", "x": "x", **keys}


def regression(**keys: Any) -> dict[str, Any]:
    return {"kind": "regression", "y": "y", "x": "x", **keys}


@cache
def regression_accepts(key: str, value: str) -> bool:
    """Lets the studies run on releases that lack a key."""
    try:
        run(dict(zip("xyz", np.random.default_rng(0).random((3, 50)), strict=True)), [regression(**{key: value})])
    except SpecError:
        return False
    return True


def records(results: reportgen.Results, quantity: str, term: str | None = None) -> list[Any]:
    return [e for e in results.estimates if e.quantity == quantity and e.group is None and term in (None, e.term)]


def along_x(results: reportgen.Results, quantity: str, term: str | None = None) -> np.ndarray:
    """A row each for x, the estimate and its two limits."""
    found = sorted(records(results, quantity, term), key=lambda each: each.at)
    return np.array([[each.at, each.estimate, each.low, each.high] for each in found], float).reshape(-1, 4).T


def holds(found: list[Any], truth: float) -> bool:
    """A missing interval holds nothing."""
    return any(None not in (each.low, each.high) and each.low <= truth <= each.high for each in found[:1])
