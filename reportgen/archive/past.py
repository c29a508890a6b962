"""Tonight's rows against what the previous run saw of the same periods.

A period that is suspect keeps its earlier summary as its baseline, and so stays named until it is mended or accepted.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from math import sqrt

from reportgen.archive.profile import FEWEST_VALUES, Slicer, basis, fit_to_keep, tag
from reportgen.archive.record import Arrival, Profile, Results, Slice
from reportgen.data.arrivals import Cadence, staleness
from reportgen.data.parts import Part
from reportgen.data.spans import day_date, day_number
from reportgen.data.twins import FEWEST_DISTINCT
from reportgen.errors import DataError
from reportgen.results.account import Account, Check
from reportgen.results.text import Count, Text
from reportgen.spec.model import Spec
from reportgen.wording.catalog import say

FEW_ROWS = 5  # Fewer may be corrections.
SURE_ROWS = 20
NOTABLE_SHARE = 0.1
PURGE_DAYS = 31  # A rolling file may drop a month at once.
MOVED = 0.3  # Standard deviations.
RESCALED = 1.4

Pair = tuple[Slice, Slice]  # A period as it was, and as it is.


def remembered(previous: Results | None, spec: Spec, spec_hash: str | None) -> Profile | None:
    """The previous run's profile, if it is of the same rows. A run of an earlier version has only counts."""
    if previous is None or (data := previous.data) is None:
        return None
    if previous.profile is not None:
        return previous.profile if previous.profile.basis == basis(spec) else None
    if previous.provenance.spec_hash != spec_hash:
        return None
    days = tuple(Slice(day, day, rows) for day, rows in sorted((data.per_day or {}).items()))
    first, last = data.dates or (None, None)
    grew = last is not None and bool(previous.changes.rows_added) and 0 <= (previous.as_of - last).days <= PURGE_DAYS
    return Profile(basis(spec), days or (Slice(first, last, data.kept),), arrival="growing" if grew else "fixed")


