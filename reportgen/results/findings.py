"""What an analysis found, and what it follows from night to night."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from reportgen.results.estimates import Shown
from reportgen.results.text import Text

Direction = Literal["up", "down", "mixed"]


@dataclass(frozen=True)
class Finding:
    """`clear` says that it claims a link, a difference or a trend, after allowing for all that could be claimed.

    Findings with the same `question` answer the same thing. `p_value` ranks them, and `lead` is the estimate quoted.
    """

    code: str
    heading: str
    text: str
    term: str | None = None
    clear: bool = False
    direction: Direction | None = None
    p_value: float | None = None  # None when it describes the rows and tests nothing.
    lead: Shown | None = None
    question: object = None
    urgent: bool = False  # It tells of an exceptional period or a lasting shift.
    leads: bool = False  # It answers the section's question better than the first does.
    page_one: bool = False
    rank: int | None = None  # Its place among those that page 1 tells in words.

    @classmethod
    def of(cls, code: str, values: dict[str, Any], **fields: Any) -> "Finding":
        """Its words are those of `CODE.heading` and `CODE.text`."""
        return cls(code, Text(f"{code}.heading", **values), Text(f"{code}.text", **values), **fields)


@dataclass(frozen=True)
class Followed:
    """An estimate that later runs compare with their own, for as long as its `measure` is the same."""

    shown: Shown
    name: str
    measure: tuple[object, ...]
    levels: Mapping[str, tuple[float, float]] = field(default_factory=dict)  # Of x, for an earlier window to compare.
    only_if_held: bool = False  # Whether it is followed only where the history already holds it.
