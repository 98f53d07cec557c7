"""Lists and counts a column's different answers."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from algorithms.arrays import Floats, Ints
from analyses.people.privacy import SMALLEST_GROUP, people_in
from analyses.screen.ordinal_scales import (
    amounts,
    answer_key,
    is_no_answer,
    stock_ranks,
    usual_order,
)
from analyses.screen.settings.scheme import SchemeRow
from messages import LANGUAGES, Language, msg
from tables.table import Column
from tables.typed_numbers import typed_number

MOST_ANSWERS = 30
# Text with more different answers than this is free text, unless it forms a known scale.
FEW_ANSWERS = 12


def is_text(column: Column) -> bool:
    """Whether the column holds words, and not numbers with some typing errors."""
    words = np.count_nonzero(column.present & np.isnan(column.numbers))
    return column.kind == "text" and bool(2 * words >= max(column.present.sum(), 1))


def known_order(column: Column) -> tuple[str, ...]:
    """A text column's answers in order, if they form a usual scale but for a few stray cells."""
    if column.kind != "text" or len(column.labels.names) > 2 * MOST_ANSWERS:
        return ()
    order = usual_order(column.labels.names)
    if not order:
        counts = np.bincount(column.labels.codes + 1, minlength=len(column.labels.names) + 1)[1:]
        common = counts > max(1, 0.005 * counts.sum())
        if counts[common].sum() >= 0.95 * counts.sum():
            order = usual_order(
                [name for name, keep in zip(column.labels.names, common, strict=True) if keep]
            )
    if order and not stock_ranks(order):
        # A rare amount, perhaps with a remark, is one person's words. It finds its place unlisted.
        totals = _totals(column)
        commonest = sorted(column.labels.names, key=lambda name: (-totals[answer_key(name)], name))
        stating = [name for name in commonest if amounts([name])]
        often = usual_order([name for name in stating if totals[answer_key(name)] >= SMALLEST_GROUP])
        order = often if len(often) > 1 else order
    return order if len(order) > 1 else ()


def _totals(column: Column) -> Counter[str]:
    """How many people gave each answer, by its key."""
    labels, totals = column.labels, Counter[str]()
    counts = np.bincount(labels.codes + 1, minlength=len(labels.names) + 1)[1:]
    for name, count in zip(labels.names, counts.tolist(), strict=True):
        totals[answer_key(name)] += count
    return totals


def common_answers(column: Column, fewest: int = SMALLEST_GROUP) -> tuple[str, ...]:
    """The commonest answers; by default without those of so few people that they could identify them."""
    totals = _totals(column)
    spelling = {answer_key(name): name for name in reversed(column.labels.names)}
    common = [key for key in sorted(totals) if totals[key] >= fewest and not is_no_answer(key)]
    return tuple(spelling[key] for key in sorted(sorted(common, key=lambda key: -totals[key])[:MOST_ANSWERS]))


def round_quantiles(values: Floats, shares: Sequence[float]) -> Floats:
    """Quantiles of known values, with few enough digits to read well and to be nobody's own."""
    points = np.quantile(values, shares)
    digits = -int(np.floor(np.log10((points[-1] - points[0] or np.ptp(values) or 1.0) / 4)))
    return points.round(digits if (values % 1).any() else min(digits, 0))


def sole_answer(column: Column) -> str:
    """The one answer of a column that holds it or nothing, as a form exports a tick box; else ""."""
    # The first rows settle it for most columns of numbers, without sorting them all.
    first = column.numbers[:100]
    if len(set(first[~np.isnan(first)].tolist())) > 1:
        return ""
    given = int(column.present.sum())
    if len(column.labels.names) > FEW_ANSWERS or min(given, len(column.numbers) - given) < SMALLEST_GROUP:
        return ""
    return column.labels.names[0] if len(_totals(column)) == 1 else ""


def blank_answer(column: Column) -> str:
    """What to call a blank beside the column's sole answer, in that answer's or the header's language."""
    say = language_of([column.name + column.labels.names[0]])
    return say(msg("(blank)") if stock_ranks([column.labels.names[0], "no"]) == [0, 0] else msg("No"))


def language_of(names: Sequence[str]) -> Language:
    """The language of the headers, in which proposed names are written."""
    russian = sum(any("а" <= letter <= "я" for letter in name.casefold()) for name in names)
    return LANGUAGES["ru" if 2 * russian > len(names) else "en"]


def answer_counts(column: Column, answers: Sequence[str]) -> list[int]:
    totals = _totals(column)
    return [totals[answer_key(answer)] for answer in answers]


def rare_answers(column: Column, row: SchemeRow, persons: Ints) -> set[str]:
    """The listed answers of one to four people. Stock phrases such as "never" are the form's own words."""
    places = {answer_key(answer): place for place, answer in enumerate(row.order)}
    blank = places.get(answer_key(row.blank), -1) if row.blank else -1
    listed = np.array([*(places.get(answer_key(name), -1) for name in column.labels.names), blank])
    counts = zip(row.order, people_in(listed[column.labels.codes], persons, len(row.order)), strict=True)
    return {answer for answer, count in counts if 0 < count < SMALLEST_GROUP and not stock_ranks([answer])}


def with_answers_listed(column: Column, row: SchemeRow) -> SchemeRow:
    """The row with its answers in `order`, wherever the column is not to be read as plain numbers.

    Where the scale is not a known one, a direction gets them in alphabetical order, for the user to sort.
    """
    if not row.order and (row.blank or row.role == "item") and (answer := sole_answer(column)):
        blank = row.blank or blank_answer(column)
        scale = "learn" if row.scale == "categories" else row.scale
        return replace(row, scale=scale, order=(blank, answer), blank=blank)
    if row.order:
        return row
    if row.scale != "categories" and not is_text(column):
        return replace(row, order=_banded_order(column)) if row.role == "item" and not row.blank else row
    if row.scale != "categories" and (order := known_order(column)):
        return replace(row, order=order)
    if row.scale in ("learn", "categories"):
        return replace(row, scale="categories", order=common_answers(column))
    return replace(
        row, order=common_answers(column, 1 if len(column.labels.names) <= FEW_ANSWERS else SMALLEST_GROUP)
    )


def _banded_order(column: Column) -> tuple[str, ...]:
    """The answers of a short scale such as 0, 1–2, 3+. Unlisted, they would be quoted as 1.5 and 3."""
    if column.low is None and column.text is None and not column.strays:
        return ()
    if len(column.labels.names) > FEW_ANSWERS:
        return ()
    totals = _totals(column)
    common = [name for name in column.labels.names if totals[answer_key(name)] >= SMALLEST_GROUP]
    order = usual_order([name for name in common if amounts([name])])
    return order if len(order) > 1 and any(typed_number(name) is None for name in order) else ()


def has_unknown_order(row: SchemeRow) -> bool:
    """Whether the row's answers are ordered in a way that Merilo would not have found by itself."""
    ordered = row.scale != "categories" and len(row.order) > (2 if row.blank else 1)
    return ordered and usual_order(row.order) != row.order
