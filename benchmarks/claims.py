"""How often page 1 makes a claim: rarely where it is false, and mostly where it is true."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import scenarios
from reports import holds, records, regression_accepts, run
from trials import Plan, Trial, means, percent, print_headings, print_row
from truths import Columns, Rng

from reportgen import Results

DATED = {"data": {"date": "date"}}
LOGGED = {"columns": {"y": {"scale": "log"}}}
AVERAGE_RISES = re.compile(
    r"(?<!on )\b(average|mean)\b([^.]|\.\d)*\b(other way|opposite|rises|grows|increases|goes up|is higher)", re.I
)


def stated(results: Results) -> list[Any]:
    return [finding for finding in results.findings if finding.page_one and finding.clear]


def about_x(results: Results) -> list[Any]:
    return [finding for finding in stated(results) if finding.term in ("x", "date", None)]


def anything(results: Results) -> bool:
    return bool(stated(results))


def link(results: Results) -> bool:
    return bool(about_x(results))


def rises(results: Results) -> bool:
    return any(finding.direction == "up" for finding in about_x(results))


def drifts(results: Results) -> bool:
    return any(finding.direction in ("up", "down") for finding in about_x(results))


def falls_unqualified(results: Results) -> bool:
    """A fall is fair only if it is called typical, and the average is said to go the other way."""
    falls = (finding for finding in about_x(results) if finding.direction == "down")
    return any("typical" not in f.heading.lower() or not AVERAGE_RISES.search(f"{f.heading}. {f.text}") for f in falls)


def median_held(results: Results) -> bool:
    return holds([each for each in records(results, "quantile") if each.at == 0.5], 0)


@dataclass(frozen=True)
class Claim:
    """Data, the analysis that is asked of them, and the test of whether the report says `what`."""

    sample: Callable[[int, Rng], Columns]
    rows: int
    what: str = "a false link"
    made: Callable[[Results], bool] = link
    spec: dict[str, Any] = field(default_factory=dict)
    keys: dict[str, Any] = field(default_factory=dict)
    kinds: tuple[str, ...] = ("curve", "regression")


def analyses(kind: str, keys: dict[str, Any], columns: Columns) -> list[dict[str, Any]]:
    """One for each of the columns y, y0, y1..., against the x of the same number, or else the date."""
    found = []
    for y in (name for name in columns if name.startswith("y")):
        x = f"x{y[1:]}" if f"x{y[1:]}" in columns else "date"
        analysis = {"kind": kind, "y": y, **({} if kind == "distribution" else {"x": x}), **keys}
        if kind == "regression" and "controls" in keys and not regression_accepts("controls", "z"):
            analysis["x"] = [x, *analysis.pop("controls")]
        found.append(analysis)
    return found


def claimed(kind: str, trial: Trial) -> list[float]:
    claim = trial.setting
    columns = claim.sample(trial.rows, trial.rng())
    results = run(columns, analyses(kind, claim.keys, columns), seed=trial.number, **claim.spec)
    return [claim.made(results), anything(results)]


def report(plan: Plan) -> None:
    print_headings(["Setting", "Rows", "Analysis", "Claim", "Made", "Any claim on page 1", "Refused"])
    for name, claim in plan.settings.items():
        for rows in plan.sizes or (claim.rows,):
            for kind in claim.kinds:
                outcomes = plan.outcomes(partial(claimed, kind), name, rows)
                shares = map(percent, means(outcomes, 2))
                print_row([name, f"{rows:,}", kind, claim.what, *shares, plan.refused(outcomes)])


SIZES = ()  # Each setting has its own.
SETTINGS = {
    "faint line": Claim(scenarios.faint_line, 500, "the true link", rises),
    "curved control": Claim(scenarios.curved_control, 1000, keys={"controls": ["z"]}),
    "shared trend": Claim(scenarios.shared_trend, 365, spec=DATED),
    "shared season": Claim(scenarios.shared_season, 1095, spec=DATED),
    "shared weekday": Claim(scenarios.shared_weekday, 365, spec=DATED),
    "reversal": Claim(scenarios.reversal, 600, "the wrong sign", rises, keys={"by": "kind"}),
    "customers": Claim(scenarios.customers, 1000),
    "undeclared date": Claim(scenarios.series, 365, "a false trend"),
    "random walk": Claim(scenarios.random_walk, 365, "a false drift", drifts, DATED),
    "busy days": Claim(scenarios.busy_days, 1095, "a false trend", spec=DATED),
    "ten analyses": Claim(scenarios.unrelated, 300, "any false link", anything),
    "log scale": Claim(scenarios.widening_logs, 2000, "an unqualified fall", falls_unqualified, LOGGED),
    "link under trend": Claim(partial(scenarios.shared_trend, link=0.3), 365, "the true link", rises, DATED),
    "true trend": Claim(partial(scenarios.series, memory=0.6, rise=1.5), 365, "the true trend", rises, DATED),
    "two walks": Claim(scenarios.two_walks, 365, spec=DATED),
    "serial median": Claim(scenarios.busy_days, 1095, "the true median", median_held, DATED, kinds=("distribution",)),
}
