"""Which groups do better or worse than the median at equal preparation, in sentences."""

from collections.abc import Iterator, Sequence

import numpy as np

from analyses.curve.report.group_curve import GroupCurve
from analyses.curve.report.scope import above_heap
from analyses.curve.report.view import View
from messages import Message, msg

_MOST_IN_HEADLINE = 4
# A message shortens a longer list.
_MOST_IN_LIST = 8


def value_sentences(view: View, levels: Sequence[GroupCurve]) -> Iterator[Message]:
    """`levels` are those compared, the best first. The first sentence is the answer."""
    if not levels:
        return
    better, worse = ([level for level in levels if level.standing == side] for side in (1, -1))
    clear = [level for level in levels if level.verdict]
    details: list[Message] = []
    if len(levels) == 2:
        answer = _two_groups(view, *levels)
    elif view.focus is not None:
        answer = _own(view, view.focus, levels)
        clear = [view.focus] if view.focus.verdict else []
    else:
        answer, *details = _everyone(view, better, worse[::-1], len(levels))
    yield above_heap(view, answer)
    yield from details
    yield from _heap(view, levels)
    yield from _raw_means(view, levels)
    if doubtful := tuple(level.group for level in clear if _depends_on_reliability(level)):
        yield msg(
            "Intakes differ, and another reliability of the exam would explain much of the gap for: "
            "{groups}.",
            groups=doubtful,
        )
    if len(doubtful) < len(clear):
        yield msg("The data cannot say if teaching or marking is the cause.")
    if held := (*view.model.quantities, *(factor.name for factor in view.model.held)):
        yield msg("Also held equal: {names}.", names=held)


def _two_groups(view: View, first: GroupCurve, second: GroupCurve) -> Message:
    if not first.verdict:
        return msg(
            "At equal preparation, “{first}” and “{second}” do not clearly differ in “{outcome}”.",
            first=first.group,
            second=second.group,
            outcome=view.block.name,
        )
    return msg(
        "At equal preparation, “{first}” does better than “{second}” in “{outcome}”, by {gap} give or take "
        "{margin}.",
        first=first.group,
        second=second.group,
        outcome=view.block.name,
        gap=view.size(first.gap[0] - second.gap[0]),
        margin=view.size(first.gap[1] + second.gap[1]),
    )


def _own(view: View, level: GroupCurve, levels: Sequence[GroupCurve]) -> Message:
    if level not in levels:
        return msg("“{group}” has too few students to be compared with the others.", group=level.group)
    gap, margin, name = view.signed(level.gap[0]), view.size(level.gap[1]), view.block.name
    if level.standing > 0:
        return msg(
            "At equal preparation, “{group}” does clearly better than the median in “{outcome}”: {gap} ± "
            "{margin}.",
            group=level.group,
            outcome=name,
            gap=gap,
            margin=margin,
        )
    if level.standing < 0:
        return msg(
            "At equal preparation, “{group}” does clearly worse than the median in “{outcome}”: {gap} ± "
            "{margin}.",
            group=level.group,
            outcome=name,
            gap=gap,
            margin=margin,
        )
    return msg(
        "At equal preparation, “{group}” does not clearly differ from the median in “{outcome}”: {gap} ± "
        "{margin}.",
        group=level.group,
        outcome=name,
        gap=gap,
        margin=margin,
    )


def _everyone(view: View, better: list[GroupCurve], worse: list[GroupCurve], count: int) -> Iterator[Message]:
    name = view.block.name
    above, below = (
        tuple(msg("“{group}” ({gap})", group=level.group, gap=view.signed(level.gap[0])) for level in side)
        for side in (better, worse)
    )
    if len(above) + len(below) > _MOST_IN_HEADLINE:
        yield msg(
            "At equal preparation, “{outcome}” is clearly better than the median in {better} of the {count} "
            "groups, and clearly worse in {worse}.",
            outcome=name,
            better=len(above),
            worse=len(below),
            count=count,
        )
        if above:
            yield msg("Clearly better: {groups}.", groups=_whole(above))
        if below:
            yield msg("Clearly worse: {groups}.", groups=_whole(below))
    elif above and below:
        yield msg(
            "At equal preparation, “{outcome}” is clearly better than the median in {better}, and clearly "
            "worse in {worse}.",
            outcome=name,
            better=above,
            worse=below,
        )
    elif above:
        yield msg(
            "At equal preparation, “{outcome}” is clearly better than the median in {better}.",
            outcome=name,
            better=above,
        )
    elif below:
        yield msg(
            "At equal preparation, “{outcome}” is clearly worse than the median in {worse}.",
            outcome=name,
            worse=below,
        )
    else:
        yield msg(
            "At equal preparation, no group clearly differs from the median in “{outcome}”.", outcome=name
        )


def _whole(items: tuple[Message, ...]) -> tuple[Message, ...]:
    """A list of short lists, so that none is cut short."""
    if len(items) <= _MOST_IN_LIST:
        return items
    starts = range(0, len(items), _MOST_IN_LIST)
    return _whole(tuple(msg("{name}", name=items[start : start + _MOST_IN_LIST]) for start in starts))


def _heap(view: View, levels: Sequence[GroupCurve]) -> Iterator[Message]:
    """Groups with equal curves may still lose very different shares of their students."""
    heap, known = view.block.forecast.heap, [level for level in levels if level.heap_share > 0]
    if heap is not None and known and not view.block.has_repeats:
        most = max(known, key=lambda level: level.heap_share)
        yield msg(
            "This comparison leaves out results of {floor}. Their share reaches {high:.0%} in “{most}”.",
            floor=heap.value,
            most=most.group,
            high=most.heap_share,
        )


def _raw_means(view: View, levels: Sequence[GroupCurve]) -> Iterator[Message]:
    """Where the plain averages would praise or blame a group for its intake."""
    means, intakes = view.block.raw_means, view.block.cohort.intakes
    if means is None or intakes is None or view.model.applied or len(levels) < 3:
        return
    cells = [level.cell for level in levels]
    worst, *_, best = sorted(levels, key=lambda level: view.block.oriented(means)[level.cell])
    usual = float(np.nanmedian(intakes[cells]))
    notable = np.ptp(view.grid[list(view.model.typical)]) / 10
    for level, side in ((best, 1), (worst, -1)):
        if (
            level.standing == side
            or view.focus not in (None, level)
            or not side * (intakes[level.cell] - usual) > notable
        ):
            continue
        mean, intake, median = (
            view.result(means[level.cell]),
            view.rounded_score(intakes[level.cell]),
            view.rounded_score(usual),
        )
        if side > 0:
            yield msg(
                "“{group}” has the best plain average, {mean}, but also a strong intake: {intake} against a "
                "median of {median}.",
                group=level.group,
                mean=mean,
                intake=intake,
                median=median,
            )
        else:
            yield msg(
                "“{group}” has the worst plain average, {mean}, but also a weak intake: {intake} against a "
                "median of {median}.",
                group=level.group,
                mean=mean,
                intake=intake,
                median=median,
            )


def _depends_on_reliability(level: GroupCurve) -> bool:
    """Between groups with unlike intakes, a wrong reliability makes a gap out of nothing."""
    assert level.block.latent is not None
    others = (one.gaps[level.cell] for one in level.block.latent.variants if one.gaps is not None)
    return any(other / level.gap[0] < 0.5 for other in others)
