"""The view of the table's columns, in which names are whole and a role is chosen from a menu."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QModelIndex, QPoint, QRect, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QMenu

from gui.forms.base import Context
from gui.forms.grid_editor import GridEditor
from gui.setup.columns_model import ROLE, SAMPLE, ColumnsModel
from gui.setup.roles import Role
from gui.tables.model import Index
from gui.widgets.builders import tooltip, without_mnemonics
from gui.widgets.look import look, scaled, tr
from messages import Text, msg

_OPENING_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space, Qt.Key.Key_F2)
_CELL_PADDING, _ROW_HEIGHT = 22, 25
_WRAPPED = (
    Qt.AlignmentFlag.AlignLeft.value | Qt.AlignmentFlag.AlignVCenter.value | Qt.TextFlag.TextWordWrap.value
)


class ColumnsView(GridEditor):
    # The columns' names, their new role or None, and whether they keep their other roles.
    role_chosen = Signal(object, object, bool)

    def __init__(self, settings_type: type, context: Callable[[], Context]) -> None:
        super().__init__(msg("Columns and their roles"), context)
        self.columns = ColumnsModel(settings_type, self.selected_rows, self)
        self.show_model(self.columns)
        self.role_menu = QMenu(self)
        self.role_menu.aboutToShow.connect(self._offer_roles)
        self.clicked.connect(self._open_roles)
        self.columns.modelReset.connect(self._fit_rows)
        # The names stand in the header, so that they stay in view while the fields scroll.
        names, theme = self.verticalHeader(), look().theme
        names.show()
        names.setDefaultSectionSize(scaled(_ROW_HEIGHT))
        names.setDefaultAlignment(Qt.AlignmentFlag(_WRAPPED))
        names.setStyleSheet(
            f"QHeaderView::section {{ background: {theme.surface}; color: {theme.text}; padding: 0 6px; }}"
            f"QHeaderView::section:checked {{ background: {theme.selection}; }}"
            f"QHeaderView {{ background: {theme.surface}; }}"
        )

    def fit(self) -> None:
        self.fit_columns(widest=170, narrowest=70)
        width_of, padding = self.fontMetrics().horizontalAdvance, scaled(_CELL_PADDING + 6)
        has_fields = self.columns.columnCount() > SAMPLE + 1
        longest = max(map(width_of, self.columns.names), default=0) + padding
        self.verticalHeader().setFixedWidth(
            min(max(longest, scaled(120)), scaled(380 if has_fields else 600))
        )
        labels = (
            tr(each) for each in (*(role.label for role in self.columns.roles), msg("In a calculation"))
        )
        self.setColumnWidth(ROLE, max(width_of(f"{each} ▾") for each in labels) + padding)
        self._fit_rows()

    def _fit_rows(self) -> None:
        metrics, least = self.fontMetrics(), self.verticalHeader().defaultSectionSize()
        room = QRect(0, 0, self.verticalHeader().width() - _CELL_PADDING, 0)
        for row, name in enumerate(self.columns.names):
            height = metrics.boundingRect(room, Qt.TextFlag.TextWordWrap, name).height()
            self.setRowHeight(row, max(least, height + 4))

    def keeps_selection(self, index: Index) -> bool:
        return True

    def keyPressEvent(self, event: QKeyEvent) -> None:
        current = self.currentIndex()
        if event.key() in _OPENING_KEYS and current.isValid() and current.column() <= SAMPLE:
            self._open_roles(current.siblingAtColumn(ROLE))
        else:
            super().keyPressEvent(event)

    def _open_roles(self, index: QModelIndex) -> None:
        if index.column() == ROLE and self.columns.editable and index.row() in self.selected_rows():
            self.role_menu.popup(
                self.viewport().mapToGlobal(self.visualRect(index).bottomLeft() + QPoint(0, 1))
            )

    def _offer_roles(self) -> None:
        model, menu = self.columns, self.role_menu
        names = [model.names[row] for row in self.selected_rows()]
        menu.clear()
        for old in menu.findChildren(QMenu):
            old.deleteLater()
        menu.setToolTipsVisible(True)
        also = QMenu(tr(msg("Add a second role")), menu)
        columns = [model.column(name) for name in names]
        has_words = any(each is None or each.kind == "text" for each in columns)
        for role in model.roles:
            held = all(role in model.roles_by_name.get(name, ()) for name in names)
            suits = (role.many or len(names) == 1) and not (role.numeric and has_words)
            self._offer(menu, role.label, names, role, suits=suits, held=held)
            if suits and not held:
                self._offer(also, role.label, names, role)
        unused = not any(name in model.roles_by_name for name in names)
        self._offer(menu, msg("Not used"), names, None, held=unused)
        if not unused and not also.isEmpty():
            menu.addSeparator()
            menu.addMenu(also)

    def _offer(
        self,
        menu: QMenu,
        text: Text,
        names: list[str],
        role: Role | None,
        *,
        suits: bool = True,
        held: bool = False,
    ) -> None:
        action = menu.addAction(without_mnemonics(tr(text)))
        action.setEnabled(suits and bool(names))
        action.setCheckable(True)
        action.setChecked(held)
        action.setToolTip(tooltip(tr((role and role.help) or "")))
        action.triggered.connect(partial(self._choose, names, role, menu is not self.role_menu))

    def _choose(self, names: list[str], role: Role | None, keep_others: bool, *_: object) -> None:
        self.role_chosen.emit(names, role, keep_others)
