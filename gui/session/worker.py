"""Runs plain functions in a QThread, with progress and Cancel.

No QObject may be made or destroyed in a job. That takes one of Qt's mutexes: one thread can then hold the
mutex and wait for Python's lock, while the other holds Python's lock and waits for the mutex.
"""

import threading
from collections.abc import Callable
from typing import Any, ClassVar, TypeVar

from PySide6.QtCore import QObject, QThread, QTimer, Signal, Slot

from algorithms.progress import Cancelled, Progress
from messages import Message, Problem, msg
from messages.faults import lacks_memory

T = TypeVar("T")
_MILLISECONDS_BETWEEN_REPORTS = 50
_LONGEST_WAIT_SECONDS = 0.1


def out_of_memory() -> Problem:
    text = msg(
        "The computer has run out of memory. Your files and your set-up are as they were. "
        "Close other programs or the tables in other tabs, and try again."
    )
    return Problem("out_of_memory", text)


def outcome_of(job: Callable[[Progress], Any], progress: Progress) -> tuple[Any, Exception | None]:
    """The job's value, or its error."""
    try:
        return job(progress), None
    except Exception as error:
        if not lacks_memory(error):
            return None, error
    # Only here has the traceback let go of whatever filled the memory.
    return None, out_of_memory()


class _Worker(QThread):
    ended = Signal()
    # Dropping the last reference to a running QThread aborts the process, so they are all kept here.
    alive: ClassVar[set["_Worker"]] = set()

    def __init__(self, job: Callable[[Progress], Any], label: Message | None) -> None:
        super().__init__()
        self.cancelled, self._may_begin = threading.Event(), threading.Event()
        self.value: Any = None
        self.error: Exception | None = None
        self.progress: tuple[float, Any] = (0.0, label)
        # Kept until the window's thread drops it: the job may hold the last reference to a QObject.
        self._job: Callable[[Progress], Any] | None = job
        self.alive.add(self)
        self.finished.connect(self.ended)
        QTimer.singleShot(0, self, self._may_begin.set)

    def run(self) -> None:
        assert self._job is not None
        # What the window does on starting a job would take twice as long beside a busy worker.
        self._may_begin.wait(_LONGEST_WAIT_SECONDS)
        self.value, self.error = outcome_of(self._job, Progress(self._report, label=self.progress[1]))

    def _report(self, share: float, label: object) -> None:
        if self.cancelled.is_set():
            raise Cancelled
        self.progress = (share, label)

    @Slot()
    def retire(self) -> None:
        self.wait()
        self.value = self.error = self._job = None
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
        self._reporter = QTimer(self, interval=_MILLISECONDS_BETWEEN_REPORTS)
        self._reporter.timeout.connect(self._report)

    @property
    def busy(self) -> bool:
        return self._worker is not None

    def start(
        self, job: Callable[[Progress], T], deliver: Callable[[T], object], label: Message | None = None
    ) -> None:
        self._release()
        self._worker = worker = _Worker(job, label)
        self._deliver, self.share, self.label = deliver, 0.0, label
        worker.ended.connect(self._finished)
        worker.ended.connect(worker.retire)
        worker.start()
        if not (worker.isRunning() or worker.isFinished()):
            # Qt only logs it when there is no room for a thread's stack.
            worker.error = out_of_memory()
            QTimer.singleShot(0, worker, worker.ended.emit)
        self._reporter.start()
        self.changed.emit()

    def cancel(self) -> None:
        if self.busy:
            self._release()
            self.stopped.emit()
            self.changed.emit()

    def interrupt(self) -> None:
        """Ask the job to stop, and still wait for what comes of it."""
        if self._worker is not None:
            self._worker.cancelled.set()

    def _release(self) -> None:
        self.interrupt()
        self._reporter.stop()
        self._worker = self._deliver = None

    @Slot()
    def _report(self) -> None:
        if self._worker is not None and self._worker.progress != (self.share, self.label):
            self.share, self.label = self._worker.progress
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
        if isinstance(error, Problem):
            self.failed.emit(error)
        elif not isinstance(error, Cancelled):
            raise error


def work_in_progress() -> bool:
    """Whether any thread, cancelled or not, has yet to end."""
    return bool(_Worker.alive)


def stop_all_work() -> None:
    for worker in _Worker.alive:
        worker.cancelled.set()
    for worker in _Worker.alive:
        worker.wait()
