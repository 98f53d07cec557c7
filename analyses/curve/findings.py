"""The headline and the forecasts in sentences, and the order of all findings."""

from collections.abc import Iterator

from analyses.curve.answers import Answers
from analyses.curve.curve_findings import about, comparison, most_dependent, preparation, sensitivity
from analyses.curve.measures import expected_below, prospects_at, reaches
from analyses.curve.roster import FAR_ABOVE, FAR_BELOW, IN_HEAP
from analyses.curve.view import Z_95, View
from messages import Message, msg, plural


def headline(answers: Answers) -> Message:
    view = answers.view
    block, focus = view.block, view.focus
    if view.model.applied and (missing := _missing(view)):
        return missing
    low, _, high = view.grid[list(view.model.typical)].tolist()
    if focus is not None and len(focus.points):
        own = view.grid[block.landmarks[focus.cell, [0, 3]] if focus.drawn.any() else focus.points[[0, -1]]]
        low, high = own.tolist()
    weak, strong = map(view.rounded, prospects_at(view, focus, [low, high]).expected)
    if focus is not None:
        return msg(
            "In “{group}”, students who enter with {low} can expect {weak}, and those with {high} can "
            "expect {strong}.",
            group=focus.name,
            low=low,
            high=high,
            weak=weak,
            strong=strong,
        )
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
    return msg(
        "Students who enter with {low} can expect {weak} in “{outcome}”, and those with {high} can "
        "expect {strong}.",
        outcome=block.name,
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
        *comparison(view, answers.difference),
        *([missing] if missing else []),
        *_heap(view),
        *preparation(answers),
        *most_dependent(answers),
        *_unusual(answers),
        *sensitivity(view),
    )


def _percent(share: float) -> Message:
    """A forecast is never certain."""
    if 0.005 <= share <= 0.995:
        return msg("{share:.0%}", share=float(share))
    return msg("under 1%") if share < 0.5 else msg("over 99%")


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
        chance=_percent(found.chance_below[0]),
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
        share=_percent(expected / students),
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
        weak=_percent(weak),
        strong=_percent(strong),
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
