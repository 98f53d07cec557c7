"""Where a sheet's table is: the role of each row, and the columns with their names."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from algorithms.arrays import Ints
from algorithms.progress import SILENT, Progress
from sheets.cells import text as form
from sheets.cells.arrays import Cells
from sheets.choices import ReadingChoices
from sheets.grid import SheetGrid
from sheets.layout.body import row_roles
from sheets.layout.column_names import distinct_names, header_names, is_russian, letter_name
from sheets.layout.header import Header, find_header
from sheets.layout.neighbours import second_table_column
from sheets.layout.outline import find_outline, with_names_moved_down
from sheets.layout.skipped import REASONS, Role
from tables.table import SkippedRows

_FOOTNOTE_LETTERS = re.compile(r"(?:[a-z]{1,2}|\*+|\d\))(?:, ?(?:[a-z]{1,2}|\d\)))*|")
_LABEL_LENGTH = 80
_SPARSE = 0.1


@dataclass(frozen=True, eq=False)
class SheetLayout:
    grid: SheetGrid
    header: Header
    roles: NDArray[np.uint8]
    # Zero-based positions on the sheet.
    rows: Ints
    columns: tuple[int, ...]
    names: tuple[str, ...]
    # Columns whose names had to be made up.
    unnamed: frozenset[int]
    # Columns with no name that hold only footnote marks or the odd remark.
    margins: tuple[int, ...]
    russian: bool
    # The column where another table starts, to the right of this one.
    neighbour: int | None = None

    def cells(self, column: int) -> Cells:
        rows = self._merged_from[column][self.rows] if column in self._merged_from else self.rows
        return self.grid.cells[:, column][rows]

    def cells_at(self, rows: Ints, columns: Ints) -> Cells:
        """A cell merged over several rows gives its value to each."""
        if self._merged_from:
            rows = rows.copy()
            for column in self._merged_from.keys() & set(np.unique(columns).tolist()):
                rows[columns == column] = self._merged_from[column][rows[columns == column]]
        return self.grid.cells[rows, columns]

    @cached_property
    def _merged_from(self) -> dict[int, Ints]:
        """For each column with cells merged downwards, the row that holds each row's value."""
        found: dict[int, Ints] = {}
        for merge in self.grid.survey.merges:
            if self.header.end <= merge.top < merge.bottom:
                if merge.left not in found:
                    found[merge.left] = np.arange(self.grid.height)
                found[merge.left][merge.top : merge.bottom + 1] = merge.top
        return found

    @cached_property
    def _naming_columns(self) -> list[int]:
        """The columns, from the one whose words best tell rows apart. Names win over codes."""
        sample = self.rows[:: len(self.rows) // 500 + 1]

        def variety(column: int) -> int:
            cells = self.grid.cells[sample, column]
            return sum(min(len(text), 12) for text in set(cells.texts(cells.words)))

        return sorted(range(min(self.grid.width, 30)), key=variety, reverse=True)

    def label(self, row: int) -> str:
        """The row's name, or else its first words."""
        forms = self.grid.cells.forms
        columns = self._naming_columns if row >= self.header.end else sorted(self._naming_columns)
        text = next((self.grid.cells.text(row, at) for at in columns if forms[row, at] == form.WORD), "")
        return text if len(text) <= _LABEL_LENGTH else text[: _LABEL_LENGTH - 1] + "…"

    @cached_property
    def titles(self) -> tuple[str, ...]:
        rows = np.flatnonzero(self.roles == Role.TITLE)[-20:].tolist()
        return tuple(" ".join(self.grid.row_texts(row)) for row in rows)

    @cached_property
    def skipped(self) -> tuple[SkippedRows, ...]:
        """Runs of rows left out for one reason. Each total and heading stands alone, with its label."""
        roles = self.roles
        changes = np.r_[True, roles[1:] != roles[:-1]][: len(roles)]
        starts = np.flatnonzero(changes | np.isin(roles, (Role.TOTAL, Role.HEADING)))
        ends = np.r_[starts[1:], len(roles)][: len(starts)] - 1
        left_out = roles[starts] > Role.HEADER
        runs = []
        for first, last in zip(starts[left_out].tolist(), ends[left_out].tolist(), strict=True):
            role = Role(roles[first])
            label = "" if role == Role.EMPTY else self.label(first)
            runs.append(SkippedRows(self.grid.name, first, last, role.name.lower(), REASONS[role], label))
        return tuple(runs)


def find_layout(grid: SheetGrid, choices: ReadingChoices, progress: Progress = SILENT) -> SheetLayout:
    header = find_header(grid, choices)
    if (neighbour := second_table_column(grid, header)) is not None:
        left = replace(grid, cells=grid.cells[:, :neighbour])
        return replace(find_layout(left, choices, progress), grid=grid, neighbour=neighbour)
    outline = find_outline(grid, header)
    if outline and outline.has_one_label:
        grid = with_names_moved_down(grid, outline)
    roles = row_roles(grid, header, outline, choices, progress)
    rows = np.flatnonzero(roles == Role.DATA)
    in_use = (grid.cells.forms * (roles <= Role.HEADER)[:, None]).max(0, initial=0)
    filled = np.flatnonzero(in_use).tolist()
    margins = tuple(at for at in filled if _is_margin(grid, header, rows, at))
    columns = [at for at in filled if at not in margins]
    names = header_names(grid, header.top, header.end, columns)
    first_rows = [text for row in (*rows[:3].tolist(), 0)[: grid.height] for text in grid.row_texts(row)]
    russian = is_russian(names if any(map(str.isalpha, "".join(names))) else first_rows)
    unnamed = frozenset(column for column, name in zip(columns, names, strict=True) if not name)
    names = [name or letter_name(column, russian) for column, name in zip(columns, names, strict=True)]
    names = distinct_names(names)
    return SheetLayout(grid, header, roles, rows, tuple(columns), tuple(names), unnamed, margins, russian)


def _is_margin(grid: SheetGrid, header: Header, rows: Ints, column: int) -> bool:
    above = [grid.cells.text(row, column) for row in range(header.top, header.end)]
    if not above or not len(rows) or (len(above) == 1 and above[0]):
        return False
    grouped = any(m.left < column <= m.right and header.top <= m.top < header.end for m in grid.survey.merges)
    if any(above) and (grouped or not all(map(_FOOTNOTE_LETTERS.fullmatch, above))):
        return False
    cells = grid.cells[:, column][rows]
    share = cells.filled.mean()
    follows_numbers = column > 0 and header.shape.numeric[column - 1]
    if share < _SPARSE and (follows_numbers or not any(above)) and column > header.shape.numeric.argmax():
        return True
    if not follows_numbers or share > 0.8 or cells.valued.any():
        return False
    return all(_FOOTNOTE_LETTERS.fullmatch(text.strip()) for text in cells.distinct()[1])
