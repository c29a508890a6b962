"""Text in blocks of whole lines, parsed on all cores straight into the arrays that a report keeps."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np
import pyarrow as pa

from reportgen.data.arrow import as_vector, in_threads

NEXT_LINE = re.compile(rb"\n([^\r\n]+)")


@dataclass(frozen=True)
class LineBlock:
    """Lines `first` to `last` of the text, from 0. Its last line is also the next block's first.

    So every line end is inside some block, where a quoted cell that spans it shows as a row too few.
    """

    text: pa.Buffer
    first: int
    last: int


def cut(text: pa.Buffer, size: int) -> list[LineBlock]:
    """Blocks of a little over this many bytes."""
    pieces, start = [], 0
    while line := NEXT_LINE.search(memoryview(text), start + size):
        pieces.append(text[start : line.end()])
        start = line.start(1)
    pieces.append(text[start:])
    line_ends = in_threads(lambda piece: int(np.count_nonzero(np.frombuffer(piece, np.uint8) == ord("\n"))), pieces)
    lasts = list(accumulate(line_ends))
    return list(map(LineBlock, pieces, [0, *lasts], lasts))


def parsed(
    blocks: Sequence[LineBlock], types: Mapping[str, pa.DataType], parse: Callable[[pa.Buffer], pa.Table]
) -> pa.Table:
    """All rows. Numbers are in one piece, with NaN for null. A row that is not one line raises ArrowInvalid."""
    rows = blocks[-1].last + 1
    numbers = {name: np.empty(rows) for name, kind in types.items() if kind == pa.float64()}

    def read(block: LineBlock) -> pa.Table:
        cells = parse(block.text)
        if cells.num_rows != block.last - block.first + 1:
            raise pa.ArrowInvalid("A row is not one line.")
        own = cells if block is blocks[-1] else cells.slice(0, cells.num_rows - 1)
        for name, values in numbers.items():
            values[block.first : block.first + own.num_rows] = as_vector(own[name])
        return own.drop_columns(list(numbers))

    others = pa.concat_tables(in_threads(read, blocks))
    return pa.table({name: numbers[name] if name in numbers else others[name] for name in types})
