import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from reportgen.analyses.distribution.keys import Distribution
from reportgen.errors import FitError
from reportgen.results.blocks import Chart
from reportgen.stats.dependence import Dependence
from reportgen.stats.quantiles import Quantiles
from reportgen.wording.catalog import say

ROOT = Path(__file__).parents[3]


@pytest.fixture
def describe(analysed, prints_nan):
    def run(data, y="y", min_group=None, **keys):
        section = analysed(Distribution(kind="distribution", y=y, **keys), data, min_group)
        assert not prints_nan(section)
        return section

    return run


def records(section, quantity, group=None):
    return {e.term or e.at: e for e in section.estimates if (e.quantity, e.group) == (quantity, group)}


def test_quantiles_equal_rs_type_1(describe, dataset):
    expected = json.loads((ROOT / "tests/fixtures/regression.json").read_text())["quantiles"]
    wages = dataset(**pd.read_csv(ROOT / "specs/data/wage1.csv"))
    found = records(describe(wages, "wage", probabilities=expected["probabilities"]), "quantile")
    assert [found[p].estimate for p in expected["probabilities"]] == expected["values"]


def test_rounding_in_the_probability_moves_no_quantile():
    quantiles = Quantiles(np.arange(1.0, 101), Dependence(100))
    assert [quantiles.at(k / 100) for k in range(1, 101)] == list(range(1, 101))


@pytest.mark.parametrize(("rows", "probability"), [(5, 0.5), (10, 0.5), (30, 0.1), (30, 0.95), (1000, 0.25)])
def test_intervals_equal_the_exact_binomial_ones(rng, rows, probability):
    values = rng.normal(size=rows)
    expected = stats.quantile_test(values, p=probability).confidence_interval()
    np.testing.assert_array_equal(Quantiles(values, Dependence(rows)).interval(probability, 0.95), expected)


@pytest.mark.parametrize("kind", ["tied", "clustered", "serial"])
def test_intervals_cover(describe, dataset, rng, kind):
    truth = (stats.poisson(3) if kind == "tied" else stats.norm(scale=2)).ppf([0.25, 0.5, 0.75])
    missed, shop = 0, np.repeat(np.arange(25), np.arange(1, 26))
    for _ in range(200):
        if kind == "tied":
            data = dataset(y=rng.poisson(3, 60))
        elif kind == "clustered":
            data = dataset(y=np.sqrt(2) * (rng.normal(size=25)[shop] + rng.normal(size=325)), shop=shop, cluster="shop")
        else:
            data = dataset(y=np.convolve(rng.normal(size=303), np.ones(4), "valid"), day=np.arange(300), date="day")
        found = records(describe(data, probabilities=[0.5]), "quantile").values()
        missed += np.array(
            [(e.low or -99) > true or (e.high or 99) < true for e, true in zip(found, truth, strict=True)]
        )
    assert missed.max() <= 14  # 93% of 200 are covered.


@pytest.mark.parametrize("kind", ["unequal", "tied", "categories"])
def test_groups_with_the_same_middle_rarely_differ(describe, dataset, rng, kind):
    sizes, alarms = [12, 25, 200], 0
    for _ in range(150):
        y = {
            "unequal": rng.lognormal(sigma=np.repeat([2, 1, 0.2], sizes)),
            "tied": rng.integers(4, size=237),
            "categories": rng.choice(list("pqr"), 237, p=[0.03, 0.37, 0.6]),
        }[kind]
        section = describe(dataset(y=y, g=np.repeat(list("abc"), sizes)), by="g")
        alarms += records(section, "group_p_value")[None].estimate < 0.05
    assert alarms <= 11  # 5% of 150, and 1.3 SDs.


