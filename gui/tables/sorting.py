"""Sorts, searches and copies a result table. No Qt here, so it can run off the window's thread."""

import csv
import html
import io
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.progress import Progress
from messages import Language
from reports.report import Coded, ResultColumn, ResultTable
from reports.values import cell_texts, is_numeric
from tables.name_keys import folded
from tables.table import natural_key

_ROWS_A_STEP = 1000
# HTML takes ten times the room of plain text, and past this is too slow to paste anywhere.
_MOST_FORMATTED_CELLS = 300_000
_TABLE = "<meta charset='utf-8'><table border='1' style='border-collapse:collapse'>"
_NUMBER_CELL = "<td align='right'>"
# Excel reads this style as "text", and would otherwise turn 2020/21 or =1+1 into something else.
_TEXT_CELL = "<td style='mso-number-format:\"\\@\"'>"
# The first rows nearly always show that a column is not empty.
_HEAD_THEN_ALL = (slice(50), slice(None))
_FORMULA_STARTS = ("=", "+", "-", "@")


def without_empty_columns(table: ResultTable) -> ResultTable:
    """The same object where none is empty. A table with no rows keeps its headers."""
    kept = tuple(column for column in table.columns if column.edits or _has_values(column))
    return table if len(kept) in (0, len(table.columns)) or not len(table) else replace(table, columns=kept)


def _has_values(column: ResultColumn) -> bool:
    values = column.values
    if isinstance(values, Coded):
        parts = (values.codes[part] for part in _HEAD_THEN_ALL)
        return any(values.labels[code] for codes in parts for code in np.unique(codes[codes >= 0]).tolist())
    if is_numeric(column):
        return any(np.isfinite(np.asarray(values)[part]).any() for part in _HEAD_THEN_ALL)
    return any(values)


def arranged(
    table: ResultTable, search: str, sort_by: str | None, descending: bool, language: Language
) -> Ints:
    """The rows whose text holds `search`, in order. Missing values come last either way."""
    rows = np.arange(len(table))
    if wanted := folded(search):
        found = np.zeros(len(table), dtype=bool)
        for column in table.columns:
            if not is_numeric(column):
                codes, texts = _texts(column, language)
                found |= np.array([*(wanted in text for text in texts), False])[codes]
        rows = rows[found]
    if sort_by is None:
        return rows
    keys = _sort_keys(table.column(sort_by), language)[rows]
    return rows[np.argsort(-keys if descending else keys, kind="stable")]


def _texts(column: ResultColumn, language: Language) -> tuple[Ints, list[str]]:
    values = column.values
    if isinstance(values, Coded):
        return values.codes, [folded(language(label)) for label in values.labels]
    return np.arange(len(values)), [folded(text) for text in cell_texts(column, range(len(values)), language)]


def _sort_keys(column: ResultColumn, language: Language) -> Floats:
    if is_numeric(column):
        return np.asarray(column.values, dtype=float)
    codes, texts = _texts(column, language)
    ranks = {
        text: float(rank)
        for rank, text in enumerate(
            sorted(set(texts) - {""}, key=lambda text: natural_key(text.removeprefix("=")))
        )
    }
    return np.array([*(ranks.get(text, np.nan) for text in texts), np.nan])[codes]


def clipboard_forms(
    columns: Sequence[ResultColumn], rows: Ints, language: Language, progress: Progress
) -> tuple[str, str | None]:
    """The cells under their headers, as tab-separated text and as the HTML that Excel and Word prefer."""
    numeric = [is_numeric(column) for column in columns]
    openings = [_NUMBER_CELL if number else _TEXT_CELL for number in numeric]
    row_template = "<tr>" + "".join(f"{opening}{{}}</td>" for opening in openings) + "</tr>"
    formatted = len(rows) * len(columns) <= _MOST_FORMATTED_CELLS
    headers = [language(column.label) for column in columns]
    plain = io.StringIO()
    writer = csv.writer(plain, dialect="excel-tab")
    writer.writerow(map(_inert, headers))
    marked = [
        f"{_TABLE}<tr>",
        *(f"{_TEXT_CELL}<b>{html.escape(header)}</b></td>" for header in headers),
        "</tr>",
    ]
    for start in range(0, len(rows), _ROWS_A_STEP):
        progress(start / len(rows))
        batch = rows[start : start + _ROWS_A_STEP].tolist()
        cells = [
            _bare(cell_texts(column, batch, language), language)
            if number
            else cell_texts(column, batch, language)
            for column, number in zip(columns, numeric, strict=True)
        ]
        writer.writerows(_by_row(cells, numeric, _inert))
        if formatted:
            marked += (row_template.format(*row) for row in _by_row(cells, numeric, html.escape))
    return plain.getvalue(), "".join([*marked, "</table>"]) if formatted else None


def _by_row(
    cells: list[list[str]], numeric: list[bool], guard: Callable[[str], str]
) -> Iterator[tuple[str, ...]]:
    guarded = (texts if number else map(guard, texts) for texts, number in zip(cells, numeric, strict=True))
    return zip(*guarded, strict=True)


def _bare(numbers: list[str], language: Language) -> list[str]:
    return "\n".join(numbers).replace("−", "-").replace(language.thousands_mark, "").split("\n")


def _inert(text: str) -> str:
    return f"'{text}" if text.startswith(_FORMULA_STARTS) else text
