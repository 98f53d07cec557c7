"""A chart as a PNG, an SVG or a recording for the PDF. Pictures are always light, for paper and slides."""

from collections.abc import Generator
from typing import Any

from PySide6.QtCore import QBuffer, QRect, QSize
from PySide6.QtGui import QImage, QImageWriter, QPaintDevice, QPainter, QPicture
from PySide6.QtSvg import QSvgGenerator

from messages import Language
from render.jobs import Job
from render.theme import Look
from reports.chart_geometry import areas_of
from reports.charts import Chart

_WIDTH, _HEIGHT = 860, 480
# In pixels: what a category needs at least, and with a name on two lines; and the rest of a chart.
_ROW, _DOUBLE_ROW, _MARGINS = 13, 38, 90
# As a part of its width.
_TALLEST_MAP = 0.62
_LONG_NAME, _MOST_CATEGORIES, _MOST_DOUBLE_ROWS = 45, 100, 24


def picture_size(chart: Chart, width: int = _WIDTH, height: int = _HEIGHT) -> QSize:
    """At least this size, and tall enough to name every category if a page can hold them all."""
    if areas := areas_of(chart):
        left, right, bottom, top = areas.bounds
        tall = min((top - bottom) / (right - left), _TALLEST_MAP)
        return QSize(width, max(height, _MARGINS + round(width * tall)))
    names = chart.y.categories if len(chart.y.categories) <= _MOST_CATEGORIES else ()
    long = len(names) <= _MOST_DOUBLE_ROWS and any(isinstance(n, str) and len(n) > _LONG_NAME for n in names)
    return QSize(width, max(height, _MARGINS + len(names) * (_DOUBLE_ROW if long else _ROW)))


def _paint(chart: Chart, language: Language, size: QSize, device: QPaintDevice) -> None:
    from render.charts.canvas import ChartCanvas

    canvas = ChartCanvas(Look(language), device.devicePixelRatio())
    canvas.resize(size)
    canvas.show_chart(chart)
    with QPainter(device) as painter:
        painter.fillRect(QRect(0, 0, size.width(), size.height()), canvas.chart_style.look.theme.surface)
        canvas.paint_vectors(painter)
    canvas.close()
    canvas.deleteLater()


def chart_image(chart: Chart, language: Language, size: QSize | None = None) -> QImage:
    """Laid out at `size`, with twice as many pixels each way for a printer or a sharp screen."""
    size = size or picture_size(chart)
    image = QImage(size * 2, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(2)
    _paint(chart, language, size, image)
    return image


def png_bytes(image: QImage) -> Generator[Job, Any, bytes]:
    """Steps of a task. Only the compression, which is slow and makes no QObject, is left to the worker."""
    buffer = QBuffer()
    writer = QImageWriter(buffer, b"png")
    # Asking loads Qt's image plug-ins, which are QObjects.
    if not (writer.canWrite() and (yield lambda _: writer.write(image))):
        raise RuntimeError(writer.errorString())
    return bytes(buffer.data().data())


def chart_svg(chart: Chart, language: Language) -> bytes:
    # pyqtgraph's own SVG exporter fails with current PySide6. Version 1.1 is the one that can clip.
    size, buffer = picture_size(chart), QBuffer()
    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    generator.setOutputDevice(buffer)
    generator.setResolution(96)
    generator.setSize(size)
    generator.setViewBox(QRect(0, 0, size.width(), size.height()))
    generator.setTitle(language(chart.title))
    generator.setDescription(language(chart.caption or chart.title))
    _paint(chart, language, size, generator)
    return bytes(buffer.data().data())


def chart_recording(chart: Chart, language: Language, size: QSize) -> QPicture:
    """Drawing commands, to be replayed on a page."""
    recording = QPicture()
    _paint(chart, language, size, recording)
    return recording
