"""How each cell's students are spread over a grid of true inputs, judging by the observed inputs alone."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import ndtr

from algorithms.arrays import Floats, Ints
from algorithms.curve.bins import Bins, binned, gram
from algorithms.curve.cutoffs import Cutoffs
from algorithms.curve.penalised import Derivatives
from algorithms.curve.sample import GradeSample

TINY = 1e-100


def shares_from(coefficients: Floats, basis: Floats) -> Floats:
    """The (cell, true input) shares, from (cell, column) coefficients of a (true input, column) log basis."""
    logs = coefficients @ basis.T
    shares: Floats = np.exp(np.maximum(logs - logs.max(axis=1, keepdims=True), -60))
    shares /= shares.sum(axis=1, keepdims=True)
    return shares


def complete_data_moments(shares: Floats, basis: Floats, counts: Floats) -> tuple[Floats, Floats]:
    """The expected (cell, column) sums of `basis`, and their (cell, column, column) covariances.

    They are for (cell,) `counts` of students with these (cell, true input) `shares`.
    """
    mean = shares @ basis
    covariance = gram(basis, shares, basis) - mean[:, :, None] * mean[:, None, :]
    return counts[:, None] * mean, counts[:, None, None] * covariance


@dataclass(frozen=True, eq=False)
class ScoreIntervals:
    """The (interval,) cells and counts of the scores between cut-offs. The counts say nothing of ability."""

    cells: Ints
    counts: Floats
    # (interval, true input): the chance of a score within the interval.
    chances: Floats


def binned_between(
    sample: GradeSample, cutoffs: Cutoffs, nodes: Floats, error: float
) -> tuple[Bins, ScoreIntervals]:
    """Bins of the inputs alone, none across a cut-off, and the intervals between the cut-offs.

    `nodes` are the (true input,) grid, and `error` is the standard deviation of the input's error.
    """
    edges = [cutoffs.edges(cell) for cell in range(len(sample.levels))]
    cells = np.repeat(np.arange(len(edges)), [len(own) - 1 for own in edges])
    which = np.searchsorted(cells, np.arange(len(edges)))[sample.cells]
    for cell, own in enumerate(edges):
        if len(own) > 2:
            rows = sample.cells == cell
            which[rows] += np.searchsorted(own[1:-1], sample.inputs[rows])
    bins = binned(sample.inputs, sample.outcomes, which, len(cells), 0.5 * error, np.inf)
    lows, highs = (
        np.concatenate([own[part] for own in edges])[:, None] for part in (slice(-1), slice(1, None))
    )
    chances = ndtr((highs - nodes) / error) - ndtr((lows - nodes) / error)
    intervals = ScoreIntervals(cells, bins.counts, chances + 1e-14)
    return replace(bins, cells=cells[bins.cells], cell_count=len(edges)), intervals


@dataclass(frozen=True, eq=False)
class InputLikelihood:
    """A `Likelihood` of the observed inputs, for a (true input, column) `basis` of the log density."""

    bins: Bins
    # (bin, true input): the density of the observed input.
    errors: Floats
    basis: Floats
    intervals: ScoreIntervals

    def __call__(self, coefficients: Floats) -> tuple[float, Callable[[], Derivatives]]:
        bins, shares = self.bins, shares_from(coefficients, self.basis)
        totals = bins.fitted(self.errors, shares) + TINY
        intervals = self.intervals
        admitted = shares[intervals.cells] * intervals.chances
        sizes = admitted.sum(axis=1)

        def differentiate() -> Derivatives:
            # A bin's posterior is its errors times its cell's shares, over its total.
            expected_rows = shares * bins.sums(self.errors, bins.weights / totals)
            means = bins.fitted(self.errors, shares[:, :, None] * self.basis)
            firsts = np.searchsorted(intervals.cells, np.arange(bins.cell_count))
            expected, known = (
                np.add.reduceat(part, firsts)
                for part in complete_data_moments(admitted / sizes[:, None], self.basis, intervals.counts)
            )
            lost = gram(self.basis, expected_rows, self.basis) - bins.products(
                means, bins.weights / totals**2
            )
            return Derivatives(expected_rows @ self.basis - expected, known - lost, known)

        return float(bins.weights @ np.log(totals) - intervals.counts @ np.log(sizes)), differentiate
