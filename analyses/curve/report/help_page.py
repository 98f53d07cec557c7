"""Whom should we help first?"""

from collections.abc import Iterator

import numpy as np

from algorithms.arrays import Floats
from analyses.curve.report.columns import cell_column
from analyses.curve.report.curve_findings import percent, with_group_name
from analyses.curve.report.forecast_findings import entrants_sentence, forecast_sentence
from analyses.curve.report.measures import expected_failures, total_failures
from analyses.curve.report.priorities import Priorities
from analyses.curve.report.questions import usual_marks
from analyses.curve.report.section import Section
from analyses.curve.report.student_forecasts import StudentForecasts
from analyses.curve.report.summary import CurveSummary
from analyses.curve.report.view import View
from analyses.people.lists import Quotas, in_turn
from messages import Message, msg, plural
from reports.charts import Axis, Bars, Chart, Guide, Line, RowLink
from reports.report import Coded, Page, ResultColumn, ResultTable

_QUESTION = msg("Whom should we help first?")
_MOST_POINTS = 200


def help_page(summary: CurveSummary) -> Section:
    view, order, forecasts = summary.view, summary.priorities, summary.forecasts
    if not view.model.applied and order is None and view.entrants is None:
        text = msg(
            "Add a file of new entrants, or apply this result to one, to list them by risk. Their entrance "
            "scores and groups are enough."
        )
        return Section(Page("help", _QUESTION, text, kind="prompt"))
    sentences, charts = [], list[Chart]()
    if order is not None and forecasts is not None and len(order.queue):
        # A share of no failures at all would say nothing.
        if not view.has_risk or view.entrants is None or forecasts.predictions.risk[order.queue].sum() >= 0.5:
            sentences.append(with_group_name(view.focus, _list_sentence(view, forecasts, order)))
        charts += _reach_chart(view, forecasts, order)
    if total := entrants_sentence(view):
        sentences.append(total)
    sentences = sentences or list(forecast_sentence(view))
    sentences[1:1] = [notice.text for notice in view.model.notices if notice.code == "scores_moved"]
    if view.score_tells_nothing:
        text = msg(
            "“{input}” tells next to nothing, so its order of students is little better than chance.",
            input=view.model.input,
        )
        sentences.insert(1, text)
    table = _group_table(summary)
    if table is not None and (view.has_risk or order is not None):
        charts.append(_group_chart(table, has_risk=view.has_risk))
    page = Page(
        "help",
        _QUESTION,
        sentences[0],
        (
            *sentences[1:],
            msg(
                "A forecast describes students with the same score as a whole. It is no verdict on one "
                "person."
            ),
        ),
        tuple(chart.id for chart in charts) or ("forecast",),
        ("list", "help_groups", "by_risk"),
        ("places", "sharing", "pass_mark", "focus", "block"),
        () if view.has_risk else usual_marks(view),
    )
    return Section(page, tuple(charts), (table,) if table is not None else ())


def _list_sentence(view: View, forecasts: StudentForecasts, order: Priorities) -> Message:
    found, listed, count = forecasts.predictions, len(order.listed), len(order.queue)
    if not view.has_risk:
        return plural(
            "The first {listed:,} of {count:,} entrant can expect {weak} in “{outcome}”, against {mean} for "
            "all.",
            "The first {listed:,} of {count:,} entrants can expect {weak} in “{outcome}”, against {mean} "
            "for all.",
            count=count,
            listed=listed,
            outcome=view.block.name,
            weak=view.result(found.expected[order.listed].mean()),
            mean=view.result(found.expected[order.queue].mean()),
        )
    reached, total = float(found.risk[order.listed].sum()), float(found.risk[order.queue].sum())
    share = reached / max(total, 1e-12)
    # The other sentences interpolate this total, which may round the other way.
    total = (view.entrants and total_failures(view, view.entrants)) or total
    return plural(
        "Helping the first {listed:,} of {count:,} entrant reaches about {reached:,} of the {total:,} "
        "expected to fail ({share}).",
        "Helping the first {listed:,} of {count:,} entrants reaches about {reached:,} of the {total:,} "
        "expected to fail ({share}).",
        count=count,
        listed=listed,
        reached=round(share * total),
        total=round(total),
        share=percent(share),
    )