@dataclass(frozen=True)
class Past:
    """One report's rows beside the profile `before`, which the `previous` run left."""

    spec: Spec
    as_of: date
    part: Part
    account: Account
    now: Slicer
    previous: Results | None
    before: Profile | None

    def judged(self) -> tuple[Account, Profile]:
        """The account with what is suspect, and the profile to keep. Sure damage raises DataError."""
        if damage := next(self._damage(), None):
            raise DataError(f"{self.account.source}: {say(damage)}. {say('past.remedy', day=self.as_of)}")
        suspect = [(then, text) for then, now in self._pairs if (text := self._suspicion(then, now))]
        latest = {text.code: text for _, text in suspect}
        checks = [
            Check(Text("past.suspect", what=text, others=sum(t.code == code for _, t in suspect) - 1), unusual=True)
            for code, text in latest.items()
        ]
        checks += self._stopped()
        least = self.spec.min_group
        held = [then for then, _ in suspect if self.previous and self.previous.min_group == least]
        periods = tuple(filter(None, (fit_to_keep(period, least) for period in self.now.periods())))
        files = () if least else tuple(map(tag, self.part.files))
        profile = Profile(basis(self.spec), periods, tuple(held), files, self._arrival)
        return replace(self.account, checks=(*self.account.checks, *checks)), profile

    def _accepted(self, *, that_night: bool) -> bool:
        """Whether the spec vouches for a run since the previous one, or with `that_night` for that one too."""
        if self.previous is None or self.spec.data is None:
            return False
        since = day_number(self.previous.as_of) + (not that_night)
        return any(since <= day_number(day) and day <= self.as_of for day in self.spec.data.expect.accept)

    @cached_property
    def _slack(self) -> int:
        """How far a remembered count may be off."""
        return (self.previous.min_group or 0) // 2 if self.previous else 0

    @cached_property
    def _pairs(self) -> list[Pair]:
        if self.before is None or self._accepted(that_night=False):
            return []
        held = () if self._accepted(that_night=True) else self.before.held
        periods = [*held, *(each for each in self.before.periods if not any(_overlap(each, old) for old in held))]
        start = self.account.window[0] if self.account.window else date.min
        periods = sorted((p for p in periods if (p.first or start) >= start), key=lambda p: p.first or start)
        pairs = [(then, self.now.between(then.first, then.last)) for then in periods]
        rolled = self._rolled(pairs)
        return [(then, now) for then, now in pairs if then in held or then not in rolled]

    def _rolled(self, pairs: Sequence[Pair]) -> list[Slice]:
        """The oldest periods, if they are going at about the pace at which time passes."""
        if not pairs or self.previous is None or not self.now.days.size or self._emptied:
            return []
        oldest, newest, first = pairs[0][0].first, pairs[-1][0].last, day_date(self.now.days[0])
        if oldest is None or newest is None or (first == oldest and len(pairs) == 1 and not self.account.window):
            return []
        gone = [(then, now) for then, now in pairs if then.first and then.first <= first and now.rows < then.rows]
        passed = max((self.as_of - self.previous.as_of).days, int(self.now.days[-1]) - day_number(newest))
        ahead = (first - oldest).days - passed
        is_little = _lost(gone) < sum(then.rows for then, _ in pairs) / 3
        return [then for then, _ in gone] if ahead <= 2 or (is_little and ahead <= PURGE_DAYS) else []

    @cached_property
    def _emptied(self) -> list[str]:
        had = set(self.before.files if self.before else ())
        return [name for name in self.part.empty_files if tag(name) in had]

    @cached_property
    def _filtered_out(self) -> bool:
        """Rows that cease to meet `where`, as tickets do when they close, are still in the source."""
        then, now = self.previous and self.previous.data, self.account
        return bool(then and now.read >= then.read and now.filtered - then.filtered >= _lost(self._pairs) > 0)

    def _damage(self) -> Iterator[Text]:
        pairs, lost = self._pairs, _lost(self._pairs)
        if self._emptied and lost:
            yield Text("past.emptied", file=self._emptied[0])
        if pairs and not self._filtered_out:
            before, after = (sum(each.rows for each in side) for side in zip(*pairs, strict=True))
            least = SURE_ROWS + self._slack * len(pairs)
            if before - after >= max(before / 2, least):
                first, last = pairs[0][0].first, pairs[-1][0].last
                yield _told("shrunk", Slice(first, last, before), Slice(first, last, after))
            yield from (_told("shrunk", then, now) for then, now in pairs if then.rows >= SURE_ROWS and not now.rows)
        yield from (_told("doubled", then, now) for then, now in pairs if self._is_doubled(then, now))

    def _is_doubled(self, then: Slice, now: Slice) -> bool:
        growth, repeats = now.rows - then.rows, now.repeats or 0
        if growth < FEWEST_VALUES + self._slack or then.twinned:
            return False
        if now.twinned and growth >= 0.8 * then.rows and now.rows - repeats >= FEWEST_DISTINCT:
            return True
        # Rows that were nearly all distinct do not come again by chance. A change of columns alters what is distinct.
        varied = (
            then.repeats is not None and then.repeats <= then.rows / 5 and then.columns.keys() == now.columns.keys()
        )
        return varied and repeats - (then.repeats or 0) >= 0.75 * then.rows

    def _suspicion(self, then: Slice, now: Slice) -> Text | None:
        growth = now.rows - then.rows
        if -growth >= max(FEW_ROWS + self._slack, (0.4 if self._filtered_out else NOTABLE_SHARE) * then.rows):
            return _told("shrunk", then, now)
        if then.repeats is not None and not then.twinned and then.columns.keys() == now.columns.keys():
            copies = min(growth, (now.repeats or 0) - then.repeats)
            if copies >= max(FEWEST_VALUES + self._slack, NOTABLE_SHARE * then.rows, 0.9 * growth, 5 * then.repeats):
                return _told("doubled", then, now)
            if now.twinned and then.rows >= SURE_ROWS and now.rows == 2 * then.rows:
                return _told("doubled", then, now)
        for name in sorted(then.columns.keys() & now.columns.keys()):
            if code := self._rewriting(then, now, name):
                return _told(code, then, now, label=self.now.dataset.columns[name].variable.label)
        return None

    def _rewriting(self, then: Slice, now: Slice, name: str) -> str | None:
        (had, mean, sd), (has, new_mean, new_sd) = then.columns[name], now.columns[name]
        if had - has - max(then.rows - now.rows, 0) >= max(FEW_ROWS + 2 * self._slack, had / 4):
            return "blanked"
        if mean is None or sd is None or new_mean is None or new_sd is None:
            return None
        # Late rows and filled blanks may be unlike the rest, and a table with no dates may be drawn afresh.
        if has > (1 + NOTABLE_SHARE) * had + self._slack:
            return None
        chance = 4 * sqrt(2 / had) if then.first is None else 4 * sqrt(1 + abs(has - had)) / had
        rounding = sd / 2 if self._slack else 1e-5 * abs(mean)
        if abs(new_mean - mean) > (MOVED + chance) * sd + rounding:
            return "rewritten"
        if self._slack or not mean or not sd or abs(has - had) > had / 100:
            return None
        # Another unit scales the mean and the spread alike, which a corrected outlier does not.
        ratio = new_sd / sd
        alike = abs(new_mean / mean - ratio) < 0.05 * ratio
        return "rewritten" if alike and not 1 / RESCALED < ratio < RESCALED else None

    @cached_property
    def _staleness(self) -> list[str]:
        days = self.now.days[self.now.days <= day_number(self.as_of)]
        if not days.size:
            return []
        return list(staleness(self.account.source, int(days[-1]), self.as_of, None, Cadence.of(days)))

    @cached_property
    def _arrival(self) -> Arrival:
        """A feed is growing once its newest date has been seen to keep up with the runs."""
        if self.account.dates is None or (self._staleness and self._accepted(that_night=True)):
            return "fixed"
        newest, then = self.account.dates[1], self.previous.data if self.previous else None
        if self.before is None or then is None or then.dates is None:
            return "recent" if newest <= self.as_of and not self._staleness else "fixed"
        return "growing" if newest > then.dates[1] and not self._staleness else self.before.arrival

    def _stopped(self) -> Iterator[Check]:
        """With a window or a `max_age`, the feed has been judged already."""
        data, dates = self.spec.data, self.account.dates
        if data is None or data.window or data.expect.max_age or dates is None or not self._staleness:
            return
        if self._arrival == "growing":
            raise DataError(f"{self._staleness[0]} {say('past.ended', day=self.as_of)}")
        if self._arrival == "recent":
            yield Check(Text("past.idle", day=dates[1]), unusual=True)


def _overlap(one: Slice, other: Slice) -> bool:
    return (one.first or date.min) <= (other.last or date.max) and (other.first or date.min) <= (one.last or date.max)


def _lost(pairs: Sequence[Pair]) -> int:
    return sum(max(then.rows - now.rows, 0) for then, now in pairs)


def _told(code: str, then: Slice, now: Slice, **values: object) -> Text:
    period = Text("past.period", first=then.first, last=then.last)
    return Text(f"past.{code}", period=period, before=Count(then.rows), now=Count(now.rows), **values)