def test_shifted_groups_are_found_and_boxed(describe, dataset, rng):
    y, g = rng.lognormal(np.repeat([0, 1], 101)), np.repeat(list("ab"), 101)
    section = describe(dataset(y=y, g=g, log=["y"]), by="g")
    gap, chart = section.findings[0], next(block for block in section.blocks if isinstance(block, Chart))
    highest = gap.text.values["highest"].estimate
    assert (gap.clear, highest.group, highest.estimate) == (True, "b", np.median(y[101:]))
    expected = np.quantile(y.reshape(2, 101), [0.05, 0.25, 0.5, 0.75, 0.95], axis=1, method="inverted_cdf")
    np.testing.assert_array_equal(chart.panels[0].marks[0].summaries, expected.T)


def test_probability_tables_equal_cross_tabulation(describe, dataset, rng):
    y, g = rng.integers(1, 7, 300), rng.choice(list("ab"), 300)
    section = describe(dataset(y=y, g=g), by="g", cuts=[4, 2])
    counts = pd.crosstab(g, pd.cut(y, [0, 2, 4, 6])).to_numpy()
    assert list(records(section, "probability")) == ["up to 2", "over 2 up to 4", "over 4"]
    for quantity, group, expected in [
        ("probability", None, counts.sum(axis=0) / 300),
        ("probability", "b", counts[1] / counts[1].sum()),
        ("joint_probability", "b", counts[1] / 300),
        ("group_probability", "b", [counts[1].sum() / 300]),
    ]:
        assert [e.estimate for e in records(section, quantity, group).values()] == pytest.approx(expected)
    first = records(section, "probability")["up to 2"]
    assert (first.low, first.high) == pytest.approx(stats.binomtest(int(counts[:, 0].sum()), 300).proportion_ci())


def test_categories_that_differ_by_group_are_named(describe, dataset):
    data = dataset(y=np.repeat(["no", "yes", "no", "yes"], [80, 20, 30, 70]), g=np.repeat(list("ab"), 100))
    gap = describe(data, by="g").findings[0]
    assert (gap.code, gap.text.values["end"]) == ("groups.differ", "yes")
    assert "20% for a (95% range 13% to 29%) to 70% for b (95% range 60% to 79%)" in say(gap.text)


def test_privacy_hides_extreme_values_and_small_groups(describe, dataset):
    data = dataset(y=[*np.arange(99) + 0.37, 987654], g=["open"] * 97 + ["secret"] * 3)
    section = describe(data, by="g", probabilities=[0, 0.03, 0.05, 0.5, 1], min_group=5)
    assert list(records(section, "quantile")) == [0.05, 0.25, 0.5, 0.75]
    published = np.array([each.numbers for each in records(section, "quantile").values()])
    assert not np.isin(published, data.columns["y"].values).any()
    assert "secret" not in repr(section)
    assert "987654" not in repr(section)


def test_privacy_leaves_no_small_count_to_be_read_or_worked_out(describe, dataset):
    y = np.repeat([*"ynynyn", "secret", "other"], [2, 30, 20, 20, 30, 30, 1, 9])
    section = describe(dataset(y=y, g=np.repeat(list("abc"), [32, 40, 70])), by="g", min_group=5)
    assert "secret" not in repr(section)
    assert {e.group for e in section.estimates if e.quantity == "probability" and e.term in ("y", "n")} == {None, "c"}


def test_tiny_tied_data_is_described_or_refused_and_never_warns(describe, dataset, rng):
    made = 0
    for trial in range(90):
        rows = int(rng.integers(1, 45))
        y, link = rng.integers(1, rng.integers(2, 5), rows), [{}, {"cluster": "c"}, {"date": "c"}][trial % 3]
        c, g = rng.integers(rng.choice([6, 999]), size=rows), rng.choice(list("ab"), rows)
        data = dataset(y=y if trial % 2 else y.astype(str), g=g, c=c, log=["y"] * (trial % 5 == 0), **link)
        keys = {"by": rng.choice([None, "g"]), "min_group": rng.choice([None, 6])} | (
            {"cuts": [1]} if trial % 2 else {}
        )
        try:
            made += bool(describe(data, **keys).findings)
        except FitError:
            continue
    assert made > 70


def test_a_column_of_names_is_refused(describe, dataset):
    with pytest.raises(FitError, match="40 different values"):
        describe(dataset(y=[f"name {n}" for n in range(40)]))
