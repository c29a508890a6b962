"""The spec that `reportgen init` prints."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml

import reportgen
from reportgen.data.starter import starter_spec
from reportgen.errors import DataError


@pytest.fixture
def frame(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(0)
    size = rng.uniform(20, 90, 60).round(1)
    columns = {
        "order_id": np.arange(60),
        "year": 2024,
        "Price, {net}: $": (3 * size + rng.normal(0, 9, 60)).round(2),
        "size": size,
        "twice": 2 * size,
        "no": rng.choice(["a", "b"], 60),
        "hour": ["TBD", *rng.integers(24, size=59)],
    }
    return pd.DataFrame(columns)


@pytest.mark.parametrize("name", ["my {sales}.csv", "sales.xlsx"])
def test_the_starter_runs_as_it_is_on_awkward_data(frame, name):
    (frame.to_csv if name.endswith("csv") else frame.to_excel)(name, index=False)
    text = starter_spec(Path(name))
    spec = yaml.safe_load(text)
    assert spec["data"]["id"] == "order_id"
    assert spec["analyses"]["trend"] == {"kind": "curve", "y": "Price, {net}: $", "x": "size"}
    assert spec["analyses"]["model"]["x"] == ["size"]
    assert "# Not used:" in text
    Path("spec.yaml").write_text(text + "resamples: 199\n")
    assert reportgen.run("spec.yaml").estimate("model", "coefficient", term="size").estimate == pytest.approx(
        3, abs=0.2
    )


def test_a_file_of_categories_gets_their_distribution(frame):
    frame[["no"]].to_csv("a.csv", index=False)
    Path("spec.yaml").write_text(starter_spec(Path("a.csv")))
    assert reportgen.run("spec.yaml").estimate("spread", "rows").estimate == 60


def test_a_file_with_no_usable_number_is_refused_with_the_cause(tmp_path):
    (tmp_path / "a.csv").write_text("name;y\na;1.037\nb;2.500\n")
    with pytest.raises(DataError, match=r"data\.decimal"):
        starter_spec(tmp_path / "a.csv")


def test_a_title_with_a_comma_is_not_taken_for_the_header(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("Sales, by site\nsite,cost,price\n" + "".join(f"s{n % 3},{n}.5,{n * n}.25\n" for n in range(40)))
    assert "price" in starter_spec(path)


def test_the_outcome_is_the_one_asked_for_or_else_the_likely_one(frame):
    frame = frame.assign(churn=np.where(frame["size"] > 60, "yes", "no"))
    frame.to_csv("a.csv", index=False)
    assert yaml.safe_load(starter_spec(Path("a.csv")))["analyses"]["spread"]["y"] == "churn"
    assert yaml.safe_load(starter_spec(Path("a.csv"), "Size"))["analyses"]["spread"]["y"] == "size"
    with pytest.raises(DataError, match="Did you mean 'size'"):
        starter_spec(Path("a.csv"), "sise")


@pytest.mark.parametrize("age", [1, 900])
def test_dated_rows_start_with_metrics_and_a_live_feed_has_a_window(frame, age):
    rng = np.random.default_rng(1)
    days = pd.Timestamp.today().normalize() - pd.to_timedelta(age + rng.integers(120, size=3000), "D")
    rows = {"day": days, "region": rng.choice(["n", "s"], 3000), "revenue": rng.gamma(9, 5, 3000).round(2)}
    pd.DataFrame(rows).to_csv("a.csv", index=False)
    Path("spec.yaml").write_text(text := starter_spec(Path("a.csv")))
    assert yaml.safe_load(text)["data"].get("window") == ("90 days" if age == 1 else None)
    assert reportgen.run("spec.yaml").findings[0].code.startswith("metric.")
