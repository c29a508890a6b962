import csv
import io
import os
import pickle
import re
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from bs4 import BeautifulSoup
from PIL import Image
from pydantic import ValidationError
from pypdf import PdfReader
from weasyprint import CSS, HTML

from reportgen.analyses.curve.keys import Curve
from reportgen.archive.alerts import alerts_of
from reportgen.errors import OutputError
from reportgen.render.documents import documents
from reportgen.render.pages import Pages
from reportgen.render.pdf import _font_configuration
from reportgen.results.account import Check
from reportgen.results.blocks import Chart, Export, Note, Table, Verdict
from reportgen.results.charts import Axis, Panel
from reportgen.results.estimates import Variable
from reportgen.spec.theme import Theme
from reportgen.wording.catalog import worded

AWKWARD = '<script>"x"</style> {{ 7*7 }} $5 to $10 & _a'


def read(report, folder, **theme):
    pdf = PdfReader(io.BytesIO(documents(report, Theme(**theme), folder, ["pdf"])["report.pdf"]))
    return pdf, [" ".join(page.extract_text().split()) for page in pdf.pages]


def html(report, folder, **theme):
    return documents(report, Theme(**theme), folder, ["html"])["report.html"].decode()


def in_a_new_process(report, folder, code, **environment):
    (folder / "report.pickle").write_bytes(pickle.dumps(report))
    start = (
        "import pathlib, pickle, sys\n"
        "from reportgen.render.documents import Theme, documents\n"
        "here = pathlib.Path(); report = pickle.loads((here / 'report.pickle').read_bytes())\n"
    )
    command = [sys.executable, "-c", start + code]
    return subprocess.run(
        command, cwd=folder, env=os.environ | environment, capture_output=True, check=True, timeout=120
    ).stdout


def test_page_one_works_alone(report, tmp_path):
    plain = report(blocks=(Note("Few rows lie above 16.", caution=True),))
    account = replace(plain.account, checks=(Check("5 December was stormy.", unusual=True),))
    keys = Curve(kind="curve", y="wage", x="educ", alert={"quantity": "gradient_mean", "above": 0.5})
    alerts = worded(tuple(alerts_of(keys, plain.sections[0])))
    _, (first, *_) = read(replace(plain, account=account, alerts=alerts), tmp_path)
    for words in (
        "Returns to schooling",
        "2 January 2027",
        "200 rows",
        "5 December was stormy.",
        "above the threshold of $0.5",
        "which is $0.66 higher",
        "Hourly wage by Education",
        "95% range Fit Averages",
        "Few rows lie above 16.",
        "associations, not causes",
    ):
        assert words in first


def test_page_one_fits_however_much_there_is_to_say_and_nothing_is_lost(report, estimate, tmp_path):
    plain = report(text="A paragraph of the author.\n\n" * 60, title="A long title " * 20)
    checks = tuple(Check(f"Day {day} was odd. " * 12, unusual=True) for day in range(20))
    crowded = replace(plain, account=replace(plain.account, checks=checks))
    _, pages = read(crowded, tmp_path, paper="letter")
    assert "range allows for chance" in pages[0]
    assert "Day 19 was odd" in " ".join(pages[1:])
    assert " ".join(pages).count("A paragraph of the author.") == 60


def test_page_one_flows_on_when_a_theme_makes_it_run_over(report, tmp_path):
    (tmp_path / "tall.css").write_text("#summary h1 { margin-bottom: 750px }")
    _, (_, second, *_) = read(report(), tmp_path, templates=".")
    assert "Hourly wage by Education" in second
    assert "range allows for chance" in second


@pytest.mark.parametrize(
    "cells", [("x" * 300, "y" * 300), ("Some words that wrap " * 9,) * 7, (123456.789,) * 14, ("W" * 17,) * 6]
)
def test_a_wide_table_stays_on_the_page(report, estimate, tmp_path, cells):
    row = (*cells, estimate(123456.789, 0.012), estimate(0.5, 0.1))
    table = Table("Wide", tuple(f"Heading {number}" for number in range(len(row))), (row, row))
    job = Pages(report(blocks=(table,)), Theme(), tmp_path).for_print()
    document = HTML(string=job.html).render(font_config=_font_configuration(), stylesheets=[CSS(string=job.css)])
    for page in (page._page_box for page in document.pages):
        edge = page.content_box_x() + page.width
        assert all(box.position_x + box.width <= edge + 1 for box in page.descendants() if hasattr(box, "text"))


