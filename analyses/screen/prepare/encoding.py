"""Encodes a column as numbers, by its row of the scheme."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.screen.explanation import plausible_span
from analyses.people.privacy import SMALLEST_GROUP
from analyses.screen.ordinal_scales import (
    amounts,
    answer_key,
    answer_ranks,
    is_no_answer,
    is_open_ended,
    stock_ranks,
)
from analyses.screen.prepare.answers import MOST_ANSWERS
from analyses.screen.settings.scheme import SchemeRow
from messages import Problem, msg
from tables.table import Column, Table

_LARGEST = 1e100
_PLACEHOLDERS = (99, 999, 9999, -9, -99, -999)


@dataclass(frozen=True, eq=False)
class Answers:
    # NaN where the answer was skipped, is not in the scheme, or is a word among numbers.
    values: Floats
    # The rows of the last two kinds.
    unlisted_rows: Ints
    # How many cells held a number such as 99 for "no answer".
    placeholders: int = 0


@lru_cache(maxsize=1024)
def levels_of(row: SchemeRow) -> Floats:
    """The number that stands for each listed answer: the amount it states, or else 1, 2, 3…"""
    stated = None if row.scale == "categories" else amounts(row.order)
    if stated and _rising(stated):
        return np.array(stated)
    return np.arange(1.0, len(row.order) + 1)


def read_answers(table: Table, row: SchemeRow, span: tuple[float, float] | None = None) -> Answers:
    """`span` is the column's plausible span in training, where a trained model reads a new table."""
    column = table.column(row.column)
    if not row.order and row.scale != "categories":
        return _without_placeholders(_numbers(table, column, row), span)
    labels, levels = column.labels, levels_of(row)
    listed = {answer_key(answer): level for answer, level in zip(row.order, levels.tolist(), strict=True)}
    values, unlisted = np.full(len(labels.names) + 1, np.nan), np.zeros(len(labels.names) + 1, dtype=bool)
    placeable = row.scale != "categories" and len(labels.names) <= 10 * MOST_ANSWERS
    for code, name in enumerate(labels.names):
        if answer_key(name) in listed:
            values[code] = listed[answer_key(name)]
        elif not is_no_answer(name):
            values[code] = _placed(name, row.order, levels) if placeable else np.nan
            unlisted[code] = np.isnan(values[code])
    if row.blank:
        if answer_key(row.blank) not in listed:
            raise _unknown_blank(row)
        values[-1] = listed[answer_key(row.blank)]
    unlisted_rows = np.flatnonzero(unlisted[labels.codes])
    if row.order and len(unlisted_rows) > max(np.count_nonzero(labels.codes >= 0) / 2, SMALLEST_GROUP):
        text = msg(
            "Most answers in column “{name}” are not those of the scheme ({answers}): cell {cell} holds "
            "“{found}”. Correct the column or the scheme.",
            name=column.name,
            answers=row.order,
            cell=table.address(int(unlisted_rows[0]), column.name),
            found=labels.names[labels.codes[unlisted_rows[0]]],
        )
        raise Problem("other_answers", text)
    return Answers(values[labels.codes], unlisted_rows)


def _unknown_blank(row: SchemeRow) -> Problem:
    text = msg(
        "A blank in “{name}” cannot mean “{answer}”: that is not among its answers.",
        name=row.column,
        answer=row.blank,
    )
    return Problem("unknown_blank", text)


def _without_placeholders(read: Answers, span: tuple[float, float] | None) -> Answers:
    """Survey programs write 99 for "no answer". It is taken so only when far from all the other values."""
    values = read.values
    suspect = np.isin(values, _PLACEHOLDERS)
    if suspect.any():
        low, high = span or plausible_span(values[~suspect])
        suspect &= (low < high) & ((values < 2 * low - high) | (values > 2 * high - low))
    return Answers(np.where(suspect, np.nan, values), read.unlisted_rows, int(suspect.sum()))


def _rising(values: list[float]) -> bool:
    return all(first < second for first, second in pairwise(values))


def _placed(answer: str, order: tuple[str, ...], levels: Floats) -> float:
    """The level of an unlisted answer that belongs to the same usual scale as the listed ones."""
    ranks = answer_ranks([*order, answer])
    if ranks is None or len(order) < 2:
        return np.nan
    if ranks[0] > ranks[1]:
        ranks = [-rank for rank in ranks]
    if not _rising(ranks[:-1]):
        return np.nan
    if stock_ranks([*order, answer]) or amounts(order) != levels.tolist():
        return float(np.interp(ranks[-1], ranks[:-1], levels))
    # Amounts go on beyond the listed ones, in the same units.
    return float(levels[0] + (ranks[-1] - ranks[0]) * (levels[-1] - levels[0]) / (ranks[-2] - ranks[0]))


def _numbers(table: Table, column: Column, scheme_row: SchemeRow) -> Answers:
    """A band counts as its middle, "5 or more" as just over 5, and other words as skipped."""
    values = column.numbers.copy()
    if column.low is not None and column.high is not None:
        low = np.where(np.isinf(column.low), column.high, column.low)
        values = np.where(
            np.isnan(values), low / 2 + np.where(np.isinf(column.high), low, column.high) / 2, values
        )
    strays = column.strays
    if column.kind == "text":
        rows = np.flatnonzero(column.present & np.isnan(values)).tolist()
        strays = tuple((row, column.labels.names[column.labels.codes[row]]) for row in rows)
    if scheme_row.blank:
        if not (stated := amounts([scheme_row.blank])):
            raise _unknown_blank(scheme_row)
        values[~column.present] = stated[0]
    # Words that many people chose beside a number are the form's own: "10 or younger".
    meanings = {
        found: amounts([found]) if count >= SMALLEST_GROUP or is_open_ended(found) else None
        for found, count in Counter(found for _, found in strays).items()
    }
    skipped = {found for found, stated in meanings.items() if not stated and not is_no_answer(found)}
    for row, found in strays:
        values[row] = (meanings[found] or [np.nan])[0]
    unread = [row for row, found in strays if found in skipped]
    if len(unread) > max(int(np.sum(~np.isnan(values))), SMALLEST_GROUP):
        # A column of words is no column of numbers with typing errors. `Table.numeric` raises.
        wordy = replace(column, kind="number", strays=((unread[0], dict(strays)[unread[0]]),))
        replace(table, columns=(wordy,)).numeric(column.name)
    if (huge := np.abs(values) > _LARGEST).any():
        cell = table.address(int(np.argmax(huge)), column.name)
        text = msg("Cell {cell} of “{name}” is too large to be an answer.", cell=cell, name=column.name)
        raise Problem("huge_number", text)
    return Answers(np.where(np.abs(values) < 1 / _LARGEST, 0.0, values), np.array(unread, dtype=np.int64))
