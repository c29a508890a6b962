"""The blocks that a report is made of."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, is_dataclass
from typing import Literal

from reportgen.results.charts import Panel
from reportgen.results.estimates import Estimate, Shown, Value
from reportgen.results.findings import Effect, Finding, Typical
from reportgen.stats.arrays import Vector

Place = Literal["body", "trust", "appendix"]
Cell = str | int | float | Estimate | Shown | Value | None


@dataclass(frozen=True)
class Table:
    """Rows of cells. An estimate is written `mean (se) [low, high]`."""

    title: str
    columns: tuple[str, ...]
    rows: tuple[tuple[Cell, ...], ...]
    caption: str | None = None
    place: Place = "body"


@dataclass(frozen=True)
class Chart:
    """One figure. `reading` tells a lay reader how to read it; `shared` puts all panels on the same scales."""

    title: str
    reading: str
    panels: tuple[Panel, ...]
    shared: bool = False
    place: Place = "body"


@dataclass(frozen=True)
class Note:
    """Something that the reader should know, printed where it stands. A `caution` may become page 1's caveat."""

    text: str
    caution: bool = False
    place: Place = "body"


@dataclass(frozen=True)
class Verdict:
    """One diagnostic in words, under "Can I trust this?". One that fails may become page 1's caveat."""

    question: str
    passed: bool
    text: str


@dataclass(frozen=True)
class Method:
    """How the numbers were made, for the appendix."""

    text: str


@dataclass(frozen=True)
class Export:
    """A CSV file beside the report, named `<analysis>-<name>.csv`. NaN is written as an empty cell."""

    name: str
    columns: Mapping[str, Vector | Sequence[str]]


Block = Table | Chart | Note | Verdict | Method | Export


@dataclass(frozen=True)
class Section:
    """All that one analysis produced.

    The first finding heads the section, and the first chart in the body is the one that page 1 may show.
    `headlines` are followed from night to night. `records` go to `results.json` even when no block shows them.
    """

    analysis: str
    findings: tuple[Finding, ...]
    blocks: tuple[Block, ...]
    headlines: tuple[Effect | Typical, ...] = ()
    records: tuple[Estimate, ...] = ()
    title: str | None = None
    text: str | None = None  # The author's own Markdown.

    @property
    def estimates(self) -> tuple[Estimate, ...]:
        """Every estimate in the section, once each, so that nothing printed can be missing from `results.json`."""
        tables = tuple(block.rows for block in self.blocks if isinstance(block, Table))
        found = _estimates_in((self.records, self.findings, self.headlines, tables))
        return tuple({estimate.key: estimate for estimate in found}.values())

    @property
    def notes(self) -> tuple[str, ...]:
        """The text of every note and failed verdict."""
        return tuple(
            block.text
            for block in self.blocks
            if isinstance(block, Note) or (isinstance(block, Verdict) and not block.passed)
        )


def _estimates_in(part: object) -> Iterator[Estimate]:
    if isinstance(part, Estimate):
        yield part
    elif isinstance(part, tuple):
        for item in part:
            yield from _estimates_in(item)
    elif is_dataclass(part):
        for field in fields(part):
            yield from _estimates_in(getattr(part, field.name))
