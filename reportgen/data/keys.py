"""The `data` and `columns` keys of a spec."""

import codecs
import datetime
import math
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, field_validator, model_validator

from reportgen.data.spans import checked_span, span_days
from reportgen.errors import SpecError
from reportgen.keys import Keys

NO_CLUSTER = "none"

DecimalMark = Literal["point", "comma"]
DateOrder = Literal["day-first", "month-first"]


def _listed(value: object) -> object:
    return [value] if isinstance(value, str) else value


def _share(value: object) -> object:
    if isinstance(value, str) and value.endswith("%") and value[:-1].strip().replace(".", "", 1).isdecimal():
        return float(value[:-1]) / 100
    return value


def _open_ended(value: object) -> object:
    return None if isinstance(value, str) and value.lstrip("+-.").lower() in ("", "null", "~", "inf") else value


def _written(value: object) -> object:
    return str(value).lower() if isinstance(value, int | float) else value


def _country(code: str) -> str:
    import holidays

    country, _, region = code.upper().partition("-")
    try:
        holidays.country_holidays(country, region or None)
    except NotImplementedError:
        raise ValueError(f"there are no holidays for '{code}'. Write an ISO code, such as US or GB-ENG") from None
    return code.upper()


def _encoding(name: str) -> str:
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        raise ValueError(f"there is no encoding '{name}'. Write one such as windows-1250, shift-jis or gbk") from None
    return codecs.lookup(name).name


def _expression(text: str) -> str:
    from reportgen.data.syntax import parse

    try:
        parse(text)
    except SpecError as error:
        raise ValueError(str(error).rstrip(".")) from None
    return text


Words = Annotated[tuple[str, ...], BeforeValidator(_listed, json_schema_input_type=str | list[str | float])]
Proportion = Annotated[float, Field(ge=0, le=1), BeforeValidator(_share, json_schema_input_type=float | str)]
Value = Annotated[str | None, BeforeValidator(_written, json_schema_input_type=str | float | bool | None)]
Bound = Annotated[float | None, BeforeValidator(_open_ended)]
Span = Annotated[str, AfterValidator(checked_span)]
Sql = Annotated[str, AfterValidator(_expression)]


class Spelling(Keys):
    """How cells are written. A column's own keys win over those under `data`."""

    missing: Words = Field((), description="Words or codes that mean a missing value, such as `TBD` or `-999`.")
    decimal: DecimalMark | None = Field(None, description="The decimal mark, when `1.037` could be read either way.")
    date_order: DateOrder | None = Field(None, description="The order of `01/02/2024`, when no date settles it.")


class ColumnKeys(Spelling):
    """How one column is read, checked and named."""

    label: str | None = Field(None, description="The name that readers see. Default: the column's name.")
    unit: str | None = Field(None, description="Its unit, such as `min` or `$`.")
    type: Literal["number", "date", "category"] | None = Field(
        None, description="What it holds. Default: what the analysis needs, else what the values look like."
    )
    scale: Literal["linear", "log"] = Field("linear", description="`log` models its logarithm: effects are in percent.")
    levels: dict[str, str] | Words | None = Field(
        None,
        description="Every category, in order; the first is the reference. Default: by meaning, else natural order. "
        "As a mapping, it gives each a label.",
    )
    range: tuple[Bound, Bound] | None = Field(
        None,
        description="The lowest and highest possible value; `null` leaves an end open. Others withhold the report.",
    )
    event: Value = Field(
        None, description="Which of two values is counted. Default: true, yes or 1, else the later or higher one."
    )
    good: Literal["up", "down"] | None = Field(
        None, description="Which way is good. Without it, no colour or word judges a move."
    )

    @property
    def listed(self) -> tuple[str, ...] | None:
        return None if self.levels is None else tuple(self.levels)

    @property
    def labels(self) -> dict[str, str]:
        return self.levels if isinstance(self.levels, dict) else {}

    @property
    def bounds(self) -> tuple[float, float]:
        """The `range`, with infinity at an open end."""
        low, high = self.range or (None, None)
        return -math.inf if low is None else low, math.inf if high is None else high

    @property
    def implied_type(self) -> Literal["number", "date", "category"] | None:
        """The type that was written, or the only one that the other keys make sense for."""
        if self.type is None and self.levels is not None:
            return "category"
        return self.type or ("number" if self.scale == "log" or self.range is not None else None)

    @model_validator(mode="after")
    def _agrees(self) -> Self:
        if self.levels is not None:
            if self.implied_type != "category":
                raise ValueError(f"'levels' is for a category, but 'type' is '{self.type}'. Remove one of them")
            if len(set(self.labels.values())) < len(self.labels):
                raise ValueError("two of the 'levels' have one label. Give each its own, or merge them with 'derive'")
            if not self.levels or len(set(self.levels)) < len(self.levels):
                raise ValueError("'levels' must list each category once")
        if (self.scale == "log" or self.range is not None) and self.implied_type != "number":
            raise ValueError(f"'scale' and 'range' are for numbers, but this is a {self.implied_type}. Remove them")
        if self.event is not None and (self.scale == "log" or self.type == "date"):
            raise ValueError("'event' is for a column of two values, not for dates or a log scale. Remove it")
        low, high = self.range or (None, None)
        if low is not None and high is not None and low > high:
            raise ValueError(f"'range' runs backwards. Write [{high:g}, {low:g}]")
        return self


