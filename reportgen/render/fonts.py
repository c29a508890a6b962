"""The typeface, which ships in a package so that a report looks the same everywhere."""

import base64
import io
from functools import cache
from pathlib import Path

import font_source_sans_pro

FOLDER = Path(font_source_sans_pro.font_directory)
# Each file, with the weight and style that it serves. The italics are needed only by an author's Markdown.
UPRIGHT = {"SourceSansPro-Regular.ttf": (400, "normal"), "SourceSansPro-Semibold.ttf": (600, "normal")}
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


@cache
def _woff(name: str) -> str:
    from fontTools.ttLib import TTFont

    # Compressing the whole font is several times quicker than cutting it down, and leaves it unmodified.
    file = io.BytesIO()
    with TTFont(FOLDER / name, recalcTimestamp=False, recalcBBoxes=False) as font:
        font.flavor = "woff"
        font.save(file, reorderTables=False)
    return data_url(file.getvalue(), "font/woff")
