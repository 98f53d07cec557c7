"""Which faculties add value?"""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from analyses.curve.prepare.column_kinds import names_faculties
from analyses.curve.report.columns import gap_columns, level_column, mean_columns
from analyses.curve.report.group_curve import GroupCurve
from analyses.curve.report.group_findings import value_sentences
from analyses.curve.report.pair_findings import pair_sentences
from analyses.curve.report.section import Section
from analyses.curve.report.summary import CurveSummary
from analyses.curve.report.view import View
from analyses.curve.settings import Question
from messages import Message, Text, msg
from reports.charts import Axis, Chart, Guide, Points, RowLink, Tone
from reports.report import Excerpt, Page, ResultColumn, ResultTable


def faculties_page(summary: CurveSummary) -> Section | None:
    view = summary.view
    if len(view.shown) < 2:
        return None
    compared = _compared(view)
    pair = tuple(pair_sentences(view, summary.difference))
    sentences = tuple(value_sentences(view, compared))
    if sentences and view.focus is None:
        sentences = (sentences[0], *_other_blocks(view), *sentences[1:])
    charts, tables = ("value_added", "difference"), ("value_added", "difference")
    if pair and (view.pair_is_chosen or not compared):
        sentences, charts, tables = tuple(dict.fromkeys((*pair, *sentences))), charts[::-1], tables[::-1]
    if not sentences:
        return None
    are_faculties = len(view.model.factors) == 1 and names_faculties(view.model.factors[0])
    question = msg("Which faculties add value?") if are_faculties else msg("Which groups do better?")
    page = Page(
        "faculties",
        question,
        sentences[0],
        sentences[1:],
        charts,
        tables,
        ("focus", "versus", "block"),
        ticked=not view.model.applied,
    )
    if not compared:
        return Section(page)
    return Section(page, (_chart(view, compared),), (_table(view, compared),))


def _compared(view: View) -> list[GroupCurve]:
    """The best first."""
    levels = (level for level in view.shown if not np.isnan(level.gap[0]))
    return sorted(levels, key=lambda level: level.gap[0] * (1 if view.block.lower_is_better else -1))


def _other_blocks(view: View) -> Iterator[Message]:
    for block in view.model.blocks:
        if block is not view.block:
            other = View(view.model, Question(block=block.name))
            yield from islice(value_sentences(other, _compared(other)), 1)


def _chart(view: View, levels: list[GroupCurve]) -> Chart:
    title = (
        msg("Chance of “{outcome}” against the median, at equal preparation", outcome=view.block.name)
        if view.yes_no
        else msg("“{outcome}” against the median, at equal preparation", outcome=view.block.name)
    )
    return Chart(
        "value_added",
        msg("Value added"),
        Axis(title, format=view.gap_axis_format),
        Axis("", tuple(level.group for level in levels)),
        (Guide(x=0, tone="muted"), *_points(view, levels)),
        msg(
            "A difference is clear where its interval stays off zero. The intervals hold for all groups at "
            "once."
        ),
        "value_added",
    )


def _points(view: View, levels: list[GroupCurve]) -> Iterator[Points]:
    gaps, margins = np.array([level.gap for level in levels]).T
    kinds = np.array([2 if level is view.focus else level.standing for level in levels])
    styles: dict[int, tuple[Text, Tone]] = {
        1: (msg("clearly better"), 0),
        0: (msg("no clear difference"), "muted"),
        -1: (msg("clearly worse"), "alert"),
        2: (view.focus.group if view.focus else "", "focus"),
    }
    for kind, (label, tone) in styles.items():
        if len(rows := np.flatnonzero(kinds == kind)):
            names, link = [levels[row].group for row in rows], RowLink("value_added", rows)
            low, high = (gaps - margins)[rows], (gaps + margins)[rows]
            yield Points(gaps[rows], rows.astype(float), names, link, low, high, label=label, tone=tone)


def _table(view: View, levels: list[GroupCurve]) -> ResultTable:
    counts, counted = view.block.counts, msg("Students with a result")
    if view.block.has_repeats:
        counts, counted = view.block.curve_counts, msg("Students")
    students = counts[[level.cell for level in levels]].astype(float)
    columns: tuple[ResultColumn, ...] = (
        level_column(view, np.array([level.index for level in levels])),
        *gap_columns(view, levels),
        *mean_columns(view, levels),
        ResultColumn("students", counted, students, ",.0f"),
    )
    if view.block.forecast.heap is not None and not view.block.has_repeats:
        label = msg("Share with {floor}", floor=view.block.forecast.heap.value)
        columns += (
            ResultColumn("floor_share", label, np.array([level.heap_share for level in levels]), ".0%"),
        )
    note = None
    if any(np.isnan(level.heap_share) for level in levels):
        note = msg("For privacy, a share is blank where it would count fewer than five students.")
    focus_row = levels.index(view.focus) if view.focus in levels else None
    # The focus, then the clear ones, then the largest gaps.
    order = sorted(
        range(len(levels)),
        key=lambda row: (row != focus_row, not levels[row].verdict, -abs(levels[row].gap[0])),
    )
    return ResultTable(
        "value_added",
        msg("Value added"),
        columns,
        focus=("focus", "level"),
        note=note,
        focus_row=focus_row,
        excerpt=Excerpt(priority=np.array(order)),
    )
