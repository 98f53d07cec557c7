"""Paints a changed page once. Qt's tables and charts finish their layout on timers, and repaint at each."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget


class PaintDelay(QTimer):
    def __init__(self, widget: QWidget) -> None:
        super().__init__(widget, singleShot=True, interval=0)
        self._widget = widget
        self.timeout.connect(self._resume)

    def begin(self) -> None:
        """Call it after the change."""
        self._widget.setUpdatesEnabled(False)
        # Queued, so that it is the last of the timers even if other queued calls start some.
        QTimer.singleShot(0, self, self.start)

    def _resume(self) -> None:
        self._widget.setUpdatesEnabled(True)
