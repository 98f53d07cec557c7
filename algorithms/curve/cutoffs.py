"""Cut-offs for admission that the scores themselves prove.

Measurement error smooths any sorting by true preparation. An edge in the observed scores that is sharper
than that error can only come from a rule that looked at those scores.
"""

from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.curve.sample import GradeSample, cell_slices

_FEWEST_ROWS = 30
_MOST_POSITIONS = 300
# Width of a test on each side of a position, in standard deviations of the error.
_START_REACHES = np.array([[0.05], [0.15], [0.4]])
_JUMP_REACH = 1.5
# Minus the log of the chance of so abrupt a start, and a jump's size in standard errors.
_START_EVIDENCE = 10.0
_JUMP_EVIDENCE = 4.0
# The sharpest sorting by true preparation looks like a jump of up to this part of a cell's share.
_SMOOTH_JUMP = 0.15
# So many may be admitted below a cut-off, as under a quota.
_QUOTA_SHARE = 0.05


@dataclass(frozen=True, eq=False)
class Cutoffs:
    """The scores at which admission changes abruptly, in the input's units."""

    # The score below which the whole university admits hardly anyone, if there is one.
    overall: float | None
    # By cell, rising: where its share of the students jumps. Each lies between two scores.
    by_cell: tuple[Floats, ...]

    @property
    def divide_cells(self) -> bool:
        """Whether any cut-off lies between cells."""
        return any(len(own) for own in self.by_cell)

    def rescaled(self, centre: float, scale: float) -> "Cutoffs":
        """The same cut-offs on the scale of (input - `centre`) / `scale`."""
        overall = None if self.overall is None else (self.overall - centre) / scale
        return Cutoffs(overall, tuple((own - centre) / scale for own in self.by_cell))

    def edges(self, cell: int) -> Floats:
        """The ends, from -inf to inf, of the intervals of scores in which no cut-off acts on a cell."""
        own = self.by_cell[cell] if self.by_cell else np.empty(0)
        return np.array(sorted({-np.inf, *own, -np.inf if self.overall is None else self.overall, np.inf}))


NO_CUTOFFS = Cutoffs(None, ())


def find_cutoffs(sample: GradeSample, error_variance: float) -> Cutoffs:
    """The edges in the sample's inputs that are too sharp for an error of this variance."""
    error = float(np.sqrt(error_variance))
    if error <= 0:
        return NO_CUTOFFS
    overall = _abrupt_start(np.sort(sample.inputs), error)
    if len(sample.levels) < 2:
        return Cutoffs(overall, ())
    inputs = sample.sorted_inputs
    by_cell = []
    for rows, jumps in zip(cell_slices(sample.counts), _jumps(sample, error), strict=True):
        start = _abrupt_start(inputs[rows], error)
        known = jumps if overall is None else [*jumps, overall]
        if start is not None and all(abs(start - other) > error / 2 for other in known):
            jumps.append(start)
        by_cell.append(np.array(sorted(jumps)))
    return Cutoffs(overall, tuple(by_cell))


def bounds_a_cell(cutoffs: Cutoffs, sample: GradeSample) -> bool:
    """Whether at some edge a cell has hardly anyone below, and others have. Other edges may be rounding."""
    inputs = sample.sorted_inputs
    return any(
        np.mean(inputs[rows] < edge) <= _QUOTA_SHARE and np.mean(inputs < edge) > 2 * _QUOTA_SHARE
        for rows, edges in zip(cell_slices(sample.counts), cutoffs.by_cell, strict=False)
        for edge in edges
    )


