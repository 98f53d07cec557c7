"""Finds the rows that head a sheet's table."""

import re
from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Bools, Ints
from sheets.cells import text as form
from sheets.cells.arrays import Cells
from sheets.choices import ReadingChoices
from sheets.grid import SheetGrid
from sheets.layout.row_names import RowNames

_SAMPLE_ROWS, _SAMPLE_CELLS = 1000, 400_000
TALLEST_HEADER = 12
NOTE = re.compile(
    r"(?:(?:# ?)?(?:sources?|notes?|footnotes?|источники?|примечани[ея]|прим|справочно|data from database"
    r"|last updated|generated|exported|исполнитель|исп)\b\s*(?:[:.]|$)|[*©†¹²³]|\d\)|[a-z]\) )",
    re.IGNORECASE,
)
INDICATOR_COLUMN = re.compile(
    r"indicator|series|variable|measure|metric|показател|индикатор|переменн", re.IGNORECASE
)
# The column of places in the exports of statistical offices.
PLACE_COLUMN = re.compile(r"^geo\b|^geopolitical|^ref(?:erence)?[_ ]area", re.IGNORECASE)
_NAMING_WORD = re.compile(
    r"(?:name|region|country|university|institution|student|unit|id|название|наименование|регион|субъект"
    r"|страна|вуз|фио|студент|ед\. ?изм\.?|единица измерения)s?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Shape:
    """What the top of a sheet says about its columns."""

    # Columns that hold numbers rather than words, and those among them that hold years or dates.
    numeric: Bools
    dated: Bools
    banded: Bools
    # How many cells a usual row fills.
    usual_width: float

    def heading_cells(self, cells: Cells) -> Bools:
        """Cells of some rows that would be odd among their column's numbers, but natural above them."""
        years = cells.years
        if years.any():
            # A year is only a heading in a row that has no other numbers.
            years = years & ~self.dated & ~(cells.valued & ~years).any(1, keepdims=True)
        bands = (cells.forms == form.BAND) & ~self.banded
        odd: Bools = (cells.words | years | bands) & self.numeric
        return odd


@dataclass(frozen=True)
class Header:
    """Zero-based. The data starts at `end`; a table with no header has `top == end`."""

    top: int
    end: int
    shape: Shape


def find_header(grid: SheetGrid, choices: ReadingChoices) -> Header:
    start = 0 if choices.header_row is None else min(choices.header_row - 1, grid.height)
    stop = grid.height if choices.last_row is None else max(choices.last_row, start)
    filled = np.flatnonzero(grid.cells.forms[start:stop].any(1)) + start
    rows = filled[: max(min(_SAMPLE_ROWS, _SAMPLE_CELLS // max(grid.width, 1)), 30)]
    finder = _Finder(grid, rows)
    if choices.header_row is not None:
        top, end = start, finder.end_from(start, start) if len(rows) else start
    else:
        top, end = finder.guess()
    if choices.header_height is not None:
        end = min(top + choices.header_height, grid.height)
    # A cell may be merged down into rows that hold nothing.
    return Header(top, min(end, grid.height), finder.shape)


def is_run_of_years(cells: Cells) -> bool:
    """Years in a header lie close together, unlike salaries or test scores of the same size."""
    return len(cells) > 1 and not (np.abs(np.diff(cells.numbers)) > 10).any()


def _shape(cells: Cells) -> Shape:
    counts = cells.filled.sum(1)
    several = counts[counts > 1]
    usual = float(np.median(several)) if len(several) >= max(0.2 * len(counts), 1) else 1.0
    wide = cells[counts >= min(usual, max(2, usual / 2))]
    values, words = wide.valued.sum(0), wide.words.sum(0)
    # A header of years does not make its column a column of years.
    dated = wide[1:].years.sum(0) > np.maximum(values - 1, 2) / 2
    banded = (wide.forms == form.BAND).sum(0) > 1
    return Shape((values > 0) & (2 * values >= words), dated, banded, usual)


class _Finder:
    """Works on the first rows that are not empty."""

    def __init__(self, grid: SheetGrid, rows: Ints) -> None:
        self.grid, self.rows = grid, rows
        self.index = {row: index for index, row in enumerate(rows.tolist())}
        self.cells = cells = grid.cells[rows]
        self.shape = shape = _shape(cells)
        self.filled = cells.filled
        self.counts = self.filled.sum(1)
        self.wide = self.counts >= min(shape.usual_width, max(2, shape.usual_width / 2))
        self.headings = shape.heading_cells(cells)
        # "x" means "no value" in a row of data, but it is also the commonest name for a column.
        first = np.flatnonzero(self.wide)[:1]
        self.headings[first] |= (cells.forms[first] == form.NO_VALUE) & shape.numeric
        self.values = (cells.valued & shape.numeric & ~self.headings & ~cells.years).sum(1)
        self.heading_counts = self.headings.sum(1)
        self.used = np.flatnonzero(self.filled[self.wide].sum(0) > 0.1 * self.wide.sum())
        last = rows[-1] if len(rows) else -1
        self.merges = [merge for merge in grid.survey.merges if merge.top <= last]

    def guess(self) -> tuple[int, int]:
        if not self.wide.any():
            return 0, 0
        core = self._best_row() if self.shape.numeric.any() else None
        if core is None:
            core = self._first_full_row()
            if self._is_data(core):
                return (int(self.rows[core]),) * 2
        row = int(self.rows[core])
        end = self.end_from(row, row)
        return self._top_from(row, end), end

    def _best_row(self) -> int | None:
        """The first row that names most columns, above most of the data."""
        scores = self.heading_counts + (self.cells.words & ~self.shape.numeric).sum(1) / 2
        heads = (self.heading_counts > self.values) & (self.counts >= min(2, self.shape.usual_width))
        data = self.wide & ~heads & (self.values > 0)
        heads &= np.cumsum(data) <= data.sum() / 2
        candidates = [
            index
            for index in np.flatnonzero(heads & (scores >= 0.75 * scores[heads].max(initial=0)))[:50].tolist()
            if not self._is_note(index)
        ]
        for index in candidates:
            # Notes above a narrow table look like a header, but another header follows them at once.
            after = index + 1
            while after < len(self.rows) and (heads[after] or self.counts[after] == 1):
                gap = self.rows[after] > self.rows[after - 1] + 1 and not self._covered(self.rows[after] - 1)
                if gap and after in candidates and scores[after] >= scores[index]:
                    break
                after += 1
            else:
                first = self._first_full_row()
                # A row of words further down is no reason to pass over a header of numbers.
                return None if data[first:index].sum() > 2 and not self._is_data(first) else index
        return None

    def _first_full_row(self) -> int:
        full = self.wide & (self.counts >= 0.75 * self.shape.usual_width)
        rows = np.flatnonzero(full if full.any() else self.wide).tolist()
        return int(next((index for index in rows[:50] if not self._is_note(index)), rows[0]))

    def _is_note(self, index: int) -> bool:
        texts = self.grid.row_texts(int(self.rows[index]))
        if len(texts) == 2 and texts[0].endswith(":") and not texts[1].endswith(":"):
            return True
        return len(texts) == 1 < self.shape.usual_width

    def _is_data(self, index: int) -> bool:
        """Whether the first full row, which has mostly numbers, is a row of data like the rest."""
        row, numeric = self.cells[index], self.shape.numeric
        if not numeric.any() or ((row.forms >= form.NO_VALUE) & numeric).any():
            return False
        labels = [row.text(column) for column in np.flatnonzero(row.words).tolist()]
        if any(_NAMING_WORD.fullmatch(label) for label in labels):
            return False
        steps = np.diff(row.numbers[numeric & row.valued])
        return not (len(steps) >= 2 and steps[0] > 0 and (steps == steps[0]).all())

    def end_from(self, top: int, row: int) -> int:
        """The row after the last header row, given that `row` is one."""
        end = row + 1
        while end - top < TALLEST_HEADER and (self._continues(top, end) or self._merged_down(top, end)):
            end += 1
        return end

    def _has_values(self, index: int) -> bool:
        """A header may have the odd cell that reads as a number, such as "1000 человек"."""
        return bool(self.values[index] > self.heading_counts[index] / 4)

    def _merged_down(self, top: int, row: int) -> bool:
        index = self.index.get(row)
        has_data = index is not None and self.values[index] > self.heading_counts[index]
        return not has_data and any(top <= merge.top < row <= merge.bottom for merge in self.merges)

    def _continues(self, top: int, row: int) -> bool:
        index = self.index.get(row)
        if index is None or self._has_values(index) or not self.heading_counts[index]:
            return False
        if self.counts[index] == 1 and (self.filled[index, self.used[:1]].any() or self._spans_table(row)):
            return False
        # A name and its code head a group of rows, where the next row is another such pair.
        two = self.filled[index : index + 2, self.used]
        if len(self.used) > 4 and two[:, 0].all() and not two[:, 2:].any():
            return False
        naming = ~self.shape.numeric & (self.filled[self.wide].mean(0) > 0.6) if self.wide.any() else False
        labels = np.flatnonzero(self.filled[index] & naming).tolist()
        return not labels or self._is_header_with_label(top, index, labels[0])

    def _is_header_with_label(self, top: int, index: int, label: int) -> bool:
        """Tells a further header row from a first row of data that has words or years for numbers."""
        row, columns = self.cells[index], np.flatnonzero(self.headings[index]).tolist()
        names = self._names(top, int(self.rows[index]), self.used[self.shape.numeric[self.used]])
        grouped = not all(map(any, names)) or len(set(names)) < len(names)
        if row.years[columns].all():
            return grouped and is_run_of_years(row[columns])
        below = self.cells[index + 1 :]
        repeats = sum(below[:, at].texts(...).count(row.texts([at])[0]) for at in columns)
        if repeats > len(columns) * max(1, 0.1 * len(below)):
            return False
        words = [row.text(column) for column in columns]
        if grouped or all(re.fullmatch(r"\(.*\)|\[.*\]|%", word) for word in words):
            return True
        # Surveys are exported with the questions under their codes.
        wordy = len(set(words)) == len(words) > 2 and np.median([len(word) for word in words]) > 12
        wordy = wordy and not RowNames(below[:, label]).surely_include(row.text(label))
        return bool(wordy or _NAMING_WORD.fullmatch(row.text(label)) or self._fills_gaps(top, index, label))

    def _fills_gaps(self, top: int, index: int, label: int) -> bool:
        """Whether the row has a word for a column that is unnamed so far, and is unlike the rows below."""
        row, below = self.cells[index], self.cells[index + 1 :]
        # A header's corner is often left empty.
        if all(map(any, self._names(top, int(self.rows[index]), self.used[1:]))):
            return False
        return (
            bool(row.words[self.used].all())
            and not any(row.texts([at])[0] in below[:, at].texts(...) for at in self.used.tolist())
            and not RowNames(below[:, label]).may_include(row.text(label))
        )

    def _top_from(self, top: int, end: int) -> int:
        while top > 0 and end - top < TALLEST_HEADER:
            if self._covered(top - 1) or self._heads_groups(top - 1, end):
                top -= 1
            elif top - 1 not in self.index and self._repeats(top, end) and self._is_above_gap(top - 2, end):
                top -= 2
            else:
                break
        return top

    def _is_above_gap(self, row: int, end: int) -> bool:
        return row in self.index and self.counts[self.index[row]] > 1 and self._heads_groups(row, end)

    def _covered(self, row: int) -> bool:
        """Whether a merged cell with text reaches from this row into the next."""
        return any(
            merge.top <= row < merge.bottom
            and merge.left < self.grid.width
            and self.grid.cells.forms[merge.top, merge.left]
            and 2 * (merge.right - merge.left + 1) <= max(len(self.used), 2)
            for merge in self.merges
        )

    def _heads_groups(self, row: int, end: int) -> bool:
        index = self.index.get(row)
        if index is None or self._has_values(index) or (self._is_note(index) and self.counts[index] > 1):
            return False
        if NOTE.match(self.grid.row_texts(row)[0]):
            return False
        at_edge = self.filled[index, : self.used[0] + 1].any() if len(self.used) else True
        grouping = any(merge.top == row and merge.right > merge.left for merge in self.merges)
        if self.counts[index] == 1:
            if at_edge or self._spans_table(row):
                return False
            first_number = np.flatnonzero(self.shape.numeric & ~self.shape.dated)[:1]
            above_years = self.cells[index + 1].years[first_number].any()
            above_years &= self.filled[index, first_number].any()
            return bool(grouping or above_years or self._repeats(row + 1, end))
        return bool(grouping or not self._complete(row + 1, end) or not at_edge)

    def _spans_table(self, row: int) -> bool:
        labels = self.used[~self.shape.numeric[self.used]]
        first = labels[0] if len(labels) else self.used[0] if len(self.used) else 0
        last = self.used[-1] if len(self.used) else 0
        return any(m.top == row and m.left <= first and m.right >= last for m in self.merges)

    def _names(self, top: int, end: int, columns: Ints) -> list[tuple[str, ...]]:
        rows = range(top, min(end, self.grid.height))
        return [tuple(self.grid.cells.text(row, column) for row in rows) for column in columns.tolist()]

    def _repeats(self, top: int, end: int) -> bool:
        names = [name for name in self._names(top, end, self.used) if any(name)]
        return len(set(names)) < len(names)

    def _complete(self, top: int, end: int) -> bool:
        """Whether these rows give every column a name of its own."""
        return all(map(any, self._names(top, end, self.used))) and not self._repeats(top, end)
