"""What changed since the previous run, and since the window before this one."""

import math
import statistics
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import pairwise

from reportgen.archive.history import History
from reportgen.archive.provenance import digest
from reportgen.archive.record import Headline, Origin, PastRun
from reportgen.archive.row_changes import row_changes
from reportgen.data.dataset import Dataset
from reportgen.privacy.rounding import rounded_count, rounded_estimate
from reportgen.results.blocks import Section
from reportgen.results.estimates import Estimate
from reportgen.results.findings import Followed
from reportgen.results.report import Changes, Trend
from reportgen.results.text import Count, Text
from reportgen.spec.model import Spec
from reportgen.stats.repeated_looks import widening

# Keys that move no number.
_WORDS = {"title", "text", "alert", "export_rows"}
_PREPARATION = {"where", "derive", "date", "cluster"}
# The chance of any false change in a report over this many nights. Half of the 10% that is promised, as the intervals
# of days that run in spells are a little narrow.
NIGHTS, FALSE_CHANGE = 60, 0.05


def headline(followed: Followed, spec: Spec) -> Headline:
    """An estimate, with what later runs need to know that it is still the same thing."""
    estimate, measure = followed.shown.estimate, followed.measure
    # Defaults are left out, so that a key added to a later version changes no definition.
    keys = spec.analyses[estimate.analysis].model_dump_json(exclude=_WORDS, exclude_defaults=True, warnings=False)
    preparation = spec.data and spec.data.model_dump_json(include=_PREPARATION, exclude_defaults=True)
    return Headline(estimate, digest(measure)[:12], digest(keys, preparation, spec.level)[:12])


def headlines(sections: Sequence[Section], spec: Spec) -> tuple[Headline, ...]:
    """The headlines of all sections."""
    return tuple(headline(finding, spec) for section in sections for finding in section.headlines)


def still_followed(section: Section, spec: Spec, history: History) -> Section:
    """A report goes on following what its history holds, ahead of what a new one follows."""
    held = {(then.measure, then.estimate.key[1:]) for run in history.past[-1:] for then in run.headlines}
    own = zip(section.headlines, headlines([section], spec), strict=True)
    kept = [each for each, now in own if not each.only_if_held or (now.measure, now.estimate.key[1:]) in held]
    return replace(section, headlines=tuple(sorted(kept, key=lambda each: not each.only_if_held)))


def protected_history(history: History, now: Sequence[Headline], min_group: int) -> History:
    """Runs from before `privacy` was set, or tightened, are rounded as tonight's is, and keep only what it shows."""
    rows = {(each.measure, each.estimate.key[1:]): each.estimate.rows for each in now}

    def protected(run: PastRun) -> PastRun:
        if (run.min_group or 0) >= min_group:
            return run
        kept = ((each, rows.get((each.measure, each.estimate.key[1:]))) for each in run.headlines)
        rounded = (replace(h, estimate=rounded_estimate(replace(h.estimate, rows=n), min_group)) for h, n in kept if n)
        return replace(run, headlines=tuple(rounded), min_group=min_group)

    return replace(history, past=tuple(map(protected, history.past)), apart=history.apart and protected(history.apart))


def difference(now: Estimate, earlier: Estimate) -> Estimate | None:
    """Of two independent estimates. Its limits are built from theirs, and so keep their skew and small-sample width.

    This is the method of variance estimates recovery (MOVER).
    """
    if now.estimate is None or now.low is None or now.high is None:
        return None
    if earlier.estimate is None or earlier.low is None or earlier.high is None:
        return None
    gap = now.estimate - earlier.estimate
    return replace(
        now,
        estimate=gap,
        se=None if now.se is None or earlier.se is None else math.hypot(now.se, earlier.se),
        low=gap - math.hypot(now.estimate - now.low, earlier.high - earlier.estimate),
        high=gap + math.hypot(now.high - now.estimate, earlier.estimate - earlier.low),
    )