def test_ids_are_unique_and_each_drawing_refers_only_to_its_own(report, tmp_path):
    (section,) = report().sections
    page = BeautifulSoup(html(report(sections=(section, replace(section, analysis="b"))), tmp_path), "html.parser")
    ids = [element["id"] for element in page.select("[id]")]
    assert len(ids) == len(set(ids))
    for svg in page.select(".plot svg"):
        wanted = set(re.findall(r'(?:href="|url\()#([\w-]+)', str(svg)))
        assert wanted
        assert wanted <= {element["id"] for element in svg.select("[id]")}


def test_the_pdf_is_tagged_and_has_bookmarks_running_titles_and_only_our_typeface(report, tmp_path):
    pdf, pages = read(report(), tmp_path, footer='Acme "Ltd" \\')
    assert pdf.metadata.title == "Returns to schooling"
    assert b"pdfuaid" in pdf.root_object["/Metadata"].get_data()
    titles = [item.title for item in pdf.outline[1] if not isinstance(item, list)]
    assert titles == ["Hourly wage rises with education, from $5.00 to $5.66", "Can I trust this?", "Appendix"]
    assert all(words in pages[1] for words in ("Returns to schooling", f"Page 2 of {len(pages)}", 'Acme "Ltd" \\'))
    fonts = {font["/BaseFont"] for font in pdf.pages[1]["/Resources"]["/Font"].values()}
    assert all("Source-Sans-Pro" in font for font in fonts)

    def descriptions(node):
        node = node.get_object()
        if isinstance(node, dict):
            yield from [node["/Alt"]] if node.get("/S") == "/Figure" else []
            for child in node.get("/K", []):
                yield from descriptions(child)

    assert any("against Education (years)" in text for text in descriptions(pdf.root_object["/StructTreeRoot"]))


def test_every_note_and_verdict_is_printed(report, tmp_path):
    notes = [
        Note(f"Note {place} {caution}.", caution, place)
        for place in ("body", "trust", "appendix")
        for caution in (0, 1)
    ]
    full = report(blocks=(*notes, Verdict("Even?", False, "The spread fans out.")))
    twice = replace(full, sections=(*full.sections, replace(full.sections[0], analysis="again")))
    text = BeautifulSoup(html(twice, tmp_path), "html.parser").get_text()
    assert all(note in text for note in full.sections[0].notes)


def test_page_one_gives_a_repeated_finding_once_but_hides_no_disagreement(report, estimate, effect, tmp_path):
    (section,) = report().sections
    opposite = replace(section, analysis="c", findings=(effect(estimate(-1, 0.1)).finding(0.05),))
    page = html(report(sections=(section, replace(section, analysis="b"), opposite)), tmp_path)
    claims = [claim.text for claim in BeautifulSoup(page, "html.parser").select("#summary .answer, #summary .claim")]
    assert [claim.split(",")[0] for claim in claims] == [
        "Hourly wage rises with education",
        "Hourly wage falls with education",
    ]


def test_page_one_prefers_the_clearest_of_the_further_findings(report, estimate, effect, tmp_path):
    (section,) = report().sections
    (lead,) = section.findings
    errors = {"age": 0.4, "tenure": 0.1, "hours": 0.2}
    others = (effect(estimate(1, se, term=name), x=Variable(name, name)).finding(0.05) for name, se in errors.items())
    page = html(report(sections=(replace(section, findings=(lead, *others)),)), tmp_path)
    claims = BeautifulSoup(page, "html.parser").select("#summary .answer, #summary .claim")
    assert [claim.text.split(",")[0].split()[-1] for claim in claims] == ["education", "tenure", "hours", "age"]


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_sections_fill_their_pages_and_keep_each_heading_with_its_chart(report, tmp_path, paper):
    (section,) = report().sections
    # Page 1 takes the first section's chart, which is then not printed again.
    sections = tuple(
        replace(section, analysis=f"part_{n}", text="Some words. " * 15 * n, blocks=tuple(map(replace, section.blocks)))
        for n in range(6)
    )
    pdf, pages = read(report(sections=sections), tmp_path, paper=paper)
    last = next(number for number, text in enumerate(pages) if "What became of every row" in text)
    for page, text in list(zip(pdf.pages, pages, strict=True))[1 : last - 1]:
        assert text.count("Average hourly wage is") - ("Contents" in text) == text.count("The line is the fit.")
        heights = []

        def note(words, matrix, text_matrix, *_, heights=heights):
            heights.extend([text_matrix[5] * matrix[3] + matrix[5]] if words.strip() else [])

        page.extract_text(visitor_text=note)
        foot = 48  # The bottom margin in points, which holds the page number.
        assert min(height for height in heights if height > foot) - foot < 0.15 * page.mediabox.height


