"""The view of a result table: headers wrap, and names are whole."""

import heapq

import numpy as np
from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QFontMetrics, QResizeEvent
from PySide6.QtWidgets import QTableView

from algorithms.arrays import Floats
from gui.tables.grid_view import GridView
from gui.tables.model import ResultModel, bold_font
from gui.widgets.look import look, scaled
from messages import msg
from reports.report import ResultColumn
from reports.values import cell_texts, is_numeric

_ROW_HEIGHT, _CELL_PADDING, _HEADER_PADDING, _SCROLL_BAR = 21, 18, 20, 12
_HEADER_LINES = 2
# A column of text takes at most this share of the view, so that figures stay beside it. The rest wraps.
_TEXT_SHARE, _LEAST_TEXT_WIDTH = 0.62, 220
# Where most names are longer than that, wrapping would leave few rows, so only this is kept for figures.
_LEAST_FOR_FIGURES, _USUAL_QUANTILE = 130, 0.7
_SAMPLED_ROWS, _MEASURED_TEXTS, _MANY_ROWS = 100, 4, 12
_WRAPPED = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextWordWrap


def _sample(count: int) -> list[int]:
    return list(range(0, count, max(count // _SAMPLED_ROWS, 1)))


def _extremes(numbers: Floats) -> list[int]:
    """The rows of the least and the greatest."""
    if not (known := np.isfinite(numbers)).all():
        numbers = np.where(known, numbers, 0)
    return [int(numbers.argmin()), int(numbers.argmax())]


class ResultView(GridView):
    def __init__(self, model: ResultModel) -> None:
        super().__init__(msg("Result table"))
        self._model = model
        self.setModel(model)
        self.setWordWrap(True)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(1)
        self.verticalHeader().setDefaultSectionSize(scaled(_ROW_HEIGHT))
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag(_WRAPPED))
        header.setTextElideMode(Qt.TextElideMode.ElideNone)
        # For each column: the width that its header needs, that its cells need, and whether they are text.
        self._needs: list[tuple[int, int, bool]] = []
        # The width within which most of the names fit.
        self.usual_name = 0
        self._sizing = False
        header.sectionResized.connect(self._wrap)
        self.verticalScrollBar().valueChanged.connect(self._wrap)

    def measure(self) -> None:
        table = self._model.table
        self._needs = [
            (self._header_width(index), self._cells_width(column), not is_numeric(column))
            for index, column in enumerate(table.columns if table else ())
        ]
        leading = table.columns[:2] if table and len(table) >= _MANY_ROWS else ()
        self.usual_name = max(
            (self._usual_width(each) for each in leading if not is_numeric(each)), default=0
        )
        self._set_widths()

    def _usual_width(self, column: ResultColumn) -> int:
        texts = sorted(cell_texts(column, _sample(len(column.values)), look().language), key=len)
        usual = texts[int(_USUAL_QUANTILE * len(texts))]
        return self.fontMetrics().horizontalAdvance(usual) + scaled(_CELL_PADDING)

    def _header_width(self, column: int) -> int:
        metrics, title = self.fontMetrics(), self._model.titles[column]
        whole = metrics.horizontalAdvance(title)
        lines = _HEADER_LINES + (whole > scaled(200))
        width = max([whole // lines, *map(metrics.horizontalAdvance, title.split(" "))])
        while width < whole and self._height_of(title, width) > lines * metrics.lineSpacing() + 2:
            width += 6
        return width + scaled(_HEADER_PADDING)

    def _cells_width(self, column: ResultColumn) -> int:
        count = len(column.values)
        rows = _sample(count)
        if is_numeric(column) and count:
            rows = [*rows[:: max(len(rows) // 12, 1)], *_extremes(np.ascontiguousarray(column.values))]
        longest = heapq.nlargest(_MEASURED_TEXTS, set(cell_texts(column, rows, look().language)), key=len)
        # The row in focus is bold.
        metrics = QFontMetrics(bold_font()) if is_numeric(column) else self.fontMetrics()
        return max(map(metrics.horizontalAdvance, longest), default=0) + scaled(_CELL_PADDING)

    @property
    def wanted_width(self) -> int:
        """That shows every column, with no name wrapped."""
        return sum(max(header, cells) for header, cells, _ in self._needs) + scaled(_SCROLL_BAR)

    def _set_widths(self) -> None:
        room = self.width() - scaled(_SCROLL_BAR)
        usual = min(self.usual_name, room - scaled(_LEAST_FOR_FIGURES))
        most = max(int(room * _TEXT_SHARE), scaled(_LEAST_TEXT_WIDTH), usual)
        # A few long names wrap rather than take the room of figures.
        names = min(most, max(usual * 5 // 4, scaled(_LEAST_TEXT_WIDTH)))
        widths: list[int] = []
        for header, cells, is_text in self._needs:
            # Text that is out of view would make the rows tall for no reason that the reader can see.
            hidden = sum(widths) + scaled(_LEAST_TEXT_WIDTH) > room
            limit = names if len(widths) < 2 else most
            widths.append(max(header, min(cells, limit) if is_text and not hidden else cells))
        for index, (_, cells, _) in enumerate(self._needs):
            widths[index] += max(min(cells - widths[index], room - sum(widths)), 0)
        spare = min(max(room - sum(widths), 0) // max(len(widths), 1), scaled(40))
        self._sizing = True
        for index, width in enumerate(widths):
            self.setColumnWidth(index, width + spare)
        self._sizing = False
        self._wrap()

    def _height_of(self, text: str, width: int, metrics: QFontMetrics | None = None) -> int:
        return (metrics or self.fontMetrics()).boundingRect(QRect(0, 0, width, 0), _WRAPPED, text).height()

    def _wrap(self) -> None:
        """Heights for the header and the rows near the view only, since a table may have 100,000."""
        table, columns = self._model.table, range(self._model.columnCount())
        if self._sizing or table is None:
            return
        self._sizing = True
        padding = scaled(_HEADER_PADDING) - 2
        lines = (
            self._height_of(self._model.titles[each], self.columnWidth(each) - padding) for each in columns
        )
        self.horizontalHeader().setFixedHeight(max(lines, default=0) + 7)
        first, span = self.verticalScrollBar().value(), self.height() // scaled(_ROW_HEIGHT) + 1
        positions = range(max(first - span // 2, 0), min(first + span, len(self._model.rows)))
        rows = self._model.rows[positions.start : positions.stop].tolist()
        heights = dict.fromkeys(positions, scaled(_ROW_HEIGHT))
        plain, bold = self.fontMetrics(), QFontMetrics(bold_font())
        for index in (each for each in columns if not is_numeric(table.columns[each])):
            width = self.columnWidth(index) - 8
            texts = cell_texts(table.columns[index], rows, look().language)
            for position, row, text in zip(positions, rows, texts, strict=True):
                metrics = bold if row == table.focus_row else plain
                if "\n" in text or metrics.horizontalAdvance(text) > width:
                    heights[position] = max(heights[position], self._height_of(text, width, metrics) + 3)
        for position, height in heights.items():
            self.setRowHeight(position, height)
        self._sizing = False

    def show_row(self, position: int) -> None:
        # Twice: the first brings the rows around it to their heights.
        for _ in range(2):
            self.verticalScrollBar().setValue(position - self.rows_in_view() // 2)
            self.updateGeometries()
        self.scrollTo(self._model.index(position, max(self.columnAt(0), 0)))

    def rows_in_view(self) -> int:
        last = self.rowAt(self.viewport().height())
        return (last if last >= 0 else self._model.rowCount()) - max(self.rowAt(0), 0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width() and not self._sizing:
            self._set_widths()
        else:
            self._wrap()
