import numpy as np
import pytest

from reportgen.analyses.regression.findings import claims_to_tell
from reportgen.analyses.regression.fitted import fit_regression
from reportgen.analyses.regression.keys import Regression
from reportgen.results.blocks import Chart, Export, Verdict
from reportgen.results.charts import Points
from reportgen.results.context import Context
from reportgen.results.text import Count, Text
from reportgen.stats.families import GAUSSIAN
from reportgen.wording.catalog import say, worded


def test_an_effect_that_like_for_like_reverses_is_told_with_its_raw_value(regress, dataset, rng):
    fine = rng.random(600) < 0.5
    size = rng.normal(size=600) - fine
    y = size + 0.3 * fine + rng.normal(size=600) / 4
    found = regress(dataset(size=size, cut=np.where(fine, "ideal", "fair"), y=y), ["size", "cut"])
    (first,) = [each for each in found.section.findings if each.term == "cut=ideal"]
    told = first.text.values
    assert (told["end"], told["start"], first.clear) == ("ideal", "fair", True)
    assert told["main"].estimate.low < 0.3 < told["main"].estimate.high
    assert told["raw"].estimate.estimate == pytest.approx(y[fine].mean() - y[~fine].mean())


@pytest.mark.parametrize("form", [{"degree": 2}, {"spline": 4}])
def test_a_peak_is_told_as_a_rise_and_a_fall_with_its_mean_slope(regress, dataset, rng, form):
    x = rng.uniform(0, 10, 800)
    found = regress(dataset(x=x, y=-((x - 6) ** 2) + 4 * rng.normal(size=800)), [{"column": "x", **form}])
    shape = found.section.findings[0]
    assert shape.code == "curve.turns"
    (rise, fall), mean = shape.text.values["moves"], found.records("gradient_mean")["x"]
    assert rise.estimate.low > 0 > fall.estimate.high
    assert shape.text.values["points"][1].x == pytest.approx(6, abs=0.5)
    assert mean.low < np.mean(-2 * (x - 6)) < mean.high


def test_pure_noise_rarely_gets_a_direction_however_many_terms(dataset, rng):
    keys = Regression(kind="regression", y="y", x=[*"abcdg", {"column": "e", "spline": 3}], inference="robust")
    claimed = 0
    for _ in range(200):
        data = dataset(g=rng.choice(list("pqrstu"), 150), **dict(zip("abcdey", rng.normal(size=(6, 150)), strict=True)))
        told = claims_to_tell(fit_regression(keys, data, GAUSSIAN, Context("a")), other_claims=0)
        claimed += any(each.p_value < told.cutoff for each in told.claims)
    assert claimed <= 15  # 5% of 200, and 1.6 SDs. Without the allowance it would be 80.


def test_large_data_with_small_flaws_raises_no_alarm(regress, dataset, rng):
    x, z = rng.normal(size=(2, 60_000))
    y = x + 0.03 * x**2 + z + rng.exponential(size=60_000) * np.exp(x / 4)
    assert regress(dataset(x=x, z=z, y=y), ["x", "z"]).failures == {}


def test_sound_small_models_rarely_raise_an_alarm(regress, dataset, rng):
    samples = (rng.normal(size=(3, 40)) for _ in range(60))
    assert sum(bool(regress(dataset(x=x, z=z, y=x + e), ["x", "z"]).failures) for x, z, e in samples) <= 6


@pytest.mark.parametrize(
    ("flaw", "code", "words"),
    [
        ("fan", "checks.scatter", "assume even scatter"),
        ("outlier", "influence.sway", "the effect of X"),
        ("twins", "checks.overlap", "moves so closely"),
        ("tail", "checks.tails", "far out on one side"),
    ],
)
def test_each_flaw_gets_its_verdict(regress, dataset, rng, flaw, code, words):
    x, z, noise = rng.normal(size=(3, 150))
    y = {"fan": x + noise * np.exp(x / 2), "tail": x + np.exp(2 * noise)}.get(flaw, x + noise)
    if flaw == "outlier":
        x[0], y[0] = 12, -40
    z = x + z / 50 if flaw == "twins" else z
    failures = regress(dataset(x=x, z=z, y=y), ["x", "z"], inference="classical").failures
    assert words in say(failures[f"{code}.failed"])


def test_a_bend_is_followed_by_the_finding_and_named_beside_the_straight_coefficient(regress, dataset, rng):
    x, z, noise = rng.normal(size=(3, 150))
    found = regress(dataset(x=x, z=z, y=x**2 + noise), ["x", "z"], inference="classical")
    assert (found.section.findings[0].code, found.failures) == ("curve.turns", {})
    assert "bends along X" in say(found.blocks(Verdict)[0].text)


def test_a_missing_intercept_that_the_data_need_gets_its_verdict(regress, dataset, rng):
    x, noise = rng.uniform(1, 5, (2, 60))
    assert regress(dataset(x=x, y=x + (noise - 3)), "x", intercept=False).failures == {}
    assert next(iter(regress(dataset(x=x, y=x + noise + 5), "x", intercept=False).failures)) == "checks.origin.failed"


