"""What surrounds the plot: axes, grid, titles, and names at the ends of lines."""

from collections.abc import Sequence

import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from algorithms.arrays import Floats
from render.charts.axes import CategoryAxis, NumberAxis, Span, Tick
from render.charts.line_ends import LineEnds
from render.charts.style import ChartStyle
from reports.chart_geometry import counts_places, focus_categories, with_whole_ticks
from reports.charts import Axis, Chart, HeatMap

_GAP = 6
# The largest parts of the chart's width and height that the names of categories may take.
_WIDEST_NAMES, _TALLEST_NAMES = 0.44, 0.33


class Frame(pg.GraphicsWidget):  # type: ignore[misc]
    def __init__(self, box: pg.ViewBox, style: ChartStyle) -> None:
        super().__init__()
        self._box, self._style = box, style
        self._chart: Chart | None = None
        self._titles: tuple[Sequence[str], Sequence[str]] = ((), ())
        self.setZValue(-1000)
        box.sigRangeChanged.connect(self._repaint)

    def _repaint(self) -> None:
        self.update()

    def show_axes(self, chart: Chart, x: Floats, y: Floats, ends: LineEnds) -> None:
        """`x` and `y` are the values that are drawn."""
        self._chart, self._ends = chart, ends
        focus = focus_categories(chart)
        self.x_axis = self._axis(chart.x, x, [] if chart.y.categories else focus, vertical=False)
        self.y_axis = self._axis(chart.y, y, focus, vertical=True)

    def _axis(
        self, axis: Axis, values: Floats, focus: list[int], *, vertical: bool
    ) -> CategoryAxis | NumberAxis:
        if axis.categories:
            return CategoryAxis(axis, self._style, focus)
        places = counts_places(axis, values)
        return NumberAxis(with_whole_ticks(axis, values), self._style, vertical=vertical, places=places)

    def arrange(self, area: QRectF, y_span: Span) -> QRectF:
        """Make room for the text within this area, and return what is left for the plot."""
        assert self._chart is not None
        face, language = self._style.face, self._style.look.language
        self._area = area
        upright = face.wrap(language(self._chart.y.title), max(area.height() - 3 * face.line, 40), 2)
        left = face.line * len(upright) + _GAP * bool(upright)
        if isinstance(self.y_axis, CategoryAxis):
            self.y_axis.stand_beside(round(_WIDEST_NAMES * area.width()))
            left += self.y_axis.depth + _GAP
        else:
            ticks = self.y_axis.ticks(y_span, area.height() - 3 * face.line)
            left += min(max((face.width(t.lines[0]) for t in ticks), default=0), area.width() / 3) + _GAP + 2
        right = max(self._ends.arrange(area.width()), face.line)
        level = face.wrap(language(self._chart.x.title), max(area.width() - 2 * face.line, 40), 2)
        below = face.line
        if isinstance(self.x_axis, CategoryAxis):
            self.x_axis.stand_under(area.width() - left - right, round(_TALLEST_NAMES * area.height()))
            below = self.x_axis.depth
        below += _GAP + face.line * len(level) + 4 * bool(level)
        self._titles = level, upright
        self.update()
        return area.adjusted(left, 4, -right, -below)

    def ticks(self) -> tuple[list[Tick], list[Tick]]:
        x_span, y_span = self._box.viewRange()
        return self.x_axis.ticks(x_span, self._box.width()), self.y_axis.ticks(y_span, self._box.height())

    def paint(self, painter: QPainter, *_: object) -> None:
        if self._chart is None:
            return
        plot, theme = self._box.geometry(), self._style.look.theme
        x_ticks, y_ticks = self.ticks()
        xs = [self._box.mapViewToScene(QPointF(tick.position, 0)).x() for tick in x_ticks]
        ys = [self._box.mapViewToScene(QPointF(0, tick.position)).y() for tick in y_ticks]
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        if not any(isinstance(series, HeatMap) for series in self._chart.series):
            painter.setPen(self._style.pen(theme.grid))
            for x in () if self._chart.x.categories else xs:
                painter.drawLine(QLineF(x, plot.top(), x, plot.bottom()))
            for y in () if self._chart.y.categories else ys:
                painter.drawLine(QLineF(plot.left(), y, plot.right(), y))
            painter.setPen(self._style.pen(theme.edge))
            painter.drawPolyline([plot.topLeft(), plot.bottomLeft(), plot.bottomRight()])
        for tick, y in zip(y_ticks, ys, strict=True):
            if tick.in_focus:
                height = min(tick.face.line * (len(tick.lines) + 1), self._box.childTransform().m22())
                height = max(height, tick.face.line)
                painter.fillRect(QRectF(plot.left() + 1, y - height / 2, plot.width(), height), theme.tint)
            self._write(painter, tick, plot.left() - _GAP, y, 1, 0.5)
        turned = isinstance(self.x_axis, CategoryAxis) and self.x_axis.crosswise
        for tick, x in zip(x_ticks, xs, strict=True):
            if turned:
                painter.rotate(-90)
                self._write(painter, tick, -plot.bottom() - _GAP, x, 1, 0.5)
                painter.rotate(90)
            else:
                self._write(painter, tick, self._inside(x, tick.lines), plot.bottom() + 4, 0.5, 0)
        painter.setPen(QColor(theme.text))
        (level, upright), face = self._titles, self._style.face
        face.draw(painter, level, self._inside(plot.center().x(), level), self._area.bottom(), 0.5, 1)
        painter.rotate(-90)
        half = face.box(upright).width() / 2
        face.draw(
            painter, upright, -max(plot.center().y(), self._area.top() + half), self._area.left(), 0.5, 0
        )
        painter.rotate(90)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._ends.draw(painter, self._box)

    def _inside(self, x: float, lines: Sequence[str]) -> float:
        """The nearest centre at which the text stays on the chart."""
        half = self._style.face.box(lines).width() / 2
        return max(min(x, self._area.right() - half), self._area.left() + half)

    def _write(self, painter: QPainter, tick: Tick, x: float, y: float, across: float, down: float) -> None:
        style = self._style
        painter.setPen(QColor(style.look.theme.text if tick.in_focus else style.look.theme.quiet))
        tick.face.draw(painter, tick.lines, x, y, across, down)
