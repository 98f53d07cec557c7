"""Penalised cubic splines, written so that the penalty is a plain sum of squared coefficients.

The basis is computed here, since importing `scipy.interpolate` would add about a fifth to a run's time.
"""

from functools import cache

import numpy as np

from algorithms.arrays import Floats


@cache
def _differencing(size: int, order: int) -> tuple[Floats, Floats, Floats]:
    """The singular value decomposition of the matrix that takes differences of this order."""
    return np.linalg.svd(np.diff(np.eye(size), order, axis=0), full_matrices=False)


class Spline:
    """A basis of `size` columns on `low`…`high` of a standardised input: a polynomial, then penalised ones.

    The squared coefficients of the latter sum to about the integral of the squared `order`-th derivative.
    """

    def __init__(self, low: float, high: float, size: int, order: int = 2) -> None:
        self.low, self.high, self.size = low, high, size
        self.step = (high - low) / (size - 3)
        centres = low + self.step * (np.arange(size) - 1)
        places, strengths, shapes = _differencing(size, order)
        # (place, penalised column): each column's differences of that order, which are orthonormal.
        self.differences: Floats = places[:, ::-1]
        penalised = (shapes.T / strengths)[:, ::-1] * self.step ** (order - 0.5)
        powers = np.vander(centres, order, increasing=True)
        # These columns have no level or slope where the data are dense, so those can be shrunk separately.
        density = np.exp(-(centres[:, None] ** 2) / 4) + 1e-3
        penalised -= powers @ np.linalg.lstsq(powers * density, penalised * density)[0]
        self._columns = np.hstack([powers, penalised])

    def __call__(self, at: Floats) -> Floats:
        """The (point, column) basis at (point,) inputs. Beyond its ends the spline is constant."""
        position = (np.clip(at, self.low, self.high) - self.low) / self.step
        first = np.minimum(position.astype(np.int64), self.size - 4)
        t = position - first
        u = 1 - t
        pieces = (u * u * u, 4 + t * t * (3 * t - 6), 4 + u * u * (3 * u - 6), t * t * t)
        basis, places = np.zeros(len(at) * self.size), np.arange(len(at)) * self.size + first
        for offset, piece in enumerate(pieces):
            basis[places + offset] = piece
        columns: Floats = basis.reshape(-1, self.size) @ (self._columns / 6)
        return columns
