import errno
import itertools
import os
import shutil
import signal
import sys
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from datetime import date, timedelta

import pytest

import reportgen
from reportgen.archive.folders import value_folders
from reportgen.archive.history import read_history
from reportgen.archive.record import read_results
from reportgen.batch import planning
from reportgen.batch.coordinator import record_status, run_specs
from reportgen.batch.workers import Workers, attempt
from reportgen.pipeline import Product
from reportgen.spec.files import read_spec

EXPORTING = {"model": {"kind": "regression", "y": "y", "x": ["x"], "export_rows": True}}


def files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def workers(make):
    def submit(task):
        future = Future()
        future.set_result(make(task))
        return future

    return Workers(submit, 1)


def test_a_rerun_with_nothing_changed_is_skipped(project):
    spec = project.spec()
    assert "1 published" in project.run(spec).stderr
    assert "1 unchanged" in project.run(spec).stderr
    assert project.runs() == ["2024-01-20"]


def test_a_different_result_for_the_same_date_is_kept_beside_the_first(project):
    project.run(project.spec())
    first = files(project.out / "sales/latest")
    project.feed(seed=1)
    project.run("sales.yaml")
    assert (project.runs(), project.latest()) == (["2024-01-20", "2024-01-20.2"], "2024-01-20.2")
    assert files(project.out / "sales/2024-01-20") == first
    assert project.results()["changes"]["previous"] is None


@pytest.mark.parametrize("change", ["spec", "template", "version", "damage", "lost export"])
def test_every_kind_of_change_is_noticed(project, monkeypatch, change):
    template = project.folder / "theme/style.css"
    template.parent.mkdir()
    template.write_text("p {}")
    keys = {"theme": {"templates": "theme"}, "analyses": EXPORTING}
    project.run(project.spec(**keys))
    {
        "spec": lambda: project.spec(seed=1, **keys),
        "template": lambda: template.write_text("h1 {}"),
        "version": lambda: monkeypatch.setitem(reportgen.archive.provenance.versions(), "numpy", "0"),
        "damage": lambda: (project.out / "sales/latest/results.json").write_text("{"),
        "lost export": (project.out / "sales/latest/model-rows.csv").unlink,
    }[change]()
    project.run("sales.yaml")
    assert project.latest() == "2024-01-20.2"


def test_a_backfill_moves_neither_latest_nor_the_status_back(project):
    spec = project.spec()
    project.run(spec, day=20)
    project.run(spec, day=10)
    project.run(project.spec(data={"source": "gone.csv"}), day=11)
    assert (project.runs(), project.latest()) == (["2024-01-10", "2024-01-20"], "2024-01-20")
    assert (project.status()["sales"]["state"], project.status()["sales"]["stale"]) == ("published", False)


def test_tonights_run_takes_latest_back_from_a_mistyped_future_date(project):
    project.run(project.spec(), "--as-of", "2924-01-01")
    project.run("sales.yaml", day=None)
    assert project.latest() == project.status()["sales"]["as_of"] == str(date.today())


def test_a_restored_copy_in_which_latest_is_a_folder_blocks_nothing(project):
    project.run(project.spec(), "--out", "first", day=1)
    shutil.copytree("first", project.out)
    assert project.run("sales.yaml", day=2).exit_code == 0
    assert (project.latest(), project.results()["changes"]["previous"]) == ("2024-01-02", "2024-01-01")


def test_keep_deletes_only_older_runs_and_the_history_outlives_them(project):
    spec = project.spec(keep=2)
    project.run(spec, day=1)
    (project.out / "sales/notes").mkdir()
    for day in (2, 3, 4, 5):
        project.run(spec, day=day)
    assert project.runs() == ["2024-01-04", "2024-01-05"]
    assert (project.out / "sales/notes").is_dir()
    assert len(project.results()["history"]) == 4
    assert "1 unchanged" in project.run(spec, day=5).stderr


