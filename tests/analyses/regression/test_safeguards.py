import numpy as np
import pytest

from reportgen.results.blocks import Chart
from reportgen.results.charts import Dots


@pytest.mark.parametrize("rows", [1, 4])
@pytest.mark.parametrize("term", [{"degree": 3}, {"spline": 3}])
def test_privacy_withholds_a_curve_where_it_passes_through_a_few_rows(regress, dataset, rng, rows, term):
    x = np.repeat([0, 1, 2, 3], [50, 50, rows, 50])
    data = dataset(x=x, y=rng.normal(size=len(x)))
    found = regress(data, [{"column": "x", **term}], min_group=5)
    drawn = [each for each in found.section.estimates if each.quantity in ("fit", "band", "bin_mean")]
    assert 2 not in [each.at for each in drawn]
    assert "privacy.left_out" in found.notes
    assert "x" in regress(data, ["x"], min_group=5).records()


def test_a_lone_row_does_not_follow_from_the_rest_of_a_curve_through_it(regress, dataset, rng):
    x, misses = np.repeat([0, 1, 2, 3], [50, 50, 1, 50]), []
    for y in rng.normal(size=(20, 151)):
        estimates = regress(dataset(x=x, y=y), [{"column": "x", "degree": 3}], min_group=5).section.estimates
        points = [(each.at, each.estimate) for each in estimates if each.quantity == "fit"]
        misses.append(y[100] - (np.polyval(np.polyfit(*np.transpose(points), 3), 2) if len(points) > 3 else 0))
    # Guessing the mean misses by a median of 0.67 SDs.
    assert np.median(np.abs(misses)) > 0.3


def test_privacy_withholds_a_fit_where_one_weight_decides_it(regress, dataset, rng):
    x = rng.normal(size=100)
    found = regress(dataset(x=x, y=rng.normal(size=100), w=[1e6] + [1] * 99), ["x"], weights="w", min_group=5)
    drawn = [each for each in found.section.estimates if each.quantity in ("fit", "band", "bin_mean")]
    assert [each.at for each in drawn if abs(each.at - x[0]) < 0.1] == []
    assert len(found.records()) < 2


@pytest.mark.parametrize(("start", "extra", "least", "most"), [(1, 0, 0, 3), (1, 2, 28, 30)])
def test_groups_on_different_parts_of_a_curve_differ_only_if_their_curves_do(
    regress, dataset, rng, start, extra, least, most
):
    second, alarms = np.arange(300) >= 150, 0
    for _ in range(30):
        x = rng.uniform(0, 3, 300) + start * second
        data = dataset(x=x, y=x**2 + extra * second * x + rng.normal(size=300), g=np.where(second, "b", "a"))
        found = regress(data, [{"column": "x", "degree": 2}], by="g")
        alarms += found.records("group_p_value")[None].estimate < 0.025
    assert least <= alarms <= most


def test_bent_curves_with_no_x_in_common_are_not_compared(regress, dataset, rng):
    second = np.arange(300) >= 150
    x = rng.uniform(0, 3, 300) + 5 * second
    data = dataset(x=x, y=x**2 + rng.normal(size=300), g=np.where(second, "b", "a"))
    found = regress(data, [{"column": "x", "degree": 2}], by="g")
    assert found.section.findings[1].code == "groups.too_few"
    assert found.records("group_p_value")[None].estimate is None


def slope(found):
    return next(each for term, each in found.records().items() if term != "intercept")


def test_a_small_group_without_a_rare_event_is_not_called_different(regress, dataset, rng):
    groups = np.where(np.arange(1030) < 30, "b", "a")
    found = [slope(regress(dataset(g=groups, y=rng.random(1030) < 0.04), x=["g"])) for _ in range(100)]
    assert sum(each.low <= 0 <= each.high for each in found) >= 93


def test_common_events_keep_their_hc3_error(regress, dataset, rng):
    x, y = np.arange(200) % 2, rng.random(200) < 0.3
    hc3 = np.sqrt(sum(y[x == side].var() * 100 / 99**2 for side in (0, 1)))
    assert slope(regress(dataset(x=x, y=y), x=["x"], family="gaussian")).se == pytest.approx(hc3)
    assert regress(dataset(x=x, y=y), x=["x"]).records("comparison")["x"].se == pytest.approx(hc3)


def test_a_dozen_events_in_each_group_are_enough_to_keep_the_hc3_error(regress, dataset):
    x, y = np.arange(2000) % 2, np.arange(2000) < 24
    assert slope(regress(dataset(x=x, y=y), x=["x"])).se == pytest.approx(np.sqrt(2 * 0.012 * 0.988 * 1000 / 999**2))


def test_privacy_leaves_out_an_average_that_one_heavy_row_decides(regress, dataset, rng):
    x, y, weights = np.linspace(0, 1, 3000), rng.normal(size=3000), np.ones(3000)
    y[1500], weights[1500] = 77, 600

    def dots(min_group):
        found = regress(dataset(x=x, y=y, w=weights), ["x"], weights="w", min_group=min_group)
        marks = [mark for chart in found.blocks(Chart) for panel in chart.panels for mark in panel.marks]
        return np.concatenate([mark.y for mark in marks if isinstance(mark, Dots)])

    assert dots(None).max() > 40
    assert dots(10).max() < 5
