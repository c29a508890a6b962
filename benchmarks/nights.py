"""How often "What changed" reports a clear change within 60 nights: with none, and with a large one."""

import argparse
from datetime import date, timedelta

import numpy as np
import pandas as pd
from trials import percent, print_headings, print_row

import reportgen

WINDOW, NIGHTS, ROWS = 90, 60, 30
FIRST = date(2024, 1, 1)
KINDS = {
    "curve": {"kind": "curve", "y": "y", "x": "x"},
    "regression": {"kind": "regression", "y": "y", "x": "x"},
    "distribution": {"kind": "distribution", "y": "y"},
}
FEEDS = ("independent", "AR(0.6)")


def feed(name: str, number: int, change: float) -> pd.DataFrame:
    """From the first night on, y's level and its slope both rise by `change` times the rows' noise."""
    rng, days = np.random.default_rng([FEEDS.index(name), number]), 3 * WINDOW
    levels = rng.normal(size=(days, 2))
    for day in range(1, days):
        levels[day] = 0.6 * levels[day - 1] + 0.8 * levels[day]
    day = np.repeat(np.arange(days), ROWS)
    x, noise = (rng.normal(size=(len(day), 2)) + 0.5 * levels[day] * (name != "independent")).T
    y = 0.5 * x + noise + change * (day >= 2 * WINDOW) * (1 + x)
    return pd.DataFrame({"date": pd.Timestamp(FIRST) + pd.to_timedelta(day, unit="D"), "x": x, "y": y})


def ever_clear(kind: str, rows: pd.DataFrame, nights: range) -> tuple[bool, bool]:
    """By the report's verdict, and by the difference's own interval, which allows for one look."""
    spec = {"data": {"date": "date", "window": f"{WINDOW} days"}, "analyses": {"a": KINDS[kind]}}
    single = False
    for night in nights:
        as_of = FIRST + timedelta(2 * WINDOW + night)
        moves = reportgen.run(spec, rows[rows.date <= pd.Timestamp(as_of)], as_of=as_of).changes.headlines
        single |= any(each.difference and each.difference.low * each.difference.high > 0 for each in moves)
        if any(each.verdict in ("higher", "lower") for each in moves):
            return True, single
    return False, single


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--feeds", type=int, default=100)
    parser.add_argument("--every", type=int, default=1, help="Look on every Nth night only, which finds fewer.")
    parser.add_argument("--kinds", nargs="+", choices=list(KINDS), default=list(KINDS))
    options = parser.parse_args()
    nightly, filled = range(NIGHTS - 1, -1, -options.every), range(WINDOW - 1, WINDOW)
    print_headings(["Kind", "Rows", "False, %", "False with no boundary, %", "True found, %", "True on night 90, %"])
    for kind in options.kinds:
        for name in FEEDS:
            still, moved, later = (
                np.mean([ever_clear(kind, feed(name, n, change), nights) for n in range(options.feeds)], axis=0)
                for change, nights in ((0, nightly), (1.5, nightly), (1.5, filled))
            )
            print_row([kind, name, *map(percent, (*still, moved[0], later[0]))])


if __name__ == "__main__":
    main()
