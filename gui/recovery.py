"""Brings unsaved settings back after a crash. It keeps the source's path, never a copy of its data."""

import logging
import shutil
import uuid
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer
from PySide6.QtWidgets import QWidget

from algorithms.progress import Progress
from gui.commands import Commands
from gui.preferences import data_folder
from gui.state import State
from gui.widgets import ask
from gui.worker import Runner
from messages import Problem, msg
from reports.files import atomic_write
from sheets.source import open_source

_DELAY_MILLISECONDS = 1000


class Recovery(QObject):
    """Each running window locks a folder of its own. One left unlocked belongs to a window that crashed."""

    def __init__(self, window: QWidget, commands: Commands) -> None:
        super().__init__(window)
        self._window, self._commands = window, commands
        self._folder = data_folder() / "recovery" / uuid.uuid4().hex
        self._folder.mkdir(parents=True)
        self._lock = _lock_of(self._folder)
        self._lock.tryLock(0)
        self._written: dict[str, object] = {}
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MILLISECONDS)
        self._timer.timeout.connect(self.write)
        for session in commands.sessions.values():
            session.changed.connect(self._timer.start)

    def write(self) -> None:
        for method, session in self._commands.sessions.items():
            state, path = session.state, self._folder / f"{method}.json"
            kept = (
                state.project
                if session.unsaved and state and state.project.source_path and state.can_refit
                else None
            )
            if kept is self._written.get(method):
                continue
            self._written[method] = kept
            try:
                if kept is None:
                    path.unlink(missing_ok=True)
                    continue
                from analyses.saving import project_to_text

                # The question and typed-over cells can name people or hold their values.
                settings_only = replace(kept, question=kept.analysis.question(), edits=())
                with atomic_write(path) as temporary:
                    temporary.write_text(project_to_text(settings_only), encoding="utf-8")
            except (OSError, Problem):
                logging.getLogger(__name__).exception("The settings could not be kept for recovery")

    def offer(self) -> None:
        for folder in self._folder.parent.iterdir():
            lock = _lock_of(folder)
            if folder == self._folder or not lock.tryLock(0):
                continue
            texts = [path.read_text(encoding="utf-8", errors="replace") for path in folder.glob("*.json")]
            question = msg(
                "Merilo did not close properly last time. Bring back the set-up that was not saved?"
            )
            if texts and ask(self._window, question, msg("Discard"), msg("Bring it back"), default=1) == 1:
                for text in texts:
                    runner = Runner(self)
                    runner.failed.connect(self._show_problem)
                    runner.start(partial(_recovered, text), self._begin)
            lock.unlock()
            shutil.rmtree(folder, ignore_errors=True)

    def close(self) -> None:
        self._timer.stop()
        self._timer.blockSignals(True)
        self._lock.unlock()
        shutil.rmtree(self._folder, ignore_errors=True)

    def _begin(self, state: State) -> None:
        self._commands.sessions[state.project.method].begin(state, unsaved=True)
        self._commands.switch_to(state.project.method)

    def _show_problem(self, problem: Problem) -> None:
        ask(self._window, problem.text)


def _lock_of(folder: Path) -> QLockFile:
    lock = QLockFile(str(folder / "lock"))
    # Stale only when its process is gone, however long that has run.
    lock.setStaleLockTime(0)
    return lock


def _recovered(text: str, progress: Progress) -> State:
    from analyses.saving import project_from_text

    project = project_from_text(text)
    source = open_source(Path(project.source_path or ""), progress)
    return State(project, source.name, source)
