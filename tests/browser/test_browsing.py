"""The HTML as a reader uses it: by links, by keyboard and on a phone."""

import csv
from pathlib import Path

import pytest

from reportgen import run

SPECS = Path(__file__).parents[2] / "specs"
# Cells that lie beyond the screen or spill over, and figures whose column has no visible name.
CUT_OFF = """() => [...document.querySelectorAll("td")].filter(cell => {
    const heading = cell.closest("table").rows[0].cells[cell.cellIndex];
    const named = heading.checkVisibility() || getComputedStyle(cell, "::before").content != "none";
    const fits = cell.getBoundingClientRect().right <= innerWidth - 15 && cell.scrollWidth <= cell.clientWidth + 1;
    return cell.textContent && !(named && fits);
}).map(cell => cell.textContent)"""
LABELS_LOST = """() => [...document.querySelectorAll(".scroll")].filter(box => {
    box.scrollLeft = 9999;
    return box.querySelector("td").getBoundingClientRect().left < box.getBoundingClientRect().left - 1;
}).length"""


@pytest.fixture(scope="module")
def out(browser, tmp_path_factory):
    out = tmp_path_factory.mktemp("out")
    for name in ("wages", "cars"):
        run(SPECS / f"{name}.yaml", out=out, formats="html")
    return out


def press(page, name):
    """Reach a control with the Tab key alone, see that its focus shows, and press Enter."""
    for _ in range(80):
        page.keyboard.press("Tab")
        if page.evaluate("document.activeElement.textContent") == name:
            assert page.evaluate("getComputedStyle(document.activeElement).outlineStyle") != "none"
            return page.keyboard.press("Enter")
    return pytest.fail(f"Tab does not reach '{name}'")


@pytest.mark.parametrize("name", ["wages", "cars"])
def test_no_table_is_cut_off_from_its_labels(page, out, name):
    page.goto((out / name / "latest/report.html").as_uri())
    assert page.locator("table.stacked").count()
    assert page.evaluate(CUT_OFF) == []
    for width in (320, 390, 620, 1280):
        page.set_viewport_size({"width": width, "height": 844})
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert page.evaluate(LABELS_LOST) == 0


def test_a_finding_leads_to_its_section_and_back_and_a_chart_to_its_numbers(page, out):
    page.goto((out / "wages/latest/report.html").as_uri())
    headline = page.locator(".answer").text_content()
    press(page, headline)
    assert headline in page.locator("section:target").text_content()
    press(page, "Back to the summary")
    assert page.locator(":target").text_content() == headline
    with page.expect_download() as saved:
        press(page, "Download CSV")
    assert saved.value.suggested_filename.endswith(".csv")
    with saved.value.path().open(encoding="utf-8-sig") as file:
        assert len(list(csv.DictReader(file))) > 1


def test_the_keyboard_leads_from_the_index_to_every_kind_of_page(page, project):
    project.feed(sites=["north", "R&D #1"])
    for day in (20, 21):
        project.run(project.spec(for_each="site", title="Sales {site}"), "--format", "html", day=day)
    page.goto((project.out / "index.html").as_uri())
    assert page.evaluate("document.documentElement.scrollWidth") <= 390

    def follow(name, ending):
        press(page, name)
        page.wait_for_url(lambda url: url.endswith(ending))

    follow("Sales R&D #1", "latest/report.html")
    press(page, "Earlier reports")
    follow("2024-01-20", "2024-01-20/report.html")
    assert page.title() == "Sales R&D #1"
    follow("Latest overview", "_overview/latest/report.html")
    follow("Reports in this set", "index.html#of-sales/")
    assert page.locator(":target article").count() == 3
    follow("Sales north", "north/latest/report.html")
    follow("All reports", "out/index.html")
