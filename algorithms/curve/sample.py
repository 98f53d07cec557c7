"""The rows that a curve is fitted to."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from algorithms.arrays import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class GradeSample:
    """Complete rows, with (row,) inputs, outcomes and cells.

    A cell is one combination of the categorical factors' levels, and has one curve.
    """

    inputs: Floats
    outcomes: Floats
    cells: Ints
    # (cell, factor): each cell's level of each categorical factor, counted from 0.
    levels: Ints
    # (row, factor): numeric factors, centred, since curves are drawn where these are 0.
    numbers: Floats

    @staticmethod
    def of(inputs: Floats, outcomes: Floats, groups: Ints | None = None) -> "GradeSample":
        """A sample from (row,) arrays, with at most one factor, whose `groups` count from 0."""
        cells = np.zeros(len(inputs), dtype=np.int64) if groups is None else groups
        levels = np.arange(cells.max() + 1)[:, None]
        return GradeSample(inputs, outcomes, cells, levels, np.empty((len(inputs), 0)))

    def __len__(self) -> int:
        return len(self.inputs)

    @cached_property
    def counts(self) -> Ints:
        """The (cell,) numbers of rows."""
        return np.bincount(self.cells, minlength=len(self.levels))

    @cached_property
    def cell_order(self) -> Ints:
        """The rows in the order of their cells."""
        return np.argsort(self.cells.astype(np.int16), kind="stable")

    @cached_property
    def sorted_inputs(self) -> Floats:
        """The (row,) inputs by cell, and rising within each."""
        grouped = self.inputs[self.cell_order]
        return np.concatenate([np.sort(grouped[rows]) for rows in cell_slices(self.counts)])

    def rows(self, kept: Bools | Ints) -> "GradeSample":
        """These rows, with cells numbered as before."""
        if kept.dtype == bool and kept.all():
            return self
        return GradeSample(
            self.inputs[kept], self.outcomes[kept], self.cells[kept], self.levels, self.numbers[kept]
        )

    def averaged(self, keys: Ints) -> "GradeSample":
        """One row for each of the (row,) `keys`, with its mean outcome. Its rows share input and cell."""
        if np.bincount(keys).max(initial=0) <= 1:
            return self
        _, first, which, counts = np.unique(keys, return_index=True, return_inverse=True, return_counts=True)
        sums = np.column_stack([np.bincount(which, values) for values in (self.outcomes, *self.numbers.T)])
        means = sums / counts[:, None]
        return replace(self.rows(first), outcomes=means[:, 0], numbers=means[:, 1:])

    def lowest(self, keys: Ints) -> "GradeSample":
        """One row for each of the (row,) `keys`: the one with its lowest outcome."""
        order = np.lexsort((self.outcomes, keys)) if np.bincount(keys).max() > 1 else np.argsort(keys)
        return self.rows(order[np.diff(keys[order], prepend=-1) > 0])

    def with_outcomes(self, outcomes: Floats) -> "GradeSample":
        """The same rows with other (row,) outcomes."""
        return replace(self, outcomes=outcomes)

    def within_cells(self, values: Floats) -> Floats:
        """The (row,) `values` less their cells' means."""
        return values - self.cell_means(values)[self.cells]

    def cell_means(self, values: Floats) -> Floats:
        """The (cell,) means of (row,) `values`, NaN for an empty cell."""
        return np.bincount(self.cells, values, len(self.levels)) / np.where(self.counts, self.counts, np.nan)


def cell_slices(counts: Ints) -> list[slice]:
    """Each cell's slice of the rows sorted by cell, from the (cell,) numbers of rows."""
    ends = np.cumsum(counts).tolist()
    return [slice(start, end) for start, end in zip([0, *ends], ends, strict=False)]
