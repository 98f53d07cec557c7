"""Which row of which sheet each result belongs beside."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Bools, Ints
from messages import Language
from reports.report import Report
from reports.workbook.cells import Cell, plain_cells
from reports.workbook.listing import listed
from tables.table import Table


@dataclass(frozen=True)
class AddedColumn:
    header: str
    # A Python format spec, as in a result column.
    format: str
    # By zero-based row of the sheet.
    cells: dict[int, Cell]


def added_columns(
    reports: Sequence[Report], table: Table, sheet: str, language: Language
) -> list[AddedColumn]:
    """For the sheet that the table's addresses call `sheet`. Empty if none of its rows has a result."""
    sheet_rows, rows = _fed_rows(table, sheet)
    # A row of a wide panel feeds a row for each period, so it gets its columns once for each.
    by_period = table.period_column is not None and not _stands_once(sheet_rows).all()
    labels = table.column(table.period_column or "").labels if by_period else None
    periods = np.full(len(rows), -1) if labels is None else labels.codes[rows]
    # A row that many share, such as a faculty's in a joined list, has no result of its own.
    own = np.flatnonzero(_stands_once(sheet_rows * (periods.max(initial=0) + 2) + periods))
    own = own[np.argsort(periods[own], kind="stable")]
    found: dict[tuple[str, int], AddedColumn] = {}
    for result in (each for report in reports for each in report.tables if each.beside_source):
        if result.source_rows is None:
            continue
        # The last place is for the results that have no row, which is written as -1.
        positions = np.full(len(table) + 1, -1)
        positions[result.source_rows] = np.arange(len(result.source_rows))
        here = own[positions[rows[own]] >= 0]
        placed = np.column_stack([periods[here], sheet_rows[here], positions[rows[here]]]).tolist()
        for column in (each for each in result.columns if placed and each.id in result.beside_source):
            header, cells = language(column.label), plain_cells(listed(column, language).cells, slice(None))
            for period, sheet_row, at in placed:
                if (cell := cells[at]) not in (None, "") and cell == cell:
                    if (key := (column.id, period)) not in found:
                        title = header if labels is None else f"{header}, {labels.names[period]}"
                        found[key] = AddedColumn(title, column.format, {})
                    found[key].cells[sheet_row] = cell
    return list(found.values())


def _stands_once(values: Ints) -> Bools:
    _, kinds, counts = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray(counts[kinds] == 1)


def _fed_rows(table: Table, sheet: str) -> tuple[Ints, Ints]:
    """Each row of the sheet with each row of the table that holds a value of it."""
    places = {(id(table.sheets), id(table.source_rows)): (table.sheets, table.source_rows)}
    for column in table.columns:
        sheets = table.sheets if column.sheets is None else column.sheets
        rows = table.source_rows if column.source_rows is None else column.source_rows
        places[id(sheets), id(rows)] = (sheets, rows)
    pairs = [np.empty(0, dtype=np.int64)]
    for sheets, rows in places.values():
        if sheet in sheets.names:
            fed = np.flatnonzero(sheets.codes == sheets.names.index(sheet))
            pairs.append(rows[fed].astype(np.int64) * len(table) + fed)
    return np.divmod(np.unique(np.concatenate(pairs)), len(table))
