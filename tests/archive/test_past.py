"""Each night against what the one before saw."""

import json
from pathlib import Path

import pandas as pd
import pytest

DATED = {"date": "date"}
WINDOW = DATED | {"window": "10 days"}


def night(project, day, data, change=lambda feed: feed, *flags, days=None, **keys):
    project.feed(days=days or day, rows=15)
    change(pd.read_csv("feed.csv")).to_csv("feed.csv", index=False)
    return project.run(project.spec(data=data, **keys), *flags, day=day)


def calm(project, result):
    return result.exit_code == 0 and not project.status()["sales"]["attention"]


@pytest.mark.parametrize("keys", [{}, {"privacy": {"min_group": 10}}])
@pytest.mark.parametrize("data", [{}, DATED])
@pytest.mark.parametrize(
    "change", [lambda f: f.head(240), lambda f: f.tail(240), lambda f: pd.concat([f, f]).sort_values("x")]
)
def test_sure_damage_is_withheld_until_it_is_accepted(project, data, change, keys):
    night(project, 20, data, **keys)
    refused = night(project, 21, data, change, **keys)
    assert refused.exit_code == 1
    assert "2024-01-21, under 'expect.accept'" in refused.output
    assert night(project, 21, data | {"expect": {"accept": ["2024-01-21"]}}, change, **keys).exit_code == 0


def test_an_emptied_file_of_a_glob_is_withheld(project):
    feed, spec = pd.read_csv("feed.csv"), project.spec(data={"source": "part*.csv"})
    for at in range(12):
        feed[at::12].to_csv(f"part{at}.csv", index=False)
    project.run(spec, day=20)
    feed[:0].to_csv("part3.csv", index=False)
    assert "part3.csv is empty" in project.run(spec, day=21).output
    assert project.latest() == "2024-01-20"


@pytest.mark.parametrize("column", [lambda x: x * 1.6, lambda x: None])
def test_a_rewritten_day_is_told_for_as_long_as_it_is_in_the_window(project, column):
    def rewrite(feed):
        return feed.assign(x=feed.x.mask(feed.date == "2024-01-14", column(feed.x)))

    night(project, 20, WINDOW)
    for day in (21, 22):
        result = night(project, day, WINDOW, rewrite, "--quiet")
        assert (result.exit_code, project.status()["sales"]["attention"]) == (0, True)
        assert "Suspect data: 2024-01-14 has" in result.output
    assert "Suspect data: 2024-01-14 has" in (project.out / "index.html").read_text()
    assert "unchanged" in night(project, 22, WINDOW, rewrite).output
    assert calm(project, night(project, 24, WINDOW, rewrite))


def test_a_rolling_file_and_late_rows_are_normal(project):
    night(project, 20, DATED, lambda feed: feed.drop(range(540, 550)))
    assert calm(project, night(project, 21, DATED, lambda feed: feed[30:]))
    assert [project.results()["changes"][f"rows_{kind}"] for kind in ("added", "expired", "revised")] == [30, 30, 10]


def test_another_filter_starts_afresh(project):
    night(project, 20, {})
    assert calm(project, night(project, 21, {"where": "x > 8"}))


def test_twins_are_suspect_on_a_first_run(project):
    result = night(project, 20, {}, lambda feed: pd.concat([feed, feed]).sample(frac=1, random_state=0))
    assert (result.exit_code, project.status()["sales"]["attention"]) == (0, True)


def test_a_feed_that_stops_is_stale_but_a_historical_file_is_not(project):
    for day in (19, 20):
        night(project, day, DATED)
    assert "stale" in night(project, 30, DATED, days=20).output
    assert project.latest() == "2024-01-20"
    assert calm(project, night(project, 30, DATED | {"expect": {"accept": ["2024-01-30"]}}, days=20))
    assert calm(project, night(project, 60, DATED, days=20))


def test_a_run_without_a_profile_still_gives_its_counts(project):
    night(project, 20, DATED)
    Path("out/sales/latest/results.json").write_text(json.dumps(project.results() | {"profile": None}))
    assert night(project, 21, DATED, lambda feed: feed.head(240)).exit_code == 1
