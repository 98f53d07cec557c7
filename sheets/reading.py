"""Reads a source into a typed table."""

from itertools import zip_longest
from typing import Any

import numpy as np

from algorithms.progress import SILENT, Progress
from sheets.choices import ReadingChoices
from sheets.source import Source
from sheets.table import Column, Labels, Table

__all__ = ["ReadingChoices", "read_table"]


def read_table(source: Source, choices: ReadingChoices, progress: Progress = SILENT) -> Table:
    sheet = choices.sheet or source.sheet_names[0]
    top = (choices.header_row or 1) - 1
    rows = source.cells[sheet][top:]
    columns = tuple(_column(index, cells) for index, cells in enumerate(zip_longest(*rows)))
    count = len(rows) - 1
    return Table(source.name, columns, np.arange(count) + top + 1, Labels(np.zeros(count, int), (sheet,)))


def _number(cell: Any) -> float:
    try:
        return float(cell)
    except (TypeError, ValueError):
        return np.nan


def _column(index: int, cells: tuple[Any, ...]) -> Column:
    name = str(cells[0]).strip()
    texts = ["" if cell is None else str(cell).strip().removesuffix(".0") for cell in cells[1:]]
    texts = ["" if text in ("-", "..", "n/a", "NA", "nan") else text for text in texts]
    numbers = np.array([_number(text) for text in texts])
    strays = tuple((row, text) for row, text in enumerate(texts) if text and np.isnan(numbers[row]))
    period = name.casefold() in ("year", "год", "period")
    if len(strays) <= np.isfinite(numbers).sum() and not period:
        return Column(name, "number", numbers, strays=strays, origin=index)
    names = {text: code for code, text in enumerate(dict.fromkeys(filter(None, texts)))}
    labels = Labels(np.array([names.get(text, -1) for text in texts]), tuple(names))
    return Column(name, "period" if period else "text", numbers, labels, origin=index)
