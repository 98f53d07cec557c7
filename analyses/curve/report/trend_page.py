"""What changes over the years?"""

from collections.abc import Iterator
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from algorithms.arrays import Floats, Ints
from analyses.curve.model import Z_95
from analyses.curve.report.columns import cell_column
from analyses.curve.report.curve_findings import with_group_name
from analyses.curve.report.scope import about_everyone
from analyses.curve.report.section import Section
from analyses.curve.report.summary import CurveSummary
from analyses.curve.report.view import View
from messages import Message, msg
from reports.charts import Axis, Chart, Guide, Line
from reports.report import Excerpt, Page, ResultColumn, ResultTable

_PRINTED_YEARS = 4


@dataclass(frozen=True, eq=False)
class _Years:
    """A row for all students, then one for each cell that has two cohorts or more."""

    names: tuple[str, ...]
    cells: Ints
    # (row, cohort): against the median group's mean over the years.
    values: Floats
    errors: Floats
    # From the first cohort to the last.
    changes: Floats
    change_errors: Floats


def trend_page(summary: CurveSummary) -> Section | None:
    view = summary.view
    years = _years(view)
    if years is None:
        return None
    cells = years.cells.tolist()
    is_own = (
        view.focus is not None
        and view.focus.cell in cells
        and not np.isnan(years.changes[cells.index(view.focus.cell)])
    )
    row = cells.index(view.focus.cell) if view.focus and is_own else 0
    sentence = _sentence(view, years, row)
    sentence = with_group_name(view.focus, sentence) if row else about_everyone(view, sentence)
    details = (
        *_departures(view, years),
        msg("A change may come from the exam, the teaching or the marking."),
    )
    page = Page(
        "trend",
        msg("What changes over the years?"),
        sentence,
        details,
        ("trend",),
        ("trend",),
        ("focus", "block"),
    )
    return Section(page, (_chart(view, years, row),), (_table(view, years, row),))


def _years(view: View) -> _Years | None:
    trend, cohorts = view.block.trend, view.model.cohorts
    if trend is None or cohorts is None or (known := ~np.isnan(trend.changes[-1])).sum() < 2:
        return None
    levels = [
        level
        for level in view.shown
        if view.model.factors and np.isfinite(trend.changes[level.cell]).sum() > 1
    ]
    cells, heights = (
        np.array([-1, *(level.cell for level in levels)]),
        [0, *(level.gap[0] for level in levels)],
    )
    values, errors = (
        trend.changes[cells][:, known] + np.nan_to_num(heights)[:, None],
        trend.errors[cells][:, known],
    )
    names = tuple(np.array(cohorts.levels, dtype=object)[known])
    return _Years(
        names, cells, values, errors, values[:, -1] - values[:, 0], np.hypot(errors[:, 0], errors[:, -1])
    )


def _intake(name: str) -> Message:
    """In the genitive, in languages that have one."""
    return msg("the {year} intake", year=name) if name.isdigit() else msg("the intake “{name}”", name=name)


def _sentence(view: View, years: _Years, row: int) -> Message:
    change, margin, name = years.changes[row], Z_95 * years.change_errors[row], view.block.name
    first, last = _intake(years.names[0]), _intake(years.names[-1])
    if abs(change) <= margin:
        return msg(
            "At equal entrance score, {last} does not clearly differ from {first} in "
            "“{outcome}”: {change} ± {margin}.",
            outcome=name,
            first=first,
            last=last,
            change=view.signed(change),
            margin=view.size(margin),
        )
    if (change < 0) == view.block.lower_is_better:
        return msg(
            "At equal entrance score, {last} does better than {first} in “{outcome}”: {change} ± {margin}.",
            outcome=name,
            first=first,
            last=last,
            change=view.signed(change),
            margin=view.size(margin),
        )
    return msg(
        "At equal entrance score, {last} does worse than {first} in “{outcome}”: {change} ± {margin}.",
        outcome=name,
        first=first,
        last=last,
        change=view.signed(change),
        margin=view.size(margin),
    )


def _departures(view: View, years: _Years) -> Iterator[Message]:
    if (count := len(years.cells) - 1) < 2:
        return
    # A group is part of the whole, so its own error overstates that of the difference.
    clear = (
        np.abs(years.changes - years.changes[0])
        > NormalDist().inv_cdf(1 - 0.025 / count) * years.change_errors
    )
    names = {level.cell: level.group for level in view.shown}
    if clear.any():
        pairs = zip(years.cells[clear].tolist(), years.changes[clear], strict=True)
        groups = tuple(
            msg("“{group}” ({gap})", group=names[cell], gap=view.signed(change)) for cell, change in pairs
        )
        yield msg("The change clearly differs from the overall one in: {groups}.", groups=groups)
    else:
        yield msg("No group’s change clearly differs from the overall one.")


def _chart(view: View, years: _Years, row: int) -> Chart:
    x, rows = np.arange(float(len(years.names))), {cell: at for at, cell in enumerate(years.cells.tolist())}
    levels = [level for level in view.shown if level.cell in rows and rows[level.cell] != row]
    lines = [
        Line(x, years.values[rows[level.cell]], label=level.group, tone=view.coloured.index(level))
        if level in view.coloured
        else Line(
            x,
            years.values[rows[level.cell]],
            names=[level.group] * len(x),
            label=msg("Other groups"),
            tone="muted",
        )
        for level in levels
    ]
    own, margins = years.values[row], Z_95 * years.errors[row]
    label = view.focus.group if view.focus and row else msg("All students")
    return Chart(
        "trend",
        msg("Year by year"),
        Axis(view.model.cohort_column, years.names),
        Axis(
            msg("“{outcome}” against the usual level", outcome=view.block.name),
            format=view.gap_axis_format,
        ),
        (
            Guide(y=0, tone="muted"),
            *lines,
            Line(x, own, own - margins, own + margins, label=label, tone="focus"),
        ),
        msg("Results at equal entrance score. Zero is the median group’s level over all the years."),
        "trend",
    )


def _table(view: View, years: _Years, row: int) -> ResultTable:
    style = view.gap_format
    by_year = [
        ResultColumn(f"cohort_{at + 1}", name, years.values[:, at], style)
        for at, name in enumerate(years.names)
    ]
    columns = (
        cell_column(view, years.cells),
        *by_year,
        ResultColumn("change", msg("Change since {year}", year=years.names[0]), years.changes, style),
        ResultColumn("change_margin", msg("± (95%)"), Z_95 * years.change_errors, view.result_format),
    )
    printed = ("level", *(column.id for column in by_year[-_PRINTED_YEARS:]), "change", "change_margin")
    return ResultTable("trend", msg("Year by year"), columns, focus_row=row or None, excerpt=Excerpt(printed))
