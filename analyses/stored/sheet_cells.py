"""A sheet's raw cells, by column."""

from collections.abc import Sequence

import numpy as np

from algorithms.arrays import Floats
from algorithms.progress import Progress
from messages import Problem, msg
from sheets.source import Source

_CELLS_AT_ONCE = 100_000


def stored_rows(source: Source, sheet: str, progress: Progress) -> Sequence[Sequence[object]]:
    if sheet not in source.sheet_names:
        text = msg(
            "The sheet “{sheet}” has been deleted or renamed, and the stored result cannot be opened without "
            "it. Bring it back, or analyse the source file again.",
            sheet=sheet,
        )
        raise Problem("damaged_workbook", text)
    return source.cells[sheet]


def columns_of(rows: Sequence[Sequence[object]], width: int, progress: Progress) -> np.ndarray:
    """`result[column, row]`, cut or filled with None to this width."""
    cells = np.full((len(rows), width), None, dtype=object)
    step = max(1, _CELLS_AT_ONCE // width)
    for start in range(0, len(rows), step):
        progress(start / len(rows))
        block = [[*row[:width], *[None] * (width - len(row))] for row in rows[start : start + step]]
        cells[start : start + step] = block
    return cells.T


def as_numbers(cells: np.ndarray) -> Floats:
    """NaN for an empty cell, and for anything else that is not a number."""
    return np.array([cell if type(cell) in (float, int) else np.nan for cell in cells], dtype=np.float64)
