"""Units as they stand beside a number."""

import re

from reportgen.results.text import Text

# Units that take a plural. Any other is written as the user typed it, as symbols are.
_COUNTED = (
    "second minute hour day night week month quarter year decade dollar euro pound cent point carat gram kilogram "
    "ounce ton tonne metre meter kilometre kilometer centimetre centimeter millimetre millimeter mile yard litre liter "
    "gallon acre hectare degree unit item order visit room bed seat cylinder watt kilowatt volt calorie byte step "
    "case call ticket customer employee worker patient student pupil vehicle trip flight mark share click page word"
)
_PLURALS = {word: word + "s" for word in _COUNTED.split()} | {"foot": "feet", "inch": "inches", "person": "people"}
_SINGULARS = {plural: singular for singular, plural in _PLURALS.items()}
_CURRENCY = re.compile(r"([A-Z]{0,2}[$£€¥₹₩₽₺])((?:k|m|bn)?(?:[ /].*)?)")
_PERCENT = ("%", "percent", "per cent")


def is_currency(unit: str | None) -> bool:
    """Whether the unit's symbol goes before the number."""
    return bool(unit and _CURRENCY.fullmatch(unit))


def is_percent(unit: str | None) -> bool:
    return unit in _PERCENT


def is_counted(unit: str | None) -> bool:
    """Whether the unit is a noun with a plural, so that `each extra year` needs no number."""
    return unit in _PLURALS or unit in _SINGULARS


def amount(number: str, unit: str | None, *, difference: bool = False, brief: bool = False) -> str:
    """A number with its unit: `$5`, `1 year`, `3 years`, `2 percentage points`. `brief` keeps only a symbol."""
    if not unit:
        return number
    if currency := _CURRENCY.fullmatch(unit):
        sign = number[0] if number[0] in "−-+" else ""
        multiple = re.split("[ /]", currency[2])[0]
        return f"{sign}{currency[1]}{number.removeprefix(sign)}{multiple if brief else currency[2]}"
    if unit in _PERCENT:
        if not difference:
            return f"{number}%"
        return number if brief else Text("points", number=number)
    if brief:
        return number
    if unit[0].isdigit():
        return unit if number == "1" and difference else f"{number} × {unit}"
    first, space, rest = unit.partition(" ")
    first = _SINGULARS.get(first, first) if number == "1" else _PLURALS.get(first, first)
    return f"{number} {first}{space}{rest}"


def plural(unit: str) -> str:
    """`years` for `year`, and `kg` for `kg`."""
    return _PLURALS.get(unit, unit)


def counted(count: int, noun: str) -> str:
    """`1 row`, `1,200 rows`, for the messages that an operator reads."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def level_text(level: float) -> str:
    """`95%`."""
    return f"{100 * level:g}%"
