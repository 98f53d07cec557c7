"""Finds the entrance score, the result and the groups, from the values and from English or Russian headers.

What neither shows is left open, and `checks` asks for it.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from algorithms.arrays import Floats
from analyses.curve.prepare.column_kinds import (
    AMOUNT,
    GROUP,
    INPUT,
    OUTCOME,
    counts_rows,
    distinct,
    hints,
    is_cohort,
    is_grouping,
    is_quantity,
    is_score,
    sampled,
    strongest,
    totals_among,
)
from analyses.curve.settings import Settings
from analyses.people.columns import person_column, person_columns, personal_share
from analyses.people.lists import contact_columns, holds_addresses
from tables.proposals.failures import lowest_columns
from tables.table import Column, Table

# A hint this strong says when a score was given, and not merely that it is one.
_TELLING = 3
_MOST_GUESSED_BLOCKS = 6
# A total is at least this many times its largest exam.
_LEAST_TOTAL = 1.5


def guess(table: Table, settings: Settings) -> Settings:
    def spelled(names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(table.column(name).name for name in names))

    input_name = settings.input and table.column(settings.input).name
    outcome, factors = spelled(settings.outcome or ()), spelled(settings.factors or ())
    quantities, held = spelled(settings.quantities or ()), spelled(settings.hold_equal)
    exams, carry = spelled(settings.exams or ()), spelled(settings.carry or ())
    cohort = settings.cohort and table.column(settings.cohort).name
    name = settings.name and table.column(settings.name).name
    lowest = settings.lowest and spelled(settings.lowest)
    beside = lowest_columns(table)
    made = {*(lowest or ()), *beside.values()}

    def free() -> list[Column]:
        taken = {input_name, name, *outcome, *factors, *quantities, *held, *exams, cohort, *made}
        return [column for column in table.columns if column.name not in taken]

    if settings.input is None or settings.outcome is None:
        open_names = {column.name for column in free()}
        scores = [column for column in table.columns if is_score(column) and distinct(column) != 2]
        totals = totals_among(scores)
        parts = {part for total, own in totals.items() for part in own if total not in outcome}
        scores = [c for c in scores if c.name in open_names and (c.name not in parts or _is_told(c))]
        if settings.input is None:
            input_name = _input(scores, totals, needs_outcome=settings.outcome is None)
        if settings.outcome is None:
            rest = [column for column in scores if column.name != input_name]
            outcome = _outcomes(rest, table.column(input_name) if input_name else None)
    # Whoever names both axes and no factor is asking for one curve.
    if settings.factors is None and (settings.input is None or settings.outcome is None):
        found = _best([c for c in free() if is_grouping(c)], lambda column: strongest(column, GROUP))
        factors = (found,) if found else ()
    if settings.quantities is None:
        quantities = tuple(factor for factor in (*factors, *held) if is_quantity(table.column(factor)))
    if settings.name is None:
        name = _name(table, free(), input_name)
    if settings.exams is None and input_name:
        scores = [
            column for column in table.columns if is_score(column) and column.name not in {*outcome, *made}
        ]
        exams = tuple(totals_among(scores).get(input_name, ()))
    if settings.cohort is None:
        groups = [table.column(factor) for factor in (*factors, *held) if factor not in quantities]
        cohort = _cohort([column for column in (*groups, *free()) if is_cohort(column)], groups)
    if settings.carry is None:
        carry = _carried(table, free())
    roles = replace(settings, input=input_name, outcome=outcome, factors=factors, quantities=quantities)
    their_own = tuple(beside[one] for one in outcome if one in beside and beside[one] not in outcome)
    lowest = (their_own or None) if lowest is None else lowest
    return replace(roles, name=name, hold_equal=held, exams=exams, cohort=cohort, carry=carry, lowest=lowest)


def _cohort(years: list[Column], groups: list[Column]) -> str:
    """The only column of years, if some group has students of every year, so that both can be judged."""
    if len(years) != 1:
        return ""
    [year] = years
    known = np.column_stack(
        [one.labels.codes for one in (year, *groups) if one is not year] + [year.labels.codes]
    )
    kinds = np.unique(known[(known >= 0).all(axis=1)], axis=0)
    spans = np.unique(kinds[:, :-1], axis=0, return_counts=True)[1] if kinds.shape[1] > 1 else [len(kinds)]
    return year.name if max(spans, default=0) == distinct(year) else ""


def _carried(table: Table, free: list[Column]) -> tuple[str, ...]:
    """Contacts, and whatever else tells students apart, such as the name beside a student's number."""
    names = {column.name for column in free if not is_score(column)}
    people = [column.name for column in free if column.kind == "text" and personal_share(column) > 0.8]
    contacts = contact_columns(table, {column.name for column in table.columns} - names)
    codes = [column.name for column in free if _is_student_code(table, column)]
    return tuple(dict.fromkeys((*people, *contacts, *codes)))


