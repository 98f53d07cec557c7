"""What the user can do to the current tab, whether from a menu, a button or a drop.

Projects and their steps are first imported in the worker, so that the window starts without them.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QObject, Signal
from PySide6.QtWidgets import QApplication, QWidget

from algorithms.progress import Progress
from analyses.catalog import METHODS
from gui.actions import example_exports
from gui.actions.data_commands import DataCommands, opening
from gui.actions.exports import Exports
from gui.dialogs.base import choose_tables
from gui.session.place import grids_to_confirm
from gui.session.session import Session
from gui.session.state import OpenFile, State
from gui.session.worker import Runner
from gui.widgets.builders import ask
from gui.widgets.look import look, tr
from gui.widgets.preferences import preferences
from messages import Language, Problem, msg
from reports.charts import Chart
from reports.report import Answer
from sheets.source import pasted_source


class Commands(QObject):
    # Another tab has become the current one.
    switched = Signal()

    def __init__(self, window: QWidget, current_chart: Callable[[], Chart | None]) -> None:
        super().__init__(window)
        self._window = window
        self.sessions = {method.id: Session(method, self) for method in METHODS.values()}
        self.session = self.sessions.get(preferences().get("method"), self.sessions["audit"])
        self.opener, self.copier = Runner(self), Runner(self)
        self.data = DataCommands(window, lambda: self.session, self.opener, self.copier)
        self.exports = Exports(window, self.sessions.values(), lambda: self.session, current_chart)
        for failed in (
            self.opener.failed,
            self.copier.failed,
            *(each.refused for each in self.sessions.values()),
        ):
            failed.connect(self._show_problem)

    def switch_to(self, method: str) -> None:
        if self.session is not self.sessions[method]:
            self.session = self.sessions[method]
            preferences().set("method", method)
            self.switched.emit()

    def choose_and_open(self) -> None:
        if paths := choose_tables(self._window):
            self.open(*paths)

    def open(self, *paths: Path, method: str | None = None) -> None:
        self._open(paths, method or self.session.method.id, self._begin)

    def _open(self, paths: Sequence[Path], method: str, take: Callable[[State], None]) -> None:
        def opened(state: State) -> None:
            for path in paths:
                preferences().note_recent(state.project.method, path)
            take(state)

        self.opener.start(partial(_from_paths, method, paths, look().language), opened, opening(paths))

    def paste(self) -> None:
        self.open_offered(QApplication.clipboard().mimeData() or QMimeData())

    def open_offered(self, offered: QMimeData) -> None:
        """Open what was dropped or pasted: files, or cells."""
        if files := [url.toLocalFile() for url in offered.urls() if url.isLocalFile()]:
            self._open([*map(Path, files)], self.session.method.id, self._add_or_begin)
            return
        text = offered.text()
        if not text.strip():
            ask(
                self._window,
                msg("There is nothing to paste. In Excel, select the table with its header and copy it."),
            )
            return
        method, name = self.session.method.id, tr(msg("Pasted cells"))
        take = self._add_or_begin if self.session.shows_data else self._begin
        self.opener.start(lambda _: _from_files(method, [OpenFile(pasted_source(text, name))]), take)

    def try_example(self) -> None:
        work = partial(_from_example, self.session.method.id, look().language)
        self.opener.start(work, self._begin, msg("Opening the example"))

    def save_example_files(self) -> None:
        example_exports.save_example_files(self._window, self.exports, self.session.method)

    def save_template(self) -> None:
        example_exports.save_template(self._window, self.exports, self.session.method)

    def use_in(self, method: str) -> None:
        """Give this tab's files to another tab."""
        state = self.session.state
        if state is not None and state.files:
            self.opener.start(lambda _: _from_files(method, state.open_files), self._begin)

    def close_table(self) -> None:
        self._close(self.session)

    def _close(self, session: Session) -> None:
        if self.may_discard(session, partial(self._close, session)):
            session.begin(None)

    def edit_grid(self, name: str) -> None:
        from gui.forms.grid_dialog import GridDialog

        session, state = self.session, self.session.state
        if state is not None and state.table is not None:
            dialog = GridDialog(self._window, state.table, state.project, name, self.exports.write_grid)
            if self.data.run_over_this_table(dialog):
                session.change_settings(dialog.settings)

    def edit_question_grid(self, name: str, proposed: object = None) -> None:
        """The dialog starts from the `proposed` rows, if there are any."""
        from gui.forms.grid_dialog import GridDialog

        session, state = self.session, self.session.state
        if state is not None and state.table is not None:
            # The dialog edits a field of whatever the project holds as its settings.
            question = state.project.question
            project = replace(
                state.project, settings=replace(question, **{name: proposed}) if proposed else question
            )
            dialog = GridDialog(self._window, state.table, project, name, self.exports.write_grid)
            if self.data.run_over_this_table(dialog):
                session.take_answer(Answer(dialog.windowTitle(), {name: getattr(dialog.settings, name)}))

    def confirm(self) -> None:
        assert self.session.state is not None
        flags = dict.fromkeys(grids_to_confirm(self.session.state).values(), True)
        self.session.change_settings(replace(self.session.state.project.settings, **flags))

    def may_discard(self, session: Session, then: Callable[[], object] | None = None) -> bool:
        """Ask before unsaved set-up is lost. If the user saves it, `then` runs once that is done."""
        if not session.unsaved or session.state is None:
            return True
        self.switch_to(session.method.id)
        text = msg(
            "The set-up of “{name}” is not saved. What should be done with it?", name=session.state.name
        )
        answers = [msg("Save…")] if session.result is not None else []
        safest = 0 if answers else -1
        choice = ask(self._window, text, *answers, msg("Discard"), msg("Cancel"), default=safest) - len(
            answers
        )
        if choice < 0:
            self.exports.save_as(then)
        return choice == 0

    def _add_or_begin(self, new: State) -> None:
        """On the Data page, what is dropped joins the tab's files. Elsewhere the user is asked."""
        session, state = self.session, self.session.state
        takes_more = state and state.files and state.can_refit and not state.is_example
        if not (state and takes_more and new.files and new.project.method == session.method.id):
            self._begin(new)
            return
        text = msg("“{name}” is open. What should be done with “{new}”?", name=state.name, new=new.name)
        answers = (msg("Add to the data"), msg("Open in its place"), msg("Cancel"))
        choice = 0 if session.shows_data else ask(self._window, text, *answers)
        if choice == 0:
            self.data.add_open(new.open_files)
        elif choice == 1:
            self._begin(new)

    def _begin(self, state: State) -> None:
        session = self.sessions[state.project.method]
        if self.may_discard(session, partial(self._begin, state)):
            session.begin(state)
            self.switch_to(session.method.id)

    def _show_problem(self, problem: Problem) -> None:
        ask(self._window, problem.text)


def _from_paths(method: str, paths: Sequence[Path], language: Language, progress: Progress) -> State:
    from gui.session.opening import from_paths

    return from_paths(method, paths, progress, language)


def _from_files(method: str, files: Sequence[OpenFile]) -> State:
    from gui.session.opening import from_files

    return from_files(method, files)


def _from_example(method: str, language: Language, _: Progress) -> State:
    from gui.session.opening import from_example

    return from_example(method, language)
