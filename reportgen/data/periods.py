"""Each day of a window against the days around it: one that cannot be real fails, and an unusual one is named.

A period is a day that has rows, so a weekly or monthly feed is judged week by week or month by month.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from reportgen.data.baselines import Baselines
from reportgen.data.keys import Expect
from reportgen.data.spans import day_date, day_number
from reportgen.results.account import Check
from reportgen.results.text import Count, Text
from reportgen.stats.arrays import Index, Mask, Vector
from reportgen.wording.catalog import say

FEWEST_PERIODS = 4
ROWS_RATIO = 1.8
SCALE_RATIO = 20.0
SURE = 5.0  # Standard deviations, for a period that cannot be real.
NOTABLE = 3.0
EXTREME_RATIO = 5.0
COINCIDENCE = 1e-5
THIN = 5  # With fewer values, a period's size is mostly chance.
RUN = 3  # Periods in a row without a value, after which a column may have stopped.
ACCEPT = "If it is real, list the date under 'expect.accept'"


@dataclass(frozen=True)
class Anomaly:
    """The periods that stand out in one way. The text is about the latest of them."""

    days: Index
    text: Text
    remedy: str | None = None  # Given when the periods cannot be real.

    def message(self, source: str) -> str:
        """For a report that is withheld."""
        return f"{source}: {say(self._whole)}. {self.remedy}."

    def check(self) -> Check:
        """For page 1."""
        return Check(Text("anomaly.included", what=self._whole), unusual=True)

    @property
    def _whole(self) -> Text:
        return Text("anomaly.whole", what=self.text, earlier=tuple(day_date(day) for day in self.days[-2::-1]))


@dataclass(frozen=True)
class Periods:
    """Rows by day, up to the window's end. Days before `first` serve only for comparison."""

    days: Index
    of_row: Index
    first: int
    expect: Expect

    @cached_property
    def counts(self) -> Vector:
        """The rows in each period."""
        return self._sums(None)

    @cached_property
    def baselines(self) -> Baselines:
        """What each period is compared with."""
        return Baselines(self.days, self.first)

    @cached_property
    def judged(self) -> Mask:
        """The periods in the window that the spec has not accepted."""
        return (self.days >= self.first) & ~np.isin(self.days, [day_number(day) for day in self.expect.accept])

    def volume(self, *, steady: bool) -> Iterator[Anomaly]:
        """Periods with far more or fewer rows than usual."""
        logs = np.log(self.counts)
        usual = self.baselines.of_volume(logs)
        excess = logs - usual
        noise = np.full(len(logs), _robust_sd(excess))
        if not steady or np.mean(excess == 0) < 0.9:
            # Unless the count is fixed, allow it most of the variation of chance arrivals.
            noise = np.maximum(noise, 0.7 * np.exp(-usual / 2))
        if (bound := self.expect.max_rows_ratio) is not None:
            unreal = excess > np.log(bound)
        else:
            unreal = (excess >= np.log(ROWS_RATIO)) & (excess > SURE * noise)
            # Peaks in three different months, such as month ends, are a habit of the feed.
            unreal &= len(np.unique(self.days[unreal].astype("datetime64[D]").astype("datetime64[M]"))) < 3
        for found, failing in self._found(unreal, self._notable(np.abs(excess), noise, 1.5)):
            at = found[-1]
            text = self.text("volume", at, usual=Count(round(np.exp(usual[at]))))
            remedy = f"Was it loaded twice, with duplicate rows? {ACCEPT}, or raise 'expect.max_rows_ratio'"
            yield Anomaly(self.days[found], text, remedy if failing else None)

    def scale(self, name: str, label: str, values: Vector) -> Iterator[Anomaly]:
        """Periods whose values are far larger or smaller than usual, by the geometric mean of their sizes."""
        sized = np.abs(values) > 0
        logs = np.log(np.abs(values), out=np.zeros(len(values)), where=sized)
        counts = self._sums(sized)
        if np.count_nonzero(counts) < FEWEST_PERIODS:
            return
        sizes = self._sums(logs) / np.where(counts > 0, counts, np.nan)
        within = np.sqrt(np.square(logs - sizes[self.of_row])[sized].sum() / max(1, (counts - 1).clip(0).sum()))
        constant = within < 1e-9
        if constant and _counts_the_calendar(np.exp(sizes[counts > 0]), self.days[counts > 0]):
            return
        usual = self.baselines.of_scale(sizes)
        excess = sizes - usual
        noise = np.maximum(_robust_sd(excess), within / np.sqrt(counts.clip(1)))
        # One value that happens to lie near zero is tiny in any unit.
        low, high = np.nanquantile(sizes, [0.1, 0.9])
        by_chance = (excess < 0) & (constant | (counts < THIN)) & (high - low > np.log(3) or np.nanmin(values) <= 0)
        distance = np.where(by_chance, 0, np.abs(excess))
        if (bound := self.expect.max_scale_ratio) is not None:
            unreal = np.abs(excess) > np.log(bound)
        else:
            unreal = (distance >= np.log(SCALE_RATIO)) & (distance > SURE * noise)
        for found, failing in self._found(unreal, self._notable(distance, noise, 2)):
            at = found[-1]
            values_at = {"ratio": float(np.exp(excess[at])), "label": label}
            shown = {"name": name, "size": float(np.exp(sizes[at])), "usual": float(np.exp(usual[at]))}
            text = self.text("unit", at, **values_at, **shown) if failing else self.text("scale", at, **values_at)
            remedy = f"Is it in another unit? {ACCEPT}, or raise 'expect.max_scale_ratio'"
            yield Anomaly(self.days[found], text, remedy if failing else None)

    def zeros(self, label: str, values: Vector) -> Iterator[Anomaly]:
        """Periods that hold only zeros, and so have no scale, in a column where that is rare. A closed day can."""
        zeros = self._sums(values == 0)
        nothing = (zeros > 0) & (zeros == self._sums(~np.isnan(values)))
        usual = (zeros[~nothing].sum() + 1) / (self.counts[~nothing].sum() + 2)
        # Such periods far apart are a habit, as when a shop is shut on Sundays. One run of them is not.
        runs = np.count_nonzero(np.diff(nothing.astype(np.int8), prepend=0) == 1)
        rare = nothing & (usual**zeros < COINCIDENCE) & (runs < RUN)
        for found, _ in self._found(np.zeros_like(rare), rare):
            text = self.text("zeros", found[-1], label=label)
            yield Anomaly(self.days[found], text)

    def gaps(self, label: str, values: Vector) -> Iterator[Anomaly]:
        """Periods in which a column that is usually there is mostly missing."""
        missing = self._sums(np.isnan(values))
        usual = np.median(missing / self.counts)
        share = missing / self.counts
        notable = (share >= usual + 0.4) & (missing >= THIN) & (self._newest | (share == 1))
        notable[-1] |= bool(usual < 0.1 and (share[-RUN:] == 1).all())
        for found, _ in self._found(np.zeros_like(notable), notable):
            at = found[-1]
            text = self.text("missing", at, label=label, missing=Count(int(missing[at])))
            yield Anomaly(self.days[found], text)

    @property
    def _newest(self) -> Mask:
        newest: Mask = self.days == self.days[-1]
        return newest

    def _notable(self, distance: Vector, noise: Vector, ratio: float) -> Mask:
        """The newest period is news when it is clearly unusual. An older one must be extreme, to stay on page 1."""
        news = self._newest & (distance >= np.log(ratio)) & (distance > NOTABLE * noise)
        notable: Mask = news | ((distance >= np.log(EXTREME_RATIO)) & (distance > SURE * noise))
        return notable

    def text(self, code: str, period: int, **values: object) -> Text:
        """What is odd about one period."""
        return Text(f"anomaly.{code}", day=day_date(self.days[period]), rows=Count(int(self.counts[period])), **values)

    def _found(self, unreal: Mask, notable: Mask) -> Iterator[tuple[Index, bool]]:
        if (unreal & self.judged).any():
            yield np.flatnonzero(unreal & self.judged), True
        elif (found := np.flatnonzero((notable | unreal) & (self.days >= self.first))).size:
            yield found, False

    def _sums(self, values: Vector | Mask | None) -> Vector:
        return np.bincount(self.of_row, values, len(self.days)).astype(np.float64)


def _robust_sd(excess: Vector) -> float:
    """A standard deviation that a few damaged periods do not move."""
    known = np.abs(excess[~np.isnan(excess)])
    return float(np.quantile(known, 0.68, method="lower")) if known.size else np.inf


def _counts_the_calendar(values: Vector, days: Index) -> bool:
    """The day of the month or of the year, or a week's number: these start again at 1."""
    steps = np.round(np.diff(values), 6)
    whole = np.allclose(values, np.round(values)) and values.max() <= 366 and np.ptp(values) > 0
    return bool(whole and (steps > 0).any() and np.mean((steps == 0) | (steps == 1) | (steps == np.diff(days))) >= 0.8)