def test_a_long_report_has_contents_with_page_numbers(report, tmp_path):
    (section,) = report().sections
    _, pages = read(report(sections=tuple(replace(section, analysis=name) for name in "abcd")), tmp_path)
    page = next(number for number, text in enumerate(pages, 1) if "What became of every row" in text)
    assert f"Can I trust this? {page}" in " ".join(pages[1].replace(".", " ").split())


def test_text_stays_text(report, tmp_path):
    awkward = report(y=Variable("y", AWKWARD, AWKWARD), title=AWKWARD, text=AWKWARD, blocks=(Note(AWKWARD + "\x00"),))
    page = BeautifulSoup(html(awkward, tmp_path, footer=AWKWARD), "html.parser")
    assert page.find("script") is None
    assert page.h1.text == page.footer.text == AWKWARD
    assert read(awkward, tmp_path, footer=AWKWARD)[1][0].count(AWKWARD) >= 4


def test_a_letter_that_no_font_has_is_named(report, tmp_path):
    with pytest.raises(OutputError, match=r"U\+10FFFD.*Install the font"):
        read(report(title="a \U0010fffd"), tmp_path)


def test_a_letter_that_no_font_has_is_named_in_a_chart_too(report, tmp_path):
    axis = Axis(Variable("v", "v"), categories=("a \U0010fffd",))
    with pytest.raises(OutputError, match=r"U\+10FFFD.*Install the font"):
        read(report(blocks=(Chart("t", "r", (Panel(axis, axis, ()),)),)), tmp_path)


def test_a_theme_sets_logo_colour_paper_and_pdfa(report, tmp_path):
    Image.new("RGB", (8, 4), "red").save(tmp_path / "logo.png")
    theme = {"logo": "logo.png", "accent": "#A03", "paper": "Letter", "pdfa": True}
    pdf, _ = read(report(), tmp_path, **theme)
    assert (pdf.pages[0].mediabox.width, len(pdf.pages[0].images)) == (612, 1)
    assert b"pdfaid" in pdf.root_object["/Metadata"].get_data()
    page = html(report(), tmp_path, **theme)
    assert "#aa0033" in page
    assert Theme().accent not in page


def test_a_colour_cannot_carry_css():
    with pytest.raises(ValidationError, match="hexadecimal"):
        Theme(accent="red; } body { display: none")


def test_a_template_overrides_one_block_and_keeps_the_rest(report, tmp_path):
    (tmp_path / "report.html").write_text(
        '{% extends "reportgen/report.html" %}{% block closing %}<p>Ask us about {{ title }}</p>{% endblock %}'
    )
    (tmp_path / "note.html").write_text("<aside>{{ block.text }}</aside>")
    page = html(report(), tmp_path, templates=".")
    assert all(part in page for part in ("Ask us about Returns", "<aside>A note in the body.", "Can I trust this?"))
    assert Theme(templates=".").files(tmp_path) == [tmp_path / "note.html", tmp_path / "report.html"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("note.html", "{{ block.__class__.__name__ }}", "unsafe"),
        ("note.html", "{{ blok.text }}", "'blok' is undefined"),
        ("note.html", "\n{% if %}", "note.html, line 2"),
        ("note.html", '{% include "../logo.png" %}', "TemplateNotFound"),
        ("note.html", '<img alt="a" src="FILE">', "fetch nothing"),
        ("extra.css", "h1 { background: url(FILE) }", "fetch nothing"),
    ],
)
def test_a_faulty_template_gets_a_message_and_reads_nothing(report, tmp_path, name, content, message):
    Image.new("RGB", (8, 4)).save(tmp_path / "logo.png")
    (tmp_path / "theme").mkdir()
    (tmp_path / "theme" / name).write_text(content.replace("FILE", (tmp_path / "logo.png").as_uri()))
    with pytest.raises(OutputError, match=message):
        read(report(), tmp_path, templates="theme")