def _is_student_code(table: Table, column: Column) -> bool:
    if column.text is None or any(" " in text for text in column.text.names[:50]):
        return False
    key = person_column(table, column.name)
    return key is not None and key.spelling == "code" and key.nearly_unique and 2 * key.rows > len(table)


def _best(columns: list[Column], hint: Callable[[Column], float]) -> str | None:
    return max(columns, key=hint).name if columns else None


def _outcome_hint(column: Column) -> int:
    """Negative for what came before admission, and for an amount such as age."""
    if strongest(column, INPUT):
        return -1
    return sum(hints(column, OUTCOME)) - strongest(column, AMOUNT)


def _is_told(column: Column) -> bool:
    return _outcome_hint(column) >= _TELLING


def _input(scores: list[Column], totals: dict[str, list[str]], *, needs_outcome: bool) -> str | None:
    def evidence(column: Column) -> int:
        return strongest(column, INPUT) + (column.name in totals and not _is_told(column))

    # Among entrance exams, a total has the largest numbers.
    best = max(scores, key=lambda column: (evidence(column), np.nanmean(column.numbers)), default=None)
    if best is not None and evidence(best):
        rivals = (one for one in scores if one is not best and evidence(one) == evidence(best))
        return None if best.name not in totals and any(_are_alike(best, one) for one in rivals) else best.name
    rest = sorted((column for column in scores if _outcome_hint(column) >= 0), key=_outcome_hint)
    untold = [column for column in rest if not _is_told(column)]
    if len(rest) == 1 + needs_outcome or (len(untold) == 1 and len(rest) > 1):
        return rest[0].name
    return None


def _are_alike(largest: Column, other: Column) -> bool:
    """Two exams of the same students, of which the larger is too small to be a total."""
    both = largest.present & other.present
    return bool(
        both.sum() > largest.present.sum() / 2
        and largest.numbers[both].mean() < _LEAST_TOTAL * other.numbers[both].mean()
    )


def _outcomes(scores: list[Column], entrance: Column | None) -> tuple[str, ...]:
    scores = [column for column in scores if _outcome_hint(column) >= 0]
    if any(map(_is_told, scores)):
        return (max(scores, key=_outcome_hint).name,)
    if entrance is None:
        return ()
    if len(scores) == 1 or _are_blocks(scores, entrance):
        return tuple(column.name for column in scores)
    hinted = tuple(column.name for column in scores if _outcome_hint(column))
    return hinted if len(hinted) == 1 else ()


def _are_blocks(scores: list[Column], entrance: Column) -> bool:
    """Marks on one scale that rise with the entrance score, and are not its parts or exams like it."""
    if not 1 < len(scores) <= _MOST_GUESSED_BLOCKS:
        return False
    values = sampled([entrance, *scores])
    values = values[~np.isnan(values).any(axis=1)]
    if len(values) < 3 or not values.std(axis=0).all():
        return False
    top, *tops = np.abs(values).max(axis=0)
    links = [_correlation(values[:, 0], own) for own in (values[:, 1:].sum(axis=1), *values[:, 1:].T)]
    one_scale = max(tops) <= 1.3 * min(tops) and not top / 1.3 <= max(tops) <= 1.3 * top
    return bool(one_scale and min(links) > 0.1 and links[0] < 0.9)


def _correlation(first: Floats, second: Floats) -> float:
    return float(np.corrcoef(first, second)[0, 1]) if np.ptp(first) and np.ptp(second) else 0.0


def _restates(table: Table, name: str, input_name: str | None) -> bool:
    """The entrance score on another scale repeats with it, as a student's number does."""
    if not input_name or table.column(name).kind != "number":
        return False
    values = np.column_stack([table.column(one).numbers for one in (name, input_name)])
    values = values[~np.isnan(values).any(axis=1)]
    ranks = values.argsort(axis=0).argsort(axis=0).astype(float)
    return len(values) > 2 and abs(_correlation(*ranks.T)) > 0.95


def _name(table: Table, free: list[Column], input_name: str | None) -> str:
    """A column that is proved to tell students apart; else serial numbers; else names, namesakes and all."""
    names = {column.name for column in free if not is_score(column)}
    found = [one for one in person_columns(table, input_name) if one.certain]
    # Where rows repeat students, a number tells namesakes apart.
    found.sort(key=lambda one: -one.values if one.repeats_people else 0)
    # Two students may give one telephone, and one student two, so contacts come last.
    found.sort(key=lambda one: (not one.repeats_people, holds_addresses(table.column(one.name))))
    proved = [
        one.name
        for one in found
        if one.name in names or (one.repeats_people and not _restates(table, one.name, input_name))
    ]
    serial = [c.name for c in free if c.kind == "number" and counts_rows(c) and c.numbers[0] > 1]
    texts = [c.name for c in free if c.kind == "text" and distinct(c) > 0.8 * len(c.numbers)]
    open_names = {column.name for column in free}
    return next((name for name in (*proved, *serial, *texts) if name in open_names), "")
