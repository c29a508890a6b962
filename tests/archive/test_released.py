"""An output folder written by version 0.1.0 opens, and its history goes on.

`released/out.tar.gz` holds the runs of `released/sales.yaml` for three nights. Never remake it with later code.
"""

import json
import shutil
import tarfile
from pathlib import Path

import pytest

import reportgen

RELEASED = Path(__file__).parent / "released"
NIGHTS = ["2024-01-21", "2024-01-22", "2024-01-23"]
ANALYSES = ["shape", "model", "spread"]


@pytest.fixture
def runs(tmp_path):
    for name in ("sales.yaml", "feed.csv"):
        shutil.copy(RELEASED / name, tmp_path)
    with tarfile.open(RELEASED / "out.tar.gz") as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path / "out" / "sales"


def stored(runs, night):
    return json.loads((runs / night / "results.json").read_bytes())


def fourth_night(runs):
    reportgen.run(runs.parents[1] / "sales.yaml", out=runs.parent, as_of="2024-01-24", formats=["html", "json"])
    return stored(runs, "latest")


def holds(new, old):
    """Whether everything old is there unchanged. Fields may have been added."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


def values(estimates):
    return {each["analysis"]: each["estimate"] for each in estimates}


@pytest.mark.parametrize("night", NIGHTS)
def test_a_released_run_opens_whole(runs, night):
    opened = json.loads(json.dumps(reportgen.read_results(runs / night / "results.json").to_dict()))
    assert [field for field, value in stored(runs, night).items() if not holds(opened[field], value)] == []


def test_a_fourth_night_continues_the_history_of_each_analysis(runs):
    past = {night: values(each["estimate"] for each in stored(runs, night)["headlines"]) for night in NIGHTS}
    results = fourth_night(runs)
    changes = results["changes"]
    assert (results["as_of"], changes["previous"]) == ("2024-01-24", NIGHTS[-1])
    assert (changes["rows_added"], changes["rows_expired"], changes["spec_changed"]) == (8, 8, False)
    continued = [each for each in changes["headlines"] if each["before"]]
    assert [each["now"]["analysis"] for each in continued] == ANALYSES
    assert values(each["before"] for each in continued) == past[NIGHTS[-1]]
    assert {each["now"]["quantity"] for each in changes["headlines"] if not each["before"]} == {"comparison"}
    assert {run["as_of"]: values(each["estimate"] for each in run["headlines"]) for run in results["history"]} == past
    assert "starts again" not in (runs / "latest" / "report.html").read_text(encoding="utf-8")
    assert [note for note in results["notes"] if note["analysis"] is None] == []


def test_a_fourth_night_leaves_the_old_runs_byte_for_byte(runs):
    def files():
        return {path: path.read_bytes() for night in NIGHTS for path in (runs / night).iterdir()}

    before = files()
    assert fourth_night(runs)["as_of"] == "2024-01-24"
    assert files() == before
