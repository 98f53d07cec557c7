"""The risk of failure along the entrance score, and the score at which it becomes acceptable."""

from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats
from algorithms.curve.risk_scores import RiskScore, log_odds_errors, score_at_risk
from analyses.curve.report.group_curve import GroupCurve
from analyses.curve.report.measures import Predictions
from analyses.curve.report.view import View

_USUAL_LEVELS = (0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
# In a normal distribution, the outer deciles are this many standard deviations apart.
_DECILES_APART = 2.56


@dataclass(frozen=True, eq=False)
class RiskCurves:
    """A row for each cell, and a last one for all students. NaN lies beyond the data."""

    risks: Floats
    scores: dict[int, RiskScore]
    # The acceptable risk and the cut-off: as asked, or else a starting point that turns few away.
    level: float
    cutoff: float


def risk_curves(view: View, along: list[Predictions]) -> RiskCurves:
    grid, count = view.grid, len(view.model.cells)
    risks, students = np.full((count + 1, len(grid)), np.nan), np.zeros((count + 1, len(grid)))
    for level in view.shown:
        risks[level.cell, level.points] = along[level.index].risk
        students[level.cell, level.points] = _students_along(view, level)
    weights = view.block.worst_forecast.mix * ~np.isnan(risks[:-1])
    totals = weights.sum(axis=0)
    risks[-1] = np.nansum(weights * risks[:-1], axis=0) / np.where(totals > 0, totals, np.nan)
    students[-1] = students.sum(axis=0)
    errors, own = log_odds_errors(grid, risks, students), view.focus.cell if view.focus else -1
    weakest = view.block.thirds[own, 0] if view.focus else view.model.typical[0]
    level_asked = view.question.risk
    acceptable = _usual_level(risks[own], weakest) if level_asked is None else level_asked / 100
    cells = (-1, *(level.cell for level in view.shown))
    scores = {cell: score_at_risk(grid, risks[cell], errors[cell], acceptable) for cell in cells}
    cutoff = view.question.cutoff
    if cutoff is None and scores[own].everywhere:
        cutoff = view.rounded_score(grid[~np.isnan(risks[own])][0])
    elif cutoff is None:
        # Unasked, a cut-off that turns most students away is no starting point.
        highest = (
            grid[-1]
            if level_asked is not None
            else grid[view.block.thirds[own, 2] if view.focus else view.model.typical[1]]
        )
        cutoff = (
            view.rounded_score(scores[own].score) if scores[own].score <= highest else float(grid[weakest])
        )
    return RiskCurves(risks, scores, acceptable, float(np.clip(cutoff, grid[0], grid[-1])))


def _students_along(view: View, level: GroupCurve) -> Floats:
    """Spread normally, from the outer deciles, so that a shared result gives the same intervals."""
    low, high = view.grid[level.block.thirds[level.cell, [0, -1]]]
    spread = max(high - low, view.grid[1] - view.grid[0]) / _DECILES_APART
    density = np.exp(-(((view.grid[level.points] - (low + high) / 2) / spread) ** 2) / 2) + 1e-12
    students: Floats = level.block.curve_counts[level.cell] * density / max(density.sum(), 1e-300)
    return students


def _usual_level(risks: Floats, weakest: int) -> float:
    """The lowest round level that at most the weakest tenth exceed, or else the highest that any do."""
    exceeded = [level for level in _USUAL_LEVELS if (risks > level).any()] or [_USUAL_LEVELS[0]]
    return next((level for level in exceeded if level >= risks[weakest]), exceeded[-1])
