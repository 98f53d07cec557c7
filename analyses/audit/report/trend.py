"""The places of an institution and its rivals, year by year."""

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.movement import rows_of
from analyses.audit.report.formats import (
    best_known_scores,
    is_banded,
    names_of,
    place_title,
    published_place,
    score_format,
)
from analyses.audit.report.view import View
from messages import msg
from reports.charts import Axis, Chart, Line, Points, Series, Tone
from reports.report import Excerpt, ResultColumn, ResultTable

_PRINTED_RIVALS = 3


def _places(view: View, rows: Ints) -> Floats:
    """Of these rows of the table shown, in every year: (rows, years)."""
    units = view.editions[view.index].units[rows]
    found = ((edition, rows_of(units, edition.units)) for edition in view.editions)
    return np.column_stack([np.where(at >= 0, edition.places[at], np.nan) for edition, at in found])


def trend_chart(view: View, row: int, rivals: Ints, next_range: tuple[float, float] | None = None) -> Chart:
    rows = np.append(rivals, row)
    years = view.history.groups(range(len(view.rows)))
    history = _places(view, rows)
    if next_range is not None:
        years += (str(view.history.years[-1] + 1),)
        history = np.column_stack([history, np.full(len(rows), np.nan)])
    x = np.arange(len(years), dtype=np.float64)
    tones: list[Tone] = [*range(len(rivals)), "focus"]
    series: list[Series] = []
    for name, places, tone in zip(names_of(view.table, rows), history, tones, strict=True):
        known = ~np.isnan(places)
        texts = [msg("{place}", place=float(place)) for place in places[known]]
        series += [
            Line(x, places, label=name, tone=tone),
            Points(x[known], places[known], texts, label=name, tone=tone),
        ]
    if next_range is not None:
        now, label = view.table.places[row], msg("80% range")
        low, high = (np.array([now, end]) for end in next_range)
        ends = [msg("{place}", place=end) for end in next_range]
        series += [
            Line(x[-2:], (low + high) / 2, low, high, dashed=True, label=label, tone="focus"),
            Points(np.full(2, x[-1]), np.array(next_range), ends, label=label, tone="focus"),
        ]
    units = view.editions[view.index].units[rows]
    banded = any(
        is_banded(table, at)
        for table, edition in zip(view.model.tables, view.editions, strict=True)
        for at in rows_of(units, edition.units).tolist()
        if at >= 0
    )
    return Chart(
        "trend" if next_range is None else "outlook",
        msg("Places by year"),
        Axis("", years),
        Axis(msg("Place"), reversed=True, format=".0f"),
        tuple(series),
        caption=msg("A place within a band is estimated from the partial scores.") if banded else None,
    )


def trend_table(view: View, row: int, rivals: Ints) -> ResultTable:
    own = list(zip(view.model.tables, view.rows, strict=True))
    scores = np.array([np.nan if at is None else best_known_scores(table)[at] for table, at in own])
    places = _places(view, np.append(row, rivals))
    columns = (
        ResultColumn("group", msg("Year"), view.history.groups(range(len(own)))),
        ResultColumn(
            "published",
            place_title(*view.model.tables),
            ["" if at is None else published_place(table, at) for table, at in own],
        ),
        ResultColumn("place", msg("Estimated place"), places[0], ".0f"),
        ResultColumn("score", msg("Overall score"), scores, score_format(view.table)),
        *(
            ResultColumn(f"rival_{number}", name, places[number], ".0f")
            for number, name in enumerate(names_of(view.table, rivals), 1)
        ),
    )
    excerpt = Excerpt(tuple(column.id for column in columns[: 4 + _PRINTED_RIVALS]))
    return ResultTable("trend", msg("Places by year"), columns, focus_row=view.index, excerpt=excerpt)
