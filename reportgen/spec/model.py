"""The top level of a spec."""

import re
import string
from functools import reduce
from operator import or_
from typing import TYPE_CHECKING, Annotated, Self

from pydantic import AfterValidator, Field, field_validator, model_validator

from reportgen.analyses.base import Analysis
from reportgen.analyses.registry import kinds
from reportgen.data.dataset import Role
from reportgen.data.keys import ColumnKeys, DataKeys
from reportgen.data.names import suggestion
from reportgen.keys import Keys
from reportgen.spec.delivery import Route
from reportgen.spec.roles import shared_roles
from reportgen.spec.theme import Theme

if TYPE_CHECKING:
    AnyAnalysis = Analysis
else:
    AnyAnalysis = Annotated[reduce(or_, (kind.keys for kind in kinds().values())), Field(discriminator="kind")]


def _fit_for_a_file(name: str) -> str:
    if not re.fullmatch(r"\w[\w -]{0,59}(?<! )", name):
        raise ValueError("an analysis' name may hold up to 60 letters, digits, '_', '-' and spaces. Rename it")
    return name


class Privacy(Keys):
    """What a report may not show."""

    min_group: int = Field(ge=2, description="No output shows a single row, or a group of fewer rows than this.")


class Spec(Keys):
    """One report, or one for each value of a column."""

    title: str | None = Field(
        None,
        min_length=1,
        max_length=300,
        description="The report's title. `{column}` stands for the value of `for_each`. Default: the spec's name.",
    )
    text: str | None = Field(None, description="Your own Markdown for page 1. It can quote estimates.")
    summary: tuple[str, ...] = Field(
        (),
        max_length=8,
        description="The analyses whose findings go on page 1, in order. Default: what matters tonight.",
    )
    data: DataKeys | None = Field(
        None, description="Where the rows come from. Simulations and frames passed from Python need none."
    )
    columns: dict[str, ColumnKeys] = Field({}, description="How columns are read and shown, by name.")
    for_each: str | None = Field(None, min_length=1, description="A column. Each of its values gets its own report.")
    seed: int = Field(0, ge=0, description="The seed of all resampling.")
    resamples: int = Field(1999, ge=19, le=100_000, description="Resamples for each bootstrap.")
    level: float = Field(0.95, ge=0.5, le=0.9999, description="The confidence level of every interval.")
    analyses: dict[Annotated[str, AfterValidator(_fit_for_a_file)], AnyAnalysis] = Field(
        min_length=1, max_length=100, description="The report's sections, by name. History follows the names."
    )
    privacy: Privacy | None = Field(None, description="Keeps single rows and small groups out of every output.")
    deliver: tuple[Route, ...] = Field((), max_length=50, description="Who gets the reports, when the command asks.")
    theme: Theme = Field(default_factory=Theme, description="How the report looks.")
    keep: int | None = Field(
        None, ge=1, description="Keep the runs of this many dates, and delete older ones. Default: delete nothing."
    )

    @field_validator("privacy", mode="before")
    @classmethod
    def _is_not_left_empty(cls, privacy: object) -> object:
        if privacy is None:
            raise ValueError("it is empty, and so protects nothing. Write 'privacy: {min_group: 10}', or remove it")
        return privacy

    @field_validator("columns", "theme", mode="before")
    @classmethod
    def _may_be_left_empty(cls, mapping: object) -> object:
        return {} if mapping is None else mapping

    @model_validator(mode="after")
    def _summary_names_analyses(self) -> Self:
        if unknown := [name for name in self.summary if name not in self.analyses]:
            raise ValueError(
                f"summary: there is no analysis '{unknown[0]}'. {suggestion(unknown[0], list(self.analyses))}"
            )
        return self

    @property
    def min_group(self) -> int | None:
        """The fewest rows that any output may describe."""
        return self.privacy.min_group if self.privacy else None

    def roles(self) -> dict[str, Role]:
        """The columns that the analyses read, and what each must be to serve them all."""
        return shared_roles(self.analyses.values())

    def reads_rows(self) -> bool:
        """A metric that only counts rows names no column."""
        return any(analysis.columns() or analysis.looks_back for analysis in self.analyses.values())

    def title_for(self, name: str, value: str | None) -> str:
        """The title of one report. Reports of one spec never share a title."""
        title, place = self.title or name, f"{{{self.for_each}}}"
        if value is None:
            return title
        value = self.label_of(value)
        return title.replace(place, value) if place in title else f"{title}: {value}"

    def label_of(self, value: str) -> str:
        """A value of `for_each`, as readers know it."""
        own = self.columns.get(self.for_each or "")
        return own.labels.get(value, value) if own else value

    def text_for(self, text: str | None, value: str | None, *, markdown: bool) -> str | None:
        """An author's words with the value of `for_each` in place. The value is never read as markup."""
        if text is None or value is None:
            return text
        literal = re.sub(
            f"[{re.escape(string.punctuation)}]", r"\\\g<0>", " ".join((value := self.label_of(value)).split())
        )
        return text.replace(f"{{{self.for_each}}}", literal if markdown else value)
