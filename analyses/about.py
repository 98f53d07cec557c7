"""The sheet that says how a result was made: method, settings, source, and what was left out."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any

from analyses import options
from analyses.grid_files import grid_table
from analyses.options import options_of
from analyses.project import Result
from messages import Language, Message, Text, msg, plural
from reports.report import Report, ResultTable
from reports.workbook.book import Book, Sheet
from reports.workbook.page import Page
from reports.workbook.summary import add_list
from resources import VERSION
from sheets.skipped import describe
from sheets.table import Table

_MOST_LINES = 200


def add_about(book: Book, result: Result, report: Report, contents: Message) -> Sheet:
    """`contents` says what this form of the workbook holds."""
    page = Page(book, msg("Method and source"))
    page.title(msg("Method and source"))
    page.paragraph(contents)
    page.heading(msg("Method"))
    for sentence in report.method:
        page.paragraph(sentence)
    if result.applied:
        page.paragraph(msg("These rows were scored by a saved model, with nothing estimated again."))
    page.heading(msg("Settings"))
    for owner in (result.project.settings, result.project.question):
        for label, value in _described(owner, book.language):
            page.pair(label, value)
    page.heading(msg("Source"))
    for label, value in _source(result):
        page.pair(label, value)
    add_list(page, msg("Notes on this result"), _capped([notice.text for notice in report.notices]))
    if result.table is not None:
        skipped = [describe(rows) for rows in result.table.skipped[: _MOST_LINES + 1]]
        add_list(page, msg("Rows left out when reading"), _capped(skipped, len(result.table.skipped)))
        add_list(page, msg("Values changed in Merilo"), _capped(list(_edits(result, result.table))))
    explained = {
        book.language(c.label): c.help for t in report.tables for c in t.columns if c.help is not None
    }
    if explained:
        page.heading(msg("What the columns mean"))
    for name, meaning in list(explained.items())[:_MOST_LINES]:
        page.pair(name, meaning)
    return page.sheet


def grid_tables(settings: Any, language: Language) -> list[ResultTable]:
    """The settings that are too large for a line."""
    grids = (
        (name, o)
        for name, o in options_of(settings)
        if isinstance(o.kind, options.Grid) and o.applies(settings)
    )
    return [
        grid_table(name, o.label, getattr(settings, name), language)
        for name, o in grids
        if getattr(settings, name)
    ]


def _described(owner: Any, language: Language) -> Iterator[tuple[Message, Text]]:
    for name, declared in options_of(owner):
        value, kind = getattr(owner, name), declared.kind
        if not declared.applies(owner) or isinstance(kind, options.Grid | options.Remark):
            continue
        if value is None and isinstance(kind, options.Number) and kind.unset:
            yield declared.label, kind.unset
        elif value not in (None, "", ()):
            yield declared.label, _value_text(value, kind, language)


def _value_text(value: Any, kind: options.Kind, language: Language) -> Text:
    match kind:
        case options.Choice():
            return kind.labels[value]
        case options.Flag():
            return msg("Yes") if value else msg("No")
        case options.Number():
            return language.number(value, ".15g")
        case options.Sliders():
            return "; ".join(f"{name} = {language.number(number)}" for name, number in value)
    return "; ".join(value) if isinstance(value, tuple) else str(value)


def _source(result: Result) -> Iterator[tuple[Message, Text]]:
    if (table := result.table) is not None:
        yield msg("Source file"), result.project.source_path or table.source
        if any(table.sheets.names):
            yield msg("Sheet"), "; ".join(table.sheets.names)
        yield msg("Rows read"), plural("{count:,} row", "{count:,} rows", count=len(table))
    yield msg("Made with"), f"Merilo {VERSION}"
    yield msg("Saved on"), f"{datetime.now():%Y-%m-%d %H:%M}"


def _edits(result: Result, table: Table) -> Iterator[Message]:
    for edit in result.project.edits:
        before = float(table.column(edit.column).numbers[edit.row])
        yield msg(
            "Cell {cell} ({column}): {after} in place of {before}.",
            cell=table.address(edit.row, edit.column),
            column=edit.column,
            after=edit.value,
            before=before if before == before else "—",
        )


def _capped(lines: Sequence[Text], count: int | None = None) -> list[Text]:
    rest = (len(lines) if count is None else count) - _MOST_LINES
    more = [plural("And {count:,} more.", "And {count:,} more.", count=rest)] if rest > 0 else []
    return [*lines[:_MOST_LINES], *more]
