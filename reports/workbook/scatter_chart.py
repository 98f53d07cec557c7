"""Points, lines, guides and histograms as an Excel scatter chart."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from algorithms.arrays import Floats, Ints
from messages import msg
from reports.chart_geometry import focus_categories
from reports.charts import Axis, Bars, Chart, Guide, Line, Points
from reports.workbook import chart_parts as parts
from reports.workbook.chart_parts import ChartData, Drawing, Options
from reports.workbook.shading import shade, strokes

# Beyond these Excel draws slowly, and the eye gains nothing. It allows 255 series.
_MOST_POINTS, _MOST_POINTS_IN_ALL, _MOST_SERIES = 3_000, 12_000, 80
_MOST_NAMES = 12
# A letter's width and a line's height, as shares of a slide's plot.
_LETTER, _LINE = 0.017, 0.07
# Per cent.
_BAND_OPACITY, _COLUMN_OPACITY = 16, 35
_MOST_ROW_LABELS, _MOST_COLUMN_LABELS = 45, 12
_NONE = {"none": True}


def scatter_chart(data: ChartData, chart: Chart) -> Drawing | None:
    drawn = [
        _outline(s) if isinstance(s, Bars) else s for s in chart.series if isinstance(s, Points | Line | Bars)
    ]
    drawn = [series for series in drawn if np.any(np.isfinite(series.x) & np.isfinite(series.y))]
    if not drawn:
        return None
    guides = [series for series in chart.series if isinstance(series, Guide)]
    drawing = Drawing(data.book, "scatter")
    x_range, y_range = _ranges(chart, drawn, guides)
    _add_shading(drawing, data, chart, x_range, y_range)
    for guide in guides:
        _add_guide(drawing, data, chart, guide, x_range, y_range)
    drawing.points = sum(len(series.x) for series in drawn)
    drawn = drawn[-_MOST_SERIES:]
    crowded = sum(min(len(series.x), _MOST_POINTS) for series in drawn) > _MOST_POINTS_IN_ALL
    for series in drawn:
        kept = _sample(series, _MOST_POINTS_IN_ALL // len(drawn) if crowded else _MOST_POINTS)
        drawing.drawn += len(kept)
        _add_series(drawing, data, chart, series, kept, (x_range, y_range))
    _set_axes(drawing, data, chart, x_range, y_range)
    return drawing


def _outline(bars: Bars) -> Line:
    """Excel cannot stand bars on a number axis, so a histogram is drawn as its outline, and shaded."""
    centres = np.arange(len(bars.values), dtype=float) if bars.centres is None else bars.centres
    half = float(np.min(np.diff(centres))) / 2 if len(centres) > 1 else 0.5
    x = np.repeat(centres, 4) + np.tile([-half, -half, half, half], len(centres))
    y = np.repeat(np.nan_to_num(bars.values), 4) * np.tile([0, 1, 1, 0], len(centres))
    # Rounding must not make neighbours overlap.
    return Line(np.maximum.accumulate(x), y, label=bars.label, tone=bars.tone)


def _ranges(chart: Chart, drawn: list[Points | Line], guides: list[Guide]) -> tuple[Options, Options]:
    xs = [series.x for series in drawn] + [np.array([g.x]) for g in guides if g.x is not None]
    ys = [series.y for series in drawn] + [np.array([g.y]) for g in guides if g.y is not None]
    (xs if chart.y.categories else ys).extend(
        end for series in drawn for end in (series.low, series.high) if end is not None
    )

    def span(axis: Axis, values: list[Floats]) -> Options:
        if axis.categories:
            return {"min": -0.5, "max": len(axis.categories) - 0.5}
        return parts.round_range(axis, values)

    return span(chart.x, xs), span(chart.y, ys)


def _sample(series: Points | Line, most: int) -> Ints:
    """Evenly spread rows with the extremes among them; or, of many broken lines, some whole ones."""
    count = len(series.x)
    if count <= most:
        return np.arange(count)
    step = -(-count // most)
    pieces = np.cumsum(np.isnan(series.x) | np.isnan(series.y))
    if isinstance(series, Line) and pieces[-1] > step:
        return np.flatnonzero(pieces % step == 0)[: 2 * most]
    extremes = [find(values) for values in (series.x, series.y) for find in (np.nanargmin, np.nanargmax)]
    breaks = np.flatnonzero(np.diff(pieces)) + 1 if isinstance(series, Line) else np.empty(0, dtype=np.int64)
    return np.unique(np.concatenate([np.arange(0, count, step), extremes, breaks]))


def _add_series(
    drawing: Drawing,
    data: ChartData,
    chart: Chart,
    series: Points | Line,
    kept: Ints,
    ranges: Sequence[Options],
) -> None:
    known = np.isfinite(series.x[kept]) & np.isfinite(series.y[kept])
    if isinstance(series, Points):
        kept, known = kept[known], known[known]
    x, y = (np.where(known, values[kept], np.nan) for values in (series.x, series.y))
    data.begin(chart, series.label)
    options: Options = {"categories": data.column(chart.x.title, x), "values": data.column(chart.y.title, y)}
    ends = () if series.low is None or series.high is None else (series.low[kept], series.high[kept])
    if isinstance(series, Line):
        for header, end in zip((msg("Lower bound"), msg("Upper bound")), ends, strict=False):
            data.column(header, np.where(known, end, np.nan))
        options |= {"line": parts.stroke(series.tone, series.dashed), "marker": {"type": "none"}}
    else:
        options |= {"line": _NONE, "marker": _marker(chart, series)}
        if ends:
            side, middle = ("x", x) if chart.y.categories else ("y", y)
            options[f"{side}_error_bars"] = data.whiskers(middle, ends[0], ends[1], parts.colour(series.tone))
        if series.tone == "focus" and 0 < len(series.names) <= _MOST_NAMES:
            options |= _name_labels(data, chart, series, kept, ranges)
    drawing.add(series.label, options)


def _name_labels(
    data: ChartData, chart: Chart, series: Points, kept: Ints, ranges: Sequence[Options]
) -> Options:
    """On a white ground, and on the side where there is room. A row's name already stands on the axis."""
    if chart.y.categories:
        return {}
    xs = np.concatenate([other.x for other in chart.series if isinstance(other, Points | Line)])
    leftwards = (np.nanmean(series.x) > (np.nanmin(xs) + np.nanmax(xs)) / 2) != chart.x.reversed
    side = "above" if len(kept) > 1 else "left" if leftwards else "right"
    names = parts.names(data.book, [series.names[i] for i in kept], 34, 2)
    x, y = (
        values[kept] / (span["max"] - span["min"])
        for values, span in zip((series.x, series.y), ranges, strict=True)
    )
    names = _without_overlaps(names, -x if chart.x.reversed else x, y)
    ground = {"fill": {"color": "#FFFFFF", "transparency": 15}}
    labels = parts.data_labels(names, side, {**parts.SMALL_FONT, "bold": True})
    return {"data_labels": labels | ground | {"custom": [each | ground for each in labels["custom"]]}}