def test_a_damaged_logo_is_not_skipped_in_silence(report, tmp_path):
    (tmp_path / "logo.png").write_text("not a picture")
    with pytest.raises(OutputError, match="theme"):
        read(report(), tmp_path, logo="logo.png")


def test_an_export_keeps_full_precision_and_runs_no_formula(report, tmp_path):
    columns = {"row": ["=1+1", "-5", "@a", 'b,"c"'], "=x": np.array([1 / 3, np.nan, -2.5, np.inf])}
    files = documents(report(blocks=(Export("rows", columns),)), Theme(), tmp_path, ["json"])
    assert list(csv.reader(io.StringIO(files["pay-rows.csv"].decode()))) == [
        ["row", "'=x"],
        ["'=1+1", repr(1 / 3)],
        ["-5", ""],
        ["'@a", "-2.5"],
        ['b,"c"', ""],
    ]


def test_the_bytes_are_the_same_from_a_second_process_in_another_zone_and_folder(report, tmp_path):
    (tmp_path / "matplotlibrc").write_text(
        "font.size: 30\nlines.marker: x\npath.simplify: False\naxes.autolimit_mode: round_numbers\ntimezone: Asia/Tokyo"
    )
    code = (
        "from reportgen.render.printer import start_early; start_early()\n"
        "files = documents(report, Theme(), here, ['html', 'pdf'])\n"
        "assert 'weasyprint' not in sys.modules\n"
        "sys.stdout.buffer.write(pickle.dumps(files))"
    )
    dated = report(x=Variable("day", "Day", type="date"))
    elsewhere = in_a_new_process(dated, tmp_path, code, TZ="Pacific/Auckland", PYTHONHASHSEED="7")
    assert pickle.loads(elsewhere) == documents(dated, Theme(), tmp_path, ["html", "pdf"])


def test_the_second_process_uses_the_themes_sentences(report, tmp_path):
    (tmp_path / "words.yaml").write_text("chart: {axis: Achsentitel}")
    code = (
        "from reportgen.render.printer import start_early; start_early()\n"
        "from reportgen.wording.catalog import speaking\n"
        "with speaking([here / 'words.yaml'], 0.95): files = documents(report, Theme(), here, ['pdf'])\n"
        "assert 'weasyprint' not in sys.modules\n"
        "sys.stdout.buffer.write(files['report.pdf'])"
    )
    pdf = PdfReader(io.BytesIO(in_a_new_process(report(), tmp_path, code)))
    assert any("Achsentitel" in page.extract_text() for page in pdf.pages)


def test_json_alone_loads_no_drawing_library_and_missing_pango_names_the_command(report, tmp_path):
    code = (
        "documents(report, Theme(), here, ['json'])\n"
        "assert not {'weasyprint', 'matplotlib', 'jinja2'} & set(sys.modules)\n"
        "import cffi\n"
        "def missing(*arguments): raise OSError('cannot load library')\n"
        "cffi.FFI.dlopen = missing\n"
        "try: documents(report, Theme(), here, ['pdf'])\n"
        "except Exception as error: print(repr(error))"
    )
    output = in_a_new_process(report(), tmp_path, code).decode()
    assert output.startswith("OutputError('making a PDF needs the Pango library, which is not installed. Type: ")


def test_the_second_process_ends_with_a_parent_that_is_killed(report, tmp_path):
    # The second process shares the parent's output, so reading that to its end returns only once both have gone.
    code = (
        "import os; from reportgen.render.printer import start_early; start_early(); print(1, flush=True); os._exit(0)"
    )
    assert in_a_new_process(report(), tmp_path, code).strip() == b"1"


def test_a_second_process_that_dies_does_not_cost_the_pdf(report, tmp_path):
    code = (
        "import multiprocessing; from reportgen.render.printer import start_early; start_early()\n"
        "multiprocessing.active_children()[0].kill()\n"
        "sys.stdout.buffer.write(documents(report, Theme(), here, ['pdf'])['report.pdf'])"
    )
    assert in_a_new_process(report(), tmp_path, code).startswith(b"%PDF")
