"""A country's public holidays."""

import re
from functools import lru_cache

from reportgen.data.spans import day_number


@lru_cache(maxsize=16)
def holiday_names(code: str, first: int, last: int) -> dict[int, str]:
    """By day. A day off in place of a holiday goes under that holiday's name."""
    import holidays

    country, _, region = code.partition("-")
    found = holidays.country_holidays(country, region or None, range(first, last + 1), language="en_US")
    return {
        day_number(day): re.sub(r" \((?:observed|estimated)[^)]*\)", "", name.split("; ")[0])
        for day, name in found.items()
    }
