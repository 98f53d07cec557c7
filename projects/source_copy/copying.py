"""Makes the copy in memory, so that the user can hear what it lacks before it is saved."""

import io
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from algorithms.progress import SILENT, Progress
from messages import Language, Message, Problem, msg
from projects.dataset import ReadSource, ReadSources
from projects.project import Result
from projects.replacing import check_not_source
from projects.source_copy.losses import losses
from projects.source_copy.placement import AddedColumn, added_columns
from reports.files import write_bytes
from sheets.formats.workbook import damage_reported
from sheets.selection import main_layout
from sheets.source import Source
from tables.replay import sheet_of_file
from tables.titles import titles_of


@dataclass(frozen=True)
class SourceCopy:
    data: bytes
    # How it differs from the source, beside the new columns.
    losses: tuple[Message, ...]


class _Reading(io.BytesIO):
    """openpyxl reports no progress, but it asks for a little of the file at a time."""

    def __init__(self, data: bytes, progress: Progress) -> None:
        super().__init__(data)
        self._progress, self._size, self._done = progress, len(data), 0

    def read(self, size: int | None = -1, /) -> bytes:
        self._progress(min(self._done / self._size, 1.0))
        self._done += len(piece := super().read(size))
        return piece


def copyable(result: Result, read: ReadSources, language: Language) -> tuple[Source, ...]:
    """The sources that can take results, or a `Problem` if none can.

    A gradebook, in which only each student's first row would get a result, comes last.
    """
    sources = tuple(dict.fromkeys(each.source for each in read if each))
    shares = {}
    for source in sources:
        counts = [
            max(len(one.cells) for one in own) for _, (_, own) in _added(result, read, source, language)
        ]
        if counts:
            shares[source] = sum(counts) / sum(len(one.table) for one in read if one and one.source is source)
    if shares:
        return tuple(sorted(shares, key=lambda source: shares[source] < 0.75))
    text = msg("No row of “{name}” has a result of its own to put beside it.", name=sources[0].name)
    raise Problem("no_rows_with_results", text)


def source_copy(
    result: Result, read: ReadSources, source: Source, language: Language, progress: Progress = SILENT
) -> SourceCopy:
    """From the bytes that were analysed, so that a file changed since cannot shift results off their rows."""
    import openpyxl

    from projects.source_copy.values import sheet_of_values
    from projects.source_copy.writing import add_columns

    original, added = source.xlsx_bytes, dict(_added(result, read, source, language))
    if original is None:
        book = openpyxl.Workbook()
        book.remove(book.worksheets[0])
    else:
        # openpyxl warns of each thing that it drops, and `losses` says the same in the user's words.
        with damage_reported(), warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(_Reading(original, progress.part(0.1, 0.5)), rich_text=True)
    apart = []
    for index, (sheet, (part, columns)) in enumerate(added.items()):
        layout = main_layout(source, replace(part.reading, sheet=sheet, sheets=()), SILENT)
        step = progress.part(0.5 + 0.2 * index / len(added), 0.5 + 0.2 * (index + 1) / len(added))
        cells = sheet_of_values(book, layout.grid, step.part(0, 0.5)) if original is None else book[sheet]
        if not add_columns(cells, layout, columns, step.part(0.5, 1)):
            apart.append(sheet)
    progress(0.7)
    book.save(made := io.BytesIO())
    lost = [] if original is None else losses(original, made.getvalue())
    if original is None and source.sheet_names != ("",):
        text = msg(
            "“{name}” is not an .xlsx file, so the copy has only the values of the sheets with results.",
            name=source.name,
        )
        lost.append(text)
    if apart:
        text = msg(
            "The results stand outside the Excel table, so sorting it would leave them behind, on: {sheets}.",
            sheets=tuple(apart),
        )
        lost.append(text)
    return SourceCopy(made.getvalue(), tuple(lost))


def save_copy(made: SourceCopy, result: Result, path: str | Path) -> None:
    check_not_source(path, result)
    write_bytes(Path(path), made.data)


def _added(
    result: Result, read: ReadSources, source: Source, language: Language
) -> Iterator[tuple[str, tuple[ReadSource, list[AddedColumn]]]]:
    """Each sheet that has rows with results."""
    assert result.table is not None
    return (
        (sheet, (part, columns))
        for part in read
        if part is not None and part.source is source
        for sheet in _sheets_read(part)
        if (columns := added_columns(result.reports(), result.table, _named(part, sheet, read), language))
    )


def _sheets_read(part: ReadSource) -> tuple[str, ...]:
    labels = (part.table.sheets, *(column.sheets for column in part.table.columns))
    return tuple(dict.fromkeys(name for each in labels if each is not None for name in each.names))


def _named(part: ReadSource, sheet: str, read: ReadSources) -> str:
    if len(read) == 1:
        return sheet
    if sheet:
        return sheet_of_file(part.table.source, sheet)
    return titles_of([None if each is None else each.table for each in read])[read.index(part)]
