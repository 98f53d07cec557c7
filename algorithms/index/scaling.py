"""Brings each indicator to a common scale, on which more is better and which is the same in every period."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, TypeAlias

import numpy as np

from algorithms.arrays import Bools, Floats

Scale: TypeAlias = Literal["minmax", "zscore", "rank", "goalposts", "none"]

# The worst value of a scale that ends at 1 and must stay above 0.
_FLOOR = 0.01
# Beyond any value that an index accepts.
_NO_FENCE = 1e301
# Tukey's fences, in interquartile ranges beyond the quartiles.
_FENCE = 1.5
_LARGEST_EXPONENT = 700.0


@dataclass(frozen=True, eq=False)
class Orientation:
    """Transforms each indicator so that more is better. The fields are (indicators,)."""

    lower_is_better: Bools
    # NaN where the indicator has no optimum.
    optimum: Floats
    logarithm: Bools

    def oriented(self, values: Floats) -> Floats:
        """`values` (..., indicators) after any logarithm, change of sign or distance from the optimum."""
        logged = np.log(values, out=values.copy(), where=self.logarithm)
        optimum = np.log(self.optimum, out=self.optimum.copy(), where=self.logarithm)
        oriented = logged * np.where(self.lower_is_better, -1.0, 1.0)
        has_optimum = ~np.isnan(optimum)
        oriented[..., has_optimum] = -np.abs(logged[..., has_optimum] - optimum[has_optimum])
        return oriented

    def values(self, oriented: Floats) -> Floats:
        """The inverse of `oriented`. Of the two values around an optimum, it gives the greater."""
        optimum = np.log(self.optimum, out=self.optimum.copy(), where=self.logarithm)
        logged = np.where(
            np.isnan(optimum), np.where(self.lower_is_better, -oriented, oriented), optimum - oriented
        )
        return np.exp(np.minimum(logged, _LARGEST_EXPONENT), out=logged, where=self.logarithm)


@dataclass(frozen=True, eq=False)
class Scales:
    """The arrays are (indicators,), in oriented values.

    Values beyond a fence keep their order, but come within `reach` of it.
    """

    worst: Floats
    best: Floats
    low_fence: Floats
    high_fence: Floats
    reach: Floats
    kind: Scale = "minmax"
    # Whether a scale from 0 to 1 starts at 0.01 instead, as a geometric mean needs.
    above_zero: bool = False
    # For z-scores, the means and standard deviations (2, indicators). For ranks, all values in order.
    reference: Floats | None = None

    @property
    def bounded(self) -> bool:
        """Whether the scale ends at 1, and values beyond `worst` and `best` count as those."""
        return self.kind not in ("zscore", "none")

    def scaled(self, oriented: Floats) -> Floats:
        """`oriented` (..., indicators) on this scale."""
        if not self.bounded:
            centre, spread = (0.0, 1.0) if self.reference is None else self.reference
            return np.asarray((self._compressed(oriented) - centre) / spread)
        if self.reference is None:
            inside = np.clip(oriented, self.worst, self.best)
            scaled = (self._compressed(inside) - self._start) / self._span
        else:
            ranks = [_rank(oriented[..., column], ordered) for column, ordered in enumerate(self.reference.T)]
            scaled = np.stack(ranks, axis=-1)
        return above_zero(scaled) if self.above_zero else scaled

    def shrinkage(self) -> Floats:
        """How many times compressing the tails has shortened each range, (indicators,)."""
        return (self.best - self.worst) / self._span

    @cached_property
    def _start(self) -> Floats:
        return self._compressed(self.worst)

    @cached_property
    def _span(self) -> Floats:
        span = self._compressed(self.best) - self._start
        return np.where(span > 0, span, 1.0)

    def _compressed(self, oriented: Floats) -> Floats:
        fenced = np.clip(oriented, self.low_fence, self.high_fence)
        outside = np.flatnonzero(fenced != oriented)
        beyond, reach = oriented.take(outside) - fenced.take(outside), self.reach[outside % len(self.reach)]
        fenced.flat[outside] += reach * (beyond / (reach + np.abs(beyond)))
        return fenced


def above_zero(scaled: Floats) -> Floats:
    """From a scale that starts at 0 to one that starts at 0.01."""
    return _FLOOR + (1 - _FLOOR) * scaled


def goalpost_scales(ends: Floats, has_optimum: Bools) -> Scales:
    """Scales between two fixed, oriented `ends` (2, indicators), or from the further one to an optimum."""
    worst, best = ends.min(axis=0), np.where(has_optimum, 0.0, ends.max(axis=0))
    return Scales(worst, best, worst, best, np.ones(len(worst)), "goalposts")


def fit_scales(
    oriented: Floats, has_optimum: Bools, *, compress_tails: bool, kind: Scale = "minmax"
) -> Scales:
    """Scales from `oriented` (..., indicators), pooled over all periods.

    The best of an indicator in the mask `has_optimum` is that optimum, reached or not. `compress_tails` puts
    the fences at Tukey's.
    """
    pooled = oriented.reshape(-1, oriented.shape[-1])
    worst, best = pooled.min(axis=0), np.where(has_optimum, 0.0, pooled.max(axis=0))
    if compress_tails and kind != "rank":
        scales = Scales(worst, best, *_fences(pooled), kind)
    else:
        far = np.full(len(worst), _NO_FENCE)
        scales = Scales(worst, best, -far, far, np.ones(len(worst)), kind)
    if kind == "rank":
        return replace(scales, reference=np.sort(pooled, axis=0))
    if kind == "zscore":
        # In units of the range, since the squares of very large values would overflow.
        size = np.where(best > worst, best - worst, 1.0)
        values = replace(scales, kind="none").scaled(pooled) / size
        spread = values.std(axis=0, ddof=1)
        return replace(
            scales, reference=size * np.stack([values.mean(axis=0), np.where(spread > 0, spread, 1.0)])
        )
    return scales


def _rank(values: Floats, ordered: Floats) -> Floats:
    """Mid-ranks among `ordered` from 0 to 1, interpolated for values that are not among them."""
    # A workbook keeps 15 digits, so values that differ only beyond them must tie.
    apart = np.diff(ordered, prepend=-np.inf) > 1e-13 * np.abs(ordered)
    first = np.flatnonzero(apart)
    middle = (first + np.append(first[1:], len(ordered)) - 1) / 2
    # Values in order are looked up several times faster.
    order, ranks = np.argsort(values, axis=None), np.empty(np.size(values))
    ranks[order] = np.interp(np.take(values, order), ordered[first], middle / max(len(ordered) - 1, 1))
    return ranks.reshape(np.shape(values))


def _fences(pooled: Floats) -> tuple[Floats, Floats, Floats]:
    first, median, third = np.quantile(pooled, [0.25, 0.5, 0.75], axis=0)
    reach = third - first
    for column in np.flatnonzero(reach <= 1e-9 * np.abs(median)):
        # Most values are equal, so the others must say what an ordinary distance is.
        distances = np.abs(pooled[:, column] - median[column])
        distances = distances[distances > 1e-9 * abs(median[column])]
        reach[column] = np.median(distances) if len(distances) else 1.0
    return first - _FENCE * reach, third + _FENCE * reach, reach
