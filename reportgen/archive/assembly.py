"""From a report as it is printed to the record that is kept."""

from itertools import starmap

from reportgen.archive.changes import headlines
from reportgen.archive.history import History
from reportgen.archive.record import Changed, FindingRecord, Glance, Movement, NoteRecord, Origin, Results
from reportgen.archive.row_changes import count_rows
from reportgen.data.dataset import Dataset
from reportgen.results.blocks import Section, Tile
from reportgen.results.report import Provenance, Report
from reportgen.spec.model import Spec
from reportgen.wording.catalog import worded


def printed_provenance(origin: Origin) -> Provenance:
    """The part of a run's origin that its appendix prints."""
    return Provenance(
        origin.spec or "",
        origin.spec_hash or "",
        origin.git_commit,
        origin.git_dirty,
        origin.data_hash,
        origin.seed or 0,
        tuple(origin.versions.items()),
    )


def to_results(
    coded: Report,
    report: Report,
    spec: Spec,
    value: str | None,
    dataset: Dataset | None,
    origin: Origin,
    history: History,
) -> Results:
    """`report` is `coded` in words. Estimates of other runs and windows go under `changes` and `history`."""
    account, changes = coded.account, coded.changes
    suspect = [check.text for check in (account.checks if account else ()) if check.unusual]
    notes: list[tuple[str | None, str]] = [
        (alert.estimate.analysis, alert.text or "") for alert in coded.alerts if alert.fired
    ]
    notes += [(section.analysis, text) for section in coded.sections for text in section.notes]
    notes += [(None, text) for text in changes.notes]
    findings = ((section.analysis, each) for section in report.sections for each in section.findings)
    return Results(
        format=1,
        title=report.title,
        as_of=report.as_of,
        value=value,
        level=report.level,
        min_group=report.min_group,
        findings=tuple(
            FindingRecord(name, f.code, f.term, f.clear, f.direction, f.page_one, f.heading, f.text, f.rank)
            for name, f in findings
        ),
        glances=tuple(filter(None, map(_glance, report.sections))),
        estimates=tuple(estimate for section in coded.sections for estimate in section.estimates),
        notes=tuple(dict.fromkeys([*(_note(None, text, suspect=True) for text in suspect), *starmap(_note, notes)])),
        alerts=report.alerts,
        data=None if account is None or dataset is None else count_rows(account, dataset, report.min_group),
        profile=history.profile,
        changes=Changed(
            changes.previous,
            changes.rows_added,
            changes.rows_expired,
            changes.data_changed,
            changes.spec_changed,
            changes.software_changed,
            changes.earlier_window,
            tuple(Movement(t.now, t.before, t.earlier, t.difference, t.verdict) for t in changes.trends),
            changes.rows_revised,
        ),
        headlines=headlines(coded.sections, spec),
        history=history.past,
        provenance=origin,
    )


def _note(analysis: str | None, text: str, *, suspect: bool = False) -> NoteRecord:
    return NoteRecord(analysis, worded(text), getattr(text, "code", None), suspect)


def _glance(section: Section) -> Glance | None:
    """A comparison of two values of a number has none, since another report would compare two others."""
    for tile in (block for block in section.blocks if isinstance(block, Tile)):
        shown = tile.shown
        return Glance(
            section.analysis, tile.label, shown.form, shown.estimate, tile.state, tile.value, tile.range, tile.tone
        )
    own = (each for each in section.headlines if not each.levels or "=" in (each.shown.estimate.term or ""))
    return next((Glance(section.analysis, each.name, each.shown.form, each.shown.estimate) for each in own), None)
