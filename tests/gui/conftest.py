import csv
import ctypes
import gc
import os
import sys
import threading
import time
import traceback
from dataclasses import replace
from pathlib import Path

import pytest
from PySide6.QtCore import QLibraryInfo, QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox

import projects.saving
from analyses.catalog import METHODS
from gui.dialogs.base import Dialog
from gui.dialogs.questions import AnswerButtons, QuestionDialog
from gui.session.opening import from_files
from gui.session.place import CHECKS, DATA, SET_UP
from gui.session.state import OpenFile
from gui.session.worker import _Worker, work_in_progress
from gui.shell.main_window import MainWindow
from gui.shell.self_check import settle
from gui.widgets.look import look
from messages import LANGUAGES
from sheets.source import rows_source

# Qt's drawing threads would wait in the hooks of `qobjects_in_jobs` for the lock that a paint holds.
os.environ["QT_NO_GUI_THREADPOOL"] = "1"


class User:
    """Works the real window, and answers the dialogs that would wait for a person."""

    def __init__(self, monkeypatch, folder):
        self.folder = folder
        self.messages = []
        # The buttons to press. A function among them is what the user does before pressing the next.
        self.replies = []
        self.proposed = []
        self._path = ""
        monkeypatch.setattr(QMessageBox, "exec", lambda box: self._reply(box))
        monkeypatch.setattr(QuestionDialog, "exec", lambda dialog: self._answer(dialog))
        monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(self._path), ""))
        monkeypatch.setattr(QFileDialog, "getOpenFileNames", self._choose_files)
        monkeypatch.setattr(QFileDialog, "getSaveFileName", self._choose_target)
        self.start()

    def start(self):
        self.window = MainWindow("en")
        self.window.resize(1366, 768)
        self.window.show()
        self.commands = self.window.commands

    def shut_down(self):
        self.replies = []
        self.window.appearance.choose_language("en")
        if not self.window.close():
            # It closes by itself once its files are written.
            settle()
        assert not self.window.isVisible()
        self.window.deleteLater()
        settle()

    def _choose_files(self, *_):
        return [str(path) for path in (self._path if isinstance(self._path, list) else [self._path])], ""

    def _choose_target(self, parent, title, proposed, filters):
        self.proposed.append(Path(proposed).name)
        return str(self._path), ""

    def _answer(self, dialog):
        """Clicks the answer that starts with the next reply, or cancels."""
        self.messages.append(dialog.text.text())
        if self.replies:
            wanted = self.replies.pop(0)
            next(each for each in dialog.answers.buttons if each.caption.text().startswith(wanted)).click()
        return dialog.result()

    def _reply(self, box):
        self.messages.append(box.text())
        if self.replies and callable(self.replies[0]):
            self.replies.pop(0)()
        wanted = [self.replies.pop(0)] if self.replies else ["Discard", "Не сохранять"]
        next((each for each in box.buttons() if each.text() in wanted), box.escapeButton()).click()

    @property
    def session(self):
        return self.commands.session

    @property
    def workspace(self):
        return self.window.workspace

    @property
    def report(self):
        assert self.session.result is not None, self.workspace.status.text.text()
        assert self.workspace.report is self.session.result.report
        return self.workspace.report

    def menu(self, text, path="", *, wait=True):
        self._path = path
        menus = self.window.menus.findChildren(type(self.window.menus.export))
        [action] = {each for menu in menus for each in menu.actions() if each.text() == text}
        assert action.isEnabled()
        action.trigger()
        QApplication.processEvents()
        if wait:
            settle()

    def tab(self, method):
        self.window.tabs.choose(method)

    def open(self, method, path, *, confirm=True):
        self.tab(method)
        self.menu("Open…", path)
        state = self.session.state
        if confirm and state and state.problem and state.problem.code == "unconfirmed_directions":
            self.confirm()

    def confirm(self):
        assert self.workspace.setup_page.confirm.isVisible()
        self.workspace.setup_page.confirm.click()
        settle()

    def drop(self, *paths):
        dropped = QMimeData()
        dropped.setUrls([QUrl.fromLocalFile(path) for path in paths])
        keys = (Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
        self.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, dropped, *keys))
        settle()

    def turn_to(self, page):
        self.workspace.pages.choose(page)
        QApplication.processEvents()

    def data_page(self):
        self.turn_to(DATA)
        settle()
        return self.workspace.data_page

    def setup_page(self):
        self.turn_to(SET_UP)
        return self.workspace.setup_page

    def checks_page(self):
        self.turn_to(CHECKS)
        return self.workspace.checks_page

    def show(self, part, name):
        """Turns to the first page that has this among its "charts", "tables" or "controls"."""
        self.turn_to(next(page.id for page in self.report.pages if name in getattr(page, part)))
        if part == "controls":
            return self.workspace.answer.controls.editors[name]
        panel = getattr(self.workspace, part)
        panel.tabs.choose(name)
        return panel

    def choose(self, start):
        """Clicks the answer in view whose text starts so."""
        QApplication.processEvents()
        buttons = [each for group in self.window.findChildren(AnswerButtons) for each in group.buttons]
        shown = {each.caption.text(): each for each in buttons if each.isVisible()}
        assert any(text.startswith(start) for text in shown), list(shown)
        next(each for text, each in shown.items() if text.startswith(start)).click()
        settle()

    def example(self, method):
        """The example as one table. `test_examples.py` has its raw files."""
        self.tab(method)
        example = METHODS[method].load().example(look().language)
        state = from_files(method, [OpenFile(rows_source(example.name, example.rows))])
        project = replace(state.project, settings=example.settings, question=example.question)
        self.commands._begin(replace(state, project=project, is_example=True, own_settings=True))
        settle()

    def set(self, name, value):
        self.session.change_setting(name, value)
        self.wait_for_the_answer()

    def wait_for_the_answer(self):
        """Unlike `settle`, it lets a save go on."""
        while self.session.fitter.busy:
            QApplication.processEvents()
            time.sleep(0.002)

    def example_rows(self, method):
        return [list(row) for row in METHODS[method].load().example(LANGUAGES["en"]).rows]

    def write(self, rows, name="table.csv"):
        with (self.folder / name).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)
        return self.folder / name


