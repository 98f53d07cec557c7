"""The part of a table or of a chart that fits a printed page or a slide."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np

from algorithms.arrays import Floats, Ints
from messages import Language, Text, msg, plural
from reports.charts import Bars, Chart, Guide, HeatMap, Line, Points, Series
from reports.report import ResultColumn, ResultTable
from reports.text_fit import least_widths
from reports.values import cell_texts, is_numeric, without_controls

_USUAL_ROWS, _WHOLE_TABLE, _MOST_ROWS, _MOST_PEOPLE, _MOST_COLUMNS = 12, 25, 40, 1_000, 8
_LONGEST_CELL = 400
# In ems, with every cell wrapped. It leaves a page some room for names.
_WIDEST = 48
_LEFT_OUT = "…"


def printed(text: Text | None, language: Language) -> str:
    """In the reader's language, without the characters that Office files cannot hold."""
    return "" if text is None else without_controls(language(text)).replace("\t", " ").strip()


@dataclass(frozen=True)
class PrintedTable:
    title: str
    headers: tuple[str, ...]
    numeric: tuple[bool, ...]
    rows: tuple[tuple[str, ...], ...]
    # The position among `rows` of the unit in focus.
    focus: int | None
    rows_left_out: int
    note: str
    # For each of `rows`, its turn to be kept. Empty: from the top.
    turns: tuple[int, ...] = ()

    def rest(self, language: Language) -> str:
        text = plural(
            "{count:,} more row is in the workbook.",
            "{count:,} more rows are in the workbook.",
            count=self.rows_left_out,
        )
        return language(text) if self.rows_left_out else ""

    def footnote(self, language: Language) -> str:
        return f"{self.note} {self.rest(language)}".strip()

    def narrowed(self, columns: int) -> "PrintedTable":
        rows = tuple(row[:columns] for row in self.rows)
        return replace(self, headers=self.headers[:columns], numeric=self.numeric[:columns], rows=rows)

    def first(self, most: int) -> "PrintedTable":
        turns = self.turns or range(len(self.rows))
        kept = sorted(_first_and_focus(np.argsort(turns).tolist(), most, self.focus))
        return replace(
            self,
            turns=tuple(turns[row] for row in kept),
            rows=tuple(self.rows[row] for row in kept),
            focus=None if self.focus is None else kept.index(self.focus),
            rows_left_out=self.rows_left_out + len(self.rows) - len(kept),
        )


def table_excerpt(table: ResultTable, language: Language) -> PrintedTable | None:
    rows = _printed_rows(table)
    chosen = [table.column(name) for name in table.excerpt.columns] or table.columns
    cells = ((column, [_cell(text) for text in cell_texts(column, rows, language)]) for column in chosen)
    filled = [(column, texts) for column, texts in cells if any(texts)][:_MOST_COLUMNS]
    while not table.excerpt.columns and len(filled) > 2 and _width(filled, language) > _WIDEST:
        filled.pop()
    if not filled:
        return None
    return PrintedTable(
        printed(table.title, language),
        tuple(_cell(language(column.label)) for column, _ in filled),
        tuple(is_numeric(column) for column, _ in filled),
        tuple(zip(*(texts for _, texts in filled), strict=True)),
        rows.index(table.focus_row) if table.focus_row in rows else None,
        len(table) - len(rows),
        printed(table.note, language),
        () if table.excerpt.priority is None else tuple(map(table.excerpt.priority.tolist().index, rows)),
    )


def extremes_first(values: Floats) -> Ints:
    """Positions, from the value furthest from 0. The largest of each sign leads, as a sentence names both."""
    order = np.argsort(-np.abs(values), kind="stable")
    leading = [row for sign in (1, -1) for row in order[sign * values[order] > 0][:1]]
    return order[np.argsort(~np.isin(order, leading), kind="stable")]


def _width(columns: Sequence[tuple[ResultColumn, list[str]]], language: Language) -> float:
    rows = list(zip(*(texts for _, texts in columns), strict=True))
    return sum(least_widths([language(column.label) for column, _ in columns], rows))


