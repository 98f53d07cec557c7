"""The table view that every grid in the window starts from."""

import heapq

from PySide6.QtCore import QAbstractItemModel, QItemSelectionModel, Qt
from PySide6.QtWidgets import QHeaderView, QTableView

from gui.widgets.look import scaled, tr
from messages import Text

_SAMPLED_ROWS, _MEASURED_TEXTS, _MEASURED_COLUMNS = 20, 4, 40


class GridView(QTableView):
    def __init__(self, name: Text) -> None:
        super().__init__()
        self.setAccessibleName(tr(name))
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().setDefaultSectionSize(scaled(23))
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setDefaultAlignment(
            Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
        )
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)

    def setModel(self, model: QAbstractItemModel | None) -> None:
        super().setModel(model)
        # A header that shares the view's selection asks about every selected row at each repaint.
        self.horizontalHeader().setSelectionModel(QItemSelectionModel(self.model(), self))

    def fit_columns(self, *, widest: int = 420, narrowest: int = 0) -> None:
        """Widths from a sample of the rows. Qt's own fitting reads a thousand rows of every column."""
        model, width_of = self.model(), self.fontMetrics().horizontalAdvance
        rows = range(0, model.rowCount(), max(model.rowCount() // _SAMPLED_ROWS, 1))
        for column in range(min(model.columnCount(), _MEASURED_COLUMNS)):
            header = width_of(str(model.headerData(column, Qt.Orientation.Horizontal))) + scaled(28)
            texts = {str(model.data(model.createIndex(row, column)) or "") for row in rows}
            cells = (width_of(text) + scaled(20) for text in heapq.nlargest(_MEASURED_TEXTS, texts, key=len))
            self.setColumnWidth(column, min(max([scaled(narrowest), header, *cells]), scaled(widest)))

    def selected_rows(self) -> list[int]:
        spans = (range(part.top(), part.bottom() + 1) for part in self.selectionModel().selection().toList())
        return sorted({row for span in spans for row in span})