class Expect(Keys):
    """What the data must satisfy for the report to be published."""

    max_age: Span | None = Field(
        None, description="How old the newest row may be, such as `2 days`. Default: judged from the feed's own gaps."
    )
    min_rows: int | None = Field(None, ge=1, description="The fewest rows that a report may rest on.")
    max_missing: Proportion | None = Field(
        None, description="The largest share of missing values in any column used, such as `5%` or `0.05`."
    )
    unique: Words = Field((), description="Columns whose values, taken together, may not repeat.")
    max_rows_ratio: float | None = Field(
        None, gt=1, description="How many times its usual rows a period may have. Default: no limit for distinct rows."
    )
    max_scale_ratio: float | None = Field(
        None, gt=1, description="How many times larger or smaller than usual a period's values may be. Default: 20."
    )
    accept: Annotated[tuple[datetime.date, ...], BeforeValidator(_listed)] = Field(
        (),
        description="Dates whose rows are known to be real, however unlike the others they are. "
        "The date of a run vouches for what has changed since the run before.",
    )


class DataKeys(Spelling):
    """Where the rows come from, and which of them a report uses."""

    source: str | None = Field(
        None,
        min_length=1,
        repr=False,
        description="A file or glob, relative to the spec, or a database URL. `${NAME}` reads the environment.",
    )
    query: str | None = Field(None, description="The SELECT statement, for a database.")
    sheet: str | None = Field(None, description="The sheet of a workbook. Default: the only one with the columns.")
    encoding: Annotated[str, AfterValidator(_encoding)] | None = Field(
        None, description="The encoding of a text or SAS file, such as `gbk`. Default: UTF-8, else Windows-1252."
    )
    totals: Literal["drop", "keep"] | None = Field(
        None,
        description="What to do with rows that look like totals. Default: drop sure ones, and refuse doubtful ones.",
    )
    derive: dict[str, Sql] = Field({}, description="New columns as SQL expressions. Each may use those before it.")
    where: Sql | None = Field(None, description="A SQL condition that rows must meet.")
    id: str | None = Field(None, description="The column that labels rows. Its values may not repeat.")
    date: str | None = Field(None, description="The column that dates rows.")
    window: Span | None = Field(
        None, description="Keep the rows of this long a time up to `--as-of`, such as `90 days`."
    )
    cluster: str | None = Field(
        None,
        description="Rows that share this column's value may share their noise. "
        "`none`: rows are independent, so look for no cluster.",
    )
    holidays: Annotated[str, AfterValidator(_country)] | None = Field(
        None, description="The country whose holidays metrics allow for, with any region: `US`, `GB-ENG`."
    )
    events: dict[datetime.date, str] = Field(
        {}, description="Dates with a name, such as `{2026-03-01: Price rise}`: marked on charts, and a known break."
    )
    today: Literal["partial", "complete"] = Field("partial", description="Whether the `--as-of` day is finished.")
    row_name: str = Field("rows", min_length=1, max_length=40, description="What a row is, in the plural.")
    expect: Expect = Field(default_factory=Expect, description="Checks that withhold the report when they fail.")

    @field_validator("window")
    @classmethod
    def _not_empty(cls, window: str | None) -> str | None:
        if window is not None and span_days(window, datetime.date.max) == 0:
            raise ValueError("a window must be at least 1 day long")
        return window

    @model_validator(mode="after")
    def _has_what_it_needs(self) -> Self:
        if self.date is None and (self.window or self.expect.max_age):
            key = "window" if self.window else "expect.max_age"
            raise ValueError(f"'{key}' needs to know each row's date. Add 'date' with the name of that column")
        for key in ("max_rows_ratio", "max_scale_ratio"):
            if self.window is None and getattr(self.expect, key):
                raise ValueError(f"'expect.{key}' judges the periods of a window. Add 'window', or remove it")
        return self
