"""From a report as it is printed to the record that is kept."""

from dataclasses import replace

from reportgen.archive.alerts import alert_text
from reportgen.archive.changes import headlines
from reportgen.archive.history import History
from reportgen.archive.record import Changed, Headline, Movement, Origin, PastRun, Remark, Results
from reportgen.archive.row_changes import count_rows
from reportgen.data.dataset import Dataset
from reportgen.results.report import Provenance, Report
from reportgen.spec.model import Spec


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
    report: Report, spec: Spec, value: str | None, dataset: Dataset | None, origin: Origin, history: History
) -> Results:
    """`estimates` holds this run's own. Those of other runs and windows go under `changes` and `history`."""
    account, changes = report.account, report.changes
    notes = [Remark(None, check.text) for check in (account.checks if account else ()) if check.unusual]
    notes += [Remark(a.estimate.analysis, text) for a in report.alerts if a.fired and (text := alert_text(a))]
    notes += [Remark(section.analysis, text) for section in report.sections for text in section.notes]
    notes += [Remark(None, text) for text in changes.notes]
    own = headlines(report.sections, spec)
    return Results(
        format=1,
        title=report.title,
        as_of=report.as_of,
        value=value,
        level=report.level,
        estimates=tuple(estimate for section in report.sections for estimate in section.estimates),
        notes=tuple(dict.fromkeys(notes)),
        alerts=report.alerts,
        data=None if account is None or dataset is None else count_rows(account, dataset, report.min_group),
        changes=Changed(
            changes.previous,
            changes.rows_added,
            changes.rows_expired,
            changes.data_changed,
            changes.spec_changed,
            changes.software_changed,
            changes.earlier_window,
            tuple(Movement(trend.now, trend.before, trend.earlier, trend.difference) for trend in changes.trends),
        ),
        headlines=own,
        history=tuple(_without_other_groups(run, own) for run in history.past) if report.min_group else history.past,
        provenance=origin,
    )


def _without_other_groups(run: PastRun, shown: tuple[Headline, ...]) -> PastRun:
    """A run from before `privacy` was set may name groups that are now too small to show."""
    groups = {None, *(headline.estimate.group for headline in shown)}
    return replace(run, headlines=tuple(headline for headline in run.headlines if headline.estimate.group in groups))
