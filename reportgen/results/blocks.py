"""The blocks that a report is made of."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from reportgen.results.charts import Panel
from reportgen.results.estimates import Estimate, EstimateKey, Series, Shown, Value
from reportgen.results.findings import Finding, Followed
from reportgen.results.text import Count, Text
from reportgen.results.walk import found_in
from reportgen.stats.arrays import Vector

Place = Literal["body", "trust", "appendix"]
Cell = str | int | float | Count | Estimate | Shown | Value | None


@dataclass(frozen=True)
class Table:
    """Rows of cells. An estimate is written `mean (se) [low, high]`."""

    title: str
    columns: tuple[str, ...]
    rows: tuple[tuple[Cell, ...], ...]
    caption: str | None = None
    place: Place = "body"
    asked: bool = False  # The spec named its rows, so it stays in the body although it holds standard errors.
    of_rows: bool = False  # It lists single rows or clusters, so it is not offered as CSV.


@dataclass(frozen=True)
class Chart:
    """One figure. `reading` tells a lay reader how to read it; `shared` puts all panels on the same scales."""

    title: str
    reading: str
    panels: tuple[Panel, ...]
    shared: bool = False
    place: Place = "body"
    partial: bool = False  # Its reading says what it leaves out, and so is never dropped for room.
    shows: str = ""  # How the codes begin of the findings that it goes with on page 1.


@dataclass(frozen=True)
class Note:
    """Something that the reader should know, printed where it stands. A `caution` may become page 1's caveat."""

    text: str
    caution: bool = False
    place: Place = "body"
    private: bool = False  # It tells of a few rows, so privacy leaves it out.


@dataclass(frozen=True)
class Verdict:
    """One diagnostic in words, under "Can I trust this?". One that fails may become page 1's caveat."""

    question: str
    passed: bool
    text: str

    @classmethod
    def of(cls, code: str, passed: bool, **values: Any) -> "Verdict":
        """Its words are those of `CODE.question`, and of `CODE.passed` or `CODE.failed`."""
        return cls(
            Text(f"{code}.question", **values), passed, Text(f"{code}.{'passed' if passed else 'failed'}", **values)
        )


@dataclass(frozen=True)
class Method:
    """How the numbers were made, for the appendix."""

    text: str


@dataclass(frozen=True)
class Export:
    """A CSV file beside the report, named `<analysis>-<name>.csv`. NaN is written as an empty cell."""

    name: str
    columns: Mapping[str, Vector | Sequence[str]]


@dataclass(frozen=True)
class Tile:
    """A metric's latest period at a glance. `state` is a code, and `tone` is set only if the spec says what is good."""

    label: str
    value: str
    verdict: str
    range: str
    state: str
    tone: str | None
    spark: Panel
    shown: Shown


Block = Tile | Table | Chart | Note | Verdict | Method | Export


@dataclass(frozen=True)
class Section:
    """All that one analysis produced.

    The first finding heads the section, and the first chart in the body is the one that page 1 may show.
    `headlines` are followed from night to night. `records` go to `results.json` even when no block shows them.
    """

    analysis: str
    findings: tuple[Finding, ...] = ()
    blocks: tuple[Block, ...] = ()
    headlines: tuple[Followed, ...] = ()
    records: tuple[Estimate | Series, ...] = ()
    title: str | None = None
    text: str | None = None  # The author's own Markdown.

    @cached_property
    def estimates(self) -> tuple[Estimate, ...]:
        """Every estimate in the section, once each, so that nothing printed or drawn is missing from the records."""
        found: dict[EstimateKey, Estimate] = {}
        kinds: tuple[type[Estimate | Series], ...] = (Estimate, Series)
        for part in dict.fromkeys(found_in((self.records, self.findings, self.headlines, self.blocks), kinds)):
            for estimate in part.records() if isinstance(part, Series) else [part]:
                found.setdefault(estimate.key, estimate)
        return tuple(found.values())

    @property
    def notes(self) -> tuple[str, ...]:
        """The text of every note and failed verdict."""
        said = (block for block in self.blocks if isinstance(block, Note | Verdict))
        return tuple(block.text for block in said if isinstance(block, Note) or not block.passed)

    def __add__(self, other: "Section") -> "Section":
        parts = ("findings", "blocks", "headlines", "records")
        return Section(self.analysis, *(getattr(self, name) + getattr(other, name) for name in parts))
