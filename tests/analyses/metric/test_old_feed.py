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
