"""A result table as Qt's views want it, in a given order of rows."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QColor, QFont, QGuiApplication

from algorithms.arrays import Ints
from gui.widgets.builders import tooltip
from gui.widgets.look import look, tr
from gui.widgets.numbers import parse_number, typed_form
from messages import msg
from reports.report import ResultTable
from reports.values import cell_texts, is_numeric
from tables.table import CellEdit

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
Role = Qt.ItemDataRole
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_RIGHT, _RIGHT_WRAPPED = int(RIGHT), int(RIGHT | Qt.TextFlag.TextWordWrap)
READ_ONLY = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
EDITABLE = READ_ONLY | Qt.ItemFlag.ItemIsEditable
# Plain ints: `data` runs thousands of times a repaint, and comparing enum members is slow.
DISPLAY, EDIT, TOOLTIP = Role.DisplayRole.value, Role.EditRole.value, Role.ToolTipRole.value
ALIGNMENT, BACKGROUND = Role.TextAlignmentRole.value, Role.BackgroundRole.value
FOREGROUND, FONT = Role.ForegroundRole.value, Role.FontRole.value
_ANSWERED = frozenset((DISPLAY, EDIT, TOOLTIP, ALIGNMENT, BACKGROUND, FOREGROUND, FONT))
# Numbers are formatted several times quicker together than one by one.
_ROWS_A_BLOCK = 16


def bold_font() -> QFont:
    font = QGuiApplication.font()
    font.setWeight(QFont.Weight.DemiBold)
    return font


class ResultModel(QAbstractTableModel):
    # A `CellEdit`.
    edited = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.table: ResultTable | None = None
        self.rows: Ints = np.empty(0, dtype=np.int64)
        # Kept, since every repaint asks for them again.
        self.titles: list[str] = []
        self._numeric: list[bool] = []
        self._texts: dict[tuple[int, int], list[str]] = {}

    def show_rows(self, table: ResultTable | None, rows: Ints) -> None:
        self.beginResetModel()
        self.table, self.rows = table, rows
        columns = table.columns if table is not None else ()
        self.titles = [" ".join(tr(each.label).split()) + (" ✎" if each.edits else "") for each in columns]
        self._numeric = [is_numeric(each) for each in columns]
        self._texts = {}
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if self.table is None else len(self.table.columns)

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        if (table := self.table) is None or role not in _ANSWERED:
            return None
        if role == ALIGNMENT:
            return _RIGHT if self._numeric[index.column()] else None
        if role == FOREGROUND:
            return QColor(look().theme.accent) if table.columns[index.column()].edits else None
        row = self.rows.item(position := index.row())
        if role == FONT:
            return bold_font() if row == table.focus_row else None
        if role == BACKGROUND and row == table.focus_row:
            return QColor(look().theme.tint)
        if role == BACKGROUND:
            return QColor(look().theme.marked) if table.marked is not None and table.marked[row] else None
        section, (block, within) = index.column(), divmod(position, _ROWS_A_BLOCK)
        if role == EDIT and self._numeric[section]:
            return typed_form(float(np.asarray(table.columns[section].values)[row]))
        if (texts := self._texts.get((block, section))) is None:
            rows = self.rows[position - within :][:_ROWS_A_BLOCK].tolist()
            texts = self._texts[block, section] = cell_texts(table.columns[section], rows, look().language)
        return tooltip(texts[within]) if role == TOOLTIP else texts[within]

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        vertical = orientation == Qt.Orientation.Vertical
        if self.table is None or vertical or role not in (DISPLAY, TOOLTIP, ALIGNMENT):
            return None
        column = self.table.columns[section]
        if role == ALIGNMENT:
            return _RIGHT_WRAPPED if self._numeric[section] else None
        if role == DISPLAY:
            return self.titles[section]
        hint = msg("Type over a value to see what would change. Your file stays as it is.")
        lines = (column.label, column.help, hint if column.edits else None)
        return tooltip("\n".join(tr(line) for line in lines if line))

    def flags(self, index: Index) -> Qt.ItemFlag:
        editable = self.table is not None and self.table.columns[index.column()].edits
        return EDITABLE if editable else READ_ONLY

    def setData(self, index: Index, value: Any, role: int = EDIT) -> bool:
        assert self.table is not None
        source, number = self.table.columns[index.column()].edits, parse_number(str(value))
        if source is None or self.table.source_rows is None or number is None:
            return False
        if value != self.data(index, EDIT):
            self.edited.emit(CellEdit(int(self.table.source_rows[self.rows[index.row()]]), source, number))
        return True