def test_a_finding_that_one_row_makes_is_reported_as_reversible(regress, dataset, rng):
    x = np.append(rng.normal(size=29), 15)
    y = np.append(-x[:29] / 2 + rng.normal(size=29), 30)
    assert "influence.reversal.failed" in regress(dataset(x=x, y=y), "x", inference="classical").failures


def test_clusters_are_ranked_and_the_refit_leaves_whole_ones_out(regress, dataset, rng):
    shop, x = np.repeat(np.arange(20), 10), rng.normal(size=200)
    y = x * np.where(shop == 7, 9, 1) + rng.normal(size=200)
    found = regress(dataset(x=x, y=y, shop=shop, cluster="shop"), "x")
    assert found.table("influence.clusters.title").rows[0][:2] == ("7", Count(10))
    refit = found.records("effect_without")["x"]
    assert refit.estimate / refit.at == pytest.approx(np.polyfit(x[shop != 7], y[shop != 7], 1)[0])


@pytest.mark.parametrize("inference", ["classical", "residual", "parametric", "pairs", "wild", "jackknife"])
def test_clusters_govern_every_method(regress, dataset, rng, inference):
    shop = np.repeat(np.arange(30), 20)
    x, y = rng.normal(size=(2, 30))[:, shop] + rng.normal(size=(2, 600)) / 10
    found = regress(dataset(x=x, y=y, shop=shop, cluster="shop"), "x", inference=inference)
    of_means = regress(dataset(x=x.reshape(30, 20).mean(axis=1), y=y.reshape(30, 20).mean(axis=1)), "x")
    assert found.records()["x"].se == pytest.approx(of_means.records()["x"].se, rel=0.2)


def test_groups_get_their_own_fits_and_a_test(regress, dataset, rng):
    site, x = np.repeat(["east", "tiny", "west"], [100, 4, 100]), rng.normal(size=204)
    y = x * np.where(site == "west", 2, 1) + rng.normal(size=204)
    found = regress(dataset(x=x, y=y, site=site), "x", by="site")
    gap = next(finding for finding in found.section.findings if finding.code == "groups.differ")
    lowest, highest = (gap.text.values[end].estimate for end in ("lowest", "highest"))
    assert (gap.clear, lowest.group, highest.group) == (True, "east", "west")
    assert found.records(group="west")["x"].estimate == pytest.approx(np.polyfit(x[104:], y[104:], 1)[0])
    assert found.table("groups.title").rows[1] == ("tiny", Count(4), Text("groups.few"))


def test_a_group_without_the_reference_level_has_no_coefficients_against_another(regress, dataset, rng):
    data = dataset(g=[*"abc" * 10, *"bc" * 15], site=np.repeat(["east", "west"], 30), y=rng.normal(size=60))
    found = regress(data, "g", by="site")
    assert list(found.records(group="east")) == ["intercept", "g=b", "g=c"]
    assert found.records(group="west") == {}


def test_privacy_leaves_no_row_small_level_or_small_group(regress, dataset, rng):
    kind = np.array(["Asecret"] * 2 + ["common", "usual"] * 48 + ["zsecret"] * 2)
    site = np.array(["open"] * 50 + ["secret site"] * 3 + ["wide"] * 47)
    x, y = rng.normal(size=(2, 100))
    x[0], y[0] = 10, 50
    ids = [f"secret {row}" for row in range(100)]
    data = dataset(ids=ids, x=x, y=y, kind=kind, site=site, flag=np.arange(100) == 9)
    keys = {"by": "site", "export_rows": True, "figures": ["dfbetas", "without_row"], "inference": "pairs"}
    found = regress(data, [{"column": "x", "spline": 2}, "kind", "flag"], min_group=5, **keys)
    assert "secret" not in repr(found.section).lower()
    assert "kind=usual" in found.records()
    assert [each for each in found.section.estimates if each.term == "flag" and each.estimate is not None] == []
    assert not found.blocks(Export)
    assert not any(isinstance(m, Points) for chart in found.blocks(Chart) for p in chart.panels for m in p.marks)


def test_privacy_says_nothing_of_the_few_rows_that_a_column_picks_out(regress, dataset, rng):
    x, y = rng.normal(size=(2, 100))
    data = dataset(x=x, y=y, site=np.repeat(["open", "wide"], 50), flag=np.arange(100) == 9)
    found = regress(data, ["x", "flag"], by="site", inference="pairs", min_group=5)
    assert [note for note in worded(found.section).notes if "FLAG" in note] == []


def test_thinned_diagnostic_plots_keep_the_extreme_rows(regress, dataset, rng):
    x, y = rng.normal(size=(2, 5003))
    found = regress(dataset(x=x, y=y), "x", export_rows=True)
    panels = next(chart for chart in found.blocks(Chart) if chart.title.code == "plots.title").panels
    normal, spikes = panels[1].marks[-1], panels[3].marks[-1]
    assert len(panels) == 5
    assert max(len(normal.x), len(spikes.x)) < 500
    assert normal.y[[0, -1]] == pytest.approx([found.rows["rstandard"].min(), found.rows["rstandard"].max()])
    place, label = spikes.labels[0]
    assert (spikes.x[place], label) == (found.rows["cooks"].argmax() + 1, str(found.rows["cooks"].argmax() + 1))
