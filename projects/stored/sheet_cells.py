"""A stored sheet's cells, exactly as they stand in the file."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from algorithms.arrays import Floats
from algorithms.progress import Progress
from messages import Problem, msg
from sheets.source import Source

_CELLS_AT_ONCE = 50_000


def stored_rows(source: Source, sheet: str, progress: Progress) -> Iterator[list[object]]:
    if sheet not in source.sheet_names:
        text = msg(
            "The sheet “{sheet}” has been deleted or renamed, and the stored result cannot be opened without "
            "it. Bring it back, or analyse the source file again.",
            sheet=sheet,
        )
        raise Problem("damaged_workbook", text)
    return source.raw_rows(sheet, progress)


def blocks(rows: Iterator[list[object]], width: int) -> Iterator[np.ndarray]:
    """A few thousand rows at a time, cut or filled with None to this width."""
    while batch := list(islice(rows, max(1, _CELLS_AT_ONCE // width))):
        even = [row if len(row) == width else [*row[:width], *[None] * (width - len(row))] for row in batch]
        yield np.array(even, dtype=object)


def as_numbers(cells: np.ndarray) -> Floats:
    """NaN for an empty cell, and for anything else that is not a number."""
    numbers = cells.ravel().tolist()
    if not set(map(type, numbers)) <= {float, int, type(None)}:
        numbers = [cell if type(cell) in (float, int) else None for cell in numbers]
    return np.array(numbers, dtype=np.float64).reshape(cells.shape)
