"""Everything after page 1, sorted into its place and ready for the templates."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from markupsafe import Markup

from reportgen.render.charts.figures import ChartView, chart_view
from reportgen.render.history import change_sentences, changes_table, history_chart
from reportgen.render.prose import prose
from reportgen.render.tables import TableView, table_view
from reportgen.results.account import Account
from reportgen.results.blocks import Block, Chart, Method, Note, Place, Section, Table, Verdict
from reportgen.results.estimates import Estimate
from reportgen.results.findings import Finding
from reportgen.results.report import Provenance, Report
from reportgen.results.walk import found_in
from reportgen.wording.catalog import say
from reportgen.wording.grammar import opening

# A report with this many sections, or charts and tables, is long enough to need a list of contents.
LONG_SECTIONS, LONG_EXHIBITS = 4, 14
LONGEST_BRIEF_TEXT = 1000


@dataclass(frozen=True)
class NoteView:
    """What `note.html` draws."""

    text: str
    caution: bool
    template = "note.html"


BlockView = ChartView | TableView | NoteView


@dataclass(frozen=True)
class SectionView:
    """One analysis. Its blocks are spread over its own section, "Can I trust this?" and the appendix."""

    anchor: str
    name: str
    heading: str
    findings: tuple[Finding, ...]
    text: Markup
    body: tuple[BlockView, ...]
    verdicts: tuple[Verdict, ...]
    trust: tuple[BlockView, ...]
    appendix: tuple[BlockView, ...]
    methods: tuple[str, ...]

    @property
    def brief(self) -> bool:
        """Whether the author's text is short enough to be kept on one page with the heading and the first chart."""
        return len(self.text) <= LONGEST_BRIEF_TEXT


@dataclass(frozen=True)
class Outline:
    """The parts of the report."""

    text: Markup
    sections: tuple[SectionView, ...]
    changes: tuple[str, ...]
    history: tuple[BlockView, ...]
    alerts: tuple[tuple[bool, str], ...]  # Whether each needs attention, and its sentence.
    account: TableView | None
    shared_notes: tuple[NoteView, ...]  # Those under "Can I trust this?" that hold for every analysis.
    provenance: tuple[tuple[str, str], ...]
    long: bool

    @property
    def has_history(self) -> bool:
        return bool(self.changes or self.history)


def outline(report: Report, accent: str, printed: Sequence[Chart] = ()) -> Outline:
    """Word, write and draw all that the report holds, but for the charts that page 1 has `printed`."""
    report = replace(report, sections=tuple(_for_the_body(section, printed) for section in report.sections))
    shared = _shared_notes(report.sections)
    sections = tuple(
        _section(section, number, report, accent, shared) for number, section in enumerate(report.sections, 1)
    )
    history = (changes_table(report.changes), history_chart(report.changes))
    changes = (*change_sentences(report), *report.changes.notes)
    exhibits = sum(isinstance(block, Chart | Table) for section in report.sections for block in section.blocks)
    return Outline(
        text=prose(report.text, report),
        sections=sections,
        changes=changes if report.changes.previous or changes[1:] or any(history) else (),
        history=tuple(_view(block, accent) for block in history if block),
        alerts=tuple((alert.needs_attention, alert.text or "") for alert in report.alerts),
        account=table_view(_account(report.account, report.sections)) if report.account else None,
        shared_notes=tuple(NoteView(note.text, note.caution) for note in shared),
        provenance=_provenance(report.provenance, report.account),
        long=len(sections) >= LONG_SECTIONS or exhibits >= LONG_EXHIBITS,
    )


def section_name(section: Section) -> str:
    """The author's title for an analysis, or else its key in the spec."""
    return section.title or opening(section.analysis.replace("_", " "))


def _for_the_body(section: Section, printed: Sequence[Chart]) -> Section:
    """Cautions advise the analyst, and tables of errors are for one, so both follow the reader's pages."""

    def placed(block: Block) -> Block:
        if isinstance(block, Note) and block.caution and block.place == "body":
            return replace(block, place="trust")
        if isinstance(block, Table) and block.place == "body" and not block.asked:
            has_errors = any(each.se is not None for each in found_in(block.rows, (Estimate,)))
            return replace(block, place="appendix") if has_errors else block
        return block

    return replace(section, blocks=tuple(placed(b) for b in section.blocks if all(b is not each for each in printed)))


def _section(section: Section, number: int, report: Report, accent: str, shared: list[Note]) -> SectionView:
    def placed(place: Place) -> tuple[BlockView, ...]:
        blocks = (block for block in section.blocks if isinstance(block, Chart | Table | Note))
        return tuple(
            _view(block, accent)
            for block in blocks
            if block.place == place and _has_content(block) and not (isinstance(block, Note) and block in shared)
        )

    return SectionView(
        anchor=f"section-{number}",
        name=section_name(section),
        heading=section.findings[0].heading if section.findings else section_name(section),
        findings=section.findings,
        text=prose(section.text, report, section.analysis),
        body=placed("body"),
        verdicts=tuple(block for block in section.blocks if isinstance(block, Verdict)),
        trust=placed("trust"),
        appendix=placed("appendix"),
        methods=tuple(dict.fromkeys(block.text for block in section.blocks if isinstance(block, Method))),
    )


def _has_content(block: Block) -> bool:
    return bool(block.panels if isinstance(block, Chart) else block.rows if isinstance(block, Table) else True)


def _view(block: Chart | Table | Note, accent: str) -> BlockView:
    if isinstance(block, Chart):
        return chart_view(block, accent)
    return table_view(block) if isinstance(block, Table) else NoteView(block.text, block.caution)


def _shared_notes(sections: tuple[Section, ...]) -> list[Note]:
    notes = [[b for b in section.blocks if isinstance(b, Note) and b.place == "trust"] for section in sections]
    return [note for note in notes[0] if all(note in others for others in notes)] if len(notes) > 1 else []


def _account(account: Account, sections: tuple[Section, ...]) -> Table:
    left_out = {"filtered": account.filtered, "outside": account.outside_window, "other": account.other_reports}
    rows = [(say("account.read", source=account.source), account.read)]
    rows += [(say(f"account.{cause}"), count) for cause, count in left_out.items() if count]
    if len(rows) > 1:
        rows.append((say("account.kept"), account.kept))
    rows += [(say("account.missing", label=label), count) for label, count in account.missing if count]
    used: dict[int, list[str]] = {}
    for section in sections:
        for estimate in section.estimates:
            if estimate.quantity == "rows" and estimate.group is None and estimate.estimate is not None:
                used.setdefault(int(estimate.estimate), []).append(section_name(section))
    rows += [(say("account.used", names=names), count) for count, names in used.items()]
    return Table(say("account.title"), (say("table.rows"), say("account.count")), tuple(rows))


def _provenance(provenance: Provenance, account: Account | None) -> tuple[tuple[str, str], ...]:
    names = ("spec", "commit", *["data"] * bool(account), "seed", "software")
    values = {"of": provenance, "account": account}
    return tuple((say(f"provenance.{name}.name"), say(f"provenance.{name}.fact", **values)) for name in names)
