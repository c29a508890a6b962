import numpy as np
import pytest
from scipy import stats

from reportgen.errors import FitError
from reportgen.estimands.groups import Measure, for_each_group, pair_p_values
from reportgen.exhibits.groups import compare
from reportgen.results.context import Context
from reportgen.results.estimates import Variable
from reportgen.stats.estimates import Estimates
from reportgen.wording.catalog import say, worded


def mean_of(values, context=None, shared=False):
    rows = len(values)
    found = Estimates(*np.array([[values.mean()], [stats.tstd(values) / np.sqrt(rows)], [rows - 1], [rows]]))
    (record,) = (context or Context("a")).records("fit", found)
    return Measure(record, found, *((values - values.mean(), np.arange(rows)) if shared else ()))


def least_p_values(measures):
    return pair_p_values(measures).min(axis=1)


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
    assert [(name, size.estimate) for name, size in groups.sizes.items()] == [("a", 10), ("b", 1), ("c", 10), ("d", 10)]
    assert groups.results == {"a": list(range(3, 31, 3)), "d": list(range(1, 31, 3))}
    assert [say(note.text) for note in groups.notes] == ["No estimate for G c: it is flat."]


def test_a_noisy_group_is_not_named_as_the_extreme(dataset, rng):
    y = np.r_[rng.normal(size=50), 2 + rng.normal(size=50), 5 + np.linspace(-50, 50, 50)]
    data, context = dataset(y=y, g=np.repeat(list("abc"), 50)), Context("a")
    groups = for_each_group(data, "g", context, lambda rows, own: mean_of(rows.columns["y"].values, own))
    section = compare(groups, groups.results, context, Variable("y", "Y"), None, 1)
    (gap,) = section.findings
    assert gap.clear
    assert [gap.text.values[end].estimate.group for end in ("lowest", "highest")] == ["a", "b"]
    assert "for b" in worded(section).findings[0].text


def test_too_many_groups_are_refused(dataset):
    with pytest.raises(FitError, match="61 groups, and the limit is 60"):
        for_each_group(dataset(g=[str(n) for n in range(61)]), "g", Context("a"), print)
