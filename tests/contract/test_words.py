"""Words are codes with sentences: records do not depend on them, and a theme can replace every one."""

import re
from collections import Counter
from importlib.resources import files
from pathlib import Path

import pytest
import yaml
from bs4 import BeautifulSoup
from pypdf import PdfReader

from reportgen.wording import catalog

FIGURES = ["graded", "refits", "means", "variance", "prediction"]
ALERT = {"quantity": "probability", "term": "over 1", "above": 0.1}
ANALYSES = {
    "q1": {"kind": "curve", "y": "y", "x": "x", "by": "site", "at": [3, 6], "figures": FIGURES, "compare_fits": True},
    "q2": {
        "kind": "regression",
        "y": "y",
        "x": ["site", {"column": "x", "spline": 3}],
        "figures": ["dfbetas", "without_row"],
    },
    "q3": {"kind": "distribution", "y": "y", "by": "site"},
    "q4": {"kind": "distribution", "y": "z", "by": "site", "cuts": [0.5, 1], "alert": ALERT},
    "q5": {"kind": "curve", "y": "y", "x": "x", "controls": ["site"]},
    "q6": {"kind": "distribution", "y": "site"},
    "q7": {
        "kind": "simulation",
        "truth": "x",
        "fits": {"a": {"method": "linear"}, "b": {"method": "loess"}},
        "n": 40,
        "sizes": [30, 60],
        "samples": 20,
        "studies": ["mean_fit", "bias_variance", "standard_error", "convergence", "coverage"],
    },
}
DATA = {"derive": {"z": "x / 5"}, "date": "date", "window": "10 days"}
KEY = ("analysis", "group", "quantity", "term", "at")


def themed(project, sentences, **keys):
    folder = project.folder / "theme" / "text"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "own.yaml").write_text(sentences, encoding="utf-8")
    return project.spec(theme={"templates": "theme"}, **keys)


def page_of(project):
    return BeautifulSoup((project.out / "sales/latest/report.html").read_bytes(), "html.parser")


def test_findings_are_recorded_as_the_report_gives_them(project):
    analyses = {
        "up": {"kind": "curve", "y": "y", "x": "x", "fit": "linear", "by": "site"},
        "down": {"kind": "regression", "y": "z", "x": ["x"]},
        "level": {"kind": "regression", "y": "y", "x": ["site"]},
    }
    project.run(project.spec(analyses=analyses, data={"derive": {"z": "0 - y"}}), "--format", "html,json")
    results, page = project.results(), page_of(project)
    fields = ["analysis", "code", "term", "clear", "direction", "page_one", "heading", "text", "rank"]
    findings = results["findings"]
    assert results["format"] == 1
    assert all(list(each) == fields for each in findings)
    assert [tuple(each.values())[:6] for each in findings] == [
        ("up", "curve.rises", "x", True, "up", True),
        ("up", "groups.alike", "site", False, None, True),
        ("down", "curve.falls", "x", True, "down", True),
        ("level", "level.unclear", "site=south", False, None, True),
    ]
    told = [each["heading"] for each in sorted(findings, key=lambda each: each["rank"])]
    assert [claim.text for claim in page.select("#summary .answer, #summary .claim")] == told
    assert [lead.contents[-1].strip() for lead in page.select(".lead")] == [each["text"] for each in findings]


def test_every_note_has_the_code_of_its_sentence(project):
    project.run(project.spec(data=DATA), day=38)
    project.run(project.spec(analyses=ANALYSES, data=DATA), day=44)
    codes = {note["code"] for note in project.results()["notes"]}
    assert {"check.freshness", "alert.fired", "changes.removed"} < codes <= catalog.our_sentences().keys()


