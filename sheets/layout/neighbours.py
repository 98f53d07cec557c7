"""Finds a second table that stands to the right of the first, whose rows have nothing to do with its own."""

import numpy as np

from algorithms.arrays import Ints
from sheets.grid import SheetGrid
from sheets.layout.column_names import header_names
from sheets.layout.header import Header
from tables.name_keys import name_key

_SAMPLE = 200


def second_table_column(grid: SheetGrid, header: Header) -> int | None:
    """Its first column. It follows an empty one, and has names and numbers of its own."""
    filled = np.flatnonzero(grid.cells.forms[header.top :].any(0))
    blocks = np.split(filled, np.flatnonzero(np.diff(filled) > 1) + 1)
    if (
        len(blocks) < 2
        or header.top == header.end
        or (first := _names_column(grid, header, blocks[0])) is None
    ):
        return None
    for block in blocks[1:]:
        own = _names_column(grid, header, block)
        if own is not None and _are_unrelated(grid, header, first, own, filled[filled < block[0]], block):
            return int(block[0])
    return None


def _names_column(grid: SheetGrid, header: Header, block: Ints) -> int | None:
    """The block's column of distinct names, if numbers follow it."""
    cells = grid.cells[header.end : header.end + _SAMPLE, block]
    words, numeric = cells.words.sum(0), cells.valued.sum(0) > cells.words.sum(0)
    for at in range(min(len(block), 2)):
        distinct = len(set(cells.texts((cells.words[:, at], at))))
        if not numeric[at] and distinct >= max(0.9 * words[at], 2) and numeric[at + 1 :].any():
            return int(block[at])
    return None


def _are_unrelated(grid: SheetGrid, header: Header, first: int, own: int, left: Ints, right: Ints) -> bool:
    """Whether one header stands over two lists of names, or the two sides end in different rows."""
    cells = grid.cells[header.end :]
    both = np.flatnonzero(cells[:, first].words & cells[:, own].words)[:_SAMPLE].tolist()
    same = sum(name_key(cells.text(row, first)) == name_key(cells.text(row, own)) for row in both)
    if same >= 0.9 * len(both):
        return False
    names = header_names(grid, header.end - 1, header.end, [first, own])
    if names[0] and name_key(names[0]) == name_key(names[1]):
        return True
    rows = [np.flatnonzero(cells[:, side].valued.any(1)) for side in (left, right)]
    unbroken = all(len(side) and side[0] == 0 and side[-1] == len(side) - 1 for side in rows)
    return unbroken and abs(len(rows[0]) - len(rows[1])) > 2
