"""Adds columns to the right of a sheet's cells, in the look of their neighbours."""

from collections.abc import Sequence
from copy import copy
from typing import Any

from openpyxl.utils import get_column_letter
from openpyxl.worksheet.cell_range import CellRange
from openpyxl.worksheet.table import TableColumn

from algorithms.progress import Progress
from projects.source_copy.placement import AddedColumn
from reports.workbook.cells import Cell, writable
from reports.workbook.listing import number_format
from sheets.layout.sheet_layout import SheetLayout
from tables.rows import unused_name

_NARROWEST, _WIDEST = 11, 45
_ROWS_AT_ONCE = 1_000


def add_columns(sheet: Any, layout: SheetLayout, columns: Sequence[AddedColumn], progress: Progress) -> bool:
    """Returns False if the rows are an Excel table that cannot take the columns in."""
    first = _first_free_column(sheet)
    neighbour, taken = layout.columns[-1] + 1, list(layout.names)
    # One-based, as openpyxl counts. A sheet with no header has 0.
    header_row = layout.header.end if layout.header.end > layout.header.top else 0
    _free_widths_from(sheet, first)
    for at, column in enumerate(columns, first):
        progress((at - first) / len(columns))
        taken.append(header := unused_name(writable(column.header), taken))
        spec = number_format(column.format)
        for row in sorted({*layout.rows.tolist(), *column.cells}):
            if not row % _ROWS_AT_ONCE:
                progress((at - first) / len(columns))
            _write(sheet, row + 1, at, column.cells.get(row), neighbour).number_format = spec
        for row in range(layout.header.top + 1, header_row + 1):
            _write(sheet, row, at, header if row == header_row else None, neighbour).number_format = "General"
        texts = (len(cell) for cell in column.cells.values() if isinstance(cell, str))
        width = min(max(_NARROWEST, len(header) + 4, *texts), _WIDEST)
        sheet.column_dimensions[get_column_letter(at)].width = width
    return _extend_ranges(sheet, layout, first, taken[len(layout.names) :])


def _first_free_column(sheet: Any) -> int:
    """Cells that are only formatted do not count, since a fill often runs to the sheet's edge."""
    # `iter_rows` would create every cell of that range.
    used = (column for (_, column), cell in sheet._cells.items() if cell.value is not None)
    return int(max([0, *used, *(merged.max_col for merged in sheet.merged_cells.ranges)])) + 1


def _free_widths_from(sheet: Any, first: int) -> None:
    """Excel refuses a file in which two runs of column widths overlap."""
    for letter, run in list(sheet.column_dimensions.items()):
        if (run.min or 0) >= first:
            del sheet.column_dimensions[letter]
        elif (run.max or 0) >= first:
            run.max = first - 1


def _write(sheet: Any, row: int, column: int, value: Cell, neighbour: int) -> Any:
    cell = sheet.cell(row, column)
    cell._style = copy(sheet.cell(row, neighbour)._style)
    set_value(cell, value)
    return cell


def set_value(cell: Any, value: Cell) -> None:
    if isinstance(value, str):
        cell.value = writable(value)
        # Text that starts with "=" would become a formula.
        cell.data_type = "s"
    else:
        cell.value = value


def _extend_ranges(sheet: Any, layout: SheetLayout, first: int, headers: Sequence[str]) -> bool:
    """A filter that left the new columns out would part them from their rows at the first sort."""
    last, top = first + len(headers) - 1, int(layout.rows[0]) + 1

    def widened(ref: str) -> str:
        cells = CellRange(ref)
        return CellRange(None, cells.min_col, cells.min_row, max(last, cells.max_col), cells.max_row).coord

    if sheet.auto_filter.ref:
        sheet.auto_filter.ref = widened(sheet.auto_filter.ref)
    fitted = True
    for table in sheet.tables.values():
        cells = CellRange(table.ref)
        if not cells.min_row <= top <= cells.max_row:
            continue
        if cells.max_col != first - 1 or cells.min_row != layout.header.end or table.tableType:
            fitted = False
            continue
        start = max(each.id for each in table.tableColumns) + 1
        table.tableColumns += [TableColumn(id=at, name=name) for at, name in enumerate(headers, start)]
        table.ref = widened(table.ref)
        if table.autoFilter is not None:
            table.autoFilter.ref = widened(table.autoFilter.ref)
    return fitted
