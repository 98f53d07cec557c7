"""Sorts the rows under a header into data, totals, headings, notes and the rest."""

import re

import numpy as np
from numpy.typing import NDArray

from algorithms.arrays import Bools, Ints
from algorithms.progress import Progress
from sheets.cells import text as form
from sheets.cells.numbering import CHUNK, chunks
from sheets.choices import ReadingChoices
from sheets.grid import SheetGrid
from sheets.layout.header import NOTE, Header, is_run_of_years
from sheets.layout.outline import Outline
from sheets.layout.row_names import RowNames
from sheets.layout.skipped import Role
from sheets.layout.totals import rows_under_aggregates, total_rows
from tables.name_keys import name_key

_NUMBERING_LABEL = re.compile(r".*(?:граф|столб|column).*|[АБВ]", re.IGNORECASE)
_MAXIMUM_LABEL = re.compile(
    r"(?:points possible|possible points|out of|full marks|max(?:imum|\.)? (?:points|score|marks?|grade)"
    r"|макс(?:\.|имальн\w+|имум)? ?(?:балл\w*|оценка)):?",
    re.IGNORECASE,
)
_LONG_LABEL = 60


def row_roles(
    grid: SheetGrid, header: Header, outline: Outline | None, choices: ReadingChoices, progress: Progress
) -> NDArray[np.uint8]:
    """A `Role` for each row of the sheet."""
    body = _Body(grid, header, progress.part(0, 0.3))
    if choices.last_row is not None:
        body.roles[max(choices.last_row, header.end) :] = Role.AFTER_LAST_ROW
    if outline:
        body.mark_names(outline)
    body.mark_numbering()
    body.mark_maximum()
    body.mark_further_headers(one_table=choices.last_row is not None)
    body.mark_notes()
    body.mark_headings()
    body.mark_cut_off()
    rows = body.data_rows()
    if len(rows) and not choices.keep_totals:
        totals = total_rows(grid, rows, header, progress.part(0.3, 1))
        body.roles[rows[totals]] = Role.TOTAL
        if outline and not outline.has_one_label:
            body.roles[np.intersect1d(rows, rows_under_aggregates(grid, outline))] = Role.TOTAL
    for by_hand, role in ((choices.kept_rows, Role.DATA), (choices.dropped_rows, Role.BY_HAND)):
        chosen = [row - 1 for sheet, row in by_hand if sheet == grid.name and 0 < row <= grid.height]
        body.roles[[row for row in chosen if body.roles[row] != Role.HEADER and body.counts[row]]] = role
    return body.roles


def _row_sums(flags: Bools) -> NDArray[np.uint16]:
    sums: NDArray[np.uint16] = flags.view(np.uint8).sum(1, np.uint16)
    return sums


