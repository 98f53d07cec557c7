"""Plot items that pyqtgraph lacks: a scatter and a line that stay quick, a heat map with text, and a grip."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QTransform

from algorithms.arrays import Floats, Ints
from render.charts.style import ChartStyle
from reports.charts import HeatMap

_MOST_POINTS = 5000
# Past this many vertices, smoothing a line's edges would stall the window.
_MOST_VERTICES = 2500
_COLUMNS = 1000


class Scatter(pg.ScatterPlotItem):  # type: ignore[misc]
    """Of points that fall on one spot it draws one, so an outlier always shows and a cloud stays quick."""

    def __init__(self, x: Floats, y: Floats, **style: Any) -> None:
        super().__init__(**style)
        known = np.isfinite(x) & np.isfinite(y)
        self._x, self._y = x[known], y[known]
        self.setAcceptedMouseButtons(Qt.MouseButton.NoButton)
        if len(self._x) <= _MOST_POINTS:
            self.setData(x=self._x, y=self._y)

    def thin(self, view: QRectF, share: float) -> None:
        """Choose the points to draw in this view. `share` is this series' part of all the chart's points."""
        most = max(_MOST_POINTS * share, 200)
        if len(self._x) <= most:
            return
        across, up = (self._x - view.left()) / view.width(), (self._y - view.top()) / view.height()
        inside = shown = np.flatnonzero((across >= 0) & (across < 1) & (up >= 0) & (up < 1))
        cells = 240
        while len(shown) > most:
            first = np.full(cells * cells, -1)
            first[(across[inside] * cells).astype(int) * cells + (up[inside] * cells / 2).astype(int)] = (
                inside
            )
            shown, cells = first[first >= 0], cells * 3 // 4
        self.setData(x=self._x[shown], y=self._y[shown])


class Curve(pg.PlotCurveItem):  # type: ignore[misc]
    """A line of any length, drawn with only the vertices that the view can show."""

    def __init__(self, x: Floats, y: Floats, **style: Any) -> None:
        super().__init__(connect="finite", **style)
        self._x, self._y = x, y
        if len(x) <= _MOST_VERTICES:
            self.updateData(x=x, y=y, antialias=True)

    def thin(self, view: QRectF) -> None:
        if len(self._x) > _MOST_VERTICES:
            shown = outline_vertices(self._x, self._y, view.left(), view.right())
            self.updateData(x=self._x[shown], y=self._y[shown], antialias=len(shown) <= _MOST_VERTICES)


def outline_vertices(x: Floats, y: Floats, left: float, right: float) -> Ints:
    """Of vertices that follow each other within a narrow column: the first, last, lowest and highest.

    This is the M4 aggregation of Jugel and others (2014).
    """
    columns = np.clip(np.floor((x - left) / (right - left) * _COLUMNS), -1, _COLUMNS)
    # A gap differs from everything, so it is a run of its own and stays.
    columns[~np.isfinite(y)] = np.nan
    begins = np.concatenate([[True], columns[1:] != columns[:-1]])
    starts, runs = np.flatnonzero(begins), np.cumsum(begins) - 1
    kept = begins | np.roll(begins, -1)
    for extreme in (np.minimum, np.maximum):
        found = np.flatnonzero(y == extreme.reduceat(y, starts)[runs])
        kept[found[np.diff(runs[found], prepend=-1) > 0]] = True
    return np.flatnonzero(kept)


class PixelItem(pg.GraphicsObject):  # type: ignore[misc]
    """Paints in the view box's own pixels, where text is upright and unscaled."""

    def __init__(self, style: ChartStyle) -> None:
        super().__init__()
        self.style = style

    def boundingRect(self) -> QRectF:
        box: QRectF | None = self.viewRect()
        return QRectF() if box is None else box

    def viewTransformChanged(self) -> None:
        self.prepareGeometryChange()
        super().viewTransformChanged()

    def paint(self, painter: QPainter, *_: object) -> None:
        to_pixels = self.getViewBox().childTransform()
        painter.setTransform(to_pixels.inverted()[0], combine=True)
        painter.setFont(self.style.font)
        self.draw(painter, to_pixels)

    def draw(self, painter: QPainter, to_pixels: QTransform) -> None:
        raise NotImplementedError


class HeatCells(PixelItem):
    def __init__(self, series: HeatMap, style: ChartStyle) -> None:
        super().__init__(style)
        self._series = series
        self._largest = float(np.abs(np.nan_to_num(series.values)).max(initial=1e-300))

    def text(self, row: int, column: int, *, with_spread: bool = True) -> str:
        number = self.style.look.language.number
        text = number(self._series.values[row, column], ".2f")
        spread = self._series.spread
        if with_spread and spread is not None and np.isfinite(spread[row, column]):
            text += f" ± {number(spread[row, column], '.2f')}"
        muted = self._series.muted is not None and self._series.muted[row, column]
        return f"({text})" if muted else text

    def draw(self, painter: QPainter, to_pixels: QTransform) -> None:
        view, values = self.boundingRect().normalized(), self._series.values
        metrics = QFontMetricsF(self.style.font)
        width, height = abs(to_pixels.m11()), abs(to_pixels.m22())
        written = height > 0.85 * metrics.height() and width > metrics.horizontalAdvance("(−0.00)")
        with_spread = width > metrics.horizontalAdvance("(−0.00 ± 0.00)")
        for row in range(max(round(view.top()), 0), min(round(view.bottom()) + 1, len(values))):
            for column in np.flatnonzero(np.isfinite(values[row])).tolist():
                box = to_pixels.mapRect(QRectF(column - 0.5, row - 0.5, 1, 1)).adjusted(0.5, 0.5, -0.5, -0.5)
                fill, ink = self._colours(row, column)
                painter.fillRect(box, fill)
                if written:
                    painter.setPen(ink)
                    text = self.text(row, column, with_spread=with_spread)
                    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)

    def _colours(self, row: int, column: int) -> tuple[QColor, QColor]:
        theme = self.style.look.theme
        if self._series.muted is not None and self._series.muted[row, column]:
            return QColor(theme.window), QColor(theme.quiet)
        value = self._series.values[row, column] / self._largest
        return self.style.colour(0 if value >= 0 else 1, 0.1 + 0.55 * abs(value)), QColor(theme.text)


class Handle(PixelItem):
    """A grip at the top of a guide that the user can drag."""

    def __init__(self, line: pg.InfiniteLine, style: ChartStyle) -> None:
        super().__init__(style)
        self.line = line
        self.setZValue(45)

    def draw(self, painter: QPainter, to_pixels: QTransform) -> None:
        painter.translate(to_pixels.map(self.line.pos()).x(), to_pixels.mapRect(self.boundingRect()).top())
        painter.scale(self.style.look.scale, self.style.look.scale)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(self.line.pen.color())
        painter.drawRoundedRect(QRectF(-14, 0, 28, 16), 8, 8)
        painter.setBrush(QColor(self.style.look.theme.surface))
        for side in (-1, 1):
            painter.drawPolygon([QPointF(3 * side, 4), QPointF(9 * side, 8), QPointF(3 * side, 12)])
