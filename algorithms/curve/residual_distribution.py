"""How results scatter around their forecast: the chance of falling below each mark of a round grid."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit, ndtr, ndtri

from algorithms.arrays import Floats, Ints
from algorithms.curve.bins import numbered
from algorithms.curve.grids import round_grid

_RESIDUALS = np.linspace(-8, 8, 81)
_CERTAIN = 30.0
# Beyond this many forecasts, those that all but agree are computed once.
_MOST_EXACT = 3000
_ROWS_A_KNOT = 50
_MOST_KNOTS = 20
# Beyond each outer knot lie at least this many rows, and this share of them.
_OUTER_ROWS, _OUTER_SHARE = 10, 0.005
# The penalty on the bends of the shifts: where its search begins, and its bounds.
_STIFFNESS, _SUPPLEST, _STIFFEST = 100.0, 5.0, 1000.0


@dataclass(frozen=True, eq=False)
class ResidualDistribution:
    """The distribution function of a result on (mark,) round `marks`, given its mean and spread."""

    marks: Floats
    # True where results take only a few values, so that nothing lies between those.
    stepped: bool
    # Where each mark is judged: at itself or, if stepped, midway between the values around it.
    cuts: Floats
    # The log odds that a standardised residual is below each of `_RESIDUALS`.
    log_odds: Floats
    # For each mark, those log odds are scaled by a gain, and shifted by a broken line in the forecast
    # through (knot, mark) `shifts`. This captures bounds, ties and skew.
    gains: Floats
    knots: Floats
    shifts: Floats

    def below(self, means: Floats, spreads: Floats) -> tuple[Floats, Ints]:
        """From (row,) means and spreads: the (kind, mark) chances of a lower result, and each row's kind."""
        kinds = np.arange(len(means))
        if len(means) > _MOST_EXACT:
            means, spreads, kinds = _merge_similar(means, spreads, 0.03)
        chances = expit(self.knot_weights(means) @ self.shifts + self.gains * self.raw(means, spreads))
        return np.sort(chances, axis=1), kinds

    def raw(self, means: Floats, spreads: Floats) -> Floats:
        """The (row, mark) log odds before calibration, from (row,) means and spreads."""
        return np.interp((self.cuts - means[:, None]) / spreads[:, None], _RESIDUALS, self.log_odds)

    def knot_weights(self, means: Floats) -> Floats:
        """The (row, knot) weights of linear interpolation, from (row,) means."""
        return np.column_stack([np.interp(means, self.knots, unit) for unit in np.eye(len(self.knots))])


def fit_residual_distribution(
    outcomes: Floats, means: Floats, spreads: Floats, lowest: float
) -> ResidualDistribution:
    """From (row,) outcomes and their fitted means and spreads. The marks start at `lowest`."""
    marks = round_grid(lowest, outcomes.max(), 100)
    marks = np.append(marks, 2 * marks[-1] - marks[-2])
    kind_means, kind_spreads, kinds = _merge_similar(means, spreads, 0.2)
    first_above = np.floor((outcomes - marks[0]) / (marks[1] - marks[0]) + 1 + 1e-6).astype(np.int64)
    counts = np.bincount(kinds * len(marks) + first_above, minlength=len(kind_means) * len(marks))
    below = counts.reshape(len(kind_means), -1).cumsum(axis=1).astype(float)

    stepped, cuts = bool(len(np.unique(outcomes)) <= min(25, len(outcomes) / 4)), marks
    if stepped:
        steps = np.unique(below.sum(axis=0), return_inverse=True)[1]
        cuts = (np.bincount(steps, marks) / np.bincount(steps))[steps]
    knots = _knots(kind_means, np.bincount(kinds), marks[1] - marks[0])
    log_odds = _residual_log_odds((outcomes - means) / spreads)
    plain = ResidualDistribution(
        marks, stepped, cuts, log_odds, np.ones(len(marks)), knots, np.zeros((len(knots), len(marks)))
    )
    gains, shifts = _calibrate(plain.raw(kind_means, kind_spreads), plain.knot_weights(kind_means), below)
    return replace(plain, gains=gains, shifts=shifts)


