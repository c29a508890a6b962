"""What page 1 tells, in what order, and that it fits."""

import bisect
from dataclasses import replace
from datetime import date

import numpy as np
import pytest
from PIL import Image
from weasyprint import CSS, HTML

from reportgen.render.lead import with_page_one
from reportgen.render.outline import outline
from reportgen.render.pages import Pages
from reportgen.render.pdf import _font_configuration
from reportgen.render.summary import summary
from reportgen.results.account import Check
from reportgen.results.blocks import Section, Tile
from reportgen.results.charts import Axis, Line, Panel
from reportgen.results.estimates import Estimate, Shown, Variable
from reportgen.results.findings import Finding
from reportgen.results.report import Changes
from reportgen.spec.theme import Theme

AXIS = Axis(Variable("v", "v"))
SPARK = Panel(AXIS, AXIS, (Line(np.arange(5.0), np.arange(5.0)),))
WIDE = "Expected $1,234,000 to $1,987,000 a week"


def metric(name, state="normal", label=None, expected="Expected 1 to 9"):
    tile = Tile(label or name, "5", "Normal", expected, state, None, SPARK, Shown(Estimate(name, None, "value")))
    told = Finding.of("metric.normal", {}, clear=state != "normal", urgent=state.startswith("very"), question=name)
    return Section(name, (replace(told, heading=f"{name} was 5", text="We expected 1 to 9."),), (tile,))


def link(name, p_value):
    told = Finding.of("curve.rises", {}, clear=p_value < 0.05, p_value=p_value, question=name)
    return Section(name, (told,))


def order(sections, named=()):
    ranks = {f.rank: each.analysis for each in with_page_one(sections, named) for f in each.findings}
    return [ranks[rank] for rank in sorted(ranks.keys() - {None})]


def laid_out(report, folder, **theme):
    job = Pages(report, Theme(paper="Letter", **theme), folder).for_print()
    document = HTML(string=job.html).render(font_config=_font_configuration(), stylesheets=[CSS(string=job.css)])
    return document.pages[0]._page_box


def of_class(page, name):
    boxes = (box for box in page.descendants() if type(box).__name__ == "BlockBox" and box.element is not None)
    return [box for box in boxes if name in box.element.get("class", "").split()]


def test_what_needs_attention_leads_then_what_was_asked_and_last_what_found_nothing():
    asked = [link("nothing", 0.5), link("first", 0.01), link("second", 0.001), metric("quiet")]
    assert order(asked) == ["first", "second", "nothing"]
    assert order([*asked, metric("high", "high")])[0] == "high"
    assert order([*asked, metric("high", "high"), metric("storm", "very_high")])[:2] == ["storm", "first"]


def test_summary_chooses_the_analyses_and_their_order():
    sections = [metric("storm", "very_high"), link("first", 0.01), link("nothing", 0.5), metric("quiet")]
    assert order(sections, ["nothing", "quiet", "first"]) == ["nothing", "quiet", "first"]
    assert not with_page_one(sections, ["first"])[0].findings[0].page_one


def test_a_metric_outside_its_range_keeps_its_tile_among_too_many(report):
    sections = (*(metric(f"m{n}") for n in range(9)), metric("last", "high"))
    labels = [each.tile.label for each in summary(report(sections=sections), "#000000").tiles]
    assert labels == [*(f"m{n}" for n in range(7)), "last"]


def test_tiles_line_up_however_their_words_wrap(report, tmp_path):
    tiles = (metric("a"), metric("b", expected=WIDE * 2), metric("c", label="A label that is too long for a line"))
    page = laid_out(report(sections=tiles), tmp_path)
    for part in ("value", "under"):
        tops = [box.position_y for box in of_class(page, part)]
        assert tops == pytest.approx([tops[0]] * 3, abs=0.5)


@pytest.mark.parametrize(
    ("tiles", "keeps"),
    [
        (0, lambda page: page.chart and page.chart.height >= 250),
        (0, lambda page: page.told[1].chart),
        (4, lambda page: page.told[1].chart),
        (8, lambda page: not page.compact),
        (8, lambda page: page.chart),
    ],
    ids=["tall chart", "side charts", "tiles and side charts", "full type", "least chart"],
)
def test_each_layout_fits_letter_paper_at_its_limit(report, estimate, effect, tmp_path, tiles, keeps):
    (section,) = report().sections
    links = (
        replace(
            section,
            analysis=name,
            findings=(effect(estimate(0.664, 0.09, term=name), x=Variable(name, name)).finding(0.05),),
            blocks=tuple(map(replace, section.blocks)),
        )
        for name in ("age", "tenure", "hours")
    )
    plain = report(sections=(*links, *(metric(f"m{n}", expected=WIDE) for n in range(tiles))))

    def with_words(count):
        check = Check("The day was odd. " * count, unusual=True)
        return replace(plain, account=replace(plain.account, checks=(check,) * bool(count)))

    most = (
        bisect.bisect(range(256), False, key=lambda n: not keeps(summary(with_words(n), "#000000", has_logo=True))) - 1
    )
    assert most >= 0
    Image.new("RGB", (80, 40)).save(tmp_path / "logo.png")
    page = laid_out(with_words(most), tmp_path, logo="logo.png")
    assert len(of_class(page, "value")) == tiles
    (footnote,) = of_class(page, "footnote")
    assert "allows for chance" in " ".join(box.text for box in footnote.descendants() if hasattr(box, "text"))


def test_what_changed_since_the_previous_run_is_told_even_with_no_headline(report):
    assert not outline(report(), "#000000").has_history
    assert outline(report(changes=Changes(date(2027, 1, 1))), "#000000").has_history
