"""Tricube-weighted moments with no factors, where a node's neighbours are a run of the sorted inputs."""

import numpy as np
from numpy.typing import NDArray

from algorithms.arrays import Floats, Ints
from algorithms.progress import Progress

# Nodes are fitted in batches of about this many (node, row) pairs, which stay in the processor's cache.
BATCH = 50_000
# A strip of rows with one weight is at most this part of a neighbourhood, both in rows and in width.
_STRIPS = 200
# Smaller strips would save little.
_FEWEST_IN_STRIP = 5


def tricube(squares: NDArray[np.float32], reach: NDArray[np.float32]) -> Floats:
    """(node, row) weights, from squared distances, which are overwritten, and the (node,) largest ones.

    Single precision is ample for a weight, and halves the time.
    """
    # Slightly wider, so that neighbours which all tie with the farthest still have weight.
    reach = (reach * (1 + 1e-6) + 1e-12)[:, None]
    np.minimum(squares, reach, out=squares)
    squares /= reach
    closeness = 1 - squares * np.sqrt(squares)
    weights: Floats = (closeness * closeness * closeness).astype(float)
    return weights


class Windows:
    """Sums over (row,) inputs and outcomes. Rows that all but share an input share a weight."""

    def __init__(self, inputs: Floats, outcomes: Floats) -> None:
        order = np.argsort(inputs)
        self.sorted, self.outcomes = inputs[order], outcomes[order]

    def moments(self, at: Floats, neighbours: Ints, progress: Progress) -> tuple[Floats, Floats]:
        """For (node,) inputs and neighbour counts: (node, 9) moments and (node,) sums of squared weights.

        The moments are the weighted products of (1, input, outcome).
        """
        low, high = self._ends(at, neighbours)
        reach = np.maximum(at - low, high - at)
        means, sums = self._strips(int(neighbours.min()) // _STRIPS, float((high - low).min()) / _STRIPS)
        first, last = np.searchsorted(means, [at - 1.01 * reach - 1e-6, at + 1.01 * reach + 1e-6])
        moments, squares = np.empty((len(at), len(sums))), np.empty(len(at))
        # A few neighbouring nodes share most of their rows.
        size = max(1, BATCH // 4 // len(means))
        for start in range(0, len(at), size):
            progress(start / len(at))
            batch = slice(start, start + size)
            rows = slice(first[batch].min(), last[batch].max())
            distances = (means[rows] - at[batch, None]).astype(np.float32)
            weights = tricube(distances**2, reach[batch].astype(np.float32) ** 2)
            moments[batch], squares[batch] = weights @ sums[:, rows].T, weights**2 @ sums[0, rows]
        return moments[:, [0, 1, 2, 1, 3, 4, 2, 4, 5]], squares

    def _strips(self, most_rows: int, width: float) -> tuple[Floats, Floats]:
        """The (strip,) mean inputs and (6, strip) sums. Tied rows are never parted."""
        x, y = self.sorted, self.outcomes
        is_start = x[1:] != x[:-1]
        if most_rows >= _FEWEST_IN_STRIP and width > 0:
            keys = np.floor(x / width) + np.arange(len(x)) // most_rows
            is_start &= keys[1:] != keys[:-1]
        starts = np.flatnonzero(np.r_[True, is_start])
        counts = np.diff(starts, append=len(x))
        sums = np.stack([counts, *(np.add.reduceat(own, starts) for own in (x, y, x * x, x * y, y * y))])
        return np.clip(sums[1] / counts, x[starts], x[starts + counts - 1]), sums

    def _ends(self, at: Floats, neighbours: Ints) -> tuple[Floats, Floats]:
        """The lowest and highest input among each node's neighbours."""
        inputs, first = self.sorted, np.empty(len(at), dtype=np.int64)
        for count in np.unique(neighbours):
            # A run moves right for as long as the row that it gains is nearer than the one that it loses.
            own = neighbours == count
            first[own] = np.searchsorted(inputs[:-count] + inputs[count:], 2 * at[own])
        return inputs[first], inputs[first + neighbours - 1]
