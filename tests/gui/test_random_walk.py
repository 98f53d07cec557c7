"""A seeded walk through the real window. MERILO_WALK=5000 makes it a long one."""

import gc
import os
import random
import threading
import time
from functools import partial
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QStandardItemModel
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QCheckBox,
    QFileDialog,
    QInputDialog,
    QPlainTextEdit,
    QWidget,
)

from analyses.catalog import METHODS
from analyses.options import Choice, Flag, ManyColumns, Number, OneColumn, options_of
from gui.data.column_dialog import ColumnDialog
from gui.data.step_dialog import StepDialog
from gui.data.step_forms.base import Picker
from gui.dialogs.base import Dialog
from gui.dialogs.questions import AnswerButtons, QuestionDialog
from gui.documents.document_dialog import DocumentDialog
from gui.documents.units_dialog import UnitsDialog
from gui.forms.base import Combo, Slider
from gui.session.checks import checks_of
from gui.session.place import CHECKS, DATA, SET_UP
from gui.shell.self_check import settle
from gui.widgets.look import look, tr
from render.charts.pictures import chart_svg
from reports.document import SUFFIXES, page_choices
from tests.gui.test_data_page import Cohort
from tests.gui.written_files import (
    WrittenFiles,
    holds_bytes,
    holds_document,
    holds_project,
    holds_rows,
    holds_shared,
)

STEPS = int(os.environ.get("MERILO_WALK", "200"))
CHECKED, UNCHECKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked
# Documents take longest, so each kind is drawn half as often.
SHARED_FILES = [*["shared.xlsx", "plot.svg"] * 2, *(f"brief{suffix}" for suffix in SUFFIXES)]


