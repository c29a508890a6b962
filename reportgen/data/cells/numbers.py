"""Numbers as people write them: either decimal mark, grouped digits, currency and percent signs."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.data.arrow import among, blanked, encode, matches, sampled, to_mask, to_vector
from reportgen.data.cells.parsed import SAMPLE_ROWS, Parsed, without_missing
from reportgen.data.keys import DecimalMark, Spelling
from reportgen.stats.arrays import Index, Mask, Vector

SPACES = r" \x{a0}\x{202f}\x{2009}"
CURRENCY = r"(?:[A-Z]{0,2}\p{Sc}|USD|EUR|GBP|CHF|JPY|CAD|AUD|NZD|CNY|INR|BRL|MXN|SEK|NOK|DKK|PLN|CZK|ZAR|kr\.?|zł|Kč)"
UNIT = rf"(?:%|{CURRENCY})"
SIGN_OF_UNIT = rf"[{SPACES}]*{UNIT}[{SPACES}]*"
DOUBLE_MEANING = ("can be a decimal or a number of thousands", "Set 'data.decimal' to 'point' or 'comma'")
MIXED_UNITS = ("is not in the same unit as the rest of the column", "Write them all alike")


def _form(mark: str, group: str) -> str:
    grouped = rf"[1-9]\d{{0,2}}(?:[{group}'’{SPACES}]\d{{3}})+|[1-9]\d?(?:[{group}]\d\d)+[{group}]\d{{3}}"
    return rf"^[+-]?(?:(?:(?:\d+|{grouped})(?:[{mark}]\d*)?|[{mark}]\d+)(?:e[+-]?\d+)?|inf|infinity)$"


FORMS: dict[DecimalMark, str] = {"point": _form(".", ","), "comma": _form(",", ".")}


def read_numbers(cells: pa.Array, spelling: Spelling, hint: DecimalMark | None) -> Parsed:
    """Each cell's nearest double. `hint` is the mark that the rest of the source uses, if that is known."""
    if pa.types.is_string(cells.type):
        parsed = _from_text(cells, spelling, hint)
    elif pa.types.is_temporal(cells.type):
        return Parsed(np.full(len(cells), np.nan), unread=to_mask(cells.is_valid()))
    else:
        parsed = Parsed(to_vector(cells))
    for word in spelling.missing:
        with suppress(ValueError):
            parsed = replace(parsed, values=np.where(parsed.values == float(word), np.nan, parsed.values))
    return parsed


def marks_shown(columns: Iterable[pa.Array]) -> set[DecimalMark]:
    """The decimal marks that these columns prove, counting only columns of numbers."""
    marks = set()
    for column in columns:
        fits = _fits(bare := _bare(without_missing(column, ())))
        if (fits["point"] | fits["comma"]).sum() >= 0.9 * (len(bare) - bare.null_count) and (mark := _proven(fits)):
            marks.add(mark)
    return marks


def with_points(cells: pa.Array) -> pa.Array:
    """A column from a file with decimal commas, with its numbers rewritten to stand beside others that have points."""
    if not pa.types.is_string(cells.type):
        return cells
    numbers = matches(_bare(without_missing(cells, ())), FORMS["comma"])
    swapped = cells
    for old, new in ((".", "\0"), (",", "."), ("\0", ",")):
        swapped = pc.replace_substring(swapped, old, new)
    return pc.if_else(numbers, swapped, cells) if marks_shown([cells]) != {"point"} else cells


def _from_text(cells: pa.Array, spelling: Spelling, hint: DecimalMark | None) -> Parsed:
    sample = sampled(cells, SAMPLE_ROWS)
    tidy_sample = without_missing(sample, spelling.missing)
    mark = spelling.decimal or _proven(_fits(_bare(tidy_sample)))
    # A hint of commas is not enough for the quick way, since a later cell may prove the column's own mark.
    plain_mark = mark or ("point" if hint == "point" else None)
    if _plain(tidy_sample, plain_mark) is not None:
        values = _plain(cells, plain_mark) if _plain(sample, plain_mark) is not None else None
        if values is None:
            values = _plain(without_missing(cells, spelling.missing), plain_mark)
        if values is not None:
            return Parsed(values)
    distinct, rows = encode(cells)
    return _formatted(without_missing(distinct, spelling.missing), mark, hint, np.bincount(rows)).take(rows)


def _plain(texts: pa.Array, mark: DecimalMark | None) -> Vector | None:
    """The quick way, for cells that hold nothing but a number."""
    if mark != "point":
        if pc.any(pc.match_substring(texts, ".")).as_py():
            return None
        if mark == "comma":
            texts = pc.replace_substring(texts, ",", ".")
    try:
        return to_vector(texts)
    except pa.ArrowInvalid:
        return None


def _formatted(texts: pa.Array, mark: DecimalMark | None, hint: DecimalMark | None, counts: Index) -> Parsed:
    bare, present = _bare(texts), to_mask(texts.is_valid())
    truths = pc.utf8_lower(texts)
    if (among(truths, ("true", "false")) == present).all():
        return Parsed(np.where(present, among(truths, ("true",)), np.nan))
    fits = _fits(bare)
    mark = mark or _proven(fits) or hint
    readable = fits[mark] if mark else fits["point"] | fits["comma"]
    doubtful = readable & matches(bare, "[.,]") if mark is None else np.zeros(len(texts), np.bool_)
    doubt = DOUBLE_MEANING
    if not doubtful.any():
        doubtful, doubt = _in_another_unit(texts, readable, counts), MIXED_UNITS
    group = "." if mark == "comma" else ","
    digits = pc.replace_substring_regex(blanked(bare, ~readable | doubtful), f"[{group}'’{SPACES}]", "")
    values = to_vector(pc.replace_substring(digits, ",", "."))
    return Parsed(values, present & ~readable, doubtful, doubt)


def _bare(texts: pa.Array) -> pa.Array:
    """Without currency and percent signs, and with a plain minus in place of a typeset one or of brackets."""
    steps = (
        ("[−–—]", "-"),
        (rf"^{CURRENCY}[{SPACES}]*-+$|^-+[{SPACES}]*{CURRENCY}$", "0"),  # Accountants write zero so.
        (rf"^([(+-]?){SIGN_OF_UNIT}", r"\1"),
        (rf"{SIGN_OF_UNIT}(\)?)$", r"\1"),
        (r"^\((.*)\)$|^([\d.,]+)-$", r"-\1\2"),
        (r"^'", ""),
    )
    if matches(texts, r"[^\d.,+-]|-$").any():
        for pattern, replacement in steps:
            texts = pc.replace_substring_regex(texts, pattern, replacement)
    return texts


def _fits(bare: pa.Array) -> dict[DecimalMark, Mask]:
    return {mark: matches(bare, form) for mark, form in FORMS.items()}


def _proven(fits: dict[DecimalMark, Mask]) -> DecimalMark | None:
    points, commas = fits["point"].sum(), fits["comma"].sum()
    return None if not (fits["point"] ^ fits["comma"]).any() else "point" if points >= commas else "comma"


def _in_another_unit(texts: pa.Array, readable: Mask, counts: Index) -> Mask:
    """Dollars among euros, or 0.12 among percentages. A bare number among amounts of money is one more amount."""
    marked = readable & matches(texts, UNIT)
    if not marked.any():
        return marked
    judged = readable & matches(texts, "[1-9]") if matches(texts, "%").any() else marked
    _, units = encode(pc.replace_substring_regex(texts, rf"[\d.,'’()+−–—{SPACES}-]", ""))
    other: Mask = judged & (units != np.bincount(units, counts * judged).argmax())
    return other
