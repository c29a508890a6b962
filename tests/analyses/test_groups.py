import numpy as np
import pytest
from scipy import stats

from reportgen.analyses.base import Context
from reportgen.analyses.groups import Measure, compare, for_each_group, least_p_values
from reportgen.errors import FitError
from reportgen.results.estimates import Variable


def mean_of(values, context=None, shared=False):
    estimate = (context or Context("a")).estimate("fit", values.mean(), stats.tstd(values) / np.sqrt(len(values)))
    return Measure(estimate, len(values) - 1, *((values - values.mean(), np.arange(len(values))) if shared else ()))


def test_two_groups_get_welchs_test_and_two_on_the_same_clusters_the_paired_test(rng):
    first = rng.normal(size=12)
    second = first + 3 * rng.normal(size=12) + 1
    welch, paired = stats.ttest_ind(first, second, equal_var=False), stats.ttest_rel(first, second)
    assert least_p_values([mean_of(first), mean_of(second)]) == pytest.approx(welch.pvalue)
    assert least_p_values([mean_of(first, shared=True), mean_of(second, shared=True)]) == pytest.approx(paired.pvalue)


@pytest.mark.parametrize("shared", [False, True])
def test_equal_groups_differ_in_one_sample_of_twenty_or_fewer(rng, shared):
    alarms = 0
    for _ in range(400):
        days = rng.normal(size=6)
        sizes = zip([6] * 5 if shared else [5, 5, 10, 30, 100], [5, 1, 3, 1, 0.5], [3, -3, 1, 0, 1], strict=True)
        groups = [spread * rng.normal(size=rows) + (pull * days if shared else 0) for rows, spread, pull in sizes]
        alarms += least_p_values([mean_of(values, shared=shared) for values in groups]).min() < 0.05
    assert alarms <= 26  # 5% of 400, and 1.4 SDs.


def test_groups_keep_level_order_and_tiny_or_failing_ones_have_no_result(dataset):
    def run(rows, context):
        if context.group == "c":
            raise FitError("it is flat.")
        return rows.numbers.tolist()

    groups = for_each_group(dataset(g=[*"dca" * 10, "b"]), "g", Context("a"), run)
    assert [(g.name, g.rows) for g in groups.members] == [("a", 10), ("b", 1), ("c", 10), ("d", 10)]
    assert groups.results == {"a": list(range(3, 31, 3)), "d": list(range(1, 31, 3))}
    assert [note.text for note in groups.notes] == ["No estimate for G c: it is flat."]


def test_a_noisy_group_is_not_named_as_the_extreme(dataset, rng):
    y = np.r_[rng.normal(size=50), 2 + rng.normal(size=50), 5 + np.linspace(-50, 50, 50)]
    data, context = dataset(y=y, g=np.repeat(list("abc"), 50)), Context("a")
    groups = for_each_group(data, "g", context, lambda rows, own: mean_of(rows.columns["y"].values, own))
    gap = compare(groups, groups.results, context, y=Variable("y", "Y")).finding
    assert (gap.clear, gap.lowest.group, gap.highest.group) == (True, "a", "b")


def test_too_many_groups_are_refused(dataset):
    with pytest.raises(FitError, match="61 groups, and the limit is 60"):
        for_each_group(dataset(g=[str(n) for n in range(61)]), "g", Context("a"), print)
