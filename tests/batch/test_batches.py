import logging
import os
import signal
import subprocess
import sys
from datetime import date

import pytest

import reportgen
from reportgen import pipeline
from reportgen.batch import planning
from reportgen.batch.coordinator import run_specs
from reportgen.batch.workers import Workers, cluster, processes, this_process
from reportgen.installation import own_version
from reportgen.spec.files import read_spec

CURVE = {"bend": {"kind": "curve", "y": "y", "x": "x"}}


def published(out):
    return {str(path.relative_to(out)): path.read_bytes() for path in out.glob("**/2024-*/*")}


def test_one_failure_stops_no_other_report_and_the_gravest_sets_the_exit_code(project):
    alerting = {"model": project.model | {"alert": {"quantity": "rows", "above": 1}}}
    good, alert = project.spec("good"), project.spec("alert", analyses=alerting)
    withheld, wrong = project.spec("withheld", data={"source": "no.csv"}), project.spec("wrong", seed="x")
    done = project.run(wrong, withheld, alert, good)
    assert done.exit_code == 2
    assert done.stderr.endswith("1 invalid, 1 withheld, 2 published, 1 with an alert. Not made: withheld, wrong.\n")
    assert done.stdout == ""
    assert [project.run(*specs).exit_code for specs in ([withheld, alert], [alert, good], [good])] == [1, 3, 0]


def test_for_each_reads_the_data_once(project, monkeypatch):
    loads, load = [], planning.load
    monkeypatch.setattr(planning, "load", lambda *a, **k: loads.append(1) or load(*a, **k))
    project.run(project.spec(for_each="site", title="Sales in {site}"))
    assert [project.results(f"sales/{site}")["title"] for site in ("north", "south")] == [
        "Sales in north",
        "Sales in south",
    ]
    assert loads == [1]


def test_a_value_takes_its_place_in_the_authors_text_and_stays_text(project):
    project.feed(sites=["*a* {model.sigma}"])
    spec = project.spec(for_each="site", text="Sales at {site} held up.")
    reportgen.run(spec, out="out", formats="html")
    [page] = project.out.glob("sales/*~*/latest/report.html")
    assert "Sales at *a* {model.sigma} held up." in page.read_text("utf-8")


def test_specs_of_one_name_never_share_a_folder(project):
    first, second = project.spec("a/sales"), project.spec("b/sales", title="Other")
    done = project.run(first, second)
    assert (done.exit_code, done.stderr.count("has the same name as")) == (2, 2)
    assert project.run(first).exit_code == 0
    done = project.run(second)
    assert (done.exit_code, "holds the reports of another spec, a/sales.yaml" in done.stderr) == (2, True)
    assert project.results()["title"] == project.status()["sales"]["title"] == "Sales"
    first.unlink()
    assert project.run(second).exit_code == 0


def test_an_unexpected_exception_fails_only_its_report(project, monkeypatch):
    make = pipeline.make
    monkeypatch.setattr(pipeline, "make", lambda task: 1 / 0 if task.value == "north" else make(task))
    with this_process() as workers:
        outcomes = list(run_specs([read_spec(project.spec(for_each="site"))], planning.Options(date.today()), workers))
    assert [outcome.verb for outcome in outcomes] == ["withheld", "published"]
    assert "ZeroDivisionError" in outcomes[0].messages[0]


class Fatal:
    """Ends the process that unpickles it, as the system does when memory runs out."""

    def __reduce__(self):
        return signal.raise_signal, (signal.SIGKILL,)


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_worker_that_dies_fails_only_its_own_report(project, jobs):
    project.feed(sites="abcd")
    with processes(jobs, draws=False) as real:
        workers = Workers(lambda task: real.submit(Fatal() if task.value == "b" else task), real.room)
        outcomes = list(run_specs([read_spec(project.spec(for_each="site"))], planning.Options(date.today()), workers))
    assert {o.target.value: o.exit_code for o in outcomes} == {"a": 0, "b": 1, "c": 0, "d": 0}


