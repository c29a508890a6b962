"""Who is to get a spec's reports."""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import yaml
from pydantic import ValidationError

from reportgen.data.keys import DataKeys
from reportgen.errors import DataError, SpecError
from reportgen.spec.delivery import Route, checked_address
from reportgen.spec.files import SpecFile, read_bytes


@dataclass(frozen=True)
class Order:
    """The little of a spec that delivery needs."""

    name: str
    folder: Path
    routes: tuple[Route, ...]
    for_each: str | None
    text_files: tuple[Path, ...] = ()
    accent: str = "#12518c"

    @classmethod
    def of(cls, source: SpecFile) -> Self:
        spec, words = source.spec, tuple(source.spec.theme.text_files(source.folder))
        return cls(source.name, source.folder, spec.deliver, spec.for_each, words, spec.theme.accent)

    @classmethod
    def salvaged(cls, path: Path) -> Self:
        """From a spec that is wrong elsewhere, whose readers must still hear that there is no report."""
        routes, for_each = [], None
        with suppress(SpecError, yaml.YAMLError, AttributeError, TypeError, RecursionError):
            keys = yaml.load(read_bytes(path), yaml.BaseLoader)
            for_each = keys.get("for_each") if isinstance(keys.get("for_each"), str) else None
            for entry in keys.get("deliver") or ():
                with suppress(ValidationError):
                    routes.append(Route.model_validate(entry))
        return cls(path.stem, path.parent, tuple(routes), for_each)

    def recipients(self, table: str) -> dict[str, list[str]]:
        """Each value's addresses. A cell may hold several, with commas or semicolons between."""
        from reportgen.data.cells.labels import as_text
        from reportgen.data.sources.files import read_file

        if self.for_each is None or not (path := self.folder / table).is_file():
            cause = "it needs 'for_each'" if self.for_each is None else f"there is no file '{table}' beside the spec"
            raise SpecError(f"deliver.email_each: {cause}. Name a table with the 'for_each' column and 'email'.")
        try:
            rows = read_file(path.name, path, DataKeys(), [self.for_each, "email"])
        except DataError as error:
            raise SpecError(f"deliver.email_each: {error}") from None
        found: dict[str, list[str]] = defaultdict(list)
        values, cells = (as_text(rows.cells[name].combine_chunks()).to_pylist() for name in (self.for_each, "email"))
        for row, (value, cell) in enumerate(zip(values, cells, strict=True)):
            try:
                found[(value or "").strip()] += [
                    checked_address(each) for each in re.split("[,;]", cell or "") if each.strip()
                ]
            except ValueError as error:
                raise SpecError(f"deliver.email_each: {rows.place(row)}: {error}.") from None
        return dict(found)
