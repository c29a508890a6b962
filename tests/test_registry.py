"""Kinds of analysis from other packages. The one tested is the architecture page's own."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

PAGE = (Path(__file__).parents[1] / "docs/architecture.md").read_text("utf-8")
FILES = dict(re.findall(r"```\w+\n# ([\w.]+)\n(.*?)```", PAGE, re.DOTALL))
DOUBLING = {"a": {"kind": "doubling", "y": "y", "x": "x"}}


@pytest.fixture
def installed(project, tmp_path):
    """Lays the package out as an installer does, and runs the command line with it on the path."""
    site = tmp_path / "site"
    record = site / "doubling-1.0.dist-info"
    record.mkdir(parents=True)
    (record / "METADATA").write_text("Metadata-Version: 2.1\nName: doubling\nVersion: 1.0\n")
    entry_points = FILES["pyproject.toml"].replace("project.entry-points.", "").replace('"', "")
    (record / "entry_points.txt").write_text(entry_points)
    for name in ("doubling.py", "doubling.yaml"):
        (site / name).write_text(FILES[name], "utf-8")

    def run(*arguments):
        command = [sys.executable, "-m", "reportgen", "run", "--out", "out", *map(str, arguments)]
        return subprocess.run(command, env=os.environ | {"PYTHONPATH": str(site)}, capture_output=True, text=True)

    run.module = site / "doubling.py"
    return run


def doubling(project):
    return next(each for each in project.results()["estimates"] if each["quantity"] == "doubling")


def test_an_installed_kind_is_fitted_worded_and_drawn(project, installed):
    done = installed(project.spec(analyses=DOUBLING), "--format", "html")
    assert done.returncode == 0, done.stderr
    # y rises by 2 for each unit of x, whose median is about 5.5.
    assert doubling(project)["estimate"] == pytest.approx(11, abs=0.6)
    (finding,) = project.results()["findings"]
    assert (finding["code"], finding["clear"]) == ("doubling", True)
    assert re.fullmatch(r"It differs by \+1\d.* \(95% range .*\)\.", finding["text"])
    assert "<svg" in (project.out / "sales/latest/report.html").read_text("utf-8")
    assert project.results()["provenance"]["versions"]["doubling"] == "1.0"


def test_it_gets_privacy_without_asking(project, installed):
    installed(project.spec(analyses=DOUBLING, privacy={"min_group": 10}), "--format", "html")
    assert doubling(project)["estimate"] == round(doubling(project)["estimate"], 2)
    assert "Grey dots are single rows" not in (project.out / "sales/latest/report.html").read_text("utf-8")


def test_a_change_to_its_code_makes_the_report_again(project, installed):
    spec = project.spec(analyses=DOUBLING)
    installed(spec, "--format", "json")
    installed.module.write_text(FILES["doubling.py"].replace("2 * usual", "1.5 * usual"))
    installed(spec, "--format", "json")
    assert doubling(project)["estimate"] == pytest.approx(5.5, abs=0.4)


def test_a_kind_that_looks_back_sees_the_rows_before_its_window(project, installed):
    looking = FILES["doubling.py"].replace("    def columns", "    looks_back = True\n\n    def columns")
    counted = "    print(json.dumps([len(dataset), str(context.window[0])]))\n    sample ="
    installed.module.write_text("import json\n" + looking.replace("    sample =", counted))
    spec = project.spec(analyses=DOUBLING, data={"date": "date", "window": "10 days"})
    done = installed(spec, "--format", "json", "--as-of", "2024-01-30", "--quiet")
    assert json.loads(done.stdout) == [30 * 12, "2024-01-21"]


def test_a_broken_package_stops_no_other_spec(project, installed):
    installed.module.write_text("import nothing_of_this_name")
    done = installed(project.spec(), "--format", "json")
    assert done.returncode == 0
    assert "doubling:KIND is left out" in done.stderr
