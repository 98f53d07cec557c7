"""What the corrected curves show, in sentences."""

import math
from collections.abc import Iterator

import numpy as np

from analyses.curve.answers import Answers
from analyses.curve.measures import Difference
from analyses.curve.view import Level, View
from messages import Message, msg


def about(level: Level | None, sentence: Message) -> Message:
    return (
        msg("“{group}”. {sentence}", group=level.name, sentence=sentence)
        if level and level.name
        else sentence
    )


def comparison(view: View, difference: Difference | None) -> Iterator[Message]:
    if difference is None or view.first is None or view.second is None:
        return
    if view.first.block is not view.second.block and not view.one_scale:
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


def preparation(answers: Answers) -> Iterator[Message]:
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
    yield about(level, sentence)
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
        yield about(level, sentence)
    elif abs(own.gain) > own.margin:
        yield about(
            level, msg("There is no range of scores where preparation clearly matters more than elsewhere.")
        )


def most_dependent(answers: Answers) -> Iterator[Message]:
    view = answers.view
    known = [
        (own, level)
        for own, level in zip(answers.steepness, view.levels, strict=True)
        if not math.isnan(own.margin)
    ]
    if len(known) < 2 or not view.one_scale:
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


def sensitivity(view: View) -> Iterator[Message]:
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
        yield about(level, sentence)
