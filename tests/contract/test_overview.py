"""The report that compares the values of a `for_each`."""

import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from pypdf import PdfReader

import reportgen
from reportgen.api import PartlyWithheld
from reportgen.archive.record import Glance
from reportgen.batch import overviews
from reportgen.overview.differences import difference
from reportgen.overview.members import Member
from reportgen.pipeline import make
from reportgen.results.context import Context
from reportgen.results.estimates import Estimate, Form, Variable

SPEC = {
    "for_each": "site",
    "data": {"date": "date"},
    "columns": {"amount": {"range": [0, None]}},
    "analyses": {"m": {"kind": "metric", "y": "amount"}},
}


@pytest.fixture
def sales(rng):
    days = pd.date_range(end="2024-06-30", periods=60).repeat(60)
    frame = pd.DataFrame({"date": days, "site": np.tile(["Avon", "Bath", "York"], 1200)})
    storm = (frame.site == "York") & (frame.date == days[-1])
    return frame.assign(amount=rng.normal(100, 5, len(frame)) + 40 * storm)


def run(frame, out, formats=("html", "json"), **keys):
    reportgen.run(SPEC | keys, frame, out, as_of="2024-07-01", formats=formats)
    return out / "report" / "_overview" / "latest"


def scorecard(folder):
    page = BeautifulSoup((folder / "report.html").read_text(encoding="utf-8"), "html.parser")
    return [" ".join(row.get_text(" ").split()) for row in page.select("#summary tr")[1:]]


def test_the_value_that_needs_attention_comes_first(sales, tmp_path):
    folder = run(sales, tmp_path)
    assert reportgen.read_results(folder).findings[0].heading.endswith("far higher than expected for York")
    assert [row.split()[0] for row in scorecard(folder)] == ["York", "Avon", "Bath"]
    assert "▲" in scorecard(folder)[0]


def test_a_rerun_changes_nothing_and_a_withheld_value_loses_its_old_figures(sales, tmp_path):
    folder = run(sales, tmp_path, ["json"])
    before = folder.resolve(), (folder / "results.json").read_bytes()
    run(sales, tmp_path, ["json"])
    assert (folder.resolve(), (folder / "results.json").read_bytes()) == before
    sales.loc[1, "amount"] = -1
    with pytest.raises(PartlyWithheld):
        run(sales, tmp_path)
    assert scorecard(folder)[0] == "Bath Withheld"
    assert "no report for Bath" in reportgen.read_results(folder).findings[0].text


def test_privacy_names_no_small_value_and_adds_no_figure(sales, tmp_path):
    sales.loc[:2, "site"] = "Tiny Village"
    folder = run(sales, tmp_path, privacy={"min_group": 10})
    assert not any(b"Tiny Village" in path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert reportgen.read_results(folder).min_group == 10
    (own,) = reportgen.read_results(tmp_path / "report" / "York" / "latest").glances
    assert f"▲ {own.value} " in scorecard(folder)[0]


def test_five_hundred_values_fit_page_one_and_all_follow(sales, tmp_path, monkeypatch):
    planned, plan = [], overviews.Overviews.plan
    monkeypatch.setattr(overviews.Overviews, "plan", lambda self: planned.extend(plan(self)) or ())
    run(sales, tmp_path, ["json"], theme={"paper": "Letter"})
    ((_, task),) = planned
    usual, _, stormy = task.members
    members = tuple(replace(stormy if n >= 480 else usual, label=f"Site {n:03}") for n in range(500))
    pdf = PdfReader(io.BytesIO(make(replace(task, members=members, formats=frozenset(["pdf"]))).files["report.pdf"]))
    first, *others = (" ".join(page.extract_text().split()) for page in pdf.pages)
    assert "The first 10 of 500" in first
    assert "Site 480" in first
    assert "Site 000" not in first
    assert "difference by site" in first
    assert len(others) < 20
    assert all(each.label in " ".join(others) for each in members)


def metrics(rng, gap):
    """Sites that share their storms, and each wander from day to day."""
    noise = rng.normal(size=(8, 90))
    for day in range(1, 90):
        noise[:, day] += 0.5 * noise[:, day - 1]
    values = noise + 5 * rng.normal(size=90) + gap * (np.arange(8) == 7)[:, None]
    like = Glance("m", "M", Form(), state="normal")
    return [
        Member(f"s{n}", "f", (like,), recent=(("m", np.array([np.arange(90), own, own, own])),))
        for n, own in enumerate(values)
    ]


def medians(rng, gap):
    values = rng.normal(0, 0.2, 8) + gap * (np.arange(8) == 7)
    own = (Estimate("m", None, "quantile", None, 0.5, each, 0.2, each - 0.392, each + 0.392) for each in values)
    return [Member(f"s{n}", "f", (Glance("m", "M", Form(), each),)) for n, each in enumerate(own)]


@pytest.mark.parametrize("sites", [metrics, medians])
def test_a_true_difference_is_found_and_noise_is_seldom_ranked(rng, sites):
    def found(gap):
        members = sites(rng, gap)
        return difference(members, members[0].glances[0], Context("overview"), by=Variable("site", "Site"))

    true = [found(1.5) for _ in range(20)]
    assert sum(each.clear and each.text.values["highest"].estimate.group == "s7" for each in true) >= 18
    # At a true rate of 5%, more than 17 in 200 happens about once in a hundred tries.
    assert sum(found(0).clear for _ in range(200)) <= 17
