"""Words as a code and values. `templates/text/` has the sentence for each code."""

from dataclasses import dataclass
from typing import Any, Self


class Text(str):
    """Stands wherever a reader's words will stand, until the report is worded. Values may be further `Text`."""

    code: str
    values: dict[str, Any]

    def __new__(cls, code: str, /, **values: Any) -> Self:
        text = super().__new__(cls, code)
        text.code, text.values = code, values
        return text

    def __getnewargs_ex__(self) -> tuple[tuple[str], dict[str, Any]]:
        return (self.code,), self.values

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Text) and (self.code, self.values) == (other.code, other.values)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(self.code)

    def __repr__(self) -> str:
        return f"Text({self.code!r}, **{self.values!r})"


class RowLabel(str):
    """The name of one row or cluster, which privacy never shows."""


@dataclass(frozen=True)
class Count:
    """A number of rows, which privacy rounds. If `fewer`, the true number is below it."""

    number: int
    fewer: bool = False
