"""Labels, lists and values as they stand in an English sentence."""

import re
from collections.abc import Sequence

from reportgen.render.numbers import date_text, moment, number_text
from reportgen.results.estimates import Variable
from reportgen.results.units import is_counted, plural

_QUALIFIER = re.compile(r" (?:of|per|in|at|for|on|to|by|from|since|with) | ?[(,]")


def opening(text: str) -> str:
    """Text at the start of a sentence. Names such as `pH` and `dep_delay` stay as they are."""
    first = text.split(" ")[0].rstrip(",:").replace("-", "")
    return text[0].upper() + text[1:] if first.isalpha() and first.islower() else text


def agreeing(variable: Variable, singular: str) -> str:
    """A verb in the number of the label's head noun: `wage rises`, `hours of sleep rise`."""
    head = _QUALIFIER.split(variable.label)[0].split(" ")[-1]
    if len(head) > 3 and head.isalpha() and head.endswith("s") and not head.endswith(("ss", "us", "is", "ics")):
        return "are" if singular == "is" else singular.removesuffix("s")
    return singular


def listed(items: Sequence[str], most: int | None = None) -> str:
    """`a, b and c`, or `a, b and 5 more`."""
    if most is not None and len(items) > most:
        items = [*items[: most - 1], f"{len(items) - most + 1} more"]
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else "".join(items)


def value_text(number: float, variable: Variable, digits: int = 6) -> str:
    """A value of a column, without its unit."""
    if variable.type == "date":
        time = moment(number)
        clock = f" {time:%H:%M}" if digits > 3 and number % 1 else ""
        return date_text(time.date(), short=True) + clock
    return without_year_comma(number_text(number, digits), variable)


def without_year_comma(number: str, variable: Variable) -> str:
    """Calendar years take no thousands separator."""
    is_year = re.search("year|yr|time", f"{variable.name} {variable.label}", re.IGNORECASE)
    return number.replace(",", "") if is_year and re.fullmatch(r"(1,[5-9]|2,[01])\d\d(\.\d+)?", number) else number


def axis_title(variable: Variable) -> str:
    """`Weekly wage ($, log scale)`."""
    unit = variable.unit and plural(variable.unit)
    if is_counted(unit) and unit == plural(variable.label.split(" ")[0].lower()):  # `Years of schooling` says it all.
        unit = None
    notes = ", ".join(note for note in (unit, "log scale" if variable.log else None) if note)
    return f"{variable.label} ({notes})" if notes else variable.label


def shortened(text: str, most: int) -> str:
    """Text cut to a length, with an ellipsis to say so."""
    return text if len(text) <= most else text[: most - 1].rstrip() + "…"