def test_one_job_two_jobs_and_dask_give_the_same_bytes(project):
    distributed = pytest.importorskip("distributed")
    specs = [project.spec("sites", for_each="site", analyses=CURVE), project.spec("all", analyses=CURVE)]
    project.run(*specs, "--jobs", 1, "--out", "one")
    project.run(*reversed(specs), "--jobs", 2, "--out", "two")
    with distributed.LocalCluster(n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address=None) as dask:
        assert project.run(*specs, "--scheduler", dask.scheduler_address, "--out", "dask").exit_code == 0
    one, two, elsewhere = (published(project.folder / name) for name in ("one", "two", "dask"))
    assert len(one) == 4
    assert one == two == elsewhere


def test_the_files_do_not_depend_on_jobs_time_zone_or_working_folder(project):
    spec = project.spec("specs/sales", analyses=CURVE, data={"date": "date", "window": "10 days"})
    # The first is made in one process, and the second in a worker.
    calls = [
        (project.folder, [spec, "--jobs", "2"], "Pacific/Auckland"),
        (project.folder / "specs", [project.folder / spec, "missing.yaml", "--jobs", "1"], "America/Lima"),
    ]
    for number, (folder, arguments, zone) in enumerate(calls):
        out = ["--out", project.folder / f"out{number}", "--as-of", "2024-01-30"]
        command = [sys.executable, "-m", "reportgen", "run", *arguments, *out]
        subprocess.run(command, cwd=folder, env=os.environ | {"TZ": zone}, capture_output=True, check=False)
    first, second = published(project.folder / "out0"), published(project.folder / "out1")
    assert sorted(name.rpartition("/")[2] for name in first) == ["report.html", "report.pdf", "results.json"]
    assert first == second
    assert not any(project.folder.name.encode() in content for content in first.values())


@pytest.mark.parametrize("lost", ["workers", "scheduler"])
def test_a_lost_cluster_withholds_only_what_it_was_handed(project, monkeypatch, lost):
    distributed = pytest.importorskip("distributed")
    monkeypatch.setattr("reportgen.batch.workers.CLUSTER_PATIENCE", 2)
    project.feed(sites="abcd")
    with (
        distributed.LocalCluster(n_workers=1, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as dask,
        cluster(dask.scheduler_address) as workers,
    ):
        if lost == "workers":
            dask.sync(dask.scale_down, list(dask.workers))
        else:
            dask.close()
        outcomes = list(run_specs([read_spec(project.spec(for_each="site"))], planning.Options(date.today()), workers))
    verbs = {outcome.target.value: outcome.verb for outcome in outcomes}
    assert (verbs["a"], verbs["c"], verbs["d"]) == ("withheld", "published", "published")
    assert "no worker for 2 seconds" in outcomes[0].messages[0]


def test_a_long_tmpdir_stops_no_batch(project):
    (folder := project.folder / ("t" * 150)).mkdir()
    command = [sys.executable, "-m", "reportgen", "run", project.spec("a"), project.spec("b"), "--jobs", "2"]
    done = subprocess.run([*command, "--format", "json"], env=os.environ | {"TMPDIR": str(folder)}, capture_output=True)
    assert (done.returncode, b"2 published" in done.stderr) == (0, True)


def test_labels_are_abridged_and_cannot_turn_the_text_around(project):
    project.feed(sites=["a\u202eb\u2067c", "W" * 20_000 + "end"])
    spec = project.spec(columns={"y": {"label": "Pay\u202e"}}, analyses={"m": project.model | {"x": ["x", "site"]}})
    reportgen.run(spec, out="out")
    page = (project.out / "sales/latest/report.html").read_text("utf-8")
    assert ("abc" in page, "W…W" in page, "Wend" in page) == (True, True, True)
    assert not any(text in page for text in ("\u202e", "\u2067", "W" * 300))


def test_a_missing_glyph_is_refused_when_logging_is_off(project):
    logging.disable()
    try:
        with pytest.raises(reportgen.OutputError, match=r"U\+10FFFD"):
            reportgen.run(project.spec(title="Sales \U0010fffd"), out="out")
    finally:
        logging.disable(logging.NOTSET)


def test_the_version_is_found_under_any_distribution_name(project, monkeypatch):
    version = project.call("--version").stdout.split()[-1]
    monkeypatch.setattr("reportgen.installation.DISTRIBUTION", "not-installed")
    assert own_version() == reportgen.run(project.spec()).provenance.versions["reportgen"] == version
