"""A scaled panel, and its moments under any resampling of its units."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from algorithms.arrays import Bools, Floats, Ints
from algorithms.index.components import ratio
from algorithms.index.gaps import nearest_observed

# On a scale from 0 to 1, a smaller variance is rounding.
_NO_VARIANCE = 1e-14
# Cached arrays whose last axis is the indicators, and in which no indicator affects another.
_BY_INDICATOR = ("persistence_dof", "observed_share", "kurtosis", "_unit_moments", "_lagged_moments")


@dataclass(frozen=True, eq=False)
class Panel:
    """A scaled panel. Its methods take `counts` (samples, units): how often each sample holds each unit."""

    # Periods by units by indicators, from 0 to 1, with no gaps.
    scaled: Floats
    # False where a value was filled in.
    observed: Bools
    # Each indicator's block.
    blocks: Ints

    @property
    def whole(self) -> Floats:
        """The `counts` (1, units) of the sample that holds every unit once."""
        return np.ones((1, self.scaled.shape[1]))

    @cached_property
    def members(self) -> tuple[Ints, ...]:
        """For each block, the indices of its indicators."""
        return tuple(np.flatnonzero(self.blocks == block) for block in np.unique(self.blocks))

    def without_indicator(self, indicator: int) -> "Panel":
        """The panel without the indicator of this index."""
        kept = np.arange(len(self.blocks)) != indicator
        rest = Panel(self.scaled[..., kept], self.observed[..., kept], self.blocks[kept])
        vars(rest).update({name: getattr(self, name)[..., kept] for name in _BY_INDICATOR})
        return rest

    def without_period(self, period: int) -> "Panel":
        """The panel without the period of this index."""
        kept = np.arange(len(self.scaled)) != period
        return Panel(self.scaled[kept], self.observed[kept], self.blocks)

    def correlations(self, counts: Floats, block: int) -> Floats:
        """The block's correlation matrices, (samples, periods, n, n). A constant has a row of zeros."""
        centred = self._centred_blocks[block]
        shares = counts / counts.shape[1]
        means = (centred @ shares.T).transpose(2, 0, 1)
        moments = _mean_products(centred, shares)
        moments -= means[..., None] * means[..., None, :]
        variances = np.diagonal(moments, axis1=-2, axis2=-1)
        scale = 1 / np.sqrt(np.where(variances > _NO_VARIANCE, variances, np.inf))
        moments *= scale[..., None] * scale[..., None, :]
        return np.asarray(moments)

    def deviations(self, counts: Floats) -> Floats:
        """The standard deviations over all periods, (samples, indicators)."""
        mean, square = counts / counts.shape[1] @ self._unit_moments
        return np.asarray(np.sqrt(np.maximum(square - mean**2, 0.0)))

    def persistence(self, counts: Floats) -> Floats:
        """The autocorrelations between a unit's successive observations, (samples, indicators)."""
        product, earlier, later = counts @ self._lagged_moments
        return ratio(product, np.sqrt(earlier * later))

    @cached_property
    def persistence_dof(self) -> Floats:
        """The degrees of freedom of `persistence`, (indicators,)."""
        return np.asarray(np.maximum(self._pairs.sum(axis=1) - 1.0, 0.0).sum(axis=0))

    @cached_property
    def observed_share(self) -> Floats:
        """The share of values that were not filled in, (indicators,)."""
        return np.asarray(self.observed.mean(axis=(0, 1)))

    @cached_property
    def kurtosis(self) -> Floats:
        """Within periods, (indicators,). It is 3 for normal values, and far more with outlying units."""
        squares = (self.scaled - self.scaled.mean(axis=1, keepdims=True)) ** 2
        return ratio((squares**2).mean(axis=(0, 1)), squares.mean(axis=(0, 1)) ** 2)

    @cached_property
    def _pairs(self) -> Bools:
        return self.observed[1:] & (self._previous >= 0)

    @cached_property
    def _previous(self) -> Ints:
        # A filled value is made of its neighbours, and would make noise look persistent, so pairs skip gaps.
        return nearest_observed(self.observed)[0][:-1]

    @cached_property
    def _centred_blocks(self) -> tuple[Floats, ...]:
        centred = (self.scaled - self.scaled.mean(axis=1, keepdims=True)).swapaxes(1, 2)
        return tuple(np.ascontiguousarray(centred[:, members]) for members in self.members)

    @cached_property
    def _unit_moments(self) -> Floats:
        return np.stack([self.scaled.mean(axis=0), (self.scaled**2).mean(axis=0)])

    @cached_property
    def _lagged_moments(self) -> Floats:
        centred = self.scaled - self.scaled.mean(axis=1, keepdims=True)
        earlier = self._standardised(np.take_along_axis(centred, self._previous, axis=0))
        later = self._standardised(centred[1:])
        pairs = ((earlier, later), (earlier, earlier), (later, later))
        return np.stack([np.einsum("tuj,tuj->uj", first, second) for first, second in pairs])

    def _standardised(self, values: Floats) -> Floats:
        count = np.maximum(self._pairs.sum(axis=1, keepdims=True), 1)
        centred = (values - (values * self._pairs).sum(axis=1, keepdims=True) / count) * self._pairs
        variances = (centred**2).sum(axis=1, keepdims=True) / count
        return np.asarray(centred / np.sqrt(np.where(variances > _NO_VARIANCE, variances, np.inf)))


def _mean_products(values: Floats, shares: Floats) -> Floats:
    """Of `values` (periods, n, units) under `shares` (samples, units), as (samples, periods, n, n)."""
    periods, size, _ = values.shape
    means = np.empty((len(shares), periods, size, size))
    for period, rows in enumerate(values):
        # Either order gives the same sums. The longer of the two axes goes into the matrix product.
        if len(shares) < size:
            means[:, period] = (rows * shares[:, None]) @ rows.T
        else:
            for at, row in enumerate(rows):
                means[:, period, at, at:] = means[:, period, at:, at] = shares @ (row * rows[at:]).T
    return means
