"""From a table and a confirmed scheme to the numbers that the cascade learns from."""

from dataclasses import dataclass, replace

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.progress import Progress
from algorithms.screen.cascade import Design, Sample
from algorithms.screen.target_selection import threshold_target
from analyses.people.privacy import SMALLEST_GROUP
from analyses.screen.prepare.answers import has_unknown_order
from analyses.screen.prepare.computed_columns import with_derived
from analyses.screen.prepare.matrix import AnswerMatrix, is_scored, read_columns
from analyses.screen.prepare.persons import (
    fold_groups,
    forms_learnt_from,
    order_by_content,
    persons_and_duplicates,
)
from analyses.screen.settings import Settings
from analyses.screen.settings.derived import index_named
from analyses.screen.settings.scheme import SchemeRow, deciding_outcomes, group_numbers, with_role
from messages import Notice, Problem, msg, plural
from tables.table import Table

FEWEST_PERSONS = 30
MOST_ITEMS = 1000
COPIED_ROWS = "copied_rows"


@dataclass(frozen=True, eq=False)
class TrainingData:
    # With the derived columns.
    table: Table
    items: tuple[SchemeRow, ...]
    outcomes: tuple[SchemeRow, ...]
    groups: tuple[str, ...]
    answers: AnswerMatrix
    measurements: AnswerMatrix
    design: Design
    sample: Sample
    # For each row of the table, its row in `sample`, or −1. Copies and forms sent again share one.
    sample_rows: Ints
    # The rows that copy another person's, and so take no part in the test.
    copies: Ints
    notices: tuple[Notice, ...]


def prepare(table: Table, settings: Settings, progress: Progress) -> TrainingData:
    scheme = tuple(replace(row, reason=None) for row in settings.scheme or () if row.role != "ignore")
    table = with_derived(table, settings.derived or (), scheme)
    _check_size(len(table), len(with_role(scheme, "item")))
    items, outcomes = with_role(scheme, "item"), deciding_outcomes(scheme)
    measurements = _measurements(table, outcomes, settings)
    row_persons = fold_groups(table, settings)
    items, answers, notices = _informative_items(items, read_columns(table, items, progress), row_persons)

    scored = is_scored(answers.answered, settings.least_answered)
    measured = is_scored(measurements.answered, 0.5)
    usable = np.flatnonzero(scored & measured)
    persons, originals = persons_and_duplicates(row_persons, usable, (answers.values, measurements.values))
    _check_persons(len(np.unique(persons)), settings)
    progress(1.0)
    distinct, copied = np.unique(originals, return_inverse=True)
    rows = usable[distinct]
    forms = forms_learnt_from(persons[distinct], table.sheets.codes[rows], measurements.values[rows])
    kept, inverse = np.unique(distinct[forms][copied], return_inverse=True)
    order = order_by_content(usable[kept], (answers.values, measurements.values))
    progress(1.0)
    sample_rows = np.full(len(table), -1)
    sample_rows[usable] = np.argsort(order)[inverse]
    whole = Sample(answers.values, measurements.values, np.arange(len(table)))
    _, first, person = np.unique(persons[kept[order]], return_index=True, return_inverse=True)
    sample = replace(whole.take(usable[kept[order]]), persons=first[person])
    for row, values in zip(outcomes, sample.outcomes.T, strict=True):
        if not _varies(values, sample.persons):
            text = msg(
                "The outcome “{name}” is empty or the same for nearly everyone. Choose another.",
                name=row.column,
            )
            raise Problem("constant_outcome", text)

    groups, numbers = group_numbers(items)
    design = Design(
        tuple(row.coding_scale() for row in items),
        np.array(numbers),
        tuple(row.coding_scale() for row in outcomes),
        settings.coding,
        settings.weights == "fitted",
        settings.filter == "errors",
        settings.tolerance,
    )
    if outcomes[0].has_threshold:
        # Answers in no known order have no distance from a threshold.
        unordered = any(map(has_unknown_order, outcomes))
        design = replace(design, target="event" if unordered else threshold_target(sample, design))
    if unused := tuple(row.column for row in with_role(scheme, "outcome") if row not in outcomes):
        text = msg(
            "People are ranked by their risk of passing a threshold, so outcomes that have none take no "
            "part: {names}.",
            names=unused,
        )
        notices.append(Notice("no_threshold", text, "warning"))
    notices += _left_out(int(np.sum(scored & ~measured)), len(usable), len(distinct), len(kept))
    copies = usable[persons != row_persons[usable]]
    return TrainingData(
        table,
        items,
        outcomes,
        groups,
        answers,
        measurements,
        design,
        sample,
        sample_rows,
        copies,
        tuple(notices),
    )


