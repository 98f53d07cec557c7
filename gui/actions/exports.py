"""Saving and exporting the current tab. Files are written in turn, each as it stood when asked for."""

from __future__ import annotations

from collections.abc import Callable, Collection, Generator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QApplication, QWidget

from algorithms.progress import Cancelled
from analyses.analysis import NeedsAnswer
from gui.dialogs.base import choose_target
from gui.dialogs.questions import QuestionDialog
from gui.documents.remembered import with_remembered
from gui.session import export_jobs as jobs
from gui.session.session import SavedWorkbook, Session
from gui.session.state import State
from gui.session.tasks import Task, TaskQueue
from gui.widgets.builders import ask
from gui.widgets.look import look, tr
from gui.widgets.preferences import preferences
from messages import Language, Message, Problem, msg
from render.charts.pictures import chart_image, chart_svg, png_bytes
from render.documents import document_bytes
from render.jobs import Job
from reports.charts import Chart
from reports.files import check_target
from reports.report import Answer

if TYPE_CHECKING:
    from projects.documents import Documents
    from projects.sharing import Form


class Exports(QObject):
    # A `Message` for the status bar.
    done = Signal(object)
    # A file was not written, or writing it was cancelled.
    failed = Signal()

    def __init__(
        self,
        window: QWidget,
        sessions: Collection[Session],
        session: Callable[[], Session],
        chart: Callable[[], Chart | None],
    ) -> None:
        super().__init__(window)
        self._window, self._sessions, self._session, self._chart = window, sessions, session, chart
        self.writes = TaskQueue(self)

    @property
    def about_people(self) -> bool:
        state = self._session().state
        return state is not None and state.project.analysis.without_people is not None

    def save(self) -> None:
        session = self._session()
        state, workbook = session.state, session.workbook
        if state is None or state.result is None:
            return
        if workbook is None or state.table is None:
            self.save_as()
        elif self.may_write(workbook.path, project=True):
            self.add(workbook.path, self._save_again(session, state, workbook, look().language))

    def save_as(self, then: Callable[[], object] | None = None) -> None:
        if path := self._target(self._project_name(self._session()), ".xlsx"):
            self.write_workbook(path, "project", then)

    def export_workbook(self) -> None:
        if not self.about_people:
            self.save_as()
        # A shared file is never named after the source, whose name may be a person's or a small group's.
        elif path := self._target(msg("{name} - to share", name=self._session().method.title), ".xlsx"):
            self.write_workbook(path, "shared")

    def export_named_list(self) -> None:
        if self.may_name_people() and (
            path := self._target(msg("{name} - named list", name=_stem(self._session())), ".xlsx")
        ):
            self.write_workbook(path, "named_list")

    def may_name_people(self) -> bool:
        warning = msg(
            "This list names people and gives their results. Pass it only to those who may see them."
        )
        return ask(self._window, warning, msg("Continue"), msg("Cancel")) == 0

    def write_workbook(self, path: Path, form: Form, then: Callable[[], object] | None = None) -> None:
        session, language = self._session(), look().language
        state = session.state
        if state is None or state.result is None or not self.may_write(path, project=form == "project"):
            return
        if form == "project":
            self.add(path, self._save_project(session, state, session.save_to(path, state), language, then))
        else:
            self.add(path, self._export_workbook(session, state, path, language, form))

    def write_brief(self, path: Path, *, named: bool = False) -> None:
        """A PDF, a Word report or slides, by the path's suffix."""
        session = self._session()
        if session.state is not None and session.result is not None and self.may_write(path):
            self.add(path, self._export_brief(session, session.state, path, look().language, named))

    def write_grid(self, rows: tuple[Any, ...], path: Path) -> None:
        if self.may_write(path):
            self.add(path, self.write(path, partial(jobs.save_grid_rows, rows, path, look().language)))

    def copy_plot(self) -> None:
        if (chart := self._chart()) is not None:
            QApplication.clipboard().setImage(chart_image(chart, look().language))
            self.done.emit(msg("The plot is copied."))

    def save_png(self) -> None:
        self._save_plot(".png")

    def save_svg(self) -> None:
        self._save_plot(".svg")

    def _save_plot(self, suffix: str) -> None:
        if (chart := self._chart()) is not None and (path := self._target(chart.title, suffix)):
            self.write_plot(chart, path)

    def write_plot(self, chart: Chart, path: Path) -> None:
        if self.may_write(path):
            self.add(path, self._export_plot(chart, path, look().language))

    def may_write(self, path: Path, *, project: bool = False) -> bool:
        """No file replaces any tab's source, and only a project replaces a tab's project."""
        states = [session.state for session in self._sessions if session.state is not None]
        # Known by its content as well, since its folder may have been renamed.
        moved = [
            path for each in states for file in each.open_files if file.version and file.version.is_at(path)
        ]
        designs = [name for each in states for name in with_remembered(each.project.document).paths]
        try:
            check_target(path, [*moved, *designs, *(path for each in states for path in each.project.paths)])
        except Problem as problem:
            ask(self._window, problem.text)
            return False
        if not project and any(session.saves_to(path) for session in self._sessions):
            ask(self._window, msg("“{name}” holds your saved project. Choose another name.", name=path.name))
            return False
        return True

    def add(self, path: Path, task: Task) -> None:
        self.writes.add(self._reporting_failure(path, task), msg("Saving {name}", name=path.name))

    def add_task(self, task: Task, label: Message) -> None:
        """For a task that chooses its own files."""
        self.writes.add(self._reporting_failure(None, task), label)

    def _reporting_failure(self, path: Path | None, task: Task) -> Task:
        try:
            yield from task
        except Exception as error:
            if path is not None:
                self.done.emit(msg("“{name}” was not saved.", name=path.name))
            self.failed.emit()
            if not isinstance(error, Problem):
                raise
            ask(self._window, error.text)

    def _save_again(
        self, session: Session, state: State, workbook: SavedWorkbook, language: Language
    ) -> Task:
        reason = yield partial(jobs.reason_to_ask, workbook.path, workbook.version)
        if reason is not None:
            warning = msg(
                "{reason} If you replace it, all that it holds now will be lost, "
                "with anything added to it in Excel.",
                reason=reason,
            )
            choice = ask(self._window, warning, msg("Replace"), msg("Save a copy…"), msg("Cancel"), default=1)
            if choice != 0:
                path = self._target(self._project_name(session), ".xlsx") if choice == 1 else None
                if path is None or not self.may_write(path, project=True):
                    raise Cancelled
                workbook = session.save_to(path, state)
        yield from self._save_project(session, state, workbook, language)

    def _save_project(
        self,
        session: Session,
        state: State,
        workbook: SavedWorkbook,
        language: Language,
        then: Callable[[], object] | None = None,
    ) -> Task:
        path = workbook.path
        save = partial(jobs.save_workbook, state, path, language, "project")
        workbook.version = yield partial(jobs.unless_changed, path, save)
        session.saved(state.project, workbook)
        preferences().note_recent(session.method.id, path)
        text = msg("Saved “{name}”.", name=path.name)
        if state.project.analysis.without_people is not None and state.table is not None:
            text = msg(
                "Saved “{name}” with everything, people’s data included. To share, use Export.",
                name=path.name,
            )
        self.done.emit(text)
        if then is not None:
            then()

    def _export_workbook(
        self, session: Session, state: State, path: Path, language: Language, form: Form
    ) -> Task:
        yield from self._asking(
            session, state, lambda answered: partial(jobs.save_workbook, answered, path, language, form)
        )
        self.done.emit(
            msg("Saved “{name}” with no names, no rows of people and no groups under five.", name=path.name)
            if form == "shared"
            else msg("Saved “{name}”.", name=path.name)
        )

    def documents_of(self, session: Session, state: State, named: bool) -> Generator[Job, Any, Documents]:
        document = with_remembered(state.project.document)
        documents: Documents = yield from self._asking(
            session, state, lambda answered: partial(jobs.documents, answered, document, named)
        )
        return documents

    def _export_brief(
        self, session: Session, state: State, path: Path, language: Language, named: bool
    ) -> Task:
        documents = yield from self.documents_of(session, state, named)
        outline = yield partial(jobs.outline, documents, language, None)
        content = yield from document_bytes(outline, path.suffix)
        yield from self.write(path, partial(jobs.save_bytes, content, path))

    def _export_plot(self, chart: Chart, path: Path, language: Language) -> Task:
        if path.suffix.lower() == ".svg":
            content = chart_svg(chart, language)
        else:
            content = yield from png_bytes(chart_image(chart, language))
        yield from self.write(path, partial(jobs.save_bytes, content, path))

    def _asking(
        self, session: Session, state: State, job: Callable[[State], Job]
    ) -> Generator[Job, Any, Any]:
        """The job's value, once the user has answered whatever it asks."""
        given: list[Answer] = []
        while True:
            try:
                if state.result is None:
                    state = yield partial(jobs.refitted, state)
                # An answer about these rows says nothing of any that the tab has been given since.
                if session.state is not None and session.state.table is state.table:
                    for answer in given:
                        session.take_answer(answer, state.result)
                given.clear()
                return (yield job(state))
            except NeedsAnswer as question:
                dialog = QuestionDialog(self._window, question, state.can_take)
                if not dialog.run() or dialog.answer is None:
                    raise Cancelled from None
                given.append(dialog.answer)
                state = state.with_answer(dialog.answer)

    def write(self, path: Path, job: Job) -> Task:
        yield job
        self.done.emit(msg("Saved “{name}”.", name=path.name))

    def _project_name(self, session: Session) -> Message:
        return msg("{name} - Merilo", name=_stem(session))

    def _target(self, name: Message, suffix: str) -> Path | None:
        return choose_target(self._window, tr(name) + suffix)


def _stem(session: Session) -> str:
    state = session.state
    if state is None:
        return ""
    source = state.source
    name = state.name if source is None else source.name
    stem = name if source is not None and source.path is None else Path(name).stem
    # An example has no path, but is named as a file is.
    return stem.removesuffix(".xlsx").removesuffix(" - Merilo")
