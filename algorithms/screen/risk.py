"""Calibration on out-of-fold predictions, and measures of a ranking by risk."""

from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Bools, Floats
from algorithms.logistic import logistic
from algorithms.screen.desirability import BAND_EDGES, bands
from algorithms.screen.linear import two_levels

COVERAGE = 0.9
_SMOOTHING = 0.005
_MANY_ROWS = 20_000


@dataclass(frozen=True)
class Calibration:
    """A conformal prediction interval, and Platt scaling from a predicted score to a probability."""

    # The interval, as offsets from the prediction.
    below: float
    above: float
    # The log odds of being at risk are intercept + slope · prediction.
    intercept: float
    slope: float
    # Where a score has just these two values (2,), the prediction may enter as log odds between them.
    levels: tuple[float, float] | None = None

    def interval(self, predicted: Floats) -> tuple[Floats, Floats]:
        """From predicted scores (rows,) to the low and high ends of their 90% intervals, each (rows,)."""
        return np.clip(predicted + self.below, 0, 1), np.clip(predicted + self.above, 0, 1)

    def risk(self, predicted: Floats) -> Floats:
        """From predicted scores (rows,) to probabilities of being at risk (rows,)."""
        return logistic(self.intercept + self.slope * _log_odds(predicted, self.levels))


def calibrate(predicted: Floats, measured: Floats, at_risk: Floats) -> Calibration:
    """Returns the calibration of out-of-fold `predicted` scores against the `measured` ones.

    All three are (rows,). `at_risk` is 1, 0, or NaN where it is not known.
    """
    errors = np.sort(measured - predicted)
    # Conformal ranks: a new error falls beyond each end with a chance of at most 5%.
    rank = max(int((1 - COVERAGE) / 2 * (len(errors) + 1) + 1e-9), 1)
    known = ~np.isnan(at_risk)
    below, above = min(float(errors[rank - 1]), 0.0), max(float(errors[-rank]), 0.0)
    predicted, labels, two = predicted[known], at_risk[known], two_levels(measured)
    # A prediction of a yes/no score is itself a chance. For rare cases, a line in it has too high a floor.
    forms = [None] if two is None else [None, (float(two[0]), float(two[1]))]
    fits = [
        Calibration(below, above, *_platt_scaling(_log_odds(predicted, levels), labels), levels)
        for levels in forms
    ]
    if len(fits) == 1:
        return fits[0]
    return min(fits, key=lambda one: -np.log(np.abs(1 - labels - one.risk(predicted)) + 1e-12).sum())


def _log_odds(predicted: Floats, levels: tuple[float, float] | None) -> Floats:
    """Smoothed near the levels, so that it goes on rising beyond them. Without levels, `predicted` itself."""
    if levels is None:
        return predicted
    share = (predicted - levels[0]) / (levels[1] - levels[0])
    return np.asarray(np.arcsinh(share / _SMOOTHING) - np.arcsinh((1 - share) / _SMOOTHING))


def fit_band_lines(predicted: Floats, measured: Floats) -> Floats:
    """Returns (4 edges, 2): the intercept and slope of the log odds of measuring below each band edge.

    `predicted` and `measured` are scores (rows,).
    """
    lines = []
    for edge in range(len(BAND_EDGES)):
        below = bands(measured) <= edge
        one_sided = below.all() or not below.any()
        lines.append(
            (40.0 if below[0] else -40.0, 0.0)
            if one_sided
            else _platt_scaling(predicted, below.astype(float))
        )
    return np.array(lines)


def band_probabilities(lines: Floats, predicted: Floats) -> Floats:
    """Returns (rows, 5 bands), given `lines` from `fit_band_lines` and `predicted` scores (rows,).

    Predictions regress to the mean, so counting their own bands would leave the worst ones empty.
    """
    below = np.maximum.accumulate(logistic(lines[:, 0] + predicted[:, None] * lines[:, 1]), axis=1)
    return np.diff(below, axis=1, prepend=0.0, append=1.0)


def worst_share_cut(scores: Floats, share: float) -> float:
    """Returns the cut below which lies the share of `scores` (rows,) nearest to `share`.

    Ties stay together, and at least one score lies below unless all are equal.
    """
    values, counts = np.unique(scores.round(12), return_counts=True)
    if len(values) == 1:
        return float(values[0])
    last = int(np.argmin(np.abs(np.cumsum(counts)[:-1] - share * len(scores))))
    return float(values[last] + values[last + 1]) / 2


def roc_auc(risk: Floats, at_risk: Bools) -> tuple[float, float]:
    """Returns the area under the ROC curve and its Mann–Whitney z, for `risk` and `at_risk`, both (rows,).

    Importing scipy.stats or sklearn.metrics for it would take about as long as a whole fit.
    """
    cases, others = risk[at_risk], np.sort(risk[~at_risk])
    pairs = len(cases) * len(others)
    if not pairs:
        return 0.5, 0.0
    area = (
        (np.searchsorted(others, cases, "left") + np.searchsorted(others, cases, "right")).sum() / pairs / 2
    )
    return float(area), float((area - 0.5) / np.sqrt((len(risk) + 1) / (12 * pairs)))


def cases_reached(risk: Floats, cases: Floats) -> Floats:
    """The cumulative gains curve (rows + 1,): the sum of `cases` over the 0, 1, 2… rows of highest `risk`.

    Both are (rows,). Ties count at their mean, or a table sorted by its outcome would bias the curve.
    """
    _, step, sizes = np.unique(-risk.round(11), return_inverse=True, return_counts=True)
    sums = np.cumsum(np.append(0.0, np.bincount(step, cases)))
    return np.asarray(np.interp(np.arange(len(risk) + 1), np.cumsum(np.append(0, sizes)), sums))


def _platt_scaling(x: Floats, labels: Floats) -> tuple[float, float]:
    if not len(x):
        return 0.0, 0.0
    centre, spread = x.mean(), max(x.std(), 1e-6)
    design = np.array([np.ones(len(x)), (x - centre) / spread])
    # Platt's softened labels keep the line finite where the two classes do not overlap.
    cases = labels.sum()
    soft = np.where(labels > 0, (cases + 1) / (cases + 2), 1 / (len(x) - cases + 2))
    line = np.zeros(2)
    if len(x) > _MANY_ROWS:
        # From a sample's line, two or three steps are enough.
        line += _platt_scaling(design[1, ::10], labels[::10])
    for _ in range(50):
        probability = logistic(line @ design)
        hessian = (design * (probability * (1 - probability))) @ design.T + 1e-6 * np.eye(2)
        step = np.linalg.solve(hessian, design @ (soft - probability))
        line += step / max(1.0, np.abs(step).max() / 2)
        # The error that remains is about the square of the step.
        if np.abs(step).max() < 1e-6:
            break
    return float(line[0] - line[1] * centre / spread), float(line[1] / spread)
