"""The forecasts in sentences."""

from collections.abc import Iterator

from analyses.curve.report.curve_findings import (
    percent,
    with_group_name,
)
from analyses.curve.report.measures import predictions_at, reaches, total_failures
from analyses.curve.report.scope import ENTRANTS_LEFT_OUT, about_everyone, leaves_out, of_groups_shown
from analyses.curve.report.student_forecasts import FAR_ABOVE, FAR_BELOW, IN_HEAP, worst_results
from analyses.curve.report.summary import CurveSummary
from analyses.curve.report.view import View
from messages import Message, msg, plural


def forecast_sentence(view: View) -> Iterator[Message]:
    if view.focus is not None and not reaches(view, view.focus):
        yield msg(
            "“{group}” has no students near a score of {score}.", group=view.focus.name, score=view.score
        )
        return
    found = predictions_at(view, view.focus, [view.score])
    if view.yes_no:
        sentence = msg(
            "Forecast: for a student who enters with {score}, the chance of “{outcome}” is {chance}.",
            score=view.score,
            outcome=view.block.name,
            chance=percent(found.expected[0]),
        )
    else:
        sentence = msg(
            "Forecast: a student who enters with {score} can expect {expected}, and at least 8 in 10 get "
            "from {low} to {high}.",
            score=view.score,
            expected=view.rounded(found.expected[0]),
            low=view.rounded(found.low[0]),
            high=view.rounded(found.high[0]),
        )
    if view.mark is not None and not view.yes_no:
        sentence = msg(
            "{sentence} The chance of {failure} is {chance}.",
            sentence=sentence,
            failure=_failure(view),
            chance=percent(found.risk[0]),
        )
    if heap := view.block.forecast.heap:
        sentence = msg(
            "{sentence} All this includes results of {floor}, whose chance is {chance}. Without them, the "
            "expected result is {rest}.",
            sentence=sentence,
            floor=heap.value,
            chance=percent(found.heap_chance[0]),
            rest=view.rounded(found.above_heap[0]),
        )
    yield with_group_name(view.focus, sentence)


def _failure(view: View) -> Message:
    """The object of a verb, in every sentence that uses it."""
    mark, lower = view.mark or 0, view.block.lower_is_better
    if view.yes_no:
        return msg("a {value}", value=int(lower))
    if view.block.has_repeats and lower:
        return msg("at least one result above {mark}", mark=mark)
    if view.block.fails_on_any:
        return msg("at least one result below {mark}", mark=mark)
    return msg("a result above {mark}", mark=mark) if lower else msg("a result below {mark}", mark=mark)


def expected_count_sentence(view: View) -> Message | None:
    """How many students can be expected to fail."""
    students, expected, name = view.students, total_failures(view), view.block.grades_name or view.block.name
    if not students or expected is None:
        return None
    sentence = plural(
        "Of {count:,} student, about {expected:,} ({share}) can be expected to get {failure} in “{outcome}”.",
        "Of {count:,} students, about {expected:,} ({share}) can be expected to get {failure} in "
        "“{outcome}”.",
        count=students,
        expected=round(expected),
        share=percent(expected / students),
        failure=_failure(view),
        outcome=name,
    )
    return with_group_name(view.focus, of_groups_shown(sentence, not view.focus and leaves_out(view.model)))


def entrants_sentence(view: View) -> Message | None:
    """How many of the new students can be expected to fail."""
    if view.model.applied:
        return expected_count_sentence(view)
    if view.entrants is None:
        return None
    sizes, expected = view.entrants.students, total_failures(view, view.entrants)
    students = int(sizes[view.focus.cell] if view.focus else sizes.sum())
    if not students or expected is None:
        return None
    sentence = plural(
        "Of {count:,} entrant with no result yet, about {expected:,} ({share}) can be expected to get "
        "{failure} in “{outcome}”.",
        "Of {count:,} entrants with no result yet, about {expected:,} ({share}) can be expected to get "
        "{failure} in “{outcome}”.",
        count=students,
        expected=round(expected),
        share=percent(expected / students),
        failure=_failure(view),
        outcome=view.block.grades_name or view.block.name,
    )
    is_partial = not view.focus and leaves_out(view.model, ENTRANTS_LEFT_OUT)
    return with_group_name(view.focus, of_groups_shown(sentence, is_partial))


def observed_count_sentence(summary: CurveSummary) -> Iterator[Message]:
    """Where students have several results each: how many of them did fail."""
    view, forecasts = summary.view, summary.forecasts
    if forecasts is None or view.yes_no or not view.block.fails_on_any:
        return
    failed = view.block.failures(forecasts.judged[worst_results(view, forecasts, by_group=False)], view.mark)
    if failed is not None and len(failed):
        sentence = plural(
            "In this table, {missed:,} of {count:,} student had {failure}.",
            "In this table, {missed:,} of {count:,} students had {failure}.",
            count=len(failed),
            missed=int(failed.sum()),
            failure=_failure(view),
        )
        yield with_group_name(view.focus, sentence)


def heap_sentence(view: View) -> Iterator[Message]:
    block, heap = view.block, view.block.forecast.heap
    if heap is None or not block.heap_count:
        return
    low, _, high = view.grid[list(view.model.typical)].tolist()
    found = predictions_at(view, None, [low, high])
    weak, strong = found.heap_chance
    sentence = plural(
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
    yield about_everyone(view, sentence)


def unusual_results_sentence(summary: CurveSummary) -> Iterator[Message]:
    forecasts, focus = summary.forecasts, summary.view.focus
    if forecasts is None or summary.view.yes_no:
        return
    statuses = forecasts.statuses if focus is None else forecasts.statuses[forecasts.levels == focus.index]
    below, above = (int((statuses == status).sum()) for status in (FAR_BELOW, FAR_ABOVE))
    if below + above:
        sentence = msg(
            "Results far from the forecast: {below:,} below it and {above:,} above. Chance alone could "
            "give up to about {chance:,} in all.",
            below=below,
            above=above,
            chance=round(forecasts.chance_share * int((statuses < IN_HEAP).sum())),
        )
        yield with_group_name(focus, sentence)