def test_a_kill_at_any_step_leaves_whole_runs_and_blocks_nothing(project, monkeypatch):
    project.run(project.spec(analyses=EXPORTING, keep=1), day=19)
    old = files(project.out / "sales/latest")
    shutil.copytree(project.out, "before", symlinks=True)
    source = read_spec(project.folder / "sales.yaml")
    options = planning.Options(date(2024, 1, 20), project.out, frozenset({"json"}))
    # Reading and fitting use threads, which a forked child lacks, so they are done beforehand.
    parts = planning.load_parts(source, options)
    monkeypatch.setattr(planning, "load_parts", lambda *_: parts)
    [(_, task)] = planning.plan(source, options, 0)
    product = attempt(task)

    def night():
        outcomes = list(run_specs([source], options, workers(lambda _: product)))
        record_status(outcomes, options)
        return outcomes[0].exit_code

    def night_killed_at(step):
        steps = itertools.count()

        def before_each_call(frame, event, function):
            is_a_step = event == "c_call" and function.__qualname__ in changes_the_disk
            if is_a_step and next(steps) == step:
                os.kill(os.getpid(), signal.SIGKILL)

        if (child := os.fork()) == 0:
            try:
                sys.setprofile(before_each_call)
                night()
            finally:
                os._exit(0)
        return os.WIFSIGNALED(os.waitpid(child, 0)[1])

    changes_the_disk = {"mkdir", "BufferedWriter.write", "fsync", "rename", "replace", "symlink", "unlink", "rmdir"}
    seen = set()
    for step in itertools.count():
        shutil.rmtree(project.out)
        shutil.copytree("before", project.out, symlinks=True)
        if not night_killed_at(step):
            break
        seen.add((*project.runs(), project.latest()))
        for run in project.runs():
            assert files(project.out / "sales" / run) == (old if run == "2024-01-19" else product.files)
        assert files(project.out / "sales/latest") in (old, product.files)
        assert project.status()["sales"]["as_of"] <= project.latest()
        assert night() == 0
        assert (project.runs(), project.latest()) == (["2024-01-20"], "2024-01-20")
    assert len(seen) == 4  # Before the new run, before the switch, before the old run goes, and after.


@pytest.mark.parametrize("failing", [1, 2, 3])
def test_a_full_disk_withholds_the_report_and_leaves_the_last_one(project, monkeypatch, failing):
    project.run(project.spec(analyses=EXPORTING), day=19)
    before, calls = files(project.out / "sales/latest"), itertools.count(1)

    def fsync(descriptor):
        if next(calls) == failing:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync)
    done = project.run("sales.yaml")
    assert (done.exit_code, "No space left on device" in done.stderr) == (1, True)
    assert (project.runs(), files(project.out / "sales/latest")) == (["2024-01-19"], before)
    assert not (project.out / "sales/.staging").exists()
    assert project.status()["sales"]["stale"]
    assert project.run("sales.yaml").exit_code == 0


@pytest.mark.parametrize(("seeds", "runs"), [((0, 0), 1), ((0, 1), 2)])
def test_two_runs_at_once_are_never_mixed(project, seeds, runs):
    together = threading.Barrier(2, timeout=30)
    options = planning.Options(date(2024, 1, 20), project.out, frozenset({"json"}))

    def make(task):
        product = attempt(task)
        together.wait()
        marks = {f"{number}.txt": str(task.origin.seed).encode() for number in range(20)}
        return Product(product.results, product.files | marks)

    def night(source):
        return list(run_specs([source], options, workers(make)))

    with ThreadPoolExecutor(2) as pool:
        outcomes = list(pool.map(night, [read_spec(project.spec(seed=seed)) for seed in seeds]))
    assert [outcome.exit_code for [outcome] in outcomes] == [0, 0]
    assert len(project.runs()) == runs
    for run in project.runs():
        marks = [path.read_text() for path in (project.out / "sales" / run).glob("*.txt")]
        assert marks == [str(project.results(run=run)["provenance"]["seed"])] * 20


