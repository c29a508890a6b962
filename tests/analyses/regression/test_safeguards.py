import numpy as np
import pytest

from reportgen.analyses.base import Context
from reportgen.analyses.regression.keys import Regression
from reportgen.errors import FitError
from reportgen.results.blocks import Chart
from reportgen.results.charts import Dots
from reportgen.results.findings import GroupGap


def run(data, min_group=None, **keys):
    return Regression(kind="regression", y="y", **keys).run(data, Context("a", min_group=min_group))


@pytest.mark.parametrize("rows", [1, 4])
@pytest.mark.parametrize("term", [{"degree": 3}, {"spline": 3}])
def test_privacy_refuses_a_curve_that_passes_through_a_few_rows(dataset, rng, rows, term):
    x = np.repeat([0, 1, 2, 3], [50, 50, rows, 50])
    data = dataset(x=x, y=rng.normal(size=len(x)))
    with pytest.raises(FitError, match="would give their values away"):
        run(data, 5, x=[{"column": "x", **term}])
    assert run(data, 5, x=["x"]).estimates


def test_privacy_refuses_a_fit_that_one_weight_decides(dataset, rng):
    data = dataset(x=rng.normal(size=100), y=rng.normal(size=100), w=[1e6] + [1] * 99)
    with pytest.raises(FitError, match="cap the weights"):
        run(data, 5, x=["x"], weights="w")


@pytest.mark.parametrize(("start", "extra", "least", "most"), [(1, 0, 0, 3), (5, 0, 0, 0), (1, 2, 28, 30)])
def test_groups_on_different_parts_of_a_curve_differ_only_if_their_curves_do(dataset, rng, start, extra, least, most):
    second, alarms = np.arange(300) >= 150, 0
    for _ in range(30):
        x = rng.uniform(0, 3, 300) + start * second
        data = dataset(x=x, y=x**2 + extra * second * x + rng.normal(size=300), g=np.where(second, "b", "a"))
        section = run(data, x=[{"column": "x", "degree": 2}], by="g")
        (gap,) = (each for each in section.findings if isinstance(each, GroupGap))
        alarms += gap.p_value.estimate < 0.025
    assert least <= alarms <= most


def slope(section):
    return next(each for each in section.estimates if each.quantity == "coefficient" and each.term != "intercept")


def test_a_small_group_without_a_rare_event_is_not_called_different(dataset, rng):
    groups = np.where(np.arange(1030) < 30, "b", "a")
    found = [slope(run(dataset(g=groups, y=rng.random(1030) < 0.04), x=["g"])) for _ in range(100)]
    assert sum(each.low <= 0 <= each.high for each in found) >= 93


def test_common_events_keep_their_hc3_error(dataset, rng):
    x, y = np.arange(200) % 2, rng.random(200) < 0.3
    hc3 = np.sqrt(sum(y[x == side].var() * 100 / 99**2 for side in (0, 1)))
    assert slope(run(dataset(x=x, y=y), x=["x"])).se == pytest.approx(hc3)


def test_privacy_leaves_out_an_average_that_one_heavy_row_decides(regress, dataset, rng):
    x, y, weights = np.linspace(0, 1, 3000), rng.normal(size=3000), np.ones(3000)
    y[1500], weights[1500] = 77, 600

    def dots(min_group):
        found = regress(dataset(x=x, y=y, w=weights), ["x"], weights="w", min_group=min_group)
        marks = [mark for chart in found.blocks(Chart) for panel in chart.panels for mark in panel.marks]
        return np.concatenate([mark.y for mark in marks if isinstance(mark, Dots)])

    assert dots(None).max() > 40
    assert dots(10).max() < 5
