"""Bars on a category axis as an Excel bar or column chart."""

import numpy as np

from algorithms.arrays import Floats
from reports.charts import Bars, Chart, Guide, Line, Points
from reports.workbook import chart_parts as parts
from reports.workbook.chart_parts import ChartData, Drawing, Options

_MOST_CATEGORIES, _MOST_SERIES = 60, 40


def bar_chart(data: ChartData, chart: Chart) -> Drawing | None:
    lying = bool(chart.y.categories)
    names, scale = (chart.y, chart.x) if lying else (chart.x, chart.y)
    count = min(len(names.categories), _MOST_CATEGORIES)
    bars = [series for series in chart.series if isinstance(series, Bars)][:_MOST_SERIES]
    marks = [series for series in chart.series if isinstance(series, Points | Line)][:_MOST_SERIES]
    guides = [series for series in chart.series if isinstance(series, Guide) and series.y and not lying]
    if lying:
        # Excel cannot lay points over horizontal bars, so they stand beside them as bars.
        bars += [Bars(_by_category(s.y, s.x, count), label=s.label, tone=s.tone) for s in marks]
        marks = []
    if not any(np.isfinite(series.values[:count]).any() for series in bars):
        return None

    drawing = Drawing(data.book, "bar" if lying else "column")
    drawing.points, drawing.drawn = len(names.categories), count
    data.begin(chart, "")
    categories = data.column(names.title, [parts.literal(data.book, n, 48) for n in names.categories[:count]])
    abreast = int(np.sum([np.isfinite(series.values[:count]) for series in bars], axis=0).max())
    extent = [np.zeros(1)]
    for series in bars:
        values = series.values[:count]
        options: Options = {"categories": categories, "values": data.column(series.label, values), "gap": 50}
        options |= {"fill": {"color": parts.colour(series.tone)}, "overlap": 100 if abreast == 1 else 0}
        extent.append(values)
        if series.low is not None and series.high is not None:
            extent += [series.low[:count], series.high[:count]]
            whiskers = data.whiskers(values, series.low[:count], series.high[:count], "#222222")
            options["x_error_bars" if lying else "y_error_bars"] = whiskers
        drawing.add(series.label, options)
    if marks or guides:
        extent += _overlay(drawing, data, categories, [*marks, *guides], count)

    name_axis = parts.axis_options(data.book, names) | {
        "reverse": lying,
        "interval_unit": 1,
        "text_axis": True,
    }
    scale_axis = parts.axis_options(data.book, scale) | parts.round_range(scale, extent)
    if lying:
        name_axis["crossing"] = "max"
        scale_axis["label_position"] = "next_to"
        drawing.height = min(900, max(220, 100 + count * (8 + 11 * abreast)))
    drawing.chart.set_x_axis(scale_axis if lying else name_axis)
    drawing.chart.set_y_axis(name_axis if lying else scale_axis)
    return drawing


def _overlay(
    drawing: Drawing, data: ChartData, categories: str, marks: list[Points | Line | Guide], count: int
) -> list[Floats]:
    lines, extent = data.book.workbook.add_chart({"type": "line"}), []
    for series in marks:
        look: Options
        if isinstance(series, Guide):
            values, look = np.full(count, series.y), {"line": parts.guide_stroke(series.tone)}
        elif isinstance(series, Line):
            values = _by_category(series.x, series.y, count)
            look = {"line": parts.stroke(series.tone, series.dashed)}
        else:
            values = _by_category(series.x, series.y, count)
            look = {"line": {"none": True}, "marker": parts.marker(series.tone, count)}
        cells = {"categories": categories, "values": data.column(series.label, values)}
        drawing.add(series.label, cells | look, lines)
        extent.append(values)
    drawing.chart.combine(lines)
    return extent


def _by_category(positions: Floats, values: Floats, count: int) -> Floats:
    spread = np.full(count, np.nan)
    inside = (positions > -0.5) & (positions < count - 0.5)
    spread[np.round(positions[inside]).astype(int)] = values[inside]
    return spread
