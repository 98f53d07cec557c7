"""Work in flight, undo, and the ways in which set-up could be lost."""

import dataclasses
import subprocess
import sys
import threading
import time

import pytest
from PySide6.QtCore import QThread
from PySide6.QtWidgets import QApplication

import analyses.curve
from gui.session.worker import work_in_progress
from gui.shell.app import BugReporter
from gui.shell.self_check import settle
from gui.widgets.preferences import preferences


class SlowFit:
    """The real fit, held back until it is released, while it reports progress as a long one would."""

    def __init__(self, monkeypatch):
        self.started, self.released = threading.Event(), threading.Event()
        self.threads = set()
        self._real = analyses.curve.ANALYSIS.fit
        monkeypatch.setattr(
            analyses.curve, "ANALYSIS", dataclasses.replace(analyses.curve.ANALYSIS, fit=self)
        )

    def __call__(self, table, settings, progress):
        self.threads.add(QThread.currentThread().isMainThread())
        self.started.set()
        while not self.released.wait(0.005):
            progress(0.5)
        return self._real(table, settings, progress)


@pytest.fixture
def running(user, monkeypatch, qtbot):
    user.open("curve", user.write(user.example_rows("curve")))
    fit = SlowFit(monkeypatch)
    user.session.change_setting("reliability", 0.7)
    qtbot.waitUntil(fit.started.is_set)
    yield fit
    fit.released.set()


def test_cancel_frees_the_window_stops_the_work_and_keeps_the_set_up(user, running, qtbot):
    qtbot.waitUntil(lambda: user.window.status.bar.value() == 500)
    user.window.status.cancel.click()
    assert not user.session.fitter.busy
    assert not user.workspace.shows_answer
    settle()
    assert running.threads == {False}
    running.released.set()
    user.workspace.status.buttons[0].click()
    settle()
    assert user.session.result.project.settings.reliability == 0.7


def test_a_setting_changed_during_a_run_shows_only_the_newer_result(user, running):
    shown = []
    user.session.changed.connect(lambda: shown.append(user.session.result))
    user.setup_page().method_options.click()
    field = user.setup_page().advanced.editors["reliability"].field
    field.line.setText("0,8")
    field.line.editingFinished.emit()
    running.released.set()
    settle()
    assert {result.project.settings.reliability for result in shown if result} == {0.8}
    assert user.report


def test_a_question_asked_during_a_run_is_answered_by_its_result(user, running):
    user.session.ask("score", 222.0)
    running.released.set()
    settle()
    assert user.session.result.project.question.score == 222.0
    assert user.report


def test_the_old_answer_gives_way_while_a_long_run_goes_on(user, running, qtbot):
    assert not user.workspace.answer.footer.export.isEnabled()
    qtbot.waitUntil(lambda: not user.workspace.shows_answer)


def test_closing_during_a_run_ends_its_thread(user, running):
    assert user.window.close()
    settle()
    assert not work_in_progress()
    assert not running.released.is_set()


def test_undo_and_redo_walk_settings_and_questions(user):
    user.example("curve")
    first = user.session.state.project
    user.session.change_setting("reliability", 0.8)
    settle()
    for score in (200.0, 205.0, 210.0):
        user.session.ask("score", score)
    settle()
    last, model = user.session.state.project, user.session.result.model
    user.menu("Undo")
    assert user.session.result.project.question == first.question
    assert user.session.result.model is model
    user.menu("Undo")
    assert user.session.result.project == first
    user.menu("Redo")
    user.menu("Redo")
    assert user.session.result.project == last


def test_unsaved_set_up_is_not_discarded_without_asking(user):
    user.open("curve", user.write(user.example_rows("curve")))
    user.session.change_setting("reliability", 0.8)
    settle()
    user.replies = ["Cancel", "Cancel", "Save…"]
    user.menu("Try the example")
    assert not user.window.close()
    assert user.session.state.project.settings.reliability == 0.8
    user.menu("Close the table", user.folder / "kept.xlsx")
    assert user.session.state is None
    assert preferences().recent()[0] == ("curve", str(user.folder / "kept.xlsx"))
    user.window.menus.recent.aboutToShow.emit()
    user.window.menus.recent.actions()[0].trigger()
    settle()
    assert user.session.result.project.settings.reliability == 0.8


def test_a_changed_source_is_offered_for_reloading(user, qtbot):
    rows = user.example_rows("curve")
    user.open("curve", user.write(rows))
    user.session.change_setting("reliability", 0.8)
    settle()
    user.write(rows[:-40])
    qtbot.waitUntil(user.workspace.banner.source.button.isVisible)
    user.workspace.banner.source.button.click()
    settle()
    assert len(user.session.result.table) == len(rows) - 41
    assert user.session.result.project.settings.reliability == 0.8
    assert not user.workspace.banner.source.button.isVisible()


def test_a_saved_analysis_is_repeated_on_and_applied_to_next_years_file(user):
    rows = user.example_rows("curve")
    user.open("curve", user.write(rows))
    user.session.change_setting("reliability", 0.8)
    settle()
    user.menu("Save everything", user.folder / "saved.xlsx")
    user.menu("Open…", user.folder / "saved.xlsx")
    outcome = rows[0].index(user.session.state.project.settings.outcome[0])
    entrants = user.write([row[:outcome] + row[outcome + 1 :] for row in rows[:31]], "entrants.csv")
    user.menu("Apply this model to new rows…", entrants)
    assert len(user.report.table("rows")) == 30
    assert not user.setup_page().basic.isEnabled()
    user.menu("Undo")
    user.menu("Repeat on other files…", user.write(rows[:301], "next.csv"))
    assert len(user.report.table("rows")) == 300
    assert user.session.result.project.settings.reliability == 0.8


def test_a_bug_is_logged_and_reported_and_the_window_stays_up(user, monkeypatch, caplog):
    user.example("curve")
    broken = dataclasses.replace(analyses.curve.ANALYSIS, fit=lambda *_: 1 / 0)
    monkeypatch.setattr(analyses.curve, "ANALYSIS", broken)
    monkeypatch.setattr(sys, "excepthook", BugReporter())
    user.session.change_setting("reliability", 0.8)
    settle()
    time.sleep(0.01)
    QApplication.processEvents()
    assert "ZeroDivisionError" in caplog.text
    assert user.messages[0].startswith("Something went wrong")
    assert user.window.isVisible()
    assert not user.workspace.shows_answer


def test_the_window_starts_without_the_heavy_libraries():
    code = (
        "import sys, gui.shell.app, gui.shell.main_window; "
        "heavy = {'scipy', 'sklearn', 'xlsxwriter', 'pandas', 'pyqtgraph', 'tables.steps'}; "
        "print([*heavy & {*sys.modules}])"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert done.stdout.strip() == "[]"
