"""The example specs say what their snapshots say. `UPDATE_SNAPSHOTS=1 pytest tests/contract` rewrites those."""

import os
import re
from pathlib import Path

import pytest
import yaml

SPECS = sorted((Path(__file__).parents[2] / "specs").glob("*.yaml"))
SNAPSHOTS = Path(__file__).parent / "snapshots"
WORDS = "h1, h2, h3, .kicker, .lead, .title, .note, .flag"


def quick(path):
    """The spec with fewer resamples and simulated samples."""
    spec = yaml.safe_load(path.read_text(encoding="utf-8")) | {"resamples": 199}
    if "data" in spec:
        spec["data"]["source"] = str(path.parent / spec["data"]["source"])
    for analysis in spec["analyses"].values():
        if analysis["kind"] == "simulation":
            analysis |= {"samples": 20, "n": 60, "sizes": [30, 60]}
    return spec


@pytest.mark.parametrize("path", SPECS, ids=lambda path: path.stem)
def test_an_example_reads_as_its_snapshot(publish, path):
    report = publish(quick(path))
    lines = [
        ("\n# " if part.name == "h2" else "") + " ".join(part.get_text().split()) for part in report.page.select(WORDS)
    ]
    text, snapshot = "\n".join(lines) + "\n", SNAPSHOTS / f"{path.stem}.txt"
    if os.environ.get("UPDATE_SNAPSHOTS"):
        snapshot.write_text(text, encoding="utf-8")
    assert report.charts
    assert not re.search(r"\b(nan|inf|None)\b", text)
    assert text == snapshot.read_text(encoding="utf-8")


def test_the_examples_ask_for_every_optional_figure():
    asked = {name for path in SPECS for each in quick(path)["analyses"].values() for name in each.get("figures", ())}
    assert asked >= {"graded", "refits", "means", "variance", "prediction", "dfbetas", "without_row"}
