"""A data folder that cannot be written, too little memory, and being ended by the system."""

import dataclasses
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock

import pytest
from PySide6.QtWidgets import QApplication

import analyses.curve
import projects.saving
from gui.session.worker import _Worker
from gui.shell.app import BugReporter
from gui.shell.self_check import settle
from gui.widgets.preferences import data_folder

# The real program: it opens a file, changes a setting, and is ended in the middle of saving.
ENDED_WHILE_SAVING = """
import os, signal, sys, time
from pathlib import Path
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
import projects.saving, gui.shell.main_window, gui.shell.recovery, main
from reports.files import atomic_write

def endless(result, path, language, form, progress, **_):
    with atomic_write(path) as temporary:
        temporary.write_text("Names")
        while True:
            progress(0)
            time.sleep(0.01)

class Window(gui.shell.main_window.MainWindow):
    def show(self):
        QTimer(self, interval=20, timeout=self.act).start()

    def act(self):
        session, exports = self.commands.session, self.commands.exports
        if any(folder.glob("~merilo-*.xlsx")):
            os.kill(os.getpid(), signal.SIGTERM) if sys.argv[2] == "signal" else QApplication.exit()
        elif session.result and not session.unsaved:
            exports.write_workbook(folder / "saved.xlsx", "project")
            session.change_setting("seed", 77)

folder = Path(sys.argv[1]).parent
projects.saving.save_result, gui.shell.main_window.MainWindow = endless, Window
gui.shell.recovery._DELAY_MILLISECONDS = 10**6
main.main([sys.argv[1]])
"""


def exhaust_memory(*_, **__):
    raise MemoryError


@pytest.mark.parametrize("ending", ["signal", "session"])
def test_being_ended_keeps_the_set_up_and_leaves_no_temporary_file(user, ending):
    if ending == "signal" and sys.platform == "win32":
        pytest.skip("Windows sends no such signal")
    source = user.write(user.example_rows("audit"))
    command = [sys.executable, "-c", ENDED_WHILE_SAVING, source, ending]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True, timeout=120)
    assert done.returncode == (-signal.SIGTERM if ending == "signal" else 0), done.stderr
    assert sorted(each.name for each in user.folder.iterdir()) == ["home", source.name]
    user.replies = ["Bring it back"]
    user.window.recovery.offer()
    settle()
    assert user.session.result.project.settings.seed == 77


def test_the_end_of_a_session_waits_for_a_save(user, saves_may_end, qtbot):
    from gui.shell.termination import Termination

    user.example("curve")
    idle, busy = Mock(), Mock()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(signal, "signal", Mock())
        termination = Termination(QApplication.instance(), user.window)
    termination.session_ending(idle)
    user.menu("Save everything", user.folder / "saved.xlsx", wait=False)
    termination.session_ending(busy)
    assert (idle.cancel.called, busy.cancel.called) == (False, True)
    saves_may_end.set()
    qtbot.waitUntil(lambda: not user.window.isVisible(), timeout=60_000)
    assert (user.folder / "saved.xlsx").exists()


def test_the_window_works_without_its_data_folder_and_says_so_once(user, monkeypatch):
    user.shut_down()
    # Unlike a read-only folder, this stops an administrator too.
    (user.folder / "file").touch()
    monkeypatch.setenv("MERILO_HOME", str(user.folder / "file" / "home"))
    user.start()
    user.window.recovery.offer()
    user.open("curve", user.write(user.example_rows("curve")))
    user.set("reliability", 0.8)
    user.window.recovery.write()
    user.menu("Save everything", user.folder / "saved.xlsx")
    [message] = user.messages
    assert str(user.folder / "file" / "home") in message
    assert not user.session.unsaved


def test_recovery_goes_on_once_its_folder_can_be_written_again(user):
    user.open("curve", user.write(user.example_rows("curve")))
    user.window.recovery.write()
    home = data_folder()
    shutil.rmtree(home)
    home.touch()
    user.set("reliability", 0.8)
    user.window.recovery.write()
    settle()
    assert "cannot write to its own folder" in user.messages[0]
    home.unlink()
    user.window.recovery.write()
    assert len(list(home.glob("recovery/*/*.json"))) == 1


def test_running_out_of_memory_in_a_fit_keeps_the_set_up(user, monkeypatch):
    user.example("curve")
    with monkeypatch.context() as patch:
        patch.setattr(
            analyses.curve, "ANALYSIS", dataclasses.replace(analyses.curve.ANALYSIS, fit=exhaust_memory)
        )
        user.set("reliability", 0.8)
    [message] = user.messages
    assert "memory" in message
    user.workspace.status.buttons[0].click()
    settle()
    assert user.session.result.project.settings.reliability == 0.8


def test_running_out_of_memory_in_a_save_keeps_the_file_and_the_result(user, monkeypatch):
    path = user.folder / "saved.xlsx"
    user.open("curve", user.write(user.example_rows("curve")))
    user.menu("Save everything", path)
    before = path.read_bytes()
    user.set("reliability", 0.8)
    monkeypatch.setattr(projects.saving, "save_result", exhaust_memory)
    user.menu("Save everything")
    assert "memory" in user.messages[0]
    assert (path.read_bytes(), user.session.unsaved) == (before, True)
    assert user.report


def test_running_out_of_memory_on_the_windows_thread_is_no_bug(user, qtbot, caplog):
    BugReporter()(MemoryError, MemoryError(), None)
    qtbot.waitUntil(lambda: bool(user.messages))
    assert "memory" in user.messages[0]
    assert "MemoryError" not in caplog.text


def test_a_thread_that_cannot_start_leaves_nothing_waiting_for_it(user, monkeypatch):
    user.example("curve")
    with monkeypatch.context() as patch:
        patch.setattr(_Worker, "start", lambda _: None)
        user.menu("Save everything", user.folder / "saved.xlsx", wait=False)
    settle()
    assert "memory" in user.messages[0]
    assert not user.commands.exports.writes.busy
