"""Long columns as sheet XML, many rows at a time.

XlsxWriter spends several microseconds of Python on a cell, which is most of a large save. So it lays out the
workbook, and the rows under each header are written here.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from algorithms.arrays import Bools, Floats, Ints
from reports.values import without_controls

LONGEST_TEXT = 32_767
# Stands for the row's own number in a formula.
THIS_ROW = "\0"
_CELLS_AT_ONCE, _LEAST_ROWS = 20_000, 20
# Values that stand so many times on average are each written out once, and then looked up.
_REPEATS = 8
_EXCEL_ESCAPE = re.compile("_(?=x[0-9A-Fa-f]{4}_)")

Cell: TypeAlias = str | float | None


@dataclass(frozen=True, eq=False)
class Repeated:
    """`cells[codes[row]]`, or nothing where the code is -1."""

    codes: Ints
    cells: Sequence[Cell]

    def __len__(self) -> int:
        return len(self.codes)


Cells: TypeAlias = Floats | Repeated | Sequence[Cell]


@dataclass(frozen=True, eq=False)
class BodyColumn:
    cells: Cells
    # With one, `cells` are its cached values.
    formula: str | None = None


def writable(text: str) -> str:
    """The text without what a cell cannot hold."""
    text = without_controls(text)
    if len(text) * 2 <= LONGEST_TEXT:
        return text
    # Excel counts UTF-16 units.
    return text.encode("utf-16-le")[: 2 * LONGEST_TEXT].decode("utf-16-le", errors="ignore")


@dataclass(frozen=True, eq=False)
class Body:
    """The rows of a sheet from `first_row`, which is zero-based, to its end."""

    first_row: int
    columns: Sequence[BodyColumn]
    marked: Bools | None = None
    # In points. Excel fits rows to wrapped text on opening, but LibreOffice does not.
    heights: Ints | None = None

    def __len__(self) -> int:
        return len(self.columns[0].cells)


def row_batches(body: Body, styles: Sequence[Sequence[str]]) -> Iterator[tuple[int, str]]:
    """How many rows, and their XML. `styles` has each column's style id for plain rows, then for marked."""
    prepared = []
    for column in body.columns:
        prepared.append(_slot(column, body.first_row))
        # A wide table takes long to prepare, and the save may be cancelled meanwhile.
        yield 0, ""
    slots, readers = zip(*prepared, strict=True)
    opening, heights = '<row r="%s">', body.heights
    if heights is not None:
        opening, readers = '<row r="%s" ht="%s">', (lambda part: heights[part].tolist(), *readers)
    plain, lit = (
        opening + "".join(f'<c s="{s}"{slot}</c>' for s, slot in zip(ids, slots, strict=True)) + "</row>"
        for ids in styles
    )
    step = max(_LEAST_ROWS, _CELLS_AT_ONCE // len(slots))
    for start in range(0, len(body), step):
        part = slice(start, min(start + step, len(body)))
        numbers = range(body.first_row + part.start + 1, body.first_row + part.stop + 1)
        rows = zip(numbers, *(read(part) for read in readers), strict=True)
        marks = [False] * len(numbers) if body.marked is None else body.marked[part].tolist()
        text = "".join([(lit if mark else plain) % row for mark, row in zip(marks, rows, strict=True)])
        yield len(numbers), text.replace("<v>nan</v>", "")


def _slot(column: BodyColumn, first_row: int) -> tuple[str, Callable[[slice], list[Any]]]:
    """The template of a cell after its style, and what fills it for a run of rows."""
    cells = column.cells
    if column.formula is not None:
        pieces = _escaped(column.formula).split(THIS_ROW)

        def formulas(part: slice) -> list[str]:
            numbered = enumerate(plain_cells(cells, part), first_row + part.start + 1)
            return [_formula(str(row).join(pieces), value) for row, value in numbered]

        return "%s", formulas
    if isinstance(cells, np.ndarray):
        return _number_slot(cells)
    if isinstance(cells, Repeated) and len(cells.cells) * _REPEATS <= len(cells):
        lookup = np.array([*map(_content, cells.cells), ">"], dtype=object)
        return "%s", lambda part: lookup[cells.codes[part]].tolist()
    return "%s", lambda part: [_content(cell) for cell in plain_cells(cells, part)]


def _number_slot(cells: Floats) -> tuple[str, Callable[[slice], list[Any]]]:
    """Finding a float's shortest digits is the dearest part of a save, so it is avoided where it can be."""
    distinct = np.unique(cells)
    if len(distinct) * _REPEATS <= len(cells):
        lookup = np.array([*map(_content, distinct.tolist())], dtype=object)
        return "%s", lambda part: lookup[np.searchsorted(distinct, cells[part])].tolist()

    def numbers(part: slice) -> list[Any]:
        values = np.where(np.abs(cells[part]) < 1e308, cells[part], np.nan)
        whole, mixed = (values == np.floor(values)) & (np.abs(values) < 1e15), values.astype(object)
        mixed[whole] = values[whole].astype(np.int64)
        return list(mixed.tolist())

    return "><v>%r</v>", numbers


def plain_cells(cells: Cells, part: slice) -> list[Any]:
    if isinstance(cells, np.ndarray):
        return list(np.where(np.abs(cells[part]) < 1e308, cells[part], np.nan).tolist())
    if isinstance(cells, Repeated):
        return [None if code < 0 else cells.cells[code] for code in cells.codes[part].tolist()]
    return list(cells[part])


def _content(cell: Cell) -> str:
    if not isinstance(cell, str):
        return f"><v>{float(cell)!r}</v>" if cell is not None and abs(cell) < 1e308 else ">"
    return f' t="inlineStr"><is><t xml:space="preserve">{_text(cell)}</t></is>' if cell else ">"


def _formula(formula: str, value: Cell) -> str:
    if not isinstance(value, str):
        return ">" if value is None or value != value else f"><f>{formula}</f><v>{value!r}</v>"
    return f' t="str"><f>{formula}</f><v>{_text(value)}</v>' if value else ">"


def _text(text: str) -> str:
    if len(text) * 2 > LONGEST_TEXT or not text.isprintable():
        text = writable(text)
    return _escaped(_EXCEL_ESCAPE.sub("_x005F_", text) if "_x" in text else text)


def _escaped(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
