"""Did the forecast hold? New students' results beside what was forecast for them."""

from collections.abc import Iterator
from statistics import NormalDist

import numpy as np

from algorithms.arrays import Floats, Ints
from analyses.curve.estimate.score_bands import admitted_of
from analyses.curve.model import Z_95
from analyses.curve.report.columns import cell_column
from analyses.curve.report.curve_findings import with_group_name
from analyses.curve.report.scope import about_everyone
from analyses.curve.report.section import Section
from analyses.curve.report.summary import CurveSummary
from analyses.curve.report.view import View
from messages import Message, Text, msg
from reports.charts import Axis, Chart, Guide, Points, RowLink, Tone
from reports.report import Page, ResultColumn, ResultTable

_QUESTION = msg("Did the forecast hold?")


def check_page(summary: CurveSummary) -> Section:
    view, check = summary.view, summary.view.block.check
    if check is None or not check.students.any():
        text = msg(
            "When the results arrive, add the column “{outcome}” to these students, to compare it with the "
            "forecast.",
            outcome=view.block.name,
        )
        return Section(Page("check", _QUESTION, text, kind="prompt"))
    cells = [level.cell for level in view.shown if view.model.factors and check.students[level.cell]]
    shares = check.students / check.students.sum()
    by_cell = np.nan_to_num([check.observed, check.expected, check.within])
    observed, expected, within = np.column_stack([by_cell @ shares, by_cell[:, cells]])
    students = np.r_[check.students.sum(), check.students[cells]]
    errors = np.r_[np.linalg.norm(np.nan_to_num(check.errors) * shares), check.errors[cells]]
    # The forecast has an error of its own, from the students that it was fitted to.
    fitted = np.r_[view.block.curve_counts.sum(), view.block.curve_counts[cells]]
    margins = Z_95 * errors * np.sqrt(1 + students / np.where(fitted, fitted, students))
    row = cells.index(view.focus.cell) + 1 if view.focus and view.focus.cell in cells else 0
    names = {level.cell: level.group for level in view.shown}
    labels, gaps = (msg("All students"), *(names[cell] for cell in cells)), observed - expected
    details = [*(() if row else _departures(view, labels, gaps, margins)), *_failures(summary)]
    details += _earlier_years(view) if abs(gaps[row]) > margins[row] else ()
    if not view.yes_no:
        details.append(
            msg(
                "{share:.0%} of results fell in their likely ranges, which should hold at least 80%.",
                share=float(within[row]),
            )
        )
    sentence = _sentence(view, observed[row], expected[row], margins[row])
    sentence = with_group_name(view.focus, sentence) if row else about_everyone(view, sentence)
    groups, style = cell_column(view, np.array([-1, *cells])), view.result_format
    columns = (
        groups,
        ResultColumn("students", msg("Students"), 1.0 * students, ",.0f"),
        ResultColumn("expected", msg("Forecast"), expected, style),
        ResultColumn("observed", msg("Actual"), observed, style),
        ResultColumn("difference", msg("Difference"), gaps, view.gap_format),
        ResultColumn("margin", msg("± (95%)"), margins, style),
    )
    page = Page(
        "check", _QUESTION, sentence, tuple(details), ("check",), ("check",), ("pass_mark", "focus", "block")
    )
    chart = _chart(view, labels, gaps, margins, row)
    return Section(
        page, (chart,), (ResultTable("check", msg("Forecast and fact"), columns, focus_row=row or None),)
    )


def _chart(view: View, labels: tuple[Text, ...], gaps: Floats, margins: Floats, row: int) -> Chart:
    rows = np.arange(len(gaps))
    parts: tuple[tuple[Ints, Tone], ...] = ((rows[rows != row], 0), (rows[[row]], "focus"))
    points = (
        Points(
            gaps[own],
            own.astype(float),
            link=RowLink("check", own),
            low=(gaps - margins)[own],
            high=(gaps + margins)[own],
            tone=tone,
        )
        for own, tone in parts
        if len(own)
    )
    return Chart(
        "check",
        msg("Forecast and fact"),
        Axis(
            msg("“{outcome}” against the forecast", outcome=view.block.name),
            format=view.gap_axis_format,
        ),
        Axis("", labels),
        (Guide(x=0, tone="muted"), *points),
        msg("The mean result less its forecast, with the 95% interval."),
        "check",
    )


def _departures(view: View, labels: tuple[Text, ...], gaps: Floats, margins: Floats) -> Iterator[Message]:
    """By Bonferroni's margin. Each array begins with all students."""
    if (count := len(gaps) - 1) < 2:
        return
    clear = 1 + np.flatnonzero((np.abs(gaps) > NormalDist().inv_cdf(1 - 0.025 / count) / Z_95 * margins)[1:])
    if len(clear):
        rows = sorted(clear.tolist(), key=lambda row: -abs(gaps[row]))
        groups = tuple(
            msg("“{group}” ({gap})", group=labels[row], gap=view.signed(gaps[row])) for row in rows
        )
        yield msg("Results clearly differ from the forecast in: {groups}.", groups=groups)


def _earlier_years(view: View) -> Iterator[Message]:
    """The forecast is for an average year, and the margins do not allow for how years differ."""
    trend = view.block.trend
    if trend is not None and len(years := trend.changes[-1][~np.isnan(trend.changes[-1])]) > 1:
        yield msg(
            "The forecast is for an average year. Earlier years differed from that by {low} to {high}.",
            low=view.signed(years.min()),
            high=view.signed(years.max()),
        )


def _sentence(view: View, observed: float, expected: float, margin: float) -> Message:
    name, actual, forecast = view.block.name, view.result(observed), view.result(expected)
    if abs(observed - expected) <= margin:
        return msg(
            "The forecast held: “{outcome}” averaged {actual} against a forecast of {forecast}, which is "
            "within chance.",
            outcome=name,
            actual=actual,
            forecast=forecast,
        )
    if (observed < expected) == view.block.lower_is_better:
        return msg(
            "Results were clearly better than forecast: “{outcome}” averaged {actual} against {forecast}.",
            outcome=name,
            actual=actual,
            forecast=forecast,
        )
    return msg(
        "Results were clearly worse than forecast: “{outcome}” averaged {actual} against {forecast}.",
        outcome=name,
        actual=actual,
        forecast=forecast,
    )


def _failures(summary: CurveSummary) -> Iterator[Message]:
    view, people, forecasts, order = (
        summary.view,
        summary.view.model.people,
        summary.forecasts,
        summary.priorities,
    )
    if people is None or forecasts is None or order is None or not view.has_risk:
        return
    admitted = admitted_of(view.model, people, view.block_index)
    rows = (
        admitted.once
        if view.focus is None
        else admitted.in_cells[people.cells[admitted.in_cells] == view.focus.cell]
    )
    judged = view.block.judged(people, view.block_index)
    rows = rows[~np.isnan(judged[rows])]
    failed = view.block.failures(judged[rows], view.mark)
    if failed is None or not admitted.has_results:
        return
    persons = np.arange(len(people.inputs)) if people.persons is None else people.persons
    yield msg(
        "Failures: {failed:,}, against about {expected:,} forecast. The list of {listed:,} held {caught:,} "
        "of them.",
        failed=int(failed.sum()),
        expected=round(
            float(forecasts.predictions.risk[rows * len(view.model.blocks) + view.block_index].sum())
        ),
        listed=len(order.listed),
        caught=int(np.isin(persons[rows[failed]], persons[forecasts.rows[order.listed]]).sum()),
    )
