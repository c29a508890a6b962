import numpy as np
import pandas as pd

import reportgen


def test_a_season_does_not_take_in_a_random_walk_and_leave_a_false_trend():
    spec = {"resamples": 199, "data": {"date": "day"}, "analyses": {"a": {"kind": "curve", "y": "y", "x": "day"}}}
    days, errors = pd.date_range("2020-01-01", periods=800), []
    for seed in range(12):
        frame = pd.DataFrame({"day": days, "y": np.random.default_rng([seed, 7]).normal(size=800).cumsum()})
        errors.append(reportgen.run(spec, frame).estimate("a", "comparison", term="day").se)
    # Between its 10th and 90th percentiles a walk moves by the root of the steps.
    assert np.mean(np.array(errors) > 0.6 * np.sqrt(640)) > 0.8
