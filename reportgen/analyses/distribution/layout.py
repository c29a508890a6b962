"""Tables of many estimates, cut so that they fit the page."""

from collections.abc import Sequence

import numpy as np

from reportgen.results.blocks import Cell, Place, Table


def side_by_side(
    title: str,
    headings: Sequence[str],
    rows: Sequence[Sequence[Cell]],
    *,
    most: int = 3,
    caption: str | None = None,
    place: Place = "body",
) -> list[Table]:
    """Each table repeats the first column, and holds at most `most` of the others."""
    count = len(headings) - 1
    parts = np.array_split(np.arange(1, count + 1), -(-count // most))
    return [
        Table(
            f"{title} (continued)" if number else title,
            (headings[0], *(headings[column] for column in part)),
            tuple((row[0], *(row[column] for column in part)) for row in rows),
            caption if number == len(parts) - 1 else None,
            place,
        )
        for number, part in enumerate(parts)
    ]
