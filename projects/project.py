"""A project is everything the user chose; a result is a project with its answer."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from algorithms.progress import SILENT, Progress
from analyses.analysis import Analysis
from analyses.catalog import METHODS
from analyses.options import check_options, options_of
from analyses.people.privacy import Training
from messages import Notice, msg, plural
from projects.listed_rows import with_listed_rows
from reports.document import Document
from reports.personal import without_personal
from reports.report import Answer, Report
from sheets.reading import ReadingChoices
from tables.edits import with_edits
from tables.steps import Step
from tables.table import CellEdit, Table


@dataclass(frozen=True)
class ProjectSource:
    """A file, a sheet of one, or pasted cells. Steps refer to it by its position in the project."""

    # None for pasted cells and examples, and for a source that was not given this time.
    path: str | None = None
    reading: ReadingChoices = field(default_factory=ReadingChoices)
    name: str = ""
    # They show which of next year's files takes this one's place.
    headers: tuple[str, ...] = ()


@dataclass(frozen=True)
class Project:
    """Undo, recovery and saving all work on this. It holds no copy of the data."""

    method: str
    settings: Any
    question: Any
    # Never empty.
    sources: tuple[ProjectSource, ...] = (ProjectSource(),)
    steps: tuple[Step, ...] = ()
    # Of the table that the steps make.
    edits: tuple[CellEdit, ...] = ()
    document: Document = field(default_factory=Document)
    # Keys of the warnings of which the user said "this is right". Documents still print them.
    settled: tuple[str, ...] = ()

    @property
    def paths(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(source.path for source in self.sources if source.path))

    @property
    def analysis(self) -> Analysis[Any, Any, Any]:
        return METHODS[self.method].load()

    def with_remarks_of(self, other: "Project") -> "Project":
        """With the other's document and settled warnings, on which no answer depends."""
        if (self.document, self.settled) == (other.document, other.settled):
            return self
        return replace(self, document=other.document, settled=other.settled)


def new_project(method: str, source_path: str | None = None) -> Project:
    analysis = METHODS[method].load()
    return Project(method, analysis.settings(), analysis.question(), (ProjectSource(source_path),))


def with_answer(project: Project, answer: Answer) -> Project:
    """The settings object stays the same one where the answer only changes the question."""
    asked = dict(options_of(project.question))
    question = {name: value for name, value in answer.changes.items() if name in asked}
    settings = {name: value for name, value in answer.changes.items() if name not in asked}
    return replace(
        project,
        settings=replace(project.settings, **settings) if settings else project.settings,
        question=replace(project.question, **question),
    )


@dataclass(frozen=True, eq=False)
class Result:
    project: Project
    # After the steps, before the edits. None once people have been removed for sharing.
    table: Table | None
    model: Any
    # True where `table` was scored by a model fitted on another table.
    applied: bool = False
    # Set where rows about people were so scored.
    training: Training | None = None

    @cached_property
    def report(self) -> Report:
        return self._with_notices(self.project.analysis.present(self.model, self.project.question))

    def reports(self) -> tuple[Report, ...]:
        """A report for each table analysed."""
        return self._reports

    @cached_property
    def _reports(self) -> tuple[Report, ...]:
        present_each = self.project.analysis.present_each
        if present_each is None or self.report.group is None:
            return (self.report,)
        return tuple(map(self._with_notices, present_each(self.model, self.project.question)))

    def asked(self, question: Any) -> "Result":
        check_options(question)
        return replace(self, project=replace(self.project, question=question))

    def with_remarks_of(self, other: Project) -> "Result":
        """The report is not built again."""
        project = self.project.with_remarks_of(other)
        if project is self.project:
            return self
        result = replace(self, project=project)
        vars(result)["report"] = self.report
        return result

    def _with_notices(self, report: Report) -> Report:
        if self.table is None:
            return without_personal(report)
        edits = _edit_notices(self.table, self.project.edits)
        report = replace(report, notices=(*edits, *report.notices, *self.table.notices))
        return with_listed_rows(report, self.table, personal=self.project.analysis.without_people is not None)


def guessed(project: Project, table: Table) -> Project:
    """The project with every open choice of columns made."""
    check_options(project.settings)
    return replace(project, settings=project.analysis.guess(table, project.settings))


def fitted(project: Project, table: Table, progress: Progress = SILENT) -> Result:
    """The first answer for a `guessed` project, which `refined` completes."""
    check_options(project.settings)
    check_options(project.question)
    model = project.analysis.fit(with_edits(table, project.edits), project.settings, progress)
    return Result(project, table, model)


def refined(result: Result, progress: Progress = SILENT) -> Result:
    project = result.project
    if project.analysis.refine is None or result.table is None:
        return result
    table = with_edits(result.table, project.edits)
    return replace(result, model=project.analysis.refine(table, project.settings, result.model, progress))


def run(project: Project, table: Table, progress: Progress = SILENT) -> Result:
    """Guess, fit and refine in one go."""
    first = fitted(guessed(project, table), table, progress.part(0.0, 0.7, msg("Computing")))
    return refined(first, progress.part(0.7, 1.0))


def _edit_notices(table: Table, edits: tuple[CellEdit, ...]) -> tuple[Notice, ...]:
    if not edits:
        return ()
    text = plural(
        "{count} value was changed in Merilo and differs from the source: {cells}.",
        "{count} values were changed in Merilo and differ from the source: {cells}.",
        count=len(edits),
        cells=tuple(table.address(edit.row, edit.column) for edit in edits),
    )
    return (Notice("edited_cells", text, "warning"),)
