"""One chart, laid out and drawn. It serves the screen, pictures and the PDF."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QResizeEvent
from PySide6.QtWidgets import QFrame

from algorithms.arrays import Floats
from render.charts.axes import CategoryAxis, Span
from render.charts.frame import Frame
from render.charts.items import Curve, Scatter
from render.charts.layer import Layer
from render.charts.layers import LayerMaker
from render.charts.legend import Legend
from render.charts.line_ends import LineEnds
from render.charts.style import ChartStyle
from render.charts.tags import GAP, Tags
from render.theme import Look
from reports.chart_geometry import areas_of
from reports.charts import Axis, Chart, Points


class ChartCanvas(pg.GraphicsView):  # type: ignore[misc]
    def __init__(self, look: Look, density: float) -> None:
        self.chart: Chart | None = None
        super().__init__(background=look.theme.surface)
        self.chart_style = ChartStyle(look, density)
        self.layers: list[Layer] = []
        # What is in view before any zoom, and that without the room for the bars' texts.
        self.home: tuple[Span, Span] = ((0, 1), (0, 1))
        self._spans: tuple[Span, Span] = self.home
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.box = pg.ViewBox(enableMenu=False, defaultPadding=0)
        self.box.disableAutoRange()
        self.legend = Legend(self.chart_style)
        self.frame = Frame(self.box, self.chart_style)
        for item in (self.frame, self.box, self.legend):
            self.addItem(item)

    @property
    def category_height(self) -> float:
        axis = self.frame.y_axis
        return axis.row_height if isinstance(axis, CategoryAxis) else self.chart_style.face.line

    def show_chart(self, chart: Chart) -> None:
        # The box's own `clear` would leave items that take no part in auto-ranging loose in the scene.
        for item in self.box.childGroup.childItems():
            self.box.removeItem(item)
        self.chart, style = chart, self.chart_style
        maker = LayerMaker(chart, style)
        self.layers = layers = [*map(maker.layer, chart.series), *maker.bars.connecting_layers()]
        x, y = _joined([layer.x for layer in layers]), _joined([layer.y for layer in layers])
        self.tags = Tags([tag for layer in layers for tag in layer.tags], x, y, style)
        for item in (*(item for layer in layers for item in layer.items), self.tags):
            self.box.addItem(item, ignoreBounds=True)
        x = _joined([x[np.isfinite(y)], *(part for layer in layers for part in layer.reach_x)])
        y = _joined([y, *(part for layer in layers for part in layer.reach_y)])
        is_map = areas_of(chart) is not None
        self._spans = _span(chart.x, x, 0.01 if is_map else 0.04), _span(chart.y, y, 0.01 if is_map else 0.04)
        self.line_ends = LineEnds(chart, style, *self._spans)
        self.frame.show_axes(chart, x, y, self.line_ends)
        self.frame.setVisible(not is_map)
        self.box.setAspectLocked(is_map)
        self.box.invertX(chart.x.reversed)
        self.box.invertY(chart.y.reversed or bool(chart.y.categories))
        self._lay_out()

    def _lay_out(self) -> None:
        self._arrange(self._spans[1])
        self.home = self._with_room_for_texts(0), self._with_room_for_texts(1)
        self.reset_zoom()

    def reset_zoom(self) -> None:
        if self.chart is not None:
            self.show_range(*self.home)

    def show_range(self, x: Span, y: Span) -> None:
        self.box.setRange(xRange=x, yRange=y, padding=0)
        self.fit_to_view()

    def fit_to_view(self) -> None:
        """Redo whatever depends on the visible range."""
        assert self.chart is not None
        points = sum(len(series.x) for series in self.chart.series if isinstance(series, Points))
        for layer in self.layers:
            for item in layer.items:
                if isinstance(item, Scatter):
                    item.thin(self.box.viewRect(), len(layer.x) / max(points, 1))
                elif isinstance(item, Curve):
                    item.thin(self.box.viewRect())
        if self.frame.isVisible() and not self.chart.y.categories:
            self._arrange(self.box.viewRange()[1])
        # Left to the painting, this would move the items and so ask for a second one.
        self.box.updateMatrix()

    def _arrange(self, y: Span) -> None:
        area = QRectF(6, 4, max(self.width(), 120) - 12, max(self.height(), 100) - 8)
        swatches = [each for layer in self.layers for each in layer.swatches]
        height = self.legend.arrange([s for s in swatches if s.label not in self.line_ends.names], area)
        area.adjust(0, height + 2, 0, 0)
        self.frame.setGeometry(QRectF(0, 0, self.width(), self.height()))
        plot = self.frame.arrange(area, y) if self.frame.isVisible() else area
        self.box.setGeometry(QRectF(plot.left(), plot.top(), max(plot.width(), 20), max(plot.height(), 20)))

    def _with_room_for_texts(self, dimension: int) -> Span:
        """The span along x (0) or y (1), widened until the texts at the ends of bars fit."""
        face, pixels = self.chart_style.face, (self.box.width(), self.box.height())[dimension]
        low, high = first, last = self._spans[dimension]
        reaches = [
            (
                (tag.x, tag.y)[dimension],
                way * (face.line + 2 if dimension else face.width(tag.text) + 2 * GAP),
            )
            for layer in self.layers
            for tag in layer.tags
            if tag.direction is not None and (way := tag.direction[dimension])
        ]
        # Widening shrinks the bars, so it takes a few rounds to settle.
        for _ in range(12):
            ends = [
                at + max(min(reach / pixels, 0.6), -0.6) * (high - low)
                for at, reach in reaches
                if first <= at <= last
            ]
            low, high = min([low, *ends]), max([high, *ends])
        return low, high

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if self.chart is not None:
            self._lay_out()

    def paint_vectors(self, painter: QPainter) -> None:
        """Paint at the canvas's own size, with symbols as shapes and not as cached pixels."""
        self.resizeEvent(None)
        for item in self.scene().items():
            if hasattr(item, "setExportMode"):
                item.setExportMode(True, {"antialias": True, "resolutionScale": 1.0})
        self.scene().prepareForPaint()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        area = QRectF(0, 0, self.width(), self.height())
        self.scene().render(painter, area, area, Qt.AspectRatioMode.IgnoreAspectRatio)


def _joined(parts: list[Floats]) -> Floats:
    return np.concatenate([np.empty(0), *parts])


def _span(axis: Axis, values: Floats, spare: float) -> Span:
    if axis.categories:
        return -0.5, len(axis.categories) - 0.5
    values = values[np.isfinite(values)] if axis.limits is None else np.array(axis.limits)
    values = values[np.isfinite(values)]
    low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 1.0)
    margin = (high - low) * (spare if axis.limits is None else 0.02)
    if margin <= 1e-12 * abs(high):
        # One year or one place stands between its neighbours.
        margin = 1.5 if high == round(high) and abs(high) < 1e4 else abs(high) * 0.1
    return low - margin, high + margin
