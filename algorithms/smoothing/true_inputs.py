"""How each cell's students are spread over a grid of true inputs, judging by the observed inputs alone."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats
from algorithms.smoothing.bins import Bins, gram
from algorithms.smoothing.penalised import Slopes

TINY = 1e-100


def shares_from(coefficients: Floats, basis: Floats) -> Floats:
    """(cell, true input), from a spline of the log density."""
    logs = coefficients @ basis.T
    shares: Floats = np.exp(np.maximum(logs - logs.max(axis=1, keepdims=True), -60))
    shares /= shares.sum(axis=1, keepdims=True)
    return shares


def known_slopes(shares: Floats, basis: Floats, counts: Floats) -> tuple[Floats, Floats]:
    """By cell: the sum of `basis` that these shares expect, and its covariance."""
    mean = shares @ basis
    covariance = gram(basis, shares, basis) - mean[:, :, None] * mean[:, None, :]
    return counts[:, None] * mean, counts[:, None, None] * covariance


@dataclass(frozen=True, eq=False)
class InputLikelihood:
    bins: Bins
    # (bin, true input): the density of the observed input.
    errors: Floats
    basis: Floats

    def __call__(self, coefficients: Floats) -> tuple[float, Callable[[], Slopes]]:
        bins, shares = self.bins, shares_from(coefficients, self.basis)
        joint = shares[bins.cells] * self.errors
        totals = joint.sum(axis=1) + TINY

        def differentiate() -> Slopes:
            posterior = joint / totals[:, None]
            expected_rows = bins.by_cell(posterior * bins.weights[:, None])
            expected, known = known_slopes(shares, self.basis, bins.counts)
            lost = gram(self.basis, expected_rows, self.basis) - bins.products(
                posterior @ self.basis, bins.weights
            )
            return Slopes(expected_rows @ self.basis - expected, known - lost, known)

        return float(bins.weights @ np.log(totals)), differentiate
