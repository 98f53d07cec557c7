"""Fills short gaps, and chooses the periods, units and indicators that have enough data."""

from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Bools, Floats, Ints

FEWEST_PERIODS = 3
# A period needs this share of the values of the best-covered one.
_PERIOD_COVERAGE = 0.5
# The default range ends on a period this well covered, and goes back while it keeps this share of series.
_LAST_PERIOD_COVERAGE = 0.75
_SERIES_KEPT = 0.95
_STARTS_TRIED = 24
# An indicator needs this share of the units that the best-covered one has.
_INDICATOR_COVERAGE = 0.7
# A unit needs this share of its values observed.
_UNIT_COVERAGE = 0.6


@dataclass(frozen=True, eq=False)
class Coverage:
    """What is kept, along each axis."""

    periods: Bools
    units: Bools
    indicators: Bools


def filled(values: Floats, times: Floats, longest_gap: int) -> Floats:
    """Gaps of at most `longest_gap` periods are interpolated, or take the nearest value at either end."""
    before, after = neighbours(~np.isnan(values))
    gaps = np.nonzero(np.isnan(values) & _fillable(before, after, longest_gap))
    before, after = before[gaps], after[gaps]
    start, end = np.where(before < 0, after, before), np.where(after == len(values), before, after)
    share = (times[gaps[0]] - times[start]) / np.where(end > start, times[end] - times[start], np.inf)
    first, last = values[start, gaps[1], gaps[2]], values[end, gaps[1], gaps[2]]
    result = values.copy()
    result[gaps] = first + (last - first) * share
    return result


def covered_range(observed: Bools, longest_gap: int, first: int | None, last: int | None) -> tuple[int, int]:
    """Fills in an open end: the latest well-covered period, and as far back as costs few series."""
    counts = observed.sum(axis=(1, 2))
    if last is None:
        later = counts[first or 0 :]
        last = (first or 0) + int(np.flatnonzero(later >= _LAST_PERIOD_COVERAGE * later.max())[-1])
        last = min(max(last, (first or 0) + FEWEST_PERIODS - 1), len(counts) - 1)
    if first is not None:
        return first, last
    starts = np.flatnonzero(well_covered(counts[: last + 1]))[: 1 - FEWEST_PERIODS]
    if len(starts) == 0 or observed[: last + 1].all():
        return 0, last
    starts = _spaced(starts)
    kept = [coverage(observed[start : last + 1], longest_gap) for start in starts]
    series = np.array([option.units.sum() * option.indicators.sum() for option in kept])
    return int(starts[np.argmax(series >= _SERIES_KEPT * series.max())]), last


def coverage(observed: Bools, longest_gap: int) -> Coverage:
    """The part of a panel that is complete once its short gaps are filled."""
    periods = well_covered(observed.sum(axis=(1, 2)))
    observed = observed[periods]
    complete = np.asarray(_fillable(*neighbours(observed), longest_gap).all(axis=0))
    served = complete.sum(axis=0)
    indicators = served >= max(_INDICATOR_COVERAGE * served.max(), 1)
    # Gaps in different indicators can between them cost most units. Then the costliest indicators go.
    while 2 * complete[:, indicators].all(axis=1).sum() < served.max():
        better = indicators & (served > served[indicators].min())
        if better.sum() < 2:
            break
        indicators = better
    units = complete[:, indicators].all(axis=1) & _mostly_observed(observed[..., indicators])
    return Coverage(periods, units, indicators)


def better_start(observed: Bools, kept: Coverage, longest_gap: int) -> tuple[int, int]:
    """The later first period that brings back most units with the same indicators, and how many it adds."""
    periods = np.flatnonzero(kept.periods)
    if kept.units.all() or len(periods) <= FEWEST_PERIODS:
        return 0, 0
    lost = observed[np.ix_(kept.periods, ~kept.units, kept.indicators)]
    starts = _spaced(np.arange(1, len(periods) - FEWEST_PERIODS + 1))
    back = [
        (_fillable(*neighbours(lost[start:]), longest_gap).all(axis=(0, 2)) & _mostly_observed(lost[start:]))
        for start in starts
    ]
    start = int(periods[starts[np.argmax(np.sum(back, axis=1))]])
    then = coverage(observed[start:], longest_gap)
    return start, int(then.units.sum() - kept.units.sum()) if then.indicators[kept.indicators].all() else 0


def well_covered(counts: Ints) -> Bools:
    return np.asarray(counts >= _PERIOD_COVERAGE * counts.max())


def neighbours(observed: Bools) -> tuple[Ints, Ints]:
    """The nearest observed period at or before each cell (or -1), and at or after it (or the count)."""
    periods = np.arange(len(observed), dtype=np.int32)[:, None, None]
    before = np.maximum.accumulate(np.where(observed, periods, -1), axis=0)
    after = np.minimum.accumulate(np.where(observed, periods, len(observed))[::-1], axis=0)[::-1]
    return before, after


def _spaced(starts: Ints) -> Ints:
    return np.unique(starts[np.linspace(0, len(starts) - 1, _STARTS_TRIED).astype(int)])


def _mostly_observed(observed: Bools) -> Bools:
    return np.asarray(observed.sum(axis=(0, 2)) >= _UNIT_COVERAGE * len(observed) * observed.shape[2])


def _fillable(before: Ints, after: Ints, longest_gap: int) -> Bools:
    return after - before - 1 <= min(longest_gap, len(before) - 1)
