import re
import runpy
import shutil
from pathlib import Path

import pytest
import yaml
from markdown_it import MarkdownIt

import reportgen
from reportgen.spec.files import parse_spec, read_spec

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
QUESTIONS = ["normal", "why", "relationships", "worth", "gap", "delivery"]


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


def is_spec(token):
    return token.info == "yaml" and re.search(r"^analyses:", token.content, re.MULTILINE)


def specs(pages):
    return [
        pytest.param(token.content, id=f"{page.name}-{token.map[0] + 1}")
        for page in pages
        for token in tokens(page)
        if is_spec(token)
    ]


def anchors(page):
    """As GitHub makes them from the headings."""
    found = tokens(page)
    headings = [found[place + 1].content for place, token in enumerate(found) if token.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """The data that the manual's specs read, laid out as in a clone."""
    folder = tmp_path_factory.mktemp("clone")
    shutil.copytree(ROOT / "specs/data", folder / "specs/data")
    shutil.copytree(ROOT / "specs/nightly", folder / "specs/nightly", ignore=shutil.ignore_patterns("parcels.csv"))
    runpy.run_path(folder / "specs/nightly/make_feed.py")
    return folder


@pytest.mark.parametrize("block", specs(page for page in PAGES if page.name != "spec.md"))
def test_every_spec_in_the_manual_runs(block, clone):
    path = clone / "manual.yaml"
    path.write_text(f"{block}resamples: 99\n", "utf-8")
    made = reportgen.run(path)
    reports = list(made.values()) if isinstance(made, dict) else [made]
    assert reports
    for report in reports:
        assert {record["analysis"] for record in report.to_dict()["estimates"]} == set(
            yaml.safe_load(block)["analyses"]
        )


@pytest.mark.parametrize("name", QUESTIONS)
def test_every_question_opens_with_a_spec(name):
    _, heading, _, first, *_ = tokens(ROOT / f"docs/{name}.md")
    assert heading.content.endswith("?")
    assert is_spec(first)


@pytest.mark.parametrize("block", specs([ROOT / "docs/spec.md"]))
def test_the_spec_in_the_reference_is_valid(block):
    assert parse_spec(block.encode(), "block", None).analyses


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_relative_link_leads_somewhere(page):
    inline = [child for token in tokens(page) for child in token.children or ()]
    links = [
        child.attrs.get("href") or child.attrs.get("src") for child in inline if child.type in ("link_open", "image")
    ]
    links += re.findall(r'<img src="(.*?)"', page.read_text("utf-8"))
    broken = []
    for link in links:
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if ":" not in name and (not target.exists() or (anchor and anchor not in anchors(target))):
            broken.append(link)
    assert not broken


def test_every_page_that_the_product_names_exists():
    sources = [*ROOT.glob("reportgen/**/*.py"), *ROOT.glob("templates/**/*.yaml"), *ROOT.glob("specs/**/*.yaml")]
    named = {name for path in sources for name in re.findall(r"docs/[\w-]+\.md", path.read_text("utf-8"))}
    assert named
    assert not [name for name in named if not (ROOT / name).exists()]


@pytest.mark.parametrize(
    "path", sorted([*ROOT.glob("specs/*.yaml"), *ROOT.glob("specs/[jn]*/*.yaml")]), ids=lambda path: path.name
)
def test_every_example_is_valid(path):
    assert read_spec(path).spec.analyses


def test_the_reference_is_current():
    written = runpy.run_path(ROOT / "docs/make_reference.py")["reference"]()
    assert (ROOT / "docs/spec.md").read_text("utf-8") == written, "Run: python docs/make_reference.py"
