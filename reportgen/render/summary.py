"""Page 1, which must work when it is forwarded alone."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from markupsafe import Markup

from reportgen.render.charts.figures import GUTTER, PAGE_WIDTH, ChartView, chart_view
from reportgen.render.charts.panels import sparkline
from reportgen.render.charts.svg import Drawing
from reportgen.render.history import news_sentences
from reportgen.render.outline import section_name
from reportgen.render.prose import prose
from reportgen.render.tables import TableView, table_view
from reportgen.results.blocks import Chart, Note, Section, Table, Tile, Verdict
from reportgen.results.findings import Finding
from reportgen.results.report import Report
from reportgen.wording.catalog import say
from reportgen.wording.units import level_text

MOST_FLAGS, MOST_PANELS, MOST_TILES, MOST_ROWS = 3, 6, 8, 10
LONGEST_TEXT = 1000  # Letters. An author's longer text goes on page 2.
# Heights in pixels, of which the first is what Letter, the shorter paper, has for page 1.
ROOM, MASTHEAD, TILES, CHART_FRAME = 915, 50, 100, 72
LOGO, KEY = 44, 20
TALLER = 66  # A4 is, than Letter.
TALLEST_CHART, LEAST_CHART, SIDE_CHART = 280, 130, 110
TILE_LINE, TILE_LETTERS = 15, 30
HALF = (PAGE_WIDTH - GUTTER) // 2


@dataclass(frozen=True)
class Told:
    """A finding, the section that it links to, and its chart if there is room."""

    finding: Finding
    anchor: str
    source: Chart | None = None
    chart: ChartView | None = None


@dataclass(frozen=True)
class TileView:
    tile: Tile
    anchor: str
    spark: Drawing


@dataclass(frozen=True)
class Summary:
    """What `summary.html` draws. Whatever is left out here for lack of room stands in full on a later page."""

    title: str
    data: str | None
    checks: str | None
    unusual: tuple[str, ...]
    alerts: tuple[str, ...]
    text: Markup
    told: tuple[Told, ...]
    tiles: tuple[TileView, ...]
    changes: tuple[str, ...]
    caveat: str
    footnote: str
    scorecard: TableView | None = None
    has_logo: bool = False
    on_a4: bool = False
    compact: bool = False

    @property
    def findings(self) -> tuple[Finding, ...]:
        return tuple(each.finding for each in self.told)

    @property
    def chart(self) -> ChartView | None:
        return self.told[0].chart if self.told else None

    @property
    def printed(self) -> list[Chart]:
        """The charts that need not be printed again."""
        return [each.source for each in self.told if each.source and each.chart]


def summary(report: Report, accent: str, *, has_logo: bool = False, on_a4: bool = False) -> Summary:
    """The more there is to say, the smaller and fewer its charts. What still does not fit flows on to page 2."""
    account, anchors = report.account, {s.analysis: f"section-{n}" for n, s in enumerate(report.sections, 1)}
    caution, more = _main_caution(report)
    pairs = [(section, each) for section in report.sections for each in section.findings if each.rank is not None]
    pairs.sort(key=lambda pair: pair[1].rank or 0)
    tested = any(each.p_value is not None and not each.code.startswith("metric.") for _, each in pairs)
    limits = say(
        "summary.limits", simulated=account is None and not report.is_overview, tested=tested and not report.is_overview
    )
    told = tuple(Told(each, anchors[section.analysis], _chart_of(section, each)) for section, each in pairs)
    tiles = [
        (block, anchors[s.analysis])
        for s in report.sections
        for block in s.blocks
        if isinstance(block, Tile) and s.findings[0].page_one
    ]
    # Where there are too many, those outside their range keep their place.
    kept = sorted(range(len(tiles)), key=lambda at: tiles[at][0].state in ("normal", "unknown"))[:MOST_TILES]
    tiles = [tiles[at] for at in sorted(kept)]
    text, headings = prose(report.text, report), tuple(each.finding.heading for each in told)
    alerts = [alert.text or "" for alert in report.alerts if alert.needs_attention]
    page = Summary(
        title=report.title,
        data=say("summary.data", account=account) if account else None,
        checks=say("summary.checks", unusual=any(check.unusual for check in account.checks)) if account else None,
        unusual=_few([check.text for check in account.checks if check.unusual]) if account else (),
        alerts=_few([say("summary.alert_above") if each.startswith(headings[:1]) else each for each in alerts]),
        text=text if len(text) <= LONGEST_TEXT else Markup(),
        told=told,
        tiles=tuple(TileView(*each, sparkline(each[0].spark, accent)) for each in tiles if len(tiles) > 1),
        changes=news_sentences(report)[:MOST_FLAGS],
        caveat=say("summary.caveat", text=caution, more=more) if caution else "",
        footnote=say(
            "summary.footnote",
            limits=limits,
            ranged=any(f"({level_text(report.level)}" in each.finding.text for each in told),
        ),
        has_logo=has_logo,
        on_a4=on_a4,
    )
    return _with_charts(replace(page, scorecard=_scorecard(report)) if report.is_overview else page, accent)


def _scorecard(report: Report) -> TableView | None:
    for table in (block for block in report.sections[0].blocks if isinstance(block, Table) and block.rows):
        if len(table.rows) > MOST_ROWS:
            more = say("overview.first_rows", shown=MOST_ROWS, count=len(table.rows))
            table = replace(table, rows=table.rows[:MOST_ROWS], caption=f"{table.caption or ''} {more}")
        return table_view(table)
    return None


def _with_charts(page: Summary, accent: str) -> Summary:
    if _spare(page) < LEAST_CHART + CHART_FRAME:
        page = replace(page, compact=True)
    spare, told = _spare(page), list(page.told)
    beside = [place for place in (1, 2) if place < len(told) and (own := told[place].source) and len(own.panels) == 1]
    beside = [place for place in beside if all(told[place].source is not each.source for each in told[:place])]
    if spare > LEAST_CHART + SIDE_CHART + 2 * CHART_FRAME:
        views = {at: chart_view(own, accent, SIDE_CHART, HALF) for at in beside if (own := told[at].source)}
        views = {
            place: view
            for place, view in views.items()
            if view.height <= min(1.4 * SIDE_CHART, spare - LEAST_CHART - 2 * CHART_FRAME)
        }
        for place, view in views.items():
            told[place] = replace(told[place], chart=view)
        spare -= max((view.height + CHART_FRAME - 15 for view in views.values()), default=0)
    if told and (chart := told[0].source) and (height := min(spare - CHART_FRAME, TALLEST_CHART)) >= LEAST_CHART:
        if len(chart.panels) > MOST_PANELS:
            title = say("summary.first_panels", title=chart.title, shown=MOST_PANELS, count=len(chart.panels))
            reading = "" if chart.partial else chart.reading  # It would count the panels that were cut here.
            chart = replace(chart, title=title, reading=reading, panels=chart.panels[:MOST_PANELS])
        # Panels have titles of their own, which take about a fifth of their room.
        view = chart_view(chart, accent, height if len(chart.panels) == 1 else height * 4 // 5)
        view = replace(view, reading="") if view.key and not chart.partial else view
        told[0] = replace(told[0], source=chart, chart=view if view.height <= spare - CHART_FRAME else None)
    return replace(page, told=tuple(told))


def _spare(page: Summary) -> int:
    """The height that the text leaves, from the letters that a line of each size of type holds."""
    size = 0.87 if page.compact else 1

    def height(paragraphs: Iterable[str], type_size: float, width: int = PAGE_WIDTH) -> float:
        letters = width / (0.45 * type_size * size)
        return sum((len(each) // letters + 1) * 1.33 * type_size * size + 6 for each in paragraphs if each)

    # A last finding that has a row to itself takes the whole width. One in the first row may get a chart.
    first, rest = page.findings[:1], page.findings[1:]
    widths = [PAGE_WIDTH if at == len(rest) - 1 and at and not at % 2 else HALF for at in range(len(rest))]
    others = [height([f.heading], 14.5, w) + height([f.text], 12.5, w) for f, w in zip(rest, widths, strict=True)]
    used = (
        MASTHEAD
        + LOGO * page.has_logo
        + KEY
        + sum(_tiles_height(page.tiles[at : at + 4]) for at in range(0, len(page.tiles), 4))
        + sum(max(others[at : at + 2]) + 8 for at in range(0, len(others), 2))
    )
    used += height([f.heading for f in first], 27) + height([*(f.text for f in first), *page.text.splitlines()], 14)
    # Flags and the closing lines keep their size on a compact page.
    used += height([*page.alerts, *page.unusual], 13 / size) + 8 * len(page.alerts + page.unusual)
    used += height([*page.changes, page.caveat, page.data or "", page.footnote], 11.5 / size)
    for columns in page.scorecard.pieces if page.scorecard else ():
        longest = max(len(cell) for column in columns[1:] for cell in column.cells)
        used += 80 + len(columns[0].cells) * (5 + 17 * (1 + longest * (len(columns) - 1) // 90))
    return int(ROOM + TALLER * page.on_a4 - used - height([page.title], 14) + 20 - 30 * bool(page.changes))


def _tiles_height(row: Sequence[TileView]) -> int:
    """The longest label stands above the row's figures, and the longest verdict below them."""
    above = max(len(each.tile.label) for each in row)
    below = max(len(f"▲ {each.tile.verdict}. {each.tile.range}") for each in row)
    return TILES + TILE_LINE * (above // TILE_LETTERS + below // TILE_LETTERS)


def _chart_of(section: Section, finding: Finding) -> Chart | None:
    """The chart that says which findings it shows, or for the section's first finding its first chart."""
    charts = [block for block in section.blocks if isinstance(block, Chart) and block.place == "body" and block.panels]
    own = (chart for chart in charts if chart.shows and finding.code.startswith(chart.shows))
    # A rate's chart says no more than its sentence.
    is_first = finding is section.findings[0] and (finding.rank == 0 or finding.code != "distribution.rate")
    return next(own, charts[0] if charts and (is_first or finding.leads) else None)


def _main_caution(report: Report) -> tuple[str | None, int]:
    """The first caution about an analysis whose finding is shown, and how many others there are.

    Its first sentence is for the reader. Any that follow advise the analyst.
    """
    cautions: dict[str, list[Section]] = {}
    for section in report.sections:
        notes = [block.text for block in section.blocks if isinstance(block, Note) and block.caution]
        failed = [block.text for block in section.blocks if isinstance(block, Verdict) and not block.passed]
        for text in dict.fromkeys(notes + failed):
            cautions.setdefault(text, []).append(section)
    for text, about in cautions.items():
        if any(finding.page_one for section in about for finding in section.findings):
            name = None if len(about) == len(report.sections) else section_name(about[0])
            return say("summary.caution", name=name, text=re.split(r"(?<=\.) (?=[A-Z'])", text)[0]), len(cautions) - 1
    return None, len(cautions)


def _few(texts: list[str]) -> tuple[str, ...]:
    rest = len(texts) - MOST_FLAGS
    return (*texts[:MOST_FLAGS], say("summary.more", count=rest)) if rest > 1 else tuple(texts)
