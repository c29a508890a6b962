import numpy as np
import pandas as pd
import pytest

import reportgen


@pytest.mark.parametrize(("as_of", "when"), [("2017-09-01", "31 August,"), ("2027-01-04", "31 August 2017,")])
def test_a_period_long_past_is_told_with_its_year(as_of, when):
    days = pd.date_range(end="2017-08-31", periods=90)
    frame = pd.DataFrame({"day": days, "y": np.random.default_rng(0).normal(50, 2, 90)})
    spec = {"data": {"date": "day"}, "analyses": {"a": {"kind": "metric", "y": "y"}}}
    assert f"on Thursday {when}" in reportgen.run(spec, frame, as_of=as_of).findings[0].heading


def test_an_exceptional_week_fires_on_its_first_night_alone(tmp_path):
    days = pd.date_range("2024-01-01", "2024-12-01")
    y = np.random.default_rng(0).normal(50, 2, len(days)) + 30 * (days >= "2024-11-25")
    metric = {"kind": "metric", "y": "y", "period": "week", "alert": "unusual"}
    spec, frame = {"data": {"date": "day"}, "analyses": {"a": metric}}, pd.DataFrame({"day": days, "y": y})
    nights = [reportgen.run(spec, frame, tmp_path, as_of=f"2024-12-0{day}", formats="json") for day in (2, 3, 4)]
    assert [each.alerts[0].fired for each in nights] == [True, False, False]
    assert {each.findings[0].code for each in nights} == {"metric.exceptional"}
