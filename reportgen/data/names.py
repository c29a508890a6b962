"""Matching the names in a spec with those in a header."""

import difflib
import re
import unicodedata
from collections.abc import Iterable, Sequence

from reportgen.errors import DataError


def folded(name: str) -> str:
    """A name without what people vary: case, and the spaces or underscores in and around it."""
    return re.sub(r"[\s_\ufeff\u200b]+", " ", unicodedata.normalize("NFKC", name)).strip().casefold()


def find(name: str, names: Iterable[str]) -> list[int]:
    """The positions of the names that are this one exactly, else of those that are nearly."""
    names = list(names)
    exact = [position for position, other in enumerate(names) if other.strip() == name.strip()]
    wanted = folded(name)
    return exact or [position for position, other in enumerate(names) if folded(other) == wanted]


def positions(source: str, header: Sequence[str], wanted: Sequence[str] | None) -> dict[str, int]:
    """Where each wanted column stands in the header. With None, every column that has a name of its own."""
    if wanted is None:
        return {name.strip(): at for at, name in enumerate(header) if name.strip() and len(find(name, header)) == 1}
    found = {name: find(name, header) for name in wanted}
    if absent := [name for name, places in found.items() if not places]:
        known = [name.strip() for name in header if name.strip()]
        raise DataError(
            "\n".join(f"{source}: there is no column '{name}'. {suggestion(name, known)}" for name in absent)
        )
    for name, places in found.items():
        if len(places) > 1:
            numbers = " and ".join(str(place + 1) for place in places)
            raise DataError(f"{source}: columns {numbers} are each named '{name}'. Rename all but one.")
    return {name: places[0] for name, places in found.items()}


def suggestion(name: str, known: Sequence[str]) -> str:
    """The nearest known name as a question, else the names that there are."""
    by_folded = {folded(other): other for other in known}
    if close := difflib.get_close_matches(folded(name), by_folded, n=1):
        return f"Did you mean {quoted(by_folded[close[0]])}?"
    return f"Use one of {listing([quoted(other) for other in known], most=20)}." if known else "There is no header."


def quoted(text: object) -> str:
    """A value fit for a message: short, on one line, and with no control character for a terminal to obey."""
    shown = "".join(character if character.isprintable() else " " for character in str(text)[:61])
    return f"'{shown[:57]}...'" if len(shown) > 60 else f"'{shown}'"


def listing(items: Sequence[str], most: int = 5, of: int | None = None) -> str:
    """The first few items, and how many more there are."""
    more = (len(items) if of is None else of) - min(len(items), most)
    return ", ".join(items[:most]) + (f" and {more:,} more" if more else "")
