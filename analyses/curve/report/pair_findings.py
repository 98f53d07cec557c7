"""How two groups differ at equal preparation, in sentences."""

from collections.abc import Iterator

import numpy as np

from algorithms.arrays import Floats
from analyses.curve.report.curve_findings import percent
from analyses.curve.report.group_curve import GroupCurve
from analyses.curve.report.measures import Difference, predictions_at
from analyses.curve.report.view import View
from messages import Message, msg


def _cause(gap: float, variant_gaps: Floats) -> Message:
    """Between groups with unlike intakes, a wrong reliability makes a gap out of nothing."""
    if (variant_gaps / gap < 0.5).any():
        return msg(
            "But their intakes differ, and another reliability of the exam would explain much of this."
        )
    return msg("The data cannot say if teaching or marking is the cause.")


def pair_sentences(view: View, difference: Difference | None) -> Iterator[Message]:
    first, second = view.first, view.second
    if difference is None or first is None or second is None:
        return
    # Blocks are compared more closely on the same students, unless the user asks for their curves.
    if first.block is not second.block and not (
        view.one_scale and (view.pair_is_chosen or not view.model.block_gaps)
    ):
        return
    if len(difference.scores) < 2:
        yield msg(
            "“{first}” and “{second}” share too few entrance scores to be compared.",
            first=first.name,
            second=second.name,
        )
        return
    if difference.margins is None:
        yield msg(
            "On average “{first}” less “{second}” is {gap:+g}. This method cannot tell whether that is "
            "more than chance.",
            first=first.name,
            second=second.name,
            gap=view.rounded_gap(difference.values.mean()),
        )
        return
    same = msg(
        "At equal preparation, “{first}” and “{second}” do not clearly differ at any score.",
        first=first.name,
        second=second.name,
    )
    yield from list(_clear_stretches(view, first, second, difference)) or [same]
    yield from _heap_chances(view, first, second, float(difference.scores[len(difference.scores) // 2]))


def _clear_stretches(
    view: View, first: GroupCurve, second: GroupCurve, difference: Difference
) -> Iterator[Message]:
    """The longest first."""
    clear = [(sign, start, end) for sign in (1, -1) for start, end in difference.clear_runs(sign)]
    assert first.block.latent is not None
    assert second.block.latent is not None
    variants = [
        one.curves[first.cell] - other.curves[second.cell]
        for one in first.block.latent.variants
        for other in second.block.latent.variants
        if one.reliability == other.reliability
    ]
    for sign, start, end in sorted(clear, key=lambda run: run[1] - run[2]):
        inside = (view.grid >= start) & (view.grid <= end)
        gap = (first.curve - second.curve)[inside].mean()
        yield msg(
            "At equal preparation, “{higher}” is {gap} above “{lower}”, clearly so for scores {start} to "
            "{end}.",
            higher=(first if sign > 0 else second).name,
            lower=(second if sign > 0 else first).name,
            start=start,
            end=end,
            gap=view.size(gap),
        )
        yield _cause(gap, np.array([values[inside].mean() for values in variants]))


def _heap_chances(view: View, first: GroupCurve, second: GroupCurve, score: float) -> Iterator[Message]:
    """Two groups with equal curves may still lose very different shares of their students."""
    heap = first.block.forecast.heap or second.block.forecast.heap
    if heap is None:
        return
    if first.block is not second.block:
        yield msg("This comparison leaves out results of {floor}.", floor=heap.value)
        return
    one, other = (predictions_at(view, level, [score]).heap_chance[0] for level in (first, second))
    yield msg(
        "This sets aside results of {floor}, whose chance at a score of {score} is {one} in “{first}” and "
        "{other} in “{second}”.",
        floor=heap.value,
        score=score,
        one=percent(one),
        other=percent(other),
        first=first.name,
        second=second.name,
    )
