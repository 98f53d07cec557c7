"""The report's tables about groups. Those about single students are in `student_tables`."""

from collections.abc import Iterator, Sequence

import numpy as np

from algorithms.arrays import Floats, Ints
from analyses.curve.report.columns import (
    curve_score_column,
    gap_columns,
    joined,
    level_column,
    prediction_columns,
    risk_id,
    score_column,
    shows_risk,
)
from analyses.curve.report.measures import expected_failures
from analyses.curve.report.method_tables import method_tables
from analyses.curve.report.student_tables import student_tables
from analyses.curve.report.summary import CurveSummary
from analyses.curve.report.view import View
from messages import msg
from reports.report import Coded, Excerpt, ResultColumn, ResultTable


def tables(summary: CurveSummary) -> tuple[ResultTable, ...]:
    view = summary.view
    groups, students = _levels(summary), tuple(student_tables(summary))
    return (
        *((*students, groups) if view.model.applied else (groups, *students)),
        _curve(view),
        _forecast(summary),
        *_difference(summary),
        *method_tables(summary),
    )


def _levels(summary: CurveSummary) -> ResultTable:
    view, style = summary.view, summary.view.result_format
    gains, margins, starts, ends = (
        np.array([(own.gain, own.margin, *own.steepest[:2]) for own in summary.steepness]).reshape(-1, 4).T
    )
    students = np.array([level.students or np.nan for level in view.levels], dtype=float)
    at_score = {column.id: column for column in prediction_columns(view, summary.asked)}
    label = (
        msg("Chance at {score}", score=view.score)
        if view.all_yes_no
        else msg("Expected at {score}", score=view.score)
    )
    if (heap := view.block.forecast.heap) and len(view.model.blocks) == 1:
        label = msg("Expected at {score}, with results of {floor}", score=view.score, floor=heap.value)
    columns: tuple[ResultColumn, ...] = (
        level_column(view, np.arange(len(view.levels))),
        ResultColumn("students", msg("Students"), students, ",.0f"),
        ResultColumn("expected", label, at_score["expected"].values, style),
        *_mark_columns(summary, students),
        *_gap_columns(view),
        ResultColumn(
            "gain",
            msg("Gain for each {step}", step=view.score_step),
            gains,
            style,
            help=msg("How much the curve rises, on average over the middle 80% of the group’s scores."),
        ),
    )
    if view.model.method == "latent":
        columns += (
            ResultColumn("gain_margin", msg("± (95%)"), margins, style),
            ResultColumn(
                "steepest_from",
                msg("Steepest from"),
                starts,
                help=msg("Blank where no stretch is clearly steeper."),
            ),
            ResultColumn("steepest_to", msg("Steepest to"), ends),
        )
    focus = ("focus", "level") if len(view.levels) > 1 else None
    first = ("level", "students", "expected", risk_id(view), risk_id(view, "expected"), "gain", "gain_margin")
    known = [
        one
        for one in columns
        if one.id in first and (isinstance(one.values, Coded) or np.isfinite(np.asarray(one.values)).any())
    ]
    return ResultTable(
        "levels",
        msg("Groups"),
        (*known, *(one for one in columns if one not in known)),
        focus=focus,
        focus_row=view.focus.index if view.focus else None,
        excerpt=Excerpt(tuple(one.id for one in known)),
    )


def _mark_columns(summary: CurveSummary, students: Floats) -> Iterator[ResultColumn]:
    view = summary.view
    if shows_risk(view):
        label = msg("Risk at {score}", score=view.score)
        yield ResultColumn(risk_id(view), label, joined(own.risk for own in summary.asked), ".0%")
    if view.has_risk:
        by_block = [expected_failures(view, block) for block in view.model.blocks]
        failures = np.array([by_block[level.block_index][level.cell] for level in view.levels]) + 0 * students
        yield ResultColumn(risk_id(view, "expected"), msg("Expected to fail"), failures, ",.0f")


def _earlier_gap_columns(view: View) -> tuple[ResultColumn, ...]:
    """Those of a format 1 workbook. They get no verdict, and a warning says what they assume."""
    if all(block.gaps_against_rest is None for block in view.model.blocks):
        return ()
    gaps, margins = np.full((2, len(view.levels)), np.nan)
    for level in view.levels:
        if (saved := level.block.gaps_against_rest) is not None:
            gaps[level.index], margins[level.index] = saved[level.cell]
    meaning = msg("The group’s curve less those of the other groups, at equal preparation.")
    return (
        ResultColumn("gap", msg("Against the rest"), gaps, view.result_format, help=meaning),
        ResultColumn("gap_margin", msg("± (95%)"), margins, view.result_format),
    )


def _gap_columns(view: View) -> tuple[ResultColumn, ...]:
    has_gaps = any(block.latent and block.latent.median_gaps for block in view.model.blocks)
    return gap_columns(view, view.levels) if has_gaps else _earlier_gap_columns(view)


def _band_columns(view: View, low: Floats, high: Floats) -> tuple[ResultColumn, ResultColumn]:
    return (
        ResultColumn("low", msg("95% interval, from"), low, view.result_format),
        ResultColumn("high", msg("95% interval, to"), high, view.result_format),
    )


def _curve(view: View) -> ResultTable:
    levels = view.levels
    bands = [
        np.array(level.band() or np.full((2, len(view.grid)), np.nan))[:, level.drawn] for level in levels
    ]
    columns = (
        level_column(view, _repeated([level.drawn.sum() for level in levels])),
        curve_score_column(view, joined(view.grid[level.drawn] for level in levels)),
        ResultColumn(
            "fit", msg("Curve"), joined(level.curve[level.drawn] for level in levels), view.result_format
        ),
        *_band_columns(view, joined(band[0] for band in bands), joined(band[1] for band in bands)),
    )
    return ResultTable("curve", msg("Curves"), columns)


def _forecast(summary: CurveSummary) -> ResultTable:
    view = summary.view
    columns = (
        level_column(view, _repeated([len(level.points) for level in view.levels])),
        score_column(view, joined(view.grid[level.points] for level in view.levels)),
        *prediction_columns(view, summary.along),
    )
    return ResultTable("forecast", msg("Forecast"), columns)


def _difference(summary: CurveSummary) -> Iterator[ResultTable]:
    view, found = summary.view, summary.difference
    if found is None or view.first is None or view.second is None or len(found.scores) < 2:
        return
    margins = np.full(len(found.scores), np.nan) if found.margins is None else found.margins
    clear = np.abs(found.values) > margins
    label = msg("“{first}” less “{second}”", first=view.first.name, second=view.second.name)
    verdicts = Coded(np.where(np.isnan(margins), -1, clear), (msg("not clear"), msg("clear")), (False, True))
    columns = (
        curve_score_column(view, found.scores),
        ResultColumn("difference", label, found.values, view.result_format),
        *_band_columns(view, found.values - margins, found.values + margins),
        ResultColumn("clear", msg("Difference"), verdicts),
    )
    yield ResultTable("difference", msg("Difference"), columns)


def _repeated(sizes: Sequence[int]) -> Ints:
    return np.repeat(np.arange(len(sizes)), np.array(sizes, dtype=np.int64))
