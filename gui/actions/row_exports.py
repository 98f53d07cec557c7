"""The Export menu's workbooks of rows: the faculties' lists, and the user's own table with its results."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QInputDialog, QWidget

from algorithms.progress import Cancelled
from gui.actions.exports import Exports
from gui.dialogs.base import choose_target
from gui.session import export_jobs as jobs
from gui.session.session import Session
from gui.session.state import State
from gui.session.tasks import Task
from gui.widgets.builders import ask
from gui.widgets.look import look, tr
from messages import Language, msg


class RowExports:
    def __init__(self, window: QWidget, exports: Exports, session: Callable[[], Session]) -> None:
        self._window, self._exports, self._session = window, exports, session

    @property
    def has_handouts(self) -> bool:
        result = self._session().result
        return result is not None and bool(result.report.handouts)

    @property
    def has_files(self) -> bool:
        state = self._session().state
        return (
            state is not None and state.result is not None and any(state.read) and bool(state.project.paths)
        )

    def export_handouts(self) -> None:
        state = self._session().state
        for notice in state.result.report.notices if state and state.result else ():
            if notice.code == "revealing_list" and ask(
                self._window, notice.text, msg("Save the lists…"), msg("Cancel"), default=1
            ):
                return
        path = choose_target(self._window, f"{tr(msg('Lists for the faculties'))}.xlsx")
        if state is not None and state.result is not None and path and self._exports.may_write(path):
            job = partial(jobs.save_faculty_lists, state, path, look().language)
            self._exports.add(path, self._exports.write(path, job))

    def export_copy(self) -> None:
        if (state := self._session().state) is not None and self.has_files:
            self._exports.add_task(self._write_copy(state, look().language), msg("Copying the workbook"))

    def _write_copy(self, state: State, language: Language) -> Task:
        result, sources = yield partial(jobs.copyable_sources, state, language)
        names, at = [source.name for source in sources], 0
        if len(sources) > 1:
            listed = [f"{number}. {name}" for number, name in enumerate(names, 1)]
            question = tr(msg("Which file should get the results?"))
            chosen, accepted = QInputDialog.getItem(self._window, "Merilo", question, listed, editable=False)
            if not accepted:
                raise Cancelled
            at = listed.index(chosen)
        made = yield partial(jobs.copy_of, result, state, sources[at], language)
        if made.losses:
            text = msg(
                "{first} Your own file stays as it is.", first=" ".join(map(language.unabridged, made.losses))
            )
            if ask(self._window, text, msg("Save the copy…"), msg("Cancel")):
                raise Cancelled
        name = tr(msg("{name} - with results", name=Path(names[at]).stem))
        path = choose_target(self._window, f"{name}.xlsx")
        if path and self._exports.may_write(path):
            yield from self._exports.write(path, partial(jobs.save_source_copy, made, result, path))