def test_labels_and_units_change_no_key_and_unhook_no_alert(project):
    columns = {
        name: {"label": f"Label of {name}", "unit": unit}
        for name, unit in zip("xyz", ("years", "$", "kg"), strict=True)
    }
    keys = []
    for name, own in (("bare", {}), ("worded", columns | {"site": {"label": "Branch"}})):
        assert project.run(project.spec(name, analyses=ANALYSES, data=DATA, columns=own)).exit_code == 3
        results = project.results(name)
        (alert,) = results["alerts"]
        assert (alert["fired"], alert["estimate"]["term"]) == (True, "over 1")
        keys.append([[each[field] for field in KEY] for each in results["estimates"]])
        keys[-1] += [(each["code"], each["term"]) for each in results["findings"]]
        keys[-1] += [each["measure"] for each in results["headlines"]]
    assert keys[0] == keys[1]


def test_a_reworded_sentence_is_published_again_in_every_format(project):
    def run(sentence):
        spec = themed(project, yaml.safe_dump({"curve": {"rises": {"heading": sentence}}}))
        return project.run(spec, "--format", "html,pdf,json").stderr

    run("Anders")
    (before,) = project.results()["findings"]
    assert "unchanged" in run("Anders")
    assert "published" in run("Mehr {{ x.label }}, mehr {{ y.label }}")
    heading = "Mehr x, mehr y"
    assert project.results()["findings"] == [before | {"heading": heading}]
    assert page_of(project).select_one("#summary .answer").text == heading
    assert heading in PdfReader(project.out / "sales/latest/report.pdf").pages[0].extract_text()


@pytest.mark.parametrize(
    ("sentences", "message"),
    [
        (
            "curve.rises.heading: A {{ wrong }}",
            "'curve.rises.heading' cannot be made.*'wrong' is undefined.*values y, x",
        ),
        ("curve.rises.heading: A {% if %}", "'curve.rises.heading' cannot be made.*Syntax"),
        ("curve.rises.heading: A {{ y.__class__ }}", "'curve.rises.heading' cannot be made.*unsafe"),
        ("comparison.place: A {{ wrong }}", "'comparison.place' cannot be made"),
        ("curve.rises.heading: {{ y }} rises", "own.yaml: it is not YAML.*in quotes"),
        ("curve.rises.heading: [a, b]", "own.yaml: curve.rises.heading must map each code"),
        ("Just words", "own.yaml: the file must map each code"),
    ],
)
def test_a_broken_sentence_is_named_and_nothing_is_published(project, sentences, message):
    done = project.run(themed(project, sentences))
    assert done.exit_code == 1
    assert re.search(message, done.stderr)
    assert project.runs() == []


@pytest.mark.parametrize(
    "keys", [{}, {"privacy": {"min_group": 10}}, {"columns": {"y": {"scale": "log"}}}], ids=["plain", "private", "log"]
)
def test_with_every_sentence_replaced_no_english_is_left(project, keys):
    markers = yaml.safe_dump(dict.fromkeys(catalog.our_sentences(), "§"))
    spec = themed(project, markers, analyses=ANALYSES, data=DATA, **keys)
    project.run(spec, day=30)
    assert project.run(spec, "--format", "html,json", day=31).exit_code == 3
    page = page_of(project)
    for unread in page.select("style, script"):
        unread.decompose()
    described = [tag[name] for name in ("alt", "aria-label", "title") for tag in page.select(f"[{name}]")]
    text = " ".join([page.get_text(" "), *described])
    assert text.count("§") > 100
    # The author's own names, and the `term` of the convergence study's records.
    assert set(re.findall("[A-Za-z]{2,}", text)) <= {"Sales", "date", "site", "north", "south", "LOESS"}


def test_every_sentence_compiles():
    environment, sentences = catalog._environment(())
    assert sentences
    assert [environment.get_template(code).name for code in sentences] == list(sentences)


def test_no_code_is_defined_twice():
    def codes(node, prefix=""):
        for key, value in node.value:
            yield from codes(value, f"{prefix}{key.value}.") if value.id == "mapping" else [prefix + key.value]
        # A repeated heading drops all that stood under the first.
        assert len({key.value for key, _ in node.value}) == len(node.value), prefix

    paths = Path(str(files("reportgen.templates"))).glob("text/*.yaml")
    counts = Counter(code for path in paths for code in codes(yaml.compose(path.read_text("utf-8"))))
    assert counts == Counter(catalog.our_sentences().keys())
