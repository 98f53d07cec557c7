"""One weighted orthogonal line, with factors, at each of many nodes."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from algorithms.arrays import Floats, Ints
from algorithms.curve.sample import GradeSample, cell_slices
from algorithms.curve.windows import BATCH, Windows, tricube
from algorithms.progress import Progress

_RIDGE = 1e-9
_STEEPEST = np.pi / 2 - 1e-6


@dataclass(frozen=True, eq=False)
class Nodes:
    """Where lines are fitted: (node,) inputs and cells, and (node, factor) numeric factors."""

    inputs: Floats
    cells: Ints
    numbers: Floats

    def __len__(self) -> int:
        return len(self.inputs)

    def take(self, which: Ints | slice) -> "Nodes":
        """The nodes at these positions."""
        return Nodes(self.inputs[which], self.cells[which], self.numbers[which])


@dataclass(frozen=True, eq=False)
class Lines:
    """A fitted line for each node, as (node,) arrays in the data's own units."""

    values: Floats
    slopes: Floats
    # Half the width of each one's 95% interval; infinite where the line may as well be vertical.
    margins: Floats
    slope_margins: Floats
    # The outcomes' standard deviation around the line.
    scatters: Floats
    # The weight that a row standing on the node has in its own least-squares value.
    leverages: Floats
    # (node, regressor): intercept, dummies and numeric factors, in standardised units.
    effects: Floats

    def take(self, which: Ints | slice) -> "Lines":
        """The lines at these positions."""
        return Lines(*(array[which] for array in vars(self).values()))

    def put(self, which: Ints | slice, lines: "Lines") -> None:
        """Overwrites the lines at these positions."""
        for mine, theirs in zip(vars(self).values(), vars(lines).values(), strict=True):
            mine[which] = theirs


