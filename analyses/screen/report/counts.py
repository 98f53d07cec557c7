"""How many people are at risk, by faculty and by band."""

from collections.abc import Iterator

import numpy as np

from algorithms.arrays import Bools, Floats
from analyses.screen.report.people_tables import BAND_IDS, BAND_LABELS
from analyses.screen.report.view import View
from analyses.screen.totals import Breakdown, Totals
from messages import Text, msg
from reports.charts import Axis, Bars, Chart, Guide, RowLink
from reports.report import Coded, Excerpt, ResultColumn, ResultTable

_MOST_BARS = 25


def count_tables(view: View, totals: Totals) -> Iterator[ResultTable]:
    yield _faculties_table(view, totals)
    if view.model.scorer.has_norms:
        yield _bands_table(totals)


def focused_bars(
    values: Floats,
    own: Bools,
    link: RowLink | None = None,
    low: Floats | None = None,
    high: Floats | None = None,
) -> tuple[Bars, ...]:
    """With the chosen faculty's bar in a tone of its own."""
    if not own.any():
        return (Bars(values, low, high, link),)
    starts = np.zeros(len(values))
    return (
        Bars(np.where(own, np.nan, values), low, high, link, starts=starts),
        Bars(np.where(own, values, np.nan), low, high, link, starts=starts, tone="focus"),
    )


def faculties_chart(view: View, totals: Totals) -> Chart:
    counts, focus = view.chosen or (totals.breakdowns[0], -1)
    shares = counts.expected_at_risk / np.maximum(counts.people, 1)
    order = np.argsort(-shares.round(11), kind="stable")[: np.count_nonzero(counts.people)]
    order = order[(np.arange(len(order)) < _MOST_BARS) | (order == focus)]
    overall = float(totals.everyone.expected_at_risk[0] / totals.everyone.people[0])
    return Chart(
        "faculties",
        msg("Where risk is"),
        Axis(msg("Mean risk"), format=".0%"),
        Axis(counts.column, tuple(counts.names[line] for line in order)),
        (*focused_bars(shares[order], order == focus), Guide(x=overall, label=msg("Everyone"), tone="muted")),
        msg("The share of people expected to be at risk, judging by their answers."),
        table="faculties",
    )


def _faculties_table(view: View, totals: Totals) -> ResultTable:
    parts = (*totals.breakdowns, totals.everyone)
    people = np.concatenate([part.people for part in parts])
    lines = np.flatnonzero(people)

    def stacked(field: str) -> Floats:
        return np.asarray(np.concatenate([getattr(part, field) for part in parts])[lines])

    by: list[Text] = [part.column for part in parts for _ in part.names]
    names = [name for part in parts for name in part.names]
    expected, measured = stacked("expected_at_risk"), stacked("measured_at_risk")
    columns = [
        ResultColumn("level", msg("Faculty or year"), [names[line] for line in lines]),
        ResultColumn("people", msg("People scored"), people[lines], ",.0f"),
        ResultColumn("expected_at_risk", msg("At risk by answers alone"), expected, ",.0f"),
        ResultColumn("risk", msg("Mean risk"), expected / people[lines], ".0%"),
    ]
    if not np.isnan(measured).all():
        if not totals.counted and totals.everyone.measured is not None:
            columns.append(ResultColumn("measured", msg("People measured"), stacked("measured"), ",.0f"))
        columns.append(ResultColumn("measured_at_risk", msg("Measured at risk"), measured, ",.0f"))
    if view.listing is not None:
        invited = np.concatenate([_invited(view, part) for part in parts])[lines]
        columns.append(ResultColumn("invited", msg("Invited"), invited, ",.0f"))
    printed = Excerpt(tuple(one.id for one in columns))
    counted_by = ResultColumn("by", msg("Counted by"), [by[line] for line in lines])
    if len(totals.breakdowns) > 1:
        columns, printed = [counted_by, *columns], Excerpt(("by", *printed.columns))
    else:
        columns.append(counted_by)
    if not view.model.scorer.yes_or_no:
        columns.append(
            ResultColumn("predicted", msg("Mean predicted score"), stacked("mean_predicted"), ".2f")
        )
    if view.model.scorer.has_norms:
        for band, label, counts in zip(BAND_IDS, BAND_LABELS, stacked("bands").T, strict=True):
            columns.append(ResultColumn(band, msg("Expected: {band}", band=label), counts, ",.0f"))
    note = (
        None
        if view.listing
        else msg("Groups of under five people are joined, and counts that could reveal so few are blank.")
    )
    places = [(part, line) for part in parts for line in np.flatnonzero(part.people).tolist()]
    focus = places.index(view.chosen) if view.chosen in places else None
    return ResultTable(
        "faculties", msg("Counts at risk"), tuple(columns), note=note, focus_row=focus, excerpt=printed
    )


def _invited(view: View, counts: Breakdown) -> Floats:
    assert view.listing is not None
    rows = view.listing.invited
    for division in view.listing.people.divisions:
        if division.column == counts.column:
            lines = np.where(division.codes[rows] < 0, len(division.names), division.codes[rows])
            return np.bincount(lines, minlength=len(counts.names)).astype(float)
    return np.array([float(len(rows))])


def _bands_table(totals: Totals) -> ResultTable:
    columns = [
        ResultColumn("band", msg("Band"), Coded(np.arange(len(BAND_IDS)), BAND_LABELS, BAND_IDS)),
        ResultColumn("expected", msg("People expected in it"), totals.everyone.bands[0], ",.0f"),
    ]
    if not np.isnan(totals.measured_bands).all():
        columns.append(ResultColumn("measured", msg("People measured in it"), totals.measured_bands, ",.0f"))
    note = msg("Expected counts add up each person’s chance of measuring in the band.")
    return ResultTable("bands", msg("Bands"), tuple(columns), note=note)
