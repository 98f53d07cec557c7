"""The score at which the risk of failure falls to a given level, with its interval."""

from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats
from algorithms.logistic import logistic

# The kernel's width in standard deviations of the scores, at 1,000 students.
_BANDWIDTH = 0.45


@dataclass(frozen=True)
class RiskScore:
    """The score is NaN unless the risk crosses the level within the data. NaN as an end lies beyond them."""

    score: float = np.nan
    low: float = np.nan
    high: float = np.nan
    # True where the risk is that low at every score.
    everywhere: bool = False
    # True where the risk exceeds the level again at higher scores, so that no score marks it.
    rises_again: bool = False


def log_odds_errors(grid: Floats, risks: Floats, students: Floats) -> Floats:
    """Standard errors of (curve, point) `risks` on the logit scale, given the (curve, point) `students`.

    They are those of a local quadratic logistic fit to the curve's own students. A forecast is smoother and
    borrows from the other groups, so these err wide, which leaves room for its bias where the risk bends.
    """
    everyone = students.max(axis=0) + 1e-12
    spread = np.sqrt(np.cov(grid, aweights=everyone, ddof=0))
    width = max(_BANDWIDTH * spread * (students.sum(axis=1).max() / 1000 + 1e-9) ** -0.2, grid[1] - grid[0])
    distances = (grid[:, None] - grid) / width
    kernel, chances = np.exp(-(distances**2) / 2), np.clip(np.nan_to_num(risks), 0.002, 0.998)
    information = students * chances * (1 - chances) + 1e-9
    s0, s1, s2, s3, s4 = (information @ (kernel * distances**power) for power in range(5))
    squared = [information @ (kernel**2 * distances**power) for power in range(5)]
    # The first row of the inverse of the moments' matrix, times its determinant.
    cofactors = s2 * s4 - s3**2, s2 * s3 - s1 * s4, s1 * s3 - s2**2
    determinants = s0 * cofactors[0] + s1 * cofactors[1] + s2 * cofactors[2]
    sums = sum(cofactors[i] * cofactors[j] * squared[i + j] for i in range(3) for j in range(3))
    variances = sums / np.maximum(determinants**2, 1e-300)
    errors: Floats = np.sqrt(np.abs(variances))
    return errors


def score_at_risk(grid: Floats, risks: Floats, errors: Floats, level: float) -> RiskScore:
    """From (point,) risks, NaN beyond the data, and their errors on the logit scale.

    The interval is the run of scores around the crossing at which the risk's own interval holds the level.
    """
    known = ~np.isnan(risks)
    if known.sum() < 2:
        return RiskScore()
    scores, chances, margins = grid[known], np.clip(risks[known], 1e-6, 1 - 1e-6), 1.96 * errors[known]
    # A dip among the few weakest students is not where the risk ends.
    peak = int(chances[: len(chances) // 2].argmax())
    if chances[peak] <= level:
        return RiskScore(rises_again=True) if chances.max() > level else RiskScore(everywhere=True)
    score = _first_fall(scores[peak:], chances[peak:] - level)
    if np.isnan(score):
        return RiskScore()
    log_odds, after = np.log(chances / (1 - chances)), int(np.searchsorted(scores, score))
    if (logistic(log_odds - margins)[after + 1 :] > level).any():
        return RiskScore(rises_again=True)
    high = _first_fall(scores[after - 1 :], logistic(log_odds + margins)[after - 1 :] - level)
    low = _first_fall(scores[after::-1], level - logistic(log_odds - margins)[after::-1])
    return RiskScore(score, low, high)


def _first_fall(scores: Floats, excess: Floats) -> float:
    """Where `excess`, which starts above 0, first reaches it."""
    at = int((excess <= 0).argmax())
    if not at:
        return float(scores[0]) if excess[0] <= 0 else np.nan
    return float(np.interp(0, excess[[at, at - 1]], scores[[at, at - 1]]))
