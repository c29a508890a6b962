"""Whole reports as a reader gets them: the records, the page, and each chart as it is handed to drawing."""

import json
import pkgutil
import sys
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest
from bs4 import BeautifulSoup

import reportgen


@dataclass
class Published:
    folder: Path
    results: dict
    page: BeautifulSoup
    charts: list

    @property
    def records(self):
        return self.results["estimates"]


@pytest.fixture(scope="session")
def publish(tmp_path_factory):
    """Publish a spec as HTML and JSON. This is the only place that knows how charts reach the drawing."""
    draw = import_module("reportgen.render.charts.figures").chart_view
    # A module first imported during a run would keep that run's spy for good.
    for module in pkgutil.walk_packages(import_module("reportgen.render").__path__, "reportgen.render."):
        import_module(module.name)

    def run(spec, data=None):
        charts = {}

        def spy(chart, *arguments, **options):
            charts[id(chart)] = chart
            return draw(chart, *arguments, **options)

        out = tmp_path_factory.mktemp("out")
        with pytest.MonkeyPatch.context() as patch:
            # A module that imports the function by name holds its own reference to it.
            for name, module in list(sys.modules.items()):
                if name.startswith("reportgen.") and vars(module).get("chart_view") is draw:
                    patch.setattr(module, "chart_view", spy)
            reportgen.run(spec, data=data, out=out, as_of="2024-06-01", formats=["html", "json"])
        (folder,) = out.glob("*/latest")
        page = BeautifulSoup((folder / "report.html").read_text(encoding="utf-8"), "html.parser")
        for unread in page.select("style, script, svg"):
            unread.decompose()
        return Published(folder, json.loads((folder / "results.json").read_bytes()), page, list(charts.values()))

    return run


@pytest.fixture
def rng():
    return np.random.default_rng(0)
