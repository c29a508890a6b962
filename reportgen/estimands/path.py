"""The few values of x that tell a curve: where it starts to move, turns and levels off."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from reportgen.estimands.profile import Profile
from reportgen.stats.arrays import Mask, Matrix, Vector
from reportgen.stats.estimates import Estimates

STATIONS = 12  # By rank, and as many again by width.
# A stretch is flat if it holds this share of the rows and of the range, and its band rules out more than this share of
# the slope beside it. Its own estimate must also move by little, beside the move next to it.
FLAT_ROWS, FLAT_RANGE, FLAT_SLOPE, FLAT_MOVE = 0.15, 0.25, 1 / 3, 0.15


@dataclass(frozen=True)
class Path:
    """Values of x on the model's scale, between each two of which the curve goes one way."""

    at: Vector
    flat_before: bool = False
    flat_after: bool = False


@dataclass(frozen=True)
class Stations:
    """All differences between some values of x that occur, so no shape is claimed between whole numbers.

    `usual` are the two that the main comparison is made at.
    """

    profile: Profile
    usual: Vector

    @cached_property
    def at(self) -> Vector:
        x, grid = self.profile.rows.x, self.profile.grid
        inside = x[x.searchsorted(grid[0]) : x.searchsorted(grid[-1], "right")]
        even = inside.searchsorted(np.linspace(inside[0], inside[-1], STATIONS)).clip(max=len(inside) - 1)
        ranked = np.linspace(0, len(inside) - 1, STATIONS).astype(np.intp)
        return np.unique(np.concatenate([inside[even], inside[ranked], self.usual]))

    @cached_property
    def differences(self) -> Estimates:
        model, (first, second) = self.profile.model, np.triu_indices(len(self.at), 1)
        heights = model.predict(self.profile.along, self.at)
        return model.inference.estimate(heights[second] - heights[first])

    @cached_property
    def p_values(self) -> Matrix:
        """Each allows for all the others."""
        return self._square(self.differences.p_values(joint=True), 1)

    @cached_property
    def reach(self) -> Matrix:
        """The largest difference that each interval allows. To bound them all needs no wider band (Berger 1982)."""
        return self._square(np.abs(self.differences.interval(self.profile.context.level)).max(axis=0), 0)

    @cached_property
    def heights(self) -> Vector:
        return self.profile.model.evaluate(self.profile.along, self.at)

    def largest_move(self) -> float:
        """The most that the band lets y move within the usual range."""
        low, high = self.at.searchsorted(self.usual)
        return float(self.reach[low : high + 1, low : high + 1].max())

    def path(self, alpha: float, *, usual_is_clear: bool) -> Path:
        """It runs between the usual values wherever those take in most of its first and last moves."""
        (low, high), heights, clear = self.at.searchsorted(self.usual), self.heights, self.p_values < alpha
        clear[low, high] |= usual_is_clear
        stops = _zigzag(heights, clear) or [low, high]
        for end, beside, usual in ((0, 1, low), (-1, -2, high)):
            between = (usual - stops[end]) * (stops[beside] - usual) > 0 or len(stops) == 2
            shrunk = (heights[usual] - heights[stops[beside]]) / (heights[stops[end]] - heights[stops[beside]] or 1)
            sure = clear[min(usual, stops[beside]), max(usual, stops[beside])] or (len(stops) == 2 and usual_is_clear)
            if between and shrunk > 0.5 and sure and (usual - stops[beside]) * (stops[end] - stops[beside]) > 0:
                stops[end] = usual
        before = self._flat_from(stops[1], range(stops[1] - 1, min(stops[0], low), -1), min(stops[0], low))
        stops[0] = stops[0] if before is None else before
        after = self._flat_from(stops[-2], range(stops[-2] + 1, max(stops[-1], high)), max(stops[-1], high))
        stops[-1] = stops[-1] if after is None else after
        # Where one step between neighbouring values makes half of the move, that step is the finding.
        if before is not None and len(stops) == 2 and self._is_jump(stops[0], stops[1]):
            stops[1], after = stops[0] + 1, None
        return Path(self.at[stops], before is not None, after is not None)

    def _flat_from(self, origin: int, candidates: range, end: int) -> int | None:
        """The first station, going from `origin`, beyond which the curve is flat all the way to `end`."""
        at, x = self.at, self.profile.rows.x
        for station in candidates:
            first, last = sorted((station, end))
            length, run = at[last] - at[first], abs(at[station] - at[origin])
            rows = (x.searchsorted(at[last], "right") - x.searchsorted(at[first])) / len(x)
            slope = abs(self.heights[station] - self.heights[origin]) / run
            bound = FLAT_SLOPE * slope * min(length, run)
            if (
                rows >= FLAT_ROWS
                and np.ptp(self.heights[first : last + 1]) < FLAT_MOVE * slope * run
                and length >= FLAT_RANGE * (length + run)
                and self.reach[first : last + 1, first : last + 1].max() < bound
            ):
                return station
        return None

    def _is_jump(self, first: int, last: int) -> bool:
        x, heights = self.profile.rows.x, self.heights
        adjacent = x[x.searchsorted(self.at[first], "right")] == self.at[first + 1]
        return bool(
            adjacent
            and last > first + 1
            and (heights[first + 1] - heights[first]) / (heights[last] - heights[first]) > 0.5
        )

    def _square(self, values: Vector, diagonal: float) -> Matrix:
        square = np.full((len(self.at),) * 2, float(diagonal))
        square[np.triu_indices(len(self.at), 1)] = values
        return square


def _zigzag(heights: Vector, clear: Mask) -> list[int]:
    """The extremes of a sequence, keeping only turns that are followed by a clear move the other way."""
    stops: list[int] = []
    for station in range(1, len(heights)):
        since = stops[-1] if stops else 0
        moves = (heights[station] - heights[since:station]) * clear[since:station, station]
        way = np.sign(heights[stops[-1]] - heights[stops[-2]]) if stops else 0
        if way * (heights[station] - heights[since]) > 0:
            stops[-1] = station
        elif not stops and moves.any():
            way = np.sign(moves[np.abs(moves).argmax()])
            stops = [int(np.argmin(way * heights[:station])), station]
        elif stops and (way * moves < 0).any():
            stops.append(station)
    return stops
