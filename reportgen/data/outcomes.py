"""A column of two values as a rate: 1 for the value that is counted, and 0 for the other."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from reportgen.data.cells.order import in_order
from reportgen.data.dataset import Column
from reportgen.data.names import quoted
from reportgen.errors import DataError, SpecError
from reportgen.stats.arrays import Mask, Vector
from reportgen.wording.grammar import YES

NO = ("false", "no", "0", "n", "f")
# Single letters are left out: a lone F may be a sex or a grade.
YES_FOR = {"false": "true", "no": "yes", "0": "1"}


def as_rate(column: Column) -> Column | None:
    """The column as 0 and 1, if it has two values, or one that is plainly a yes or a no."""
    variable = column.variable
    if variable.event is not None:
        return column
    if variable.type == "date" or variable.log or not (present := _at_most_two(column.values)):
        return None
    # Levels are those of every report and group, so one that lacks a value still counts the same one.
    known = column.levels if len(column.levels) == 2 else [_text(column, value) for value in present]
    if (event := _counted(column, known)) is None:
        return None
    hits = [value for value in present if _text(column, value) == event]
    values = np.where(np.isnan(column.values), np.nan, np.isin(column.values, hits))
    return Column(replace(variable, type="number", unit=None, event=event, bounds=(0.0, 1.0)), values)


def with_event(column: Column, kept: Mask, place: str, *, ordered: bool) -> Column:
    """A whole source's column with its event checked, or chosen while rows outside the window can still show both."""
    if column.event is None:
        if not column.levels and column.variable.type == "number" and _at_most_two(column.values) == [0, 1]:
            return replace(column, event="1")
        if len(column.levels) != 2:
            return column
        # Levels that tonight's rows lack come last, which must not decide what is counted.
        known = column.levels if ordered else in_order(column.levels)
        return replace(column, event=_counted(column, known))
    if column.variable.type == "date" or _at_most_two(column.values[kept]) is None:
        raise DataError(
            f"{place} has an 'event', so it needs two values, but it holds "
            f"{'dates' if column.variable.type == 'date' else 'more'}. "
            "Fix the data, make two with 'data.derive', or remove 'event'."
        )
    if as_rate(column) is None:  # It refuses an event that is neither value.
        as_rate(replace(column, values=column.values[kept]))
    return column


def _at_most_two(values: Vector) -> list[float] | None:
    """The distinct values in order, found without a sort. None if there are more than two."""
    present = values[~np.isnan(values)]
    if not present.size:
        return []
    low, high = float(present.min()), float(present.max())
    return sorted({low, high}) if ((present == low) | (present == high)).all() else None


def _text(column: Column, value: float) -> str:
    return column.levels[int(value)] if column.levels else repr(value + 0.0).removesuffix(".0")


def _counted(column: Column, known: Sequence[str]) -> str | None:
    if column.event is not None:
        return _named(column.variable.name, column.event, known)
    if yes := [text for word in YES for text in known if text.casefold() == word]:
        return yes[0] if len(known) == 2 or yes[0].casefold() in YES_FOR.values() else None
    if len(known) == 2:
        return known[1]
    if (other := YES_FOR.get(known[0].casefold())) is None:
        return None
    return other.upper() if known[0].isupper() else other.title() if known[0].istitle() else other


def _named(name: str, event: str, known: Sequence[str]) -> str:
    if event in known:
        return event
    if alike := [text for text in known if _meaning(text) == _meaning(event)]:
        return alike[0]
    if len(known) == 1:
        return event  # It has not happened in these rows.
    raise SpecError(
        f"columns.{name}.event: {quoted(event)} is not one of the column's values. "
        f"Write {quoted(known[0])} or {quoted(known[1])}."
    )


def _meaning(text: str) -> str | float:
    """True is read as 1 when another analysis needs numbers, and must still name the same rows."""
    word = text.strip().casefold()
    try:
        return 1.0 if word in YES else 0.0 if word in NO else float(word)
    except ValueError:
        return word
