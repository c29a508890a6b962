"""Penalised splines in each family, against mgcv and quantreg, and on outcomes that defeat a plain fit."""

from typing import get_args

import numpy as np
import pytest

from reportgen.analyses.curve.keys import Figure
from reportgen.stats.inference import InferenceMethod

FAMILIES = ["gaussian", "binomial", "poisson"]


def numbers(found):
    return found[["estimate", "low", "high"]].to_numpy(float)


@pytest.mark.parametrize("family", FAMILIES)
def test_the_spline_is_within_one_of_mgcvs_errors(run, records, rows, r, family):
    found = records(run(rows, "curve", y=f"bent_{family}", x="x", at=r["grid"]), "fit").set_index("at").loc[r["grid"]]
    mgcv = r["smooths"][family]
    assert np.abs((found.estimate - mgcv["fit"]) / mgcv["se.fit"]).max() < 1
    assert (found.se / mgcv["se.fit"]).median() == pytest.approx(1, abs=0.2)


def test_quantile_curves_are_near_quantregs_and_have_their_share_of_rows_below(run, records, rows, r):
    found = records(run(rows, "curve", y="bent_gaussian", x="x", quantiles=[0.1, 0.5, 0.9]), "quantile_fit")
    assert set(found.term) == set(r["quantiles"])
    for term, curve in found.groupby("term"):
        at, height = curve[["at", "estimate"]].astype(float).sort_values("at").to_numpy().T
        # Each fit's own error is about 0.1.
        assert np.abs(np.interp(r["grid"], at, height) - r["quantiles"][term]).mean() < 0.1
        assert np.mean(rows.bent_gaussian < np.interp(rows.x, at, height)) == pytest.approx(float(term), abs=0.025)


def test_a_curve_through_counts_stays_above_zero(run, records, rng):
    x = rng.uniform(0, 10, 300)
    results = run({"x": x, "y": rng.poisson(np.exp(x - 7))}, "curve", y="y", x="x")
    assert records(results, "fit").estimate.min() > 0
    assert numbers(records(results, "band")).min() >= 0


@pytest.mark.parametrize("kind", ["curve", "regression"])
@pytest.mark.parametrize("events", [range(100, 200), [20, 150, 190], [199]], ids=["separated", "rare", "one"])
def test_separated_and_rare_events_get_finite_chances(run, records, kind, events):
    x = np.arange(200)
    results = run({"x": x, "y": np.where(np.isin(x, events), "Yes", "No")}, kind, y="y", x="x")
    found = numbers(records(results, "band" if kind == "curve" else "fit"))
    assert ((found >= 0) & (found <= 1)).all()
    assert results.findings[0].clear == (len(events) > 3)


@pytest.mark.parametrize("family", ["binomial", "poisson"])
def test_a_level_with_no_events_gets_a_finite_coefficient(run, records, rows, family):
    rows.loc[rows.g == "c", family] = 0
    results = run(rows, "regression", y=family, x=["g", "x"])
    # Without a penalty, the steps run on to about -20.
    assert -10 < results.estimate("a", "link_coefficient", term="g=c").estimate < -2
    assert results.estimate("a", "comparison", term="g=c").high < 0


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("kind", ["curve", "regression"])
def test_every_inference_gives_about_the_same_error(run, rows, kind, family):
    keys = {"y": family, "x": "x", "controls": ["z"], "at": [5]} if kind == "curve" else {"y": family, "x": ["x", "z"]}
    quantity, where = ("fit", {"at": 5}) if kind == "curve" else ("coefficient", {"term": "x"})
    errors = [
        run(rows, kind, inference=method, **keys).estimate("a", quantity, **where).se
        for method in get_args(InferenceMethod)
    ]
    assert max(errors) < 1.5 * min(errors)


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize(
    ("kind", "figures"), [("curve", get_args(Figure)), ("regression", ("dfbetas", "without_row"))], ids=["c", "r"]
)
def test_weights_clusters_groups_and_figures_work_together(run, rows, kind, figures, family):
    keys = {"controls": ["z"], "weights": "w", "by": "g", "figures": figures} | ({"at": [5]} if kind == "curve" else {})
    results = run(rows, kind, {"cluster": "site"}, y=family, x="x", **keys)
    assert (results.findings[0].clear, results.findings[0].direction) == (True, "up")
    assert {each.group for each in results.estimates} == {None, "a", "b", "c"}


@pytest.mark.parametrize("family", FAMILIES)
def test_the_unit_of_the_weights_does_not_matter(run, records, rows, family):
    one, other = (
        records(run(rows.assign(w=rows.w * unit), "curve", y=f"bent_{family}", x="x", weights="w"), "fit")
        for unit in (0.001, 1000)
    )
    assert numbers(other) == pytest.approx(numbers(one), rel=1e-3)


@pytest.mark.parametrize("family", ["binomial", "poisson"])
def test_the_unit_of_the_weights_does_not_matter_under_separation(run, records, rows, family):
    rows.loc[rows.g == "c", family] = 0
    one, other = (
        records(run(rows.assign(w=rows.w * unit), "regression", y=family, x="g", weights="w"), "link_coefficient")
        for unit in (0.001, 1000)
    )
    assert numbers(other) == pytest.approx(numbers(one), rel=1e-3)
