"""Bars on a category axis as an Excel bar or column chart."""

from dataclasses import replace

import numpy as np

from algorithms.arrays import Floats, Ints
from reports.chart_geometry import connectors, focus_categories, is_waterfall
from reports.charts import Bars, Chart, Guide, Line, Points
from reports.workbook import chart_parts as parts
from reports.workbook.bar_parts import TEXT_ROOM, bar_texts, by_category, spread_of
from reports.workbook.book import FAINT_INK
from reports.workbook.chart_parts import ChartData, Drawing, Options
from reports.workbook.waterfall import add_waterfall, thin_bars, with_connectors

_MOST_CATEGORIES, _MOST_SERIES = 45, 40
_LONGEST_UNDER_COLUMN, _FEWEST_SLOTS, _SHORT_TEXT = 20, 9, 4
_NONE = {"none": True}


def bar_chart(data: ChartData, chart: Chart) -> Drawing | None:
    # Names that would have to be turned under columns are level beside horizontal bars.
    widest = max((len(data.book.language(name)) for name in chart.x.categories), default=0)
    if widest > _LONGEST_UNDER_COLUMN and all(isinstance(series, Bars) for series in chart.series):
        chart = replace(chart, x=chart.y, y=chart.x)
    lying = bool(chart.y.categories)
    chart = _with_guides_as_bars(chart) if lying else chart
    names, scale = (chart.y, chart.x) if lying else (chart.x, chart.y)
    count, focus = len(names.categories), focus_categories(chart)
    # Of too many, the first; or an unbroken run around the focus, which must not seem to come last.
    first = 0 if not focus or focus[0] < _MOST_CATEGORIES - 5 else focus[0] - _MOST_CATEGORIES // 2
    first = max(min(first, count - _MOST_CATEGORIES), 0)
    kept = np.array(sorted({*range(first, min(first + _MOST_CATEGORIES, count)), *focus}))
    bars = [series for series in chart.series if isinstance(series, Bars)][:_MOST_SERIES]
    marks = [series for series in chart.series if isinstance(series, Points | Line)][:_MOST_SERIES]
    guides = [series for series in chart.series if isinstance(series, Guide) and series.y and not lying]
    waterfall = is_waterfall(chart)
    steps = [] if count > len(kept) else connectors(chart)
    if lying:
        # Excel cannot lay points over horizontal bars, so they stand beside them as bars.
        for mark in marks:
            values = by_category(mark.y, mark.x, count)
            bars.append(
                thin_bars(values, mark, bars) if waterfall else Bars(values, label=mark.label, tone=mark.tone)
            )
        marks = []
    if not any(np.isfinite(series.values[kept]).any() for series in bars):
        return None

    drawing = Drawing(data.book, "bar" if lying else "column", stacked=waterfall)
    drawing.points, drawing.drawn = count, len(kept)
    data.begin(chart, "")
    labels = parts.names(data.book, [names.categories[at] for at in kept], 44, 3 if len(kept) <= 6 else 2)
    rows, spaced = kept, lying and bool(steps)
    if spaced:
        bars, rows = with_connectors(bars, steps), np.arange(2 * count - 1)
        labels, steps = [text for label in labels for text in (label, " ")][:-1], []
    categories = data.column(names.title, labels)
    abreast = 1 if waterfall else int(np.sum([np.isfinite(s.values[kept]) for s in bars], axis=0).max())
    if waterfall:
        extent = add_waterfall(drawing, data, categories, bars, rows, gap=0 if spaced else 50)
    else:
        # A few bars must not swell to fill the plot.
        gap = max(50, round(100 * (_FEWEST_SLOTS / len(kept) - abreast)))
        common = {"categories": categories, "gap": min(gap, 300), "overlap": 100 if abreast == 1 else 0}
        extent = [np.zeros(1), *(_add_bars(drawing, data, common, s, kept, lying=lying) for s in bars)]
    if marks or guides or steps:
        extent += _overlay(drawing, data, categories, [*marks, *guides], steps, kept)

    name_axis = parts.axis_options(data.book, names) | {
        "reverse": lying,
        "interval_unit": 1 + spaced,
        "text_axis": True,
    }
    scale_axis = parts.axis_options(data.book, scale) | parts.round_range(scale, extent, 6 if lying else 10)
    if any(len(series.texts) for series in bars):
        # The bars carry their values, and grid lines would run through them.
        scale_axis["major_gridlines"] = {"visible": False}
        # Room for the texts must not take a scale of 100 up to a tick at 120.
        if scale.limits is None and (top := float(np.nanmax(np.concatenate(extent)))) > scale_axis["min"]:
            scale_axis["max"] = float(f"{top:.6g}")
    if scale.reversed:
        scale_axis |= {"reverse": True, "crossing": "max"}
        name_axis["label_position"] = "high"
    if lying:
        name_axis |= {"crossing": "max", "name": None}
        scale_axis["label_position"] = "next_to"
        lines = 1 + max(label.count("\n") for label in labels)
        drawing.height = min(
            900, max(300 if waterfall else 220, 100 + len(kept) * max(8 + 15 * abreast, 4 + 15 * lines))
        )
    drawing.chart.set_x_axis(scale_axis if lying else name_axis)
    drawing.chart.set_y_axis(name_axis if lying else scale_axis)
    return drawing


