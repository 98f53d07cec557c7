"""A new workbook with the cells of a source that is no .xlsx, such as a CSV file."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from algorithms.progress import Progress
from messages import Problem, msg
from projects.source_copy.writing import set_value
from reports.workbook.book import MOST_ROWS
from reports.workbook.cells import Cell
from sheets.cells import text as form
from sheets.cells.arrays import WITH_UNIT, Cells
from sheets.grid import SheetGrid

_SHEET_NAME = re.compile(r"[^\\/*?:\[\]\x00-\x1f]{1,31}")
_ROWS_AT_ONCE = 1_000


def sheet_of_values(book: Any, grid: SheetGrid, progress: Progress) -> Any:
    """Adds a sheet to the openpyxl `book`, with each cell where it stood."""
    if grid.height > MOST_ROWS:
        text = msg("The table has more rows than a sheet of Excel holds: {rows:,}.", rows=grid.height)
        raise Problem("too_long_for_excel", text)
    sheet = book.create_sheet(grid.name if _SHEET_NAME.fullmatch(grid.name) else None)
    for column in range(grid.width):
        for row, value in _values(grid.cells[:, column]):
            if not row % _ROWS_AT_ONCE:
                progress((column + row / grid.height) / grid.width)
            set_value(sheet.cell(row + 1, column + 1), value)
    return sheet


def _values(cells: Cells) -> Iterator[tuple[int, Cell]]:
    """Codes such as 007 stay as typed, and so does "1,234" unless its column shows the decimal mark."""
    is_number = np.isin(cells.forms, (form.EXACT, form.POINT, form.COMMA))
    has_point, has_comma = (bool((cells.forms == mark).any()) for mark in (form.POINT, form.COMMA))
    if has_point != has_comma:
        is_number |= cells.forms == (form.UNSURE_POINT if has_point else form.UNSURE_COMMA)
    is_number &= cells.decimals != WITH_UNIT
    for row in np.flatnonzero(cells.filled).tolist():
        yield row, float(cells.numbers[row]) if is_number[row] else cells.text(row)
