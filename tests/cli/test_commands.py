import json
import subprocess
import sys

import pytest


def alerting(project, **alert):
    return project.spec(analyses={"model": project.model | {"x": ["x", "site"], "alert": alert}})


def test_check_and_help_import_nothing_heavy(project):
    script = """
import sys
from reportgen.cli.commands import commands
for arguments in (["--help"], ["check", "sales.yaml"]):
    try:
        commands(arguments)
    except SystemExit as exit:
        assert not exit.code
    heavy = set(sys.argv[1:])
    heavy |= {"numpy", "scipy", "pydantic"} if "--help" in arguments else set()
    assert not heavy & sys.modules.keys(), heavy & sys.modules.keys()
"""
    project.spec(analyses={"a": project.model, "b": {"kind": "curve", "y": "y", "x": "x"}}, data={"where": "x > 1"})
    subprocess.run([sys.executable, "-c", script, "pandas", "matplotlib", "weasyprint"], check=True)


def test_check_reads_the_data_only_when_asked_and_writes_nothing(project):
    spec = project.spec(columns={"y": {"range": [0, 1]}})
    assert project.call("check", spec).exit_code == 0
    assert project.call("check", "--data", spec).exit_code == 1
    assert project.call("check", "--data", project.spec()).stderr == "valid     sales.yaml: 480 of 480 rows\n"
    assert project.call("check", project.spec(seed="x")).exit_code == 2
    assert sorted(path.name for path in project.folder.iterdir()) == ["feed.csv", "sales.yaml"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["gone.yaml"], "gone.yaml: the spec cannot be read"),
        (["empty"], "empty: this is a folder, with no spec to run"),
        (["sales.yaml", "--format", "docx"], "'docx' is not a format"),
        (["sales.yaml", "--as-of", "20/1/2024"], "--as-of"),
        (["sales.yaml", "--jobs", "0"], "--jobs"),
        (["sales.yaml", "--out", "feed.csv"], "is a file"),
    ],
)
def test_a_wrong_call_exits_with_2_and_writes_nothing(project, arguments, message):
    project.spec()
    (project.folder / "empty").mkdir()
    done = project.run(*arguments)
    assert (done.exit_code, message in done.stderr, project.out.exists()) == (2, True, False)


def test_an_alert_fires_with_exit_code_3_and_again_when_the_run_is_skipped(project):
    assert project.run(alerting(project, quantity="coefficient", term="x", above=3, below=1)).exit_code == 0
    spec = alerting(project, quantity="coefficient", term="x", above=1.5)
    for verb in ("published", "unchanged"):
        done = project.run(spec, "--quiet")
        assert (done.exit_code, verb in done.stderr, "above the threshold of 1.5" in done.stderr) == (3, True, True)
    assert project.results()["alerts"][0]["fired"]
    assert project.status()["sales"]["state"] == "alert"


def test_an_alert_with_no_estimate_does_not_pass_in_silence(project):
    done = project.run(alerting(project, quantity="coefficient", term="site=west", above=1))
    assert (done.exit_code, "could not be checked" in done.stderr) == (3, True)
    assert any("could not be checked" in note["text"] for note in project.results()["notes"])


def test_a_quiet_run_that_goes_well_prints_nothing(project):
    assert project.run(project.spec(), "--quiet").output == ""


def test_the_starter_spec_runs(project):
    (project.folder / "sales.yaml").write_text(project.call("init", "feed.csv").stdout, encoding="utf-8")
    assert project.run("sales.yaml", day=40).exit_code == 0


def test_the_schema_describes_every_key(project):
    schema = json.loads(project.call("schema").stdout)
    models = {"Spec": schema, **schema["$defs"]}
    keys = {
        f"{name}.{key}": keys for name, model in models.items() for key, keys in model.get("properties", {}).items()
    }
    assert "Curve.fit" in keys
    assert [name for name, key in keys.items() if not key.get("description")] == []
