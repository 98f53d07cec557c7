"""A report as plain text."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from messages import Language, Text, msg, plural
from reports.report import Report, ResultTable
from reports.values import cell_texts, figure_text, is_numeric

_WIDEST_CELL = 60
# Users' text must not break a line or drive the terminal.
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]+")


def terminal_lines(
    report: Report, language: Language, *, tables: Sequence[str] = (), row_limit: int = 50
) -> Iterator[str]:
    """The sentences, the figures, and the tables with these ids, or else the main one."""

    def line(text: Text, mark: str = "") -> str:
        return mark + _CONTROL.sub(" ", language(text))

    if report.group is not None:
        yield line(f"== {report.group} ==")
    yield line(report.headline)
    blocks = (
        [line(finding, "- ") for finding in report.findings],
        [line(notice.text, "! " if notice.severity == "warning" else "i ") for notice in report.notices],
        [line(f"{language(figure.label)}: {figure_text(figure, language)}") for figure in report.figures],
    )
    for block in filter(None, blocks):
        yield from ("", *block)
    shown = [table for table in report.tables if table.id in tables] if tables else report.tables[:1]
    for table in shown:
        yield from ("", line(table.title), *_table_lines(table, language, row_limit))
        if table.note is not None:
            yield line(table.note)
    if others := [table.id for table in report.tables if table not in shown]:
        yield from ("", line(msg("Other tables, for --table: {ids}", ids=", ".join(others))))


def _table_lines(table: ResultTable, language: Language, row_limit: int) -> Iterator[str]:
    marked = np.zeros(len(table), dtype=bool) if table.marked is None else table.marked
    # Where not every row fits, those that call for attention are the last to go.
    rows = np.sort(np.argsort(~marked, kind="stable")[:row_limit]).tolist()
    columns = [[" ", " ", *("*" if marked[row] else " " for row in rows)]] if marked.any() else []
    for column in table.columns:
        cells = [_fitted(text) for text in (language(column.label), *cell_texts(column, rows, language))]
        width = max(map(len, cells))
        cells.insert(1, "-" * width)
        columns.append([cell.rjust(width) if is_numeric(column) else cell.ljust(width) for cell in cells])
    for cells_of_row in zip(*columns, strict=True):
        yield "  ".join(cells_of_row).rstrip()
    if rest := len(table) - len(rows):
        text = plural(
            "{count:,} more row is not shown: add “--rows all”.",
            "{count:,} more rows are not shown: add “--rows all”.",
            count=rest,
        )
        yield language(text)


def _fitted(text: str) -> str:
    text = _CONTROL.sub(" ", text)
    return text if len(text) <= _WIDEST_CELL else text[: _WIDEST_CELL - 1] + "…"
