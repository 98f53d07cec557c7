"""Saves a result as a workbook and opens it again; also the settings kept for recovery."""

import json
from dataclasses import replace
from pathlib import Path

from algorithms.progress import SILENT, Progress
from analyses.catalog import METHODS
from messages import Language, Message, Problem, msg
from projects.about_sheet import add_about, grid_tables
from projects.documents import summary_outline
from projects.project import Project, Result
from projects.replacing import check_not_source
from projects.sharing import Form, shared_result
from projects.stored.codec import encode
from projects.stored.edited_sheets import with_edit_notices
from projects.stored.results import MALFORMED, decode_project, restore_result, store_result
from projects.stored.upgrades import upgraded
from projects.stored.version import FORMAT_VERSION, PROJECT_SHEET, VALUES_SHEET
from reports.excerpts import printed
from reports.outline import PERSONAL, Outline, dotted
from reports.report import Report, ResultTable
from reports.workbook.book import Book, too_large_to_reopen
from reports.workbook.formulas import FormulaInputs
from reports.workbook.listing import listed
from reports.workbook.plain import save_plain
from reports.workbook.summary import ReportSheets
from reports.workbook.tables import add_tables
from sheets import limits
from sheets.source import Source, check_workbook_size

__all__ = [
    "Form",
    "is_result_workbook",
    "load_result",
    "project_from_text",
    "project_to_text",
    "save_result",
    "save_table",
    "shared_result",
]

_LONGEST_PROPERTY = 255
_MOST_OTHERS = 10


def save_result(
    result: Result, path: str | Path, language: Language, form: Form, progress: Progress = SILENT
) -> None:
    check_not_source(path, result)
    # They tell of the workbook that was opened, not of this one.
    result = with_edit_notices(result, ())
    book = Book(language)
    title = result.project.document.title or METHODS[result.project.method].title
    book.workbook.set_properties({"title": printed(title, language)[:_LONGEST_PROPERTY]})
    if form == "named_list":
        _add_named_list(book, result, progress.part(0.0, 0.2))
    else:
        saved = shared_result(result) if form == "shared" else result
        _add_result(book, saved, summary_outline(result, saved, language), progress.part(0.0, 0.2))
    check = None if form == "named_list" else _check_reopens
    book.save(path, progress.part(0.2, 1.0), form=form, check=check)


def is_result_workbook(source: Source) -> bool:
    return PROJECT_SHEET in source.sheet_names or VALUES_SHEET in source.sheet_names


def load_result(source: Source, progress: Progress = SILENT) -> Result:
    """The result as it was saved, with nothing fitted again."""
    if not is_result_workbook(source):
        text = msg("“{name}” is not a workbook saved by Merilo: it holds no stored result.", name=source.name)
        raise Problem("not_a_result", text)
    return restore_result(source, progress)


def save_table(table: ResultTable, path: str | Path, language: Language, progress: Progress = SILENT) -> None:
    """The table alone, as a workbook that Merilo can read as a source."""
    if (len(table) + 1) * len(table.columns) > limits.MOST_CELLS:
        raise too_large_to_reopen()
    columns = [listed(column, language) for column in table.columns]
    save_plain(table.title, columns, path, language, progress, check=_check_reopens)


def project_to_text(project: Project) -> str:
    """The set-up alone, with none of the data."""
    return json.dumps({"version": FORMAT_VERSION, "project": encode(project)})


def project_from_text(text: str) -> Project:
    try:
        tree = json.loads(text)
        if tree["version"] > FORMAT_VERSION:
            raise ValueError("A newer format")
        return decode_project(upgraded(tree, ["project"])["project"])
    except MALFORMED as error:
        raise Problem("damaged_settings", msg("The recovered settings cannot be read.")) from error


def _check_reopens(path: Path) -> None:
    try:
        limits.check_bytes(path.stat().st_size)
        with path.open("rb") as file:
            check_workbook_size(file)
    except Problem:
        raise too_large_to_reopen() from None


def _add_result(book: Book, result: Result, outline: Outline, progress: Progress) -> None:
    report = result.report
    others = _other_reports(result)
    sheets = ReportSheets(book, outline, report, others, progress.part(0.0, 0.3))
    about = add_about(book, result, report, _contents(result))
    sheets.list_sheet(about, msg("Method and source"), msg("Settings, notes and what was left out"))
    grids = grid_tables(result.project.settings, book.language)
    sheets.add_tables(grids, None, progress.part(0.3, 0.35))
    inputs = sheets.input_sheets({"weights", *(grid.id for grid in grids)})
    stored = store_result(book, result, inputs, progress.part(0.35, 0.9))
    if stored.data_sheet is not None:
        sheets.list_sheet(stored.data_sheet, msg("Data"), msg("The columns used, as they were read"))
    sheets.finish(_subtitle(result, book.language), _contents(result), progress.part(0.9, 1.0))
    stored.write(book)


def _other_reports(result: Result) -> list[Report]:
    """The unit in focus is told of once. Many other tables keep their sentences, and only rows to act on."""
    project = result.project
    if project.analysis.present_each is None or result.report.group is None:
        return []
    question = replace(project.question, **{project.analysis.unit_field: None})
    plain = result if question == project.question else result.asked(question)
    others = [other for other in plain.reports() if other.group != result.report.group]
    return others if len(others) <= _MOST_OTHERS else [_abridged(other) for other in others]


def _abridged(report: Report) -> Report:
    flagged = (table for table in report.tables[:1] if table.marked is not None and table.marked.any())
    return replace(report, tables=tuple(flagged))


def _add_named_list(book: Book, result: Result, progress: Progress) -> None:
    reports = result.reports()
    lists = [(report.group, [table for table in report.tables if table.personal]) for report in reports]
    if not any(tables for _, tables in lists):
        raise Problem("no_named_list", msg("This result has no list of people to save."))
    inputs = FormulaInputs(book)
    for group, tables in lists:
        add_tables(inputs, tables, group if len(reports) > 1 else None, progress)
    inputs.write()


def _subtitle(result: Result, language: Language) -> str:
    source = "" if result.table is None else result.table.source
    return dotted(source, language(PERSONAL) if _holds_people(result) else "")


def _holds_people(result: Result) -> bool:
    return result.table is not None and result.project.analysis.without_people is not None


def _contents(result: Result) -> Message:
    if result.table is None:
        return msg(
            "This workbook may be shared: it holds no names, no people’s rows and no groups under five."
        )
    if _holds_people(result):
        return msg(
            "This workbook holds personal data: every person’s row, with any names. "
            "To hand the result on, export the shareable form from Merilo."
        )
    return msg("This workbook holds the data used and the settings. Open it in Merilo to go on working.")
