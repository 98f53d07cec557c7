"""Rows gathered into small bins of both axes, so that a fit costs the same whatever their number."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.curve.sample import GradeSample, cell_slices


@dataclass(frozen=True, eq=False)
class Bins:
    """The occupied bins' mean inputs and outcomes, row counts and cells: (bin,) arrays, sorted by cell."""

    inputs: Floats
    outcomes: Floats
    weights: Floats
    cells: Ints
    cell_count: int

    @cached_property
    def counts(self) -> Floats:
        """The (cell,) numbers of rows."""
        return self.by_cell(self.weights)

    @cached_property
    def slices(self) -> list[slice]:
        """Each cell's bins."""
        return cell_slices(np.bincount(self.cells, minlength=self.cell_count))

    def by_cell(self, values: Floats) -> Floats:
        """Sums (bin, ...) `values` into (cell, ...)."""
        return self.sums(values, np.ones(len(values)))

    def sums(self, values: Floats, weights: Floats) -> Floats:
        """X'w for each cell, as (cell, column), from (bin, column) `values` and (bin,) `weights`."""
        return np.array([weights[rows].dot(values[rows]) for rows in self.slices])

    def fitted(self, basis: Floats, coefficients: Floats) -> Floats:
        """The (bin,) values of a (bin, column) `basis` under the (cell, column) `coefficients`."""
        return np.concatenate(
            [basis[rows].dot(own) for rows, own in zip(self.slices, coefficients, strict=True)]
        )

    def products(self, values: Floats, weights: Floats) -> Floats:
        """X'WX for each cell, as (cell, column, column), from (bin, column) `values` and (bin,) `weights`."""
        return self.crossed(values * weights[:, None], values)

    def crossed(self, left: Floats, right: Floats) -> Floats:
        """L'R for each cell, as (cell, i, j), from (bin, i) `left` and (bin, j) `right`."""
        return np.array([left[rows].T.dot(right[rows]) for rows in self.slices])

    def normal_equations(self, basis: Floats, weights: Floats) -> tuple[Floats, Floats]:
        """By cell, X'WX and X'Wy for a (bin, column) `basis`: (cell, column, column) and (cell, column)."""
        return self.products(basis, weights), self.sums(basis, weights * self.outcomes)


def binned(
    inputs: Floats, outcomes: Floats, cells: Ints, cell_count: int, width: float, height: float
) -> Bins:
    """Gathers (row,) inputs, outcomes and cells into bins of this `width` and `height`."""
    columns = ((inputs - inputs.min()) / width).astype(np.int64)
    per_cell = columns.max() + 1
    keys = cells * per_cell + columns
    if np.isfinite(height):
        rows = ((outcomes - outcomes.min()) / height).astype(np.int64)
        keys, per_cell = keys * (rows.max() + 1) + rows, per_cell * (rows.max() + 1)
    occupied, which = numbered(keys)
    weights = np.bincount(which).astype(float)
    means = (np.bincount(which, values) / weights for values in (inputs, outcomes))
    return Bins(next(means), next(means), weights, occupied // per_cell, cell_count)


def numbered(keys: Ints) -> tuple[Ints, Ints]:
    """The different (row,) `keys`, none of them negative, and each row's place among them."""
    if keys.max(initial=0) > 8 * len(keys):
        return np.unique(keys, return_inverse=True)
    # Counting is several times quicker than sorting.
    used = np.zeros(keys.max(initial=0) + 1, dtype=bool)
    used[keys] = True
    occupied, places = np.flatnonzero(used), np.empty(len(used), dtype=np.int64)
    places[occupied] = np.arange(len(occupied))
    return occupied, places[keys]


def gram(left: Floats, weights: Floats, right: Floats) -> Floats:
    """L'WR as (set, i, j), from (set, point) `weights`, (point, i) `left` and (point, j) `right`."""
    return (left.T * weights[:, None, :]) @ right


def rough_scatter(sample: GradeSample) -> float:
    """The outcome's standard deviation within a cell and a narrow strip of standardised inputs."""
    strips = (
        (sample.inputs - sample.inputs.min()) * np.clip(len(sample) / len(sample.levels) / 20, 1, 8)
    ).astype(np.int64)
    keys = sample.cells * (strips.max() + 1) + strips
    counts = np.bincount(keys)
    between = (np.bincount(keys, sample.outcomes) ** 2 / np.maximum(counts, 1)).sum()
    # One pseudo-observation keeps this defined where every strip holds a single one.
    variance = (sample.outcomes @ sample.outcomes - between + 1) / (
        len(sample) - np.count_nonzero(counts) + 1
    )
    return max(float(np.sqrt(variance)), 0.03)
