"""Labels, lists and values as they stand in an English sentence."""

import re

from reportgen.results.estimates import Variable
from reportgen.results.text import Text
from reportgen.wording.numbers import decimals_for, moment, number_text
from reportgen.wording.units import amount

YES = ("true", "yes", "1", "y", "t")
_QUALIFIER = re.compile(r" (?:of|per|in|at|for|on|to|by|from|since|with) | ?[(,]")


def opening(text: str) -> str:
    """Text at the start of a sentence. Names such as `pH` and `dep_delay` stay as they are."""
    first = text.split(" ")[0].rstrip(",:").replace("-", "")
    return text[0].upper() + text[1:] if first.isalpha() and first.islower() else text


def first_sentence(text: str) -> str:
    """The stop of a short title, as in `St. Louis`, ends no sentence."""
    return re.split(r"(?<=[.!?])(?<!\b[A-Z]\.)(?<!\b[A-Z][a-z]\.) (?![a-z])", text, maxsplit=1)[0]


def agreeing(variable: Variable, singular: str) -> str:
    """A verb in the number of the label's head noun: `wage rises`, `hours of sleep rise`."""
    head = _QUALIFIER.split(variable.label)[0].split(" ")[-1]
    if len(head) > 3 and head.isalpha() and head.endswith("s") and not head.endswith(("ss", "us", "is", "ics")):
        return "are" if singular == "is" else singular.removesuffix("s")
    return singular


def is_yes(value: str) -> bool:
    return value.casefold() in YES


def extra_subject(x: Variable) -> str | None:
    """What follows `each extra year of`. None where that would read `extra case of open cases`."""
    noun = amount("1", x.unit).removeprefix("1 ")
    subject = re.sub(rf"(?i)^{noun}s?( of |$)", "", x.phrase)
    return None if re.search(rf"(?i)\b{noun}s?\b", subject) else subject


def value_text(number: float, variable: Variable, digits: int = 6) -> str:
    """A value of a column, without its unit."""
    if variable.type == "date":
        return Text("calendar.moment", time=moment(number), clock=bool(digits > 3 and number % 1))
    return without_year_comma(number_text(number, digits), variable)


def round_value(number: float, variable: Variable, size: float, *, brief: bool = False) -> str:
    """With its unit, and just enough digits to show a difference of this size."""
    if variable.type == "date":
        return value_text(number, variable, 3 if size >= 1 else 6)
    decimals = 0 if variable.is_year else decimals_for(min(size, number / 3) if variable.log else size, 1)
    return amount(value_text(round(number, decimals), variable, 12), variable.unit, brief=brief)


def without_year_comma(number: str, variable: Variable) -> str:
    """Calendar years take no thousands separator."""
    is_year = variable.is_year or re.search("year|yr|time", f"{variable.name} {variable.label}", re.IGNORECASE)
    return number.replace(",", "") if is_year and re.fullmatch(r"(1,[5-9]|2,[01])\d\d(\.\d+)?", number) else number


def shortened(text: str, most: int) -> str:
    """Text cut to a length, with an ellipsis to say so."""
    return text if len(text) <= most else text[: most - 1].rstrip() + "…"


def abridged(text: str, most: int) -> str:
    """Cut in the middle, because long names often differ only at the end."""
    text = " ".join(text.split())
    return text if len(text) <= most else f"{text[: most // 2]}…{text[1 - most // 2 :]}"