@pytest.fixture
def user(qapp, qtbot, monkeypatch, tmp_path):
    monkeypatch.setenv("MERILO_HOME", str(tmp_path / "home"))
    # As in the running program: only the window's thread may collect widgets.
    gc.disable()
    user = User(monkeypatch, tmp_path)
    yield user
    user.shut_down()
    # With no display, Qt would destroy what was copied only after Python has ended, and crash.
    QApplication.clipboard().clear()
    assert not work_in_progress()
    gc.collect()
    gc.enable()


@pytest.fixture
def in_dialog(monkeypatch):
    """Sets what the user does in the next dialogs, before pressing OK."""

    def install(act):
        def run(dialog):
            dialog.show()
            settle()
            act(dialog)
            dialog.accept()
            settle()
            return dialog.result()

        monkeypatch.setattr(Dialog, "exec", run)

    return install


@pytest.fixture
def saves_may_end(user, monkeypatch):
    """Until it is set, every save of a workbook reports progress as a long one would."""
    real, event = projects.saving.save_result, threading.Event()

    def slow(result, path, language, form, progress, **options):
        while not event.wait(0.005):
            progress(0)
        return real(result, path, language, form, progress, **options)

    monkeypatch.setattr(projects.saving, "save_result", slow)
    yield event
    event.set()
    settle()


@pytest.fixture
def qobjects_in_jobs(user, monkeypatch):
    """The stack of each job that made or destroyed a QObject. Qt's debugging hooks see those in C++ too."""
    if sys.platform != "linux":
        yield []
        return
    core = ctypes.CDLL(f"{QLibraryInfo.path(QLibraryInfo.LibraryPath.LibrariesPath)}/libQt6Core.so.6")
    hooks = (ctypes.c_void_p * 5).in_dll(core, "qtHookData")
    real, working, stacks = _Worker.run, set(), []

    def run(worker):
        working.add(threading.get_ident())
        real(worker)
        working.discard(threading.get_ident())

    @ctypes.CFUNCTYPE(None, ctypes.c_void_p)
    def note(_):
        if threading.get_ident() in working:
            stacks.append("".join(traceback.format_stack()))

    monkeypatch.setattr(_Worker, "run", run)
    hooks[3] = hooks[4] = ctypes.cast(note, ctypes.c_void_p).value
    yield stacks
    settle()
    hooks[3] = hooks[4] = None