@dataclass(frozen=True)
class RunComparison:
    """A run beside its history. `earlier` holds this spec's headlines on the window before, if the data reach back."""

    spec: Spec
    as_of: date
    sections: Sequence[Section]
    dataset: Dataset | None
    origin: Origin
    history: History
    earlier: PastRun | None

    def changes(self) -> Changes:
        """Consecutive windows share nearly all their rows, so only the window before is tested against."""
        previous, apart = self.history.previous, self.earlier or self.history.apart
        trends = tuple(self._trend(finding, apart) for section in self.sections for finding in section.headlines)
        if apart and apart.window and (tested := sum(trend.difference is not None for trend in trends)):
            level, days = self.spec.level, (apart.window[1] - apart.window[0]).days + 1
            factor = widening(level, min(FALSE_CHANGE, 1 - level) / tested, days, NIGHTS)
            trends = tuple(replace(trend, widening=factor) for trend in trends)
        window = apart.window if apart and any(trend.earlier for trend in trends) else None
        notes = [*self._damage(), *self._gap(), *self._renamings()]
        if previous is None:
            return Changes(None, trends, earlier_window=window, notes=tuple(notes))
        added = expired = revised = None
        base = self.spec.min_group or 1
        if previous.data and self.dataset is not None:
            added, expired, revised = row_changes(previous.data, previous.as_of, self.dataset) or (None, None, None)
            if added is None and previous.provenance.data_hash != self.origin.data_hash:
                before, after = (Count(rounded_count(n, base)) for n in (previous.data.kept, len(self.dataset)))
                notes += [Text("changes.rows", before=before, now=after)] * (before != after or base == 1)
            added, expired, revised = (n and rounded_count(max(n, 0), base) for n in (added, expired, revised))
        then, now = previous.provenance, self.origin
        return Changes(
            previous.as_of,
            trends,
            rows_added=added,
            rows_expired=expired,
            rows_revised=revised,
            data_changed=then.data_hash != now.data_hash,
            spec_changed=(then.spec_hash, then.theme_hash) != (now.spec_hash, now.theme_hash),
            software_changed=then.versions != now.versions,
            earlier_window=window,
            notes=tuple(notes),
        )

    def _trend(self, finding: Followed, apart: PastRun | None) -> Trend:
        now = headline(finding, self.spec)
        past = {run.as_of: then.estimate for run in self.history.past if (then := self._match(now, run))}
        before = past.get(self.history.previous.as_of) if self.history.previous else None
        then = self._match(now, apart) if apart else None
        # A test across a change of method or filter would put that change down to the data.
        earlier = then.estimate if then and then.definition == now.definition else None
        points = (*past.items(), (self.as_of, now.estimate))
        return Trend(finding, now.estimate, before, points, earlier, earlier and difference(now.estimate, earlier))

    def _match(self, now: Headline, run: PastRun) -> Headline | None:
        """The same headline in another run: under the same name, or under one that the spec no longer has."""
        alike = [h for h in run.headlines if h.measure == now.measure and h.estimate.key[1:] == now.estimate.key[1:]]
        named = (h for h in alike if h.estimate.analysis == now.estimate.analysis)
        renamed = (h for h in alike if h.definition == now.definition and h.estimate.analysis not in self.spec.analyses)
        return next(named, None) or next(renamed, None)

    def _renamings(self) -> Iterator[Text]:
        if (previous := self.history.previous) is None:
            return
        names = {estimate.analysis for estimate in previous.estimates}
        followed = set(self.spec.analyses)
        for section in self.sections:
            name, own = section.analysis, headlines([section], self.spec)
            sources = {then.estimate.analysis for now in own if (then := self._match(now, previous.past_run()))}
            followed |= sources
            measures = {then.measure for then in previous.headlines if then.estimate.analysis == name}
            if name not in names and sources:
                yield Text("changes.renamed", name=name, was=min(sources))
            elif name not in names:
                yield Text("changes.new", name=name)
            elif own and measures and not measures & {now.measure for now in own}:
                yield Text("changes.restarted", name=name)
        for name in sorted(names - followed):
            yield Text("changes.removed", name=name)

    def _gap(self) -> Iterator[Text]:
        days = [run.as_of for run in self.history.past[-8:]]
        if days and not self.history.damaged:
            gaps = [(later - earlier).days for earlier, later in pairwise(days)] or [1]
            # A gap that has come before, such as a weekend, is part of the schedule.
            gap = (self.as_of - days[-1]).days
            if gap > 1.5 * statistics.median(gaps) and gap not in gaps:
                yield Text("changes.gap", days=gap)

    def _damage(self) -> Iterator[Text]:
        if damaged := self.history.damaged:
            yield Text("changes.damaged", last=damaged[-1], others=len(damaged) - 1)
