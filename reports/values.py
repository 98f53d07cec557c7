"""Result cells and figures as text for people."""

import math
from collections.abc import Iterable

import numpy as np

from messages import Language, Message, Text
from reports.report import Coded, Figure, ResultColumn

MISSING_FIGURE = "—"


def display(value: Text | float | None, spec: str, language: Language) -> str:
    """A missing value is "". An infinite one counts as missing."""
    if isinstance(value, str | Message):
        return language(value)
    if value is None or not math.isfinite(value):
        return ""
    return language.number(value, spec)


def cell_text(column: ResultColumn, row: int, language: Language) -> str:
    values = column.values
    if isinstance(values, Coded):
        code = values.codes[row]
        return "" if code < 0 else language(values.labels[code])
    return display(values[row], column.format, language)


def cell_texts(column: ResultColumn, rows: Iterable[int], language: Language) -> list[str]:
    return [cell_text(column, row, language) for row in rows]


def figure_text(figure: Figure, language: Language) -> str:
    shown = figure.value if figure.text is None else figure.text
    return display(shown, figure.format, language) or MISSING_FIGURE


def is_numeric(column: ResultColumn) -> bool:
    return isinstance(column.values, np.ndarray) and column.values.dtype.kind in "fiu"