def _measurements(table: Table, outcomes: tuple[SchemeRow, ...], settings: Settings) -> AnswerMatrix:
    """The outcomes, with the unread cells of the columns that they are computed from."""
    wanted = {index_named(row.column) for row in outcomes}
    sources = (name for recipe in settings.derived or () if recipe.index in wanted for name in recipe.columns)
    own = {row.column for row in outcomes}
    raw = read_columns(
        table, tuple(SchemeRow(name) for name in dict.fromkeys(sources) if name and name not in own)
    )
    read = read_columns(table, outcomes)
    return replace(read, notices=read.notices + raw.notices, unread=read.unread + raw.unread)


def _check_size(rows: int, items: int) -> None:
    if rows < FEWEST_PERSONS:
        text = msg(
            "Screening needs at least {fewest} people to learn from, and the table has {rows}.",
            fewest=FEWEST_PERSONS,
            rows=rows,
        )
        raise Problem("too_few_rows", text)
    if items > MOST_ITEMS:
        text = msg(
            "The scheme has {items:,} questions; Merilo takes up to {most:,}.", items=items, most=MOST_ITEMS
        )
        raise Problem("too_many_items", text)


def _check_persons(count: int, settings: Settings) -> None:
    if count < FEWEST_PERSONS:
        text = msg(
            "Screening needs at least {fewest} different people with answers to {share:.0%} of the questions "
            "and half of the outcomes measured. The table has {found}. Check the scheme and the ID column.",
            fewest=FEWEST_PERSONS,
            share=settings.least_answered,
            found=count,
        )
        raise Problem("too_few_rows", text)


def _varies(values: Floats, persons: Ints) -> bool:
    """Whether enough people differ from the rest for anything to be learnt, or stored, about the column."""
    known = values[~np.isnan(values)]
    if not len(known):
        return False
    middle = np.partition(known, len(known) // 2)[len(known) // 2]
    differing = persons[np.abs(values - middle) > 1e-9 * abs(middle)]
    return bool(np.count_nonzero(np.bincount(differing)) >= SMALLEST_GROUP)


def _informative_items(
    items: tuple[SchemeRow, ...], answers: AnswerMatrix, persons: Ints
) -> tuple[tuple[SchemeRow, ...], AnswerMatrix, list[Notice]]:
    """The items without those that never vary or that repeat another."""
    kept: dict[int, int] = {}
    unused, notices = [], []
    for number, values in enumerate(answers.values.T):
        if not _varies(values, persons):
            unused.append(items[number].column)
        elif (twin := kept.setdefault(hash(values.tobytes()), number)) != number:
            text = msg(
                "“{name}” holds the same answers as “{other}” and is left out.",
                name=items[number].column,
                other=items[twin].column,
            )
            notices.append(Notice("duplicated_column", text, "warning"))
    if not kept:
        raise Problem("constant_items", msg("No question tells people apart: {names}.", names=tuple(unused)))
    if unused:
        text = msg("Left out as empty or the same for nearly everyone: {names}.", names=tuple(unused))
        notices.append(Notice("constant_column", text, "warning"))
    numbers = list(kept.values())
    values = answers.values if len(numbers) == len(items) else answers.values.T[numbers].T
    answers = replace(
        answers, values=values, unlisted=answers.unlisted[numbers], filled=answers.filled[numbers]
    )
    return tuple(items[number] for number in numbers), answers, notices


def copies_notice(copies: int, measured: int) -> Notice:
    text = plural(
        "Of {measured:,} rows measured, {count:,} is an exact copy of another, so "
        "learning and testing leave it out.",
        "Of {measured:,} rows measured, {count:,} are exact copies of others, so "
        "learning and testing leave them out.",
        count=copies,
        measured=measured,
    )
    return Notice(COPIED_ROWS, text)


def _left_out(unmeasured: int, measured: int, distinct: int, kept: int) -> list[Notice]:
    notices = []
    if unmeasured:
        text = plural(
            "{count:,} row has fewer than half of the outcomes measured. It is scored, but not learnt from.",
            "{count:,} rows have fewer than half of the outcomes measured. They are scored, "
            "but not learnt from.",
            count=unmeasured,
        )
        notices.append(Notice("not_measured", text))
    if measured > distinct:
        notices.append(copies_notice(measured - distinct, measured))
    if resent := distinct - kept:
        text = plural(
            "{count:,} row is a further form of a person with the same result. The list and the rules read "
            "every form, and the model learns from one.",
            "{count:,} rows are further forms of people with the same results. The list and the rules read "
            "every form, and the model learns from one for each person.",
            count=resent,
        )
        notices.append(Notice("resent_forms", text))
    return notices
