"""Which group is named, among four drivers, when one group's last day was changed and when none was."""

import numpy as np

from reportgen.data.dataset import Column
from reportgen.estimands.drivers import Split, ranked
from reportgen.models.tally import Tally, Timeline
from reportgen.results.estimates import Variable

GROUPS = (3, 5, 8, 12)
OF_GROUP, OF_TOTAL = 6, 4  # Two sizes of change, in standard errors of one day's value: the group's, or the total's.


def trial(rng: np.random.Generator, kind: str, change: str) -> bool:
    """Whether the planted group leads; or, with none planted, whether any is named."""
    days = int(rng.integers(35, 150))
    usual = rng.uniform(300, 1000) * rng.uniform(0.7, 1.3, 7)[np.arange(days) % 7]
    usual[-1] *= 1.3 if change == "everywhere" and kind in ("count", "sum") else 1
    places = np.repeat(np.arange(days), rng.poisson(usual))
    shares = [rng.dirichlet(np.full(count, 5)) for count in GROUPS]
    codes = np.array([rng.choice(len(each), len(places), p=each) for each in shares])
    driver = int(rng.integers(len(GROUPS)))
    group = int(rng.integers(GROUPS[driver]))
    inside = (places == days - 1) & (codes[driver] == group)
    share = shares[driver][group]
    sizes = {"group": OF_GROUP / np.sqrt(share), "total": OF_TOTAL / share}
    size = sizes.get(change, 0) / np.sqrt(usual[-1])
    if kind == "count":
        extra = np.array([rng.choice(len(each), round(size * usual[-1] * share), p=each) for each in shares])
        extra[driver] = group
        places, codes, y = np.append(places, np.full(extra.shape[1], days - 1)), np.hstack([codes, extra]), None
    else:
        mean = sum(rng.normal(0, 0.1, count)[own] for count, own in zip(GROUPS, codes, strict=True))
        mean = mean + 0.3 * (places == days - 1) * (change == "everywhere")
        # A sum also varies with its number of rows.
        mean = mean + size * inside * (np.hypot(1, 2) if kind == "sum" else 1)
        y = 2 + mean + rng.normal(size=len(places))
        y = (rng.random(len(places)) < 0.2 + 0.4 * mean).astype(float) if kind == "share" else y
    tally = Tally(Timeline("day", 19_000 + np.arange(days), days), "mean" if kind == "share" else kind, places, y)
    splits = [
        Split(tally, Column(Variable(str(count), ""), own.astype(float), tuple(map(str, range(count)))), days - 1)
        for count, own in zip(GROUPS, codes, strict=True)
    ]
    (lead, *_), named = ranked(splits, 0.05)
    return named is not None and (change not in sizes or (lead is splits[driver] and named == group))


def study(samples: int, seed: int) -> None:
    print("| Metric | Total moved 4 SE | Group moved 6 SE | No change | All groups changed |\n" + "| --- " * 5 + "|")
    for place, kind in enumerate(("mean", "sum", "share", "count")):
        rates = (
            np.mean([trial(np.random.default_rng([seed, place, n]), kind, change) for n in range(samples)])
            for change in ("total", "group", "none", "everywhere")
        )
        print(f"| {kind.title()} |", *(f"{each:.1%} |" for each in rates), flush=True)
