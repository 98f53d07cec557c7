"""The tables and the chart of cut-offs."""

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.curve.risk_scores import RiskScore
from analyses.curve.report.columns import cell_column
from analyses.curve.report.cutoff_counts import CutoffCounts
from analyses.curve.report.risk_curves import RiskCurves
from analyses.curve.report.view import View
from messages import msg
from reports.charts import Axis, Chart, Guide, Line, RowLink
from reports.report import Coded, Excerpt, ResultColumn, ResultTable

_PRINTED_ROWS = 10
_NO_SCORE = {
    "always_lower": msg("risk is lower at every score"),
    "never_reached": msg("risk does not fall so low"),
    "rises_again": msg("risk does not fall steadily"),
}


def _count_columns(admitted: Floats, away: Floats, avoided: Floats) -> tuple[ResultColumn, ...]:
    lost = msg("Students below the cut-off who passed.")
    return (
        ResultColumn("failures_avoided", msg("Failures avoided"), avoided, ",.0f"),
        ResultColumn("successes_lost", msg("Successes lost"), away - avoided, ",.0f", help=lost),
        ResultColumn("admitted", msg("Admitted"), admitted, ",.0f"),
        ResultColumn("turned_away", msg("Turned away"), away, ",.0f"),
    )


def _shown_rows(counts: CutoffCounts, row: int) -> Ints:
    """The cut-offs that anyone would weigh: until a third are turned away, or a little past this row."""
    rows = np.flatnonzero(counts.cells == counts.cells[row])
    most = max(counts.admitted[rows[0]] / 3, 1.3 * counts.turned_away[row])
    return rows[: max(int((counts.turned_away[rows] <= most).sum()), 2)]


def cutoff_table(view: View, counts: CutoffCounts, row: int) -> ResultTable:
    rows = _shown_rows(counts, row)
    printed = np.union1d(rows[np.linspace(0, len(rows) - 1, _PRINTED_ROWS).round().astype(np.int64)], row)
    columns = (
        cell_column(view, counts.cells),
        ResultColumn("cutoff", msg("Cut-off score"), counts.cutoffs),
        *_count_columns(counts.admitted, counts.turned_away, counts.failures_avoided),
        ResultColumn(
            "failure_share", msg("Failing, of those admitted"), counts.failures_left / counts.admitted, ".0%"
        ),
    )
    return ResultTable(
        "cutoffs",
        msg("Cut-offs tried"),
        columns,
        note=None if counts.is_counted else msg("These failures are forecast, not counted."),
        focus_row=row,
        excerpt=Excerpt(tuple(column.id for column in columns[1:]), printed),
    )


def cutoff_chart(view: View, counts: CutoffCounts, row: int, cutoff: float) -> Chart:
    rows = _shown_rows(counts, row)
    scores, link = counts.cutoffs[rows], RowLink("cutoffs", rows)
    return Chart(
        "cutoffs",
        msg("Cut-offs tried"),
        Axis(msg("Cut-off in “{input}”", input=view.model.input)),
        Axis(msg("Students turned away"), format=",.0f"),
        (
            Line(scores, counts.failures_avoided[rows], link=link, label=msg("Failures avoided"), tone=0),
            Line(scores, counts.successes_lost[rows], link=link, label=msg("Successes lost"), tone=1),
            Guide(x=cutoff, sets="cutoff", label=msg("Cut-off {score}", score=cutoff), tone="focus"),
        ),
        msg("Those below each cut-off, split into the students who fail and those who pass."),
        "cutoffs",
    )


def risk_score_table(
    view: View, risks: RiskCurves, counts: CutoffCounts | None, cutoff: float
) -> ResultTable:
    cells = np.array([-1, *(level.cell for level in view.shown if view.model.factors)])
    found = [risks.scores[cell] for cell in cells.tolist()]
    scores, lows, highs = np.array([(one.score, one.low, one.high) for one in found]).T
    style, blank = view.score_format, msg("Blank where it lies beyond the scores that were admitted.")
    columns: tuple[ResultColumn, ...] = (
        cell_column(view, cells),
        ResultColumn(
            "score", msg("Score for a risk of {risk:.0%}", risk=risks.level), scores, style, help=blank
        ),
        ResultColumn("low", msg("95% interval, from"), lows, style, help=blank),
        ResultColumn("high", msg("95% interval, to"), highs, style, help=blank),
    )
    reasons = np.array([_reason(one, risks.risks[cell]) for one, cell in zip(found, cells, strict=True)])
    if (reasons >= 0).any():
        why = Coded(reasons, tuple(_NO_SCORE.values()), tuple(_NO_SCORE))
        columns += (ResultColumn("reason", msg("Why there is no score"), why),)
    note = None
    if counts is not None and view.model.people is not None:
        columns += _count_columns(*np.array([_counts_at(counts, cell, cutoff) for cell in cells.tolist()]).T)
        note = msg("The counts are for a cut-off of {score}.", score=cutoff)
    focus_row = cells.tolist().index(view.focus.cell) if view.focus and view.model.factors else None
    return ResultTable("risk_scores", msg("Score at the risk"), columns, note=note, focus_row=focus_row)


def _reason(found: RiskScore, risks: Floats) -> int:
    """A position in `_NO_SCORE`, since a blank alone does not tell the safest group from the least safe."""
    if not np.isnan(found.score) or np.isfinite(risks).sum() < 2:
        return -1
    return 0 if found.everywhere else 2 if found.rises_again else 1


def _counts_at(counts: CutoffCounts, cell: int, cutoff: float) -> tuple[float, float, float]:
    """Admitted, turned away and failures avoided. The cut-off is a row's, or beyond the cell's scores."""
    row = counts.nearest(cell, cutoff)
    if row is None:
        return np.nan, np.nan, np.nan
    admitted, away, avoided = counts.admitted[row], counts.turned_away[row], counts.failures_avoided[row]
    if counts.cutoffs[row] < cutoff:
        return 0, away + admitted, round(avoided + counts.failures_left[row])
    return admitted, away, avoided
