"""The front page, and the links between pages."""

import os
import re
from pathlib import Path
from urllib.parse import unquote

import pytest
from bs4 import BeautifulSoup
from pypdf import PdfReader


def soup(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


@pytest.mark.parametrize("keys", [{}, {"for_each": "site", "keep": 2, "privacy": {"min_group": 10}}])
def test_every_link_holds_and_a_rerun_publishes_nothing(project, keys):
    project.feed(sites=["a/b #1"])
    with (project.folder / "feed.csv").open("a") as feed:
        feed.write("r9001,2024-01-05,hamlet,1,2\n")
    for day in (20, 21, 22, 21):
        done = project.run(project.spec(**keys), "--format", "html", day=day)
    assert "unchanged" in done.stderr
    assert not list(project.out.rglob("2024-*.2"))
    pages = [
        project.out / "index.html",
        *project.out.glob("sales/*/report.html"),
        *project.out.glob("sales/*/*/*.html"),
    ]
    assert len(pages) >= 5
    for page in pages:
        assert "hamlet" not in page.read_text(encoding="utf-8")
        for link in soup(page).select("a:not([download])"):
            path, _, anchor = link["href"].partition("#")
            target = Path(os.path.normpath(page.parent / unquote(path))) if path else page
            assert target.is_file()
            assert not anchor or f'id="{anchor}"' in target.read_text(encoding="utf-8")


def test_the_pdf_is_linked_and_has_no_links_out_and_single_rows_have_no_csv(project):
    project.run(project.spec(data={"id": "id"}), "--format", "html,pdf")
    folder = project.out / "sales/latest"
    page = soup(folder / "report.html")
    assert page.select('.links a[href="report.pdf"]')
    files = [unquote(link["href"]) for link in page.select("a[download]")]
    assert files
    assert not [file for file in files if re.search(r"(?m)^r\d+,", file)]
    for sheet in PdfReader(folder / "report.pdf").pages:
        assert "CSV" not in sheet.extract_text()
        assert not [each for each in sheet.get("/Annots", []) if "/A" in each.get_object()]


def test_the_index_tells_the_latest_headline_and_none_for_a_withheld_report(project, monkeypatch):
    project.run(project.spec(), day=20)
    project.feed(slope=lambda day: -2.0)
    project.run("sales.yaml", day=21)
    lead = next(each for each in project.results()["findings"] if each["rank"] == 0)
    with monkeypatch.context() as patch:
        patch.setattr("reportgen.archive.status.read_results", None)
        project.run(project.spec("other"), day=21)
    entry = soup(project.out / "index.html").find(id="of-sales")
    assert entry.select_one(".headline").text == lead["heading"]
    assert lead["text"] in entry.text
    project.run(project.spec(data={"source": "no.csv"}), day=22)
    assert not soup(project.out / "index.html").find(id="of-sales").select(".headline, dd")


def test_the_index_gives_a_metrics_figure(project):
    project.run(project.spec(data={"date": "date"}, analyses={"total": {"kind": "metric", "y": "y"}}), day=40)
    (glance,) = project.results()["glances"]
    assert soup(project.out / "index.html").select_one("dd b").text == glance["value"]