def _reach_chart(view: View, forecasts: StudentForecasts, order: Priorities) -> Iterator[Chart]:
    if not view.has_risk:
        return
    turns = in_turn(order.queue, quotas=Quotas(forecasts.levels, view.question.sharing))
    reached, count = np.r_[0, np.cumsum(forecasts.predictions.risk[turns])], len(turns)
    at = np.unique(np.linspace(0, count, _MOST_POINTS).round().astype(np.int64))
    yield Chart(
        "reach",
        msg("Reach of the list"),
        Axis(msg("Students helped"), format=",.0f"),
        Axis(msg("Expected failures among them")),
        (
            Line(at.astype(float), reached[at], label=msg("Highest risk first"), personal=True),
            Line(
                np.array([0.0, count]),
                reached[[0, -1]],
                dashed=True,
                label=msg("Chosen at random"),
                tone="muted",
                personal=True,
            ),
            Guide(x=float(len(order.listed)), sets="places", label=msg("Students to help"), tone="focus"),
        ),
        msg("How many of those expected to fail a list of each length holds."),
        "list",
    )


def _group_table(summary: CurveSummary) -> ResultTable | None:
    """The highest share of failures first."""
    view, order, forecasts = summary.view, summary.priorities, summary.forecasts
    count = len(view.model.cells) + 1
    cohort = view.entrants or view.block.cohort
    students, failures, listed = cohort.students, expected_failures(view, view.block, cohort), None
    if order is not None and forecasts is not None and view.model.people is not None:
        cells = view.model.people.cells[forecasts.rows] % count
        students, listed = (np.bincount(cells[own], minlength=count) for own in (order.entries, order.listed))
        failures = np.bincount(cells[order.entries], forecasts.predictions.risk[order.entries], count).astype(
            float
        )
    shares: Floats = failures / np.maximum(students, 1)
    rows = np.array([level.cell for level in view.shown if students[level.cell]], dtype=np.int64)
    if not len(rows):
        return None
    rows = rows[np.argsort(-(shares if view.has_risk or listed is None else listed)[rows], kind="stable")]
    rows = np.r_[rows, -1] if students[-1] and view.focus is None else rows
    columns = [
        cell_column(view, rows, unseen=True),
        ResultColumn("students", msg("Entrants"), students[rows].astype(float), ",.0f"),
    ]
    if view.has_risk:
        columns += [
            ResultColumn("failures", msg("Expected to fail"), failures[rows], ",.0f"),
            ResultColumn("risk", msg("Risk of failure"), shares[rows], ".0%"),
        ]
    if listed is not None:
        columns.append(ResultColumn("listed", msg("On the list"), listed[rows].astype(float), ",.0f"))
    focus_row = rows.tolist().index(view.focus.cell) if view.focus and view.focus.cell in rows else None
    return ResultTable("help_groups", msg("Risk by group"), tuple(columns), focus_row=focus_row)


def _group_chart(table: ResultTable, *, has_risk: bool) -> Chart:
    shown = table.column("failures" if has_risk else "listed")
    groups, counts = table.column("level").values, np.asarray(shown.values)
    assert isinstance(groups, Coded)
    texts = [msg("{count:,}", count=round(value)) for value in counts.tolist()]
    return Chart(
        "help_groups",
        msg("Risk by group"),
        Axis(msg("Expected to fail") if has_risk else msg("On the list")),
        Axis("", tuple(groups.labels[code] for code in groups.codes)),
        (Bars(counts, link=RowLink("help_groups", np.arange(len(counts))), texts=texts),),
        msg("How many of each group’s entrants are expected to fail.")
        if has_risk
        else msg("How many of each group’s entrants are on the list."),
        "help_groups",
    )
