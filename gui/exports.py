"""Saving and exporting the current tab. Every file is written in the worker, and atomically."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QBuffer, QObject, Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QWidget

from algorithms.progress import Progress
from analyses.project import Result, refined
from analyses.sharing import Form, shared_result
from gui.brief import record_charts, write_brief
from gui.charts.pictures import chart_image, chart_svg
from gui.dialogs import choose_target
from gui.look import look, tr
from gui.preferences import preferences
from gui.session import Session
from gui.state import State
from gui.widgets import ask
from gui.worker import Runner
from messages import Language, Message, Problem, msg
from reports.charts import Chart
from reports.files import atomic_write
from reports.report import Report


class Exports(QObject):
    # A `Message` for the status bar.
    done = Signal(object)

    def __init__(
        self, window: QWidget, session: Callable[[], Session], chart: Callable[[], Chart | None]
    ) -> None:
        super().__init__(window)
        self._window, self._session, self._chart = window, session, chart
        self._written_at: dict[Path, int] = {}
        self.runner = Runner(self)
        self.runner.failed.connect(self._show_problem)

    @property
    def about_people(self) -> bool:
        state = self._session().state
        return state is not None and state.project.analysis.without_people is not None

    def save(self) -> None:
        state = self._session().state
        if state is None or state.workbook is None or state.table is None or not state.workbook.exists():
            self.save_as()
            return
        # Only a file exactly as Merilo left it is sure to hold none of the user's own notes.
        untouched = self._written_at.get(state.workbook) == state.workbook.stat().st_mtime_ns
        warning = msg(
            "“{name}” will be written afresh. Anything that was added to it in Excel will be lost.",
            name=state.workbook.name,
        )
        answers = (msg("Replace"), msg("Save a copy…"), msg("Cancel"))
        choice = 0 if untouched else ask(self._window, warning, *answers, default=1)
        if choice == 0:
            self.write_workbook(state.workbook, "project")
        elif choice == 1:
            self.save_as()

    def save_as(self, then: Callable[[], object] | None = None) -> None:
        if path := self._target(msg("{name} - Merilo", name=self._stem()), ".xlsx"):
            self.write_workbook(path, "project", then)

    def export_workbook(self) -> None:
        name = (
            msg("{name} - to share", name=self._stem())
            if self.about_people
            else msg("{name} - Merilo", name=self._stem())
        )
        if path := self._target(name, ".xlsx"):
            self.write_workbook(path, "shared" if self.about_people else "project")

    def export_named_list(self) -> None:
        warning = msg(
            "This list names people and gives their results. Pass it only to those who may see them."
        )
        if ask(self._window, warning, msg("Continue"), msg("Cancel")) == 0 and (
            path := self._target(msg("{name} - named list", name=self._stem()), ".xlsx")
        ):
            self.write_workbook(path, "named_list")

    def export_brief(self) -> None:
        if path := self._target(msg("{name} - brief", name=self._stem()), ".pdf"):
            self.write_brief(path)

    def save_template(self) -> None:
        from analyses.saving import save_example

        method, language = self._session().method, look().language
        if path := self._target(msg("{name} - example", name=method.title), ".xlsx"):
            self._write(path, lambda _: save_example(method.load().example(language), path))

    def write_workbook(self, path: Path, form: Form, then: Callable[[], object] | None = None) -> None:
        session, language = self._session(), look().language
        state = session.state
        if state is None or state.result is None:
            return
        if form != "project" and state.workbook is not None and path.resolve() == state.workbook.resolve():
            ask(self._window, msg("“{name}” holds your saved project. Choose another name.", name=path.name))
            return
        text = msg("Saved “{name}”.", name=path.name)
        if form == "project" and self.about_people and state.table is not None:
            text = msg(
                "Saved “{name}” with everything, people’s data included. To share, use Export.",
                name=path.name,
            )
        elif form == "shared":
            text = msg(
                "Saved “{name}” with no names, no rows of people and no groups under five.", name=path.name
            )

        def finish(_: object) -> None:
            if form == "project":
                self._written_at[path] = path.stat().st_mtime_ns
                session.saved(state.project, path)
                preferences().note_recent(session.method.id, path)
            self.done.emit(text)
            if then is not None:
                then()

        self.runner.start(
            partial(_save, state, path, language, form), finish, msg("Saving {name}", name=path.name)
        )

    def write_brief(self, path: Path) -> None:
        state, language = self._session().state, look().language
        if state is None or state.result is None:
            return
        title, protected = self._session().method.title, (state.project.source_path,)

        def lay_out(report: Report) -> None:
            # Only the window's thread may draw a chart. The worker replays the drawing onto the page.
            charts = record_charts(report, language)
            self._write(
                path, lambda _: write_brief(path, title, state.name, report, charts, language, protected)
            )

        self.runner.start(partial(_report_to_share, state), lay_out, msg("Saving {name}", name=path.name))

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
        state = self._session().state
        picture = (chart_svg if path.suffix.lower() == ".svg" else chart_image)(chart, look().language)
        self._write(
            path, lambda _: _save_picture(picture, path, state.project.source_path if state else None)
        )

    def _write(self, path: Path, work: Callable[[Progress], object]) -> None:
        saved = msg("Saved “{name}”.", name=path.name)
        self.runner.start(work, lambda _: self.done.emit(saved), msg("Saving {name}", name=path.name))

    def _stem(self) -> str:
        state = self._session().state
        if state is None:
            return ""
        stem = state.name if state.source is not None and state.source.path is None else Path(state.name).stem
        return stem.removesuffix(" - Merilo")

    def _target(self, name: Message, suffix: str) -> Path | None:
        return choose_target(self._window, tr(name) + suffix)

    def _show_problem(self, problem: Problem) -> None:
        ask(self._window, problem.text)


def _finished(state: State, progress: Progress) -> Result:
    """The result with its slow additions and the latest question, even if the window has yet to show them."""
    assert state.result is not None
    result = state.result if state.complete else refined(state.result, progress)
    return (
        result if result.project.question == state.project.question else result.asked(state.project.question)
    )


def _save(state: State, path: Path, language: Language, form: Form, progress: Progress) -> None:
    from analyses.saving import save_result

    save_result(_finished(state, progress.part(0, 0.1)), path, language, form, progress.part(0.1, 1))


def _report_to_share(state: State, progress: Progress) -> Report:
    return shared_result(_finished(state, progress)).report


def _save_picture(picture: bytes | QImage, path: Path, source: str | None) -> None:
    if isinstance(picture, QImage):
        buffer = QBuffer()
        picture.save(buffer, "PNG")  # type: ignore[call-overload]
        picture = bytes(buffer.data().data())
    with atomic_write(path, protected=(source,)) as temporary:
        temporary.write_bytes(picture)
