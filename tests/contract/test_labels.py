"""Readers get labels, years and whole counts, and are told what a chart leaves out. Records keep the values."""

import re

import numpy as np
import pandas as pd
import pytest

import reportgen
from reportgen.render.charts.scales import scale_of
from reportgen.results.charts import Axis, Panel
from reportgen.results.estimates import Variable

SITES, KINDS = {"zq1": "North", "zq2": "South", "zq3": "West"}, {"zq4": "Tea", "zq5": "Coffee", "zq6": "Milk"}
COLUMNS = {"site": {"levels": SITES}, "drink": {"levels": KINDS}}


@pytest.fixture
def rows(rng):
    site, x = rng.integers(0, 3, 1800), rng.uniform(0, 10, 1800)
    return pd.DataFrame(
        {
            "date": pd.date_range(end="2024-05-31", periods=60).repeat(30),
            "site": np.array(list(SITES))[site],
            "drink": rng.choice(list(KINDS), 1800),
            "x": x,
            "y": 10 + 3 * site + x * site + rng.normal(size=1800),
            "built": rng.integers(1900, 2011, 1800),
        }
    )


@pytest.mark.parametrize(
    "keys",
    [
        {"kind": "distribution", "y": "y", "by": "site", "cuts": [15]},
        {"kind": "distribution", "y": "drink", "by": "site"},
        {"kind": "curve", "y": "y", "x": "x", "by": "site", "alert": {"quantity": "rows", "group": "zq2", "above": 1}},
        {"kind": "regression", "y": "y", "x": ["x", "drink"], "by": "site"},
        {
            "kind": "regression",
            "y": "y",
            "x": ["site", "x"],
            "cases": {"Ours": {"site": "zq2", "x": 3}},
            "alert": {"quantity": "coefficient", "term": "site=zq2", "above": 1},
        },
        {"kind": "metric", "y": "y", "by": "site", "drivers": ["drink"]},
    ],
    ids=lambda keys: keys["kind"],
)
def test_readers_get_labels_and_records_keep_values(publish, rows, keys):
    report = publish({"data": {"date": "date"}, "columns": COLUMNS, "analyses": {"a": keys}}, rows)
    page = (report.folder / "report.html").read_text(encoding="utf-8")
    assert not re.findall(r".{0,60}\bzq\d\b.{0,20}", re.sub(r"base64,[\w+/=]+", "", page))
    assert "South" in report.page.get_text()
    assert all(alert["fired"] and "South" in alert["text"] for alert in report.results["alerts"])
    assert "zq2" in str(report.records)
    assert "South" not in str(report.records)


def test_a_title_has_the_label_of_its_value(rows):
    spec = {"title": "Sales in {site}", "for_each": "site", "columns": COLUMNS}
    made = reportgen.run(spec | {"analyses": {"a": {"kind": "distribution", "y": "y"}}}, rows)
    assert (made["zq2"].title, made["zq2"].value) == ("Sales in South", "zq2")


def test_two_levels_cannot_share_a_label(rows):
    columns = {"site": {"levels": SITES | {"zq3": "South"}}}
    with pytest.raises(reportgen.SpecError, match="one label"):
        reportgen.run({"columns": columns, "analyses": {"a": {"kind": "distribution", "y": "site"}}}, rows)


@pytest.mark.parametrize("keys", [{"kind": "distribution", "y": "built"}, {"kind": "curve", "y": "y", "x": "built"}])
def test_years_have_no_comma_and_no_decimals(rows, keys):
    first = reportgen.run({"analyses": {"a": keys}}, rows.assign(y=rows.y + rows.built / 5)).findings[0]
    assert re.search(r"\b19\d\d\b", first.text)
    assert not re.search(r"1,9\d\d|2,0\d\d|(19|20)\d\d\.\d", first.heading + first.text)


def test_a_chart_says_how_many_categories_it_leaves_out(publish, rows, rng):
    rows["drink"] = rng.choice(list("abcdefghijkl"), len(rows))
    report = publish({"analyses": {"a": {"kind": "distribution", "y": "drink", "by": "site"}}}, rows)
    captions = [each.select_one(".caption").text for each in report.page.select("figure") if each.select(".panel")]
    assert captions
    assert all("6 commonest of 12" in each for each in captions)


@pytest.mark.parametrize("pattern", ["{long} {word}", "{long} {word} {long}"])
def test_long_names_stay_apart(pattern):
    names = [pattern.format(long="Department of things " * 9, word=word) for word in "abcde"]
    panel = Panel(Axis(Variable("x", "x")), Axis.listing(names), ())
    assert len({label for _, label in scale_of([panel], "y").ticks(0)}) == 5
