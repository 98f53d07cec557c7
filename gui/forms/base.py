"""What every editor of an option has in common."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QStringListModel, Qt, Signal
from PySide6.QtGui import QFocusEvent, QWheelEvent
from PySide6.QtWidgets import QComboBox, QListView, QSlider, QWidget

from analyses.options import Option
from gui.widgets.builders import Item, column, tooltip
from gui.widgets.look import tr
from reports.report import Domain
from tables.table import Table

_LONG_LIST = 5000


@dataclass(frozen=True, eq=False)
class Context:
    """What an editor may offer: the table's columns for a setting, the report's domain for a question."""

    table: Table | None = None
    settings: Any = None
    domain: Domain | None = None


class Editor(QWidget):
    # Sent for the user's changes only, never for `display`.
    edited = Signal(object)
    # True where the editor shows the option's label itself.
    labels_itself = False

    def __init__(self, option: Option) -> None:
        super().__init__()
        self.option = option
        self.setToolTip(tooltip(tr(option.help or "")))

    def lay_out(self, control: QWidget, *items: Item) -> None:
        """`control` takes the focus and the option's name. It is the whole editor if no items follow."""
        self.setLayout(column(*(items or (control,)), spacing=2))
        # A grid passes the key that opens an editor through one proxy only.
        self.setFocusProxy(control.focusProxy() or control)
        control.setAccessibleName(tr(self.option.label))
        control.setAccessibleDescription(tr(self.option.help or ""))

    def display(self, value: Any, context: Context) -> None:
        raise NotImplementedError


class Combo(QComboBox):
    """Stays narrow and quick with 100,000 entries, and lets the wheel scroll the form around it."""

    def __init__(self) -> None:
        super().__init__()
        self._texts: Sequence[str] = ()
        self._waiting: tuple[Sequence[str], int] | None = None
        self._entries = QStringListModel(self)
        view = QListView()
        view.setUniformItemSizes(True)
        view.setLayoutMode(QListView.LayoutMode.Batched)
        self.setView(view)
        self.setModel(self._entries)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(6)
        self.setMaxVisibleItems(16)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def offer(self, texts: Sequence[str], current: int) -> None:
        # Filling a very long list takes a moment, so that waits until the user turns to it.
        self._waiting = None
        if len(texts) > _LONG_LIST and self.isEditable() and not self.hasFocus():
            self._waiting = (texts, current)
        else:
            self._fill(texts, current)

    def focusInEvent(self, event: QFocusEvent) -> None:
        if self._waiting is not None:
            text, waiting, self._waiting = self.currentText(), self._waiting, None
            self._fill(*waiting)
            self.setEditText(text)
        super().focusInEvent(event)

    def _fill(self, texts: Sequence[str], current: int) -> None:
        if texts != self._texts:
            self._texts = texts
            self._entries.setStringList(texts)
        self.setCurrentIndex(current)

    def showPopup(self) -> None:
        """The list is as wide as its entries, though the box is narrow."""
        widest = max(map(self.fontMetrics().horizontalAdvance, self._texts[:500]), default=0)
        self.view().setMinimumWidth(min(widest, 600) + 32)
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Slider(QSlider):
    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()
