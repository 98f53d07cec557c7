"""The curves: how results depend on the entrance score."""

import numpy as np

from analyses.curve.model import Z_95
from analyses.curve.report.calculator import calculator
from analyses.curve.report.curve_findings import most_dependent, percent, preparation, with_group_name
from analyses.curve.report.forecast_findings import forecast_sentence, heap_sentence, unusual_results_sentence
from analyses.curve.report.group_curve import GroupCurve
from analyses.curve.report.measures import predictions_at
from analyses.curve.report.pair_findings import pair_sentences
from analyses.curve.report.scope import above_heap
from analyses.curve.report.section import Section
from analyses.curve.report.summary import CurveSummary
from analyses.curve.report.view import View
from messages import Message, msg
from reports.report import Page


def curves_page(summary: CurveSummary) -> Section:
    view = summary.view
    from_curves = None if view.yes_no else _curve_sentence(summary)
    # The first chart is the one that the sentence is read from, with or without the heap.
    charts = ("curves", "forecast") if from_curves else ("forecast", "curves")
    details = (
        *forecast_sentence(view),
        *(pair_sentences(view, summary.difference) if len(view.shown) < 2 else ()),
        *heap_sentence(view),
        *preparation(summary),
        *most_dependent(summary),
        *unusual_results_sentence(summary),
    )
    has_pair = len(view.shown) < 2 <= len(view.levels)
    page = Page(
        "curves",
        msg("The curves"),
        from_curves or _forecast_sentence(view),
        details,
        (*charts, "floor", *(("difference",) if has_pair else ())),
        (
            "levels",
            "rows",
            "unusual",
            "calculator",
            "forecast",
            "curve",
            *(("difference",) if has_pair else ()),
        ),
        ("focus", "score", "pass_mark", "block", *(("versus",) if has_pair else ())),
        ticked=not view.model.applied,
    )
    live = calculator(summary)
    return Section(page, tables=() if live is None else (live,))


def _no_link(view: View) -> Message | None:
    block, held = view.block, view.model.factors + view.model.quantities
    if view.focus is not None or abs(block.link_strength) >= Z_95:
        return None
    if held:
        return msg(
            "With {factors} held equal, “{outcome}” shows no clear overall rise or fall with “{input}”.",
            factors=held,
            outcome=block.name,
            input=view.model.input,
        )
    return msg(
        "“{outcome}” shows no clear overall rise or fall with “{input}”.",
        outcome=block.name,
        input=view.model.input,
    )


def _curve_sentence(summary: CurveSummary) -> Message | None:
    """None where the curves have gaps at the scores that it would quote."""
    view = summary.view
    # The link was measured with the heap, and a published method's curves are drawn with it.
    heap = view.block.forecast.heap if view.model.method == "latent" else None
    if heap is None and (none := _no_link(view)):
        return none
    level = view.focus or (view.shown[0] if len(view.shown) == 1 else None)
    sentence = _one_curve(view, level) if level else _all_curves(summary)
    return sentence if sentence is None or heap is None else above_heap(view, sentence)


def _one_curve(view: View, level: GroupCurve) -> Message | None:
    ends = level.block.thirds[level.cell, [0, -1]]
    if ends[0] == ends[1] or not level.drawn[ends].all():
        return None
    low, high = view.grid[ends].tolist()
    weak, strong = map(view.rounded, level.curve[ends])
    if view.is_corrected:
        sentence = msg(
            "“{outcome}” goes from {weak} to {strong} as true preparation rises from {low} to {high} on the "
            "scale of “{input}”.",
            outcome=level.block.name,
            input=view.model.input,
            low=low,
            high=high,
            weak=weak,
            strong=strong,
        )
    else:
        sentence = msg(
            "“{outcome}” goes from {weak} to {strong} as “{input}” rises from {low} to {high}.",
            outcome=level.block.name,
            input=view.model.input,
            low=low,
            high=high,
            weak=weak,
            strong=strong,
        )
    return with_group_name(level if view.model.factors else None, sentence)


def _all_curves(summary: CurveSummary) -> Message | None:
    """Within groups, since a pooled curve may fall where each group's rises."""
    view = summary.view
    gains = np.array([summary.steepness[level.index].gain for level in view.shown])
    weights = np.array([level.block.curve_counts[level.cell] for level in view.shown]) * ~np.isnan(gains)
    if not weights.any():
        return None
    gain = view.signed(np.nansum(gains * weights) / weights.sum())
    if view.is_corrected:
        return msg(
            "Within a group, a rise of {step} in true preparation changes “{outcome}” by {gain} on average.",
            step=view.score_step,
            outcome=view.block.name,
            gain=gain,
        )
    return msg(
        "Within a group, a rise of {step} in “{input}” goes with a change of {gain} in “{outcome}” on "
        "average.",
        step=view.score_step,
        input=view.model.input,
        outcome=view.block.name,
        gain=gain,
    )


def _forecast_sentence(view: View) -> Message:
    if none := _no_link(view):
        return none
    level, (low, _, high) = view.focus, view.grid[list(view.model.typical)].tolist()
    weak, strong = predictions_at(view, None, [low, high]).expected
    # Where groups with strong intakes mark hard, the pooled forecast falls though each group's rises.
    if level is None and view.model.factors and (strong - weak) * view.block.link_strength <= 0:
        level = view.first
    if level is not None:
        if len(level.points):
            ends = level.block.thirds[level.cell, [0, -1]] if level.drawn.any() else level.points[[0, -1]]
            low, high = view.grid[ends].tolist()
        weak, strong = predictions_at(view, level, [low, high]).expected
    if view.yes_no:
        sentence = msg(
            "The chance of “{outcome}” is {weak} for students with {low} in “{input}”, and {strong} for "
            "those with {high}.",
            input=view.model.input,
            outcome=view.block.name,
            low=low,
            high=high,
            weak=percent(weak),
            strong=percent(strong),
        )
    else:
        sentence = msg(
            "Students with {low} in “{input}” can expect {weak} in “{outcome}”, and those with {high} can "
            "expect {strong}.",
            input=view.model.input,
            outcome=view.block.name,
            low=low,
            high=high,
            weak=view.rounded(weak),
            strong=view.rounded(strong),
        )
    if heap := view.block.forecast.heap:
        sentence = msg("{sentence} This includes results of {floor}.", sentence=sentence, floor=heap.value)
    return with_group_name(level, sentence)
