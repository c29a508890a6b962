"""The typeface, which ships in a package so that a report looks the same everywhere."""

import base64
import io
import unicodedata
from functools import cache
from pathlib import Path

import font_source_sans_pro

FOLDER = Path(font_source_sans_pro.font_directory)
REGULAR = FOLDER / "SourceSansPro-Regular.ttf"
# Each file, with the weight and style that it serves. The italics are needed only by an author's Markdown.
UPRIGHT = {REGULAR.name: (400, "normal"), "SourceSansPro-Semibold.ttf": (600, "normal")}
ITALIC = {"SourceSansPro-It.ttf": (400, "italic"), "SourceSansPro-SemiboldIt.ttf": (600, "italic")}


def data_url(content: bytes, media_type: str) -> str:
    """Content as a URL, so that the page needs no other file."""
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


def embedded_faces(*, italic: bool) -> str:
    """CSS that carries the typeface inside the HTML file."""
    faces = UPRIGHT | ITALIC if italic else UPRIGHT
    return "".join(
        f'@font-face{{font-family:"Source Sans Pro";font-weight:{weight};font-style:{style};src:url({_woff(name)})}}\n'
        for name, (weight, style) in faces.items()
    )


def covers(text: str) -> bool:
    """Whether the typeface has every letter."""
    return text.isprintable() and None not in map(_advance, text)


def text_width(text: str) -> float:
    """How wide text is set, in ems."""
    return sum(_advance(letter) or _allowance(letter) for letter in text)


def _allowance(letter: str) -> float:
    """A letter that we lack is set in a typeface of the reader's, which cannot be measured here."""
    if unicodedata.category(letter) in ("Mn", "Cf"):
        return 0
    return 1 if unicodedata.east_asian_width(letter) in ("W", "F") else text_width("N")


@cache
def _advance(letter: str) -> float | None:
    from matplotlib.font_manager import get_font  # Not at the top: the process that prints has no use for it.

    font = get_font(REGULAR)
    font.set_size(1000, 72)
    return font.load_char(ord(letter)).linearHoriAdvance / 65536 / 1000 if font.get_char_index(ord(letter)) else None


@cache
def _woff(name: str) -> str:
    from fontTools.ttLib import TTFont

    # Compressing the whole font is several times quicker than cutting it down, and leaves it unmodified.
    file = io.BytesIO()
    with TTFont(FOLDER / name, recalcTimestamp=False, recalcBBoxes=False) as font:
        font.flavor = "woff"
        font.save(file, reorderTables=False)
    return data_url(file.getvalue(), "font/woff")
