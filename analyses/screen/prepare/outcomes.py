"""Converts between an outcome's row of the scheme and the answers that are the risk."""

from collections.abc import Sequence
from dataclasses import replace

from algorithms.screen.thresholds import past_thresholds
from analyses.screen.ordinal_scales import answer_key
from analyses.screen.prepare.answers import blank_answer, common_answers, known_order, sole_answer
from analyses.screen.prepare.encoding import levels_of
from analyses.screen.settings.scheme import SchemeRow
from messages import Problem, msg
from tables.table import Column


def with_risk_answers(column: Column, row: SchemeRow, chosen: Sequence[str]) -> SchemeRow:
    """The outcome's row, set so that these answers and no others are the risk."""
    row = replace(row, low=None, high=None, risk_below=None, risk_above=None, reason=None)
    answers = row.order if len(row.order) > 1 else known_order(column) or common_answers(column, 1)
    if sole := sole_answer(column):
        row = replace(row, blank=row.blank or blank_answer(column))
        answers = (row.blank, sole)
    keys = set(map(answer_key, chosen))
    risky = tuple(answer for answer in answers if answer_key(answer) in keys)
    if not risky or len(risky) < len(keys) or len(risky) == len(answers):
        text = msg(
            "Name some of the answers to “{name}” as the risk, but not all: {answers}.",
            name=column.name,
            answers=answers,
        )
        raise Problem("unknown_risk_answer", text)
    if answers[: len(risky)] == risky:
        row, step = replace(row, scale="higher", order=answers), len(risky)
    else:
        others = tuple(answer for answer in answers if answer not in risky)
        row, step = replace(row, scale="lower", order=others + risky), len(others)
    if len(answers) == 2:
        return row
    cut = float(levels_of(row)[step - 1 : step + 1].mean())
    return replace(row, risk_above=cut) if row.scale == "lower" else replace(row, risk_below=cut)


def risk_answers(row: SchemeRow) -> tuple[str, ...]:
    """The listed answers that are past the row's threshold; without one, that at its worse end."""
    if not row.has_threshold:
        return row.order[-1:] if row.scale == "lower" else row.order[:1]
    past = past_thresholds([row.coding_scale()], levels_of(row)[:, None])
    return tuple(answer for answer, passed in zip(row.order, past.tolist(), strict=True) if passed)
