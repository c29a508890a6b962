from datetime import date

import numpy as np
import pandas as pd
import pytest

from reportgen.data.keys import ColumnKeys, DataKeys
from reportgen.data.load import load
from reportgen.errors import DataError


class Loader:
    """Loads text, bytes, a frame or a file that is already in the folder."""

    def __init__(self, folder):
        self.folder = folder

    def parts(
        self, content=None, roles=None, *, columns=None, as_of="2024-06-30", for_each=None, look_back=False, **keys
    ):
        frame = content if isinstance(content, pd.DataFrame) else None
        if isinstance(content, str | bytes):
            path = self.folder / keys.setdefault("source", "data.csv")
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return load(
            DataKeys(**keys),
            {name: ColumnKeys(**own) for name, own in (columns or {}).items()},
            roles or {"y": "number"},
            folder=self.folder,
            as_of=date.fromisoformat(str(as_of)[:10]),
            for_each=for_each,
            frame=frame,
            look_back=look_back,
        )

    def __call__(self, *args, **keys):
        (part,) = self.parts(*args, **keys)
        return part

    def values(self, *args, **keys):
        """Each column as a list of numbers, ISO dates, levels or None."""
        dataset = self(*args, **keys).dataset
        return {name: [shown(column, value) for value in column.values] for name, column in dataset.columns.items()}

    def refusal(self, *args, error=DataError, **keys):
        with pytest.raises(error) as raised:
            self(*args, **keys)
        return str(raised.value)


def shown(column, value):
    if np.isnan(value):
        return None
    if column.variable.type == "date":
        return str(np.datetime64(round(value * 86400), "s")).removesuffix("T00:00:00")
    return column.levels[int(value)] if column.variable.type == "category" else float(value)


@pytest.fixture
def read(tmp_path):
    return Loader(tmp_path)
