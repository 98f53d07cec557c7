"""One sheet's cells, whatever format they came from."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple, TypeAlias

import numpy as np

from algorithms.arrays import Ints
from algorithms.progress import SILENT, Progress
from sheets import limits
from sheets.cells.arrays import Cells
from sheets.cells.numbering import CHUNK
from sheets.cells.text_store import TextStore

# A few cells beyond this many empty rows or columns are strays, where they would make the sheet huge.
_ROW_GAP, _COLUMN_GAP = 1000, 50
_MOST_STRAYS = 100
ROOMY_BOX = 1_000_000
# Some rows' numbers, and their cells.
Block: TypeAlias = tuple[Ints, Cells]


class Merge(NamedTuple):
    """Zero-based and inclusive."""

    top: int
    left: int
    bottom: int
    right: int


@dataclass
class Survey:
    """What a sheet's file says besides the values. Positions are zero-based (row, column)."""

    merges: list[Merge] = field(default_factory=list)
    hidden_rows: list[int] = field(default_factory=list)
    uncached_formulas: list[tuple[int, int]] = field(default_factory=list)
    far_cells: list[tuple[int, int]] = field(default_factory=list)
    # Whole numbers that Excel shows with leading zeros, and their number of digits.
    padded: list[tuple[int, int, int]] = field(default_factory=list)
    # A word that shows whether a doubtful guess of the encoding was right.
    telling_word: str = ""


@dataclass(frozen=True)
class Dialect:
    """How a text file was split into cells."""

    separator: str
    encoding: str | None
    # How many fields each line has.
    widths: Ints
    ends_mid_line: bool


@dataclass(frozen=True, eq=False)
class SheetGrid:
    """`cells[0, 0]` is A1."""

    name: str
    cells: Cells
    survey: Survey = field(default_factory=Survey)
    dialect: Dialect | None = None
    # How many columns were added by splitting the file's first.
    added_columns: int = 0

    @property
    def height(self) -> int:
        return int(self.cells.forms.shape[0])

    @property
    def width(self) -> int:
        return int(self.cells.forms.shape[1])

    def row_texts(self, row: int) -> list[str]:
        """The row's filled cells."""
        return [self.cells.text(row, column) for column in np.flatnonzero(self.cells.forms[row]).tolist()]


def gather(
    rows: Iterable[Sequence[object]], height: int, survey: Survey, progress: Progress = SILENT
) -> Cells:
    """Rows of any lengths as one array, without its empty margins. Strays go to `survey.far_cells`."""
    return gather_blocks(blocks_of(rows, 0, TextStore()), height, survey, progress)


def blocks_of(rows: Iterable[Sequence[object]], first: int, store: TextStore) -> Iterator[Block]:
    for numbers, batch in _batches(rows):
        cells = Cells.of(list(chain.from_iterable(batch)), store)
        yield np.array(numbers) + first, cells.reshaped(len(batch), len(batch[0]))


def gather_blocks(blocks: Iterable[Block], height: int, survey: Survey, progress: Progress) -> Cells:
    pieces: list[tuple[Ints, Ints, Cells]] = []
    count = 0
    for numbers, cells in blocks:
        progress(0.9 * min(int(numbers[0]) / max(height, 1), 1))
        used_rows, used_columns = np.flatnonzero(cells.filled.any(1)), np.flatnonzero(cells.filled.any(0))
        if (len(used_rows), len(used_columns)) != cells.forms.shape:
            cells = cells[np.ix_(used_rows, used_columns)]
        limits.check_cells(count := count + cells.forms.size)
        if len(used_rows):
            pieces.append((numbers[used_rows], used_columns, cells))
    height, width = _extent(pieces, survey)
    limits.check_cells(height * width)
    whole = Cells.blank(height, width, store=pieces[0][2].store if pieces else None)
    while pieces:
        progress(0.95)
        at_rows, at_columns, cells = pieces.pop()
        if survey.far_cells:
            cells = cells[np.ix_(at_rows < height, at_columns < width)]
            at_rows, at_columns = at_rows[at_rows < height], at_columns[at_columns < width]
        if len(at_rows) and len(at_columns) == width and at_rows[-1] - at_rows[0] < len(at_rows):
            whole[at_rows[0] : at_rows[-1] + 1] = cells
        else:
            whole[np.ix_(at_rows, at_columns)] = cells
    return whole


def near_extent(rows: Ints, columns: Ints) -> tuple[int, int]:
    """The height and width that hold these cells, less any few that lie far from the rest."""

    def reach(positions: Ints, gap: int) -> int:
        counts = np.bincount(positions)
        used = np.flatnonzero(counts)
        beyond = len(positions) - np.cumsum(counts[used])[:-1]
        few = min(_MOST_STRAYS, len(positions) // 4)
        cuts = np.flatnonzero((np.diff(used) > gap) & (beyond <= few))
        return int(used[cuts[0] if len(cuts) else -1]) + 1

    return reach(rows, _ROW_GAP), reach(columns, _COLUMN_GAP)


def _extent(pieces: list[tuple[Ints, Ints, Cells]], survey: Survey) -> tuple[int, int]:
    height = max((int(rows[-1]) + 1 for rows, _, _ in pieces), default=0)
    width = max((int(columns[-1]) + 1 for _, columns, _ in pieces), default=0)
    if height * width <= max(ROOMY_BOX, 4 * sum(cells.forms.size for _, _, cells in pieces)):
        return height, width
    filled = [(rows, columns, np.nonzero(cells.filled)) for rows, columns, cells in pieces]
    at_rows = np.concatenate([rows[where[0]] for rows, _, where in filled])
    at_columns = np.concatenate([columns[where[1]] for _, columns, where in filled])
    height, width = near_extent(at_rows, at_columns)
    far = (at_rows >= height) | (at_columns >= width)
    survey.far_cells += zip(at_rows[far].tolist(), at_columns[far].tolist(), strict=True)
    return height, width


def _batches(rows: Iterable[Sequence[object]]) -> Iterator[tuple[list[int], list[Sequence[object]]]]:
    """Rows and their numbers, a chunk of cells at a time, padded to one length."""
    numbers: list[int] = []
    batch: list[Sequence[object]] = []
    width = 0

    def padded() -> list[Sequence[object]]:
        limits.check_columns(width)
        return [row if len(row) == width else [*row, *[None] * (width - len(row))] for row in batch]

    for number, row in enumerate(rows):
        length = len(row)
        if not length or (row[0] is None and isinstance(row, list) and row.count(None) == length):
            continue
        if batch and (len(batch) + 1) * max(width, length) > CHUNK:
            yield numbers, padded()
            numbers, batch, width = [], [], 0
        numbers.append(number)
        batch.append(row)
        width = length if length > width else width
    if batch:
        yield numbers, padded()
