"""The charts of one league table."""

from collections.abc import Iterator

import numpy as np

from algorithms.arrays import Bools, Floats
from algorithms.audit.result import Reason, consistent, deviating
from analyses.audit.model import AuditedTable
from analyses.audit.report.formats import REASONS, fair_format, names_of, place_title, weight_label
from analyses.audit.report.view import excluded_rows
from messages import Text, msg
from reports.charts import Axis, Bars, Chart, Guide, Line, Points, RowLink, Series, Tone


def charts(table: AuditedTable, focus: int | None) -> Iterator[Chart]:
    if table.audit.method != "order":
        yield _gaps(table, focus)
    else:
        yield _scores(table, focus)
    if table.audit.doubt == "none":
        yield _places(table, focus)
    yield _weights(table)
    if table.audit.history:
        yield _steps(table)


def gaps_of(table: AuditedTable) -> Floats:
    """The published score less the formula's. For a band of scores, the distance to its nearer end."""
    scores = table.standings.fair_scores
    return np.asarray(np.clip(scores, table.league.score_low, table.league.score_high) - scores)


def _gaps(table: AuditedTable, focus: int | None) -> Chart:
    audit = table.audit
    # Hundreds of rows within their bands would only draw a line along zero.
    drawn = ~np.isnan(table.league.scores) | deviating(audit.reasons) | (np.arange(len(table.names)) == focus)
    gaps, places = np.where(drawn, gaps_of(table), np.nan), table.places
    series: list[Series] = [Guide(y=0.0, tone="muted")]
    if audit.doubt == "none":
        label = msg("Smallest gap that shows")
        series += [Guide(y=side * audit.smallest_edit, tone=2, label=label) for side in (1, -1)]
    return Chart(
        "residuals",
        msg("Gaps by place"),
        Axis(place_title(table), format=".0f"),
        Axis(msg("Gap in points"), format=fair_format(table)),
        (*series, *_rows(table, places, gaps, focus)),
        caption=msg(
            "Rows that follow the formula lie in a narrow strip around zero; those above have extra points."
        )
        if audit.doubt == "none"
        else msg("With one exact formula, every row would lie in a narrow strip around zero."),
        table="rows",
    )


def _scores(table: AuditedTable, focus: int | None) -> Chart:
    return Chart(
        "residuals",
        msg("Scores by place"),
        Axis(place_title(table), format=".0f"),
        Axis(msg("Score by the formula"), format=fair_format(table)),
        tuple(_rows(table, table.standings.places, table.standings.fair_scores, focus)),
        caption=msg("Where the places follow the formula, the score falls steadily from left to right."),
        table="rows",
    )


def _places(table: AuditedTable, focus: int | None) -> Chart:
    standing, places = table.standings, table.standings.places
    widths = table.league.place_high - table.league.place_low
    # A band says no more than that the row is somewhere within it.
    nearest = np.clip(standing.fair_places, places, places + np.where(widths > 0, widths, 0))
    return Chart(
        "places",
        msg("Places"),
        Axis(msg("Place by the formula"), format=".0f"),
        Axis(place_title(table), reversed=True, format=".0f"),
        (Guide(tone="muted"), *_rows(table, standing.fair_places, nearest, focus)),
        caption=msg("A row above the line is published higher than the formula puts it."),
        table="rows",
    )


def _rows(table: AuditedTable, x: Floats, y: Floats, focus: int | None) -> Iterator[Points]:
    reasons = table.audit.reasons
    fits, named = consistent(reasons), deviating(reasons)
    first, second = reasons == Reason.FIRST_GROUP, reasons == Reason.SECOND_GROUP
    rest_tone: Tone = "muted" if (fits | first).any() else 0
    kept = np.ones(len(reasons), dtype=bool)
    kept[excluded_rows(table)] = False
    kinds: list[tuple[Bools, Text, Tone]] = [
        (kept & ~(fits | named | first | second), msg("Not judged"), rest_tone),
        (kept & fits, msg("Consistent"), 0),
        (kept & first, REASONS[Reason.FIRST_GROUP], 0),
        (kept & second, REASONS[Reason.SECOND_GROUP], 1),
        (~kept & ~named, msg("Excluded, but not in question"), 3),
        (~kept & named, msg("Excluded and not explained"), "alert"),
        (kept & named, msg("Not explained"), "alert"),
    ]
    if focus is not None:
        kinds.append((np.arange(len(reasons)) == focus, table.labels[focus], "focus"))
    for chosen, label, tone in kinds:
        rows = np.flatnonzero(chosen & ~np.isnan(x) & ~np.isnan(y))
        if len(rows):
            yield Points(
                x[rows], y[rows], names_of(table, rows), RowLink("rows", rows), label=label, tone=tone
            )


def _weights(table: AuditedTable) -> Chart:
    audit = table.audit
    weights, link = audit.formula.weights, RowLink("weights", np.arange(len(table.part_columns)))
    others = []
    if audit.second_formula is not None:
        others.append(Bars(audit.second_formula.weights, link=link, label=msg("Second formula"), tone=1))
    if table.stated_weights is not None:
        stated = table.stated_weights / table.stated_weights.sum()
        others.append(Bars(stated, link=link, label=msg("Stated weight"), tone=2))
    label: Text = msg("Found in the table") if others else ""
    return Chart(
        "weights",
        msg("Weights"),
        Axis(weight_label(table), format=".1%"),
        Axis(msg("Partial score"), categories=table.part_columns),
        (
            Bars(weights, *table.weight_interval, link, label=label),
            *others,
        ),
        caption=msg("The whiskers are 95% intervals. Where the formula is exact, they are too short to see."),
        table="weights",
    )


def _steps(table: AuditedTable) -> Chart:
    history = table.audit.history
    steps = np.arange(1.0, len(history) + 1)
    link = RowLink("steps", np.arange(len(history)))
    series: list[Series] = []
    for tone, (label, field) in enumerate((("MAE", "mae"), ("RMSE₁", "rmse_1"), ("RMSE₂", "rmse_2"))):
        values = np.array([getattr(step, field) for step in history], dtype=np.float64)
        series += [
            Line(steps, values, label=label, tone=tone),
            Points(steps, values, link=link, label=label, tone=tone),
        ]
    return Chart(
        "steps",
        msg("Steps"),
        Axis(msg("Step"), format=".0f"),
        Axis(msg("Error in points"), format=".3f"),
        tuple(series),
        caption=msg(
            "The error falls as rows are excluded, and the method stops when no suspect leads the list."
        ),
        table="steps",
    )
