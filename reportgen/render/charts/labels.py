"""Users' text inside a figure: the names of categories, rules and points."""

import textwrap
from collections import Counter
from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.transforms import Bbox

from reportgen.render.charts.svg import INK, LINE, TYPE
from reportgen.render.fonts import text_width
from reportgen.results.charts import Panel, Points, Rule
from reportgen.wording.grammar import abridged

LONGEST_CATEGORY, LONGEST_TAG = 160, 32  # In letters. Longer ones would crowd out what they name.


def distinct_names(names: Sequence[str]) -> tuple[str, ...]:
    """Very long names are cut, unless that would make two alike."""
    short = [abridged(name, LONGEST_CATEGORY) for name in names]
    counts = Counter(short)
    return tuple(cut if counts[cut] == 1 else " ".join(name.split()) for name, cut in zip(names, short, strict=True))


def wrapped(name: str, room: float) -> list[str]:
    """A category's name in lines no wider than `room`."""
    tries = (textwrap.wrap(name, letters) for letters in range(len(name), 0, -1))
    return next((lines for lines in tries if TYPE * max(map(text_width, lines)) <= room), [name])


def write(axes: Axes, text: str, x: float, y: float, side: str, **style: object) -> None:
    """Text at so many pixels from the figure's lower left corner, as typed: `$5 to $10` is not a formula."""
    figure = axes.figure
    across, up = x / figure.bbox.width, y / figure.bbox.height
    figure.text(across, up, text, dict(style), ha=side, va="center", linespacing=LINE / TYPE, parse_math=False)


def draw_tags(axes: Axes, panel: Panel) -> None:
    """Name rules and points, each on a side where it covers no other name. One with no such side is left out."""
    box, taken = axes.bbox, list[Bbox]()
    wanted = []
    for mark in panel.marks:
        if isinstance(mark, Rule) and mark.label:
            x, y = axes.transData.transform((mark.at, mark.at))
            top, name = box.y1 - LINE / 2, " ".join(mark.label.split())
            wanted.append((x, top, name) if mark.axis == "x" else (box.x1, min(y + LINE / 2, top), name))
    for mark in panel.marks:
        if isinstance(mark, Points) and mark.labels:
            rows = [row for row, _ in mark.labels]
            axes.plot(mark.x[rows], mark.y[rows], "o", color=INK, ms=4.5, mew=0, zorder=len(panel.marks) + 1)
            for row, text in mark.labels:
                x, y = axes.transData.transform((mark.x[row], mark.y[row]))
                wanted.append((x, y, abridged(text, LONGEST_TAG)))
    for x, y, text in wanted:
        length = TYPE * text_width(text) + 5
        for start, up in [(start, y + shift) for shift in (0, -LINE, LINE) for start in (x, x - length)]:
            place = Bbox.from_bounds(start, up - TYPE / 2, length, TYPE)
            if box.containsx(start) and box.contains(start + length, up) and not place.count_overlaps(taken):
                taken.append(place)
                at, side = (x + 4, "left") if start == x else (x - 4, "right")
                halo = {"facecolor": "white", "alpha": 0.7, "lw": 0, "pad": 0}
                write(axes, text, at, up, side, color=INK, bbox=halo)
                break