def _knots(means: Floats, counts: Ints, step: float) -> Floats:
    """Even in normal scores, since the scatter changes shape most in the tails, near the scale's ends.

    They are rounded to `step`, so that none is one student's forecast.
    """
    rows, rising = int(counts.sum()), np.argsort(means)
    count, edge = min(rows // _ROWS_A_KNOT, _MOST_KNOTS), ndtri(max(_OUTER_ROWS / rows, _OUTER_SHARE))
    shares = ndtr(np.linspace(edge, -edge, count)) if count > 1 else np.array([0.5])
    found = means[rising][np.searchsorted(counts[rising].cumsum(), shares * rows)]
    return np.unique(np.round(found / step) * step)


def _merge_similar(means: Floats, spreads: Floats, closeness: float) -> tuple[Floats, Floats, Ints]:
    """Forecasts merged where they differ by less than this share of the spread."""
    width = max(closeness * float(np.median(spreads)), float(np.ptp(means)) * 0.05 * closeness)
    heights = (np.log(spreads / spreads.min()) / closeness).astype(np.int64)
    keys = ((means - means.min()) / width).astype(np.int64) * (heights.max() + 1) + heights
    kinds = numbered(keys)[1]
    counts = np.bincount(kinds)
    return np.bincount(kinds, means) / counts, np.bincount(kinds, spreads) / counts, kinds


def _residual_log_odds(residuals: Floats) -> Floats:
    """A kernel estimate, with two heavy-tailed pseudo-observations that widen it for small samples."""
    counts, edges = np.histogram(np.clip(residuals, -9, 9), 180, (-9, 9))
    width = max(0.6 * len(residuals) ** (-1 / 3), 0.05)
    seen = expit((_RESIDUALS[:, None] - (edges[1:] + edges[:-1]) / 2) / width) @ counts
    prior = 0.5 + _RESIDUALS / (2 * np.sqrt(2 + _RESIDUALS**2))
    shares = (seen + 2 * prior) / (len(residuals) + 2)
    log_odds: Floats = np.log(shares / (1 - shares))
    return log_odds


def _calibrate(raw: Floats, knot_weights: Floats, below: Floats) -> tuple[Floats, Floats]:
    """Gains and shifts from a logistic regression for each mark, shrunk towards no correction.

    All the marks together choose how much the shifts may bend, by Fellner–Schall updates.
    """
    rows, knots = below[:, -1], knot_weights.shape[1]
    features = np.concatenate(
        [raw.T[:, :, None], np.broadcast_to(knot_weights, (raw.shape[1], *knot_weights.shape))], axis=2
    )
    slopes, bends = (np.diff(np.eye(knots + 1)[1:], order, axis=0) for order in (1, 2))
    ridge = np.diag(np.r_[8.0, np.full(knots, 0.3 / knots)])
    roughness = bends.T @ bends + 0.05 * slopes.T @ slopes
    changes, stiffness = np.zeros((raw.shape[1], knots + 1, 1)), _STIFFNESS
    for _ in range(25):
        pull = ridge + stiffness * roughness
        chances = expit(raw.T + (features @ changes)[:, :, 0])
        gradient = features.swapaxes(1, 2) @ (below.T - rows * chances)[:, :, None] - pull @ changes
        information = (
            features.swapaxes(1, 2) * (rows * chances * (1 - chances))[:, None, :]
        ) @ features + pull
        covariances = np.linalg.inv(information)
        steps = covariances @ gradient
        largest = np.abs(features @ steps).max(axis=1, keepdims=True)
        changes += steps / np.maximum(largest / 2, 1)
        learnt = np.sum((np.linalg.inv(pull) - covariances) * roughness)
        wanted = np.clip(learnt / (np.sum(changes * (roughness @ changes)) + 1e-12), _SUPPLEST, _STIFFEST)
        if largest.max() < 0.01 and abs(np.log(wanted / stiffness)) < 0.1:
            break
        stiffness = float(wanted)
    # A large sample shows where the scale ends. A small one leaves room beyond its extremes.
    certainty, total = _CERTAIN if rows.sum() >= 200 else 1.0, below.sum(axis=0)
    ends = certainty * ((total == rows.sum()) * 1.0 - (total == 0))
    return np.maximum(1 + changes[:, 0, 0], 0), changes[:, 1:, 0].T + ends
