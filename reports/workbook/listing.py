"""A header with rows under it: widths, number formats, filter, frozen panes and print set-up."""

import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from xlsxwriter.utility import xl_rowcol_to_cell

from algorithms.arrays import Bools, Floats, Ints
from messages import Language, Text
from messages.language import FOUR_DIGITS, decimals_for_four_digits
from reports.report import Coded, ResultColumn
from reports.values import is_numeric
from reports.workbook.book import INK, RULE, Book, Sheet, Style
from reports.workbook.cells import Body, BodyColumn, Cells, Repeated, plain_cells

HEADER: Style = {
    "bold": True,
    "font_color": "white",
    "bg_color": INK,
    "text_wrap": True,
    "valign": "top",
    "left": 1,
    "left_color": "white",
}
LINE_HEIGHT = 15
_CELL: Style = {"bottom": 1, "bottom_color": RULE, "valign": "top"}
_NARROWEST, _WIDEST = 9, 56
# In characters: what fits across A4 upright, and across it on its side while still legible.
_PORTRAIT_WIDTH, _LANDSCAPE_WIDTH = 105, 230
_MOST_LINES = 8
# LibreOffice is several times slower to open a workbook that repeats a column on dozens of sheets.
_SHEETS_WITH_REPEATED_NAMES = 20
_SAMPLE = 2_000


@dataclass(frozen=True, eq=False)
class Listed:
    header: Text
    cells: Cells
    # A Python format spec, as in a result column.
    format: str = ""
    formula: str | None = None


def listed(column: ResultColumn, language: Language, formula: str | None = None) -> Listed:
    values = column.values
    cells: Cells
    if isinstance(values, Coded):
        labels: list[str | float] = [language(label) for label in values.labels]
        for code, name in enumerate(values.ids or ()):
            if not isinstance(name, str | bool) and labels[code] == f"{name:.15g}":
                labels[code] = name
        cells = Repeated(values.codes, labels)
    elif is_numeric(column):
        cells = np.asarray(values, dtype=np.float64)
    else:
        cells = [language(text) for text in values]
    return Listed(column.label, cells, column.format, formula)


