import numpy as np
import pandas as pd
import pytest

import reportgen


@pytest.fixture
def frame(project):
    return pd.read_csv("feed.csv")


def test_a_mapping_and_a_frame_give_results_and_write_nothing(project, frame):
    results = reportgen.run({"analyses": {"model": project.model}, "level": np.float64(0.9)}, data=frame)
    slope = results.estimate("model", "coefficient", term="x")
    assert slope.estimate == pytest.approx(np.polyfit(frame.x, frame.y, 1)[0])
    assert len(results.to_frame().query("quantity == 'coefficient'")) == 2
    assert [path.name for path in project.folder.iterdir()] == ["feed.csv"]
    with pytest.raises(KeyError, match=r"There are .*model\.coefficient"):
        results.estimate("model", "slope")


def test_what_is_returned_is_what_is_published(project):
    results = reportgen.run(project.spec(), out="out", as_of="2024-01-20", formats=["json"])
    assert results.to_dict() == project.results()
    assert results == reportgen.read_results("out/sales/latest")


def test_a_frame_takes_the_place_of_the_source(project, frame):
    assert reportgen.run(project.spec(), data=frame.head(50)).estimate("model", "rows").estimate == 50


def test_for_each_gives_results_by_value_and_a_failure_loses_no_other(project, frame):
    spec = project.spec(for_each="site", data={"expect": {"min_rows": 100}})
    assert list(reportgen.run(spec)) == ["north", "south"]
    with pytest.raises(reportgen.PartlyWithheld) as caught:
        reportgen.run(spec, data=frame[(frame.site == "north") | (frame.index < 60)])
    assert list(caught.value.results) == ["north"]
    assert isinstance(caught.value.errors["south"], reportgen.DataError)


def test_faults_are_raised_by_kind(project, frame):
    with pytest.raises(reportgen.SpecError, match=r"^spec: unknown key 'sede'\. Did you mean 'seed'\?$"):
        reportgen.run({"analyses": {"a": project.model}, "sede": 1}, data=frame)
    with pytest.raises(reportgen.SpecError, match="must be a pandas DataFrame"):
        reportgen.run(project.spec(), data="feed.csv")
    with pytest.raises(reportgen.DataError, match="'x'"):
        reportgen.run(project.spec(), data=frame.drop(columns="x"))
    with pytest.raises(reportgen.FitError, match=r"^analyses\.model: "):
        reportgen.run(project.spec(), data=frame.head(1))


def test_no_number_depends_on_the_other_analyses_or_their_order(project, frame):
    frame["x"] = frame.x.round()
    analyses = {
        "model": project.model | {"inference": "pairs"},
        "spread": {"kind": "distribution", "y": "y", "by": "x"},
    }
    alone = [reportgen.run({"analyses": {name: keys}, "resamples": 99}, frame) for name, keys in analyses.items()]
    together = reportgen.run({"analyses": dict(reversed(analyses.items())), "resamples": 99}, frame)
    assert set(together.estimates) == {estimate for results in alone for estimate in results.estimates}
