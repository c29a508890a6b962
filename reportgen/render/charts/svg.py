"""matplotlib figures as SVG that can stand inside a page. One point of a figure is one CSS pixel."""

import io
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any
from xml.etree import ElementTree

import matplotlib
from markupsafe import Markup, escape
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager

from reportgen.render import fonts

TYPE, LINE = 11, 13  # The size of labels, and the height of their lines.
INK, TEXT, MUTED = "#1c232b", "#444c56", "#7a838e"
ALARM = "#b3261e"
# Every setting is given, because matplotlib reads any `matplotlibrc` that it finds.
STYLE: Any = {key: matplotlib.rcParamsDefault[key] for key in matplotlib.rcParamsDefault if key != "backend"} | {
    "svg.hashsalt": "reportgen", "svg.fonttype": "none", "font.family": "Source Sans Pro", "font.size": TYPE,
    "text.color": TEXT, "text.hinting": "none", "xtick.labelcolor": TEXT, "ytick.labelcolor": TEXT,
    "xtick.color": MUTED, "xtick.major.pad": 2, "ytick.left": False, "ytick.major.pad": 1.5, "axes.edgecolor": MUTED,
    "axes.spines.left": False, "axes.spines.right": False, "axes.spines.top": False, "axes.axisbelow": True,
    "grid.color": "#dfe1e4", "grid.linewidth": 0.7, "lines.scale_dashes": False, "lines.solid_capstyle": "butt",
}  # fmt: skip
# Stands in each id for the drawing's number in its page. No XML text can hold it.
_NUMBER = "\0"
_ONE_AT_A_TIME = threading.RLock()  # matplotlib's settings and fonts belong to the process.
fontManager.addfont(fonts.REGULAR)


@dataclass(frozen=True)
class Drawing:
    """A figure's SVG elements, and the labels that the page sets over them."""

    width: int
    height: int
    elements: str
    labels: str

    def html(self, description: str, number: int) -> Markup:
        """The drawing with its alternative text. `number` keeps its ids apart from all others in the page."""
        return Markup(
            f'<svg viewBox="0 0 {self.width} {self.height}" stroke-linejoin="round" role="img">'
            f"<title>{escape(description)}</title>{self.elements.replace(_NUMBER, f'f{number}-')}</svg>{self.labels}"
        )


@contextmanager
def blank_figure(width: int, height: int) -> Iterator[Figure]:
    """A figure to draw on, and to save, while our settings hold."""
    with _ONE_AT_A_TIME, matplotlib.rc_context(STYLE):
        yield Figure((width / 72, height / 72), dpi=72, frameon=False)


def saved(figure: Figure) -> Drawing:
    """The figure, without what only a file of its own would need."""
    labels, file = "".join(_lifted_labels(figure)), io.StringIO()
    # Rasterised points get two dots to a pixel, as on a dense screen.
    figure.savefig(file, format="svg", dpi=144, metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
    # The first element is a style sheet, which would apply to the whole page.
    elements = (flat for element in ElementTree.fromstring(file.getvalue())[1:] for flat in _flattened(element))
    text = "".join(ElementTree.tostring(element, "unicode") for element in elements)
    return Drawing(round(figure.bbox.width), round(figure.bbox.height), text, labels)


def _flattened(element: ElementTree.Element) -> list[ElementTree.Element]:
    """An element in the form that WeasyPrint is quickest with: no idle groups, no `style`, and no layers."""
    tag, attributes = element.tag.rpartition("}")[2], {k.rpartition("}")[2]: v for k, v in element.attrib.items()}
    children = [flat for child in element for flat in _flattened(child)]
    if tag == "g" and set(attributes) <= {"id"}:
        return children
    attributes.update(re.findall(r"([\w-]+): ?([^;]+)", attributes.pop("style", "")))
    if opacity := attributes.pop("opacity", None):  # No translucent shape of ours has both a fill and an outline.
        attributes |= {"fill-opacity": opacity, "stroke-opacity": opacity}
    for key in ("id", "href", "clip-path"):
        if key in attributes:
            attributes[key] = _NUMBER + attributes[key] if key == "id" else attributes[key].replace("#", f"#{_NUMBER}")
    if tag == "image":
        attributes["image-rendering"] = "pixelated"  # PDF/A forbids smoothing.
    flat = ElementTree.Element(tag, attributes)
    flat.text, flat[:] = element.text if tag == "text" else None, children
    return [flat]


def _lifted_labels(figure: Figure) -> Iterator[str]:
    """Labels that need another typeface leave the figure for HTML.

    WeasyPrint does not shape Arabic or Devanagari in SVG, and matplotlib does not see fonts installed after its first
    run. In HTML they are shaped, and a letter that no font has is reported.
    """
    for text in [text for text in figure.texts if not fonts.covers(text.get_text().replace("\n", ""))]:
        text.remove()
        x, y = text.get_unitless_position()
        side = text.get_horizontalalignment()
        yield f'<div class="label {side}" style="left:{x:.2%};top:{1 - y:.2%}">{escape(text.get_text())}</div>'
