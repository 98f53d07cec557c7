"""Loads what only a tab with data needs, a little at a time, once the window is on the screen."""

from collections.abc import Iterator
from importlib import import_module

from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import QObject, QTimer

_CLASSES_A_STEP = 20
# The first few are pyqtgraph's own imports, which would make its step too long.
_MODULES = (
    *("pydoc", "multiprocessing.connection", "subprocess", "importlib.resources", "pyqtgraph"),
    *("gui.pages.workspace", "gui.setup.page", "tables.steps", "gui.pages.data_page", "render.pdf"),
)


class Preload(QTimer):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent, interval=0)
        self._steps = _steps()
        self.timeout.connect(self._step)
        self.start()

    def finish(self) -> None:
        while self.isActive():
            self._step()

    def _step(self) -> None:
        if next(self._steps, None) is None:
            self.stop()


def _steps() -> Iterator[object]:
    # PySide makes a class when it is first named. pyqtgraph names them all, which is most of its import.
    for module in (QtCore, QtGui, QtWidgets):
        names = dir(module)
        for start in range(0, len(names), _CLASSES_A_STEP):
            yield [getattr(module, name) for name in names[start : start + _CLASSES_A_STEP]]
    yield from map(import_module, _MODULES)
