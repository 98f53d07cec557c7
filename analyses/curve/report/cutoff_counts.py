"""What each cut-off would have done: who is admitted, and who is turned away."""

from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.curve.score_bands import joined
from analyses.curve.estimate.score_bands import admitted_of, counted_bands
from analyses.curve.model_parts import ScoreBands
from analyses.curve.report.risk_curves import RiskCurves
from analyses.curve.report.summary import CurveSummary
from analyses.curve.report.view import View
from analyses.people.privacy import SMALLEST_GROUP


@dataclass(frozen=True, eq=False)
class CutoffCounts:
    """A row for each cell and cut-off. Cell -1, for all students, comes first."""

    cells: Ints
    cutoffs: Floats
    admitted: Floats
    turned_away: Floats
    failures_avoided: Floats
    # Among those admitted.
    failures_left: Floats
    # False where the failures are forecast.
    is_counted: bool

    @property
    def successes_lost(self) -> Floats:
        return self.turned_away - self.failures_avoided

    def nearest(self, cell: int, cutoff: float) -> int | None:
        """The cell's row nearest to the cut-off."""
        rows = np.flatnonzero(self.cells == cell)
        return int(rows[np.abs(self.cutoffs[rows] - cutoff).argmin()]) if len(rows) else None


def cutoff_counts(summary: CurveSummary, risks: RiskCurves) -> CutoffCounts | None:
    """None where a shared result has too few students for any count."""
    view, people, forecasts = summary.view, summary.view.model.people, summary.forecasts
    if people is not None and forecasts is not None:
        admitted = admitted_of(view.model, people, view.block_index)
        failures = view.block.failures(view.block.judged(people, view.block_index), view.mark)
        assert failures is not None
        chances = forecasts.predictions.risk[view.block_index :: len(view.model.blocks)]
        bands = counted_bands(
            view.model,
            people,
            admitted,
            failures.astype(float) if admitted.has_results else chances,
            risks.cutoff,
        )
        return _cumulated(bands, is_counted=admitted.has_results) if len(bands.cells) else None
    if view.block.bands is None:
        return None
    if view.block.bands.failures is not None and view.block.bands.mark == (
        None if view.yes_no else view.mark
    ):
        return _cumulated(view.block.bands, is_counted=True)
    bands = _forecast_bands(view, view.block.bands, risks)
    return _cumulated(bands, is_counted=False) if len(bands.cells) else None


def _forecast_bands(view: View, bands: ScoreBands, risks: RiskCurves) -> ScoreBands:
    """At the risk in the middle of each band, joined as counted failures would be."""
    parts = [np.empty((4, 0))]
    for cell in np.unique(bands.cells).tolist():
        starts, students = bands.starts[bands.cells == cell], bands.students[bands.cells == cell]
        if not (known := ~np.isnan(risks.risks[cell])).any():
            continue
        # In the outer bands, most students stand near the inner end.
        inner = (
            np.r_[starts[1:2], starts[1:], starts[-1:]]
            if len(starts) > 1
            else view.grid[[view.model.typical[1]] * 2]
        )
        failures = students * np.interp(
            (inner[1:] + inner[:-1]) / 2, view.grid[known], risks.risks[cell, known]
        )
        kept = joined(np.array([failures, students - failures]), SMALLEST_GROUP + 1)
        if len(kept) > (cell >= 0):
            sums = (np.add.reduceat(own, kept) for own in (students, failures))
            parts.append(np.array([np.full(len(kept), cell), starts[kept], *sums]))
    cells, starts, sizes, failures = np.hstack(parts)
    return ScoreBands(cells.astype(np.int64), starts, sizes.astype(np.int64), failures)


def _cumulated(bands: ScoreBands, *, is_counted: bool) -> CutoffCounts:
    assert bands.failures is not None
    firsts, lasts = (np.searchsorted(bands.cells, bands.cells, side) for side in ("left", "right"))
    students, failures = (np.r_[0.0, np.cumsum(own)] for own in (bands.students, bands.failures))
    return CutoffCounts(
        bands.cells,
        bands.starts,
        students[lasts] - students[:-1],
        students[:-1] - students[firsts],
        np.round(failures[:-1] - failures[firsts]),
        failures[lasts] - failures[:-1],
        is_counted,
    )
