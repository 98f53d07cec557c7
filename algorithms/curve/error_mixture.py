"""The scatter around a curve: normal, but for a share of outliers anywhere in the outcome's range."""

from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats
from algorithms.curve.penalised import Derivatives

_USUAL_LOG_ODDS = -4.0


@dataclass(frozen=True, eq=False)
class ScatterModel:
    """Where a cell's coefficients stand: the curve's, the log scatter's, then the outliers' log odds."""

    curve: slice
    log_scatter: slice
    outlier: int
    # On the scale of exp(-r²/2) / scatter, the normal density without its constant.
    outlier_density: float
    # A barrier rises here, so that the scatter cannot collapse onto tied outcomes.
    least_variance: float

    def outlier_share(self, coefficients: Floats) -> float:
        """The share of outliers, from (cell, feature) coefficients."""
        log_odds = min(max(_USUAL_LOG_ODDS + coefficients[0, self.outlier], -30), 30)
        return float(1 / (1 + np.exp(-log_odds))) if self.outlier_density else 0.0

    def barrier_costs(self, coefficients: Floats, counts: Floats) -> Floats:
        """The (cell,) log likelihood that the barrier takes away, from (cell, feature) coefficients.

        `counts` are the cells' rows. The barrier is steep, so as to bias nothing.
        """
        return (
            counts / 4 * self.least_variance**2 * scatter_from(coefficients[:, self.log_scatter.start]) ** -4
        )

    def with_barrier(self, derivatives: Derivatives, costs: Floats) -> Derivatives:
        """Adds the barrier's part to `derivatives` in place, given its (cell,) `costs`, and returns them."""
        level = self.log_scatter.start
        derivatives.gradient[:, level] += 4 * costs
        for matrix in (derivatives.information, derivatives.fallback_information):
            matrix[:, level, level] += 16 * costs
        return derivatives


def scatter_from(logs: Floats) -> Floats:
    """Standard deviations from their logs, of any shape, kept within finite bounds."""
    return np.exp(np.minimum(np.maximum(logs, -12), 12))


def gaussian_kernel(squares: Floats) -> Floats:
    """exp(-`squares` / 2), of any shape."""
    # The bound keeps exp away from subnormal numbers, which are many times slower.
    powers: Floats = np.minimum(squares, 200)
    powers *= -0.5
    return np.exp(powers, out=powers)
