"""A small project to run: a feed of daily rows, and specs on it."""

import json
import os
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path

# Tests run side by side, and their matrices are small.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np
import pytest
import yaml
from click.testing import CliRunner

MODEL = {"kind": "regression", "y": "y", "x": ["x"]}


@dataclass
class Project:
    """The working folder of a test, with `feed.csv` in it and its reports in `out`."""

    folder: Path
    model = MODEL

    @property
    def out(self):
        return self.folder / "out"

    def feed(self, days=40, sites=("north", "south"), rows=6, slope=lambda day: 2.0, seed=0):
        """Write `rows` rows for each site on each day from 1 January 2024. Earlier days do not depend on `days`."""
        rng = np.random.default_rng(seed)
        lines = ["id,date,site,x,y"]
        for day in range(days):
            for site in sites:
                for x in rng.uniform(1, 10, rows):
                    y = 5 + slope(day) * x + rng.normal()
                    lines.append(f'r{len(lines)},{date(2024, 1, 1) + timedelta(day)},"{site}",{x:.4f},{y:.4f}')
        (self.folder / "feed.csv").write_text("\n".join(lines) + "\n", encoding="utf-8")

    def spec(self, name="sales", data=None, **keys):
        """Write a spec that regresses y on x unless told otherwise, and return its path."""
        path = Path(f"{name}.yaml")
        path.parent.mkdir(exist_ok=True)
        data = {"source": os.path.relpath("feed.csv", path.parent)} | (data or {})
        content = {"title": "Sales", "data": data, "resamples": 99, "analyses": {"model": MODEL}} | keys
        path.write_text(yaml.safe_dump(content, sort_keys=False), encoding="utf-8")
        return path

    def call(self, *arguments):
        """Call the command line in this process."""
        from reportgen.cli.commands import commands

        return CliRunner().invoke(commands, list(map(str, arguments)), catch_exceptions=False)

    def run(self, *arguments, day=20):
        """Publish JSON as of this day of January 2024."""
        as_of = [] if day is None else ["--as-of", date(2024, 1, 1) + timedelta(day - 1)]
        return self.call("run", "--out", "out", "--format", "json", *as_of, *arguments)

    def results(self, report="sales", run="latest"):
        return json.loads((self.out / report / run / "results.json").read_bytes())

    def runs(self, report="sales"):
        return sorted(path.name for path in (self.out / report).glob("[0-9]*"))

    def latest(self, report="sales"):
        return (self.out / report / "latest").readlink().name

    def status(self):
        return {entry["folder"]: entry for entry in json.loads((self.out / "status.json").read_bytes())["reports"]}


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    project = Project(tmp_path)
    project.feed()
    return project