def test_values_get_folders_that_neither_escape_nor_collide(tmp_path):
    plain = ["EWR", "New York", "São Paulo", "東京", "1.5"]
    awkward = ["ewr", "..", ".", "../up", "/abs", "a/b", "a\\b", "a:b", "latest", "LATEST", "2024-01-20", "", "nul"]
    awkward += ["x" * 400, "x" * 401, "a\nb", "a.", ".staging", "-rf"]
    folders = value_folders(plain + awkward, tmp_path)
    assert [folders[value] for value in plain] == plain
    assert len({folder.lower() for folder in folders.values()}) == len(folders)
    for value in awkward:
        (tmp_path / folders[value]).mkdir()
        assert (tmp_path / folders[value]).resolve().parent == tmp_path
        assert "~" in folders[value]


def test_a_value_keeps_its_folder_when_a_twin_comes_or_goes(tmp_path):
    (tmp_path / value_folders(["north"], tmp_path)["north"]).mkdir()
    both = value_folders(["North", "north"], tmp_path)
    assert both["north"] == "north"
    (tmp_path / both["North"]).mkdir()
    (tmp_path / "north").rmdir()
    assert value_folders(["North"], tmp_path) == {"North": both["North"]}


def test_a_mistyped_year_does_not_hold_latest_for_ever(project):
    spec = project.spec()
    project.run(spec, "--as-of", "2204-01-20", day=None)
    project.run(spec, day=21)
    assert (project.latest(), project.runs()) == ("2024-01-21", ["2024-01-21", "2204-01-20"])


def test_a_date_just_ahead_holds_neither_latest_nor_the_status_nor_a_kept_place(project):
    ahead = date.today() + timedelta(3)
    for name in ("sales", "other"):
        project.run(project.spec(name, keep=2), "--as-of", ahead, day=None)
    for day in (20, 21):
        project.run("sales.yaml", day=day)
    assert (project.latest(), project.runs()) == ("2024-01-21", ["2024-01-20", "2024-01-21", str(ahead)])
    assert (project.status()["sales"]["attempted"], project.status()["sales"]["stale"]) == ("2024-01-21", False)


@pytest.mark.parametrize("day", [20, 21])
def test_a_slow_run_on_older_data_takes_neither_latest_nor_the_history(project, day):
    spec, options = project.spec(), planning.Options(date(2024, 1, 20), project.out, frozenset({"json"}))

    def overtaken(task):
        project.feed(seed=1)
        project.run(spec, day=day)
        return attempt(task)

    record_status(list(run_specs([read_spec(spec)], options, workers(overtaken))), options)
    assert len(project.runs()) == 2
    assert project.latest() == project.status()["sales"]["attempted"] == f"2024-01-{day}"
    assert "1 unchanged" in project.run(spec, day=day).stderr
    assert read_history(project.out / "sales", date(2024, 1, 22), None).previous == read_results(
        project.out / "sales/latest"
    )


@pytest.mark.parametrize("left", ["nothing", "a file", "a copy", "only a copy"])
def test_a_folder_restored_without_its_links_gets_them_back(project, left):
    project.run(project.spec(for_each="site"), project.spec("other"), "--jobs", 1, day=1)
    for link in list(project.out.glob("**/latest")):
        run = link.resolve()
        link.unlink()
        if left == "a file":
            link.write_text(run.name)
        elif left != "nothing":
            (shutil.copytree if left == "a copy" else shutil.move)(run, link)
    assert project.run("other.yaml", day=2).exit_code == 0
    assert project.latest("sales/north") == project.status()["sales/north"]["as_of"] == "2024-01-01"
    assert project.results("other")["changes"]["previous"] == "2024-01-01"
    assert not list(project.out.glob("**/latest~*"))
