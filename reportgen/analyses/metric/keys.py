"""The keys of `kind: metric`."""

import re
from typing import Annotated, ClassVar, Literal, Self

from pydantic import BeforeValidator, Field, ModelWrapValidatorHandler, PrivateAttr, model_validator

from reportgen.analyses.base import Analysis, Threshold
from reportgen.data.dataset import Role
from reportgen.stats.expected.calendar import Period

ROLES: dict[str, Role] = {"count": "id", "distinct": "id", "mean": "outcome", "sum": "outcome"}
STATISTIC = r"count|distinct|sum|mean|median|p(?:[1-9]\d?(?:\.\d+)?|0\d)"


def _percent(value: object) -> object:
    return float(value.strip()[:-1]) / 100 if isinstance(value, str) and value.strip().endswith("%") else value


Limit = Annotated[float | None, BeforeValidator(_percent, json_schema_input_type=float | str | None)]


class MetricThreshold(Threshold):
    """An alert on one of a metric's estimates."""

    quantity: str = Field("value", description="The `quantity` of the estimate, as in `results.json`.")
    above: Limit = Field(None, description="Fire when the estimate is above this. A share is written `20%` or 0.2.")
    below: Limit = Field(None, description="Fire when the estimate is below this.")
    _in_percent: bool = PrivateAttr(False)

    @model_validator(mode="wrap")
    @classmethod
    def _note_percent(cls, written: object, handler: ModelWrapValidatorHandler[Self]) -> Self:
        threshold = handler(written)
        if isinstance(written, dict):
            threshold._in_percent = any("%" in str(written.get(key)) for key in ("above", "below"))
        return threshold

    def fault(self, *, is_share: bool, is_ratio: bool) -> str | None:
        """A limit on the wrong scale would fire every night, or never."""
        if self._in_percent and (self.quantity == "rows" or not (is_share or is_ratio)):
            return "an alert is written with '%', but what it watches is not a share. Write a plain number."
        beyond = [limit for limit in (self.above, self.below) if limit is not None and limit > 1]
        if is_share and beyond and self.quantity != "rows":
            return f"a share runs from 0 to 1, but an alert is set at {beyond[0]:g}. Write it as in '20%' or 0.2."
        return None


class Metric(Analysis):
    """One number for each day, week or month, against its expected range and its target."""

    looks_back: ClassVar[bool] = True
    by_period: ClassVar[frozenset[str]] = frozenset({"value", "expected", "so_far"})

    kind: Literal["metric"] = Field(description="A number to follow from period to period. It needs `data.date`.")
    y: str | None = Field(None, description="The column to measure. Without it, rows are counted.")
    statistic: str | None = Field(
        None,
        description="`mean` (the default with `y`; a share for yes or no), `sum`, `count`, `distinct`, `median`, "
        "or a percentile such as `p90`.",
    )
    per: str | None = Field(None, description="A second column: the metric is the sum of `y` over the sum of this.")
    period: Period | None = Field(None, description="`day`, `week` (from Monday) or `month`. Default: the feed's own.")
    target: Annotated[float | None, BeforeValidator(_percent, json_schema_input_type=float | str | None)] = Field(
        None, description="The level aimed at in each period. A share is written `15%` or 0.15."
    )
    good: Literal["up", "down"] | None = Field(None, description="Which way is good. Default: the column's.")
    drivers: Annotated[
        tuple[str, ...], BeforeValidator(lambda names: [names] if isinstance(names, str) else names, str | list[str])
    ] = Field((), max_length=12, description="Columns whose groups may account for a change.")
    by: str | None = Field(None, description="Also follow each group of this column.")
    alert: Literal["unusual"] | MetricThreshold | tuple[Literal["unusual"] | MetricThreshold, ...] = Field(  # type: ignore[assignment]
        (),
        description="`unusual` fires on an exceptional period or a lasting shift. A threshold with no `at` is held "
        "against the latest period. Or a list of these.",
    )

    @model_validator(mode="after")
    def _choices_fit_together(self) -> Self:
        if self.statistic is not None and not re.fullmatch(STATISTIC, self.statistic):
            raise ValueError(f"there is no statistic '{self.statistic}'. Use count, distinct, sum, mean, median or p90")
        if self.y is None and (self.per or self.measure != "count"):
            raise ValueError(f"'{'per' if self.per else self.statistic}' needs a column to measure. Add 'y'")
        if self.per and self.measure not in ("mean", "sum"):
            raise ValueError("'per' divides the sum of 'y' by another sum. Remove 'statistic'")
        if twice := {self.y, self.per} & {*self.drivers, self.by} - {None}:
            raise ValueError(f"'{twice.pop()}' is measured, so it cannot also make groups. Name another column")
        return self

    @property
    def measure(self) -> str:
        return self.statistic or ("count" if self.y is None else "mean")

    def claims(self) -> bool:
        return False

    def columns(self) -> dict[str, Role]:
        roles: dict[str, Role] = {name: "category" for name in (*self.drivers, self.by) if name}
        if self.y is not None:
            roles[self.y] = ROLES.get(self.measure, "number")
        return roles | ({self.per: "number"} if self.per else {})

    def quantities(self) -> frozenset[str]:
        split = {"contribution", "move", "group_value", "volume", "mix", "rate"} if self.drivers else set()
        return frozenset({"rows", "value", "expected", "so_far", "change", "trend", "shift"} | split)
