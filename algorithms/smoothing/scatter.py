"""How results scatter around their forecast: the chance of falling below each mark of a round grid."""

from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.smoothing.grids import round_grid
from algorithms.smoothing.regression import logistic

_RESIDUALS = np.linspace(-8, 8, 81)
_CERTAIN = 30.0
# Beyond this many forecasts, those that all but agree are computed once.
_MOST_EXACT = 4096


@dataclass(frozen=True, eq=False)
class Scatter:
    marks: Floats
    # The log odds that a standardised residual is below each of `_RESIDUALS`.
    log_odds: Floats
    # For each mark, a line that corrects those log odds. This captures bounds, ties and skew.
    shifts: Floats
    gains: Floats
    # True where results take only a few values, so that nothing lies between the marks.
    stepped: bool

    def below(self, means: Floats, spreads: Floats) -> tuple[Floats, Ints]:
        """A (kind, mark) table of the chance of a result below the mark, and the kind of each forecast."""
        kinds = np.arange(len(means))
        if len(means) > _MOST_EXACT:
            means, spreads, kinds = _alike(means, spreads, 0.03)
        chances = logistic(self.shifts + self.gains * _raw(self.marks, self.log_odds, means, spreads))
        return np.sort(chances, axis=1), kinds


def fit_scatter(outcomes: Floats, means: Floats, spreads: Floats, lowest: float) -> Scatter:
    """`lowest` is where the marks must start."""
    marks = round_grid(lowest, outcomes.max(), 100)
    marks = np.append(marks, 2 * marks[-1] - marks[-2])
    log_odds = _residual_log_odds((outcomes - means) / spreads)
    kind_means, kind_spreads, kinds = _alike(means, spreads, 0.2)
    first_above = np.searchsorted(marks, outcomes + 1e-6 * (marks[1] - marks[0]), side="right")
    counts = np.bincount(kinds * len(marks) + first_above, minlength=len(kind_means) * len(marks))
    below = counts.reshape(len(kind_means), -1).cumsum(axis=1).astype(float)
    shifts, gains = _calibrate(_raw(marks, log_odds, kind_means, kind_spreads), below)
    stepped = bool(len(np.unique(outcomes)) <= min(25, len(outcomes) / 4))
    return Scatter(marks, log_odds, shifts, gains, stepped)


def _raw(marks: Floats, log_odds: Floats, means: Floats, spreads: Floats) -> Floats:
    return np.interp((marks - means[:, None]) / spreads[:, None], _RESIDUALS, log_odds)


def _alike(means: Floats, spreads: Floats, closeness: float) -> tuple[Floats, Floats, Ints]:
    """Forecasts merged where they differ by less than this share of the spread."""
    width = max(closeness * float(np.median(spreads)), float(np.ptp(means)) * 0.05 * closeness)
    heights = (np.log(spreads / spreads.min()) / closeness).astype(np.int64)
    keys = ((means - means.min()) / width).astype(np.int64) * (heights.max() + 1) + heights
    kinds = np.unique(keys, return_inverse=True)[1]
    counts = np.bincount(kinds)
    return np.bincount(kinds, means) / counts, np.bincount(kinds, spreads) / counts, kinds


def _residual_log_odds(residuals: Floats) -> Floats:
    """A kernel estimate, with a few imaginary heavy-tailed rows that keep small samples modest."""
    counts, edges = np.histogram(np.clip(residuals, -9, 9), 180, (-9, 9))
    width = max(0.6 * len(residuals) ** (-1 / 3), 0.05)
    seen = logistic((_RESIDUALS[:, None] - (edges[1:] + edges[:-1]) / 2) / width) @ counts
    imagined = 0.5 + _RESIDUALS / (2 * np.sqrt(2 + _RESIDUALS**2))
    shares = (seen + 2 * imagined) / (len(residuals) + 2)
    log_odds: Floats = np.log(shares / (1 - shares))
    return log_odds


def _calibrate(raw: Floats, below: Floats) -> tuple[Floats, Floats]:
    """A logistic regression for each mark, all at once, drawn gently towards no correction."""
    rows = below[:, -1:]
    # A large sample shows where the scale ends. A small one leaves room beyond its extremes.
    certainty = _CERTAIN if rows.sum() >= 200 else 1.0
    shift_pull, gain_pull = 0.3, 8.0
    shifts, gains = np.zeros(raw.shape[1]), np.ones(raw.shape[1])
    for _ in range(25):
        chances = logistic(shifts + gains * raw)
        misses, weights = below - rows * chances, rows * chances * (1 - chances)
        by_shift = misses.sum(axis=0) - shift_pull * shifts
        by_gain = (misses * raw).sum(axis=0) - gain_pull * (gains - 1)
        ss, sg = weights.sum(axis=0) + shift_pull, (weights * raw).sum(axis=0)
        gg = (weights * raw * raw).sum(axis=0) + gain_pull
        steps = np.array([gg * by_shift - sg * by_gain, ss * by_gain - sg * by_shift]) / (ss * gg - sg * sg)
        largest = np.abs(steps[0] + steps[1] * raw).max(axis=0)
        steps /= np.maximum(largest / 2, 1)
        shifts, gains = shifts + steps[0], gains + steps[1]
        if largest.max() < 0.01:
            break
    total = below.sum(axis=0)
    return shifts + certainty * ((total == rows.sum()) * 1.0 - (total == 0)), np.maximum(gains, 0)
