"""Runs plain functions in a QThread, with progress and Cancel."""

import threading
import time
from collections.abc import Callable
from typing import Any, ClassVar, TypeVar

from PySide6.QtCore import QObject, QThread, Signal, Slot

from algorithms.progress import Cancelled, Progress
from messages import Message, Problem

T = TypeVar("T")
_SECONDS_BETWEEN_REPORTS = 0.05


class _Worker(QThread):
    progressed = Signal(float, object)
    # Dropping the last reference to a running QThread aborts the process, so they are all kept here.
    alive: ClassVar[set["_Worker"]] = set()

    def __init__(self, job: Callable[[Progress], Any], label: Message | None) -> None:
        super().__init__()
        self.cancelled = threading.Event()
        self.value: Any = None
        self.error: Exception | None = None
        self._job: Callable[[Progress], Any] | None = job
        self._label = label
        self._reported_at = 0.0
        self.alive.add(self)

    def run(self) -> None:
        job, self._job = self._job, None
        assert job is not None
        try:
            self.value = job(Progress(self._report, label=self._label))
        except Cancelled:
            pass
        except Exception as error:
            self.error = error

    def _report(self, share: float, label: object) -> None:
        if self.cancelled.is_set():
            raise Cancelled
        now = time.monotonic()
        if now - self._reported_at > _SECONDS_BETWEEN_REPORTS:
            self._reported_at = now
            self.progressed.emit(share, label)

    @Slot()
    def retire(self) -> None:
        self.wait()
        self.value = self.error = None
        self.alive.discard(self)
        self.deleteLater()


class Runner(QObject):
    """One job at a time: starting another cancels the last, whose result is never delivered."""

    changed = Signal()
    # The job ended with nothing to deliver: it was cancelled, or it raised.
    stopped = Signal()
    # A `Problem`. Any other exception is a bug, and is raised again on the window's thread.
    failed = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.share = 0.0
        self.label: Message | None = None
        self._worker: _Worker | None = None
        self._deliver: Callable[[Any], object] | None = None

    @property
    def busy(self) -> bool:
        return self._worker is not None

    def start(
        self, job: Callable[[Progress], T], deliver: Callable[[T], object], label: Message | None = None
    ) -> None:
        self._release()
        self._worker = worker = _Worker(job, label)
        self._deliver, self.share, self.label = deliver, 0.0, label
        worker.progressed.connect(self._progressed)
        worker.finished.connect(self._finished)
        worker.finished.connect(worker.retire)
        worker.start()
        self.changed.emit()

    def cancel(self) -> None:
        if self.busy:
            self._release()
            self.stopped.emit()
            self.changed.emit()

    def _release(self) -> None:
        if self._worker is not None:
            self._worker.cancelled.set()
        self._worker = self._deliver = None

    @Slot(float, object)
    def _progressed(self, share: float, label: Message | None) -> None:
        if self.sender() is self._worker:
            self.share, self.label = share, label
            self.changed.emit()

    @Slot()
    def _finished(self) -> None:
        worker, deliver = self._worker, self._deliver
        if worker is None or deliver is None or self.sender() is not worker:
            return
        # Taken first: a dialog opened below lets the worker retire.
        value, error = worker.value, worker.error
        self._release()
        self.changed.emit()
        if error is None:
            deliver(value)
            return
        self.stopped.emit()
        if not isinstance(error, Problem):
            raise error
        self.failed.emit(error)


def work_in_progress() -> bool:
    """Whether any thread, cancelled or not, has yet to end."""
    return bool(_Worker.alive)


def stop_all_work() -> None:
    for worker in _Worker.alive:
        worker.cancelled.set()
    for worker in _Worker.alive:
        worker.wait()