def _printed_rows(table: ResultTable) -> list[int]:
    if table.personal:
        # A named list is for acting on, so it is not cut to a slide's length.
        marked = [] if table.marked is None else np.flatnonzero(table.marked).tolist()
        return list((marked or range(len(table)))[:_MOST_PEOPLE])
    if table.excerpt.rows is not None:
        return list(table.excerpt.rows[:_MOST_ROWS].tolist())
    # A reader looks for their own faculty, so a table that fits a page stays whole.
    most = len(table) if len(table) <= _WHOLE_TABLE else _USUAL_ROWS
    order = range(len(table)) if table.excerpt.priority is None else table.excerpt.priority.tolist()
    return sorted(_first_and_focus(order, most, table.focus_row))


def _first_and_focus(order: Sequence[int], most: int, focus: int | None) -> list[int]:
    rows = list(order[:most])
    return rows if focus is None or focus in rows else [*rows[:-1], focus]


def _cell(text: str) -> str:
    words = " ".join(
        part for part in without_controls(text).replace("\n", " ").replace("\t", " ").split(" ") if part
    )
    words = words.replace("± ", "±\u00a0")
    return words if len(words) <= _LONGEST_CELL else words[: _LONGEST_CELL - 1] + "…"


def chart_excerpt(chart: Chart, most: int) -> Chart:
    """A chart with a row for each name, cut to the `most` rows that can be read. Its caption then says so."""
    count = len(chart.y.categories)
    # The gap would take the room of one more row.
    if count <= most + 1:
        return chart
    kept = _kept_rows(chart, most)
    cut = msg("The chart shows {shown:,} of {all:,} rows.", shown=len(kept), all=count)
    # An empty row stands wherever some are left out, or distant rows would seem to be neighbours.
    rows = np.union1d(kept, kept[:-1] + 1)
    names = tuple(chart.y.categories[row] if row in kept else _LEFT_OUT for row in rows)
    return replace(
        chart,
        y=replace(chart.y, categories=names),
        series=tuple(_on_rows(series, rows, kept, count) for series in chart.series),
        caption=cut if chart.caption is None else msg("{first} {second}", first=chart.caption, second=cut),
    )


def _kept_rows(chart: Chart, most: int) -> Ints:
    """Those in focus, the ends of a waterfall, and the first and the last few: rows are mostly in order."""
    count = len(chart.y.categories)
    focus: list[int] = []
    for series in chart.series:
        if series.tone == "focus" and isinstance(series, Bars):
            focus += [
                row for row in extremes_first(series.values).tolist() if np.isfinite(series.values[row])
            ]
        elif series.tone == "focus" and isinstance(series, Points):
            focus += np.round(series.y[np.isfinite(series.y)]).astype(int).tolist()
    beside = [row + step for row in focus[:1] for step in (-1, 1)]
    ends = (row for step in range(most) for row in (2 * step, count - 1 - step, 2 * step + 1))
    wanted = dict.fromkeys([*focus, 0, count - 1, *beside, *ends])
    return np.sort([row for row in wanted if 0 <= row < count][:most])


def _on_rows(series: Series, rows: Ints, kept: Ints, count: int) -> Series:
    """Those of `rows` that are not among `kept` stay empty."""
    if isinstance(series, Bars | HeatMap):
        parts = _taken(series, rows)
        for name in parts.keys() & {"values", "low", "high", "spread"}:
            parts[name] = parts[name].astype(float)
            parts[name][~np.isin(rows, kept)] = np.nan
        return replace(series, **parts)
    if isinstance(series, Points | Line):
        known = np.isfinite(series.y)
        row = np.where(known, np.clip(np.round(series.y), 0, count - 1), 0).astype(np.int64)
        taken = np.flatnonzero(np.isin(row, kept) | ~known)
        moved = (series.y - row + np.searchsorted(rows, row))[taken]
        return replace(replace(series, **_taken(series, taken)), y=moved)
    if isinstance(series, Guide) and series.y is not None:
        return replace(series, y=float(np.searchsorted(rows, series.y)) - 0.5)
    return series


def _taken(series: Series, rows: Ints) -> dict[str, Any]:
    """The series' values for these of its points or bars. A printed chart has no use for links."""
    parts: dict[str, Any] = {}
    for field in fields(series):
        value = getattr(series, field.name)
        if field.name == "link":
            parts["link"] = None
        elif isinstance(value, np.ndarray):
            parts[field.name] = value[rows]
        elif isinstance(value, Sequence) and not isinstance(value, str) and len(value):
            parts[field.name] = [value[row] for row in rows.tolist()]
    return parts
