"""Turns each series of a chart into plot items, a legend swatch and the spots that answer the mouse."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QBrush, QColor, QPolygonF
from PySide6.QtWidgets import QGraphicsPolygonItem

from algorithms.arrays import Floats
from messages import msg
from render.charts.areas import AreaShapes
from render.charts.bars import BarMaker
from render.charts.items import Curve, HeatCells, Scatter
from render.charts.layer import Layer, Maker
from render.charts.legend import Swatch
from render.charts.style import ChartStyle
from render.charts.tags import Tag
from reports.chart_geometry import focus_categories, last_point
from reports.charts import Areas, Bars, Chart, Guide, HeatMap, Line, Points, Series

_MOST_TAGS = 12


class LayerMaker(Maker):
    def __init__(self, chart: Chart, style: ChartStyle) -> None:
        super().__init__(chart, style)
        self.bars = BarMaker(chart, style)
        self._points = sum(len(series.x) for series in chart.series if isinstance(series, Points))
        self._lines = [series for series in chart.series if isinstance(series, Line)]

    def layer(self, series: Series) -> Layer:
        match series:
            case Points():
                return self._scatter(series)
            case Line():
                return self._line(series)
            case Bars():
                return self.bars.layer(series)
            case HeatMap():
                return self._heat_map(series)
            case Guide():
                return self._guide(series)
            case Areas():
                return self._areas(series)

    def _scatter(self, series: Points) -> Layer:
        style, tone = self._style, series.tone
        opacity = 0.9 if self._points <= 300 else 0.55 if self._points <= 1500 else 0.35
        if self._lines and self._points > 300 and tone != "muted":
            opacity *= 0.55
        brush = QBrush(style.colour(tone, 1.0 if tone in ("alert", "focus") else opacity))
        size = style.symbol_size(tone, self._points)
        dots = Scatter(series.x, series.y, symbol=style.symbol(tone), size=size, brush=brush, pen=None)
        dots.setZValue({"focus": 30, "alert": 12, "muted": 4}.get(str(tone), 6))
        across = series.y if self._sideways else series.x
        reach = tuple(ends for ends in (series.low, series.high) if ends is not None)
        tagged = range(min(len(series.names), _MOST_TAGS) if tone == "focus" else 0)
        categories = self._chart.y.categories or self._chart.x.categories
        on_axis = {"", *(self._language(categories[at]) for at in focus_categories(self._chart))}
        tags = (Tag(series.x[at], series.y[at], self._language(series.names[at])) for at in tagged)
        return Layer(
            [*self._whiskers(across, series, style.colour(tone, 0.6)), dots],
            [Swatch(self._language(series.label), None, style.symbol(tone), (QBrush(style.colour(tone)),))],
            series.x,
            series.y,
            lambda index: self._readings.of_spot(series, series.x[index], series.y[index], index),
            series.link,
            reach_x=reach if self._sideways else (),
            reach_y=() if self._sideways else reach,
            tags=[tag for tag in tags if tag.text not in on_axis],
        )

    def _line(self, series: Line) -> Layer:
        by_dash = not any(line.dashed for line in self._lines)
        pen = self._style.line_pen(series.tone, dashed=series.dashed, by_dash=by_dash)
        if (
            series.tone == "muted"
            and series.label
            and len(self._lines) <= 3
            and last_point(series) is not None
        ):
            # One line is not the faint background that hundreds are.
            pen = self._style.pen(self._style.colour("muted"), 1.8, (3, 2.5) if series.dashed else ())
        curve = Curve(series.x, series.y, pen=pen)
        curve.setZValue({"muted": 3, "focus": 22}.get(str(series.tone), 20))
        items = [curve]
        reach: tuple[Floats, ...] = ()
        brushes: tuple[QBrush, ...] = ()
        if series.low is not None and series.high is not None:
            brush = QBrush(self._style.colour(series.tone, 0.18 if len(self._lines) <= 6 else 0.08))
            items += _bands(series.x, series.low, series.high, brush)
            reach, brushes = (series.low, series.high), (brush,)
        return Layer(
            items,
            [Swatch(self._language(series.label), pen, None, brushes)],
            series.x,
            series.y,
            lambda index: self._readings.of_spot(series, series.x[index], series.y[index], index),
            series.link,
            reach_y=reach,
            tags=self._line_tags(series),
        )

    def _line_tags(self, series: Line) -> list[Tag]:
        """A line in focus that the legend does not name is named at its end."""
        if (
            series.tone != "focus"
            or series.label
            or not len(series.names)
            or (at := last_point(series)) is None
        ):
            return []
        if any(isinstance(other, Points) and other.tone == "focus" for other in self._chart.series):
            return []
        return [Tag(series.x[at], series.y[at], self._language(series.names[at]))]

    def _heat_map(self, series: HeatMap) -> Layer:
        cells = HeatCells(series, self._style)
        rows, columns = np.nonzero(np.isfinite(series.values))
        x, y = columns.astype(float), rows.astype(float)

        def describe(index: int) -> str:
            place = (
                self._readings.along(self._chart.y, y[index]),
                self._readings.along(self._chart.x, x[index]),
            )
            return "\n".join((*place, cells.text(rows[index], columns[index])))

        swatch = Swatch(self._language(series.label), brushes=(QBrush(self._style.colour(0, 0.6)),))
        return Layer([cells], [swatch], x, y, describe, boxes=(x - 0.5, x + 0.5, y - 0.5, y + 0.5))

    def _guide(self, series: Guide) -> Layer:
        tone = series.tone if series.label or series.sets else "muted"
        pen = self._style.pen(
            self._style.colour(tone), 1.8 if series.sets else 1.2, (5, 4) if series.y is None else (7, 3)
        )
        angle = 90 if series.x is not None else 0 if series.y is not None else 45
        line = pg.InfiniteLine((series.x or 0, series.y or 0), angle, pen)
        line.setZValue(25 if series.sets else 2)
        return Layer(
            [line],
            [Swatch(self._language(series.label), pen)],
            reach_x=() if series.x is None else (np.array([series.x]),),
            reach_y=() if series.y is None else (np.array([series.y]),),
        )

    def _areas(self, series: Areas) -> Layer:
        shapes = AreaShapes(series, self._style)
        steps = shapes.colours.legend

        def describe(index: int) -> str:
            return self._readings.of_area(series, index, self._language(msg("No data")))

        swatches = [Swatch(self._language(series.label))]
        brushes, breaks = tuple(QBrush(QColor(colour)) for colour, _ in steps), shapes.colours.breaks
        on_scale = len(breaks) + 1 if breaks else 0
        swatches.append(Swatch("", brushes=brushes[:on_scale], breaks=breaks))
        swatches += (Swatch(steps[at][1], brushes=(brushes[at],)) for at in range(on_scale, len(steps)))
        if series.focus is not None:
            pen = self._style.pen(self._style.colour("focus"), 2)
            brush = QBrush(QColor(shapes.colours.fills[series.focus]))
            swatches.append(Swatch(describe(series.focus), pen, None, (brush,), outline=True))
        across, up = np.reshape(series.bounds, (2, 2))
        x, y = series.centres.T
        return Layer([shapes], swatches, x, y, describe, series.link, reach_x=(across,), reach_y=(up,))


def _bands(x: Floats, low: Floats, high: Floats, brush: QBrush) -> list[Any]:
    known = np.flatnonzero(np.isfinite(x + low + high))
    bands = []
    for run in np.split(known, np.flatnonzero(np.diff(known) > 1) + 1):
        outline: QPolygonF = pg.functions.arrayToQPolygonF(
            np.concatenate([x[run], x[run[::-1]]]), np.concatenate([low[run], high[run[::-1]]])
        )
        band = QGraphicsPolygonItem(outline)
        band.setBrush(brush)
        band.setPen(pg.mkPen(None))
        band.setZValue(8)
        bands.append(band)
    return bands
