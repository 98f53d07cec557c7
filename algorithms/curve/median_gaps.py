"""Each group's results against those of the median group, at equal preparation."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from algorithms.arrays import Bools, Floats
from algorithms.curve.offsets import Offsets

_DRAWS = 1000
_BLENDS = 41


@dataclass(frozen=True, eq=False)
class MedianGaps:
    """The (cell,) gaps from the median group and their margins, NaN for a cell that is not compared."""

    gaps: Floats
    # Wide enough for all the groups at once, since the farthest of many is far by chance.
    margins: Floats

    @property
    def verdicts(self) -> Floats:
        """(cell,): 1 above the median group, -1 below it, and 0 where that is unclear."""
        return np.where(np.abs(self.gaps) > self.margins, np.sign(self.gaps), 0)

    def only(self, cells: Bools) -> "MedianGaps | None":
        """Against the median of these (cell,) `cells` alone, since the old median may be another's result."""
        gaps, margins = self.gaps[cells], self.margins[cells]
        if np.isnan(self.gaps[~cells]).all():
            return MedianGaps(gaps, margins)
        if np.isfinite(gaps).sum() < 2:
            return None
        # The intervals hold all at once, so the new median lies between the medians of their ends.
        low, high = gaps - margins, gaps + margins
        width = np.nanmedian(high) - np.nanmedian(low)
        shift = abs((np.nanmedian(high) + np.nanmedian(low)) / 2 - np.nanmedian(gaps))
        return MedianGaps(gaps - np.nanmedian(gaps), margins + width / 2 + shift)


def against_median(readings: Sequence[Offsets], compared: Bools) -> MedianGaps:
    """Gaps among the (cell,) `compared` groups, from their offsets under one or two `readings`.

    Each interval spans the readings and all between them, so a verdict needs every one.
    """
    gaps, margins = np.full((2, len(compared)), np.nan)
    count = int(compared.sum())
    if count < 2:
        return MedianGaps(gaps, margins)
    normal = np.random.default_rng(0).standard_normal((_DRAWS, count))
    reach = NormalDist().inv_cdf(1 - 0.025 / (count if count > 2 else 1))
    first, last = (one.covariance[np.ix_(compared, compared)] for one in (readings[0], readings[-1]))
    # The median group may change on the way from one reading to the other, and a gap may vanish there.
    shares = np.linspace(0, 1, _BLENDS)[:, None]
    values = ((1 - shares) * readings[0].values + shares * readings[-1].values)[:, compared]
    values -= np.median(values, axis=1, keepdims=True)
    start = _drawn_errors(values[0], first, normal)
    end = _drawn_errors(values[-1], last, normal) if len(readings) > 1 else start
    drawn = (1 - shares) * start + shares * end
    least = (1 - shares) * _least_errors(values, first) + shares * _least_errors(values, last)
    widths = reach * np.maximum(drawn, least)
    low, high = (values - widths).min(axis=0), (values + widths).max(axis=0)
    gaps[compared], margins[compared] = (low + high) / 2, (high - low) / 2
    return MedianGaps(gaps, margins)


def _drawn_errors(values: Floats, covariance: Floats, normal: Floats) -> Floats:
    """Standard errors of the gaps, from draws, since which group is the median is itself uncertain."""
    variances, axes = np.linalg.eigh(covariance)
    draws = values + normal @ (axes * np.sqrt(np.abs(variances))) @ axes.T
    # Sorting short rows is several times quicker than `np.median`.
    middle = np.sort(draws, axis=1)[:, [(len(values) - 1) // 2, len(values) // 2]]
    errors: Floats = (draws - middle.mean(axis=1, keepdims=True)).std(axis=0)
    return errors


def _least_errors(values: Floats, covariance: Floats) -> Floats:
    """(blend, group). The median group's own gap is always 0, which must not read as certainty."""
    own, count = covariance.diagonal(), len(covariance)
    errors = np.tile(np.sqrt(np.abs(own - 2 * covariance.mean(axis=0) + covariance.mean())), (len(values), 1))
    if count % 2 == 0:
        # The gap of each of the two middle groups is half their difference, and so is its error.
        middle = np.argsort(values, axis=1)[:, count // 2 - 1 : count // 2 + 1]
        variances = own[middle].sum(axis=1) - 2 * covariance[middle[:, 0], middle[:, 1]]
        np.put_along_axis(errors, middle, np.sqrt(np.abs(variances))[:, None] / 2, axis=1)
    return errors
