"""On pure noise: a direction claimed, a bend found, and three groups of unequal size and noise said to differ."""

import truths
from reports import curve, declared, records, run
from trials import Plan, Trial, means, percent, print_headings, print_row

from reportgen import Results

SETTINGS = {name: truths.SETTINGS[name] for name in ("straight", "fanning", "clustered", "trend")}
SIZES = (200, 1000)


def rejects(results: Results, quantity: str) -> bool:
    return any(each.estimate is not None and each.estimate < 0.05 for each in records(results, quantity))


def false_alarms(trial: Trial) -> list[float]:
    rng = trial.rng()
    columns = trial.setting.sample(trial.rows, rng)
    columns["y"] = trial.setting.residuals(columns)
    alone = run(columns, [curve()], seed=trial.number, **declared(columns))
    columns["kind"] = rng.choice(3, trial.rows, p=[0.5, 0.3, 0.2]).astype(float)
    columns["y"] = columns["y"] * (1 + columns["kind"] / 2)
    grouped = run(columns, [curve(by="kind")], seed=trial.number, **declared(columns))
    return [alone.findings[0].clear, rejects(alone, "linearity_p_value"), rejects(grouped, "group_p_value")]


def report(plan: Plan) -> None:
    print_headings(["Setting", "Rows", "Direction claimed", "Bend found", "Groups differ", "Refused"])
    for name in plan.settings:
        for rows in plan.sizes:
            outcomes = plan.outcomes(false_alarms, name, rows)
            print_row([name, f"{rows:,}", *map(percent, means(outcomes, 3)), plan.refused(outcomes)])
