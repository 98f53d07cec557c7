"""The likelihood of binned rows, summed over a grid of true inputs. Both axes are standardised."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.smoothing.penalised import Slopes
from algorithms.smoothing.sample import cell_slices

# Strays fall anywhere in the outcome's range. Their log odds are counted from here, and stay below a third.
_USUAL_STRAY_LOG_ODDS = -4.0
_TINY = 1e-100


@dataclass(frozen=True, eq=False)
class Bins:
    """The mean position of the rows in each occupied bin, sorted by cell."""

    inputs: Floats
    outcomes: Floats
    weights: Floats
    cells: Ints


@dataclass(frozen=True, eq=False)
class Bases:
    """(true input, feature) for three functions of the true input. A last feature sets the share of strays."""

    curve: Floats
    log_scatter: Floats
    log_density: Floats

    def slices(self) -> tuple[slice, slice, slice]:
        first, second, third = cell_slices(np.array([b.shape[1] for b in vars(self).values()]))
        return first, second, third


class LatentLikelihood:
    def __init__(
        self,
        bins: Bins,
        bases: Bases,
        errors: Floats,
        cells: int,
        stray_density: float,
        least_variance: float,
    ) -> None:
        """`errors[bin, true input]` is the density of the observed input."""
        self.bins, self.bases, self.errors = bins, bases, errors
        self.stray_density, self.least_variance = stray_density * np.sqrt(2 * np.pi), least_variance
        self.counts = np.bincount(bins.cells, bins.weights, cells)
        self.slices = cell_slices(np.bincount(bins.cells, minlength=cells))
        self.parts = bases.slices()

    def functions(self, coefficients: Floats) -> tuple[Floats, Floats, Floats, float]:
        """Curve, scatter and the true inputs' shares, each (cell, true input), and the share of strays."""
        curve, scatter, density = self.parts
        logs = coefficients[:, density] @ self.bases.log_density.T
        shares = np.exp(np.maximum(logs - logs.max(axis=1, keepdims=True), -60))
        return (
            coefficients[:, curve] @ self.bases.curve.T,
            np.exp(np.clip(coefficients[:, scatter] @ self.bases.log_scatter.T, -12, 12)),
            shares / shares.sum(axis=1, keepdims=True),
            float(1 / (1 + np.exp(np.clip(-_USUAL_STRAY_LOG_ODDS - coefficients[0, -1], -30, 30)))),
        )

    def __call__(self, coefficients: Floats) -> tuple[float, Callable[[], Slopes]]:
        curve, scatter, shares, strays = self.functions(coefficients)
        cells, weights = self.bins.cells, self.bins.weights
        sharpness = (1 / scatter)[cells]
        residuals = (self.bins.outcomes[:, None] - curve[cells]) * sharpness
        prior = shares[cells] * self.errors
        # The bound keeps exp away from subnormal numbers, which are many times slower.
        regular = np.exp(-0.5 * np.minimum(residuals * residuals, 200))
        regular *= prior
        regular *= sharpness
        stray_level = strays * self.stray_density
        totals = (1 - strays) * regular.sum(axis=1) + stray_level * prior.sum(axis=1) + _TINY
        # As if each outcome were jittered by `least_variance`: the scatter cannot collapse onto tied values.
        log_scatter = np.clip(coefficients[:, self.parts[1].start], -12, 12)
        barrier = self.counts * self.least_variance * np.exp(-2 * log_scatter)

        def differentiate() -> Slopes:
            regular_posterior = regular * ((1 - strays) * weights / totals)[:, None]
            stray_posterior = prior * (stray_level * weights / totals)[:, None]
            slopes = self._slopes(regular_posterior, stray_posterior, residuals, scatter, shares, strays)
            level = self.parts[1].start
            slopes.gradient[:, level] += barrier
            for matrix in (slopes.information, slopes.safe_information):
                matrix[:, level, level] += 2 * barrier
            return slopes

        return weights @ np.log(totals) - barrier.sum() / 2, differentiate

    def _slopes(
        self,
        regular: Floats,
        stray: Floats,
        residuals: Floats,
        scatter: Floats,
        shares: Floats,
        strays: float,
    ) -> Slopes:
        """Louis's identity: the information with true inputs known, less the variance of that case's score.

        `regular` and `stray` are the E step: the expected rows of each bin at each true input.
        """
        bases, (curve, spread, density) = self.bases, self.parts
        first = regular * residuals
        second = first * residuals
        third = second * residuals
        m0, m1, m2, m3, m4, lost = map(
            self._by_cell, (regular, first, second, third, third * residuals, stray)
        )
        scores = np.hstack([
            (first / scatter[self.bins.cells]) @ bases.curve,
            (second - regular) @ bases.log_scatter,
            (regular + stray) @ bases.log_density,
            stray.sum(axis=1, keepdims=True),
        ])  # fmt: skip
        scaled = scores / self.bins.weights[:, None]
        information = np.stack([scores[rows].T @ scaled[rows] for rows in self.slices])

        mean = shares @ bases.log_density
        gradient = self._by_cell(scores)
        gradient[:, density] -= self.counts[:, None] * mean
        gradient[:, -1] -= self.counts * strays

        known = np.zeros_like(information)
        known[:, curve, curve] = _gram(bases.curve, m0 / scatter**2, bases.curve)
        known[:, spread, spread] = _gram(bases.log_scatter, 2 * m0, bases.log_scatter)
        known[:, density, density] = self.counts[:, None, None] * (
            _gram(bases.log_density, shares, bases.log_density) - mean[:, :, None] * mean[:, None, :]
        )
        known[:, -1, -1] = self.counts * strays * (1 - strays)

        information += known
        last, ones = slice(-1, None), np.ones((len(bases.curve), 1))
        for rows, left, columns, right, moments in (
            (curve, bases.curve, curve, bases.curve, m2 / scatter**2),
            (curve, bases.curve, spread, bases.log_scatter, (m3 - 3 * m1) / scatter),
            (curve, bases.curve, density, bases.log_density, m1 / scatter),
            (spread, bases.log_scatter, spread, bases.log_scatter, m4 - 4 * m2 + 3 * m0),
            (spread, bases.log_scatter, density, bases.log_density, m2 - m0),
            (density, bases.log_density, density, bases.log_density, m0 + lost),
            (density, bases.log_density, last, ones, lost),
            (last, ones, last, ones, lost),
        ):
            block = _gram(left, moments, right)
            information[:, rows, columns] -= block
            if rows != columns:
                information[:, columns, rows] -= block.swapaxes(1, 2)
        return Slopes(gradient, information, known)

    def _by_cell(self, values: Floats) -> Floats:
        return np.stack([values[rows].sum(axis=0) for rows in self.slices])


def _gram(left: Floats, weights: Floats, right: Floats) -> Floats:
    return (left.T * weights[:, None, :]) @ right
