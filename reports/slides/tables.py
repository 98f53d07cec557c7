"""Native tables: a table's excerpt, and a heat map as coloured cells."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from messages import Language, msg
from reports.charts import Chart, HeatMap
from reports.excerpts import PrintedTable, printed
from reports.palette import LIGHT_PALETTE, blend, ink_on
from reports.slides.slide import LINE_SPACING, Box, Slide, Words, describe, fill
from reports.slides.template import element
from reports.text_fit import BOLD, CELL_PADDING, column_widths, least_widths, line_count

_SIZES = (14, 13, 12, 11)
_LEAST_SIZE, _FEWEST_ROWS, _MOST_ROWS, _MOST_HEAT_COLUMNS = 9, 5, 16, 16
_MOST_LINES, _MOST_WITH_SPREAD, _LEAST_EASY_SIZE = 3, 7, 12
_MOST_STRETCH = 2.0
# In ems.
_SIDE_MARGIN, _TOP_MARGIN, _INDENT = 0.4, 0.32, 0.8
_NO_STYLE = "{2D5ABB26-0587-4C30-8999-92F81FD0307C}"


@dataclass(frozen=True)
class Fitted:
    table: PrintedTable
    size: float
    widths: list[float]
    # Of the header and of each row.
    heights: list[float]
    # By row and column: a heat map's colours.
    fills: Mapping[tuple[int, int], str] = field(default_factory=dict)

    @property
    def height(self) -> float:
        return sum(self.heights)

    @property
    def lines_in_row(self) -> float:
        """On average, under the header."""
        return (float(np.mean(self.heights[1:])) / self.size - 2 * _TOP_MARGIN) / LINE_SPACING - 1e-9


def fitted_table(slide: Slide, table: PrintedTable, box: Box, *, must: bool = False) -> Fitted | None:
    """In the largest type that holds it, or else with fewer rows. None if it cannot be read in this box."""
    whole = table.first(_MOST_ROWS)
    fewest = min(1 if must else _FEWEST_ROWS, len(whole.rows))
    least = (sum(least_widths(whole.headers, whole.rows)) + sum(_indents(whole))) * slide.widening
    sizes = [size for size in _SIZES if least * size <= box.width] or [_LEAST_SIZE] * must
    shorter = [(size, rows) for size in sizes[-1:] for rows in range(len(whole.rows), fewest - 1, -1)]
    fitted = None
    for size, rows in [*((size, len(whole.rows)) for size in sizes), *shorter]:
        fitted = _measured(slide, whole.first(rows), size, box.width)
        # A size smaller is better than rows that mostly wrap.
        easy = size <= max(sizes[-1], _LEAST_EASY_SIZE) or fitted.lines_in_row < 1.3
        short = max(fitted.heights) < (_MOST_LINES + 1) * LINE_SPACING * size
        if fitted.height <= box.height and easy and (must or short):
            return fitted
    return fitted if must else None


def _indents(table: PrintedTable) -> list[float]:
    """In ems. Text that follows a number stands off from it, or “0.9” and “5” would read as one."""
    pairs = zip((False, *table.numeric), table.numeric, strict=False)
    return [_INDENT * (before and not own) for before, own in pairs]


def _measured(slide: Slide, table: PrintedTable, size: float, width: float) -> Fitted:
    em = size * slide.widening
    indents = _indents(table)
    ems = column_widths(table.headers, table.rows, width / em - sum(indents))
    heights = []
    for position, texts in enumerate((table.headers, *table.rows), -1):
        weight = BOLD if position in (-1, table.focus) else 1
        rooms = (max((room - CELL_PADDING) / weight + 0.01, 0.5) for room in ems)
        heights.append(size * (LINE_SPACING * max(map(line_count, texts, rooms)) + 2 * _TOP_MARGIN))
    return Fitted(table, size, [(each + more) * em for each, more in zip(ems, indents, strict=True)], heights)


def add_table(slide: Slide, fitted: Fitted, box: Box) -> None:
    table = fitted.table
    frame = slide.native.shapes.add_table(1, 1, *slide.emu(*box._replace(height=fitted.height)))
    describe(frame, table.title, f"{table.title}. {table.note}".strip())
    grid = "".join(f'<a:gridCol w="{width}"/>' for width in slide.emu(*fitted.widths))
    columns = range(len(fitted.widths))
    rows = "".join(
        f'<a:tr h="{height}">{"".join(_cell(slide, fitted, row, column) for column in columns)}</a:tr>'
        for row, height in enumerate(slide.emu(*fitted.heights), -1)
    )
    look = f'<a:tblPr firstRow="1"><a:tableStyleId>{_NO_STYLE}</a:tableStyleId></a:tblPr>'
    stock = frame.element.xpath(".//a:tbl")[0]
    stock.getparent().replace(stock, element("a:tbl", f"{look}<a:tblGrid>{grid}</a:tblGrid>{rows}"))


def _cell(slide: Slide, fitted: Fitted, row: int, column: int) -> str:
    """Row -1 is the header."""
    table, heat = fitted.table, fitted.fills.get((row, column))
    muted = bool(fitted.fills) and row >= 0 and column > 0
    words = Words(
        table.headers[column] if row < 0 else table.rows[row][column],
        fitted.size,
        bold=row in (-1, table.focus),
        colour=ink_on(heat) if heat else LIGHT_PALETTE.muted if muted else "tx1",
        align=("ctr" if fitted.fills else "r") if table.numeric[column] else "l",
    )
    margins = _SIDE_MARGIN + _indents(table)[column], _SIDE_MARGIN, _TOP_MARGIN
    left, side, top = slide.emu(*(each * fitted.size for each in margins))
    unruled = "".join(f'<a:ln{edge} w="0"><a:noFill/></a:ln{edge}>' for edge in "LR")
    heavy, light = f'w="15875">{fill("accent1")}', f'w="6350">{fill(LIGHT_PALETTE.blank)}'
    above = 'w="0"><a:noFill/>' if row < 0 else heavy if row == 0 else light
    rules = f"{unruled}<a:lnT {above}</a:lnT><a:lnB {heavy if row < 0 else light}</a:lnB>"
    shade = fill(heat) if heat else fill("accent1", 0.13) if row == table.focus else "<a:noFill/>"
    return (
        f"<a:tc><a:txBody><a:bodyPr/>{slide.paragraph(words)}</a:txBody>"
        f'<a:tcPr marL="{left}" marR="{side}" marT="{top}" marB="{top}" anchor="{"b" if row < 0 else "ctr"}">'
        f"{rules}{shade}</a:tcPr></a:tc>"
    )


def add_heat_map(slide: Slide, chart: Chart, series: HeatMap, box: Box) -> str:
    """Returns what must be added to its caption."""
    values, language = series.values[:, :_MOST_HEAT_COLUMNS], slide.language
    fitted = fitted_table(slide, _heat_table(chart, series, language), box, must=True)
    assert fitted is not None
    # The scale reaches past the largest value, so that the darkest cell can still be read.
    reach = 1.6 * float(np.abs(values[np.isfinite(values)]).max(initial=1e-9))
    fills = {
        (row, column + 1): blend(LIGHT_PALETTE.diverging, 0.5 + values[row, column] / reach / 2)
        for row, column in np.argwhere(np.isfinite(values)).tolist()
        if series.muted is None or not series.muted[row, column]
    }
    stretch = min(_MOST_STRETCH, max(1.0, box.height / fitted.height))
    add_table(slide, replace(fitted, heights=[each * stretch for each in fitted.heights], fills=fills), box)
    shown = len(fitted.table.rows) * values.shape[1]
    cut = msg("The chart shows {drawn:,} of {all:,} values.", drawn=shown, all=series.values.size)
    return language(cut) if shown < series.values.size else ""


def _heat_table(chart: Chart, series: HeatMap, language: Language) -> PrintedTable:
    def text(row: int, column: int) -> str:
        value = series.values[row, column]
        spread = (
            np.nan if series.spread is None or len(names) > _MOST_WITH_SPREAD else series.spread[row, column]
        )
        shown = language.number(value, ".2f") if np.isfinite(value) else ""
        return f"{shown} ±{language.number(spread, '.2f')}" if shown and 0 <= spread < 1 else shown

    names = [printed(name, language) for name in chart.x.categories[:_MOST_HEAT_COLUMNS]]
    rows = tuple(
        (printed(name, language), *(text(row, column) for column in range(len(names))))
        for row, name in enumerate(chart.y.categories)
    )
    corner = " / ".join(filter(None, (printed(axis.title, language) for axis in (chart.y, chart.x))))
    headers, numeric = (corner, *names), (False, *[True] * len(names))
    return PrintedTable(printed(chart.title, language), headers, numeric, rows, None, 0, "")