def _with_guides_as_bars(chart: Chart) -> Chart:
    """No line can lie over horizontal bars, so a named level, such as the average, gets a row of its own."""
    guides = [each for each in chart.series if isinstance(each, Guide) and each.label and each.x]
    if not guides or is_waterfall(chart) or len(chart.y.categories) >= _MOST_CATEGORIES:
        return chart

    def longer(values: Floats | None) -> Floats | None:
        return None if values is None else np.append(values, np.full(len(guides), np.nan))

    series = [
        replace(
            each,
            values=np.append(each.values, np.full(len(guides), np.nan)),
            starts=longer(each.starts),
            low=longer(each.low),
            high=longer(each.high),
        )
        if isinstance(each, Bars)
        else each
        for each in chart.series
    ]
    levels = np.array([*[np.nan] * len(chart.y.categories), *(guide.x for guide in guides)])
    names = (*chart.y.categories, *(guide.label for guide in guides))
    return replace(chart, y=replace(chart.y, categories=names), series=(*series, Bars(levels, tone="muted")))


def _add_bars(
    drawing: Drawing, data: ChartData, common: Options, series: Bars, kept: Ints, *, lying: bool
) -> Floats:
    """Returns the values that the scale must take in."""
    values = reach = series.values[kept]
    options = common | {
        "values": data.column(series.label, values),
        "fill": {"color": parts.colour(series.tone)},
    }
    if series.low is not None and series.high is not None:
        reach = np.concatenate([values, series.low[kept], series.high[kept]])
        whiskers = data.whiskers(values, series.low[kept], series.high[kept], parts.WHISKER_INK)
        options["x_error_bars" if lying else "y_error_bars"] = whiskers
    if len(series.texts):
        texts = bar_texts(data, series, kept)
        options["data_labels"] = parts.data_labels(texts, "outside_end")
        room = TEXT_ROOM * np.clip([lying * len(text) / _SHORT_TEXT for text in texts], 1, 5)
        reach = np.concatenate([reach, values + np.sign(values) * room * spread_of(np.append(values, 0))])
    drawing.add(series.label, options)
    return reach


def _overlay(
    drawing: Drawing,
    data: ChartData,
    categories: str,
    marks: list[Points | Line | Guide],
    steps: list[tuple[int, float]],
    kept: Ints,
) -> list[Floats]:
    lines, extent, count = data.book.add_chart({"type": "line"}), [], int(kept[-1]) + 1
    for series in marks:
        look: Options
        if isinstance(series, Guide):
            values, look = np.full(count, series.y), {"line": parts.guide_stroke(series.tone)}
        elif isinstance(series, Line):
            values = by_category(series.x, series.y, count)
            look = {"line": parts.stroke(series.tone, series.dashed)}
        else:
            values = by_category(series.x, series.y, count)
            look = {"line": _NONE, "marker": parts.marker(series.tone, len(kept))}
        cells = {"categories": categories, "values": data.column(series.label, values[kept])}
        drawing.add(series.label, cells | look, lines)
        extent.append(values[kept])
    # Every third connector shares a series, so that a blank cell parts each from the next.
    for turn in sorted({after % 3 for after, _ in steps}):
        values = np.full(count, np.nan)
        for after, level in steps:
            if after % 3 == turn:
                values[after : after + 2] = level
        cells = {"categories": categories, "values": data.column("", values)}
        drawing.add("", cells | {"line": {"color": FAINT_INK, "width": 0.75}}, lines)
    drawing.chart.combine(lines)
    return extent
