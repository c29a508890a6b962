import json
import shutil
import subprocess
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import reportgen
from reportgen.archive import history
from reportgen.archive.changes import difference
from reportgen.results.estimates import Estimate

WINDOW = {"date": "date", "window": "10 days"}
FROZEN = Path(__file__).parent / "format-1.json"


def night(project, day, **keys):
    """The results of a run as of this day of January."""
    spec = project.spec(**keys)
    return reportgen.run(spec, out=project.out, as_of=date(2024, 1, day), formats="json")


def notes(results):
    return " ".join(note.text for note in results.notes)


def test_a_run_says_what_changed_since_the_previous_date(project):
    first = night(project, 20, data=WINDOW)
    second = night(project, 21, data=WINDOW)
    changes = second.changes
    assert first.changes.previous is None
    assert (changes.previous, changes.rows_added, changes.rows_expired) == (date(2024, 1, 20), 12, 12)
    assert (changes.data_changed, changes.spec_changed, changes.software_changed) == (True, False, False)
    assert changes.headlines[0].before == first.changes.headlines[0].now
    again = night(project, 21, data=WINDOW, seed=1).changes
    assert (again.previous, again.spec_changed) == (date(2024, 1, 20), True)


def test_a_first_run_is_tested_against_the_window_before_it(project):
    project.feed(slope=lambda day: 2 if day < 20 else 2.5)
    results = night(project, 30, data=WINDOW)
    [movement] = results.changes.headlines
    feed = pd.read_csv("feed.csv")
    then = feed[feed.date.between("2024-01-11", "2024-01-20")]
    assert results.changes.earlier_window == (date(2024, 1, 11), date(2024, 1, 20))
    # Both windows are compared between tonight's two levels of x. The earlier window's own lie 2% closer together,
    # and allowing for the date moves its slope by a tenth of that.
    span = np.ptp(np.quantile(feed.x[feed.date.between("2024-01-21", "2024-01-30")], [0.1, 0.9], method="inverted_cdf"))
    assert movement.earlier.estimate == pytest.approx(np.polyfit(then.x, then.y, 1)[0] * span, rel=0.005)
    assert 0 < movement.difference.low < 0.5 * span < movement.difference.high
    assert movement.verdict == "higher"
    assert results.estimate("model", "coefficient", term="x").estimate == pytest.approx(2.5, abs=0.15)
    assert len({estimate.key for estimate in results.estimates}) == len(results.estimates)


def test_history_gives_the_window_before_when_the_source_no_longer_does(project):
    then = night(project, 20, data=WINDOW)
    night(project, 29, data=WINDOW)
    feed = pd.read_csv("feed.csv")
    feed[feed.date > "2024-01-20"].to_csv("feed.csv", index=False)
    changes = night(project, 30, data=WINDOW).changes
    assert changes.earlier_window == then.data.window
    assert changes.headlines[0].earlier == then.changes.headlines[0].now
    assert night(project, 30, data=WINDOW | {"where": "x > 2"}).changes.headlines[0].difference is None


def test_the_interval_of_a_difference_of_normal_estimates_is_the_textbook_one():
    now, earlier = (Estimate("a", None, "q", None, None, m, se, m - 2 * se, m + 2 * se) for m, se in [(9, 3), (2, 4)])
    assert difference(now, earlier) == Estimate("a", None, "q", None, None, 7, 5, -3, 17)


def test_rows_without_dates_are_counted_only_when_they_were_appended(project):
    night(project, 1)
    project.feed(days=42)
    appended = night(project, 2).changes
    assert (appended.rows_added, appended.rows_expired) == (24, 0)
    project.feed(days=43, seed=1)
    replaced = night(project, 3)
    assert replaced.changes.rows_added is None
    assert "There were 504 rows, and there are now 516." in notes(replaced)


def test_history_follows_a_renamed_analysis_but_not_a_name_put_to_other_use(project):
    first = night(project, 1)
    renamed = night(project, 2, analyses={"price": project.model})
    assert renamed.changes.headlines[0].before == first.changes.headlines[0].now
    assert "'price' was called 'model'" in notes(renamed)
    reused = night(project, 3, analyses={"price": project.model}, columns={"y": {"scale": "log"}})
    assert reused.changes.headlines[0].before is None
    assert "its history starts again" in notes(reused)


def test_a_missed_night_is_named_and_a_weekly_schedule_is_not(project):
    assert ["days older" in notes(night(project, day)) for day in (1, 2, 3, 6)] == [False, False, False, True]
    shutil.rmtree(project.out)
    assert ["days older" in notes(night(project, day)) for day in (1, 8, 15)][-1] is False


@pytest.mark.parametrize("damage", [b"", b'{"format": 1, "title"', b"[]", b'{"format": 1, "estimates": 3}', b"\xff"])
def test_a_damaged_old_file_is_passed_over_and_named(project, damage):
    night(project, 1)
    night(project, 2)
    (project.out / "sales/2024-01-02/results.json").write_bytes(damage)
    results = night(project, 3)
    assert results.changes.previous == date(2024, 1, 1)
    assert "2024-01-02 cannot be read" in notes(results)


def test_history_reads_only_the_previous_run_and_what_was_backfilled(project, monkeypatch):
    for day in (1, 2, 4, 5, 3):
        night(project, day)
    shutil.rmtree(project.out / "sales/2024-01-02")
    read = []
    monkeypatch.setattr(history, "read_results", lambda path: read.append(path.name) or reportgen.read_results(path))
    assert [run.as_of.day for run in night(project, 6).history] == [1, 3, 4, 5]
    assert read == ["2024-01-05", "2024-01-03"]


def test_the_frozen_sample_of_format_1_is_read_whole(project):
    results = reportgen.read_results(FROZEN)
    written = results.to_dict()
    frozen = json.loads(FROZEN.read_bytes())

    def holds(new, old):
        if isinstance(old, dict):
            return all(holds(new[key], value) for key, value in old.items())
        return all(map(holds, new, old)) and len(new) == len(old) if isinstance(old, list) else new == old

    assert holds(written, frozen)
    (run := project.out / "sales" / frozen["as_of"]).mkdir(parents=True)
    shutil.copy(FROZEN, run / "results.json")
    changes = night(project, 22, data=WINDOW).changes
    assert (changes.headlines[0].before, changes.rows_added) == (results.changes.headlines[0].now, 12)


def test_provenance_names_the_specs_commit_and_its_uncommitted_edits(project):
    def git(*arguments):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
        return subprocess.run(["git", *identity, *arguments], check=True, capture_output=True, text=True).stdout.strip()

    def state(**keys):
        provenance = reportgen.run(project.spec(**keys)).provenance
        return provenance.git_commit, provenance.git_dirty

    git("init")
    assert state() == (None, True)
    git("add", "sales.yaml")
    git("commit", "-m", "Add the spec")
    commit = git("rev-parse", "HEAD")
    git("commit", "--allow-empty", "-m", "Change something else")
    assert state() == (commit, False)
    assert state(seed=1) == (commit, True)