def resident_megabytes():
    statm = Path("/proc/self/statm")
    return int(statm.read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20 if statm.exists() else 0


def python_threads():
    """Python keeps a placeholder for any QThread that it once saw. `settle` checks those threads."""
    return [each.name for each in threading.enumerate() if not each.name.startswith("Dummy")]


class Walker:
    def __init__(self, user, seed):
        self.user, self.random = user, random.Random(seed)
        self.files = {method: [user.write(user.example_rows(method), f"{method}.csv")] for method in METHODS}
        self.junk = user.write([["a", "b"], [1, "x"]], "junk.csv")
        self.cohorts = [Cohort(user).files, Cohort(user, 2026, "Entrance points").files]
        self.written = WrittenFiles(user)
        self.outbox = user.folder / "outbox"
        self.outbox.mkdir()
        # By tab: the file last named in Save as, and the data that was on show.
        self.named = {}

    def step(self):
        moves = {
            self.switch: 8, self.open: 9, self.change: 18, self.ask: 14, self.browse: 14, self.confirm: 8,
            self.travel: 10, self.cancel: 4, self.while_writing: 5, self.dialog: 3, self.reuse: 3,
            self.turn: 8, self.remark: 6, self.check: 6, self.design: 1.5, self.write_several: 1.5,
            self.data: 16, self.answer: 4, self.restyle: 2, self.close_table: 1, self.restart: 0.5,
        }  # fmt: skip
        self.random.choices(list(moves), list(moves.values()))[0]()
        # Half of the actions land while the last one is still running.
        if self.random.random() < 0.5:
            settle()
            self.check_nothing_is_stale()
            self.written.verify()
        else:
            time.sleep(self.random.random() / 200)
            QApplication.processEvents()

    def check_nothing_is_stale(self):
        state, workspace = self.user.session.state, self.user.workspace
        if state is not None:
            page = workspace.pages.current
            if page not in (DATA, SET_UP, CHECKS):
                assert workspace.shows_answer == (state.result is not None)
            if workspace.shows_answer:
                self.check_page(state, page)
            if self.user.session.shows_data:
                listed = [kind for kind, _ in workspace.data_page.entries]
                assert listed.count("file") == len(state.project.sources)
                assert listed.count("step") == len(state.project.steps)
            if state.proposal is not None:
                assert state.proposal.steps == state.project.steps
            if state.result is not None:
                assert state.result.project == state.project
                assert state.result.table is state.table
                assert workspace.report is state.result.report

    def check_page(self, state, page_id):
        shown, report = self.user.workspace.answer, state.result.report
        page = report.page(page_id)
        assert shown.sentence.text() == tr(page.sentence)
        assert shown.tables.tabs.ids == list(page.tables)
        assert shown.charts.chart is None or shown.charts.view.chart is report.chart(shown.charts.chart.id)
        assert self.user.workspace.banner.checks.isVisible() == bool(checks_of(state).count)
        for each, choice in page_choices(report, state.project.document):
            if each is page:
                assert shown.footer.tick.isChecked() == choice.ticked
                assert shown.footer.comment.text() == choice.comment

    def turn(self):
        if (workspace := self.user.workspace) is not None:
            workspace.pages.choose(self.random.choice(workspace.pages.ids))

    def turn_to_an_answer(self):
        if (result := self.user.session.result) is not None:
            self.user.workspace.pages.choose(self.random.choice(result.report.pages).id)
            return self.user.workspace.answer
        return None

    def remark(self):
        if page := self.turn_to_an_answer():
            if self.random.random() < 0.5:
                page.footer.tick.click()
            else:
                QTest.keyClicks(page.footer.comment, "=<b>")

    def check(self):
        if self.user.session.result is not None:
            page = self.user.checks_page()
            buttons = [*page.settle_buttons, *page.reopen_buttons]
            self.random.choice([self.answer, *(each.click for each in buttons)])()

    def switch(self):
        self.user.tab(self.random.choice(list(METHODS)))

    def open(self):
        own = self.files[self.user.session.method.id]
        path = self.random.choice([None, None, own[0], own[0], own[-1], self.junk, self.files["audit"][0]])
        self.user.commands.open(path) if path else self.user.commands.try_example()

    def change(self):
        state = self.user.session.state
        if state is None or state.table is None or not state.can_refit:
            return self.open()
        name, option = self.random.choice(list(options_of(state.project.settings)))
        names = state.table.names
        match option.kind:
            case OneColumn():
                value = self.random.choice(names)
            case ManyColumns():
                value = tuple(self.random.sample(names, self.random.randint(0, min(len(names), 3))))
            case Choice(labels=labels):
                value = self.random.choice(list(labels))
            case Flag():
                value = self.random.random() < 0.5
            case Number(low=low, high=high, whole=whole):
                value = self.random.uniform(max(low, -10), min(high, max(low, 0) + 10))
                value = round(value) if whole else value
            case _:
                value = option.default
        return self.user.session.change_setting(name, value)

    def ask(self):
        """Works one of the controls of some page."""
        if (page := self.turn_to_an_answer()) is None:
            return self.travel()
        kinds = (Combo, Slider, QCheckBox)
        fields = [each for editor in page.controls.editors.values() for each in editor.findChildren(QWidget)]
        shown = [each for each in fields if isinstance(each, kinds) and each.isVisible()]
        match self.random.choice([*shown, *page.controls.buttons] or [None]):
            case Combo() as combo if combo.count():
                combo.setCurrentIndex(self.random.randrange(combo.count()))
                combo.activated.emit(combo.currentIndex())
            case Slider() as slider:
                slider.setValue(self.random.randint(0, slider.maximum()))
            case QAbstractButton() as button:
                button.click()
        return None

    def browse(self):
        workspace = self.user.workspace
        if self.turn_to_an_answer():
            tables = workspace.tables
            for tabs in (workspace.charts.tabs, tables.tabs):
                tabs.choose(self.random.choice(tabs.ids or [None]))
            tables.sort_by(self.random.randrange(tables.model.columnCount() or 1))
            tables.search.setText(self.random.choice(["", "", "1", "zz"]))
            tables.view.selectRow(self.random.randrange(tables.model.rowCount() or 1))
            if self.random.random() < 0.3 and tables.view.currentIndex().isValid():
                tables.view.activated.emit(tables.view.currentIndex())
            self.user.window.repaint()

    def confirm(self):
        if (workspace := self.user.workspace) is not None:
            set_up = [workspace.setup_page.confirm] if workspace.setup_page else []
            for button in [each for each in (*set_up, *workspace.status.buttons) if each.isVisible()][:1]:
                button.click()

    def travel(self):
        self.random.choice([self.user.session.undo, self.user.session.undo, self.user.session.redo])()

    def cancel(self):
        self.written.allow_cancelling()
        self.user.window.status.cancel.click()

    def answer(self):
        groups = [each for each in self.user.window.findChildren(AnswerButtons) if each.isVisible()]
        if buttons := [button for group in groups for button in group.buttons]:
            self.random.choice(buttons).click()

    def data(self):
        """Several files, and whatever the Data page offers."""
        user, pick = self.user, self.random.choice
        if user.session.state is None or self.random.random() < 0.2:
            user.tab("curve")
            user.commands.open(*pick(self.cohorts))
            settle()
        user.session.show_data(True)
        for _ in range(self.random.randint(1, 3)):
            page = user.workspace and user.workspace.data_page
            if page is None:
                return
            entry, files = pick(list(page.entries.values())), pick(self.cohorts)
            user._path = pick([*files, self.junk])
            entry.chosen.emit()
            page.tabs.choose(pick(page.tabs.ids))
            user.window.repaint()
            moves = [
                page.add_files.click,
                page.copy.click,
                self.answer,
                partial(user.commands.data.repeat_on, *files),
                partial(user.commands.data.apply_to, *files[: self.random.randint(1, 2)]),
                *(tool.click for tool in [*entry.tools.values()] * 2),
                *([pick(page.step_menu.actions()).trigger] * 4 if page.add_step.isEnabled() else []),
            ]
            pick(moves)()
            pick([settle, QApplication.processEvents])()
        user.session.show_data(self.random.random() < 0.3)

    def fill_in(self, dialog):
        """A step's form, with whatever its lists offer."""
        for picker in dialog.findChildren(Picker):
            picker.setCurrentIndex(self.random.randrange(picker.count() or 1))
        for formula in dialog.findChildren(QPlainTextEdit):
            formula.setPlainText(f"[{self.random.choice(dialog.form.table.names)}] > 2")
        for cells in dialog.findChildren(QStandardItemModel):
            if cells.rowCount():
                cells.item(self.random.randrange(cells.rowCount()), 1).setText("7")

    def while_writing(self):
        """Several actions with no wait between them, so that they land while a file is being written."""
        if self.user.session.result is None:
            self.user.commands.try_example()
            settle()
        self.random.choice([self.save_as, self.export])()
        moves = [
            self.save,
            self.save,
            self.save_as,
            self.export,
            self.copy,
            self.travel,
            self.ask,
            self.change,
        ]
        for move in self.random.choices([*moves, self.switch], k=self.random.randint(0, 4)):
            move()
            QApplication.processEvents()

    def save_as(self, command="save_as"):
        session = self.user.session
        state, method = session.state, session.method.id
        if session.result is None:
            return
        self.user._path = path = self.user.folder / f"{method}-{self.random.choice('abc')}.xlsx"
        dialogs = len(self.user.proposed)
        getattr(self.user.commands.exports, command)()
        named, files, origin = self.named.get(method, (None, None, None))
        if len(self.user.proposed) > dialogs:
            self.named[method] = (path, state.open_files, state.origin)
            self.files[method][1:] = [path]
        elif files == state.open_files and origin is state.origin:
            path = named
        else:
            assert state.source is None, "Save asks for a name unless the table came out of a workbook"
            path = state.origin.path
        self.written.expect(path, holds_project(state))

    def save(self):
        self.save_as("save")

    def export(self):
        exports, session = self.user.commands.exports, self.user.session
        if session.result is None:
            return
        # Every tab writes to the same few files.
        path = self.user.folder / self.random.choice(SHARED_FILES)
        if path.suffix == ".xlsx":
            said = len(self.user.messages)
            exports.write_workbook(path, "shared")
            # It is refused with a message while a tab has that file open as its project.
            if len(self.user.messages) == said:
                self.written.expect(path, holds_shared(session.state))
            self.files[session.method.id][1:] = [path]
        elif path.suffix in SUFFIXES:
            self.written.expect(path, holds_document(self.title))
            exports.write_brief(path, named=exports.about_people and self.random.random() < 0.3)
        elif chart := self.turn_to_an_answer() and self.user.workspace.charts.chart:
            self.written.expect(path, holds_bytes(chart_svg(chart, look().language)))
            exports.write_plot(chart, path)

    @property
    def title(self):
        return self.user.session.state.project.document.title or tr(self.user.session.method.title)

    def design(self):
        self.user.window.menus.documents.set_up()

    def fill_in_design(self, dialog):
        dialog.title.setText(self.random.choice(["", "R&D <2026>", "Итоги: 100%"]))
        dialog.pages.setCurrentRow(self.random.randrange(dialog.pages.count()))
        dialog.pages.currentItem().setCheckState(self.random.choice([CHECKED, UNCHECKED]))
        self.random.choice([dialog.up, dialog.down]).click()

    def pick_unit(self, dialog):
        dialog.kind.setCurrentIndex(self.random.randrange(dialog.kind.count()))
        dialog.tick(False)
        dialog.list.item(self.random.randrange(dialog.list.count())).setCheckState(CHECKED)

    def write_several(self):
        """The exports that choose their files only once they have begun."""
        user, documents, rows = self.user, self.user.window.menus.documents, self.user.window.menus.rows
        settle()
        self.written.verify()
        offered = {
            documents.export_each: documents.has_units,
            rows.export_copy: rows.has_files,
            rows.export_handouts: rows.has_handouts,
        }
        if not any(offered.values()):
            return
        user._path = self.outbox / "rows.xlsx"
        said, check = len(user.messages), holds_document(self.title)
        with self.written.ignoring():
            self.random.choice([export for export, enabled in offered.items() if enabled])()
            settle()
        paths = list(self.outbox.iterdir())
        assert len(paths) == 1 or len(user.messages) > said
        for path in paths:
            (holds_rows if path.suffix == ".xlsx" else check)(path)
            path.unlink()

    def copy(self):
        if self.user.session.result is not None:
            self.random.choice([self.user.workspace.tables.copy_all, self.user.commands.exports.copy_plot])()

    def dialog(self):
        state = self.user.session.state
        if state is not None and state.can_refit:
            grid = {"screen": "scheme", "audit": "stated_weights"}.get(state.project.method)
            self.user.commands.edit_grid(grid) if grid else self.user.commands.data.preview()

    def reuse(self):
        commands = self.user.commands
        path = self.files[commands.session.method.id][0]
        self.random.choice(
            [
                commands.data.reload,
                lambda: commands.data.repeat_on(path),
                lambda: commands.data.apply_to(path),
            ]
        )()

    def restyle(self):
        appearance = self.user.window.appearance
        match self.random.randrange(3):
            case 0:
                appearance.choose_language(self.random.choice(["en", "ru"]))
            case 1:
                appearance.choose_theme(self.random.choice(["light", "dark"]))
            case _:
                appearance.present(not appearance.presenting)

    def close_table(self):
        self.user.commands.close_table()

    def restart(self):
        self.open()
        self.user.shut_down()
        self.user.start()
        self.written.listen()


@pytest.mark.parametrize("seed", [int(os.environ.get("MERILO_WALK_SEED", "1"))])
def test_a_random_walk_leaves_no_crash_stale_result_lost_file_thread_or_growth(
    user, monkeypatch, qtbot, qobjects_in_jobs, seed
):
    def glance(dialog):
        dialog.show()
        QApplication.processEvents()
        if isinstance(dialog, StepDialog | ColumnDialog):
            walker.fill_in(dialog)
        elif isinstance(dialog, DocumentDialog):
            walker.fill_in_design(dialog)
        elif isinstance(dialog, UnitsDialog):
            walker.pick_unit(dialog)
        dialog.accept()
        if isinstance(dialog, StepDialog):
            settle()
        return dialog.result()

    def answer(dialog):
        walker.random.choice([each for each in dialog.answers.buttons if each.isEnabled()]).click()
        return dialog.result()

    monkeypatch.setattr(Dialog, "exec", glance)
    monkeypatch.setattr(QuestionDialog, "exec", answer)
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(walker.outbox))
    monkeypatch.setattr(QInputDialog, "getItem", lambda *given, **_: (walker.random.choice(given[3]), True))
    # Loads every library and builds every tab first, since that would otherwise pass for growth.
    for method in METHODS:
        user.example(method)
        user.menu("Save everything", user.folder / "warm.xlsx")
        # Afresh, or Save would go to a file that the walker knows nothing of.
        user.example(method)
    for suffix in SUFFIXES:
        user.commands.exports.write_brief(user.folder / f"warm{suffix}")
    settle()
    walker, threads, sizes = Walker(user, seed), python_threads(), []
    for step in range(STEPS):
        walker.step()
        if step % 20 == 0:
            gc.collect()
            sizes.append(resident_megabytes())
    settle()
    walker.written.verify()
    assert qobjects_in_jobs[:1] == []
    # A cancelled read leaves its library call to end by itself.
    qtbot.waitUntil(lambda: set(python_threads()) <= set(threads), timeout=30_000)
    middle, end = max(sizes[: len(sizes) // 2]), max(sizes)
    print(f"{STEPS} actions; peak memory {middle:.0f} MB in the first half, {end:.0f} MB in all")
    print("Writes:", walker.written.counts)
    assert walker.written.counts["behind another"]
    assert end < middle + (150 if STEPS < 1000 else 50)