class LocalLines:
    """Fits weighted lines to one sample. `error_ratio` is γ, and 0 gives least squares."""

    def __init__(self, sample: GradeSample, error_ratio: float) -> None:
        sample = sample.rows(sample.cell_order) if len(sample.levels) > 1 else sample
        self.centre, self.scale = sample.inputs.mean(), sample.inputs.std()
        self.outcome_centre, self.outcome_scale = sample.outcomes.mean(), sample.outcomes.std() or 1.0
        self.inputs = (sample.inputs - self.centre) / self.scale
        self.outcomes = (sample.outcomes - self.outcome_centre) / self.outcome_scale
        self.ratio = error_ratio * (self.outcome_scale / self.scale) ** 2
        spreads = sample.numbers.std(axis=0)
        self.spreads = np.where(spreads > 0, spreads, np.inf)
        self.numbers = sample.numbers / self.spreads
        self.counts, self.slices = sample.counts, cell_slices(sample.counts)
        self.design, self.between = _dummies(sample)
        self.width = 3 + self.numbers.shape[1]

    @cached_property
    def single(self) -> NDArray[np.float32]:
        """The inputs, outcomes and numeric factors, each a row, in single precision."""
        return np.vstack([self.inputs, self.outcomes, self.numbers.T]).astype(np.float32)

    @cached_property
    def products(self) -> Floats:
        """For each row, the flattened outer product of (1, numeric factors, input, outcome)."""
        own = np.column_stack([np.ones(len(self.inputs)), self.numbers, self.inputs, self.outcomes])
        return (own[:, :, None] * own[:, None, :]).reshape(len(own), -1)

    @cached_property
    def windows(self) -> Windows:
        """The faster moments for a sample with no factors."""
        return Windows(self.inputs, self.outcomes)

    def blank(self, count: int) -> Lines:
        """Lines of zeros for `count` nodes."""
        effects = np.zeros((count, self.design.shape[1] + self.numbers.shape[1]))
        values, slopes, margins, slope_margins, scatters, leverages = np.zeros((6, count))
        return Lines(values, slopes, margins, slope_margins, scatters, leverages, effects)

    def fit(self, nodes: Nodes, neighbours: Ints, previous: Lines | None, progress: Progress) -> Lines:
        """A line at each node, from its (node,) number of `neighbours`.

        Weights come from the true inputs that the `previous` lines imply, or else from the observed ones.
        """
        if previous is None and len(self.slices) == 1 and not self.numbers.size:
            sums, squares = self.windows.moments(
                (nodes.inputs - self.centre) / self.scale, neighbours, progress
            )
        else:
            sums, squares = self._moments(nodes, neighbours, previous, progress)
        moments = sums.reshape(len(nodes), -1, self.width, self.width)
        totals = moments[:, :, 0, 0].sum(axis=1)
        return self._lines(nodes, moments / totals[:, None, None, None], totals**2 / squares, totals)

    def _moments(
        self, nodes: Nodes, neighbours: Ints, previous: Lines | None, progress: Progress
    ) -> tuple[Floats, Floats]:
        """For each node: the weighted products in each cell, and the sum of squared weights."""
        moments, squares = np.empty((len(nodes), len(self.slices), self.width**2)), np.empty(len(nodes))
        size = max(1, BATCH // len(self.inputs))
        for start in range(0, len(nodes), size):
            progress(start / len(nodes))
            batch = slice(start, start + size)
            lines = None if previous is None else previous.take(batch)
            weights = self._weights(nodes.take(batch), neighbours[batch], lines)
            for cell, rows in enumerate(self.slices):
                moments[batch, cell] = weights[:, rows] @ self.products[rows]
            squares[batch] = np.einsum("ij,ij->i", weights, weights)
        return moments, squares

    def _weights(self, nodes: Nodes, neighbours: Ints, lines: Lines | None) -> Floats:
        at = ((nodes.inputs - self.centre) / self.scale)[:, None]
        if lines is None:
            distances = self.single[0] - at.astype(np.float32)
        else:
            slopes = (lines.slopes * self.scale / self.outcome_scale)[:, None]
            keep = 1 / (1 + self.ratio * slopes**2)
            pull, dummies = self.ratio * slopes * keep, self.design.shape[1]
            mixing = np.hstack([keep, pull, -pull * lines.effects[:, dummies:]])
            distances = mixing.astype(np.float32) @ self.single
            distances -= self._by_row(at + pull * (lines.effects[:, :dummies] @ self.design.T))
        distances *= distances
        distances += self._by_row(self.between[nodes.cells])
        for column, value in zip(self.single[2:], (nodes.numbers / self.spreads).T, strict=True):
            distances += (column - value[:, None].astype(np.float32)) ** 2
        one_span = neighbours.min() == neighbours.max()
        ranked = (
            np.partition(distances, neighbours[0] - 1, axis=1) if one_span else np.sort(distances, axis=1)
        )
        return tricube(distances, ranked[np.arange(len(nodes)), neighbours - 1])

    def _by_row(self, by_cell: Floats) -> NDArray[np.float32]:
        return np.repeat(by_cell.astype(np.float32), self.counts, axis=1)

    def _lines(self, nodes: Nodes, moments: Floats, effective: Floats, totals: Floats) -> Lines:
        design = self.design
        across = design.T @ moments[:, :, 0, 1:]
        full = np.block([
            [(design.T * moments[:, None, :, 0, 0]) @ design, across],
            [across.swapaxes(1, 2), moments[:, :, 1:, 1:].sum(axis=1)],
        ])  # fmt: skip
        regressors = np.hstack([design[nodes.cells], nodes.numbers / self.spreads])
        # The ridge gives a level that is absent from the neighbourhood a coefficient of 0.
        ridge = np.diag(np.r_[0, np.full(regressors.shape[1] - 1, _RIDGE)])
        sides = np.concatenate([full[:, :-2, -2:], regressors[:, :, None]], axis=2)
        solved = np.linalg.solve(full[:, :-2, :-2] + ridge, sides)
        left = full[:, -2:, -2:] - full[:, -2:, :-2] @ solved[:, :, :2]
        pp, py, yy = np.maximum(left[:, 0, 0], 0) + 1e-10, left[:, 0, 1], np.maximum(left[:, 1, 1], 0)
        mean_input, mean_outcome, own_leverage = np.einsum("nr,nrk->kn", regressors, solved)
        offsets = (nodes.inputs - self.centre) / self.scale - mean_input

        slopes, slope_margins = self._slopes(pp, py, yy, np.maximum(effective - 2, 1e-3))
        scatter = np.maximum(yy - 2 * slopes * py + slopes**2 * pp, 0)
        level_margins = 1.96 * np.sqrt(scatter * np.abs(own_leverage) / effective)
        return Lines(
            self.outcome_centre + self.outcome_scale * (mean_outcome + slopes * offsets),
            slopes * self.outcome_scale / self.scale,
            self.outcome_scale * np.hypot(level_margins, slope_margins * (np.abs(offsets) + 1e-12)),
            slope_margins * self.outcome_scale / self.scale,
            np.sqrt(scatter) * self.outcome_scale,
            (own_leverage + offsets**2 / pp) / totals,
            solved[:, :, 1] - slopes[:, None] * solved[:, :, 0],
        )

    def _slopes(self, pp: Floats, py: Floats, yy: Floats, freedom: Floats) -> tuple[Floats, Floats]:
        """Each slope, and the farther end of its 95% interval as a distance from it."""
        determinant = np.maximum(pp * yy - py**2, 0)
        if self.ratio == 0:
            return py / pp, 1.96 * np.sqrt(determinant / freedom) / pp
        # The paper's formula, as the angle of the major axis: it has no division by a zero covariance.
        root = np.sqrt(self.ratio)
        rise, run = 2 * root * py, pp - self.ratio * yy
        angles = np.clip(np.arctan2(rise, run) / 2, -_STEEPEST, _STEEPEST)
        turns = 1.96 * root * np.sqrt(determinant / freedom) / (np.hypot(rise, run) + 1e-300)
        steepest = np.abs(angles) + turns
        margins = np.tan(np.minimum(steepest, _STEEPEST)) - np.tan(np.abs(angles))
        return np.tan(angles) / root, np.where(steepest < _STEEPEST, margins / root, np.inf)


def _dummies(sample: GradeSample) -> tuple[Floats, Floats]:
    """Each cell's intercept and dummies, and the squared distances between cells' standardised dummies."""
    columns, between = [np.ones((len(sample.levels), 1))], np.zeros((len(sample.levels),) * 2)
    for factor in sample.levels.T:
        dummies = np.eye(factor.max() + 1)[factor]
        shares = sample.counts @ dummies / len(sample)
        if shares.max() < 1:
            columns.append(dummies)
            # The average over which dummy is dropped, so that the order of the levels does not matter.
            costs = (dummies @ (1 / np.maximum(shares * (1 - shares), 1e-6))) * (1 - 1 / len(shares))
            between += (factor[:, None] != factor) * (costs[:, None] + costs)
    return np.hstack(columns), between
