"""What follows from a chart's series, for every program that draws it."""

from dataclasses import replace

import numpy as np

from algorithms.arrays import Floats
from reports.charts import Areas, Axis, Bars, Chart, Line, Points

_MOST_IN_FOCUS = 3


def areas_of(chart: Chart) -> Areas | None:
    return next((series for series in chart.series if isinstance(series, Areas)), None)


def bar_ends(bars: Bars) -> tuple[Floats, Floats]:
    """Where each bar starts and ends, or NaN for both."""
    ends = bars.values if bars.starts is None else bars.starts + bars.values
    return np.where(np.isfinite(ends), 0.0 if bars.starts is None else bars.starts, np.nan), ends


def is_waterfall(chart: Chart) -> bool:
    bars = (series for series in chart.series if isinstance(series, Bars))
    return any(np.nan_to_num(bar_ends(series)[0]).any() for series in bars)


def connectors(chart: Chart) -> list[tuple[int, float]]:
    """A waterfall's lines: each category whose bar shares a level with the next one's, and that level."""
    if not is_waterfall(chart):
        return []
    bars = [series for series in chart.series if isinstance(series, Bars)]
    levels: dict[int, tuple[float, float]] = {}
    # A point may mark where the waterfall starts or ends.
    for points in (series for series in chart.series if isinstance(series, Points)):
        spots = np.column_stack((points.y, points.x) if chart.y.categories else (points.x, points.y))
        levels |= {round(at): (level, level) for at, level in spots[np.isfinite(spots).all(axis=1)].tolist()}
    for starts, ends in map(bar_ends, bars):
        levels |= {at: (ends[at], starts[at]) for at in np.flatnonzero(np.isfinite(ends)).tolist()}
    slack = 1e-6 * np.ptp(list(levels.values()) or 0)
    shared = (
        (at, [level for level in pair if any(abs(level - other) <= slack for other in levels[at + 1])])
        for at, pair in sorted(levels.items())
        if at + 1 in levels
    )
    return [(at, float(found[0])) for at, found in shared if found]


def focus_categories(chart: Chart) -> list[int]:
    """The categories that must be named: those of the focus, unless it runs through many."""
    count = len(chart.y.categories or chart.x.categories)
    found: set[int] = set()
    for series in chart.series:
        if series.tone == "focus" and isinstance(series, Bars) and series.centres is None:
            found |= set(np.flatnonzero(np.isfinite(series.values)).tolist())
        elif series.tone == "focus" and isinstance(series, Points):
            across = (series.y if chart.y.categories else series.x)[np.isfinite(series.x + series.y)]
            found |= set(np.round(across).astype(int).tolist())
    return (
        sorted(at for at in found if 0 <= at < count) if len(found) <= min(_MOST_IN_FOCUS, count / 2) else []
    )


def with_whole_ticks(axis: Axis, values: Floats) -> Axis:
    """An axis with no format, all of whose values are whole, as years are, gets whole ticks."""
    known = values[np.isfinite(values)]
    whole = not axis.format and len(known) and np.all(known == np.round(known))
    return replace(axis, format=".0f") if whole else axis


def counts_places(axis: Axis, values: Floats) -> bool:
    return axis.reversed and bool(np.nanmin(values, initial=1) >= 1)


def last_point(line: Line) -> int | None:
    """Where a line that has no break ends."""
    known = np.flatnonzero(np.isfinite(line.x + line.y))
    return int(known[-1]) if len(known) and np.all(np.diff(line.x[known]) >= 0) else None
