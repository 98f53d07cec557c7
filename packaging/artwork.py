"""Draws the program's icon and the installer's side panel from the SVG logo."""

import struct
from pathlib import Path

from PySide6.QtCore import QBuffer, QRectF
from PySide6.QtGui import QColor, QImage, QImageWriter, QPainter
from PySide6.QtSvg import QSvgRenderer

from contents import PROJECT

_ICON_SIZES = (16, 20, 24, 32, 40, 48, 64, 256)


def write_icon(path: Path) -> None:
    """Qt's own writer stores a single size, which Windows would blur at every other."""
    pictures = [
        _encode(_draw(size, size, QRectF(0, 0, size, size), "transparent"), b"png") for size in _ICON_SIZES
    ]
    directory = struct.pack("<3H", 0, 1, len(pictures))
    offset = len(directory) + 16 * len(pictures)
    for size, picture in zip(_ICON_SIZES, pictures, strict=True):
        directory += struct.pack("<4B2H2I", size % 256, size % 256, 0, 0, 1, 32, len(picture), offset)
        offset += len(picture)
    path.write_bytes(directory + b"".join(pictures))


def write_side_panel(path: Path) -> None:
    # Twice the installer's 164 × 314, for dense screens.
    path.write_bytes(_encode(_draw(328, 628, QRectF(68, 80, 192, 192), "#e8effa"), b"bmp"))


def _draw(width: int, height: int, place: QRectF, background: str) -> QImage:
    image = QImage(width, height, QImage.Format.Format_ARGB32)
    image.fill(QColor(background))
    with QPainter(image) as painter:
        QSvgRenderer(str(PROJECT / "resources/icons/merilo.svg")).render(painter, place)
    return image


def _encode(image: QImage, kind: bytes) -> bytes:
    buffer = QBuffer()
    writer = QImageWriter(buffer, kind)
    if not writer.write(image):
        raise OSError(writer.errorString())
    return bytes(buffer.data().data())
