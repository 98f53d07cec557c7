"""Which rows are one student's, as in a list with a row for each exam."""

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.curve.forecast import ANY_CELL
from analyses.curve.prepare.checks import check_size
from messages import Notice, msg, plural
from tables.table import Labels, Table

_NOTABLE_SHARE = 0.05


def find_persons(names: Labels | None, inputs: Floats) -> Ints | None:
    """A number that the rows with one name and one entrance score share. None where each row is a student."""
    if names is None or len(names.names) == len(inputs):
        return None
    rows = np.arange(len(inputs))
    named = np.where((names.codes >= 0) & ~np.isnan(inputs), names.codes, len(names.names) + rows)
    persons = combined(named, np.unique(inputs, return_inverse=True)[1])
    merged, repeats = len(rows) - persons.max() - 1, len(rows) - len(np.unique(named))
    # Among many namesakes, a few have the same score by chance.
    return persons if merged > min(repeats / 2, _NOTABLE_SHARE * len(rows)) else None


def combined(first: Ints, second: Ints) -> Ints:
    """A number from 0 for each different pair."""
    second = second - second.min(initial=0)
    keys: Ints = np.unique(first * (second.max(initial=0) + 1) + second, return_inverse=True)[1]
    return keys


def first_rows(persons: Ints | None, cells: Ints) -> Ints:
    """One row for each student in each cell."""
    if persons is None:
        return np.arange(len(cells))
    return np.sort(np.unique(combined(persons, cells), return_index=True)[1])


def lowest_of_blocks(
    table: Table, names: tuple[str, ...], outcomes: Floats, persons: Ints | None, cells: Ints
) -> Floats | None:
    """(row, block), from each block's column of lowest grades, or "". None with no `names`."""
    if not names:
        return None
    lowest = outcomes.copy()
    for index, name in enumerate(names):
        if name and not np.isnan(outcomes[:, index]).all():
            check_size(column := table.numeric(name))
            lowest[:, index] = _lowest_results(outcomes[:, index], column.numbers, persons, cells)
    return lowest


def _lowest_results(outcomes: Floats, lowest: Floats, persons: Ints | None, cells: Ints) -> Floats:
    """For each row with a result: the student's lowest in that cell, from rows with no result too.

    Where the groups are courses, a pass/fail one has no cell, so a failure in it stays in its own row.
    """
    values, known = np.fmin(outcomes, lowest), ~np.isnan(outcomes)
    if persons is None:
        return np.where(known, values, np.nan)
    keys = combined(persons, cells)
    least = np.full(len(keys), np.inf)
    np.minimum.at(least, keys, np.nan_to_num(values, nan=np.inf))
    apart = (cells == ANY_CELL) & np.isin(persons, persons[known])
    return np.where(known, least[keys], np.where(apart, values, np.nan))


def repeat_notices(name: str, codes: Ints, persons: Ints) -> list[Notice]:
    students = len(np.unique(persons[codes >= 0]))
    merged, repeats = int((codes >= 0).sum()) - students, students - len(np.unique(codes[codes >= 0]))
    notices = []
    if merged:
        text = plural(
            "{count:,} row repeats a student in “{name}”. The curves use each student’s average, and a "
            "student misses the pass mark if any one result does.",
            "{count:,} rows repeat a student in “{name}”. The curves use each student’s average, and a "
            "student misses the pass mark if any one result does.",
            count=merged,
            name=name,
        )
        notices.append(
            Notice("averaged_students", text, "warning" if merged > _NOTABLE_SHARE * len(codes) else "info")
        )
    if repeats > _NOTABLE_SHARE * students:
        text = plural(
            "{count:,} row repeats a student in “{name}”. Each row counts as another student, so the bands "
            "may be too narrow. Give each student one row, with a column for each result.",
            "{count:,} rows repeat a student in “{name}”. Each row counts as another student, so the bands "
            "may be too narrow. Give each student one row, with a column for each result.",
            count=repeats,
            name=name,
        )
        for_readers = msg(
            "Some students have several rows and count as several, so intervals may be too narrow."
        )
        notices.append(Notice("repeated_students", text, "warning", for_readers))
    return notices
