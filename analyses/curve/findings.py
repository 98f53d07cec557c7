"""The answers in sentences."""

import math
from collections.abc import Iterator

import numpy as np

from analyses.curve.answers import Answers
from analyses.curve.measures import Difference, expected_below, prospects_at, reaches
from analyses.curve.roster import FAR_ABOVE, FAR_BELOW, IN_HEAP
from analyses.curve.view import Z_95, Level, View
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
        *_comparison(view, answers.difference),
        *([missing] if missing else []),
        *_heap(view),
        *_preparation(answers),
        *_most_dependent(answers),
        *_unusual(answers),
        *_sensitivity(view),
    )


def _about(level: Level | None, sentence: Message) -> Message:
    return (
        msg("“{group}”. {sentence}", group=level.name, sentence=sentence)
        if level and level.name
        else sentence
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
        "Forecast: a student who enters with {score} can expect {expected}, and 8 in 10 such students get "
        "from {low} to {high}. The chance of a result below {mark} is {chance}.",
        score=view.score,
        expected=view.rounded(found.expected[0]),
        low=view.rounded(found.low[0]),
        high=view.rounded(found.high[0]),
        mark=view.mark,
        chance=_percent(found.chance_below[0]),
    )
    yield _about(view.focus, sentence)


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
    return _about(view.focus, sentence)


def _comparison(view: View, difference: Difference | None) -> Iterator[Message]:
    if difference is None or view.first is None or view.second is None:
        return
    first, second = view.first.name, view.second.name
    if len(difference.scores) < 2:
        yield msg(
            "“{first}” and “{second}” share too few entrance scores to be compared.",
            first=first,
            second=second,
        )
        return
    if difference.margins is None:
        yield msg(
            "On average “{first}” less “{second}” is {gap:+g}. This method cannot tell whether that is "
            "more than chance.",
            first=first,
            second=second,
            gap=view.rounded(difference.values.mean(), 1),
        )
        return
    clear = sorted(
        ((sign, run) for sign in (1, -1) for run in difference.clear_runs(sign)),
        key=lambda found: found[1][0] - found[1][1],
    )
    sentences = []
    for sign, (start, end) in clear:
        inside = (difference.scores >= start) & (difference.scores <= end)
        sentence = msg(
            "At equal preparation, “{higher}” is {gap} above “{lower}”, clearly so for scores "
            "{start} to {end}. "
            "This may be better teaching or softer marking.",
            higher=first if sign > 0 else second,
            lower=second if sign > 0 else first,
            start=start,
            end=end,
            gap=view.rounded(sign * difference.values[inside].mean(), 1),
        )
        sentences.append(sentence)
    same = msg(
        "At equal preparation, “{first}” and “{second}” do not clearly differ at any score.",
        first=first,
        second=second,
    )
    heap = view.first.block.forecast.heap or view.second.block.forecast.heap
    for sentence in sentences or [same]:
        yield (
            msg("{sentence} Results of {floor} are set aside.", floor=heap.value, sentence=sentence)
            if heap
            else sentence
        )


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


def _preparation(answers: Answers) -> Iterator[Message]:
    view, level = answers.view, answers.view.first
    if level is None or math.isnan((own := answers.steepness[level.index]).margin):
        return
    sentence = msg(
        "True preparation: each {step} more of it changes the result by {gain:+g} (95% band {low:+g} to "
        "{high:+g}). "
        "This allows for luck in the entrance exam, so it describes the link and is not a forecast.",
        step=view.score_step,
        gain=view.rounded(own.gain, 1),
        low=view.rounded(own.gain - own.margin, 1),
        high=view.rounded(own.gain + own.margin, 1),
    )
    yield _about(level, sentence)
    if not math.isnan(own.steepest[0]):
        sentence = msg(
            "Preparation matters most between {start} and {end} ({most:+g} for each {step}), and "
            "least between "
            "{flat_start} and {flat_end} ({least:+g}).",
            start=own.steepest[0],
            end=own.steepest[1],
            most=view.rounded(own.steepest[2], 1),
            step=view.score_step,
            flat_start=own.gentlest[0],
            flat_end=own.gentlest[1],
            least=view.rounded(own.gentlest[2], 1),
        )
        yield _about(level, sentence)
    elif abs(own.gain) > own.margin:
        yield _about(
            level, msg("There is no range of scores where preparation clearly matters more than elsewhere.")
        )


def _most_dependent(answers: Answers) -> Iterator[Message]:
    view = answers.view
    known = [
        (own, level)
        for own, level in zip(answers.steepness, view.levels, strict=True)
        if not math.isnan(own.margin)
    ]
    if len(known) < 2:
        return
    (least, gentle), *_, (most, steep) = sorted(known, key=lambda pair: pair[0].gain)
    # The extremes of many groups differ by chance, so their bands must not even touch.
    if most.gain - most.margin > least.gain + least.margin and most.gain > abs(least.gain):
        yield msg(
            "Preparation counts most in “{steep}” ({most:+g} for each {step}) and least in “{gentle}” "
            "({least:+g}).",
            steep=steep.name,
            gentle=gentle.name,
            most=view.rounded(most.gain, 1),
            least=view.rounded(least.gain, 1),
            step=view.score_step,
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
        yield _about(focus, sentence)


def _sensitivity(view: View) -> Iterator[Message]:
    level = view.first
    if level is None or level.block.latent is None or len(variants := level.block.latent.variants) < 2:
        return
    middle = level.block.landmarks[level.cell]
    moves = np.array([variant.curves[level.cell] - level.curve for variant in variants])[
        :, middle[0] : middle[3] + 1
    ]
    if moves.size and not np.isnan(moves).any():
        sentence = msg(
            "Were the reliability anywhere from {low} to {high}, the curve would move by at most "
            "{move} for the "
            "middle 80% of students. Forecasts do not depend on it.",
            low=variants[0].reliability,
            high=variants[-1].reliability,
            move=view.rounded(np.abs(moves).max(), 1),
        )
        yield _about(level, sentence)
