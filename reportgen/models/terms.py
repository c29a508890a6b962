"""A predictor as a spec writes it: a column's name, `{column, degree}` or `{column, spline}`."""

from collections import Counter
from typing import Annotated, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from reportgen.data.dataset import Role
from reportgen.keys import Keys


class Term(Keys):
    """One column among the predictors, and the form in which it enters."""

    column: str = Field(description="The column: a number, a date or a category.")
    degree: int = Field(1, ge=1, le=12, description="Fit a polynomial of this degree, reported in raw powers.")
    spline: int | None = Field(
        None, ge=2, le=20, description="Fit a natural cubic spline with this many degrees of freedom."
    )

    @model_validator(mode="after")
    def _has_one_form(self) -> Self:
        if self.degree > 1 and self.spline is not None:
            raise ValueError("a predictor is a polynomial or a spline, not both. Remove 'degree' or 'spline'")
        return self

    @classmethod
    def of(cls, column: str, **form: int) -> Self:
        return cls.model_validate({"column": column, **form})

    @property
    def may_bend(self) -> bool:
        """Whether the spec leaves its form open. `degree: 1` holds it straight."""
        return not self.model_fields_set & {"degree", "spline"}

    @property
    def curved(self) -> bool:
        """Whether the column's effect may bend."""
        return self.degree > 1 or self.spline is not None

    @property
    def role(self) -> Role:
        """What the column must be."""
        return "axis" if self.curved else "any"


def _spelled_out(term: object) -> object:
    return {"column": term} if isinstance(term, str) else term


def _listed(terms: object) -> object:
    return [terms] if isinstance(terms, str | dict | Term) else terms


def _once_each(terms: tuple[Term, ...]) -> tuple[Term, ...]:
    for column, count in Counter(term.column for term in terms).items():
        if count > 1:
            raise ValueError(f"'{column}' is listed {count} times. List it once: 'degree' includes the lower powers")
    return terms


Terms = Annotated[
    tuple[Annotated[Term, BeforeValidator(_spelled_out)], ...],
    AfterValidator(_once_each),
    BeforeValidator(_listed, json_schema_input_type=str | Term | list[str | Term]),
]
