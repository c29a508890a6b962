import json
from datetime import date

import numpy as np
import pandas as pd
import pytest

import reportgen
from reportgen.errors import FitError

COLUMNS = {
    "late": {"label": "Left late"},
    "pay": {"label": "Hourly pay", "unit": "$"},
    "educ": {"label": "Schooling", "unit": "years"},
    "site": {"label": "Office", "levels": ["North", "South"]},
}


@pytest.fixture
def rows():
    """Half of the rows are late on 29 April, and a tenth on other days."""
    rng, days = np.random.default_rng(0), pd.date_range("2024-01-01", "2024-04-30").repeat(100)
    late, educ = rng.random(len(days)) < np.where(days == "2024-04-29", 0.5, 0.1), rng.uniform(8, 18, len(days))
    pay, site = 2 * educ + rng.normal(size=len(days)), rng.choice(["North", "South"], len(days))
    return pd.DataFrame({"date": days, "late": late, "educ": educ, "pay": pay, "site": site})


def spec(columns=COLUMNS, **keys):
    return {"data": {"date": "date", "window": "30 days"}, "columns": columns, "analyses": {"a": keys}}


def alert(rows, **keys):
    (found,) = reportgen.run(spec(**keys), rows, as_of=date(2024, 4, 30)).alerts
    return found


def test_an_unusual_day_fires_on_its_own_night_though_the_data_stay_the_same(rows, tmp_path):
    keys, states = spec(kind="metric", y="late", alert="unusual"), []
    for day in (date(2024, 4, 29), date(2024, 4, 30), date(2024, 4, 30), date(2024, 5, 1)):
        results = reportgen.run(keys, rows, tmp_path, as_of=day, formats="json")
        (entry,) = json.loads((tmp_path / "status.json").read_text())["reports"]
        states.append(entry["state"])
        if entry["state"] == "alert":
            finding = results.findings[0]
            assert entry["messages"] == [f"{finding.heading}. {finding.text.split('. ')[0]}."]
    assert states == ["published", "alert", "alert", "published"]


def test_a_metrics_threshold_watches_the_latest_finished_period(rows):
    found = alert(rows, kind="metric", y="late", alert={"above": "20%"})
    assert (found.fired, found.above, found.estimate.at) == (True, 0.2, "2024-04-29")
    share = rows.late[rows.date == "2024-04-29"].mean()
    assert found.text.endswith(f"left late on Monday 29 April is {share:.0%}, above the threshold of 20%.")


@pytest.mark.parametrize(("y", "above"), [("pay", "20%"), ("late", 20)])
def test_a_threshold_on_the_wrong_scale_is_refused(rows, y, above):
    with pytest.raises(FitError, match="share"):
        alert(rows, kind="metric", y=y, alert={"above": above})


@pytest.mark.parametrize(
    ("keys", "watched", "words"),
    [
        ({"kind": "curve", "x": "educ"}, {"quantity": "gradient_mean"}, "hourly pay per year of schooling is $"),
        ({"kind": "curve", "x": "educ", "at": [12]}, {"quantity": "fit", "at": 12}, "at schooling 12 years is $"),
        ({"kind": "curve", "x": "educ"}, {"quantity": "comparison", "term": "educ"}, "the difference in hourly pay"),
        ({"kind": "regression", "x": "site"}, {"quantity": "coefficient", "term": "site=South"}, "South against North"),
        ({"kind": "distribution"}, {"quantity": "quantile", "at": 0.5}, "the median of hourly pay is $"),
    ],
)
def test_an_alert_has_the_reports_labels_and_units(rows, keys, watched, words):
    text = alert(rows, y="pay", **keys, alert=watched | {"below": 100}).text
    assert words in text
    assert text.endswith("below the threshold of $100.")


def test_a_log_scale_is_undone_in_the_estimate_and_the_threshold(rows):
    columns = COLUMNS | {"pay": {"label": "Hourly pay", "scale": "log"}}
    watched = {"quantity": "coefficient", "term": "educ", "above": float(np.log(1.05))}
    text = alert(rows, columns=columns, kind="regression", y="pay", x="educ", alert=watched).text
    assert text.endswith("above the threshold of 5%.")
