"""Verdicts on groups, under every reading of the admission that the results do not rule out.

Sorting by ability flattens each group's results against the score, by an amount that its scores predict.
Davidson and MacKinnon's J test looks for that pattern. The groups' mean results take no part in it, so an
effect that follows intake cannot pass for sorting.
"""

from collections.abc import Sequence

import numpy as np

from algorithms.arrays import Bools
from algorithms.curve.correction import Corrected
from algorithms.curve.median_gaps import MedianGaps, against_median
from algorithms.curve.offsets import Offsets
from algorithms.curve.sample import GradeSample, cell_slices
from algorithms.curve.splines import Spline

# A 99% interval for the true reading, widened by an allowance for the approximate densities.
_Z = 2.58
_MODEL_ERROR = 0.1
_SPLINE_SIZE = 8
# With more rows than this, the allowance is most of the interval.
_MOST_ROWS = 50_000


def compare_groups(sample: GradeSample, fits: Sequence[Corrected], compared: Bools) -> MedianGaps:
    """Gaps from the median of the (cell,) `compared` groups, from the fits under one or two readings."""
    ends = [one.offsets for one in fits]
    if len(fits) == 2:
        first, second = ends
        allowed = [first.towards(second, share) for share in allowed_shares(sample, *fits)]
        # Real differences in slope can mimic the pattern, so it never counts in favour of larger gaps.
        ends = [
            min(end, inner, key=lambda one: _mean_gap(one, compared))
            for end, inner in zip(ends, allowed, strict=True)
        ]
    return against_median(ends, compared)


def allowed_shares(sample: GradeSample, first: Corrected, second: Corrected) -> tuple[float, float]:
    """The part of the way from the `first` reading (0) to the `second` (1) that the slopes in cells allow.

    Where they allow no part, neither reading explains them, and all of it is returned.
    """
    rows = np.arange(len(sample))
    if len(sample) > _MOST_ROWS:
        rows = np.random.default_rng(0).choice(len(sample), _MOST_ROWS, replace=False)
    # By cell and score, interpolation and the cells' means are several times quicker.
    sample = sample.rows(
        rows[np.argsort(sample.inputs[rows] + 2 * np.ptp(sample.inputs) * sample.cells[rows])]
    )
    start, end = (one.fit.parallel.fitted(sample) for one in (first, second))
    inputs = (sample.inputs - sample.inputs.mean()) / sample.inputs.std()
    spline = Spline(inputs.min(), inputs.max(), _SPLINE_SIZE)(inputs)[:, 1:]
    columns = (end - start, sample.outcomes - start, *spline.T, *sample.numbers.T)
    within = np.array(columns)
    for own in cell_slices(sample.counts[sample.counts > 0]):
        within[:, own] -= within[:, own].mean(axis=1, keepdims=True)
    tested, controls = within[:2], within[2:]
    # The normal equations are several times quicker, and safe once the columns are on one scale.
    controls /= np.maximum(np.linalg.norm(controls, axis=1, keepdims=True), 1e-9)
    pattern, residuals = tested - np.linalg.lstsq(controls @ controls.T, controls @ tested.T)[0].T @ controls
    squares, freedom = pattern @ pattern, len(sample) - len(sample.levels) - len(columns)
    if freedom <= 0 or squares <= 0:
        return 0.0, 1.0
    share = pattern @ residuals / squares
    # White's standard error, since the scatter may differ between groups.
    error = np.linalg.norm(pattern * (residuals - share * pattern)) / squares * np.sqrt(len(sample) / freedom)
    margin = _Z * error + _MODEL_ERROR
    low, high = max(float(share - margin), 0.0), min(float(share + margin), 1.0)
    return (low, high) if low <= high else (0.0, 1.0)


def _mean_gap(offsets: Offsets, compared: Bools) -> float:
    values = offsets.values[compared]
    return float(np.abs(values - np.median(values)).mean())