class _Body:
    def __init__(self, grid: SheetGrid, header: Header, progress: Progress) -> None:
        self.grid, self.header, self.shape = grid, header, header.shape
        self.counts, self.values, self.headings, self.first = np.zeros((4, grid.height), np.int64)
        for part in chunks(grid.height, progress, 20 * CHUNK // max(grid.width, 1) + 1):
            cells = grid.cells[part]
            filled = cells.filled
            self.counts[part], self.first[part] = _row_sums(filled), filled.argmax(1)
            self.values[part] = _row_sums(cells.valued & self.shape.numeric)
            self.headings[part] = _row_sums(self.shape.heading_cells(cells))
            # Dashes alone draw a line, where other rows have a name.
            if not self.shape.numeric[filled.any(0)].all():
                self.counts[part][~(cells.forms > form.MISSING).any(1)] = 0
        self.roles = np.full(grid.height, Role.DATA, np.uint8)
        self.roles[: header.top] = Role.TITLE
        self.roles[self.counts == 0] = Role.EMPTY
        self.roles[header.top : header.end] = Role.HEADER
        self._names: dict[int, RowNames] = {}

    def names_in(self, column: int) -> RowNames:
        if column not in self._names:
            self._names[column] = RowNames(self.grid.cells[:, column][self.data_rows(self.counts > 1)])
        return self._names[column]

    def has_usual_name(self, row: int) -> bool:
        """Whether the row starts with a name that is written just like those of the other rows."""
        words = np.flatnonzero(self.grid.cells[row].words & ~self.shape.numeric)[:1].tolist()
        return any(self.names_in(at).surely_include(self.grid.cells.text(row, at)) for at in words)

    def data_rows(self, where: Bools | None = None) -> Ints:
        data = self.roles == Role.DATA
        return np.flatnonzero(data if where is None else data & where)

    def mark_names(self, outline: Outline) -> None:
        rows = outline.name_rows[self.roles[outline.name_rows] == Role.DATA]
        moved = np.isin(rows, outline.parents) & outline.has_one_label
        self.roles[rows] = np.where(moved, Role.NAME_ABOVE, Role.HEADING)
        self.roles[np.intersect1d(outline.part_rows, self.data_rows())] = Role.PART

    def mark_maximum(self) -> None:
        """Gradebooks give each task's full marks in a row above the students, or below them."""
        rows = self.data_rows(self.values > 0)
        for row in {*rows[:2].tolist(), *rows[-2:].tolist()} if len(rows) > 2 else ():
            if _MAXIMUM_LABEL.fullmatch(self.grid.cells.text(row, int(self.first[row]))):
                self.roles[row] = Role.MAXIMUM

    def mark_numbering(self) -> None:
        """Official forms number their columns 1, 2, 3 under the header, and again on each page."""
        rows = self.data_rows()
        if len(rows) < 2 or self.header.top == self.header.end:
            return
        row = self.grid.cells[rows[0]]
        numbers = np.abs(row.numbers[row.valued])
        if len(numbers) < 3 or numbers[0] > 2 or (np.diff(numbers) != 1).any():
            return
        labels = [row.text(column) for column in np.flatnonzero(row.filled & ~row.valued).tolist()]
        over_words = (row.valued & ~self.shape.numeric & self.grid.cells[rows[1]].words).any()
        next_label = self.grid.row_texts(int(rows[1]))[0]
        lettered = labels and all(map(_NUMBERING_LABEL.fullmatch, labels)) and len(next_label) > 1
        if (over_words and not labels) or lettered:
            self.roles[self._copies(int(rows[0]))] = Role.NUMBERING

    def _copies(self, model: int) -> Ints:
        """The data rows that say what this row says."""
        cells = self.grid.cells
        rows = self.data_rows(self.counts == self.counts[model])
        for column in np.flatnonzero(cells.forms[model]).tolist():
            if not np.isnan(cells.numbers[model, column]):
                rows = rows[cells.numbers[rows, column] == cells.numbers[model, column]]
        columns = np.flatnonzero(cells.filled[model] & np.isnan(cells.numbers[model]))
        # Columns of numbers come first, since few rows have a word there.
        for column in sorted(columns.tolist(), key=lambda column: not self.shape.numeric[column]):
            rows = rows[cells.forms[rows, column] == cells.forms[model, column]]
            codes, texts = cells[rows, column].distinct()
            key = name_key(cells.text(model, column))
            rows = rows[np.array([name_key(text) == key for text in texts], np.bool_)[codes]]
        return rows

    def mark_further_headers(self, *, one_table: bool) -> None:
        for row in range(self.header.top, self.header.end):
            if self.counts[row]:
                self.roles[self._copies(row)] = Role.REPEATED_HEADER
        if one_table:
            return
        after_gap = np.r_[False, self.counts[:-1] <= 1] & (self.counts > 1)
        last_values = np.flatnonzero(self.values)[-1:].sum()
        for row in self.data_rows(after_gap & (self.headings > 0))[:1000].tolist():
            cells = self.grid.cells[row]
            numeric = cells.filled & self.shape.numeric
            all_headings = (
                self.headings[row] == numeric.sum() and 2 * numeric.sum() > self.shape.numeric.sum()
            )
            odd = cells[numeric]
            telling = len(set(odd.texts(odd.words))) >= min(len(odd), 2)
            telling |= bool(odd.years.all()) and is_run_of_years(odd) and not self.shape.dated.any()
            spaced = self.counts[row - 1] == 0 or self.headings[row] > 1
            earlier = (self.values[self.header.end : row] > 0).any()
            if (
                all_headings
                and telling
                and spaced
                and earlier
                and row < last_values
                and not self.has_usual_name(row)
            ):
                self.roles[row:][self.roles[row:] != Role.EMPTY] = Role.OTHER_TABLE
                return

    def mark_notes(self) -> None:
        """Footnotes, sources and signatures, from the bottom up."""
        narrow = self.counts < self.shape.usual_width / 2
        solid = self.data_rows((self.values > 0) & ~narrow if self.shape.numeric.any() else ~narrow)
        rows = self.data_rows()
        # The last few rows with numbers may still be notes: "Last updated: | 2024-01-05".
        start = solid[-min(len(solid), 5)] if len(solid) else self.header.end
        gaps = np.cumsum(self.counts == 0)
        last_full = solid[self.counts[solid] > 2].max(initial=0)
        in_notes = False
        for row in rows[rows > start][-5000:].tolist():
            label = self.grid.cells.text(row, int(self.first[row]))
            before = solid[: np.searchsorted(solid, row)][-1:]
            apart = len(before) > 0 and gaps[row] > gaps[before[0]]
            worded = self.grid.cells.forms[row, self.first[row]] == form.WORD
            marked = NOTE.match(label) or label.endswith(":")
            if not marked and self.has_usual_name(row):
                in_notes = False
            elif self.values[row] or (not self.shape.numeric.any() and not narrow[row]):
                short = self.counts[row] <= min(2, self.shape.usual_width / 2) and row > last_full
                keyed = self.counts[row] <= 2 and (label.endswith(":") or (marked and not self.values[row]))
                in_notes = bool(worded and (short or keyed) and (apart or in_notes))
            elif len(solid) and row > solid[-1]:
                sparse = self.counts[row] < self.shape.usual_width or self.headings[row]
                # A short label in a column of words may be a name, which is for `mark_headings` to say.
                misplaced = self.shape.usual_width > 2 and self.shape.numeric[self.first[row]]
                misplaced |= not any(map(str.isalpha, label))
                lone = self.counts[row] == 1 and (misplaced or len(label) > _LONG_LABEL)
                in_notes = bool(in_notes or (sparse and (apart or marked or (lone and worded))))
            if in_notes:
                self.roles[row] = Role.NOTE

    def mark_headings(self) -> None:
        """Rows with one label and nothing else, unless it is an answer, or a name like the others."""
        if self.shape.usual_width < 2:
            return
        cells, rows = self.grid.cells, self.data_rows(self.counts == 1)
        merged = {merge.top for merge in self.grid.survey.merges if merge.right > merge.left}
        full = self.data_rows(self.counts > 1)
        for column in np.unique(self.first[rows]).tolist():
            lone = rows[self.first[rows] == column]
            if self.shape.numeric[column]:
                lone = lone[cells.forms[lone, column] == form.WORD]
            answers = set(cells.texts((full, column))) if len(lone) else set()
            # With two columns, a heading looks just like a missing value, unless the table starts with one.
            plain = self.shape.usual_width > 2 or self.shape.numeric[column]
            opens_table = len(full) > 0 and len(lone) > 0 and lone[0] < full[0]
            plain |= len(lone) > 1 and opens_table
            names = self.names_in(column)
            is_name = names.surely_include if opens_table else names.may_include
            for row, text in zip(lone.tolist(), cells.texts((lone, column)), strict=True):
                styled = row in merged or text.rstrip().endswith(":")
                if styled or (plain and (not text or not (text in answers or is_name(text)))):
                    self.roles[row] = Role.HEADING

    def mark_cut_off(self) -> None:
        """A text file that stops in the middle of a row has probably lost part of that row's last number."""
        dialect, rows = self.grid.dialect, self.data_rows()
        if not (dialect and dialect.ends_mid_line and len(rows) > 2 and rows[-1] == len(dialect.widths) - 1):
            return
        if dialect.widths[rows[-1]] < dialect.widths[rows[:-1]].min():
            self.roles[rows[-1]] = Role.CUT_OFF
