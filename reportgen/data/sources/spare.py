"""Columns that the spec does not name, but that may tell which rows belong together. None can cause a refusal."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

import pyarrow as pa

from reportgen.data.keys import NO_CLUSTER
from reportgen.data.limits import MOST_IDENTIFIERS
from reportgen.data.names import find, folded

_THINGS = "account|client|cust|customer|device|emp|employee|household|member|order|patient|person|school|session"
_MORE_THINGS = "site|store|student|subj|subject|user|visitor"
_ID_NAME = re.compile(
    rf"(.* )?(id|uid|uuid|guid|identifier)|id .+|(?!yes ).+ (key|no|nr|nbr|number)"
    rf"|({_THINGS}|{_MORE_THINGS})(id|key|no)"
)


def is_id_name(name: str) -> bool:
    """Judged by whole words, so that `CustomerID` is one and `paid` is not."""
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=Id\b)", " ", name))
    return bool(_ID_NAME.fullmatch(" ".join(words).casefold()))


def spare_positions(header: Sequence[str], wanted: Sequence[str] | None) -> dict[str, int]:
    """Where the unwanted ids stand, and any column that `cluster: none` would name."""
    if wanted is None:
        return {}
    taken = set(map(folded, wanted))
    ids = [at for at, name in enumerate(header) if is_id_name(name) and folded(name) not in taken]
    places = [*ids[:MOST_IDENTIFIERS], *find(NO_CLUSTER, header)]
    return {header[at].strip(): at for at in places if len(find(header[at], header)) == 1}


def spare_cells(places: Mapping[str, int], read: Callable[[int], pa.Array]) -> dict[str, pa.Array]:
    """Those that can be read."""
    cells = {}
    for name, at in places.items():
        # Each library has errors of its own, and the report does not need this column.
        with suppress(Exception):
            column = read(at)
            cells[name] = column.cast(column.type.value_type) if pa.types.is_dictionary(column.type) else column
    return cells
