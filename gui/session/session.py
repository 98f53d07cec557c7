"""The user's changes to one tab, their history, and where they are saved. It outlives the tab's widgets."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject

from analyses.catalog import Method
from analyses.options import changed, name_defaults
from gui.session.answering import Answering
from gui.session.file_versions import FileVersion
from gui.session.history import History, same_fit, same_set_up
from gui.session.place import Place
from gui.session.state import OpenFile, State
from gui.session.typed_work import TypedWork
from gui.session.usual_unit import may_remember, unit_of
from gui.widgets.preferences import preferences
from reports.document import Document
from reports.report import Answer
from tables.table import CellEdit

if TYPE_CHECKING:
    from projects.project import Project, Result
    from sheets.reading import ReadingChoices
    from tables.steps import Step


@dataclass(eq=False)
class SavedWorkbook:
    """Where Save writes. It is no part of the history, so Undo never turns Save to an earlier file."""

    path: Path
    # The data that it is for. Other data is never saved over it unasked.
    files: tuple[OpenFile, ...]
    # What the file held when it was opened or last written.
    version: FileVersion | None = None


class Session(Answering):
    def __init__(self, method: Method, parent: QObject) -> None:
        super().__init__(method, parent)
        self.unsaved = False
        self._workbook: SavedWorkbook | None = None
        # The latest file known to hold a table that came out of a saved workbook.
        self._table_file: FileVersion | None = None
        self._history, self._typed = History(), TypedWork()
        self._last_asked: str | None = None

    @property
    def workbook(self) -> SavedWorkbook | None:
        """Where the data on show was last saved, or is about to be."""
        workbook, state = self._workbook, self.state
        return workbook if workbook and state and workbook.files == state.open_files else None

    @property
    def origins(self) -> tuple[FileVersion | None, ...]:
        """The files from which the table on show can be read again. Empty if it cannot."""
        state = self.state
        if state is None or any(file.version is None for file in state.open_files):
            return ()
        if state.files:
            return tuple(file.version if file else None for file in state.files)
        return (self._table_file,) if self._table_file else ()

    @property
    def can_undo(self) -> bool:
        return bool(self._history.past)

    @property
    def can_redo(self) -> bool:
        return bool(self._history.future)

    def begin(self, state: State | None, *, unsaved: bool = False) -> None:
        """Start over with other data, or with none."""
        self._history, self._typed = History(), TypedWork()
        self.unsaved, self._place = unsaved, Place()
        self._table_file = opened = state.origin if state else None
        self._workbook = None if opened is None else SavedWorkbook(opened.path, (), opened)
        self._go_to(state)

    def carry_over(self, state: State) -> None:
        """Move to other data as a step that can be undone."""
        self._step_to(state)

    def change_setting(self, name: str, value: object) -> None:
        assert self.state is not None
        self.change_settings(changed(self.state.project.settings, name, value))

    def change_settings(self, settings: Any) -> None:
        assert self.state is not None
        if settings != self.state.project.settings:
            project = replace(self.state.project, settings=settings)
            self._step_to(replace(self.state.unanswered(project), own_settings=True))

    def change_reading(self, reading: ReadingChoices, position: int = 0) -> None:
        from gui.session.data_changes import with_reading

        assert self.state is not None
        if reading != self.state.project.sources[position].reading:
            self._step_to(with_reading(self.state, reading, position))

    def change_steps(self, steps: Sequence[Step]) -> None:
        from gui.session.data_changes import with_other_steps

        assert self.state is not None
        if tuple(steps) != self.state.project.steps:
            self._step_to(with_other_steps(self.state, steps))

    def edit_cell(self, edit: CellEdit) -> None:
        assert self.state is not None
        if self.state.can_refit:
            project = self.state.project
            others = (each for each in project.edits if (each.row, each.column) != (edit.row, edit.column))
            self._step_to(self.state.unanswered(replace(project, edits=(*others, edit))))

    def ask(self, name: str, value: object) -> None:
        assert self.state is not None
        if getattr(self.state.project.question, name) == value:
            return
        # One drag of a slider is one step back.
        if name != self._last_asked:
            self._remember()
        self._last_asked = name
        # A pass mark is work to keep, whereas choosing whom to look at is not.
        self.unsaved |= not self.state.is_example and name not in name_defaults(self.state.project.question)
        self._set_own_question(self._typed.asked(self.state, name, value))

    def change_document(self, document: Document, typed_in: str | None = None) -> None:
        """Nothing is refitted. Changes that are `typed_in` one field in a row are one step back."""
        assert self.state is not None
        self._remark(replace(self.state.project, document=document), typed_in)

    def settle(self, key: str, settled: bool = True) -> None:
        """Accept a warning as right, or reopen it."""
        assert self.state is not None
        others = tuple(each for each in self.state.project.settled if each != key)
        self._remark(replace(self.state.project, settled=(*others, key) if settled else others))

    def _remark(self, project: Project, typed_in: str | None = None) -> None:
        assert self.state is not None
        if project == self.state.project:
            return
        if typed_in is None or typed_in != self._last_asked:
            self._remember()
        self._last_asked, self.unsaved = typed_in, not self.state.is_example
        self.state = replace(self.state, project=project)
        self._catch_up()

    def can_take(self, answer: Answer) -> bool:
        return self.state is not None and self.state.can_take(answer)

    def take_answer(self, answer: Answer, computed: Result | None = None) -> None:
        """One step that can be undone. If `computed` is its complete result, nothing is refitted."""
        if self.state is None or not self.can_take(answer):
            return
        state = self.state.with_answer(answer)
        if state.project == self.state.project:
            return
        if self.state.problem is not None or not same_fit(state.project, self.state.project):
            if computed is not None and computed.project == state.project:
                state = replace(state, result=computed, complete=True)
            self._step_to(state)
            return
        self._remember()
        self._last_asked, self.unsaved = None, not state.is_example
        self._set_own_question(state.project.question)

    def undo(self) -> None:
        self._travel(back=True)

    def redo(self) -> None:
        self._travel(back=False)

    def save_to(self, path: Path, state: State) -> SavedWorkbook:
        """Takes effect before the file is written, so that a Save in the meantime goes there too."""
        workbook = SavedWorkbook(path, state.open_files)
        if self.state is not None and self.state.has_data_of(state):
            self._workbook = workbook
        return workbook

    def saves_to(self, path: Path) -> bool:
        return self._workbook is not None and self._workbook.path.resolve() == path.resolve()

    def saved(self, project: Project, workbook: SavedWorkbook) -> None:
        if workbook is self._workbook and not workbook.files:
            self._table_file = workbook.version
        if self.state is not None and workbook is self.workbook:
            self.unsaved = not (self.state.is_example or same_set_up(project, self.state.project))
            self.changed.emit()

    def _remember(self) -> None:
        assert self.state is not None
        self._history.remember(self.state)

    def _step_to(self, state: State) -> None:
        self._remember()
        self.unsaved = not state.is_example
        self._go_to(state)

    def _travel(self, *, back: bool) -> None:
        current = self.state
        if current is None or (target := self._history.travel(current, back=back)) is None:
            return
        same_data = (
            target.table is current.table and target.has_data_of(current) and target.stored == current.stored
        )
        if same_data and same_fit(target.project, current.project):
            target = replace(current, project=target.project)
            self._keep_unit(target.project)
            self.unsaved |= not (target.is_example or same_set_up(target.project, current.project))
        else:
            self.unsaved = not target.is_example
        self._go_to(target)

    def _go_to(self, state: State | None) -> None:
        self._last_asked = None
        super()._go_to(state)

    def _set_own_question(self, question: Any) -> None:
        assert self.state is not None
        self._keep_unit(replace(self.state.project, question=question))
        self._set_question(question)
        self._catch_up()

    def _keep_unit(self, new: Project) -> None:
        assert self.state is not None
        if unit_of(new) != unit_of(self.state.project) and may_remember(self.state):
            preferences().set(f"unit/{self.method.id}", unit_of(new) or "")