def add_listing(
    book: Book, sheet: Sheet, header_row: int, columns: Sequence[Listed], marked: Bools | None = None
) -> list[int]:
    """Returns the columns' widths, in characters."""
    widths, styles, header_lines = [], [], 1
    for position, column in enumerate(columns):
        header = book.language(column.header)
        style, content_width = _look(column)
        # A header may wrap, but not inside a word, and leaves room for the filter button.
        header_width = max(max(map(len, header.split()), default=0), min(len(header), 5 + len(header) // 3))
        width = min(_WIDEST, max(_NARROWEST, content_width + 3, round(header_width * 1.1) + 4))
        header_lines = max(header_lines, len(textwrap.wrap(header[:500], width - 3)))
        sheet.set_column(position, position, width)
        aligned = {name: style[name] for name in ("align", "indent") if name in style}
        book.write(sheet, header_row, position, header, HEADER, aligned)
        widths.append(width)
        styles.append(style)
        if column.format.endswith(FOUR_DIGITS):
            _show_four_digits(book, sheet, header_row + 1, position, column)
    # The last line is left to the filter buttons.
    sheet.set_row(header_row, LINE_HEIGHT * (min(header_lines, _MOST_LINES) + 0.8))
    height = len(columns[0].cells)
    lines = [_lines(c.cells) for c, style in zip(columns, styles, strict=True) if style.get("text_wrap")]
    heights = LINE_HEIGHT * np.clip(np.max(lines, axis=0), 1, _MOST_LINES) if lines else None
    body = Body(header_row + 1, [BodyColumn(c.cells, c.formula) for c in columns], marked, heights)
    book.add_body(sheet, body, styles)
    sheet.autofilter(header_row, 0, header_row + height, len(columns) - 1)
    sheet.hide_gridlines(2)
    sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
    sheet.repeat_rows(header_row)
    names = next((i + 1 for i, style in enumerate(styles[:2]) if style["align"] == "left"), 0)
    sheet.freeze_panes(header_row + 1, names if sum(widths) > _PORTRAIT_WIDTH * 1.5 else 0)
    if sum(widths) > _PORTRAIT_WIDTH:
        sheet.set_landscape()
    sheet.fit_to_pages(1 + sum(widths) // _LANDSCAPE_WIDTH, 0)
    if names and sum(widths) >= _LANDSCAPE_WIDTH and sheet.index < _SHEETS_WITH_REPEATED_NAMES:
        sheet.repeat_columns(0, names - 1)
    return widths


def number_format(spec: str) -> str:
    """Excel's format for a Python spec of the form [+][,].N(f|%). Any other is "General"."""
    parts = re.fullmatch(r"(\+?)(,?)(?:\.(\d+)([f%]))?", spec)
    if parts is None or not spec:
        return "General"
    sign, grouped, decimals, kind = parts.groups()
    digits = ("#,##0" if grouped else "0") + ("." + "0" * int(decimals) if int(decimals or 0) else "")
    digits += "%" if kind == "%" else ""
    return f"+{digits};-{digits};{digits}" if sign else digits


def _four_digit_specs(column: Listed) -> dict[int, str]:
    """By number of decimals, from the fewest, the formats that the column's cells need."""
    sign, values = column.format.removesuffix(FOUR_DIGITS), np.unique(np.asarray(column.cells, dtype=float))
    needed = map(decimals_for_four_digits, values.tolist())
    return {decimals: f"{sign},.{decimals}f" for decimals in sorted({0, *needed})}


def _show_four_digits(book: Book, sheet: Sheet, top: int, position: int, column: Listed) -> None:
    """Excel has no format for significant digits, so rules choose each cell's decimals, even after a sort."""
    cell = xl_rowcol_to_cell(top, position)
    rounded = f"ROUND({cell},MAX(0,3-INT(LOG10(ABS({cell})+1E-30))))"
    for decimals, spec in list(_four_digit_specs(column).items())[:-1]:
        rule = {
            "type": "formula",
            "criteria": f"=ROUND({rounded},{decimals})={rounded}",
            "format": book.style({"num_format": number_format(spec)}),
            "stop_if_true": True,
        }
        sheet.conditional_format(top, position, top + len(column.cells) - 1, position, rule)


def _look(column: Listed) -> tuple[Style, int]:
    """A column's style, and the width of its longest cell."""
    cells = column.cells
    if isinstance(cells, np.ndarray):
        known = cells[np.isfinite(cells)]
        spec = column.format or _plain_spec(known)
        if spec.endswith(FOUR_DIGITS):
            spec = list(_four_digit_specs(column).values())[-1]
        ends = [known.min(), known.max()] if len(known) else []
        width = max((len(format(end, spec)) if spec else 11 for end in ends), default=0)
        return {**_CELL, "align": "right", "num_format": number_format(spec)}, width
    sample = plain_cells(cells, slice(0, None, 1 + len(cells) // _SAMPLE))
    texts = [cell for cell in sample if isinstance(cell, str)]
    numbers = [cell for cell in sample if cell is not None and not isinstance(cell, str)]
    width = round(1.08 * max(map(len, texts), default=0))
    width = max(width, max((len(f"{number:.10g}") for number in numbers), default=0))
    # The text format keeps "2020/21" or "=1+1" as text when someone edits the cell.
    shown = "General" if numbers or column.formula else "@"
    align = {"align": "right"} if numbers else {"align": "left", "indent": 1}
    return {**_CELL, **align, "num_format": shown, "text_wrap": width + 3 > _WIDEST}, width


def _lines(cells: Cells) -> Ints:
    """How many lines each text takes in a column of the greatest width."""
    if isinstance(cells, Repeated):
        return np.append(_lines(cells.cells), 1)[cells.codes]
    return np.array([1 + len(str(cell)) // (_WIDEST - 2) for cell in cells], dtype=np.int64)


def _plain_spec(known: Floats) -> str:
    """As many decimals as the numbers have, up to about five significant digits; "" for extreme sizes."""
    sizes = np.abs(known[known != 0])
    if not len(sizes):
        return ".0f"
    usual = float(np.median(sizes[:: 1 + len(sizes) // _SAMPLE]))
    if sizes.max() >= 1e15 or usual < 1e-5:
        return ""
    most = max(1, 4 - int(np.floor(np.log10(usual))))
    exact = (d for d in range(most) if np.allclose(sizes, np.round(sizes, d), rtol=1e-12, atol=0))
    return f".{next(exact, most)}f"
