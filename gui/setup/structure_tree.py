"""The tree of an index's blocks and indicators. It shows settings, and only asks for changes to them."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import QAbstractItemModel, Qt, Signal
from PySide6.QtGui import QColor, QDropEvent
from PySide6.QtWidgets import (
    QHeaderView,
    QLineEdit,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from analyses.index.grid_rows import Block
from analyses.index.settings import Settings
from analyses.index.structure_edits import WHOLE, Member, members, parent_of
from analyses.options import options_of
from gui.forms.base import Context
from gui.forms.choice_editors import OneOfEditor
from gui.tables.model import Index
from gui.widgets.builders import tooltip
from gui.widgets.look import look, scaled, tr
from gui.widgets.numbers import typed_form
from messages import msg

NAME, WEIGHT, SHARE, MEAN = range(4)


class StructureTree(QTreeWidget):
    # A member, the column, and the text typed or the kind of mean chosen.
    entered = Signal(object, int, str)
    # The block on which the selected members were dropped.
    dropped = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.by_member: dict[Member, QTreeWidgetItem] = {}
        self._settings = Settings()
        self.setAccessibleName(tr(msg("Blocks and weights")))
        headers = msg("Block or indicator"), msg("Weight"), msg("Share of the index"), msg("Kind of mean")
        self.setHeaderLabels([tr(header) for header in headers])
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(NAME, QHeaderView.ResizeMode.Stretch)
        for field, width in ((WEIGHT, 100), (SHARE, 150), (MEAN, 230)):
            self.setColumnWidth(field, scaled(width))
        self.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        self.setDragDropMode(QTreeWidget.DragDropMode.DragDrop)
        self.setEditTriggers(self.editTriggers() | QTreeWidget.EditTrigger.AnyKeyPressed)
        self.setExpandsOnDoubleClick(False)
        # Long official names begin alike.
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setItemDelegate(_TypedCells(self))

    def member_of(self, item: QTreeWidgetItem | None) -> Member:
        return next((member for member, each in self.by_member.items() if each is item), WHOLE)

    @property
    def chosen(self) -> list[Member]:
        return [member for member, item in self.by_member.items() if item.isSelected() and member != WHOLE]

    def show_settings(self, settings: Settings, shares: Mapping[Member, float | None]) -> None:
        chosen, current, field = self.chosen, self.member_of(self.currentItem()), self.currentColumn()
        closed = {
            member for member, item in self.by_member.items() if item.childCount() and not item.isExpanded()
        }
        scrolled = self.verticalScrollBar().value()
        self._settings, self.by_member = settings, {}
        self.clear()
        self._add(self.invisibleRootItem(), WHOLE, None, shares)
        self.setCurrentItem(self.by_member.get(current, self.by_member[WHOLE]), max(field, 0))
        for member, item in self.by_member.items():
            item.setExpanded(member not in closed)
            item.setSelected(member in chosen)
        self.doItemsLayout()
        self.verticalScrollBar().setValue(scrolled)

    def _add(
        self,
        parent: QTreeWidgetItem,
        member: Member,
        weight: float | None,
        shares: Mapping[Member, float | None],
    ) -> None:
        share = shares.get(member, 0.0)
        said = tr(msg("From the data")) if share is None else look().language.number(share, ".1%")
        item = QTreeWidgetItem(parent, [member.name or tr(msg("Index")), typed_form(weight), said])
        self.by_member[member] = item
        item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
        item.setToolTip(NAME, tooltip(member.name))
        item.setForeground(SHARE, QColor(look().theme.quiet))
        if not member.is_block:
            return
        bold = item.font(NAME)
        bold.setBold(True)
        item.setFont(NAME, bold)
        editor = OneOfEditor(dict(options_of(Settings if member == WHOLE else Block))["mean"])
        means = (row.mean for row in self._settings.blocks if row.name == member.name)
        editor.display(next(means, self._settings.mean), Context())
        editor.edited.connect(partial(self.entered.emit, member, MEAN))
        self.setItemWidget(item, MEAN, editor)
        for held, its_weight in members(self._settings, member.name):
            self._add(item, held, its_weight, shares)

    def dropEvent(self, event: QDropEvent) -> None:
        """Qt moves no rows itself: the tree is drawn again from the new settings."""
        if event.source() is self:
            target = self.member_of(self.itemAt(event.position().toPoint()))
            self.dropped.emit(target.name if target.is_block else parent_of(self._settings, target))
        event.setDropAction(Qt.DropAction.IgnoreAction)
        self.stopAutoScroll()
        self.setState(QTreeWidget.State.NoState)


class _TypedCells(QStyledItemDelegate):
    def __init__(self, tree: StructureTree) -> None:
        super().__init__(tree)
        self._tree = tree

    def _member(self, index: Index) -> Member:
        return self._tree.member_of(self._tree.itemFromIndex(index))

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        member = self._member(index)
        typed = member != WHOLE and (index.column() == WEIGHT or (index.column() == NAME and member.is_block))
        return QLineEdit(parent) if typed else None  # type: ignore[return-value]

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        if isinstance(editor, QLineEdit) and editor.text() != index.data():
            self._tree.entered.emit(self._member(index), index.column(), editor.text().strip())
