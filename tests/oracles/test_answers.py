"""Named cases against R's predict.lm, and importance against refits."""

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize
from scipy.special import expit

CASE = {"x": 7, "z": -1, "g": "b"}


def test_a_classical_case_equals_predict_lm(run, rows, r):
    results = run(rows, "regression", y="gaussian", x=["x", "z", "g"], inference="classical", cases={"one": CASE})
    for quantity, interval in {"case_mean": "confidence", "case_range": "prediction"}.items():
        found = results.estimate("a", quantity, term="one")
        assert [found.estimate, found.low, found.high] == pytest.approx(r["cases"][interval], rel=1e-8)


@pytest.mark.parametrize(("family", "mean"), [("binomial", expit), ("poisson", np.exp)])
def test_a_case_under_a_link_equals_glms_prediction(run, rows, r, family, mean):
    found = run(rows, "regression", y=family, x=["x", "z", "g"], cases={"one": CASE}).estimate(
        "a", "case_mean", term="one"
    )
    assert found.estimate == pytest.approx(mean(np.dot(r["links"][family]["plain"]["coefficients"], [1, 7, -1, 1, 0])))


@pytest.mark.parametrize("family", ["binomial", "poisson"])
def test_a_case_is_averaged_over_the_columns_that_it_leaves_out(run, rows, r, family):
    results = run(rows, "regression", y=family, x=["x", "z", "g"], cases={"one": {"x": 7}})
    design = np.column_stack([np.ones(len(rows)), np.full(len(rows), 7), rows.z, rows.g == "b", rows.g == "c"])
    means = (expit if family == "binomial" else np.exp)(design @ r["links"][family]["plain"]["coefficients"])
    assert results.estimate("a", "case_mean", term="one").estimate == pytest.approx(means.mean(), rel=1e-4)


@pytest.mark.parametrize("family", ["gaussian", "binomial", "poisson"])
def test_cases_far_outside_the_data_are_refused(run, rows, family):
    cases = {"far": {"x": 30}, "unseen": {"g": "d"}, "unlike": {"x": 1, "twin": 9}, "usual": {"x": 9, "twin": 9}}
    results = run(rows.assign(twin=rows.x + rows.z / 3), "regression", y=family, x=["x", "twin", "g"], cases=cases)
    assert {each.term for each in results.findings if each.code == "case.outside"} == {"far", "unseen", "unlike"}
    assert results.estimate("a", "case_mean", term="far").estimate is None


@pytest.mark.parametrize(
    ("family", "mean", "cumulant"),
    [
        ("gaussian", lambda eta: eta, lambda eta: eta**2 / 2),
        ("binomial", expit, lambda eta: np.logaddexp(0, eta)),
        ("poisson", np.exp, np.exp),
    ],
)
def test_importance_is_the_fall_in_r_squared_with_a_category_as_one(run, records, rows, family, mean, cumulant):
    y, names = rows[family].to_numpy(), ["x", "z", "g"]

    def r_squared(columns):
        design = pd.get_dummies(rows[columns], drop_first=True).assign(one=1).to_numpy(float)
        best = minimize(
            lambda b: rows.w @ (cumulant(design @ b) - y * (design @ b)) / len(y), np.zeros(design.shape[1])
        )
        return 1 - rows.w @ (y - mean(design @ best.x)) ** 2 / (rows.w @ (y - np.average(y, weights=rows.w)) ** 2)

    expected = {name: r_squared(names) - r_squared([each for each in names if each != name]) for name in names}
    found = records(run(rows, "regression", y=family, x=names, weights="w"), "importance")
    assert dict(zip(found.term, found.estimate, strict=True)) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("inference", ["classical", "robust"])
def test_a_cases_range_allows_for_the_columns_that_it_leaves_out(run, rng, inference):
    x, z, noise = rng.normal(size=(3, 2000))
    frame = {"x": x, "z": z, "y": x + 3 * z + noise}
    results = run(frame, "regression", y="y", x=["x", "z"], inference=inference, cases={"one": {"x": 1}})
    found = results.estimate("a", "case_range", term="one")
    # The tails of 2,000 rows are known to about 0.2.
    assert [found.low, found.high] == pytest.approx(1 + np.array([-1.96, 1.96]) * np.sqrt(10), abs=0.5)


@pytest.mark.parametrize("degree", [1, 2])
def test_the_effect_without_a_wild_count_equals_a_refit(run, records, rows, tmp_path, degree):
    y = rows.poisson.mask(rows.x == rows.x.min(), 2000)
    keys = {"y": "y", "x": [{"column": "x", "degree": degree}], "export_rows": True}
    results = run(rows.assign(y=y), "regression", out=tmp_path, **keys)
    kept = pd.read_csv(next(tmp_path.rglob("a-rows.csv"))).cooks.rank(ascending=False) > 3
    design = np.vander(rows.x / 10, degree + 1)
    best = minimize(lambda b: np.mean((np.exp(design @ b) - y * (design @ b))[kept]), np.zeros(degree + 1)).x
    slopes = np.exp(design @ best) * np.polyval(np.polyder(best), rows.x / 10) / 10
    (found,) = records(results, "effect_without").itertuples()
    assert found.estimate == pytest.approx(slopes.mean() * float(found.at), rel=1e-3)
    assert degree > 1 or "influence.sway.failed" in {note.code for note in results.notes}
