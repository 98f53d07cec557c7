"""The view in which a grid's cells are edited, for one row or for all the selected ones."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QAbstractItemModel, QEvent, QItemSelectionModel, QModelIndex, QObject, QTimer
from PySide6.QtGui import QKeyEvent, QKeySequence, QMouseEvent
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem, QTableView, QWidget

from analyses.options import ManyColumns, Order
from gui.dialogs.base import Dialog
from gui.forms.base import Context, Editor
from gui.forms.choice_editors import OneOfEditor
from gui.forms.grid_model import GridModel
from gui.forms.registry import EDITORS
from gui.tables.grid_view import GridView
from gui.tables.model import Index
from gui.widgets.builders import column, label
from messages import Text, msg

# These need more room than a cell has.
_DIALOG_KINDS = (Order, ManyColumns)


class GridEditor(GridView):
    def __init__(self, name: Text, context: Callable[[], Context]) -> None:
        super().__init__(name)
        self._context = context
        self.setItemDelegate(_CellDelegate(context, self._edit_apart_soon, self))
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setEditTriggers(self.editTriggers() | QTableView.EditTrigger.SelectedClicked)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.verticalHeader().defaultSectionSize() + 4)
        self.horizontalHeader().setStretchLastSection(True)

    def show_model(self, model: GridModel) -> None:
        self._grid = model
        self.setModel(model)
        model.dataChanged.connect(self._hide_idle_columns)
        model.modelReset.connect(self._hide_idle_columns)
        self._hide_idle_columns()

    def selectionCommand(
        self, index: Index, event: QEvent | None = None
    ) -> QItemSelectionModel.SelectionFlag:
        """A click on a cell among the selected rows starts an edit for all of them, so it keeps them."""
        plain_click = (
            isinstance(event, QMouseEvent) and not event.modifiers() and event.type() != QEvent.Type.MouseMove
        )
        if plain_click and self.keeps_selection(index) and self.selectionModel().isSelected(index):
            return QItemSelectionModel.SelectionFlag.NoUpdate
        return super().selectionCommand(index, event)

    def keeps_selection(self, index: Index) -> bool:
        """A click on a row's name selects that row alone."""
        return index.column() > 0

    def _hide_idle_columns(self) -> None:
        for field in range(len(self._grid.fields)):
            self.setColumnHidden(field, self._grid.is_idle(field))

    def _edit_apart_soon(self, index: Index) -> None:
        # The view is in the middle of opening an editor, so no dialog may run yet.
        QTimer.singleShot(0, self, partial(self._edit_apart, self._grid.index(index.row(), index.column())))

    def _edit_apart(self, index: QModelIndex) -> None:
        option = self._grid.fields[index.column()][1]
        dialog = Dialog(self, option.label, (380, 380))
        editor, values = EDITORS[type(option.kind)](option), [self._grid.value(index)]
        editor.display(values[0], self._context())
        editor.edited.connect(values.append)
        if not isinstance(option.kind, Order):
            editor.edited.connect(partial(editor.display, context=self._context()))
        dialog.setLayout(
            column(label(option.help or ""), editor, dialog.footer(msg("OK")), margins=(12,) * 4)
        )
        if dialog.run():
            self._grid.setData(index, values[-1])


class _CellDelegate(QStyledItemDelegate):
    """Edits a cell with the editor that a form would use."""

    def __init__(
        self, context: Callable[[], Context], edit_apart: Callable[[Index], None], parent: QWidget
    ) -> None:
        super().__init__(parent)
        self._context, self._edit_apart = context, edit_apart

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        model = index.model()
        assert isinstance(model, GridModel)
        declared = model.fields[index.column()][1]
        if isinstance(declared.kind, _DIALOG_KINDS):
            self._edit_apart(index)
            return None  # type: ignore[return-value]
        editor = EDITORS[type(declared.kind)](declared)
        editor.setParent(parent)
        editor.setAutoFillBackground(True)
        editor.edited.connect(partial(model.setData, model.index(index.row(), index.column())))
        if isinstance(editor, OneOfEditor):
            QTimer.singleShot(0, editor, editor.combo.showPopup)
        return editor

    def eventFilter(self, editor: QObject, event: QEvent) -> bool:
        is_press = event.type() == QEvent.Type.KeyPress
        if is_press and isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.Cancel):
            # Or the closing editor would send what was typed.
            editor.blockSignals(True)
        return super().eventFilter(editor, event)

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        model = index.model()
        assert isinstance(editor, Editor) and isinstance(model, GridModel)
        editor.display(model.value(index), self._context())

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        """An editor sends its own changes, and a half-typed one when it loses the focus."""
        editor.clearFocus()

    def updateEditorGeometry(self, editor: QWidget, option: QStyleOptionViewItem, index: Index) -> None:
        editor.setGeometry(option.rect)
