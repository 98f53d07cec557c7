"""Which coefficients the cells share, and how strongly each group of them is shrunk."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats, Ints

# Levels get fewer wiggles of their own as they grow in number, so that this many coefficients serve all.
_LEVEL_COEFFICIENTS = 160
_MOST_INTERACTING_CELLS = 100


@dataclass(frozen=True, eq=False)
class Term:
    """Coefficients of some `features`, drawn from one normal distribution around 0."""

    features: range
    # A first guess at that distribution's variance, which counts as `weight` observations.
    variance: float
    weight: float = np.inf
    # Each cell's level, where each level has coefficients of its own.
    levels: Ints | None = None


def groupings(levels: Ints) -> list[Ints]:
    """The factors that vary, then their interaction."""
    factors = [factor for factor in levels.T if factor.max() > 0]
    if (
        len(factors) > 1
        and max(factor.max() + 1 for factor in factors) < len(levels) <= _MOST_INTERACTING_CELLS
    ):
        factors.append(np.arange(len(levels)))
    return factors


def curve_terms(levels: Ints, size: int) -> list[Term]:
    """A shared curve on a `Spline` of `size` columns, and each level's departure from it."""
    terms = [Term(range(2), 100.0), Term(range(2, size), 0.01, 0.5)]
    for factor in groupings(levels):
        own = min(size, _LEVEL_COEFFICIENTS // (factor.max() + 1))
        # Two or three levels say little of how much levels vary. The guesses keep a real difference
        # from being shrunk to nothing, with a band of no width.
        terms += [Term(range(1), 0.2, 1.0, factor), Term(range(1, 2), 0.02, 1.0, factor)]
        if own > 2:
            terms.append(Term(range(2, own), 0.003, 0.5, factor))
    return terms


class Layout:
    """Maps one vector of parameters to each cell's coefficients, and derivatives back again."""

    def __init__(self, terms: Sequence[Term], cells: int) -> None:
        places, sizes = [], []
        for term in terms:
            levels = np.zeros(cells, dtype=np.int64) if term.levels is None else term.levels
            width = len(term.features)
            places.append(sum(sizes) + levels[:, None] * width + np.arange(width))
            sizes.append(int(levels.max() + 1) * width)
        self.size = sum(sizes)
        self.terms = terms
        self.term_of = np.repeat(np.arange(len(terms)), sizes)
        self._places = np.hstack(places)
        self._pairs = (self._places[:, :, None] * self.size + self._places[:, None, :]).ravel()
        self._features = np.concatenate([term.features for term in terms]).astype(np.int64)
        self._summing = np.eye(self._features.max() + 1)[self._features]

    def coefficients(self, parameters: Floats) -> Floats:
        """(cell, feature)."""
        values: Floats = parameters[self._places] @ self._summing
        return values

    def gradient(self, by_cell: Floats) -> Floats:
        return np.asarray(
            np.bincount(self._places.ravel(), by_cell[:, self._features].ravel(), self.size), float
        )

    def information(self, by_cell: Floats) -> Floats:
        spread = by_cell.take(self._features, axis=1).take(self._features, axis=2)
        return np.asarray(np.bincount(self._pairs, spread.ravel(), self.size**2), float).reshape(
            self.size, -1
        )

    def covariances(self, covariance: Floats, basis: Floats, cells: Ints, others: Ints) -> Floats:
        """(pair, point): how the curves of `cells` and `others` covary. `basis` holds the leading features."""
        used = self._features < basis.shape[1]
        places, columns = self._places[:, used], basis[:, self._features[used]]
        blocks = covariance[places[cells][:, :, None], places[others][:, None, :]]
        values: Floats = ((columns @ blocks) * columns).sum(axis=2)
        return values
