import json
import re
import shutil
from urllib.parse import unquote

import pytest


def states(project):
    return {folder: (entry["state"], entry["as_of"], entry["stale"]) for folder, entry in project.status().items()}


def test_running_one_spec_keeps_the_others_listed_and_shows_their_age(project):
    project.run(project.spec("a"), day=1)
    project.run(project.spec("b"), day=1)
    assert json.loads((project.out / "status.json").read_bytes())["ok"]
    project.run("a.yaml", day=2)
    assert states(project) == {"a": ("published", "2024-01-02", False), "b": ("published", "2024-01-01", True)}
    assert "Not run since 2024-01-01" in (project.out / "index.html").read_text()
    shutil.rmtree(project.out / "b")
    project.run("a.yaml", day=3)
    assert list(states(project)) == ["a"]


@pytest.mark.parametrize(("keys", "state"), [({"seed": "x"}, "invalid"), ({"data": {"source": "no.csv"}}, "withheld")])
def test_a_spec_that_breaks_shows_all_its_reports_as_stale(project, keys, state):
    project.run(project.spec(for_each="site"), day=1)
    project.run(project.spec(for_each="site", **keys).absolute(), day=2)
    assert states(project) == {f"sales/{site}": (state, "2024-01-01", True) for site in ("north", "south", "_overview")}
    index = (project.out / "index.html").read_text()
    assert index.count("<strong>Stale.</strong>") == 3
    assert str(project.folder) not in index + (project.out / "status.json").read_text()


def test_a_value_that_vanishes_is_stale(project):
    project.run(project.spec(for_each="site"), day=1)
    project.feed(sites=["north"])
    assert "absent    sales/south" in project.run("sales.yaml", day=2).stderr
    assert states(project)["sales/south"] == ("absent", "2024-01-01", True)


def test_a_spec_that_never_published_is_listed_until_it_does(project):
    project.run(project.spec(for_each="site", seed="x"), day=1)
    assert states(project) == {"sales": ("invalid", None, True)}
    project.run(project.spec(for_each="site"), day=1)
    assert list(states(project)) == ["sales/_overview", "sales/north", "sales/south"]


def test_a_damaged_status_is_rebuilt_from_the_folders(project):
    project.run(project.spec("a"), day=1)
    (project.out / "status.json").write_text("{")
    project.run(project.spec("b"), day=1)
    assert states(project) == dict.fromkeys("ab", ("published", "2024-01-01", False))


def test_text_in_the_index_stays_text_and_its_links_lead_to_files(project):
    project.feed(sites=["<b>R&D</b> \u202e#1"])
    project.run(project.spec(for_each="site"))
    index = (project.out / "index.html").read_text()
    assert "<b>" not in index
    assert "\u202e" not in index
    links = re.findall(r'href="([^"]+)"', index)
    assert [(project.out / unquote(link)).is_file() for link in links] == [True, True]


def test_under_privacy_nothing_stored_names_a_small_value_or_a_row(project):
    with (project.folder / "feed.csv").open("a") as feed:
        feed.write("r9001,2024-01-05,hamlet,1,2\nr9002,2024-01-06,hamlet,2,5\n")
    keys = {"for_each": "site", "privacy": {"min_group": 10}, "data": {"id": "id", "date": "date"}}
    done = project.run(project.spec(**keys), day=40)
    assert (done.exit_code, "3 published" in done.stderr, "1 too small" in done.stderr) == (0, True, True)
    assert project.results("sales/north")["data"]["per_day"] is None
    assert project.run(project.spec(columns={"y": {"range": [0, 20]}}, **keys), day=41).exit_code == 1
    stored = " ".join(f"{path} {path.read_text()}" for path in project.out.rglob("*.*") if path.is_file())
    assert "hamlet" not in stored
    assert not re.search(r"\br\d+\b", stored)


def test_privacy_that_leaves_no_report_at_all_is_a_failure(project):
    assert project.run(project.spec(for_each="site", privacy={"min_group": 241})).exit_code == 1
    assert states(project) == {"sales": ("withheld", None, True)}


def test_only_a_new_date_puts_off_the_warning_of_a_missed_night(project):
    path, long_ago = project.out / "status.json", "2024-01-02T05:30:00"
    project.run(project.spec(), day=2)
    path.write_text(json.dumps(json.loads(path.read_text()) | {"advanced": long_ago + "Z"}))
    for day, warns in ((2, True), (1, True), (3, False)):
        project.run("sales.yaml", day=day)
        assert (f'Date.parse("{long_ago}' in (project.out / "index.html").read_text()) == warns
