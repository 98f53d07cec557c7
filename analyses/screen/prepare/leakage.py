"""Target leakage: leaves out questions that are known only once the outcome is."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from algorithms.arrays import Bools, Floats
from analyses.screen.prepare.answers import is_text, sole_answer, with_answers_listed
from analyses.screen.prepare.encoding import read_answers
from analyses.screen.prepare.near_copies import SAMPLED_ROWS, linear_sources, near_copies
from analyses.screen.prepare.vocabulary import measurement
from analyses.screen.settings.derived import DerivedRow
from analyses.screen.settings.scheme import SchemeRow, with_role
from messages import Problem, msg
from tables.table import Column, Table

NEAR_COPY = 0.8
# An answer scale has at most the eleven steps from 0 to 10, and a count has a dominant mode.
_MOST_STEPS = 11
_MODE_SHARE = 0.3
_SHORTEST_RUN = 3
# Two columns have the same gaps if they differ in at most this share of them.
_SAME_GAPS = 0.1
# Fewer answers than this may all be missing by chance.
_FEWEST_EXPECTED = 10


def is_measurement(column: Column) -> bool:
    """Whether the column holds finely graded numbers, as a measurement or a test's total does."""
    if column.kind == "period" or is_text(column) or measurement(column.name) == "age":
        return False
    known = column.numbers[~np.isnan(column.numbers)][:SAMPLED_ROWS]
    counts = np.unique(known, return_counts=True)[1]
    return len(counts) > _MOST_STEPS and bool(counts.max() <= _MODE_SHARE * len(known))


def without_leaks(
    table: Table, scheme: tuple[SchemeRow, ...], derived: Sequence[DerivedRow]
) -> tuple[SchemeRow, ...]:
    """Leaves out proposed questions that copy an outcome or were measured with one. The user's own stay."""
    outcomes = [row for row in with_role(scheme, "outcome") if table.find(row.column)]
    if not outcomes:
        return scheme
    proposed = [row for row in with_role(scheme, "item") if row.reason and table.find(row.column)]
    measured = measured_with(table, outcomes, with_role(scheme, "item"), derived)
    reasons = {
        row.column: msg("A measurement like the outcomes, not an answer.")
        for row in proposed
        if row.column in measured
    }
    items = [row for row in proposed if row.column not in reasons]
    answers, results = sampled_answers(table, items), sampled_answers(table, outcomes)
    copies = dict(near_copies(items, answers, results, NEAR_COPY)) if items else {}
    for item, outcome in copies.items():
        reasons[items[item].column] = msg(
            "Nearly a copy of the outcome “{name}”.", name=outcomes[outcome].column
        )
    kept = [item for item, row in enumerate(items) if item not in copies and row.scale != "categories"]
    left_out = [*outcomes, *(items[item] for item in copies)]
    for item, target in linear_sources(
        answers[:, kept], np.column_stack([results, answers[:, list(copies)]])
    ):
        reasons[items[kept[item]].column] = msg(
            "With other columns, it gives “{name}” exactly.", name=left_out[target].column
        )
    return tuple(
        SchemeRow(row.column, reason=reasons[row.column]) if row.column in reasons else row for row in scheme
    )


def measured_with(
    table: Table, results: Sequence[SchemeRow], items: Sequence[SchemeRow], derived: Sequence[DerivedRow]
) -> set[str]:
    """The columns that seem to come from the same examination as these outcomes."""
    outcomes = [row.column for row in results]
    inputs = {name for recipe in derived for name in recipe.columns if name and name != recipe.age}
    known = {name for name in (*inputs, *outcomes) if table.find(name)}
    found = set(inputs)
    if derived or any(map(measurement, outcomes)):
        found |= {name for name in table.names if measurement(name) not in (None, "age")}
    # An examination's results stand side by side. In a table that is mostly numbers, that tells nothing.
    for graded, columns in groupby(table.columns, is_measurement):
        run = {column.name for column in columns}
        if graded and run & known and _SHORTEST_RUN <= len(run) < 0.6 * len(table.columns):
            found |= run
    # They are also blank for the same people: those who were not examined.
    for name in known:
        gaps = ~table.column(name).present
        if gaps.mean() >= _SAME_GAPS and is_measurement(table.column(name)):
            same = _SAME_GAPS * gaps.sum()
            found |= {
                one.name
                for one in table.columns
                if np.sum(one.present == gaps) <= same and is_measurement(one)
            }
    questions = [column for row in items if (column := table.find(row.column))]
    for row in results:
        # Where a blank is an answer, nobody is unmeasured.
        if not row.blank and not sole_answer(outcome := table.column(row.column)):
            found |= _lacked_by_unmeasured(questions, outcome.present)
    return found


def _lacked_by_unmeasured(questions: Sequence[Column], measured: Bools) -> set[str]:
    """The columns, of any kind, that people who filled in the form have only if they were measured."""
    if measured.all() or not measured.any():
        return set()
    asked = [one for one in questions if not sole_answer(one)]
    asked = [one for one in asked if not is_measurement(one)] or asked
    # Someone who is only in a register lacks every answer, which proves nothing about any of them.
    unmeasured = ~measured & (2 * sum(one.present.astype(np.int64) for one in asked) >= len(asked))
    found = set()
    for column in questions:
        expected = column.present[measured].mean() * unmeasured.sum()
        if expected >= _FEWEST_EXPECTED and column.present[unmeasured].sum() <= _SAME_GAPS * expected:
            found.add(column.name)
    return found


def sampled_answers(table: Table, rows: Sequence[SchemeRow], most: int = SAMPLED_ROWS) -> Floats:
    step = max(1, len(table) // most)
    values = np.empty((len(table.source_rows[::step]), len(rows)))
    for number, row in enumerate(rows):
        column = table.column(row.column)
        try:
            values[:, number] = read_answers(table, with_answers_listed(column, row)).values[::step]
        except Problem:
            # `fit` will name the cell; a proposal makes do with the numbers that there are.
            values[:, number] = column.numbers[::step]
    return values
