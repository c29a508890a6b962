"""What may be said of y and one predictor, and the finding that says it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from reportgen.estimands.comparisons import Comparison, compare
from reportgen.estimands.path import Path, Stations
from reportgen.estimands.profile import Profile
from reportgen.results.estimates import Form, Shown
from reportgen.results.findings import Direction, Finding

# Of the chance of a false alarm, the main comparison gets this share. Any other move of the curve takes up the rest.
MAIN_SHARE = 0.8
SMALL = 0.2  # Cohen's (1988) small effect, in SDs of y. For a y that cannot be negative, also as a share of its mean.
HOPELESS = 4  # An interval of so many SDs of y holds nearly every row, and so says nothing.


@dataclass(frozen=True)
class Claim:
    """A comparison, and for a number the `profile` that it was read from: the mean's, or else a `quantile`'s."""

    comparison: Comparison
    profile: Profile | None = None
    quantile: float | None = None

    @cached_property
    def stations(self) -> Stations | None:
        """Only for a curve that can turn."""
        if self.profile is None or not self.profile.model.may_turn(self.profile.along):
            return None
        stations = Stations(self.profile, self.comparison.at)
        return stations if len(stations.at) > 2 else None

    @property
    def p_value(self) -> float:
        """That y does not move with x at all."""
        if self.stations is None:
            return self.comparison.p_value
        return min(self.comparison.p_value / MAIN_SHARE, float(self.stations.p_values.min()) / (1 - MAIN_SHARE), 1)

    def judged(self, alpha: float) -> Comparison:
        return replace(self.comparison, clear=self.comparison.p_value < alpha * (MAIN_SHARE if self.stations else 1))

    def finding(self, alpha: float, **more: Any) -> Finding:
        """`alpha` is the p-value below which this may be claimed."""
        main, clear = self.judged(alpha), self.p_value < alpha
        raw = main.raw.shown if main.raw and main.differs_from_raw else None
        values = main.about | {"main": main.shown, "raw": raw, "quantile": self.quantile, "zeros": None} | more
        way: Direction | None = None
        if not clear:
            code = self._why_not()
        else:
            told, way = self._told(main, alpha)
            values |= told
            code = {"up": "rises", "down": "falls", "mixed": "turns"}[way]
        return Finding.of(
            f"{'curve' if self.profile else 'level'}.{code}",
            values,
            term=main.record.term,
            clear=clear,
            direction=way,
            p_value=self.p_value,
            lead=main.shown if main.clear and way != "mixed" else None,
            question=(main.y.name, main.record.term, self.quantile, frozenset(map(str, main.allowing))),
        )

    def most_telling(self, alpha: float) -> Comparison:
        """The main comparison, unless the curve makes most of its one move elsewhere."""
        main = self.judged(alpha)
        if self.profile is None or self.stations is None or self.p_value >= alpha:
            return main
        if len(at := self._path(main, alpha).at) > 2 or np.array_equal(at, main.at):
            return main
        (move,) = compare(self.profile.model, self.profile.along, at, self.profile.context, "stretch")
        return (
            main
            if main.found.value[0] / move.found.value[0] > 0.5
            else replace(move, allowing=main.allowing, clear=True)
        )

    def _path(self, main: Comparison, alpha: float) -> Path:
        return Path(main.at) if self.stations is None else self.stations.path(alpha, usual_is_clear=main.clear)

    def _told(self, main: Comparison, alpha: float) -> tuple[dict[str, Any], Direction]:
        """The points that tell the curve, and the moves whose ranges are quoted."""
        path = self._path(main, alpha)
        moves = quoted = [main]
        if self.profile is not None and not np.array_equal(path.at, main.at):
            moves = quoted = compare(self.profile.model, self.profile.along, path.at, self.profile.context, "stretch")
            if len(moves) == 1 and main.clear and main.found.value[0] / moves[0].found.value[0] > 0.5:
                quoted = [main]
        way: Direction = "mixed" if len(moves) > 1 else "up" if moves[0].found.value[0] > 0 else "down"
        told = {
            "points": (quoted[0].start, *(move.end for move in quoted)),
            "moves": tuple(move.shown for move in quoted),
            "apart": float(np.ptp(quoted[0].at)),
            "flat_before": moves[0].start.x if path.flat_before else None,
            "flat_after": moves[-1].end.x if path.flat_after else None,
            "against_mean": way != "mixed" and self._mean_disagrees(main),
        }
        return told | ({} if quoted[0] is main else {"raw": None}), way

    def _why_not(self) -> str:
        main = self.comparison
        low, high = main.record.low, main.record.high
        if low is None or high is None:
            return "unknown"
        if self.profile is None:
            return "unclear"
        y = self.profile.model.sample.data.columns[main.y.name].scaled
        small = SMALL * min(y.std(), y.mean() if main.y.bounds[0] >= 0 and not main.y.log else np.inf)
        if (self.stations.largest_move() if self.stations else max(-low, high)) < small:
            return "flat"
        hopeless = high - low > min(HOPELESS * y.std(), np.ptp(y)) and main.x.type != "date"
        return "too_few" if hopeless else "unclear"

    def _mean_disagrees(self, main: Comparison) -> bool:
        """On a log scale, a spread that grows with x can lift the mean of y while its typical value falls.

        Both the lognormal formula and Duan's (1983) smearing must say so, from the fifth of the rows at each end.
        """
        if self.profile is None or not main.y.log or self.quantile is not None:
            return False
        rows, move = self.profile.rows, float(main.found.value[0])
        fifths = (slice(len(rows) // 5 + 1), slice(-(len(rows) // 5 + 1), None))
        low, high = (rows.y[part] - self.profile.model.evaluate(self.profile.along, rows.x[part]) for part in fifths)
        lifts = ((high.var() - low.var()) / 2, np.logaddexp.reduce(high) - np.logaddexp.reduce(low))
        return all((move + lift) * move < 0 for lift in lifts)


def zeros_of(profile: Profile) -> tuple[Shown, Shown] | None:
    """The share of zeros and the mean, for an amount that is zero in most rows."""
    sample, y = profile.model.sample, profile.y
    values = sample.data.columns[y.name].values
    share = float(np.average(values == 0, weights=sample.weights))
    if y.event is not None or share < 0.5:
        return None
    rows = int(min(np.count_nonzero(values), np.count_nonzero(values == 0)))
    zeros = profile.context.estimate("zero_share", share, rows=rows)
    mean = profile.context.estimate("mean", float(np.average(values, weights=sample.weights)), rows=rows)
    return Shown(zeros, Form("share")), Shown(mean, Form.level(y))