def _abrupt_start(scores: Floats, error: float) -> float | None:
    """Where sorted scores begin more steeply than a normal tail of the error's own width could."""
    if len(scores) < _FEWEST_ROWS:
        return None
    ends = np.concatenate([[0], np.flatnonzero(scores[1:] > scores[:-1]) + 1, [len(scores)]])
    below = ends[:-1]
    values, ties = scores[below], ends[1:] - below
    first = np.flatnonzero(below[:-2] <= len(scores) * _QUOTA_SHARE)
    if not len(first):
        return None
    # (reach, start): the first value beyond the reach.
    end = np.minimum(np.searchsorted(values, values[first] + _START_REACHES * error), len(values) - 1)
    end = np.maximum(end, first + 1)
    # A heap on one score is rounding or the floor of the scale, and counts for no more than its neighbour.
    counted = np.concatenate([[0], np.minimum(ties[:-1], ties[1:]).cumsum()])
    inside, outside = counted[end] - counted[first], below[first] + 1
    steepest = np.sqrt(2 * np.log(len(scores) / outside)) / error
    allowed = -np.expm1(-np.minimum(steepest * (values[end] - values[first]), 30))
    share = inside / (inside + outside)
    evidence = inside * np.log(share / allowed) + outside * np.log((1 - share) / (1 - allowed))
    evidence = np.where(share > allowed, evidence, 0).max(axis=0)
    best = int(evidence.argmax())
    if evidence[best] < _START_EVIDENCE:
        return None
    return float(values[best] - np.diff(values[max(best - 1, 0) : best + 2]).min() / 2)


def _jumps(sample: GradeSample, error: float) -> list[list[float]]:
    """By cell: where its share of the students steps off a local line. Heaped scores move no share."""
    borders, places = _positions(sample.sorted_inputs)
    cells, width = len(sample.levels), len(borders) + 1
    counts = np.bincount(
        np.repeat(np.arange(cells) * width, sample.counts) + places, minlength=cells * width
    ).reshape(cells, width)
    # Products of floats are many times quicker than those of whole numbers.
    totals, tallies = counts.sum(axis=0, dtype=float), counts.T.astype(float)
    # (border, position).
    offsets = (np.bincount(places, sample.sorted_inputs) / totals - borders[:, None]) / (_JUMP_REACH * error)
    near, above = np.abs(offsets) < 1, offsets > 0
    sides = near & ~above, near & above
    testable = np.minimum(*(side.sum(axis=1) for side in sides)) >= 2
    testable &= np.minimum(*(side @ totals for side in sides)) >= _FEWEST_ROWS / 3
    borders, offsets, near, above = borders[testable], offsets[testable], near[testable], above[testable]
    design = np.stack([near, near * offsets, near & above], axis=1)
    inverse = np.linalg.pinv((design * totals) @ design.swapaxes(1, 2), hermitian=True)
    # (border, cell).
    jumps = np.einsum("bk,bkp->bp", inverse[:, 2], design) @ tallies
    low, high = ((side @ tallies) / (side @ totals)[:, None] for side in (near & ~above, near & above))
    # Two pseudo-observations keep the error of a share near 0 or 1 from vanishing.
    variances = (low * (1 - low) + high * (1 - high)) / 2 + 2 / (near @ totals)[:, None]
    excess = np.abs(jumps) - _SMOOTH_JUMP * np.maximum(low, high)
    evidence = excess / np.sqrt(variances * inverse[:, 2, 2:]) * (sample.counts >= _FEWEST_ROWS)
    found: list[list[float]] = []
    for own in evidence.T:
        found.append([])
        while len(own) and own.max() > _JUMP_EVIDENCE:
            found[-1].append(float(borders[own.argmax()]))
            # A jump also disturbs the line of every test that reaches it.
            own[np.abs(borders - found[-1][-1]) < _JUMP_REACH * error] = 0
    return found


def _positions(inputs: Floats) -> tuple[Floats, Ints]:
    """Borders between neighbouring scores, and each row's place among them."""
    values = np.unique(inputs)
    borders = ((values[1:] + values[:-1]) / 2)[:: len(values) // _MOST_POSITIONS + 1]
    return borders, np.searchsorted(borders, inputs)
