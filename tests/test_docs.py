import re
import runpy
from pathlib import Path

import pytest

from reportgen.spec.files import parse_spec, read_spec

ROOT = Path(__file__).parents[1]
BLOCKS = [
    pytest.param(block, id=f"{page.name}-{number}")
    for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))
    for number, block in enumerate(re.findall(r"```yaml\n(.*?)```", page.read_text("utf-8"), re.DOTALL), 1)
    if re.search(r"^analyses:", block, re.MULTILINE)
]


@pytest.mark.parametrize("block", BLOCKS)
def test_every_spec_in_the_manual_is_valid(block):
    assert parse_spec(block.encode(), "block", None).analyses


@pytest.mark.parametrize("path", sorted([*ROOT.glob("specs/*.yaml"), *ROOT.glob("specs/[jn]*/*.yaml")]), ids=lambda path: path.name)
def test_every_example_is_valid(path):
    assert read_spec(path).spec.analyses


def test_the_reference_is_current():
    written = runpy.run_path(ROOT / "docs/make_reference.py")["reference"]()
    assert (ROOT / "docs/spec.md").read_text("utf-8") == written, "Run: python docs/make_reference.py"
