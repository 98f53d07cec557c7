"""The headline and the forecasts in sentences, and the order of all findings."""

from collections.abc import Iterator

import numpy as np

from analyses.curve.answers import Answers
from analyses.curve.curve_findings import about, most_dependent, percent, preparation, sensitivity
from analyses.curve.group_findings import group_findings
from analyses.curve.measures import expected_below, prospects_at, reaches
from analyses.curve.roster import FAR_ABOVE, FAR_BELOW, IN_HEAP
from analyses.curve.view import Z_95, Level, View
from messages import Message, msg, plural


def headline(answers: Answers) -> Message:
    view = answers.view
    block, focus = view.block, view.focus
    if view.model.applied and (missing := _missing(view)):
        return missing
    if focus is not None:
        return _group_headline(view, focus)
    if abs(block.link_strength) < Z_95 and view.model.factors + view.model.quantities:
        return msg(
            "With {factors} held equal, “{outcome}” shows no clear overall rise or fall with “{input}”.",
            factors=view.model.factors + view.model.quantities,
            outcome=block.name,
            input=view.model.input,
        )
    if abs(block.link_strength) < Z_95:
        return msg(
            "“{outcome}” shows no clear overall rise or fall with “{input}”.",
            outcome=block.name,
            input=view.model.input,
        )
    low, _, high = view.grid[list(view.model.typical)].tolist()
    weak, strong = map(view.rounded, prospects_at(view, None, [low, high]).expected)
    # Where groups with strong intakes mark hard, the pooled forecast falls though each group's rises.
    if view.first is not None and view.model.factors and (strong - weak) * block.link_strength <= 0:
        return _group_headline(view, view.first)
    return msg(
        "Students with {low} in “{input}” can expect {weak} in “{outcome}”, "
        "and those with {high} can expect {strong}.",
        input=view.model.input,
        outcome=block.name,
        low=low,
        high=high,
        weak=weak,
        strong=strong,
    )


def _group_headline(view: View, level: Level) -> Message:
    ends = np.array(view.model.typical)[[0, -1]]
    if len(level.points):
        ends = level.block.landmarks[level.cell, [0, -1]] if level.drawn.any() else level.points[[0, -1]]
    low, high = view.grid[ends].tolist()
    weak, strong = map(view.rounded, prospects_at(view, level, [low, high]).expected)
    return msg(
        "In “{group}”, students who enter with {low} can expect {weak}, and those with {high} can "
        "expect {strong}.",
        group=level.name,
        low=low,
        high=high,
        weak=weak,
        strong=strong,
    )


def findings(answers: Answers) -> tuple[Message, ...]:
    view = answers.view
    missing = None if view.model.applied else _missing(view)
    return (
        *_forecast(view),
        *group_findings(answers),
        *([missing] if missing else []),
        *_heap(view),
        *preparation(answers),
        *most_dependent(answers),
        *_unusual(answers),
        *sensitivity(view),
    )


def _forecast(view: View) -> Iterator[Message]:
    if view.focus is not None and not reaches(view, view.focus):
        yield msg(
            "“{group}” has no students near a score of {score}.", group=view.focus.name, score=view.score
        )
        return
    found = prospects_at(view, view.focus, [view.score])
    sentence = msg(
        "Forecast: a student who enters with {score} can expect {expected}, and at least 8 in 10 get "
        "from {low} to {high}. The chance of a result below {mark} is {chance}.",
        score=view.score,
        expected=view.rounded(found.expected[0]),
        low=view.rounded(found.low[0]),
        high=view.rounded(found.high[0]),
        mark=view.mark,
        chance=percent(found.chance_below[0]),
    )
    yield about(view.focus, sentence)


def _missing(view: View) -> Message | None:
    rows = [view.focus.cell] if view.focus else slice(None)
    students = int(view.block.cohort.students[rows].sum())
    if not students:
        return None
    expected = float(expected_below(view.block, view.mark)[rows].sum())
    sentence = plural(
        "Of {count:,} student, about {expected:,} ({share}) can be expected to get less than {mark} in "
        "“{outcome}”.",
        "Of {count:,} students, about {expected:,} ({share}) can be expected to get less than {mark} in "
        "“{outcome}”.",
        count=students,
        expected=round(expected),
        share=percent(expected / students),
        mark=view.mark,
        outcome=view.block.name,
    )
    return about(view.focus, sentence)


def _heap(view: View) -> Iterator[Message]:
    block, heap = view.block, view.block.forecast.heap
    if heap is None:
        return
    low, _, high = view.grid[list(view.model.typical)].tolist()
    found = prospects_at(view, None, [low, high])
    weak, strong = found.heap_chance
    yield plural(
        "{count:,} student has the lowest result, {floor}. Its chance is {weak} at a score of {low}, and "
        "{strong} at {high}. The others can expect {weak_rest} and {strong_rest} at those scores.",
        "{count:,} students have the lowest result, {floor}. Its chance is {weak} at a score of {low}, "
        "and {strong} at {high}. The others can expect {weak_rest} and {strong_rest} at those scores.",
        count=block.heap_count,
        floor=heap.value,
        weak=percent(weak),
        strong=percent(strong),
        weak_rest=view.rounded(found.above_heap[0]),
        strong_rest=view.rounded(found.above_heap[1]),
        low=low,
        high=high,
    )


def _unusual(answers: Answers) -> Iterator[Message]:
    roster, focus = answers.roster, answers.view.focus
    if roster is None:
        return
    statuses = roster.statuses if focus is None else roster.statuses[roster.levels == focus.index]
    below, above = (int((statuses == status).sum()) for status in (FAR_BELOW, FAR_ABOVE))
    if below + above:
        sentence = msg(
            "Results far from the forecast: {below:,} below it and {above:,} above. Chance alone could "
            "give about {chance:,} in all.",
            below=below,
            above=above,
            chance=round(roster.chance_share * int((statuses < IN_HEAP).sum())),
        )
        yield about(focus, sentence)
