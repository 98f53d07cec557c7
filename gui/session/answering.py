"""One tab's state, the page in view, and the work in flight that brings the state to its answer."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QFileSystemWatcher, QObject, Signal

from analyses.analysis import NeedsAnswer
from analyses.catalog import Method
from gui.session.place import DATA, Place
from gui.session.state import State
from gui.session.worker import Runner
from gui.widgets.preferences import preferences
from messages import Problem, msg

if TYPE_CHECKING:
    from projects.project import Result


class Answering(QObject):
    changed = Signal()
    # Other data is on show, so selections and searches no longer apply.
    replaced = Signal()
    # A `Problem` that leaves the answer as it was.
    refused = Signal(object)

    def __init__(self, method: Method, parent: QObject) -> None:
        super().__init__(parent)
        self.method = method
        self.state: State | None = None
        # The name of a source that has changed on disk since it was read.
        self.changed_file: str | None = None
        self._place = Place()
        self.fitter, self.asker = Runner(self), Runner(self)
        self.fitter.stopped.connect(self.changed)
        self.fitter.failed.connect(self.refused)
        self.asker.failed.connect(self._question_refused)
        # True until a table has its first answer.
        self._seeks_unit = False
        self._watcher = QFileSystemWatcher(self)
        self._watcher.fileChanged.connect(self._file_changed)

    @property
    def result(self) -> Result | None:
        return None if self.state is None else self.state.result

    @property
    def page(self) -> str:
        """The id of the page in view. The report may lack it for the time being."""
        return self._place.page

    def turn_to(self, page: str) -> None:
        self._place.turn_to(page)
        self.changed.emit()

    @property
    def shows_data(self) -> bool:
        return self.state is not None and self.page == DATA

    def show_data(self, wanted: bool) -> None:
        self.turn_to(DATA if wanted else self._place.last_answer)

    def resume(self) -> None:
        """Do whatever work the state still lacks."""
        from gui.session.work import prepared

        state = self.state
        if state is None or state.problem is not None or state.complete:
            self.fitter.cancel()
        elif state.result is None:
            work = partial(prepared, state)
            self.fitter.start(work, partial(self._prepared, state), msg("Choosing columns"))
        else:
            self._compute()
        self._catch_up()

    def _go_to(self, state: State | None) -> None:
        before, self.state = self.state, state
        self.asker.cancel()
        if state is not None:
            self._place.follow(state)
        if before is None or state is None or not before.has_data_of(state):
            self._watch()
        if before is None or state is None or state.table is None or before.table is not state.table:
            self._seeks_unit = True
            self.replaced.emit()
        self.resume()

    def _prepared(self, sent: State, state: State) -> None:
        assert self.state is not None
        # What the user asked in the meantime stands, unless the set-up was started afresh.
        kept = state.project.question is sent.project.question
        question = self.state.project.question if kept else state.project.question
        self.state = replace(state, project=state.project.with_remarks_of(self.state.project))
        self._place.follow(state)
        self._set_question(question)
        if state.problem is None and not state.complete:
            self._compute()
        self._catch_up()

    def _compute(self) -> None:
        from gui.session.work import answered

        assert self.state is not None
        label = msg("Computing") if self.state.result is None else msg("Adding the details")
        seeks = self._seeks_unit and not self.state.is_example
        usual_unit = preferences().get(f"unit/{self.method.id}") if seeks else None
        self.fitter.start(partial(answered, self.state, usual_unit), self._answered, label)

    def _answered(self, state: State) -> None:
        assert self.state is not None
        self.asker.cancel()
        first = self.state.result is None and self.state.project.question == state.project.question
        self.state = replace(state, project=self.state.project)
        if first and state.result is not None:
            # The fit may have found the usual unit.
            self._set_question(state.result.project.question)
        self._seeks_unit &= state.result is None
        self._place.follow(state)
        if state.problem is None and not state.complete:
            self._compute()
        self._catch_up()

    def _set_question(self, question: Any) -> None:
        assert self.state is not None
        self.state = replace(self.state, project=replace(self.state.project, question=question))

    def _catch_up(self) -> None:
        """Show the state, and answer its question if the result answers an older one."""
        from gui.session.work import asked

        state = self.state
        if state is not None and state.result is not None:
            # It is the result's project that is saved and exported.
            remarked = state.result.with_remarks_of(state.project)
            self.state = state = state if remarked is state.result else replace(state, result=remarked)
            for page in remarked.report.pages[:1]:
                self._place.stay_on(page.id)
        if state is not None and state.result is not None and not self.asker.busy:
            result, question = state.result, state.project.question
            if result.project.question != question:
                self.asker.start(lambda _: asked(result, question), self._question_answered)
        self.changed.emit()

    def _question_answered(self, result: Result) -> None:
        assert self.state is not None
        self.state = replace(self.state, result=result)
        self._catch_up()

    def _question_refused(self, problem: Problem) -> None:
        if isinstance(problem, NeedsAnswer) and self.state is not None and self.state.can_refit:
            self._go_to(replace(self.state.unanswered(), problem=problem))
            return
        if self.result is not None:
            self._set_question(self.result.project.question)
        self.changed.emit()
        self.refused.emit(problem)

    def _watch(self) -> None:
        self.changed_file = None
        if files := self._watcher.files():
            self._watcher.removePaths(files)
        if self.state is not None and self.state.files and self.state.project.paths:
            self._watcher.addPaths(self.state.project.paths)

    def _file_changed(self, path: str) -> None:
        self.changed_file = Path(path).name
        self.changed.emit()
