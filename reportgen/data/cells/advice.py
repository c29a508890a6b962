"""What to do about a cell that cannot be read. Calling it missing is advised only where that loses no value."""

import re

from reportgen.data.names import quoted

LIMIT = r"[<>≤≥].*|.*\d ?\+|(under|over|below|above|less than|more than) .*|n\.?d\.?|bdl|bql|lo[dq]|trace|not detected"
ANSWER = r"yes|no|y|n|true|false|t|f|on|off"
ZERO = r"[-–—]+|nil|zero|free"
NO_VALUE = (
    r"\?+|[-–—.*]+|#.*|tb[acd]|n/?a|n\.a\.|null|nan|missing|blank|unknown|pending|refused|don't know|no (data|answer)"
    r"|not (available|applicable|recorded|known|stated)"
)


def is_no_value(cell: str) -> bool:
    """Whether the cell says that nothing was recorded."""
    return _is(NO_VALUE, cell)


def for_unread(name: str, cell: str, kind: str, *, may_be_category: bool) -> str:
    """The remedy for a cell that is not the number or date that it should be."""
    column = name if re.fullmatch(r"[A-Za-z_]\w*", name) else '"' + name.replace('"', '""') + '"'
    listed = f"list {quoted(cell)} under 'columns.{name}.missing'"
    if kind == "number" and _is(LIMIT, cell):
        return (
            "It marks a value beyond a limit, so leaving it out would bias the results. Give it a value in "
            f"'data.derive', as in replace({column}, {quoted(cell)}, 'VALUE')"
        )
    if kind == "number" and _is(ZERO, cell):
        return (
            f"It may mean zero: if so, derive regexp_replace({column}, {quoted(f'^{cell}$')}, '0') in 'data.derive'. "
            f"Only if the value is unknown, {listed}"
        )
    category = f", or set 'columns.{name}.type' to 'category'" if may_be_category else ""
    if kind == "number" and _is(ANSWER, cell):
        return f"It is an answer, not a gap. Make the column 1 and 0 in 'data.derive', as in lower({column}) = 'yes'"
    if is_no_value(cell):
        return f"Fix the data, or {listed}{category}"
    example = "2024-01-31" if kind == "date" else "the column's other numbers"
    remedy = f"Write it like {example}, in the data or with 'data.derive'{category}"
    return remedy if re.search(r"\d", cell) else f"{remedy}. Only if it means that nothing was recorded, {listed}"


def _is(pattern: str, cell: str) -> bool:
    return bool(re.fullmatch(pattern, cell.strip(), re.IGNORECASE))