def _without_overlaps(names: list[str], x: Floats, y: Floats) -> list[str]:
    """Excel does not move labels apart, so those that would collide become one, read from left to right."""
    groups = [[at] for at, name in enumerate(names) if name]

    def text(group: list[int]) -> str:
        return ", ".join(names[at] for at in group)

    def collide(one: list[int], other: list[int]) -> bool:
        first, second = one[len(one) // 2], other[len(other) // 2]
        reach = _LETTER * (len(text(one)) + len(text(other))) / 2
        return bool(abs(x[first] - x[second]) < reach and abs(y[first] - y[second]) < _LINE)

    while pair := next((pair for pair in combinations(groups, 2) if collide(*pair)), None):
        groups = [group for group in groups if group not in pair]
        groups.append(sorted(pair[0] + pair[1], key=lambda at: (round(float(x[at]), 6), at)))
    texts = {group[len(group) // 2]: text(group) for group in groups}
    return [texts.get(at, "") for at in range(len(names))]


def _add_shading(drawing: Drawing, data: ChartData, chart: Chart, x_range: Options, y_range: Options) -> None:
    """Fills the lines' bands and a histogram's columns."""
    for series in chart.series[-_MOST_SERIES:]:
        if isinstance(series, Bars):
            outline = _outline(series)
            # The upper corners of each column.
            tops = np.isin(np.arange(len(outline.x)) % 4, (1, 2))
            area, opacity = (outline.x[tops], np.zeros(tops.sum()), outline.y[tops]), _COLUMN_OPACITY
        elif isinstance(series, Line) and series.low is not None and series.high is not None:
            area, opacity = (series.x, series.low, series.high), _BAND_OPACITY
        else:
            continue
        x, y = strokes(*area, x_range, y_range)
        if len(x):
            data.begin(chart, msg("Shading"))
            cells = {"categories": data.column(chart.x.title, x), "values": data.column(chart.y.title, y)}
            drawing.add("", cells | shade(series.tone, opacity))


def _marker(chart: Chart, series: Points) -> Options:
    crowd = sum(len(other.x) for other in chart.series if isinstance(other, Points))
    under_line = any(isinstance(other, Line) and other.tone == series.tone for other in chart.series)
    # LibreOffice draws the first series on top, where it would hide the unit in focus.
    behind = under_line or any(isinstance(other, Points) and other.tone == "focus" for other in chart.series)
    return parts.marker(series.tone, crowd, pale=behind and crowd > 60 and isinstance(series.tone, int))


def _add_guide(
    drawing: Drawing, data: ChartData, chart: Chart, guide: Guide, x_range: Options, y_range: Options
) -> None:
    x, y = (np.array([span["min"], span["max"]]) for span in (x_range, y_range))
    if guide.x is not None:
        x[:] = guide.x
    elif guide.y is not None:
        y[:] = guide.y
    else:
        x = y = np.array([max(x[0], y[0]), min(x[1], y[1])])
    data.begin(chart, guide.label)
    cells = {"categories": data.column(chart.x.title, x), "values": data.column(chart.y.title, y)}
    drawing.add(guide.label, {**cells, "line": parts.guide_stroke(guide.tone), "marker": {"type": "none"}})


def _set_axes(drawing: Drawing, data: ChartData, chart: Chart, x_range: Options, y_range: Options) -> None:
    downwards = chart.y.reversed or bool(chart.y.categories)
    x_axis = parts.axis_options(data.book, chart.x) | x_range | {"reverse": chart.x.reversed}
    y_axis = parts.axis_options(data.book, chart.y) | y_range | {"reverse": downwards}
    # Each axis says where the other crosses it: here, along the bottom and down the left.
    left, bottom = x_range["max" if chart.x.reversed else "min"], y_range["max" if downwards else "min"]
    x_axis |= {"crossing": left, "label_position": "high" if downwards else "low"}
    y_axis |= {"crossing": bottom, "label_position": "high" if chart.x.reversed else "low"}
    if chart.x.categories:
        _name_positions(drawing, data, chart, bottom, across=True)
        # Blank labels, rather than none, keep room for the names above the axis title.
        x_axis["num_format"] = '" ";" ";" "'
    if chart.y.categories:
        longest = _name_positions(drawing, data, chart, left, across=False)
        y_axis |= {"label_position": "none", "name": None}
        drawing.height = max(240, 110 + 18 * min(len(chart.y.categories), _MOST_ROW_LABELS))
        margin = 0.04 + 0.009 * longest
        layout = {"x": margin, "y": 10 / drawing.height, "width": 0.96 - margin}
        drawing.chart.set_plotarea({"layout": {**layout, "height": 1 - 100 / drawing.height}})
    drawing.chart.set_x_axis(x_axis)
    drawing.chart.set_y_axis(y_axis)


def _name_positions(drawing: Drawing, data: ChartData, chart: Chart, edge: float, *, across: bool) -> int:
    """A scatter chart has no category axis, so invisible points carry the names. Returns the longest."""
    axis, most = (chart.x, _MOST_COLUMN_LABELS) if across else (chart.y, _MOST_ROW_LABELS)
    every, focus = -(-len(axis.categories) // most), focus_categories(chart)
    spaced = (
        at for at in range(0, len(axis.categories), every) if all(abs(at - each) >= every for each in focus)
    )
    positions = np.array(sorted([*spaced, *focus]))
    names = parts.names(
        data.book, [axis.categories[position] for position in positions], 28 if across else 40
    )
    along, fixed = positions.astype(float), np.full(len(positions), edge)
    x, y = (along, fixed) if across else (fixed, along)
    data.begin(chart, axis.title)
    options = {"categories": data.column(chart.x.title, x), "values": data.column(chart.y.title, y)}
    labels = parts.data_labels(names, "below" if across else "left")
    drawing.add("", {**options, "line": _NONE, "marker": {"type": "none"}, "data_labels": labels})
    return max(map(len, names))
