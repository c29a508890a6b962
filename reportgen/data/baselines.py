"""What is usual for each period: the median of the periods around it, or of the same weekday."""

from dataclasses import dataclass

import numpy as np

from reportgen.stats.arrays import Index, Matrix, Vector

NEIGHBOURS = 15
WEEKS = 5
FEWEST_WEEKS = 2


@dataclass(frozen=True)
class Baselines:
    """For periods on these distinct days, in order, of which the window begins at `first`."""

    days: Index
    first: int

    def of_volume(self, levels: Vector) -> Vector:
        """The same weekday, where the feed has one, before or after, whichever is nearer: lasting growth is real."""
        before, after = (self._same_weekday(levels, side) for side in (-1, 1))
        around = self._same_weekday(levels, -1, 1)
        by_weekday = np.where(np.isnan(before) | np.isnan(after), around, _nearer(levels, before, after))
        ahead = _median(_at(levels, np.arange(len(levels))[:, None] + np.arange(1, NEIGHBOURS + 1)), FEWEST_WEEKS)
        in_turn = _nearer(levels, _preceding(levels), ahead)
        # A weekly feed has only one weekday, and a sparse one has no weekly pattern to rely on.
        return np.where(np.isnan(by_weekday) | (np.median(np.diff(self.days)) > 1), in_turn, by_weekday)

    def of_scale(self, levels: Vector) -> Vector:
        """The periods or weekdays before. A lasting change of unit stands out until it fills the window."""
        inside = self.days >= self.first
        if (~np.isnan(levels[inside])).sum() <= NEIGHBOURS:
            return _nearer(levels, _preceding(levels), self._same_weekday(levels, -1))
        usual = np.empty(len(levels))
        for part in (inside, ~inside):
            own = np.where(part, levels, np.nan)
            weekday = self._same_weekday(own, -1)
            usual[part] = _nearer(
                levels, _preceding(own), np.where(np.isnan(weekday), self._same_weekday(own, -1, 1), weekday)
            )[part]
        return usual

    def _same_weekday(self, levels: Vector, *sides: int) -> Vector:
        wanted = self.days[:, None] + np.concatenate([7 * side * np.arange(1, WEEKS + 1) for side in sides])
        places = np.searchsorted(self.days, wanted).clip(max=len(levels) - 1)
        return _median(np.where(self.days[places] == wanted, levels[places], np.nan), FEWEST_WEEKS)


def _preceding(levels: Vector) -> Vector:
    """The median of the known periods just before each one. The first few borrow from those after them."""
    known = np.flatnonzero(~np.isnan(levels))
    own = np.arange(len(known))[:, None]
    places = (own - NEIGHBOURS).clip(0) + np.arange(NEIGHBOURS + 1)
    usual = np.full(len(levels), np.nan)
    usual[known] = _median(_at(levels[known], np.where(places == own, -1, places)), 1)
    return usual


def _at(levels: Vector, places: Index) -> Matrix:
    inside = (places >= 0) & (places < len(levels))
    return np.where(inside, levels[places * inside], np.nan)


def _median(rows: Matrix, fewest: int) -> Vector:
    """Of each row's known values. `np.nanmedian` is many times slower on small rows, and warns of empty ones."""
    known = (~np.isnan(rows)).sum(axis=1, keepdims=True)
    middle = np.take_along_axis(np.sort(rows), np.hstack([(known - 1) // 2, known // 2]), axis=1)
    return np.where(known[:, 0] >= fewest, middle.mean(axis=1), np.nan)


def _nearer(levels: Vector, one: Vector, other: Vector) -> Vector:
    return np.where(np.isnan(one) | (np.abs(levels - other) < np.abs(levels - one)), other, one)
