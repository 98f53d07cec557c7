"""Runs Python's garbage collector on the window's thread, in pieces too short to be felt."""

import gc
import sys

from PySide6.QtCore import QObject, QTimer

from gui.session.worker import work_in_progress

_MILLISECONDS = 250
# How many new objects, young collections and middle ones call for a collection of the next generation.
_THRESHOLDS = (1000, 5, 40)
_MODULES_OF_A_LIBRARY = 100


class GarbageCollector(QTimer):
    """A widget in a reference cycle is destroyed by whichever thread collects it, so only this one may.

    The timer also gives Python its turn to handle a signal while the window is idle.
    """

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent, interval=_MILLISECONDS)
        gc.disable()
        self._modules = 0
        self.timeout.connect(self._collect)
        self.start()

    def _collect(self) -> None:
        young, middle, old = (count >= most for count, most in zip(gc.get_count(), _THRESHOLDS, strict=True))
        if len(sys.modules) > self._modules + _MODULES_OF_A_LIBRARY:
            # Libraries stay for good, and going through them all would take a tenth of a second.
            gc.freeze()
            self._modules = len(sys.modules)
        elif young:
            # What a job has made is mostly freed when it ends, with no collection.
            gc.collect(0 if work_in_progress() else 2 if old else 1 if middle else 0)
