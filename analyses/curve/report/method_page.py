"""The method: its description, its limits, and the statistician's diagnostics."""

from collections.abc import Iterator

import numpy as np

from algorithms.curve.spans import SPANS
from analyses.curve.model import Model
from analyses.curve.report.charts import outcome_axis
from analyses.curve.report.columns import curve_axis_title
from analyses.curve.report.curve_findings import sensitivity
from analyses.curve.report.scope import of_groups_shown
from analyses.curve.report.section import Section
from analyses.curve.report.summary import CurveSummary
from analyses.curve.report.view import View
from analyses.curve.settings import METHODS
from messages import Message, msg, plural
from reports.charts import Axis, Chart, Guide, Line, Points, RowLink
from reports.report import Page


def method_page(summary: CurveSummary) -> Section:
    view = summary.view
    block, students = view.block, int(view.block.curve_counts.sum())
    if block.small_heaps_hidden and block.heap_count:
        students = int(block.counts.sum()) - block.heap_count
    if block.latent is not None and view.is_corrected:
        sentence = plural(
            "The curves rest on {count:,} student, and take the entrance score to have a reliability of "
            "{value:.2f}.",
            "The curves rest on {count:,} students, and take the entrance score to have a reliability of "
            "{value:.2f}.",
            count=students,
            value=block.latent.reliability,
        )
    else:
        sentence = plural(
            "The curves rest on {count:,} student. Method: {method}.",
            "The curves rest on {count:,} students. Method: {method}.",
            count=students,
            method=METHODS[view.model.method],
        )
    page = Page(
        "method",
        msg("The method"),
        of_groups_shown(sentence, view.model.hidden_groups > 0),
        tuple(sensitivity(view)),
        ("reliabilities", "spans"),
        ("calibration", "spans", "effects", "gaps", "reliabilities"),
        ("focus", "one_row_each"),
        kind="method",
    )
    return Section(page, (*_reliabilities(view), *_spans(view)))


def limits(model: Model) -> tuple[Message, ...]:
    common = (
        msg("These data cannot tell better teaching from softer marking."),
        msg("The curves describe students who were admitted. They say nothing of scores beyond the data."),
        msg("A forecast describes students with the same score as a whole. It is no verdict on one person."),
    )
    if model.method != "latent":
        return (
            *common,
            msg("The published methods give no intervals, so they cannot show whether a difference is real."),
        )
    return (*common, msg("The intervals take the reliability of the entrance score as known."))


def method(model: Model) -> tuple[Message, ...]:
    own = {
        "latent": msg(
            "Each student has a true preparation, which the entrance score measures with error. The "
            "result is a "
            "smooth curve of that preparation plus scatter, with room for stray values. The data choose the "
            "smoothness, and small groups borrow strength from the rest."
        ),
        "iterative": msg(
            "At each score, an orthogonal line is fitted to the nearest students. The neighbours are "
            "found again "
            "from the true scores that this line implies, up to ten times."
        ),
        "adaptive": msg(
            "At each score, an orthogonal line is fitted to the nearest students. The neighbours "
            "are found from "
            "the true scores that the previous score’s line implies."
        ),
        "lowess": msg(
            "At each score, a least-squares line is fitted to the nearest students. The score is "
            "taken as exact."
        ),
    }
    return (
        own[model.method],
        msg("Forecasts and chances come from a separate smooth fit to the observed scores."),
        msg(
            "After A. Yu. Timofeeva and O. E. Avrunev, “Locally weighted smoothing of structural "
            "relationships "
            "for the student progress analysis”, Reports of the Russian Higher Education Academy of "
            "Sciences, 2014, no. 1(22)."
        ),
    )


def _reliabilities(view: View) -> Iterator[Chart]:
    level = view.first
    if (
        level is None
        or level.block.latent is None
        or not level.block.latent.variants
        or not level.drawn.any()
    ):
        return
    lines = tuple(
        Line(
            view.grid,
            variant.curves[level.cell],
            label=msg("Reliability {value}", value=variant.reliability),
            tone=tone,
        )
        for tone, variant in enumerate(level.block.latent.variants)
    )
    caption = msg("The curve if the entrance exam were more or less reliable: {group}.", group=level.label)
    axes = Axis(curve_axis_title(view)), outcome_axis(view)
    yield Chart("reliabilities", msg("Reliability"), *axes, lines, caption, "reliabilities")


def _spans(view: View) -> Iterator[Chart]:
    used = view.model.neighbourhood
    if used is None or used.search is None:
        return
    label = msg("Typical error (RMSE)")
    series = (
        Line(SPANS, used.search.errors, label=label),
        Points(SPANS, used.search.errors, link=RowLink("spans", np.arange(len(SPANS))), label=label),
        Guide(x=used.span, label=msg("Share used"), tone="focus"),
    )
    caption = msg(
        "Unless you set it, the share used has the smallest error among those that leave the fewest gaps."
    )
    yield Chart(
        "spans",
        msg("Neighbours"),
        Axis(msg("Share of neighbours"), format=".0%"),
        Axis(label),
        series,
        caption,
        "spans",
    )
